#include "suites/program/name.h"

#include "base/record.h"
#include "harness/build_tokens.h"
#include "suites/program/builder.h"

const char *const family_names[FAMILY_COUNT] = {"int", "float", "flow", "group"};

#define MEMBER(member) NAME_MEMBER(ProgramCase, member)

static const NamePart leading[] = {
    {"family name", MEMBER(family), NAME_ARRAY(family_names)},
    {"number", MEMBER(number), .prefix = "", .most = INT64_MAX},
    {0},
};

static const NamePart options[] = {
    {MEMBER(build), .include = &build_grammar},
    {MEMBER(plain_assembly), NAME_FLAG("asm0")},
    {0},
};

static const NameGrammar grammar = {"program", "program.int.1234", NAME_DEFAULTS(ProgramCase, 0),
                                    leading, options};

bool program_case_parse(const char *name, ProgramCase *test, Error *error) {
    return name_parse(&grammar, name, test, error) &&
           (!test->plain_assembly || test->build.assembler == ASSEMBLER_DEFAULT ||
            error_set(error, ERROR_USAGE, "'asm0' goes with neither 'jit' nor 'ptxas'"));
}

char *program_case_name(const ProgramCase *test) {
    Text name = {0};
    name_print(&grammar, test, &name);
    return text_release(&name);
}

Tree program_case_draw(const ProgramCase *test, uint64_t seed) {
    static void (*const draw[FAMILY_COUNT])(Builder *) = {draw_int_program, draw_float_program,
                                                          draw_flow_program, draw_group_program};
    Tree tree = tree_new();
    Builder builder = {&tree, random_for(family_names[test->family], test->number), tree.body};
    draw[test->family](&builder);
    Random random = {random_next(&builder.random) ^ random_mix(seed)};
    draw_inputs(&tree, &random, test->family != FAMILY_FLOAT);
    return tree;
}

bool program_case_build(const ProgramCase *test, const json_t *target, BuildOptions *build,
                        Error *error) {
    *build = test->build;
    if (!test->plain_assembly) {
        return true;
    }
    if (string_equal(record_string(target, "api", ""), "cuda")) {
        build->flags =
            build->compiler == COMPILER_CLANG ? "-Xcuda-ptxas -O0" : "--ptxas-options=-O0";
    } else if (target_lists(target, LIST_EXTENSIONS, "cl_nv_compiler_options")) {
        build->flags = "-cl-nv-opt-level=0";
    }
    return build->flags != NULL || target_lacks("an assembler with an optimiser of its own", error);
}
