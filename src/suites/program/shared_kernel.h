#ifndef ASSAY_SUITES_PROGRAM_SHARED_KERNEL_H
#define ASSAY_SUITES_PROGRAM_SHARED_KERNEL_H

/* Many programs as the cases of one `switch`, which saves a compiler most of its time. */

#include "suites/program/kernel.h"

/* How many programs each kernel takes, but the last. */
size_t shared_kernel_size(const json_t *target);
/* Appends a whole source file. */
void print_shared_kernels(Text *source, const Tree *const *trees, size_t count,
                          const Printing *printing);
/* Runs the kernel of print_shared_kernels() whose first program is number `first`. Its `count`
 * trees have the same number of work-items, and each has its outputs. */
bool launch_shared(Device *device, ArrayBuffers *buffers, Program *program, size_t first,
                   const Tree *const *trees, size_t count, Outputs *outputs, Error *error);

#endif
