/* Where complex functions are hard: on and beside the axes, which hold the branch cuts, at the
 * branch points, on the unit circle, and with parts of very different size. */

#include "suites/math/complex/complex.h"

#include "base/memory.h"

#include <math.h>

enum {
    LARGEST_GROWING_PART = 1024,
    LARGEST_POWER = 32, /* of |y log x|, by which exp(y log x) multiplies its rounding errors */
};

typedef struct {
    double real, imaginary;
} Point;

static int between(Random *random, int least, int most) {
    return least + (int)random_below(random, (uint64_t)(most - least) + 1);
}

static double of_size(Random *random, int least, int most) {
    const double significand = 1 + random_unit(random);
    return ldexp(significand, between(random, least, most));
}

static Point draw_in_quadrant(NumberType type, Random *random) {
    const int precision = (int)number_formats[type].precision;
    /* Squares stay in range up to here. */
    const int reach =
        random_below(random, 4) == 0 ? -number_formats[type].min_exponent / 2 - 2 : precision;
    const double any = of_size(random, -reach, reach);
    const double other = of_size(random, -reach, reach);
    const double small = of_size(random, -precision - 2, -2);
    const double beside = random_below(random, 4) == 0 ? 0 : of_size(random, -2 * precision, -2);
    const double moderate = of_size(random, -3, 3);
    const double angle = random_unit(random) * M_PI_2;
    const Point points[] = {
        {any, 0},
        {moderate, 0},
        {any, 1},
        {any, any * small},
        {any, other},
        {moderate, beside},
        {moderate, moderate * angle},
        {1 + small, beside},
        {1 - small, beside},
        {1, beside},
        {cos(angle), sin(angle)},
        {M_PI_2 * between(random, 1, 8), beside},
    };
    return points[random_below(random, COUNT_OF(points))];
}

static void draw(NumberType type, Random *random, uint64_t *parts) {
    const Point point = draw_in_quadrant(type, random);
    const uint64_t turn = random_next(random);
    parts[turn & 1] = number_from_double(type, turn & 2 ? -point.real : point.real);
    parts[~turn & 1] = number_from_double(type, turn & 4 ? -point.imaginary : point.imaginary);
}

static uint64_t special(NumberType type, size_t index) {
    const uint64_t magnitudes[] = {
        0,
        number_from_double(type, 1),
        number_from_double(type, INFINITY),
        number_from_double(type, NAN),
        number_from_double(type, 0.5),
        number_from_double(type, 2),
        number_largest(type),
        number_smallest_normal(type),
    };
    return magnitudes[index / 2 % COUNT_OF(magnitudes)] | (index % 2 ? number_sign_bit(type) : 0);
}

void complex_hard_inputs(const Operation *operation, Tier tier, Random *random, InputRows *inputs) {
    enum { SPECIALS = 16 };
    static const size_t counts[TIER_COUNT] = {1024, 8192, 65536};
    const NumberType type = operation->operands[0];
    uint64_t row[OPERANDS_MAX] = {0};
    for (size_t i = 0; i < counts[tier] + (size_t)SPECIALS * SPECIALS; i++) {
        draw(type, random, row);
        draw(type, random, row + 2);
        if (i >= counts[tier]) {
            row[0] = special(type, i % SPECIALS);
            row[1] = special(type, i / SPECIALS);
        }
        complex_confine(operation, row);
        input_rows_add(inputs, row);
    }
}

/* Which operand makes the value grow; OPERANDS_MAX if none does. */
static uint32_t growing_part(const ComplexFunction *function) {
    return (function->traits & COMPLEX_GROWS_WITH_REAL) != 0        ? 0
           : (function->traits & COMPLEX_GROWS_WITH_IMAGINARY) != 0 ? 1
                                                                    : OPERANDS_MAX;
}

static double modulus(NumberType type, const uint64_t *parts) {
    return hypot(number_to_double(type, parts[0]), number_to_double(type, parts[1]));
}

bool complex_is_tame(const Operation *operation, const uint64_t *row) {
    const ComplexCase *own = complex_case_of(operation);
    if (own->function->binary == mpc_pow) {
        return modulus(own->type, row + 2) * (fabs(log(modulus(own->type, row))) + M_PI) <=
               LARGEST_POWER;
    }
    const uint32_t k = growing_part(own->function);
    return k == OPERANDS_MAX || !number_is_finite(own->type, row[k]) ||
           fabs(number_to_double(own->type, row[k])) <= LARGEST_GROWING_PART;
}

void complex_confine(const Operation *operation, uint64_t *row) {
    const ComplexCase *own = complex_case_of(operation);
    const bool power = own->function->binary == mpc_pow;
    const uint32_t first = power ? 2 : growing_part(own->function);
    for (uint32_t k = first; k <= first + power && !complex_is_tame(operation, row); k++) {
        int exponent = 0;
        const double fraction = frexp(number_to_double(own->type, row[k]), &exponent);
        row[k] =
            number_from_double(own->type, ldexp(fraction, power ? exponent % 3 : exponent % 11));
    }
}
