#ifndef ASSAY_TESTS_HIP_STAND_IN_H
#define ASSAY_TESTS_HIP_STAND_IN_H

/* A libamdhip64 for tests. AMD's hiprtc, at $STAND_IN_HIPRTC, compiles to bitcode with AMD's math
 * library in it; clang 19 builds that for this processor. docs/devices.md says what that shows. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HIP_ERROR = 1, GROUP_SIZE_MAX = 1024, KERNEL_ARGUMENTS_MAX = 16 };

typedef struct {
    uint32_t groups[3];
    uint16_t size[3], remainder[3]; /* so far, the hidden arguments of a code object of version 5 */
    uint32_t group[3], item[3];
} Position;

extern Position position;

typedef struct {
    void *library;
    char *listing; /* its LLVM IR */
} Module;

typedef struct {
    void *entry;
    size_t parameter_count; /* each is a 64-bit word */
    bool has_barrier, flushes;
} Function;

#endif
