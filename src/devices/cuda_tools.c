#include "base/dynlib.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/record.h"
#include "base/suggest.h"
#include "devices/compile_cache.h"
#include "devices/cuda.h"
#include "devices/recent_ptx.h"

#include <stdlib.h>
#include <string.h>

#define LIBRARY_FOLDERS "{.,targets/*/lib,lib64,lib}"

/* The first match of a glob under a toolkit that the environment names, or the usual one. */
static char *find_in_toolkits(const char *pattern) {
    const char *const roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), getenv("CONDA_PREFIX"),
                                 "/usr/local/cuda",   "/opt/cuda",         "/usr"};
    char *path = NULL;
    for (size_t i = 0; path == NULL && i < COUNT_OF(roots); i++) {
        path = roots[i] != NULL && *roots[i] ? backend_glob("%s/%s", roots[i], pattern) : NULL;
    }
    return path;
}

char *cuda_find_program(const char *name) {
    char *path = path_find_program(name);
    char *pattern = string_printf("bin/%s", name);
    path = path != NULL ? path : find_in_toolkits(pattern);
    free(pattern);
    return path;
}

void *cuda_open_library(const char *const *files, Error *error) {
    void *library = dynlib_open_any(files, error);
    if (library != NULL) {
        return library;
    }
    Text pattern = {0};
    for (const char *const *file = files; *file != NULL; file++) {
        text_printf(&pattern, "%s%s", file == files ? LIBRARY_FOLDERS "/{" : ",", *file);
    }
    text_append(&pattern, "}");
    char *path = find_in_toolkits(text_string(&pattern));
    library = path != NULL ? dynlib_open(path, error) : NULL;
    free(path);
    text_free(&pattern);
    return library;
}

static void *open_nvrtc_file(const char *path, Error *error) {
    /* NVRTC asks for its builtins by bare name, which finds another release's folder or none. */
    char *folder = backend_folder_of(path);
    char *builtins = backend_glob("%s/libnvrtc-builtins.so.*", folder);
    if (builtins != NULL) {
        dynlib_open(builtins, error);
    }
    free(builtins);
    free(folder);
    return dynlib_open(path, error);
}

static void *open_nvrtc(const char *given, Error *error) {
    static const char pattern[] = LIBRARY_FOLDERS "/libnvrtc.so*";
    if (given != NULL && !folder_exists(given)) {
        return open_nvrtc_file(given, error);
    }
    static const char *const names[] = {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12",
                                        "libnvrtc.so.11.2", NULL};
    void *library = given == NULL ? dynlib_open_any(names, error) : NULL;
    if (library == NULL) {
        char *path =
            given != NULL ? backend_glob("%s/%s", given, pattern) : find_in_toolkits(pattern);
        error_set(error, ERROR_UNSUPPORTED, "no libnvrtc.so was found%s%s", given ? " in " : "",
                  given ? given : "; install the CUDA toolkit's NVRTC, or give --nvrtc");
        library = path != NULL ? open_nvrtc_file(path, error) : NULL;
        free(path);
    }
    return library;
}

void *cuda_load_nvrtc(const char *path, RtcFunctions *rtc, Error *error) {
    void *library = open_nvrtc(path, error);
    if (library == NULL || !rtc_bind(library, DIALECT_CUDA, rtc, error)) {
        *rtc = (RtcFunctions){0};
        return NULL;
    }
    return library;
}

bool cuda_check_architecture(void *nvrtc, const char *arch, Error *error) {
    int (*get_count)(int *) = NULL;
    int (*get_numbers)(int *) = NULL;
    const Symbol symbols[] = {{"nvrtcGetNumSupportedArchs", &get_count, false},
                              {"nvrtcGetSupportedArchs", &get_numbers, false}};
    int count = 0;
    if (!dynlib_bind(nvrtc, symbols, COUNT_OF(symbols), error) || get_count(&count) != 0) {
        return true;
    }
    int *numbers = memory_zeroed((size_t)count + 1, sizeof *numbers);
    get_numbers(numbers);
    StringList known = {0};
    for (int i = 0; i < count; i++) {
        list_addf(&known, "sm_%d", numbers[i]);
        if (numbers[i] >= 90) {
            list_addf(&known, "sm_%da", numbers[i]);
        }
    }
    const bool ok = list_contains(&known, arch) ||
                    suggest_unknown(error, "--arch for this NVRTC", arch, &known);
    list_free(&known);
    free(numbers);
    return ok;
}

static bool headers_compile(const RtcFunctions *rtc, const char *folder) {
    StringList flags = {0};
    list_addf(&flags, "-I%s", folder);
    Text ptx = {0};
    Text log = {0};
    Error ignored;
    const bool ok = rtc_compile(rtc, "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n", &flags,
                                &ptx, NULL, &log, &ignored);
    text_free(&log);
    text_free(&ptx);
    list_free(&flags);
    return ok;
}

/* The folder of cuda_fp16.h. Another release's headers are taken only if this NVRTC accepts them,
 * so that a mismatch is never blamed on a kernel. */
