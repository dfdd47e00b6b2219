/* Fits models to a function of one f32, halving each run until one holds. */

#include "elementwise/screen/fit.h"

#include <math.h>

enum {
    SMALLEST_FIT = 128, /* a shorter run costs less to judge input by input */
    MOST_FITS = 4096,   /* for one root; a function that needs more is left to the judge */
    CHECKS = 7,
    ANGLE_PRECISION = 320,
    ANGLE_PART_BITS = 29,
};

#define TOLERANCE 0x1p-48
#define ROUNDING 0x1p-50 /* of the screen's own arithmetic, relative to the sum of the terms */
#define TINY 0x1p-180L   /* under 2^-31 ULP */
#define TINY_STAND_IN 0x1p-220
#define OVERFLOWING 0x1p129L
#define TOO_LARGE_TO_FIT 0x1p140L
#define PI_LONG 3.14159265358979323846264338327950288L

typedef struct {
    const Operation *operation;
    uint32_t result;
    uint32_t pole_shape; /* for a function with poles at the negative integers, or SHAPE_UNKNOWN */
    uint32_t fits_left;
    Pieces *pieces;
} Fitter;

/* A run, and the function at the places where a fit will be checked. */
typedef struct {
    IndexRun run;
    uint32_t indexes[CHECKS];
    long double values[CHECKS];
    uint32_t count;
} Checks;

static double input_at(uint32_t index) {
    return number_to_double(TYPE_F32, index);
}

static long double value_at(const Fitter *fitter, mpfr_srcptr x) {
    MPFR_DECL_INIT(value, 64);
    fitter->operation->class->exact(fitter->operation, fitter->result, value, &x);
    return mpfr_get_ld(value, MPFR_RNDN);
}

static long double sample(const Fitter *fitter, uint32_t index) {
    MPFR_DECL_INIT(x, 24);
    mpfr_set_d(x, input_at(index), MPFR_RNDN);
    return value_at(fitter, x);
}

/* The ends first, then places between the nodes, where an interpolant is at its worst. Odd patterns
 * are never whole numbers below 2^23, so they miss the poles. */
static void add_checks(const Fitter *fitter, Checks *checks, uint32_t count, uint32_t odd) {
    static const double shares[CHECKS] = {0, 1, 0.5013, 0.0671, 0.8536, 0.2497, 0.9831};
    for (; checks->count < count; checks->count++) {
        const double offset = shares[checks->count] * (checks->run.last - checks->run.first);
        const uint32_t index = (checks->run.first + (uint32_t)offset) | odd;
        checks->indexes[checks->count] = index;
        checks->values[checks->count] = sample(fitter, index);
    }
}

typedef enum {
    CLASS_NAN = 1 << 0,
    CLASS_OVERFLOW = 1 << 1,
    CLASS_ZERO = 1 << 2,
    CLASS_TINY = 1 << 3,
    CLASS_FITTABLE = 1 << 4,
    CLASS_POSITIVE = 1 << 5,
    CLASS_NEGATIVE = 1 << 6,
    CLASS_SIGNED = CLASS_POSITIVE | CLASS_NEGATIVE,
} ValueClass;

/* The classes that every check is in. They overlap, so that halving soon ends at their borders. */
static uint32_t common_classes(const Checks *checks) {
    uint32_t common = UINT32_MAX;
    for (uint32_t i = 0; i < checks->count; i++) {
        const long double size = fabsl(checks->values[i]);
        common &= isnan(size) ? CLASS_NAN
                              : (size >= OVERFLOWING ? CLASS_OVERFLOW : 0) |
                                    (size == 0 ? CLASS_ZERO : 0) | (size < TINY ? CLASS_TINY : 0) |
                                    (size < TOO_LARGE_TO_FIT ? CLASS_FITTABLE : 0) |
                                    (signbit(checks->values[i]) ? CLASS_NEGATIVE : CLASS_POSITIVE);
    }
    return common;
}

