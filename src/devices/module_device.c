#include "devices/module_device.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct Kernel {
    void *function;
    uint64_t largest_group;
    Kernel *next;
};

struct Program {
    Text image;
    void *module;
    Kernel *kernels;
};

static bool fetch(void *program, int (*get_size)(void *, size_t *), int (*get)(void *, char *),
                  Text *bytes) {
    size_t size = 0;
    if (get == NULL || get_size(program, &size) != 0 || size == 0) {
        return false;
    }
    char *content = memory_zeroed(size + 1, 1);
    const bool ok = get(program, content) == 0;
    text_append_bytes(bytes, content, size);
    free(content);
    return ok;
}

bool rtc_compile(const RtcFunctions *rtc, const char *source, const StringList *flags, Text *ptx,
                 Text *binary, Text *log, Error *error) {
    const char *compiler = rtc->ptx != NULL ? "NVRTC" : "hiprtc";
    void *program = NULL;
    int status = rtc->create(&program, source, "kernel.cu", 0, NULL, NULL);
    if (status != 0) {
        return error_set(error, ERROR_DEVICE, "%s could not start a program: %s", compiler,
                         rtc->status_name(status));
    }
    status = rtc->compile(program, (int)flags->count, (const char *const *)flags->items);
    parallel_reset_float_mode();
    Text words = {0};
    fetch(program, rtc->log_size, rtc->log, &words);
    text_append(log, text_string(&words));
    const bool ok = status == 0 && (ptx == NULL || fetch(program, rtc->ptx_size, rtc->ptx, ptx)) &&
                    (binary == NULL || fetch(program, rtc->binary_size, rtc->binary, binary));
    if (!ok) {
        backend_build_failed(error, compiler, text_string(&words));
        if (status == RTC_INVALID_OPTION || status == RTC_BUILTINS_MISSING ||
            status == RTC_OUT_OF_MEMORY) {
            error->kind = ERROR_UNSUPPORTED;
        }
    }
    text_free(&words);
    rtc->destroy(&program);
    return ok;
}

bool module_check(const ModuleDevice *device, int status, const char *doing, Error *error) {
    return status == 0 ||
           error_set(error, status == MODULE_OUT_OF_MEMORY ? ERROR_UNSUPPORTED : ERROR_DEVICE,
                     "%s gave %s (%d)", doing, device->status_name(status), status);
}

int module_start(ModuleDevice *device, Error *error) {
    int count = 0;
    if (module_check(device, device->call.init(0), "starting the driver", error) &&
        module_check(device, device->call.device_count(&count), "counting devices", error) &&
        count == 0) {
        error_set(error, ERROR_UNSUPPORTED, "the driver loads but finds no device");
    }
    if (count == 0) {
        error->kind = ERROR_UNSUPPORTED;
    }
    parallel_reset_float_mode();
    return count;
}

uint64_t module_attribute(const ModuleDevice *device, int attribute) {
    int value = 0;
    const int status = device->call.device_attribute(&value, attribute, device->handle);
    return status == 0 && value > 0 ? (uint64_t)value : 0;
}

static void claim_basics(json_t *target) {
    backend_claim_ieee(target, TYPE_F32, true);
    backend_claim_ieee(target, TYPE_F64, true);
    backend_claim_type(target, TYPE_I64, true);
    backend_claim(target, HAS_GPU, true);
    backend_limit(target, LIMIT_ADDRESS_BITS, 64);
}

json_t *module_describe(ModuleDevice *device, int ordinal, const ModuleAttributes *attributes,
                        const char *vendor, const char *platform, json_t *targets) {
    char name[256] = "";
    size_t memory = 0;
    uint8_t uuid[16] = {0};
    device->call.device_get(&device->handle, ordinal);
    device->call.device_name(name, sizeof name - 1, device->handle);
    device->call.device_memory(&memory, device->handle);
    json_t *target = backend_add_target(targets, vendor, platform, string_trim(name));
    record_set_count(target, "index", (uint64_t)ordinal);
    if (device->call.device_uuid != NULL && device->call.device_uuid(uuid, device->handle) == 0) {
        backend_set_uuid(target, uuid);
    }
    claim_basics(target);
    backend_claim(target, HAS_HOST_MEMORY, module_attribute(device, attributes->integrated) != 0);
    backend_limit(target, LIMIT_MEMORY, memory);
    backend_limit(target, LIMIT_LARGEST_ALLOCATION, memory);
    backend_limit(target, LIMIT_COMPUTE_UNITS, module_attribute(device, attributes->compute_units));
    backend_limit(target, LIMIT_GROUP_SIZE, module_attribute(device, attributes->group_size));
    backend_limit(target, LIMIT_LOCAL_MEMORY, module_attribute(device, attributes->local_memory));
    backend_limit(target, LIMIT_WARP_SIZE, module_attribute(device, attributes->warp_size));
    return target;
}

