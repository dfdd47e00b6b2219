/* Holds what a device's coarse screen has measured to the limits. */

#define SCREEN_BATCH 1
#include "elementwise/screen/host.h"
#include <math.h>

#define SHARP_MARGIN (2.0 / SHARP_PARTS) /* the slack can lie on either side of the value */
#define NEAR_BINADE                                                                                \
    0x1p20 /* a result with a smaller error is at most one binade below its value                  \
            */

/* In ULP, on values up to `size`. Steps are counted only between near binades. */
static double bound_in_ulp(ScreenBound bound, bool steps, double size) {
    const ScreenType type = screen_type_of(TYPE_F32);
    const double unit = binade_of(type, size) * type.epsilon;
    return steps ? smaller_of(bound.ulp, NEAR_BINADE)
                 : larger_of(bound.ulp,
                             larger_of(bound.absolute / unit, bound.relative / type.epsilon));
}

static double limit_in_ulp(const ScreenModel *model, IndexRun run) {
    const bool steps = (model->flags & MODEL_STEPS) != 0;
    ScreenBound good = model->good, tolerated = model->tolerated;
    double least = 0, most = INFINITY;
    if (good.absolute > 0 || good.relative > 0) {
        screen_model_sizes(model, run, &least, &most);
    }
    if (least < screen_type_of(TYPE_F32).min_normal) {
        good.relative = tolerated.relative = 0;
    }
    return smaller_of(bound_in_ulp(good, steps, most), bound_in_ulp(tolerated, steps, most));
}

bool coarse_suits(const ScreenModel *model) {
    if (COARSE_FOLLOWS(model)) {
        return model->rounding_shift == 0 &&
               smaller_of(model->good.ulp, model->tolerated.ulp) + model->good.absolute > 0;
    }
    return (model->flags & MODEL_LEVEL) != 0 || model->shape == SHAPE_NAN ||
           model->shape == SHAPE_FREE;
}

/* Below a binade's start, steps are half as long. */
static bool is_clear(const ScreenModel *model, const CoarseRecord *record) {
    if (!COARSE_FOLLOWS(model)) {
        return record->least_error == 0;
    }
    const uint32_t first = record->block << SCREEN_BLOCK_BITS;
    const double limit = limit_in_ulp(model, (IndexRun){first, first + SCREEN_BLOCK - 1});
    const double least_error_below = f64_from_bits(((uint64_t)record->least_error_below + 1) << 32);
    return record->margin <= SHARP_MARGIN && record->least_error + record->margin < limit &&
           ((model->flags & MODEL_STEPS) == 0 || 2 * (least_error_below + record->margin) < limit);
}

static void count_level(const ScreenModel *model, ScreenWitness witness, ScreenSummary *summary) {
    if ((model->flags & MODEL_LEVEL) == 0 || model->level_error < 0) {
        return;
    }
    witness.least_error = model->level_error;
    summary->witnesses[GRADE_GOOD] = witness;
    summary->most_error = model->level_error + model->level_margin;
    note_histogram(summary, &model->level_error, model->level_error, 1);
    for (int edge = 0; edge < SCREEN_EDGES; edge++) {
        summary->above[edge] *= SCREEN_BLOCK;
    }
}

static void count_curve(const CoarseRecord *record, ScreenWitness witness, ScreenSummary *summary) {
    witness.count = 0;
    for (int bin = SCREEN_EDGES; bin > 0; bin--) {
        witness.count += record->sums[bin];
        summary->above[bin - 1] = witness.count;
    }
    witness.count += record->sums[0];
    if (witness.count != 0) {
        summary->witnesses[GRADE_GOOD] = witness;
        summary->most_error = record->least_error + record->margin;
    }
}

bool coarse_summary(const ScreenTable *table, uint32_t block, const CoarseRecord *record,
                    ScreenSummary *summary) {
    const uint32_t start = block << SCREEN_BLOCK_BITS;
    const ScreenSegment *segment = screen_segment_at(table, start);
    const ScreenModel *model = segment != NULL && segment->last - start >= SCREEN_BLOCK - 1
                                   ? &table->models[segment->models[0]]
                                   : NULL;
    const ScreenWitness witness = {
        record->least_error, record->offset, SCREEN_BLOCK, {record->result}};
    *summary = (ScreenSummary){0};
    summary_start(summary, block);
    summary->digest = record->sums[COARSE_DIGEST];
    summary->seen = SCREEN_BLOCK;
    summary->skipped = model == NULL || !coarse_suits(model);
    if (summary->skipped || !is_clear(model, record)) {
        summary->witnesses[GRADE_OPEN] = witness;
    } else if (COARSE_FOLLOWS(model)) {
        count_curve(record, witness, summary);
    } else {
        count_level(model, witness, summary);
    }
    return record->block == block && record->sums[COARSE_SEEN] == SCREEN_BLOCK &&
           record->offset < SCREEN_BLOCK;
}
