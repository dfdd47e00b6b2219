#include "elementwise/engine.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/record.h"
#include "elementwise/inputs.h"
#include "elementwise/judging.h"
#include "elementwise/lookahead.h"
#include "elementwise/prepare.h"
#include "elementwise/programs.h"
#include "elementwise/sample_record.h"
#include "elementwise/sweep/sweep.h"
#include "harness/runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double SLOW_CALL_SECONDS = 0.02; /* far more than any launch costs */

/* What the runs of one case came to. */
typedef struct {
    Tally tally; /* of the first run that failed, or else the first */
    json_t *values;
    json_t *too_slow; /* the result, in place of all the rest */
    json_t *remarks;  /* the sweep's own keys */
    RunCounts counts;
} CaseOutcome;

/* The runs of one case on one set of lanes. */
typedef struct {
    CompiledCase *compiled;
    const Lanes *lanes;
    const void *expected;
    Outputs outputs; /* of the latest run, as are the tally and the values */
    Tally tally;
    json_t *values;
    CaseOutcome *outcome;
} Series;

Pacing elementwise_pacing(const Job *job) {
    const bool slow_compiler = target_has(job->target, HAS_SLOW_COMPILER);
    if (job->tier == TIER_FULL && !record_flag(job->options, "compile-only")) {
        /* A sweep keeps every core busy by itself. One on a GPU leaves gaps for a few more,
         * of which the first also builds the screen. */
        const bool gpu = target_has(job->target, HAS_GPU);
        return gpu ? (Pacing){.batch = 3, .first_batch = 1, .workers = 4, .timeout = 300}
                   : (Pacing){.batch = 16, .workers = 1, .timeout = 300};
    }
    if (slow_compiler) {
        return (Pacing){
            .batch = job->tier == TIER_QUICK ? 768 : 2048, .timeout = 900, .shared_reruns = true};
    }
    /* A GPU's host has many cores, which smaller jobs keep busy to the end. */
    return (Pacing){.batch = target_has(job->target, HAS_GPU) ? 64 : 128,
                    .timeout = 180,
                    .learns_from_hang = true};
}

static json_t *values_record(const CompiledCase *compiled, const Lanes *lanes,
                             const Outputs *outputs, const Verdict *verdicts) {
    const Operation *operation = &compiled->operation;
    json_t *values = json_array();
    for (size_t lane = 0; lane < lanes->count; lane++) {
        json_array_append_new(values,
                              value_record(operation, lanes_row(lanes, lane),
                                           outputs->results + lane * operation->result_count,
                                           &verdicts[lane]));
    }
    return values;
}

/* The outputs of the work-item that fared worst, the first among equals. They stay `outputs`'s. */
static Outputs worst_copy(const CompiledCase *compiled, const Lanes *lanes, const void *expected,
                          const Outputs *outputs) {
    const Operation *operation = &compiled->operation;
    Verdict *verdicts = memory_zeroed(lanes->count, sizeof *verdicts);
    Tally unused = {0};
    judging_tally(compiled, lanes, expected, outputs, &unused, verdicts);
    size_t worst = 0;
    for (size_t lane = 0; lane < lanes->count; lane++) {
        const Outcome outcome = verdicts[lane].outcome;
        worst = outcome > OUTCOME_GOOD && outcome > verdicts[worst].outcome ? lane : worst;
    }
    free(verdicts);
    const size_t first = worst - worst % operation->width;
    return (Outputs){outputs->results + first * operation->result_count, outputs->marks + first};
}

static bool has_lone_input(const CompiledCase *compiled) {
    return json_array_size(compiled->harness->job->inputs) == 1;
}

static void judge_run(Series *series) {
    const CompiledCase *compiled = series->compiled;
    Lanes lanes = *series->lanes;
    Outputs outputs = series->outputs;
    const bool lone = has_lone_input(compiled);
    if (lone) {
        outputs = worst_copy(compiled, &lanes, series->expected, &outputs);
        lanes.count = compiled->operation.width;
    }
    Verdict verdicts[LANES_MAX];
    series->tally = (Tally){0};
    judging_tally(compiled, &lanes, series->expected, &outputs, &series->tally,
                  lone ? verdicts : NULL);
    json_decref(series->values);
    series->values = lone ? values_record(compiled, &lanes, &outputs, verdicts) : NULL;
}

