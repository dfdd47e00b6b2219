#ifndef ASSAY_ELEMENTWISE_INTEGER_FUNCTION_H
#define ASSAY_ELEMENTWISE_INTEGER_FUNCTION_H

/* The integer built-ins of every language: what each means, and how it is spelt. */

#include "elementwise/engine.h"

enum { INT_OPERANDS = 4 };

/* Holds any operand's value, and any sum of two. */
__extension__ typedef __int128 Int128;

typedef struct {
    Int128 x, y, z, w; /* the operands, as numbers */
    uint32_t bits;     /* of the type in the name, or of a packed part */
    bool vector;
} Operands;

/* The mathematical result, before it is fitted into the result's type. */
typedef Int128 IntReference(const Operands *operands);

typedef enum {
    OVERFLOW_WRAPS,
    OVERFLOW_SATURATES,
    OVERFLOW_UNDEFINED, /* in a signed type; an unsigned one wraps */
} Overflow;

/* The operands for which the language defines the result. */
typedef enum {
    DOMAIN_ALL,
    DOMAIN_24_BITS,   /* x and y */
    DOMAIN_ORDERED,   /* y <= z */
    DOMAIN_DIVISION,  /* y is not 0, and the quotient fits */
    DOMAIN_PRODUCT,   /* x * y fits in the int to which C promotes narrow operands */
    DOMAIN_SUM,       /* x + y fits, in a signed type */
    DOMAIN_BIT_FIELD, /* the last two operands, an offset and a count, lie inside the type */
    DOMAIN_BIT_INDEX, /* y < 32, and |z| fits */
} Domain;

typedef enum {
    NEEDS_NOTHING,
    NEEDS_OPENCL_2,
    NEEDS_EXTENDED_BIT_OPS,
    NEEDS_DOT_PRODUCT,
    NEEDS_PACKED_DOT_PRODUCT,
    NEEDS_COMPUTE_6_1,
    NEEDS_CUDA_12,
} Need;

/* One spelling of a function. Rows of one name share neither a language nor a type. */
typedef struct {
    const char *name;
    DialectSet dialects;
    TypeSet types;
    /* Operands, '>', and the result. T is the type in the name, U and S its unsigned and signed
     * twins, W the type twice as wide, N u32 and I i32. An operand in lower case stays a scalar
     * when the others are vectors. */
    const char *signature;
    IntReference *reference;
    /* $0 to $3 are the operands. $T and $U are the scalar types, $B their bits, $M the least value,
     * and $: the namespace of the built-in functions. */
    const char *expression;
    Overflow overflow;
    Domain domain;
    Need need;
    bool scalar_only;
    /* A word of packed parts of this many bits, each computed alone; 0 for a plain number. */
    uint32_t part_bits;
    bool signed_parts;
    bool sums_parts;
} IntFunction;

/* catalogue.c. Rows of one name are neighbours. */
extern const IntFunction int_functions[];
extern const size_t int_function_count;

typedef struct {
    Int128 least, greatest;
} IntLimits;

/* An integer type or a packed part, in a form that stays in registers. */
typedef struct {
    uint64_t mask;
    uint64_t sign; /* its bit; 0 if unsigned */
} IntWidth;

static inline IntWidth int_width(const NumberFormat *format) {
    const uint64_t top = UINT64_C(1) << (format->bits - 1);
    return (IntWidth){top | (top - 1), format->is_signed ? top : 0};
}

/* The number that the low bits stand for. */
static inline Int128 int_value(IntWidth width, uint64_t bits) {
    return (Int128)((bits & width.mask) ^ width.sign) - width.sign;
}

static inline bool int_fits(IntWidth width, Int128 value) {
    return int_value(width, (uint64_t)value) == value;
}

/* A function's signature, read once for a type. */
typedef struct {
    const IntFunction *function;
    uint32_t bits; /* of the type in the name, or of a packed part */
    uint32_t operand_count;
    IntWidth named, result, operands[INT_OPERANDS];
} IntOverload;

/* function.c */
IntLimits int_limits(uint32_t bits, bool is_signed);
/* The row for a name, a type and a set of languages, or NULL. */
const IntFunction *int_function_find(const char *name, NumberType type, DialectSet dialects);
/* What a letter of a signature stands for. */
NumberType int_type_for(char letter, NumberType type);
uint32_t int_arity(const IntFunction *function);
IntOverload int_overload(const IntFunction *function, NumberType type);
/* The result's bits for a row of operands. False where the language leaves it undefined. */
bool int_compute(const IntOverload *overload, bool vector, const uint64_t *row, uint64_t *want);
/* Appends an IntFunction.expression, with its blanks filled. */
void int_print(Text *text, const char *expression, NumberType type, Dialect dialect,
               const Text *operands);
/* Sets the flags that the need takes. ERROR_UNSUPPORTED if the job's target does not meet it. */
bool int_meets_need(const Job *job, Need need, BuildOptions *build, Error *error);

#endif
