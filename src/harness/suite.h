#ifndef ASSAY_HARNESS_SUITE_H
#define ASSAY_HARNESS_SUITE_H

/* A suite says what to test. Only `run` is called in a worker; the rest is called in the parent
 * and touches no vendor code. */

#include "harness/harness.h"

/* How the runner should hand out the suite's cases on one target. */
typedef struct {
    uint32_t batch;        /* the most neighbours in the list that share a job */
    uint32_t first_batch;  /* fewer for the first job, whose worker has more to do; or 0 */
    uint32_t workers;      /* the most on the target for all suites that set it; 0 for any number */
    double timeout;        /* seconds without progress, where the user gives no --timeout */
    bool learns_from_hang; /* a rerun with Job.after_hang may end otherwise */
    bool shared_reruns;    /* compiles are dear, and the suite honours Job.only */
} Pacing;

/* A fault that `selftest` puts between the suite and a real device or library. */
typedef struct {
    const char *name; /* "fft-dead-second-run" */
    const char *description;
    const char *cases; /* where to plant it, parted by spaces: the first that passes unplanted */
    Status expected;   /* Fail, Warn or Flake; Pass for a look-alike that is no fault */
    const char *kind;  /* the "kind" that the result must have, or NULL for any */
    uint32_t one_in;   /* it strikes in one call of this many; 0 for every call */
} Plant;

/* The one thing that a variant of a case changes. */
typedef enum {
    FACTOR_NONE,       /* a step of shrinking */
    FACTOR_MEMORY,     /* operands from memory in place of literals */
    FACTOR_LITERAL,    /* literals in place of operands from memory */
    FACTOR_SCALAR,     /* a scalar in place of a vector */
    FACTOR_VECTOR,     /* a vector in place of a scalar */
    FACTOR_OPTIMIZER,  /* the optimiser off, or on */
    FACTOR_ASSEMBLER,  /* another way from the same PTX to machine code */
    FACTOR_COMPILER,   /* another way from the same source to PTX */
    FACTOR_INTERFACE,  /* another entry point of the same library */
    FACTOR_CONTENTION, /* the same atomic with no contention */
} Factor;

typedef struct {
    Factor factor;
    char *change;   /* for the table: "operands from memory" */
    char *name;     /* a canonical case name */
    json_t *inputs; /* as Job.inputs */
} Variant;

typedef struct {
    Variant *items;
    size_t count;
} VariantList;

/* Copies the strings and takes `inputs`, which may be NULL. */
void variants_add(VariantList *list, Factor factor, const char *change, const char *name,
                  json_t *inputs);
void variants_free(VariantList *list);

/* A program that uses only the vendor's API, prints got and want, and exits 1 on the fault, 0 on a
 * good stack and 2 if it could not run. It takes its driver from the environment (the target's
 * "select") and its library from the dynamic loader, so one binary can be tried on other stacks.
 * It repeats the call at least Job.repeat times. */
typedef struct {
    const char *file; /* "reproducer.c" */
    Text source;      /* without the header comment, which is added with the command in it */
    Text command;     /* the one shell command that builds ./reproducer from `file` */
    const char
        *real; /* "float" or "double", where a library's kernels work on those alone; or NULL */
} Reproducer;

typedef struct Showing Showing; /* harness/show.h */

typedef struct {
    const char *name;

    /* Appends the canonical spelling of a complete name, which starts with the suite's own.
     * ERROR_USAGE gives the cause and the nearest valid word. */
    bool (*canonical)(const char *name, Text *canonical, Error *error);
    /* Appends the tier's canonical names, each once, in the order to run them. */
    void (*list)(Tier tier, StringList *names);
    /* Optional, for a suite without end: round 1, 2 and so on of the names that follow the full
     * tier's. They run until --budget is spent. */
    void (*list_more)(uint64_t round, StringList *names);
    /* NULL where the suite tests the device itself. */
    bool (*tests_library)(const Library *library);
    /* Optional. Refuses a wrong option or file before any case runs; the job has every selected
     * case of this suite, and a target. */
    bool (*check)(const Job *job, Error *error);
    /* Optional: "empty", "special" or "extreme" for a case that is no ordinary problem; or NULL. */
    const char *(*problem)(const char *name);
    /* Optional: why a run of the whole tier skips this case at the job's place, or NULL. */
    const char *(*too_dear)(const Job *job, const char *name);
    Pacing (*pacing)(const Job *job); /* the job has no cases yet */

    /* Reports one result for each case of the job, unless the harness is retiring. */
    void (*run)(Harness *harness);
    bool opens_device; /* run() calls harness_open_device(), so that host work can overlap it */

    /* For `show`: what the job's one case does. ERROR_UNSUPPORTED where it would be skipped. */
    bool (*show)(const Job *job, Showing *showing, Error *error);

    /* Optional, for `eval`: turns the command line's words into Job.inputs. Its result then has
     * "values". */
    json_t *(*parse_inputs)(const char *name, const StringList *words, Error *error);

    /* For `why`. The job has one case, and `result` is its failure. */
    bool tests_compiler; /* its cases are whole programs, and no library's functions */
    /* The same failing inputs with one thing changed, where the target can do that. */
    void (*vary)(const Job *job, const json_t *result, VariantList *variants);
    /* Strictly simpler cases or inputs, the boldest first. The first that fails with the same
     * "kind" is shrunk in turn, until none does. */
    void (*shrink)(const Job *job, const json_t *result, VariantList *simpler);
    bool (*reproduce)(const Job *job, const json_t *result, Reproducer *reproducer, Error *error);

    const Plant *plants; /* ends with a NULL name; may be NULL */
} Suite;

#endif
