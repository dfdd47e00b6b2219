#ifndef ASSAY_LIBRARIES_LIBRARY_H
#define ASSAY_LIBRARIES_LIBRARY_H

/* A library under test. docs/results.md describes the library record. */

#include "base/text.h"

#include <jansson.h>

typedef struct FftProvider FftProvider;
typedef struct SolverProvider SolverProvider;
typedef struct BlasProvider BlasProvider;

typedef struct {
    const char *name;    /* as in --lib */
    const char *apis[3]; /* the device APIs that it runs on; ends with NULL */
    const char *wraps;   /* for a wrapper: the libraries that may lie under it, parted by spaces */

    /* In the parent, so it loads no vendor code: the paths to probe when the user gives none.
     * NULL means one probe, with a NULL path. */
    void (*find)(const json_t *options, StringList *paths);
    /* In a worker with no device open: loads the library and sets "path" and "versions" in
     * `record`, with "flavour" where one name covers several makes ("openblas") and "environment"
     * where its workers need one. The error says in one line what is wrong or what to install. */
    bool (*probe)(const char *path, const json_t *options, json_t *record, Error *error);

    const FftProvider *fft;       /* or NULL */
    const SolverProvider *solver; /* or NULL */
    const BlasProvider *blas;     /* or NULL */
} Library;

extern const Library *const libraries[]; /* ends with NULL */
const Library *library_named(const char *name);
bool library_runs_on(const Library *library, const char *api);
/* The same for one installation, which may have been built for one of them. */
bool library_record_runs_on(const json_t *record, const char *api);

/* For a wrapper's probe: if the file `wrapper` is linked with the library `name`, adds that to the
 * record's "underneath" and "versions". */
bool library_note_underneath(json_t *record, const char *wrapper, const char *name);

#endif
