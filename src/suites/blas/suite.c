#include "suites/blas/suite.h"

#include "base/record.h"

#include <stdlib.h>

static bool canonical(const char *name, Text *spelling, Error *error) {
    BlasCase test;
    if (!blas_case_parse(name, &test, error)) {
        return false;
    }
    char *printed = blas_case_name(&test);
    text_append(spelling, printed);
    free(printed);
    return true;
}

const BlasProvider *blas_provider_of(const Job *job) {
    return library_named(record_string(job->library, "name", ""))->blas;
}

const char *blas_failing_name(const Job *job, const json_t *result) {
    return record_string(result, "first_failing", job->cases.items[0]);
}

static const char *problem(const char *name) {
    BlasCase test;
    BlasCall call;
    if (!blas_case_parse(name, &test, &(Error){0}) || !blas_lay_out(&test.of, &call, &(Error){0})) {
        return NULL;
    }
    bool empty = false,
         extreme = test.data == DATA_HUGE || test.data == DATA_TINY || test.of.batch > UINT16_MAX;
    for (const BlasArray *array = call.arrays; array < call.arrays + MAIN_OPERANDS; array++) {
        empty |= array->name != NULL && array->rows * array->columns == 0;
        extreme |= array->memory.size > INT32_MAX;
    }
    return empty ? "empty" : test.data >= DATA_NAN ? "special" : extreme ? "extreme" : NULL;
}

static bool tests_library(const Library *library) {
    return library->blas != NULL;
}

/* On OpenCL a library compiles at its first call of a routine in a type. */
static bool compiles(const Job *job) {
    return string_equal(record_string(job->target, "api", ""), "opencl");
}

static const char *too_dear(const Job *job, const char *name) {
    BlasCase test;
    const bool dear = job->tier == TIER_QUICK && compiles(job) &&
                      !target_has(job->target, HAS_GPU) &&
                      blas_case_parse(name, &test, &(Error){0}) && test.of.routine->level > 1 &&
                      (test.of.element.part != TYPE_F32 || test.of.element.is_complex);
    return dear ? "a CPU driver compiles for seconds, so the quick tier has levels 2 and 3 in f32 "
                  "alone"
                : NULL;
}

static Pacing pacing(const Job *job) {
    return (Pacing){.batch = 128,
                    .workers = target_has(job->target, HAS_GPU) ? 6 : 0,
                    .timeout = compiles(job) ? 180 : 60};
}

static const Plant plants[] = {
    {"blas-dropped-term", "a product leaves out the last term of K", "blas.gemm.f32.33x17x65",
     STATUS_FAIL, "wrong-value", 0},
    {"blas-tf32", "an f32 product rounds A to TF32", "blas.gemm.f32.8x8x1025", STATUS_FAIL,
     "precision", 0},
    {"blas-reads-c", "C is multiplied by a beta of 0", "blas.gemm.f32.33x17x65.beta0", STATUS_FAIL,
     "non-finite", 0},
    {"blas-writes-padding", "the row under C is written", "blas.gemm.f32.33x17x65.pad3",
     STATUS_FAIL, "padding", 0},
    {"blas-one-wrong-entry", "one entry of a large product is 1 too large",
     "blas.gemm.f32.512x512x256", STATUS_FAIL, "wrong-value", 0},
    {0},
};

const Suite blas_suite = {
    .name = "blas",
    .canonical = canonical,
    .list = blas_list,
    .tests_library = tests_library,
    .problem = problem,
    .too_dear = too_dear,
    .pacing = pacing,
    .run = blas_run,
    .show = blas_show,
    .vary = blas_vary,
    .shrink = blas_shrink,
    .reproduce = blas_reproduce,
    .plants = plants,
};
