#ifndef ASSAY_SUITES_MATH_MATH_CASE_H
#define ASSAY_SUITES_MATH_MATH_CASE_H

/* The state of a math Operation, and the members of its class. */

#include "elementwise/operation.h"
#include "exact/ball.h"
#include "suites/math/catalogue.h"
#include "suites/math/promises.h"

typedef struct {
    const MathFunction *function;
    NumberType type;
    Question question;
    uint32_t real_results; /* how many of the first results have a real reference */
    bool truth;            /* the result is one */
    uint64_t true_bits;
    Formula domain;
    Variables variables; /* with the operands unknown */
    Promises promises;
    bool tolerant;       /* the limit holds for every finite value, even one that C prescribes */
    Formula reference;   /* under TRAIT_FORMULA */
    BallFormula *balls;  /* the same, ready to be worked out; or NULL */
    MathFunction custom; /* the catalogue's row, with as many operands as --ref has */
    struct {
        NumberType first, second; /* as they are passed */
        bool optional;            /* the language does not promise it */
        bool planted;
    } overload; /* for `.std` */
} MathCase;

static inline const MathCase *math_case_of(const Operation *operation) {
    return operation->state;
}

void math_release(Operation *operation);
void math_print(const Operation *operation, Dialect dialect, Text *helpers, Text *statements);
/* For fpclassify: turns r0 from the compiler's numbers into ours. */
void math_print_class_numbers(const MathFunction *function, Text *statements);
/* The name or operator that a language has for the function, which must exist there. */
void math_print_callee(Text *text, const MathFunction *function, Dialect dialect, NumberType type,
                       uint32_t width);

void math_hard_inputs(const Operation *operation, Tier tier, Random *random, InputRows *inputs);
void math_hard_unary(const Operation *operation, uint32_t effort, Random *random,
                     InputRows *inputs);
void math_literal_inputs(const Operation *operation, Tier tier, Random *random, InputRows *inputs);
void math_confine(const Operation *operation, uint64_t *row);

/* `expected` is one Wide for each real result. */
void math_expect(const Operation *operation, const uint64_t *operands, void *expected);
void math_exact(const Operation *operation, uint32_t result, mpfr_ptr value,
                const mpfr_srcptr *operands);
uint32_t math_regime(const Operation *operation, double x);
/* The case's variables with these operands filled in. */
Variables math_variables(const Operation *operation, const uint64_t *operands);

void math_judge(const Operation *operation, const uint64_t *operands, const void *expected,
                const uint64_t *results, Verdict *verdict);
bool math_allowance(const Operation *operation, uint32_t result, uint64_t first, uint64_t last,
                    Allowance *allowance);

#endif
