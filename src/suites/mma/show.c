#include "harness/show.h"
#include "harness/census.h"
#include "suites/mma/check.h"
#include "suites/mma/inputs.h"
#include "suites/mma/kernel.h"
#include "suites/mma/software.h"
#include "suites/mma/suite.h"

enum { PROBES_SHOWN = 6 };

static bool show_code(const MmaCase *test, Showing *showing, Error *error) {
    if (test->software != 0) {
        const Model model = software_unit_model(test);
        json_t *table = model_describe(&model, test);
        const char *key;
        const json_t *value;
        json_object_foreach (table, key, value) {
            text_printf(&showing->code, "// %s: %s\n", key, json_string_value(value));
        }
        json_decref(table);
        text_append(&showing->code_note,
                    "This unit is simulated on the host, and tests no device.");
        return true;
    }
    MmaKernel kernel;
    mma_kernel_make(test, false, &kernel);
    Text prelude = {0};
    kernel_print_prelude(&prelude, DIALECT_CUDA, 0);
    const bool ok = show_kernel(showing, DIALECT_CUDA, &test->build, prelude.data,
                                kernel.helpers.data, &kernel.source, error);
    text_free(&prelude);
    mma_kernel_free(&kernel);
    return ok;
}

static void show_row(const MmaCase *test, int precision, const Tiles *tiles, size_t index,
                     Showing *showing) {
    const DotStorage stored = tiles_decode(test, tiles, index);
    const Dot dot = dot_in(&stored);
    const AllowedSums allowed = mma_allowed(test, precision, &dot);
    Text row = {0};
    dot_print(test, &dot, &row);
    text_append(&row, "\t");
    mma_print_allowed(test, &allowed, &row);
    list_add(&showing->rows, row.data);
    text_free(&row);
}

static void show_inputs(const MmaCase *test, const Job *job, int precision, Showing *showing) {
    Tiles tiles = mma_inputs(test, job);
    text_printf(&showing->inputs,
                "%zu dot products of %u products and C, random and adversarial, all of them on "
                "every multiprocessor.",
                tiles_dots(&tiles), (unsigned)test->k);
    list_add(&showing->rows, "terms [and their places]\tallowed");
    if (mma_is_narrow(test)) {
        text_printf(&showing->inputs, " The model comes from %d probes such as these.",
                    PROBE_COUNT);
        Tiles probes = mma_probes(test);
        for (size_t n = 1; n <= PROBES_SHOWN; n++) {
            show_row(test, precision, &probes, tiles_independent(n), showing);
        }
        tiles_free(&probes);
    } else {
        show_row(test, precision, &tiles, 0, showing);
    }
    tiles_free(&tiles);
}

bool mma_show(const Job *job, Showing *showing, Error *error) {
    MmaCase test;
    if (!mma_case_parse(job->cases.items[0], &test, error) ||
        (test.software == 0 && !mma_supported(&test, job->target, error)) ||
        !show_code(&test, showing, error)) {
        return false;
    }
    const int precision = mma_promised_precision(&test, job->target);
    show_inputs(&test, job, precision, showing);
    for (MmaPromise promise = 0; promise < PROMISE_NONE; promise++) {
        if (mma_promise_applies(&test, promise)) {
            Text text = {0};
            mma_print_promise(&test, precision, promise, &text);
            show_check(showing, STATUS_FAIL, mma_promise_citation(&test, precision, promise), "%s",
                       text.data);
            text_free(&text);
        }
    }
    show_check(showing, STATUS_FAIL, cite(CENSUS_RULES),
               "every multiprocessor gives the same bits, on every run");
    show_check(showing, STATUS_WARN, NULL,
               "one model of the rounding gives every result, bit for bit");
    return true;
}
