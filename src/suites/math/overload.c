#include "suites/math/overload.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define TYPE_CHECK "wrong_return_type"

static bool is_arithmetic(NumberType type) {
    return type == TYPE_F32 || type == TYPE_F64 || type == TYPE_I32 || type == TYPE_I64;
}

bool overload_exists(const MathFunction *function, NumberType type, NumberType second) {
    const bool in_cmath = dialect_in(DIALECT_HOST, function->in) && function->symbol == NULL &&
                          (function->traits & TRAIT_EXTENSION) == 0 &&
                          strpbrk(function->signature, "ud") == NULL;
    return in_cmath && is_arithmetic(type) &&
           (second == TYPE_COUNT || function->signature[1] == 'f');
}

bool overload_offered(const MathFunction *function, Dialect dialect, const BuildOptions *build,
                      Error *error) {
    if (!dialect_in(dialect, IN_GPU | IN_SYCL)) {
        return error_set(error, ERROR_UNSUPPORTED, "%s is not C++",
                         dialect_descriptor(dialect)->language);
    }
    if (dialect == DIALECT_CUDA && build->compiler == COMPILER_DEFAULT) {
        return error_set(error, ERROR_UNSUPPORTED, "NVRTC has no <cmath>; add '.nvcc' or '.clang'");
    }
    return dialect != DIALECT_HIP || dialect_in(dialect, function->in) ||
           error_set(error, ERROR_UNSUPPORTED, "HIP has no %s", function->name);
}

NumberType overload_promoted(NumberType type, NumberType second) {
    return type == TYPE_F32 && second == TYPE_COUNT ? TYPE_F32 : TYPE_F64;
}

void overload_list(Tier tier, const char *compiler, StringList *names) {
    static const struct {
        NumberType type, second;
        bool quick;
    } forms[] = {
        {TYPE_F32, TYPE_COUNT, true}, {TYPE_F64, TYPE_COUNT, true}, {TYPE_I32, TYPE_COUNT, true},
        {TYPE_F32, TYPE_I32, true},   {TYPE_F32, TYPE_F64, true},   {TYPE_I64, TYPE_COUNT},
        {TYPE_F64, TYPE_I32},         {TYPE_F64, TYPE_F32},         {TYPE_I32, TYPE_F32},
        {TYPE_I32, TYPE_F64},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const bool mixed = forms[i].second != TYPE_COUNT;
        for (const MathFunction *function = math_functions; function->name != NULL; function++) {
            if ((forms[i].quick || tier != TIER_QUICK) &&
                overload_exists(function, forms[i].type, forms[i].second)) {
                list_addf(names, "math.%s.%s%s%s.std%s", function->name,
                          number_formats[forms[i].type].name, mixed ? ".by" : "",
                          mixed ? number_formats[forms[i].second].name : "", compiler);
            }
        }
    }
}

/* The type that operand k has in the call. */
static NumberType passed_type(const Operation *operation, uint32_t k) {
    const MathCase *math = math_case_of(operation);
    return math->function->signature[k] != 'f' ? operation->operands[k]
           : k == 1                            ? math->overload.second
                                               : math->overload.first;
}

/* The nearest double that survives the cast. A float that is subnormal does not under `.ftz`. */
static uint64_t narrowed(NumberType passed, uint64_t bits) {
    const double value = number_to_double(TYPE_F64, bits);
    if (passed == TYPE_F32) {
        return number_from_double(TYPE_F64,
                                  fpclassify((float)value) == FP_SUBNORMAL ? 0 : (float)value);
    }
    const double span = ldexp(1, (int)number_formats[passed].bits - 1);
    const double whole = isfinite(value) ? trunc(fmod(value, span)) : 0;
    return number_from_double(TYPE_F64, whole == 0 ? 0 : whole);
}

static void narrow_row(const Operation *operation, uint64_t *row) {
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        if (passed_type(operation, k) != operation->operands[k]) {
            row[k] = narrowed(passed_type(operation, k), row[k]);
        }
    }
}

