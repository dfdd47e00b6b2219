#ifndef ASSAY_ELEMENTWISE_KERNEL_FORM_H
#define ASSAY_ELEMENTWISE_KERNEL_FORM_H

/* The end of a math, convert or int name, [.vN][.const][.BUILD...]: the way through the compiler.
 */

#include "harness/build_tokens.h"

typedef struct {
    uint32_t width; /* a scalar has 0 or 1 */
    bool literal;
    BuildOptions build;
} KernelForm;

extern const NameGrammar kernel_form_grammar;

void kernel_form_print(Text *name, const KernelForm *path);
/* The path of a canonical name, with a width of at least 1. Appends the rest to `stem`, if given.
 */
KernelForm kernel_form_of(const char *name, Text *stem);

#endif
