/* hiprtc, and loading what it makes. */

#include "stand_in.h"

#include <dlfcn.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

typedef int Call(void *, void *, void *, void *, void *, void *);

static int real(const char *name, const void *a, const void *b, const void *c) {
    Call *call = (Call *)dlsym(dlopen(getenv("STAND_IN_HIPRTC"), RTLD_NOW), name);
    return call((void *)a, (void *)b, (void *)c, NULL, NULL, NULL);
}

#define FORWARD(name, real_name)                                                                   \
    int name(void *a, void *b, void *c) {                                                          \
        return real(#real_name, a, b, c);                                                          \
    }

FORWARD(hiprtcVersion, hiprtcVersion)
FORWARD(hiprtcCreateProgram, hiprtcCreateProgram)
FORWARD(hiprtcDestroyProgram, hiprtcDestroyProgram)
FORWARD(hiprtcGetProgramLogSize, hiprtcGetProgramLogSize)
FORWARD(hiprtcGetProgramLog, hiprtcGetProgramLog)

const char *hiprtcGetErrorString(int status) {
    return status == 0 ? "HIPRTC_SUCCESS" : "HIPRTC_ERROR";
}

int hiprtcCompileProgram(void *program, int count, const char **flags) {
    g_autofree const char **more = g_new0(const char *, (size_t)count + 1);
    memcpy(more, flags, (size_t)count * sizeof *more);
    more[count] = "-fgpu-rdc"; /* which stops at bitcode */
    return real("hiprtcCompileProgram", program, GINT_TO_POINTER(count + 1), more);
}

/* An image is the size of its bitcode, then the bitcode. */
int hiprtcGetCodeSize(void *program, size_t *size) {
    const int status = real("hiprtcGetBitcodeSize", program, size, NULL);
    *size += sizeof *size;
    return status;
}

int hiprtcGetCode(void *program, size_t *image) {
    return real("hiprtcGetBitcodeSize", program, image, NULL) |
           real("hiprtcGetBitcode", program, image + 1, NULL);
}

static char *replace(char *text, const char *pattern, const char *by) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    char *changed = g_regex_replace(regex, text, -1, 0, by, 0, NULL);
    g_free(text);
    return changed;
}

#define WIDE_FMA(half, wide, suffix)                                                               \
    "%x = fpext " half " %a to " wide "\n%y = fpext " half " %b to " wide "\n%z = fpext " half     \
    " %c to " wide "\n%w = call " wide " @llvm.fma." suffix "(" wide " %x, " wide " %y, " wide     \
    " %z)\n%r = fptrunc " wide " %w to " half "\nret " half " %r\n}"

/* Takes the text. */
static char *for_this_processor(char *text) {
    static const char *const changes[][2] = {
        {"^target .*", ""},
        {"(, |\\b)addrspace\\(\\d\\)", ""},
        {"\\baddrspacecast\\b", "bitcast"},
        {"\\.p[1-5]\\b", ".p0"},
        {"(?s)^(declare [^\n]*(@llvm\\.[\\w.]+\\.p0[\\w.]*)\\([^\n]*)$(?=.*^declare [^\n]*\\2\\()",
         ""},
        {"syncscope\\(\"[^\"]*\"\\)|\"target-(cpu|features)\"=\"[^\"]*\"|\\bamdgpu_kernel\\b", ""},
        /* This processor would round an f16 fma twice, and libm misreads a flushed operand. */
        {"^declare (.*) @llvm\\.fma\\.f16.*",
         "define internal half @half_fma(half %a, half %b, half %c) {\n" WIDE_FMA("half", "double",
                                                                                  "f64")},
        {"^declare (.*) @llvm\\.fma\\.v2f16.*",
         "define internal <2 x half> @pair_fma(<2 x half> %a, <2 x half> %b, <2 x half> %c) "
         "{\n" WIDE_FMA("<2 x half>", "<2 x double>", "v2f64")},
        {"@llvm\\.fma\\.f16", "@half_fma"},
        {"@llvm\\.fma\\.v2f16", "@pair_fma"},
        {"@llvm\\.(log|log2|log10)\\.f32", "@amdgcn.whole.\\1"},
        {"@llvm\\.amdgcn\\.", "@amdgcn."},
        {"\\b(immarg|speculatable)\\b", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        text = replace(text, changes[i][0], changes[i][1]);
    }
    return text;
}

static bool run(const char *folder, const char *command) {
    const char *const words[] = {"sh", "-c", command, NULL};
    int status = 1;
    return g_spawn_sync(folder, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                        &status, NULL) &&
           status == 0;
}

int hipModuleLoadData(Module **module, const size_t *image) {
    Dl_info self;
    dladdr(&position, &self);
    g_autofree char *folder = g_dir_make_tmp("stand-in-XXXXXX", NULL);
    g_autofree char *bitcode = g_build_filename(folder, "module.bc", NULL);
    g_autofree char *listing = g_build_filename(folder, "module.ll", NULL);
    g_autofree char *library = g_build_filename(folder, "module.so", NULL);
    g_autofree char *own_path = g_shell_quote(self.dli_fname);
    g_autofree char *build = g_strdup_printf(
        "clang-19 -w -O1 -mfma -mf16c -fPIC -shared module.ll -o module.so %s -lm -latomic",
        own_path);
    char *text = NULL;
    bool ok = g_file_set_contents(bitcode, (const char *)(image + 1), (gssize)*image, NULL) &&
              run(folder, "clang-19 -w --target=amdgcn-amd-amdhsa -nogpulib -Xclang "
                          "-disable-llvm-passes -S -emit-llvm module.bc") &&
              g_file_get_contents(listing, &text, NULL, NULL);
    text = ok ? for_this_processor(text) : NULL;
    ok = ok && g_file_set_contents(listing, text, -1, NULL) && run(folder, build);
    *module = g_new0(Module, 1);
    /* Lazily, since every module has code for printf that calls instructions which are not here. */
    **module = (Module){ok ? dlopen(library, RTLD_LAZY) : NULL, text};
    run(folder, "rm -r \"$PWD\"");
    return (*module)->library != NULL ? 0 : HIP_ERROR;
}

int hipModuleLoadDataEx(Module **module, const size_t *image) {
    return hipModuleLoadData(module, image);
}

int hipModuleUnload(Module *module) {
    dlclose(module->library);
    g_free(module->listing);
    g_free(module);
    return 0;
}

int hipModuleGetFunction(Function **function, const Module *module, const char *name) {
    g_autofree char *pattern = g_strdup_printf("^define .*@%s\\(.*%%(\\d+)\\)", name);
    g_auto(GStrv) found =
        g_regex_split_simple(pattern, module->listing, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    if (g_strv_length(found) < 2) {
        return HIP_ERROR;
    }
    *function = g_new(Function, 1);
    **function = (Function){dlsym(module->library, name), strtoul(found[1], NULL, 10) + 1,
                            strstr(module->listing, "@amdgcn.s.barrier") != NULL,
                            strstr(module->listing, "preserve-sign") != NULL};
    return 0;
}
