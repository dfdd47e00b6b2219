/* HIP through hiprtc and the module API, from AMD's runtime or from chipStar. */

#include "devices/hip.h"

#include "base/dynlib.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/suggest.h"
#include "devices/opencl_api.h"

#include <stdlib.h>
#include <string.h>

static HipFunctions runtime;

static const ModuleAttributes attributes = {
    .group_size = HIP_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
    .local_memory = HIP_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK,
    .warp_size = HIP_ATTRIBUTE_WARP_SIZE,
    .compute_units = HIP_ATTRIBUTE_MULTIPROCESSOR_COUNT,
    .integrated = HIP_ATTRIBUTE_INTEGRATED,
};

#define RUNTIME_NAMES "{libamdhip64,libCHIP}.so*"

static bool is_chipstar(const char *library) {
    return strstr(library, "libCHIP") != NULL;
}

static char *find_runtime(const char *given) {
    if (given != NULL) {
        return folder_exists(given) ? backend_glob("%s/{.,lib,lib64}/" RUNTIME_NAMES, given)
                                    : string_copy(given);
    }
    const char *const roots[] = {getenv("HIP_PATH"), getenv("ROCM_PATH"), "/opt/rocm"};
    char *path = NULL;
    for (size_t i = 0; path == NULL && i < COUNT_OF(roots); i++) {
        path =
            roots[i] != NULL && *roots[i] ? backend_glob("%s/lib/" RUNTIME_NAMES, roots[i]) : NULL;
    }
    return path != NULL ? path : backend_find_library(RUNTIME_NAMES);
}

static json_t *add_stack(json_t *stacks, const char *library) {
    json_t *stack = json_pack("{s:s,s:o,s:o}", "api", "hip", "name", record_text(library),
                              "library", record_text(library));
    json_array_append_new(stacks, stack);
    return stack;
}

/* chipStar makes one stack with each OpenCL driver. Its own kernel cache is turned off, because it
 * would hand one driver's binaries to another. */
static bool add_chipstar_stacks(const json_t *options, const char *library, json_t *stacks,
                                Error *error) {
    json_t *drivers = json_array();
    const bool ok = opencl_find_stacks(options, drivers, error);
    for (size_t i = 0; i < json_array_size(drivers); i++) {
        json_t *driver = json_array_get(drivers, i);
        json_t *stack = add_stack(stacks, library);
        json_t *environment = json_deep_copy(json_object_get(driver, "environment"));
        record_set_string(environment, "CHIP_BE", "opencl");
        record_set_string(environment, "CHIP_MODULE_CACHE_DIR", "");
        if (getenv("CHIP_LOGLEVEL") == NULL) {
            record_set_string(environment, "CHIP_LOGLEVEL", "warn"); /* it names what is missing */
        }
        record_printf(stack, "name", "chipStar over %s", record_string(driver, "name", ""));
        json_object_set_new(stack, "environment", environment);
        json_object_set(stack, "opencl", driver);
    }
    json_decref(drivers);
    return ok;
}

static bool find_stacks(const json_t *options, json_t *stacks, Error *error) {
    if (!backend_check_path(options, "hip", error)) {
        return false;
    }
    const char *arch = record_string(options, "arch", "gfx");
    if (string_starts_with(arch, "sm_")) {
        return error_set(error, ERROR_UNSUPPORTED, "--arch %s is an NVIDIA GPU", arch);
    }
    const char *given = record_string(options, "hip", NULL);
    char *library = find_runtime(given);
    bool ok = true;
    if (library == NULL && given != NULL) {
        ok = error_set(error, ERROR_USAGE,
                       "--hip: '%s' holds neither libamdhip64.so nor libCHIP.so", given);
    } else if (library == NULL) {
        ok = error_set(error, ERROR_UNSUPPORTED,
                       "no HIP runtime; install ROCm's (libamdhip64) or chipStar, or give --hip");
    } else if (is_chipstar(library) && !string_equal(getenv("CHIP_BE"), "level0")) {
        ok = add_chipstar_stacks(options, library, stacks, error);
    } else {
        add_stack(stacks, library);
    }
    free(library);
    return ok;
}

