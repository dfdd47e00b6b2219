#include "support/support.h"
#include <string.h>

/* The verdict for the first target, and in `rest` those of the others. */
static const json_t *ask(const char *arguments, int status, const json_t **rest) {
    const Ran ran = shell("assay why %s --json >why.jsonl", arguments);
    assert_exit(&ran, status);
    const json_t *verdicts = read_records("why.jsonl");
    if (rest != NULL) {
        *rest = json_array_get(verdicts, 1);
    }
    return json_array_get(verdicts, 0);
}

static const char *shrunk_case(const json_t *verdict) {
    return record_string(json_object_get(verdict, "shrunk"), "case", "");
}

static void assert_blames(const json_t *verdict, const char *layer, const char *part) {
    assert_string_equal(record_string(verdict, "layer", ""), layer);
    assert_string_equal(record_string(verdict, "part", ""), part);
}

/* As a maintainer upstream would: the source file alone, and the commands in its header. */
static void assert_reproduces(const json_t *verdict, const char *good_stack) {
    assert_true(record_flag(verdict, "reproduces"));
    const Ran bad = shell("rm -rf upstream && mkdir upstream && cp '%s' upstream && cd upstream && "
                          "eval \"$(sed -n 's/^ \\* Build: //p' reproducer.c)\" || exit 9; "
                          "eval \"$(sed -n 's/^ \\* Run: //p' reproducer.c)\"",
                          record_string(verdict, "source", ""));
    assert_exit(&bad, 1);
    assert_contains(bad.out, "got");
    assert_contains(bad.out, "want");
    const Ran good = shell("%s upstream/reproducer", good_stack);
    assert_exit(&good, 0);
    assert_contains(shell("cat '%s'", record_string(verdict, "report", "")).out, "## Evidence");
}

static const char *on_driver(const char *icd) {
    return shell("printf OCL_ICD_VENDORS=%s", icd).out;
}

static const json_t *ask_pocl(const char *name, int status) {
    return ask(shell("printf %%s '%s --on opencl --icd %s'", name, need_pocl_3_1()).out, status,
               NULL);
}

static void a_wrong_literal_is_the_constant_folder(void **state) {
    (void)state;
    const char *good = on_driver(need_icd("intel"));
    const json_t *verdict = ask_pocl("math.fma.f32.const", 1);
    assert_blames(verdict, "driver", "constant-folder");
    assert_reproduces(verdict, good);
}

static void a_spoilt_lane_is_the_vector_code_and_needs_two_lanes(void **state) {
    (void)state;
    const char *good = on_driver(need_icd("intel"));
    const json_t *verdict = ask_pocl("math.sin.f32.v4", 1);
    assert_blames(verdict, "driver", "vector-code");
    assert_string_equal(shrunk_case(verdict), "math.sin.f32.v2");
    assert_reproduces(verdict, good);
}

static void a_fault_on_every_path_is_the_math_library(void **state) {
    (void)state;
    const char *good = on_driver(need_icd("intel"));
    const json_t *verdict = ask_pocl("math.tgamma.f32", 1);
    assert_blames(verdict, "driver", "math-library");
    assert_reproduces(verdict, good);
}

static void a_library_that_fails_on_one_driver_is_cleared(void **state) {
    (void)state;
    need_file("/usr/include/clFFT.h");
    const char *good = need_icd("pocl6");
    const json_t *other = NULL;
    const json_t *verdict =
        ask(shell("printf %%s 'fft.c2r.f64.70 --lib clfft --icd secret=%s --icd %s'",
                  need_icd("pocl7"), good)
                .out,
            1, &other);
    assert_blames(verdict, "driver", "work-group-compiler");
    assert_contains(record_string(verdict, "verdict", ""), "POCL_WORK_GROUP_METHOD");
    assert_blames(other, "none", "");
    assert_reproduces(verdict, on_driver(good));
    assert_int_equal(shell("grep -i -e '#include.*clfft' -e dlopen upstream/reproducer.c").status,
                     1);
    assert_string_equal(record_string(verdict, "build", ""),
                        "cc -O1 -o reproducer reproducer.c -lOpenCL -lm");
    const char *report = shell("cat '%s'", record_string(verdict, "report", "")).out;
    assert_contains(report, "# pocl 7.1: a wrong result in fft.c2r.f64.70\n");
    assert_null(strstr(report, need_stack("pocl7", "")));
    assert_null(strstr(report, "secret"));
}

