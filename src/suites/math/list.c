#include "suites/math/complex/complex.h"
#include "suites/math/name.h"
#include "suites/math/overload.h"

#include <stdlib.h>

static const NumberType types[] = {TYPE_F32, TYPE_F64, TYPE_F16, TYPE_BF16, TYPE_I32, TYPE_I64};

static void list_one(StringList *names, const MathFunction *function, NumberType type,
                     uint32_t width, const char *path) {
    const char *type_name = number_formats[type].name;
    if (width == 1) {
        list_addf(names, "math.%s.%s%s", function->name, type_name, path);
    } else {
        list_addf(names, "math.%s.%s.v%u%s", function->name, type_name, width, path);
    }
}

/* The quick tier has four lanes of every f32 function, and one more width for each function and
 * type: another from one function to the next. */
static bool quick_has_width(const MathFunction *function, NumberType type, uint32_t width) {
    static const uint32_t turns[] = {2, 8, 3, 16, 4};
    if (!math_exists(function, DIALECT_OPENCL, type, 4) || width == 1) {
        return true;
    }
    if (math_is_geometric(function)) {
        return width == 4 || (width == 3 && type == TYPE_F32);
    }
    const uint64_t turn = (random_hash(function->name) + type) % COUNT_OF(turns);
    return width == turns[turn] || (width == 4 && type == TYPE_F32) ||
           (width == 2 && math_exists(function, DIALECT_CUDA, type, 2));
}

static void list_paths(StringList *names, Tier tier, const MathFunction *function, NumberType type,
                       uint32_t width) {
    const bool spread = (function->traits & TRAIT_SPREAD) != 0;
    const bool every_path = tier != TIER_QUICK || (spread && type == TYPE_F32);
    /* Fifty inlined copies of an argument reduction take Mesa's compiler most of a minute. */
    const bool slow_to_fold = (function->traits & TRAIT_PERIOD_TWO_PI) != 0;
    if (tier != TIER_QUICK || (spread && !slow_to_fold)) {
        list_one(names, function, type, width, ".const");
    }
    if (!every_path) {
        return;
    }
    list_one(names, function, type, width, ".O0");
    if ((type == TYPE_F32 || type == TYPE_F64) && (function->traits & TRAIT_NON_FINITE) == 0) {
        list_one(names, function, type, width, ".fast");
    }
    if (type == TYPE_F32) {
        list_one(names, function, type, width, ".ftz");
    }
    if (math_exists(function, DIALECT_CUDA, type, width)) {
        list_one(names, function, type, width, ".jit");
        list_one(names, function, type, width, ".ptxas");
        if (spread || function->hard == HARD_HALVES) {
            list_one(names, function, type, width, ".const.jit");
            list_one(names, function, type, width, ".const.ptxas");
        }
    }
}

/* The other compiler paths take the narrowest form, and for CUDA's halves the packed one too. */
static void list_function(StringList *names, Tier tier, const MathFunction *function,
                          NumberType type) {
    bool narrowest = true;
    for (size_t i = 0; i < MATH_WIDTH_COUNT; i++) {
        const uint32_t width = math_widths[i];
        if (!math_exists_anywhere(function, type, width) ||
            (tier == TIER_QUICK && !quick_has_width(function, type, width))) {
            continue;
        }
        list_one(names, function, type, width, "");
        if (math_is_geometric(function) ? width == 4 : narrowest) {
            list_paths(names, tier, function, type, width);
        } else if (tier != TIER_QUICK && width == 2 && function->half != NULL &&
                   math_exists(function, DIALECT_CUDA, type, width)) {
            list_one(names, function, type, width, ".jit");
            list_one(names, function, type, width, ".ptxas");
        } else if (tier != TIER_QUICK && width == 4 && (function->traits & TRAIT_SPREAD) != 0) {
            list_one(names, function, type, width, ".const");
        }
        narrowest = false;
    }
}

/* CUDA's other compilers have the same library, so the quick tier takes few functions through them.
 */
static void list_compiler(StringList *names, Tier tier, const char *compiler) {
    static const char *const paths[] = {"", ".const", ".O0", ".fast"};
    for (size_t path = 0; path < COUNT_OF(paths); path++) {
        char *tokens = string_printf("%s%s", paths[path], compiler);
        for (const MathFunction *function = math_functions; function->name != NULL; function++) {
            const bool spread = (function->traits & TRAIT_SPREAD) != 0;
            const bool taken =
                path == 0 ? spread || tier != TIER_QUICK : spread && tier != TIER_QUICK;
            for (size_t i = 0; taken && i < COUNT_OF(types); i++) {
                if (math_exists(function, DIALECT_CUDA, types[i], 1) &&
                    (path == 0 || number_size(types[i]) > 2)) {
                    list_one(names, function, types[i], 1, tokens);
                }
            }
        }
        free(tokens);
    }
    overload_list(tier, compiler, names);
}

void math_list(Tier tier, StringList *names) {
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        for (const MathFunction *function = math_functions; function->name != NULL; function++) {
            if ((function->traits & TRAIT_FORMULA) == 0) {
                list_function(names, tier, function, types[i]);
            }
        }
    }
    complex_list(tier, names);
    overload_list(tier, "", names);
    list_compiler(names, tier, ".nvcc");
    list_compiler(names, tier, ".clang");
}
