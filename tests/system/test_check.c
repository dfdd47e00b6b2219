/* One clear answer: `check`, --fail-on, --rerun and --bisect. */

#include "report/output.h"
#include "support/stored.h"

#include <string.h>

#define FAULTY "LD_PRELOAD=$PWD/faulty.so FAULT=always "
#define CHECK "assay check --on host --lib blas:reference "

static void build_faulty_libm(void) {
    const Ran built = shell("cc -D_GNU_SOURCE -shared -fPIC -o faulty.so " ASSAY_SOURCE_DIR
                            "/tests/data/faulty_libm.c -ldl");
    assert_exit(&built, 0);
}

static void a_node_is_good_bad_or_incomplete(void **state) {
    (void)state;
    build_faulty_libm();
    Ran ran = shell(CHECK "--out healthy");
    assert_exit(&ran, 0);
    assert_contains(ran.out, "host  good  ");
    ran = shell(FAULTY CHECK "--json");
    assert_exit(&ran, 1);
    assert_contains(ran.out, "\"verdict\":\"bad\"");
    assert_contains(ran.out, "math.tanh.f32");
    ran = shell(CHECK "--budget 0.2");
    assert_exit(&ran, 3);
    ran = shell("OCL_ICD_VENDORS=/nonexistent CUDA_VISIBLE_DEVICES= PATH=$(dirname $(command -v "
                "assay)) assay check");
    assert_exit(&ran, 77);

    ran =
        shell("mkdir other && sed '/math.exp.f64/s/\"digest\":\"/&1/' healthy/results.jsonl "
              ">other/results.jsonl && " CHECK "--against other --prometheus metrics; cat metrics");
    assert_contains(ran.out, "host  bad  math.exp.f64: its outputs differ");
    assert_contains(ran.out, "verdict=\"bad\"} 1");
    ran = shell(
        "grep -v '\"case\":\"math.exp.f64\"' healthy/results.jsonl >other/results.jsonl && " CHECK
        "--against other");
    assert_exit(&ran, 3);
    assert_contains(ran.out, "host  incomplete  the healthy run lacks 1 of ");
}

static void a_planted_fault_makes_a_good_device_bad(void **state) {
    (void)state;
    const char *icd = need_icd("intel");
    Ran ran = shell("assay check --icd %s --on opencl --lib fftw --plant chip-flipped-bit", icd);
    assert_exit(&ran, 1);
    assert_contains(ran.out, "(planted) work-group ");
    ran = shell(CHECK "--plant math-odd-patterns");
    assert_contains(ran.out, "host  bad  math.exp.f32: (planted)");
}

static void promtool_accepts_any_name_of_a_device(void **state) {
    (void)state;
    const char *promtool = need_stack("promtool", "usr/bin/promtool");
    write_stored(
        "odd", RUN(""),
        "{'type':'target','id':'cuda:0','api':'cuda','device':'a \\'GPU\\'\\nand \\\\ more'}",
        RESULT("math.sin.f32", "cuda:0", "Pass", ""), END, NULL);
    Store store = {0};
    Error error;
    assert_true(store_load_one(&store, "odd", &error) &&
                output_write("metrics", write_prometheus, &store, &error));
    store_free(&store);
    const Ran ran = shell("%s check metrics <metrics && cat metrics", promtool);
    assert_exit(&ran, 0);
    assert_contains(ran.out, "device=\"a \\\"GPU\\\"\\nand \\\\ more\"");
}

static void a_budget_takes_every_suite_and_type_in_turn(void **state) {
    (void)state;
    const Ran ran = shell("assay run solver blas --tier standard --lib lapack:reference --lib "
                          "blas:reference --jobs 2 --budget 2 --out cut >&2; "
                          "grep '\"result\"' cut/results.jsonl | cut -d '\"' -f 8 | cut -d . -f "
                          "1,3 | sort -u | xargs");
    assert_contains(ran.out, "blas.c32 blas.c64");
    assert_contains(ran.out, "solver.c32 solver.c64 solver.f32 solver.f64");
}

static void findings_are_gated_by_impact_and_run_again(void **state) {
    (void)state;
    const char *pocl = need_pocl_3_1();
    Ran ran =
        shell("assay run math.sinpi.f32 math.exp.f32 --icd %s --fail-on medium --out low", pocl);
    assert_exit(&ran, 0);
    assert_contains(ran.out, "No new cause of failure; 1 known.");
    assert_int_equal(shell("assay merge low --fail-on low").status, 1);
    ran = assay_run("--rerun low --icd %s", pocl);
    assert_contains(ran.out, "1 result from");
    assert_string_equal(record_string(result_of(&ran, "math.sinpi.f32"), "impact", ""), "low");
}

static void git_bisect_passes_over_a_driver_that_does_not_load(void **state) {
    (void)state;
    write_file("history",
               "git init -q repo && cd repo && git config user.email a@example.org && git config "
               "user.name a\n"
               "for step in good good good broken good bad bad bad; do\n"
               "  echo ${!step:-libnone.so} >driver.icd\n"
               "  git add driver.icd && git commit -q --allow-empty -m \"$step $((++n))\"\n"
               "done\n"
               "git bisect start HEAD HEAD~7\n"
               "git bisect run assay run program.group.0 --icd driver.icd --bisect --out ../out "
               "--overwrite\n"
               "git bisect log\n");
    const Ran ran = shell("good=%s bad=%s bash history", need_stack("pocl6", "lib/libpocl.so"),
                          need_stack("pocl7", "lib/libpocl.so"));
    assert_contains(ran.out, "# skip: ");
    assert_contains(strstr(ran.out, "# first bad commit"), "bad 6");
}

TEST_MAIN(TEST(a_planted_fault_makes_a_good_device_bad),
          TEST(promtool_accepts_any_name_of_a_device),
          TEST(a_budget_takes_every_suite_and_type_in_turn), TEST(a_node_is_good_bad_or_incomplete),
          TEST(findings_are_gated_by_impact_and_run_again),
          TEST(git_bisect_passes_over_a_driver_that_does_not_load))