static const json_t *checker_of(const json_t *verdict) {
    size_t i;
    const json_t *experiment;
    json_array_foreach (json_object_get(verdict, "evidence"), i, experiment) {
        if (string_equal(record_string(experiment, "experiment", ""), "checker")) {
            return experiment;
        }
    }
    fail_msg("no checker was tried");
    return NULL;
}

static void a_checker_tells_a_racy_library_from_a_sound_one(void **state) {
    (void)state;
    need_file("/usr/include/clFFT.h");
    need_file("/usr/bin/oclgrind");
    const Ran built =
        shell("cc -shared -fPIC -D_GNU_SOURCE '%s/tests/data/racy_clfft.c' -o racy.so "
              "-Wl,--no-as-needed -lclFFT -lOpenCL -ldl",
              ASSAY_SOURCE_DIR);
    assert_exit(&built, 0);
    const json_t *racy = ask_pocl("fft.c2c.f32.2.random --lib clfft=./racy.so", 1);
    assert_string_equal(record_string(racy, "rule", ""), "checker");
    assert_blames(racy, "library", "");
    assert_contains(record_string(checker_of(racy), "remark", ""), "data race");

    const json_t *sound = ask_pocl("fft.c2c.f32.2.random --lib clfft --plant fft-wrong-bin", 1);
    assert_string_equal(record_string(checker_of(sound), "outcome", ""), "clean");
}

static void a_host_library_that_fails_alone_is_at_fault(void **state) {
    (void)state;
    need_file("/usr/lib/*/openblas-pthread/libopenblasp-r0.3.21.so");
    const char *bad = need_file("/usr/lib/*/openblas-pthread/liblapack.so.3");
    const char *good = need_file("/usr/lib/*/lapack");
    const json_t *verdict =
        ask(shell("printf %%s 'solver.gesv.f32.8.rhs0 --lib lapack=%s'", bad).out, 1, NULL);
    assert_blames(verdict, "library", "");
    assert_reproduces(verdict, shell("printf LD_LIBRARY_PATH=%s:%s/../blas", good, good).out);
}

static void a_passing_case_blames_nothing(void **state) {
    (void)state;
    const json_t *verdict = ask("math.exp.f32 --on host --budget 8", 0, NULL);
    assert_blames(verdict, "none", "");
    assert_true(json_is_null(json_object_get(verdict, "reproducer")));
}

static void a_rare_fault_gets_its_rate_and_is_still_shrunk(void **state) {
    (void)state;
    need_file("/usr/lib/*/libfftw3.so.3");
    const json_t *verdict =
        ask("fft.c2c.f64.64.b4 --lib fftw --plant fft-one-in-a-hundred", 1, NULL);
    assert_string_equal(record_string(verdict, "status", ""), "Flake");
    const json_t *interval = json_object_get(json_object_get(verdict, "rate"), "interval");
    assert_true(json_number_value(json_array_get(interval, 0)) < 0.01);
    assert_true(json_number_value(json_array_get(interval, 1)) > 0.01);
    assert_true(json_number_value(json_array_get(interval, 1)) < 0.05);
    assert_true(string_starts_with(shrunk_case(verdict), "fft.c2c.f64.2"));
    assert_false(record_flag(verdict, "reproduces")); /* the stack itself is sound */
}

static void a_budget_ends_it_early_with_an_answer(void **state) {
    (void)state;
    const json_t *verdict = ask_pocl("math.tgamma.f32 --budget 0.01", 1);
    assert_true(record_flag(verdict, "cut_short"));
    assert_blames(verdict, "undetermined", "");
    assert_contains(record_string(verdict, "next", ""), "--budget");
}

static void run_asks_why_for_each_group(void **state) {
    (void)state;
    const Ran ran =
        assay_run("math.tgamma.f32 math.exp.f32 --on opencl --icd %s --why", need_pocl_3_1());
    assert_exit(&ran, 1);
    assert_contains(ran.out, "part: math-library");
    assert_string_equal(shell("ls run*/why").out, "math.tgamma.f32@opencl-pocl-0\n");
}

TEST_MAIN(TEST(a_wrong_literal_is_the_constant_folder),
          TEST(a_spoilt_lane_is_the_vector_code_and_needs_two_lanes),
          TEST(a_fault_on_every_path_is_the_math_library),
          TEST(a_library_that_fails_on_one_driver_is_cleared),
          TEST(a_checker_tells_a_racy_library_from_a_sound_one),
          TEST(a_host_library_that_fails_alone_is_at_fault), TEST(a_passing_case_blames_nothing),
          TEST(a_rare_fault_gets_its_rate_and_is_still_shrunk),
          TEST(a_budget_ends_it_early_with_an_answer), TEST(run_asks_why_for_each_group))
