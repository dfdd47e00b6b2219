/* The shared engine, and the convert and int suites, on real drivers. */

#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#define EXAMPLES ASSAY_SOURCE_DIR "/examples/"

static const char *text_of(const Ran *ran, const char *name, const char *key) {
    return record_string(result_of(ran, name), key, "");
}

static void literals_find_the_folder_fault_that_memory_operands_do_not(void **state) {
    (void)state;
    const char *pocl = need_pocl_3_1();
    Ran ran = assay_run("math.fma.f32 math.fma.f32.const convert.i32.f32.rtz "
                        "convert.i32.f32.rtz.const --icd %s --on opencl",
                        pocl);
    assert_status(&ran, "math.fma.f32", "Pass");
    assert_status(&ran, "math.fma.f32.const", "Fail");
    assert_status(&ran, "convert.i32.f32.rtz", "Pass");
    assert_string_equal(text_of(&ran, "convert.i32.f32.rtz.const", "kind"), "rounding");

    ran = shell("assay eval math.fma.f32.const 0.24999998f 2.3509885e-38f -1e-45f --icd %s "
                "--on opencl",
                pocl);
    assert_contains(ran.out, "0x1.fffffp-128");
    assert_contains(ran.out, "0x1.fffff8p-128");
}

static void rusticl_saturates_nan_wrongly(void **state) {
    (void)state;
    const Ran ran = assay_run("convert.f32.i32.sat convert.f32.i32.rte convert.f32.f16.rtz "
                              "convert.f64.f32 --icd %s --on opencl",
                              need_icd("rusticl"));
    assert_status(&ran, "convert.f32.i32.rte", "Pass");
    assert_contains(text_of(&ran, "convert.f64.f32", "reason"), "f64");
    const json_t *versions = NULL;
    for (size_t i = 0; versions == NULL && i < json_array_size(ran.records); i++) {
        versions = json_object_get(json_array_get(ran.records, i), "versions");
    }
    char *listed = json_dumps(versions, 0);
    const bool known = listed != NULL && strstr(listed, "\"22.3") != NULL;
    free(listed);
    if (known) {
        assert_string_equal(text_of(&ran, "convert.f32.i32.sat", "kind"), "saturation");
    }
}

/* Every form of spelling that OpenCL has, with f16 arithmetic. */
static void intel_passes_a_spread_of_conversions_and_integer_functions(void **state) {
    (void)state;
    const Ran ran = assay_run(
        "'convert.f32.f16*' 'convert.f16.f32*' 'convert.f16.u8*' 'convert.i64.f32*' "
        "convert.f32.f16.rtp.aligned.v3 convert.f16.f32.aligned.v3 convert.f16.f32.storage.const "
        "convert.u8.i64.cast 'int.*.i32' 'int.dot*' 'int.*.i8' int.clamp_scalar.i16.v3 "
        "int.shl.u8.v16 "
        "--exclude 'int.mad_sat.*' --icd %s --on opencl",
        need_icd("intel"));
    assert_exit(&ran, 0);
    assert_true(count_status(&ran, "Pass") > 90);
}

/* Its mad_sat is wrong only in the code that runs many work-items at once. */
static void a_fault_of_intels_vectoriser_is_shrunk_and_reproduced(void **state) {
    (void)state;
    const Ran ran = shell("assay why int.mad_sat.u32 --icd %s --on opencl --out why; "
                          "cd why/int.* && OCL_ICD_VENDORS=%s ./reproducer",
                          need_icd("intel"), need_icd("intel"));
    assert_exit(&ran, 1);
    assert_contains(ran.out, "got  0\nwant 4294967295");
}

static void the_host_passes_its_casts_and_built_ins(void **state) {
    (void)state;
    const Ran ran = assay_run("'convert.f64.*' 'int.*.i64' --on host");
    assert_exit(&ran, 0);
    assert_true(count_status(&ran, "Pass") > 40);
}

static void swapped_kernels_fail_on_a_real_driver(void **state) {
    (void)state;
    const char *const plants[] = {"math-stores-nothing", "math-returns-constant"};
    for (size_t i = 0; i < COUNT_OF(plants); i++) {
        const Ran ran = shell("assay selftest --plant %s math.isnan.f32.v4 math.modf.f64 "
                              "convert.f32.f16.rtz int.upsample.i8.const --icd %s --on opencl",
                              plants[i], need_icd("pocl"));
        assert_exit(&ran, 0);
    }
}

