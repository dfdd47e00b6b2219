#include "harness/batches.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/record.h"
#include "devices/backend.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct Batch {
    const Batches *owner;
    Batch *next;
    BatchedCase **members;
    size_t count;
    size_t waiting; /* members that still need the program */
    bool built;     /* each member has the program, an error or another batch */

    atomic_bool attempted; /* the rest is the compiling thread's until then */
    Program *program;
    Text log;
    StringList own_logs; /* of the members that the log names */
    Error error;
    double seconds;
};

struct Batches {
    Harness *harness;
    BatchRules rules;
    bool compile_only;
    BatchedCase *next_case, *end;
    double case_start;
    Batch *first; /* in the order in which they were made */
    Batch *ahead; /* what the second thread is compiling, until it is joined */
    pthread_t thread;
};

static Batch *new_batch(Batches *batches) {
    Batch **last = &batches->first;
    while (*last != NULL) {
        last = &(*last)->next;
    }
    *last = memory_zeroed(1, sizeof **last);
    (*last)->owner = batches;
    return *last;
}

static void add_member(Batch *batch, BatchedCase *batched) {
    batch->members = memory_resize(batch->members, batch->count + 1, sizeof(BatchedCase *));
    batch->members[batch->count++] = batched;
    batch->waiting++;
    batched->batch = batch;
}

static bool same_build(const BuildOptions *left, const BuildOptions *right) {
    return left->unoptimized == right->unoptimized && left->fast == right->fast &&
           left->flush == right->flush && left->compiler == right->compiler &&
           left->assembler == right->assembler && string_equal(left->flags, right->flags);
}

static bool has_room(const BatchRules *rules, const Batch *batch, const BatchedCase *batched) {
    return (rules->most_cases == 0 || batch->count < rules->most_cases) &&
           same_build(&batch->members[0]->build, &batched->build) &&
           (rules->has_room == NULL || rules->has_room(batch->members, batch->count, batched));
}

static void place_cases(Batches *batches, bool last) {
    for (BatchedCase *batched = batches->next_case; batched < batches->end; batched++) {
        if (batched->error.kind == ERROR_NONE && batched->goes_last == last) {
            Batch *batch = batches->first;
            while (batch != NULL && !has_room(&batches->rules, batch, batched)) {
                batch = batch->next;
            }
            add_member(batch != NULL ? batch : new_batch(batches), batched);
        }
    }
}

Batches *batches_plan(Harness *harness, const BatchRules *rules, BatchedCase *cases, size_t count) {
    Batches *batches = memory_zeroed(1, sizeof *batches);
    *batches = (Batches){.harness = harness,
                         .rules = *rules,
                         .compile_only = record_flag(harness->job->options, "compile-only"),
                         .next_case = cases,
                         .end = cases + count};
    place_cases(batches, false);
    place_cases(batches, true);
    return batches;
}

static void *compile(void *argument) {
    Batch *batch = argument;
    Device *device = batch->owner->harness->device;
    Text source = {0};
    parallel_reset_float_mode();
    batch->owner->rules.print(&source, batch->members, batch->count);
    const double start = clock_seconds();
    batch->program = device->api->compile(device, text_string(&source), &batch->members[0]->build,
                                          &batch->log, &batch->error);
    parallel_reset_float_mode();
    text_free(&source);
    batch->seconds = clock_seconds() - start;
    atomic_store(&batch->attempted, true);
    return NULL;
}

bool batches_busy(const Batches *batches) {
    return batches->ahead != NULL && !atomic_load(&batches->ahead->attempted);
}

void batches_announce(const Batches *batches, const char *name, const char *phase) {
    harness_announce(batches->harness, batches_busy(batches) ? NULL : name, phase);
}

/* Waits for the second thread, and then frees the batches that are done with, or all. Not sooner:
 * a driver may hold up a release for as long as it is compiling. */
static void join_and_release(Batches *batches, bool all) {
    if (batches->ahead != NULL) {
        pthread_join(batches->thread, NULL);
        batches->ahead = NULL;
    }
    Device *device = batches->harness->device;
    for (Batch **link = &batches->first; *link != NULL;) {
        Batch *batch = *link;
        if (!all && batch->waiting > 0) {
            link = &batch->next;
            continue;
        }
        if (batch->program != NULL && !harness_retiring(batches->harness)) {
            device->api->release_program(device, batch->program);
        }
        *link = batch->next;
        text_free(&batch->log);
        list_free(&batch->own_logs);
        free(batch->members);
        free(batch);
    }
}

static void compile_ahead(Batches *batches) {
    const Job *job = batches->harness->job;
    if (job->threads < 2 || job->only != NULL || batches->compile_only || batches_busy(batches)) {
        return;
    }
    Batch *batch = batches->first;
    while (batch != NULL && atomic_load(&batch->attempted)) {
        batch = batch->next;
    }
    if (batch != NULL) {
        harness_announce(batches->harness, NULL, "compiling");
        join_and_release(batches, false);
        batches->ahead = parallel_start_compiler(&batches->thread, compile, batch) ? batch : NULL;
    }
}

