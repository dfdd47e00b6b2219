#include "report/verdicts.h"

#include "base/record.h"
#include "report/describe.h"
#include "report/output.h"
#include "results/impact.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool same_stack(const Place *one, const Place *other) {
    return string_equal(record_string(one->target, "api", ""),
                        record_string(other->target, "api", "")) &&
           string_equal(record_string(one->target, "device", ""),
                        record_string(other->target, "device", "")) &&
           json_equal(json_object_get(one->target, "versions"),
                      json_object_get(other->target, "versions")) &&
           string_equal(record_string(one->library, "id", ""),
                        record_string(other->library, "id", "")) &&
           (one->library == NULL || json_equal(json_object_get(one->library, "versions"),
                                               json_object_get(other->library, "versions")));
}

/* The healthy run's place with the same device and versions, or NULL. */
static const Place *twin_of(const Store *store, const Place *place) {
    for (size_t i = 0; store->healthy != NULL && i < store->healthy->place_count; i++) {
        if (same_stack(place, &store->healthy->places[i])) {
            return &store->healthy->places[i];
        }
    }
    return NULL;
}

static const Row *row_named(const Store *store, const Place *place, const char *name) {
    for (size_t i = 0; place != NULL && i < place->row_count; i++) {
        const Row *row = &store->rows[place->first_row + i];
        if (row->status != STATUS_MISSING && string_equal(store_case(store, row), name)) {
            return row;
        }
    }
    return NULL;
}

static void count(json_t *verdict, const char *key) {
    record_set_count(verdict, key, record_count(verdict, key, 0) + 1);
}

static void name_once(json_t *verdict, const char *key, const char *text) {
    json_t *list = json_object_get(verdict, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (string_equal(json_string_value(json_array_get(list, i)), text)) {
            return;
        }
    }
    record_append(verdict, key, "%s", text);
}

static void note_serious(json_t *verdict, const char *name, const char *reason) {
    if (record_count(verdict, "serious", 0) == 0) {
        record_printf(verdict, "reason", "%s: %s", name, reason);
    }
    count(verdict, "serious");
}

static bool weigh_row(Store *store, const Row *row, const Place *twin, json_t *verdict,
                      Error *error) {
    const char *name = store_case(store, row);
    if (row->status == STATUS_MISSING || row->status == STATUS_SKIP) {
        count(verdict, row->status == STATUS_SKIP ? "skipped" : "missing");
        return true;
    }
    count(verdict, "judged");
    const Row *healthy = row_named(store->healthy, twin, name);
    if (twin != NULL && healthy == NULL) {
        count(verdict, "uncompared");
    }
    if (healthy != NULL && row_is_repeatable(healthy) && row_is_repeatable(row) &&
        healthy->digest != row->digest && twin->library == NULL) {
        note_serious(verdict, name, "its outputs differ from the healthy node's");
        return true;
    }
    if (!status_is_failure(row->observed)) {
        return true;
    }
    json_t *result = store_record(store, row, false, error);
    const char *known = record_string(result, "known_issue", NULL);
    if (known != NULL || (healthy != NULL && healthy->observed == row->observed)) {
        name_once(verdict, "known", known != NULL ? known : name);
    } else if (impact_of(result) == IMPACT_LOW) {
        name_once(verdict, "minor", name);
    } else {
        char *reason =
            string_printf("%s%s", json_object_get(result, "plant") != NULL ? "(planted) " : "",
                          record_string(result, "reason", ""));
        note_serious(verdict, name, reason);
        free(reason);
    }
    const bool ok = result != NULL;
    json_decref(result);
    return ok;
}

static void conclude(json_t *verdict) {
    const uint64_t judged = record_count(verdict, "judged", 0),
                   missing = record_count(verdict, "missing", 0);
    const bool bad = record_count(verdict, "serious", 0) > 0;
    const bool unmatched = record_flag(verdict, "unmatched");
    const uint64_t uncompared = record_count(verdict, "uncompared", 0);
    record_set_string(verdict, "verdict",
                      bad                                          ? "bad"
                      : missing > 0 || unmatched || uncompared > 0 ? "incomplete"
                                                                   : "good");
    if (!bad && missing > 0) {
        record_printf(verdict, "reason", "%s of %s cases have no result",
                      describe_count(missing).text, describe_count(missing + judged).text);
    } else if (!bad && unmatched) {
        record_set_string(verdict, "reason",
                          "the healthy run has no such device with these versions");
    } else if (!bad && uncompared > 0) {
        record_printf(verdict, "reason", "the healthy run lacks %s of %s cases",
                      describe_count(uncompared).text, describe_count(judged).text);
    } else if (!bad) {
        record_printf(verdict, "reason", "%s cases; %zu known issues, %zu findings of low impact",
                      describe_count(judged).text,
                      json_array_size(json_object_get(verdict, "known")),
                      json_array_size(json_object_get(verdict, "minor")));
    }
    json_object_del(verdict, "unmatched");
    json_object_del(verdict, "uncompared");
}

json_t *verdicts_find(Store *store, Error *error) {
    json_t *by_target = json_object();
    bool ok = true;
    for (const Place *place = store->places; ok && place < store->places + store->place_count;
         place++) {
        json_t *verdict = json_object_get(by_target, place_target(place));
        if (verdict == NULL) {
            verdict = json_pack("{s:s,s:s,s:i,s:i,s:i,s:[],s:[]}", "target", place_target(place),
                                "device", record_string(place->target, "device", ""), "judged", 0,
                                "serious", 0, "missing", 0, "known", "minor");
            json_object_set_new(by_target, place_target(place), verdict);
        }
        const Place *twin = twin_of(store, place);
        if (store->healthy != NULL && twin == NULL && place->library == NULL) {
            json_object_set_new(verdict, "unmatched", json_true());
        }
        for (size_t i = 0; ok && i < place->row_count; i++) {
            ok = weigh_row(store, &store->rows[place->first_row + i], twin, verdict, error);
        }
    }
    json_t *verdicts = ok ? json_array() : NULL;
    const char *target = NULL;
    json_t *verdict = NULL;
    json_object_foreach (by_target, target, verdict) {
        if (ok && record_count(verdict, "judged", 0) + record_count(verdict, "missing", 0) > 0) {
            conclude(verdict);
            json_array_append(verdicts, verdict);
        }
    }
    json_decref(by_target);
    return verdicts;
}
