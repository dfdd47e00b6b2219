/* Asks the three questions of each case. Each is answered whatever the others come to; the status
 * goes by the gravest: multiprocessors that differ, then a broken promise, then a lack of model. */

#include "suites/mma/suite.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/record.h"
#include "harness/batches.h"
#include "harness/census.h"
#include "suites/mma/check.h"
#include "suites/mma/infer.h"
#include "suites/mma/inputs.h"
#include "suites/mma/plants.h"
#include "suites/mma/survey.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { RUNS = 3, REFINEMENTS = 4, COUNTEREXAMPLES = 16, MISFITS_SHOWN = 4 };

typedef struct {
    size_t count;
    size_t first; /* if there is one */
} Misses;

typedef struct {
    Misses broken[PROMISE_NONE], misfits;
    size_t promised, modelled; /* dot products that a promise, or the model, speaks of */
} TileVerdict;

typedef struct {
    Unit unit;
    const MmaCase *test;
    int precision; /* that is promised */
    Survey data, probes;
    Model model;
    TileVerdict *verdicts; /* one for each tile of `data` */
    TileVerdict total;
    json_t *result;
} CaseRun;

static void add_misses(Misses *total, Misses more) {
    total->first = total->count == 0 ? more.first : total->first;
    total->count += more.count;
}

static bool fits_model(const CaseRun *run, const Dot *dot, uint64_t got) {
    const NumberType type = run->test->accumulator;
    const uint64_t want = model_bits(&run->model, run->test, dot);
    return got == want || (number_is_nan(type, got) && number_is_nan(type, want));
}

static void judge_dot(void *context, size_t index, const Dot *dot) {
    const CaseRun *run = context;
    TileVerdict *verdict = &run->verdicts[index / TILE_DOTS];
    const uint64_t got = run->data.d[index];
    const AllowedSums allowed = mma_allowed(run->test, run->precision, dot);
    verdict->promised += allowed.promise != PROMISE_NONE;
    if (!mma_allows(&allowed, number_to_double(run->test->accumulator, got))) {
        add_misses(&verdict->broken[allowed.promise], (Misses){1, index});
    }
    if (allowed.promise != PROMISE_NON_FINITE) {
        verdict->modelled++;
        add_misses(&verdict->misfits, (Misses){!fits_model(run, dot, got), index});
    }
}

static void judge_tile(void *context, size_t tile, uint32_t thread) {
    (void)thread;
    CaseRun *run = context;
    run->verdicts[tile] = (TileVerdict){0};
    tiles_visit(run->test, &run->data.tiles, tile, judge_dot, run);
    harness_progress(run->unit.harness, (double)tile / (double)run->data.tiles.count);
}

static void judge_data(CaseRun *run) {
    parallel_for(run->data.tiles.count, job_threads(run->unit.harness->job), judge_tile, run);
    run->total = (TileVerdict){0};
    for (const TileVerdict *verdict = run->verdicts;
         verdict < run->verdicts + run->data.tiles.count; verdict++) {
        for (MmaPromise promise = 0; promise < PROMISE_NONE; promise++) {
            add_misses(&run->total.broken[promise], verdict->broken[promise]);
        }
        add_misses(&run->total.misfits, verdict->misfits);
        run->total.promised += verdict->promised;
        run->total.modelled += verdict->modelled;
    }
}

static Evidence evidence_of(const MmaCase *test, const Survey *probes) {
    Evidence evidence = {0};
    for (size_t n = 0; n < PROBE_COUNT; n++) {
        evidence_add(&evidence, test, &probes->tiles, tiles_independent(n),
                     probes->d[tiles_independent(n)]);
    }
    return evidence;
}

/* Infers a model from the probes, and judges the data. What refutes the model joins the probes,
 * since they may have left two models open. */
