#ifndef ASSAY_SUITES_BLAS_INPUTS_H
#define ASSAY_SUITES_BLAS_INPUTS_H

/* One case's arrays, and what they hold. */

#include "harness/job.h"
#include "libraries/blas/provider.h"
#include "suites/blas/name.h"

/* Start from {0}. */
typedef struct {
    BlasCase test;
    BlasTraits traits;
    BlasData data;
    BlasCall call;    /* what the library gets */
    BlasCall before;  /* the same arrays, which it never sees */
    uint32_t threads; /* that filling and judging it may keep busy */
} BlasProblem;

/* Allocates nothing. ERROR_UNSUPPORTED if the library lacks the call, or it is too large. */
bool problem_plan(BlasProblem *problem, const char *name, const BlasProvider *provider,
                  const json_t *target, Error *error);
bool problem_allocate(BlasProblem *problem, Error *error);
/* What the routine must not read is left as NaN. */
void problem_fill(BlasProblem *problem, BlasData data, const Job *job);
/* Puts the arrays back as they were filled. */
void problem_restore(const BlasProblem *problem);
void problem_release(BlasProblem *problem);
/* The bits that partial sums are promised. */
int problem_sum_precision(const BlasProblem *problem);

/* For each stored entry, column by column, as `member`, `row` and `column`. */
#define EACH_ENTRY(array)                                                                          \
    for (int64_t member = 0; member < (array)->members; member++)                                  \
        for (int64_t column = 0; column < (array)->columns; column++)                              \
            for (int64_t row = blas_stored_rows(array, column).first,                              \
                         end = blas_stored_rows(array, column).end;                                \
                 row < end; row++)

/* How far apart the pieces of memory that are in use lie, and how long each is. */
static inline size_t piece_step(const Guarded *memory) {
    return memory->stride != 0 ? memory->stride : memory->size;
}

static inline size_t piece_size(const Guarded *memory) {
    return memory->stride != 0 ? memory->used : memory->size;
}

#endif
