#ifndef ASSAY_ELEMENTWISE_SCREEN_HOST_DIALECT_H
#define ASSAY_ELEMENTWISE_SCREEN_HOST_DIALECT_H

/* What the files of kernel/ expect, on the host. */

#include <math.h>
#include <stdint.h>
#include <string.h>

#define GLOBAL
#define SCREEN_STRIDE 1
#define SCREEN_FORMULAS 1
#define LOCAL
#define SCREEN_NO_UNROLL
/* A short loop that is unrolled first is no longer vectorised. */
#define SCREEN_AS_VECTORS _Pragma("GCC unroll 4")
/* Inlined whole, so that each caller gets it in its own instruction set. */
#define SCREEN_FUNCTION static inline __attribute__((always_inline))

SCREEN_FUNCTION double f64_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

SCREEN_FUNCTION uint64_t f64_to_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
