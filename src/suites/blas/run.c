/* Runs a case on each kind of data, in each configuration that the library offers. */

#include "suites/blas/suite.h"

#include "base/memory.h"
#include "base/record.h"
#include "harness/runs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Harness *harness;
    const char *name;
    BlasProblem problem;
    BlasReference reference;
    BlasFinding latest, shown;
    Text judged_bytes; /* of the output that `latest` is about, in a sweep */
    BlasCase failing;  /* with the data and the configuration of `shown` */
    RunCounts counts;
    uint64_t calls, failed_calls, judged;
    double ratio, sparse_error;
    bool unrepeatable;
} CaseRun;

static Status status_for(const BlasFinding *finding) {
    return finding->kind == NULL ? STATUS_PASS : finding->doubt != NULL ? STATUS_WARN : STATUS_FAIL;
}

static void round_to_tf32(const BlasArray *array) {
    EACH_ENTRY(array) {
        const int64_t index = blas_index(array, member, row, column);
        blas_store(array, index,
                   number_to_double(TYPE_TF32,
                                    number_from_double(TYPE_TF32, creal(blas_load(array, index)))));
    }
}

static void plant_in_output(Harness *harness, const BlasArray *c) {
    const int64_t middle = blas_index(c, 0, c->rows / 2, c->columns / 2);
    if (harness_planted(harness, "blas-reads-c")) {
        blas_store(c, middle, NAN);
    } else if (harness_planted(harness, "blas-writes-padding")) {
        blas_store(c, blas_index(c, 0, c->rows, 0), 0);
    } else if (harness_planted(harness, "blas-one-wrong-entry")) {
        blas_store(c, middle, blas_load(c, middle) + 1);
    }
}

/* A sweep's kernels nearly all give the same bytes, guards included, and those are judged once. */
static void judge(CaseRun *run) {
    const BlasCall *call = &run->problem.call;
    const BlasOperand operand = call->arrays[OPERAND_D].name != NULL ? OPERAND_D : OPERAND_C;
    const Guarded *output = &call->arrays[operand].memory;
    if (!call->of.sweep || !call->inputs_stay || output->stride != 0) {
        run->latest = blas_judge(&run->problem, &run->reference);
        return;
    }
    uint8_t *bytes = output->data - GUARD_BYTES;
    const size_t size = guarded_size(output);
    if (run->latest.kind == NULL && run->judged_bytes.length == size &&
        memcmp(run->judged_bytes.data, bytes, size) == 0) {
        memcpy(output->data, run->problem.before.arrays[operand].memory.data, output->size);
        return;
    }
    text_clear(&run->judged_bytes);
    text_append_bytes(&run->judged_bytes, bytes, size);
    run->latest = blas_judge(&run->problem, &run->reference);
}

static bool run_once(void *context, bool clean, RunVerdict *verdict, Error *error) {
    (void)clean;
    CaseRun *run = context;
    Harness *harness = run->harness;
    const BlasProvider *provider = harness->library->blas;
    BlasCall *call = &run->problem.call;
    const BlasArray *a = &call->arrays[OPERAND_A];
    const double seconds = 1e-8 * (double)call->of.m * (double)call->of.n * (double)call->of.k;
    const bool plantable = call->arrays[OPERAND_C].written && seconds > 0;
    const bool rounds = plantable && harness_planted(harness, "blas-tf32");
    if (rounds) {
        round_to_tf32(a);
    }
    call->of.k -= plantable && harness_planted(harness, "blas-dropped-term");
    Invocation invocation;
    provider->bind(call, harness->job->library, &invocation);
    bool workspace_overrun = false;
    harness_announce_slow(harness, run->name, "running", seconds);
    const bool ran = provider->run(call, &invocation, &workspace_overrun, error);
    call->of.k = run->problem.test.of.k;
    call->inputs_are_sent = ran && call->inputs_stay;
    if (!ran) {
        return false;
    }
    if (rounds) {
        memcpy(a->memory.data, run->problem.before.arrays[OPERAND_A].memory.data, a->memory.size);
    }
    if (plantable) {
        plant_in_output(harness, &call->arrays[OPERAND_C]);
    }
    judge(run);
    if (workspace_overrun) {
        run->latest =
            (BlasFinding){"workspace-overrun", .judged = 1, .wrong = 1, .operand = OPERAND_COUNT};
    }
    *verdict = (RunVerdict){status_for(&run->latest), run->latest.digest};
    return true;
}

static void show_latest(void *context) {
    CaseRun *run = context;
    const Status status = status_for(&run->latest), shown = status_for(&run->shown);
    if (status == shown || status == STATUS_PASS || shown == STATUS_FAIL) {
        return;
    }
    run->shown = run->latest;
    run->failing = run->problem.test;
    run->failing.data = run->problem.data;
    if (run->problem.call.configuration != NULL) {
        memcpy(run->failing.of.knobs, run->problem.call.configuration->knobs,
               sizeof run->failing.of.knobs);
        run->failing.of.sweep = true;
    }
}

static bool run_configuration(CaseRun *run, Error *error) {
    const BlasProblem *problem = &run->problem;
    const bool compares =
        problem->traits.repeats && problem->data == DATA_RANDOM && !problem->test.of.sweep;
    Runs runs = {run->harness, run, run_once, show_latest, .least = compares ? 2 : 1};
    if (!runs_repeat(&runs, error)) {
        /* In a sweep, a library may still decline what its own check accepted. */
        return error->kind == ERROR_UNSUPPORTED && problem->test.of.sweep;
    }
    run->calls += runs.counts.runs;
    run->failed_calls += runs.counts.failed_runs;
    run->counts = run->counts.failed_runs == 0 ? runs.counts : run->counts;
    run->unrepeatable |= runs.counts.bits_differ && problem->traits.repeats;
    run->judged += run->latest.judged;
    run->ratio = fmax(run->ratio, run->latest.ratio);
    run->sparse_error =
        fmax(run->sparse_error, problem->data == DATA_SPARSE ? run->latest.error : 0);
    return true;
}

