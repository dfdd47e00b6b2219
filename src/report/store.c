#include "report/store.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/suggest.h"
#include "report/describe.h"
#include "results/results_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *store_case(const Store *store, const Row *row) {
    return store->cases.names.items[row->name];
}

const char *place_target(const Place *place) {
    return record_string(place->target, "id", "");
}

const char *place_library(const Place *place) {
    return record_string(place->library, "id", NULL);
}

char *place_name(const Place *place) {
    Text name = {0};
    describe_place(place_target(place), place_library(place), &name);
    return text_release(&name);
}

const char *source_host(const Source *source) {
    return record_string(json_object_iter_value(json_object_iter(source->targets)), "host", NULL);
}

/* A cluster writes more files than a process may have open. */
static int descriptor_of(Store *store, size_t source) {
    const size_t slot = source % STORE_OPEN_FILES;
    if (store->open_sources[slot] != source + 1) {
        if (store->open_sources[slot] != 0) {
            close(store->descriptors[slot]);
        }
        store->descriptors[slot] = open(store->sources[source].path, O_RDONLY | O_CLOEXEC);
        store->open_sources[slot] = store->descriptors[slot] >= 0 ? source + 1 : 0;
    }
    return store->descriptors[slot];
}

static char *quoted(const char *string) {
    json_t *value = record_text(string);
    char *spelling = json_dumps(value, JSON_ENCODE_ANY);
    json_decref(value);
    return spelling;
}

/* NULL where the record has the id that its file gave it. */
static char *new_id(const Store *store, const json_t *record) {
    const bool renamed = store->source_count > 1 && json_object_get(record, "local_id") != NULL;
    return renamed ? quoted(record_string(record, "id", "")) : NULL;
}

static bool append_rewritten(const Store *store, const Row *row, const char *bytes, bool plots,
                             Text *line) {
    const Place *place = &store->places[row->place];
    const char *host = source_host(&store->sources[row->source]);
    /* Where shards on several machines make up one target, each result says where it ran. */
    const bool adds_host =
        store->host_count > 1 && record_flag(store->catalog.run, "shared") && host != NULL;
    char *target = new_id(store, place->target);
    char *library = new_id(store, place->library);
    if (plots && !adds_host && target == NULL && library == NULL) {
        text_append_bytes(line, bytes, row->length);
        return true;
    }
    Outline outline;
    const bool whole = outline_scan(bytes, row->length, &outline);
    if (whole) {
        const char *const replacements[KEY_COUNT] = {[KEY_TARGET] = target,
                                                     [KEY_LIBRARY] = library,
                                                     [KEY_HISTOGRAM] = plots ? NULL : "null",
                                                     [KEY_RANGES] = plots ? NULL : "null"};
        outline_rewrite(bytes, row->length, &outline, replacements, line);
    }
    if (whole && adds_host && outline.values[KEY_HOST].start == NULL) {
        char *spelling = quoted(host);
        line->length--;
        text_printf(line, ",\"host\":%s}", spelling);
        free(spelling);
    }
    free(target);
    free(library);
    return whole;
}

bool store_line(Store *store, const Row *row, bool plots, Text *line, Error *error) {
    const char *path = store->sources[row->source].path;
    const int descriptor = descriptor_of(store, row->source);
    if (descriptor < 0) {
        return suggest_path(error, "cannot read", path);
    }
    char *bytes = memory_resize(NULL, row->length + 1, 1);
    bytes[row->length] = '\0';
    const bool ok = pread(descriptor, bytes, row->length, (off_t)row->offset) == row->length &&
                    append_rewritten(store, row, bytes, plots, line);
    free(bytes);
    return ok || error_set(error, ERROR_SYSTEM, "'%s' changed while it was read", path);
}

