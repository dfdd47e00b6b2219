/* CUDA through the driver API, in the primary context that NVIDIA's libraries also use. */

#include "devices/cuda.h"

#include "base/dynlib.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/record.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static CudaFunctions driver;

static const ModuleAttributes attributes = {
    .group_size = CUDA_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
    .local_memory = CUDA_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK,
    .warp_size = CUDA_DEVICE_ATTRIBUTE_WARP_SIZE,
    .compute_units = CUDA_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
    .integrated = CUDA_DEVICE_ATTRIBUTE_INTEGRATED,
};

static bool check_ptxas(const json_t *options, Error *error) {
    const char *given = record_string(options, "ptxas", NULL);
    if (given == NULL) {
        return true;
    }
    char *path =
        folder_exists(given) ? backend_glob("%s/{.,bin}/ptxas", given) : path_find_program(given);
    const bool found = path != NULL;
    free(path);
    return found || error_set(error, ERROR_USAGE,
                              "--ptxas: '%s' is neither a program nor a folder with ptxas", given);
}

static bool find_stacks(const json_t *options, json_t *stacks, Error *error) {
    if (!backend_check_path(options, "nvrtc", error) ||
        !backend_check_path(options, "ptxas", error) || !check_ptxas(options, error)) {
        return false;
    }
    const char *arch = record_string(options, "arch", "");
    if (string_starts_with(arch, "gfx")) {
        return error_set(error, ERROR_UNSUPPORTED, "--arch %s is an AMD GPU", arch);
    }
    json_array_append_new(stacks, json_pack("{s:s,s:s,s:O*,s:O*,s:O*,s:O*}", "api", "cuda", "name",
                                            "cuda", "nvrtc", json_object_get(options, "nvrtc"),
                                            "ptxas", json_object_get(options, "ptxas"), "nvcc",
                                            json_object_get(options, "nvcc"), "cuda-clang",
                                            json_object_get(options, "cuda-clang")));
    return true;
}

static const char *status_name(int status) {
    const char *name = NULL;
    return driver.status_name(status, &name) == 0 ? name : "an unknown error";
}

static int make_current(const ModuleDevice *device) {
    return driver.set_context(device->base.native_context);
}

static void *load_driver(ModuleDevice *device, Error *error) {
    void *library = dynlib_open("libcuda.so.1", error);
    if (library == NULL) {
        error_set(error, ERROR_UNSUPPORTED,
                  "libcuda.so.1 does not load; install NVIDIA's GPU driver, or use --compile-only");
        return NULL;
    }
    const Symbol symbols[] = {{"cuGetErrorName", &driver.status_name, false},
                              {"cuDevicePrimaryCtxRetain", &driver.retain_context, false},
                              {"cuCtxSetCurrent", &driver.set_context, false}};
    device->status_name = status_name;
    device->make_current = make_current;
    const bool ok = dynlib_bind(library, symbols, COUNT_OF(symbols), error) &&
                    module_bind(library, DIALECT_CUDA, &device->call, error);
    return ok ? library : NULL;
}

static void set_architecture(json_t *target, const char *arch) {
    const uint64_t capability = strtoul(arch + strlen("sm_"), NULL, 10);
    record_set_string(json_object_get(target, "capabilities"), "arch", arch);
    backend_limit(target, LIMIT_COMPUTE_CAPABILITY, capability);
    backend_claim(target, HAS_FAST_F64, cuda_has_fast_f64(capability));
}

