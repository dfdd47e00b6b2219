/* Suite.reproduce: one input, and the values that the contract allows for its failing lane. */

#include "elementwise/engine.h"

#include "base/memory.h"
#include "base/poison.h"
#include "base/record.h"
#include "elementwise/allowed.h"
#include "elementwise/failure.h"
#include "elementwise/inputs.h"
#include "elementwise/lone_kernel.h"
#include "harness/kernel_program.h"

#include <inttypes.h>
#include <math.h>

static void print_bound(Text *text, NumberType type, uint64_t bits) {
    const double value = number_to_double(type, bits);
    if (!number_is_float(type)) {
        const bool is_signed = number_formats[type].is_signed;
        text_printf(text, "%s%s", number_print(type, bits).text, is_signed ? "LL" : "ULL");
    } else if (isinf(value)) {
        text_append(text, value < 0 ? "-INFINITY" : "INFINITY");
    } else {
        text_printf(text, "%a", value);
    }
}

/* A condition on `got` and `bits`. */
static void print_allowed(Text *text, const AllowedValues *allowed) {
    const NumberType type = allowed->type;
    const uint64_t want = allowed->right.want[allowed->result];
    const bool nan = number_is_nan(type, want);
    const uint64_t low = nan ? want : allowed_end(allowed, false);
    const uint64_t high = nan ? want : allowed_end(allowed, true);
    if (nan) {
        text_append(text, "isnan(got)");
    } else if (low == high) {
        text_printf(text, "bits == 0x%" PRIx64 "u", want);
    } else {
        text_append(text, "(got >= ");
        print_bound(text, type, low);
        text_append(text, " && got <= ");
        print_bound(text, type, high);
        text_append(text, ")");
    }
    if (!number_is_float(type)) {
        return;
    }
    for (uint64_t zero = 0, i = 0; i < 2; i++, zero = number_sign_bit(type)) {
        const bool inside = !nan && number_to_double(type, low) <= 0 &&
                            number_to_double(type, high) >= 0 && (low != high || want == zero);
        if (allowed_has(allowed, zero) != inside) {
            text_printf(text, inside ? " && bits != 0x%" PRIx64 "u" : " || bits == 0x%" PRIx64 "u",
                        zero);
        }
    }
    if (!nan && allowed_has(allowed, number_from_double(type, NAN))) {
        text_append(text, " || isnan(got)");
    }
}

static void print_call(Text *text, const Failure *failure) {
    const Operation *operation = &failure->compiled.operation;
    const bool vector = operation->width > 1;
    text_printf(text, "%s(", operation->function);
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        text_printf(text, "%s%s", k == 0 ? "" : ", ", vector ? "{" : "");
        for (uint32_t lane = 0; lane < operation->width; lane++) {
            const uint64_t bits = failure->item.bits[lane * operation->operand_count + k];
            text_printf(text, "%s%s", lane == 0 ? "" : ", ",
                        number_print(operation->operands[k], bits).text);
        }
        text_append(text, vector ? "}" : "");
    }
    text_append(text, ")");
    if (operation->result_count > 1) {
        text_printf(text, ", result %u", failure->result + 1);
    }
    if (vector) {
        text_printf(text, ", lane %u", failure->lane);
    }
}

static uint32_t copies_of(const Operation *operation) {
    return operation->literal ? 1 : LONE_INPUT_COPIES;
}

static void print_check(Text *check, const Failure *failure, const AllowedValues *allowed) {
    const Operation *operation = allowed->operation;
    const NumberType type = allowed->type;
    const NumberFormat *format = &number_formats[type];
    const bool real = number_is_float(type);
    text_printf(check, "    %s got = 0;\n    int allowed = 1;\n",
                real                ? "double"
                : format->is_signed ? "long long"
                                    : "unsigned long long");
    text_printf(check,
                "    for (size_t item = 0; allowed && item < %u; item++) {\n"
                "        const uint%u_t bits = out%u[item * %u + %u];\n",
                copies_of(operation), format->bits, failure->result, operation->width,
                failure->lane);
    if (real) {
        text_printf(check, "        got = %s_value(bits);\n", format->name);
    } else {
        text_printf(check, "        got = (%sint%u_t)bits;\n", format->is_signed ? "" : "u",
                    format->bits);
    }
    text_append(check, "        allowed = ");
    print_allowed(check, allowed);
    text_append(check, ";\n    }\n    printf(\"");
    print_call(check, failure);
    text_printf(check,
                "\\n\");\n    printf(\"got  %s\\nwant %s\\n\", got);\n    return !allowed;\n",
                real                ? "%a"
                : format->is_signed ? "%lld"
                                    : "%llu",
                number_print(type, allowed->right.want[allowed->result]).text);
}

