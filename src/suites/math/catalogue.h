#ifndef ASSAY_SUITES_MATH_CATALOGUE_H
#define ASSAY_SUITES_MATH_CATALOGUE_H

/* Every function of the math suite. A new one is a row in catalogue.c and its rows in contracts/.
 */

#include "devices/kernel.h"
#include "suites/math/discrete.h"

/* Whose math library a dialect has. */
typedef enum {
    LIKE_OPENCL, /* overloaded for f16 and for vectors */
    LIKE_CUDA,   /* C's, with intrinsics for 16-bit floats and their pairs */
    LIKE_C,
} MathStyle;

typedef struct {
    MathStyle style;
    const char *contract;
    const char *embedded_contract;           /* for the embedded profile, or NULL */
    const char *half_prefix, *native_prefix; /* LIKE_OPENCL: for its "half_" and "native_" */
    bool integer_overloads;                  /* see TRAIT_INTEGERS_TOO */
    bool every_half_intrinsic;               /* see TRAIT_HALF_CUDA_ONLY */
} MathDialect;

extern const MathDialect math_dialects[];

typedef enum {
    TRAIT_F32_ONLY = 1 << 0,
    TRAIT_INTEGERS_TOO = 1 << 1,   /* also takes i32 and i64 */
    TRAIT_HALF_CUDA_ONLY = 1 << 2, /* HIP lacks the f16 and bf16 forms */
    TRAIT_RECENT_CUDA = 1 << 3,    /* its intrinsics and 16-bit forms came with CUDA 12.8 */
    TRAIT_EXTENSION = 1 << 4,      /* on the host it is POSIX's or GNU's, so it needs declaring */
    TRAIT_VOID_IN_C = 1 << 5,      /* outside OpenCL and SYCL all results come by pointer */
    TRAIT_ANY_ZERO = 1 << 6,       /* the sign of a zero result is open */
    TRAIT_OPEN_AT_ZERO = 1 << 7,   /* at zero no finite value but zero is prescribed */
    TRAIT_ONE_TO_ANY = 1 << 8,     /* a first operand of 1 prescribes the result */
    TRAIT_PERIOD_TWO_PI = 1 << 9,
    TRAIT_PERIOD_TWO = 1 << 10,
    TRAIT_SPREAD = 1 << 11,     /* the quick tier takes it through every compiler path */
    TRAIT_NON_FINITE = 1 << 12, /* it is about NaN or infinity, which fast math assumes away */
    TRAIT_FORMULA =
        1 << 13, /* no language has it: the reference is that word of a formula, or --ref */
} Trait;

/* The family of hard inputs, beyond what the function's shape gives by itself. */
typedef enum {
    HARD_PLAIN,
    HARD_HALVES, /* integers and ties */
    HARD_SQUARES,
    HARD_SUM,
    HARD_PRODUCT,
    HARD_QUOTIENT,
    HARD_FMA,
    HARD_REMAINDER,
    HARD_POWER,
    HARD_ROOT,
    HARD_SCALE,
    HARD_BLEND,
    HARD_ORDER,
} Hardness;

typedef struct {
    const char *name;
    /* Operands, a colon, results. f: the case's type; s: the same, but scalar beside vectors;
     * v: a whole vector of it; d: f64; i: i32; k: a scalar i32; l: i64; j and u: the signed and
     * unsigned integer as wide as the type; b: a truth. */
    const char *signature;
    DialectSet in; /* where the f32 and f64 forms exist */

    /* The floating-point results come from one of the first three; any others from `discrete`. */
    UnaryReference *unary;
    BinaryReference *binary;
    Reference *general;
    Discrete *discrete;
    uint32_t relation;
    mpfr_rnd_t rounding;
    const char *domain; /* a formula for the operands that the language defines; NULL for all */
    uint32_t cost;      /* microseconds for one exact value, where that is above 10 */

    uint32_t traits;
    Hardness hard;

    /* Spellings, where they are not the name (with an f for f32 outside OpenCL and SYCL). */
    const char *symbol; /* an operator */
    const char *opencl;
    const char *c;    /* "F32-NAME F64-NAME" */
    const char *half; /* "SCALAR PACKED" for f16 and bf16 in CUDA and HIP; NULL if they lack it */
} MathFunction;

extern const MathFunction math_functions[]; /* ends with a NULL name */

/* By its name, or by an intrinsic's spelling in CUDA (__sinf); NULL if there is none. */
const MathFunction *math_function_named(const char *name);
const StringList *math_function_names(void);

bool math_is_geometric(const MathFunction *function);
/* Whether a language has the function for that type and width. */
bool math_exists(const MathFunction *function, Dialect dialect, NumberType type, uint32_t width);
bool math_exists_anywhere(const MathFunction *function, NumberType type, uint32_t width);

#endif
