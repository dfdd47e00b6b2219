#include "report/baseline.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/suggest.h"
#include "base/table.h"
#include "report/condition.h"
#include "suites/all.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    CASE,
    STATUS,
    WHEN,
    ERROR,
    LINK,
    TARGET,
    LIBRARY,
    KIND,
    FAILURES,
    SAMPLE,
    NOTE,
    SECONDS,
    SHAPE
};
enum { MOST_WARNINGS = 3, LONGEST_PATTERN = 256 };

const char baseline_columns[] = "case,status,when,error,link,target,library,kind,failures,sample";

static const TableFormat format = {
    .columns = "case|name|test|test_name|case_name|pattern status|result|expected|expectation "
               "when|condition error|max_ulp|ratio link|url target library kind failures sample "
               "note|notes|comment|remarks seconds|duration shape",
    .required = 2,
};

static char *lower_case(const char *string) {
    char *lower = string_copy(string);
    for (char *c = lower; *c != '\0'; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    return lower;
}

static bool is_glob(const char *pattern) {
    return strpbrk(pattern, "*?[") != NULL;
}

/* As on the command line, a bare suite or function stands for what is under it. A name that is
 * not ours is kept, since a baseline may be shared with other versions and other tools. */
static char *read_pattern(Baseline *baseline, const TableRow *row) {
    char *typed = lower_case(row->fields[CASE]);
    if (is_glob(typed)) {
        return typed;
    }
    char *unoptimized = strstr(typed, ".o0");
    if (unoptimized != NULL) {
        unoptimized[1] = 'O';
    }
    Text name = {0};
    Error problem;
    if (!suite_canonical(typed, &name, &problem)) {
        const bool bare = suite_of(typed) != NULL && strchr(typed, '.') == strrchr(typed, '.');
        text_clear(&name);
        text_printf(&name, "%s%s", typed, bare ? ".*" : "");
        if (!bare && baseline->warnings.count < MOST_WARNINGS) {
            list_addf(&baseline->warnings, "%s:%zu: %s", row->file, row->line, problem.message);
        }
    }
    char *pattern = lower_case(text_string(&name));
    text_free(&name);
    free(typed);
    return pattern;
}

static bool read_status(const char *word, Status *status, Error *error) {
    /* deqp-runner writes what it saw in brackets, and once had two more words. */
    static const char improvement[] = "UnexpectedImprovement(";
    const size_t skipped =
        strncasecmp(word, improvement, strlen(improvement)) == 0 ? strlen(improvement) : 0;
    char *seen = string_printf("%.*s", (int)strcspn(word + skipped, ")"), word + skipped);
    *status = strcasecmp(seen, "UnexpectedPass") == 0 ? STATUS_PASS
              : strcasecmp(seen, "Missing") == 0      ? STATUS_CRASH
                                                      : status_from_name(seen);
    free(seen);
    return *status != STATUS_COUNT ||
           suggest_unknown_among(error, "status", word,
                                 "Pass Fail Warn Skip Crash Timeout Flake ExpectedFail KnownFlake");
}

static bool read_size(const char *field, const char *what, double *size, Error *error) {
    *size = NAN;
    if (*field != '\0' && strchr("<>=!", *field) != NULL) {
        return error_set(error, ERROR_USAGE,
                         "'%.60s' stands where the %s belongs; put a condition that holds a comma "
                         "in double quotes",
                         field, what);
    }
    return *field == '\0' || table_number(field, what, size, error);
}

/* deqp-runner's third field is the time that the test took. */
static bool is_duration(const char *field) {
    return isdigit((unsigned char)*field) && field[strspn(field, "0123456789.,e-")] == '\0';
}

static bool same_size(double left, double right) {
    return left == right || (isnan(left) && isnan(right));
}

static bool check_against_earlier(const Baseline *baseline, const BaselineRow *row, Error *error) {
    for (size_t at = row->previous; at > 0; at = baseline->rows[at - 1].previous) {
        const BaselineRow *other = &baseline->rows[at - 1];
        const bool other_kind =
            *other->kind != '\0' && *row->kind != '\0' && strcasecmp(other->kind, row->kind) != 0;
        if (string_equal(other->file, row->file) && strcasecmp(other->when, row->when) == 0 &&
            strcasecmp(other->target, row->target) == 0 &&
            strcasecmp(other->library, row->library) == 0 &&
            strcasecmp(other->shape, row->shape) == 0 && !other_kind) {
            return (other->status == row->status && same_size(other->error, row->error)) ||
                   error_set(error, ERROR_USAGE,
                             "'%s' is listed in another way on line %zu, as %s; keep one row",
                             row->pattern, other->line, status_name(other->status));
        }
    }
    return true;
}

static void index_last_row(Baseline *baseline) {
    BaselineRow *row = &baseline->rows[baseline->count - 1];
    if (baseline->last_of_pattern == NULL) {
        baseline->last_of_pattern = json_object();
    }
    row->previous = record_count(baseline->last_of_pattern, row->pattern, 0);
    record_set_count(baseline->last_of_pattern, row->pattern, baseline->count);
    if (is_glob(row->pattern)) {
        baseline->globs[baseline->glob_count++] = baseline->count - 1;
    }
}

static bool add_row(void *context, const TableRow *source, Error *error) {
    Baseline *baseline = context;
    const char *const *fields = source->fields;
    const char *when = is_duration(fields[WHEN]) ? "" : fields[WHEN];
    if (strlen(fields[CASE]) > LONGEST_PATTERN) {
        return error_set(error, ERROR_USAGE, "the name is longer than the limit of %d bytes",
                         LONGEST_PATTERN);
    }
    BaselineRow row = {.line = source->line};
    if (!read_status(fields[STATUS], &row.status, error) || !condition_check(when, error) ||
        !read_size(fields[ERROR], "error", &row.error, error) ||
        !table_check_whole(source, LINK, error) ||
        !read_size(fields[FAILURES], "count of failures", &row.failures, error)) {
        return false;
    }
    if (fields[FAILURES][strspn(fields[FAILURES], "0123456789")] != '\0') {
        return error_set(error, ERROR_USAGE, "the count of failures '%.60s' is not digits alone",
                         fields[FAILURES]);
    }
    row.pattern = read_pattern(baseline, source);
    row.file = string_copy(source->file);
    row.when = string_copy(when);
    row.link = string_copy(fields[LINK]);
    row.target = string_copy(fields[TARGET]);
    row.library = string_copy(fields[LIBRARY]);
    row.kind = string_copy(fields[KIND]);
    row.sample = string_copy(fields[SAMPLE]);
    row.note = string_copy(fields[NOTE]);
    row.shape = string_copy(fields[SHAPE]);
    if (baseline->count == baseline->capacity) {
        baseline->capacity = 2 * baseline->capacity + 16;
        baseline->rows = memory_resize(baseline->rows, baseline->capacity, sizeof row);
        baseline->globs = memory_resize(baseline->globs, baseline->capacity, sizeof(size_t));
    }
    baseline->rows[baseline->count++] = row;
    index_last_row(baseline);
    return check_against_earlier(baseline, &baseline->rows[baseline->count - 1], error);
}

bool baseline_read(Baseline *baseline, const char *path, Error *error) {
    return table_read(path, &format, add_row, baseline, error);
}

bool baseline_parse(Baseline *baseline, const char *file, const char *bytes, size_t count,
                    Error *error) {
    return table_parse(file, bytes, count, &format, add_row, baseline, error);
}

/* "cuda", "cuda:0", "cuda:*" and "cuda:0@node7" all cover cuda:0 on node7. */
static bool covers(const char *pattern, const json_t *record, const char *id) {
    if (*pattern == '\0') {
        return true;
    }
    const char *local = record != NULL ? catalog_local_id(record) : id;
    char *with_host = string_printf("%s@%s", local, record_string(record, "host", ""));
    const size_t length = strlen(pattern);
    const bool covered = fnmatch(pattern, local, FNM_CASEFOLD) == 0 ||
                         fnmatch(pattern, with_host, FNM_CASEFOLD) == 0 ||
                         (strncasecmp(pattern, local, length) == 0 && local[length] == ':');
    free(with_host);
    return covered;
}

static bool applies(const BaselineRow *row, const Catalog *catalog, const json_t *result,
                    bool same_kind) {
    const json_t *target = catalog_target(catalog, result);
    const json_t *library = catalog_library(catalog, result);
    return (!same_kind || *row->kind == '\0' ||
            strcasecmp(row->kind, record_string(result, "kind", "")) == 0) &&
           (*row->shape == '\0' ||
            fnmatch(row->shape, record_string(result, "shape", ""), FNM_CASEFOLD) == 0) &&
           covers(row->target, target, record_string(result, "target", "")) &&
           (covers(row->library, library, record_string(result, "library", "")) ||
            (same_kind &&
             json_object_get(json_object_get(library, "underneath"), row->library) != NULL)) &&
           condition_holds(row->when, target, library);
}

const BaselineRow *baseline_find(const Baseline *baseline, const Catalog *catalog,
                                 const json_t *result, bool same_kind) {
    char *name = lower_case(record_string(result, "case", ""));
    const BaselineRow *found = NULL;
    for (size_t at = record_count(baseline->last_of_pattern, name, 0); at > 0 && found == NULL;
         at = baseline->rows[at - 1].previous) {
        const BaselineRow *row = &baseline->rows[at - 1];
        found = applies(row, catalog, result, same_kind) ? row : NULL;
    }
    for (size_t i = baseline->glob_count; i > 0 && found == NULL; i--) {
        const BaselineRow *row = &baseline->rows[baseline->globs[i - 1]];
        const bool matches = fnmatch(row->pattern, name, 0) == 0;
        found = matches && applies(row, catalog, result, same_kind) ? row : NULL;
    }
    free(name);
    return found;
}

void baseline_free(Baseline *baseline) {
    for (size_t i = 0; i < baseline->count; i++) {
        const BaselineRow *row = &baseline->rows[i];
        char *const strings[] = {row->pattern, row->when,   row->link, row->target, row->library,
                                 row->kind,    row->sample, row->note, row->file,   row->shape};
        for (size_t j = 0; j < COUNT_OF(strings); j++) {
            free(strings[j]);
        }
    }
    free(baseline->rows);
    free(baseline->globs);
    json_decref(baseline->last_of_pattern);
    list_free(&baseline->warnings);
    *baseline = (Baseline){0};
}