void curves_set_angle(ScreenModel *model, Period period, uint32_t index) {
    MPFR_DECL_INIT(step, ANGLE_PRECISION);
    if (period == PERIOD_TWO_PI) {
        mpfr_const_pi(step, MPFR_RNDN);
        mpfr_ui_div(step, 2, step, MPFR_RNDN);
    } else {
        mpfr_set_ui(step, 2, MPFR_RNDN);
    }
    const long exponent = (long)(index >> ROOT_BITS & 0xff) - 127 - ROOT_BITS;
    mpfr_mul_2si(step, step, exponent - 2, MPFR_RNDN);
    mpfr_frac(step, step, MPFR_RNDN);
    mpfr_mul_si(step, step, index >> 31 != 0 ? -4 : 4, MPFR_RNDN);
    for (size_t i = 0; i < 2; i++) {
        MPFR_DECL_INIT(part, ANGLE_PART_BITS);
        mpfr_set(part, step, MPFR_RNDZ);
        model->quarters[i] = mpfr_get_d(part, MPFR_RNDN);
        mpfr_sub(step, step, part, MPFR_RNDN);
    }
    model->quarters[2] = mpfr_get_d(step, MPFR_RNDN);
}

bool curves_is_tiny(const ScreenModel *model) {
    return fabs(model->terms[0][0]) == TINY_STAND_IN;
}

/* Newton's divided differences, then expanded into powers. It uses up `values`. */
static void interpolate(const long double *nodes, long double *values, int count, double *terms) {
    for (int order = 1; order < count; order++) {
        for (int i = count - 1; i >= order; i--) {
            values[i] = (values[i] - values[i - 1]) / (nodes[i] - nodes[i - order]);
        }
    }
    for (int i = count - 2; i >= 0; i--) {
        for (int k = i; k < count - 1; k++) {
            values[k] -= nodes[i] * values[k + 1];
        }
    }
    for (int k = 0; k < SCREEN_TERMS; k++) {
        terms[k] = k < count ? (double)values[k] : 0;
    }
}

static double chebyshev_node(int i, int count) {
    return -cos((double)PI_LONG * (2 * i + 1) / (2 * count));
}

/* What P must be for the model to give `value`. */
static long double smooth_part(const ScreenModel *model, uint32_t index, long double value) {
    if (model->shape == SHAPE_POLYNOMIAL) {
        return value;
    }
    ScreenModel carrier = *model;
    carrier.shape = SHAPE_SINE;
    const long double sine = screen_model_value(&carrier, TYPE_F32, index);
    return model->shape == SHAPE_GAMMA ? value * sine : value + logl(fabsl(sine));
}

static void fit_terms(const Fitter *fitter, IndexRun run, ScreenModel *model) {
    const int count = (model->flags & MODEL_SHORT) != 0 ? SCREEN_SHORT_TERMS : SCREEN_TERMS;
    const double half = (double)(run.last - run.first) / 2;
    long double nodes[SCREEN_TERMS] = {0};
    long double values[SCREEN_TERMS] = {0};
    for (int i = 0; i < count; i++) {
        const uint32_t index = (run.first + (uint32_t)(half + half * chebyshev_node(i, count))) | 1;
        nodes[i] = (int32_t)(index - model->origin);
        values[i] = smooth_part(model, index, sample(fitter, index));
    }
    interpolate(nodes, values, count, model->terms[0]);
}

/* Each polynomial is sampled where the other's factor is zero: P at odd quarter turns and Q at even
 * ones. Those lie pi apart, so the nodes may reach beyond a short run. */
