#include "run/pool.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/machine.h"
#include "base/memory.h"
#include "base/record.h"
#include "run/child.h"
#include "run/worker.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHATTER_KEPT = 16384, LOG_LIMIT = 64 << 20, STEP_MILLISECONDS = 100 };

static const double SECONDS_TO_DIE = 15;
/* The pool looks ten times a second, so a longer gap than this is a suspension. */
static const double LONGEST_STEP = 0.5;
static const double LONGEST_STOP = 600; /* of a worker alone, before another takes its place */

typedef enum { WORKER_IDLE, WORKER_BUSY, WORKER_DYING } WorkerState;

typedef struct Worker {
    struct Worker *next;
    Child child;
    WorkerState state;
    json_t *birth; /* the stack, environment and launcher that it was started for */
    char *binding; /* NULL until it has had a job */
    char *gpu;     /* the same */

    /* The assignment in hand, if `owner` is set. */
    void *owner;
    void (*on_message)(void *owner, json_t *message);
    void (*on_end)(void *owner, const Ending *ending);
    char *label;
    double timeout;
    bool patient;
    json_t *held;   /* the request, while it waits for the GPU */
    double silence; /* since its last sign of life or, if dying, since it was killed */
    double stopped; /* time that does not count as silence */
    Error hindrance;
    json_t *phase;
    Text chatter;
    EndingKind ending;
    bool was_fresh;
} Worker;

struct Pool {
    uint32_t size;
    Worker *workers;
    Janitor janitor;
    int log;
    Text unlogged;
    size_t logged;
    const Worker *last_speaker;
    double last_step;
};

static volatile sig_atomic_t interruption;

static void note_signal(int number) {
    interruption = number;
}

int pool_interruption(void) {
    return interruption;
}

static void catch_signals(void) {
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        struct sigaction action;
        const bool under_nohup = stops[i] == SIGHUP && sigaction(SIGHUP, NULL, &action) == 0 &&
                                 action.sa_handler == SIG_IGN;
        if (!under_nohup) {
            action = (struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART};
            sigaction(stops[i], &action, NULL);
        }
    }
    /* A closed pipe or a file size limit must be an error that we can report. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
}

Pool *pool_new(uint32_t size, Error *error) {
    Janitor janitor;
    if (!janitor_start(&janitor, error)) {
        return NULL;
    }
    catch_signals();
    Pool *pool = memory_zeroed(1, sizeof *pool);
    *pool = (Pool){.size = size, .janitor = janitor, .log = -1};
    return pool;
}

static void flush_log(Pool *pool) {
    if (pool->log >= 0 && pool->unlogged.length > 0) {
        /* The log is a courtesy: a failure to write it must not end the run. */
        file_write_all(pool->log, pool->unlogged.data, pool->unlogged.length);
        text_clear(&pool->unlogged);
    }
}

void pool_log_to(Pool *pool, const char *path) {
    pool->log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    flush_log(pool);
}

static void keep_chatter(Pool *pool, Worker *worker, const Text *words) {
    if (words->length == 0) {
        return;
    }
    if (pool->logged < LOG_LIMIT) {
        if (pool->last_speaker != worker) {
            text_printf(
                &pool->unlogged, "\n--- %s, worker %d, %s\n", worker->label,
                (int)worker->child.process,
                record_string(worker->phase, "case", record_string(worker->phase, "phase", "")));
        }
        pool->last_speaker = worker;
        text_append_bytes(&pool->unlogged, words->data, words->length);
        pool->logged += words->length;
        text_append(&pool->unlogged, pool->logged < LOG_LIMIT ? "" : "\n--- the log is full\n");
        flush_log(pool);
    }
    Text *kept = &worker->chatter;
    text_append_bytes(kept, words->data, words->length);
    if (kept->length > CHATTER_KEPT) {
        memmove(kept->data, kept->data + kept->length - CHATTER_KEPT, CHATTER_KEPT + 1);
        kept->length = CHATTER_KEPT;
    }
}

const char *pool_scratch(const Pool *pool) {
    return pool->janitor.scratch;
}

const char *pool_chatter(const Pool *pool, const void *owner) {
    const Worker *worker = pool->workers;
    while (worker != NULL && worker->owner != owner) {
        worker = worker->next;
    }
    return worker != NULL ? text_string(&worker->chatter) : "";
}

uint32_t pool_size(const Pool *pool) {
    return pool->size;
}

uint32_t pool_spares(const Pool *pool) {
    return 1 + pool->size / 4;
}

