/* Raises the precision until a formula's value is known well enough. */

#include "exact/ball_terms.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>

static const slong precisions[] = {128, 384, 1280, 2560, BALL_MOST_BITS};

enum {
    CONSTANT_BITS = BALL_MOST_BITS + 128,
    BELOW_SMALLEST_BITS = 60, /* a value this far under the smallest subnormal counts as zero */
    BEYOND_ALL_TYPES = 4000,  /* an exponent */
    FRACTION_BITS = 20,
    /* A ball that holds a float and is this much narrower is taken for that float. These reach the
     * square of an f32, and an f64 itself, beside 1. */
    SAME_BITS = 320,
    SAME_BITS_F64 = 1100,
};

BallFormula *ball_formula_new(const Formula *formula, Error *error) {
    if (!arb_api_load(error)) {
        return NULL;
    }
    BallFormula *balls = memory_zeroed(1, sizeof *balls);
    balls->formula = formula;
    BallPoint point;
    ball_point_open(&point, balls, NULL, CONSTANT_BITS);
    for (uint32_t i = 0; i < formula->count; i++) {
        const Term *term = &formula->terms[i];
        bool constant = term->kind != TERM_VARIABLE;
        for (uint32_t k = 0; k < term_operand_count(term->kind); k++) {
            constant &= balls->constants[term->operands[k]].sort != BALL_NOT_YET;
        }
        arb.init(balls->constants[i].real);
        if (constant) {
            const Ball *ball = ball_term(&point, i);
            arb.set(balls->constants[i].real, ball->real);
            balls->constants[i].sort = ball->sort;
        }
    }
    ball_point_close(&point);
    return balls;
}

void ball_formula_free(BallFormula *balls) {
    for (uint32_t i = 0; balls != NULL && i < balls->formula->count; i++) {
        arb.clear(balls->constants[i].real);
    }
    free(balls);
}

static slong negligible_exponent(NumberType type) {
    const NumberFormat *format = &number_formats[type];
    return format->min_exponent - (slong)format->precision + 1 - BELOW_SMALLEST_BITS;
}

static bool is_under(mpfr_srcptr value, slong exponent) {
    return mpfr_zero_p(value) || (mpfr_regular_p(value) && mpfr_get_exp(value) <= exponent);
}

static bool is_negligible(arb_srcptr ball, slong exponent) {
    MPFR_DECL_INIT(low, 8);
    MPFR_DECL_INIT(high, 8);
    arb.get_interval_mpfr(low, high, ball);
    return is_under(low, exponent) && is_under(high, exponent);
}

/* Opens the point at the precision at which the whole formula's error is under 2^-bits of its size,
 * or it is under 2^least_exponent, or it is seen to have no real value; or at BALL_MOST_BITS. */
static const Ball *open_precisely(BallPoint *point, const BallFormula *balls,
                                  const mpfr_srcptr *operands, slong bits, slong least_exponent) {
    for (size_t i = 0;; i++) {
        ball_point_open(point, balls, operands, precisions[i]);
        const Ball *whole = ball_term(point, balls->formula->count - 1);
        const bool settled = whole->sort != BALL_REAL
                                 ? whole->sort != BALL_UNSETTLED
                                 : arb.rel_accuracy_bits(whole->real) >= bits ||
                                       is_negligible(whole->real, least_exponent);
        if (settled || i + 1 == COUNT_OF(precisions)) {
            return whole;
        }
        ball_point_close(point);
    }
}

void ball_formula_value(const BallFormula *balls, NumberType type, const mpfr_srcptr *operands,
                        mpfr_ptr value) {
    const slong bits = mpfr_get_prec(value);
    const slong negligible = negligible_exponent(type);
    BallPoint point;
    const Ball *whole = open_precisely(&point, balls, operands, bits, negligible - bits);
    mpfr_t high;
    mpfr_init2(high, bits);
    mpfr_set_nan(value);
    if (whole->sort == BALL_INFINITE) {
        mpfr_set_inf(value, arb.is_positive(whole->real) ? 1 : -1);
    } else if (whole->sort == BALL_REAL && arb.rel_accuracy_bits(whole->real) >= bits) {
        arb.get_interval_mpfr(value, high, whole->real);
        mpfr_add(value, value, high, MPFR_RNDN);
        mpfr_div_2ui(value, value, 1, MPFR_RNDN);
    } else if (whole->sort == BALL_REAL && is_negligible(whole->real, negligible)) {
        mpfr_set_zero(value, 1);
    }
    mpfr_clear(high);
    ball_point_close(&point);
}

/* A ball's ends: `inner` is the nearer to zero, if they have one sign. */
typedef struct {
    mpfr_t inner, outer, width;
} Ends;

/* An absolute limit can be far below a ULP of a large value, so the fraction must be right however
 * small it is. */
