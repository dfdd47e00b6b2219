#include "run/selection.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/suggest.h"
#include "base/table.h"
#include "harness/build_tokens.h"
#include "suites/all.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SUITES = 16 };

/* Each suite's lists, made when first asked for. */
typedef struct {
    StringList names[TIER_COUNT][MOST_SUITES];
    bool made[TIER_COUNT][MOST_SUITES];
} Lists;

typedef struct {
    Lists *lists;
    Tier tier;
    json_t *chosen; /* a set that keeps its order */
} Chooser;

static const StringList *list_of(Lists *lists, Tier tier, size_t suite) {
    if (!lists->made[tier][suite]) {
        suites[suite]->list(tier, &lists->names[tier][suite]);
        lists->made[tier][suite] = true;
    }
    return &lists->names[tier][suite];
}

static void lists_free(Lists *lists) {
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        for (size_t suite = 0; suite < MOST_SUITES; suite++) {
            list_free(&lists->names[tier][suite]);
        }
    }
    free(lists);
}

static bool is_glob(const char *pattern) {
    return strpbrk(pattern, "*?[") != NULL;
}

static bool matches(const char *pattern, const char *name) {
    if (is_glob(pattern)) {
        return fnmatch(pattern, name, 0) == 0;
    }
    return string_starts_with(name, pattern) && name[strlen(pattern)] == '.';
}

/* Returns how many listed names match; they are added to `into` unless it is NULL. */
static size_t match_listed(Lists *lists, Tier tier, const char *pattern, json_t *into) {
    const Suite *only = suite_of(pattern);
    size_t count = 0;
    for (size_t suite = 0; suites[suite] != NULL; suite++) {
        if (only != NULL && only != suites[suite]) {
            continue;
        }
        const StringList *names = list_of(lists, tier, suite);
        for (size_t i = 0; i < names->count; i++) {
            if (matches(pattern, names->items[i])) {
                count++;
                json_object_set_new(into, names->items[i], json_true());
            }
        }
    }
    return count;
}

/* Every word that stands between dots in a listed name. */
static void collect_words(Lists *lists, const Suite *only, StringList *words) {
    json_t *seen = json_object();
    for (size_t suite = 0; suites[suite] != NULL; suite++) {
        const StringList *names = list_of(lists, TIER_STANDARD, suite);
        for (size_t i = 0; (only == NULL || only == suites[suite]) && i < names->count; i++) {
            StringList parts = {0};
            list_split(&parts, names->items[i], ".");
            for (size_t j = 0; j < parts.count; j++) {
                if (json_object_get(seen, parts.items[j]) == NULL) {
                    json_object_set_new(seen, parts.items[j], json_true());
                    list_add(words, parts.items[j]);
                }
            }
            list_free(&parts);
        }
    }
    json_decref(seen);
}

static bool refuse_glob(Lists *lists, const char *pattern, Error *error) {
    StringList words = {0};
    StringList parts = {0};
    collect_words(lists, suite_of(pattern), &words);
    list_split(&parts, pattern, ".");
    error_set(error, ERROR_USAGE, "no listed case matches '%.200s'", pattern);
    for (size_t i = 0; i < parts.count; i++) {
        bool known = false;
        for (size_t j = 0; !known && j < words.count; j++) {
            known = fnmatch(parts.items[i], words.items[j], 0) == 0;
        }
        if (!known) {
            suggest_unknown(error, "word", parts.items[i], &words);
            error_prefix(error, "no listed case matches '%.200s'", pattern);
            break;
        }
    }
    list_free(&parts);
    list_free(&words);
    return false;
}

/* `error` holds why the pattern is not a complete name. */
static bool refuse(const Chooser *chooser, const char *pattern, Error *error) {
    for (Tier tier = chooser->tier + 1; tier < TIER_COUNT; tier++) {
        const size_t count = match_listed(chooser->lists, tier, pattern, NULL);
        if (count > 0) {
            return error_set(error, ERROR_USAGE,
                             "no case of the %s tier matches '%.200s'; --tier %s has %zu, and a "
                             "complete name runs in any tier",
                             tier_name(chooser->tier), pattern, tier_name(tier), count);
        }
    }
    if (is_glob(pattern)) {
        return refuse_glob(chooser->lists, pattern, error);
    }
    return strstr(error->message, pattern) == NULL && error_prefix(error, "'%.200s'", pattern);
}

static bool choose(const Chooser *chooser, const char *pattern, Error *error) {
    Text canonical = {0};
    const bool complete = !is_glob(pattern) && suite_canonical(pattern, &canonical, error);
    if (complete) {
        json_object_set_new(chooser->chosen, text_string(&canonical), json_true());
    }
    text_free(&canonical);
    return complete || match_listed(chooser->lists, chooser->tier, pattern, chooser->chosen) > 0 ||
           refuse(chooser, pattern, error);
}

