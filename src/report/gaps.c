#include "report/gaps.h"

#include "base/memory.h"
#include "base/record.h"
#include "report/describe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 8, MOST_RUNS_NAMED = 16, MOST_PARTS = 1 << 20, MOST_PRINTED = 40 };

/* "rank" and "shard" are both [NUMBER, COUNT]. */
typedef struct {
    uint64_t number;
    uint64_t count; /* 0 where the run has no such key */
} Part;

static Part part_of(const Source *source, const char *key) {
    const json_t *pair = json_object_get(source->run, key);
    return (Part){(uint64_t)json_integer_value(json_array_get(pair, 0)),
                  (uint64_t)json_integer_value(json_array_get(pair, 1))};
}

/* "rank 3 on node7", "shard 2/4", or else the file. */
static char *source_name(const Source *source) {
    const Part rank = part_of(source, "rank");
    const Part shard = part_of(source, "shard");
    Text name = {0};
    if (shard.count > 0) {
        text_printf(&name, "shard %" PRIu64 "/%" PRIu64, shard.number, shard.count);
    }
    if (rank.count > 0) {
        text_printf(&name, "%srank %" PRIu64, name.length > 0 ? ", " : "", rank.number);
    }
    text_append(&name, name.length == 0 ? source->path : "");
    if (source_host(source) != NULL && (rank.count > 0 || shard.count > 0)) {
        text_printf(&name, " on %s", source_host(source));
    }
    return text_release(&name);
}

/* Appends "1, 4-7" for the numbers from `first` on that were not seen. Returns how many. */
static uint64_t name_unseen(const bool *seen, uint64_t first, uint64_t end, Text *numbers) {
    uint64_t unseen = 0;
    size_t runs = 0;
    for (uint64_t low = first; low < end; low++) {
        if (seen[low]) {
            continue;
        }
        uint64_t high = low;
        while (high + 1 < end && !seen[high + 1]) {
            high++;
        }
        if (runs++ < MOST_RUNS_NAMED) {
            text_printf(numbers, "%s%" PRIu64, unseen > 0 ? ", " : "", low);
            if (high > low) {
                text_printf(numbers, "-%" PRIu64, high);
            }
        }
        unseen += high - low + 1;
        low = high;
    }
    text_append(numbers, runs > MOST_RUNS_NAMED ? ", ..." : "");
    return unseen;
}

/* The ranks of each shard are a set of their own. */
static bool same_set(const Source *left, const Source *right, const char *key) {
    return part_of(left, key).count == part_of(right, key).count &&
           (string_equal(key, "shard") ||
            part_of(left, "shard").number == part_of(right, "shard").number);
}

static void find_missing_parts(const Store *store, const char *key, uint64_t first,
                               StringList *gaps) {
    bool *counted = memory_zeroed(store->source_count, sizeof *counted);
    for (size_t i = 0; i < store->source_count; i++) {
        const uint64_t count = part_of(&store->sources[i], key).count;
        if (counted[i] || count == 0 || count > MOST_PARTS) {
            continue;
        }
        bool *seen = memory_zeroed(count + 1, sizeof *seen);
        for (size_t j = i; j < store->source_count; j++) {
            const uint64_t number = part_of(&store->sources[j], key).number;
            if (same_set(&store->sources[i], &store->sources[j], key) && number <= count) {
                counted[j] = seen[number] = true;
            }
        }
        Text numbers = {0};
        const uint64_t unseen = name_unseen(seen, first, first + count, &numbers);
        if (unseen > 0) {
            list_addf(gaps, "%s%s %s of %" PRIu64 " left no results", key, describe_plural(unseen),
                      text_string(&numbers), count);
        }
        text_free(&numbers);
        free(seen);
    }
    free(counted);
}

static bool has_device(const Source *source, const char *device) {
    const char *id = NULL;
    const json_t *target = NULL;
    json_object_foreach (source->targets, id, target) {
        if (string_equal(record_string(target, "device", ""), device)) {
            return true;
        }
    }
    return false;
}

static bool is_part(const Source *source) {
    return part_of(source, "rank").count > 0 || part_of(source, "shard").count > 0;
}

/* Separate runs may well have other devices, or each be about one GPU of a machine; there only a
 * smaller number of like devices than on other machines is suspect. */
