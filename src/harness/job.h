#ifndef ASSAY_HARNESS_JOB_H
#define ASSAY_HARNESS_JOB_H

#include "base/text.h"

#include <jansson.h>

typedef enum { TIER_QUICK, TIER_STANDARD, TIER_FULL, TIER_COUNT } Tier;

/* All that a worker needs to know. `run`, `eval`, `why` and `selftest` differ only in the jobs
 * that they make. A job owns its strings and a reference to each JSON value. */
typedef struct {
    StringList cases; /* canonical names, all of one suite */
    bool after_crash; /* its one case ended a worker before */
    bool after_hang;  /* its one case made no progress before */
    char *only; /* if set, each case is compiled as a kernel of its own, and this one alone runs */
    Tier tier;
    uint64_t seed;
    uint32_t repeat;     /* run the code under test at least this often, and judge each run */
    uint32_t threads;    /* host threads that this job may keep busy */
    double deadline;     /* --budget, on clock_seconds(); 0 for none */
    double case_seconds; /* each case's fair share of --budget; 0 for none */
    json_t *target;
    json_t *library;       /* NULL where the suite tests the device itself */
    json_t *options;       /* the command line's options by their long names */
    json_t *inputs;        /* explicit inputs, in the suite's own form; NULL for the tier's */
    json_t *environment;   /* more variables for the worker, or NULL */
    json_t *launcher;      /* a checker and its arguments to start the worker under, or NULL */
    char *plant;           /* a planted fault's name, or NULL */
    uint32_t plant_one_in; /* the plant strikes in one call of this many; 0 for every call */
    uint64_t plant_seed;   /* which calls those are */
} Job;

/* At least one. */
static inline uint32_t job_threads(const Job *job) {
    return job->threads > 0 ? job->threads : 1;
}

const char *tier_name(Tier tier);

/* A copy of everything but the cases. */
Job job_like(const Job *model);
void job_free(Job *job);
json_t *job_to_json(const Job *job);
Job job_from_json(const json_t *record);

#endif
