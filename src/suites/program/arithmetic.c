#include "suites/program/arithmetic.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define COMPARE(op, x, y)                                                                          \
    ((op) == OP_LT   ? (x) < (y)                                                                   \
     : (op) == OP_GT ? (x) > (y)                                                                   \
     : (op) == OP_LE ? (x) <= (y)                                                                  \
     : (op) == OP_GE ? (x) >= (y)                                                                  \
     : (op) == OP_EQ ? (x) == (y)                                                                  \
                     : (x) != (y))

/* The result before it is wrapped. A product of two u64 is wrapped already. */
static Int128 exact_integer(Op op, Int128 x, Int128 y, Int128 bits, IntWidth promoted,
                            bool *defined) {
    switch (op) {
    case OP_NEG:
        return -x;
    case OP_NOT:
        return ~x;
    case OP_ADD:
        return x + y;
    case OP_SUB:
        return x - y;
    case OP_XOR:
        return x ^ y;
    case OP_AND:
        return x & y;
    case OP_OR:
        return x | y;
    case OP_MUL:
        return promoted.sign == 0 ? (Int128)((uint64_t)x * (uint64_t)y) : x * y;
    case OP_SHL:
    case OP_SHR:
        *defined &= y >= 0 && y < bits && (op == OP_SHR || x >= 0);
        return !*defined ? 0 : op == OP_SHL ? x << y : x >> y;
    case OP_DIV:
    case OP_REM:
        *defined &= y != 0 && (y != -1 || int_fits(promoted, -x));
        return !*defined ? 0 : op == OP_DIV ? x / y : x % y;
    default:
        return COMPARE(op, x, y);
    }
}

static bool apply_to_integers(const Application *application, Active active, Value *results) {
    const Op op = application->node->op;
    const uint32_t bits = number_formats[application->from].bits;
    const IntWidth from = int_width(&number_formats[application->from]);
    const IntWidth promoted =
        bits < 32 && !application->in_vector ? int_width(&number_formats[TYPE_I32]) : from;
    const uint64_t mask = number_mask(application->node->type);
    const bool may_overflow = promoted.sign != 0;
    const Value *left = application->operands[0], *right = application->operands[1];
    bool defined = true;
    FOR_ACTIVE(item, active) {
        const Value x = left[*item], y = right != NULL ? right[*item] : (Value){0};
        const Int128 exact = exact_integer(op, int_value(from, x.bits), int_value(from, y.bits),
                                           bits, promoted, &defined);
        defined &= !may_overflow || int_fits(promoted, exact);
        results[*item] = (Value){(uint64_t)exact & mask, doubt_sum(x.doubt, y.doubt)};
    }
    return defined;
}

/* Half of all operations are casts, which are always defined. */
static void cast_integers(const Application *application, Active active, Value *results) {
    const IntWidth from = int_width(&number_formats[application->from]);
    const uint64_t mask = number_mask(application->node->type);
    const Value *operand = application->operands[0];
    FOR_ACTIVE(item, active) {
        const Value x = operand[*item];
        results[*item] = (Value){(uint64_t)int_value(from, x.bits) & mask, x.doubt};
    }
}

static bool apply_builtin(const Application *application, Active active, Value *results) {
    const IntOverload overload = int_overload(application->function, application->node->type);
    bool defined = true;
    FOR_ACTIVE(item, active) {
        uint64_t row[INT_OPERANDS] = {0};
        Doubt doubt = DOUBT_NONE;
        for (uint32_t k = 0; k < application->operand_count; k++) {
            row[k] = application->operands[k][*item].bits;
            doubt = doubt_sum(doubt, application->operands[k][*item].doubt);
        }
        results[*item] = (Value){.doubt = doubt};
        defined &= int_compute(&overload, false, row, &results[*item].bits);
    }
    return defined;
}

static double real_of(NumberType type, uint64_t bits) {
    const uint32_t word = (uint32_t)bits;
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &word, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return type == TYPE_F32 ? narrow : wide;
}

/* Rounds to the type. A sum, product or quotient of floats may be rounded to double first, since
 * that has more than twice their precision (Figueroa, 1995). */
