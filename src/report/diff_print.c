#include "report/diff.h"

#include "base/record.h"
#include "report/describe.h"
#include "report/diff_ranges.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 20, MOST_IN_FULL = 3, MOST_STACK_LINES = 40 };

static const struct {
    const char *key;
    const char *title;
    const char *counted;
} words[CHANGE_KINDS] = {
    [CHANGE_BROKE] = {"broke", "Broke", "broke"},
    [CHANGE_LOST] = {"lost", "Passed before, skipped or missing now", "lost"},
    [CHANGE_WORSE] = {"worse", "Failed before, worse now", "worse"},
    [CHANGE_WARNS] = {"warns", "Passed before, a warning now", "now warn"},
    [CHANGE_NEW_FAILURE] = {"new-failure", "New cases that fail", "new and failing"},
    [CHANGE_FIXED] = {"fixed", "Fixed", "fixed"},
    [CHANGE_OTHER_FAILURE] = {"other-failure", "Still failing, in another way", "fail otherwise"},
    [CHANGE_DROPPED] = {"dropped", "Failed before, skipped or missing now", "dropped"},
    [CHANGE_LEFT_OUT] = {"left-out", "Left out by the budget, and so not compared", "left out"},
    [CHANGE_MODEL] = {"model", "Rounds in another way", "round otherwise"},
    [CHANGE_GREW] = {"grew", "Error grew", "with a larger error"},
    [CHANGE_SHRANK] = {"shrank", "Error shrank", "with a smaller error"},
    [CHANGE_OUTPUTS] = {"outputs", "Outputs changed, and nothing more", "with other outputs"},
    [CHANGE_ADDED] = {"added", "New or no longer skipped", "added"},
    [CHANGE_NONE] = {"same", "", "unchanged"},
};

static void add_stack_change(json_t *changes, const char *id, const char *name, const char *before,
                             const char *after) {
    if (!string_equal(before, after)) {
        json_array_append_new(changes,
                              json_pack("{s:s,s:s,s:s,s:s?,s:s?}", "type", "version", "of", id,
                                        "name", name, "before", before, "after", after));
    }
}

static void compare_maps(const json_t *before, const json_t *after, const char *key, const char *id,
                         json_t *changes) {
    json_t *found = record_changes(before, after, key);
    for (size_t i = 0; i < json_array_size(found); i++) {
        const json_t *change = json_array_get(found, i);
        add_stack_change(changes, id, json_string_value(json_array_get(change, 0)),
                         json_string_value(json_array_get(change, 1)),
                         json_string_value(json_array_get(change, 2)));
    }
    json_decref(found);
}

static void compare_records(const json_t *before, const json_t *after, json_t *changes) {
    const char *id = record_string(after, "id", "");
    static const char *const keys[] = {"id", "device", "uuid"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        add_stack_change(changes, id, keys[i], record_string(before, keys[i], NULL),
                         record_string(after, keys[i], NULL));
    }
    compare_maps(before, after, "versions", id, changes);
    compare_maps(before, after, "switches", id, changes);
}

static void compare_catalogs(json_t *before, json_t *after, const json_t *pairs, json_t *changes) {
    json_t *unpaired = after != NULL ? json_copy(after) : NULL;
    const char *id = NULL;
    const json_t *record = NULL;
    json_object_foreach (before, id, record) {
        const char *partner = record_string(pairs, id, NULL);
        if (partner != NULL) {
            compare_records(record, json_object_get(after, partner), changes);
            json_object_del(unpaired, partner);
        } else {
            add_stack_change(changes, id, record_string(record, "type", ""), "present", NULL);
        }
    }
    json_object_foreach (unpaired, id, record) {
        add_stack_change(changes, id, record_string(record, "type", ""), NULL, "present");
    }
    json_decref(unpaired);
}

static json_t *stack_changes(const Diff *diff) {
    const Catalog *before = &diff->before->catalog;
    const Catalog *after = &diff->after->catalog;
    json_t *changes = json_array();
    add_stack_change(changes, "assay", "version", record_string(before->run, "assay", NULL),
                     record_string(after->run, "assay", NULL));
    compare_maps(before->run, after->run, "hashes", "SHA-256", changes);
    compare_catalogs(before->targets, after->targets, diff->targets, changes);
    compare_catalogs(before->libraries, after->libraries, diff->libraries, changes);
    return changes;
}

static void print_stack_change(const Document *document, const json_t *change) {
    const char *of = record_string(change, "of", "");
    char *line = string_printf(
        "%s%s %s %s -> %s", of, *of != '\0' ? ":" : " ", record_string(change, "name", ""),
        record_string(change, "before", "absent"), record_string(change, "after", "absent"));
    document_item(document, line);
    free(line);
}

static void print_more(const Document *document, size_t count) {
    if (count > 0) {
        char *line = string_printf("... and %s more; --all lists them", describe_count(count).text);
        document_item(document, line);
        free(line);
    }
}