static json_t *describe_gpu(ModuleDevice *device, void *library, int ordinal, json_t *targets) {
    json_t *target = module_describe(device, ordinal, &attributes, "NVIDIA", "CUDA", targets);
    char *own = string_printf(
        "sm_%d%d", (int)module_attribute(device, CUDA_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
        (int)module_attribute(device, CUDA_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
    set_architecture(target, own);
    free(own);
    backend_claim(target, HAS_EXCLUSIVE_MODE,
                  module_attribute(device, CUDA_DEVICE_ATTRIBUTE_COMPUTE_MODE) !=
                      CUDA_COMPUTEMODE_DEFAULT);

    char *file = realpath(dynlib_path(library), NULL);
    if (file != NULL && !string_ends_with(file, ".so.1")) {
        backend_version(target, "nvidia", file, "libcuda.so.");
    }
    free(file);
    int version = 0;
    device->call.version(&version);
    record_printf(json_object_get(target, "versions"), "cuda", "%d.%d", version / 1000,
                  version % 1000 / 10);

    /* A lone device needs no choosing, and may be a MIG instance, whose name starts otherwise. */
    int count = 0;
    device->call.device_count(&count);
    if (count > 1 && json_object_get(target, "uuid") != NULL) {
        json_object_set(json_object_get(target, "select"), "CUDA_VISIBLE_DEVICES",
                        json_object_get(target, "uuid"));
    }
    return target;
}

/* The tools' answers are kept, so they can be had while the driver starts. */
static void *ask_tools(void *stack) {
    json_t *targets = json_array();
    json_t *target = module_describe_architecture("", "", "", targets);
    cuda_describe_tools(NULL, NULL, stack, target);
    cuda_describe_compilers(stack, target, &(Error){0});
    json_decref(targets);
    return NULL;
}

static bool probe(const json_t *stack, const json_t *options, json_t *targets, Error *error) {
    ModuleDevice device = {0};
    const char *given = record_string(stack, "nvrtc", NULL);
    const char *arch = record_string(options, "arch", NULL);
    const bool compile_only = record_flag(options, "compile-only");
    Error no_driver;
    void *library = compile_only ? NULL : load_driver(&device, &no_driver);
    if (!compile_only && library == NULL && given == NULL) {
        *error = no_driver;
        return false;
    }
    void *nvrtc = cuda_load_nvrtc(given, &device.rtc, error);
    if (nvrtc == NULL && given != NULL) {
        error->kind = ERROR_USAGE;
        return error_prefix(error, "--nvrtc");
    }
    if (nvrtc != NULL && arch != NULL && !cuda_check_architecture(nvrtc, arch, error)) {
        return false;
    }
    if (compile_only && nvrtc != NULL) {
        arch = arch != NULL ? arch : "sm_90";
        json_t *target = module_describe_architecture(arch, "NVIDIA", "CUDA", targets);
        set_architecture(target, arch);
        cuda_describe_tools(nvrtc, &device.rtc, stack, target);
        return cuda_describe_compilers(stack, target, error);
    }
    if (library == NULL) {
        *error = compile_only ? *error : no_driver;
        return false;
    }
    pthread_t asker;
    const bool asking = pthread_create(&asker, NULL, ask_tools, (void *)stack) == 0;
    const int count = module_start(&device, error);
    if (asking) {
        pthread_join(asker, NULL);
    }
    for (int i = 0; i < count; i++) {
        json_t *target = describe_gpu(&device, library, i, targets);
        cuda_describe_tools(nvrtc, &device.rtc, stack, target);
        record_set_string(json_object_get(target, "tools"), "driver", dynlib_path(library));
        if (!cuda_describe_compilers(stack, target, error)) {
            return false;
        }
    }
    return count > 0;
}

static bool open_gpu(ModuleDevice *device, Error *error) {
    const int ordinal = (int)record_count(device->base.target, "index", 0);
    return load_driver(device, error) != NULL && module_start(device, error) > 0 &&
           module_check(device, device->call.device_get(&device->handle, ordinal), "cuDeviceGet",
                        error) &&
           module_check(device, driver.retain_context(&device->base.native_context, device->handle),
                        "cuDevicePrimaryCtxRetain", error) &&
           module_create_stream(device, error);
}

static Device *open_device(const json_t *target, const json_t *options, Error *error) {
    (void)options;
    ModuleDevice *device = memory_zeroed(1, sizeof *device);
    device->base = (Device){.api = &cuda_api, .target = target, .threads = 1};
    const char *nvrtc = cuda_tool(target, "nvrtc");
    if ((nvrtc != NULL && cuda_load_nvrtc(nvrtc, &device->rtc, error) == NULL) ||
        (!target_has(target, HAS_COMPILE_ONLY) && !open_gpu(device, error))) {
        free(device);
        return NULL;
    }
    return &device->base;
}

/* A driver runs the cubins of its own major release and older, and PTX no newer than itself. */
static void explain_load(const ModuleDevice *device, const BuildOptions *build, int status,
                         const char *log, Error *error) {
    const json_t *versions = json_object_get(device->base.target, "versions");
    const char *tool = build->assembler == ASSEMBLER_PTXAS ? "ptxas"
                       : build->compiler == COMPILER_NVCC  ? "nvcc"
                                                           : "nvrtc";
    const char *made_by = record_string(versions, tool, "0");
    const char *cuda = record_string(versions, "cuda", "0");
    if (status == CUDA_STATUS_UNSUPPORTED_PTX_VERSION ||
        strtol(made_by, NULL, 10) > strtol(cuda, NULL, 10)) {
        error_set(error, ERROR_UNSUPPORTED,
                  "the driver, for CUDA %s, is too old for the %s of %s %s", cuda,
                  build->assembler == ASSEMBLER_JIT ? "PTX" : "cubin", tool, made_by);
    } else if (status == MODULE_NO_BINARY_FOR_GPU || status == MODULE_OUT_OF_MEMORY ||
               status == CUDA_STATUS_JIT_COMPILER_NOT_FOUND ||
               status == CUDA_STATUS_JIT_COMPILATION_DISABLED) {
        error_set(error, ERROR_UNSUPPORTED, "the driver cannot load this build: %s",
                  status_name(status));
    } else if (*log != '\0') {
        backend_build_failed(error, "the driver", log);
    } else {
        module_check(device, status, "loading the module", error);
    }
}

static bool load_module(const ModuleDevice *device, const BuildOptions *build, const Text *image,
                        void **module, Text *log, Error *error) {
    char said[4096] = "";
    int options[] = {CUDA_JIT_ERROR_LOG_BUFFER, CUDA_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {said, NULL};
    const uintptr_t room = sizeof said - 1; /* the API takes a number in the pointer's place */
    memcpy(&values[1], &room, sizeof room);
    make_current(device);
    const int status = device->call.module_load(module, image->data, 2, options, values);
    text_append(log, said);
    if (status != 0) {
        explain_load(device, build, status, said, error);
    }
    return status == 0;
}

static Program *compile(Device *device, const char *source, const BuildOptions *build, Text *log,
                        Error *error) {
    const ModuleDevice *self = (ModuleDevice *)device;
    Text image = {0};
    void *module = NULL;
    if (cuda_build_image(&self->rtc, device->target, source, build, &image, log, error) &&
        (target_has(device->target, HAS_COMPILE_ONLY) ||
         load_module(self, build, &image, &module, log, error))) {
        return module_program(&image, module);
    }
    text_free(&image);
    return NULL;
}

const DeviceApi cuda_api = {
    .name = "cuda",
    .dialect = DIALECT_CUDA,
    .find_stacks = find_stacks,
    .probe = probe,
    .open = open_device,
    .compile = compile,
    .kernel = module_kernel,
    .release_program = module_release_program,
    .allocate = module_allocate,
    .release = module_release,
    .allocate_pinned = module_allocate_pinned,
    .release_pinned = module_release_pinned,
    .write = module_write,
    .read = module_read,
    .fill = module_fill,
    .launch = module_launch,
    .fence = module_fence,
    .wait = module_wait,
};
