#ifndef ASSAY_RUN_POOL_H
#define ASSAY_RUN_POOL_H

/* Worker processes under a watchdog. The pool knows nothing of cases: it hands a request to a
 * fitting worker, passes the replies on, and says how the request ended. */

#include "base/text.h"

#include <jansson.h>

typedef struct Pool Pool;

typedef enum {
    ENDING_DONE,
    ENDING_CRASHED,
    ENDING_HUNG,
    ENDING_UNKILLABLE, /* hung, and SIGKILL did not end it */
    ENDING_HINDERED,   /* by the machine: a kill from outside, a limit, a full disk */
    ENDING_CANCELLED,
} EndingKind;

typedef struct {
    EndingKind kind;
    char description[1024]; /* "died of signal 11 while compiling"; if hindered, a whole clause */
    bool killed;            /* hindered by a signal, which may be meant for one case's appetite */
    const char *name;       /* the case last announced, or NULL */
    const char *phase;
    const char *chatter;  /* the end of what the worker printed during the request */
    const json_t *excuse; /* what harness_excuse() said of such an ending, or NULL */
    bool was_fresh;       /* no job had run in the worker before */
} Ending;

/* Which worker may serve a request. One that has only probed the stack is fresh. */
typedef struct {
    const json_t *stack;       /* NULL for none */
    const json_t *environment; /* the whole of what the worker needs; may be NULL */
    const json_t *launcher;    /* may be NULL */
    const char *binding;       /* the target and library that it will load; NULL for a probe */
    bool fresh;
    const char *gpu; /* the same for all targets on one GPU; NULL for a probe */
    bool alone;      /* the request waits until the other workers on that GPU are gone */
} Placement;

typedef struct {
    Placement placement;
    const json_t *request;
    const char *label; /* for the log */
    double timeout;    /* seconds without a reply */
    bool patient;      /* a phase may ask for another timeout */
    void *owner;
    void (*on_message)(void *owner, json_t *message);
    void (*on_end)(void *owner, const Ending *ending);
} Assignment;

/* From here on SIGINT, SIGTERM and SIGHUP only set pool_interruption(). */
Pool *pool_new(uint32_t size, Error *error);
/* Leaves no worker behind. */
void pool_free(Pool *pool);
/* Workers' output is appended to this file from now on, with what has come so far. */
void pool_log_to(Pool *pool, const char *path);
/* The signal that asked the program to stop, or 0. */
int pool_interruption(void);

/* The run's temporary folder. */
const char *pool_scratch(const Pool *pool);
/* The end of what the owner's worker has printed during its request. */
const char *pool_chatter(const Pool *pool, const void *owner);

uint32_t pool_size(const Pool *pool);
/* How many idle workers may live on beyond that size. */
uint32_t pool_spares(const Pool *pool);
uint32_t pool_busy(const Pool *pool);
bool pool_has_idle(const Pool *pool, const char *binding);

bool pool_assign(Pool *pool, const Assignment *assignment, Error *error);
/* Waits a tenth of a second at most, and calls the callbacks of all that happened. */
void pool_step(Pool *pool);
/* Ends the workers that have no assignment. */
void pool_dismiss_idle(Pool *pool);
/* The same, and waits until they are gone. */
void pool_release_idle(Pool *pool);
/* Kills the workers of one owner or, with NULL, of all; each assignment ends as cancelled. */
void pool_cancel(Pool *pool, const void *owner);

#endif