static void fit_oscillation(const Fitter *fitter, IndexRun run, ScreenModel *model) {
    const double middle = input_at(model->origin);
    const double spacing = input_at(run.first + 1) - input_at(run.first);
    const double half = fmax(fabs(spacing) * (double)run_size(run) / 2, 48);
    MPFR_DECL_INIT(pi, ANGLE_PRECISION);
    MPFR_DECL_INIT(x, ANGLE_PRECISION);
    mpfr_const_pi(pi, MPFR_RNDN);
    for (int which = 0; which < 2; which++) {
        long double nodes[SCREEN_TERMS];
        long double values[SCREEN_TERMS];
        for (int i = 0; i < SCREEN_TERMS; i++) {
            mpfr_d_div(x, middle + half * chebyshev_node(i, SCREEN_TERMS), pi, MPFR_RNDN);
            mpfr_floor(x, x);
            MPFR_DECL_INIT(turns, ANGLE_PRECISION);
            mpfr_div_2ui(turns, x, 1, MPFR_RNDN);
            const long double sign = mpfr_integer_p(turns) ? 1 : -1;
            mpfr_add_d(x, x, which == 0 ? 0.5 : 0, MPFR_RNDN);
            mpfr_mul(x, x, pi, MPFR_RNDN);
            values[i] = sign * value_at(fitter, x);
            mpfr_sub_d(x, x, middle, MPFR_RNDN);
            nodes[i] = mpfr_get_ld(x, MPFR_RNDN) / spacing;
        }
        interpolate(nodes, values, SCREEN_TERMS, model->terms[which]);
    }
}

static double sum_of_terms(const ScreenModel *model, IndexRun run) {
    double sum = 0;
    for (int k = SCREEN_TERMS - 1; k >= 0; k--) {
        sum = sum * (double)run_size(run) / 2 + fabs(model->terms[0][k]) + fabs(model->terms[1][k]);
    }
    return sum;
}

/* Sets the slack, and returns the error at the checks as a multiple of what is tolerated. */
static double measure(ScreenModel *model, const Checks *checks) {
    const bool relative =
        model->shape == SHAPE_SINE || model->shape == SHAPE_TANGENT || model->shape == SHAPE_GAMMA;
    const double sum = sum_of_terms(model, checks->run);
    double worst = 0;
    double scale = model->shape == SHAPE_POLYNOMIAL ? 0 : sum;
    for (uint32_t i = 0; i < checks->count; i++) {
        const long double exact = checks->values[i];
        const double value = screen_model_value(model, TYPE_F32, checks->indexes[i]);
        const bool on_lattice = (exact == 0 || isinf(exact)) && fabs(value) == fabsl(exact);
        const long double error = fabsl(value - exact) / (relative ? fabsl(exact) : 1);
        worst = on_lattice ? worst : isnan(error) ? INFINITY : fmax(worst, (double)error);
        scale = fmax(scale, (double)fabsl(exact));
    }
    if (relative) {
        /* The rounding of P counts for more where P is small. */
        const double least = 2 * fabs(model->terms[0][0]) - sum;
        const double spread = model->shape != SHAPE_GAMMA ? 1 : least > 0 ? sum / least : INFINITY;
        model->relative_slack = 3 * worst + ROUNDING * (1 + spread);
        return spread > 16 ? fmax(worst / TOLERANCE, 2) : worst / TOLERANCE;
    }
    scale += model->shape == SHAPE_LOG_GAMMA ? 1 : 0;
    model->absolute_slack = 3 * worst + ROUNDING * fmax(sum, scale);
    model->relative_slack = model->shape == SHAPE_LOG_GAMMA ? ROUNDING : 0;
    return worst / (TOLERANCE * scale);
}

static bool fit_wave(const Fitter *fitter, const Checks *checks, ScreenModel *model) {
    static const uint32_t waves[][2] = {{SHAPE_SINE, 0}, {SHAPE_SINE, 1}, {SHAPE_TANGENT, 0}};
    for (size_t i = 0; i < sizeof waves / sizeof *waves; i++) {
        *model = (ScreenModel){.shape = waves[i][0], .variant = waves[i][1]};
        curves_set_angle(model, fitter->operation->period, checks->run.first);
        if (measure(model, checks) <= 1) {
            return true;
        }
    }
    return false;
}

