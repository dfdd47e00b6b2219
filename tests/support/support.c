#include "support/support.h"

#include "base/files.h"
#include "base/process.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77, LARGEST_RESULTS = 1 << 30, SHOWN = 6000 };

static char *scratch;
static json_t *kept; /* owns all that is handed to a test */
static bool skipped;

static const char *keep(const char *string) {
    json_t *copy = json_string_nocheck(string);
    json_array_append_new(kept, copy);
    return json_string_value(copy);
}

/* cmocka's own fail() is not declared to stop, which misleads the static analyser. */
static _Noreturn void stop(const char *what, const char *detail) {
    fprintf(stderr, "%s\n%.*s\n", what, SHOWN, detail);
    fail();
    abort();
}

void support_begin(int argc, char **argv) {
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    Error error;
    kept = json_array();
    scratch = folder_temporary(&error);
    if (scratch == NULL || chdir(scratch) != 0) {
        fprintf(stderr, "no scratch folder\n");
        exit(EXIT_FAILURE);
    }
    const char *inherited = getenv("PATH");
    char *path = string_printf("%s:%s", ASSAY_BUILD_DIR, inherited != NULL ? inherited : "");
    setenv("PATH", path, 1);
    free(path);
}

int support_end(int failures) {
    folder_remove(scratch);
    free(scratch);
    json_decref(kept);
    return failures > 0 ? EXIT_FAILURE : skipped ? EXIT_SKIPPED : EXIT_SUCCESS;
}

static const char *PRINTF_LIKE(1, 0) formatted(const char *format, va_list arguments) {
    char *string = NULL;
    if (vasprintf(&string, format, arguments) < 0) {
        stop("cannot format", format);
    }
    const char *copy = keep(string);
    free(string);
    return copy;
}

Ran shell(const char *format, ...) {
    StringList words = {0};
    list_split(&words, "bash -c", " ");
    va_list arguments;
    va_start(arguments, format);
    list_add(&words, formatted(format, arguments));
    va_end(arguments);
    Text out = {0};
    Text err = {0};
    const Command command = {.arguments = &words, .output = &out, .errors = &err, .once = true};
    Ran ran = {0};
    Error error;
    if (!process_run(&command, &ran.status, &error)) {
        stop("cannot run a shell", error.message);
    }
    ran.out = keep(text_string(&out));
    ran.err = keep(text_string(&err));
    text_free(&out);
    text_free(&err);
    list_free(&words);
    return ran;
}

const json_t *read_records(const char *path) {
    json_t *records = json_array();
    json_array_append_new(kept, records);
    Text content = {0};
    Error error;
    if (file_read(path, LARGEST_RESULTS, &content, &error)) {
        StringList lines = {0};
        list_split(&lines, text_string(&content), "\n");
        for (size_t i = 0; i < lines.count; i++) {
            if (*lines.items[i] != '\0' &&
                json_array_append_new(records, json_loads(lines.items[i], 0, NULL)) != 0) {
                stop("a line of results is not JSON", lines.items[i]);
            }
        }
        list_free(&lines);
    }
    text_free(&content);
    return records;
}

Ran assay_run(const char *format, ...) {
    static unsigned runs;
    va_list arguments;
    va_start(arguments, format);
    const char *words = formatted(format, arguments);
    va_end(arguments);
    Ran ran = shell("assay run %s --out run%u", words, ++runs);
    char path[64];
    snprintf(path, sizeof path, "run%u/results.jsonl", runs);
    ran.records = read_records(path);
    return ran;
}

const json_t *result_of(const Ran *ran, const char *name) {
    size_t index = 0;
    const json_t *record = NULL;
    json_array_foreach (ran->records, index, record) {
        if (string_equal(record_string(record, "case", NULL), name)) {
            return record;
        }
    }
    fprintf(stderr, "no result for %s\n", name);
    stop(ran->err, ran->out);
}

size_t count_status(const Ran *ran, const char *status) {
    size_t count = 0;
    size_t index = 0;
    const json_t *record = NULL;
    json_array_foreach (ran->records, index, record) {
        count += string_equal(record_string(record, "status", NULL), status);
    }
    return count;
}

void write_file(const char *path, const char *content) {
    Error error;
    if (!file_write(path, content, strlen(content), &error)) {
        stop("cannot write a file", error.message);
    }
}

void assert_exit(const Ran *ran, int status) {
    if (ran->status != status) {
        fprintf(stderr, "exit status %d, not %d\n", ran->status, status);
        stop(ran->err, ran->out);
    }
}

void assert_status(const Ran *ran, const char *name, const char *status) {
    const json_t *result = result_of(ran, name);
    if (!string_equal(record_string(result, "status", NULL), status)) {
        fprintf(stderr, "%s is not %s\n", name, status);
        stop("its result:", json_dumps(result, 0));
    }
}

void assert_contains(const char *text, const char *part) {
    if (text == NULL || strstr(text, part) == NULL) {
        fprintf(stderr, "'%s' is missing\n", part);
        stop("from:", text != NULL ? text : "(nothing)");
    }
}

void skip_without(const char *what) {
    if (getenv("ASSAY_REQUIRE_STACKS") != NULL) {
        stop("required here, and not installed:", what);
    }
    skipped = true;
    FILE *wants = fopen(ASSAY_BUILD_DIR "/skipped.txt", "ae"); /* `make test` prints it */
    if (wants != NULL) {
        fprintf(wants, "%s\n", what);
        fclose(wants);
    }
    print_message("skipped: needs %s\n", what);
    skip();
    abort();
}

const char *need_file(const char *pattern) {
    glob_t matches;
    if (glob(pattern, 0, NULL, &matches) != 0) {
        skip_without(pattern);
    }
    const char *path = keep(matches.gl_pathv[0]);
    globfree(&matches);
    return path;
}

const char *need_stack(const char *stack, const char *pattern) {
    const char *root = getenv("ASSAY_STACKS");
    char *path = root != NULL ? string_printf("%s/%s/%s", root, stack, pattern)
                              : string_printf("%s/.cache/assay-stacks/%s/%s", getenv("HOME"), stack,
                                              pattern);
    const char *copy = keep(path);
    free(path);
    return need_file(copy);
}

const char *need_icd(const char *driver) {
    if (strcmp(driver, "pocl") == 0) {
        return need_file("/etc/OpenCL/vendors/pocl.icd");
    }
    if (strcmp(driver, "rusticl") == 0) {
        return need_file("/etc/OpenCL/vendors/rusticl.icd");
    }
    return need_stack(driver, "etc/OpenCL/vendors/*.icd");
}

const char *need_cuda_compiler(void) {
    const char *toolkit = need_stack("cuda13", "");
    char *options =
        string_printf("--on cuda --compile-only --nvrtc %s --ptxas %s", toolkit, toolkit);
    const char *copy = keep(options);
    free(options);
    return copy;
}

const char *need_icd_version(const char *driver, const char *version) {
    const char *icd = need_icd(driver);
    const Ran ran = shell("assay devices --json --icd %s --on opencl", icd);
    assert_exit(&ran, 0);
    char wanted[128];
    snprintf(wanted, sizeof wanted, "\"%s\": \"%s", driver, version);
    if (strstr(ran.out, wanted) == NULL) {
        snprintf(wanted, sizeof wanted, "%s %s, as in Debian 12", driver, version);
        skip_without(wanted);
    }
    return icd;
}

const char *need_pocl_3_1(void) {
    static const char *icd;
    icd = icd != NULL ? icd : need_icd_version("pocl", "3.1");
    return icd;
}