static uint64_t bits_of(NumberType type, double real) {
    const float narrow = (float)real;
    uint32_t word = 0;
    uint64_t bits = 0;
    memcpy(&word, &narrow, sizeof word);
    memcpy(&bits, &real, sizeof bits);
    return type == TYPE_F32 ? word : bits;
}

static double fused(NumberType type, double x, double y, double z) {
    return type == TYPE_F32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
}

static double rounded(NumberType type, double real) {
    return type == TYPE_F32 ? (float)real : real;
}

static bool is_tiny(NumberType type, double real) {
    return real != 0 && fabs(real) <= (type == TYPE_F32 ? FLT_MIN : DBL_MIN);
}

/* Near underflow the remainder itself may vanish, so a small product counts as rounded. */
static bool product_is_rounded(NumberType type, double x, double y) {
    const double product = rounded(type, x * y);
    return isfinite(x) && isfinite(y) && x != 0 && y != 0 &&
           (fma(x, y, -product) != 0 || fabs(product) < 0x1p-900);
}

/* A product that overflowed or underflowed. Contracted with a later scaling, it may not have: C11
 * 6.5p8 gives the step between them any range. */
static bool left_range(NumberType type, Value value) {
    const double real = real_of(type, value.bits);
    return value.rounded_product && (isinf(real) || real == 0 || is_tiny(type, real));
}

static void raise_doubt(Value *value, bool raised, Doubt doubt) {
    value->doubt = doubt_sum(value->doubt, raised ? doubt : DOUBT_NONE);
}

static double multiply_add(NumberType type, const double *x, const Freedoms *freedoms,
                           Value *result) {
    const double product = rounded(type, x[0] * x[1]);
    const double apart = rounded(type, product + x[2]);
    const double together = fused(type, x[0], x[1], x[2]);
    const bool flushed = (freedoms->flushed & type_set_of(type)) != 0 && is_tiny(type, product);
    raise_doubt(result, flushed || result->doubt != DOUBT_NONE, DOUBT_OPEN);
    raise_doubt(result, bits_of(type, apart) != bits_of(type, together), DOUBT_EITHER);
    return freedoms->other_choice ? together : apart;
}

static double apply_real(Op op, NumberType type, const double *x, const Freedoms *freedoms,
                         Value *result) {
    const bool adds = op == OP_ADD || op == OP_SUB || op == OP_FMA || op == OP_MUL_ADD;
    raise_doubt(result, adds && result->rounded_product, DOUBT_OPEN);
    switch (op) {
    case OP_NEG:
        return -x[0];
    case OP_ADD:
        /* x + x is also 2 * x, which is rounded only if it overflows. */
        result->rounded_product |= x[0] == x[1] && product_is_rounded(type, x[0], 2);
        return x[0] + x[1];
    case OP_SUB:
        return x[0] - x[1];
    case OP_MUL:
        result->rounded_product |= product_is_rounded(type, x[0], x[1]);
        return x[0] * x[1];
    case OP_DIV: /* by a power of two, it is a product */
        result->rounded_product |=
            fma(x[1], 1 / x[1], -1) == 0 && product_is_rounded(type, x[0], 1 / x[1]);
        return x[0] / x[1];
    case OP_FABS:
        return fabs(x[0]);
    case OP_FLOOR:
        return floor(x[0]);
    case OP_CEIL:
        return ceil(x[0]);
    case OP_TRUNC:
        return trunc(x[0]);
    case OP_RINT:
        return rint(x[0]);
    case OP_ROUND:
        return round(x[0]);
    case OP_SQRT:
        return sqrt(x[0]);
    case OP_FMAX:
    case OP_FMIN:
        raise_doubt(result, x[0] == x[1] && !signbit(x[0]) != !signbit(x[1]), DOUBT_EITHER);
        return x[0] == x[1] ? x[freedoms->other_choice] : (op == OP_FMAX ? fmax : fmin)(x[0], x[1]);
    case OP_COPYSIGN:
        raise_doubt(result, isnan(x[1]), DOUBT_OPEN);
        return copysign(x[0], x[1]);
    case OP_FMA: /* with nothing to add, it is a product */
        result->rounded_product |= x[2] == 0 && product_is_rounded(type, x[0], x[1]);
        return fused(type, x[0], x[1], x[2]);
    case OP_MUL_ADD:
        result->rounded_product |= x[2] == 0 && product_is_rounded(type, x[0], x[1]);
        return multiply_add(type, x, freedoms, result);
    default:
        return x[0];
    }
}

