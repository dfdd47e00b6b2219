#include "report/output.h"

#include "base/memory.h"
#include "base/record.h"
#include "report/describe.h"
#include "report/gaps.h"
#include "report/markup.h"

#include <stdlib.h>
#include <string.h>

typedef enum { JUNIT_PASSED, JUNIT_FAILURE, JUNIT_ERROR, JUNIT_SKIPPED, JUNIT_KINDS } JunitKind;

typedef struct {
    size_t of_kind[JUNIT_KINDS];
    size_t tests;
} Counts;

static void write_attribute(FILE *stream, const char *name, const char *value) {
    json_t *valid = record_text(value); /* a path need not be UTF-8 */
    fprintf(stream, " %s=\"", name);
    xml_write(stream, json_string_value(valid), true);
    fputc('"', stream);
    json_decref(valid);
}

static JunitKind kind_of(const Store *store, const Row *row) {
    if (row->status == STATUS_MISSING) {
        return store->sources[row->source].left_out > 0 ? JUNIT_SKIPPED : JUNIT_ERROR;
    }
    if (row->status == STATUS_CRASH || row->status == STATUS_TIMEOUT) {
        return JUNIT_ERROR;
    }
    if (status_is_finding(row->status, store->strict)) {
        return JUNIT_FAILURE;
    }
    const bool excused = row->status == STATUS_EXPECTED_FAIL || row->status == STATUS_KNOWN_FLAKE;
    return excused || row->status == STATUS_SKIP ? JUNIT_SKIPPED : JUNIT_PASSED;
}

static Counts count_rows(const Store *store, size_t first, size_t count) {
    Counts counts = {.tests = count};
    for (size_t i = first; i < first + count; i++) {
        counts.of_kind[kind_of(store, &store->rows[i])]++;
    }
    return counts;
}

static void write_counts(FILE *stream, Counts counts) {
    fprintf(stream, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\"", counts.tests,
            counts.of_kind[JUNIT_FAILURE], counts.of_kind[JUNIT_ERROR],
            counts.of_kind[JUNIT_SKIPPED]);
}

static void write_verdict(const Store *store, const Row *row, const json_t *result, FILE *stream) {
    static const char *const elements[] = {"system-out", "failure", "error", "skipped"};
    const JunitKind kind = kind_of(store, row);
    const char *status = record_string(result, "status", "");
    char *message =
        string_printf("%s: %s", status,
                      record_string(result, "expectation", record_string(result, "reason", "")));
    fprintf(stream, "      <%s", elements[kind]);
    if (kind != JUNIT_PASSED) {
        write_attribute(stream, "message", message);
    }
    if (kind == JUNIT_FAILURE || kind == JUNIT_ERROR) {
        write_attribute(stream, "type", status);
    }
    Text body = {0};
    if (row->status != STATUS_SKIP) {
        text_printf(&body, "%s  %s\n", status, store_case(store, row));
        describe_as_lines(&store->catalog, result, &body);
        text_append(&body, record_string(result, "log", ""));
    }
    fputc('>', stream);
    xml_write(stream, text_string(&body), false);
    fprintf(stream, "</%s>\n", elements[kind]);
    text_free(&body);
    free(message);
}

static bool write_case(Store *store, const Row *row, const char *suite, FILE *stream,
                       Error *error) {
    json_t *result = store_record(store, row, false, error);
    if (result == NULL) {
        return false;
    }
    fputs("    <testcase", stream);
    write_attribute(stream, "name", store_case(store, row));
    write_attribute(stream, "classname", suite);
    fprintf(stream, " time=\"%.3f\"", record_number(result, "seconds", 0));
    if (row->status == STATUS_PASS || row->status == STATUS_COMPILED) {
        fputs("/>\n", stream);
    } else {
        fputs(">\n", stream);
        write_verdict(store, row, result, stream);
        fputs("    </testcase>\n", stream);
    }
    json_decref(result);
    return true;
}

static void write_property(FILE *stream, const char *name, const char *value) {
    fputs("      <property", stream);
    write_attribute(stream, "name", name);
    write_attribute(stream, "value", value);
    fputs("/>\n", stream);
}

