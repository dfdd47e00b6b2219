#include "libraries/hip_port.h"

#include "base/dynlib.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/suggest.h"
#include "libraries/library.h"
#include "libraries/locate.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

bool hip_port_is(const json_t *library) {
    return string_starts_with(record_string(library, "name", ""), "hip");
}

char *hip_port_rename(const char *source) {
    static const char *const names[][2] = {
        {"cufftXt.h", "hipfft/hipfftXt.h"},
        {"CUFFT_INVERSE", "HIPFFT_BACKWARD"},
        {"CUFFT_", "HIPFFT_"},
        {"cufft", "hipfft"},
        {"cusolverDn.h", "hipsolver/hipsolver.h"},
        {"cusolver", "hipsolver"},
        {"CUSOLVER_", "HIPSOLVER_"},
        {"CUBLAS_", "HIPSOLVER_"},
        {"syevjInfo_t", "hipsolverSyevjInfo_t"},
        {"gesvdjInfo_t", "hipsolverGesvdjInfo_t"},
        {"cudaDataType", "hipDataType"},
        {"CUDA_R_", "HIP_R_"},
        {"CUDA_C_", "HIP_C_"},
    };
    char *renamed = string_copy(source);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        g_auto(GStrv) pieces = g_strsplit(renamed, names[i][0], -1);
        free(renamed);
        renamed = g_strjoinv(names[i][1], pieces);
    }
    return renamed;
}

static void *open_installed(const char *name, const char *const *files, Error *error) {
    void *library = dynlib_open_any(files, error);
    const char *root = getenv("ROCM_PATH") != NULL ? getenv("ROCM_PATH") : "/opt/rocm";
    char *file = library == NULL && folder_exists(root) ? library_locate(root, files, error) : NULL;
    library = file != NULL ? dynlib_open(file, error) : library;
    if (library == NULL) {
        error_set(error, ERROR_UNSUPPORTED, "no lib%s: install ROCm's, or give --lib %s=PATH", name,
                  name);
    }
    free(file);
    return library;
}

void *hip_port_probe(const char *name, const char *path, const char *const *files, json_t *record,
                     Error *error) {
    if (path != NULL && strchr(path, '/') != NULL && !file_exists(path) && !folder_exists(path)) {
        suggest_path(error, name, path);
        return NULL;
    }
    void *library =
        path != NULL ? library_open(path, files, error) : open_installed(name, files, error);
    if (library != NULL) {
        char *twin = string_printf("cu%s", name + strlen("hip"));
        json_object_set_new(record, "versions", json_object());
        record_set_string(record, "path", dynlib_path(library));
        record_set_string(record, "api",
                          library_note_underneath(record, dynlib_path(library), twin) ? "cuda"
                                                                                      : "hip");
        free(twin);
    }
    return library;
}

void hip_port_finish_draft(const json_t *library, size_t first, Draft *draft) {
    for (size_t i = first; i < draft->texts.count; i++) {
        char *renamed = hip_port_rename(draft->texts.items[i]);
        free(draft->texts.items[i]);
        draft->texts.items[i] = renamed;
    }
    list_addf(&draft->flags, "-D__HIP_PLATFORM_%s__",
              string_equal(record_string(library, "api", ""), "cuda") ? "NVIDIA" : "AMD");
}
