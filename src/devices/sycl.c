/* A SYCL device: one in-order queue with device USM, through resources/sycl/runtime.cpp. */

#include "base/dynlib.h"
#include "base/embedded.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/record.h"
#include "devices/backend.h"
#include "devices/module_device.h"
#include "devices/opencl_api.h"
#include "devices/sycl_jit_cache.h"
#include "devices/sycl_module.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void Note(void *context, const char *key, const char *value);

static struct {
    const char *(*message)(void);
    int (*count)(size_t *count);
    int (*describe)(size_t index, Note *note, void *context);
    int (*open)(size_t index, void **session);
    int (*allocate)(void *session, size_t size, bool pinned, void **memory);
    int (*release)(void *session, void *memory);
    int (*copy)(void *session, void *to, const void *from, size_t size);
    int (*fill)(void *session, void *to, uint32_t pattern, size_t count);
    int (*launch)(void *session, Kernel *entry, const uint64_t *words, uint64_t work_items,
                  uint64_t group_size);
    int (*fence)(void *session, Fence **fence);
    int (*wait)(void *session, Fence *fence);
} runtime;

typedef struct {
    Device base;
    char *jit_cache;        /* or NULL */
    bool may_have_compiled; /* a kernel was looked up since the cache was last sealed */
} SyclDevice;

static bool check(int outcome, const char *doing, Error *error) {
    static const ErrorKind kinds[] = {ERROR_NONE, ERROR_UNSUPPORTED, ERROR_BUILD, ERROR_DEVICE};
    parallel_reset_float_mode();
    return outcome == 0 || error_set(error, kinds[outcome], "%s: %s", doing, runtime.message());
}

static json_t *add_stack(json_t *stacks, const char *compiler, const json_t *options) {
    json_t *stack =
        json_pack("{s:s,s:o,s:o,s:O*}", "api", "sycl", "name", record_text(compiler), "compiler",
                  record_text(compiler), "flags", json_object_get(options, "sycl-flags"));
    json_array_append_new(stacks, stack);
    return stack;
}

/* With --icd, one stack for each driver; otherwise the runtime finds its own devices. */
static bool find_stacks(const json_t *options, json_t *stacks, Error *error) {
    char *compiler = sycl_find_compiler(options, error);
    if (compiler == NULL) {
        return false;
    }
    json_t *drivers = json_array();
    const bool ok = json_array_size(json_object_get(options, "icd")) == 0 ||
                    opencl_find_stacks(options, drivers, error);
    for (size_t i = 0; i < json_array_size(drivers); i++) {
        const json_t *driver = json_array_get(drivers, i);
        json_t *stack = add_stack(stacks, compiler, options);
        record_printf(stack, "name", "%s over %s", compiler, record_string(driver, "name", ""));
        json_object_set(stack, "environment", json_object_get(driver, "environment"));
    }
    if (ok && json_array_size(drivers) == 0) {
        add_stack(stacks, compiler, options);
    }
    StringList flags = {0};
    const size_t count = json_array_size(stacks);
    const bool readable = ok && sycl_given_flags(json_array_get(stacks, count - 1), &flags, error);
    list_free(&flags);
    json_decref(drivers);
    free(compiler);
    return readable;
}

static const char *compiler_of(const json_t *stack) {
    return record_string(stack, "compiler", "");
}

static bool load_runtime(const json_t *stack, Error *error) {
    const Symbol symbols[] = {
        {"assay_sycl_message", &runtime.message, false},
        {"assay_sycl_count", &runtime.count, false},
        {"assay_sycl_describe", &runtime.describe, false},
        {"assay_sycl_open", &runtime.open, false},
        {"assay_sycl_allocate", &runtime.allocate, false},
        {"assay_sycl_release", &runtime.release, false},
        {"assay_sycl_copy", &runtime.copy, false},
        {"assay_sycl_fill", &runtime.fill, false},
        {"assay_sycl_launch", &runtime.launch, false},
        {"assay_sycl_fence", &runtime.fence, false},
        {"assay_sycl_wait", &runtime.wait, false},
    };
    Text log = {0};
    StringList flags = {0};
    sycl_given_flags(stack, &flags, error);
    void *library = sycl_module_load(
        compiler_of(stack), embedded_text("resources/sycl/runtime.cpp"), &flags, &log, error);
    list_free(&flags);
    text_free(&log);
    if (library == NULL && error->kind != ERROR_SYSTEM) {
        error->kind = ERROR_UNSUPPORTED;
        return error_prefix(error, "no working SYCL 2020 compiler (install oneAPI DPC++ or "
                                   "AdaptiveCpp, and g++)");
    }
    return library != NULL && dynlib_bind(library, symbols, COUNT_OF(symbols), error);
}

