#include "libraries/probe.h"

#include "base/dynlib.h"
#include "base/files.h"
#include "base/record.h"
#include "base/suggest.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

void *library_probe_file(const LibrarySearch *search, const char *path, json_t *record,
                         Error *error) {
    if (path != NULL && strchr(path, '/') != NULL && !file_exists(path)) {
        suggest_path(error, "library", path);
        return NULL;
    }
    void *library = path != NULL ? dynlib_open(path, error) : search->open(search->files, error);
    if (library != NULL && dlsym(library, search->symbol) != NULL) {
        record_set_string(record, "path", dynlib_path(library));
        return library;
    }
    if (path == NULL) {
        error_set(error, ERROR_UNSUPPORTED, "no %s: %s", search->title, search->advice);
        return NULL;
    }
    if (library != NULL) {
        error_set(error, ERROR_USAGE, "it has no %s", search->symbol);
    }
    error->kind = ERROR_USAGE;
    error_prefix(error, "%s is no %s", path, search->title);
    return NULL;
}

void library_probe_property(void *library, const char *function, const char *name, json_t *record) {
    int (*get_property)(int, int *) = NULL;
    int parts[3] = {0}; /* MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL */
    dynlib_bind(library, &(Symbol){function, &get_property, true}, 1, &(Error){0});
    for (int i = 0; get_property != NULL && i < 3; i++) {
        get_property(i, &parts[i]);
    }
    json_object_update_missing_new(record, json_pack("{s:{}}", "versions"));
    record_printf(json_object_get(record, "versions"), name, "%d.%d.%d", parts[0], parts[1],
                  parts[2]);
}

unsigned long library_number_defined(const char *header, const char *macro) {
    const char *at = strstr(header, macro);
    return at != NULL ? strtoul(at + strlen(macro), NULL, 10) : 0;
}
