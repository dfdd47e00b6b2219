#include "libraries/locate.h"

#include "base/dynlib.h"
#include "base/files.h"
#include "base/memory.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

/* Debian keeps each make of a library in a folder of its own, and CUDA each target's files. */
static const char *const folders[] = {"",
                                      "lib/",
                                      "lib64/",
                                      "lib/*-linux-gnu/",
                                      "lib/intel64/",
                                      "targets/*/lib/",
                                      "lib/*-linux-gnu/*/"};

static char *first_match(const char *root, const char *folder, const char *file) {
    Text pattern = {0};
    for (const char *c = root; *c != '\0'; c++) {
        text_printf(&pattern, "%s%c", strchr("*?[\\", *c) != NULL ? "\\" : "", *c);
    }
    text_printf(&pattern, "%s%s%s", string_ends_with(root, "/") ? "" : "/", folder, file);
    glob_t matches = {0};
    glob(pattern.data, 0, NULL, &matches);
    char *found = NULL;
    for (size_t i = 0; found == NULL && i < matches.gl_pathc; i++) {
        found = file_exists(matches.gl_pathv[i]) ? string_copy(matches.gl_pathv[i]) : NULL;
    }
    globfree(&matches);
    text_free(&pattern);
    return found;
}

char *library_locate(const char *path, const char *const *files, Error *error) {
    if (!folder_exists(path)) {
        return string_copy(path);
    }
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        for (const char *const *file = files; *file != NULL; file++) {
            char *found = first_match(path, folders[i], *file);
            if (found != NULL) {
                return found;
            }
        }
    }
    Text names = {0};
    for (const char *const *file = files; *file != NULL; file++) {
        text_printf(&names, "%s%s", file == files ? "" : file[1] != NULL ? ", " : " or ", *file);
    }
    error_set(error, ERROR_USAGE, "%s holds no %s, nor do its lib folders", path,
              text_string(&names));
    text_free(&names);
    return NULL;
}

void *library_open(const char *path, const char *const *files, Error *error) {
    if (path == NULL) {
        return dynlib_open_any(files, error);
    }
    char *file = library_locate(path, files, error);
    void *library = file != NULL ? dynlib_open(file, error) : NULL;
    free(file);
    return library;
}