uint32_t pool_busy(const Pool *pool) {
    uint32_t count = 0;
    for (const Worker *worker = pool->workers; worker != NULL; worker = worker->next) {
        count += worker->owner != NULL;
    }
    return count;
}

bool pool_has_idle(const Pool *pool, const char *binding) {
    for (const Worker *worker = pool->workers; worker != NULL; worker = worker->next) {
        if (worker->state == WORKER_IDLE && string_equal(worker->binding, binding)) {
            return true;
        }
    }
    return false;
}

static void put_down(Worker *worker, EndingKind ending) {
    child_kill(&worker->child);
    worker->state = WORKER_DYING;
    worker->ending = ending;
    worker->silence = 0;
}

/* Idle workers hold device memory, so the oldest go when the pool is over its size. */
static void make_room(Pool *pool) {
    uint32_t alive = pool_busy(pool) + 1;
    for (Worker *worker = pool->workers; worker != NULL; worker = worker->next) {
        if (worker->state == WORKER_IDLE && ++alive > pool->size + pool_spares(pool)) {
            put_down(worker, ENDING_DONE);
        }
    }
}

static Worker *find_worker(Pool *pool, const Placement *placement, Error *error) {
    json_t *birth =
        json_pack("{s:O*,s:O*,s:O*}", "stack", placement->stack, "environment",
                  json_object_size(placement->environment) > 0 ? placement->environment : NULL,
                  "launcher", placement->launcher);
    for (Worker *worker = pool->workers; worker != NULL && placement->binding != NULL;
         worker = worker->next) {
        const bool usable =
            worker->binding == NULL ||
            (!placement->fresh && string_equal(worker->binding, placement->binding));
        if (worker->state == WORKER_IDLE && usable && json_equal(worker->birth, birth)) {
            json_decref(birth);
            return worker;
        }
    }
    make_room(pool);
    Child child;
    if (!child_start(&child, placement->environment, placement->launcher, &pool->janitor, error)) {
        json_decref(birth);
        return NULL;
    }
    Worker *worker = memory_zeroed(1, sizeof *worker);
    *worker = (Worker){.next = pool->workers, .child = child, .birth = birth};
    pool->workers = worker;
    return worker;
}

/* A worker keeps its context while it is idle, and until it is gone. Even a probe may have one. */
static void send_when_alone(const Pool *pool, Worker *worker) {
    bool alone = true;
    for (Worker *other = pool->workers; other != NULL; other = other->next) {
        if (other != worker && (other->gpu == NULL || string_equal(other->gpu, worker->gpu))) {
            if (other->state == WORKER_IDLE) {
                put_down(other, ENDING_DONE);
            }
            alone = alone && other->state != WORKER_DYING;
        }
    }
    worker->silence = 0;
    if (alone) {
        child_send(&worker->child, worker->held);
        json_decref(worker->held);
        worker->held = NULL;
    }
}

bool pool_assign(Pool *pool, const Assignment *assignment, Error *error) {
    Worker *worker = find_worker(pool, &assignment->placement, error);
    if (worker == NULL) {
        return false;
    }
    worker->was_fresh = worker->binding == NULL;
    if (worker->binding == NULL && assignment->placement.binding != NULL) {
        worker->binding = string_copy(assignment->placement.binding);
        worker->gpu = string_copy(assignment->placement.gpu);
    }
    worker->state = WORKER_BUSY;
    worker->ending = ENDING_CRASHED;
    worker->owner = assignment->owner;
    worker->on_message = assignment->on_message;
    worker->on_end = assignment->on_end;
    worker->timeout = assignment->timeout;
    worker->patient = assignment->patient;
    worker->silence = worker->stopped = 0;
    free(worker->label);
    worker->label = string_copy(assignment->label);
    json_decref(worker->phase);
    worker->phase = NULL;
    text_clear(&worker->chatter);
    if (assignment->placement.alone) {
        worker->held = json_incref((json_t *)assignment->request);
        send_when_alone(pool, worker);
    } else {
        child_send(&worker->child, assignment->request);
    }
    return true;
}

static double time_allowed(const Worker *worker) {
    if (!worker->patient) {
        return worker->timeout;
    }
    return record_number(worker->phase, "at_most",
                         fmax(record_number(worker->phase, "seconds", 0), worker->timeout));
}