/* The shape to fit on a run, from where it lies. */
static uint32_t shape_for(const Fitter *fitter, IndexRun run) {
    const double x = input_at(run.first);
    const bool below_one = fabs(x) >= 0x1p-126 && fabs(x) < 1;
    if (fitter->pole_shape == SHAPE_GAMMA && below_one) {
        return SHAPE_GAMMA;
    }
    return fitter->pole_shape != SHAPE_UNKNOWN && x <= -0.5 && x > -0x1p23 ? fitter->pole_shape
                                                                           : SHAPE_POLYNOMIAL;
}

static bool fit_tiny(const Checks *checks, ScreenModel *model) {
    const bool negative = signbit(smooth_part(model, checks->indexes[0], checks->values[0]));
    for (uint32_t i = 0; i < checks->count; i++) {
        const long double smooth = smooth_part(model, checks->indexes[i], checks->values[i]);
        /* A value next to a pole may be 2^22 times its smooth part. */
        const long double bound = model->shape == SHAPE_GAMMA ? TINY * 0x1p-22L : TINY;
        if ((signbit(smooth) != 0) != negative || !(fabsl(smooth) < bound)) {
            return false;
        }
    }
    model->flags = MODEL_SHORT;
    model->terms[0][0] = negative ? -TINY_STAND_IN : TINY_STAND_IN;
    model->absolute_slack = (double)TINY;
    return true;
}

static bool is_flat(const Fitter *fitter, uint32_t classes) {
    return (classes & CLASS_NAN) != 0 ||
           ((classes & CLASS_OVERFLOW) != 0 && (classes & CLASS_SIGNED) != 0) ||
           ((classes & CLASS_ZERO) != 0 && fitter->operation->period == PERIOD_TWO &&
            (classes & CLASS_SIGNED) != 0);
}

/* Whether a formula takes one branch, with no change of sign inside it, at every check. */
static bool has_one_regime(const Fitter *fitter, const Checks *checks) {
    const Operation *operation = fitter->operation;
    uint32_t first = 0;
    for (uint32_t i = 0; operation->class->regime != NULL && i < checks->count; i++) {
        const uint32_t regime = operation->class->regime(operation, input_at(checks->indexes[i]));
        if (i > 0 && regime != first) {
            return false;
        }
        first = regime;
    }
    return true;
}

/* Returns the misfit, which is at most 1 if `model` holds. */
static double fit_once(const Fitter *fitter, IndexRun run, bool oscillates, ScreenModel *model) {
    const uint32_t shape = oscillates ? SHAPE_OSCILLATION : shape_for(fitter, run);
    const bool is_root = run_size(run) == ROOT_SIZE;
    const uint32_t odd = shape == SHAPE_GAMMA || shape == SHAPE_LOG_GAMMA;
    Checks checks = {.run = run};
    add_checks(fitter, &checks, 2, odd);
    if (is_root && fitter->operation->period != PERIOD_NONE && fabs(input_at(run.first)) >= 0.125) {
        add_checks(fitter, &checks, CHECKS, odd);
        if (!is_flat(fitter, common_classes(&checks)) && fit_wave(fitter, &checks, model)) {
            return 0;
        }
    }
    if ((common_classes(&checks) & ~(uint32_t)CLASS_SIGNED) == 0) {
        return INFINITY;
    }
    add_checks(fitter, &checks, CHECKS, odd);
    const uint32_t classes = common_classes(&checks);
    if (!oscillates && !has_one_regime(fitter, &checks)) {
        return INFINITY;
    }
    if (is_flat(fitter, classes)) {
        *model = (ScreenModel){.shape = SHAPE_EVEN_STEPS};
        return 0;
    }
    *model = (ScreenModel){.shape = shape, .origin = run_upper_half(run).first};
    if (shape != SHAPE_POLYNOMIAL) {
        curves_set_angle(model, oscillates ? PERIOD_TWO_PI : PERIOD_TWO, run.first);
    }
    if (!oscillates && (classes & CLASS_TINY) != 0 && fit_tiny(&checks, model)) {
        return 0;
    }
    if ((classes & CLASS_FITTABLE) == 0) {
        return INFINITY;
    }
    if (oscillates) {
        fit_oscillation(fitter, run, model);
        return measure(model, &checks);
    }
    if (is_root) {
        model->flags = MODEL_SHORT;
        fit_terms(fitter, run, model);
        if (measure(model, &checks) <= 0.125) {
            return 0;
        }
        model->flags = 0;
    }
    fit_terms(fitter, run, model);
    return measure(model, &checks);
}

