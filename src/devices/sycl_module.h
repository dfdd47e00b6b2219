#ifndef ASSAY_DEVICES_SYCL_MODULE_H
#define ASSAY_DEVICES_SYCL_MODULE_H

/* SYCL is C++ source, so what uses it is built by the user's compiler into a module with a C
 * interface. Modules are kept in $XDG_CACHE_HOME/assay/sycl. */

#include "base/text.h"

#include <jansson.h>

/* --sycl-cxx, or icpx or acpp where they are usually found; safe in the parent. NULL, with what to
 * install. The caller frees it. A SYCL target has its own as stack.compiler. */
char *sycl_find_compiler(const json_t *options, Error *error);
/* The folder above the compiler's bin. The caller frees it. */
char *sycl_prefix(const char *compiler);
/* What it prints of its own version. It lasts as long as the process. */
const char *sycl_compiler_banner(const char *compiler);
bool sycl_is_adaptivecpp(const char *compiler);
/* The compiler and the flags that every build needs: SYCL on, fast math off, its libraries found
 * at run time. */
void sycl_compiler_words(const char *compiler, StringList *words);

/* The words of --sycl-flags. ERROR_USAGE if a quote is left open. */
bool sycl_given_flags(const json_t *stack, StringList *flags, Error *error);
/* What a module with kernels for this target needs: the flags for its GPU, then the user's. */
void sycl_target_flags(const json_t *target, StringList *flags);

/* In a worker: the path of `source` as a library, by compile_cached(). `flags` follow the source
 * on the command line, so they may name libraries. MODULE_ID is defined as a number that differs
 * from module to module. */
char *sycl_module_build(const char *compiler, const char *source, const StringList *flags,
                        Text *log, Error *error);
/* The same, loaded for dynlib_bind(). */
void *sycl_module_load(const char *compiler, const char *source, const StringList *flags, Text *log,
                       Error *error);

#endif
