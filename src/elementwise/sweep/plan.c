/* Whether a case is swept, and which inputs in which order. */

#include "elementwise/sweep/state.h"

#include "base/memory.h"
#include "base/record.h"
#include "elementwise/range.h"

#include <stdlib.h>

static bool is_own_plant(const Job *job) {
    return string_equal(job->plant, PLANT_ONE_INPUT) ||
           string_equal(job->plant, PLANT_BLIND_SCREEN);
}

bool sweep_applies(const Job *job, const Operation *operation) {
    return (job->plant == NULL ? job->tier == TIER_FULL : is_own_plant(job)) &&
           job->inputs == NULL && !operation->literal && !operation->sample_only &&
           screen_index_bits(operation) > SCREEN_BLOCK_BITS;
}

bool sweep_is_exhaustive(const Job *job, const Operation *operation) {
    return sweep_applies(job, operation) && screen_index_bits(operation) <= 32 &&
           operation->result_count <= SCREEN_RESULTS;
}

Tier sweep_sample_tier(const Job *job, const Operation *operation) {
    return sweep_is_exhaustive(job, operation) ? TIER_QUICK : job->tier;
}

bool sweep_is_offloaded(const Job *job) {
    return target_has(job->target, HAS_GPU) ||
           string_equal(record_string(job->options, "judge", NULL), "device");
}

static size_t runs_of(const OperandRange *range, NumberType type, IndexRun *runs) {
    const uint32_t low = (uint32_t)range->low;
    const uint32_t high = (uint32_t)range->high;
    const uint32_t sign = number_formats[type].is_signed ? (uint32_t)number_sign_bit(type) : 0;
    if (!range->given) {
        runs[0] = (IndexRun){0, (uint32_t)number_mask(type)};
        return 1;
    }
    if (((low ^ high) & sign) == 0) {
        runs[0] = low <= high ? (IndexRun){low, high} : (IndexRun){high, low};
        return 1;
    }
    runs[0] = (IndexRun){0, high};
    runs[1] = number_is_float(type) ? (IndexRun){sign, low}
                                    : (IndexRun){low, (uint32_t)number_mask(type)};
    return 2;
}

/* Rows that are narrower than a block are checked against --range one by one. */
size_t plan_runs(const CompiledCase *compiled, IndexRun *runs) {
    const uint32_t last = compiled->operation.operand_count - 1;
    const NumberType type = compiled->operation.operands[last];
    if (number_formats[type].bits < SCREEN_BLOCK_BITS) {
        runs[0] = (IndexRun){0, SCREEN_BLOCK - 1};
        return 1;
    }
    if (last == 0 && string_equal(compiled->harness->job->plant, PLANT_BLIND_SCREEN)) {
        /* A few blocks show it, and a CPU device would take minutes to screen them all. */
        runs[0] = (IndexRun){PLANTED_INDEX - 8 * SCREEN_BLOCK, PLANTED_INDEX + 8 * SCREEN_BLOCK};
        return 1;
    }
    return runs_of(&compiled->ranges[last], type, runs);
}

static bool block_is_wanted(const Sweep *sweep, uint32_t block, const IndexRun *runs,
                            size_t run_count) {
    const Operation *operation = sweep->operation;
    if (operation->operand_count > 1) {
        uint64_t operands[OPERANDS_MAX];
        screen_operands(operation, block << SCREEN_BLOCK_BITS, operands);
        const bool varies =
            screen_index_bits(operation) - number_formats[operation->operands[0]].bits <
            SCREEN_BLOCK_BITS;
        return varies ||
               range_holds(&sweep->compiled->ranges[0], operation->operands[0], operands[0]);
    }
    for (size_t i = 0; i < run_count; i++) {
        if (runs[i].first >> SCREEN_BLOCK_BITS <= block &&
            block <= runs[i].last >> SCREEN_BLOCK_BITS) {
            return true;
        }
    }
    return false;
}

static size_t common_divisor(size_t left, size_t right) {
    return right == 0 ? left : common_divisor(right, left % right);
}

/* Steps of about the golden ratio put the blocks of one item far apart. */
static size_t stride_through(size_t count) {
    size_t stride = (size_t)((double)count * 0.381966) + 1;
    while (common_divisor(count, stride) != 1) {
        stride++;
    }
    return stride;
}

void plan_slots(Sweep *sweep, const IndexRun *runs, size_t run_count) {
    const uint32_t width = sweep->operation->width;
    const uint32_t total = UINT32_C(1) << (screen_index_bits(sweep->operation) - SCREEN_BLOCK_BITS);
    uint32_t *wanted = memory_zeroed(total, sizeof *wanted);
    size_t count = 0;
    for (uint32_t block = 0; block < total; block++) {
        if (block_is_wanted(sweep, block, runs, run_count)) {
            wanted[count++] = block;
        }
    }
    sweep->slot_count = count;
    sweep->item_count = (count + width - 1) / width;
    const size_t slots = sweep->item_count * width;
    sweep->blocks = memory_zeroed(slots + 1, sizeof *sweep->blocks);
    sweep->summaries = memory_zeroed(slots + 1, sizeof *sweep->summaries);
    sweep->counted = memory_zeroed(slots + 1, sizeof *sweep->counted);
    const size_t stride = width == 1 || count == 0 ? 1 : stride_through(count);
    for (size_t slot = 0; count > 0 && slot < slots; slot++) {
        sweep->blocks[slot] = wanted[slot * stride % count];
    }
    free(wanted);
}

Items plan_items(const Sweep *sweep, const bool *marks, bool wanted) {
    Items items = {memory_zeroed(sweep->item_count + 1, sizeof *items.numbers), 0};
    for (size_t slot = 0; slot < sweep->slot_count; slot++) {
        const uint32_t item = (uint32_t)(slot / sweep->operation->width);
        if ((marks == NULL || marks[slot] == wanted) &&
            (items.count == 0 || items.numbers[items.count - 1] != item)) {
            items.numbers[items.count++] = item;
        }
    }
    return items;
}

size_t plan_slot(const Sweep *sweep, const Items *items, size_t place) {
    const uint32_t width = sweep->operation->width;
    return (size_t)items->numbers[place / width] * width + place % width;
}

uint32_t plan_work_item(const Sweep *sweep, size_t slot, uint32_t offset, uint64_t *rows) {
    const Operation *operation = sweep->operation;
    const uint32_t own_lane = (uint32_t)(slot % operation->width);
    for (uint32_t lane = 0; lane < operation->width; lane++) {
        const uint32_t block = sweep->blocks[slot - own_lane + lane];
        screen_operands(operation, block << SCREEN_BLOCK_BITS | offset,
                        rows + (size_t)lane * operation->operand_count);
    }
    return own_lane;
}
