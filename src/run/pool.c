#include "run/pool.h"

#include "base/clock.h"
#include "base/files.h"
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

typedef enum { SLOT_IDLE, SLOT_BUSY, SLOT_DYING } SlotState;

typedef struct Slot {
    struct Slot *next;
    Child child;
    SlotState state;
    json_t *birth; /* the stack, environment and launcher that it was started for */
    char *binding; /* NULL until it has had a job */

    /* The assignment in hand, if `owner` is set. */
    void *owner;
    void (*on_message)(void *owner, json_t *message);
    void (*on_end)(void *owner, const Ending *ending);
    char *label;
    double timeout;
    bool patient;
    double last_sign; /* of life; for a dying worker, when it was killed */
    json_t *phase;
    Text chatter;
    EndingKind ending;
    bool was_fresh;
} Slot;

struct Pool {
    uint32_t size;
    Slot *slots;
    Janitor janitor;
    int log;
    Text unlogged;
    size_t logged;
    const Slot *last_speaker;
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

static void keep_chatter(Pool *pool, Slot *slot, const Text *words) {
    if (words->length == 0) {
        return;
    }
    if (pool->logged < LOG_LIMIT) {
        if (pool->last_speaker != slot) {
            text_printf(
                &pool->unlogged, "\n--- %s, worker %d, %s\n", slot->label, (int)slot->child.process,
                record_string(slot->phase, "case", record_string(slot->phase, "phase", "")));
        }
        pool->last_speaker = slot;
        text_append_bytes(&pool->unlogged, words->data, words->length);
        pool->logged += words->length;
        text_append(&pool->unlogged, pool->logged < LOG_LIMIT ? "" : "\n--- the log is full\n");
        flush_log(pool);
    }
    Text *kept = &slot->chatter;
    text_append_bytes(kept, words->data, words->length);
    if (kept->length > CHATTER_KEPT) {
        memmove(kept->data, kept->data + kept->length - CHATTER_KEPT, CHATTER_KEPT + 1);
        kept->length = CHATTER_KEPT;
    }
}

uint32_t pool_size(const Pool *pool) {
    return pool->size;
}

uint32_t pool_busy(const Pool *pool) {
    uint32_t count = 0;
    for (const Slot *slot = pool->slots; slot != NULL; slot = slot->next) {
        count += slot->owner != NULL;
    }
    return count;
}

bool pool_has_idle(const Pool *pool, const char *binding) {
    for (const Slot *slot = pool->slots; slot != NULL; slot = slot->next) {
        if (slot->state == SLOT_IDLE && string_equal(slot->binding, binding)) {
            return true;
        }
    }
    return false;
}

static void put_down(Slot *slot, EndingKind ending) {
    child_kill(&slot->child);
    slot->state = SLOT_DYING;
    slot->ending = ending;
    slot->last_sign = clock_seconds();
}

/* Idle workers hold device memory, so the oldest go when the pool is over its size. */
static void make_room(Pool *pool) {
    uint32_t alive = pool_busy(pool) + 1;
    for (Slot *slot = pool->slots; slot != NULL; slot = slot->next) {
        if (slot->state == SLOT_IDLE && ++alive > pool->size) {
            put_down(slot, ENDING_DONE);
        }
    }
}

static Slot *find_slot(Pool *pool, const Placement *placement, Error *error) {
    json_t *birth =
        json_pack("{s:O*,s:O*,s:O*}", "stack", placement->stack, "environment",
                  json_object_size(placement->environment) > 0 ? placement->environment : NULL,
                  "launcher", placement->launcher);
    for (Slot *slot = pool->slots; slot != NULL && placement->binding != NULL; slot = slot->next) {
        const bool usable = slot->binding == NULL ||
                            (!placement->fresh && string_equal(slot->binding, placement->binding));
        if (slot->state == SLOT_IDLE && usable && json_equal(slot->birth, birth)) {
            json_decref(birth);
            return slot;
        }
    }
    make_room(pool);
    Child child;
    if (!child_start(&child, placement->environment, placement->launcher, &pool->janitor, error)) {
        json_decref(birth);
        return NULL;
    }
    Slot *slot = memory_zeroed(1, sizeof *slot);
    *slot = (Slot){.next = pool->slots, .child = child, .birth = birth};
    pool->slots = slot;
    return slot;
}

bool pool_assign(Pool *pool, const Assignment *assignment, Error *error) {
    Slot *slot = find_slot(pool, &assignment->placement, error);
    if (slot == NULL) {
        return false;
    }
    slot->was_fresh = slot->binding == NULL;
    if (slot->binding == NULL && assignment->placement.binding != NULL) {
        slot->binding = string_copy(assignment->placement.binding);
    }
    slot->state = SLOT_BUSY;
    slot->ending = ENDING_CRASHED;
    slot->owner = assignment->owner;
    slot->on_message = assignment->on_message;
    slot->on_end = assignment->on_end;
    slot->timeout = assignment->timeout;
    slot->patient = assignment->patient;
    slot->last_sign = clock_seconds();
    free(slot->label);
    slot->label = string_copy(assignment->label);
    json_decref(slot->phase);
    slot->phase = NULL;
    text_clear(&slot->chatter);
    child_send(&slot->child, assignment->request);
    return true;
}

static double time_allowed(const Slot *slot) {
    if (!slot->patient) {
        return slot->timeout;
    }
    return record_number(slot->phase, "at_most",
                         fmax(record_number(slot->phase, "seconds", 0), slot->timeout));
}

static void describe(const Slot *slot, Ending *ending) {
    const int status = slot->child.wait_status;
    char *to = ending->description;
    const size_t size = sizeof ending->description;
    if (ending->kind == ENDING_HUNG || ending->kind == ENDING_UNKILLABLE) {
        snprintf(to, size, "made no progress for %g s while %s%s", time_allowed(slot),
                 ending->phase,
                 ending->kind == ENDING_UNKILLABLE ? ", and could not be killed" : "");
    } else if (ending->kind == ENDING_CRASHED && WIFSIGNALED(status)) {
        snprintf(to, size, "died of signal %d (%s) while %s", WTERMSIG(status),
                 strsignal(WTERMSIG(status)), ending->phase);
    } else if (ending->kind == ENDING_CRASHED) {
        snprintf(to, size, "exited with status %d while %s", WEXITSTATUS(status), ending->phase);
    }
}

static void end_assignment(Slot *slot, EndingKind kind) {
    void *owner = slot->owner;
    if (owner == NULL) {
        return;
    }
    slot->owner = NULL;
    Ending ending = {
        .kind = kind,
        .name = record_string(slot->phase, "case", NULL),
        .phase = record_string(slot->phase, "phase", PHASE_STARTING),
        .chatter = text_string(&slot->chatter),
        .was_fresh = slot->was_fresh,
    };
    describe(slot, &ending);
    slot->on_end(owner, &ending);
}

static void finish_request(Slot *slot, bool fit) {
    if (json_object_get(slot->birth, "launcher") != NULL) {
        /* A checker gives its verdict as the worker exits. */
        slot->ending = ENDING_DONE;
        child_dismiss(&slot->child);
        return;
    }
    slot->state = SLOT_IDLE;
    if (!fit) {
        put_down(slot, ENDING_DONE);
    }
    end_assignment(slot, ENDING_DONE);
}

static void listen_to(Pool *pool, Slot *slot) {
    Text words = {0};
    child_exchange(&slot->child, &words);
    for (json_t *message; slot->state == SLOT_BUSY && (message = child_receive(&slot->child));) {
        const char *type = record_string(message, "type", "");
        slot->last_sign = clock_seconds();
        if (string_equal(type, "done")) {
            keep_chatter(pool, slot, &words);
            text_clear(&words);
            finish_request(slot, record_flag(message, "fit"));
        } else if (string_equal(type, "phase")) {
            json_decref(slot->phase);
            slot->phase = json_incref(message);
        } else {
            slot->on_message(slot->owner, message);
        }
        json_decref(message);
    }
    keep_chatter(pool, slot, &words);
    text_free(&words);
}

/* Returns false when the worker is gone. */
static bool tend(Pool *pool, Slot *slot) {
    const bool exited = child_has_exited(&slot->child); /* first, so that no last word is missed */
    listen_to(pool, slot);
    const double silence = clock_seconds() - slot->last_sign;
    if (exited) {
        child_reap(&slot->child, &pool->janitor);
        end_assignment(slot, slot->ending);
        return false;
    }
    if (slot->state == SLOT_BUSY && silence > time_allowed(slot)) {
        put_down(slot, slot->ending == ENDING_DONE ? ENDING_DONE : ENDING_HUNG);
    } else if (slot->state == SLOT_DYING && silence > SECONDS_TO_DIE) {
        end_assignment(slot, slot->ending == ENDING_HUNG ? ENDING_UNKILLABLE : slot->ending);
        return false;
    }
    return true;
}

static void wait_for_news(const Pool *pool) {
    size_t count = 0;
    for (const Slot *slot = pool->slots; slot != NULL; slot = slot->next) {
        count += 2;
    }
    struct pollfd *watched = memory_zeroed(count, sizeof *watched);
    int milliseconds = STEP_MILLISECONDS;
    count = 0;
    for (const Slot *slot = pool->slots; slot != NULL; slot = slot->next) {
        const Child *child = &slot->child;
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

static void free_slot(Slot *slot) {
    json_decref(slot->birth);
    json_decref(slot->phase);
    text_free(&slot->chatter);
    free(slot->binding);
    free(slot->label);
    free(slot);
}

void pool_step(Pool *pool) {
    wait_for_news(pool);
    for (Slot **link = &pool->slots; *link != NULL;) {
        Slot *slot = *link;
        if (tend(pool, slot)) {
            link = &slot->next;
        } else {
            *link = slot->next;
            pool->last_speaker = NULL;
            free_slot(slot);
        }
    }
}

void pool_dismiss_idle(Pool *pool) {
    for (Slot *slot = pool->slots; slot != NULL; slot = slot->next) {
        if (slot->state == SLOT_IDLE) {
            put_down(slot, ENDING_DONE);
        }
    }
}

void pool_cancel(Pool *pool, const void *owner) {
    for (Slot *slot = pool->slots; slot != NULL; slot = slot->next) {
        if (slot->owner != NULL && (owner == NULL || slot->owner == owner)) {
            put_down(slot, ENDING_CANCELLED);
            end_assignment(slot, ENDING_CANCELLED);
        }
    }
}

void pool_free(Pool *pool) {
    if (pool == NULL) {
        return;
    }
    for (Slot *slot = pool->slots; slot != NULL; slot = slot->next) {
        slot->owner = NULL;
        put_down(slot, ENDING_CANCELLED);
    }
    while (pool->slots != NULL) {
        pool_step(pool);
    }
    janitor_finish(&pool->janitor);
    close(pool->log);
    text_free(&pool->unlogged);
    free(pool);
}