/* Halving divides the error of a smooth function by 2^SCREEN_TERMS, so a near miss needs one
 * halving and a wide one at least two. */
static void fit_run(Fitter *fitter, IndexRun run, bool oscillates, uint32_t skipped_levels) {
    ScreenModel model = {.shape = SHAPE_UNKNOWN};
    if (run_size(run) < SMALLEST_FIT || fitter->fits_left == 0) {
        pieces_add(fitter->pieces, run, &model);
        return;
    }
    if (skipped_levels == 0) {
        fitter->fits_left--;
        const double misfit = fit_once(fitter, run, oscillates, &model);
        if (misfit <= 1) {
            pieces_add(fitter->pieces, run, &model);
            return;
        }
        skipped_levels = misfit > 0x1p13 && misfit < 0x1p30 ? 2 : 1;
    }
    fit_run(fitter, run_lower_half(run), oscillates, skipped_levels - 1);
    fit_run(fitter, run_upper_half(run), oscillates, skipped_levels - 1);
}

static uint32_t pole_shape_of(const Fitter *fitter) {
    const long double at_pole = sample(fitter, (uint32_t)number_from_double(TYPE_F32, -3));
    if (isfinite(at_pole) ||
        !isfinite(sample(fitter, (uint32_t)number_from_double(TYPE_F32, -3.5)))) {
        return SHAPE_UNKNOWN;
    }
    return isnan(at_pole) ? SHAPE_GAMMA : SHAPE_LOG_GAMMA;
}

/* As a Bessel function does: half a turn on, it has the other sign. */
static bool oscillates_on(const Fitter *fitter, IndexRun root) {
    const double x = input_at(root.first);
    if (!(fabs(x) >= 512) || fitter->operation->period != PERIOD_NONE ||
        fitter->pole_shape != SHAPE_UNKNOWN) {
        return false;
    }
    const uint32_t near = (uint32_t)number_from_double(TYPE_F32, copysign(600, x));
    const uint32_t far = (uint32_t)number_from_double(TYPE_F32, copysign(600 + (double)PI_LONG, x));
    return sample(fitter, near) * sample(fitter, far) < 0;
}

/* A formula may be too rough on a whole binade, which halving would take long to show. */
static bool fits_anywhere(const Fitter *fitter, IndexRun root, bool oscillates) {
    enum { SHORT_RUN = ROOT_SIZE / MOST_FITS * 2 };
    ScreenModel model;
    bool fits = fabs(input_at(root.first)) < 1;
    for (uint32_t fifth = 1; !fits && fifth < 5; fifth++) {
        const uint32_t first = root.first + ROOT_SIZE / 5 * fifth / SHORT_RUN * SHORT_RUN;
        fits = fit_once(fitter, (IndexRun){first, first + SHORT_RUN - 1}, oscillates, &model) <= 1;
    }
    return fits;
}

void curves_fit(const Operation *operation, uint32_t result, IndexRun root, Pieces *pieces) {
    if (!isfinite(input_at(root.first))) {
        pieces_add(pieces, root, &(ScreenModel){.shape = SHAPE_EVEN_STEPS});
        return;
    }
    Fitter fitter = {operation, result, SHAPE_UNKNOWN, MOST_FITS, pieces};
    fitter.pole_shape = pole_shape_of(&fitter);
    const bool oscillates = oscillates_on(&fitter, root);
    if (operation->class->regime != NULL && !fits_anywhere(&fitter, root, oscillates)) {
        fitter.fits_left = 0;
    }
    fit_run(&fitter, root, oscillates, 0);
}
