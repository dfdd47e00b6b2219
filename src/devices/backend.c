#include "devices/backend.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/record.h"
#include "base/suggest.h"

#include <assert.h>
#include <ctype.h>
#include <glib.h>
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_words(StringList *list, const char *string) {
    StringList words = {0};
    list_split(&words, string != NULL ? string : "", " ");
    for (size_t i = 0; i < words.count; i++) {
        if (*words.items[i] != '\0') {
            list_add(list, words.items[i]);
        }
    }
    list_free(&words);
}

bool backend_flags(Dialect dialect, const BuildOptions *build, StringList *flags, Error *error) {
    const DialectDescriptor *descriptor = dialect_descriptor(dialect);
    if (build->compiler != COMPILER_DEFAULT && !descriptor->has_assemblers) {
        return error_set(error, ERROR_UNSUPPORTED, "only CUDA has a choice of compilers");
    }
    if (build->assembler != ASSEMBLER_DEFAULT && !descriptor->has_assemblers) {
        return error_set(error, ERROR_UNSUPPORTED, "only CUDA has a choice of assemblers");
    }
    if (build->flush && descriptor->flags.flush == NULL) {
        return error_set(error, ERROR_UNSUPPORTED, "%s has no build option that flushes subnormals",
                         descriptor->language);
    }
    const CompilerFlags *own =
        build->compiler == COMPILER_CLANG ? &descriptor->clang_flags : &descriptor->flags;
    add_words(flags, build->unoptimized ? own->unoptimized : own->optimized);
    add_words(flags, build->fast ? own->fast : NULL);
    add_words(flags, build->flush ? own->flush : NULL);
    add_words(flags, build->flags);
    return true;
}

void backend_join(Text *line, const StringList *words) {
    for (size_t i = 0; i < words->count; i++) {
        text_printf(line, "%s%s", i > 0 ? " " : "", words->items[i]);
    }
}

bool backend_build_failed(Error *error, const char *compiler, const char *log) {
    static const char *const markers[] = {"undefined reference", "error:", "error", "fatal"};
    const char *line = NULL;
    for (size_t i = 0; line == NULL && i < COUNT_OF(markers); i++) {
        line = strcasestr(log, markers[i]);
    }
    line = line != NULL ? line : log + strspn(log, " \n");
    /* A compiler that lacks one of its own programs is badly installed, not wrong. */
    if (strstr(log, "unable to execute command: Executable") != NULL) {
        return error_set(error, ERROR_UNSUPPORTED, "%s is not fully installed: %.*s", compiler,
                         (int)strcspn(line, "\n"), line);
    }
    return error_set(error, ERROR_BUILD, "%s refused the kernel%s%.*s", compiler,
                     *line != '\0' ? ": " : "", (int)strcspn(line, "\n"), line);
}

void backend_words(const Launch *launch, uint64_t words[ARGUMENTS_MAX + 1]) {
    assert(launch->argument_count <= ARGUMENTS_MAX);
    for (size_t i = 0; i < launch->argument_count; i++) {
        const Argument *argument = &launch->arguments[i];
        words[i] = argument->buffer != NULL ? (uintptr_t)argument->buffer->handle : argument->value;
    }
    words[launch->argument_count] = launch->global_size;
}

Grid backend_grid(const Launch *launch, uint32_t group_size) {
    const uint32_t groups = (uint32_t)((launch->global_size + group_size - 1) / group_size);
    return grid_is_flat(launch->grid) ? (Grid){{group_size, 1, 1}, {groups, 1, 1}} : *launch->grid;
}

uint32_t backend_group_size(const Launch *launch, uint64_t largest, Error *error) {
    if (launch->local_size > largest) {
        error_set(error, ERROR_UNSUPPORTED,
                  "the kernel runs in groups of at most %" PRIu64 " work-items, not %" PRIu32,
                  largest, launch->local_size);
        return 0;
    }
    if (launch->local_size != 0) {
        return launch->local_size;
    }
    uint32_t size = DEFAULT_GROUP_SIZE;
    while (size > 1 && size > largest) {
        size /= 2;
    }
    return size;
}

bool backend_check_allocation(const Device *device, size_t size, Error *error) {
    const uint64_t largest = target_limit(device->target, LIMIT_LARGEST_ALLOCATION);
    return size <= largest ||
           error_set(error, ERROR_UNSUPPORTED,
                     "%zu bytes are more than the device's largest allocation, %" PRIu64, size,
                     largest);
}