static char *find_headers(const char *nvrtc_folder, const RtcFunctions *rtc) {
    char *header = backend_glob("%s/{../include,../targets/*/include,../../cuda_runtime/include}/"
                                "cuda_fp16.h",
                                nvrtc_folder);
    const bool own = header != NULL;
    header = own ? header : find_in_toolkits("{include,targets/*/include}/cuda_fp16.h");
    if (header != NULL) {
        *strrchr(header, '/') = '\0';
    }
    if (header != NULL && !own && !headers_compile(rtc, header)) {
        free(header);
        return NULL;
    }
    return header;
}

static char *find_ptxas(const char *given) {
    if (given != NULL) {
        return folder_exists(given) ? backend_glob("%s/{.,bin}/ptxas", given) : string_copy(given);
    }
    return cuda_find_program("ptxas");
}

void cuda_describe_tools(void *nvrtc, const RtcFunctions *rtc, const json_t *stack,
                         json_t *target) {
    json_t *tools = json_object();
    json_object_set_new(target, "tools", tools);
    if (nvrtc != NULL) {
        int major = 0;
        int minor = 0;
        rtc->version(&major, &minor);
        record_printf(json_object_get(target, "versions"), "nvrtc", "%d.%d", major, minor);
        record_set_string(tools, "nvrtc", dynlib_path(nvrtc));
        char *folder = backend_folder_of(dynlib_path(nvrtc));
        char *headers = find_headers(folder, rtc);
        if (headers != NULL) {
            record_set_string(tools, "include", headers);
        }
        free(headers);
        free(folder);
    }
    char *ptxas = find_ptxas(record_string(stack, "ptxas", NULL));
    if (ptxas != NULL) {
        record_set_string(tools, "ptxas", ptxas);
        record_set_string(json_object_get(target, "select"), "PTXAS", ptxas);
        backend_version(target, "ptxas", compiler_answer(ptxas, "--version"), ", V");
    }
    free(ptxas);
    const uint64_t capability = target_limit(target, LIMIT_COMPUTE_CAPABILITY);
    const bool headers = cuda_tool(target, "include") != NULL;
    char *complex =
        headers ? backend_glob("%s/{.,cccl}/cuda/std/complex", cuda_tool(target, "include")) : NULL;
    json_object_set_new(json_object_get(target, "capabilities"), "no_complex",
                        json_boolean(complex == NULL));
    free(complex);
    backend_claim_ieee(target, TYPE_F16, headers && capability >= 53);
    backend_claim_ieee(target, TYPE_BF16, headers && capability >= 80);
}

const char *cuda_tool(const json_t *target, const char *tool) {
    return record_string(json_object_get(target, "tools"), tool, NULL);
}

/* 1208 for 12.8; 0 for a target with no NVRTC. */
static unsigned long nvrtc_version(const json_t *target) {
    char *dot = NULL;
    const unsigned long major =
        strtoul(record_string(json_object_get(target, "versions"), "nvrtc", ""), &dot, 10);
    return 100 * major + (*dot == '.' ? strtoul(dot + 1, NULL, 10) : 0);
}

bool cuda_needs_nvrtc(const json_t *target, unsigned major, unsigned minor, Error *error) {
    const unsigned long version = nvrtc_version(target);
    return version == 0 || version >= 100 * major + minor ||
           error_set(error, ERROR_UNSUPPORTED, "needs CUDA %u.%u, and NVRTC is %lu.%lu", major,
                     minor, version / 100, version % 100);
}

bool cuda_needs_capability(const json_t *target, unsigned least, Error *error) {
    const unsigned has = (unsigned)target_limit(target, LIMIT_COMPUTE_CAPABILITY);
    return has >= least ||
           error_set(error, ERROR_UNSUPPORTED, "needs compute capability %u.%u, and this is %u.%u",
                     least / 10, least % 10, has / 10, has % 10);
}

static const char *architecture(const json_t *target) {
    return record_string(json_object_get(target, "capabilities"), "arch", "sm_75");
}

char *cuda_architecture(const json_t *target, const BuildOptions *build) {
    const bool suffix =
        build->this_architecture_only && !string_ends_with(architecture(target), "a");
    return string_printf("%s%s", architecture(target), suffix ? "a" : "");
}

bool cuda_nvrtc_flags(const json_t *target, const BuildOptions *build, StringList *flags,
                      Error *error) {
    char *arch = cuda_architecture(target, build);
    list_addf(flags, "--gpu-architecture=%s%s",
              build->assembler == ASSEMBLER_DEFAULT ? "sm" : "compute", arch + strlen("sm"));
    free(arch);
    if (cuda_tool(target, "include") != NULL) {
        list_addf(flags, "-I%s", cuda_tool(target, "include"));
        /* From CUDA 13 on its C++ library has a folder of its own. */
        list_addf(flags, "-I%s/cccl", cuda_tool(target, "include"));
    }
    if (nvrtc_version(target) < 1200) {
        list_add(flags, "--std=c++17"); /* for hex floats; later releases start there */
    }
    /* From 12.9 on NVRTC keeps a cache on disk, and 13.0's answers a --ftz=true build with the
     * --use_fast_math build of the same source. No result may depend on what ran before. */
    if (nvrtc_version(target) >= 1209) {
        list_add(flags, "--no-cache");
    }
    return backend_flags(DIALECT_CUDA, build, flags, error);
}

