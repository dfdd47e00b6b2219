#include "cli/run.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/record.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/result_line.h"
#include "cli/run_files.h"
#include "cli/why.h"
#include "report/describe.h"
#include "report/expectations.h"
#include "report/markup.h"
#include "report/summary.h"
#include "results/impact.h"
#include "results/results_file.h"
#include "run/rank.h"
#include "run/resume.h"
#include "run/worker.h"
#include "suites/all.h"
#include "triage/plants.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORKERS_PER_TARGET = 16, /* each holds a context, and contexts take device memory */
    NAMES_TO_A_PLAN = 500,
    FEW_RESULTS = 24, /* so few that each gets a line */
};

typedef struct {
    Call *call;
    Setup setup;
    StringList cases;
    char *folder;
    char *path;
    Earlier earlier;
    Rank rank;
    const Plant *plant; /* `check` alone takes one */
    Expectations expectations;
    ResultLog log;
    Summary *summary;
    Progress progress;
    json_t *left; /* results still to come, by suite */
    size_t planned;
    size_t findings;
    uint64_t rounds; /* of cases beyond the plan, which take what is left of --budget */
    size_t planned_done;
    bool no_more;
    bool quiet;
    size_t left_out;
} Run;

static bool store(Run *run, json_t *record, Error *error) {
    const bool ok = result_log_write(&run->log, record, error);
    if (ok) {
        summary_add(run->summary, record);
    }
    return ok;
}

static bool store_new(Run *run, json_t *record, Error *error) {
    const bool ok = store(run, record, error);
    json_decref(record);
    return ok;
}

static void count_left(Run *run, const char *name, int change) {
    const char *suite = suite_of(name)->name;
    record_set_count(run->left, suite, record_count(run->left, suite, 0) + (uint64_t)change);
}

static void add_impact(json_t *result) {
    const char *name = record_string(result, "case", "");
    const char *problem = suite_of(name)->problem != NULL ? suite_of(name)->problem(name) : NULL;
    if (problem != NULL) {
        record_set_string(result, "problem", problem);
    }
    record_set_string(result, "impact", impact_names[impact_of(result)]);
}

static bool on_result(void *context, void *tag, json_t *result, Error *error) {
    Run *run = context;
    if (status_is_finding(status_of(result), true)) {
        add_impact(result);
    }
    expectations_apply(&run->expectations, summary_catalog(run->summary), result);
    if (!store(run, result, error)) {
        return false;
    }
    if (tag == NULL) {
        count_left(run, record_string(result, "case", ""), -1);
        run->planned_done++;
    }
    const bool finding = status_is_finding(status_of(result), call_flag(run->call, "strict"));
    run->findings += finding;
    if (!run->quiet && (call_flag(run->call, "verbose") || run->planned <= FEW_RESULTS ||
                        json_object_get(result, "impl_function") != NULL)) {
        progress_clear(&run->progress);
        result_line_print(result);
    }
    return true;
}

static void on_progress(void *context, double done, size_t total) {
    Run *run = context;
    char note[48] = "";
    if (run->findings > 0) {
        snprintf(note, sizeof note, "%zu finding%s", run->findings, describe_plural(run->findings));
    }
    progress_show(&run->progress, done, total, note);
}

/* The job of one suite at one place, with the cases whose key is not in `except`. */
static Job job_at(const Run *run, const Suite *suite, const json_t *place, const json_t *except) {
    Job job = setup_job(&run->setup, place);
    for (size_t i = 0; i < run->cases.count; i++) {
        const char *name = run->cases.items[i];
        if (suite_of(name) == suite &&
            !earlier_has_case(except, name, record_string(job.target, "id", ""),
                              record_string(job.library, "id", NULL))) {
            list_add(&job.cases, name);
        }
    }
    return job;
}

static bool store_plan(Run *run, const Job *job, Error *error) {
    bool ok = true;
    for (size_t from = 0; ok && from < job->cases.count; from += NAMES_TO_A_PLAN) {
        json_t *plan = json_pack("{s:s,s:O,s:O*}", "type", "plan", "target",
                                 json_object_get(job->target, "id"), "library",
                                 json_object_get(job->library, "id"));
        for (size_t i = from; i < job->cases.count && i < from + NAMES_TO_A_PLAN; i++) {
            record_append(plan, "cases", "%s", job->cases.items[i]);
        }
        ok = store_new(run, plan, error);
    }
    return ok;
}