static void find_missing_devices(const Store *store, StringList *gaps) {
    json_t *holders = json_object();
    json_t *examples = json_object();
    json_t *on_host = json_object();
    const char *id = NULL;
    json_t *target = NULL;
    for (size_t i = 0; i < store->source_count; i++) {
        json_object_foreach (store->sources[i].targets, id, target) {
            record_set_count(holders, id, record_count(holders, id, 0) + 1);
            json_object_set(examples, id, target);
            char *key = string_printf("%s@%s", id, record_string(target, "host", ""));
            json_object_set(on_host, key, json_true());
            free(key);
        }
    }
    json_object_foreach (examples, id, target) {
        const uint64_t count = record_count(holders, id, 0);
        const char *device = record_string(target, "device", "");
        for (size_t i = 0; i < store->source_count && 2 * count >= store->source_count; i++) {
            const Source *source = &store->sources[i];
            const char *host = source_host(source);
            char *key = string_printf("%s@%s", id, host != NULL ? host : "");
            if (json_object_get(source->targets, id) == NULL && strchr(id, '@') == NULL &&
                (is_part(source) || (has_device(source, device) && !record_flag(on_host, key)))) {
                char *name =
                    is_part(source) || host == NULL ? source_name(source) : string_copy(host);
                list_addf(gaps, "%s has no %s (%s), which %" PRIu64 " of %zu have", name, id,
                          device, count, store->source_count);
                free(name);
            }
            free(key);
        }
    }
    json_decref(holders);
    json_decref(examples);
    json_decref(on_host);
}

static void append_cases(Text *gap, const StringList *first, uint64_t count) {
    text_printf(gap, "no result for %s case%s", describe_count(count).text, describe_plural(count));
    size_t named = 0;
    for (; named < first->count && named < MOST_NAMED; named++) {
        text_printf(gap, "%s %s", named == 0 ? ":" : ",", first->items[named]);
    }
    text_append(gap, named < count ? ", ..." : "");
}

static void report_unfinished(const Source *source, bool with_budget, StringList *gaps) {
    /* A file with no plan, as another tool may write, is not expected to have an end. */
    const bool stopped = !source->ended && (source->unreported > 0 || is_part(source));
    const bool by_budget = !stopped && source->unreported <= source->left_out;
    if (by_budget && !(with_budget && source->unreported > 0)) {
        return;
    }
    char *name = source_name(source);
    Text gap = {0};
    text_printf(&gap, "%s %s", name,
                stopped     ? "did not finish"
                : by_budget ? "was cut short by --budget"
                            : "is not complete");
    if (source->unreported > 0) {
        text_append(&gap, "; ");
        append_cases(&gap, &source->first_unreported, source->unreported);
    }
    list_add(gaps, text_string(&gap));
    text_free(&gap);
    free(name);
}

/* A merged run holds the gaps that were found in its parts. */
static void find_unfinished(const Source *source, bool with_budget, StringList *gaps) {
    const json_t *recorded = json_object_get(source->run, "gaps");
    for (size_t i = 0; json_is_string(json_array_get(recorded, i)); i++) {
        list_add(gaps, json_string_value(json_array_get(recorded, i)));
    }
    if (json_array_size(recorded) == 0) {
        report_unfinished(source, with_budget, gaps);
    }
}

void gaps_find(const Store *store, GapScope scope, StringList *gaps) {
    const bool whole = scope == GAPS_OF_WHOLE;
    if (whole || store->source_count > 1 || store->from_rank_folders) {
        find_missing_parts(store, "rank", 0, gaps);
    }
    if (whole) {
        find_missing_parts(store, "shard", 1, gaps);
    }
    for (size_t i = 0; i < store->empty_files.count; i++) {
        list_addf(gaps, "%s holds no records", store->empty_files.items[i]);
    }
    if (gaps->count > 0 && store->unplanned.count > 0) {
        Text gap = {0};
        text_append(&gap, "for want of those there is ");
        append_cases(&gap, &store->unplanned, store->unplanned.count);
        list_add(gaps, text_string(&gap));
        text_free(&gap);
    }
    find_missing_devices(store, gaps);
    for (size_t i = 0; i < store->source_count; i++) {
        find_unfinished(&store->sources[i], scope != GAPS_UNFORESEEN, gaps);
    }
}

void gaps_print(const StringList *gaps, FILE *stream, bool colour) {
    Text text = {0};
    for (size_t i = 0; i < gaps->count && i < MOST_PRINTED; i++) {
        text_append(&text, colour ? "\033[1;31mMissing\033[0m  " : "Missing  ");
        text_append_printable(&text, gaps->items[i]);
        text_append(&text, "\n");
    }
    if (gaps->count > MOST_PRINTED) {
        text_printf(&text, "... and %zu more\n", gaps->count - MOST_PRINTED);
    }
    fputs(text_string(&text), stream);
    text_free(&text);
}

void gaps_warn(const Store *store, const char *path) {
    StringList gaps = {0};
    gaps_find(store, GAPS_OF_PART, &gaps);
    if (gaps.count > 0) {
        notice("warning: '%s' is not a complete run", path);
        gaps_print(&gaps, stderr, false);
    }
    list_free(&gaps);
}
