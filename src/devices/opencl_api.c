#include "devices/opencl_api.h"

#include "base/dynlib.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/record.h"

#include <dlfcn.h>
#include <stdlib.h>

OclFunctions ocl;

#define FUNCTION(name)                                                                             \
    { "cl" #name, &ocl.name, false }

static const Symbol symbols[] = {
    FUNCTION(GetPlatformIDs),
    FUNCTION(GetPlatformInfo),
    FUNCTION(GetDeviceIDs),
    FUNCTION(GetDeviceInfo),
    FUNCTION(CreateContext),
    FUNCTION(CreateCommandQueue),
    FUNCTION(CreateProgramWithSource),
    FUNCTION(BuildProgram),
    FUNCTION(GetProgramBuildInfo),
    FUNCTION(ReleaseProgram),
    FUNCTION(CreateKernel),
    FUNCTION(GetKernelWorkGroupInfo),
    FUNCTION(SetKernelArg),
    FUNCTION(ReleaseKernel),
    FUNCTION(CreateBuffer),
    FUNCTION(CreateSubBuffer),
    FUNCTION(ReleaseMemObject),
    FUNCTION(EnqueueMapBuffer),
    FUNCTION(EnqueueUnmapMemObject),
    FUNCTION(EnqueueWriteBuffer),
    FUNCTION(EnqueueReadBuffer),
    FUNCTION(EnqueueFillBuffer),
    FUNCTION(EnqueueNDRangeKernel),
    FUNCTION(EnqueueMarkerWithWaitList),
    FUNCTION(Flush),
    FUNCTION(WaitForEvents),
    FUNCTION(ReleaseEvent),
};

/* By minus the status. */
static const char *const status_names[] = {
    [1] = "CL_DEVICE_NOT_FOUND",
    [2] = "CL_DEVICE_NOT_AVAILABLE",
    [3] = "CL_COMPILER_NOT_AVAILABLE",
    [4] = "CL_MEM_OBJECT_ALLOCATION_FAILURE",
    [5] = "CL_OUT_OF_RESOURCES",
    [6] = "CL_OUT_OF_HOST_MEMORY",
    [11] = "CL_BUILD_PROGRAM_FAILURE",
    [12] = "CL_MAP_FAILURE",
    [14] = "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
    [30] = "CL_INVALID_VALUE",
    [33] = "CL_INVALID_DEVICE",
    [34] = "CL_INVALID_CONTEXT",
    [36] = "CL_INVALID_COMMAND_QUEUE",
    [38] = "CL_INVALID_MEM_OBJECT",
    [43] = "CL_INVALID_BUILD_OPTIONS",
    [44] = "CL_INVALID_PROGRAM",
    [45] = "CL_INVALID_PROGRAM_EXECUTABLE",
    [46] = "CL_INVALID_KERNEL_NAME",
    [48] = "CL_INVALID_KERNEL",
    [49] = "CL_INVALID_ARG_INDEX",
    [50] = "CL_INVALID_ARG_VALUE",
    [51] = "CL_INVALID_ARG_SIZE",
    [52] = "CL_INVALID_KERNEL_ARGS",
    [54] = "CL_INVALID_WORK_GROUP_SIZE",
    [55] = "CL_INVALID_WORK_ITEM_SIZE",
    [58] = "CL_INVALID_EVENT",
    [59] = "CL_INVALID_OPERATION",
    [61] = "CL_INVALID_BUFFER_SIZE",
    [63] = "CL_INVALID_GLOBAL_WORK_SIZE",
};

bool opencl_check(int32_t status, const char *call, Error *error) {
    if (status == OCL_SUCCESS) {
        return true;
    }
    const bool named =
        status < 0 && status > -(int32_t)COUNT_OF(status_names) && status_names[-status] != NULL;
    /* Drivers allocate lazily, so any call may be the one that finds memory short. */
    const bool lacking = status == OCL_MEM_OBJECT_ALLOCATION_FAILURE ||
                         status == OCL_OUT_OF_HOST_MEMORY || status == OCL_COMPILER_NOT_AVAILABLE;
    return error_set(error, lacking ? ERROR_UNSUPPORTED : ERROR_DEVICE, "%s returned %s (%d)", call,
                     named ? status_names[-status] : "an error", status);
}

/* The loader says nothing of a driver that it could not use. */
static void explain_no_platform(const char *library, Error *error) {
    void *driver = dynlib_open(library, error);
    if (driver == NULL) {
        error_prefix(error, "the driver does not load");
    } else if (dlsym(driver, "clGetExtensionFunctionAddress") == NULL) {
        error_set(error, ERROR_UNSUPPORTED,
                  "%s is not an OpenCL driver: it has no clGetExtensionFunctionAddress", library);
    } else {
        error_set(error, ERROR_UNSUPPORTED,
                  "%s loads but offers no platform; its hardware or kernel driver may be missing",
                  library);
    }
}

static void explain_no_device(OclPlatform *platform, Error *error) {
    char name[256] = "";
    ocl.GetPlatformInfo(platform, OCL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    const char *enabled = getenv("RUSTICL_ENABLE");
    if (string_equal(name, "rusticl") && enabled != NULL) {
        error_set(error, ERROR_UNSUPPORTED, "rusticl has no device with RUSTICL_ENABLE=%s",
                  enabled);
    } else {
        error_set(error, ERROR_UNSUPPORTED,
                  "the platform '%s' loads but finds no device that it supports", name);
    }
}

size_t opencl_load(const json_t *stack, OclChoice choices[OCL_CHOICES_MAX], Error *error) {
    /* A worker has one queue. NVIDIA's driver would set up eight, at a tenth of a second (CUDA C++
     * Programming Guide, "CUDA Environment Variables"). */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", false);
    void *loader = dynlib_open_any((const char *[]){"libOpenCL.so.1", "libOpenCL.so", NULL}, error);
    if (loader == NULL || !dynlib_bind(loader, symbols, COUNT_OF(symbols), error)) {
        error_prefix(error, "no OpenCL 1.2 loader (install ocl-icd-libopencl1)");
        return 0;
    }
    OclPlatform *platforms[OCL_CHOICES_MAX];
    uint32_t platform_count = 0;
    if (ocl.GetPlatformIDs(OCL_CHOICES_MAX, platforms, &platform_count) != OCL_SUCCESS ||
        platform_count == 0) {
        explain_no_platform(record_string(stack, "library", ""), error);
        return 0;
    }
    const uint64_t kinds = OCL_DEVICE_TYPE_CPU | OCL_DEVICE_TYPE_GPU | OCL_DEVICE_TYPE_ACCELERATOR;
    size_t count = 0;
    for (uint32_t i = 0; i < platform_count && i < OCL_CHOICES_MAX; i++) {
        OclDevice *devices[OCL_CHOICES_MAX];
        uint32_t found = 0;
        if (ocl.GetDeviceIDs(platforms[i], kinds, OCL_CHOICES_MAX, devices, &found) != 0) {
            continue;
        }
        for (uint32_t j = 0; j < found && count < OCL_CHOICES_MAX; j++) {
            choices[count++] = (OclChoice){platforms[i], devices[j]};
        }
    }
    parallel_reset_float_mode();
    if (count == 0) {
        explain_no_device(platforms[0], error);
    }
    return count;
}
