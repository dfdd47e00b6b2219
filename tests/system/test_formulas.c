/* A user's function against a formula. */

#include "support/support.h"

#include <string.h>

#define GELU "--impl " ASSAY_SOURCE_DIR "/examples/gelu.cl --on opencl --icd %s"

static void assert_same(const json_t *one, const json_t *other, const char *key) {
    assert_non_null(json_object_get(one, key));
    assert_true(json_equal(json_object_get(one, key), json_object_get(other, key)));
}

static void a_formula_agrees_with_the_built_in_reference(void **state) {
    (void)state;
    write_file("f.c", "float f(float x) { return exp2f(x * 1.442695f); }\n");
    const char *options = "--impl f.c --max-ulp 64 --tier full --range 4:16";
    const Ran named = assay_run("math.exp.f32 %s", options);
    const Ran custom = assay_run("math.custom.f32 --ref 'exp(x)' %s", options);
    assert_exit(&custom, 0);
    static const char *const keys[] = {"inputs", "max_ulp", "worst", "exhaustive", "digest"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        assert_same(result_of(&named, "math.exp.f32"), result_of(&custom, "math.custom.f32"),
                    keys[i]);
    }
}

static void one_wrong_input_is_found(void **state) {
    (void)state;
    write_file("f.c",
               "float f(float x) { return x == 0x1.23456ap+1f ? 0.9f : 1 / (1 + expf(-x)); }\n");
    const Ran ran = assay_run(
        "math.custom.f32 --impl f.c --ref '1/(1+exp(-x))' --max-abs 1e-6 --tier full --range 1:4");
    const json_t *result = result_of(&ran, "math.custom.f32");
    assert_int_equal(record_count(result, "failures", 0), 1);
    assert_contains(ran.out, "0x1.23456ap+1");
}

static void the_naive_softplus_fails_twice_and_a_careful_one_passes(void **state) {
    (void)state;
    write_file("s.c", "float naive(float x) { return logf(1 + expf(x)); }\n"
                      "float careful(float x) { return fmaxf(x, 0) + log1pf(expf(-fabsf(x))); }\n");
    Ran ran = assay_run("math.softplus.f32 --impl s.c --impl-function naive --max-ulp 4");
    assert_status(&ran, "math.softplus.f32", "Fail");
    assert_contains(ran.out, "non-finite");
    assert_contains(ran.out, "(accuracy)");
    ran = assay_run("math.softplus.f32 --impl s.c --impl-function careful --max-ulp 4");
    assert_exit(&ran, 0);
}

static void the_example_is_judged_in_each_measure(void **state) {
    (void)state;
    const char *icd = need_icd("pocl");
    Ran ran = assay_run("math.gelu.f32{,.v4,.fast} --max-abs 1e-6 " GELU, icd);
    assert_exit(&ran, 0);
    assert_true(record_number(result_of(&ran, "math.gelu.f32"), "max_abs", 0) > 3e-7);
    ran = assay_run("math.gelu.f32 --max-rel 1e-3 " GELU, icd);
    assert_status(&ran, "math.gelu.f32", "Fail");
    ran = assay_run("math.gelu.f32 " GELU, icd);
    assert_true(record_flag(result_of(&ran, "math.gelu.f32"), "only_measured"));
    /* The formula cancels here: 1 + erf(x / sqrt(2)) is 1.5e-23. */
    assert_contains(shell("assay eval math.gelu.f32 -10 " GELU, icd).out, "-7.619853");
}

static void several_operands_and_wide_types_are_taken(void **state) {
    (void)state;
    write_file("g.c", "double g(double x, double y) { return x > y ? x - y : 0; }\n");
    Ran ran = assay_run(
        "math.custom.f64 --impl g.c --ref 'x > y ? x - y : 0' --max-ulp 0.5 --ignore-special");
    assert_exit(&ran, 0);
    ran = assay_run("math.custom.f64 --impl g.c --ref 'abs(x - y)' --max-ulp 0.5 --ignore-special");
    assert_exit(&ran, 1);
}

static void a_wrong_formula_is_refused_with_its_column(void **state) {
    (void)state;
    write_file("f.c", "float f(float x) { return x; }\n");
    Ran ran = shell("assay run math.custom.f32 --impl f.c --ref 'x*efr(x)'");
    assert_exit(&ran, 2);
    assert_contains(ran.err, "column 3");
    assert_contains(ran.err, "'erf'");
    ran = shell("assay run math.custom.f32 --impl f.c --ref \"$(printf '(%%.0s' $(seq 200))x\"");
    assert_exit(&ran, 2);
    assert_contains(ran.err, "64");
}

static void two_implementations_are_compared_by_range(void **state) {
    (void)state;
    write_file("two.c", "float old(float x) { return x < 8 ? expf(x) : exp2f(x * 1.442695f); }\n"
                        "float new(float x) { return expf(x); }\n");
    const Ran ran =
        shell("for f in old new; do assay run math.exp.f32 --impl two.c --impl-function $f "
              "--max-ulp 99 --out $f >&2; done; assay diff old new --json");
    assert_contains(ran.out, "\"change\":\"shrank\"");
    assert_contains(ran.out, "\"ranges\":[[");
}

static void a_formula_with_no_value_passes_nothing(void **state) {
    (void)state;
    write_file("f.c", "float f(float x) { return x; }\n");
    const Ran ran = assay_run("math.custom.f32 --ref '(x-x)/(x-x)' --impl f.c --max-ulp 1");
    assert_status(&ran, "math.custom.f32", "Skip");
}

static void the_report_on_a_users_function_names_no_folder(void **state) {
    (void)state;
    const Ran ran = shell(
        "mkdir 'secret work' && cp " ASSAY_SOURCE_DIR "/examples/gelu.cl 'secret work' && "
        "assay why math.gelu.f32 --impl 'secret work/gelu.cl' --max-abs 1e-8 --icd %s --icd %s "
        "--on opencl:pocl --out asked >/dev/null; cat asked/*/report.md",
        need_icd("pocl"), need_icd("rusticl"));
    assert_contains(ran.out, "# gelu.cl: an error past the limit in math.gelu.f32\n");
    assert_contains(ran.out, "float gelu(float x)");
    assert_null(strstr(ran.out, "secret"));
    assert_null(strstr(ran.out, "work/"));
}

TEST_MAIN(TEST(a_formula_agrees_with_the_built_in_reference), TEST(one_wrong_input_is_found),
          TEST(a_formula_with_no_value_passes_nothing),
          TEST(the_report_on_a_users_function_names_no_folder),
          TEST(the_naive_softplus_fails_twice_and_a_careful_one_passes),
          TEST(the_example_is_judged_in_each_measure),
          TEST(several_operands_and_wide_types_are_taken),
          TEST(a_wrong_formula_is_refused_with_its_column),
          TEST(two_implementations_are_compared_by_range))
