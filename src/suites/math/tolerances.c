#include "suites/math/tolerances.h"

#include "base/record.h"
#include "base/table.h"

#include <math.h>

static const char *const options_of[UNIT_COUNT] = {
    [UNIT_ULP] = "--max-ulp", [UNIT_ABSOLUTE] = "--max-abs", [UNIT_RELATIVE] = "--max-rel"};

static const char *given_for(const json_t *options, Unit unit) {
    return options_of[unit] != NULL ? record_string(options, options_of[unit] + 2, NULL) : NULL;
}

bool tolerances_given(const json_t *options) {
    return given_for(options, UNIT_ULP) != NULL || given_for(options, UNIT_ABSOLUTE) != NULL ||
           given_for(options, UNIT_RELATIVE) != NULL;
}

static void print_limit_row(const json_t *options, const double *amounts, Text *rows) {
    static const char *const units[UNIT_COUNT] = {"ulp", "", "absolute", "relative"};
    Text names = {0};
    text_append(rows, "*\t*\t");
    for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
        if (given_for(options, unit) != NULL) {
            text_printf(rows, "%s%.15g %s", names.length > 0 ? " or " : "", amounts[unit],
                        units[unit]);
            text_printf(&names, "%s%s", names.length > 0 ? " and " : "", options_of[unit]);
        }
    }
    text_printf(rows, "\t-\tspecified\tgiven with %s\n", text_string(&names));
    text_free(&names);
}

bool tolerances_add(const json_t *options, MathCase *math, Error *error) {
    double amounts[UNIT_COUNT] = {0};
    for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
        const char *given = given_for(options, unit);
        if (given != NULL && !table_number(given, options_of[unit], &amounts[unit], error)) {
            return false;
        }
    }
    if (math == NULL) {
        return true;
    }
    const bool plain_ulp =
        given_for(options, UNIT_ABSOLUTE) == NULL && given_for(options, UNIT_RELATIVE) == NULL;
    math->tolerant = math->balls != NULL || !plain_ulp;
    Text rows = {0};
    if (record_flag(options, "ignore-special")) {
        text_append(&rows, "*\t*\tedges none\t-\tspecified\tgiven with --ignore-special\n");
    } else if (math->balls != NULL && tolerances_given(options)) {
        text_append(
            &rows,
            "*\t*\tedges c\t-\tspecified\tthe formula's value, unless --ignore-special is given\n");
    }
    if (tolerances_given(options)) {
        print_limit_row(options, amounts, &rows);
    }
    if (rows.length > 0) {
        promises_add(&math->promises, contract_of_rows(rows.data), math->function->name, math->type,
                     &math->variables);
    }
    text_free(&rows);
    /* No result can do better than the nearest one, or keep its digits among the subnormals. */
    if (!plain_ulp) {
        Bound *bound = &math->promises.items[TOPIC_LIMIT][0].bound;
        const double smallest = number_to_double(math->type, number_smallest_normal(math->type));
        bound->has[UNIT_ULP] = bound->has[UNIT_ABSOLUTE] = true;
        bound->amount[UNIT_ULP] = bound->most[UNIT_ULP] = fmax(amounts[UNIT_ULP], 0.5);
        bound->amount[UNIT_ABSOLUTE] = bound->most[UNIT_ABSOLUTE] =
            fmax(amounts[UNIT_ABSOLUTE], amounts[UNIT_RELATIVE] * smallest);
    }
    return true;
}