/* OpenCL lets f32 division and roots be inexact. */
static bool is_exactly_specified(Op op, NumberType type) {
    return type != TYPE_F32 || (op != OP_DIV && op != OP_SQRT);
}

static bool apply_to_reals(const Node *node, NumberType from, const Value *operands,
                           const Freedoms *freedoms, Value *result) {
    const Op op = node->op;
    double x[3];
    for (uint32_t k = 0; k < 3; k++) {
        x[k] = real_of(from, operands[k].bits);
        raise_doubt(result, (freedoms->flushed & type_set_of(from)) != 0 && is_tiny(from, x[k]),
                    DOUBT_OPEN);
        raise_doubt(result, (op == OP_MUL || op == OP_DIV) && left_range(from, operands[k]),
                    DOUBT_OPEN);
        result->rounded_product |= operands[k].rounded_product;
        result->from_product |= operands[k].from_product || op == OP_MUL || op == OP_DIV;
    }
    if (number_is_float(node->type)) {
        const double real = apply_real(op, from, x, freedoms, result);
        const bool flushed = (freedoms->flushed & type_set_of(node->type)) != 0;
        raise_doubt(result, flushed && is_tiny(node->type, real), DOUBT_OPEN);
        result->bits = bits_of(node->type, real);
        result->rounded_product |=
            op == OP_CAST && result->from_product && real_of(node->type, result->bits) != x[0];
        return is_exactly_specified(op, from);
    }
    /* No language here fixes the sign or the payload of a NaN. */
    raise_doubt(result, isnan(x[0]) && (op == OP_BITS || op == OP_SIGNBIT), DOUBT_OPEN);
    if (op == OP_CAST) {
        const Int128 whole = fabs(x[0]) < 0x1p100 ? (Int128)x[0] : (Int128)1 << 100;
        result->bits = (uint64_t)whole & number_mask(node->type);
        return int_fits(int_width(&number_formats[node->type]), whole);
    }
    result->bits = op == OP_BITS      ? operands[0].bits
                   : op == OP_ISNAN   ? isnan(x[0]) != 0
                   : op == OP_SIGNBIT ? signbit(x[0]) != 0
                                      : COMPARE(op, x[0], x[1]);
    return true;
}

static bool apply_once(const Application *application, const Value *operands, Value *result) {
    const Node *node = application->node;
    *result = (Value){
        .doubt = doubt_sum(operands[0].doubt, doubt_sum(operands[1].doubt, operands[2].doubt))};
    if (number_is_float(application->from)) {
        return apply_to_reals(node, application->from, operands, &application->freedoms, result);
    }
    if (node->op == OP_BITS) {
        result->bits = operands[0].bits;
        raise_doubt(result, number_is_nan(node->type, result->bits), DOUBT_OPEN);
        return true;
    }
    const Int128 whole = int_value(int_width(&number_formats[application->from]), operands[0].bits);
    result->bits = bits_of(node->type, node->type == TYPE_F32 ? (float)whole : (double)whole);
    return true;
}

bool arithmetic_apply(const Application *application, Active active, Value *results) {
    const Node *node = application->node;
    const bool integers = !number_is_float(application->from) && !number_is_float(node->type);
    if (node->op == OP_BUILTIN) {
        return apply_builtin(application, active, results);
    }
    if (integers && (node->op == OP_CAST || node->op == OP_BITS)) {
        cast_integers(application, active, results);
        return true;
    }
    if (integers) {
        return apply_to_integers(application, active, results);
    }
    Value operands[3] = {{0}};
    bool defined = true;
    FOR_ACTIVE(item, active) {
        for (uint32_t k = 0; k < application->operand_count; k++) {
            operands[k] = application->operands[k][*item];
        }
        defined &= apply_once(application, operands, &results[*item]);
    }
    return defined;
}
