#ifndef ASSAY_LIBRARIES_LOCATE_H
#define ASSAY_LIBRARIES_LOCATE_H

#include "base/error.h"

/* The file that the PATH of --lib NAME=PATH stands for: PATH itself, or one of `files` in that
 * folder or installation prefix. `files` are globs, the preferred first, and end with NULL.
 * ERROR_USAGE if a folder has none. The caller frees the path. */
char *library_locate(const char *path, const char *const *files, Error *error);
/* Loads that file; with no path, the first of `files` that the loader finds. */
void *library_open(const char *path, const char *const *files, Error *error);

#endif
