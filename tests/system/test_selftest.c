#include "support/support.h"

#include "suites/all.h"

static bool was_tried(const json_t *records, const char *plant) {
    size_t index = 0;
    const json_t *record = NULL;
    json_array_foreach (records, index, record) {
        if (string_equal(record_string(record, "plant", NULL), plant) &&
            !string_equal(record_string(record, "status", NULL), "Skip")) {
            return true;
        }
    }
    return false;
}

/* Intel's runtime has halves and float atomics, and rusticl flushes subnormals. */
static void every_plant_is_tried_and_none_is_missed(void **state) {
    (void)state;
    need_file("/usr/lib/*/libfftw3.so.3");
    const Ran devices = shell("assay selftest math convert int atomic collective program chip --on "
                              "opencl --icd %s --out a",
                              need_icd("intel"));
    assert_exit(&devices, 0);
    const Ran flushing =
        shell("assay selftest 'math-flush-*' --on opencl --icd %s --out b", need_icd("rusticl"));
    assert_exit(&flushing, 0);
    const Ran host = shell("assay selftest mma fft solver blas --on host --lib blas:reference "
                           "--lib fftw --lib lapack=%s --out c",
                           need_file("/usr/lib/*/lapack/liblapack.so.3"));
    assert_exit(&host, 0);
    const Ran overloads = shell(
        "assay selftest math-return-type math-complex-constant --on sycl --sycl-cxx %s --out d",
        need_stack("sycl", "bin/icpx"));
    assert_exit(&overloads, 0);
    shell("cat [abcd]/results.jsonl >all.jsonl");
    const json_t *records = read_records("all.jsonl");
    for (const Suite *const *suite = suites; *suite != NULL; suite++) {
        for (const Plant *plant = (*suite)->plants; plant != NULL && plant->name != NULL; plant++) {
            if (!was_tried(records, plant->name)) {
                fail_msg("%s was not tried:\n%s%s", plant->name, devices.out, host.out);
            }
        }
    }
}

static void a_fault_that_goes_unnoticed_is_reported(void **state) {
    (void)state;
    const Ran ran = shell("assay selftest --plant math-step-at-zero math.isnan.f32 --on host "
                          "--range 1:2");
    assert_exit(&ran, 1);
    assert_contains(ran.out, "MISSED");
}

static void planted_results_cannot_become_part_of_a_run(void **state) {
    (void)state;
    const Ran planted = shell("assay selftest math-returns-constant --on host --out planted");
    assert_exit(&planted, 0);
    const Ran resumed = shell("assay run --resume --out planted");
    assert_exit(&resumed, 2);
    assert_contains(resumed.err, "planted faults");
}

TEST_MAIN(TEST(every_plant_is_tried_and_none_is_missed),
          TEST(a_fault_that_goes_unnoticed_is_reported),
          TEST(planted_results_cannot_become_part_of_a_run))
