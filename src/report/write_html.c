/* The page draws itself from data, so that it stays quick however many results there are: a short
 * row for each, and its details as a line of JSON that is parsed only when it is looked at. */

#include "report/output.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "base/record.h"
#include "report/describe.h"
#include "report/gaps.h"
#include "report/outliers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Store *store;
    FILE *stream;
    NameSet pieces; /* plots and details; results that have the same one share it */
    Summary *summary;
    uint32_t *ranks; /* of each row's group */
} Page;

/* No '<' reaches the page, so no text can end the script element that holds it. */
static void write_data(FILE *stream, const char *json) {
    for (const char *rest = json;;) {
        const size_t length = strcspn(rest, "<");
        fwrite(rest, 1, length, stream);
        if (rest[length] == '\0') {
            return;
        }
        fputs("\\u003c", stream);
        rest += length + 1;
    }
}

static char *spell(json_t *value, int digits) {
    char *json = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
    json_decref(value);
    return json;
}

static void write_value(FILE *stream, json_t *value) {
    char *json = spell(value, 6);
    write_data(stream, json);
    free(json);
}

/* Takes the value. */
static json_int_t add_piece(Page *page, json_t *value) {
    char *json = spell(value, 4);
    const uint32_t index = name_set_add(&page->pieces, json);
    free(json);
    return index;
}

/* The least error that a range's largest, or any in a bin, can be. */
static double least_error(const json_t *item) {
    const json_t *edge = json_array_get(item, 0);
    return json_array_size(item) > 2 ? json_number_value(json_array_get(item, 2))
           : json_is_number(edge)    ? nextafter(json_number_value(edge) / 2, INFINITY)
                                     : INFINITY;
}

/* Which of `items`, the ranges or the bins, hold a wrong value. Older results do not say, so there
 * it is those past the limit; one that counts from the rounded result allows half an ULP more. */
static json_t *wrong_places(const json_t *result, const char *key, const json_t *items) {
    if (json_is_array(json_object_get(result, key))) {
        return json_incref(json_object_get(result, key));
    }
    const bool steps = strstr(record_string(result, "reason", ""), "from the correctly") != NULL;
    const double limit = fmax(record_number(result, "limit", INFINITY) + (steps ? 0.5 : 0), 0.5);
    const bool inaccurate = string_equal(record_string(result, "kind", ""), "accuracy");
    json_t *places = json_array();
    for (size_t i = 0; inaccurate && i < json_array_size(items); i++) {
        if (least_error(json_array_get(items, i)) > limit) {
            json_array_append_new(places, json_integer((json_int_t)i));
        }
    }
    return places;
}

/* Ranges are stored as their edges, which many results share, and their errors. */
static json_t *plot_of(Page *page, const json_t *result) {
    const json_t *ranges = json_object_get(result, "ranges");
    json_t *histogram = json_object_get(result, "histogram");
    if (json_array_size(ranges) == 0 && json_array_size(histogram) == 0) {
        return json_null();
    }
    json_t *edges = json_array();
    json_t *errors = json_array();
    for (size_t i = 0; i < json_array_size(ranges); i++) {
        const json_t *range = json_array_get(ranges, i);
        if (json_array_size(range) >= 3) {
            json_array_append(edges, json_array_get(range, 0));
            json_array_append(edges, json_array_get(range, 1));
            json_array_append(errors, json_array_get(range, 2));
        }
    }
    return json_integer(
        add_piece(page, json_pack("[I,o,O?,o,o]", add_piece(page, edges), errors, histogram,
                                  wrong_places(result, "wrong_ranges", ranges),
                                  wrong_places(result, "wrong_bins", histogram))));
}

static json_t *facts_of(const Page *page, const Row *row, const json_t *result) {
    json_t *facts = describe_result(&page->store->catalog, result);
    /* The page makes the command from its place's, unless this one needs more. */
    if (row->status != STATUS_FLAKE) {
        json_array_remove(facts, json_array_size(facts) - 1);
    }
    return facts;
}

static json_t *cause_of(const Page *page, const Row *row) {
    const uint32_t rank = page->ranks[row - page->store->rows];
    return rank != UINT32_MAX ? json_integer(rank) : json_null();
}

static json_t *number_or_null(double number) {
    return isnan(number) ? json_null() : json_real(fmax(-1e308, fmin(number, 1e308)));
}

static bool write_row(Page *page, const Row *row, Error *error) {
    json_t *result = store_record(page->store, row, true, error);
    if (result == NULL) {
        return false;
    }
    const json_int_t details = add_piece(page, json_pack("[o,O?,b,O?]", facts_of(page, row, result),
                                                         json_object_get(result, "inputs"),
                                                         record_flag(result, "exhaustive"),
                                                         json_object_get(result, "log")));
    write_value(page->stream,
                json_pack("[i,i,i,o,o,o,o,I,o]", (int)row->name, (int)row->place, (int)row->status,
                          number_or_null(row->error), number_or_null(row->limit),
                          number_or_null(record_number(result, "size", NAN)), cause_of(page, row),
                          details, plot_of(page, result)));
    json_decref(result);
    return true;
}

