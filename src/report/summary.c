#include "report/summary_state.h"

#include "base/memory.h"
#include "base/record.h"
#include "report/describe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_GROUPS = 20000, /* results of further groups are only counted */
    MOST_OTHERS = 24,
};

Summary *summary_new(void) {
    Summary *summary = memory_zeroed(1, sizeof *summary);
    summary->groups = json_object();
    summary->skip_reasons = json_object();
    summary->tally_index = json_object();
    return summary;
}

const Catalog *summary_catalog(const Summary *summary) {
    return &summary->catalog;
}

void summary_show_all(Summary *summary) {
    summary->show_all = true;
}

void summary_count(Summary *summary, const char *target, const char *library, Status status,
                   const char *skip_reason) {
    if (status == STATUS_SKIP && json_object_size(summary->skip_reasons) < MOST_GROUPS) {
        const char *reason = *skip_reason != '\0' ? skip_reason : "no reason given";
        record_set_count(summary->skip_reasons, reason,
                         record_count(summary->skip_reasons, reason, 0) + 1);
    }
    text_clear(&summary->key);
    describe_place(target, library, &summary->key);
    const char *place = text_string(&summary->key);
    const size_t index = record_count(summary->tally_index, place, summary->tally_count);
    if (index == summary->tally_count) {
        record_set_count(summary->tally_index, place, index);
        summary->tallies =
            memory_resize(summary->tallies, ++summary->tally_count, sizeof(StatusCounts));
        summary->tallies[index] = (StatusCounts){.name = string_copy(place)};
    }
    summary->tallies[index].counts[status]++;
    summary->total.counts[status]++;
}

bool summary_wants(const Summary *summary, Status status) {
    return status_is_finding(status, true) && json_object_size(summary->groups) < MOST_GROUPS;
}

/* The simplest case leads its group, whatever order the workers finished in. */
static bool is_simpler(const char *name, const char *other) {
    return strlen(name) != strlen(other) ? strlen(name) < strlen(other) : strcmp(name, other) < 0;
}

static void add_other(json_t *group, const char *name) {
    json_t *others = json_object_get(group, "others");
    size_t at = json_array_size(others);
    for (size_t i = 0; i < at; i++) {
        if (string_equal(json_string_value(json_array_get(others, i)), name)) {
            return;
        }
    }
    while (at > 0 && is_simpler(name, json_string_value(json_array_get(others, at - 1)))) {
        at--;
    }
    json_array_insert_new(others, at, json_string(name));
    json_array_remove(others, MOST_OTHERS);
}

/* One cause in like stacks is one group, on whichever device or node and in whichever flavour. */
static void print_group_key(const Summary *summary, const json_t *result, Text *key) {
    const json_t *target = catalog_target(&summary->catalog, result);
    const json_t *library = catalog_library(&summary->catalog, result);
    const char *known = record_string(result, "known_issue", NULL);
    const bool refused = string_equal(record_string(result, "kind", ""), "error");
    const char *id = record_string(library, "id", record_string(result, "library", ""));
    text_printf(key, "%s %s\n%.*s\n",
                record_string(target, "api", record_string(result, "target", "")),
                record_string(target, "driver", ""), (int)strcspn(id, "-"), id);
    describe_versions(target, key);
    text_printf(key, "\n%s\n%s\n%s", record_string(result, "status", ""),
                known != NULL
                    ? known
                    : record_string(result, "cause",
                                    record_string(result, refused ? "reason" : "case", "")),
                known != NULL ? "" : record_string(result, "kind", ""));
}

static void add_to_group(Summary *summary, json_t *result) {
    text_clear(&summary->key);
    print_group_key(summary, result, &summary->key);
    json_t *group = json_object_get(summary->groups, text_string(&summary->key));
    if (group == NULL && json_object_size(summary->groups) == MOST_GROUPS) {
        return;
    }
    if (group == NULL) {
        group = json_pack("{s:O,s:[],s:{}}", "leader", result, "others", "places");
        json_object_set_new(summary->groups, text_string(&summary->key), group);
    }
    record_set_count(group, "count", record_count(group, "count", 0) + 1);
    text_clear(&summary->key);
    describe_place(record_string(result, "target", ""), record_string(result, "library", NULL),
                   &summary->key);
    json_object_set_new(json_object_get(group, "places"), text_string(&summary->key), json_true());
    const json_t *leader = json_object_get(group, "leader");
    const char *name = record_string(result, "case", ""),
               *leading = record_string(leader, "case", "");
    const int graver = (int)impact_of(result) - (int)impact_of(leader);
    const bool leads = graver > 0 || (graver == 0 && is_simpler(name, leading));
    if (!string_equal(name, leading)) {
        add_other(group, leads ? leading : name);
    }
    if (leads) {
        json_object_set(group, "leader", result);
    }
}

void summary_add(Summary *summary, json_t *record) {
    if (!string_equal(record_string(record, "type", ""), "result")) {
        catalog_add(&summary->catalog, record);
        return;
    }
    const Status status = status_of(record);
    summary_count(summary, record_string(record, "target", ""),
                  record_string(record, "library", NULL), status,
                  record_string(record, "reason", ""));
    if (status_is_finding(status, true)) {
        summary->impacts[impact_of(record)] += status != STATUS_WARN;
        add_to_group(summary, record);
    }
}

