#ifndef ASSAY_DEVICES_CUDA_H
#define ASSAY_DEVICES_CUDA_H

/* CUDA's toolchain: NVRTC, its headers, ptxas, nvcc and clang. A target names them under "tools".
 */

#include "devices/module_device.h"

/* In cuda.h these start with CU_, and the statuses with CUDA_ERROR_. */
enum {
    CUDA_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1,
    CUDA_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 8,
    CUDA_DEVICE_ATTRIBUTE_WARP_SIZE = 10,
    CUDA_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CUDA_DEVICE_ATTRIBUTE_INTEGRATED = 18,
    CUDA_DEVICE_ATTRIBUTE_COMPUTE_MODE = 20,
    CUDA_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CUDA_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
    CUDA_COMPUTEMODE_DEFAULT = 0,
    CUDA_JIT_ERROR_LOG_BUFFER = 5,
    CUDA_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
    CUDA_STATUS_JIT_COMPILER_NOT_FOUND = 221,
    CUDA_STATUS_UNSUPPORTED_PTX_VERSION = 222,
    CUDA_STATUS_JIT_COMPILATION_DISABLED = 223,
};

/* The calls that have no twin in HIP. */
typedef struct {
    int (*status_name)(int status, const char **name);
    int (*retain_context)(void **context, int device);
    int (*set_context)(void *context);
} CudaFunctions;

/* The data-centre parts, where double runs at about half the rate of float. */
static inline bool cuda_has_fast_f64(uint64_t capability) {
    return capability == 60 || capability == 70 || capability == 80 || capability == 90 ||
           capability == 100;
}

/* These two look on PATH, or ask the dynamic loader, and then in the toolkits: those that the
 * environment names, and the usual ones. NULL if there is none; the caller frees the path. */
char *cuda_find_program(const char *name);
/* `files` are the library's names, the best first, and end with NULL. */
void *cuda_open_library(const char *const *files, Error *error);

/* Loads NVRTC from a file or folder; with NULL, from the usual places. */
void *cuda_load_nvrtc(const char *path, RtcFunctions *rtc, Error *error);
/* ERROR_USAGE, with the nearest, if this NVRTC does not know the architecture. */
bool cuda_check_architecture(void *nvrtc, const char *arch, Error *error);
/* Sets the target's "tools", their versions, and the types that they allow. `nvrtc` may be NULL. */
void cuda_describe_tools(void *nvrtc, const RtcFunctions *rtc, const json_t *stack, json_t *target);
const char *cuda_tool(const json_t *target, const char *tool); /* NULL if it was not found */
/* ERROR_UNSUPPORTED if the target has an NVRTC older than major.minor. With none it passes: it is
 * another API's, or its compile will say that NVRTC is missing. */
bool cuda_needs_nvrtc(const json_t *target, unsigned major, unsigned minor, Error *error);
/* The same for its compute capability: 90 for 9.0. */
bool cuda_needs_capability(const json_t *target, unsigned least, Error *error);

/* "sm_90", or "sm_90a" for a build that asks. The caller frees it. */
char *cuda_architecture(const json_t *target, const BuildOptions *build);

/* "NVRTC", "nvcc", "clang". */
extern const char *const cuda_compiler_names[];
/* Adds nvcc and clang to the target's "tools" and "versions". ERROR_USAGE if one that the stack
 * names is none. */
bool cuda_describe_compilers(const json_t *stack, json_t *target, Error *error);
/* The command with which nvcc or clang makes cuda_compiler_output() of kernel.cu. */
bool cuda_compiler_words(const json_t *target, const BuildOptions *build, StringList *words,
                         Error *error);
const char *cuda_compiler_output(const BuildOptions *build);
/* Appends their cubin, or their PTX where another assembler is chosen. */
bool cuda_compile_offline(const json_t *target, const char *source, const BuildOptions *build,
                          Text *image, Text *log, Error *error);

bool cuda_nvrtc_flags(const json_t *target, const BuildOptions *build, StringList *flags,
                      Error *error);
/* The ptxas command, without its files. */
bool cuda_ptxas_words(const json_t *target, const BuildOptions *build, StringList *words,
                      Error *error);
/* Appends what the driver loads: a cubin, or PTX for ASSEMBLER_JIT. */
bool cuda_build_image(const RtcFunctions *rtc, const json_t *target, const char *source,
                      const BuildOptions *build, Text *image, Text *log, Error *error);

#endif