static bool load(const Batches *batches, Batch *batch) {
    if (batch->program == NULL || batches->compile_only || batches->rules.load == NULL) {
        return batch->program != NULL;
    }
    const double start = clock_seconds();
    const bool loaded =
        batches->rules.load(batch->program, batch->members, batch->count, &batch->error);
    batch->seconds += clock_seconds() - start;
    return loaded;
}

static void halve(Batches *batches, Batch *batch) {
    Batch *front = new_batch(batches);
    Batch *back = new_batch(batches);
    for (size_t i = 0; i < batch->count; i++) {
        add_member(2 * i < batch->count ? front : back, batch->members[i]);
    }
    batch->waiting = 0;
}

/* The errors that start with "NAME(1)" or "NAME:1". */
static void errors_of(const StringList *lines, const char *name, Text *errors) {
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        const char *rest = string_starts_with(line, name) ? line + strlen(name) : "";
        if ((*rest == '(' || *rest == ':') && strstr(rest, ": error") != NULL) {
            text_printf(errors, "%s\n", line);
        }
    }
}

/* Fails the members that the log names, and gives the rest a new batch. False if it names none. */
static bool fail_named(Batches *batches, Batch *batch) {
    StringList lines = {0};
    list_split(&lines, text_string(&batch->log), "\n");
    for (size_t i = 0; batch->error.kind == ERROR_BUILD && i < batch->count; i++) {
        BatchedCase *member = batch->members[i];
        Text errors = {0};
        errors_of(&lines, member->name, &errors);
        if (errors.length > 0) {
            list_add(&batch->own_logs, text_string(&errors));
            member->log = batch->own_logs.items[batch->own_logs.count - 1];
            backend_build_failed(&member->error, "the compiler", member->log);
        }
        text_free(&errors);
    }
    list_free(&lines);
    Batch *rest = NULL;
    for (size_t i = 0; batch->own_logs.count > 0 && i < batch->count; i++) {
        if (batch->members[i]->log == NULL) {
            rest = rest != NULL ? rest : new_batch(batches);
            add_member(rest, batch->members[i]);
            batch->waiting--;
        }
    }
    return batch->own_logs.count > 0;
}

static void build_or_halve(Batches *batches, Batch *batch) {
    const bool alone = batch->count == 1 && (!batches_busy(batches) || batches->ahead == batch);
    harness_announce(batches->harness, alone ? batch->members[0]->name : NULL, "compiling");
    if (!atomic_load(&batch->attempted)) {
        join_and_release(batches, false); /* one compile at a time */
    }
    if (!atomic_load(&batch->attempted)) {
        compile(batch);
    }
    const bool loaded = load(batches, batch);
    const bool one_case_may_be_at_fault =
        batch->error.kind == ERROR_BUILD || batch->error.kind == ERROR_DEVICE;
    if (!loaded && batch->count > 1 && one_case_may_be_at_fault && !fail_named(batches, batch)) {
        halve(batches, batch);
    }
    for (size_t i = 0; i < batch->count; i++) {
        BatchedCase *member = batch->members[i];
        member->build_seconds += batch->seconds / (double)batch->count;
        if (loaded) {
            member->program = batch->program;
        } else if (member->batch == batch && member->log == NULL) {
            member->error = batch->error;
            member->log = text_string(&batch->log);
        }
    }
    batch->built = true;
}

BatchedCase *batches_next(Batches *batches) {
    while (batches->next_case < batches->end && !harness_retiring(batches->harness)) {
        BatchedCase *batched = batches->next_case++;
        if (!harness_runs(batches->harness, batched->name)) {
            continue;
        }
        while (batched->batch != NULL && !batched->batch->built) {
            build_or_halve(batches, batched->batch);
        }
        batches->case_start = clock_seconds();
        if (batched->error.kind != ERROR_NONE) {
            return batched;
        }
        if (!batches->compile_only) {
            compile_ahead(batches);
            return batched;
        }
        json_t *result = result_new(batched->name);
        record_set_string(result, "status", status_name(STATUS_COMPILED));
        batches_report(batches, batched, result);
    }
    return NULL;
}

void batches_report(Batches *batches, BatchedCase *batched, json_t *result) {
    if (result != NULL) {
        record_set_number(result, "seconds",
                          batched->build_seconds + clock_seconds() - batches->case_start);
        harness_report(batches->harness, result);
    } else if (batched->definition != NULL) {
        harness_report_cited_error(batches->harness, batched->name, &batched->error, batched->log,
                                   batched->definition);
    } else {
        harness_report_error(batches->harness, batched->name, &batched->error, batched->log);
    }
    if (batched->batch != NULL) {
        batched->batch->waiting--;
    }
}

void batches_free(Batches *batches) {
    join_and_release(batches, true);
    free(batches);
}
