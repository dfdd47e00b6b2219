#include "support/stored.h"

#include "base/random.h"
#include "results/outline.h"

#include <string.h>

static void stored_format_1_still_opens(void **state) {
    (void)state;
    Ran ran = shell("assay report " FIXTURES "/minimal");
    assert_exit(&ran, 0);
    assert_contains(ran.out, "Fail  math.tgamma.f32\n"
                             "  input    -0x1.17f4p+5      (-34.99414)\n");
    assert_contains(ran.out, "27.94 ULP; 12 of 1,048,576 values wrong");
    assert_contains(ran.out, "ULP values for single precision\n           (specified)");
    assert_contains(ran.out, "assay run math.tgamma.f32 --on opencl:pocl:0\n");

    ran = shell("cd " FIXTURES " && assay diff pocl-6.0 pocl-7.1");
    assert_exit(&ran, 1);
    assert_contains(ran.out, "pocl 6.0 -> 7.1");
    assert_contains(ran.out, "fft.c2r.f64.70  (clfft on opencl:pocl:0)  Pass -> Fail");

    ran =
        shell("cd " FIXTURES " && assay merge pocl-7.1 --expect baseline.csv --flakes flakes.txt");
    assert_exit(&ran, 0);
    ran = shell("assay report " FIXTURES "/pocl-7.1 --html h --junit j --csv c --markdown m && "
                "grep -l fft.c2r.f64.70 h j c m");
    assert_string_equal(ran.out, "h\nj\nc\nm\n");
}

static void a_cut_off_file_opens_with_a_warning(void **state) {
    (void)state;
    write_stored("cut", RUN(""), RESULT("math.sin.f32", "host", "Pass", ""),
                 RESULT("math.cos.f32", "host", "Pass", ""), NULL);
    Ran ran = shell("truncate -s -1 cut/results.jsonl && assay report cut");
    assert_contains(ran.out, "2 Pass");
    assert_string_equal(ran.err, "");
    ran = shell("truncate -s -9 cut/results.jsonl && assay report cut");
    assert_exit(&ran, 0);
    assert_contains(ran.out, "1 Pass");
    assert_contains(ran.err, "cut/results.jsonl:3: the last line is cut off");
}

static void what_is_not_format_1_is_refused(void **state) {
    (void)state;
    static const char *const files[][3] = {
        {"{'type':'run','format':2,'assay':'9.0'}", "",
         ":1: results format 2, from assay 9.0, is newer"},
        {"case,status", "", ":1: not a JSON object"},
        {RESULT("a", "b", "Pass", ""), "", ":1: not a results file"},
        {RUN(""), "{'type':'result',", ":2: not a JSON object"},
        {RUN(""), RESULT("a", "b", "Pas", ""), ":2: unknown status 'Pas'; did you mean 'Pass'?"},
        {RUN(""), "{'type':'result','status':'Pass'}", ":2: the result has no \"case\""},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_stored("wrong", files[i][0], files[i][1], NULL);
        const Ran ran = shell("assay report wrong");
        assert_exit(&ran, 2);
        assert_contains(ran.err, files[i][2]);
    }
    assert_contains(shell("truncate -s 1G huge && assay report huge").err, "longer than the limit");
    assert_contains(shell("assay report wrogn").err, "did you mean 'wrong'?");
}

static void the_outline_takes_just_what_jansson_takes(void **state) {
    (void)state;
    static const char model[] =
        "{\"case\":\"a\\n\",\"x\":{\"case\":[1,-2.5,true,null,{}]}, \"ratio\":0}";
    static const char letters[] = "{}[]\",:\\ 01-.ant";
    Random random = random_for("outline", 0);
    size_t taken = 0;
    for (int i = 0; i < 20000; i++) {
        char line[sizeof model];
        memcpy(line, model, sizeof model);
        for (uint64_t edits = random_below(&random, 3); edits > 0; edits--) {
            line[random_below(&random, sizeof model - 1)] =
                letters[random_below(&random, sizeof letters - 1)];
        }
        json_t *record = json_loads(line, 0, NULL);
        Outline outline;
        assert_int_equal(outline_scan(line, sizeof model - 1, &outline), json_is_object(record));
        Text name = {0};
        if (json_is_object(record)) {
            taken++;
            assert_true(string_equal(outline_string(&outline, KEY_CASE, &name),
                                     record_string(record, "case", NULL)));
        }
        text_free(&name);
        json_decref(record);
    }
    assert_in_range(taken, 1000, 19000);
}

static void failures_of_one_cause_are_shown_once_with_their_command(void **state) {
    (void)state;
    write_stored(
        "grouped",
        "{'type':'run','format':1,'tier':'full','seed':7,'options':{'icd':['/my drivers/a.icd']}}",
        "{'type':'library','id':'lapack:openblas','name':'lapack','path':'/l/libopenblas.so'}",
        RESULT("math.sin.f32.v4", "host", "Fail", ",'cause':'sin'"),
        RESULT("math.sin.f32", "host", "Fail", ",'cause':'sin'"),
        RESULT("solver.getrf.f64.8", "host", "Flake",
               ",'library':'lapack:openblas','runs':200,'failed_runs':2"),
        NULL);
    const Ran ran = shell("assay report grouped");
    assert_contains(ran.out, "Fail  math.sin.f32  and 1 more: .v4\n  impact   high\n"
                             "  repeat   assay run math.sin.f32 "
                             "--on host --tier full --seed 7 --icd '/my drivers/a.icd'\n");
    assert_contains(ran.out, "in 2 of 200 runs");
    assert_contains(ran.out, "--lib lapack=/l/libopenblas.so --tier full --seed 7 --repeat 200");
}

static void text_from_a_driver_stays_text(void **state) {
    (void)state;
    Ran ran = shell("assay report " FIXTURES "/markup --html -");
    assert_lacks(ran.out, "<img");
    assert_lacks(ran.out, "<!--");
    ran = shell("assay report " FIXTURES "/markup --csv -");
    assert_contains(ran.out, ",\"'=SUM(1,2) </script><img src=x> \"\"GPU\"\" & | co\",");
    assert_lacks(ran.out, "\033");
    assert_contains(shell("assay report " FIXTURES "/markup --markdown -").out,
                    "&lt;img src=x&gt; \"GPU\" &amp; \\| co");
    assert_lacks(shell("assay report " FIXTURES "/markup").out, "\033");
}

TEST_MAIN(TEST(stored_format_1_still_opens), TEST(a_cut_off_file_opens_with_a_warning),
          TEST(what_is_not_format_1_is_refused), TEST(the_outline_takes_just_what_jansson_takes),
          TEST(failures_of_one_cause_are_shown_once_with_their_command),
          TEST(text_from_a_driver_stays_text))
