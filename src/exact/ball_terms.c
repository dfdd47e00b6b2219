#include "exact/ball_terms.h"

#include "exact/special.h"

#include <float.h>
#include <math.h>

typedef void ArbFunction(arb_ptr value, arb_srcptr x, slong precision);

/* A term of one operand. */
typedef struct {
    ArbFunction *const *at_ball;
    int (*at_edge)(mpfr_ptr value, mpfr_srcptr x, mpfr_rnd_t rounding); /* of its domain */
    Interval domain;
} BallFunction;

static void negate(arb_ptr value, arb_srcptr x, slong precision) {
    (void)precision;
    arb.neg(value, x);
}

static void magnitude(arb_ptr value, arb_srcptr x, slong precision) {
    (void)precision;
    arb.abs(value, x);
}

static void binary_logarithm(arb_ptr value, arb_srcptr x, slong precision) {
    arb.log_base_ui(value, x, 2, precision);
}

static ArbFunction *const own[] = {negate, magnitude, binary_logarithm};

#define ALL_REALS                                                                                  \
    { -INFINITY, INFINITY }

static const BallFunction ball_functions[TERM_ADD] = {
    [TERM_NEGATE] = {&own[0], mpfr_neg, ALL_REALS},
    [TERM_ABS] = {&own[1], mpfr_abs, ALL_REALS},
    [TERM_FLOOR] = {&arb.floor, mpfr_rint_floor, ALL_REALS},
    [TERM_CEIL] = {&arb.ceil, mpfr_rint_ceil, ALL_REALS},
    [TERM_LOG2] = {&own[2], mpfr_log2, {0, INFINITY}},
    [TERM_SQRT] = {&arb.sqrt, mpfr_sqrt, {0, INFINITY}},
    [TERM_EXP] = {&arb.exp, mpfr_exp, ALL_REALS},
    [TERM_EXPM1] = {&arb.expm1, mpfr_expm1, ALL_REALS},
    [TERM_LOG] = {&arb.log, mpfr_log, {0, INFINITY}},
    [TERM_LOG1P] = {&arb.log1p, mpfr_log1p, {-1, INFINITY}},
    [TERM_SIN] = {&arb.sin, mpfr_sin, ALL_REALS},
    [TERM_COS] = {&arb.cos, mpfr_cos, ALL_REALS},
    [TERM_SINPI] = {&arb.sin_pi, mpfr_sinpi, ALL_REALS},
    [TERM_COSPI] = {&arb.cos_pi, mpfr_cospi, ALL_REALS},
    [TERM_ASIN] = {&arb.asin, mpfr_asin, {-1, 1}},
    [TERM_ATAN] = {&arb.atan, mpfr_atan, ALL_REALS},
    [TERM_ERF] = {&arb.hypgeom_erf, mpfr_erf, ALL_REALS},
    [TERM_ERFC] = {&arb.hypgeom_erfc, mpfr_erfc, ALL_REALS},
    [TERM_ERFINV] = {&arb.hypgeom_erfinv, special_erfinv, {-1, 1}},
    [TERM_ERFCINV] = {&arb.hypgeom_erfcinv, special_erfcinv, {0, 2}},
    [TERM_LOG_GAMMA] = {&arb.hypgeom_lgamma, mpfr_lngamma, {0, INFINITY}},
};

Interval ball_bounds(arb_srcptr ball) {
    if (!arb.is_finite(ball)) {
        return (Interval){-INFINITY, INFINITY};
    }
    MPFR_DECL_INIT(low, DBL_MANT_DIG);
    MPFR_DECL_INIT(high, DBL_MANT_DIG);
    arb.get_interval_mpfr(low, high, ball);
    return (Interval){mpfr_get_d(low, MPFR_RNDD), mpfr_get_d(high, MPFR_RNDU)};
}

static BallSort real_if_finite(const Ball *ball) {
    return arb.is_finite(ball->real) ? BALL_REAL : BALL_UNSETTLED;
}

/* What IEEE 754 makes of infinite operands: its NaN says that there is no value. */
static BallSort set_double(Ball *ball, double value) {
    arb.set_d(ball->real, isfinite(value) ? value : copysign(1, value));
    return isnan(value) ? BALL_NO_VALUE : isinf(value) ? BALL_INFINITE : BALL_REAL;
}

static BallSort set_between(Ball *ball, mpfr_srcptr low, mpfr_srcptr high, slong precision) {
    if (!mpfr_number_p(low) || !mpfr_number_p(high)) {
        return mpfr_number_p(low) || mpfr_number_p(high)
                   ? BALL_UNSETTLED
                   : set_double(ball, mpfr_get_d(low, MPFR_RNDN));
    }
    arb.set_interval_mpfr(ball->real, low, high, precision);
    return BALL_REAL;
}