/* The compiled host code reports under the keys of the target record. */
static void note_fact(void *context, const char *key, const char *value) {
    json_t *target = context;
    json_t *capabilities = json_object_get(target, "capabilities");
    uint64_t number = 0;
    if (string_equal(key, "vendor") || string_equal(key, "device") ||
        string_equal(key, "platform")) {
        char *copy = string_copy(value);
        record_set_string(target, key, string_trim(copy));
        free(copy);
    } else if (string_equal(key, "driver_version")) {
        backend_version(target, "device-driver", value, "");
    } else if (string_equal(key, "arch")) {
        record_set_string(capabilities, key, value);
    } else if (number_type_from_name(key) != TYPE_COUNT) {
        char name[32];
        snprintf(name, sizeof name, "%s_%s", key, value);
        json_object_set_new(capabilities, name, json_true());
    } else if (!string_equal(key, "sub_group_sizes") && string_to_u64(value, &number)) {
        record_set_count(capabilities, key, number);
    } else {
        record_append(capabilities, key, "%s", value);
    }
}

static void describe(const json_t *stack, size_t index, json_t *target) {
    const char *compiler = compiler_of(stack);
    const char *banner = sycl_compiler_banner(compiler);
    const char *name = sycl_is_adaptivecpp(compiler) ? "acpp" : "dpcpp";
    record_set_string(target, "driver", name);
    record_set_string(json_object_get(target, "capabilities"), "implementation", name);
    backend_version(target, name, banner,
                    strstr(banner, "Intel(R)") != NULL ? "Compiler" : "version");
    json_object_set_new(json_object_get(target, "capabilities"), "no_complex",
                        json_boolean(sycl_is_adaptivecpp(compiler)));
    record_set_count(target, "index", index);
    json_t *select = json_object_get(target, "select");
    json_object_update(select, json_object_get(stack, "environment"));
    record_printf(select, "DEVICE_INDEX", "%zu", index);

    const bool cpu = target_lists(target, LIST_EXTENSIONS, "cpu");
    backend_claim_type(target, TYPE_F16, target_lists(target, LIST_EXTENSIONS, "fp16"));
    backend_claim_type(target, TYPE_BF16, false);
    backend_claim_type(target, TYPE_F32, true);
    backend_claim_type(target, TYPE_F64, target_lists(target, LIST_EXTENSIONS, "fp64"));
    backend_claim_float(target, TYPE_F64, FLOAT_CORRECT_DIVIDE, target_has_type(target, TYPE_F64));
    backend_claim_type(target, TYPE_I64, true);
    backend_claim(target, HAS_SLOW_COMPILER, true);
    backend_claim(target, HAS_OTHER_BACKEND,
                  !target_lists(target, LIST_EXTENSIONS, "opencl_backend"));
    backend_claim(target, HAS_GPU, target_lists(target, LIST_EXTENSIONS, "gpu"));
    backend_claim(target, HAS_FAST_F64, cpu && target_has_type(target, TYPE_F64));
    backend_claim(target, HAS_HOST_MEMORY, cpu);
}

/* A GPU that is not there, for --compile-only with --arch. */
static void describe_architecture(const json_t *stack, const char *arch, json_t *targets) {
    json_t *target = module_describe_architecture(
        arch, string_starts_with(arch, "sm_") ? "NVIDIA" : "AMD", "SYCL", targets);
    note_fact(target, "arch", arch);
    note_fact(target, "extensions", "gpu");
    note_fact(target, "extensions", "fp16");
    note_fact(target, "extensions", "fp64");
    describe(stack, 0, target);
}

