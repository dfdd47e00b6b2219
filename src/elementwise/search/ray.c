#include "elementwise/search/ray.h"

#include "exact/wide.h"

#include <math.h>
#include <string.h>

enum {
    VALUE_PRECISION = 96,
    TURN_PRECISION = 1152, /* reaches 64 bits below the point of any f64 */
    MOST_TRIES = 3,
    CHECKED_POINT = 511,
    MOST_POINTS_FAR_OUT = 1 << 14, /* more would take a stride that leaves the binade */
};

#define TOLERANCE 0x1p-10 /* ULP */

static const uint32_t chebyshev[RAY_NODES] = {39, 316, 707, 984}; /* of RAY_POINTS */

void ray_row(const Operation *operation, const Ray *ray, uint32_t point, uint64_t *row) {
    memcpy(row, ray->start, operation->operand_count * sizeof *row);
    row[ray->moving] += point * ray->stride;
}

static void exact_at(const Operation *operation, const Ray *ray, uint32_t result, uint32_t point,
                     mpfr_ptr value) {
    uint64_t row[OPERANDS_MAX];
    mp_limb_t limbs[OPERANDS_MAX][64 / GMP_NUMB_BITS];
    mpfr_t numbers[OPERANDS_MAX];
    mpfr_srcptr operands[OPERANDS_MAX] = {0};
    ray_row(operation, ray, point, row);
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        mpfr_custom_init_set(numbers[k], MPFR_ZERO_KIND, 0, 64, limbs[k]);
        mpfr_from_bits(numbers[k], operation->operands[k], row[k]);
        operands[k] = numbers[k];
    }
    operation->class->exact(operation, result, value, operands);
}

/* The exponent of a value's binade, within the type's normal ones. */
static int binade_of(NumberType type, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
    return exponent < number_formats[type].min_exponent ? number_formats[type].min_exponent
                                                        : exponent;
}

/* What `value` has beyond the curve's lead, in its unit. */
static double take_rest(const RayCurve *curve, mpfr_ptr value) {
    mpfr_sub_d(value, value, curve->lead, MPFR_RNDN);
    mpfr_mul_2si(value, value, ilogb(curve->to_ulp[0]) + ilogb(curve->to_ulp[1]), MPFR_RNDN);
    return mpfr_get_d(value, MPFR_RNDN);
}

/* Returns the error at the checked point as a multiple of the tolerance, or NaN if there is no
 * finite value to fit. */
static double fit_curve(const Operation *operation, Ray *ray, uint32_t result) {
    const NumberType type = operation->results[result];
    RayCurve *curve = &ray->curves[result];
    MPFR_DECL_INIT(value, VALUE_PRECISION);
    const uint32_t stretch = ray->points / RAY_POINTS;
    exact_at(operation, ray, result, CHECKED_POINT * stretch, value);
    curve->lead = mpfr_get_d(value, MPFR_RNDN);
    if (!(fabs(curve->lead) < number_to_double(type, number_largest(type)))) {
        return NAN;
    }
    const int binade = binade_of(type, curve->lead),
              fraction_bits = (int)number_formats[type].precision - 1;
    const int up = fraction_bits - binade;
    curve->to_ulp[0] = ldexp(1, up / 2);
    curve->to_ulp[1] = ldexp(1, up - up / 2);
    curve->lead_in_ulp = ldexp(curve->lead, up);
    curve->lead_exponent = 1023 + fraction_bits;
    curve->least_exponent = curve->lead_exponent + number_formats[type].min_exponent - binade;
    double nodes[RAY_NODES];
    const double checked = take_rest(curve, value);
    for (int i = 0; i < RAY_NODES; i++) {
        nodes[i] = chebyshev[i] * stretch;
        exact_at(operation, ray, result, chebyshev[i] * stretch, value);
        curve->terms[i] = take_rest(curve, value);
    }
    memcpy(curve->nodes, nodes, sizeof curve->nodes);
    const double rounding = 0x1p-51 * fabs(curve->terms[0]);
    for (int order = 1; order < RAY_NODES; order++) {
        for (int i = RAY_NODES - 1; i >= order; i--) {
            curve->terms[i] =
                (curve->terms[i] - curve->terms[i - 1]) / (nodes[i] - nodes[i - order]);
        }
    }
    const double misfit =
        (fabs(curve_rest(curve, CHECKED_POINT * stretch) - checked) + rounding) / TOLERANCE;
    return isnan(misfit) ? INFINITY : misfit;
}