/* From what MPFR gives when it rounds down, which is exact if `loss` is 0. */
static BallSort set_rounded_down(Ball *ball, mpfr_srcptr low, int loss) {
    mpfr_t high;
    mpfr_init2(high, mpfr_get_prec(low));
    mpfr_set(high, low, MPFR_RNDN);
    if (loss != 0) {
        mpfr_nextabove(high);
    }
    const BallSort sort = set_between(ball, low, high, mpfr_get_prec(low));
    mpfr_clear(high);
    return sort;
}

static BallSort set_number(Ball *ball, const char *digits, slong precision) {
    mpfr_t low;
    mpfr_init2(low, precision);
    const BallSort sort =
        set_rounded_down(ball, low, mpfr_strtofr(low, digits, NULL, 0, MPFR_RNDD));
    mpfr_clear(low);
    return sort;
}

static Interval bounds_of(const Ball *ball) {
    return ball->sort != BALL_INFINITE
               ? ball_bounds(ball->real)
               : interval_of(arb.is_positive(ball->real) ? INFINITY : -INFINITY);
}

static BallSort apply_function(Ball *ball, const BallFunction *function, const Ball *x,
                               slong precision) {
    if (x->sort == BALL_REAL) {
        (*function->at_ball)(ball->real, x->real, precision);
        if (arb.is_finite(ball->real)) {
            return BALL_REAL;
        }
    }
    const Interval bounds = bounds_of(x);
    const Interval domain = function->domain;
    if (bounds.low == bounds.high && (bounds.low == domain.low || bounds.low == domain.high)) {
        mpfr_t edge;
        mpfr_init2(edge, precision);
        mpfr_set_d(edge, bounds.low, MPFR_RNDN);
        const BallSort sort =
            set_rounded_down(ball, edge, function->at_edge(edge, edge, MPFR_RNDD));
        mpfr_clear(edge);
        return sort;
    }
    return bounds.high < domain.low || bounds.low > domain.high ? BALL_NO_VALUE : BALL_UNSETTLED;
}

static double in_doubles(TermKind kind, double a, double b) {
    switch (kind) {
    case TERM_ADD:
        return a + b;
    case TERM_SUBTRACT:
        return a - b;
    case TERM_MULTIPLY:
        return a * b;
    case TERM_DIVIDE:
        return b != 0 ? a / b : NAN;
    case TERM_POWER:
        return a < 0 && !(isfinite(b) && b == floor(b)) ? NAN : pow(a, b);
    case TERM_LESS:
        return a < b;
    case TERM_AT_MOST:
        return a <= b;
    case TERM_EQUAL:
        return a == b;
    default:
        return NAN;
    }
}

/* Beside an infinity only a number's sign counts, and its side of 1; the result is 0, 1 or
 * infinite. So the ends of the other ball decide, if they agree. */
static BallSort combine_infinite(Ball *ball, TermKind kind, const Ball *a, const Ball *b) {
    Interval sides[2] = {bounds_of(a), bounds_of(b)};
    Interval *real = a->sort == BALL_REAL ? &sides[0] : b->sort == BALL_REAL ? &sides[1] : NULL;
    if (real != NULL) {
        *real = (Interval){fmax(real->low, -DBL_MAX), fmin(real->high, DBL_MAX)};
    }
    const double low = in_doubles(kind, sides[0].low, sides[1].low);
    const double high = in_doubles(kind, sides[0].high, sides[1].high);
    return low == high || (isnan(low) && isnan(high)) ? set_double(ball, low) : BALL_UNSETTLED;
}

/* Compares a with b, given b - a. An undecided truth is the ball from 0 to 1. */
static void compare(arb_ptr truth, TermKind kind, arb_srcptr excess) {
    const bool equal = arb.is_zero(excess);
    const bool less = arb.is_positive(excess);
    if (equal || less || arb.is_negative(excess)) {
        arb.set_d(truth, equal ? kind != TERM_LESS : less && kind != TERM_EQUAL);
    } else {
        arb.set_d(truth, 0.5);
        arb.add_error(truth, truth);
    }
}

static BallSort combine_real(Ball *ball, TermKind kind, arb_srcptr a, arb_srcptr b,
                             slong precision) {
    static __typeof__(arb.add) *const functions[] = {
        [TERM_ADD] = &arb.add,
        [TERM_SUBTRACT] = &arb.sub,
        [TERM_MULTIPLY] = &arb.mul,
        [TERM_DIVIDE] = &arb.div,
        [TERM_POWER] = &arb.pow,
        [TERM_BESSEL_J] = &arb.hypgeom_bessel_j,
        [TERM_BESSEL_Y] = &arb.hypgeom_bessel_y,
        [TERM_BESSEL_I] = &arb.hypgeom_bessel_i,
    };
    enum { HIGHEST_ORDER = 1024 }; /* beyond it a Bessel function can take any time */
    if (functions[kind] == NULL) {
        arb.sub(ball->real, b, a, precision);
        compare(ball->real, kind, ball->real);
        return BALL_REAL;
    }
    const bool bessel = kind >= TERM_BESSEL_J;
    if ((kind == TERM_DIVIDE && arb.is_zero(b)) ||
        (kind == TERM_POWER && arb.is_zero(a) && arb.is_negative(b)) ||
        (kind == TERM_POWER && arb.is_negative(a) && !arb.contains_int(b)) ||
        (kind == TERM_BESSEL_Y && (arb.is_zero(b) || arb.is_negative(b))) ||
        (bessel &&
         !(ball_bounds(a).low >= -HIGHEST_ORDER && ball_bounds(a).high <= HIGHEST_ORDER))) {
        return BALL_NO_VALUE;
    }
    (*functions[kind])(ball->real, a, b, precision);
    return real_if_finite(ball);
}

