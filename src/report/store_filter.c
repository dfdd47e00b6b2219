/* Narrows a store to some of its results. */

#include "report/store.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/suggest.h"
#include "report/describe.h"

#include <stdlib.h>
#include <strings.h>

/* Places stay, even with no row left, unless `whole_places` is set. */
static void keep_rows(Store *store, const bool *kept, bool whole_places) {
    size_t rows = 0, places = 0;
    for (size_t p = 0; p < store->place_count; p++) {
        Place place = store->places[p];
        const size_t first = rows;
        for (size_t i = place.first_row; i < place.first_row + place.row_count; i++) {
            if (kept[i]) {
                store->rows[rows] = store->rows[i];
                store->rows[rows++].place = (uint32_t)places;
            }
        }
        if (whole_places && rows == first) {
            json_decref(place.target);
            json_decref(place.library);
        } else {
            store->places[places++] = (Place){place.target, place.library, first, rows - first};
        }
    }
    store->row_count = rows;
    store->place_count = places;
}

static bool read_statuses(const json_t *words, bool wanted[STATUS_COUNT], Text *sentence,
                          Error *error) {
    StringList typed = {0}, known = {0};
    for (size_t i = 0; i < json_array_size(words); i++) {
        list_split(&typed, json_string_value(json_array_get(words, i)), ",");
    }
    for (Status status = 0; status < STATUS_COUNT; status++) {
        list_add(&known, status_name(status));
        wanted[status] = typed.count == 0;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < typed.count; i++) {
        const char *word = string_trim(typed.items[i]);
        Status status = 0;
        while (status < STATUS_COUNT && strcasecmp(word, status_name(status)) != 0) {
            status++;
        }
        ok = status < STATUS_COUNT;
        if (ok) {
            wanted[status] = true;
            text_printf(sentence, "%s%s", i == 0 ? " with the status " : " or ",
                        status_name(status));
        } else {
            suggest_unknown(error, "status", word, &known);
        }
    }
    list_free(&known);
    list_free(&typed);
    return ok;
}

bool store_filter(Store *store, const json_t *statuses, const char *impact, Error *error) {
    if (statuses == NULL && impact == NULL) {
        return true;
    }
    bool wanted[STATUS_COUNT];
    Text sentence = {0};
    bool ok = read_statuses(statuses, wanted, &sentence, error);
    bool *kept = memory_zeroed(store->row_count + 1, sizeof *kept);
    size_t hidden = 0;
    for (size_t i = 0; ok && i < store->row_count; i++) {
        const Row *row = &store->rows[i];
        kept[i] =
            row->status == STATUS_MISSING ||
            (wanted[row->status] && (impact == NULL || status_is_finding(row->observed, true)));
        if (kept[i] && impact != NULL && row->status != STATUS_MISSING) {
            json_t *result = store_record(store, row, false, error);
            ok = result != NULL;
            kept[i] = impact_of(result) >= impact_from_name(impact);
            json_decref(result);
        }
        hidden += !kept[i];
    }
    if (ok) {
        keep_rows(store, kept, false);
        if (impact != NULL) {
            text_printf(&sentence, " of at least %s impact", impact);
        }
        store->filter = string_printf("Filtered to results%s; %s others are not shown.",
                                      text_string(&sentence), describe_count(hidden).text);
    }
    free(kept);
    text_free(&sentence);
    return ok;
}

bool store_keep_library(Store *store, const char *wanted, Error *error) {
    StringList ids = {0};
    const char *id = NULL, *chosen = NULL;
    const json_t *library = NULL;
    size_t namesakes = 0;
    json_object_foreach (store->catalog.libraries, id, library) {
        list_add(&ids, id);
        if (string_equal(record_string(library, "name", ""), wanted)) {
            chosen = id;
            namesakes++;
        }
    }
    chosen = list_contains(&ids, wanted) ? wanted : namesakes == 1 ? chosen : NULL;
    if (chosen == NULL) {
        suggest_unknown(error, "library of that run", wanted, &ids);
    }
    list_free(&ids);
    if (chosen == NULL) {
        return false;
    }
    bool *kept = memory_zeroed(store->row_count + 1, sizeof *kept);
    json_t *targets = json_object(), *libraries = json_object();
    for (size_t i = 0; i < store->row_count; i++) {
        const Place *place = &store->places[store->rows[i].place];
        kept[i] = string_equal(place_library(place), chosen);
        if (kept[i]) {
            json_object_set(targets, place_target(place), place->target);
            json_object_set(libraries, chosen, place->library);
        }
    }
    keep_rows(store, kept, true);
    free(kept);
    json_decref(store->catalog.targets);
    json_decref(store->catalog.libraries);
    store->catalog.targets = targets;
    store->catalog.libraries = libraries;
    return true;
}