static const char *status_name(int status) {
    return runtime.status_name(status);
}

static int make_current(const ModuleDevice *device) {
    return runtime.set_device(device->handle);
}

/* Older runtimes and chipStar hold hiprtc themselves; newer ones have it beside them. */
char *hip_rtc_library(const char *runtime_library) {
    char *folder = backend_folder_of(runtime_library);
    char *apart = is_chipstar(runtime_library) ? NULL : backend_glob("%s/libhiprtc.so*", folder);
    free(folder);
    return apart != NULL ? apart : string_copy(runtime_library);
}

static bool load_rtc(const char *runtime_library, RtcFunctions *rtc, Error *error) {
    char *path = hip_rtc_library(runtime_library);
    void *library = dynlib_open(path, error);
    free(path);
    return library != NULL && rtc_bind(library, DIALECT_HIP, rtc, error);
}

static bool load_runtime(const char *path, ModuleDevice *device, Error *error) {
    void *library = dynlib_open(path, error);
    const Symbol symbols[] = {{"hipGetErrorName", &runtime.status_name, false},
                              {"hipSetDevice", &runtime.set_device, false},
                              {"hipGetDeviceProperties", &runtime.properties, true}};
    device->status_name = status_name;
    device->make_current = make_current;
    if (library == NULL || !dynlib_bind(library, symbols, COUNT_OF(symbols), error) ||
        !module_bind(library, DIALECT_HIP, &device->call, error)) {
        return false;
    }
    if (is_chipstar(path)) { /* it has these two only to say that it does not */
        device->call.device_uuid = NULL;
        device->call.function_attribute = NULL;
    }
    return true;
}

/* The record of the OpenCL device under chipStar. This loads the driver, which must come first:
 * it may need a newer C++ library than chipStar would bring in. */
static json_t *prepare_opencl(const json_t *stack, Error *error) {
    json_t *below = json_array();
    json_t *first = NULL;
    if (opencl_probe(json_object_get(stack, "opencl"), NULL, below, error)) {
        first = json_incref(json_array_get(below, 0));
        setenv("CHIP_DEVICE_TYPE", target_has(first, HAS_GPU) ? "gpu" : "cpu", false);
    }
    json_decref(below);
    return first;
}

/* chipStar can do no more than the driver under it. */
static void inherit(json_t *target, const json_t *below, const json_t *stack) {
    static const Capability flags[] = {HAS_GPU, HAS_HOST_MEMORY, HAS_FAST_F64};
    static const NumberType types[] = {TYPE_F16, TYPE_F32, TYPE_F64};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        backend_claim(target, flags[i], target_has(below, flags[i]));
    }
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        backend_claim_type(target, types[i], target_has_type(below, types[i]));
        backend_claim_float(target, types[i], FLOAT_SUBNORMALS,
                            target_float_has(below, types[i], FLOAT_SUBNORMALS));
    }
    backend_limit(target, LIMIT_LARGEST_ALLOCATION, target_limit(below, LIMIT_LARGEST_ALLOCATION));
    json_object_update(json_object_get(target, "versions"), json_object_get(below, "versions"));
    record_printf(target, "platform", "chipStar over %s", record_string(below, "driver", ""));
    record_set_string(target, "vendor", record_string(below, "vendor", ""));
    json_t *select = json_object_get(target, "select");
    json_object_update(select, json_object_get(stack, "environment"));
    record_set_string(select, "CHIP_DEVICE_TYPE", getenv("CHIP_DEVICE_TYPE"));
}

/* The Instinct parts, where double runs at half the rate of float or better. gfx906 is also a
 * desktop card with a quarter, which is still ample. */
