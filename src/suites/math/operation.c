/* From a case's name to its Operation. */

#include "suites/math/math_case.h"
#include "suites/math/suite.h"

#include "base/memory.h"
#include "base/record.h"
#include "devices/cuda.h"
#include "elementwise/engine.h"
#include "elementwise/kernel_form.h"
#include "suites/math/complex/complex.h"
#include "suites/math/name.h"
#include "suites/math/overload.h"
#include "suites/math/tolerances.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void math_release(Operation *operation) {
    MathCase *math = operation->state;
    if (math != NULL) {
        promises_free(&math->promises);
        ball_formula_free(math->balls);
        formula_free(&math->reference);
        formula_free(&math->domain);
    }
    free(math);
    operation->state = NULL;
}

static const OperationClass real_class = {
    .print = math_print,
    .hard_inputs = math_hard_inputs,
    .literal_inputs = math_literal_inputs,
    .confine = math_confine,
    .expect = math_expect,
    .judge = math_judge,
    .exact = math_exact,
    .allowance = math_allowance,
    .release = math_release,
};

static const OperationClass formula_class = {
    .print = math_print,
    .hard_inputs = math_hard_inputs,
    .expect = math_expect,
    .judge = math_judge,
    .exact = math_exact,
    .allowance = math_allowance,
    .regime = math_regime,
    .release = math_release,
};

static const OperationClass discrete_class = {
    .print = math_print,
    .hard_inputs = math_hard_inputs,
    .literal_inputs = math_literal_inputs,
    .expect = math_expect,
    .judge = math_judge,
    .release = math_release,
};

static NumberType integer_as_wide(NumberType type, bool is_signed) {
    const NumberType as_signed = type == TYPE_F64   ? TYPE_I64
                                 : type == TYPE_F32 ? TYPE_I32
                                                    : TYPE_I16;
    return is_signed ? as_signed : as_signed + 1;
}

static uint32_t read_types(const char *letters, const MathCase *math, NumberType truth,
                           NumberType *types) {
    uint32_t count = 0;
    for (; *letters != ':' && *letters != '\0'; letters++) {
        const char letter = *letters;
        const NumberType type = letter == 'i' || letter == 'k' ? TYPE_I32
                                : letter == 'j' || letter == 'u'
                                    ? integer_as_wide(math->type, letter == 'j')
                                : letter == 'l' ? TYPE_I64
                                : letter == 'd' ? TYPE_F64
                                : letter == 'b' ? truth
                                                : math->type;
        for (uint32_t i = 0; i < (letter == 'v' ? math->question.length : 1); i++) {
            types[count++] = type;
        }
    }
    return count;
}

/* A scalar truth is the integer 1. In a vector it is all ones, but 1.0 in CUDA's packed halves. */
static NumberType choose_truth(Operation *operation, MathCase *math, Dialect dialect) {
    math->truth = string_ends_with(math->function->signature, "b");
    math->true_bits = 1;
    if (!math->truth || operation->width == 1) {
        return TYPE_I32;
    }
    if (math_dialects[dialect].style == LIKE_CUDA) {
        math->true_bits = number_from_double(math->type, 1);
        return math->type;
    }
    operation->true_is_all_ones = true;
    math->true_bits = number_mask(math->type);
    return integer_as_wide(math->type, true);
}

static void shape(Operation *operation, MathCase *math, Dialect dialect) {
    const MathFunction *function = math->function;
    const char *results = strchr(function->signature, ':') + 1;
    const int printed = snprintf(operation->mathematics, sizeof operation->mathematics,
                                 "math.%s.%s", function->name, number_formats[math->type].name);
    math->question = (Question){.type = math->type,
                                .length = (uint32_t)(results - 1 - function->signature),
                                .relation = function->relation,
                                .vector = operation->width > 1};
    if (math_is_geometric(function)) {
        math->question.length = operation->width;
        if (operation->width > 1) {
            snprintf(operation->mathematics + printed,
                     sizeof operation->mathematics - (size_t)printed, ".v%u", operation->width);
        }
        operation->width = 1;
    }
    const NumberType truth = choose_truth(operation, math, dialect);
    operation->operand_count = read_types(function->signature, math, truth, operation->operands);
    operation->result_count = read_types(results, math, truth, operation->results);
    if (function->unary != NULL || function->binary != NULL || function->general != NULL ||
        math->balls != NULL) {
        math->real_results = operation->result_count - (function->discrete != NULL);
    }
    operation->seed_name = math->balls != NULL ? "math.formula" : NULL;
    operation->class = math->balls != NULL      ? &formula_class
                       : math->real_results > 0 ? &real_class
                                                : &discrete_class;
    operation->function = function->name;
    operation->expected_size = math->real_results * sizeof(Wide);
    operation->cost = function->cost;
    operation->period = (function->traits & TRAIT_PERIOD_TWO_PI) != 0 ? PERIOD_TWO_PI
                        : (function->traits & TRAIT_PERIOD_TWO) != 0  ? PERIOD_TWO
                                                                      : PERIOD_NONE;
}