/* New failures, known ones, improvements, warnings; and in each the highest impact first. */
static int rank_of(const json_t *result) {
    const Status status = status_of(result);
    const int class = status_is_failure(status) ? result_is_known(result)
                      : status == STATUS_WARN   ? 3
                                                : 2;
    return class * IMPACT_COUNT - (int)impact_of(result);
}

static int compare_groups(const void *left_group, const void *right_group) {
    const json_t *left = json_object_get(*(json_t *const *)left_group, "leader");
    const json_t *right = json_object_get(*(json_t *const *)right_group, "leader");
    int order = rank_of(left) - rank_of(right);
    static const char *const keys[] = {"target", "library", "case"};
    for (size_t i = 0; order == 0 && i < COUNT_OF(keys); i++) {
        order = strverscmp(record_string(left, keys[i], ""), record_string(right, keys[i], ""));
    }
    return order;
}

json_t *summary_groups(const Summary *summary) {
    json_t **sorted = memory_zeroed(json_object_size(summary->groups) + 1, sizeof(json_t *));
    size_t count = 0;
    const char *key = NULL;
    json_t *group = NULL;
    json_object_foreach (summary->groups, key, group) {
        sorted[count++] = group;
    }
    qsort(sorted, count, sizeof(json_t *), compare_groups);
    json_t *groups = json_array();
    for (size_t i = 0; i < count; i++) {
        record_set_count(sorted[i], "rank", i);
        json_array_append(groups, sorted[i]);
    }
    free(sorted);
    return groups;
}

json_t *summary_group_of(const Summary *summary, const json_t *result) {
    Text key = {0};
    print_group_key(summary, result, &key);
    json_t *group = json_object_get(summary->groups, text_string(&key));
    text_free(&key);
    return group;
}

bool summary_group_matters(const json_t *group) {
    const json_t *leader = json_object_get(group, "leader");
    return status_is_failure(status_of(leader)) && !result_is_known(leader) &&
           impact_of(leader) > IMPACT_LOW;
}

void summary_headline(const Summary *summary, StringList *lines) {
    const json_t *group = NULL;
    const char *key = NULL;
    uint64_t fresh[IMPACT_COUNT] = {0}, known = 0;
    json_object_foreach (summary->groups, key, group) {
        const json_t *leader = json_object_get(group, "leader");
        *(result_is_known(leader) ? &known : &fresh[impact_of(leader)]) +=
            status_is_failure(status_of(leader));
    }
    const uint64_t all_fresh = fresh[IMPACT_HIGH] + fresh[IMPACT_MEDIUM] + fresh[IMPACT_LOW];
    const uint64_t missing = summary->total.counts[STATUS_COUNT];
    if (missing > 0) {
        list_addf(lines, "Incomplete: %s planned case%s no result.", describe_count(missing).text,
                  missing > 1 ? "s have" : " has");
    }
    if (summary->filter != NULL) {
        list_add(lines, summary->filter);
    }
    if (all_fresh > 0) {
        list_addf(lines,
                  "%" PRIu64 " new cause%s of failure: %" PRIu64 " of high impact, %" PRIu64
                  " medium, %" PRIu64 " low; %" PRIu64 " known.",
                  all_fresh, describe_plural(all_fresh), fresh[IMPACT_HIGH], fresh[IMPACT_MEDIUM],
                  fresh[IMPACT_LOW], known);
    } else if (known > 0) {
        list_addf(lines, "No new cause of failure; %" PRIu64 " known.", known);
    }
}

void summary_set_filter(Summary *summary, const char *sentence) {
    summary->filter = sentence;
}

json_t *summary_leaders(const Summary *summary) {
    json_t *groups = summary_groups(summary);
    json_t *leaders = json_array();
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *leader = json_object_get(json_array_get(groups, i), "leader");
        if (status_is_failure(status_of(leader))) {
            json_array_append(leaders, leader);
        }
    }
    json_decref(groups);
    return leaders;
}

void summary_set_missing(Summary *summary, uint64_t planned_without_result) {
    summary->total.counts[STATUS_COUNT] = planned_without_result;
}

bool summary_has_cause(const Summary *summary, const char *cause) {
    const json_t *group = NULL;
    const char *key = NULL;
    json_object_foreach (summary->groups, key, group) {
        if (string_equal(record_string(json_object_get(group, "leader"), "cause", ""), cause)) {
            return true;
        }
    }
    return false;
}

ExitStatus summary_exit_status(const Summary *summary, bool strict, Impact least) {
    for (Status status = 0; least == IMPACT_LOW && status < STATUS_COUNT; status++) {
        if (summary->total.counts[status] > 0 && status_is_finding(status, strict)) {
            return EXIT_FINDINGS;
        }
    }
    for (Impact impact = least; impact < IMPACT_COUNT; impact++) {
        if (summary->impacts[impact] > 0) {
            return EXIT_FINDINGS;
        }
    }
    return summary->total.counts[STATUS_SKIP] == tally_total(&summary->total) ? EXIT_ALL_SKIPPED
                                                                              : EXIT_CLEAN;
}

void summary_free(Summary *summary) {
    if (summary == NULL) {
        return;
    }
    for (size_t i = 0; i < summary->tally_count; i++) {
        free(summary->tallies[i].name);
    }
    free(summary->tallies);
    catalog_free(&summary->catalog);
    json_decref(summary->groups);
    json_decref(summary->skip_reasons);
    json_decref(summary->tally_index);
    text_free(&summary->key);
    free(summary);
}