json_t *store_record(Store *store, const Row *row, bool plots, Error *error) {
    if (row->status == STATUS_MISSING) {
        const Place *place = &store->places[row->place];
        return json_pack("{s:s,s:s,s:s,s:s*,s:s,s:s}", "type", "result", "case",
                         store_case(store, row), "target", place_target(place), "library",
                         place_library(place), "status", "Missing", "reason",
                         "the run planned this case and has no result for it");
    }
    Text line = {0};
    json_t *record = NULL;
    if (store_line(store, row, plots, &line, error)) {
        record = results_line_parse(line.data, line.length, error);
        if (record == NULL) {
            error_prefix(error, "%s: the result of %s", store->sources[row->source].path,
                         store_case(store, row));
        } else if (store->expectations != NULL) {
            expectations_apply(store->expectations, &store->catalog, record);
        }
    }
    text_free(&line);
    return record;
}

bool store_weigh(Store *store, const Expectations *expectations, Error *error) {
    store->expectations = expectations;
    if (!expectations_check(expectations, &store->catalog, &store->cases.names, error)) {
        return false;
    }
    for (size_t i = 0; i < store->row_count; i++) {
        Row *row = &store->rows[i];
        if (row->status != STATUS_MISSING) {
            json_t *record = store_record(store, row, false, error);
            if (record == NULL) {
                return false;
            }
            row->status = status_of(record);
            json_decref(record);
        }
    }
    return true;
}

static void add_all(Summary *summary, json_t *records) {
    const char *id = NULL;
    json_t *record = NULL;
    json_object_foreach (records, id, record) {
        summary_add(summary, record);
    }
}

bool store_summarize(Store *store, Summary *summary, Error *error) {
    summary_set_filter(summary, store->filter);
    summary_add(summary, store->catalog.run);
    add_all(summary, store->catalog.targets);
    add_all(summary, store->catalog.libraries);
    for (size_t i = 0; i < store->row_count; i++) {
        const Row *row = &store->rows[i];
        if (!summary_wants(summary, row->status)) {
            const Place *place = &store->places[row->place];
            summary_count(summary, place_target(place), place_library(place), row->status,
                          store->skip_reasons.names.count > 0
                              ? store->skip_reasons.names.items[row->skip_reason]
                              : "");
            continue;
        }
        json_t *record = store_record(store, row, false, error);
        if (record == NULL) {
            return false;
        }
        summary_add(summary, record);
        json_decref(record);
    }
    return true;
}

uint32_t *store_ranks(Store *store, Summary *summary, Error *error) {
    if (!store_summarize(store, summary, error)) {
        return NULL;
    }
    json_decref(summary_groups(summary)); /* sorting them gives each its rank */
    uint32_t *ranks = memory_zeroed(store->row_count + 1, sizeof *ranks);
    for (size_t i = 0; i < store->row_count; i++) {
        const bool grouped = status_is_finding(store->rows[i].status, true);
        json_t *result = grouped ? store_record(store, &store->rows[i], false, error) : NULL;
        if (grouped && result == NULL) {
            free(ranks);
            return NULL;
        }
        ranks[i] = (uint32_t)record_count(grouped ? summary_group_of(summary, result) : NULL,
                                          "rank", UINT32_MAX);
        json_decref(result);
    }
    return ranks;
}

void store_free(Store *store) {
    for (size_t i = 0; i < STORE_OPEN_FILES; i++) {
        if (store->open_sources[i] != 0) {
            close(store->descriptors[i]);
        }
    }
    for (size_t i = 0; i < store->source_count; i++) {
        free(store->sources[i].path);
        list_free(&store->sources[i].first_unreported);
        json_decref(store->sources[i].run);
        json_decref(store->sources[i].targets);
    }
    for (size_t i = 0; i < store->place_count; i++) {
        json_decref(store->places[i].target);
        json_decref(store->places[i].library);
    }
    free(store->sources);
    free(store->places);
    free(store->rows);
    free(store->filter);
    name_set_free(&store->cases);
    name_set_free(&store->skip_reasons);
    list_free(&store->conflicts);
    list_free(&store->unplanned);
    list_free(&store->empty_files);
    catalog_free(&store->catalog);
    *store = (Store){0};
}