static bool store_skip(Run *run, const Job *job, const char *name, const char *reason,
                       Error *error) {
    json_t *result = result_new(name);
    json_object_set(result, "target", json_object_get(job->target, "id"));
    if (job->library != NULL) {
        json_object_set(result, "library", json_object_get(job->library, "id"));
    }
    result_skip(result, "%s", reason);
    return store_new(run, result, error);
}

/* Cases that were asked for by name are skipped aloud; those of a whole tier get one note. */
static bool skip_suite(Run *run, const Suite *suite, Error *error) {
    json_t *place = json_pack("{s:O}", "target", json_array_get(run->setup.targets, 0));
    Job job = job_at(run, suite, place, run->earlier.done);
    char *reason = setup_why_nowhere(&run->setup, suite);
    const bool asked_for = run->call->words.count > 0 || call_list(run->call, "caselist") != NULL;
    if (!asked_for && job.cases.count > 0) {
        notice("the %s suite is left out: %s", suite->name, reason);
    }
    bool ok = true;
    for (size_t i = 0; ok && asked_for && i < job.cases.count; i++) {
        ok = store_skip(run, &job, job.cases.items[i], reason, error);
    }
    free(reason);
    job_free(&job);
    json_decref(place);
    return ok;
}

static bool takes_whole_suites(const Call *call) {
    bool whole = call_list(call, "caselist") == NULL;
    for (size_t i = 0; i < call->words.count; i++) {
        whole = whole && strchr(call->words.items[i], '.') == NULL;
    }
    return whole;
}

/* Takes out of the job the cases that --skips lists, or that its suite finds too dear here. */
static bool skip_listed(Run *run, const Suite *suite, Job *job, Error *error) {
    const bool weighs = suite->too_dear != NULL && takes_whole_suites(run->call);
    StringList kept = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < job->cases.count; i++) {
        const char *name = job->cases.items[i];
        const char *origin = regex_list_find(&run->expectations.skips, name);
        const char *dear = weighs ? suite->too_dear(job, name) : NULL;
        if (origin == NULL && dear == NULL) {
            list_add(&kept, name);
            continue;
        }
        char *reason = origin != NULL ? string_printf("listed at %s", origin) : string_copy(dear);
        ok = store_skip(run, job, name, reason, error);
        free(reason);
    }
    list_free(&job->cases);
    job->cases = kept;
    return ok;
}

/* Moves the cases that the plant names to a job of their own. */
static Job take_planted(const Run *run, Job *job) {
    Job planted = job_like(job);
    StringList sound = {0};
    for (size_t i = 0; i < job->cases.count; i++) {
        const char *name = job->cases.items[i];
        list_add(words_have(run->plant->cases, name) ? &planted.cases : &sound, name);
    }
    list_free(&job->cases);
    job->cases = sound;
    plant_into(run->plant, &planted);
    return planted;
}

static bool plan_suite(Run *run, const Suite *suite, Runner *runner, Error *error) {
    json_t *places = targets_places(suite, run->setup.targets, run->setup.libraries);
    bool ok = json_array_size(places) > 0 || skip_suite(run, suite, error);
    for (size_t i = 0; ok && i < json_array_size(places); i++) {
        Job unplanned = job_at(run, suite, json_array_get(places, i), run->earlier.planned);
        Job job = job_at(run, suite, json_array_get(places, i), run->earlier.done);
        ok = store_plan(run, &unplanned, error) && skip_listed(run, suite, &job, error);
        run->planned += job.cases.count;
        count_left(run, suite->name, (int)job.cases.count);
        if (run->plant != NULL) {
            Job planted = take_planted(run, &job);
            runner_add(runner, &planted, NULL);
            job_free(&planted);
        }
        runner_add(runner, &job, NULL);
        job_free(&job);
        job_free(&unplanned);
    }
    json_decref(places);
    return ok;
}

static uint64_t shard_count_of(const Call *call) {
    uint64_t shard = 0;
    uint64_t count = 0;
    return call_shard(call, &shard, &count) ? count : 1;
}

