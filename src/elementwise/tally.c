#include "elementwise/tally.h"

#include "base/memory.h"
#include "base/record.h"
#include "elementwise/sample_record.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { RANGES_A_SIGN = TALLY_RANGES / 2 };

_Static_assert(TALLY_RANGES <= 64 && TALLY_BINS <= 64, "each has a bit of a word");

/* Where each range of magnitudes ends; most functions do their work between 1/4 and 256. */
static const double range_ends[RANGES_A_SIGN] = {
    0x1p-1022, 0x1p-126, 0x1p-64, 0x1p-32, 0x1p-14, 0x1p-8, 0x1p-4, 0x1p-2, 0x1p-1, 1,        2, 4,
    8,         16,       32,      64,      128,     0x1p10, 0x1p16, 0x1p24, 0x1p64, INFINITY,
};

uint32_t tally_bin_of(double ulp) {
    uint32_t bin = 0;
    for (double edge = 0.5; bin + 1 < TALLY_BINS && !(ulp <= edge); bin++) {
        edge *= 2;
    }
    return bin;
}

uint32_t tally_range_of(NumberType type, uint64_t bits) {
    const double value = number_to_double(type, bits);
    uint32_t step = 0;
    for (uint32_t i = 0; i + 1 < RANGES_A_SIGN; i++) {
        step += !(fabs(value) < range_ends[i]);
    }
    return signbit(value) ? RANGES_A_SIGN - 1 - step : RANGES_A_SIGN + step;
}

void tally_note_range(Tally *tally, uint32_t range, double ulp) {
    tally->ranges[range].seen = true;
    if (ulp > tally->ranges[range].max_ulp) {
        tally->ranges[range].max_ulp = ulp;
    }
}

/* A result with no finite error, such as a NaN for a number, is worse than any that has one. */
static double severity(const Verdict *verdict) {
    return verdict->severity > 0 ? verdict->severity
           : isnan(verdict->ulp) ? INFINITY
                                 : verdict->ulp;
}

static int compare_rows(const uint64_t *left, const uint64_t *right, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (left[i] != right[i]) {
            return left[i] < right[i] ? -1 : 1;
        }
    }
    return 0;
}

static bool wins_tie(const Operation *operation, const uint64_t *item, uint32_t lane,
                     const Sample *than) {
    const size_t count = operation->operand_count;
    int order = compare_rows(item + lane * count, than->operands + than->lane * count, count);
    if (order == 0) {
        order = compare_rows(item, than->operands, count * operation->width);
    }
    return order != 0 ? order < 0 : lane < than->lane;
}

static bool is_worse(const Operation *operation, const uint64_t *item, uint32_t lane,
                     const Verdict *verdict, const Sample *than) {
    return severity(verdict) != severity(&than->verdict)
               ? severity(verdict) > severity(&than->verdict)
               : wins_tie(operation, item, lane, than);
}

static void keep(Sample *sample, const Operation *operation, const uint64_t *item, uint32_t lane,
                 const uint64_t *results, const Verdict *verdict) {
    memcpy(sample->operands, item, sizeof *item * operation->operand_count * operation->width);
    memcpy(sample->results, results, sizeof *results * operation->result_count);
    sample->lane = lane;
    sample->verdict = *verdict;
}

static bool is_finding(const Verdict *verdict) {
    return verdict->outcome == OUTCOME_BAD || verdict->outcome == OUTCOME_SUSPECT;
}

/* A new entry has a negative error, so that the first sample replaces it. Past TALLY_KINDS, a kind
 * joins another of its outcome; the last place is kept for an outcome that has none. */
static KindCount *findings_for(Tally *tally, const Verdict *verdict) {
    KindCount *same_outcome = NULL;
    for (uint32_t i = 0; i < tally->kind_count; i++) {
        const Verdict *known = &tally->kinds[i].worst.verdict;
        if (known->outcome == verdict->outcome) {
            same_outcome = &tally->kinds[i];
            if (known->kind == verdict->kind || string_equal(known->kind, verdict->kind)) {
                return same_outcome;
            }
        }
    }
    if (same_outcome != NULL && tally->kind_count + 1 >= TALLY_KINDS) {
        return same_outcome;
    }
    KindCount *findings = &tally->kinds[tally->kind_count++];
    *findings = (KindCount){.worst.verdict = *verdict};
    findings->worst.verdict.ulp = -1;
    findings->worst.verdict.severity = 0;
    return findings;
}

