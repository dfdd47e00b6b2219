#ifndef ASSAY_SUITES_PROGRAM_BUILTINS_H
#define ASSAY_SUITES_PROGRAM_BUILTINS_H

/* The int suite's built-in functions, as operations of a program. Operands and result are cast to
 * one type. A dialect that lacks the function gets it in plain C, so a program runs everywhere. */

#include "elementwise/integer/function.h"

typedef struct {
    const char *name;   /* in the int suite's catalogue */
    DialectSet meaning; /* whose row says what it computes */
    TypeSet types;
    /* In plain C, of x, y and z, with the blanks of IntFunction.expression: statements, or an
     * expression. For packed parts, an expression of one part. */
    const char *portable;
    const char *operands; /* a recipe for them, which keeps them in the domain; NULL for any */
} Builtin;

/* A program's name fixes its draws from this table, so no row may be added or moved. */
extern const Builtin builtins[];
extern const uint32_t builtin_count;
/* Those before it are common to OpenCL and SYCL, and take vectors. */
extern const uint32_t first_scalar_builtin;
extern const uint32_t first_packed_builtin;

const IntFunction *builtin_function(const Builtin *builtin, NumberType type);
/* The job's target's own function of the same meaning, or NULL. */
const IntFunction *builtin_native(const Builtin *builtin, NumberType type, const Job *job);
/* Defines it as the function `name`. */
void builtin_print_portable(Text *source, const Builtin *builtin, NumberType type, Dialect dialect,
                            const char *name);

#endif
