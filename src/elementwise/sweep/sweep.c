#include "elementwise/sweep/state.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/record.h"
#include "elementwise/search/search.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    /* Inputs with no model go to the judge one by one. For a costly function that could take days.
     */
    MOST_COSTLY_UNKNOWN = 1 << 24,
    COSTLY_MICROSECONDS = 10,
    SLOTS_A_TASK = 256,
};

void sweep_prepare(const CompiledCase *compiled) {
    const Job *job = compiled->harness->job;
    if (sweep_is_exhaustive(job, &compiled->operation) &&
        !record_flag(job->options, "compile-only") && device_pass_applies(compiled, &(Error){0})) {
        device_screen_start(compiled->harness->device,
                            device_screen_first_scope(&compiled->operation));
    }
}

void sweep_fit_ahead(const CompiledCase *compiled) {
    const uint32_t threads = job_threads(compiled->harness->job);
    IndexRun runs[2];
    const size_t run_count = plan_runs(compiled, runs);
    ScreenTable table;
    screen_table_build(&compiled->operation, runs, run_count, threads, &table);
    screen_table_free(&table);
}

static void sweep_open(Sweep *sweep, CompiledCase *compiled) {
    *sweep = (Sweep){.compiled = compiled,
                     .operation = &compiled->operation,
                     .device = compiled->harness->device,
                     .threads = job_threads(compiled->harness->job),
                     .simd = screen_simd()};
    IndexRun runs[2];
    const size_t run_count = plan_runs(compiled, runs);
    plan_slots(sweep, runs, run_count);
    screen_table_build(sweep->operation, runs, run_count, sweep->threads, &sweep->table);
    sweep->scratches = memory_zeroed(sweep->threads, sizeof *sweep->scratches);
    for (uint32_t thread = 0; thread < sweep->threads; thread++) {
        sweep->scratches[thread].expected = memory_zeroed(sweep->operation->expected_size + 1, 1);
    }
}

static void sweep_close(Sweep *sweep) {
    for (uint32_t thread = 0; thread < sweep->threads; thread++) {
        free(sweep->scratches[thread].expected);
    }
    free(sweep->scratches);
    free(sweep->blocks);
    free(sweep->summaries);
    free(sweep->counted);
    screen_table_free(&sweep->table);
}

static void count_summaries(void *context, size_t task, uint32_t thread) {
    Sweep *sweep = context;
    for (size_t slot = task * SLOTS_A_TASK;
         slot < sweep->slot_count && slot < (task + 1) * SLOTS_A_TASK; slot++) {
        count_summary(sweep, &sweep->scratches[thread], slot);
    }
}

/* Returns true in `trusted` if the device's summaries are counted. */
static bool try_device(Sweep *sweep, const Items *audited, bool *trusted, json_t *remarks,
                       Error *error) {
    Error distrust = {0};
    const bool has_models = sweep->table.unknown < (uint64_t)sweep->slot_count * SCREEN_BLOCK / 2;
    const bool applies = device_pass_applies(sweep->compiled, &distrust) &&
                         (has_models || sweep->operation->operand_count == 1);
    const bool ran = !applies || device_pass_run(sweep, audited, &distrust, error);
    *trusted = ran && applies && distrust.kind == ERROR_NONE;
    if (*trusted) {
        parallel_for((sweep->slot_count + SLOTS_A_TASK - 1) / SLOTS_A_TASK, sweep->threads,
                     count_summaries, sweep);
    }
    free(sweep->lists); /* the host's own summaries have none */
    sweep->lists = NULL;
    if (distrust.kind != ERROR_NONE) {
        record_append(remarks, "details", "judged on the host: %s", distrust.message);
    }
    return ran;
}

/* Notes the seconds since the last lap. */
static void lap(json_t *remarks, const char *phase, double *start) {
    const double now = clock_seconds();
    if (json_object_get(remarks, "phases") == NULL) {
        json_object_set_new(remarks, "phases", json_object());
    }
    record_set_number(json_object_get(remarks, "phases"), phase,
                      (double)(uint64_t)((now - *start) * 1e4) / 1e4);
    *start = now;
}

static bool count_everything(Sweep *sweep, const Items *audited, json_t *remarks, Error *error) {
    double start = clock_seconds();
    bool on_device = false;
    if (!try_device(sweep, audited, &on_device, remarks, error)) {
        return false;
    }
    lap(remarks, "device", &start);
    record_set_string(remarks, "judge", on_device ? "device" : "host");
    atomic_size_t changed = 0;
    Items left = plan_items(sweep, sweep->counted, false);
    bool ran = host_visit(sweep, &left, count_block, on_device ? &changed : NULL, error);
    free(left.numbers);
    lap(remarks, "host", &start);
    ran = ran && worst_confirm(sweep, error) && furthest_confirm(sweep, error);
    lap(remarks, "worst", &start);
    if (atomic_load(&changed) != 0) {
        record_append(remarks, "details", "%zu blocks of %d inputs gave other bits in a second run",
                      atomic_load(&changed), SCREEN_BLOCK);
    }
    return ran;
}

static void gather(const Sweep *sweep, Tally *swept, json_t *remarks) {
    size_t counted = 0;
    for (size_t slot = 0; slot < sweep->slot_count; slot++) {
        counted += sweep->counted[slot];
    }
    for (uint32_t thread = 0; thread < sweep->threads; thread++) {
        tally_merge(swept, sweep->operation, &sweep->scratches[thread].tally);
    }
    swept->exhaustive = counted == sweep->slot_count;
    if (!swept->exhaustive) {
        record_append(remarks, "details", "--budget ended the sweep after %.1f%% of the inputs",
                      100.0 * (double)counted / (double)sweep->slot_count);
    }
}

/* If the table is not fit for use, `distrust` says why and nothing is swept. */
static bool sweep_all(CompiledCase *compiled, Tally *swept, json_t *remarks, Error *distrust,
                      Error *error) {
    double start = clock_seconds();
    Sweep sweep;
    sweep_open(&sweep, compiled);
    lap(remarks, "table", &start);
    char *name = string_printf(SWEEP_KERNEL_NAME, compiled->entry);
    sweep.kernel = sweep.device->api->kernel(sweep.device, compiled->program, name, error);
    free(name);
    Items audited = audit_items(&sweep);
    bool ran = sweep.kernel != NULL && audit_table(&sweep, &audited, distrust, error);
    lap(remarks, "audit", &start);
    if (sweep.table.unknown > MOST_COSTLY_UNKNOWN &&
        compiled->operation.cost >= COSTLY_MICROSECONDS) {
        error_set(distrust, ERROR_UNSUPPORTED, "no model fits %" PRIu64 " inputs",
                  sweep.table.unknown);
    }
    if (ran && distrust->kind == ERROR_NONE) {
        ran = count_everything(&sweep, &audited, remarks, error);
        gather(&sweep, swept, remarks);
    }
    free(audited.numbers);
    sweep_close(&sweep);
    return ran;
}

bool sweep_run(CompiledCase *compiled, const Tally *sampled, Tally *swept, json_t *remarks,
               Error *error) {
    if (sweep_is_exhaustive(compiled->harness->job, &compiled->operation)) {
        Error distrust = {0};
        if (!sweep_all(compiled, swept, remarks, &distrust, error)) {
            return false;
        }
        if (distrust.kind == ERROR_NONE) {
            return true;
        }
        record_append(remarks, "details", "searched, not swept: %s", distrust.message);
    }
    return search_run(compiled, sampled, swept, remarks, error);
}
