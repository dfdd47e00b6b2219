#include "suites/math/suite.h"

#include "base/record.h"
#include "elementwise/engine.h"
#include "suites/math/name.h"
#include "suites/math/tolerances.h"

/* The options are checked here too, so that a mistake shows even where every case is skipped. */
static bool check(const Job *job, Error *error) {
    const char *contract = record_string(job->options, "contract", NULL);
    return (contract == NULL || contract_load(contract, math_function_names(), error) != NULL) &&
           tolerances_add(job->options, NULL, error) && elementwise_check(math_make, job, error);
}

static void run(Harness *harness) {
    /* Arb brings in the system's C++ library, and a driver may need a newer one of its own. */
    const bool driver_first = json_object_get(harness->job->options, "impl") != NULL &&
                              operation_dialect(harness->job) != DIALECT_CUDA;
    if (!driver_first || harness_open_device(harness)) {
        elementwise_run(math_make, harness);
    }
}

static void vary(const Job *job, const json_t *result, VariantList *variants) {
    elementwise_vary(math_make, job, result, variants);
}

static void shrink(const Job *job, const json_t *result, VariantList *simpler) {
    elementwise_shrink(math_make, job, result, simpler);
}

static bool reproduce(const Job *job, const json_t *result, Reproducer *reproducer, Error *error) {
    return elementwise_reproduce(math_make, job, result, reproducer, error);
}

const Suite math_suite = {
    .name = "math",
    .canonical = math_canonical,
    .list = math_list,
    .check = check,
    .pacing = elementwise_pacing,
    .run = run,
    .opens_device = true,
    .show = math_show,
    .parse_inputs = elementwise_parse_inputs,
    .vary = vary,
    .shrink = shrink,
    .reproduce = reproduce,
    .plants = elementwise_math_plants,
};
