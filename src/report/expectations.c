#include "report/expectations.h"

#include "base/embedded.h"
#include "base/record.h"
#include "report/condition.h"
#include "report/describe.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const char *path_at(const json_t *options, const char *option, size_t index) {
    return json_string_value(json_array_get(json_object_get(options, option), index));
}

bool expectations_load(Expectations *expectations, const json_t *options, Error *error) {
    expectations->expect_known = record_flag(options, "expect-known");
    bool ok = true;
    for (const EmbeddedFile *file = embedded_files; ok && file->path != NULL; file++) {
        if (string_starts_with(file->path, "known-issues/")) {
            ok = baseline_parse(&expectations->known_issues, file->path, file->data, file->size,
                                error);
        }
    }
    for (size_t i = 0; ok && path_at(options, "expect", i) != NULL; i++) {
        ok = baseline_read(&expectations->baseline, path_at(options, "expect", i), error);
    }
    for (size_t i = 0; ok && path_at(options, "flakes", i) != NULL; i++) {
        ok = regex_list_read(&expectations->flakes, path_at(options, "flakes", i), error);
    }
    for (size_t i = 0; ok && path_at(options, "skips", i) != NULL; i++) {
        ok = regex_list_read(&expectations->skips, path_at(options, "skips", i), error);
    }
    for (size_t i = 0; ok && i < expectations->baseline.warnings.count; i++) {
        notice("warning: %s; the row matches nothing", expectations->baseline.warnings.items[i]);
    }
    return ok;
}

static void add_version_names(json_t *records, StringList *names) {
    const char *id = NULL;
    const json_t *record = NULL;
    json_object_foreach (records, id, record) {
        const char *name = NULL;
        const json_t *version = NULL;
        json_object_foreach (json_object_get(record, "versions"), name, version) {
            list_add(names, name);
        }
    }
}

bool expectations_check(const Expectations *expectations, const Catalog *catalog,
                        const StringList *cases, Error *error) {
    StringList names = {0};
    list_split(&names, condition_usual_names, " ");
    add_version_names(catalog->targets, &names);
    add_version_names(catalog->libraries, &names);
    for (size_t i = 0; i < expectations->baseline.count; i++) {
        const BaselineRow *row = &expectations->baseline.rows[i];
        Error problem;
        if (!condition_check_names(row->when, &names, &problem)) {
            notice("warning: %s:%zu: the row never applies: %s", row->file, row->line,
                   problem.message);
        }
    }
    list_free(&names);
    bool ok = true;
    for (size_t i = 0; ok && i < cases->count; i++) {
        ok = regex_list_check(&expectations->flakes, cases->items[i], error) &&
             regex_list_check(&expectations->skips, cases->items[i], error);
    }
    return ok;
}

Status status_observed(Status status, const char *observed) {
    if (observed != NULL && status_from_name(observed) != STATUS_COUNT) {
        return status_from_name(observed);
    }
    switch (status) {
    case STATUS_EXPECTED_FAIL:
        return STATUS_FAIL;
    case STATUS_KNOWN_FLAKE:
        return STATUS_FLAKE;
    case STATUS_UNEXPECTED_IMPROVEMENT:
        return STATUS_PASS;
    default:
        return status;
    }
}

char *run_sample(const json_t *run) {
    const char *range = record_string(json_object_get(run, "options"), "range", NULL);
    return string_printf("%s:%" PRIu64 "%s%s", record_string(run, "tier", "quick"),
                         record_count(run, "seed", 0), range != NULL ? ":" : "",
                         range != NULL ? range : "");
}

/* Other inputs find other errors, so sizes that were taken on them say nothing. */
static bool sizes_compare(const BaselineRow *row, const Catalog *catalog) {
    char *sample = run_sample(catalog->run);
    const bool same = *row->sample == '\0' || strcasecmp(row->sample, sample) == 0;
    free(sample);
    return same;
}

static bool is_worse(const BaselineRow *row, const json_t *result, Text *note) {
    const double error = result_error(result);
    const double failures = record_number(result, "failures", NAN);
    const char *kind = record_string(result, "kind", "");
    if (error > row->error && !(error <= record_number(result, "limit", NAN))) {
        text_printf(note, "; worse now: the error is %s, not %s", describe_error(error).text,
                    describe_error(row->error).text);
    } else if (failures > row->failures) {
        text_printf(note, "; worse now: %.0f values are wrong, not %.0f", failures, row->failures);
    } else if (*row->kind != '\0' && strcasecmp(row->kind, kind) != 0) {
        text_printf(note, "; it fails in another way now: %s, not %s", kind, row->kind);
    } else {
        return false;
    }
    return true;
}

/* As in deqp-runner, but a case that is skipped or warns now has not improved: a release of assay
 * may judge the same behaviour more mildly. */
