/* Every report gives the same answer in the same order, and can be narrowed. */

#include "support/stored.h"

#define LONG                                                                                       \
    "the sum of many words that goes on and on, well past the edge of any terminal that has "      \
    "eighty columns"
#define FAIL(name, more) RESULT(name, "cuda:0", "Fail", ",'reason':'" LONG "'" more)

static void write_findings(void) {
    write_stored("r", RUN(""), GPU("cuda:0", "a", "13", ""),
                 RESULT("math.abs.f32", "cuda:0", "Pass", ""),
                 FAIL("math.cos.f32", ",'impact':'low'"),
                 FAIL("math.erf.f32", ",'impact':'high','known_issue':'old'"),
                 FAIL("math.sin.f32", ",'impact':'medium'"),
                 FAIL("math.tan.f32", ",'impact':'high'"), END, NULL);
}

static void each_format_has_new_before_known_and_then_impact(void **state) {
    (void)state;
    write_findings();
    static const char *const commands[] = {"merge r", "report r", "report r --markdown -",
                                           "report r --junit -",
                                           "report r --html - | grep -o '\"groups\":.*'"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_string_equal(
            shell("assay %s | grep -o 'math[.][cest][a-z]*' | uniq | xargs", commands[i]).out,
            "math.tan math.sin math.cos math.erf\n");
    }
    assert_string_equal(shell("assay merge r | grep '.\\{81\\}'").out, "");
}

static void a_filter_says_what_it_hides(void **state) {
    (void)state;
    write_findings();
    Ran ran = shell("assay report r --impact high --status fail,Crash");
    assert_contains(ran.out,
                    "Filtered to results with the status Fail or Crash of at least high impact; 3");
    assert_contains(ran.out, "math.erf.f32");
    assert_lacks(ran.out, "math.sin.f32");
    assert_string_equal(shell("assay report r --status Pass --csv - | wc -l").out, "2\n");
    assert_contains(shell("assay report r --status Crash --markdown -").out,
                    "5 others are not shown");
    ran = shell("assay report r --status Fial");
    assert_exit(&ran, 2);
    assert_contains(ran.err, "'Fail'");
}

static void a_case_that_the_budget_left_out_is_not_lost(void **state) {
    (void)state;
    write_findings();
    write_stored("cut", RUN(""), GPU("cuda:0", "a", "13", ""), PLAN("cuda:0", "'math.abs.f32'"),
                 "{'type':'end','left_out':1}", NULL);
    const Ran ran = shell("assay diff r cut");
    assert_exit(&ran, 0);
    assert_contains(ran.out, "No regressions, incomplete: 4 dropped, 1 left out");
}

static void merge_and_expect_say_what_the_budget_left_out(void **state) {
    (void)state;
    write_stored("short", RUN(""), GPU("cuda:0", "a", "13", ""),
                 PLAN("cuda:0", "'math.abs.f32','math.exp.f32'"),
                 "{'type':'result','case':'math.exp.f32','target':'cuda:0','status':'Pass'}",
                 "{'type':'end','left_out':1}", NULL);
    const char *gap = "was cut short by --budget; no result for 1 case: math.abs.f32";
    const Ran merged = shell("assay merge short");
    assert_exit(&merged, 1);
    assert_contains(merged.out, gap);
    assert_contains(shell("assay expect short").err, gap);
    assert_contains(shell("assay diff short short").out, ": 1 unchanged");
}

static void two_libraries_of_one_run_are_compared_in_any_format(void **state) {
    (void)state;
    write_stored("two", RUN(""), GPU("cuda:0", "a", "13", ""),
                 "{'type':'target','id':'host','api':'host'}",
                 "{'type':'library','id':'lapack:mkl','name':'lapack'}",
                 "{'type':'library','id':'cusolver','name':'cusolver'}",
                 RESULT("solver.getrf.f32.8", "host", "Pass", ",'library':'lapack:mkl'"),
                 RESULT("solver.getrf.f32.8", "cuda:0", "Fail",
                        ",'library':'cusolver','reason':'<img src=x>'"),
                 END, NULL);
    Ran ran = shell("assay diff two --lib lapack --lib cusolver --html page --markdown -");
    assert_exit(&ran, 1);
    assert_contains(ran.out, "# 1 regression: 1 broke\n");
    assert_contains(ran.out, "- solver.getrf.f32.8  (cusolver on cuda:0)  Pass -&gt; Fail");
    assert_contains(shell("cat page").out, "&lt;img src=x&gt;");
    assert_contains(shell("assay diff two --lib cusolver --lib lapack:mkl").out, "1 fixed");
    ran = shell("assay diff two --lib cusolvr --lib lapack");
    assert_exit(&ran, 2);
    assert_contains(ran.err, "'cusolver'");
    assert_int_equal(shell("assay diff two").status, 2);
    assert_int_equal(shell("assay diff two two --html two/results.jsonl").status, 2);
}

TEST_MAIN(TEST(each_format_has_new_before_known_and_then_impact), TEST(a_filter_says_what_it_hides),
          TEST(a_case_that_the_budget_left_out_is_not_lost),
          TEST(merge_and_expect_say_what_the_budget_left_out),
          TEST(two_libraries_of_one_run_are_compared_in_any_format))