static bool has_fast_f64(const char *arch) {
    char *processor = string_printf("%.*s", (int)strcspn(arch, ":"), arch);
    const bool fast = words_have("gfx906 gfx908 gfx90a gfx940 gfx941 gfx942 gfx950", processor);
    free(processor);
    return fast;
}

/* hipDeviceProp_t changes from release to release, but holds only one string that starts so. */
static void read_architecture(int ordinal, json_t *target) {
    char *properties = memory_zeroed(8192, 1);
    if (runtime.properties != NULL && runtime.properties(properties, ordinal) == 0) {
        const char *arch = memmem(properties + 256, 4096, "gfx", 3);
        if (arch != NULL) {
            record_set_string(json_object_get(target, "capabilities"), "arch", arch);
            backend_claim(target, HAS_FAST_F64, has_fast_f64(arch));
        }
    }
    free(properties);
}

static void describe_runtime(const char *library, json_t *target) {
    const char *name = is_chipstar(library) ? "chipstar" : "amd";
    record_set_string(target, "driver", name);
    json_t *capabilities = json_object_get(target, "capabilities");
    record_set_string(capabilities, "implementation", name);
    /* HIP's table of intrinsics has only the _rn forms, and chipStar's list of functions none. */
    json_object_set_new(capabilities, "no_directed_rounding", json_true());
    json_object_set_new(capabilities, "no_rounded_intrinsics", json_boolean(is_chipstar(library)));
    backend_claim_ieee(target, TYPE_F16, true);
    backend_claim_ieee(target, TYPE_BF16, false);
}

/* hiprtc crashes on an architecture that it does not know, so the compiler library under it is
 * asked for its list. An architecture may have features after a colon: gfx90a:xnack-. */
static bool check_architecture(const char *library, const char *arch, Error *error) {
    int (*get_count)(size_t *) = NULL;
    int (*get_name)(size_t, const char **) = NULL;
    const Symbol symbols[] = {{"amd_comgr_get_isa_count", &get_count, false},
                              {"amd_comgr_get_isa_name", &get_name, false}};
    char *folder = backend_folder_of(library);
    char *path = backend_glob("%s/libamd_comgr.so*", folder);
    void *comgr = path != NULL ? dynlib_open(path, error) : NULL;
    free(path);
    free(folder);
    size_t count = 0;
    if (comgr == NULL || !dynlib_bind(comgr, symbols, COUNT_OF(symbols), error) ||
        get_count(&count) != 0) {
        return true;
    }
    StringList known = {0};
    for (size_t i = 0; i < count; i++) {
        const char *name = NULL;
        if (get_name(i, &name) == 0 && strstr(name, "gfx") != NULL) {
            list_add(&known, strstr(name, "gfx"));
        }
    }
    char *processor = string_printf("%.*s", (int)strcspn(arch, ":"), arch);
    const bool ok = list_contains(&known, processor) ||
                    suggest_unknown(error, "--arch for this hiprtc", arch, &known);
    free(processor);
    list_free(&known);
    return ok;
}

static bool probe_architecture(const char *library, const char *arch, json_t *targets,
                               Error *error) {
    json_t *target = module_describe_architecture(arch, "AMD", "HIP", targets);
    record_set_string(json_object_get(target, "capabilities"), "arch", arch);
    describe_runtime(library, target);
    char *file = realpath(library, NULL);
    backend_version(target, "hip", file, "libamdhip64.so.");
    free(file);

    RtcFunctions rtc = {0};
    return load_rtc(library, &rtc, error) && check_architecture(library, arch, error);
}

