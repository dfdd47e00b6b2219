#include "harness/build_tokens.h"

#include "base/memory.h"
#include "base/record.h"
#include "devices/cuda.h"
#include <stdlib.h>

#define MEMBER(member) NAME_MEMBER(BuildOptions, member)

static const NamePart options[] = {
    {MEMBER(unoptimized), NAME_FLAG("O0")},
    {MEMBER(fast), NAME_FLAG("fast")},
    {MEMBER(flush), NAME_FLAG("ftz")},
    {"compiler", MEMBER(compiler), NAME_WORDS({"nvcc", COMPILER_NVCC}, {"clang", COMPILER_CLANG})},
    {"assembler", MEMBER(assembler),
     NAME_WORDS({"jit", ASSEMBLER_JIT}, {"ptxas", ASSEMBLER_PTXAS})},
    {NAME_FLAG("cubin")}, /* every assembler makes one, so it goes with any */
    {0},
};

const NameGrammar build_grammar = {NAME_DEFAULTS(BuildOptions, 0), .options = options};

bool build_tokens_check(const char *tokens, Error *error) {
    NameGrammar alone = build_grammar;
    alone.suite = "build";
    alone.example = "O0.clang";
    char *name = string_printf("%s.%s", alone.suite, tokens);
    const bool ok = name_parse(&alone, name, &(BuildOptions){0}, error);
    free(name);
    return ok;
}

static const char *const assemblers[] = {
    [ASSEMBLER_DEFAULT] = "the compiler's own cubin",
    [ASSEMBLER_JIT] = "PTX through the driver's JIT",
    [ASSEMBLER_PTXAS] = "PTX through an offline ptxas",
};

static void add_variant(const char *stem, const BuildOptions *build, Factor factor,
                        const char *change, json_t *inputs, VariantList *variants) {
    Text name = {0};
    text_append(&name, stem);
    name_print(&build_grammar, build, &name);
    variants_add(variants, factor, change, text_string(&name), json_incref(inputs));
    text_free(&name);
}

void build_tokens_vary(const char *stem, const BuildOptions *build, const json_t *target,
                       json_t *inputs, VariantList *variants) {
    BuildOptions other = *build;
    other.unoptimized = !build->unoptimized;
    add_variant(stem, &other, FACTOR_OPTIMIZER,
                other.unoptimized ? "optimiser off" : "optimiser on", inputs, variants);
    if (!string_equal(record_string(target, "api", ""), "cuda")) {
        return;
    }
    other = *build;
    for (other.compiler = 0; other.compiler <= COMPILER_CLANG; other.compiler++) {
        const char *name = cuda_compiler_names[other.compiler];
        if (other.compiler != build->compiler &&
            (other.compiler == COMPILER_DEFAULT || cuda_tool(target, name) != NULL)) {
            char *change = string_printf("compiled by %s", name);
            add_variant(stem, &other, FACTOR_COMPILER, change, inputs, variants);
            free(change);
        }
    }
    other = *build;
    for (other.assembler = 0; other.assembler < COUNT_OF(assemblers); other.assembler++) {
        if (other.assembler != build->assembler) {
            add_variant(stem, &other, FACTOR_ASSEMBLER, assemblers[other.assembler], inputs,
                        variants);
        }
    }
}
