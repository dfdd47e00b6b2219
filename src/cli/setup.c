#include "cli/setup.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "base/record.h"
#include "run/selection.h"
#include "suites/all.h"

#include <stdio.h>

enum { MOST_JOBS = 256 }; /* each takes two descriptors */

Tier call_tier(const Call *call) {
    Tier tier = TIER_FULL;
    while (tier > TIER_QUICK && !string_equal(tier_name(tier), call_text(call, "tier", ""))) {
        tier--;
    }
    return tier;
}

static bool tests_any(const Suite *suite, const json_t *lib) {
    for (size_t i = 0; suite->tests_library != NULL && i < json_array_size(lib); i++) {
        Error ignored;
        const Library *library =
            library_of_word(json_string_value(json_array_get(lib, i)), &ignored);
        if (library != NULL && suite->tests_library(library)) {
            return true;
        }
    }
    return false;
}

/* `wanted` gets the suites that a whole tier means. */
static Selection selection_of(const Call *call, StringList *wanted) {
    const json_t *lib = call_list(call, "lib");
    for (const Suite *const *suite = suites; *suite != NULL; suite++) {
        const bool has_kernels = (*suite)->tests_library == NULL;
        if (lib != NULL ? tests_any(*suite, lib)
                        : has_kernels || !call_flag(call, "compile-only")) {
            list_add(wanted, (*suite)->name);
        }
    }
    Selection selection = {
        .tier = call_tier(call),
        .patterns = &call->words,
        .caselists = call_list(call, "caselist"),
        .excludes = call_list(call, "exclude"),
        .suites = wanted,
        .build = call_text(call, "build", NULL),
    };
    call_shard(call, &selection.shard, &selection.shard_count);
    return selection;
}

bool call_cases(const Call *call, StringList *cases, Error *error) {
    StringList wanted = {0};
    const Selection selection = selection_of(call, &wanted);
    const bool ok = selection_cases(&selection, cases, error);
    list_free(&wanted);
    return ok;
}

void call_more_cases(const Call *call, uint64_t round, StringList *cases) {
    StringList wanted = {0};
    StringList names = {0};
    const Selection selection = selection_of(call, &wanted);
    for (const Suite *const *suite = suites; *suite != NULL; suite++) {
        if ((*suite)->list_more != NULL) {
            (*suite)->list_more(round, &names);
        }
    }
    for (size_t i = 0; i < names.count; i++) {
        if (selection_covers(&selection, names.items[i])) {
            selection_add(&selection, names.items[i], cases);
        }
    }
    list_free(&names);
    list_free(&wanted);
}

bool setup_start(Setup *setup, const Call *call, Error *error) {
    const uint64_t jobs = call_number(call, "jobs", parallel_cores());
    *setup = (Setup){
        .call = call,
        .targets = json_array(),
        .libraries = json_array(),
        .model = {.tier = call_tier(call),
                  .seed = call_number(call, "seed", 0),
                  .repeat = (uint32_t)call_number(call, "repeat", 1),
                  .options = call_scope(call, SCOPE_WORKER)},
        .started = clock_seconds(),
    };
    if (call_text(call, "arch", NULL) != NULL && !call_flag(call, "compile-only")) {
        return error_set(error, ERROR_USAGE, "--arch goes with --compile-only");
    }
    setup->pool = pool_new(jobs < MOST_JOBS ? (uint32_t)jobs : MOST_JOBS, error);
    setup->inventory =
        inventory_new(setup->pool, setup->model.options, call_seconds(call, "timeout"));
    return setup->pool != NULL;
}

static bool has_cases(const Suite *suite, const StringList *cases) {
    for (size_t i = 0; i < cases->count; i++) {
        if (suite_of(cases->items[i]) == suite) {
            return true;
        }
    }
    return false;
}

/* Where only named libraries are tested, stacks that none of them runs on are left unloaded. */
static void narrow_apis(const Call *call, const StringList *cases, StringList *apis) {
    const json_t *lib = call_list(call, "lib");
    bool only_libraries = lib != NULL && call_list(call, "on") == NULL;
    for (size_t i = 0; only_libraries && i < cases->count; i++) {
        only_libraries = suite_of(cases->items[i])->tests_library != NULL;
    }
    if (!only_libraries) {
        return;
    }
    list_free(apis);
    for (size_t i = 0; i < json_array_size(lib); i++) {
        Error ignored;
        const Library *library =
            library_of_word(json_string_value(json_array_get(lib, i)), &ignored);
        for (const char *const *api = library->apis; *api != NULL; api++) {
            list_add(apis, *api);
        }
    }
}