bool cuda_ptxas_words(const json_t *target, const BuildOptions *build, StringList *words,
                      Error *error) {
    if (cuda_tool(target, "ptxas") == NULL) {
        return error_set(error, ERROR_UNSUPPORTED,
                         "no ptxas was found; install the CUDA toolkit's, or give --ptxas");
    }
    list_add(words, cuda_tool(target, "ptxas"));
    char *arch = cuda_architecture(target, build);
    list_addf(words, "-arch=%s", arch);
    free(arch);
    if (build->unoptimized) {
        list_add(words, "-O0");
    }
    return true;
}

static void explain_ptxas(const json_t *target, const BuildOptions *build, const char *log,
                          Error *error) {
    const json_t *versions = json_object_get(target, "versions");
    const char *ptxas = record_string(versions, "ptxas", "of unknown version");
    if (strstr(log, "Unsupported .version") != NULL) {
        error_set(error, ERROR_UNSUPPORTED, "ptxas %s is too old for the PTX of %s %s", ptxas,
                  cuda_compiler_names[build->compiler],
                  record_string(versions,
                                build->compiler == COMPILER_DEFAULT
                                    ? "nvrtc"
                                    : cuda_compiler_names[build->compiler],
                                ""));
    } else if (strstr(log, "for option 'gpu-name'") != NULL) {
        error_set(error, ERROR_UNSUPPORTED, "ptxas %s does not know %s", ptxas,
                  architecture(target));
    } else {
        backend_build_failed(error, "ptxas", log);
    }
}

static bool assemble(const json_t *target, const BuildOptions *build, const char *ptx, Text *image,
                     Text *log, Error *error) {
    char *folder = folder_temporary(error);
    if (folder == NULL) {
        return false;
    }
    char *input = string_printf("%s/kernel.ptx", folder);
    char *output = string_printf("%s/kernel.cubin", folder);
    StringList words = {0};
    bool ok = cuda_ptxas_words(target, build, &words, error) &&
              file_write(input, ptx, strlen(ptx), error);
    list_add(&words, "-o");
    list_add(&words, output);
    list_add(&words, input);
    Text said = {0};
    int status = 0;
    ok = ok && process_run(&(Command){.arguments = &words, .output = &said, .errors = &said},
                           &status, error);
    text_append(log, text_string(&said));
    if (ok && (status != 0 || !file_read(output, SIZE_MAX - 1, image, error))) {
        explain_ptxas(target, build, text_string(&said), error);
        ok = false;
    }
    text_free(&said);
    list_free(&words);
    folder_remove(folder);
    free(output);
    free(input);
    free(folder);
    return ok;
}

static bool compile_with_nvrtc(const RtcFunctions *rtc, const json_t *target, const char *source,
                               const BuildOptions *build, Text *image, Text *log, Error *error) {
    if (rtc->compile == NULL) {
        return error_set(error, ERROR_UNSUPPORTED,
                         "no NVRTC was found; install the CUDA toolkit's, or give --nvrtc");
    }
    BuildOptions to_ptx = *build;
    to_ptx.assembler = ASSEMBLER_JIT;
    StringList flags = {0};
    StringList ptx_flags = {0};
    Text own_ptx = {0};
    Text *cubin = build->assembler == ASSEMBLER_DEFAULT ? image : NULL;
    Text *ptx = cubin != NULL ? &own_ptx : image;
    bool ok = cuda_nvrtc_flags(target, build, &flags, error) &&
              cuda_nvrtc_flags(target, &to_ptx, &ptx_flags, error);
    if (ok && (cubin != NULL || !recent_ptx_find(source, &ptx_flags, ptx))) {
        ok = rtc_compile(rtc, source, &flags, ptx, cubin, log, error);
        if (ok) {
            recent_ptx_keep(source, &ptx_flags, text_string(ptx));
        }
    }
    text_free(&own_ptx);
    list_free(&ptx_flags);
    list_free(&flags);
    return ok;
}

bool cuda_build_image(const RtcFunctions *rtc, const json_t *target, const char *source,
                      const BuildOptions *build, Text *image, Text *log, Error *error) {
    const bool apart = build->assembler == ASSEMBLER_PTXAS;
    Text ptx = {0};
    Text *compiled = apart ? &ptx : image;
    const bool ok = (build->compiler == COMPILER_DEFAULT
                         ? compile_with_nvrtc(rtc, target, source, build, compiled, log, error)
                         : cuda_compile_offline(target, source, build, compiled, log, error)) &&
                    (!apart || assemble(target, build, text_string(&ptx), image, log, error));
    text_free(&ptx);
    return ok;
}
