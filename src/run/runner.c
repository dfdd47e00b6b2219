#include "run/runner.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/record.h"
#include "run/hindrance.h"
#include "run/rerun.h"
#include "run/worker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    STRIKES_TO_OPEN = 3,
    STRIKES_TO_HANG = 12, /* more than halving one batch down to one case can take */
    LAST_WORDS = 2000,
};

struct Runner {
    Pool *pool;
    RunnerSettings settings;
    Schedule schedule;
    Batch *running;
    size_t total;
    size_t finished;
    Hindrances hindrances;
    Error error; /* the first one ends the run */
};

Runner *runner_new(Pool *pool, const RunnerSettings *settings) {
    Runner *runner = memory_zeroed(1, sizeof *runner);
    runner->pool = pool;
    runner->settings = *settings;
    runner->hindrances.workers = pool_size(pool);
    return runner;
}

void runner_free(Runner *runner) {
    schedule_free(&runner->schedule);
    free(runner);
}

static size_t runner_left_out(const Runner *runner) {
    return runner->total - runner->finished;
}

static void add_cases(Batch *batch, const StringList *cases, size_t from, size_t to) {
    for (size_t i = from; i < to && i < cases->count; i++) {
        list_add(&batch->cases, cases->items[i]);
    }
}

void runner_add(Runner *runner, const Job *job, void *tag) {
    if (job->cases.count == 0) {
        return;
    }
    const uint32_t limit = runner->settings.workers_per_target;
    Lane *lane =
        schedule_add_lane(&runner->schedule, job, limit != 0 ? limit : pool_size(runner->pool));
    lane->runner = runner;
    lane->tag = tag;
    schedule_add_cases(lane, &job->cases, runner->settings.deadline > 0);
    runner->total += job->cases.count;
}

static bool past_deadline(const Runner *runner, double grace) {
    return runner->settings.deadline > 0 && clock_seconds() > runner->settings.deadline + grace;
}

static void deliver(Lane *lane, json_t *result) {
    Runner *runner = lane->runner;
    if (runner->error.kind != ERROR_NONE) {
        return;
    }
    /* The key comes first in the line, for people who read the file. */
    json_t *record =
        json_pack("{s:s,s:O,s:O,s:O*}", "type", "result", "case", json_object_get(result, "case"),
                  "target", json_object_get(lane->job.target, "id"), "library",
                  json_object_get(lane->job.library, "id"));
    json_object_update_missing(record, result);
    json_object_update_missing(record, lane->shared);
    if (lane->job.plant != NULL) {
        record_set_string(record, "plant", lane->job.plant);
    }
    runner->finished +=
        runner->settings.on_result(runner->settings.context, lane->tag, record, &runner->error);
    json_decref(record);
}

static bool is_overdue(const Runner *runner, const Batch *batch) {
    return past_deadline(runner, runner->settings.grace * (batch->stage == STAGE_FIRST ? 1 : 2));
}

static void deliver_unconfirmed(const Batch *batch) {
    record_set_string(batch->suspect, "context",
                      "the budget ended before it was run again in a fresh process");
    deliver(batch->lane, batch->suspect);
}

/* A replay runs a whole batch for the sake of one case. */
static bool awaits(const Batch *batch, const char *name) {
    const bool wanted = batch->suspect != NULL
                            ? string_equal(record_string(batch->suspect, "case", ""), name)
                            : name != NULL && list_contains(&batch->cases, name);
    return wanted && !list_contains(&batch->reported, name);
}

static void take_result(Batch *batch, json_t *result, bool needs_rerun) {
    const Runner *runner = batch->lane->runner;
    const char *name = record_string(result, "case", "");
    if (!awaits(batch, name)) {
        return;
    }
    list_add(&batch->reported, name);
    batch->fraction = 0;
    json_t *final =
        runner->settings.rerun && needs_rerun ? rerun_result(batch, result) : json_incref(result);
    if (final != NULL) {
        deliver(batch->lane, final);
        json_decref(final);
    }
}

static void on_message(void *owner, json_t *message) {
    Batch *batch = owner;
    Runner *runner = batch->lane->runner;
    const char *type = record_string(message, "type", "");
    if (string_equal(type, "result")) {
        if (!hindrance_spoiled(message, pool_chatter(runner->pool, batch), &batch->hindrance)) {
            batch->lane->station->strikes = 0;
            runner->hindrances.in_a_row = 0;
            take_result(batch, message, true);
        }
    } else if (string_equal(type, "progress")) {
        batch->fraction = fmin(fmax(record_number(message, "fraction", 0), 0), 1);
    } else if (string_equal(type, "shared")) {
        json_decref(batch->lane->shared);
        batch->lane->shared = json_incref(json_object_get(message, "keys"));
    } else if (string_equal(type, "unavailable")) {
        json_decref(batch->unavailable);
        batch->unavailable = json_incref(message);
    } else if (string_equal(type, "fatal") && runner->error.kind == ERROR_NONE) {
        error_set(&runner->error, ERROR_USAGE, "%s", record_string(message, "reason", ""));
    }
}

