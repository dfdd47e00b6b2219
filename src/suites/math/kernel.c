/* How each language spells a function of the catalogue. */

#include "suites/math/math_case.h"

#include <string.h>

static bool is_opencl_like(Dialect dialect) {
    return math_dialects[dialect].style == LIKE_OPENCL;
}

static bool is_half(NumberType type) {
    return type == TYPE_F16 || type == TYPE_BF16;
}

static bool uses_symbol(const MathFunction *function, Dialect dialect, NumberType type) {
    const bool by_intrinsic =
        math_dialects[dialect].style == LIKE_CUDA && is_half(type) && function->half != NULL;
    return function->symbol != NULL && !by_intrinsic;
}

static void append_word(Text *text, const char *pair, bool second) {
    const size_t length = strcspn(pair, " ");
    if (second) {
        text_append(text, pair + length + 1);
    } else {
        text_append_bytes(text, pair, length);
    }
}

static void print_opencl_name(Text *text, Dialect dialect, const char *name) {
    text_append(text, dialect_descriptor(dialect)->builtin_prefix);
    if (string_starts_with(name, "half_")) {
        text_printf(text, "%s%s", math_dialects[dialect].half_prefix, name + strlen("half_"));
    } else if (string_starts_with(name, "native_")) {
        text_printf(text, "%s%s", math_dialects[dialect].native_prefix, name + strlen("native_"));
    } else {
        text_append(text, name);
    }
}

void math_print_callee(Text *text, const MathFunction *function, Dialect dialect, NumberType type,
                       uint32_t width) {
    if (uses_symbol(function, dialect, type)) {
        text_append(text, function->symbol);
    } else if (is_opencl_like(dialect)) {
        print_opencl_name(text, dialect,
                          function->opencl != NULL ? function->opencl : function->name);
    } else if (is_half(type)) {
        append_word(text, function->half, width == 2);
    } else if (function->c != NULL) {
        append_word(text, function->c, type == TYPE_F64);
    } else {
        const bool generic =
            string_ends_with(function->signature, "b") || function->discrete == discrete_classify;
        text_printf(text, "%s%s", function->name, type == TYPE_F32 && !generic ? "f" : "");
    }
}

typedef struct {
    const Operation *operation;
    const MathFunction *function;
    NumberType type;
    Dialect dialect;
    Text *out;
} Printer;

static void print_callee(const Printer *printer) {
    math_print_callee(printer->out, printer->function, printer->dialect, printer->type,
                      printer->operation->width);
}

static void print_operator(const Printer *printer) {
    Text *out = printer->out;
    const char *symbol = printer->function->symbol;
    if (printer->operation->operand_count == 2) {
        text_printf(out, "r0 = x0 %s x1;\n", symbol);
    } else if (string_equal(symbol, "-")) {
        text_append(out, "r0 = -x0;\n");
    } else {
        text_append(out, "r0 = ");
        kernel_print_literal(out, printer->dialect, printer->type,
                             number_from_double(printer->type, 1));
        text_append(out, " / x0;\n");
    }
}

/* Lanes hold unrelated inputs, so an overload that takes scalars beside vectors is called once for
 * each lane, with that lane's scalars. */
static void print_with_scalars(const Printer *printer) {
    Text *out = printer->out;
    for (uint32_t lane = 0; lane < printer->operation->width; lane++) {
        text_append(out, "r0");
        kernel_print_lane(out, printer->dialect, lane);
        text_append(out, " = ");
        print_callee(printer);
        for (uint32_t i = 0; i < printer->operation->operand_count; i++) {
            text_printf(out, "%sx%u", i == 0 ? "(" : ", ", i);
            if (strchr("sk", printer->function->signature[i]) != NULL) {
                kernel_print_lane(out, printer->dialect, lane);
            }
        }
        text_append(out, ")");
        kernel_print_lane(out, printer->dialect, lane);
        text_append(out, ";\n");
    }
}

static void print_operands(Text *out, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        text_printf(out, "%sx%u", i == 0 ? "" : ", ", first + i);
    }
}

static void print_vector(const Printer *printer, uint32_t first, uint32_t length) {
    Text lanes = {0};
    print_operands(&lanes, first, length);
    kernel_print_vector(printer->out, printer->dialect, printer->type, length, text_string(&lanes));
    text_free(&lanes);
}

