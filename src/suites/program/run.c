/* Runs a job's programs together. One that goes wrong is run again alone, and then shrunk. */

#include "suites/program/suite.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/record.h"
#include "elementwise/operation.h"
#include "harness/batches.h"
#include "harness/runs.h"
#include "suites/program/shared_kernel.h"
#include "suites/program/shrink.h"

#include <math.h>
#include <stdlib.h>

enum { KERNELS_TO_A_COMPILE = 8 };

/* For all of a job's failures, so that a broken stack does not hold up the run. */
static const double seconds_to_shrink[TIER_COUNT] = {15, 120, 120};

typedef struct {
    Harness *harness;
    Batches *batches;
    ArrayBuffers buffers;
    Printing printing;
    double seconds_to_shrink;
} JobRun;

typedef struct Entry {
    JobRun *job;
    const char *name;
    BoundProgram bound;
    Expected expected;

    /* Its place in what was last compiled. */
    size_t count, index;
    struct Entry *first_of_kernel;
    bool kernel_blamed; /* kept by the kernel's first: a wrong shared kernel is one finding */

    Program *program; /* that has it as a kernel of its own */
    Outputs outputs;
    Mismatch latest, shown;
} Entry;

static Entry *entry_of(const BatchedCase *batched) {
    return batched->own;
}

static bool shares_a_kernel(const Entry *entry) {
    return entry->count > 1 && !entry->bound.tree.needs_groups;
}

static const Tree **trees_of(BatchedCase *const *members, size_t count) {
    const Tree **trees = memory_zeroed(count, sizeof(Tree *));
    for (size_t i = 0; i < count; i++) {
        trees[i] = &entry_of(members[i])->bound.tree;
    }
    return trees;
}

static bool has_room(BatchedCase *const *members, size_t count, const BatchedCase *another) {
    const Entry *first = entry_of(members[0]);
    const Tree *tree = &entry_of(another)->bound.tree;
    if (tree->needs_groups) {
        const size_t scale =
            target_has(first->job->harness->job->target, HAS_SLOW_COMPILER) ? 8 : 1;
        return first->bound.tree.needs_groups && count < scale * KERNELS_TO_A_COMPILE;
    }
    return !first->bound.tree.needs_groups && count < PROGRAMS_TO_A_COMPILE &&
           grid_items(&tree->grid) == grid_items(&first->bound.tree.grid);
}

static void print_program(Text *source, BatchedCase *const *members, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Entry *entry = entry_of(members[i]);
        entry->count = count;
        entry->index = i;
    }
    const Entry *first = entry_of(members[0]);
    const Tree **trees = trees_of(members, count);
    (shares_a_kernel(first) ? print_shared_kernels : print_kernels)(source, trees, count,
                                                                    &first->job->printing);
    free((void *)trees);
}

/* One launch serves every program of the kernel, which starts at member `first`. */
static bool launch_kernel(Program *program, BatchedCase *const *members, size_t first, size_t count,
                          Error *error) {
    Entry *leader = entry_of(members[first]);
    JobRun *job = leader->job;
    const Tree **trees = trees_of(members + first, count);
    Outputs *outputs = memory_zeroed(count, sizeof *outputs);
    harness_announce(job->harness, NULL, "running");
    const bool ok = launch_shared(job->harness->device, &job->buffers, program, first, trees, count,
                                  outputs, error);
    for (size_t i = 0; i < count; i++) {
        Entry *entry = entry_of(members[first + i]);
        program_outputs_free(&entry->outputs); /* from before its batch was halved */
        entry->outputs = outputs[i];
        entry->first_of_kernel = leader;
    }
    free(outputs);
    free((void *)trees);
    return ok;
}

/* As part of the build, a launch that fails has the batch halved. */
static bool launch_together(Program *program, BatchedCase *const *members, size_t count,
                            Error *error) {
    const Entry *entry = entry_of(members[0]);
    const size_t size = shared_kernel_size(entry->job->harness->job->target);
    bool ok = true;
    for (size_t first = 0; ok && shares_a_kernel(entry) && first < count; first += size) {
        ok = launch_kernel(program, members, first, count - first < size ? count - first : size,
                           error);
    }
    return ok;
}

