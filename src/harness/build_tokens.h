#ifndef ASSAY_HARNESS_BUILD_TOKENS_H
#define ASSAY_HARNESS_BUILD_TOKENS_H

/* The parts of a case name that choose a compiler path. */

#include "harness/name.h"
#include "harness/suite.h"

/* [.O0][.fast][.ftz][.nvcc|.clang][.jit|.ptxas], for a BuildOptions. */
extern const NameGrammar build_grammar;

/* ERROR_USAGE unless these, parted by dots, are build tokens that go together. */
bool build_tokens_check(const char *tokens, Error *error);

/* For Suite.vary: the case `stem` under each other compiler path that the target has. */
void build_tokens_vary(const char *stem, const BuildOptions *build, const json_t *target,
                       json_t *inputs, VariantList *variants);

#endif
