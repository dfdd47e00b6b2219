/* Finding an installation, and building against it. */

#include "libraries/onemkl/onemkl.h"

#include "base/dynlib.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/record.h"
#include "base/suggest.h"
#include "devices/backend.h"
#include "devices/sycl_module.h"
#include "libraries/probe.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char packages[] =
    "Intel's oneMKL (from PyPI: onemkl-sycl-lapack, onemkl-sycl-dft, "
    "onemkl-sycl-blas, onemkl-sycl-include, mkl-include and mkl, of the compiler's release)";

/* PyPI's packages have no links without a version, so libraries go by their whole path. */
static char *find_library(const char *prefix, const char *name) {
    return backend_glob("%s/{lib,lib64,lib/intel64}/lib%s.so{,.[0-9]*}", prefix, name);
}

/* The file that stands for an installation, or NULL if there is none under `prefix`. */
static char *find_main_library(const char *prefix) {
    return find_library(prefix, "{onemath,mkl_sycl_lapack,mkl_sycl_dft}");
}

static void find(const json_t *options, StringList *paths) {
    static const char *const variables[] = {"MKLROOT", "CONDA_PREFIX", "VIRTUAL_ENV"};
    StringList prefixes = {0};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (getenv(variables[i]) != NULL) {
            list_add(&prefixes, getenv(variables[i]));
        }
    }
    Error ignored;
    char *compiler = sycl_find_compiler(options, &ignored);
    if (compiler != NULL) {
        char *prefix = sycl_prefix(compiler);
        list_add(&prefixes, prefix);
        list_addf(&prefixes, "%s/../../mkl/latest", prefix);
        free(prefix);
    }
    list_split(&prefixes, "/opt/intel/oneapi/mkl/latest /usr/local", " ");
    for (size_t i = 0; i < prefixes.count && paths->count == 0; i++) {
        char *library = find_main_library(prefixes.items[i]);
        if (library != NULL) {
            list_add(paths, prefixes.items[i]);
        }
        free(library);
    }
    if (paths->count == 0) {
        list_add(paths, ""); /* so that the probe says what to install */
    }
    free(compiler);
    list_free(&prefixes);
}

/* The user may name the installation, its folder of libraries, or a library in that. */
static char *prefix_of(const char *path) {
    char *prefix = realpath(path, NULL);
    while (prefix != NULL) {
        char *library = find_main_library(prefix);
        const bool found = library != NULL;
        free(library);
        char *last = strrchr(prefix, '/');
        if (found) {
            return prefix;
        }
        if (last == NULL || !(string_starts_with(last, "/lib") || string_equal(last, "/intel64"))) {
            break;
        }
        *last = '\0';
    }
    free(prefix);
    return NULL;
}

static bool describe_intel(const char *prefix, json_t *record, Error *error) {
    Text header = {0};
    char *version = string_printf("%s/include/mkl_version.h", prefix);
    char *interface = string_printf("%s/include/oneapi/mkl/types.hpp", prefix);
    const bool ok = (file_exists(interface) && file_read(version, 1 << 20, &header, error)) ||
                    error_set(error, ERROR_UNSUPPORTED,
                              "%s/include lacks oneMKL's headers; install %s", prefix, packages);
    if (ok) {
        record_printf(json_object_get(record, "versions"), "onemkl", "%lu.%lu",
                      library_number_defined(text_string(&header), "#define __INTEL_MKL__"),
                      library_number_defined(text_string(&header), "#define __INTEL_MKL_UPDATE__"));
        record_set_string(record, "wraps", "lapack:mkl fftw:mkl");
    }
    char *underneath = find_library(prefix, "mkl_rt");
    if (underneath != NULL) {
        json_object_set_new(record, "underneath",
                            json_pack("{s:o,s:o}", "lapack", record_text(underneath), "fftw",
                                      record_text(underneath)));
    }
    free(underneath);
    text_free(&header);
    free(version);
    free(interface);
    return ok;
}

static bool describe_onemath(const char *prefix, json_t *record, Error *error) {
    char *interface = string_printf("%s/include/oneapi/math.hpp", prefix);
    char *config = backend_glob("%s/lib*/cmake/oneMath/oneMathConfigVersion.cmake", prefix);
    const bool ok =
        file_exists(interface) ||
        error_set(error, ERROR_UNSUPPORTED, "%s is missing; install oneMath's headers", interface);
    Text text = {0};
    Error ignored;
    if (config != NULL && file_read(config, 1 << 20, &text, &ignored)) {
        backend_version(record, "onemath", text_string(&text), "set(PACKAGE_VERSION \"");
    }
    record_set_string(record, "flavour", "onemath");
    static const char *const back_ends[][2] = {{"onemath_lapack_cusolver", "cusolver"},
                                               {"onemath_dft_cufft", "cufft"}};
    for (size_t i = 0; i < COUNT_OF(back_ends); i++) {
        char *back_end = find_library(prefix, back_ends[i][0]);
        if (back_end != NULL) {
            library_note_underneath(record, back_end, back_ends[i][1]);
        }
        free(back_end);
    }
    text_free(&text);
    free(config);
    free(interface);
    return ok;
}

