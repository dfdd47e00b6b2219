#include "cli/result_line.h"

#include "base/record.h"
#include "base/status.h"
#include "report/describe.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

void result_line_print(const json_t *result) {
    Text line = {0};
    text_printf(&line, "%-8s %-36s ", record_string(result, "status", ""),
                record_string(result, "case", ""));
    describe_place(record_string(result, "target", ""), record_string(result, "library", NULL),
                   &line);
    if (json_object_get(result, "impl_function") != NULL) {
        text_printf(&line, "  %s()", record_string(result, "impl_function", ""));
    }
    const bool in_other_units =
        json_object_get(result, "max_abs") != NULL && json_object_get(result, "limit") == NULL;
    const double error = in_other_units ? NAN : result_error(result);
    const bool in_ulp = json_object_get(result, "max_ulp") != NULL;
    const bool otherwise = in_ulp && describe_other_fault(result, &line);
    if (!isnan(error) && !otherwise) {
        const bool searched = json_object_get(result, "search") != NULL;
        text_printf(&line,
                    searched ? "  max at least %.6g ULP"
                    : in_ulp ? "  max %.6g ULP"
                             : "  ratio %.3g",
                    error < DBL_MAX ? error : INFINITY);
    }
    const json_t *input = json_object_get(json_object_get(result, "worst"), "input");
    for (size_t i = 0; in_ulp && error > 0 && status_of(result) == STATUS_PASS &&
                       json_is_string(json_array_get(input, i));
         i++) {
        text_printf(&line, i == 0 ? " at %s" : ", %s", json_string_value(json_array_get(input, i)));
    }
    if (!isnan(error) && !otherwise && json_is_number(json_object_get(result, "limit"))) {
        text_printf(&line, ", limit %.6g", record_number(result, "limit", 0));
    }
    if (in_ulp) {
        text_printf(&line, ", %s%s inputs", record_flag(result, "exhaustive") ? "all " : "",
                    describe_count(record_count(result, "inputs", 0)).text);
    }
    if (json_object_get(result, "max_abs") != NULL && record_count(result, "unjudged", 0) > 0) {
        text_printf(&line, " and %s not judged",
                    describe_count(record_count(result, "unjudged", 0)).text);
    }
    const char *kind = record_string(result, "kind", NULL);
    if (kind != NULL) {
        text_printf(&line, "  [%s]", kind);
    }
    puts(text_string(&line));
    StringList model = {0};
    describe_model(result, &model);
    describe_distances(result, &model);
    for (size_t i = 0; i < model.count; i++) {
        printf("           %s\n", model.items[i]);
    }
    list_free(&model);
    fflush(stdout);
    text_free(&line);
}
