#include "harness/show.h"

#include "base/memory.h"
#include "devices/backend.h"
#include "devices/cuda.h"
#include "harness/excerpt.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool note_build(Text *note, Dialect dialect, const BuildOptions *build, Error *error) {
    static const char *const assemblers[] = {
        [ASSEMBLER_DEFAULT] = "",
        [ASSEMBLER_JIT] = "The driver assembles the PTX. ",
        [ASSEMBLER_PTXAS] = "An offline ptxas assembles the PTX. ",
    };
    StringList flags = {0};
    const bool possible = backend_flags(dialect, build, &flags, error);
    if (flags.count > 0) {
        text_append(note, "Built with '");
        backend_join(note, &flags);
        text_append(note, "'. ");
    }
    if (build->compiler != COMPILER_DEFAULT) {
        text_printf(note, "The compiler is %s. ", cuda_compiler_names[build->compiler]);
    }
    text_append(note, assemblers[build->assembler]);
    list_free(&flags);
    return possible;
}

bool show_kernel(Showing *showing, Dialect dialect, const BuildOptions *build, const char *prelude,
                 const char *helpers, const KernelSource *kernel, Error *error) {
    Text printed = {0};
    Text own = {0};
    kernel_print(&printed, dialect, kernel);
    text_append(&own, helpers);
    excerpt_indent(&own, text_string(&printed));
    excerpt_with_prelude(&showing->code, prelude, text_string(&own));
    showing->is_kernel = true;
    text_free(&printed);
    text_free(&own);
    return note_build(&showing->code_note, dialect, build, error);
}

static size_t source_number(StringList *sources, const Citation *citation, Status broken) {
    json_t *record = citation_record(citation);
    Text line = {0};
    citation_describe(record, &line);
    text_printf(&line, " (%s)", broken == STATUS_WARN ? "advisory" : basis_name(citation->basis));
    size_t index = 0;
    while (index < sources->count && !string_equal(sources->items[index], line.data)) {
        index++;
    }
    if (index == sources->count) {
        list_add(sources, line.data);
    }
    text_free(&line);
    json_decref(record);
    return index + 1;
}

void show_check(Showing *showing, Status broken, const Citation *citation, const char *format,
                ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < showing->check_count; i++) {
        if (showing->checks[i].broken == broken && string_equal(showing->checks[i].text, text)) {
            return;
        }
    }
    showing->checks =
        memory_resize(showing->checks, showing->check_count + 1, sizeof *showing->checks);
    showing->checks[showing->check_count++] =
        (ShownCheck){broken, string_copy(text),
                     citation == NULL ? 0 : source_number(&showing->sources, citation, broken)};
}

void show_reason(Showing *showing, Status broken, const Citation *citation, const char *reason) {
    const char *colon = strstr(reason, ": ");
    show_check(showing, broken, citation, "%.*s",
               (int)(colon != NULL ? (size_t)(colon - reason) : strlen(reason)), reason);
}

void showing_free(Showing *showing) {
    for (size_t i = 0; i < showing->check_count; i++) {
        free(showing->checks[i].text);
    }
    free(showing->checks);
    text_free(&showing->code);
    text_free(&showing->code_note);
    text_free(&showing->inputs);
    list_free(&showing->rows);
    list_free(&showing->sources);
    *showing = (Showing){0};
}