static void hard_inputs(const Operation *operation, Tier tier, Random *random, InputRows *inputs) {
    math_hard_inputs(operation, tier, random, inputs);
    for (size_t i = 0; i < inputs->rows; i++) {
        narrow_row(operation, inputs->bits + i * inputs->operand_count);
    }
}

static void judge(const Operation *operation, const uint64_t *operands, const void *expected,
                  const uint64_t *results, Verdict *verdict) {
    uint64_t row[OPERANDS_MAX] = {0};
    const size_t size = operation->operand_count * sizeof *row;
    narrow_row(operation, memcpy(row, operands, size));
    math_judge(operation, operands, expected, results, verdict);
    if (memcmp(row, operands, size) != 0) {
        *verdict = (Verdict){.outcome = OUTCOME_UNJUDGED, .ulp = NAN, .limit = NAN};
    }
}

static const char *cpp_type(NumberType type) {
    return type == TYPE_F32   ? "float"
           : type == TYPE_F64 ? "double"
           : type == TYPE_I32 ? "int"
                              : "long";
}

static const char *return_type(const Operation *operation) {
    const MathCase *math = math_case_of(operation);
    return math->truth                                      ? "bool"
           : string_starts_with(math->function->name, "ll") ? "long long"
                                                            : cpp_type(operation->results[0]);
}

static void print(const Operation *operation, Dialect dialect, Text *helpers, Text *statements) {
    const MathCase *math = math_case_of(operation);
    /* hiprtc has the overloads that std:: stands for under hipcc, but not the namespace. */
    const bool global = dialect == DIALECT_HIP;
    text_printf(helpers,
                "%stemplate <class Got, class Wanted> struct " TYPE_CHECK ";\n"
                "template <class Same> struct " TYPE_CHECK "<Same, Same> {};\n",
                global ? "" : "#include <cmath>\n");
    Text call = {0};
    text_printf(&call, "%s%s::%s", math->overload.planted ? "(int)" : "", global ? "" : "std",
                math->function->name);
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        text_printf(&call, "%s(%s)x%u", k == 0 ? "(" : ", ", cpp_type(passed_type(operation, k)),
                    k);
    }
    text_append(&call, operation->result_count > 1 ? ", &r1)" : ")");
    text_printf(statements, "(void)sizeof(" TYPE_CHECK "<decltype(%s), %s>);\nr0 = %s;\n",
                call.data, return_type(operation), call.data);
    math_print_class_numbers(math->function, statements);
    text_free(&call);
}

/* A compiler names the template's arguments when it finds no definition for them. */
static bool judge_refusal(const Operation *operation, const char *log, json_t *result) {
    const MathCase *math = math_case_of(operation);
    Text call = {0};
    text_printf(&call, "std::%s", math->function->name);
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        text_printf(&call, "%s%s", k == 0 ? "(" : ", ", cpp_type(passed_type(operation, k)));
    }
    text_append(&call, ")");
    g_auto(GStrv) parts = g_regex_split_simple(TYPE_CHECK "<([a-z_ ]+), [a-z ]+>", log, 0, 0);
    const bool wrong_type = g_strv_length(parts) > 1;
    /* nvcc leaves some overloads to the host. No SYCL document promises any. */
    const bool absent = math->overload.optional || (operation->build.compiler == COMPILER_NVCC &&
                                                    strstr(log, "__host__ function") != NULL);
    if (wrong_type) {
        result_fail(result, "return-type", cite("@c++/cmath"), "%s returns %s, and must return %s",
                    call.data, parts[1], return_type(operation));
    } else if (absent) {
        result_skip(result, "this compiler has no %s for devices", call.data);
    }
    text_free(&call);
    return wrong_type || absent;
}

const OperationClass overload_class = {
    .print = print,
    .hard_inputs = hard_inputs,
    .literal_inputs = math_literal_inputs,
    .confine = narrow_row,
    .expect = math_expect,
    .judge = judge,
    .judge_refusal = judge_refusal,
    .release = math_release,
};
