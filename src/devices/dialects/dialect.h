#ifndef ASSAY_DEVICES_DIALECTS_DIALECT_H
#define ASSAY_DEVICES_DIALECTS_DIALECT_H

/* A dialect is a kernel language. Each has a file here that says how it spells what all suites
 * need; devices/kernel.h prints from that. What only one suite needs is in a table of its own. */

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

/* A new one goes last, where ASSERT_EVERY_DIALECT notices it. */
typedef enum {
    DIALECT_OPENCL, /* OpenCL C */
    DIALECT_CUDA,   /* CUDA C++ */
    DIALECT_HIP,    /* HIP C++ under hiprtc */
    DIALECT_SYCL,   /* SYCL 2020 */
    DIALECT_HOST,   /* C11 */
    DIALECT_COUNT,
} Dialect;

/* Follows a table that is indexed by Dialect and declared with empty brackets. */
#define ASSERT_EVERY_DIALECT(table)                                                                \
    _Static_assert(COUNT_OF(table) == DIALECT_COUNT, #table " lacks a dialect")

/* Sets of dialects. A new dialect has none of a catalogue's functions until it is named here. */
typedef uint32_t DialectSet;
enum {
    IN_OPENCL = 1 << DIALECT_OPENCL,
    IN_CUDA = 1 << DIALECT_CUDA,
    IN_HIP = 1 << DIALECT_HIP,
    IN_SYCL = 1 << DIALECT_SYCL,
    IN_HOST = 1 << DIALECT_HOST,
    IN_KHRONOS = IN_OPENCL | IN_SYCL,
    IN_GPU = IN_CUDA | IN_HIP,
    IN_C = IN_GPU | IN_HOST,
    IN_ALL = IN_KHRONOS | IN_C,
};

static inline bool dialect_in(Dialect dialect, DialectSet set) {
    return (set >> dialect & 1) != 0;
}

typedef struct {
    const char *name; /* NULL where the language lacks the type */
    /* The rest is for floats. */
    const char *from_bits, *to_bits; /* casts of `x` */
    const char *preamble;            /* the pragma or header that it needs, or NULL */
    bool always;                     /* every program has the casts, asked for or not */
    /* The packed pair, in a language without vectors, and the functions that take it apart. */
    const char *pair, *pair_low, *pair_high;
} TypeSpelling;

/* Vectors of 2, 3, 4, 8 and 16 of every type, which operators and built-in functions take. */
typedef struct {
    void (*print_type)(Text *source, const char *scalar, uint32_t width);
    bool made_by_cast;        /* (TYPE)(a, b) and not TYPE(a, b) */
    bool named_lanes;         /* v.s0 and not v[0] */
    const char *load, *store; /* loadN(0, at) and storeN(v, 0, at); NULL for lane by lane */
} VectorSpelling;

typedef struct {
    const char *optimized, *unoptimized, *fast;
    const char *flush; /* NULL where there is no such flag */
} CompilerFlags;

typedef struct KernelSource KernelSource;

typedef struct {
    const char *language; /* for messages */
    const char *prelude;  /* defines the names that devices/kernel.h promises a body */
    void (*print_kernel)(Text *source, Dialect dialect, const KernelSource *kernel);
    const char *global; /* stands before a pointer parameter */
    TypeSpelling types[TYPE_COUNT];
    const VectorSpelling *vectors; /* NULL where there are none */
    const char *builtin_prefix;    /* the namespace of the built-in functions */
    const char *pointer_cast; /* makes a variable's address fit for a built-in, or NULL if it is */
    CompilerFlags flags;
    CompilerFlags clang_flags; /* for COMPILER_CLANG */
    /* Defines `u32 multiprocessor_id(void)`, the core that runs the caller; NULL if none can tell.
     */
    const char *multiprocessor_id;
    bool has_assemblers; /* BuildOptions.compiler and .assembler are choices */
} DialectDescriptor;

const DialectDescriptor *dialect_descriptor(Dialect dialect);

#endif
