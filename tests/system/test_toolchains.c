/* nvcc and clang, <cmath>, complex functions, and HIP behind the stand-in runtime. */

#include "support/support.h"

#include <stdlib.h>

static const char *compilers(void) {
    return shell("printf %%s '%s --nvcc %s --cuda-clang %s'", need_cuda_compiler(),
                 need_stack("cuda13", "bin/nvcc"), need_file("/usr/bin/clang++-22"))
        .out;
}

static void nvcc_and_clang_compile_every_suite(void **state) {
    (void)state;
    static const char *const builds[] = {"nvcc", "clang", "O0.clang.ptxas"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        const Ran ran = assay_run(
            "%s --build %s math.llrint.{f32,f64}.std math.sin.{f16,bf16,f64} math.sqrt.c64 "
            "convert.f32.i32.rtz int.clz.u64 "
            "atomic.add.f32.global.special collective.shuffle.u32.sub_group program.flow.1",
            compilers(), builds[i]);
        assert_exit(&ran, 0);
        assert_int_equal(count_status(&ran, "Compiled"), 11);
    }
}

static void a_wrong_return_type_fails_its_own_case_alone(void **state) {
    (void)state;
    const Ran ran = assay_run("%s math.pow.f32{,.byi32,.byf64}.std.clang", compilers());
    assert_int_equal(count_status(&ran, "Compiled"), 2);
    assert_contains(record_string(result_of(&ran, "math.pow.f32.byi32.std.clang"), "reason", ""),
                    "std::pow(float, int) returns float, and must return double");
}

static void a_compiler_that_builds_nothing_is_a_skip(void **state) {
    (void)state;
    write_file("nvcc", "#!/bin/sh\n[ $1 = --version ] && echo 'release 9.0, V9.0.1' && exit\necho "
                       "'error: no such GPU' >&2\nexit 1\n");
    shell("chmod +x nvcc");
    const Ran ran = assay_run("%s --nvcc ./nvcc math.sin.f32.nvcc", need_cuda_compiler());
    assert_exit(&ran, 77);
    assert_contains(ran.out, "no such GPU");
}

static void glibcs_complex_functions_do_not_fail(void **state) {
    (void)state;
    const Ran ran = assay_run("'math.*.c32' 'math.*.c64' --on host");
    assert_exit(&ran, 0);
    assert_true(count_status(&ran, "Pass") >= 40);
}

static void textbook_complex_formulas_are_caught(void **state) {
    (void)state;
    write_file("z.c", "#include <complex.h>\n"
                      "double polar(double x, double y, double *im) {\n"
                      "    const double r = sqrt(hypot(x, y)), angle = atan2(y, x) / 2;\n"
                      "    *im = r * sin(angle);\n    return r * cos(angle);\n}\n"
                      "double by_log(double x, double y, double *im) {\n"
                      "    const double complex z = CMPLX(x, y), w = clog(z + csqrt(z * z - 1));\n"
                      "    *im = cimag(w);\n    return creal(w);\n}\n");
    Ran ran = assay_run("math.sqrt.c64 --impl z.c --impl-function polar");
    assert_status(&ran, "math.sqrt.c64", "Warn");
    assert_string_equal(record_string(result_of(&ran, "math.sqrt.c64"), "kind", ""), "one-part");
    ran = assay_run("math.acosh.c64 --impl z.c --impl-function by_log");
    assert_status(&ran, "math.acosh.c64", "Fail");
}

static const char *need_hip_stand_in(void) {
    need_file("/usr/bin/clang-19");
    setenv("STAND_IN_HIPRTC", need_stack("hip", "lib/libhiprtc.so.6"), true);
    return need_file(ASSAY_BUILD_DIR "/tests/libamdhip64.so");
}

static void hip_executes_with_amds_math_library(void **state) {
    (void)state;
    const Ran ran =
        assay_run("--on hip --hip %s math.{exp,sin,pow,erf,tgamma}.f32 math.{log,cbrt,atan2}.f64 "
                  "math.add.f16 math.mul.c32 "
                  "math.llrint.f32.std convert.f32.i32.rte int.clz.u64 program.int.1 chip.shared",
                  need_hip_stand_in());
    assert_int_equal(count_status(&ran, "Pass"), 14);
    assert_non_null(json_object_get(result_of(&ran, "math.tgamma.f32"), "known_issue"));
}

/* On a GPU they lie otherwise in memory. A wrong layout would fail the kernel that they share. */
static void programs_share_kernels_on_a_gpu(void **state) {
    (void)state;
    const Ran ran = assay_run("--on hip --hip %s 'program.int.[3-6]?' 'program.flow.[1-4]'",
                              need_hip_stand_in());
    assert_int_equal(count_status(&ran, "Pass"), 44);
}

static void a_missing_hip_library_says_what_to_install(void **state) {
    (void)state;
    const Ran ran = shell("ROCM_PATH=$PWD assay run fft --lib hipfft");
    assert_exit(&ran, 2);
    assert_contains(ran.err, "install ROCm's");
}

static void sycl_builds_for_nvidia_or_says_why_not(void **state) {
    (void)state;
    const Ran ran = assay_run("math.exp.f32 --on sycl --sycl-cxx %s --compile-only --arch sm_90 "
                              "--sycl-flags=--cuda-path=/nonexistent",
                              need_stack("sycl", "bin/icpx"));
    assert_exit(&ran, 77);
    assert_contains(record_string(result_of(&ran, "math.exp.f32"), "reason", ""),
                    "cannot build even an empty kernel for");
}

TEST_MAIN(TEST(nvcc_and_clang_compile_every_suite),
          TEST(a_wrong_return_type_fails_its_own_case_alone),
          TEST(a_compiler_that_builds_nothing_is_a_skip),
          TEST(glibcs_complex_functions_do_not_fail), TEST(textbook_complex_formulas_are_caught),
          TEST(hip_executes_with_amds_math_library), TEST(programs_share_kernels_on_a_gpu),
          TEST(a_missing_hip_library_says_what_to_install),
          TEST(sycl_builds_for_nvidia_or_says_why_not))
