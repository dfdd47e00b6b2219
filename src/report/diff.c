#include "report/diff.h"

#include "base/memory.h"
#include "base/record.h"
#include "report/pairing.h"

#include <math.h>
#include <stdlib.h>

/* How much an error must grow to count. A library may round in another way from run to run. */
static const double ulp_growth = 1.001;
static const double ratio_growth = 2;
/* Ratios below this share of their limit are the noise of rounding. */
static const double ratio_noise = 0.05;

typedef struct {
    Diff diff;
    size_t capacity;
    uint32_t *name_after; /* by the index of a name before */
    bool *matched;        /* by the index of a row after */
} Comparison;

static Status observed(const Row *row) {
    return row != NULL ? row->observed : STATUS_MISSING;
}

static bool has_verdict(Status status) {
    return status != STATUS_SKIP && status != STATUS_MISSING;
}

static ChangeKind compare_sizes(const Diff *diff, const Row *before, const Row *after) {
    const bool has_library = diff->after->places[after->place].library != NULL;
    const double growth = has_library ? ratio_growth : ulp_growth;
    const bool other_bits =
        before->digest != 0 && after->digest != 0 && before->digest != after->digest;
    const bool compare =
        before->check == after->check &&
        !(has_library && fmax(before->error, after->error) < after->limit * ratio_noise);
    const bool grew = compare && after->error > before->error * growth;
    const bool steady = !has_library && row_is_repeatable(after);
    if (before->observed == STATUS_FAIL && after->observed == STATUS_FAIL &&
        ((grew && !(after->error <= after->limit)) ||
         (steady && after->failures > before->failures))) {
        return CHANGE_WORSE;
    }
    if (grew) {
        return CHANGE_GREW;
    }
    if (compare && before->error > after->error * growth) {
        return CHANGE_SHRANK;
    }
    return other_bits ? CHANGE_OUTPUTS : CHANGE_NONE;
}

static ChangeKind classify(const Diff *diff, const Row *before, const Row *after) {
    const Status was = observed(before);
    const Status is = observed(after);
    if (has_verdict(was) && after != NULL && is == STATUS_MISSING &&
        diff->after->sources[after->source].left_out > 0) {
        return CHANGE_LEFT_OUT;
    }
    if (!has_verdict(is) || (is == STATUS_COMPILED && has_verdict(was) && was != is)) {
        return !has_verdict(was)        ? CHANGE_NONE
               : status_is_failure(was) ? CHANGE_DROPPED
                                        : CHANGE_LOST;
    }
    if (status_is_failure(is) && !status_is_failure(was)) {
        return was == STATUS_MISSING ? CHANGE_NEW_FAILURE : CHANGE_BROKE;
    }
    if (!has_verdict(was)) {
        return CHANGE_ADDED;
    }
    if (status_is_failure(is) && status_gravity(is) > status_gravity(was)) {
        return CHANGE_BROKE;
    }
    if (status_is_failure(is) && was != is) {
        return CHANGE_OTHER_FAILURE;
    }
    if (was != is && was != STATUS_COMPILED) {
        return was == STATUS_PASS ? CHANGE_WARNS : CHANGE_FIXED;
    }
    if (before->model != after->model && before->model != 0 && after->model != 0) {
        return CHANGE_MODEL;
    }
    return diff->same_inputs ? compare_sizes(diff, before, after) : CHANGE_NONE;
}

static void add_change(Comparison *comparison, const Row *before, const Row *after) {
    Diff *diff = &comparison->diff;
    const ChangeKind kind = classify(diff, before, after);
    /* A case that neither run reached is not unchanged. */
    diff->counts[kind] += observed(before) != STATUS_MISSING || observed(after) != STATUS_MISSING;
    if (kind == CHANGE_NONE) {
        return;
    }
    if (diff->change_count == comparison->capacity) {
        comparison->capacity = 2 * comparison->capacity + 64;
        diff->changes = memory_resize(diff->changes, comparison->capacity, sizeof(Change));
    }
    diff->changes[diff->change_count++] = (Change){before, after, kind};
}