void *backend_host_memory(size_t size, Error *error) {
    enum { PAGE = 4096, WORTH_CHECKING = 64 << 20 };
    void *memory = NULL;
    if ((size > WORTH_CHECKING && size > memory_available()) ||
        posix_memalign(&memory, PAGE, size > 0 ? size : 1) != 0) {
        error_set(error, ERROR_UNSUPPORTED, "the host has no %zu bytes of memory free", size);
        return NULL;
    }
    return memory;
}

json_t *backend_add_target(json_t *targets, const char *vendor, const char *platform,
                           const char *device) {
    json_t *target = json_pack("{s:o,s:o,s:o,s:{},s:{},s:{}}", "vendor", record_text(vendor),
                               "platform", record_text(platform), "device", record_text(device),
                               "versions", "capabilities", "select");
    json_array_append_new(targets, target);
    return target;
}

void backend_version(json_t *target, const char *name, const char *text, const char *marker) {
    const char *start = text != NULL ? strcasestr(text, marker) : NULL;
    if (start == NULL) {
        return;
    }
    start += strlen(marker);
    start += strcspn(start, "0123456789\n");
    size_t length = strspn(start, "0123456789.");
    while (length > 0 && !isdigit((unsigned char)start[length - 1])) {
        length--;
    }
    if (length > 0) {
        record_printf(json_object_get(target, "versions"), name, "%.*s", (int)length, start);
    }
}

void backend_set_uuid(json_t *target, const uint8_t bytes[16]) {
    /* AMD's are text already: the 16 digits that rocminfo prints, or "XX" for a card with none. */
    g_autofree char *text = g_strndup((const char *)bytes, 16);
    if (strspn(text, "0123456789abcdefABCDEF") == 16) {
        record_printf(target, "uuid", "GPU-%s", text);
        return;
    }
    if (string_starts_with(text, "XX") || string_starts_with(text, "GPU-XX")) {
        return;
    }
    Text uuid = {0};
    for (size_t i = 0; i < 16; i++) {
        text_printf(&uuid, "%s%02x", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", bytes[i]);
    }
    if (text_string(&uuid)[strspn(text_string(&uuid), "0-")] != '\0') {
        record_printf(target, "uuid", "GPU-%s", text_string(&uuid));
    }
    text_free(&uuid);
}

bool backend_ask(const char *program, const char *arguments, const json_t *environment,
                 Text *answer) {
    StringList words = {0};
    list_add(&words, program);
    add_words(&words, arguments);
    const Command command = {
        .arguments = &words, .environment = environment, .output = answer, .errors = answer};
    int status = 0;
    Error ignored;
    const bool ok = process_run(&command, &status, &ignored) && status == 0;
    list_free(&words);
    return ok;
}

char *backend_glob(const char *format, ...) {
    char pattern[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pattern, sizeof pattern, format, arguments);
    va_end(arguments);
    glob_t found = {0};
    char *first =
        glob(pattern, GLOB_BRACE, NULL, &found) == 0 ? string_copy(found.gl_pathv[0]) : NULL;
    globfree(&found);
    return first;
}

char *backend_find_library(const char *pattern) {
    StringList folders = {0};
    const char *listed = getenv("LD_LIBRARY_PATH");
    list_split(&folders, listed != NULL ? listed : "", ":");
    list_split(&folders,
               "/usr/lib/*64*-linux-gnu:/usr/lib64:/usr/local/lib:/usr/local/nvidia/lib64", ":");
    char *path = NULL;
    for (size_t i = 0; path == NULL && i < folders.count; i++) {
        path = *folders.items[i] != '\0' ? backend_glob("%s/%s", folders.items[i], pattern) : NULL;
    }
    list_free(&folders);
    return path;
}

char *backend_folder_of(const char *path) {
    char *real = realpath(path, NULL);
    char *slash = real != NULL ? strrchr(real, '/') : NULL;
    if (slash == NULL) {
        free(real);
        return string_copy(".");
    }
    *slash = '\0';
    return real;
}

bool backend_check_path(const json_t *options, const char *option, Error *error) {
    const char *path = record_string(options, option, NULL);
    char what[64];
    snprintf(what, sizeof what, "--%s: cannot open", option);
    return path == NULL || file_exists(path) || suggest_path(error, what, path);
}
