#include "harness/census.h"

#include "base/memory.h"
#include "base/record.h"

#include <inttypes.h>
#include <stdlib.h>

enum { GROUPS_EACH = 4, NAMED_MOST = 8 };

uint32_t census_groups(const json_t *target) {
    const uint64_t multiprocessors = target_limit(target, LIMIT_COMPUTE_UNITS);
    return GROUPS_EACH * (uint32_t)(multiprocessors > 0 ? multiprocessors : 1);
}

void census_add(Census *census, uint32_t multiprocessor, uint64_t digest) {
    if (census->count % 1024 == 0) {
        census->sightings =
            memory_resize(census->sightings, census->count + 1024, sizeof(Sighting));
    }
    census->sightings[census->count++] = (Sighting){digest, multiprocessor, census->runs};
}

void census_free(Census *census) {
    free(census->sightings);
    *census = (Census){0};
}

static int by_digest(const void *left, const void *right) {
    const Sighting *a = left, *b = right;
    return (a->digest > b->digest) - (a->digest < b->digest);
}

static int by_multiprocessor(const void *left, const void *right) {
    const Sighting *a = left, *b = right;
    return (a->multiprocessor > b->multiprocessor) - (a->multiprocessor < b->multiprocessor);
}

static uint64_t commonest_digest(Census *census) {
    qsort(census->sightings, census->count, sizeof(Sighting), by_digest);
    size_t best = 0, most = 0;
    for (size_t start = 0, i = 0; i < census->count; i++) {
        start = census->sightings[i].digest == census->sightings[start].digest ? start : i;
        if (i + 1 - start > most) {
            most = i + 1 - start;
            best = start;
        }
    }
    return census->sightings[best].digest;
}

/* Appends each odd multiprocessor to `odd`, which may be NULL. */
static Agreement compare(Census *census, json_t *odd) {
    Agreement agreement = {.digest = commonest_digest(census)};
    qsort(census->sightings, census->count, sizeof(Sighting), by_multiprocessor);
    bool *failed = memory_zeroed(census->runs + 1, sizeof *failed);
    bool differs = false;
    for (size_t i = 0; i < census->count; i++) {
        const Sighting *seen = &census->sightings[i];
        if (seen->digest != agreement.digest) {
            differs = true;
            agreement.failed_runs += !failed[seen->run];
            failed[seen->run] = true;
        }
        if (i + 1 < census->count && seen[1].multiprocessor == seen->multiprocessor) {
            continue;
        }
        if (differs) {
            agreement.first_odd = agreement.odd++ == 0 ? seen->multiprocessor : agreement.first_odd;
            json_array_append_new(odd, json_integer(seen->multiprocessor));
        } else {
            agreement.sound = seen->multiprocessor;
        }
        agreement.seen++;
        differs = false;
    }
    free(failed);
    return agreement;
}

Agreement census_agreement(Census *census) {
    return compare(census, NULL);
}

static void fail_naming(const char *noun, const json_t *odd, const Agreement *agreement,
                        json_t *result) {
    const Citation *citation = cite(CENSUS_RULES);
    if (2 * agreement->odd > agreement->seen || agreement->seen == 1) {
        result_fail(result, "unrepeatable", citation,
                    "the same operands gave different bits from run to run or group to group, on "
                    "%u of %u %ss",
                    agreement->odd, agreement->seen, noun);
        return;
    }
    Text names = {0};
    for (size_t i = 0; i < agreement->odd && i < NAMED_MOST; i++) {
        text_printf(&names, "%s%d", i > 0 ? ", " : "",
                    (int)json_integer_value(json_array_get(odd, i)));
    }
    result_fail(result, "multiprocessor", citation,
                "%s%s %s%s gave other bits than the %u that agree, from the same operands", noun,
                agreement->odd > 1 ? "s" : "", names.data,
                agreement->odd > NAMED_MOST ? " and more" : "", agreement->seen - agreement->odd);
    text_free(&names);
}

void census_report(Census *census, uint64_t expected, json_t *result) {
    json_t *odd = json_array();
    const Agreement agreement = compare(census, odd);
    if (!census->by_group) {
        record_set_count(result, "multiprocessors", agreement.seen);
    }
    if (agreement.odd > 0) {
        fail_naming(census->by_group ? "work-group" : "multiprocessor", odd, &agreement, result);
        json_object_set(result, "odd_multiprocessors", census->by_group ? NULL : odd);
        record_set_count(result, "runs", census->runs);
        record_set_count(result, "failed_runs", agreement.failed_runs);
    } else if (agreement.seen < expected) {
        result_warn(result, "coverage", "the work reached only %u of %" PRIu64 " multiprocessors",
                    agreement.seen, expected);
    }
    json_decref(odd);
}

void census_print_check(const char *array, uint32_t groups, uint32_t group_size, Text *check) {
    text_printf(check,
                "    for (size_t i = %u; i < %u; i++) {\n"
                "        if (%s[i] != %s[i %% %u]) {\n"
                "            printf(\"places %%u and %%u gave different bits\\n\", "
                "places[0], places[i / %u]);\n"
                "            return 1;\n        }\n    }\n"
                "    return 0;\n",
                group_size, groups * group_size, array, array, group_size, group_size);
}