static int compare_name(const void *name, const void *row) {
    const uint32_t left = *(const uint32_t *)name;
    const uint32_t right = ((const Row *)row)->name;
    return (left > right) - (left < right);
}

static void compare_places(Comparison *comparison, const Place *before, const Place *after) {
    const Row *rows_after = comparison->diff.after->rows;
    for (size_t i = 0; i < before->row_count; i++) {
        const Row *row = &comparison->diff.before->rows[before->first_row + i];
        const Row *match = after == NULL ? NULL
                                         : bsearch(&comparison->name_after[row->name],
                                                   rows_after + after->first_row, after->row_count,
                                                   sizeof(Row), compare_name);
        if (match != NULL) {
            comparison->matched[match - rows_after] = true;
        }
        add_change(comparison, row, match);
    }
}

static char *place_key(const char *target, const char *library) {
    return string_printf("%s\n%s", target, library != NULL ? library : "");
}

static const Place *partner_of(const Diff *diff, const NameSet *keys_after, const Place *place) {
    const char *target = record_string(diff->targets, place_target(place), NULL);
    const char *library = record_string(diff->libraries, place_library(place), NULL);
    if (target == NULL || (place->library != NULL && library == NULL)) {
        return NULL;
    }
    char *key = place_key(target, library);
    const uint32_t index = name_set_find(keys_after, key);
    free(key);
    return index != NAME_ABSENT ? &diff->after->places[index] : NULL;
}

static bool have_same_inputs(const Store *before, const Store *after) {
    char *left = run_sample(before->catalog.run);
    char *right = run_sample(after->catalog.run);
    const bool same = string_equal(left, right);
    free(left);
    free(right);
    return same;
}

Diff diff_compare(Store *before, Store *after) {
    Comparison comparison = {
        .diff = {.before = before,
                 .after = after,
                 .targets = pair_targets(before->catalog.targets, after->catalog.targets),
                 .libraries = pair_libraries(before->catalog.libraries, after->catalog.libraries),
                 .same_inputs = have_same_inputs(before, after)},
        .name_after = memory_zeroed(before->cases.names.count + 1, sizeof(uint32_t)),
        .matched = memory_zeroed(after->row_count + 1, sizeof(bool)),
    };
    for (size_t i = 0; i < before->cases.names.count; i++) {
        comparison.name_after[i] = name_set_find(&after->cases, before->cases.names.items[i]);
    }
    NameSet keys_after = {0};
    for (size_t i = 0; i < after->place_count; i++) {
        char *key = place_key(place_target(&after->places[i]), place_library(&after->places[i]));
        name_set_add(&keys_after, key);
        free(key);
    }
    for (size_t i = 0; i < before->place_count; i++) {
        const Place *place = &before->places[i];
        compare_places(&comparison, place, partner_of(&comparison.diff, &keys_after, place));
    }
    for (size_t i = 0; i < after->row_count; i++) {
        if (!comparison.matched[i]) {
            add_change(&comparison, NULL, &after->rows[i]);
        }
    }
    name_set_free(&keys_after);
    free(comparison.name_after);
    free(comparison.matched);
    return comparison.diff;
}

bool change_is_regression(ChangeKind kind, bool strict) {
    return kind == CHANGE_BROKE || kind == CHANGE_LOST || kind == CHANGE_WORSE ||
           (strict && (kind == CHANGE_WARNS || kind == CHANGE_NEW_FAILURE || kind == CHANGE_MODEL ||
                       kind == CHANGE_GREW));
}

size_t diff_regressions(const Diff *diff, bool strict) {
    size_t regressions = 0;
    for (ChangeKind kind = 0; kind < CHANGE_KINDS; kind++) {
        regressions += change_is_regression(kind, strict) ? diff->counts[kind] : 0;
    }
    return regressions;
}

void diff_free(Diff *diff) {
    json_decref(diff->targets);
    json_decref(diff->libraries);
    free(diff->changes);
    *diff = (Diff){0};
}