static void describe(const Worker *worker, Ending *ending) {
    const int status = worker->child.wait_status;
    char *to = ending->description;
    const size_t size = sizeof ending->description;
    if (ending->kind == ENDING_HUNG || ending->kind == ENDING_UNKILLABLE) {
        snprintf(to, size, "made no progress for %g s while %s%s", time_allowed(worker),
                 ending->phase,
                 ending->kind == ENDING_UNKILLABLE ? ", and could not be killed" : "");
    } else if (ending->kind == ENDING_CRASHED && WIFSIGNALED(status)) {
        snprintf(to, size, "died of signal %d (%s) while %s", WTERMSIG(status),
                 strsignal(WTERMSIG(status)), ending->phase);
    } else if (ending->kind == ENDING_CRASHED) {
        snprintf(to, size, "exited with status %d while %s", WEXITSTATUS(status), ending->phase);
    }
}

static const json_t *excuse_of(const Worker *worker, EndingKind kind) {
    const bool exited = kind == ENDING_CRASHED && !WIFSIGNALED(worker->child.wait_status);
    return kind == ENDING_HUNG || exited ? json_object_get(worker->phase, exited ? "exit" : "hang")
                                         : NULL;
}

/* Turns a crash or a hang that the machine explains into a hindrance. */
static void find_hindrance(const Worker *worker, Ending *ending) {
    const int status = worker->child.wait_status;
    const int sent = WIFEXITED(status) ? WEXITSTATUS(status) - WORKER_SIGNALLED : 0;
    const bool crashed = ending->kind == ENDING_CRASHED;
    Error cause = worker->hindrance;
    if (crashed && sent > 0 && sent < SIGSYS) {
        error_set(&cause, ERROR_SYSTEM, "was sent signal %d (%s) from outside", sent,
                  strsignal(sent));
        ending->killed = true;
    } else if (crashed && WIFSIGNALED(status)) {
        ending->killed = machine_sent(WTERMSIG(status), &cause);
    }
    if (ending->killed) {
        error_set(&cause, ERROR_SYSTEM, "the worker %s", cause.message);
        ending->killed = !WIFSIGNALED(status) || WTERMSIG(status) != SIGXFSZ;
    } else if (ending->kind != ENDING_HINDERED &&
               !((crashed || ending->kind == ENDING_HUNG) &&
                 (machine_shows_in(ending->chatter, &cause) || machine_is_strained(&cause)))) {
        return;
    }
    ending->kind = ENDING_HINDERED;
    snprintf(ending->description, sizeof ending->description, "%s", cause.message);
}

static void end_assignment(Worker *worker, EndingKind kind) {
    void *owner = worker->owner;
    if (owner == NULL) {
        return;
    }
    worker->owner = NULL;
    Ending ending = {
        .kind = kind,
        .name = record_string(worker->phase, "case", NULL),
        .phase = record_string(worker->phase, "phase", PHASE_STARTING),
        .chatter = text_string(&worker->chatter),
        .excuse = excuse_of(worker, kind),
        .was_fresh = worker->was_fresh,
    };
    describe(worker, &ending);
    find_hindrance(worker, &ending);
    worker->on_end(owner, &ending);
}

static void finish_request(Worker *worker, bool fit) {
    if (json_object_get(worker->birth, "launcher") != NULL) {
        /* A checker gives its verdict as the worker exits. */
        worker->ending = ENDING_DONE;
        child_dismiss(&worker->child);
        return;
    }
    worker->state = WORKER_IDLE;
    if (!fit) {
        put_down(worker, ENDING_DONE);
    }
    end_assignment(worker, ENDING_DONE);
}

static void listen_to(Pool *pool, Worker *worker) {
    Text words = {0};
    child_exchange(&worker->child, &words);
    for (json_t *message;
         worker->state == WORKER_BUSY && (message = child_receive(&worker->child));) {
        const char *type = record_string(message, "type", "");
        worker->silence = 0;
        if (!string_equal(type, "phase") && !string_equal(type, "progress")) {
            keep_chatter(pool, worker, &words);
            text_clear(&words);
        }
        if (string_equal(type, "done")) {
            finish_request(worker, record_flag(message, "fit"));
        } else if (string_equal(type, "hindered")) {
            error_set(&worker->hindrance, ERROR_SYSTEM, "%s", record_string(message, "reason", ""));
            put_down(worker, ENDING_HINDERED);
        } else if (string_equal(type, "phase")) {
            json_decref(worker->phase);
            worker->phase = json_incref(message);
        } else if (string_equal(type, "excuse")) {
            json_object_set(worker->phase, record_string(message, "ending", ""), message);
        } else {
            worker->on_message(worker->owner, message);
        }
        json_decref(message);
    }
    keep_chatter(pool, worker, &words);
    text_free(&words);
}

