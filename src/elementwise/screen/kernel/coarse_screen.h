/* A device's small screen, for one f32 result of one f32 operand. It takes the model of a block's
 * first input for the whole block, and only measures: the host decides what that clears. A result
 * that it cannot measure well gets an infinite error. */

SCREEN_FUNCTION int32_t high_word(double value) {
    return (int32_t)(f64_to_bits(value) >> 32);
}

SCREEN_FUNCTION int32_t larger_word(int32_t left, int32_t right) {
    return left > right ? left : right;
}

SCREEN_FUNCTION int32_t smaller_word(int32_t left, int32_t right) {
    return left < right ? left : right;
}

enum {
    EXPONENT_STEP = 1 << 20, /* in a double's high word */
    F32_LOWEST_BINADE = (1023 - 126) * EXPONENT_STEP,
    F32_TOP_BINADE = (1023 + 127) * EXPONENT_STEP,
    F32_MAGNITUDE = 0x7fffffff,
    F32_INFINITY = 0x7f800000,
    COARSE_LOADS = 8, /* under way at once, where there is little to compute */
};

SCREEN_FUNCTION double value_of_f32(uint32_t bits) {
    return f64_from_bits((uint64_t)(bits >> 31) << 63 | (uint64_t)(bits & F32_MAGNITUDE) << 29) *
           0x1p896;
}

/* One result for all inputs, or any NaN, or anything. */
SCREEN_FUNCTION void sift_level(const ScreenWork *work, GLOBAL const ScreenModel *model,
                                uint32_t lane, LOCAL CoarseRecord *record) {
    GLOBAL const uint32_t *results = (GLOBAL const uint32_t *)work->results[0];
    const int level = (model->flags & MODEL_LEVEL) != 0;
    const int nan = model->shape == SHAPE_NAN;
    const uint32_t mask = level ? ~model->free_bits : nan ? F32_MAGNITUDE : 0;
    const uint32_t least = level ? (uint32_t)model->even_steps.base & mask
                           : nan ? F32_INFINITY + 1
                                 : 0;
    const uint32_t span = nan ? F32_MAGNITUDE - least : 0;
    uint32_t wrong = SCREEN_BLOCK;
    uint32_t digest = 0;
    uint32_t seen = 0;
    SCREEN_NO_UNROLL
    for (uint32_t first = lane; first < SCREEN_BLOCK; first += COARSE_LOADS * SCREEN_STRIDE) {
        for (uint32_t i = 0; i < COARSE_LOADS; i++, seen++) {
            const uint32_t offset = first + i * SCREEN_STRIDE;
            digest += hash_of(results[offset], (work->block << SCREEN_BLOCK_BITS) + offset);
            wrong = (results[offset] & mask) - least > span ? offset : wrong;
        }
    }
    record->least_error = wrong == SCREEN_BLOCK ? 0 : screen_infinity();
    record->offset = wrong == SCREEN_BLOCK ? lane : wrong;
    record->sums[COARSE_DIGEST] = digest;
    record->sums[COARSE_SEEN] = seen;
}

/* The fields of a model that each input needs, out of global memory. */
typedef struct {
    double terms[SCREEN_TERMS];
    double quarters[3];
    double absolute_slack;
    double relative_slack;
    double binade_end; /* in ULP; a binade that the model gives has none */
    int32_t lowest_binade;
    int32_t highest_binade;
    uint32_t shape;
    uint32_t flags;
    uint32_t origin;
    uint32_t variant;
} Curve;

SCREEN_FUNCTION Curve curve_of(GLOBAL const ScreenModel *model) {
    const int32_t binade = high_word(model->binade);
    Curve curve;
    for (int k = 0; k < SCREEN_TERMS; k++) {
        curve.terms[k] = model->terms[0][k];
    }
    for (int k = 0; k < 3; k++) {
        curve.quarters[k] = model->quarters[k];
    }
    curve.absolute_slack = model->absolute_slack;
    curve.relative_slack = model->relative_slack;
    curve.binade_end = binade != 0 ? screen_infinity() : 0x1p24;
    curve.lowest_binade = binade != 0 ? binade : F32_LOWEST_BINADE;
    curve.highest_binade = binade != 0 ? binade : F32_TOP_BINADE;
    curve.shape = model->shape;
    curve.flags = model->flags;
    curve.origin = model->origin;
    curve.variant = model->variant;
    return curve;
}

SCREEN_FUNCTION double curve_value(GLOBAL const ScreenModel *model, const Curve *curve,
                                   uint32_t index) {
    double value = 0;
    if (curve->shape == SHAPE_POLYNOMIAL || curve->shape == SHAPE_GAMMA) {
        const double t = (double)(int32_t)(index - curve->origin);
        value = (curve->flags & MODEL_SHORT) != 0 ? short_polynomial(curve->terms, t)
                                                  : long_polynomial(curve->terms, t);
    }
    if (curve->shape == SHAPE_POLYNOMIAL) {
        return value;
    }
    const Angle angle = angle_of(significand_of(index), curve->quarters, curve->variant);
    if (angle.rest == 0 && (curve->flags & MODEL_LATTICE << angle.quadrant) != 0) {
        return model->lattice[angle.quadrant];
    }
    if (curve->shape == SHAPE_SINE) {
        return angle.sine;
    }
    const int is_tangent = curve->shape == SHAPE_TANGENT;
    return (is_tangent ? angle.sine : value) / (is_tangent ? angle.cosine : angle.sine);
}

