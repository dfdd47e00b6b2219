#ifndef ASSAY_DEVICES_MODULE_DEVICE_H
#define ASSAY_DEVICES_MODULE_DEVICE_H

/* CUDA's driver API and HIP's module API mirror each other call for call, and so do NVRTC and
 * hiprtc. This is the half of DeviceApi that they share. A status of 0 is success in all four. */

#include "devices/backend.h"

typedef struct {
    int (*init)(unsigned flags);
    int (*version)(int *version);
    int (*device_count)(int *count);
    int (*device_get)(int *device, int ordinal);
    int (*device_name)(char *name, int size, int device);
    int (*device_memory)(size_t *bytes, int device);
    int (*device_uuid)(void *uuid, int device); /* may be NULL */
    int (*device_attribute)(int *value, int attribute, int device);
    int (*stream_create)(void **stream, unsigned flags);
    int (*module_load)(void **module, const void *image, unsigned option_count, int *options,
                       void **values);
    int (*module_unload)(void *module);
    int (*module_function)(void **function, void *module, const char *name);
    int (*function_attribute)(int *value, int attribute, void *function);
    int (*allocate)(void **memory, size_t size);
    int (*release)(void *memory);
    int (*allocate_pinned)(void **memory, size_t size, unsigned flags);
    int (*release_pinned)(void *memory);
    int (*write)(void *to, const void *from, size_t size, void *stream);
    int (*read)(void *to, void *from, size_t size, void *stream);
    int (*fill)(void *to, unsigned pattern, size_t count, void *stream);
    int (*launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                  unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                  void *stream, void **arguments, void **extra);
    int (*event_create)(void **event, unsigned flags);
    int (*event_record)(void *event, void *stream);
    int (*event_wait)(void *event);
    int (*event_destroy)(void *event);
} ModuleFunctions;

typedef struct {
    int (*version)(int *major, int *minor);
    const char *(*status_name)(int status);
    int (*create)(void **program, const char *source, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*compile)(void *program, int flag_count, const char *const *flags);
    int (*destroy)(void **program);
    int (*log_size)(void *program, size_t *size);
    int (*log)(void *program, char *log);
    int (*binary_size)(void *program, size_t *size);
    int (*binary)(void *program, char *binary);
    int (*ptx_size)(void *program, size_t *size); /* NVRTC alone */
    int (*ptx)(void *program, char *ptx);
} RtcFunctions;

/* The same numbers in both APIs. */
enum {
    MODULE_OUT_OF_MEMORY = 2,
    MODULE_NO_BINARY_FOR_GPU = 209,
    MODULE_EVENT_NO_TIMING = 2,
    MODULE_FUNCTION_MAX_THREADS = 0,
    RTC_OUT_OF_MEMORY = 1,
    RTC_INVALID_OPTION = 5,
    RTC_BUILTINS_MISSING = 7,
};

/* Each API's numbers for the same device attributes. */
typedef struct {
    int group_size;
    int local_memory;
    int warp_size;
    int compute_units;
    int integrated;
} ModuleAttributes;

typedef struct ModuleDevice ModuleDevice;

struct ModuleDevice {
    Device base;
    ModuleFunctions call; /* all NULL under --compile-only */
    RtcFunctions rtc;
    int handle; /* a CUdevice or hipDevice_t */
    const char *(*status_name)(int status);
    int (*make_current)(const ModuleDevice *device); /* on the calling thread */
};

bool module_bind(void *library, Dialect dialect, ModuleFunctions *table, Error *error);
bool rtc_bind(void *library, Dialect dialect, RtcFunctions *table, Error *error);

/* Appends the PTX and the machine code to those of the two that are not NULL. */
bool rtc_compile(const RtcFunctions *rtc, const char *source, const StringList *flags, Text *ptx,
                 Text *binary, Text *log, Error *error);

bool module_check(const ModuleDevice *device, int status, const char *doing, Error *error);
/* Starts the runtime. Returns the number of devices; with none, the error says why. */
int module_start(ModuleDevice *device, Error *error);
/* A target for the device `ordinal`, which becomes the device's `handle`. */
json_t *module_describe(ModuleDevice *device, int ordinal, const ModuleAttributes *attributes,
                        const char *vendor, const char *platform, json_t *targets);
/* A target with no device behind it, for --compile-only. */
json_t *module_describe_architecture(const char *arch, const char *vendor, const char *platform,
                                     json_t *targets);
uint64_t module_attribute(const ModuleDevice *device, int attribute);
bool module_create_stream(ModuleDevice *device, Error *error);

/* Takes the image, and the module that was loaded from it: NULL under --compile-only. */
Program *module_program(Text *image, void *module);

Kernel *module_kernel(Device *device, Program *program, const char *name, Error *error);
void module_release_program(Device *device, Program *program);
bool module_allocate(Device *device, size_t size, Buffer *buffer, Error *error);
void module_release(Device *device, Buffer *buffer);
void *module_allocate_pinned(Device *device, size_t size, Error *error);
void module_release_pinned(Device *device, void *memory);
bool module_write(Device *device, const Buffer *to, size_t offset, const void *from, size_t size,
                  Error *error);
bool module_read(Device *device, const Buffer *from, size_t offset, void *to, size_t size,
                 Error *error);
bool module_fill(Device *device, const Buffer *buffer, size_t offset, uint32_t pattern, size_t size,
                 Error *error);
bool module_launch(Device *device, Kernel *kernel, const Launch *launch, Error *error);
Fence *module_fence(Device *device, Error *error);
bool module_wait(Device *device, Fence *fence, Error *error);

#endif