static bool infer_and_judge(CaseRun *run) {
    Evidence evidence = evidence_of(run->test, &run->probes);
    bool fits = true;
    for (int round = 0; fits && round < REFINEMENTS && (round == 0 || run->total.misfits.count > 0);
         round++) {
        for (size_t tile = 0, added = 0; tile < run->data.tiles.count && added < COUNTEREXAMPLES;
             tile++) {
            const Misses *misfits = &run->verdicts[tile].misfits;
            if (misfits->count > 0) {
                evidence_add(&evidence, run->test, &run->data.tiles, misfits->first,
                             run->data.d[misfits->first]);
                added++;
            }
        }
        fits = model_infer(run->test, &evidence, &run->model);
        judge_data(run);
    }
    evidence_free(&evidence);
    return fits;
}

static char *describe_dot(const CaseRun *run, const Tiles *tiles, size_t index) {
    const DotStorage stored = tiles_decode(run->test, tiles, index);
    const Dot dot = dot_in(&stored);
    Text text = {0};
    dot_print(run->test, &dot, &text);
    return text_release(&text);
}

static json_t *value_record(const CaseRun *run, const Tiles *tiles, size_t index, uint64_t got,
                            uint64_t want) {
    char *input = describe_dot(run, tiles, index);
    json_t *record = json_pack("{s:[s],s:s,s:s}", "input", input, "got",
                               number_print(run->test->accumulator, got).text, "want",
                               number_print(run->test->accumulator, want).text);
    free(input);
    return record;
}

static void set_worst(const CaseRun *run, const Tiles *tiles, size_t index, uint64_t got,
                      uint64_t want) {
    json_t *worst = value_record(run, tiles, index, got, want);
    record_printf(worst, "where", "tile %zu, row %zu, column %zu", index / TILE_DOTS,
                  index % TILE_DOTS / TILE_COLUMNS, index % TILE_COLUMNS);
    json_object_set_new(run->result, "worst", worst);
    json_object_set_new(run->result, "dot_product", mma_inputs_of_dot(run->test, tiles, index));
}

static void answer(const CaseRun *run, const char *question, const char *word) {
    record_set_string(json_object_get(run->result, "answers"), question, word);
}

/* Those with the fewest terms, which a reader can follow. */
static void list_misfits(const CaseRun *run, const Survey *survey) {
    const NumberType type = run->test->accumulator;
    size_t shown = 0;
    for (size_t terms = 0; terms <= run->test->k; terms++) {
        for (size_t n = 0; n < survey->tiles.count * TILE_COLUMNS && shown < MISFITS_SHOWN; n++) {
            const size_t index = tiles_independent(n);
            const DotStorage stored = tiles_decode(run->test, &survey->tiles, index);
            const Dot dot = dot_in(&stored);
            const RealSum sum = dot_real_sum(run->test, &dot);
            if (sum.products == terms && isfinite(sum.value) &&
                !fits_model(run, &dot, survey->d[index])) {
                char *input = describe_dot(run, &survey->tiles, index);
                record_append(run->result, "details", "%s gave %s; the nearest model gives %s",
                              input, number_print(type, survey->d[index]).text,
                              number_print(type, model_bits(&run->model, run->test, &dot)).text);
                free(input);
                shown++;
            }
        }
    }
}

static void report_model(const CaseRun *run, bool fits_probes) {
    const Misses *misfits = &run->total.misfits;
    const bool fits = fits_probes && misfits->count == 0;
    answer(run, "model", fits ? "confirmed" : "none fits");
    json_t *table = model_describe(&run->model, run->test);
    if (fits) {
        json_object_set_new(run->result, "model", table);
        record_set_count(run->result, "model_confirmed_on", run->total.modelled);
        return;
    }
    json_object_set_new(run->result, "model", json_pack("{s:s}", "block sum", "fits no model"));
    json_object_set_new(run->result, "nearest_model", table);
    result_warn(
        run->result, "no-model",
        "the unit rounds as none of our models does; the nearest misses %zu of %zu dot products",
        misfits->count, run->total.modelled);
    list_misfits(run, fits_probes ? &run->data : &run->probes);
}

static AllowedSums allowed_at(const CaseRun *run, size_t index) {
    const DotStorage stored = tiles_decode(run->test, &run->data.tiles, index);
    const Dot dot = dot_in(&stored);
    return mma_allowed(run->test, run->precision, &dot);
}