json_t *module_describe_architecture(const char *arch, const char *vendor, const char *platform,
                                     json_t *targets) {
    json_t *target = backend_add_target(targets, vendor, platform, arch);
    record_set_string(target, "arch", arch);
    claim_basics(target);
    backend_claim(target, HAS_COMPILE_ONLY, true);
    /* The least that any of either vendor's GPUs has. */
    backend_limit(target, LIMIT_GROUP_SIZE, 1024);
    backend_limit(target, LIMIT_LOCAL_MEMORY, 49152);
    backend_limit(target, LIMIT_WARP_SIZE, 32);
    backend_limit(target, LIMIT_COMPUTE_UNITS, 1);
    return target;
}

/* Any thread may call, and each has a current device of its own. */
static ModuleDevice *enter(Device *base, Error *error) {
    ModuleDevice *device = (ModuleDevice *)base;
    if (device->call.init == NULL) {
        error_set(error, ERROR_UNSUPPORTED, "nothing runs under --compile-only");
        return NULL;
    }
    return module_check(device, device->make_current(device), "choosing the device", error) ? device
                                                                                            : NULL;
}

bool module_create_stream(ModuleDevice *device, Error *error) {
    device->base.native_device = &device->handle;
    /* A blocking stream, so that what a library leaves on the default stream is in order too. */
    return enter(&device->base, error) != NULL &&
           module_check(device, device->call.stream_create(&device->base.native_queue, 0),
                        "creating a stream", error);
}

Program *module_program(Text *image, void *module) {
    Program *program = memory_zeroed(1, sizeof *program);
    *program = (Program){*image, module, NULL};
    *image = (Text){0};
    return program;
}

Kernel *module_kernel(Device *device, Program *program, const char *name, Error *error) {
    Kernel *kernel = memory_zeroed(1, sizeof *kernel);
    *kernel = (Kernel){NULL, target_limit(device->target, LIMIT_GROUP_SIZE), program->kernels};
    program->kernels = kernel;
    if (program->module == NULL) {
        if (memmem(program->image.data, program->image.length, name, strlen(name)) == NULL) {
            error_set(error, ERROR_BUILD, "the built program has no kernel '%s'", name);
            return NULL;
        }
        return kernel;
    }
    const ModuleDevice *self = enter(device, error);
    if (self == NULL) {
        return NULL;
    }
    if (!module_check(self, self->call.module_function(&kernel->function, program->module, name),
                      "looking up the kernel", error)) {
        error->kind = error->kind == ERROR_DEVICE ? ERROR_BUILD : error->kind;
        return NULL;
    }
    int threads = 0;
    if (self->call.function_attribute != NULL &&
        self->call.function_attribute(&threads, MODULE_FUNCTION_MAX_THREADS, kernel->function) ==
            0 &&
        threads > 0) {
        kernel->largest_group = (uint64_t)threads;
    }
    return kernel;
}

void module_release_program(Device *device, Program *program) {
    if (program == NULL) {
        return;
    }
    Error ignored;
    if (program->module != NULL && device_finish(device, &ignored)) {
        ((ModuleDevice *)device)->call.module_unload(program->module);
    }
    while (program->kernels != NULL) {
        Kernel *kernel = program->kernels;
        program->kernels = kernel->next;
        free(kernel);
    }
    text_free(&program->image);
    free(program);
}

bool module_allocate(Device *device, size_t size, Buffer *buffer, Error *error) {
    *buffer = (Buffer){NULL, size};
    const ModuleDevice *self = enter(device, error);
    return self != NULL && backend_check_allocation(device, size, error) &&
           module_check(self, self->call.allocate(&buffer->handle, size > 0 ? size : 1),
                        "allocating device memory", error);
}

