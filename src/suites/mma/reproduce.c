/* One dot product, at its place in a tile, on every multiprocessor. */

#include "suites/mma/suite.h"

#include "base/memory.h"
#include "base/poison.h"
#include "harness/census.h"
#include "harness/kernel_program.h"
#include "suites/mma/check.h"
#include "suites/mma/inputs.h"
#include "suites/mma/kernel.h"

#include <inttypes.h>
#include <math.h>

static void print_assignment(Text *setup, const char *array, size_t index, NumberType type,
                             uint64_t bits) {
    if (bits != 0) {
        text_printf(setup, "    %s[%zu] = 0x%" PRIx64 "; /* %s */\n", array, index,
                    bits << number_formats[type].padding, number_print_decimal(type, bits).text);
    }
}

static void print_setup(const MmaCase *test, const Tiles *tiles, size_t dot, Text *setup) {
    for (size_t k = 0; k < test->k; k++) {
        const uint64_t *a = tiles_row(tiles, dot) + k;
        const uint64_t *b = tiles_column(tiles, dot) + k;
        print_assignment(setup, "a", (size_t)(a - tiles->a), test->input, *a);
        print_assignment(setup, "b", (size_t)(b - tiles->b), test->input, *b);
    }
    print_assignment(setup, "c", dot, test->accumulator, tiles->c[dot]);
}

static void print_bound(Text *check, const char *name, double value) {
    text_printf(check, "    const double %s = ", name);
    text_printf(check,
                isnan(value)   ? "NAN;\n"
                : isinf(value) ? (value > 0 ? "INFINITY;\n" : "-INFINITY;\n")
                               : "%.17e;\n",
                value);
}

static void print_promise_check(const MmaCase *test, const AllowedSums *allowed, size_t dot,
                                Text *check) {
    Text want = {0};
    mma_print_allowed(test, allowed, &want);
    print_bound(check, "low", allowed->low);
    print_bound(check, "high", allowed->high);
    const bool is_float = number_is_float(test->input);
    text_printf(check,
                "    const double got = %s%s(d[%zu]);\n    printf(\"got %s, want %s\\n\", got);\n  "
                "  return !(%s%s);\n",
                is_float ? number_formats[test->accumulator].name : "(int32_t)",
                is_float ? "_value" : "", dot,
                !is_float            ? "%.0f"
                : allowed->only_ends ? "%a"
                                     : "%.10g",
                want.data,
                allowed->only_ends ? "got == low || got == high" : "got >= low && got <= high",
                allowed->nan ? " || got != got" : "");
    text_free(&want);
}

bool mma_reproduce(const Job *job, const json_t *result, Reproducer *reproducer, Error *error) {
    MmaCase test;
    Job one = {.inputs =
                   job->inputs != NULL ? job->inputs : json_object_get(result, "dot_product")};
    if (!mma_case_parse(job->cases.items[0], &test, error)) {
        return false;
    }
    if (test.software != 0 || one.inputs == NULL) {
        return error_set(error, ERROR_UNSUPPORTED,
                         test.software != 0 ? "a software unit has no program of its own"
                                            : "no one dot product shows the fault");
    }
    Tiles tiles = mma_inputs(&test, &one);
    const size_t place = mma_inputs_place(one.inputs);
    const bool compares = json_object_get(result, "odd_multiprocessors") != NULL;
    const uint32_t groups = compares ? census_groups(job->target) : 1;
    Text source = {0}, setup = {0}, check = {0};
    mma_print_program(&test, false, &source);
    print_setup(&test, &tiles, place, &setup);
    if (compares) {
        census_print_check("digests", groups, MMA_GROUP, &check);
    } else {
        const DotStorage stored = tiles_decode(&test, &tiles, place);
        const Dot dot = dot_in(&stored);
        const AllowedSums allowed =
            mma_allowed(&test, mma_promised_precision(&test, job->target), &dot);
        print_promise_check(&test, &allowed, place, &check);
    }
    const NumberType input = number_carrier(test.input);
    const NumberType accumulator = number_carrier(test.accumulator);
    const ProgramArgument arguments[ARGUMENT_FLIPS] = {
        [ARGUMENT_A] = {"a", input, .count = TILE_ROWS * test.k},
        [ARGUMENT_B] = {"b", input, .count = TILE_COLUMNS * test.k},
        [ARGUMENT_C] = {"c", accumulator, .count = TILE_DOTS},
        [ARGUMENT_D] = {"d", accumulator, TILE_DOTS, .fill = POISON_NUMBER},
        [ARGUMENT_DIGESTS] = {"digests", TYPE_U64, .count = (size_t)groups * MMA_GROUP},
        [ARGUMENT_PLACES] = {"places", TYPE_U32, .count = groups},
        [ARGUMENT_TILES] = {.value = 1},
        [ARGUMENT_WRITER] = {.value = MULTIPROCESSOR_ALL},
    };
    const KernelProgram program = {source.data,         "multiply",
                                   test.build,          arguments,
                                   COUNT_OF(arguments), (uint64_t)groups * MMA_GROUP,
                                   MMA_GROUP,           .setup = setup.data,
                                   .check = check.data, .repeat = job->repeat};
    const bool ok = kernel_program_print(job->target, &program, reproducer, error);
    text_free(&source);
    text_free(&setup);
    text_free(&check);
    tiles_free(&tiles);
    return ok;
}
