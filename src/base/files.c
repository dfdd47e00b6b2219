#include "base/files.h"

#include "base/suggest.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *variable(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value != NULL && *value != '\0' ? value : fallback;
}

bool file_read(const char *path, size_t limit, Text *content, Error *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return suggest_path(error, "cannot read", path);
    }
    char chunk[65536];
    size_t total = 0;
    ssize_t count = 0;
    while (total <= limit && (count = read(descriptor, chunk, sizeof chunk)) > 0) {
        text_append_bytes(content, chunk, (size_t)count);
        total += (size_t)count;
    }
    const int cause = errno;
    close(descriptor);
    if (count < 0) {
        return error_set(error, ERROR_USAGE, "cannot read '%s': %s", path, strerror(cause));
    }
    return total <= limit ||
           error_set(error, ERROR_USAGE, "'%s' is larger than the limit of %zu bytes", path, limit);
}

bool file_write_all(int descriptor, const void *bytes, size_t count) {
    for (const char *rest = bytes; count > 0;) {
        const ssize_t written = write(descriptor, rest, count);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        if (written > 0) {
            rest += written;
            count -= (size_t)written;
        }
    }
    return true;
}

bool file_write(const char *path, const void *bytes, size_t count, Error *error) {
    /* A device, pipe or link such as /dev/stdout must be written through, not replaced. */
    struct stat status;
    const bool in_place = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    char *draft = in_place ? string_copy(path) : string_printf("%s.%d.part", path, (int)gettid());
    const int descriptor = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool ok = descriptor >= 0 && file_write_all(descriptor, bytes, count);
    ok = (descriptor < 0 || close(descriptor) == 0) && ok;
    ok = ok && (in_place || rename(draft, path) == 0);
    if (!ok) {
        error_set(error, ERROR_SYSTEM, "cannot write '%s': %s", path, strerror(errno));
        if (!in_place) {
            unlink(draft);
        }
    }
    free(draft);
    return ok;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool folder_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_make(const char *path, Error *error) {
    char *partial = string_printf("%s/", path);
    int cause = ENOTDIR;
    for (char *slash = strchr(partial + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(partial, 0777) != 0 && errno != EEXIST) {
            cause = errno;
            break;
        }
        *slash = '/';
    }
    free(partial);
    return folder_exists(path) ||
           error_set(error, ERROR_SYSTEM, "cannot make the folder '%s': %s", path, strerror(cause));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

char *folder_temporary(Error *error) {
    const char *parent = variable("TMPDIR", "/tmp");
    char *path = string_printf("%s/assay-XXXXXX", parent);
    if (mkdtemp(path) == NULL) {
        error_set(error, ERROR_SYSTEM, "cannot make a folder in '%s': %s", parent, strerror(errno));
        free(path);
        return NULL;
    }
    return path;
}

char *folder_cache(const char *name, Error *error) {
    const char *cache = variable("XDG_CACHE_HOME", NULL);
    char *path = cache != NULL
                     ? string_printf("%s/assay/%s", cache, name)
                     : string_printf("%s/.cache/assay/%s", variable("HOME", "/tmp"), name);
    if (!folder_make(path, error)) {
        free(path);
        return NULL;
    }
    return path;
}

char *path_of_program(void) {
    char *path = realpath("/proc/self/exe", NULL);
    return path != NULL ? path : string_copy("/proc/self/exe");
}

char *path_find_program(const char *name) {
    if (strchr(name, '/') != NULL) {
        return access(name, X_OK) == 0 ? string_copy(name) : NULL;
    }
    StringList folders = {0};
    list_split(&folders, variable("PATH", "/usr/bin:/bin"), ":");
    char *found = NULL;
    for (size_t i = 0; found == NULL && i < folders.count; i++) {
        found = string_printf("%s/%s", *folders.items[i] ? folders.items[i] : ".", name);
        if (access(found, X_OK) != 0 || folder_exists(found)) {
            free(found);
            found = NULL;
        }
    }
    list_free(&folders);
    return found;
}

const char *folder_of_run(void) {
    static char *folder;
    if (folder == NULL) {
        const char *value = getenv("ASSAY_SCRATCH");
        folder = value != NULL ? string_copy(value) : NULL;
    }
    return folder;
}