static bool probe(const json_t *stack, const json_t *options, json_t *targets, Error *error) {
    if (record_flag(options, "compile-only") && json_object_get(options, "arch") != NULL) {
        describe_architecture(stack, record_string(options, "arch", ""), targets);
        return true;
    }
    size_t count = 0;
    if (!load_runtime(stack, error) || !check(runtime.count(&count), "listing devices", error)) {
        return false;
    }
    error_set(error, ERROR_UNSUPPORTED,
              "the SYCL runtime finds no device with USM; install a driver for it, such as Intel's "
              "OpenCL CPU runtime, or give --icd");
    const size_t earlier = json_array_size(targets);
    for (size_t i = 0; i < count; i++) {
        json_t *target = backend_add_target(targets, "", "", "");
        if (check(runtime.describe(i, note_fact, target), "describing the device", error) &&
            target_lists(target, LIST_EXTENSIONS, "usm_device_allocations")) {
            describe(stack, i, target);
        } else {
            json_array_remove(targets, json_array_size(targets) - 1);
        }
    }
    return json_array_size(targets) > earlier;
}

static Device *open_device(const json_t *target, const json_t *options, Error *error) {
    (void)options;
    void *session = NULL;
    if (!target_has(target, HAS_COMPILE_ONLY) &&
        (!load_runtime(json_object_get(target, "stack"), error) ||
         !check(runtime.open(record_count(target, "index", 0), &session), "making a queue",
                error))) {
        return NULL;
    }
    SyclDevice *device = memory_zeroed(1, sizeof *device);
    device->jit_cache = sycl_jit_cache_open();
    device->base =
        (Device){.api = &sycl_api, .target = target, .threads = 1, .native_queue = session};
    return &device->base;
}

/* A compiler may list a GPU that it was built without, or whose toolkit it cannot find. That is no
 * fault of any kernel. */
static void explain_refusal(const Device *device, Error *error) {
    const char *compiler = compiler_of(json_object_get(device->target, "stack"));
    StringList flags = {0};
    Text source = {0};
    Text log = {0};
    Error refusal;
    sycl_target_flags(device->target, &flags);
    kernel_print_prelude(&source, DIALECT_SYCL, 0);
    kernel_print(&source, DIALECT_SYCL, &(KernelSource){.name = "nothing", .body = ""});
    char *path = sycl_module_build(compiler, text_string(&source), &flags, &log, &refusal);
    if (path == NULL) {
        error_set(
            error, ERROR_UNSUPPORTED,
            "%s cannot build even an empty kernel for %s; --sycl-flags adds flags. It says: %s",
            compiler, record_string(device->target, "device", ""), refusal.message);
    }
    free(path);
    text_free(&log);
    text_free(&source);
    list_free(&flags);
}

/* A Program is the loaded module, and a Kernel its entry point. */
static Program *compile(Device *device, const char *source, const BuildOptions *build, Text *log,
                        Error *error) {
    StringList flags = {0};
    char *path = NULL;
    const char *compiler = compiler_of(json_object_get(device->target, "stack"));
    if (backend_flags(DIALECT_SYCL, build, &flags, error)) {
        if (strstr(sycl_compiler_banner(compiler), "Intel(R)") != NULL) {
            list_split(&flags, "-Xarch_host -O0", " "); /* the host's half only submits kernels */
        }
        sycl_target_flags(device->target, &flags);
        path = sycl_module_build(compiler, source, &flags, log, error);
    }
    if (path == NULL && error->kind == ERROR_BUILD) {
        explain_refusal(device, error);
    }
    Program *program = path != NULL ? dynlib_open(path, error) : NULL;
    parallel_reset_float_mode();
    free(path);
    list_free(&flags);
    return program;
}

