#ifndef ASSAY_BASE_FILES_H
#define ASSAY_BASE_FILES_H

#include "base/text.h"

/* Appends a whole file. A missing file, or one above `limit` bytes, is ERROR_USAGE. */
bool file_read(const char *path, size_t limit, Text *content, Error *error);
/* Replaces the file in one step, so that a reader never sees half of it. */
bool file_write(const char *path, const void *bytes, size_t count, Error *error);
/* Writes all of `bytes` to a descriptor; on failure errno tells why. */
bool file_write_all(int descriptor, const void *bytes, size_t count);
bool file_exists(const char *path);

bool folder_exists(const char *path);
bool folder_make(const char *path, Error *error); /* with its parents */
void folder_remove(const char *path);             /* with all that is in it */
/* A new empty folder under $TMPDIR. A worker's $TMPDIR goes when the run ends. */
char *folder_temporary(Error *error);
/* What the workers of a run share; NULL outside one. Ask once before there are other threads: a
 * driver that loads may change the environment. */
const char *folder_of_run(void);
/* $XDG_CACHE_HOME/assay/NAME, made if need be. */
char *folder_cache(const char *name, Error *error);

/* The running program's file. The caller frees it. */
char *path_of_program(void);
/* A program on $PATH, or NULL. The caller frees it. */
char *path_find_program(const char *name);

#endif
