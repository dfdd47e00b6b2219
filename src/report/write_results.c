#include "report/output.h"

#include "base/record.h"
#include "report/gaps.h"

enum { CASES_A_PLAN = 1000 };

static void write_record(const json_t *record, FILE *stream) {
    json_dumpf(record, stream, JSON_COMPACT);
    fputc('\n', stream);
}

static void write_run(const Store *store, FILE *stream) {
    json_t *run = json_copy(store->catalog.run);
    json_object_del(run, "shard");
    json_object_del(run, "rank");
    json_object_del(run, "distribute");
    json_object_del(run, "gaps");
    record_set_count(run, "merged", store->source_count);
    StringList gaps = {0};
    gaps_find(store, GAPS_OF_WHOLE, &gaps);
    for (size_t i = 0; i < gaps.count; i++) {
        record_append(run, "gaps", "%s", gaps.items[i]);
    }
    write_record(run, stream);
    list_free(&gaps);
    json_decref(run);
}

static void write_each(json_t *records, FILE *stream) {
    const char *id = NULL;
    const json_t *record = NULL;
    json_object_foreach (records, id, record) {
        write_record(record, stream);
    }
}

/* Only the cases with no result need a plan: it is what keeps them from being forgotten. */
static void write_plans(const Store *store, const Place *place, FILE *stream) {
    json_t *cases = json_array();
    json_t *plan = json_pack("{s:s,s:s,s:s*,s:o}", "type", "plan", "target", place_target(place),
                             "library", place_library(place), "cases", cases);
    for (size_t i = 0; i < place->row_count; i++) {
        const Row *row = &store->rows[place->first_row + i];
        if (row->status == STATUS_MISSING) {
            json_array_append_new(cases, json_string(store_case(store, row)));
        }
        const size_t count = json_array_size(cases);
        if (count == CASES_A_PLAN || (count > 0 && i + 1 == place->row_count)) {
            write_record(plan, stream);
            json_array_clear(cases);
        }
    }
    json_decref(plan);
}

static bool write_result(Store *store, const Row *row, Text *line, FILE *stream, Error *error) {
    if (store->expectations != NULL) {
        json_t *record = store_record(store, row, true, error);
        if (record != NULL) {
            write_record(record, stream);
        }
        json_decref(record);
        return record != NULL;
    }
    text_clear(line);
    if (!store_line(store, row, true, line, error)) {
        return false;
    }
    text_append(line, "\n");
    fwrite(line->data, 1, line->length, stream);
    return true;
}

static void write_end(const Store *store, FILE *stream) {
    uint64_t left_out = 0;
    for (size_t i = 0; i < store->source_count; i++) {
        if (!store->sources[i].ended) {
            return;
        }
        left_out += store->sources[i].left_out;
    }
    json_t *end = json_pack("{s:s,s:I}", "type", "end", "left_out", (json_int_t)left_out);
    write_record(end, stream);
    json_decref(end);
}

bool write_results(Store *store, FILE *stream, Error *error) {
    write_run(store, stream);
    write_each(store->catalog.targets, stream);
    write_each(store->catalog.libraries, stream);
    for (size_t i = 0; i < store->place_count; i++) {
        write_plans(store, &store->places[i], stream);
    }
    Text line = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < store->row_count; i++) {
        ok = store->rows[i].status == STATUS_MISSING ||
             write_result(store, &store->rows[i], &line, stream, error);
    }
    text_free(&line);
    write_end(store, stream);
    return ok;
}