/* Nothing is loaded here: the libraries need the SYCL runtime of a target's compiler. */
static bool probe(const char *path, const json_t *options, json_t *record, Error *error) {
    if (path == NULL || *path == '\0') {
        return error_set(
            error, ERROR_UNSUPPORTED,
            "no oneMKL; install %s or oneMath, and set MKLROOT or give --lib onemkl=PATH",
            packages);
    }
    if (!file_exists(path) && !folder_exists(path)) {
        return suggest_path(error, "oneMKL", path);
    }
    char *prefix = prefix_of(path);
    if (prefix == NULL) {
        return error_set(error, ERROR_USAGE,
                         "%s is no oneMKL: it has no lib/libmkl_sycl_lapack.so, "
                         "lib/libmkl_sycl_dft.so or lib/libonemath.so",
                         path);
    }
    char *library = find_main_library(prefix);
    char *compiler = sycl_find_compiler(options, error);
    record_set_string(record, "path", library);
    record_set_string(record, "prefix", prefix);
    json_object_set_new(record, "versions", json_object());
    const bool is_onemath = strstr(strrchr(library, '/'), "onemath") != NULL;
    const bool ok =
        compiler != NULL && (is_onemath ? describe_onemath : describe_intel)(prefix, record, error);
    if (ok) {
        record_set_string(record, "compiler", compiler);
    }
    free(compiler);
    free(library);
    free(prefix);
    return ok;
}

/* Appends what follows the source on the compiler's command line. */
static bool add_flags(const json_t *library, const char *domain, StringList *flags, Error *error) {
    const char *prefix = record_string(library, "prefix", "");
    const bool is_onemath = string_equal(record_string(library, "flavour", ""), "onemath");
    char *folder = backend_folder_of(record_string(library, "path", ""));
    list_add(flags, is_onemath ? "-DONEMATH" : "-DMKL_ILP64");
    list_addf(flags, "-I%s/include", prefix);
    list_addf(flags, "-Wl,--enable-new-dtags,-rpath,%s", folder);
    list_add(flags, "-Wl,--no-as-needed"); /* MKL's layers do not name each other */
    free(folder);

    char *layers = string_printf("mkl_sycl_%s%s mkl_intel_ilp64 mkl_sequential mkl_core", domain,
                                 string_equal(domain, "lapack") ? " mkl_sycl_blas" : "");
    StringList names = {0};
    list_split(&names, is_onemath ? "onemath" : layers, " ");
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        char *file = find_library(prefix, names.items[i]);
        ok = file != NULL || error_set(error, ERROR_UNSUPPORTED, "%s has no lib%s.so; install %s",
                                       prefix, names.items[i], packages);
        if (ok) {
            list_add(flags, file);
        }
        free(file);
    }
    list_free(&names);
    free(layers);
    return ok;
}

bool onemkl_load(const Device *device, const json_t *library, const char *domain,
                 const char *source, OnemklModule *module, Error *error) {
    const char *compiler = record_string(json_object_get(device->target, "stack"), "compiler", "");
    struct stat status = {0};
    stat(record_string(library, "path", ""), &status);
    /* The module has no kernel, so the device compiler has nothing to read. The library's size and
     * time make an upgrade in place miss the cache. */
    char *whole = string_printf("// %lld %lld\n#ifndef __SYCL_DEVICE_ONLY__\n%s#endif\n",
                                (long long)status.st_size, (long long)status.st_mtime, source);
    StringList flags = {0};
    Text log = {0};
    list_add(&flags, "-O0");
    bool ok = add_flags(library, domain, &flags, error) &&
              sycl_given_flags(json_object_get(device->target, "stack"), &flags, error);
    if (ok) {
        module->library = sycl_module_load(compiler, whole, &flags, &log, error);
        ok = module->library != NULL;
        if (!ok && error->kind != ERROR_SYSTEM) {
            error->kind = ERROR_UNSUPPORTED;
            error_prefix(error, "this oneMKL does not go with %s, whose release it must match",
                         compiler);
        }
    }
    text_free(&log);
    list_free(&flags);
    free(whole);
    return ok && dynlib_bind(module->library,
                             &(Symbol){"assay_onemkl_message", &module->message, false}, 1, error);
}

bool onemkl_check(const OnemklModule *module, int outcome, const char *doing, Error *error) {
    static const ErrorKind kinds[] = {ERROR_NONE, ERROR_UNSUPPORTED, ERROR_DEVICE};
    parallel_reset_float_mode();
    return outcome == 0 ||
           error_set(error, kinds[outcome], "%s threw: %s", doing, module->message());
}

void onemkl_add_parts(Text *source, const char *names) {
    StringList parts = {0};
    list_split(&parts, names, " ");
    for (size_t i = 0; i < parts.count; i++) {
        char *path = string_printf("resources/onemkl/%s.hpp", parts.items[i]);
        text_append(source, embedded_text(path));
        free(path);
    }
    list_free(&parts);
}

void onemkl_add_library(const json_t *library, const char *domain, Draft *draft) {
    char *path = string_printf("onemkl/%s.hpp", domain);
    draft_define(draft, "ONEMATH", string_equal(record_string(library, "flavour", ""), "onemath"));
    draft_template(draft, "onemkl/common.hpp");
    draft_template(draft, path);
    free(path);
    Error ignored;
    sycl_compiler_words(record_string(library, "compiler", "icpx"), &draft->compiler);
    list_add(&draft->compiler, "-O0");
    add_flags(library, domain, &draft->flags, &ignored);
    /* oneMKL would bring in the system's OpenCL loader, which may not know the compiler's driver.
     */
    char *prefix = sycl_prefix(draft->compiler.items[0]);
    char *loader = find_library(prefix, "OpenCL");
    if (loader != NULL) {
        list_add(&draft->flags, loader);
    }
    free(loader);
    free(prefix);
}

const Library onemkl_library = {
    .name = "onemkl",
    .apis = {"sycl"},
    .wraps = "lapack:mkl fftw:mkl cusolver cufft", /* the last two under oneMath alone */
    .find = find,
    .probe = probe,
    .fft = &onemkl_fft,
    .solver = &onemkl_solver,
};
