#include "suites/math/name.h"
#include "suites/math/complex/complex.h"
#include "suites/math/overload.h"

const uint32_t math_widths[MATH_WIDTH_COUNT] = {1, 2, 3, 4, 8, 16};

static const char *function_word(size_t index) {
    return math_functions[index].name;
}

/* An intrinsic may be spelled as in CUDA: __sinf. */
static const char *respell_intrinsic(const char *typed) {
    const MathFunction *function =
        string_starts_with(typed, "__") ? math_function_named(typed) : NULL;
    return function != NULL ? function->name : typed;
}

/* The widest form up to `width`, or else the narrowest; 0 if no language has the type. */
static uint32_t nearest_width(const MathName *name, NumberType type, uint32_t width) {
    uint32_t nearest = 0;
    for (size_t i = 0; i < MATH_WIDTH_COUNT; i++) {
        if ((nearest == 0 || math_widths[i] <= width) &&
            math_exists_anywhere(&math_functions[name->function], type, math_widths[i])) {
            nearest = math_widths[i];
        }
    }
    return nearest;
}

static bool has_type(const void *name, uint64_t type) {
    const MathFunction *function = &math_functions[((const MathName *)name)->function];
    return nearest_width(name, (NumberType)type, 1) != 0 ||
           overload_exists(function, (NumberType)type, TYPE_COUNT);
}

#define MEMBER(member) NAME_MEMBER(MathName, member)

static const NamePart leading[] = {
    {"math function", MEMBER(function), .catalogue = function_word, .respell = respell_intrinsic},
    {"type", MEMBER(type), .catalogue = name_of_type, .allows = has_type},
    {0},
};

static const NamePart options[] = {
    {"second operand", MEMBER(second),
     NAME_WORDS({"byf32", TYPE_F32}, {"byf64", TYPE_F64}, {"byi32", TYPE_I32},
                {"byi64", TYPE_I64})},
    {MEMBER(overload), NAME_FLAG("std")},
    {MEMBER(form), .include = &kernel_form_grammar},
    {0},
};

static const NameGrammar grammar = {"math", "math.sin.f32",
                                    NAME_DEFAULTS(MathName, .second = TYPE_COUNT),
                                    .leading = leading, .options = options};

bool math_name_parse(const char *name, MathName *parsed, Error *error) {
    if (!name_parse(&grammar, name, parsed, error)) {
        return false;
    }
    parsed->form.width += parsed->form.width == 0;
    parsed->second = parsed->second == parsed->type ? TYPE_COUNT : parsed->second;
    const uint32_t nearest = nearest_width(parsed, parsed->type, parsed->form.width);
    if (parsed->overload) {
        return (parsed->form.width == 1 &&
                overload_exists(&math_functions[parsed->function], parsed->type, parsed->second)) ||
               error_set(error, ERROR_USAGE, "<cmath> has no std::%s for these operands",
                         function_word(parsed->function));
    }
    if (parsed->second != TYPE_COUNT || nearest == 0) {
        return error_set(error, ERROR_USAGE, "only C++ has %s for these operands; add '.std'",
                         function_word(parsed->function));
    }
    if (nearest == parsed->form.width) {
        return true;
    }
    Text other = {0};
    name_print(&grammar,
               &(MathName){parsed->function, parsed->type, TYPE_COUNT, .form.width = nearest},
               &other);
    error_set(error, ERROR_USAGE, "no language has %s for %s at width %u; did you mean '%s'?",
              function_word(parsed->function), name_of_type(parsed->type), parsed->form.width,
              text_string(&other));
    text_free(&other);
    return false;
}

bool math_canonical(const char *name, Text *spelling, Error *error) {
    if (complex_is_named(name)) {
        return complex_canonical(name, spelling, error);
    }
    MathName parsed;
    if (!math_name_parse(name, &parsed, error)) {
        return false;
    }
    name_print(&grammar, &parsed, spelling);
    return true;
}
