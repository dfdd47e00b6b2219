/* The complex functions, their names, and from a name to its Operation. */

#include "suites/math/complex/complex.h"

#include "base/record.h"
#include "base/table.h"
#include "elementwise/kernel_form.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const ComplexFunction functions[] = {
    {"add", .binary = mpc_add, .symbol = "+", .hip = "hipCadd"},
    {"sub", .binary = mpc_sub, .symbol = "-", .hip = "hipCsub"},
    {"mul", .binary = mpc_mul, .traits = COMPLEX_CANCELS, .symbol = "*", .hip = "hipCmul"},
    {"div", .binary = mpc_div, .traits = COMPLEX_CANCELS, .symbol = "/", .hip = "hipCdiv"},
    {"abs", .to_real = mpc_abs, .hip = "hipCabs"},
    {"arg", .to_real = mpc_arg, .traits = COMPLEX_HAS_CUT},
    {"sqrt", mpc_sqrt, .traits = COMPLEX_HAS_CUT},
    {"exp", mpc_exp, .traits = COMPLEX_GROWS_WITH_REAL},
    {"log", mpc_log, .traits = COMPLEX_HAS_CUT},
    {"pow", .binary = mpc_pow, .traits = COMPLEX_CANCELS | COMPLEX_HAS_CUT},
    {"sin", mpc_sin, .traits = COMPLEX_GROWS_WITH_IMAGINARY},
    {"cos", mpc_cos, .traits = COMPLEX_GROWS_WITH_IMAGINARY},
    {"tan", mpc_tan, .traits = COMPLEX_GROWS_WITH_IMAGINARY},
    {"sinh", mpc_sinh, .traits = COMPLEX_GROWS_WITH_REAL},
    {"cosh", mpc_cosh, .traits = COMPLEX_GROWS_WITH_REAL},
    {"tanh", mpc_tanh, .traits = COMPLEX_GROWS_WITH_REAL},
    {"asin", mpc_asin, .traits = COMPLEX_HAS_CUT},
    {"acos", mpc_acos, .traits = COMPLEX_HAS_CUT},
    {"atan", mpc_atan, .traits = COMPLEX_HAS_CUT},
    {"asinh", mpc_asinh, .traits = COMPLEX_HAS_CUT},
    {"acosh", mpc_acosh, .traits = COMPLEX_HAS_CUT},
    {"atanh", mpc_atanh, .traits = COMPLEX_HAS_CUT},
    {0},
};

typedef struct {
    size_t function;
    NumberType part;
    bool overload;
    bool literal;
    BuildOptions build;
} ComplexName;

static const char *function_word(size_t index) {
    return functions[index].name;
}

#define MEMBER(member) NAME_MEMBER(ComplexName, member)

static const NamePart leading[] = {
    {"complex function", MEMBER(function), .catalogue = function_word},
    {"type", MEMBER(part), NAME_WORDS({"c32", TYPE_F32}, {"c64", TYPE_F64})},
    {0},
};

static const NamePart options[] = {
    {MEMBER(overload), NAME_FLAG("std")},
    {MEMBER(literal), NAME_FLAG("const")},
    {MEMBER(build), .include = &build_grammar},
    {0},
};

static const NameGrammar grammar = {"math", "math.sqrt.c64", NAME_DEFAULTS(ComplexName, 0),
                                    .leading = leading, .options = options};

bool complex_is_named(const char *name) {
    const char *type = strchr(name + strcspn(name, ".") + (strchr(name, '.') != NULL), '.');
    return type != NULL && type[1] == 'c' && isdigit((unsigned char)type[2]);
}

bool complex_canonical(const char *name, Text *spelling, Error *error) {
    ComplexName parsed;
    if (!name_parse(&grammar, name, &parsed, error)) {
        return false;
    }
    name_print(&grammar, &parsed, spelling);
    return true;
}

