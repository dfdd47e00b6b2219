#ifndef ASSAY_EXACT_WIDE_H
#define ASSAY_EXACT_WIDE_H

/* An exact value, kept to 30 bits beyond its type, so that results can be judged without MPFR.
 *
 * Its ULP is the one that OpenCL C defines: the spacing of the floats around the exact value; the
 * smaller of the two spacings at a power of two; the outermost spacing beyond the type's range. */

#include "base/number.h"

#include <mpfr.h>

enum { WIDE_EXTRA_BITS = 30 };

typedef struct {
    /* The value is (whole + fraction) * 2^scale, where 2^scale is its ULP. */
    double whole;
    double fraction;  /* in [-1/2, 1/2]; 0 only if the value is a multiple of its ULP */
    uint64_t nearest; /* rounded to nearest, ties to even */
    int16_t scale;
    bool exact;   /* `nearest` is the value itself, which may be an infinity or NaN */
    bool unknown; /* a formula has no value here, or none that could be found */
} Wide;

static inline mpfr_prec_t wide_precision(NumberType type) {
    return (mpfr_prec_t)number_formats[type].precision + WIDE_EXTRA_BITS;
}

/* The error, in ULP, at which half of a result's bits are wrong. */
static inline double number_gross_error(NumberType type) {
    return (double)(UINT64_C(1) << (number_formats[type].precision + 1) / 2);
}

/* `truncated` has wide_precision() and was rounded toward zero, with a loss if `inexact`. */
Wide wide_from_mpfr(NumberType type, mpfr_srcptr truncated, bool inexact);
Wide wide_from_bits(NumberType type, uint64_t bits);

uint64_t wide_round(NumberType type, const Wide *value, mpfr_rnd_t rounding);
/* The error of a result that is no NaN, in ULP, at most DBL_MAX. An infinity counts as the power
 * of two after the largest finite value. */
double wide_error(NumberType type, const Wide *value, uint64_t got);
/* The same as a plain difference. */
double wide_distance(NumberType type, const Wide *value, uint64_t got);

/* How many representable values apart two results are; the two zeros are one. */
uint64_t steps_between(NumberType type, uint64_t left, uint64_t right);
/* value * 2^exponent with no call into libm, for exponents within 2044 of zero. */
double scale_by_power_of_two(double value, int exponent);
/* Exact at 64 bits of precision; keeps the sign of a NaN. */
void mpfr_from_bits(mpfr_ptr value, NumberType type, uint64_t bits);

#endif