/* These cases are in no plan, so the end of the budget leaves none of them missing. */
static void add_more(void *context, Runner *runner) {
    Run *run = context;
    for (size_t added = 0; added == 0 && !run->no_more;) {
        list_free(&run->cases);
        call_more_cases(run->call, ++run->rounds, &run->cases);
        rank_keep_share(&run->rank, shard_count_of(run->call), &run->cases);
        run->no_more = run->cases.count == 0;
        for (const Suite *const *suite = suites; *suite != NULL; suite++) {
            json_t *places = targets_places(*suite, run->setup.targets, run->setup.libraries);
            for (size_t i = 0; i < json_array_size(places); i++) {
                Job job = job_at(run, *suite, json_array_get(places, i), run->earlier.done);
                runner_add(runner, &job, run);
                added += job.cases.count;
                job_free(&job);
            }
            json_decref(places);
        }
    }
}

static bool check_jobs(const Run *run, Error *error) {
    bool ok = true;
    for (const Suite *const *suite = suites; *suite != NULL; suite++) {
        json_t *places = targets_places(*suite, run->setup.targets, run->setup.libraries);
        for (size_t i = 0; ok && i < json_array_size(places); i++) {
            Job job = job_at(run, *suite, json_array_get(places, i), NULL);
            ok = setup_check(&job, error);
            job_free(&job);
        }
        json_decref(places);
    }
    return ok;
}

static bool check_expectations(const Run *run, Error *error) {
    Catalog catalog = {0};
    for (size_t i = 0; i < json_array_size(run->setup.targets); i++) {
        catalog_add(&catalog, json_array_get(run->setup.targets, i));
    }
    for (size_t i = 0; i < json_array_size(run->setup.libraries); i++) {
        catalog_add(&catalog, json_array_get(run->setup.libraries, i));
    }
    const bool ok = expectations_check(&run->expectations, &catalog, &run->cases, error);
    catalog_free(&catalog);
    return ok;
}

static bool recall(void *context, json_t *record, Error *error) {
    (void)error;
    summary_add(context, record);
    return true;
}

static bool store_stacks(Run *run, const json_t *records, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        ok = earlier_has_record(&run->earlier, record) || store(run, record, error);
    }
    return ok;
}

static bool store_run(Run *run, Error *error) {
    json_t *record = run_record(&run->setup);
    rank_to_record(&run->rank, record);
    return store_new(run, record, error);
}

static bool open_results(Run *run, Error *error) {
    const Setup *setup = &run->setup;
    json_t *record = run_record(setup);
    const bool same = earlier_check(&run->earlier, record, setup->targets, setup->libraries, error);
    json_decref(record);
    return same && check_jobs(run, error) && check_expectations(run, error) &&
           run_open_files(setup, run->folder, "results", &run->log, error) &&
           (run->earlier.run != NULL
                ? results_file_read(run->path, recall, run->summary, NULL, error)
                : store_run(run, error)) &&
           store_stacks(run, setup->targets, error) && store_stacks(run, setup->libraries, error);
}

static void print_left_out(const Run *run, size_t left_out, const char *cause) {
    Text line = {0}, page = {0};
    text_printf(&line, "%s left %s of %s case%s out (", cause, describe_count(left_out).text,
                describe_count(run->planned).text, describe_plural(run->planned));
    const char *separator = "";
    const char *suite = NULL;
    const json_t *count = NULL;
    json_object_foreach (run->left, suite, count) {
        if (json_integer_value(count) > 0) {
            text_printf(&line, "%s%s %s", separator, suite,
                        describe_count((uint64_t)json_integer_value(count)).text);
            separator = ", ";
        }
    }
    text_append(&line, ").");
    text_append_wrapped(&page, text_string(&line), 0, SUMMARY_WIDTH, " ", "");
    text_append(&page, "\nTo run them: assay run --resume --out ");
    text_append_shell_word(&page, run->folder);
    puts(text_string(&page));
    text_free(&page);
    text_free(&line);
}