static bool run_once(void *context, bool clean, RunVerdict *verdict, Error *error) {
    (void)clean;
    Entry *entry = context;
    JobRun *job = entry->job;
    batches_announce(job->batches, entry->name, "running");
    if (!launch_alone(job->harness->device, &job->buffers, entry->program, entry->index,
                      &entry->bound.tree, &entry->outputs, error)) {
        return false;
    }
    entry->latest = program_check(&entry->bound.tree, &entry->expected, &entry->outputs);
    verdict->status = entry->latest.kind != NULL ? STATUS_FAIL : STATUS_PASS;
    return true;
}

static void show_latest(void *context) {
    Entry *entry = context;
    entry->shown = entry->latest;
}

static bool run_alone(Entry *entry, Program *batched, Runs *runs, Text *log, Error *error) {
    Device *device = entry->job->harness->device;
    const bool compiles = shares_a_kernel(entry);
    entry->program = batched;
    if (compiles) {
        Text source = {0};
        print_kernels(&source, &(const Tree *){&entry->bound.tree}, 1, &entry->job->printing);
        batches_announce(entry->job->batches, entry->name, "compiling");
        entry->program = device->api->compile(device, source.data, &entry->bound.build, log, error);
        entry->index = 0;
        text_free(&source);
    }
    const bool ok = entry->program != NULL && runs_repeat(runs, error);
    if (compiles && ok) {
        device->api->release_program(device, entry->program);
    }
    return ok;
}

static double shrinking_deadline(const JobRun *run) {
    const Job *job = run->harness->job;
    const double asked = record_number(job->inputs, "shrink", 0);
    /* If a smaller form ended the last worker, the program's own failure must still come out. */
    const bool unasked = job->inputs == NULL && job->plant == NULL && !job->after_crash &&
                         !job->after_hang && !record_flag(job->options, "no-shrink") &&
                         !target_has(job->target, HAS_SLOW_COMPILER);
    const double end = clock_seconds() + (unasked ? run->seconds_to_shrink : asked);
    return job->deadline > 0 ? fmin(end, job->deadline) : end;
}

/* Adds the simplest form of the failure that there is time to find. */
static void shrink_and_record(Entry *entry, json_t *result) {
    JobRun *run = entry->job;
    const json_t *given = json_object_get(run->harness->job->inputs, "edits");
    Shrinking shrinking = {run->harness,
                           &run->buffers,
                           &run->printing,
                           entry->name,
                           shrinking_deadline(run),
                           &entry->bound,
                           &entry->shown,
                           given != NULL ? json_deep_copy(given) : json_array()};
    expected_free(&entry->expected, &entry->bound.tree);
    const double start = clock_seconds();
    const bool finished =
        shrink_failure(&shrinking) || record_flag(run->harness->job->inputs, "shrunk");
    run->seconds_to_shrink -= clock_seconds() - start;
    run->harness->retiring |= shrinking.error.kind != ERROR_NONE;

    const Tree *tree = &entry->bound.tree;
    json_object_set_new(result, "recheck",
                        json_pack("{s:o,s:b}", "edits", shrinking.edits, "shrunk", finished));
    mismatch_describe(&entry->shown, tree, result);
    if (!finished) {
        record_printf(result, "cause", "program.%s, not shrunk",
                      family_names[entry->bound.test.family]);
        return;
    }
    char *shape = tree_shape(tree);
    record_set_string(result, "shape", shape);
    record_set_string(result, "cause", shape);
    free(shape);
    Text kernel = {0};
    tree_kernel_print(&kernel, tree, &run->printing);
    record_set_string(result, "kernel", kernel.data);
    record_set_count(result, "group_size", grid_group_size(&tree->grid));
    text_free(&kernel);
}

static void record_failure(const Entry *entry, const Error *error, json_t *result) {
    const Mismatch *mismatch = &entry->shown;
    const Citation *citation =
        program_citation(&entry->bound.tree, operation_dialect(entry->job->harness->job));
    if (error->kind == ERROR_BUILD) {
        result_fail(result, "build", citation, "a valid program must build: %s", error->message);
    } else if (mismatch->stray.array != NULL) {
        result_fail(result, mismatch->kind, citation,
                    "the program writes only to its outputs, and the kernel wrote %s an array",
                    mismatch->stray.where);
    } else {
        result_fail(result, mismatch->kind, citation,
                    "a program with no undefined behaviour and no race must give the values that "
                    "its language defines");
    }
}

