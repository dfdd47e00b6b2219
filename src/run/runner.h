#ifndef ASSAY_RUN_RUNNER_H
#define ASSAY_RUN_RUNNER_H

/* Turns jobs into one result for each case, whatever the drivers do. */

#include "harness/job.h"
#include "run/pool.h"

typedef struct Runner Runner;

typedef struct {
    bool rerun;                  /* run each failure again, to tell Fail from Flake */
    bool fresh;                  /* a fresh worker for every batch */
    bool last;                   /* the pool has no work after this */
    double timeout;              /* 0 for each suite's own */
    double deadline;             /* on clock_seconds(); 0 for none */
    double grace;                /* seconds past the deadline for a batch; twice that for a rerun */
    uint32_t workers_per_target; /* 0 for as many as the pool has */

    void *context;
    /* `result` is borrowed. Returning false ends the run with `error`. */
    bool (*on_result)(void *context, void *tag, json_t *result, Error *error);
    void (*on_chatter)(void *context, void *tag, const char *chatter); /* optional */
    void (*on_progress)(void *context, double done, size_t total);     /* optional */
    /* Optional: called when no batch waits and there is time left. It may add jobs. */
    void (*refill)(void *context, Runner *runner);
} RunnerSettings;

Runner *runner_new(Pool *pool, const RunnerSettings *settings);
/* The job's cases are cut into batches as its suite wishes. `tag` comes back with each result. */
void runner_add(Runner *runner, const Job *job, void *tag);
/* Returns early, and true, on an interruption. */
bool runner_run(Runner *runner, Error *error);
void runner_free(Runner *runner);

/* All the variables that a job's worker starts with. */
json_t *runner_environment(const Job *job);

#endif