static void print_ending(Run *run, size_t left_out, bool ok) {
    progress_clear(&run->progress);
    if (run->quiet || (!ok && left_out == run->planned)) {
        return;
    }
    if (call_text(run->call, "distribute", NULL) != NULL) {
        printf("Rank %" PRIu64 " of %" PRIu64 " has %zu finding%s; 'assay merge %s' gives the "
               "verdict. ",
               run->rank.number, run->rank.count, run->findings, describe_plural(run->findings),
               call_text(run->call, "out", ""));
    } else {
        putchar('\n');
        summary_set_missing(run->summary, left_out);
        if (call_flag(run->call, "verbose")) {
            summary_show_all(run->summary);
        }
        summary_print(run->summary, stdout, stream_takes_colour(stdout));
    }
    printf("%.1f s; results are in %s\n", clock_seconds() - run->setup.started, run->path);
    if (left_out > 0) {
        print_left_out(run, left_out,
                       !ok                        ? "An error"
                       : pool_interruption() != 0 ? "The interruption"
                                                  : "The budget");
    }
    fflush(stdout);
}

static bool execute(Run *run, Error *error) {
    const double budget = call_seconds(run->call, "budget");
    const RunnerSettings settings = {
        .rerun = true,
        .last = true,
        .timeout = call_seconds(run->call, "timeout"),
        .deadline = budget > 0 ? run->setup.started + budget : 0,
        /* A sweep or a search stops by itself, and then needs a moment to sum up. */
        .grace = fmax(budget / 25, run->setup.model.tier == TIER_FULL ? 1.25 : 0),
        .workers_per_target = call_text(run->call, "jobs", NULL) != NULL ? 0 : WORKERS_PER_TARGET,
        .context = run,
        .on_result = on_result,
        .on_progress = on_progress,
        .refill = budget > 0 && run->setup.model.tier == TIER_FULL &&
                          json_array_size(run->setup.targets) > 0
                      ? add_more
                      : NULL,
    };
    Runner *runner = runner_new(run->setup.pool, &settings);
    bool ok = true;
    for (const Suite *const *suite = suites; ok && *suite != NULL; suite++) {
        ok = plan_suite(run, *suite, runner, error);
    }
    run->progress = progress_start();
    run->progress.deadline = settings.deadline;
    ok = ok && runner_run(runner, error);
    const size_t left_out = run->left_out = run->planned - run->planned_done;
    runner_free(runner);
    if (ok && pool_interruption() == 0) {
        json_t *end = json_pack("{s:s,s:I}", "type", "end", "left_out", (json_int_t)left_out);
        record_set_number(end, "seconds", round((clock_seconds() - run->setup.started) * 10) / 10);
        ok = store_new(run, end, error);
    }
    print_ending(run, left_out, ok);
    return ok;
}

static bool take_finding(void *context, json_t *record, Error *error) {
    (void)error;
    if (string_equal(record_string(record, "type", ""), "result") &&
        status_is_failure(status_of(record))) {
        list_add(context, record_string(record, "case", ""));
    }
    return true;
}

/* They become operands, so that the run stores them and can be resumed. */
static bool add_earlier_findings(Call *call, Error *error) {
    const char *folder = call_text(call, "rerun", NULL);
    if (folder == NULL) {
        return true;
    }
    const size_t before = call->words.count;
    char *path = string_ends_with(folder, ".jsonl") ? string_copy(folder)
                                                    : string_printf("%s/results.jsonl", folder);
    const bool ok = results_file_read(path, take_finding, &call->words, NULL, error) &&
                    (call->words.count > before ||
                     error_set(error, ERROR_USAGE, "'%s' holds no failure to run again", path));
    free(path);
    return ok;
}