/* Returns false when the worker is gone. */
static bool tend(Pool *pool, Worker *worker, double elapsed) {
    const bool stopped = worker->state == WORKER_BUSY && child_is_stopped(&worker->child);
    worker->stopped = stopped ? worker->stopped + elapsed : 0;
    worker->silence += stopped ? 0 : elapsed;
    const bool exited =
        child_has_exited(&worker->child); /* first, so that no last word is missed */
    listen_to(pool, worker);
    if (exited) {
        child_reap(&worker->child, &pool->janitor);
        end_assignment(worker, worker->ending);
        return false;
    }
    if (worker->state == WORKER_BUSY && worker->held != NULL) {
        send_when_alone(pool, worker);
    } else if (worker->stopped > LONGEST_STOP) {
        error_set(&worker->hindrance, ERROR_SYSTEM, "the worker was stopped, and not continued");
        put_down(worker, ENDING_HINDERED);
    } else if (worker->state == WORKER_BUSY && worker->silence > time_allowed(worker)) {
        put_down(worker, worker->ending == ENDING_DONE ? ENDING_DONE : ENDING_HUNG);
    } else if (worker->state == WORKER_DYING && worker->silence > SECONDS_TO_DIE) {
        end_assignment(worker, worker->ending == ENDING_HUNG ? ENDING_UNKILLABLE : worker->ending);
        return false;
    }
    return true;
}

static void wait_for_news(const Pool *pool) {
    size_t count = 0;
    for (const Worker *worker = pool->workers; worker != NULL; worker = worker->next) {
        count += 2;
    }
    struct pollfd *watched = memory_zeroed(count, sizeof *watched);
    int milliseconds = STEP_MILLISECONDS;
    count = 0;
    for (const Worker *worker = pool->workers; worker != NULL; worker = worker->next) {
        const Child *child = &worker->child;
        watched[count++] =
            (struct pollfd){child->channel, child_has_unsent(child) ? POLLIN | POLLOUT : POLLIN, 0};
        watched[count++] = (struct pollfd){child->chatter, POLLIN, 0};
        if (child->channel < 0) {
            milliseconds = 2; /* it is about to exit, and no descriptor will say when */
        }
    }
    poll(watched, count, milliseconds);
    free(watched);
}

static void free_worker(Worker *worker) {
    json_decref(worker->birth);
    json_decref(worker->phase);
    text_free(&worker->chatter);
    json_decref(worker->held);
    free(worker->gpu);
    free(worker->binding);
    free(worker->label);
    free(worker);
}

void pool_step(Pool *pool) {
    wait_for_news(pool);
    const double now = clock_seconds();
    const double elapsed = pool->last_step > 0 ? fmin(now - pool->last_step, LONGEST_STEP) : 0;
    pool->last_step = now;
    for (Worker **link = &pool->workers; *link != NULL;) {
        Worker *worker = *link;
        if (tend(pool, worker, elapsed)) {
            link = &worker->next;
        } else {
            *link = worker->next;
            pool->last_speaker = NULL;
            free_worker(worker);
        }
    }
}

void pool_dismiss_idle(Pool *pool) {
    for (Worker *worker = pool->workers; worker != NULL; worker = worker->next) {
        if (worker->state == WORKER_IDLE) {
            put_down(worker, ENDING_DONE);
        }
    }
}

void pool_release_idle(Pool *pool) {
    pool_dismiss_idle(pool);
    while (pool->workers != NULL && pool_busy(pool) == 0) {
        pool_step(pool);
    }
}

void pool_cancel(Pool *pool, const void *owner) {
    for (Worker *worker = pool->workers; worker != NULL; worker = worker->next) {
        if (worker->owner != NULL && (owner == NULL || worker->owner == owner)) {
            put_down(worker, ENDING_CANCELLED);
            end_assignment(worker, ENDING_CANCELLED);
        }
    }
}

void pool_free(Pool *pool) {
    if (pool == NULL) {
        return;
    }
    for (Worker *worker = pool->workers; worker != NULL; worker = worker->next) {
        worker->owner = NULL;
        put_down(worker, ENDING_CANCELLED);
    }
    while (pool->workers != NULL) {
        pool_step(pool);
    }
    janitor_finish(&pool->janitor);
    close(pool->log);
    text_free(&pool->unlogged);
    free(pool);
}
