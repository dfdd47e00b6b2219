#ifndef ASSAY_TESTS_SUPPORT_H
#define ASSAY_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory.h"
#include "base/record.h"
#include "base/text.h"

/* A test program's main. Its one optional argument is a pattern of the tests to run. */
#define TEST_MAIN(...)                                                                             \
    int main(int argc, char **argv) {                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        support_begin(argc, argv);                                                                 \
        return support_end(cmocka_run_group_tests(tests, NULL, NULL));                             \
    }
#define TEST(function) cmocka_unit_test(function)

void support_begin(int argc, char **argv);
int support_end(int failures);

/* Each test program runs in a scratch folder of its own, which goes when it ends. So does all that
 * the functions below return. */

typedef struct {
    int status;
    const char *out;
    const char *err;
    const json_t *records; /* every line of results.jsonl, from assay_run() */
} Ran;

/* Runs a shell command in which `assay` is the program just built. */
Ran shell(const char *format, ...) PRINTF_LIKE(1, 2);
/* `assay run ARGUMENTS --out DIR`, with its results read back. */
Ran assay_run(const char *format, ...) PRINTF_LIKE(1, 2);
const json_t *read_records(const char *path);
/* The first result of that name; the test fails if there is none. */
const json_t *result_of(const Ran *ran, const char *name);
size_t count_status(const Ran *ran, const char *status);
void write_file(const char *path, const char *content);

void assert_exit(const Ran *ran, int status);
void assert_status(const Ran *ran, const char *name, const char *status);
void assert_contains(const char *text, const char *part);

/* Skips the test, visibly; fails it where ASSAY_REQUIRE_STACKS is set, as in CI. */
void skip_without(const char *what) __attribute__((noreturn));
/* The first file that matches a glob; the test is skipped if there is none. */
const char *need_file(const char *pattern);
/* The same inside a stack that scripts/install-stacks installs: need_stack("intel", "lib"). */
const char *need_stack(const char *stack, const char *pattern);
/* The path for --icd of "pocl" and "rusticl" (the system's), "pocl6", "pocl7" or "intel". */
const char *need_icd(const char *driver);
/* The options that compile for CUDA, with no GPU, through the toolkit of the stack cuda13. */
const char *need_cuda_compiler(void);
/* The system's driver, if it is the release whose faults the tests know. */
const char *need_icd_version(const char *driver, const char *version);
const char *need_pocl_3_1(void);

#endif
