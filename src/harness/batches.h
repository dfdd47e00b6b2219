#ifndef ASSAY_HARNESS_BATCHES_H
#define ASSAY_HARNESS_BATCHES_H

/* Builds a job's kernels, many cases to a program. With the device open, a suite writes:
 *
 *     Batches *batches = batches_plan(harness, &rules, cases, count);
 *     for (BatchedCase *next; (next = batches_next(batches)) != NULL;) {
 *         batches_report(batches, next, next->error.kind == ERROR_NONE ? run(next) : NULL);
 *     }
 *     batches_free(batches);
 *
 * A program that does not build is halved until the cases at fault are alone, unless the compiler
 * names them: a suite may put `#line 1 "CASE"` before a case's statements. The next program is
 * compiled meanwhile, if the job has a thread to spare, and those that are done with are released.
 */

#include "harness/harness.h"

typedef struct Batch Batch;
typedef struct Batches Batches;

typedef struct {
    const char *name;
    void *own;                  /* the suite's */
    BuildOptions build;         /* only cases that agree on it share a program */
    bool goes_last;             /* in its program */
    const Citation *definition; /* what promises that it builds and runs; may be NULL */
    Error error; /* why the case cannot run; one that has it from the start is not built */

    /* From batches_next() until batches_report(). */
    Program *program;
    const char *log; /* of its build, if that failed; or else NULL */

    /* The rest is the harness's own. */
    Batch *batch;
    double build_seconds;
} BatchedCase;

typedef struct {
    /* Appends the source of one program. It may be called on a second thread. */
    void (*print)(Text *source, BatchedCase *const *members, size_t count);

    /* All optional. */
    size_t most_cases; /* to a program */
    bool (*has_room)(BatchedCase *const *members, size_t count, const BatchedCase *another);
    /* More work that counts as part of the build, and fails as a build does. */
    bool (*load)(Program *program, BatchedCase *const *members, size_t count, Error *error);
} BatchRules;

/* `cases` must outlive the batches. */
Batches *batches_plan(Harness *harness, const BatchRules *rules, BatchedCase *cases, size_t count);
/* The next case in order, with its program or its error; NULL at the end, or once the harness is
 * retiring. It passes over what Job.only leaves out, and reports what --compile-only has built. */
BatchedCase *batches_next(Batches *batches);
/* Reports the result, with the case's share of the build in "seconds", or if NULL the error. */
void batches_report(Batches *batches, BatchedCase *batched, json_t *result);
void batches_free(Batches *batches);

/* Whether a crash now might be the second thread's. */
bool batches_busy(const Batches *batches);
/* As harness_announce(), but it names no case while that is so. */
void batches_announce(const Batches *batches, const char *name, const char *phase);

#endif