void complex_list(Tier tier, StringList *names) {
    static const char *const paths[] = {"", ".std", ".nvcc", ".clang", ".std.clang"};
    for (const ComplexFunction *function = functions; function->name != NULL; function++) {
        for (int bits = 32; bits <= 64; bits *= 2) {
            for (size_t i = 0; i < (tier == TIER_QUICK ? 1 : COUNT_OF(paths)); i++) {
                list_addf(names, "math.%s.c%d%s", function->name, bits, paths[i]);
            }
        }
    }
}

static bool check_offered(const ComplexName *name, const Job *job, Error *error) {
    const Dialect dialect = operation_dialect(job);
    const char *language = dialect_descriptor(dialect)->language;
    if (name->overload) {
        return dialect == DIALECT_SYCL || name->build.compiler == COMPILER_CLANG ||
               error_set(error, ERROR_UNSUPPORTED, "only SYCL and clang's CUDA have std::complex");
    }
    if (dialect == DIALECT_OPENCL ||
        (dialect == DIALECT_HIP && functions[name->function].hip == NULL)) {
        return error_set(error, ERROR_UNSUPPORTED, "%s has no complex %s", language,
                         function_word(name->function));
    }
    return !record_flag(json_object_get(job->target, "capabilities"), "no_complex") ||
           error_set(error, ERROR_UNSUPPORTED, "this %s compiler has no header for complex numbers",
                     language);
}

static void release(Operation *operation) {
    free(operation->state);
    operation->state = NULL;
}

/* No SYCL document promises std::complex on a device. */
static bool judge_refusal(const Operation *operation, const char *log, json_t *result) {
    (void)log;
    const bool optional =
        complex_case_of(operation)->overload && operation->build.compiler == COMPILER_DEFAULT;
    if (optional) {
        result_skip(result, "this compiler has no std::%s of a std::complex for devices",
                    operation->function);
    }
    return optional;
}

static const OperationClass complex_class = {
    .print = complex_print,
    .hard_inputs = complex_hard_inputs,
    .confine = complex_confine,
    .expect = complex_expect,
    .judge = complex_judge,
    .judge_refusal = judge_refusal,
    .release = release,
};

bool complex_make(const char *name, const Job *job, Operation *operation, Error *error) {
    ComplexName parsed;
    const char *given = record_string(job->options, "max-ulp", NULL);
    double limit = 0;
    if (!name_parse(&grammar, name, &parsed, error) ||
        (given != NULL && !table_number(given, "--max-ulp", &limit, error)) ||
        (json_object_get(job->options, "impl") == NULL && !check_offered(&parsed, job, error)) ||
        !target_needs_type(job->target, parsed.part, error)) {
        return false;
    }
    const ComplexFunction *function = &functions[parsed.function];
    const NumberType part = parsed.part;
    ComplexCase *own = memory_zeroed(1, sizeof *own);
    *own = (ComplexCase){function,
                         part,
                         parsed.overload,
                         .cuts_bind = operation_dialect(job) == DIALECT_HOST,
                         .limit_is_given = given != NULL,
                         .limit = given != NULL ? limit : number_gross_error(part)};
    snprintf(own->reason, sizeof own->reason, "limit %.15g ULP of the larger part: %s", own->limit,
             given != NULL ? "given with --max-ulp" : "past it, half of the bits are wrong");
    *operation = (Operation){
        .class = &complex_class,
        .state = own,
        .function = function->name,
        .operands = {part, part, part, part},
        .operand_count = function->binary != NULL ? 4 : 2,
        .results = {part, part},
        .result_count = function->to_real != NULL ? 1 : 2,
        .expected_size = sizeof(ComplexValue),
        .cost = 100,
        .sample_only = true,
        .complex_parts = true,
        .width = 1,
        .literal = parsed.literal,
        .build = parsed.build,
    };
    snprintf(operation->mathematics, sizeof operation->mathematics, "math.%s.c%u", function->name,
             number_formats[part].bits);
    return true;
}