static BallSort copy(Ball *ball, const Ball *from) {
    arb.set(ball->real, from->real);
    return from->sort;
}

/* Where the condition is in doubt the value is in the hull of both branches, which settles if they
 * meet there. On a NaN programs take either branch, so only NaN from both is a value. */
static BallSort choose(BallPoint *point, Ball *ball, const uint8_t *operands) {
    const Ball *condition = ball_term(point, operands[0]);
    if (condition->sort <= BALL_INFINITE) {
        const bool holds = arb.is_positive(condition->real) || arb.is_negative(condition->real);
        if (holds || arb.is_zero(condition->real)) {
            return copy(ball, ball_term(point, operands[holds ? 1 : 2]));
        }
    } else if (condition->sort == BALL_UNSETTLED) {
        return BALL_UNSETTLED;
    }
    const Ball *a = ball_term(point, operands[1]);
    const Ball *b = ball_term(point, operands[2]);
    if (condition->sort >= BALL_NO_VALUE) {
        return a->sort == BALL_NAN && b->sort == BALL_NAN ? BALL_NAN : BALL_NO_VALUE;
    }
    arb.hull(ball->real, a->real, b->real, point->precision);
    return a->sort == BALL_REAL && b->sort == BALL_REAL ? BALL_REAL : BALL_UNSETTLED;
}

static BallSort work_out_leaf(const BallPoint *point, Ball *ball, const Term *term) {
    if (term->kind == TERM_NUMBER) {
        return set_number(ball, term->digits, point->precision);
    }
    if (term->kind == TERM_PI) {
        arb.const_pi(ball->real, point->precision);
        return BALL_REAL;
    }
    mpfr_srcptr x = point->operands[term->operands[0]];
    return mpfr_nan_p(x) ? BALL_NAN : set_between(ball, x, x, mpfr_get_prec(x));
}

/* Whether C gives a number here, as it does for pow(NaN, 0), though mathematics has none. */
static bool absorbs_nan(TermKind kind, const Ball *a, const Ball *b) {
    return a->sort == BALL_NO_VALUE || b->sort == BALL_NO_VALUE ||
           (kind >= TERM_LESS && kind <= TERM_EQUAL) ||
           (kind == TERM_POWER && ((a->sort == BALL_REAL && ball_bounds(a->real).low == 1) ||
                                   (b->sort == BALL_REAL && arb.is_zero(b->real))));
}

static BallSort work_out(BallPoint *point, Ball *ball, const Term *term) {
    const uint32_t count = term_operand_count(term->kind);
    if (count == 0 || count == 3) {
        return count == 0 ? work_out_leaf(point, ball, term) : choose(point, ball, term->operands);
    }
    const Ball *a = ball_term(point, term->operands[0]);
    const Ball *b = ball_term(point, term->operands[count - 1]);
    const BallSort sort = a->sort > b->sort ? a->sort : b->sort;
    if (sort == BALL_NAN && count == 2 && absorbs_nan(term->kind, a, b)) {
        return BALL_NO_VALUE;
    }
    if (sort > BALL_INFINITE) {
        return sort;
    }
    if (count == 1) {
        return apply_function(ball, &ball_functions[term->kind], a, point->precision);
    }
    return sort == BALL_INFINITE
               ? combine_infinite(ball, term->kind, a, b)
               : combine_real(ball, term->kind, a->real, b->real, point->precision);
}

const Ball *ball_term(BallPoint *point, uint32_t index) {
    Ball *ball = &point->terms[index];
    const Ball *constant = &point->balls->constants[index];
    if (ball->sort == BALL_NOT_YET && constant->sort != BALL_NOT_YET) {
        arb.set_round(ball->real, constant->real, point->precision);
        ball->sort = constant->sort;
    } else if (ball->sort == BALL_NOT_YET) {
        ball->sort = work_out(point, ball, &point->balls->formula->terms[index]);
    }
    return ball;
}

void ball_point_open(BallPoint *point, const BallFormula *balls, const mpfr_srcptr *operands,
                     slong precision) {
    arb_api_enter_thread();
    point->balls = balls;
    point->operands = operands;
    point->precision = precision;
    for (uint32_t i = 0; i < balls->formula->count; i++) {
        point->terms[i].sort = BALL_NOT_YET;
        arb.init(point->terms[i].real);
    }
}

void ball_point_close(BallPoint *point) {
    for (uint32_t i = 0; i < point->balls->formula->count; i++) {
        arb.clear(point->terms[i].real);
    }
}
