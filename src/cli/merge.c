#include "base/files.h"
#include "base/record.h"
#include "cli/run_files.h"
#include "cli/stored.h"
#include "report/describe.h"
#include "report/output.h"
#include "suites/all.h"

#include <stdlib.h>

static bool may_write(const Call *call, const char *path, Error *error) {
    return path == NULL || !file_exists(path) || call_flag(call, "overwrite") ||
           error_set(error, ERROR_USAGE,
                     "'%s' holds results already; give --overwrite, or another --out", path);
}

static bool holds_only_strings(json_t *options) {
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (options, name, value) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            if (!json_is_string(json_array_get(value, i))) {
                return false;
            }
        }
    }
    return true;
}

/* A part that left no file left no plan either, so the run's selection is made again. That takes
 * the same lists of cases, and so the same version. A suite of which no part has a case had no
 * library to run on. */
static void find_unplanned(Store *store) {
    const json_t *run = store->catalog.run;
    if (!record_flag(run, "shared") || !json_is_array(json_object_get(run, "patterns")) ||
        !string_equal(record_string(run, "assay", ""), ASSAY_VERSION)) {
        return;
    }
    json_t *suites_seen = json_object();
    for (size_t i = 0; i < store->cases.names.count; i++) {
        const Suite *suite = suite_of(store->cases.names.items[i]);
        if (suite != NULL && !record_flag(suites_seen, suite->name)) {
            json_object_set(suites_seen, suite->name, json_true());
        }
    }
    Call original = {.command = "run", .options = json_object()};
    StringList cases = {0};
    Rank rank = {0};
    Error ignored;
    bool ok = run_adopt(&original, &rank, run, &ignored);
    json_object_del(original.options, "shard");
    ok = ok && holds_only_strings(original.options) && call_cases(&original, &cases, &ignored);
    for (size_t i = 0; ok && i < cases.count; i++) {
        if (name_set_find(&store->cases, cases.items[i]) == NAME_ABSENT &&
            (original.words.count > 0 ||
             record_flag(suites_seen, suite_of(cases.items[i])->name))) {
            list_add(&store->unplanned, cases.items[i]);
        }
    }
    list_free(&cases);
    call_free(&original);
    json_decref(suites_seen);
}

static void print_ending(const Store *store, const char *path) {
    printf("Joined %zu part%s", store->source_count, describe_plural(store->source_count));
    if (store->repeated > 0) {
        printf(", and kept the gravest of %s repeated result%s",
               describe_count(store->repeated).text, describe_plural(store->repeated));
    }
    if (path != NULL) {
        printf("; results are in %s\n", path);
    } else {
        puts("; give --out DIR to store them as one");
    }
}

/* Last, where an operator looks. */
static void print_odd_nodes(const Store *store, const json_t *outliers) {
    json_t *nodes = json_object();
    for (size_t i = 0; store->host_count > 1 && i < json_array_size(outliers); i++) {
        const json_t *outlier = json_array_get(outliers, i);
        const char *host = record_string(outlier, "host", "");
        if (record_flag(outlier, "finding")) {
            record_set_count(nodes, host,
                             record_count(nodes, host, 0) + record_count(outlier, "verdicts", 0) +
                                 record_count(outlier, "outputs", 0));
        }
    }
    const char *host = NULL;
    const json_t *count = NULL;
    json_object_foreach (nodes, host, count) {
        const uint64_t cases = (uint64_t)json_integer_value(count);
        Text name = {0};
        text_append_printable(&name, host);
        printf("Odd node  %s: it differs from its peers in %s case%s\n", text_string(&name),
               describe_count(cases).text, describe_plural(cases));
        text_free(&name);
    }
    json_decref(nodes);
}

static ExitStatus merge_main(Call *call, Error *error) {
    const char *folder = call_text(call, "out", NULL);
    char *path = folder != NULL ? string_printf("%s/results.jsonl", folder) : NULL;
    Stored stored = {0};
    bool ok = may_write(call, path, error) && stored_open(&stored, call, error);
    if (ok) {
        find_unplanned(&stored.store);
    }
    ok = ok && (path == NULL || output_write(path, write_results, &stored.store, error));
    const ExitStatus status = ok ? stored_print(&stored, true, false, error) : EXIT_ERROR;
    if (status != EXIT_ERROR) {
        print_ending(&stored.store, path);
        print_odd_nodes(&stored.store, stored.outliers);
    }
    stored_free(&stored);
    free(path);
    return status;
}

const Subcommand merge_command = {
    .name = "merge",
    .operands = "DIR...",
    .summary = "join shards, ranks or nodes; name what is missing or odd",
    .description =
        "Joins the results of shards, ranks or nodes into one run. Each DIR holds results.jsonl, "
        "or "
        "the rank-N folders that --distribute writes. Names the ranks, shards, devices and cases "
        "that are missing, and each target that disagrees with others of its model.\n"
        "Exit status: that of the joined run, or 1 if anything is missing or disagrees.",
    .examples = "assay merge shard1 shard2 shard3 --out all\n"
                "assay merge ranks --out all --expect baseline.csv",
    .least_words = 1,
    .most_words = SIZE_MAX,
    .main = merge_main,
};
