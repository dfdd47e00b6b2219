#include "elementwise/kernel_form.h"

#define MEMBER(member) NAME_MEMBER(KernelForm, member)

static const NamePart options[] = {
    {"width", MEMBER(width),
     NAME_WORDS({"v2", 2}, {"v3", 3}, {"v4", 4}, {"v8", 8}, {"v16", 16}, {"v1", 0})},
    {MEMBER(literal), NAME_FLAG("const")},
    {MEMBER(build), .include = &build_grammar},
    {0},
};

const NameGrammar kernel_form_grammar = {NAME_DEFAULTS(KernelForm, 0), .options = options};

void kernel_form_print(Text *name, const KernelForm *path) {
    name_print(&kernel_form_grammar, path, name);
}

KernelForm kernel_form_of(const char *name, Text *stem) {
    enum { LEADING_PARTS = 3 }; /* suite, function and type, whatever they are called */
    KernelForm path = {0};
    StringList parts = {0};
    list_split(&parts, name, ".");
    for (size_t i = 0; i < parts.count; i++) {
        const bool taken =
            i >= LEADING_PARTS && name_apply(&kernel_form_grammar, parts.items[i], &path);
        if (!taken && stem != NULL) {
            text_printf(stem, "%s%s", i == 0 ? "" : ".", parts.items[i]);
        }
    }
    list_free(&parts);
    path.width = path.width == 0 ? 1 : path.width;
    return path;
}