static bool prepare(Run *run, Error *error) {
    const char *plant = call_text(run->call, "plant", NULL);
    if (plant != NULL) {
        run->plant = plant_named(NULL, plant, error);
        if (run->plant == NULL) {
            return false;
        }
        list_split(&run->call->words, run->plant->cases, " ");
    }
    run->folder = run_folder(run->call, &run->rank, error);
    if (run->folder == NULL) {
        return false;
    }
    run->path = string_printf("%s/results.jsonl", run->folder);
    if (call_flag(run->call, "resume") &&
        !(folder_make(run->folder, error) && result_log_lock(&run->log, run->path, error) &&
          earlier_read(run->path, &run->earlier, error) &&
          (run->earlier.run == NULL ||
           run_adopt(run->call, &run->rank, run->earlier.run, error)))) {
        return false;
    }
    if (!expectations_load(&run->expectations, run->call->options, error) ||
        !add_earlier_findings(run->call, error) || !call_cases(run->call, &run->cases, error) ||
        !setup_open(&run->setup, run->call, &run->cases, REACH_SELECTED, error)) {
        return false;
    }
    rank_keep_share(&run->rank, shard_count_of(run->call), &run->cases);
    return true;
}

static bool any_stack_broke(const Inventory *inventory) {
    bool broke = false;
    for (size_t i = 0; i < json_array_size(inventory->missing); i++) {
        broke = broke || record_flag(json_array_get(inventory->missing, i), "broken");
    }
    return broke;
}

/* Where the stack cannot be tested, `git bisect run` must skip the commit and not judge it. A
 * wrong call or a missing file is no such case once the cases have been chosen. */
static ExitStatus status_for_bisect(const Run *run, ExitStatus status, const Error *error) {
    if (status == EXIT_ERROR && run->cases.count > 0) {
        notice("%s", error->message);
        return EXIT_UNTESTABLE;
    }
    const bool untested = status == EXIT_ALL_SKIPPED ||
                          summary_has_cause(run->summary, PHASE_OPENING) ||
                          (status == EXIT_CLEAN && run->left_out > 0);
    return untested ? EXIT_UNTESTABLE : status;
}

static ExitStatus run_cases(Call *call, bool quiet, Error *error) {
    Run run = {.call = call, .summary = summary_new(), .left = json_object(), .quiet = quiet};
    const bool strict = call_flag(call, "strict");
    Error late = {0};
    bool ok = prepare(&run, error) && open_results(&run, error) && execute(&run, error);
    ok = result_log_close(&run.log, ok ? error : &late) && ok;
    ExitStatus status =
        ok ? summary_exit_status(run.summary, strict,
                                 impact_from_name(call_text(call, "fail-on", "low")))
           : EXIT_ERROR;
    if (ok && strict && any_stack_broke(&run.setup.inventory)) {
        status = EXIT_FINDINGS;
    }
    /* mpirun kills every rank once one of them exits with another status than 0. */
    if (ok && call_text(call, "distribute", NULL) != NULL) {
        status = EXIT_CLEAN;
    }
    status = call_flag(call, "bisect") ? status_for_bisect(&run, status, error) : status;
    setup_free(&run.setup);
    if (ok && call_flag(call, "why") && pool_interruption() == 0) {
        json_t *leaders = summary_leaders(run.summary);
        status = why_results(call, leaders, run.folder, error) ? status : EXIT_ERROR;
        json_decref(leaders);
    }
    expectations_free(&run.expectations);
    earlier_free(&run.earlier);
    summary_free(run.summary);
    json_decref(run.left);
    list_free(&run.cases);
    free(run.path);
    free(run.folder);
    return status;
}

static ExitStatus run_main(Call *call, Error *error) {
    return run_cases(call, false, error);
}

ExitStatus run_quietly(Call *call, Error *error) {
    return run_cases(call, true, error);
}

const Subcommand run_command = {
    .name = "run",
    .operands = "[PATTERN...]",
    .summary = "run cases on every selected target",
    .description =
        "Runs cases on every selected target and writes DIR/results.jsonl. A pattern is a glob "
        "over the tier's list, a suite or function (fft, math.sin) for all under it, or a complete "
        "name, listed or not. With none, the whole tier runs.\n"
        "Exit status: 0 nothing unexpected, 1 findings, 2 wrong call or tool error, 77 all "
        "skipped.",
    .examples = "assay run\n"
                "assay run math.sin.f32 --tier full --on cuda:0\n"
                "assay run 'math.*.f64' --on opencl:pocl --out results\n"
                "assay run solver --lib lapack=/opt/openblas/lib/libopenblas.so\n"
                "assay run math.exp.f32 --impl my_exp.cl --max-ulp 2",
    .most_words = SIZE_MAX,
    .main = run_main,
};
