#include "results/impact.h"

#include "base/record.h"
#include "base/status.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const impact_names[IMPACT_COUNT] = {"low", "medium", "high"};

/* An error of up to this many times the limit is a little past it. */
static const double A_LITTLE = 16;

Impact impact_from_name(const char *name) {
    Impact impact = IMPACT_LOW;
    while (impact < IMPACT_COUNT && !string_equal(impact_names[impact], name)) {
        impact++;
    }
    return impact;
}

Impact impact_of_number(double value) {
    const double size = fabs(value);
    return !isfinite(size)                                   ? IMPACT_LOW
           : (size > 0 && size < 0x1p-120) || size > 0x1p120 ? IMPACT_MEDIUM
                                                             : IMPACT_HIGH;
}

static Impact reach_of(const char *number) {
    return impact_of_number(strtod(number, NULL));
}

static Impact least(Impact one, Impact other) {
    return one < other ? one : other;
}

static Impact impact_of_input(const json_t *result) {
    const char *problem = record_string(result, "problem", "");
    if (words_have("empty special", problem) || record_number(result, "size", 1) == 0) {
        return IMPACT_LOW;
    }
    const json_t *worst = json_object_get(result, "worst");
    const json_t *inputs = json_object_get(worst, "input");
    Impact impact = string_equal(problem, "extreme") ? IMPACT_MEDIUM : IMPACT_HIGH;
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const char *number = json_string_value(json_array_get(inputs, i));
        impact = least(impact, reach_of(number != NULL ? number : ""));
    }
    /* An overflow or underflow that ordinary operands lead to. */
    const Impact want = inputs != NULL ? reach_of(record_string(worst, "want", "")) : IMPACT_HIGH;
    return least(impact, want == IMPACT_HIGH ? IMPACT_HIGH : IMPACT_MEDIUM);
}

Impact impact_of_error(const char *kind, double error, double limit) {
    if (words_have("zero-sign special-value nan-swallowed", kind)) {
        return IMPACT_LOW;
    }
    const bool bounded =
        words_have("accuracy precision residual reconstruction orthogonality spectrum", kind);
    const bool slight =
        bounded
            ? error <= A_LITTLE * fmax(limit, 1)
            : words_have("build error info convergence order rounding inexact compare unrepeatable",
                         kind);
    return slight ? IMPACT_MEDIUM : IMPACT_HIGH;
}

static Impact impact_of_worst(const json_t *result) {
    const json_t *worst = json_object_get(result, "worst");
    const char *got = record_string(worst, "got", "");
    /* An infinite result is left out of the largest error, which may then be within the limit. */
    const bool finite = reach_of(got) != IMPACT_LOW;
    const double error = record_number(result, "max_ulp", record_number(result, "ratio", 0));
    return least(impact_of_input(result),
                 impact_of_error(record_string(result, "kind", ""), finite ? error : INFINITY,
                                 record_number(result, "limit", 1)));
}

/* The worst input may be a special one though ordinary ones fail too. Where a result does not say,
 * too many failures for the special inputs alone do. */
static Impact impact_of_others(const json_t *result) {
    const Impact stored = impact_from_name(record_string(result, "ordinary", ""));
    const bool most = json_object_get(result, "library") == NULL &&
                      record_count(result, "inputs", 0) >= 1000 &&
                      record_count(result, "failures", 0) > record_count(result, "inputs", 0) / 2;
    return stored != IMPACT_COUNT ? stored : most ? IMPACT_MEDIUM : IMPACT_LOW;
}

Impact impact_of(const json_t *result) {
    const Impact stored = impact_from_name(record_string(result, "impact", ""));
    if (stored != IMPACT_COUNT) {
        return stored;
    }
    const Status seen =
        status_from_name(record_string(result, "observed", record_string(result, "status", "")));
    const Impact worst = impact_of_worst(result), others = impact_of_others(result);
    return !status_is_failure(seen) ? IMPACT_LOW : worst > others ? worst : others;
}
