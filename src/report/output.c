#include "report/output.h"

#include "base/files.h"
#include "report/describe.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse(const char *path, Error *error) {
    return error_set(error, ERROR_SYSTEM, "cannot write '%s': %s", path, strerror(errno));
}

static bool write_stream(FILE *stream, const char *path, OutputWriter *writer, void *subject,
                         Error *error) {
    return writer(subject, stream, error) &&
           ((fflush(stream) == 0 && !ferror(stream)) || refuse(path, error));
}

static bool make_parent(const char *path, Error *error) {
    const char *slash = strrchr(path, '/');
    if (slash == NULL || slash == path) {
        return true;
    }
    char *parent = string_printf("%.*s", (int)(slash - path), path);
    const bool ok = folder_make(parent, error);
    free(parent);
    return ok;
}

static bool is_source(const Store *store, const char *path) {
    struct stat output;
    struct stat input;
    for (size_t i = 0; i < store->source_count && stat(path, &output) == 0; i++) {
        if (stat(store->sources[i].path, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino) {
            return true;
        }
    }
    return false;
}

bool output_may_write(const char *path, const Store *store, Error *error) {
    return !is_source(store, path) ||
           error_set(error, ERROR_USAGE, "'%s' is being read, so it cannot be written", path);
}

bool output_write_any(const char *path, OutputWriter *writer, void *subject, Error *error) {
    if (string_equal(path, "-")) {
        return write_stream(stdout, "standard output", writer, subject, error);
    }
    if (!make_parent(path, error)) {
        return false;
    }
    /* A device, pipe or link must be written through, not replaced. */
    struct stat status;
    const bool in_place = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    char *draft = in_place ? string_copy(path) : string_printf("%s.%d.part", path, (int)getpid());
    FILE *stream = fopen(draft, "we");
    bool ok =
        stream != NULL ? write_stream(stream, path, writer, subject, error) : refuse(path, error);
    if (stream != NULL && fclose(stream) != 0 && ok) {
        ok = refuse(path, error);
    }
    ok = ok && (in_place || rename(draft, path) == 0 || refuse(path, error));
    if (!ok && !in_place) {
        unlink(draft);
    }
    free(draft);
    return ok;
}

typedef struct {
    StoreWriter *writer;
    Store *store;
} StoreWriting;

static bool write_store(void *subject, FILE *stream, Error *error) {
    const StoreWriting *writing = subject;
    return writing->writer(writing->store, stream, error);
}

bool output_write(const char *path, StoreWriter *writer, Store *store, Error *error) {
    return output_may_write(path, store, error) &&
           output_write_any(path, write_store, &(StoreWriting){writer, store}, error);
}

static bool is_number(const char *field) {
    char *end = NULL;
    (void)strtod(field, &end);
    return *end == '\0';
}

void output_csv_field(FILE *stream, const char *field, char after) {
    Text text = {0};
    const char first = field[strspn(field, " \t\r\n")];
    if (first != '\0' && strchr("=+-@", first) != NULL && !is_number(field)) {
        text_append(&text, "'");
    }
    text_append_printable(&text, field);
    if (strpbrk(text_string(&text), ",;\"#") == NULL) {
        fputs(text_string(&text), stream);
    } else {
        fputc('"', stream);
        for (const char *c = text_string(&text); *c != '\0'; c++) {
            if (*c == '"') {
                fputc('"', stream);
            }
            fputc(*c, stream);
        }
        fputc('"', stream);
    }
    fputc(after, stream);
    text_free(&text);
}
