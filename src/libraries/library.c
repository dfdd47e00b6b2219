#include "libraries/library.h"

#include "base/process.h"
#include "base/record.h"
#include "libraries/blas/provider.h"
#include "libraries/fft/libraries.h"
#include "libraries/onemkl/onemkl.h"
#include "libraries/solver/cusolver.h"
#include "libraries/solver/lapack.h"

#include <stdlib.h>
#include <string.h>

const Library *const libraries[] = {
    &clfft_library,     &vkfft_library,
    &cufft_library,     &fftw_library,
    &lapack_library,    &cusolver_library,
    &onemkl_library,    &blas_library,
    &cublas_library,    &cublaslt_library,
    &clblast_library,   &hipfft_library,
    &hipsolver_library, NULL,
};

const Library *library_named(const char *name) {
    const Library *const *library = libraries;
    while (*library != NULL && !string_equal((*library)->name, name)) {
        library++;
    }
    return *library;
}

bool library_runs_on(const Library *library, const char *api) {
    for (const char *const *name = library->apis; *name != NULL; name++) {
        if (string_equal(*name, api)) {
            return true;
        }
    }
    return false;
}

bool library_record_runs_on(const json_t *record, const char *api) {
    return library_runs_on(library_named(record_string(record, "name", "")), api) &&
           string_equal(record_string(record, "api", api), api);
}

/* The loader is asked, since a wrapper may not load without a runtime of its own. */
bool library_note_underneath(json_t *record, const char *wrapper, const char *name) {
    StringList words = {0};
    Text listing = {0};
    Error ignored;
    list_add(&words, "ldd");
    list_add(&words, wrapper);
    process_run(&(Command){.arguments = &words, .output = &listing, .errors = &listing}, &(int){0},
                &ignored);
    char *file = string_printf("\tlib%s.so", name);
    const char *line = strstr(text_string(&listing), file);
    const char *start = line != NULL ? line + strcspn(line, "/\n") : "";
    const char *end = *start == '/' ? strstr(start, " (0x") : NULL;
    char *path = string_printf("%.*s", end != NULL ? (int)(end - start) : 0, start);
    json_t *below = json_object();
    const bool found = end != NULL && library_named(name)->probe(path, NULL, below, &ignored);
    if (found) {
        json_object_update(json_object_get(record, "versions"), json_object_get(below, "versions"));
        json_object_update_missing_new(record, json_pack("{s:{}}", "underneath"));
        record_set_string(json_object_get(record, "underneath"), name, path);
    }
    json_decref(below);
    free(path);
    free(file);
    text_free(&listing);
    list_free(&words);
    return found;
}
