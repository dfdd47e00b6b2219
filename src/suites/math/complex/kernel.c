/* How each language spells a complex function. */

#include "suites/math/complex/complex.h"

typedef struct {
    const char *header;
    const char *space; /* of `complex` and its functions */
} CppSpelling;

static void print_cpp(const Operation *operation, CppSpelling spelling, Text *helpers, Text *out) {
    const ComplexCase *own = complex_case_of(operation);
    const bool binary = operation->operand_count == 4;
    text_append(helpers, spelling.header);
    text_printf(out, "const %s::complex<%s> a(x0, x1)%s;\nconst auto c = ", spelling.space,
                own->type == TYPE_F32 ? "float" : "double", binary ? ", b(x2, x3)" : "");
    if (own->function->symbol != NULL) {
        text_printf(out, "a %s b;\n", own->function->symbol);
    } else {
        text_printf(out, "%s::%s(a%s);\n", spelling.space, own->function->name,
                    binary ? ", b" : "");
    }
    text_append(out,
                operation->result_count == 1 ? "r0 = c;\n" : "r0 = c.real();\nr1 = c.imag();\n");
}

static void print_hip(const Operation *operation, Text *helpers, Text *out) {
    const ComplexCase *own = complex_case_of(operation);
    const char *type = own->type == TYPE_F32 ? "Float" : "Double";
    text_append(helpers, "#ifndef __HIPCC_RTC__\n#include <hip/hip_complex.h>\n#endif\n");
    text_printf(out, "const auto c = %s%s(make_hip%sComplex(x0, x1)", own->function->hip,
                own->type == TYPE_F32 ? "f" : "", type);
    if (operation->operand_count == 4) {
        text_printf(out, ", make_hip%sComplex(x2, x3)", type);
    }
    text_append(out, operation->result_count == 1 ? ");\nr0 = c;\n" : ");\nr0 = c.x;\nr1 = c.y;\n");
}

/* x + y * I would turn an infinite y into a NaN, and lose the sign of a zero. */
static void print_c(const Operation *operation, Text *helpers, Text *out) {
    const ComplexCase *own = complex_case_of(operation);
    const bool binary = operation->operand_count == 4;
    const char *suffix = own->type == TYPE_F32 ? "f" : "";
    text_append(helpers, "#include <complex.h>\n");
    text_printf(out, "const %s _Complex a = __builtin_complex(x0, x1)%s, c = ",
                own->type == TYPE_F32 ? "float" : "double",
                binary ? ", b = __builtin_complex(x2, x3)" : "");
    if (own->function->symbol != NULL) {
        text_printf(out, "a %s b;\n", own->function->symbol);
    } else {
        text_printf(out, "c%s%s(a%s);\n", own->function->name, suffix, binary ? ", b" : "");
    }
    text_printf(out, "r0 = creal%s(c);\n", suffix);
    if (operation->result_count == 2) {
        text_printf(out, "r1 = cimag%s(c);\n", suffix);
    }
}

void complex_print(const Operation *operation, Dialect dialect, Text *helpers, Text *statements) {
    static const CppSpelling standard = {"#include <complex>\n", "std"};
    static const CppSpelling cuda = {"#include <cuda/std/complex>\n", "cuda::std"};
    static const CppSpelling sycl = {
        "#define SYCL_EXT_ONEAPI_COMPLEX\n"
        "#include <sycl/ext/oneapi/experimental/complex/complex.hpp>\n",
        "sycl::ext::oneapi::experimental"};
    if (dialect == DIALECT_HOST) {
        print_c(operation, helpers, statements);
    } else if (dialect == DIALECT_HIP) {
        print_hip(operation, helpers, statements);
    } else {
        print_cpp(operation,
                  complex_case_of(operation)->overload ? standard
                  : dialect == DIALECT_CUDA            ? cuda
                                                       : sycl,
                  helpers, statements);
    }
}