static uint64_t nearest_bits(const CaseRun *run, const AllowedSums *allowed) {
    const NumberType type = run->test->accumulator;
    return number_is_float(type) ? number_from_double(type, allowed->nearest)
                                 : (uint32_t)(int32_t)allowed->nearest;
}

static void report_promises(const CaseRun *run) {
    size_t failures = 0;
    for (MmaPromise promise = 0; promise < PROMISE_NONE; promise++) {
        const Misses *broken = &run->total.broken[promise];
        if (broken->count == 0) {
            continue;
        }
        const AllowedSums allowed = allowed_at(run, broken->first);
        Text text = {0};
        mma_print_promise(run->test, run->precision, promise, &text);
        if (failures == 0) {
            result_fail(run->result, mma_promise_kind(promise),
                        mma_promise_citation(run->test, run->precision, promise), "%s", text.data);
            set_worst(run, &run->data.tiles, broken->first, run->data.d[broken->first],
                      nearest_bits(run, &allowed));
        }
        record_append(run->result, "details", "%zu dot products break this: %s", broken->count,
                      text.data);
        failures += broken->count;
        text_free(&text);
    }
    answer(run, "promises", failures == 0 ? "kept" : "broken");
    record_set_count(run->result, "inputs", run->total.promised);
    record_set_count(run->result, "failures", failures);
}

static void report_difference(const CaseRun *run, const Survey *survey) {
    Misses differences = {0};
    for (size_t i = 0; i < tiles_dots(&survey->tiles); i++) {
        add_misses(&differences, (Misses){survey->odd_d[i] != survey->d[i], i});
    }
    record_append(
        run->result, "details",
        "asked again, multiprocessor %u differed from multiprocessor %u in %zu of %zu dot products",
        survey->agreement.first_odd, survey->agreement.sound, differences.count,
        tiles_dots(&survey->tiles));
    if (differences.count > 0) {
        set_worst(run, &survey->tiles, differences.first, survey->odd_d[differences.first],
                  survey->d[differences.first]);
        record_set_count(run->result, "failures", differences.count);
    }
}

static void report_agreement(CaseRun *run) {
    const size_t dots = tiles_dots(&run->data.tiles);
    Survey *survey =
        run->data.odd_d == NULL && run->probes.odd_d != NULL ? &run->probes : &run->data;
    record_set_count(run->result, "runs", run->data.census.runs);
    record_set_count(run->result, "dot_products", dots * run->data.census.count);
    record_printf(run->result, "digest", "%016" PRIx64, run->data.agreement.digest);
    answer(run, "multiprocessors", survey->odd_d == NULL ? "agree" : "differ");
    if (status_of(run->result) == STATUS_PASS || survey->odd_d != NULL) {
        census_report(&survey->census, unit_multiprocessors(&run->unit), run->result);
    }
    record_set_count(run->result, "multiprocessors", survey->agreement.seen);
    const Citation *citation = cite(CENSUS_RULES);
    if (run->unit.stray.array != NULL) {
        result_fail(run->result, "overrun", citation, "the kernel wrote %s array %s",
                    run->unit.stray.where, run->unit.stray.array);
    } else if (survey->odd_d != NULL) {
        report_difference(run, survey);
    } else if (unit_digest(run->data.d, dots) != run->data.agreement.digest) {
        result_fail(run->result, "digest", citation,
                    "the results that were stored are not those that were digested");
    }
}

/* For `eval`. */
static void report_value(const CaseRun *run, size_t index) {
    const AllowedSums allowed = allowed_at(run, index);
    const uint64_t got = run->data.d[index];
    json_t *value = value_record(run, &run->data.tiles, index, got, nearest_bits(run, &allowed));
    record_set_string(value, "outcome",
                      allowed.promise == PROMISE_NONE ? "unjudged"
                      : mma_allows(&allowed, number_to_double(run->test->accumulator, got))
                          ? "good"
                          : "bad");
    json_object_set_new(run->result, "values", json_pack("[o]", value));
}