static double fit_curves(const Operation *operation, Ray *ray) {
    double worst = NAN;
    for (uint32_t k = 0; k < operation->result_count && !(worst > 1); k++) {
        const double misfit =
            number_is_float(operation->results[k]) ? fit_curve(operation, ray, k) : NAN;
        ray->is_real[k] = !isnan(misfit);
        worst = fmax(worst, misfit);
    }
    return worst;
}

/* Far out, neighbouring f64 values are whole turns apart. But some stride is nearly a whole number
 * of turns, and along it a periodic function is smooth: a continued fraction finds that stride. */
static uint64_t stride_of_whole_turns(Period period, double x, uint32_t points) {
    MPFR_DECL_INIT(turns, TURN_PRECISION);
    if (period == PERIOD_TWO_PI) {
        mpfr_const_pi(turns, MPFR_RNDN);
        mpfr_ui_div(turns, 1, turns, MPFR_RNDN);
    } else {
        mpfr_set_ui(turns, 1, MPFR_RNDN);
    }
    mpfr_mul_2si(turns, turns, ilogb(x) - 53, MPFR_RNDN);
    mpfr_frac(turns, turns, MPFR_RNDN);
    mpfr_mul_2ui(turns, turns, 64, MPFR_RNDN);
    uint64_t rests[2] = {UINT64_MAX, (uint64_t)mpfr_get_uj(turns, MPFR_RNDZ)};
    uint64_t strides[2] = {0, 1};
    while (rests[1] > (UINT64_C(1) << 43) / points) {
        const uint64_t times = rests[0] / rests[1];
        const uint64_t rest = rests[0] % rests[1];
        const uint64_t stride = strides[0] + times * strides[1];
        rests[0] = rests[1];
        rests[1] = rest;
        strides[0] = strides[1];
        strides[1] = stride;
    }
    return strides[1];
}

static void aim(const Operation *operation, const uint64_t *row, uint64_t stride, Ray *ray) {
    const uint64_t binade = UINT64_C(1)
                            << (number_formats[operation->operands[ray->moving]].precision - 1);
    const uint64_t span = stride * (ray->points - 1);
    const uint64_t place = row[ray->moving] % binade;
    memcpy(ray->start, row, operation->operand_count * sizeof *row);
    ray->stride = stride < binade / (ray->points - 1) ? stride : 0;
    if (ray->stride != 0) {
        const uint64_t lead_in = stride * (ray->points / 2);
        const uint64_t first = place < lead_in ? 0 : place - lead_in;
        ray->start[ray->moving] += (first + span < binade ? first : binade - 1 - span) - place;
    }
}

void ray_fit(const Operation *operation, const uint64_t *row, uint32_t moving, uint64_t longest,
             uint32_t points, Ray *ray) {
    const NumberType type = operation->operands[moving];
    const double x = number_to_double(type, row[moving]);
    const bool far_out =
        operation->period != PERIOD_NONE && type == TYPE_F64 && fabs(x) >= 0x1p22 && isfinite(x);
    ray->points = far_out && points > MOST_POINTS_FAR_OUT ? MOST_POINTS_FAR_OUT : points;
    uint64_t stride = far_out ? stride_of_whole_turns(operation->period, x, ray->points) : longest;
    ray->moving = moving;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        aim(operation, row, stride, ray);
        const double misfit = ray->stride == 0 ? NAN : fit_curves(operation, ray);
        ray->fitted = misfit <= 1;
        if (!(misfit > 1) || ((stride == 1 || far_out) && ray->points == RAY_POINTS)) {
            break;
        }
        /* A cubic's error goes with the fourth power of the span. */
        double shorter = 2 * sqrt(sqrt(misfit));
        const uint64_t before = stride;
        stride = far_out ? stride : (uint64_t)((double)stride / shorter) | 1;
        for (shorter *= (double)stride / (double)before;
             (stride == 1 || far_out) && shorter > 1 && ray->points > RAY_POINTS;
             ray->points /= 2) {
            shorter /= 2;
        }
    }
    ray->points = ray->fitted ? ray->points : RAY_POINTS;
}

uint64_t ray_error_bits(const Operation *operation, const Ray *ray, uint32_t point,
                        const uint64_t *results) {
    uint64_t worst = 0;
    for (uint32_t k = 0; k < operation->result_count; k++) {
        const uint64_t error =
            ray->is_real[k] ? curve_error_bits(&ray->curves[k], point,
                                               number_to_double(operation->results[k], results[k]))
                            : 0;
        worst = error > worst ? error : worst;
    }
    return worst;
}