static bool claims(const json_t *target, NumberType type, FloatProperty property) {
    return !number_is_float(type) || target_float_has(target, type, property);
}

static void set_variables(MathCase *math, const KernelForm *form, const json_t *target) {
    const NumberType type = number_is_float(math->type) ? math->type : TYPE_F64;
    const int precision = (int)number_formats[type].precision;
    const bool flush = !claims(target, math->type, FLOAT_SUBNORMALS);
    const bool ftz = form->build.flush || form->build.fast;
    const double values[VARIABLE_COUNT] = {
        [VARIABLE_N] = math->question.length,
        [VARIABLE_EPS] = ldexp(1, 1 - precision),
        [VARIABLE_TINY] =
            ldexp(1, number_formats[type].min_exponent - (flush || ftz ? 0 : precision - 1)),
        [VARIABLE_HUGE] = number_to_double(type, number_largest(type)),
        [VARIABLE_GROSS] = number_gross_error(type),
        [VARIABLE_FTZ] = ftz,
        [VARIABLE_FLUSH] = flush,
        [VARIABLE_EMBEDDED] = target_has(target, HAS_EMBEDDED),
        [VARIABLE_NEAREST] = claims(target, math->type, FLOAT_ROUND_TO_NEAREST),
        [VARIABLE_INF_NAN] = claims(target, math->type, FLOAT_INF_NAN),
        [VARIABLE_OPENCL_C] = (double)target_limit(target, LIMIT_OPENCL_C),
        [VARIABLE_LITERAL] = form->literal,
    };
    for (Variable variable = 0; variable < VARIABLE_COUNT; variable++) {
        math->variables.of[variable] = variable <= VARIABLE_MAX ? (Interval){-INFINITY, INFINITY}
                                                                : interval_of(values[variable]);
    }
}

/* A `.fast` case goes by the relaxed form of a contract that has one. */
static const Contract *load_for_build(const char *name, const BuildOptions *build, Error *error) {
    char *relaxed = string_printf("%s-relaxed", name);
    const Contract *contract =
        contract_load(build->fast && contract_is_built_in(relaxed) ? relaxed : name,
                      math_function_names(), error);
    free(relaxed);
    return contract;
}

/* A given tolerance comes first, then --contract if it speaks of the function, then the target's
 * own. What is left is a user's --impl of a function that the language lacks. */
static bool bind_contracts(MathCase *math, const BuildOptions *build, const Job *job,
                           Dialect dialect, Error *error) {
    const MathDialect *own = &math_dialects[dialect];
    const bool embedded =
        own->embedded_contract != NULL && !build->fast && target_has(job->target, HAS_EMBEDDED);
    const bool unbound =
        !build->fast && (target_has(job->target, HAS_OTHER_BACKEND) || math->overload.optional);
    const char *const names[] = {record_string(job->options, "contract", NULL),
                                 math->balls != NULL ? NULL
                                 : embedded          ? own->embedded_contract
                                 : unbound           ? "sycl-other"
                                                     : own->contract,
                                 math->balls != NULL ? "formula" : "gross"};
    if (!tolerances_add(job->options, math, error)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i] == NULL) {
            continue;
        }
        const Contract *contract = load_for_build(names[i], build, error);
        if (contract == NULL) {
            return false;
        }
        if (!contract_is_built_in(names[i]) ||
            contract_speaks_of(contract, math->function->name, math->type)) {
            promises_add(&math->promises, contract, math->function->name, math->type,
                         &math->variables);
        }
    }
    return true;
}

static bool check_offered(const MathFunction *function, NumberType type, uint32_t width,
                          const Job *job, Dialect dialect, Error *error) {
    const char *type_name = number_formats[type].name;
    const char *language = dialect_descriptor(dialect)->language;
    /* A user's own function needs only the type. */
    const bool built_in = record_string(job->options, "impl", NULL) == NULL &&
                          (function->traits & TRAIT_FORMULA) == 0;
    if (built_in && !math_exists(function, dialect, type, width)) {
        return math_exists(function, dialect, type, 1)
                   ? error_set(error, ERROR_UNSUPPORTED, "%s has no %s on %s vectors of width %u",
                               language, function->name, type_name, width)
                   : error_set(error, ERROR_UNSUPPORTED, "%s has no %s for %s", language,
                               function->name, type_name);
    }
    const json_t *capabilities = json_object_get(job->target, "capabilities");
    if (built_in && function->rounding != MPFR_RNDN &&
        record_flag(capabilities, "no_directed_rounding")) {
        return error_set(error, ERROR_UNSUPPORTED, "this runtime documents no directed rounding");
    }
    if (built_in && string_ends_with(function->name, "_rn") &&
        record_flag(capabilities, "no_rounded_intrinsics")) {
        return error_set(error, ERROR_UNSUPPORTED,
                         "this runtime documents no intrinsics with a rounding mode");
    }
    const bool recent = built_in && (function->traits & TRAIT_RECENT_CUDA) != 0 &&
                        (number_size(type) == 2 || string_starts_with(function->name, "native_"));
    return target_needs_type(job->target, type, error) &&
           (!recent || cuda_needs_nvrtc(job->target, 12, 8, error));
}

