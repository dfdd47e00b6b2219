/* A stand-alone program: the arrays as literals, the call, and the entry that was wrong. */

#include "suites/blas/suite.h"

#include "base/record.h"
#include "harness/reproducer.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_BYTES = 4 << 20 }; /* more would take a compiler minutes */

static void print_real(double value, Text *out) {
    if (isfinite(value)) {
        text_printf(out, value == rint(value) && fabs(value) < 1e6 ? "%.0f" : "%a", value);
    } else {
        text_append(out, isnan(value) ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY");
    }
}

static void add_array(const BlasCall *call, const BlasArray *array, Draft *draft) {
    const NumberType type = array->element.part;
    const bool native = type == TYPE_F32 || type == TYPE_F64;
    const size_t count = array->memory.size / number_size(type);
    Text text = {0};
    if (native) {
        text_printf(&text, "static const %s", type == TYPE_F32 ? "float" : "double");
    } else {
        text_printf(&text, "/* The bits of %s. */\nstatic const uint%zu_t",
                    number_formats[type].name, 8 * number_size(type));
    }
    text_printf(&text, " %s_values[] = {%s", array->name, count == 0 ? "0" : "");
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = number_load(type, array->memory.data, i);
        text_printf(&text, "%s%s", i > 0 ? "," : "",
                    i % 6 == 0 && count > 6 ? "\n    "
                    : i > 0                 ? " "
                                            : "");
        if (native) {
            print_real(number_to_double(type, bits), &text);
        } else {
            text_printf(&text, "%#" PRIx64, bits);
        }
    }
    draft_part(draft, "",
               "%s};\nstatic Array %s[1] = {{%s_values, %zu, %zu, %" PRId64 ", %" PRId64
               ", %" PRId64 ", %d}};\n",
               text.data, array->name, array->name, array->memory.size,
               element_size(array->element), array->offset, array->stride, call->of.batch,
               call->of.at_edge && array < call->arrays + MAIN_OPERANDS);
    text_free(&text);
}

/* `entry` has the operand, the element, the right value's parts and the tolerance; -1 for a stray
 * write. */
static void print_check(const BlasCall *call, const char *entry, Text *body) {
    char *rest = NULL;
    const BlasArray *array = &call->arrays[strtoul(entry, &rest, 10) % OPERAND_COUNT];
    const int64_t index = strtoll(rest, &rest, 10);
    double want[2];
    want[0] = strtod(rest, &rest);
    want[1] = strtod(rest, &rest);
    const double tolerance = strtod(rest, NULL);
    const NumberType type = array->element.part;
    const int parts = array->element.is_complex ? 2 : 1;
    if (tolerance < 0) {
        text_printf(body, "    return changed(%s, %" PRId64 ");\n", array->name, index);
        return;
    }
    text_append(body, "    return ");
    for (int part = 0; part < parts; part++) {
        text_printf(body, "%sdiffers(number_at(%s, %" PRId64 ", %zu, %u), ",
                    part > 0 ? " |\n           " : "", array->name, parts * index + part,
                    number_size(type), number_is_float(type) ? number_formats[type].precision : 0);
        print_real(want[part], body);
        text_printf(body, ", %.3g)", isfinite(tolerance) ? tolerance : 0);
    }
    text_append(body, ";\n");
}

static void write_source(const BlasProblem *problem, const Job *job, const json_t *result,
                         Reproducer *reproducer) {
    const BlasProvider *provider = blas_provider_of(job);
    const BlasCall *call = &problem->call;
    Invocation invocation;
    provider->bind(call, job->library, &invocation);
    Draft draft = reproducer_begin(job->target);
    reproducer_add_device(&draft, job->target);
    provider->add_library(call, &invocation, job->library, &draft);
    draft_template(&draft, "blas/reproducer.c.in");
    Text body = {0};
    text_append(&body, "    Array *arrays[] = {");
    for (const BlasArray *array = call->arrays; array < call->arrays + OPERAND_COUNT; array++) {
        if (array->name != NULL) {
            add_array(call, array, &draft);
            text_printf(&body, "%s, ", array->name);
        }
    }
    text_append(&body, "NULL};\n    (void)run;\n    fill(arrays);\n");
    provider->print(call, &invocation, &body);
    text_append(&body, "    collect(arrays);\n");
    if (json_object_get(result, "entry") != NULL) {
        print_check(call, record_string(result, "entry", ""), &body);
    } else {
        text_append(&body, "    return 0;\n");
    }
    draft_part(&draft, "",
               "\nstatic void prepare(void) {\n    open_library();\n}\n\nstatic int run_once(int "
               "run) {\n%s}\n",
               body.data);
    reproducer->real = reproducer_real(problem->test.of.element.part);
    reproducer_finish(&draft, job->target, job->repeat, reproducer);
    text_free(&body);
}

bool blas_reproduce(const Job *job, const json_t *result, Reproducer *reproducer, Error *error) {
    BlasProblem problem;
    bool ok = problem_plan(&problem, blas_failing_name(job, result), blas_provider_of(job),
                           job->target, error);
    for (BlasOperand operand = 0; ok && operand < MAIN_OPERANDS; operand++) {
        ok = problem.call.arrays[operand].memory.size <= MOST_BYTES ||
             error_set(error, ERROR_UNSUPPORTED, "its arrays are too large to print");
    }
    ok = ok && problem_allocate(&problem, error);
    if (ok) {
        BlasData data = DATA_EXACT;
        while (!blas_runs_data(&problem.test, data)) {
            data++;
        }
        problem_fill(&problem, data, job);
        write_source(&problem, job, result, reproducer);
    }
    problem_release(&problem);
    return ok;
}
