/* The largest absolute and relative error of a sweep. A block's summary has its largest error in
 * ULP, and the sizes of its values bound the other two. */

#include "elementwise/sweep/state.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_WITNESSES = 256, MOST_BLOCKS = 192 };

#define NEARLY (1 - 0x1p-20) /* errors that agree this well lie on a plateau */

typedef struct {
    Sweep *sweep;
    Distance distance;
    Candidate *candidates;
    size_t count;
    bool *marks;
} Contest;

/* What one ULP comes to at a value of this size. */
static double weight_at(Distance distance, double size) {
    const double normal = fmin(fmax(size, 0x1p-126), 0x1.fffffep127);
    const double unit = ldexp(0x1p-23, ilogb(normal));
    return distance == DISTANCE_ABSOLUTE ? unit : unit / normal;
}

static double heaviest_in(const Sweep *sweep, Distance distance, uint32_t block) {
    const uint32_t first = block << SCREEN_BLOCK_BITS, last = first + (SCREEN_BLOCK - 1);
    const ScreenSegment *segment = screen_segment_at(&sweep->table, first);
    double least = INFINITY, most = 0;
    for (uint32_t from = first; segment != NULL;) {
        double low = 0, high = 0;
        const uint32_t to = segment->last < last ? segment->last : last;
        const ScreenModel *model = &sweep->table.models[segment->models[0]];
        if (model->shape >= SHAPE_EVEN_STEPS) { /* the judge has had the others */
            screen_model_sizes(model, (IndexRun){from, to}, &low, &high);
            least = fmin(least, low);
            most = fmax(most, high);
        }
        from = to + 1;
        segment = to < last ? screen_segment_at(&sweep->table, from) : NULL;
    }
    const bool one_binade = least > 0 && ilogb(least) == ilogb(most);
    return distance == DISTANCE_ABSOLUTE ? weight_at(distance, most > 0 ? most : INFINITY)
                                         : weight_at(distance, one_binade ? least : 1);
}

static double furthest_so_far(const Sweep *sweep, Distance distance) {
    double furthest = 0;
    for (uint32_t thread = 0; thread < sweep->threads; thread++) {
        furthest =
            fmax(furthest,
                 sweep->scratches[thread].tally.furthest[distance].verdict.distances[distance]);
    }
    return furthest;
}

static void try_witness(void *context, size_t item, uint32_t thread) {
    const Contest *contest = context;
    worst_offer_witness(contest->sweep, contest->candidates[item].slot, thread);
}

static void try_block(Sweep *sweep, size_t slot, const ScreenBlock *block, JudgeScratch *scratch,
                      void *context) {
    const Contest *contest = context;
    if (!contest->marks[slot]) {
        return;
    }
    uint32_t best = 0;
    double furthest = -1;
    const ScreenSegment *segment = NULL;
    for (uint32_t offset = 0; offset < SCREEN_BLOCK; offset++) {
        const uint32_t index = block->block << SCREEN_BLOCK_BITS | offset;
        segment = segment != NULL && index <= segment->last
                      ? segment
                      : screen_segment_at(&sweep->table, index);
        const ScreenModel *model =
            segment != NULL ? &sweep->table.models[segment->models[0]] : NULL;
        if (model != NULL && model->shape > SHAPE_EVEN_STEPS) {
            const double value = screen_model_value(model, TYPE_F32, index);
            const double error =
                fabs(((const float *)block->results[0])[offset] - value) /
                (contest->distance == DISTANCE_ABSOLUTE ? 1 : fmax(fabs(value), 0x1p-126));
            best = isfinite(error) && error > furthest ? offset : best;
            furthest = isfinite(error) ? fmax(error, furthest) : furthest;
        }
    }
    uint64_t results[RESULTS_MAX] = {0};
    block_results(sweep, block, best, results);
    if (furthest >= 0) {
        slot_offer(sweep, scratch, slot, best, results);
    }
}

static bool confirm(Contest *contest, Error *error) {
    Sweep *sweep = contest->sweep;
    contest->count = 0;
    for (size_t slot = 0; slot < sweep->slot_count; slot++) {
        const double least_error = sweep->summaries[slot].witnesses[GRADE_GOOD].least_error;
        contest->marks[slot] = false;
        if (sweep->counted[slot] && least_error > 0) {
            const uint32_t block = sweep->blocks[slot];
            contest->candidates[contest->count++] = (Candidate){
                least_error * heaviest_in(sweep, contest->distance, block), block, (uint32_t)slot};
        }
    }
    candidates_sort(contest->candidates, contest->count);
    parallel_for(contest->count < MOST_WITNESSES ? contest->count : MOST_WITNESSES, sweep->threads,
                 try_witness, contest);
    const double floor = furthest_so_far(sweep, contest->distance);
    for (size_t i = 0; i < contest->count && i < MOST_BLOCKS; i++) {
        contest->marks[contest->candidates[i].slot] =
            contest->candidates[i].most_error * NEARLY > floor;
    }
    Items items = plan_items(sweep, contest->marks, true);
    const bool ran = host_visit(sweep, &items, try_block, contest, error);
    free(items.numbers);
    return ran;
}

bool furthest_confirm(Sweep *sweep, Error *error) {
    const Operation *operation = sweep->operation;
    if (!operation->measures_distances || operation->operands[0] != TYPE_F32 ||
        operation->results[0] != TYPE_F32) {
        return true;
    }
    Contest contest = {sweep, .candidates = memory_zeroed(sweep->slot_count + 1, sizeof(Candidate)),
                       .marks = memory_zeroed(sweep->slot_count + 1, sizeof(bool))};
    bool ran = true;
    for (; ran && contest.distance < DISTANCE_COUNT; contest.distance++) {
        ran = confirm(&contest, error);
    }
    free(contest.marks);
    free(contest.candidates);
    return ran;
}
