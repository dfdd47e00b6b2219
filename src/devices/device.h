#ifndef ASSAY_DEVICES_DEVICE_H
#define ASSAY_DEVICES_DEVICE_H

/* Every compute API behind one table. docs/results.md describes the target record.
 *
 * A stack is what one process may load: one OpenCL driver, the CUDA driver, one HIP runtime, one
 * SYCL compiler, the host's compiler. It is a JSON object with "api", a "name" for messages, any
 * "environment" that its worker must start with, and whatever else its API needs. `options` holds
 * the command line's options by their long names. */

#include "devices/capability.h"
#include "devices/kernel.h"

#include <jansson.h>

typedef struct Device Device;
typedef struct Program Program;
typedef struct Kernel Kernel;

typedef enum {
    COMPILER_DEFAULT, /* CUDA: NVRTC */
    COMPILER_NVCC,
    COMPILER_CLANG,
} CudaCompiler;

typedef enum {
    ASSEMBLER_DEFAULT, /* CUDA: the compiler's own cubin */
    ASSEMBLER_JIT,     /* PTX through the driver */
    ASSEMBLER_PTXAS,   /* PTX through an offline ptxas */
} Assembler;

typedef struct {
    bool unoptimized; /* .O0 */
    bool fast;        /* .fast */
    bool flush;       /* .ftz */
    CudaCompiler compiler;
    Assembler assembler;
    bool this_architecture_only; /* CUDA: with the instructions that later GPUs lack, as sm_90a */
    const char *flags; /* more flags for the dialect's compiler, parted by spaces, or NULL */
} BuildOptions;

typedef struct {
    void *handle; /* a cl_mem, a device address, a USM pointer or host memory */
    size_t size;
} Buffer;

/* One for each Parameter: a buffer, or else a value. */
typedef struct {
    const Buffer *buffer;
    uint64_t value;
} Argument;

typedef struct {
    const Argument *arguments;
    size_t argument_count;
    uint64_t global_size; /* exactly this many work-items run the body */
    uint32_t local_size;  /* divides global_size; 0 for any, in a kernel with no BARRIER */
    const Grid *grid;     /* how those two divide among several dimensions; NULL for one */
} Launch;

/* Marks a point in the device's queue. */
typedef struct Fence Fence;

typedef struct {
    const char *name; /* "opencl" */
    Dialect dialect;

    /* In the parent, so it loads no vendor code: appends the stacks worth probing. With none,
     * ERROR_UNSUPPORTED says in one line what to install; a wrong path is ERROR_USAGE. */
    bool (*find_stacks)(const json_t *options, json_t *stacks, Error *error);
    /* In a worker: appends a target record for each device of the stack. The parent adds "type",
     * "id", "api", "host" and "stack". Under --compile-only it needs no device. */
    bool (*probe)(const json_t *stack, const json_t *options, json_t *targets, Error *error);
    /* Returns the API's own struct, which starts with a Device. It lasts as long as the worker. */
    Device *(*open)(const json_t *target, const json_t *options, Error *error);

    /* ERROR_BUILD with the compiler's words in `log`; ERROR_UNSUPPORTED if this device has no such
     * build. Safe to call from a second thread while kernels run. */
    Program *(*compile)(Device *device, const char *source, const BuildOptions *build, Text *log,
                        Error *error);
    Kernel *(*kernel)(Device *device, Program *program, const char *name, Error *error);
    void (*release_program)(Device *device, Program *program); /* and its kernels */

    /* ERROR_UNSUPPORTED if the device has not that much memory. */
    bool (*allocate)(Device *device, size_t size, Buffer *buffer, Error *error);
    void (*release)(Device *device, Buffer *buffer);
    /* Only where a handle is no address: the handle of a part of `whole`, for release(). */
    void *(*sub_buffer)(const Buffer *whole, size_t offset, size_t size, Error *error);
    /* Host memory that copies run fastest to and from. */
    void *(*allocate_pinned)(Device *device, size_t size, Error *error);
    void (*release_pinned)(Device *device, void *memory);

    /* These four only enqueue, in order: host memory is in use until a later fence has passed. */
    bool (*write)(Device *device, const Buffer *to, size_t offset, const void *from, size_t size,
                  Error *error);
    bool (*read)(Device *device, const Buffer *from, size_t offset, void *to, size_t size,
                 Error *error);
    bool (*fill)(Device *device, const Buffer *buffer, size_t offset, uint32_t pattern, size_t size,
                 Error *error); /* offset and size are multiples of 4 */
    bool (*launch)(Device *device, Kernel *kernel, const Launch *launch, Error *error);

    /* Optional, for a device whose memory is the host's: waits for the queue, and lends the buffer
     * itself for reading. Give it back before the next command on it. */
    const void *(*borrow)(Device *device, const Buffer *buffer, Error *error);
    bool (*give_back)(Device *device, const Buffer *buffer, const void *memory, Error *error);

    Fence *(*fence)(Device *device, Error *error);
    bool (*wait)(Device *device, Fence *fence, Error *error); /* and releases the fence */
} DeviceApi;

struct Device {
    const DeviceApi *api;
    const json_t *target;
    uint32_t threads; /* how many host threads the current job may keep busy */
    /* For libraries that work on the device: cl_context, cl_command_queue and cl_device_id;
     * CUcontext, CUstream and a CUdevice *; for SYCL a sycl::queue * as the queue. */
    void *native_context;
    void *native_queue;
    void *native_device;
};

extern const DeviceApi *const device_apis[]; /* ends with NULL */
const DeviceApi *device_api_named(const char *name);

/* Each waits until it is done, and restores the floating-point mode. */
bool device_finish(Device *device, Error *error);
bool device_write(Device *device, const Buffer *to, size_t offset, const void *from, size_t size,
                  Error *error);
bool device_read(Device *device, const Buffer *from, size_t offset, void *to, size_t size,
                 Error *error);

#endif
