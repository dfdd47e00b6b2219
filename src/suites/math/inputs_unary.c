/* The hard inputs of a function of one operand. Most are found from the function itself: where its
 * result overflows, goes subnormal, changes sign or stops being defined, and where a
 * formula takes another branch. */

#include "suites/math/math_case.h"

#include <assert.h>
#include <math.h>

enum {
    LOWEST_BUSY_BINADE = -4,
    HIGHEST_BUSY_BINADE = 10, /* exp2 of an f64 goes subnormal in it */
    PROBES_IN_BINADE = 16,
    MOST_BORDERS = 24, /* of each kind and sign */
};

typedef struct {
    const Operation *operation;
    NumberType type;
    uint32_t effort;
    Random *random;
    InputRows *inputs;
} Finder;

static void add(const Finder *finder, uint64_t bits) {
    const uint64_t row[OPERANDS_MAX] = {bits & number_mask(finder->type)};
    input_rows_add(finder->inputs, row);
}

static void add_neighbours(const Finder *finder, uint64_t bits, uint64_t reach) {
    for (uint64_t step = 0; step <= 2 * reach; step++) {
        add(finder, bits - reach + step);
    }
}

/* At every scale of distance, from one step to an eighth of a binade. */
static void add_surroundings(const Finder *finder, uint64_t bits, uint32_t count) {
    add_neighbours(finder, bits, 3);
    const uint32_t scales = number_formats[finder->type].precision - 4;
    for (uint32_t i = 0; i < count; i++) {
        /* Half go to the widest scales, where an algorithm's own thresholds lie. */
        const uint64_t scale =
            scales - random_below(finder->random, i % 4 < 2 || scales < 12 ? scales : 12);
        const uint64_t distance = random_below(finder->random, UINT64_C(1) << scale);
        add(finder, i % 2 == 0 ? bits + distance : bits - distance);
    }
}

static uint64_t rounded_at(const Finder *finder, uint64_t bits) {
    Wide values[RESULTS_MAX];
    math_expect(finder->operation, &bits, values);
    return values[0].nearest;
}

typedef enum { BORDER_SIZE, BORDER_SIGN, BORDER_REGIME, BORDER_COUNT } Border;

static int64_t side_of(const Finder *finder, uint64_t bits, uint64_t result, Border border) {
    const NumberType type = finder->type;
    if (border == BORDER_REGIME) {
        const OperationClass *class = finder->operation->class;
        return class->regime != NULL
                   ? class->regime(finder->operation, number_to_double(type, bits))
                   : 0;
    }
    const uint64_t magnitude = number_magnitude(type, result);
    if (border == BORDER_SIGN) {
        return result != magnitude && !number_is_nan(type, result);
    }
    const uint64_t one = number_from_double(type, 1);
    return magnitude == 0                      ? 0
           : number_is_subnormal(type, result) ? 1
           : magnitude == one                  ? 2
           : number_is_finite(type, result)    ? 3
           : number_is_infinite(type, result)  ? 4
                                               : 5;
}

/* The first pattern after `low` at which the result is no longer on `side`. */
static uint64_t bisect(const Finder *finder, uint64_t low, uint64_t high, Border border,
                       int64_t side) {
    while (high - low > 1) {
        const uint64_t middle = low + (high - low) / 2;
        *(side_of(finder, middle, rounded_at(finder, middle), border) == side ? &low : &high) =
            middle;
    }
    return high;
}

static void add_borders(const Finder *finder, uint64_t low, uint64_t low_result, uint64_t high,
                        uint64_t high_result, uint32_t *found) {
    /* The zeros and poles of these functions are among the halves already. */
    const bool at_halves = math_case_of(finder->operation)->function->hard == HARD_HALVES;
    for (Border border = 0; border < BORDER_COUNT; border++) {
        const int64_t goal = side_of(finder, high, high_result, border);
        int64_t side = side_of(finder, low, low_result, border);
        for (uint64_t from = low; side != goal && found[border] < MOST_BORDERS;) {
            from = bisect(finder, from, high, border, side);
            side = side_of(finder, from, rounded_at(finder, from), border);
            const uint32_t count = border == BORDER_SIZE ? 192 : at_halves ? 16 : 48;
            add_surroundings(finder, from, count * finder->effort);
            found[border]++;
        }
    }
}

/* One input in each of `count` equal parts. */
static void add_strata(const Finder *finder, uint64_t low, uint64_t high, uint64_t count) {
    const uint64_t part = (high - low) / count > 0 ? (high - low) / count : 1;
    for (uint64_t at = low; at + part <= high; at += part) {
        add(finder, at + random_below(finder->random, part));
    }
}

/* Walks one sign's inputs in steps that are fine where functions change their algorithms. The steps
 * avoid round numbers, where a pole or a zero would hide its neighbourhood. */
static void scan(const Finder *finder, uint64_t sign) {
    const NumberType type = finder->type;
    assert(number_is_float(type) && number_formats[type].precision > 0);
    const uint64_t binade = UINT64_C(1) << (number_formats[type].precision - 1);
    const uint64_t busy_from = number_from_double(type, ldexp(1, LOWEST_BUSY_BINADE));
    const uint64_t busy_to = number_from_double(type, ldexp(2, HIGHEST_BUSY_BINADE));
    const uint64_t last = number_largest(type);
    const uint32_t cost = finder->operation->cost;
    const uint64_t density = finder->effort * (cost > 20                      ? 8
                                               : cost > 0 || type != TYPE_F32 ? 24
                                                                              : 96);
    uint32_t found[BORDER_COUNT] = {0};
    uint64_t low = 1;
    uint64_t low_result = rounded_at(finder, sign | low);
    while (low < last) {
        const bool busy = low >= busy_from && low < busy_to;
        const uint64_t stop = low < busy_from ? busy_from + binade / 97 : last;
        const uint64_t step = busy ? binade / PROBES_IN_BINADE + binade / 211 : last / 32;
        const uint64_t high = stop - low > step ? low + step : stop;
        const uint64_t high_result = rounded_at(finder, sign | high);
        if (busy && high_result != low_result) {
            add_strata(finder, sign | low, sign | high, density);
        }
        add_borders(finder, sign | low, low_result, sign | high, high_result, found);
        low = high;
        low_result = high_result;
    }
}