static void print_stacks(const Diff *diff, DiffStyle style, const Document *document) {
    json_t *changes = stack_changes(diff);
    const size_t count = json_array_size(changes);
    document_heading(document, TONE_PLAIN,
                     count > 0 ? "Versions, switches and files" : "No version changed.", "");
    size_t shown = 0;
    for (; shown < count && (style.all || shown < MOST_STACK_LINES); shown++) {
        print_stack_change(document, json_array_get(changes, shown));
    }
    print_more(document, count - shown);
    json_decref(changes);
    if (json_object_size(diff->targets) == 0) {
        document_paragraph(
            document,
            "No target of one run pairs with a target of the other, so nothing is compared.");
    }
    if (!diff->same_inputs) {
        document_paragraph(
            document, "The tiers, seeds or ranges differ, so errors and outputs are not compared.");
    }
    document_end_section(document);
}

static const char *status_word(const Row *row) {
    return row == NULL || row->observed == STATUS_MISSING ? "missing" : status_name(row->observed);
}

/* The side that names a change. */
typedef struct {
    Store *store;
    const Row *row;
    const Place *place;
} Side;

static Side side_of(const Diff *diff, const Change *change) {
    Store *store = change->after != NULL ? diff->after : diff->before;
    const Row *row = change->after != NULL ? change->after : change->before;
    return (Side){store, row, &store->places[row->place]};
}

static void append_sizes(Text *line, const Change *change, bool has_library) {
    const Row *before = change->before;
    const Row *after = change->after;
    if (before == NULL || after == NULL) {
        return;
    }
    if (!isnan(before->error) && !isnan(after->error) && before->error != after->error &&
        before->check == after->check) {
        text_printf(line, "; %s%s -> %s%s", has_library ? "ratio " : "",
                    describe_error(before->error).text, describe_error(after->error).text,
                    has_library ? "" : " ULP");
        if (!isnan(after->limit)) {
            text_printf(line, ", limit %s", describe_error(after->limit).text);
        }
    }
    if (before->failures > 0 && after->failures > 0 && before->failures != after->failures) {
        text_printf(line, "; %.0f -> %.0f values wrong", before->failures, after->failures);
    }
}

static bool print_model_change(const Diff *diff, const Change *change, const Document *document,
                               Error *error) {
    json_t *before = store_record(diff->before, change->before, false, error);
    json_t *after = before != NULL ? store_record(diff->after, change->after, false, error) : NULL;
    json_t *changes = json_array();
    compare_maps(before, after, "model", "", changes);
    for (size_t i = 0; i < json_array_size(changes); i++) {
        print_stack_change(document, json_array_get(changes, i));
    }
    const bool ok = after != NULL;
    json_decref(changes);
    json_decref(after);
    json_decref(before);
    return ok;
}

/* Whoever compares two runs of their own code wants to know where it got better. */
static bool has_ranges(const Diff *diff, const Change *change) {
    const json_t *before = json_object_get(diff->before->catalog.run, "options");
    const json_t *after = json_object_get(diff->after->catalog.run, "options");
    return diff->same_inputs && change->before != NULL && change->after != NULL &&
           (json_object_get(before, "impl") != NULL || json_object_get(after, "impl") != NULL);
}

/* Adds to `rows` for a reader, and to `record` for a program, where they are not NULL. */
static bool add_ranges(const Diff *diff, const Change *change, StringList *rows, json_t *record,
                       Error *error) {
    if (!has_ranges(diff, change)) {
        return true;
    }
    json_t *before = store_record(diff->before, change->before, true, error);
    json_t *after = before != NULL ? store_record(diff->after, change->after, true, error) : NULL;
    if (rows != NULL) {
        diff_ranges_describe(before, after, rows);
    }
    if (record != NULL) {
        json_object_set_new(record, "ranges", diff_ranges(before, after));
    }
    const bool ok = after != NULL;
    json_decref(after);
    json_decref(before);
    return ok;
}

static bool print_change(const Diff *diff, const Change *change, bool in_full,
                         const Document *document, Error *error) {
    const Side side = side_of(diff, change);
    Text line = {0};
    text_printf(&line, "%s  (", store_case(side.store, side.row));
    describe_place(place_target(side.place), place_library(side.place), &line);
    text_printf(&line, ")  %s", status_word(change->before));
    if (!string_equal(status_word(change->before), status_word(change->after))) {
        text_printf(&line, " -> %s", status_word(change->after));
    }
    append_sizes(&line, change, side.place->library != NULL);
    const bool skipped = change->after != NULL && change->after->observed == STATUS_SKIP;
    json_t *result = in_full || skipped ? store_record(side.store, side.row, false, error) : NULL;
    if (skipped) {
        text_printf(&line, ": %s", record_string(result, "reason", ""));
    }
    document_item(document, line.data);
    text_clear(&line);
    StringList rows = {0};
    if (in_full && result != NULL) {
        describe_as_lines(&side.store->catalog, result, &line);
        for (char *rest = line.data, *each = NULL; (each = strsep(&rest, "\n")) && *each;) {
            list_add(&rows, each + strlen("  "));
        }
    }
    const bool ok =
        (result != NULL || !(in_full || skipped)) && add_ranges(diff, change, &rows, NULL, error);
    document_details(document, &rows);
    list_free(&rows);
    text_free(&line);
    json_decref(result);
    return ok;
}

