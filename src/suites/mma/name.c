#include "suites/mma/name.h"

#include "harness/build_tokens.h"
#include "suites/mma/software.h"

static bool accumulates_in(NumberType input, NumberType accumulator) {
    switch (input) {
    case TYPE_F16:
    case TYPE_E4M3:
    case TYPE_E5M2:
        return accumulator == TYPE_F16 || accumulator == TYPE_F32;
    case TYPE_BF16:
    case TYPE_TF32:
        return accumulator == TYPE_F32;
    case TYPE_I8:
    case TYPE_U8:
        return accumulator == TYPE_I32;
    default:
        return input == TYPE_F64 && accumulator == TYPE_F64;
    }
}

static bool is_input(const void *parsed, uint64_t type) {
    (void)parsed;
    return accumulates_in(type, TYPE_F32) || accumulates_in(type, TYPE_I32) || type == TYPE_F64;
}

static bool is_accumulator(const void *parsed, uint64_t type) {
    return accumulates_in(((const MmaCase *)parsed)->input, type);
}

#define MEMBER(member) NAME_MEMBER(MmaCase, member)

static const NamePart leading[] = {
    {"input type", MEMBER(input), .catalogue = name_of_type, .allows = is_input},
    {"accumulator type", MEMBER(accumulator), .catalogue = name_of_type, .allows = is_accumulator},
    {0},
};

static const NamePart options[] = {
    {"instruction", MEMBER(wgmma), NAME_WORDS({"sync", false}, {"wgmma", true})},
    {"depth", MEMBER(k), .prefix = "k", .least = 1},
    {"rounding mode", MEMBER(rounding),
     NAME_WORDS({"rte", ROUND_DEFAULT}, {"rtz", ROUND_ZERO}, {"rtp", ROUND_UP},
                {"rtn", ROUND_DOWN})},
    {MEMBER(saturate), NAME_FLAG("sat")},
    {"software unit", MEMBER(software), .catalogue = software_unit_name},
    {MEMBER(build), .include = &build_grammar},
    {0},
};

static const NameGrammar grammar = {"mma", "mma.f16.f32", NAME_DEFAULTS(MmaCase, 0),
                                    .leading = leading, .options = options};

uint64_t mma_default_k(NumberType input) {
    return 32 / number_size(input);
}

static bool check_depth(const MmaCase *test, Error *error) {
    const unsigned usual = (unsigned)mma_default_k(test->input);
    if (test->k == usual) {
        return true;
    }
    if (test->wgmma) {
        return error_set(error, ERROR_USAGE, "this wgmma has only k%u", usual);
    }
    if (test->input == TYPE_F64) {
        return test->k == 8 || test->k == 16 ||
               error_set(error, ERROR_USAGE, "f64 has only k4, k8 and k16");
    }
    return test->k == usual / 2 || error_set(error, ERROR_USAGE, "%s has only k%u and k%u",
                                             number_formats[test->input].name, usual / 2, usual);
}

bool mma_case_check(const MmaCase *test, Error *error) {
    const BuildOptions *build = &test->build;
    const char *problem =
        !accumulates_in(test->input, test->accumulator) ? "no instruction has these types"
        : test->wgmma && test->input == TYPE_F64        ? "wgmma has no f64"
        : test->rounding != ROUND_DEFAULT && test->input != TYPE_F64
            ? "only f64 takes a rounding mode"
        : test->saturate && number_is_float(test->input) ? "'sat' is for integers"
        : build->fast || build->flush ? "'fast' and 'ftz' do not reach a matrix instruction"
        : test->software != 0 && (build->unoptimized || build->compiler != COMPILER_DEFAULT ||
                                  build->assembler != ASSEMBLER_DEFAULT)
            ? "a software unit is not compiled"
            : NULL;
    return problem != NULL ? error_set(error, ERROR_USAGE, "%s", problem)
                           : check_depth(test, error);
}

bool mma_case_parse(const char *name, MmaCase *test, Error *error) {
    if (!name_parse(&grammar, name, test, error)) {
        return false;
    }
    test->k = test->k != 0 ? test->k : mma_default_k(test->input);
    test->build.this_architecture_only = test->wgmma;
    return mma_case_check(test, error);
}

void mma_case_print(const MmaCase *test, Text *name) {
    MmaCase spelled = *test;
    spelled.k = test->k == mma_default_k(test->input) ? 0 : test->k;
    name_print(&grammar, &spelled, name);
}
