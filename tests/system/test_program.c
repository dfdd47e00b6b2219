/* The generator against independent judges, and the faults that it must find unprompted. */

#include "support/support.h"

static void the_host_agrees_under_ubsan(void **state) {
    (void)state;
    need_file("/usr/bin/clang");
    const Ran ran = shell(
        "for family in int float flow; do seq -f \"program.$family.%%g.O0\" 0 199; done >list && "
        "CC='clang -fsanitize=undefined,float-cast-overflow -fsanitize-trap=all' "
        "assay run --caselist list --on host --out ubsan");
    assert_exit(&ran, 0);
    assert_contains(ran.out, "600 results");
}

static void groups_are_clean_under_oclgrind(void **state) {
    (void)state;
    const Ran ran =
        shell("seq -f program.group.%%g.O0 0 15 >list && OCLGRIND_DATA_RACES=1 "
              "OCLGRIND_UNINITIALIZED=1 OCLGRIND_LOG=$PWD/log assay run --caselist list "
              "--jobs 1 --on opencl --icd %s --out grind && cat log",
              need_file("/usr/lib/oclgrind/liboclgrind-rt-icd.so"));
    assert_exit(&ran, 0);
    assert_contains(ran.out, "16 Pass");
    assert_int_equal(shell("test -s log").status, 1);
}

static void a_wrong_barrier_is_shrunk_and_blamed(void **state) {
    (void)state;
    const char *icd = need_icd("pocl7");
    const Ran ran = assay_run("program.group.0 program.group.1 --on opencl --icd %s", icd);
    assert_status(&ran, "program.group.1", "Pass");
    assert_string_equal(record_string(result_of(&ran, "program.group.0"), "shape", ""),
                        "barrier local");
    assert_non_null(json_object_get(result_of(&ran, "program.group.0"), "known_issue"));
    const Ran why = shell("assay why program.group.0 --on opencl --icd %s --json", icd);
    assert_contains(why.out, "\"part\":\"work-group-compiler\"");
    assert_contains(why.out, "\"reproduces\":true");
}

static void a_value_lost_across_a_barrier_is_found(void **state) {
    (void)state;
    const Ran ran = assay_run("program.group --on opencl --icd %s", need_icd("intel"));
    assert_status(&ran, "program.group.13", "Fail");
    assert_contains(ran.out, "barrier neg.f32");
}

static void a_failure_may_be_left_for_why_to_shrink(void **state) {
    (void)state;
    const Ran ran = assay_run("program.group.0 --no-shrink --icd %s", need_icd("pocl7"));
    assert_status(&ran, "program.group.0", "Fail");
    assert_null(json_object_get(result_of(&ran, "program.group.0"), "shape"));
}

static void a_smaller_form_that_crashes_does_not_hide_the_wrong_value(void **state) {
    (void)state;
    const char *icd = need_icd_version("rusticl", "22.3");
    const Ran ran = assay_run("program.int.776 --icd %s", icd);
    assert_status(&ran, "program.int.776", "Fail");
    assert_contains(record_string(result_of(&ran, "program.int.776"), "cause", ""), "not shrunk");
}

static void the_full_tier_goes_on_until_the_budget(void **state) {
    (void)state;
    const Ran ran = assay_run("program.int --tier full --shard 1/2048 --budget 3 --on host");
    assert_true(count_status(&ran, "Pass") > 12);
}

static void every_family_compiles_for_cuda(void **state) {
    (void)state;
    const Ran ran = assay_run("program collective %s --arch sm_80", need_cuda_compiler());
    assert_exit(&ran, 0);
    assert_true(count_status(&ran, "Compiled") > 640);
}

TEST_MAIN(TEST(the_host_agrees_under_ubsan), TEST(groups_are_clean_under_oclgrind),
          TEST(a_wrong_barrier_is_shrunk_and_blamed), TEST(a_value_lost_across_a_barrier_is_found),
          TEST(a_failure_may_be_left_for_why_to_shrink),
          TEST(a_smaller_form_that_crashes_does_not_hide_the_wrong_value),
          TEST(the_full_tier_goes_on_until_the_budget), TEST(every_family_compiles_for_cuda))