/* A named reference is the formula of that one word. */
static bool read_reference(MathCase *math, const json_t *options, Error *error) {
    const MathFunction *function = math->function;
    const char *given = record_string(options, "ref", NULL);
    const bool custom = string_equal(function->name, "custom");
    if (custom != (given != NULL)) {
        return error_set(error, ERROR_USAGE,
                         custom ? "math.%s needs its exact function, such as --ref 'x/(1+exp(-x))'"
                                : "math.%s has a reference of its own; --ref goes with math.custom",
                         function->name);
    }
    if ((function->traits & TRAIT_FORMULA) == 0) {
        return true;
    }
    char *text = custom ? string_copy(given) : string_printf("%s(x)", function->name);
    const bool parsed = formula_parse_reference(text, &math->reference, error);
    free(text);
    if (!parsed) {
        return error_prefix(error, "--ref");
    }
    if (json_object_get(options, "impl") == NULL) {
        return error_set(error, ERROR_USAGE,
                         "no language has %s built in; give your own with --impl FILE",
                         function->name);
    }
    math->custom = *function;
    math->custom.signature = formula_reads(&math->reference, VARIABLE_Z)   ? "fff:f"
                             : formula_reads(&math->reference, VARIABLE_Y) ? "ff:f"
                                                                           : "f:f";
    math->function = &math->custom;
    math->balls = ball_formula_new(&math->reference, error);
    return math->balls != NULL;
}

/* The rest of shape(), for `.std`. */
static void shape_overload(Operation *operation, const MathName *name, const Job *job) {
    MathCase *math = operation->state;
    const NumberType second = name->second != TYPE_COUNT ? name->second : name->type;
    math->overload.first = name->type;
    math->overload.second = second;
    math->overload.optional = operation_dialect(job) == DIALECT_SYCL;
    math->overload.planted = string_equal(job->plant, PLANT_RETURN_TYPE);
    operation->class = &overload_class;
    operation->sample_only = true;
    if (name->type != math->type || second != math->type) {
        snprintf(operation->mathematics, sizeof operation->mathematics, "math.%s.%s.by%s",
                 math->function->name, number_formats[name->type].name,
                 number_formats[second].name);
    }
}

bool math_make(const char *name, const Job *job, Operation *operation, Error *error) {
    if (complex_is_named(name)) {
        return complex_make(name, job, operation, error);
    }
    MathName parsed;
    if (!math_name_parse(name, &parsed, error)) {
        return false;
    }
    const MathFunction *function = &math_functions[parsed.function];
    const NumberType type =
        parsed.overload ? overload_promoted(parsed.type, parsed.second) : parsed.type;
    const Dialect dialect = operation_dialect(job);
    const KernelForm path = parsed.form;
    if (parsed.overload ? !overload_offered(function, dialect, &path.build, error) ||
                              !target_needs_type(job->target, type, error)
                        : !check_offered(function, type, path.width, job, dialect, error)) {
        return false;
    }
    MathCase *math = memory_zeroed(1, sizeof *math);
    *math = (MathCase){.function = function, .type = type};
    *operation = (Operation){
        .state = math, .width = path.width, .literal = path.literal, .build = path.build};
    if (operation->build.fast) { /* relaxed math has limits only from OpenCL C 2.0 on */
        operation->build.flags = operation_newest_opencl_c(job);
    }
    if (!read_reference(math, job->options, error)) {
        math_release(operation);
        return false;
    }
    shape(operation, math, dialect);
    if (parsed.overload) {
        shape_overload(operation, &parsed, job);
    }
    set_variables(math, &path, job->target);
    if ((function->domain != NULL && !formula_parse(function->domain, &math->domain, error)) ||
        !bind_contracts(math, &path.build, job, dialect, error)) {
        math_release(operation);
        return false;
    }
    operation->measures_distances =
        math->real_results > 0 && (math->tolerant || json_object_get(job->options, "impl") != NULL);
    const Promise *limit = math->promises.items[TOPIC_LIMIT];
    operation->limit_varies = math->tolerant && limit->bound.has[UNIT_ABSOLUTE];
    operation->only_measured =
        math->balls != NULL && limit->always && limit->clause->kind == CLAUSE_ANY;
    /* No manual has the overloads that take an integer for a float. */
    const Contract *own =
        contract_load(math_dialects[dialect].contract, math_function_names(), error);
    operation->definition = parsed.overload ? cite("@c++/cmath")
                            : number_is_float(type)
                                ? contract_declaration(own, function->name, type)
                                : NULL;
    return true;
}