static void print_geometric(const Printer *printer, uint32_t length) {
    Text *out = printer->out;
    const uint32_t results = printer->operation->result_count;
    text_append(out, "{\n    const ");
    kernel_print_type(out, printer->dialect, printer->type, results);
    text_append(out, " whole = ");
    print_callee(printer);
    for (uint32_t first = 0; first < printer->operation->operand_count; first += length) {
        text_append(out, first == 0 ? "(" : ", ");
        print_vector(printer, first, length);
    }
    text_append(out, ");\n");
    for (uint32_t i = 0; i < results; i++) {
        text_printf(out, "    r%u = whole", i);
        if (results > 1) {
            kernel_print_lane(out, printer->dialect, i);
        }
        text_append(out, ";\n");
    }
    text_append(out, "}\n");
}

/* CUDA's norm and rnorm take an array. */
static void print_array_call(const Printer *printer, uint32_t length) {
    Text *out = printer->out;
    text_append(out, "{\n    ");
    kernel_print_type(out, printer->dialect, printer->type, 1);
    text_append(out, " parts[] = {");
    print_operands(out, 0, length);
    text_append(out, "};\n    r0 = ");
    print_callee(printer);
    text_printf(out, "(%u, parts);\n}\n", length);
}

static bool returns_nothing(const Printer *printer) {
    return (printer->function->traits & TRAIT_VOID_IN_C) != 0 && !is_opencl_like(printer->dialect);
}

static void print_call(const Printer *printer) {
    Text *out = printer->out;
    const Operation *operation = printer->operation;
    const char *cast = dialect_descriptor(printer->dialect)->pointer_cast;
    const bool plain_c = !is_opencl_like(printer->dialect);
    text_append(out, returns_nothing(printer) ? "" : "r0 = ");
    print_callee(printer);
    text_append(out, "(");
    if (plain_c && printer->function->discrete == discrete_nan) {
        text_append(out, "\"\"");
    } else {
        print_operands(out, 0, operation->operand_count);
    }
    for (uint32_t i = returns_nothing(printer) ? 0 : 1; i < operation->result_count; i++) {
        if (cast != NULL) {
            text_printf(out, ", %s(&r%u)", cast, i);
        } else {
            text_printf(out, ", &r%u", i);
        }
    }
    /* In C any value but 0 is true. */
    const bool truth = math_case_of(operation)->truth && plain_c && operation->width == 1;
    text_append(out, truth ? ") != 0;\n" : ");\n");
}

/* <math.h> hides what ISO C does not have. */
static void print_prototype(const Printer *printer) {
    Text *out = printer->out;
    const Operation *operation = printer->operation;
    if (returns_nothing(printer)) {
        text_append(out, "void");
    } else {
        kernel_print_type(out, printer->dialect, printer->type, 1);
    }
    text_append(out, " ");
    print_callee(printer);
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        text_append(out, i == 0 ? "(" : ", ");
        kernel_print_type(out, printer->dialect, operation->operands[i], 1);
    }
    for (uint32_t i = returns_nothing(printer) ? 0 : 1; i < operation->result_count; i++) {
        text_append(out, ", ");
        kernel_print_type(out, printer->dialect, operation->results[i], 1);
        text_append(out, " *");
    }
    text_append(out, ");\n");
}

void math_print_class_numbers(const MathFunction *function, Text *statements) {
    if (function->discrete == discrete_classify) {
        text_printf(statements,
                    "r0 = r0 == FP_ZERO ? %d : r0 == FP_SUBNORMAL ? %d : r0 == FP_NORMAL ? %d\n"
                    "    : r0 == FP_INFINITE ? %d : r0 == FP_NAN ? %d : 0;\n",
                    CLASS_ZERO, CLASS_SUBNORMAL, CLASS_NORMAL, CLASS_INFINITE, CLASS_NAN);
    }
}

void math_print(const Operation *operation, Dialect dialect, Text *helpers, Text *statements) {
    const MathCase *math = math_case_of(operation);
    const MathFunction *function = math->function;
    const Printer printer = {operation, function, math->type, dialect, statements};
    if (math_dialects[dialect].style == LIKE_C && (function->traits & TRAIT_EXTENSION) != 0) {
        print_prototype(&(Printer){operation, function, math->type, dialect, helpers});
    }
    if (uses_symbol(function, dialect, math->type)) {
        print_operator(&printer);
    } else if (strpbrk(function->signature, "sk") != NULL) {
        print_with_scalars(&printer);
    } else if (math_is_geometric(function)) {
        (is_opencl_like(dialect) ? print_geometric : print_array_call)(&printer,
                                                                       math->question.length);
    } else if (function->discrete == discrete_classify) {
        text_append(statements, "r0 = fpclassify(x0);\n");
        math_print_class_numbers(function, statements);
    } else {
        print_call(&printer);
    }
}