static bool print_kind(const Diff *diff, ChangeKind kind, DiffStyle style, const Document *document,
                       Error *error) {
    char *count = string_printf(" (%s)", describe_count(diff->counts[kind]).text);
    document_heading(document,
                     change_is_regression(kind, style.strict) ? TONE_BAD
                     : kind == CHANGE_FIXED                   ? TONE_GOOD
                                                              : TONE_PLAIN,
                     words[kind].title, count);
    free(count);
    size_t shown = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < diff->change_count && (style.all || shown < MOST_LISTED); i++) {
        if (diff->changes[i].kind == kind) {
            const bool in_full = shown++ < MOST_IN_FULL && kind == CHANGE_BROKE;
            ok = print_change(diff, &diff->changes[i], in_full, document, error) &&
                 (kind != CHANGE_MODEL ||
                  print_model_change(diff, &diff->changes[i], document, error));
        }
    }
    print_more(document, diff->counts[kind] - shown);
    document_end_section(document);
    return ok;
}

bool diff_print(const Diff *diff, DiffStyle style, FILE *stream, Error *error) {
    const Document document = {stream, style.format};
    const size_t regressions = diff_regressions(diff, style.strict);
    const bool incomplete = diff->counts[CHANGE_LEFT_OUT] > 0;
    const Tone tone = regressions > 0 ? TONE_BAD : incomplete ? TONE_WARN : TONE_GOOD;
    char *verdict = string_printf("%s regression%s%s",
                                  regressions > 0 ? describe_count(regressions).text : "No",
                                  describe_plural(regressions), incomplete ? ", incomplete" : "");
    Text counts = {0};
    for (ChangeKind kind = 0; kind < CHANGE_KINDS; kind++) {
        if (diff->counts[kind] > 0) {
            text_printf(&counts, "%s%s %s", counts.length > 0 ? ", " : ": ",
                        describe_count(diff->counts[kind]).text, words[kind].counted);
        }
    }
    document_begin(&document, tone, verdict, text_string(&counts));
    print_stacks(diff, style, &document);
    bool ok = true;
    for (ChangeKind kind = 0; ok && kind < CHANGE_NONE; kind++) {
        ok = diff->counts[kind] == 0 || print_kind(diff, kind, style, &document, error);
    }
    if (ok) {
        document_end(&document, tone, verdict, text_string(&counts));
    }
    text_free(&counts);
    free(verdict);
    return ok;
}

static json_t *side_record(const Row *row) {
    if (row == NULL || row->observed == STATUS_MISSING) {
        return json_null();
    }
    json_t *record = json_pack("{s:s}", "status", status_name(row->observed));
    record_set_number(record, "error", row->error);
    record_set_number(record, "limit", row->limit);
    return record;
}

static void print_record(json_t *record, FILE *stream) {
    json_dumpf(record, stream, JSON_COMPACT | JSON_REAL_PRECISION(9));
    fputc('\n', stream);
    json_decref(record);
}

bool diff_print_json(const Diff *diff, bool strict, FILE *stream, Error *error) {
    json_t *stacks = stack_changes(diff);
    for (size_t i = 0; i < json_array_size(stacks); i++) {
        print_record(json_incref(json_array_get(stacks, i)), stream);
    }
    json_decref(stacks);
    for (size_t i = 0; i < diff->change_count; i++) {
        const Change *change = &diff->changes[i];
        const Side side = side_of(diff, change);
        json_t *record = json_pack(
            "{s:s,s:s,s:b,s:s,s:s,s:s*,s:o,s:o}", "type", "change", "change",
            words[change->kind].key, "regression", change_is_regression(change->kind, strict),
            "case", store_case(side.store, side.row), "target", place_target(side.place), "library",
            place_library(side.place), "before", side_record(change->before), "after",
            side_record(change->after));
        if (!add_ranges(diff, change, NULL, record, error)) {
            json_decref(record);
            return false;
        }
        print_record(record, stream);
    }
    json_t *counts = json_pack("{s:s}", "type", "counts");
    record_set_count(counts, "regressions", diff_regressions(diff, strict));
    for (ChangeKind kind = 0; kind < CHANGE_KINDS; kind++) {
        record_set_count(counts, words[kind].key, diff->counts[kind]);
    }
    print_record(counts, stream);
    return true;
}