void module_release(Device *device, Buffer *buffer) {
    Error ignored;
    const ModuleDevice *self = buffer->handle != NULL ? enter(device, &ignored) : NULL;
    if (self != NULL) {
        self->call.release(buffer->handle);
    }
    *buffer = (Buffer){0};
}

void *module_allocate_pinned(Device *device, size_t size, Error *error) {
    if (!target_has(device->target, HAS_GPU)) {
        return backend_host_memory(size, error);
    }
    const ModuleDevice *self = enter(device, error);
    void *memory = NULL;
    const bool ok = self != NULL &&
                    module_check(self, self->call.allocate_pinned(&memory, size > 0 ? size : 1, 0),
                                 "allocating pinned memory", error);
    return ok ? memory : NULL;
}

void module_release_pinned(Device *device, void *memory) {
    Error ignored;
    if (!target_has(device->target, HAS_GPU)) {
        free(memory);
    } else if (memory != NULL && enter(device, &ignored) != NULL) {
        ((ModuleDevice *)device)->call.release_pinned(memory);
    }
}

bool module_write(Device *device, const Buffer *to, size_t offset, const void *from, size_t size,
                  Error *error) {
    const ModuleDevice *self = enter(device, error);
    if (self == NULL || size == 0) {
        return self != NULL;
    }
    const int status =
        self->call.write((char *)to->handle + offset, from, size, device->native_queue);
    return module_check(self, status, "copying to the device", error);
}

bool module_read(Device *device, const Buffer *from, size_t offset, void *to, size_t size,
                 Error *error) {
    const ModuleDevice *self = enter(device, error);
    if (self == NULL || size == 0) {
        return self != NULL;
    }
    const int status =
        self->call.read(to, (char *)from->handle + offset, size, device->native_queue);
    return module_check(self, status, "copying from the device", error);
}

bool module_fill(Device *device, const Buffer *buffer, size_t offset, uint32_t pattern, size_t size,
                 Error *error) {
    const ModuleDevice *self = enter(device, error);
    if (self == NULL || size == 0) {
        return self != NULL;
    }
    const int status =
        self->call.fill((char *)buffer->handle + offset, pattern, size / 4, device->native_queue);
    return module_check(self, status, "filling device memory", error);
}

bool module_launch(Device *device, Kernel *kernel, const Launch *launch, Error *error) {
    const ModuleDevice *self = enter(device, error);
    const uint32_t block =
        self != NULL ? backend_group_size(launch, kernel->largest_group, error) : 0;
    if (block == 0 || launch->global_size == 0) {
        return block != 0;
    }
    const uint64_t grid = (launch->global_size + block - 1) / block;
    if (grid > INT32_MAX) {
        return error_set(error, ERROR_UNSUPPORTED, "a grid has fewer than %" PRIu64 " blocks",
                         grid);
    }
    uint64_t words[ARGUMENTS_MAX + 1];
    void *arguments[ARGUMENTS_MAX + 1];
    backend_words(launch, words);
    for (size_t i = 0; i <= launch->argument_count; i++) {
        arguments[i] = &words[i];
    }
    const Grid shape = backend_grid(launch, block);
    const int status = self->call.launch(kernel->function, shape.groups[0], shape.groups[1],
                                         shape.groups[2], shape.local[0], shape.local[1],
                                         shape.local[2], 0, device->native_queue, arguments, NULL);
    return module_check(self, status, "launching the kernel", error);
}

Fence *module_fence(Device *device, Error *error) {
    const ModuleDevice *self = enter(device, error);
    void *event = NULL;
    const bool ok = self != NULL &&
                    module_check(self, self->call.event_create(&event, MODULE_EVENT_NO_TIMING),
                                 "creating an event", error) &&
                    module_check(self, self->call.event_record(event, device->native_queue),
                                 "recording an event", error);
    return ok ? event : NULL;
}

bool module_wait(Device *device, Fence *fence, Error *error) {
    const ModuleDevice *self = enter(device, error);
    if (self == NULL) {
        return false;
    }
    const int status = self->call.event_wait(fence);
    self->call.event_destroy(fence);
    parallel_reset_float_mode();
    return module_check(self, status, "waiting for the device", error);
}