/* A planted fault may be a change to the unit's own model. */
static bool learn_sound_model(CaseRun *run, Model *sound, Error *error) {
    Survey probes = {.tiles = mma_probes(run->test)};
    const bool ok = survey_take(&run->unit, 1, NULL, &probes, error);
    if (ok) {
        Evidence evidence = evidence_of(run->test, &probes);
        model_infer(run->test, &evidence, sound);
        evidence_free(&evidence);
    }
    survey_free(&probes);
    return ok;
}

static bool ask_questions(CaseRun *run, Error *error) {
    const Job *job = run->unit.harness->job;
    const bool infers = mma_is_narrow(run->test) && job->inputs == NULL;
    Model sound = {0};
    const Model *planted = job->plant != NULL ? &sound : NULL;
    run->data.tiles = mma_inputs(run->test, job);
    run->probes.tiles = infers ? mma_probes(run->test) : (Tiles){0};
    run->verdicts = memory_zeroed(run->data.tiles.count, sizeof *run->verdicts);
    if ((planted != NULL && mma_plant_needs_model(job->plant) && mma_is_narrow(run->test) &&
         !learn_sound_model(run, &sound, error)) ||
        !survey_take(&run->unit, job->repeat > RUNS ? job->repeat : RUNS, planted, &run->data,
                     error) ||
        (infers && !survey_take(&run->unit, 1, planted, &run->probes, error))) {
        return false;
    }
    const bool fits_probes = !infers || infer_and_judge(run);
    if (!infers) {
        judge_data(run);
    }
    json_object_set_new(run->result, "answers", json_object());
    report_promises(run);
    if (job->inputs == NULL) {
        report_model(run, fits_probes);
    } else {
        report_value(run, mma_inputs_place(job->inputs));
    }
    report_agreement(run);
    return true;
}

/* NULL after an error. */
static json_t *run_case(Harness *harness, const char *name, const MmaCase *test, Kernel *kernel,
                        Error *error) {
    CaseRun run = {{harness, test, .kernel = kernel},
                   test,
                   mma_promised_precision(test, harness->job->target),
                   .model = {.block = 1, .run = 1, .precision = 1},
                   .result = result_new(name)};
    harness_announce(harness, name, "running");
    if (!ask_questions(&run, error)) {
        json_decref(run.result);
        run.result = NULL;
    }
    array_buffers_free(&run.unit.buffers, harness->device);
    survey_free(&run.data);
    survey_free(&run.probes);
    free(run.verdicts);
    return run.result;
}

typedef struct {
    MmaCase test;
    bool planted;
} Compiled;

static void print_program(Text *source, BatchedCase *const *members, size_t count) {
    (void)count;
    const Compiled *compiled = members[0]->own;
    mma_print_program(&compiled->test, compiled->planted, source);
}

void mma_run(Harness *harness) {
    const Job *job = harness->job;
    Compiled *compiled = memory_zeroed(job->cases.count, sizeof *compiled);
    BatchedCase *cases = memory_zeroed(job->cases.count, sizeof *cases);
    size_t count = 0;
    for (size_t i = 0; i < job->cases.count; i++) {
        const char *name = job->cases.items[i];
        MmaCase *test = &compiled[i].test;
        Error error = {0};
        if (mma_case_parse(name, test, &error) && mma_supported(test, job->target, &error) &&
            test->software != 0) {
            harness_report(harness, run_case(harness, name, test, NULL, &error));
            continue;
        }
        compiled[i].planted = job->plant != NULL;
        cases[count++] = (BatchedCase){name, &compiled[i], test->build, .error = error};
    }
    static const BatchRules rules = {.print = print_program, .most_cases = 1};
    Batches *batches = batches_plan(harness, &rules, cases, count);
    for (BatchedCase *next; (next = batches_next(batches)) != NULL;) {
        Device *device = harness->device;
        Kernel *kernel = next->error.kind == ERROR_NONE
                             ? device->api->kernel(device, next->program, "multiply", &next->error)
                             : NULL;
        const Compiled *own = next->own;
        batches_report(batches, next,
                       kernel != NULL
                           ? run_case(harness, next->name, &own->test, kernel, &next->error)
                           : NULL);
    }
    batches_free(batches);
    free(cases);
    free(compiled);
}