static bool probe(const json_t *stack, const json_t *options, json_t *targets, Error *error) {
    const char *library = record_string(stack, "library", "");
    if (record_flag(options, "compile-only") && !is_chipstar(library)) {
        return probe_architecture(library, record_string(options, "arch", "gfx90a"), targets,
                                  error);
    }
    const bool layered = json_object_get(stack, "opencl") != NULL;
    json_t *below = layered ? prepare_opencl(stack, error) : NULL;
    ModuleDevice device = {0};
    const bool loaded = (!layered || below != NULL) && load_runtime(library, &device, error);
    const int count = loaded ? module_start(&device, error) : 0;
    if (loaded && count == 0) {
        error_prefix(error, "no device for this HIP runtime (--compile-only needs none)");
    }
    for (int i = 0; i < count; i++) {
        json_t *target = module_describe(&device, i, &attributes, is_chipstar(library) ? "" : "AMD",
                                         "HIP", targets);
        describe_runtime(library, target);
        int version = 0;
        device.call.version(&version);
        record_printf(json_object_get(target, "versions"),
                      is_chipstar(library) ? "chipstar" : "hip", "%d.%d.%d", version / 10000000,
                      version / 100000 % 100, version % 100000);
        record_printf(json_object_get(target, "select"), "DEVICE_INDEX", "%d", i);
        if (below != NULL) {
            inherit(target, below, stack);
        } else {
            read_architecture(i, target);
        }
    }
    json_decref(below);
    return count > 0;
}

static bool open_runtime(const json_t *stack, ModuleDevice *device, Error *error) {
    if (json_object_get(stack, "opencl") != NULL) {
        json_t *below = prepare_opencl(stack, error);
        if (below == NULL) {
            return false;
        }
        json_decref(below);
    }
    device->handle = (int)record_count(device->base.target, "index", 0);
    return load_runtime(record_string(stack, "library", ""), device, error) &&
           module_start(device, error) > 0 && module_create_stream(device, error);
}

static Device *open_device(const json_t *target, const json_t *options, Error *error) {
    (void)options;
    const json_t *stack = json_object_get(target, "stack");
    ModuleDevice *device = memory_zeroed(1, sizeof *device);
    device->base = (Device){.api = &hip_api, .target = target, .threads = 1};
    if ((!target_has(target, HAS_COMPILE_ONLY) && !open_runtime(stack, device, error)) ||
        !load_rtc(record_string(stack, "library", ""), &device->rtc, error)) {
        free(device);
        return NULL;
    }
    return &device->base;
}

bool hip_rtc_flags(const json_t *target, const BuildOptions *build, StringList *flags,
                   Error *error) {
    const json_t *capabilities = json_object_get(target, "capabilities");
    if (record_string(capabilities, "arch", NULL) != NULL) {
        list_addf(flags, "--gpu-architecture=%s", record_string(capabilities, "arch", NULL));
    }
    return backend_flags(DIALECT_HIP, build, flags, error);
}

static Program *compile(Device *device, const char *source, const BuildOptions *build, Text *log,
                        Error *error) {
    const ModuleDevice *self = (ModuleDevice *)device;
    StringList flags = {0};
    Text image = {0};
    void *module = NULL;
    const size_t earlier = log->length;
    bool ok = hip_rtc_flags(device->target, build, &flags, error) &&
              rtc_compile(&self->rtc, source, &flags, NULL, &image, log, error);
    const char *ignored = strstr(text_string(log) + earlier, "ignored option");
    if (ignored != NULL) { /* the build is then not the one that the case names */
        ok = error_set(error, ERROR_UNSUPPORTED, "hiprtc %.*s", (int)strcspn(ignored, "\n"),
                       ignored);
    }
    if (ok && !target_has(device->target, HAS_COMPILE_ONLY)) {
        make_current(self);
        ok = module_check(self, self->call.module_load(&module, image.data, 0, NULL, NULL),
                          "loading the module", error);
        error->kind = !ok && error->kind == ERROR_DEVICE ? ERROR_BUILD : error->kind;
    }
    Program *program = ok ? module_program(&image, module) : NULL;
    text_free(&image);
    list_free(&flags);
    return program;
}

const DeviceApi hip_api = {
    .name = "hip",
    .dialect = DIALECT_HIP,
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