static bool check_has_target(const Setup *setup, const json_t *record, Error *error) {
    const Library *library = library_named(record_string(record, "name", ""));
    for (size_t i = 0; i < json_array_size(setup->targets); i++) {
        if (library_record_runs_on(record,
                                   record_string(json_array_get(setup->targets, i), "api", ""))) {
            return true;
        }
    }
    const bool either = library->apis[1] != NULL && json_object_get(record, "api") == NULL;
    return error_set(error, ERROR_USAGE,
                     "--lib %s needs a device of %s%s%s, and none is selected; see 'assay devices'",
                     library->name, record_string(record, "api", library->apis[0]),
                     either ? " or " : "", either ? library->apis[1] : "");
}

static bool find_libraries(Setup *setup, const StringList *cases, Reach reach, Error *error) {
    const json_t *lib = call_list(setup->call, "lib");
    StringList by_default = {0};
    for (const Suite *const *suite = suites; *suite != NULL; suite++) {
        if ((lib == NULL || reach == REACH_EVERYTHING) && has_cases(*suite, cases)) {
            targets_library_names(
                *suite, reach == REACH_EVERYTHING ? setup->inventory.targets : setup->targets,
                &by_default);
        }
    }
    bool ok = inventory_find_libraries(&setup->inventory, lib, &by_default, error) &&
              (reach == REACH_SELECTED ||
               inventory_find_underlying(&setup->inventory, &by_default, error));
    list_free(&by_default);
    for (size_t i = 0; ok && i < json_array_size(setup->inventory.libraries); i++) {
        json_t *record = json_array_get(setup->inventory.libraries, i);
        if (lib == NULL || record_flag(record, "named")) {
            json_array_append(setup->libraries, record);
            ok = lib == NULL || check_has_target(setup, record, error);
        }
    }
    return ok;
}

static void warn_of_broken(const Setup *setup) {
    const bool named_drivers = call_list(setup->call, "icd") != NULL;
    size_t index = 0;
    const json_t *missing = NULL;
    json_array_foreach (setup->inventory.missing, index, missing) {
        if (record_flag(missing, "broken") || record_flag(missing, "hindered") ||
            (named_drivers && string_equal(record_string(missing, "api", ""), "opencl"))) {
            notice("warning: %s is not tested: %s", record_string(missing, "name", ""),
                   record_string(missing, "reason", ""));
        }
    }
}

bool setup_open(Setup *setup, const Call *call, const StringList *cases, Reach reach,
                Error *error) {
    const json_t *on = call_list(call, "on");
    const json_t *lib = call_list(call, "lib");
    StringList apis = {0};
    bool ok = setup_start(setup, call, error) && targets_apis(on, lib, &apis, error);
    narrow_apis(call, cases, &apis);
    ok = ok &&
         inventory_find_targets(&setup->inventory, reach == REACH_SELECTED ? &apis : NULL, error) &&
         targets_select(&setup->inventory, on, lib, setup->targets, error) &&
         find_libraries(setup, cases, reach, error);
    list_free(&apis);
    if (ok) {
        warn_of_broken(setup);
    }
    return ok;
}

void setup_free(Setup *setup) {
    pool_free(setup->pool);
    inventory_free(&setup->inventory);
    json_decref(setup->targets);
    json_decref(setup->libraries);
    job_free(&setup->model);
}

Job setup_job(const Setup *setup, const json_t *place) {
    Job job = job_like(&setup->model);
    job.target = json_incref(json_object_get(place, "target"));
    job.library = json_incref(json_object_get(place, "library"));
    return job;
}

bool setup_check(const Job *job, Error *error) {
    const Suite *suite = job->cases.count > 0 ? suite_of(job->cases.items[0]) : NULL;
    return suite == NULL || suite->check == NULL || suite->check(job, error);
}

char *setup_why_nowhere(const Setup *setup, const Suite *suite) {
    Text text = {0};
    text_printf(&text, "no %s library is %s for the selected targets", suite->name,
                call_list(setup->call, "lib") != NULL ? "named by --lib" : "installed");
    for (const Library *const *library = libraries; *library != NULL; library++) {
        if (suite->tests_library(*library) && library_runs_on(*library, "host")) {
            text_printf(&text, "; --lib %s tests the host's", (*library)->name);
        }
    }
    return text_release(&text);
}

TrialSettings setup_trials(const Setup *setup) {
    return (TrialSettings){.pool = setup->pool, .timeout = call_seconds(setup->call, "timeout")};
}
