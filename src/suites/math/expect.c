/* A math function's exact values. */

#include "suites/math/math_case.h"

#include <math.h>

static int evaluate(const MathCase *math, uint32_t result, mpfr_ptr value, const mpfr_srcptr *x,
                    mpfr_rnd_t rounding) {
    const MathFunction *function = math->function;
    if (function->unary != NULL) {
        return function->unary(value, x[0], rounding);
    }
    if (function->binary != NULL) {
        return function->binary(value, x[0], x[1], rounding);
    }
    Question question = math->question;
    question.result = result;
    return function->general(value, x, &question, rounding);
}

void math_exact(const Operation *operation, uint32_t result, mpfr_ptr value,
                const mpfr_srcptr *operands) {
    const MathCase *math = math_case_of(operation);
    Variables variables = math->variables;
    for (uint32_t i = 0; math->domain.count > 0 && i < operation->operand_count; i++) {
        variables.of[VARIABLE_X + i] = interval_of(mpfr_get_d(operands[i], MPFR_RNDN));
    }
    if (math->balls != NULL) {
        ball_formula_value(math->balls, math->type, operands, value);
    } else if (result < math->real_results &&
               formula_truth(&math->domain, &variables) == TRUTH_ALWAYS) {
        evaluate(math, result, value, operands, MPFR_RNDN);
    } else {
        mpfr_set_nan(value);
    }
}

uint32_t math_regime(const Operation *operation, double x) {
    return ball_formula_signs(math_case_of(operation)->balls, x);
}

Variables math_variables(const Operation *operation, const uint64_t *operands) {
    Variables variables = math_case_of(operation)->variables;
    double largest = 0;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        const double value = number_to_double(operation->operands[i], operands[i]);
        if (i <= VARIABLE_Z) {
            variables.of[VARIABLE_X + i] = interval_of(value);
        }
        largest = fabs(value) > largest || isnan(value) ? fabs(value) : largest;
    }
    variables.of[VARIABLE_MAX] = interval_of(largest);
    return variables;
}

static bool in_domain(const Operation *operation, const uint64_t *operands) {
    const MathCase *math = math_case_of(operation);
    if (math->domain.count == 0) {
        return true;
    }
    const Variables variables = math_variables(operation, operands);
    return formula_truth(&math->domain, &variables) == TRUTH_ALWAYS;
}

static Wide expect_one(const MathCase *math, uint32_t result, const mpfr_srcptr *x) {
    if (math->balls != NULL) {
        return ball_formula_wide(math->balls, math->type, x);
    }
    mp_limb_t limbs[128 / GMP_NUMB_BITS];
    mpfr_t value;
    mpfr_custom_init_set(value, MPFR_ZERO_KIND, 0, wide_precision(math->type), limbs);
    const bool inexact = evaluate(math, result, value, x, MPFR_RNDZ) != 0;
    if (math->function->rounding == MPFR_RNDD && !inexact && mpfr_zero_p(value)) {
        evaluate(math, result, value, x, MPFR_RNDD); /* rounding down, x - x is -0 */
    }
    return wide_from_mpfr(math->type, value, inexact);
}

void math_expect(const Operation *operation, const uint64_t *operands, void *expected) {
    const MathCase *math = math_case_of(operation);
    Wide *values = expected;
    if (math->real_results == 0) {
        return;
    }
    mp_limb_t limbs[OPERANDS_MAX][64 / GMP_NUMB_BITS];
    mpfr_t numbers[OPERANDS_MAX];
    mpfr_srcptr x[OPERANDS_MAX] = {0};
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        const uint32_t precision = number_formats[operation->operands[i]].precision;
        mpfr_custom_init_set(numbers[i], MPFR_ZERO_KIND, 0, precision > 0 ? precision : 64,
                             limbs[i]);
        mpfr_from_bits(numbers[i], operation->operands[i], operands[i]);
        x[i] = numbers[i];
    }
    const bool defined = in_domain(operation, operands);
    for (uint32_t result = 0; result < math->real_results; result++) {
        values[result] = defined ? expect_one(math, result, x)
                                 : wide_from_bits(math->type, number_from_double(math->type, NAN));
    }
}