static bool same_outputs(const Outputs *left, const Outputs *right, size_t lanes, size_t results) {
    return memcmp(left->results, right->results, lanes * results * sizeof *left->results) == 0 &&
           memcmp(left->marks, right->marks, lanes) == 0;
}

/* A run with the bits of the one before has its verdict too. */
static bool run_once(void *context, bool clean, RunVerdict *verdict, Error *error) {
    (void)clean;
    Series *series = context;
    Outputs previous = series->outputs;
    series->outputs = (Outputs){0};
    const bool ran = execute_lanes(series->compiled, series->lanes, &series->outputs, error);
    if (ran && (previous.results == NULL ||
                !same_outputs(&series->outputs, &previous, series->lanes->count,
                              series->compiled->operation.result_count))) {
        judge_run(series);
    }
    outputs_free(&previous);
    verdict->status = tally_count(&series->tally, OUTCOME_BAD) != 0 ? STATUS_FAIL : STATUS_PASS;
    verdict->digest = series->tally.digest;
    return ran;
}

static void show_run(void *context) {
    const Series *series = context;
    series->outcome->tally = series->tally;
    json_decref(series->outcome->values);
    series->outcome->values = json_incref(series->values);
}

static bool run_repeatedly(CompiledCase *compiled, const Lanes *lanes, const void *expected,
                           CaseOutcome *outcome, Error *error) {
    Series series = {
        .compiled = compiled, .lanes = lanes, .expected = expected, .outcome = outcome};
    Runs runs = {
        .harness = compiled->harness, .context = &series, .run = run_once, .show = show_run};
    const bool ran = runs_repeat(&runs, error);
    outcome->counts = runs.counts;
    outputs_free(&series.outputs);
    json_decref(series.values);
    return ran;
}

static bool run_sweep(CompiledCase *compiled, CaseOutcome *outcome, Error *error) {
    Tally swept = {0};
    outcome->remarks = json_object();
    if (!sweep_run(compiled, &outcome->tally, &swept, outcome->remarks, error)) {
        return false;
    }
    const bool sweep_failed = tally_count(&swept, OUTCOME_BAD) != 0;
    /* A fault that needs mixed lanes, or that comes and goes, may show in the sample alone. */
    if (swept.exhaustive && (sweep_failed || outcome->counts.failed_runs == 0)) {
        outcome->tally = swept;
    } else {
        tally_merge(&outcome->tally, &compiled->operation, &swept);
    }
    outcome->counts.failed_runs = sweep_failed ? outcome->counts.runs : outcome->counts.failed_runs;
    return true;
}

/* A sweep compiles beside its launches, and the user's code may take any time. */
static bool launches_are_brief(const CompiledCase *compiled) {
    const Job *job = compiled->harness->job;
    return job->tier != TIER_FULL && compiled->user_code == NULL &&
           !target_has(job->target, HAS_SLOW_LAUNCH) && !target_has(job->target, HAS_SLOW_COMPILER);
}

/* A launch that did not return in time may only have been slow. One work-item at a time, it is
 * then seen to go on, where a hang would stop it again. */
static bool probe_speed(CompiledCase *compiled, const Lanes *lanes, CaseOutcome *outcome,
                        Error *error) {
    const Operation *operation = &compiled->operation;
    double total = 0, longest = 0;
    uint32_t order[LANES_MAX];
    uint64_t item[LANES_MAX * OPERANDS_MAX];
    bool ran = true;
    compiled->brief_launches = false;
    for (size_t first = 0; ran && first < lanes->count && total < LAUNCH_SECONDS / 2.0;
         first += operation->width) {
        for (uint32_t lane = 0; lane < operation->width; lane++) {
            order[lane] = (uint32_t)lanes_row_index(lanes, first + lane);
        }
        Outputs outputs = {0};
        harness_announce_brief(compiled->harness, compiled->name, "running", 3 * LAUNCH_SECONDS);
        const double start = clock_seconds();
        ran = execute_lanes(compiled, &(Lanes){lanes->rows, order, operation->width}, &outputs,
                            error);
        const double seconds = first > 0 ? clock_seconds() - start : 0; /* the first may compile */
        outputs_free(&outputs);
        total += seconds > SLOW_CALL_SECONDS ? seconds : 0;
        for (uint32_t lane = 0; seconds > longest && lane < operation->width; lane++) {
            memcpy(item + (size_t)lane * operation->operand_count, lanes_row(lanes, first + lane),
                   operation->operand_count * sizeof *item);
        }
        longest = fmax(longest, seconds);
    }
    compiled->brief_launches = true;
    if (ran && total >= LAUNCH_SECONDS / 2.0) {
        outcome->too_slow = result_new(compiled->name);
        result_warn(
            outcome->too_slow, "slow",
            "one call takes up to %.2g s, so no value was judged; --timeout allows more time",
            longest);
        json_object_set_new(
            outcome->too_slow, "worst",
            json_pack("{s:o}", "input", item_record(operation, item, operation->width)));
    }
    return ran;
}