/* With `if_ours`, a field that starts with no suite's name is a status or a note. */
static bool choose_field(const Chooser *chooser, const char *field, bool if_ours, Error *error) {
    char *pattern = string_copy(field);
    for (char *c = pattern; *c != '\0'; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    char *unoptimized = strstr(pattern, ".o0"); /* the one token with a capital */
    if (unoptimized != NULL) {
        unoptimized[1] = 'O';
    }
    const bool ours = suite_of(pattern) != NULL && strchr(pattern, ' ') == NULL;
    const bool ok = (if_ours && !ours) || choose(chooser, pattern, error);
    free(pattern);
    return ok;
}

static bool choose_row(void *context, const TableRow *row, Error *error) {
    bool ok = choose_field(context, row->fields[0], false, error);
    for (size_t i = 0; ok && i < row->other_count; i++) {
        ok = choose_field(context, row->others[i], true, error);
    }
    return ok;
}

static bool choose_caselist(Chooser *chooser, const char *path, Error *error) {
    static const TableFormat format = {
        .columns = "case|name|test|pattern", .required = 1, .ignore_others = true};
    const bool ok = table_read(path, &format, choose_row, chooser, error);
    return ok && (json_object_size(chooser->chosen) > 0 ||
                  error_set(error, ERROR_USAGE, "the case list '%s' names no case", path));
}

/* One that would match in another tier is no mistake: a script may serve several tiers. */
static bool exclude(const Chooser *chooser, const char *pattern, Error *error) {
    Text canonical = {0};
    const bool complete = !is_glob(pattern) && suite_canonical(pattern, &canonical, error);
    bool valid = complete;
    const char *name = NULL;
    const json_t *value = NULL;
    void *next = NULL;
    json_object_foreach_safe (chooser->chosen, next, name, value) {
        if (complete ? string_equal(name, canonical.data) : matches(pattern, name)) {
            json_object_del(chooser->chosen, name);
            valid = true;
        }
    }
    text_free(&canonical);
    return valid || match_listed(chooser->lists, TIER_FULL, pattern, NULL) > 0 ||
           refuse(chooser, pattern, error) || error_prefix(error, "--exclude");
}

bool selection_in_shard(const char *name, uint64_t shard, uint64_t shard_count) {
    return shard == 0 || random_hash(name) % shard_count == shard - 1;
}

static bool choose_all(const Selection *selection, Chooser *chooser, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < selection->patterns->count; i++) {
        ok = choose(chooser, selection->patterns->items[i], error);
    }
    for (size_t i = 0; ok && i < json_array_size(selection->caselists); i++) {
        ok = choose_caselist(chooser, json_string_value(json_array_get(selection->caselists, i)),
                             error);
    }
    const bool whole_tier = selection->patterns->count == 0 && selection->caselists == NULL;
    for (const Suite *const *suite = suites; whole_tier && *suite != NULL; suite++) {
        if (selection->suites == NULL || list_contains(selection->suites, (*suite)->name)) {
            match_listed(chooser->lists, chooser->tier, (*suite)->name, chooser->chosen);
        }
    }
    for (size_t i = 0; ok && i < json_array_size(selection->excludes); i++) {
        ok = exclude(chooser, json_string_value(json_array_get(selection->excludes, i)), error);
    }
    return ok && (json_object_size(chooser->chosen) > 0 ||
                  error_set(error, ERROR_USAGE, "--exclude leaves no case"));
}

void selection_add(const Selection *selection, const char *name, StringList *cases) {
    if (selection->build == NULL) {
        list_add(cases, name);
        return;
    }
    char *longer = string_printf("%s.%s", name, selection->build + (*selection->build == '.'));
    Text canonical = {0};
    if (suite_canonical(longer, &canonical, &(Error){0})) {
        list_add(cases, text_string(&canonical));
    }
    text_free(&canonical);
    free(longer);
}

static bool add_build_tokens(const Selection *selection, json_t *chosen, Error *error) {
    if (!build_tokens_check(selection->build + (*selection->build == '.'), error)) {
        return error_prefix(error, "--build");
    }
    StringList names = {0};
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (chosen, name, value) {
        selection_add(selection, name, &names);
    }
    json_object_clear(chosen);
    for (size_t i = 0; i < names.count; i++) {
        json_object_set_new(chosen, names.items[i], json_true());
    }
    list_free(&names);
    return json_object_size(chosen) > 0 ||
           error_set(error, ERROR_USAGE, "no selected case takes --build %.80s", selection->build);
}

bool selection_cases(const Selection *selection, StringList *cases, Error *error) {
    Chooser chooser = {memory_zeroed(1, sizeof(Lists)), selection->tier, json_object()};
    const bool ok =
        choose_all(selection, &chooser, error) &&
        (selection->build == NULL || add_build_tokens(selection, chooser.chosen, error));
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (chooser.chosen, name, value) {
        if (selection_in_shard(name, selection->shard, selection->shard_count)) {
            list_add(cases, name);
        }
    }
    json_decref(chooser.chosen);
    lists_free(chooser.lists);
    return ok;
}

bool selection_covers(const Selection *selection, const char *name) {
    bool covered = selection->patterns->count == 0 && selection->caselists == NULL &&
                   list_contains(selection->suites, suite_of(name)->name);
    for (size_t i = 0; i < selection->patterns->count; i++) {
        covered = covered || matches(selection->patterns->items[i], name);
    }
    for (size_t i = 0; i < json_array_size(selection->excludes); i++) {
        covered =
            covered && !matches(json_string_value(json_array_get(selection->excludes, i)), name);
    }
    return covered && selection_in_shard(name, selection->shard, selection->shard_count);
}