static void nvrtc_compiles_every_function(void **state) {
    (void)state;
    const Ran ran = assay_run("math convert int --tier standard %s --arch "
                              "sm_90 --exclude '*.const*' --exclude '*.O0*' --exclude '*.fast*' "
                              "--exclude '*.ftz*' --exclude '*.jit' --exclude '*.ptxas' --exclude "
                              "'*.nvcc' --exclude '*.clang'",
                              need_cuda_compiler());
    assert_exit(&ran, 0);
    assert_int_equal(count_status(&ran, "Pass"), 0);
    assert_true(count_status(&ran, "Compiled") > 1000);
}

static void nvrtc_compiles_every_path(void **state) {
    (void)state;
    const Ran ran = assay_run("'math.llrint.f32*' 'math.sin.f16*' 'convert.f32.bf16.rte*' "
                              "math.llrint.f32.const.ptxas int.mul24.i32.const.jit --tier standard "
                              "%s --arch sm_90",
                              need_cuda_compiler());
    assert_exit(&ran, 0);
    assert_status(&ran, "math.llrint.f32.const.ptxas", "Compiled");

    const Ran own = assay_run("math.exp.f32 --impl " EXAMPLES "my_exp.cu %s", need_cuda_compiler());
    assert_status(&own, "math.exp.f32", "Compiled");
}

static void the_worked_example_keeps_its_limit_and_no_tighter_one(void **state) {
    (void)state;
    const char *pocl = need_icd("pocl");
    Ran ran = assay_run("math.exp.f32 math.exp.f32.v4 --impl " EXAMPLES "my_exp.cl --max-ulp 2 "
                        "--icd %s",
                        pocl);
    assert_exit(&ran, 0);
    assert_int_equal(count_status(&ran, "Pass"), 2);
    ran = assay_run("math.exp.f32 --impl " EXAMPLES "my_exp.cl --max-ulp 0.6 --icd %s", pocl);
    assert_status(&ran, "math.exp.f32", "Fail");
}

static void own_code_is_judged_in_its_range_even_under_the_librarys_name(void **state) {
    (void)state;
    write_file("series.c", "float expf(float x) { return 1 + x + x * x / 2; }\n");
    Ran ran = assay_run("math.exp.f32 --impl series.c --max-ulp 2 --range -1e-3:1e-3 --on host");
    assert_status(&ran, "math.exp.f32", "Pass");
    ran = assay_run("math.exp.f32 --impl series.c --max-ulp 2 --range 0:1 --on host");
    assert_status(&ran, "math.exp.f32", "Fail");

    write_file("parts.c", "double parts(double x, int *e) { *e = 0; return frexp(x, e); }\n");
    ran = assay_run("math.frexp.f64 --impl parts.c --on host");
    assert_status(&ran, "math.frexp.f64", "Pass");
    write_file("parts.c", "double parts(double x, int *e) { int own; return frexp(x, &own); }\n");
    ran = assay_run("math.frexp.f64 --impl parts.c --on host");
    assert_string_equal(text_of(&ran, "math.frexp.f64", "kind"), "untouched");
}

static void assert_refused(const char *arguments, const char *place, const char *cause) {
    const Ran ran = shell("assay run %s --out refused --overwrite", arguments);
    assert_exit(&ran, 2);
    assert_contains(ran.err, place);
    assert_contains(ran.err, cause);
}

static void own_code_that_is_wrong_is_the_callers_error(void **state) {
    (void)state;
    need_icd("pocl");
    const char *broken = "float f(float x) {\n    float y = x;\n    return y + oops;\n}\n";
    write_file("broken.cl", broken);
    write_file("broken.c", broken);
    assert_refused("math.exp.f32 --impl broken.cl --on opencl:pocl", "broken.cl:3", "oops");
    assert_refused("math.exp.f32 --impl broken.c --on host", "broken.c:3", "oops");
    assert_refused("math.pow.f32 --impl broken.c --on host", "broken.c:1", "needs 2");
    assert_refused("math.exp --impl broken.c --on host", "math.exp.f64", "name one case");
    assert_refused("math.exp.f32 --impl brokn.c --on host", "brokn.c", "broken.c");
}

TEST_MAIN(TEST(literals_find_the_folder_fault_that_memory_operands_do_not),
          TEST(rusticl_saturates_nan_wrongly),
          TEST(intel_passes_a_spread_of_conversions_and_integer_functions),
          TEST(a_fault_of_intels_vectoriser_is_shrunk_and_reproduced),
          TEST(the_host_passes_its_casts_and_built_ins),
          TEST(swapped_kernels_fail_on_a_real_driver), TEST(nvrtc_compiles_every_function),
          TEST(nvrtc_compiles_every_path),
          TEST(the_worked_example_keeps_its_limit_and_no_tighter_one),
          TEST(own_code_is_judged_in_its_range_even_under_the_librarys_name),
          TEST(own_code_that_is_wrong_is_the_callers_error))
