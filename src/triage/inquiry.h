#ifndef ASSAY_TRIAGE_INQUIRY_H
#define ASSAY_TRIAGE_INQUIRY_H

/* `assay why` for one case in one place. docs/why.md gives the method. */

#include "run/inventory.h"
#include "run/trial.h"
#include "triage/rules.h"

typedef struct {
    Evidence evidence;
    char *change; /* "optimiser off" */
    char *remark; /* what was seen, or why it did not run */
    Trial trial;
} Experiment;

typedef struct {
    uint64_t failed;
    uint64_t total;
} Rate;

typedef struct {
    /* Given. */
    TrialSettings settings; /* its deadline ends the whole inquiry */
    const Inventory *inventory;
    const char *parent_folder;
    void (*on_step)(void *context, const char *step);
    Trial first; /* the case as the user named it; once it has failed, that failure */

    /* Found. */
    Trial failing; /* the cheapest way to see the failure; no result if it never showed */
    Rate runs;
    Rate processes;
    Experiment *experiments;
    size_t experiment_count;
    Trial shrunk;
    Conclusion conclusion;
    char *folder;      /* of the reproducer and report; NULL if there is none */
    char *source_file; /* NULL if the suite could write none */
    char *command;     /* that builds it */
    char *invocation;  /* that runs it on the failing stack */
    char *output;      /* what that printed */
    bool reproduces;
    bool clears_good_stack; /* it exits 0 where the case passes */
    char *reproducer_remark;
    bool cut_short;
} Inquiry;

bool inquiry_conduct(Inquiry *inquiry, Error *error);
json_t *inquiry_to_json(const Inquiry *inquiry);
void inquiry_free(Inquiry *inquiry);

/* The steps, in order. */
bool inquiry_repeat(Inquiry *inquiry, Error *error);
bool inquiry_experiment(Inquiry *inquiry, Error *error);
bool inquiry_shrink(Inquiry *inquiry, Error *error);
bool inquiry_check(Inquiry *inquiry, Error *error);
bool inquiry_reproduce(Inquiry *inquiry, Error *error);
bool inquiry_write_report(const Inquiry *inquiry, Error *error);

/* What the steps share. */
void inquiry_step(const Inquiry *inquiry, const char *format, ...) PRINTF_LIKE(2, 3);
/* Runs trials for at most `seconds`, and never past the inquiry's deadline. 0 is no limit. */
bool inquiry_run(Inquiry *inquiry, Trial *const *trials, size_t count, double seconds,
                 Error *error);
/* Seconds to the deadline; INFINITY with none, 0 after an interruption. */
double inquiry_time_left(const Inquiry *inquiry);
/* Takes `trial`. */
Experiment *inquiry_add(Inquiry *inquiry, Evidence evidence, const char *change, Trial trial);
/* How a result compares with the failure under inquiry. */
Sighting inquiry_sighting(const Inquiry *inquiry, const json_t *result);
const Suite *inquiry_suite(const Inquiry *inquiry);
const char *trial_case(const Trial *trial);
Trial trial_copy(const Trial *trial);
/* A failure, or a Warn: something to explain. */
bool result_is_wrong(const json_t *result);

/* Each way of giving no numbers is a class of its own; NULL for wrong numbers of any kind. */
const char *failure_class(const json_t *result);
/* Wilson's score interval at 95%. */
void rate_interval(Rate rate, double *low, double *high);
void inquiry_describe_rate(const Inquiry *inquiry, Text *text);
/* The report's lines for a failure: input, got, want and so on. */
void inquiry_describe(const Trial *trial, Text *lines);

#endif
