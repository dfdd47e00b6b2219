/* CUDA and HIP with no GPU: the real compilers, under --compile-only. */

#include "devices/cuda.h"
#include "support/support.h"

#include <stdlib.h>

static const char *cuda12(void) {
    need_stack("cuda12", "bin/ptxas");
    return need_stack("cuda12", "");
}

static const json_t *target_of(const Ran *ran) {
    for (size_t i = 0; i < json_array_size(ran->records); i++) {
        const json_t *record = json_array_get(ran->records, i);
        if (string_equal(record_string(record, "type", ""), "target")) {
            return record;
        }
    }
    return NULL;
}

static void each_assembler_compiles_and_each_tool_is_recorded(void **state) {
    (void)state;
    const Ran ran = assay_run("--on cuda --compile-only --arch sm_80 --nvrtc %s --ptxas %s "
                              "math.sin.f32{,.jit,.ptxas,.O0.ptxas,.fast} math.add.bf16.v2",
                              cuda12(), cuda12());
    assert_exit(&ran, 0);
    assert_int_equal(count_status(&ran, "Compiled"), 6);
    const json_t *versions = json_object_get(target_of(&ran), "versions");
    assert_string_equal(record_string(versions, "nvrtc", ""), "12.6");
    assert_contains(record_string(versions, "ptxas", ""), "12.6.");
}

static void ptx_that_is_too_new_is_a_skip_with_both_versions(void **state) {
    (void)state;
    const Ran ran = assay_run("--on cuda --compile-only --arch sm_80 --nvrtc %s --ptxas %s "
                              "math.sin.f32.ptxas",
                              cuda12(), need_stack("ptxas12", "bin/ptxas"));
    assert_exit(&ran, 77);
    const char *reason = record_string(result_of(&ran, "math.sin.f32.ptxas"), "reason", "");
    assert_contains(reason, "ptxas 12.0");
    assert_contains(reason, "NVRTC 12.6");
}

static void a_ptxas_that_refuses_good_ptx_fails_its_own_cases_alone(void **state) {
    (void)state;
    write_file("ptxas", "#!/bin/sh\necho 'ptxas fatal   : out of cheese' >&2\nexit 1\n");
    shell("chmod +x ptxas");
    const Ran ran = assay_run(
        "--on cuda --compile-only --nvrtc %s --ptxas ./ptxas math.sin.f32{,.ptxas}", cuda12());
    assert_status(&ran, "math.sin.f32", "Compiled");
    assert_status(&ran, "math.sin.f32.ptxas", "Fail");
    assert_contains(record_string(result_of(&ran, "math.sin.f32.ptxas"), "reason", ""), "cheese");
}

/* The builds before it leave their PTX in the worker: its own is to be taken, and no other. */
static void an_assembler_gets_the_same_ptx_in_any_company(void **state) {
    (void)state;
    static const char *const companies[] = {"", "math.sin.f32", "math.sin.f32{.jit,.fast,.ftz}",
                                            "math.sin.f32{.fast,.ftz,.const} math.cos.f32"};
    shell("printf '#!/bin/bash\\ncp \"${@: -1}\" %%s/seen.ptx\\nexec %%s \"$@\"\\n' $PWD "
          "%s/bin/ptxas >spy; chmod +x spy",
          cuda12());
    const char *alone = NULL;
    for (size_t i = 0; i < COUNT_OF(companies); i++) {
        const Ran ran = assay_run(
            "--on cuda --compile-only --jobs 1 --nvrtc %s --ptxas ./spy %s math.sin.f32.ptxas",
            cuda12(), companies[i]);
        assert_status(&ran, "math.sin.f32.ptxas", "Compiled");
        const char *ptx = shell("cat seen.ptx && rm seen.ptx").out;
        alone = alone != NULL ? alone : ptx;
        assert_contains(ptx, ".entry");
        assert_string_equal(ptx, alone);
    }
}