static bool run_tier(CompiledCase *compiled, Reference *shared, CaseOutcome *outcome,
                     Error *error) {
    const Job *job = compiled->harness->job;
    reference_share(compiled, shared);
    Lanes lanes = {.rows = &shared->rows, .count = shared->rows.rows};
    uint32_t *order = NULL;
    if (compiled->operation.width > 1) {
        order = inputs_lane_order(lanes.count, compiled->operation.width, job->seed, &lanes.count);
        lanes.order = order;
    }
    const bool probes = job->after_hang && launches_are_brief(compiled);
    bool ran = !probes || probe_speed(compiled, &lanes, outcome, error);
    ran = ran && (outcome->too_slow != NULL ||
                  run_repeatedly(compiled, &lanes, shared->expected, outcome, error));
    free(order);
    outcome->tally.exhaustive = shared->exhaustive;
    const bool sweeps = sweep_applies(job, &compiled->operation);
    return ran && (!sweeps || run_sweep(compiled, outcome, error));
}

static bool run_rows(CompiledCase *compiled, const InputRows *rows, CaseOutcome *outcome,
                     Error *error) {
    uint32_t order[LONE_INPUT_COPIES * LANES_MAX];
    Lanes lanes = {.rows = rows, .count = rows->rows};
    if (has_lone_input(compiled) && !compiled->operation.literal) {
        lanes = (Lanes){rows, order, LONE_INPUT_COPIES * rows->rows};
        for (size_t lane = 0; lane < lanes.count; lane++) {
            order[lane] = (uint32_t)(lane % rows->rows);
        }
    }
    void *expected = judging_expect(compiled, rows);
    const bool ran = run_repeatedly(compiled, &lanes, expected, outcome, error);
    free(expected);
    return ran;
}

static bool run_case(CompiledCase *compiled, Reference *shared, CaseOutcome *outcome,
                     Error *error) {
    const json_t *items = compiled->harness->job->inputs;
    if (compiled->operation.literal) {
        return run_rows(compiled, &compiled->literals, outcome, error);
    }
    if (items == NULL) {
        return run_tier(compiled, shared, outcome, error);
    }
    InputRows rows = {0};
    const bool ran = inputs_explicit(&compiled->operation, items, &rows, error) &&
                     run_rows(compiled, &rows, outcome, error);
    free(rows.bits);
    return ran;
}

static json_t *outcome_result(const CompiledCase *compiled, const CaseOutcome *outcome) {
    const Job *job = compiled->harness->job;
    json_t *result = result_new(compiled->name);
    if (outcome->remarks != NULL) {
        json_object_update(result, outcome->remarks);
    }
    tally_report(&outcome->tally, &compiled->operation, result);
    if (status_of(result) != STATUS_PASS) {
        const Operation *operation = &compiled->operation;
        const Sample *worst = tally_worst(&outcome->tally, operation);
        json_object_set_new(
            result, "recheck",
            json_pack("[o]", item_record(operation, worst->operands, operation->width)));
    }
    if (outcome->values != NULL) {
        json_object_set(result, "values", outcome->values);
    }
    run_counts_report(&outcome->counts, "unstable", result);
    /* That a NaN stays a NaN says nothing of a formula that has no value elsewhere. */
    const bool no_number = compiled->operation.measures_distances && !outcome->tally.has_largest &&
                           status_of(result) == STATUS_PASS;
    if ((outcome->tally.inputs == 0 || no_number) && outcome->tally.unjudged != 0) {
        result_skip(result, "the result is undefined for %s",
                    job->inputs != NULL ? "this input" : "every input tried");
    }
    return result;
}

