#ifndef ASSAY_HARNESS_REPRODUCER_H
#define ASSAY_HARNESS_REPRODUCER_H

/* The frame of every reproducer. A suite calls these three in order, and adds its own parts between
 * them, in the common subset of C and C++. resources/reproducer/README.md says what the parts may
 * call and what they must define. For one kernel, kernel_program.h does it all. */

#include "devices/draft.h"
#include "harness/suite.h"

/* The standard headers. What the reader should see first comes after this. */
Draft reproducer_begin(const json_t *target);
/* The set-up of the target's API. */
void reproducer_add_device(Draft *draft, const json_t *target);
/* main(), which stops at the first fault, and the build command. Frees the draft. */
void reproducer_finish(Draft *draft, const json_t *target, uint64_t runs, Reproducer *reproducer);

/* For Reproducer.real. */
const char *reproducer_real(NumberType type);

/* For a draft with no frame: the constant, such as ON_CUDA, that templates test. */
void reproducer_define_api(Draft *draft, const json_t *target);

#endif