static json_t *result_of_ending(const char *name, const Ending *ending, double seconds) {
    const bool crashed = ending->kind == ENDING_CRASHED;
    json_t *result = result_new(name);
    record_set_string(result, "status", status_name(crashed ? STATUS_CRASH : STATUS_TIMEOUT));
    record_set_number(result, "seconds", round(seconds * 100) / 100);
    record_set_string(result, "kind", crashed ? "crash" : "hang");
    record_printf(result, "reason", "the worker %s", ending->description);
    record_set_string(result, "cause", ending->description);
    record_set_string(result, "phase", ending->phase);
    if (ending->excuse != NULL) {
        result_warn(result, crashed ? "crash" : "hang", "the worker %s; %s", ending->description,
                    record_string(ending->excuse, "reason", ""));
        json_object_set(result, "citation", json_object_get(ending->excuse, "citation"));
    }
    const size_t length = strlen(ending->chatter);
    if (length > 0) {
        record_set_string(result, "log",
                          ending->chatter + (length > LAST_WORDS ? length - LAST_WORDS : 0));
    }
    return result;
}

static void run_again(const Batch *batch) {
    add_cases(schedule_add_again(batch), &batch->cases, 0, batch->cases.count);
}

static void retire(Station *station, json_t *fate) {
    json_decref(station->retired);
    station->retired = fate;
}

static void retire_with_skips(Station *station, const Ending *ending) {
    json_t *fate = result_new("");
    result_skip(fate, "not run: the target was given up after a worker %s", ending->description);
    retire(station, fate);
}

static void on_failure_to_open(const Batch *batch, const Ending *ending) {
    Station *station = batch->lane->station;
    Runner *runner = batch->lane->runner;
    run_again(batch);
    if (station->running > 0) {
        station->limit = station->running; /* the device may have room for no more contexts */
        return;
    }
    /* Or for none beside an idle worker's, or another target's. OpenCL does not say so. */
    if (!schedule_is_exclusive(&runner->schedule, station)) {
        station->exclusive = true;
        return;
    }
    const bool unsupported = record_flag(batch->unavailable, "unsupported");
    const char *reason = record_string(batch->unavailable, "reason", "");
    if (++station->strikes < STRIKES_TO_OPEN && !unsupported) {
        return;
    }
    if (batch->unavailable != NULL &&
        hindrance_closed(batch->lane->job.target, reason, &runner->error)) {
        return;
    }
    if (batch->unavailable == NULL) {
        retire(station, result_of_ending("", ending, 0));
        return;
    }
    json_t *fate = result_new("");
    if (unsupported) {
        result_skip(fate, "%s", reason);
    } else {
        result_fail(fate, "error", cite("@manual/running#Statuses"),
                    "the device is listed but does not open: %s", reason);
        record_set_string(fate, "cause", PHASE_OPENING);
    }
    retire(station, fate);
}

static StringList awaited_cases(const Batch *batch) {
    StringList names = {0};
    for (size_t i = 0; i < batch->cases.count; i++) {
        if (awaits(batch, batch->cases.items[i])) {
            list_add(&names, batch->cases.items[i]);
        }
    }
    return names;
}

/* Lays a crash or hang on its case, if that can be told. */
static bool blame(Batch *batch, const StringList *awaited, const Ending *ending) {
    const bool announced = ending->name != NULL && list_contains(awaited, ending->name);
    if (!announced && awaited->count > 1) {
        return false;
    }
    json_t *result = result_of_ending(announced ? ending->name : awaited->items[0], ending,
                                      clock_seconds() - batch->started);
    /* A second wait would show nothing new if the first was alone in a fresh worker. */
    const bool hung_alone = ending->kind != ENDING_CRASHED && ending->was_fresh &&
                            batch->stage == STAGE_FIRST && batch->cases.count == 1 &&
                            !batch->lane->pacing.learns_from_hang;
    take_result(batch, result, !hung_alone && ending->kind != ENDING_UNKILLABLE);
    json_decref(result);
    return true;
}