static Kernel *find_kernel(Device *device, Program *program, const char *name, Error *error) {
    ((SyclDevice *)device)->may_have_compiled = true;
    Kernel *entry = NULL;
    if (!dynlib_bind(program, &(Symbol){name, &entry, false}, 1, error)) {
        error_set(error, ERROR_BUILD, "the built program has no kernel '%s'", name);
    }
    return entry;
}

/* The runtime keeps pointers into a module's device images, so it stays loaded. */
static void release_program(Device *device, Program *program) {
    (void)device;
    (void)program;
}

static bool allocate(Device *device, size_t size, Buffer *buffer, Error *error) {
    *buffer = (Buffer){NULL, size};
    return backend_check_allocation(device, size, error) &&
           check(
               runtime.allocate(device->native_queue, size > 0 ? size : 1, false, &buffer->handle),
               "allocating device memory", error);
}

static void release(Device *device, Buffer *buffer) {
    if (buffer->handle != NULL) {
        runtime.release(device->native_queue, buffer->handle);
    }
    *buffer = (Buffer){0};
}

static bool pins_memory(const Device *device) {
    return !target_has(device->target, HAS_HOST_MEMORY) &&
           target_lists(device->target, LIST_EXTENSIONS, "usm_host_allocations");
}

static void *allocate_pinned(Device *device, size_t size, Error *error) {
    if (!pins_memory(device)) {
        return backend_host_memory(size, error);
    }
    void *memory = NULL;
    check(runtime.allocate(device->native_queue, size > 0 ? size : 1, true, &memory),
          "allocating pinned memory", error);
    return memory;
}

static void release_pinned(Device *device, void *memory) {
    if (pins_memory(device)) {
        release(device, &(Buffer){memory, 0});
    } else {
        free(memory);
    }
}

static bool write_buffer(Device *device, const Buffer *to, size_t offset, const void *from,
                         size_t size, Error *error) {
    return size == 0 ||
           check(runtime.copy(device->native_queue, (char *)to->handle + offset, from, size),
                 "copying to the device", error);
}

static bool read_buffer(Device *device, const Buffer *from, size_t offset, void *to, size_t size,
                        Error *error) {
    return size == 0 ||
           check(runtime.copy(device->native_queue, to, (char *)from->handle + offset, size),
                 "copying from the device", error);
}

static bool fill(Device *device, const Buffer *buffer, size_t offset, uint32_t pattern, size_t size,
                 Error *error) {
    return size == 0 || check(runtime.fill(device->native_queue, (char *)buffer->handle + offset,
                                           pattern, size / 4),
                              "filling device memory", error);
}

static bool launch_kernel(Device *device, Kernel *kernel, const Launch *launch, Error *error) {
    const uint32_t group =
        backend_group_size(launch, target_limit(device->target, LIMIT_GROUP_SIZE), error);
    if (group == 0 || launch->global_size == 0) {
        return group != 0;
    }
    uint64_t words[ARGUMENTS_MAX + 1];
    backend_words(launch, words);
    const int outcome =
        runtime.launch(device->native_queue, kernel, words, launch->global_size, group);
    SyclDevice *self = (SyclDevice *)device;
    if (self->may_have_compiled && self->jit_cache != NULL) {
        sycl_jit_cache_seal(self->jit_cache);
        self->may_have_compiled = false;
    }
    return check(outcome, "launching the kernel", error);
}

static Fence *make_fence(Device *device, Error *error) {
    Fence *fence = NULL;
    check(runtime.fence(device->native_queue, &fence), "marking the queue", error);
    return fence;
}

static bool wait_fence(Device *device, Fence *fence, Error *error) {
    return check(runtime.wait(device->native_queue, fence), "waiting for the device", error);
}

const DeviceApi sycl_api = {
    .name = "sycl",
    .dialect = DIALECT_SYCL,
    .find_stacks = find_stacks,
    .probe = probe,
    .open = open_device,
    .compile = compile,
    .kernel = find_kernel,
    .release_program = release_program,
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .write = write_buffer,
    .read = read_buffer,
    .fill = fill,
    .launch = launch_kernel,
    .fence = make_fence,
    .wait = wait_fence,
};