static Status against_listed(Status seen, Status listed) {
    if (seen == STATUS_SKIP || seen == STATUS_COMPILED) {
        return seen;
    }
    if (seen == STATUS_WARN &&
        (listed == STATUS_EXPECTED_FAIL || (status_is_failure(listed) && listed != STATUS_FLAKE))) {
        return STATUS_EXPECTED_FAIL;
    }
    switch (listed) {
    case STATUS_FLAKE:
    case STATUS_KNOWN_FLAKE:
        return status_is_failure(seen) ? STATUS_KNOWN_FLAKE : seen;
    case STATUS_WARN:
        return seen == STATUS_WARN ? STATUS_EXPECTED_FAIL : seen;
    case STATUS_EXPECTED_FAIL:
        return seen == STATUS_FAIL || seen == STATUS_CRASH ? STATUS_EXPECTED_FAIL
               : status_is_failure(seen)                   ? seen
                                                           : STATUS_UNEXPECTED_IMPROVEMENT;
    case STATUS_FAIL:
    case STATUS_CRASH:
    case STATUS_TIMEOUT:
        return seen == listed                                    ? STATUS_EXPECTED_FAIL
               : seen == STATUS_FAIL || !status_is_failure(seen) ? STATUS_UNEXPECTED_IMPROVEMENT
                                                                 : seen;
    default:
        return seen;
    }
}

static Status apply_row(const BaselineRow *row, const Catalog *catalog, json_t *result) {
    const Status seen = status_of(result);
    Status status = against_listed(seen, row->status);
    if (status == seen && !status_is_failure(seen)) {
        return seen;
    }
    Text note = {0};
    text_printf(&note, "%s at %s:%zu", status_name(row->status), row->file, row->line);
    if (*row->note != '\0') {
        text_printf(&note, " (%s)", row->note);
    }
    if (status == STATUS_UNEXPECTED_IMPROVEMENT) {
        text_printf(&note, "; it is %s now, so %s that row", status_name(seen),
                    status_is_failure(seen) ? "change" : "remove");
    } else if (seen == STATUS_WARN && row->status != STATUS_WARN) {
        text_append(&note, "; it is only a Warn now");
    } else if (status == STATUS_EXPECTED_FAIL && !sizes_compare(row, catalog)) {
        text_printf(&note, "; its size is from the sample %s, and was not compared", row->sample);
    } else if (status == STATUS_EXPECTED_FAIL && is_worse(row, result, &note)) {
        status = seen;
    }
    record_set_string(result, "expectation", text_string(&note));
    if (*row->link != '\0') {
        record_set_string(result, "link", row->link);
    }
    text_free(&note);
    return status;
}

/* The user's own code, or own limit, fails for reasons of its own. */
static bool judges_the_vendor(const Catalog *catalog) {
    const json_t *options = json_object_get(catalog->run, "options");
    return json_object_get(options, "impl") == NULL &&
           json_object_get(options, "max-ulp") == NULL &&
           json_object_get(options, "max-abs") == NULL &&
           json_object_get(options, "max-rel") == NULL &&
           json_object_get(options, "contract") == NULL;
}

static Status apply_known_issue(const Expectations *expectations, const Catalog *catalog,
                                json_t *result) {
    const Status seen = status_of(result);
    const BaselineRow *row = status_is_failure(seen) && judges_the_vendor(catalog)
                                 ? baseline_find(&expectations->known_issues, catalog, result, true)
                                 : NULL;
    if (row == NULL) {
        return seen;
    }
    const Status status = against_listed(seen, row->status);
    if (status != STATUS_EXPECTED_FAIL && status != STATUS_KNOWN_FLAKE) {
        return seen;
    }
    Text unused = {0};
    const bool beyond = is_worse(row, result, &unused);
    text_free(&unused);
    if (beyond) {
        return seen;
    }
    record_printf(result, "known_issue", "%s (%s)", row->note, row->when);
    if (*row->link != '\0') {
        record_set_string(result, "link", row->link);
    }
    return expectations->expect_known ? status : seen;
}

void expectations_apply(const Expectations *expectations, const Catalog *catalog, json_t *result) {
    const Status seen = status_observed(status_of(result), record_string(result, "observed", NULL));
    record_set_string(result, "status", status_name(seen));
    json_object_del(result, "observed");
    json_object_del(result, "expectation");
    json_object_del(result, "known_issue");
    json_object_del(result, "link");

    Status status = apply_known_issue(expectations, catalog, result);
    const BaselineRow *row = baseline_find(&expectations->baseline, catalog, result, false);
    if (row != NULL) {
        status = apply_row(row, catalog, result);
    }
    const char *flake = regex_list_find(&expectations->flakes, record_string(result, "case", ""));
    if (flake != NULL && status_is_finding(status, false)) {
        status = STATUS_KNOWN_FLAKE;
        record_printf(result, "expectation", "a flake at %s", flake);
    }
    if (status != seen) {
        record_set_string(result, "status", status_name(status));
        record_set_string(result, "observed", status_name(seen));
    }
}

void expectations_free(Expectations *expectations) {
    baseline_free(&expectations->baseline);
    baseline_free(&expectations->known_issues);
    regex_list_free(&expectations->flakes);
    regex_list_free(&expectations->skips);
}