/* Schedules again what a batch did not reach: in halves, if it ended for no one case's fault. */
static void carry_on(const Batch *batch, bool in_halves) {
    StringList awaited = awaited_cases(batch);
    const size_t middle = in_halves ? awaited.count / 2 : 0;
    if (middle < awaited.count) {
        add_cases(schedule_add_batch(batch->lane, STAGE_FIRST, true), &awaited, middle, SIZE_MAX);
    }
    if (middle > 0) {
        add_cases(schedule_add_batch(batch->lane, STAGE_FIRST, true), &awaited, 0, middle);
    }
    list_free(&awaited);
}

static void on_early_return(Batch *batch) {
    Runner *runner = batch->lane->runner;
    if (batch->suspect != NULL) {
        /* Another case of the replay retired the worker before this one's turn. */
        take_result(batch, batch->suspect, false);
    } else if (batch->reported.count > 0) {
        carry_on(batch, false);
    } else if (!past_deadline(runner, 0) && runner->error.kind == ERROR_NONE) {
        error_set(&runner->error, ERROR_SYSTEM, "internal error: no result came for %s",
                  batch->cases.items[0]);
    }
}

static void on_unfinished(Batch *batch, const StringList *awaited, const Ending *ending) {
    Station *station = batch->lane->station;
    const bool broke = ending->kind != ENDING_DONE;
    const bool opening =
        string_equal(ending->phase, PHASE_OPENING) || string_equal(ending->phase, PHASE_STARTING);
    if (ending->kind == ENDING_HINDERED || batch->hindrance.kind != ERROR_NONE) {
        Runner *runner = batch->lane->runner;
        hindrance_retry(&runner->hindrances, batch, awaited, ending, &runner->error);
    } else if (ending->kind == ENDING_UNKILLABLE) {
        Ending laid = *ending;
        laid.name = awaits(batch, ending->name) ? ending->name : awaited->items[0];
        blame(batch, awaited, &laid);
        retire_with_skips(station, ending);
        carry_on(batch, false);
    } else if (batch->unavailable != NULL || (broke && opening)) {
        on_failure_to_open(batch, ending);
    } else if (!broke) {
        on_early_return(batch);
    } else {
        const bool blamed = blame(batch, awaited, ending);
        if (!blamed && ending->kind == ENDING_HUNG && ++station->strikes >= STRIKES_TO_HANG) {
            retire(station, result_of_ending("", ending, 0));
        }
        carry_on(batch, !blamed);
    }
}

static void on_end(void *owner, const Ending *ending) {
    Batch *batch = owner;
    Lane *lane = batch->lane;
    Runner *runner = lane->runner;
    Batch **link = &runner->running;
    while (*link != batch) {
        link = &(*link)->next;
    }
    *link = batch->next;
    lane->running--;
    lane->station->confirming -= batch->confirms;
    lane->station->running--;
    lane->seconds_used += clock_seconds() - batch->started;
    if (runner->settings.on_chatter != NULL) {
        runner->settings.on_chatter(runner->settings.context, lane->tag, ending->chatter);
    }
    StringList awaited = awaited_cases(batch);
    if (awaited.count > 0 && ending->kind != ENDING_CANCELLED) {
        on_unfinished(batch, &awaited, ending);
    } else if (awaited.count > 0 && batch->suspect != NULL && is_overdue(runner, batch)) {
        deliver_unconfirmed(batch);
    }
    rerun_held(batch);
    list_free(&awaited);
    batch_free(batch);
}

json_t *runner_environment(const Job *job) {
    json_t *environment = json_object();
    json_object_update(environment,
                       json_object_get(json_object_get(job->target, "stack"), "environment"));
    json_object_update(environment, json_object_get(job->library, "environment"));
    json_object_update(environment, job->environment);
    return environment;
}

static json_t *request_for(const Runner *runner, const Batch *batch) {
    const uint32_t workers = schedule_concurrency(&runner->schedule, runner->pool);
    const uint32_t cores = parallel_cores();
    Job job = batch->lane->job; /* borrowed, so never freed */
    job.cases = batch->cases;
    job.threads = cores > workers ? cores / workers : 1;
    if (batch->stage == STAGE_APART) {
        job.only = (char *)record_string(batch->suspect, "case", "");
    }
    job.after_crash = batch->stage == STAGE_ALONE && status_of(batch->suspect) == STATUS_CRASH;
    job.after_hang = batch->stage == STAGE_ALONE && status_of(batch->suspect) == STATUS_TIMEOUT;
    if (batch->stage == STAGE_RECHECK) {
        job.inputs = json_object_get(batch->suspect, "recheck");
    }
    if (runner->settings.rerun && runner->settings.deadline > 0 && batch->stage == STAGE_FIRST) {
        const double left = fmax(runner->settings.deadline - clock_seconds(), 1e-3);
        job.deadline = runner->settings.deadline;
        job.case_seconds =
            left * fmin(workers / (double)runner_left_out(runner), 1 / (double)batch->cases.count);
    }
    return json_pack("{s:s,s:o}", "type", "job", "job", job_to_json(&job));
}