static void assert_refused(const char *options, const char *path, const char *words) {
    const Ran ran = shell("assay run --compile-only math.sin.f32 %s %s", options, path);
    assert_exit(&ran, 2);
    assert_contains(ran.err, words);
}

static void a_wrong_tool_or_architecture_is_refused(void **state) {
    (void)state;
    write_file("empty.so", "");
    assert_refused("--on cuda --nvrtc", "empty.s", "empty.so");
    assert_refused("--on cuda --nvrtc", "empty.so", "--nvrtc");
    assert_refused("--on cuda --ptxas", "empty.so", "neither a program");
    assert_refused("--on hip --hip", ".", "libamdhip64");
    assert_refused("--on cuda --arch sm90 --nvrtc", cuda12(), "sm_90");
    assert_refused("--on hip --arch gfx9000 --hip", need_stack("hip", "lib"), "'gfx900'");
}

static void amds_hiprtc_compiles_every_suite(void **state) {
    (void)state;
    const Ran ran =
        assay_run("--on hip --hip %s --compile-only --arch gfx90a --expect-known math convert int "
                  "atomic chip "
                  "--exclude '*.const' --exclude '*.O0' --exclude '*.fast' --exclude '*.ftz'",
                  need_stack("hip", "lib"));
    assert_exit(&ran, 0);
    assert_status(&ran, "math.sin.f32", "Compiled");
    assert_status(&ran, "math.add.f16.v2", "Compiled");
    assert_status(&ran, "int.clz.u64", "Compiled");
    assert_true(count_status(&ran, "Compiled") > 500);
}

/* The names are made up, so that neither PATH nor the loader can know them. */
static void each_variable_names_a_toolkit_for_programs_and_libraries(void **state) {
    (void)state;
    static const char *const variables[] = {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"};
    static const char *const folders[] = {"lib64", "lib", "targets/x86_64-linux/lib"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        char *name = string_printf("made-up-%zu", i);
        const char *const files[] = {"made-up-newer", name, NULL};
        const Ran made = shell("mkdir -p kit/{bin,%s} && touch kit/bin/%s && "
                               "cc -shared -x c /dev/null -o kit/%s/%s",
                               folders[i], name, folders[i], name);
        assert_exit(&made, 0);
        Error error;
        assert_null(cuda_open_library(files, &error));
        setenv(variables[i], "kit", true);
        assert_non_null(cuda_open_library(files, &error));
        char *program = cuda_find_program(name);
        assert_contains(program, "kit/bin/made-up");
        unsetenv(variables[i]);
        free(program);
        free(name);
    }
}

static void an_older_toolkit_skips_what_came_later(void **state) {
    (void)state;
    const char *toolkits[] = {need_stack("cuda11", "lib/*/site-packages/nvidia/cuda_nvrtc/lib"),
                              cuda12()};
    for (size_t i = 0; i < COUNT_OF(toolkits); i++) {
        const Ran ran = assay_run("--on cuda --compile-only --arch sm_80 --nvrtc %s math.tanh.f16 "
                                  "math.native_tanh.f32 math.sin.f32.const int.dp4a.i32",
                                  toolkits[i]);
        assert_exit(&ran, 0);
        assert_status(&ran, "math.tanh.f16", "Skip");
        assert_status(&ran, "math.sin.f32.const", "Compiled");
        assert_status(&ran, "int.dp4a.i32", i == 0 ? "Skip" : "Compiled");
    }
}

TEST_MAIN(TEST(each_assembler_compiles_and_each_tool_is_recorded),
          TEST(an_older_toolkit_skips_what_came_later),
          TEST(ptx_that_is_too_new_is_a_skip_with_both_versions),
          TEST(a_ptxas_that_refuses_good_ptx_fails_its_own_cases_alone),
          TEST(an_assembler_gets_the_same_ptx_in_any_company),
          TEST(a_wrong_tool_or_architecture_is_refused), TEST(amds_hiprtc_compiles_every_suite),
          TEST(each_variable_names_a_toolkit_for_programs_and_libraries))