static json_t *refusal_result(const CompiledCase *compiled, const char *log) {
    const Operation *operation = &compiled->operation;
    json_t *result = result_new(compiled->name);
    if (operation->class->judge_refusal == NULL ||
        !operation->class->judge_refusal(operation, log != NULL ? log : "", result)) {
        json_decref(result);
        return NULL;
    }
    return result;
}

static void report_case(Batches *batches, BatchedCase *batched, Reference *shared) {
    CompiledCase *compiled = batched->own;
    Error *error = &batched->error;
    json_t *result = NULL;
    if (error->kind == ERROR_NONE) {
        CaseOutcome outcome = {0};
        compiled->brief_launches = !batches_busy(batches) && launches_are_brief(compiled);
        batches_announce(batches, compiled->name, "running");
        if (run_case(compiled, shared, &outcome, error)) {
            result =
                outcome.too_slow != NULL ? outcome.too_slow : outcome_result(compiled, &outcome);
        }
        json_decref(outcome.values);
        json_decref(outcome.remarks);
    } else if (error->kind == ERROR_BUILD && compiled->user_code != NULL) {
        user_code_blame(compiled->user_code, &compiled->operation, batched->log, error);
    } else if (error->kind == ERROR_BUILD) {
        result = refusal_result(compiled, batched->log);
    }
    if (error->kind == ERROR_BUILD) {
        error_prefix(error, "%s is missing or does not build", compiled->operation.function);
    }
    batches_report(batches, batched, result);
}

static bool choose_literals(CompiledCase *compiled, const Job *job, Error *error) {
    if (job->inputs != NULL) {
        return inputs_explicit(&compiled->operation, job->inputs, &compiled->literals, error);
    }
    inputs_for_literals(compiled, job->tier, job->seed, &compiled->literals);
    return true;
}

static BatchedCase prepare_batched(OperationMaker *make, Harness *harness, const char *name,
                                   const UserCode *code, CompiledCase *compiled) {
    BatchedCase batched = {.name = name, .own = compiled};
    Error error = {0};
    if (!prepare_case(make, name, harness->job, code, compiled, &error) ||
        (compiled->operation.literal && !choose_literals(compiled, harness->job, &error))) {
        batched.error = error;
    }
    if (compiled->user_code != NULL) {
        const UserFunction *function = user_code_function(code, &compiled->operation);
        harness->send(
            json_pack("{s:s,s:{s:s}}", "type", "shared", "keys", "impl_function", function->name));
    }
    batched.definition = compiled->operation.definition;
    compiled->harness = harness;
    harness_progress(harness, 0);
    return batched;
}

static void run_cases(Harness *harness, BatchedCase *cases, size_t count, Lookahead *lookahead) {
    for (size_t i = 0; i < count; i++) {
        if (cases[i].error.kind == ERROR_NONE) {
            sweep_prepare(cases[i].own);
        }
    }
    Reference shared = {0};
    Batches *batches = programs_plan(harness, cases, count);
    for (BatchedCase *next; (next = batches_next(batches)) != NULL;) {
        lookahead_take(lookahead, (size_t)(next - cases), &shared);
        report_case(batches, next, &shared);
    }
    batches_free(batches);
    sweep_wait_for_builds();
    reference_free(&shared);
}

void elementwise_run(OperationMaker *make, Harness *harness) {
    const StringList *names = &harness->job->cases;
    UserCode code;
    Error error = {0};
    if (!prepare_user_code(harness->job, &code, &error)) {
        harness_report_error(harness, names->items[0], &error, NULL);
        user_code_free(&code);
        return;
    }
    Workspace workspace = {0};
    CompiledCase *compiled = memory_zeroed(names->count, sizeof *compiled);
    BatchedCase *cases = memory_zeroed(names->count, sizeof *cases);
    for (size_t i = 0; i < names->count; i++) {
        cases[i] = prepare_batched(make, harness, names->items[i], &code, &compiled[i]);
        compiled[i].workspace = &workspace;
    }
    Lookahead *lookahead = lookahead_start(harness, cases, names->count);
    if (harness_open_device(harness)) {
        run_cases(harness, cases, names->count, lookahead);
    }
    lookahead_free(lookahead);
    workspace_free(&workspace, harness->device);
    for (size_t i = 0; i < names->count; i++) {
        prepare_release(&compiled[i]);
    }
    free(cases);
    free(compiled);
    user_code_free(&code);
}