void tally_count_findings(Tally *tally, const Verdict *verdict, uint64_t count) {
    if (is_finding(verdict)) {
        findings_for(tally, verdict)->count += count;
    }
}

static Impact ordinary_impact(const Operation *operation, const uint64_t *operands,
                              const Verdict *verdict) {
    const NumberType result = operation->results[verdict->result];
    bool ordinary =
        impact_of_number(number_to_double(result, verdict->want[verdict->result])) == IMPACT_HIGH;
    for (uint32_t k = 0; ordinary && k < operation->operand_count; k++) {
        ordinary =
            impact_of_number(number_to_double(operation->operands[k], operands[k])) == IMPACT_HIGH;
    }
    return ordinary ? impact_of_error(verdict->kind, isnan(verdict->ulp) ? INFINITY : verdict->ulp,
                                      verdict->limit)
                    : IMPACT_LOW;
}

void tally_offer(Tally *tally, const Operation *operation, const uint64_t *item, uint32_t lane,
                 const uint64_t *results, const Verdict *verdict) {
    if (verdict->outcome == OUTCOME_BAD && tally->ordinary < IMPACT_HIGH) {
        const Impact impact =
            ordinary_impact(operation, item + (size_t)lane * operation->operand_count, verdict);
        tally->ordinary = impact > tally->ordinary ? impact : tally->ordinary;
    }
    if (verdict->outcome == OUTCOME_UNJUDGED) {
        return;
    }
    if (isfinite(verdict->ulp)) {
        const uint64_t first = item[(size_t)lane * operation->operand_count];
        const uint32_t range = tally_range_of(operation->operands[0], first);
        tally_note_range(tally, range, verdict->ulp);
        tally->ranges_with[verdict->outcome] |= UINT64_C(1) << range;
        tally->bins_with[verdict->outcome] |= UINT64_C(1) << tally_bin_of(verdict->ulp);
        for (Distance k = 0; operation->measures_distances && k < DISTANCE_COUNT; k++) {
            Sample *furthest = &tally->furthest[k];
            const double excess = verdict->distances[k] - furthest->verdict.distances[k];
            if (!tally->has_largest || excess > 0 ||
                (excess == 0 && wins_tie(operation, item, lane, furthest))) {
                keep(furthest, operation, item, lane, results, verdict);
            }
        }
        Verdict by_error = *verdict;
        by_error.severity = 0;
        if (!tally->has_largest || is_worse(operation, item, lane, &by_error, &tally->largest)) {
            keep(&tally->largest, operation, item, lane, results, &by_error);
            tally->has_largest = true;
        }
    }
    if (is_finding(verdict)) {
        Sample *worst = &findings_for(tally, verdict)->worst;
        if (is_worse(operation, item, lane, verdict, worst)) {
            keep(worst, operation, item, lane, results, verdict);
        }
    }
}

void tally_add(Tally *tally, const Operation *operation, const uint64_t *item, uint32_t lane,
               const uint64_t *results, const Verdict *verdict) {
    if (verdict->outcome == OUTCOME_UNJUDGED) {
        tally->unjudged++;
        return;
    }
    uint64_t hash = 1;
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        hash = random_mix(hash + item[lane * operation->operand_count + k]);
    }
    for (uint32_t k = 0; k < operation->result_count; k++) {
        hash = random_mix(hash + results[k]);
    }
    tally->digest += hash;
    tally->inputs++;
    if (isfinite(verdict->ulp)) {
        tally->histogram[tally_bin_of(verdict->ulp)]++;
    }
    tally_count_findings(tally, verdict, 1);
    tally_offer(tally, operation, item, lane, results, verdict);
}

static void offer_sample(Tally *tally, const Operation *operation, const Sample *sample) {
    if (!(sample->verdict.ulp < 0)) {
        tally_offer(tally, operation, sample->operands, sample->lane, sample->results,
                    &sample->verdict);
    }
}

