#include "devices/sycl_module.h"

#include "base/dynlib.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/record.h"
#include "devices/backend.h"
#include "devices/compile_cache.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

char *sycl_find_compiler(const json_t *options, Error *error) {
    const char *given = record_string(options, "sycl-cxx", NULL);
    if (given != NULL) {
        char *path = folder_exists(given) ? backend_glob("%s/{.,bin}/{icpx,acpp}", given)
                                          : path_find_program(given);
        if (path == NULL && backend_check_path(options, "sycl-cxx", error)) {
            error_set(error, ERROR_USAGE,
                      "--sycl-cxx: '%s' is neither a program nor a folder with icpx or acpp",
                      given);
        }
        return path;
    }
    static const char *const usual[] = {"icpx", "acpp",
                                        "/opt/intel/oneapi/compiler/latest/bin/icpx"};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        char *path = path_find_program(usual[i]);
        if (path != NULL) {
            return path;
        }
    }
    error_set(error, ERROR_UNSUPPORTED,
              "no SYCL compiler; install oneAPI DPC++ (icpx) or AdaptiveCpp (acpp), or give "
              "--sycl-cxx");
    return NULL;
}

char *sycl_prefix(const char *compiler) {
    char *folder = backend_folder_of(compiler);
    char *slash = strrchr(folder, '/');
    if (slash != NULL) {
        *slash = '\0';
    }
    return folder;
}

bool sycl_is_adaptivecpp(const char *compiler) {
    return string_ends_with(compiler, "acpp") ||
           strstr(compiler_answer(compiler, "--version"), "AdaptiveCpp") != NULL;
}

/* acpp hands --version to the compiler under it. Its own answer lists its configured targets. */
const char *sycl_compiler_banner(const char *compiler) {
    return compiler_answer(compiler,
                           sycl_is_adaptivecpp(compiler) ? "--acpp-version" : "--version");
}

void sycl_compiler_words(const char *compiler, StringList *words) {
    list_add(words, compiler);
    if (!sycl_is_adaptivecpp(compiler)) {
        list_add(words, "-fsycl");
    } else if (getenv("ACPP_TARGETS") != NULL) {
        list_addf(words, "--acpp-targets=%s", getenv("ACPP_TARGETS"));
    }
    if (strstr(sycl_compiler_banner(compiler), "Intel(R)") != NULL) {
        list_add(words, "-fp-model=precise"); /* its default is fast math */
    }
    char *prefix = sycl_prefix(compiler);
    list_addf(words, "-Wl,-rpath,%s/lib", prefix);
    free(prefix);
}

bool sycl_given_flags(const json_t *stack, StringList *flags, Error *error) {
    const char *given = record_string(stack, "flags", "");
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) problem = NULL;
    if (given[strspn(given, " ")] != '\0' && !g_shell_parse_argv(given, NULL, &words, &problem)) {
        return error_set(error, ERROR_USAGE, "--sycl-flags: %s", problem->message);
    }
    for (size_t i = 0; words != NULL && words[i] != NULL; i++) {
        list_add(flags, words[i]);
    }
    return true;
}

/* From DPC++'s Users Manual ("Generic options") and AdaptiveCpp's "Using AdaptiveCpp". Intel's
 * devices take SPIR-V, which is both compilers' default. */
void sycl_target_flags(const json_t *target, StringList *flags) {
    const json_t *stack = json_object_get(target, "stack");
    const char *compiler = record_string(stack, "compiler", "");
    const char *arch = record_string(json_object_get(target, "capabilities"), "arch", NULL);
    const bool chosen = strstr(record_string(stack, "flags", ""), "-targets") != NULL;
    const bool nvidia = arch != NULL && string_starts_with(arch, "sm_");
    if (arch != NULL && !chosen && sycl_is_adaptivecpp(compiler)) {
        if (getenv("ACPP_TARGETS") == NULL &&
            strstr(sycl_compiler_banner(compiler), "default-targets: generic") == NULL) {
            list_addf(flags, "--acpp-targets=%s:%s", nvidia ? "cuda" : "hip", arch);
        }
    } else if (arch != NULL && !chosen) {
        list_add(flags, nvidia ? "-fsycl-targets=nvptx64-nvidia-cuda"
                               : "-fsycl-targets=amdgcn-amd-amdhsa");
        list_add(flags, "-Xsycl-target-backend");
        list_addf(flags, "--offload-arch=%s", arch);
    }
    sycl_given_flags(stack, flags, &(Error){0});
}

char *sycl_module_build(const char *compiler, const char *source, const StringList *flags,
                        Text *log, Error *error) {
    StringList words = {0};
    sycl_compiler_words(compiler, &words);
    list_split(&words, "-fPIC -shared -o module.so module.cpp", " ");
    for (size_t i = 0; i < flags->count; i++) {
        list_add(&words, flags->items[i]);
    }
    char *path = compile_cached(&(Compilation){"sycl", "the SYCL compiler", &words, "module.cpp",
                                               "module.so", source, sycl_compiler_banner(compiler),
                                               "MODULE_ID"},
                                log, error);
    list_free(&words);
    return path;
}

void *sycl_module_load(const char *compiler, const char *source, const StringList *flags, Text *log,
                       Error *error) {
    char *path = sycl_module_build(compiler, source, flags, log, error);
    void *library = path != NULL ? dynlib_open(path, error) : NULL;
    parallel_reset_float_mode();
    free(path);
    return library;
}