static bool refine_fraction(Ends *ends, Wide *wide) {
    if (fabs(wide->fraction) > ldexp(1, 1 - WIDE_EXTRA_BITS)) {
        return true;
    }
    mpfr_mul_2si(ends->inner, ends->inner, -wide->scale, MPFR_RNDN);
    mpfr_sub_d(ends->inner, ends->inner, wide->whole, MPFR_RNDN);
    wide->fraction = mpfr_get_d(ends->inner, MPFR_RNDN);
    mpfr_mul_2si(ends->width, ends->width, FRACTION_BITS - wide->scale, MPFR_RNDN);
    return mpfr_cmpabs(ends->width, ends->inner) <= 0;
}

static bool round_ends(Ends *ends, NumberType type, Wide *wide) {
    mp_limb_t limbs[2][128 / GMP_NUMB_BITS];
    mpfr_t inner;
    mpfr_t outer;
    mpfr_custom_init_set(inner, MPFR_ZERO_KIND, 0, wide_precision(type), limbs[0]);
    mpfr_custom_init_set(outer, MPFR_ZERO_KIND, 0, wide_precision(type), limbs[1]);
    const bool inexact = mpfr_set(inner, ends->inner, MPFR_RNDZ) != 0;
    mpfr_set(outer, ends->outer, MPFR_RNDZ);
    if (mpfr_signbit(inner) == mpfr_signbit(outer) && !is_under(inner, BEYOND_ALL_TYPES)) {
        *wide = wide_from_mpfr(type, inner, true);
        return true;
    }
    if (mpfr_equal_p(inner, outer) && (inexact || mpfr_zero_p(ends->width))) {
        *wide = wide_from_mpfr(type, inner, inexact);
        if (refine_fraction(ends, wide)) {
            return true;
        }
    }
    if (is_under(outer, negligible_exponent(type))) {
        mpfr_set_zero(outer, mpfr_signbit(outer) ? -1 : 1);
        *wide = wide_from_mpfr(type, outer, true);
        return true;
    }
    const slong same_bits = type == TYPE_F64 ? SAME_BITS_F64 : SAME_BITS;
    if (mpfr_regular_p(outer) && is_under(ends->width, mpfr_get_exp(outer) - same_bits)) {
        *wide = wide_from_mpfr(type, outer, false);
        return true;
    }
    return false;
}

/* Whether every number in the ball comes to one Wide. */
static bool round_ball(arb_srcptr ball, slong precision, NumberType type, Wide *wide) {
    Ends ends;
    mpfr_inits2(precision + GMP_NUMB_BITS, ends.inner, ends.outer, ends.width, (mpfr_ptr)NULL);
    arb.get_interval_mpfr(ends.inner, ends.outer, ball);
    mpfr_sub(ends.width, ends.outer, ends.inner, MPFR_RNDU);
    if (mpfr_cmpabs(ends.inner, ends.outer) > 0) {
        mpfr_swap(ends.inner, ends.outer);
    }
    const bool settled = round_ends(&ends, type, wide);
    mpfr_clears(ends.inner, ends.outer, ends.width, (mpfr_ptr)NULL);
    return settled;
}

Wide ball_formula_wide(const BallFormula *balls, NumberType type, const mpfr_srcptr *operands) {
    Wide wide = {0};
    BallSort sort = BALL_UNSETTLED;
    for (size_t i = 0; sort == BALL_UNSETTLED && i < COUNT_OF(precisions); i++) {
        BallPoint point;
        ball_point_open(&point, balls, operands, precisions[i]);
        const Ball *whole = ball_term(&point, balls->formula->count - 1);
        sort = whole->sort;
        if (sort == BALL_REAL && !round_ball(whole->real, precisions[i], type, &wide)) {
            sort = BALL_UNSETTLED;
        } else if (sort == BALL_INFINITE || sort == BALL_NAN) {
            const double infinity = arb.is_positive(whole->real) ? INFINITY : -INFINITY;
            wide =
                wide_from_bits(type, number_from_double(type, sort == BALL_NAN ? NAN : infinity));
        }
        ball_point_close(&point);
    }
    wide.unknown = sort == BALL_UNSETTLED || sort == BALL_NO_VALUE;
    wide.nearest = wide.unknown ? number_from_double(type, NAN) : wide.nearest;
    return wide;
}

uint32_t ball_formula_signs(const BallFormula *balls, double x) {
    MPFR_DECL_INIT(operand, 53);
    mpfr_set_d(operand, x, MPFR_RNDN);
    BallPoint point;
    ball_point_open(&point, balls, (const mpfr_srcptr[]){operand}, precisions[0]);
    ball_term(&point, balls->formula->count - 1);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < balls->formula->count; i++) {
        const Ball *ball = &point.terms[i];
        const bool known = ball->sort == BALL_REAL;
        const TermKind kind = balls->formula->terms[i].kind;
        if (known && (kind == TERM_FLOOR || kind == TERM_CEIL)) {
            hash = random_mix(hash + number_from_double(TYPE_F64, ball_bounds(ball->real).low));
        }
        hash = random_mix(hash + 1 + (known && arb.is_negative(ball->real)) +
                          (known && arb.is_zero(ball->real) ? 2 : 0));
    }
    ball_point_close(&point);
    return (uint32_t)hash;
}
