/* Questions about the catalogue. */

#include "suites/math/catalogue.h"

#include <pthread.h>
#include <string.h>

const MathDialect math_dialects[] = {
    [DIALECT_OPENCL] = {LIKE_OPENCL, "opencl", "opencl-embedded", "half_", "native_",
                        .integer_overloads = true},
    /* NVRTC has no <cmath>, and so no overloads for integers. */
    [DIALECT_CUDA] = {LIKE_CUDA, "cuda", .every_half_intrinsic = true},
    [DIALECT_HIP] = {LIKE_CUDA, "hip", .integer_overloads = true},
    [DIALECT_SYCL] = {LIKE_OPENCL, "sycl", NULL,
                      "half_precision::", "native::", .integer_overloads = true},
    [DIALECT_HOST] = {LIKE_C, "host", .integer_overloads = true},
};
ASSERT_EVERY_DIALECT(math_dialects);

static bool spells_intrinsic(const char *spellings, const char *name) {
    const char *found = spellings == NULL ? NULL : strstr(spellings, name);
    return found != NULL && string_starts_with(name, "__") &&
           (found[strlen(name)] == ' ' || found[strlen(name)] == '\0');
}

const MathFunction *math_function_named(const char *name) {
    for (const MathFunction *function = math_functions; function->name != NULL; function++) {
        if (strcmp(function->name, name) == 0 || spells_intrinsic(function->c, name)) {
            return function;
        }
    }
    return NULL;
}

static StringList names;

static void gather_names(void) {
    for (const MathFunction *function = math_functions; function->name != NULL; function++) {
        list_add(&names, function->name);
    }
}

const StringList *math_function_names(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, gather_names);
    return &names;
}

bool math_is_geometric(const MathFunction *function) {
    return function->signature[0] == 'v';
}

static bool has_plain_type(const MathFunction *function, NumberType type) {
    return type == TYPE_F32 || (type == TYPE_F64 && (function->traits & TRAIT_F32_ONLY) == 0) ||
           ((type == TYPE_I32 || type == TYPE_I64) && (function->traits & TRAIT_INTEGERS_TOO) != 0);
}

static bool has_overload(const MathFunction *function, NumberType type, uint32_t width) {
    if (!has_plain_type(function, type == TYPE_F16 ? TYPE_F64 : type)) {
        return false;
    }
    if (math_is_geometric(function)) {
        return width <= 4 && (width >= 3 || function->general != exact_cross);
    }
    return width > 1 || strpbrk(function->signature, "sk") == NULL;
}

static bool has_half_form(const MathFunction *function, const MathDialect *math, NumberType type,
                          uint32_t width) {
    if (math->style == LIKE_CUDA && function->half != NULL) {
        return (math->every_half_intrinsic || (function->traits & TRAIT_HALF_CUDA_ONLY) == 0) &&
               width <= (strchr(function->half, ' ') != NULL ? 2 : 1);
    }
    return function->symbol != NULL && width == 1 && (math->style == LIKE_CUDA || type == TYPE_F16);
}

bool math_exists(const MathFunction *function, Dialect dialect, NumberType type, uint32_t width) {
    const MathDialect *math = &math_dialects[dialect];
    const bool listed = dialect_in(dialect, function->in);
    if (number_is_storage_only(type) || (!number_is_float(type) && !math->integer_overloads)) {
        return false;
    }
    if (math->style == LIKE_OPENCL) {
        return listed && has_overload(function, type, width);
    }
    if (type == TYPE_F16 || type == TYPE_BF16) {
        return has_half_form(function, math, type, width);
    }
    return listed && has_plain_type(function, type) &&
           width <= (math_is_geometric(function) ? 8 : 1);
}

bool math_exists_anywhere(const MathFunction *function, NumberType type, uint32_t width) {
    if ((function->traits & TRAIT_FORMULA) != 0) {
        return number_is_float(type) && !number_is_storage_only(type);
    }
    for (Dialect dialect = 0; dialect < DIALECT_COUNT; dialect++) {
        if (math_exists(function, dialect, type, width)) {
            return true;
        }
    }
    return false;
}
