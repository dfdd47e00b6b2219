#ifndef ASSAY_RUN_SCHEDULE_H
#define ASSAY_RUN_SCHEDULE_H

/* Which batch runs next, so that all targets advance together and workers are reused. */

#include "harness/suite.h"
#include "run/pool.h"

/* Why a batch is being run. A failure moves down this list until its status is settled. */
typedef enum {
    STAGE_FIRST,
    STAGE_RECHECK, /* the failing inputs alone, in another worker */
    STAGE_APART,   /* or the case, in another worker, from a program of its batch's failures */
    STAGE_ALONE,   /* the whole case alone, in another worker */
    STAGE_REPLAY,  /* the batch that it failed in, in a fresh worker */
} Stage;

typedef struct Lane Lane;
typedef struct Station Station;

typedef struct Batch {
    struct Batch *next;
    Lane *lane;
    Stage stage;
    StringList cases;
    json_t *suspect;     /* past the first stage: the failure under rerun */
    StringList company;  /* past the first stage: the batch that it failed in */
    uint32_t hindrances; /* how often in a row the machine has kept it from a result */
    bool confirms; /* its worker need not be fresh, if all that it has done is confirm failures */

    /* While it runs. */
    StringList reported;
    json_t *held; /* failures that wait for its end, to be compiled together */
    json_t *unavailable;
    Error hindrance; /* the machine spoiled a result, which is still awaited */
    double fraction;
    double started;
} Batch;

/* The batches of one job: one suite on one target and library. */
struct Lane {
    Lane *next;
    Station *station;
    void *runner;
    void *tag;
    Job job; /* with no cases */
    Pacing pacing;
    char *binding;
    char *binding_to_confirm;
    json_t *shared; /* keys that a worker gave for all of the results, even a crash */
    Batch *first;
    Batch *last;
    size_t waiting;
    uint32_t running;
    double seconds_used;
};

/* One target. */
struct Station {
    Station *next;
    char *id;
    char *gpu;      /* its UUID, which a CUDA and an OpenCL target may share; or else the id */
    bool exclusive; /* the GPU takes one process at a time */
    uint32_t running;
    uint32_t limit;
    uint32_t confirming; /* of those that are running */
    uint32_t strikes;    /* endings that no case explains, since its last result */
    json_t *retired;     /* what becomes of its other cases, once it is given up */
};

typedef struct {
    Lane *lanes;
    Station *stations;
} Schedule;

Lane *schedule_add_lane(Schedule *schedule, const Job *job, uint32_t station_limit);
Batch *schedule_add_batch(Lane *lane, Stage stage, bool urgent);
/* Cuts the cases into batches. With `in_turn`, each type has a batch in turn. */
void schedule_add_cases(Lane *lane, const StringList *cases, bool in_turn);
/* Takes the next batch that may start, or NULL. With `share_time` each lane gets equal time. */
Batch *schedule_take(Schedule *schedule, const Pool *pool, bool share_time);
/* How many batches run on the station's GPU, through any target. */
uint32_t schedule_running_on_gpu(const Schedule *schedule, const Station *station);
bool schedule_is_exclusive(const Schedule *schedule, const Station *station);
/* Schedules first a batch like this one, with no cases yet. */
Batch *schedule_add_again(const Batch *batch);
bool schedule_has_waiting(const Schedule *schedule);
/* How many workers will be busy at once in the near future, at least 1. */
uint32_t schedule_concurrency(const Schedule *schedule, const Pool *pool);
void batch_free(Batch *batch);
void schedule_free(Schedule *schedule);

#endif