void tally_merge(Tally *tally, const Operation *operation, const Tally *other) {
    tally->inputs += other->inputs;
    tally->unjudged += other->unjudged;
    tally->digest += other->digest;
    tally->exhaustive |= other->exhaustive;
    tally->ordinary = other->ordinary > tally->ordinary ? other->ordinary : tally->ordinary;
    for (uint32_t bin = 0; bin < TALLY_BINS; bin++) {
        tally->histogram[bin] += other->histogram[bin];
    }
    for (uint32_t range = 0; range < TALLY_RANGES; range++) {
        if (other->ranges[range].seen) {
            tally_note_range(tally, range, other->ranges[range].max_ulp);
        }
    }
    for (Outcome outcome = OUTCOME_GOOD; outcome <= OUTCOME_BAD; outcome++) {
        tally->ranges_with[outcome] |= other->ranges_with[outcome];
        tally->bins_with[outcome] |= other->bins_with[outcome];
    }
    if (other->has_largest) {
        offer_sample(tally, operation, &other->largest);
        for (Distance k = 0; operation->measures_distances && k < DISTANCE_COUNT; k++) {
            offer_sample(tally, operation, &other->furthest[k]);
        }
    }
    for (uint32_t i = 0; i < other->kind_count; i++) {
        tally_count_findings(tally, &other->kinds[i].worst.verdict, other->kinds[i].count);
        offer_sample(tally, operation, &other->kinds[i].worst);
    }
}

uint64_t tally_count(const Tally *tally, Outcome outcome) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < tally->kind_count; i++) {
        count += tally->kinds[i].worst.verdict.outcome == outcome ? tally->kinds[i].count : 0;
    }
    return count;
}

static bool comes_before(const Operation *operation, const Sample *sample, const Sample *other) {
    if (sample->verdict.outcome != other->verdict.outcome) {
        return sample->verdict.outcome > other->verdict.outcome;
    }
    return is_worse(operation, sample->operands, sample->lane, &sample->verdict, other);
}

/* The kinds, the worst first. */
static void rank_kinds(const Tally *tally, const Operation *operation, const KindCount **ranked) {
    for (uint32_t i = 0; i < tally->kind_count; i++) {
        uint32_t place = i;
        while (place > 0 &&
               comes_before(operation, &tally->kinds[i].worst, &ranked[place - 1]->worst)) {
            ranked[place] = ranked[place - 1];
            place--;
        }
        ranked[place] = &tally->kinds[i];
    }
}

const Sample *tally_worst(const Tally *tally, const Operation *operation) {
    const KindCount *ranked[TALLY_KINDS] = {0};
    rank_kinds(tally, operation, ranked);
    if (ranked[0] != NULL) {
        return &ranked[0]->worst;
    }
    return tally->has_largest ? &tally->largest : NULL;
}

/* Notes the place of the next item of `list`, if the lowest bit is set. */
static void note_place(json_t *places, uint64_t bits, const json_t *list) {
    if ((bits & 1) != 0) {
        json_array_append_new(places, json_integer((json_int_t)json_array_size(list)));
    }
}

/* The bins of `wrong` are also noted in `wrong_bins`, by their places in the record. */
static json_t *histogram_record(const Tally *tally, uint64_t wrong, json_t *wrong_bins) {
    json_t *bins = json_array();
    for (uint32_t bin = 0; bin < TALLY_BINS; bin++) {
        if (tally->histogram[bin] != 0) {
            note_place(wrong_bins, wrong >> bin, bins);
            json_t *edge = bin + 1 < TALLY_BINS ? json_real(ldexp(0.5, (int)bin)) : json_null();
            json_array_append_new(bins,
                                  json_pack("[o,I]", edge, (json_int_t)tally->histogram[bin]));
        }
    }
    return bins;
}

/* The value at which `range` starts, kept inside the type's finite numbers. */
static double range_start(NumberType type, uint32_t range) {
    const double largest = number_is_float(type) ? number_to_double(type, number_largest(type))
                                                 : ldexp(1, (int)number_formats[type].bits);
    if (range == RANGES_A_SIGN) {
        return 0;
    }
    return range < RANGES_A_SIGN ? -fmin(range_ends[RANGES_A_SIGN - 1 - range], largest)
                                 : fmin(range_ends[range - RANGES_A_SIGN - 1], largest);
}

/* Neighbours with the same error and verdict are joined. */
static json_t *ranges_record(const Tally *tally, NumberType type, uint64_t wrong,
                             json_t *wrong_ranges) {
    json_t *ranges = json_array();
    for (uint32_t first = 0, end = 0; first < TALLY_RANGES; first = end) {
        const double ulp = tally->ranges[first].max_ulp;
        for (end = first + 1; tally->ranges[first].seen && end < TALLY_RANGES &&
                              tally->ranges[end].seen && tally->ranges[end].max_ulp == ulp &&
                              ((wrong >> end ^ wrong >> first) & 1) == 0;) {
            end++;
        }
        if (tally->ranges[first].seen) {
            note_place(wrong_ranges, wrong >> first, ranges);
            json_array_append_new(ranges, json_pack("[f,f,f]", range_start(type, first),
                                                    range_start(type, end), ulp));
        }
    }
    return ranges;
}