static json_t *place_record(const Store *store, const Place *place) {
    json_t *result = json_pack("{s:s,s:s,s:s*}", "case", "CASE", "target", place_target(place),
                               "library", place_library(place));
    Text command = {0};
    describe_repeat(&store->catalog, result, &command);
    Text versions = {0};
    describe_stack(place->target, place->library, &versions);
    json_t *record =
        json_pack("{s:s,s:s?,s:s,s:s,s:s,s:s}", "target", place_target(place), "library",
                  place_library(place), "device", record_string(place->target, "device", ""),
                  "host", record_string(place->target, "host", ""), "versions",
                  text_string(&versions), "repeat", text_string(&command));
    text_free(&versions);
    text_free(&command);
    json_decref(result);
    return record;
}

static json_t *strings_record(const StringList *strings) {
    json_t *array = json_array();
    for (size_t i = 0; i < strings->count; i++) {
        json_array_append_new(array, record_text(strings->items[i]));
    }
    return array;
}

static json_t *outliers_record(const Store *store) {
    json_t *outliers = outliers_find(store);
    for (size_t i = 0; i < json_array_size(outliers); i++) {
        Text headline = {0};
        outlier_headline(json_array_get(outliers, i), &headline);
        record_set_string(json_array_get(outliers, i), "headline", text_string(&headline));
        text_free(&headline);
    }
    return outliers;
}

/* By rank: the leading case, its impact, whether it is shown in full, and the issue that it is
 * known as. */
static json_t *groups_record(const Summary *summary) {
    json_t *groups = summary_groups(summary), *records = json_array();
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *leader = json_object_get(json_array_get(groups, i), "leader");
        json_array_append_new(
            records, json_pack("{s:s,s:s,s:b,s:s?}", "leader", record_string(leader, "case", ""),
                               "impact", impact_names[impact_of(leader)], "matters",
                               summary_group_matters(json_array_get(groups, i)), "known",
                               record_string(leader, "known_issue", NULL)));
    }
    json_decref(groups);
    return records;
}

static json_t *overview_record(const Store *store, const Summary *summary) {
    json_t *statuses = json_array();
    for (Status status = 0; status <= STATUS_MISSING; status++) {
        json_array_append_new(statuses,
                              json_pack("{s:s,s:i,s:b}", "name",
                                        status == STATUS_MISSING ? "Missing" : status_name(status),
                                        "gravity", status_gravity(status), "finding",
                                        status_is_finding(status, store->strict)));
    }
    json_t *places = json_array();
    for (size_t i = 0; i < store->place_count; i++) {
        json_array_append_new(places, place_record(store, &store->places[i]));
    }
    StringList gaps = {0};
    gaps_find(store, GAPS_UNFORESEEN, &gaps);
    const json_t *run = store->catalog.run;
    json_t *overview = json_pack(
        "{s:s,s:s,s:s,s:o,s:o,s:o,s:o,s:o}", "assay", record_string(run, "assay", ""), "tier",
        record_string(run, "tier", "quick"), "started", record_string(run, "started", ""),
        "statuses", statuses, "places", places, "cases", strings_record(&store->cases.names),
        "gaps", strings_record(&gaps), "outliers", outliers_record(store));
    StringList answer = {0};
    summary_headline(summary, &answer);
    json_object_set_new(overview, "answer", strings_record(&answer));
    json_object_set_new(overview, "groups", groups_record(summary));
    json_object_set_new(overview, "filtered", json_boolean(store->filter != NULL));
    list_free(&answer);
    record_printf(overview, "seed", "%llu", (unsigned long long)record_count(run, "seed", 0));
    list_free(&gaps);
    return overview;
}

static bool write_results_data(Page *page, Error *error) {
    FILE *stream = page->stream;
    fputs("<script type=\"application/json\" id=\"overview-data\">", stream);
    write_value(stream, overview_record(page->store, page->summary));
    fputs("</script>\n<script type=\"application/json\" id=\"row-data\">[", stream);
    for (size_t i = 0; i < page->store->row_count; i++) {
        fputs(i > 0 ? ",\n" : "", stream);
        if (!write_row(page, &page->store->rows[i], error)) {
            return false;
        }
    }
    fputs("]</script>\n<script type=\"application/jsonl\" id=\"piece-data\">", stream);
    for (size_t i = 0; i < page->pieces.names.count; i++) {
        write_data(stream, page->pieces.names.items[i]);
        fputc('\n', stream);
    }
    fputs("</script>\n", stream);
    return true;
}

bool write_html(Store *store, FILE *stream, Error *error) {
    static const char *const scripts[] = {"resources/report/model.js", "resources/report/plots.js",
                                          "resources/report/matrix.js", "resources/report/page.js"};
    fprintf(stream, "%s<style>\n%s</style>\n</head>\n<body>\n%s",
            embedded_text("resources/report/head.html"),
            embedded_text("resources/report/style.css"),
            embedded_text("resources/report/body.html"));
    Page page = {.store = store, .stream = stream, .summary = summary_new()};
    page.ranks = store_ranks(store, page.summary, error);
    const bool ok = page.ranks != NULL && write_results_data(&page, error);
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        fprintf(stream, "<script>\n%s</script>\n", embedded_text(scripts[i]));
    }
    fputs("</body>\n</html>\n", stream);
    name_set_free(&page.pieces);
    free(page.ranks);
    summary_free(page.summary);
    return ok;
}