static bool run_data(CaseRun *run, BlasData data, const ConfigurationList *list, Error *error) {
    BlasCall *call = &run->problem.call;
    harness_announce(run->harness, run->name, "preparing");
    problem_fill(&run->problem, data, run->harness->job);
    if (!blas_is_large(&call->of)) {
        blas_reference_make(&run->reference, &run->problem, run->harness);
    }
    call->inputs_are_sent = false;
    text_clear(&run->judged_bytes);
    bool ok = true;
    for (size_t i = 0; ok && (i == 0 || i < list->count); i++) {
        call->configuration = list->count > 0 ? &list->items[i] : NULL;
        call->inputs_stay = i + 1 < list->count;
        ok = run_configuration(run, error);
    }
    return ok;
}

static void describe_finding(const CaseRun *run, json_t *result) {
    const BlasFinding *finding = &run->shown;
    const BlasRoutine *routine = run->failing.of.routine;
    const bool bounded = words_have("accuracy precision", finding->kind);
    const bool stray = words_have("overrun padding input-changed workspace-overrun", finding->kind);
    const Citation *citation =
        cite(bounded ? "@manual/blas#The bound" : run->harness->library->blas->manual);
    if (finding->doubt != NULL) {
        result_warn(result, finding->kind, "%s, but programs count on the reference's result",
                    finding->doubt);
    } else if (stray) {
        result_fail(result, finding->kind, citation, "%s writes only its results", routine->name);
    } else {
        result_fail(result, finding->kind, citation, "%s must give %s%s", routine->name,
                    routine->formula, finding->want.tolerance > 0 ? ", to rounding" : "");
    }
    char *name = blas_case_name(&run->failing);
    record_set_string(result, "first_failing", name);
    if (run->failing.of.sweep) {
        json_object_set_new(result, "recheck", json_pack("{s:s}", "only", name));
    }
    record_append(result, "details",
                  "%" PRIu64 " of %" PRIu64 " calls are wrong; the first alone is %s",
                  run->failed_calls > 0 ? run->failed_calls : 1, run->calls, name);
    free(name);
    record_set_string(result, "cause", routine->name);
    record_set_count(result, "failures", finding->wrong);
    if (finding->operand == OPERAND_COUNT) {
        return;
    }
    Text got = {0}, want = {0};
    const Element element = run->problem.call.arrays[finding->operand].element;
    blas_print_value(&got, element, finding->got);
    blas_print_value(&want, element, finding->want.value);
    json_object_set_new(
        result, "worst",
        json_pack("{s:s,s:s,s:s}", "where", finding->where, "got", got.data, "want", want.data));
    record_printf(result, "entry", "%d %" PRId64 " %a %a %a", finding->operand, finding->index,
                  creal(finding->want.value), cimag(finding->want.value),
                  stray ? -1 : finding->want.tolerance);
    text_free(&got);
    text_free(&want);
}

static json_t *result_for(const CaseRun *run) {
    json_t *result = result_new(run->name);
    const BlasSettings *of = &run->problem.test.of;
    record_set_count(result, "inputs", run->shown.kind != NULL ? run->shown.judged : run->judged);
    record_set_count(result, "calls", run->calls);
    record_set_count(result, "size",
                     (uint64_t)fmax((double)of->m, fmax((double)of->n, (double)of->k)));
    if (run->ratio > 0) {
        json_object_set_new(result, "ratio", json_real(run->ratio));
        json_object_set_new(result, "limit", json_real(1));
    }
    if (run->sparse_error > 0 && run->sparse_error < 1) {
        record_set_count(result, "bits_kept", (uint64_t)-log2(run->sparse_error));
    }
    if (run->shown.kind != NULL) {
        describe_finding(run, result);
    } else if (run->unrepeatable) {
        result_fail(result, "unrepeatable", cite("@cublas/repeats"),
                    "the same call must give the same bits");
        return result;
    }
    run_counts_report(&run->counts, "unrepeatable", result);
    return result;
}

static bool run_case(CaseRun *run, Error *error) {
    const BlasProvider *provider = run->harness->library->blas;
    const Job *job = run->harness->job;
    static bool opened;
    if (!problem_plan(&run->problem, record_string(job->inputs, "only", run->name), provider,
                      job->target, error)) {
        return false;
    }
    harness_announce_slow(run->harness, run->name, "planning",
                          run->problem.test.of.sweep ? 600 : 0);
    ConfigurationList list = {0};
    opened = opened || provider->open(run->harness->device, job->library, error);
    bool ok =
        opened &&
        (provider->configure == NULL || provider->configure(&run->problem.call, &list, error)) &&
        problem_allocate(&run->problem, error);
    for (BlasData data = DATA_EXACT; ok && data < DATA_COUNT; data++) {
        ok = !blas_runs_data(&run->problem.test, data) || run_data(run, data, &list, error);
    }
    free(list.items);
    return ok && run->calls > 0;
}

void blas_run(Harness *harness) {
    const StringList *cases = &harness->job->cases;
    for (size_t i = 0; i < cases->count && !harness_retiring(harness); i++) {
        CaseRun run = {harness, cases->items[i]};
        Error error = {0};
        if (run_case(&run, &error)) {
            harness_report(harness, result_for(&run));
        } else {
            harness_report_cited_error(harness, run.name, &error, NULL,
                                       cite(harness->library->blas->manual));
        }
        blas_reference_free(&run.reference);
        text_free(&run.judged_bytes);
        problem_release(&run.problem);
    }
}