/* NULL for an error that is the harness's to report. */
static json_t *run_case(BatchedCase *batched) {
    Entry *entry = batched->own;
    Error *error = &batched->error;
    const Tree *tree = &entry->bound.tree;
    if (error->kind == ERROR_NONE &&
        !expected_make(&entry->expected, tree, entry->bound.freedoms, 0)) {
        error_set(error, ERROR_SYSTEM, "internal error: %s has %s", entry->name,
                  entry->expected.evaluations[0].undefined);
    }
    Runs runs = {
        .harness = entry->job->harness, .context = entry, .run = run_once, .show = show_latest};
    Mismatch together = {0};
    Text log = {0};
    text_append(&log, batched->log != NULL ? batched->log : "");
    if (error->kind == ERROR_NONE && shares_a_kernel(entry)) {
        entry->shown = together = program_check(tree, &entry->expected, &entry->outputs);
    }
    if (error->kind == ERROR_NONE &&
        (!shares_a_kernel(entry) || together.kind != NULL || runs.harness->job->repeat > 1)) {
        run_alone(entry, batched->program, &runs, &log, error);
    }
    json_t *result =
        error->kind == ERROR_NONE || error->kind == ERROR_BUILD ? result_new(entry->name) : NULL;
    const bool fails_alone = runs.counts.failed_runs > 0 || error->kind == ERROR_BUILD;
    if (error->kind == ERROR_BUILD) {
        entry->shown = (Mismatch){.kind = "build"};
        record_printf(result, "log", "%.8000s", text_string(&log));
    } else if (!fails_alone && together.kind != NULL && entry->first_of_kernel->kernel_blamed) {
        entry->shown = entry->latest;
    } else if (!fails_alone && together.kind != NULL) {
        entry->first_of_kernel->kernel_blamed = true;
        entry->shown = together; /* the runner tries it alone, and then in this batch again */
        mismatch_describe(&together, tree, result);
        record_set_string(result, "cause", "a kernel of many programs");
    } else if (runs.counts.runs > 0 && result != NULL) {
        run_counts_report(&runs.counts, "unrepeatable", result);
    }
    text_free(&log);
    if (result == NULL) {
        return NULL;
    }
    record_set_count(result, "inputs", entry->shown.judged);
    if (entry->shown.kind != NULL) {
        record_set_count(result, "failures", entry->shown.wrong);
        record_failure(entry, error, result);
    }
    if (fails_alone) {
        shrink_and_record(entry, result);
    }
    return result;
}

static Misprint planted_misprint(Harness *harness) {
    return harness_planted(harness, "program-dropped-barrier")       ? MISPRINT_NO_BARRIER
           : harness_planted(harness, "program-lost-sign-extension") ? MISPRINT_NO_SIGN_EXTENSION
                                                                     : MISPRINT_NONE;
}

void program_run(Harness *harness) {
    static const BatchRules rules = {
        .print = print_program, .has_room = has_room, .load = launch_together};
    const Job *job = harness->job;
    const size_t count = job->cases.count;
    JobRun run = {harness, .printing = {job, planted_misprint(harness)},
                  .seconds_to_shrink = seconds_to_shrink[job->tier]};
    Entry *entries = memory_zeroed(count, sizeof *entries);
    BatchedCase *cases = memory_zeroed(count, sizeof *cases);
    for (size_t i = 0; i < count; i++) {
        Entry *entry = &entries[i];
        Error error = {0};
        *entry = (Entry){&run, job->cases.items[i]};
        const bool bound = program_bind(entry->name, job, json_object_get(job->inputs, "edits"),
                                        &entry->bound, &error);
        cases[i] = (BatchedCase){entry->name, entry, entry->bound.build,
                                 .error = bound ? (Error){0} : error};
    }
    run.batches = batches_plan(harness, &rules, cases, count);
    for (BatchedCase *next; (next = batches_next(run.batches)) != NULL;) {
        batches_report(run.batches, next, run_case(next));
        expected_free(&entry_of(next)->expected, &entry_of(next)->bound.tree);
    }
    batches_free(run.batches);
    array_buffers_free(&run.buffers, harness->device);
    for (size_t i = 0; i < count; i++) {
        program_outputs_free(&entries[i].outputs);
        tree_free(&entries[i].bound.tree);
    }
    free(cases);
    free(entries);
}