static void write_versions(FILE *stream, const json_t *record) {
    const char *name = NULL;
    const json_t *version = NULL;
    json_object_foreach (json_object_get(record, "versions"), name, version) {
        write_property(stream, name, json_is_string(version) ? json_string_value(version) : "");
    }
}

typedef struct {
    uint32_t rank;
    size_t index;
} Ranked;

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : (a->index > b->index) - (a->index < b->index);
}

static uint32_t first_rank(const Place *place, const uint32_t *ranks) {
    uint32_t first = UINT32_MAX;
    for (size_t i = place->first_row; i < place->first_row + place->row_count; i++) {
        first = ranks[i] < first ? ranks[i] : first;
    }
    return first;
}

/* The place's rows, in the summary's order. */
static Ranked *rank_rows(const Place *place, const uint32_t *ranks) {
    Ranked *rows = memory_zeroed(place->row_count + 1, sizeof *rows);
    for (size_t i = 0; i < place->row_count; i++) {
        rows[i] = (Ranked){ranks[place->first_row + i], place->first_row + i};
    }
    qsort(rows, place->row_count, sizeof *rows, compare_ranked);
    return rows;
}

static bool write_suite(Store *store, const Place *place, const uint32_t *ranks, FILE *stream,
                        Error *error) {
    char *name = place_name(place);
    fputs("  <testsuite", stream);
    write_attribute(stream, "name", name);
    write_attribute(stream, "hostname", record_string(place->target, "host", "localhost"));
    write_counts(stream, count_rows(store, place->first_row, place->row_count));
    fputs(">\n    <properties>\n", stream);
    write_property(stream, "device", record_string(place->target, "device", ""));
    write_versions(stream, place->target);
    write_versions(stream, place->library);
    if (store->filter != NULL) {
        write_property(stream, "filter", store->filter);
    }
    fputs("    </properties>\n", stream);
    Ranked *rows = rank_rows(place, ranks);
    bool ok = true;
    for (size_t i = 0; ok && i < place->row_count; i++) {
        ok = write_case(store, &store->rows[rows[i].index], name, stream, error);
    }
    free(rows);
    fputs("  </testsuite>\n", stream);
    free(name);
    return ok;
}

static bool write_suites(Store *store, FILE *stream, Error *error) {
    Summary *summary = summary_new();
    uint32_t *ranks = store_ranks(store, summary, error);
    bool ok = ranks != NULL;
    Ranked *places = memory_zeroed(store->place_count + 1, sizeof *places);
    for (size_t i = 0; ok && i < store->place_count; i++) {
        places[i] = (Ranked){first_rank(&store->places[i], ranks), i};
    }
    qsort(places, store->place_count, sizeof *places, compare_ranked);
    for (size_t i = 0; ok && i < store->place_count; i++) {
        ok = write_suite(store, &store->places[places[i].index], ranks, stream, error);
    }
    free(places);
    free(ranks);
    summary_free(summary);
    return ok;
}

/* So that a run with a lost rank is not shown as green. */
static void write_gaps(const StringList *gaps, FILE *stream) {
    fputs("  <testsuite name=\"completeness\"", stream);
    write_counts(stream, (Counts){.tests = gaps->count, .of_kind[JUNIT_ERROR] = gaps->count});
    fputs(">\n", stream);
    for (size_t i = 0; i < gaps->count; i++) {
        fprintf(stream, "    <testcase name=\"gap %zu\" classname=\"completeness\"><error", i + 1);
        write_attribute(stream, "message", gaps->items[i]);
        fputs(" type=\"Missing\"/></testcase>\n", stream);
    }
    fputs("  </testsuite>\n", stream);
}

bool write_junit(Store *store, FILE *stream, Error *error) {
    StringList gaps = {0};
    gaps_find(store, GAPS_UNFORESEEN, &gaps);
    Counts counts = count_rows(store, 0, store->row_count);
    counts.tests += gaps.count;
    counts.of_kind[JUNIT_ERROR] += gaps.count;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"assay\"", stream);
    write_counts(stream, counts);
    fputs(">\n", stream);
    const bool ok = write_suites(store, stream, error);
    if (gaps.count > 0) {
        write_gaps(&gaps, stream);
    }
    fputs("</testsuites>\n", stream);
    list_free(&gaps);
    return ok;
}
