#ifndef ASSAY_LIBRARIES_PROBE_H
#define ASSAY_LIBRARIES_PROBE_H

/* The first step of a library's probe. */

#include "base/error.h"

#include <jansson.h>

typedef struct {
    const char *title;        /* "cuBLAS" */
    const char *symbol;       /* that any such library has */
    const char *const *files; /* to try where no path is given; ends with NULL */
    void *(*open)(const char *const *files, Error *error);
    const char *advice; /* where there is none */
} LibrarySearch;

/* Loads `path`, or with NULL the installed library, and sets the record's "path". A path that is
 * no such library is ERROR_USAGE. */
void *library_probe_file(const LibrarySearch *search, const char *path, json_t *record,
                         Error *error);
/* Sets the record's "versions" from a function such as cublasGetProperty(). */
void library_probe_property(void *library, const char *function, const char *name, json_t *record);
/* The number that follows `macro` in a header's text; 0 if there is none. */
unsigned long library_number_defined(const char *header, const char *macro);

#endif
