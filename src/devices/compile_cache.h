#ifndef ASSAY_DEVICES_COMPILE_CACHE_H
#define ASSAY_DEVICES_COMPILE_CACHE_H

/* Runs a compiler that is a program of its own, and keeps its output in $XDG_CACHE_HOME/assay. */

#include "base/text.h"

typedef struct {
    const char *cache;       /* the folder's name */
    const char *title;       /* the compiler, for messages */
    const StringList *words; /* the command, which reads `input` and writes `output` */
    const char *input, *output;
    const char *source;
    const char *versions;  /* of whatever else the output depends on */
    const char *key_macro; /* if not NULL, it is defined as a number that no other output has */
    bool fresh;            /* the source includes the user's files, so no copy can be trusted */
} Compilation;

/* The path of the output, which is built unless the cache has a sound copy. ERROR_BUILD leaves the
 * compiler's words in `log`. Workers that want the same output wait for the one that builds it.
 * The caller frees the path. */
char *compile_cached(const Compilation *compilation, Text *log, Error *error);

/* What a program prints for `arguments`. It is asked once, and lasts as long as the process. */
const char *compiler_answer(const char *program, const char *arguments);

/* A receipt is a small file with a cached file's checksum and the key that it was made for. */
bool receipt_write(const char *path, const char *receipt, uint64_t key, Error *error);
bool receipt_holds(const char *path, const char *receipt, uint64_t key);

#endif