typedef struct {
    double least_error;
    double margin;
    int below; /* the result is in a lower binade than the value */
} Measure;

/* The least error and the margin of gap_of(), with binades as whole numbers: a GPU has no minimum
 * of doubles.
 */
SCREEN_FUNCTION Measure measure_of(const Curve *curve, double value, uint32_t result) {
    const double got = value_of_f32(result);
    const double size = magnitude_of(value);
    const double slack = curve->absolute_slack + curve->relative_slack * size;
    const double distance = magnitude_of(got - value);
    const int32_t least = (int32_t)((f64_to_bits(size - slack) - 1) >> 32) & -EXPONENT_STEP;
    const int32_t binade =
        smaller_word(larger_word(least, curve->lowest_binade), curve->highest_binade);
    const double inverse =
        f64_from_bits((uint64_t)((2046U + 23) * EXPONENT_STEP - (uint32_t)binade) << 32);
    const int plain =
        ((int)((size + slack) * inverse <= curve->binade_end) | (int)(distance <= 4 * slack)) &
        ((high_word(value) ^ (int32_t)result) >= 0) & (high_word(size) != 0) &
        ((result & F32_MAGNITUDE) < F32_INFINITY);
    Measure measure;
    measure.least_error = !plain             ? screen_infinity()
                          : distance > slack ? (distance - slack) * inverse
                                             : 0;
    measure.margin = 2 * slack * inverse;
    measure.below = larger_word(high_word(magnitude_of(got)), F32_LOWEST_BINADE) < binade;
    return measure;
}

/* As in a tally: up to 0.5 ULP, up to 1, up to 2, ... */
SCREEN_FUNCTION int32_t bin_of(double least_error) {
    const int32_t exponent = (int32_t)((f64_to_bits(least_error) - 1) >> 52);
    return least_error > 0.5 ? smaller_word(exponent - 1021, SCREEN_EDGES) : 0;
}

SCREEN_FUNCTION void sift_curve(const ScreenWork *work, GLOBAL const ScreenModel *model,
                                uint32_t lane, LOCAL CoarseRecord *record) {
    GLOBAL const uint32_t *results = (GLOBAL const uint32_t *)work->results[0];
    const Curve curve = curve_of(model);
    double least_error = -1;
    double margin = 0;
    int32_t least_error_below = 0;
    uint32_t worst = lane;
    uint32_t digest = 0;
    uint32_t seen = 0;
    uint32_t next = results[lane];
    SCREEN_NO_UNROLL
    for (uint32_t offset = lane; offset < SCREEN_BLOCK; offset += SCREEN_STRIDE, seen++) {
        const uint32_t index = work->block << SCREEN_BLOCK_BITS | offset;
        const uint32_t result = next;
        next = results[(offset + SCREEN_STRIDE) % SCREEN_BLOCK]; /* it arrives meanwhile */
        digest += hash_of(result, index);
        const double value = curve_value(model, &curve, index);
        if (value != value && (result & F32_MAGNITUDE) > F32_INFINITY) {
            continue;
        }
        const Measure measure = measure_of(&curve, value, result);
        worst = measure.least_error > least_error ? offset : worst;
        least_error = larger_of(measure.least_error, least_error);
        margin = larger_of(measure.margin, margin);
        least_error_below =
            larger_word(measure.below ? high_word(measure.least_error) : 0, least_error_below);
        record->sums[bin_of(measure.least_error)]++;
    }
    record->least_error = least_error;
    record->margin = margin;
    record->least_error_below = least_error_below;
    record->offset = worst;
    record->sums[COARSE_DIGEST] = digest;
    record->sums[COARSE_SEEN] = seen;
}

SCREEN_FUNCTION void coarse_lane(const ScreenWork *work, uint32_t lane,
                                 LOCAL CoarseRecord *record) {
    const uint32_t at = segment_from(work->segments, work->header->segment_count - 1,
                                     work->block << SCREEN_BLOCK_BITS);
    GLOBAL const ScreenModel *model = &work->models[work->segments[at].models[0]];
    SCREEN_NO_UNROLL
    for (int i = 0; i < COARSE_SUMS; i++) {
        record->sums[i] = 0;
    }
    record->margin = 0;
    record->least_error_below = 0;
    if (COARSE_FOLLOWS(model)) {
        sift_curve(work, model, lane, record);
    } else {
        sift_level(work, model, lane, record);
    }
}

SCREEN_FUNCTION void coarse_merge(LOCAL CoarseRecord *record, LOCAL const CoarseRecord *other) {
    if (other->least_error > record->least_error ||
        (other->least_error == record->least_error && other->offset < record->offset)) {
        record->least_error = other->least_error;
        record->offset = other->offset;
    }
    record->margin = larger_of(other->margin, record->margin);
    record->least_error_below = larger_word(other->least_error_below, record->least_error_below);
    SCREEN_NO_UNROLL
    for (int i = 0; i < COARSE_SUMS; i++) {
        record->sums[i] += other->sums[i];
    }
}

SCREEN_FUNCTION void coarse_finish(const ScreenWork *work, LOCAL CoarseRecord *record) {
    record->result = ((GLOBAL const uint32_t *)work->results[0])[record->offset];
    record->block = work->block;
}