/* Every work-item gets the same operands. */
static void print_setup(Text *setup, const Failure *failure) {
    const Operation *operation = &failure->compiled.operation;
    for (uint32_t k = 0; !operation->literal && k < operation->operand_count; k++) {
        text_printf(setup, "    static const uint%u_t operand%u[] = {",
                    number_formats[operation->operands[k]].bits, k);
        for (uint32_t lane = 0; lane < operation->width; lane++) {
            text_printf(setup, "%s0x%" PRIx64 "u", lane == 0 ? "" : ", ",
                        failure->item.bits[lane * operation->operand_count + k]);
        }
        text_printf(setup,
                    "};\n    for (size_t i = 0; i < %u; i++) in%u[i] = operand%u[i %% %u];\n",
                    copies_of(operation) * operation->width, k, k, operation->width);
    }
}

static void fill_arguments(ProgramArgument *arguments, const LoneKernel *kernel,
                           const AllowedValues *allowed) {
    const Operation *operation = allowed->operation;
    const size_t inputs = kernel->source.parameter_count - operation->result_count;
    const bool poison_is_right = allowed_has(allowed, POISON_NUMBER & number_mask(allowed->type));
    const uint64_t poison = poison_is_right ? ~POISON_NUMBER : POISON_NUMBER;
    for (size_t i = 0; i < kernel->source.parameter_count; i++) {
        const NumberType type =
            i < inputs ? operation->operands[i] : operation->results[i - inputs];
        arguments[i] = (ProgramArgument){kernel->parameters[i].name, type,
                                         (size_t)copies_of(operation) * operation->width,
                                         .fill = i < inputs ? 0 : poison & number_mask(type)};
    }
}

/* A kernel that does not build, or crashes, has no worst input: any will do. */
static void assume_ones(Failure *failure) {
    const Operation *operation = &failure->compiled.operation;
    uint64_t row[OPERANDS_MAX] = {0};
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        const NumberType type = operation->operands[k];
        row[k] = number_is_float(type) ? number_from_double(type, 1) : 1;
    }
    while (failure->item.rows < operation->width) {
        input_rows_add(&failure->item, row);
    }
}

static bool print_program(const Job *job, const json_t *result, const Failure *failure,
                          Reproducer *reproducer, Error *error) {
    const Operation *operation = &failure->compiled.operation;
    const Dialect dialect = operation_dialect(job);
    const AllowedValues allowed = allowed_for(
        operation, failure->item.bits + (size_t)failure->lane * operation->operand_count,
        failure->result, status_of(result) == STATUS_WARN ? OUTCOME_SUSPECT : OUTCOME_BAD);
    ProgramArgument arguments[OPERANDS_MAX + RESULTS_MAX];
    LoneKernel kernel;
    Text source = {0};
    Text check = {0};
    Text setup = {0};
    lone_kernel_make(&kernel, &failure->compiled, dialect, failure->item.bits, 1);
    kernel_print_prelude(&source, dialect, compiled_types(&failure->compiled));
    text_append(&source, text_string(&kernel.helpers));
    kernel_print(&source, dialect, &kernel.source);
    fill_arguments(arguments, &kernel, &allowed);
    print_setup(&setup, failure);
    print_check(&check, failure, &allowed);
    const KernelProgram program = {
        .source = text_string(&source),
        .kernel = kernel.source.name,
        .build = operation->build,
        .arguments = arguments,
        .argument_count = kernel.source.parameter_count,
        .global_size = copies_of(operation),
        .setup = text_string(&setup),
        .check = text_string(&check),
        .fault_is_build = words_have("build return-type", record_string(result, "kind", "none")),
        .repeat = job->repeat > 0 ? job->repeat : 1,
    };
    const bool printed = kernel_program_print(job->target, &program, reproducer, error);
    text_free(&source);
    text_free(&check);
    text_free(&setup);
    lone_kernel_free(&kernel);
    return printed;
}

bool elementwise_reproduce(OperationMaker *make, const Job *job, const json_t *result,
                           Reproducer *reproducer, Error *error) {
    Failure failure;
    bool printed = failure_read(make, job, result, &failure, error);
    if (printed) {
        assume_ones(&failure);
        printed = print_program(job, result, &failure, reproducer, error);
    }
    failure_free(&failure);
    return printed;
}
