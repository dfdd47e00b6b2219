#include "libraries/solver/cusolver.h"

#include "base/record.h"
#include "libraries/hip_port.h"

#include <inttypes.h>
#include <stdlib.h>

static void print_argument(const SolverCall *call, bool wide, const Word *word, Text *out) {
    const CusolverConstant constant = cusolver_constant(call, word);
    if (constant.name != NULL) {
        text_append(out, constant.name);
    } else if (word->kind == WORD_ARRAY) {
        text_append(out, call->arrays[word->slot]->name);
    } else if (word->kind == WORD_LETTER) {
        text_printf(out, "'%c'", (char)word->integer);
    } else if (word->kind == WORD_INTEGER) {
        text_printf(out, "%" PRId64, word->integer);
    } else if (word->kind == WORD_REAL && wide) {
        text_printf(out, "&(%s){%a}", call->element.part == TYPE_F32 ? "float" : "double",
                    word->real);
    } else if (word->kind == WORD_REAL) {
        text_printf(out, "%a", word->real);
    } else if (word_is(word, "found")) {
        text_append(out, "&count");
    } else if (word_is(word, "perturbation")) {
        text_append(out, "&perturbation");
    } else {
        text_append(out, word_is(word, "null") ? "NULL" : word->text);
    }
}

static void print_invocation(const SolverCall *call, const CusolverEntry *entry,
                             const Signature *signature, const char *suffix, Text *out) {
    text_printf(out, "        expect(%s%s(handle", entry->name, suffix);
    for (size_t i = 0; i < signature->count; i++) {
        text_append(out, ", ");
        print_argument(call, entry->wide, &signature->words[i], out);
    }
    text_printf(out, "), \"%s%s\");\n", entry->name, suffix);
}

static void print_pointers(const SolverCall *call, Slot slot, const char *name, Text *out) {
    const SolverArray *array = call->arrays[slot];
    text_printf(out,
                "        void *%s = shared_allocate(%" PRId64 " * sizeof(void *));\n"
                "        for (size_t i = 0; i < %" PRId64 "; i++) {\n"
                "            ((void **)%s)[i] = (char *)%s + i * %zu;\n        }\n",
                name, array->members, array->members, name, array->name,
                array_size(array) / (size_t)array->members);
}

static void print_settings(const Signature *signature, Text *out, Text *after) {
    static const char *const settings[][3] = {{"params", "cusolverDnParams_t", "Params"},
                                              {"syevj", "syevjInfo_t", "SyevjInfo"},
                                              {"gesvdj", "gesvdjInfo_t", "GesvdjInfo"}};
    for (size_t i = 0; i < 3; i++) {
        if (signature_has(signature, settings[i][0])) {
            text_printf(
                out, "        %s %s;\n        expect(cusolverDnCreate%s(&%s), \"the settings\");\n",
                settings[i][1], settings[i][0], settings[i][2], settings[i][0]);
            text_printf(after, "        cusolverDnDestroy%s(%s);\n", settings[i][2],
                        settings[i][0]);
        }
    }
}

static void print_workspace(const SolverCall *call, const CusolverEntry *entry, Text *out,
                            Text *after) {
    const bool in_bytes = signature_has(&entry->call, "bytes");
    text_append(out, entry->wide ? "        size_t bytes = 0, host_bytes = 0;\n"
                     : in_bytes  ? "        size_t bytes = 0;\n"
                                 : "        int lwork = 0;\n");
    print_invocation(call, entry, &entry->query, "_bufferSize", out);
    if (entry->wide) {
        text_append(out, "        void *host = workspace(host_bytes);\n");
        text_append(after, "        overrun |= overran(host, host_bytes);\n");
    } else if (!in_bytes) {
        text_printf(out, "        size_t bytes = (size_t)lwork * %zu;\n",
                    element_size(call->element));
    }
    text_append(out, "        void *work = workspace(bytes);\n");
    text_append(after, "        overrun |= overran(work, bytes);\n");
}

static void print_call(const SolverCall *call, Text *declarations, Text *statements) {
    (void)declarations;
    const CusolverEntry entry = cusolver_entry(call);
    Text after = {0};
    text_append(statements, "    {\n        cusolverDnHandle_t handle = solver();\n");
    print_settings(&entry.call, statements, &after);
    if (signature_has(&entry.call, "found")) {
        text_printf(statements, "        %s count = -1;\n", entry.wide ? "int64_t" : "int");
        text_append(&after, "        found = count;\n");
    }
    if (signature_has(&entry.call, "As")) {
        print_pointers(call, SLOT_A, "As", statements);
    }
    if (signature_has(&entry.call, "Bs")) {
        print_pointers(call, SLOT_B, "Bs", statements);
    }
    if (entry.query.count > 0) {
        print_workspace(call, &entry, statements, &after);
    }
    print_invocation(call, &entry, &entry.call, "", statements);
    text_printf(statements, "        device_finish();\n%s    }\n", text_string(&after));
    text_free(&after);
}

static void add_library(const json_t *library, Draft *draft) {
    const size_t first = draft->texts.count;
    draft_template(draft, "solver/cusolver.c.in");
    if (hip_port_is(library)) {
        hip_port_finish_draft(library, first, draft);
    }
    draft_link_with_headers(draft, record_string(library, "path", "-lcusolver"));
}

const SolverPrinter cusolver_printer = {.add_library = add_library, .print_call = print_call};

static void print_hip_call(const SolverCall *call, Text *declarations, Text *statements) {
    Text cuda = {0};
    print_call(call, declarations, &cuda);
    char *renamed = hip_port_rename(text_string(&cuda));
    text_append(statements, renamed);
    free(renamed);
    text_free(&cuda);
}

const SolverPrinter hipsolver_printer = {.add_library = add_library, .print_call = print_hip_call};
