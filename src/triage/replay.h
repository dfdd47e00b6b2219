#ifndef ASSAY_TRIAGE_REPLAY_H
#define ASSAY_TRIAGE_REPLAY_H

/* A program that repeats one launch of a library's OpenCL kernel, with no library. */

#include "harness/suite.h"

/* `launch` is a line from resources/reproducer/record_launches.c.in, and `real` the type of the
 * numbers in its buffers. False if the kernel's source could not be had. */
bool replay_print(const Job *job, const json_t *launch, const char *real, Reproducer *reproducer);

#endif
