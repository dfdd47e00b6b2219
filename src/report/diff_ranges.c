#include "report/diff_ranges.h"

#include "base/memory.h"
#include "base/record.h"
#include "report/describe.h"

#include <math.h>

enum { LOW, HIGH, ULP, ULP_AFTER };

static double part(const json_t *range, size_t index) {
    return json_number_value(json_array_get(range, index));
}

json_t *diff_ranges(const json_t *before, const json_t *after) {
    const json_t *lefts = json_object_get(before, "ranges");
    const json_t *rights = json_object_get(after, "ranges");
    json_t *both = json_array();
    for (size_t i = 0, j = 0; i < json_array_size(lefts) && j < json_array_size(rights);) {
        const json_t *left = json_array_get(lefts, i);
        const json_t *right = json_array_get(rights, j);
        const double low = fmax(part(left, LOW), part(right, LOW));
        const double high = fmin(part(left, HIGH), part(right, HIGH));
        if (low < high) {
            json_array_append_new(
                both, json_pack("[f,f,f,f]", low, high, part(left, ULP), part(right, ULP)));
        }
        if (part(left, HIGH) == high) {
            i++;
        } else {
            j++;
        }
    }
    return both;
}

void diff_ranges_describe(const json_t *before, const json_t *after, StringList *rows) {
    static const char *const measures[][2] = {{"max_abs", "absolute"}, {"max_rel", "relative"}};
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        const double was = record_number(before, measures[i][0], NAN);
        const double is = record_number(after, measures[i][0], NAN);
        if (!isnan(was) && !isnan(is)) {
            list_addf(rows, "%s error %.4g -> %.4g", measures[i][1], was, is);
        }
    }
    json_t *ranges = diff_ranges(before, after);
    const size_t heading = rows->count;
    for (size_t i = 0; i < json_array_size(ranges); i++) {
        const json_t *range = json_array_get(ranges, i);
        const NumberText was = describe_error(part(range, ULP));
        const NumberText is = describe_error(part(range, ULP_AFTER));
        if (string_equal(was.text, is.text)) {
            continue;
        }
        if (rows->count == heading) {
            list_addf(rows, "%11s %11s %11s %11s", "x from", "to", "ULP before", "ULP after");
        }
        list_addf(rows, "%11.4g %11.4g %11s %11s  %s", part(range, LOW), part(range, HIGH),
                  was.text, is.text,
                  part(range, ULP_AFTER) < part(range, ULP) ? "better" : "worse");
    }
    json_decref(ranges);
}