/* Halves and integers with their neighbours: the small ones, and then some in each binade up to
 * the range of a 64-bit integer. */
static void add_halves(const Finder *finder) {
    const NumberType type = finder->type;
    const uint64_t sign = number_sign_bit(type);
    const uint32_t small = type == TYPE_F64 ? 380 : 100;
    for (uint32_t twice = 1; twice <= small; twice++) {
        const uint64_t bits = number_from_double(type, twice / 2.0);
        add_neighbours(finder, bits, 1);
        add_neighbours(finder, bits | sign, 1);
    }
    for (int binade = 6; binade < 65 && binade <= number_formats[type].max_exponent; binade++) {
        for (uint32_t i = 0; i < 4 * finder->effort; i++) {
            const double whole = floor(ldexp(1 + random_unit(finder->random), binade));
            const uint64_t bits = number_from_double(type, whole + (i % 4 == 3 ? 0 : 0.5));
            add_neighbours(finder, bits | (random_next(finder->random) & sign), 1);
        }
    }
}

/* The significand m < 2^p for which m * turn is nearest to a whole number is the denominator of a
 * convergent of `turn`, which this destroys. */
static uint64_t best_denominator(mpfr_ptr turn, uint32_t precision) {
    uint64_t before = 0;
    uint64_t denominator = 1;
    for (mpfr_frac(turn, turn, MPFR_RNDN); !mpfr_zero_p(turn); mpfr_frac(turn, turn, MPFR_RNDN)) {
        mpfr_ui_div(turn, 1, turn, MPFR_RNDN);
        const uint64_t quotient = mpfr_get_uj(turn, MPFR_RNDZ);
        assert(denominator > 0);
        if (quotient > ((UINT64_C(1) << precision) - 1 - before) / denominator) {
            break;
        }
        const uint64_t next = quotient * denominator + before;
        before = denominator;
        denominator = next;
    }
    return denominator;
}

/* The first multiples of pi/4, and for each exponent the float that is nearest to any multiple of
 * pi/2: argument reduction loses the most bits there. */
static void add_multiples_of_pi(const Finder *finder) {
    const NumberType type = finder->type;
    const NumberFormat *format = &number_formats[type];
    const uint64_t sign = number_sign_bit(type);
    for (uint32_t k = 1; k <= 128 * finder->effort; k++) {
        add_neighbours(finder, number_from_double(type, k * M_PI_4) | (k % 3 == 0 ? sign : 0), 1);
    }
    const int precision = (int)format->precision;
    mpfr_t two_over_pi;
    mpfr_t turn;
    mpfr_init2(two_over_pi, format->max_exponent + 3 * precision);
    mpfr_init2(turn, 3 * precision);
    mpfr_const_pi(two_over_pi, MPFR_RNDN);
    mpfr_ui_div(two_over_pi, 2, two_over_pi, MPFR_RNDN);
    mpfr_div_2ui(two_over_pi, two_over_pi, format->precision, MPFR_RNDN);
    for (int scale = 1 - precision; scale + precision - 1 <= format->max_exponent; scale++) {
        mpfr_mul_2ui(two_over_pi, two_over_pi, 1, MPFR_RNDN);
        mpfr_frac(turn, two_over_pi, MPFR_RNDN);
        const double nearest = ldexp((double)best_denominator(turn, format->precision), scale);
        add(finder, number_from_double(type, scale % 2 == 0 ? nearest : -nearest));
    }
    mpfr_clears(two_over_pi, turn, (mpfr_ptr)NULL);
}

/* Squares of floats and of the points midway between floats, whose roots are hardest to round. */
static void add_squares(const Finder *finder) {
    const NumberType type = finder->type;
    const int precision = (int)number_formats[type].precision;
    for (uint32_t i = 0; i < 512 * finder->effort; i++) {
        const int bits = i % 2 == 0 ? precision / 2 : precision + 1;
        const uint64_t odd = random_next(finder->random) >> (64 - bits) | 1;
        const double root = ldexp((double)odd, (int)random_below(finder->random, 12) - 6 - bits);
        add_neighbours(finder, number_from_double(type, root * root), 1);
    }
}

void math_hard_unary(const Operation *operation, uint32_t effort, Random *random,
                     InputRows *inputs) {
    const MathCase *math = math_case_of(operation);
    const Finder finder = {operation, math->type, effort, random, inputs};
    if (math->real_results > 0) {
        scan(&finder, 0);
        scan(&finder, number_sign_bit(math->type));
        add_surroundings(&finder, number_from_double(math->type, 1), 128 * effort);
        add_surroundings(&finder, number_from_double(math->type, -1), 128 * effort);
        add_surroundings(&finder, number_from_double(math->type, 2), 64 * effort);
    }
    if (operation->period == PERIOD_TWO_PI) {
        add_multiples_of_pi(&finder);
    }
    if (math->function->hard == HARD_HALVES) {
        add_halves(&finder);
    }
    if (math->function->hard == HARD_SQUARES) {
        add_squares(&finder);
    }
}