static void start(Runner *runner, Batch *batch) {
    Lane *lane = batch->lane;
    lane->station->running++;
    json_t *request = request_for(runner, batch);
    json_t *environment = runner_environment(&lane->job);
    const Assignment assignment = {
        .placement = {.stack = json_object_get(lane->job.target, "stack"),
                      .environment = environment,
                      .launcher = lane->job.launcher,
                      .binding = batch->confirms ? lane->binding_to_confirm : lane->binding,
                      .fresh = runner->settings.fresh ||
                               (batch->stage != STAGE_FIRST && !batch->confirms) ||
                               batch->hindrances > 0,
                      .gpu = lane->station->gpu,
                      .alone = schedule_is_exclusive(&runner->schedule, lane->station)},
        .request = request,
        .label = lane->station->id,
        .timeout = runner->settings.timeout > 0 ? runner->settings.timeout : lane->pacing.timeout,
        .patient = !(runner->settings.timeout > 0),
        .owner = batch,
        .on_message = on_message,
        .on_end = on_end,
    };
    if (pool_assign(runner->pool, &assignment, &runner->error)) {
        batch->started = clock_seconds();
        lane->running++;
        lane->station->confirming += batch->confirms;
        batch->next = runner->running;
        runner->running = batch;
    } else {
        lane->station->running--;
        batch_free(batch);
    }
    json_decref(environment);
    json_decref(request);
}

static void give_up(Batch *batch) {
    if (batch->suspect != NULL) {
        deliver(batch->lane, batch->suspect);
        return;
    }
    for (size_t i = 0; i < batch->cases.count; i++) {
        json_t *result = json_copy(batch->lane->station->retired);
        record_set_string(result, "case", batch->cases.items[i]);
        deliver(batch->lane, result);
        json_decref(result);
    }
}

/* A failure in hand is still run again for a while after the deadline, and is never lost. */
static void start_batches(Runner *runner) {
    const bool share_time = runner->settings.deadline > 0;
    while (runner->error.kind == ERROR_NONE && pool_busy(runner->pool) < pool_size(runner->pool)) {
        Batch *batch = schedule_take(&runner->schedule, runner->pool, share_time);
        if (batch == NULL) {
            return;
        }
        if (batch->lane->station->retired != NULL) {
            give_up(batch);
            batch_free(batch);
        } else if (batch->stage == STAGE_FIRST && past_deadline(runner, 0)) {
            batch_free(batch);
        } else if (batch->stage != STAGE_FIRST && is_overdue(runner, batch)) {
            deliver_unconfirmed(batch);
            batch_free(batch);
        } else {
            start(runner, batch);
        }
    }
}

static void cancel_overdue(Runner *runner) {
    for (Batch *batch = runner->running, *next = NULL; batch != NULL; batch = next) {
        next = batch->next;
        if (is_overdue(runner, batch)) {
            pool_cancel(runner->pool, batch);
        }
    }
}

static void show_progress(const Runner *runner) {
    double done = (double)runner->finished;
    for (const Batch *batch = runner->running; batch != NULL; batch = batch->next) {
        done += batch->fraction;
    }
    if (runner->settings.on_progress != NULL) {
        runner->settings.on_progress(runner->settings.context, done, runner->total);
    }
}

bool runner_run(Runner *runner, Error *error) {
    while (runner->error.kind == ERROR_NONE && pool_interruption() == 0) {
        cancel_overdue(runner);
        start_batches(runner);
        if (runner->settings.refill != NULL && !schedule_has_waiting(&runner->schedule) &&
            !past_deadline(runner, 0)) {
            runner->settings.refill(runner->settings.context, runner);
            start_batches(runner);
        }
        if (runner->running == NULL) {
            break;
        }
        /* A GPU's driver takes a tenth of a second to let go of each worker. */
        if (runner->settings.last && !schedule_has_waiting(&runner->schedule)) {
            pool_dismiss_idle(runner->pool);
        }
        pool_step(runner->pool);
        show_progress(runner);
    }
    pool_cancel(runner->pool, NULL);
    for (const Station *station = runner->schedule.stations; station != NULL;
         station = station->next) {
        if (station->exclusive) {
            pool_release_idle(runner->pool); /* a reproducer may need the GPU next */
        }
    }
    if (runner->error.kind == ERROR_NONE) {
        runner->error = runner->hindrances.set_aside;
    }
    if (runner->error.kind != ERROR_NONE) {
        *error = runner->error;
    }
    return runner->error.kind == ERROR_NONE;
}
