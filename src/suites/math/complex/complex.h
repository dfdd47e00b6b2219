#ifndef ASSAY_SUITES_MATH_COMPLEX_COMPLEX_H
#define ASSAY_SUITES_MATH_COMPLEX_COMPLEX_H

/* math.FUNCTION.c32 and c64. An Operation's operands and results are the parts of the numbers. */

#include "elementwise/operation.h"
#include "exact/wide.h"

#include <mpc.h>

typedef enum {
    COMPLEX_CANCELS = 1 << 0, /* a part may be a difference, which no usual formula gets right */
    COMPLEX_HAS_CUT = 1 << 1,
    COMPLEX_GROWS_WITH_REAL = 1 << 2, /* exponentially */
    COMPLEX_GROWS_WITH_IMAGINARY = 1 << 3,
} ComplexTrait;

typedef struct {
    const char *name;
    /* One of these three. */
    int (*unary)(mpc_ptr, mpc_srcptr, mpc_rnd_t);
    int (*binary)(mpc_ptr, mpc_srcptr, mpc_srcptr, mpc_rnd_t);
    int (*to_real)(mpfr_ptr, mpc_srcptr, mpfr_rnd_t);
    uint32_t traits;
    const char *symbol; /* of an operator */
    const char *hip;    /* for f64; NULL where HIP lacks it */
} ComplexFunction;

typedef struct {
    const ComplexFunction *function;
    NumberType type;
    bool overload;  /* std::complex, and not the language's own */
    bool cuts_bind; /* the language says which side a zero's sign chooses */
    bool limit_is_given;
    double limit; /* normwise, in ULP */
    char reason[96];
} ComplexCase;

typedef struct {
    Wide parts[2];
    bool judged;
} ComplexValue;

static inline const ComplexCase *complex_case_of(const Operation *operation) {
    return operation->state;
}

/* Whether the name's type is meant to be a complex one. */
bool complex_is_named(const char *name);
bool complex_canonical(const char *name, Text *spelling, Error *error);
void complex_list(Tier tier, StringList *names);
OperationMaker complex_make;
void complex_show_limits(const Operation *operation, Showing *showing);

void complex_print(const Operation *operation, Dialect dialect, Text *helpers, Text *statements);
void complex_hard_inputs(const Operation *operation, Tier tier, Random *random, InputRows *inputs);
void complex_confine(const Operation *operation, uint64_t *row);
/* False where every formula loses its digits, or the value is far beyond any type's range. */
bool complex_is_tame(const Operation *operation, const uint64_t *row);
void complex_expect(const Operation *operation, const uint64_t *operands, void *expected);
void complex_judge(const Operation *operation, const uint64_t *operands, const void *expected,
                   const uint64_t *results, Verdict *verdict);

#endif
