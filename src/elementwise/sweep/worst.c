/* The screen knows each error to within its slack. The judge measures those that may be the
 * largest. */

#include "elementwise/sweep/state.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>

/* More candidates than these lie on a plateau, where the errors differ by less than the slack. */
enum { MOST_WITNESSES = 8192, MOST_BLOCKS = 128, MOST_IN_A_BLOCK = 16 };

typedef struct {
    Sweep *sweep;
    Candidate *candidates;
    size_t count;
} Contest;

static int by_reach(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    return a->most_error != b->most_error ? (a->most_error < b->most_error ? 1 : -1)
                                          : (a->block > b->block) - (a->block < b->block);
}

void candidates_sort(Candidate *candidates, size_t count) {
    qsort(candidates, count, sizeof *candidates, by_reach);
}

void worst_offer_witness(Sweep *sweep, size_t slot, uint32_t thread) {
    const ScreenWitness *witness = &sweep->summaries[slot].witnesses[GRADE_GOOD];
    const uint64_t results[RESULTS_MAX] = {witness->results[0], witness->results[1]};
    slot_offer(sweep, &sweep->scratches[thread], slot, witness->offset, results);
}

static void try_witness(void *context, size_t item, uint32_t thread) {
    const Contest *contest = context;
    worst_offer_witness(contest->sweep, contest->candidates[item].slot, thread);
}

static double largest_so_far(const Sweep *sweep) {
    double largest = -1;
    for (uint32_t thread = 0; thread < sweep->threads; thread++) {
        const Tally *tally = &sweep->scratches[thread].tally;
        largest = tally->has_largest ? fmax(largest, tally->largest.verdict.ulp) : largest;
    }
    return largest;
}

static void try_leaders_of_ranges(Contest *contest) {
    const Sweep *sweep = contest->sweep;
    Candidate leaders[TALLY_RANGES];
    for (size_t range = 0; range < TALLY_RANGES; range++) {
        leaders[range] = (Candidate){.most_error = -1};
    }
    for (size_t slot = 0; slot < sweep->slot_count; slot++) {
        const ScreenWitness *witness = &sweep->summaries[slot].witnesses[GRADE_GOOD];
        if (!sweep->counted[slot] || witness->count == 0) {
            continue;
        }
        uint64_t operands[OPERANDS_MAX];
        const Candidate candidate = {witness->least_error, sweep->blocks[slot], (uint32_t)slot};
        screen_operands(sweep->operation, candidate.block << SCREEN_BLOCK_BITS | witness->offset,
                        operands);
        Candidate *leader = &leaders[tally_range_of(sweep->operation->operands[0], operands[0])];
        *leader = by_reach(&candidate, leader) < 0 ? candidate : *leader;
    }
    contest->count = 0;
    for (size_t range = 0; range < TALLY_RANGES; range++) {
        if (leaders[range].most_error >= 0) {
            contest->candidates[contest->count++] = leaders[range];
        }
    }
    parallel_for(contest->count, sweep->threads, try_witness, contest);
}

/* Where the screen knows a block's errors exactly, its worst input is already known, so only the
 * worst block of each range of operands needs the judge. */
static void gather_rivals(Contest *contest, size_t most) {
    const Sweep *sweep = contest->sweep;
    const double floor = largest_so_far(sweep);
    contest->count = 0;
    for (size_t slot = 0; slot < sweep->slot_count; slot++) {
        const ScreenSummary *summary = &sweep->summaries[slot];
        if (sweep->counted[slot] && summary->most_error >= floor &&
            summary->most_error > summary->witnesses[GRADE_GOOD].least_error) {
            contest->candidates[contest->count++] =
                (Candidate){summary->most_error, sweep->blocks[slot], (uint32_t)slot};
        }
    }
    candidates_sort(contest->candidates, contest->count);
    contest->count = contest->count < most ? contest->count : most;
}

typedef struct {
    const bool *marks;
    double floor;
} Final;

static void try_rivals(Sweep *sweep, size_t slot, const ScreenBlock *block, JudgeScratch *scratch,
                       void *context) {
    const Final *final = context;
    if (!final->marks[slot]) {
        return;
    }
    ScreenSummary summary;
    scratch->detail.open_findings = false;
    screen_block(sweep->simd, &sweep->table, block, &summary, &scratch->detail);
    size_t count = 0;
    for (uint32_t offset = 0; offset < SCREEN_BLOCK; offset++) {
        if (scratch->detail.grades[offset] < GRADE_OPEN &&
            scratch->detail.most_errors[offset] >= final->floor) {
            scratch->open[count++] = (uint16_t)offset;
        }
    }
    /* On a plateau the largest error is at one end. */
    for (size_t i = 0; i < count; i++) {
        if (i < MOST_IN_A_BLOCK || count - i <= MOST_IN_A_BLOCK) {
            uint64_t results[RESULTS_MAX] = {0};
            block_results(sweep, block, scratch->open[i], results);
            slot_offer(sweep, scratch, slot, scratch->open[i], results);
        }
    }
}

bool worst_confirm(Sweep *sweep, Error *error) {
    Contest contest = {sweep, memory_zeroed(sweep->slot_count + TALLY_RANGES, sizeof(Candidate)),
                       0};
    try_leaders_of_ranges(&contest);
    gather_rivals(&contest, MOST_WITNESSES);
    parallel_for(contest.count, sweep->threads, try_witness, &contest);

    gather_rivals(&contest, MOST_BLOCKS);
    bool *marks = memory_zeroed(sweep->slot_count + 1, sizeof *marks);
    for (size_t i = 0; i < contest.count; i++) {
        marks[contest.candidates[i].slot] = true;
    }
    Items items = plan_items(sweep, marks, true);
    const bool ran =
        host_visit(sweep, &items, try_rivals, &(Final){marks, largest_so_far(sweep)}, error);
    free(items.numbers);
    free(marks);
    free(contest.candidates);
    return ran;
}
