/* nvcc and clang, which are programs, as against NVRTC. Both are asked for device code alone. */

#include "base/files.h"
#include "base/memory.h"
#include "base/record.h"
#include "devices/compile_cache.h"
#include "devices/cuda.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *const cuda_compiler_names[] = {"NVRTC", "nvcc", "clang"};

/* Distributions install several releases side by side, and CUDA's headers need a recent one. */
static char *find_newest_clang(void) {
    enum { NEWEST = 40, OLDEST = 14 };
    char *path = NULL;
    for (int release = NEWEST; path == NULL && release >= OLDEST; release--) {
        char *name = string_printf("clang++-%d", release);
        path = path_find_program(name);
        free(name);
    }
    char *plain = path_find_program("clang++");
    const bool own_install = plain != NULL && !string_starts_with(plain, "/usr/bin/") &&
                             !string_starts_with(plain, "/bin/");
    const bool take_plain = path == NULL || own_install;
    free(take_plain ? path : plain);
    return take_plain ? plain : path;
}

static bool describe(const json_t *stack, CudaCompiler compiler, json_t *target, Error *error) {
    const bool clang = compiler == COMPILER_CLANG;
    const char *name = cuda_compiler_names[compiler];
    const char *option = clang ? "cuda-clang" : "nvcc";
    const char *given = record_string(stack, option, NULL);
    char *path = given == NULL ? (clang ? find_newest_clang() : cuda_find_program(name))
                 : folder_exists(given)
                     ? backend_glob("%s/{.,bin}/%s", given, clang ? "clang++" : name)
                     : path_find_program(given);
    if (path != NULL) {
        backend_version(target, name, compiler_answer(path, "--version"),
                        clang ? "clang version" : ", V");
    }
    const bool found = json_object_get(json_object_get(target, "versions"), name) != NULL;
    if (found) {
        record_set_string(json_object_get(target, "tools"), name, path);
    }
    free(path);
    return found || given == NULL ||
           error_set(error, ERROR_USAGE, "--%s: '%s' is neither %s nor a folder with it", option,
                     given, name);
}

bool cuda_describe_compilers(const json_t *stack, json_t *target, Error *error) {
    return describe(stack, COMPILER_NVCC, target, error) &&
           describe(stack, COMPILER_CLANG, target, error);
}

/* clang wants one folder with the headers, libdevice and ptxas. */
static bool add_clang_words(const json_t *target, StringList *words, Error *error) {
    const char *headers = cuda_tool(target, "include");
    char *libdevice =
        headers != NULL ? backend_glob("%s/..{,/../..}/nvvm/libdevice", headers) : NULL;
    if (libdevice == NULL) {
        return error_set(
            error, ERROR_UNSUPPORTED,
            "clang needs a whole CUDA toolkit, with nvvm/libdevice beside its headers");
    }
    list_split(words, "-x cuda --cuda-device-only -Wno-unknown-cuda-version -ferror-limit=0", " ");
    list_addf(words, "--cuda-path=%.*s", (int)(strlen(libdevice) - strlen("/nvvm/libdevice")),
              libdevice);
    /* Nothing less wins over a copy of other headers in the system's folders. */
    list_addf(words, "-isystem%s", headers);
    list_addf(words, "-isystem%s/cccl", headers);
    free(libdevice);
    return true;
}

const char *cuda_compiler_output(const BuildOptions *build) {
    return build->assembler == ASSEMBLER_DEFAULT ? "kernel.cubin" : "kernel.ptx";
}

bool cuda_compiler_words(const json_t *target, const BuildOptions *build, StringList *words,
                         Error *error) {
    const bool clang = build->compiler == COMPILER_CLANG;
    const bool cubin = build->assembler == ASSEMBLER_DEFAULT;
    const char *name = cuda_compiler_names[build->compiler];
    if (cuda_tool(target, name) == NULL) {
        return error_set(error, ERROR_UNSUPPORTED, "no %s was found; install it, or give --%s",
                         name, clang ? "cuda-clang" : "nvcc");
    }
    char *arch = cuda_architecture(target, build);
    list_add(words, cuda_tool(target, name));
    list_addf(words, clang ? "--cuda-gpu-arch=%s" : "-arch=%s", arch);
    list_add(words, clang ? (cubin ? "-c" : "-S") : (cubin ? "-cubin" : "-ptx"));
    list_split(words, "-std=c++17 -w kernel.cu -o", " ");
    list_add(words, cuda_compiler_output(build));
    free(arch);
    return (!clang || add_clang_words(target, words, error)) &&
           backend_flags(DIALECT_CUDA, build, words, error);
}

static char *run(const json_t *target, const char *source, const BuildOptions *build, Text *log,
                 Error *error) {
    StringList words = {0};
    char *path = NULL;
    if (cuda_compiler_words(target, build, &words, error)) {
        /* A compiler that is rebuilt in place, as in a bisection, keeps its version. */
        struct stat status = {0};
        stat(cuda_tool(target, cuda_compiler_names[build->compiler]), &status);
        char *tools = json_dumps(json_object_get(target, "versions"), JSON_SORT_KEYS);
        char *versions = string_printf("%s %lld", tools, (long long)status.st_mtime);
        const bool includes = build->flags != NULL && string_starts_with(build->flags, "-I");
        path = compile_cached(&(Compilation){"cuda", cuda_compiler_names[build->compiler], &words,
                                             "kernel.cu", cuda_compiler_output(build), source,
                                             versions, .fresh = includes},
                              log, error);
        free(versions);
        free(tools);
    }
    list_free(&words);
    return path;
}

/* A compiler that does not go with this toolkit, GPU or host compiler is no kernel's fault. */
static void explain_refusal(const json_t *target, const BuildOptions *build, Error *error) {
    Text log = {0};
    Error refusal;
    const BuildOptions plain = {.compiler = build->compiler,
                                .this_architecture_only = build->this_architecture_only};
    char *path = run(target, "__global__ void nothing() {}\n", &plain, &log, &refusal);
    if (path == NULL) {
        error_set(error, ERROR_UNSUPPORTED, "not even an empty kernel builds with this toolkit: %s",
                  refusal.message);
    }
    free(path);
    text_free(&log);
}

bool cuda_compile_offline(const json_t *target, const char *source, const BuildOptions *build,
                          Text *image, Text *log, Error *error) {
    char *path = run(target, source, build, log, error);
    if (path == NULL && error->kind == ERROR_BUILD) {
        explain_refusal(target, build, error);
    }
    const bool ok = path != NULL && file_read(path, SIZE_MAX - 1, image, error);
    free(path);
    return ok;
}