static void report_other_kinds(const Tally *tally, const Operation *operation, json_t *result) {
    const KindCount *ranked[TALLY_KINDS] = {0};
    rank_kinds(tally, operation, ranked);
    for (uint32_t i = 0; tally->kind_count > 1 && i < tally->kind_count; i++) {
        const Verdict *verdict = &ranked[i]->worst.verdict;
        Text call = {0};
        sample_describe(&call, operation, &ranked[i]->worst);
        record_append(result, "details", "%" PRIu64 " %s (%s), such as %s", ranked[i]->count,
                      verdict->outcome == OUTCOME_BAD ? "wrong" : "suspect", verdict->kind,
                      text_string(&call));
        text_free(&call);
    }
}

/* Suite, function and type: the rounding modes of one conversion are likely to share a fault. */
static void report_cause(const Operation *operation, json_t *result) {
    const char *name = operation->mathematics;
    int length = 0;
    for (int dots = 0; name[length] != '\0' && (dots += name[length] == '.') < 3;) {
        length++;
    }
    record_printf(result, "cause", "%.*s", length, name);
}

static void report_distances(const Tally *tally, const Operation *operation, json_t *result) {
    static const char *const keys[DISTANCE_COUNT][2] = {{"max_abs", "worst_abs"},
                                                        {"max_rel", "worst_rel"}};
    json_object_set_new(result, "worst_ulp", sample_record(operation, &tally->largest));
    for (Distance k = 0; k < DISTANCE_COUNT; k++) {
        record_set_number(result, keys[k][0], tally->furthest[k].verdict.distances[k]);
        json_object_set_new(result, keys[k][1], sample_record(operation, &tally->furthest[k]));
    }
    if (operation->only_measured) {
        json_object_set_new(result, "only_measured", json_true());
    }
}

static void report_errors(const Tally *tally, const Operation *operation, json_t *result) {
    const Outcome outcome = tally_count(tally, OUTCOME_BAD) != 0 ? OUTCOME_BAD : OUTCOME_SUSPECT;
    json_t *bins = json_array();
    json_t *ranges = json_array();
    record_set_number(result, "max_ulp", tally->largest.verdict.ulp);
    if (operation->measures_distances) {
        report_distances(tally, operation, result);
    }
    json_object_set_new(result, "histogram",
                        histogram_record(tally, tally->bins_with[outcome], bins));
    json_object_set_new(
        result, "ranges",
        ranges_record(tally, operation->operands[0], tally->ranges_with[outcome], ranges));
    if (tally_count(tally, outcome) != 0) {
        json_object_set(result, "wrong_bins", bins);
        json_object_set(result, "wrong_ranges", ranges);
    }
    json_decref(bins);
    json_decref(ranges);
}

void tally_report(const Tally *tally, const Operation *operation, json_t *result) {
    record_set_count(result, "inputs", tally->inputs);
    record_set_count(result, "failures", tally_count(tally, OUTCOME_BAD));
    if (tally_count(tally, OUTCOME_SUSPECT) != 0) {
        record_set_count(result, "suspects", tally_count(tally, OUTCOME_SUSPECT));
    }
    if (tally->unjudged != 0) {
        record_set_count(result, "unjudged", tally->unjudged);
    }
    json_object_set_new(result, "exhaustive", json_boolean(tally->exhaustive));
    record_printf(result, "digest", "%016" PRIx64, tally->digest);
    if (tally->has_largest) {
        report_errors(tally, operation, result);
    }
    const Sample *worst = tally_worst(tally, operation);
    if (worst == NULL) {
        return;
    }
    const Verdict *verdict = &worst->verdict;
    json_object_set_new(result, "worst", sample_record(operation, worst));
    if (isfinite(verdict->limit) && !operation->limit_varies) {
        record_set_number(result, "limit", verdict->limit);
    }
    if (verdict->outcome == OUTCOME_BAD) {
        result_fail(result, verdict->kind, verdict->citation, "%s", verdict->reason);
        record_set_string(result, "ordinary", impact_names[tally->ordinary]);
    } else if (verdict->outcome == OUTCOME_SUSPECT) {
        result_warn(result, verdict->kind, "%s", verdict->reason);
        if (verdict->citation != NULL) {
            result_cite(result, verdict->citation);
        }
    }
    if (is_finding(verdict)) {
        report_cause(operation, result);
        report_other_kinds(tally, operation, result);
    }
}
