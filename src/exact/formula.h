#ifndef ASSAY_EXACT_FORMULA_H
#define ASSAY_EXACT_FORMULA_H

/* The reader of formulas: a contract's "3+floor(abs(2*x))" or "0.5<=x<=2 and not ftz", and a user's
 * reference "x/(1+exp(-x))". A contract's is worked out here, over intervals, so that one evaluator
 * serves a single input, a run of inputs and unknown ones. ball.h works out a reference. */

#include "base/error.h"

#include <stdint.h>

typedef struct {
    double low;
    double high;
} Interval;

/* docs/contracts.md says what each means. A reference has the first three. */
typedef enum {
    VARIABLE_X,
    VARIABLE_Y,
    VARIABLE_Z,
    VARIABLE_MAX,
    VARIABLE_N,
    VARIABLE_EPS,
    VARIABLE_TINY,
    VARIABLE_HUGE,
    VARIABLE_GROSS,
    VARIABLE_FTZ,
    VARIABLE_FLUSH,
    VARIABLE_EMBEDDED,
    VARIABLE_NEAREST,
    VARIABLE_INF_NAN,
    VARIABLE_OPENCL_C,
    VARIABLE_LITERAL,
    VARIABLE_COUNT,
} Variable;

typedef struct {
    Interval of[VARIABLE_COUNT];
} Variables;

/* Every other function and operator is written with these. A truth is 1 or 0. */
typedef enum {
    TERM_NUMBER,
    TERM_PI,
    TERM_VARIABLE,
    /* one operand */
    TERM_NEGATE,
    TERM_ABS,
    TERM_FLOOR,
    TERM_CEIL,
    TERM_LOG2,
    TERM_SQRT, /* contracts have none from here to TERM_ADD */
    TERM_EXP,
    TERM_EXPM1,
    TERM_LOG,
    TERM_LOG1P,
    TERM_SIN,
    TERM_COS,
    TERM_SINPI,
    TERM_COSPI,
    TERM_ASIN,
    TERM_ATAN,
    TERM_ERF,
    TERM_ERFC,
    TERM_ERFINV,
    TERM_ERFCINV,
    TERM_LOG_GAMMA, /* of a positive number */
    /* two operands */
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_POWER,
    TERM_LESS,
    TERM_AT_MOST,
    TERM_EQUAL,
    TERM_BESSEL_J, /* the order comes first; contracts have none of the three */
    TERM_BESSEL_Y,
    TERM_BESSEL_I,
    /* a condition, and the values where it holds and where it does not */
    TERM_CHOOSE,
} TermKind;

typedef struct {
    TermKind kind;
    uint8_t operands[3]; /* earlier terms; or a Variable */
    double number;
    char *digits; /* the number as it was typed, which a double may not hold */
} Term;

enum { FORMULA_MOST_CHARACTERS = 2000, FORMULA_MOST_TERMS = 256, FORMULA_MOST_DEPTH = 64 };

/* No term is there twice, and the last is the whole. With none it is the number 1, which as a
 * condition is always true. */
typedef struct {
    uint32_t count;
    Term *terms;
} Formula;

typedef enum { TRUTH_NEVER, TRUTH_SOMETIMES, TRUTH_ALWAYS } Truth;

static inline Interval interval_of(double value) {
    return (Interval){value, value};
}

static inline uint32_t term_operand_count(TermKind kind) {
    return (kind >= TERM_NEGATE) + (kind >= TERM_ADD) + (kind >= TERM_CHOOSE);
}

/* A contract's formula. ERROR_USAGE names the place and the cause. */
bool formula_parse(const char *text, Formula *formula, Error *error);
/* A reference. ERROR_USAGE also gives the column, and points at it. */
bool formula_parse_reference(const char *text, Formula *formula, Error *error);
void formula_free(Formula *formula);
bool formula_equal(const Formula *left, const Formula *right);
bool formula_reads(const Formula *formula, Variable variable);
/* Whether it reads the operands: x, y, z or max. */
bool formula_reads_operands(const Formula *formula);

/* Of a contract's formula. */
Interval formula_value(const Formula *formula, const Variables *variables);
/* A comparison with NaN is never true. */
Truth formula_truth(const Formula *formula, const Variables *variables);

#endif
