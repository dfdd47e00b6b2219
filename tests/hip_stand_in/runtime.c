/* One device, whose memory is the host's and whose queue is the calling thread. */

#include "stand_in.h"

#include "devices/hip.h"

#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <xmmintrin.h>

#define NOTHING_TO_DO(name)                                                                        \
    int name(void) {                                                                               \
        return 0;                                                                                  \
    }
#define GIVES(name, type, value)                                                                   \
    int name(type answer[]) {                                                                      \
        answer[0] = (value);                                                                       \
        return 0;                                                                                  \
    }

NOTHING_TO_DO(hipInit)
NOTHING_TO_DO(hipSetDevice)
NOTHING_TO_DO(hipDeviceSynchronize)
NOTHING_TO_DO(hipStreamCreateWithFlags)
NOTHING_TO_DO(hipEventRecord)
NOTHING_TO_DO(hipEventSynchronize)
NOTHING_TO_DO(hipEventDestroy)
GIVES(hipEventCreateWithFlags, void *, &position)
GIVES(hipRuntimeGetVersion, int, 60300000)
GIVES(hipGetDeviceCount, int, 1)
GIVES(hipDeviceGet, int, 0)
GIVES(hipDeviceTotalMem, size_t, (size_t)2 << 30)

const char *hipGetErrorName(int status) {
    return status == 0 ? "hipSuccess" : "hipErrorInvalidValue";
}

int hipDeviceGetName(char *name, int size) {
    strncpy(name, "Stand-in for gfx90a", (size_t)size);
    return 0;
}

int hipGetDeviceProperties(char *properties) {
    memcpy(properties + 512, "gfx90a", sizeof "gfx90a");
    return 0;
}

int hipDeviceGetAttribute(int *value, int attribute) {
    *value = attribute == HIP_ATTRIBUTE_MAX_THREADS_PER_BLOCK         ? GROUP_SIZE_MAX
             : attribute == HIP_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK ? 65536
             : attribute == HIP_ATTRIBUTE_WARP_SIZE
                 ? 64
                 : attribute == HIP_ATTRIBUTE_MULTIPROCESSOR_COUNT;
    return 0;
}

int hipMalloc(void **memory, size_t size) {
    return posix_memalign(memory, 256, size);
}

int hipFree(void *memory) {
    free(memory);
    return 0;
}

int hipMemcpyHtoD(void *to, const void *from, size_t size) {
    memcpy(to, from, size);
    return 0;
}

#define SAME_AS(name) __attribute__((alias(#name)))
int hipHostMalloc(void **memory, size_t size) SAME_AS(hipMalloc);
int hipHostFree(void *memory) SAME_AS(hipFree);
int hipMemcpyDtoH(void *to, const void *from, size_t size) SAME_AS(hipMemcpyHtoD);
int hipMemcpyHtoDAsync(void *to, const void *from, size_t size) SAME_AS(hipMemcpyHtoD);
int hipMemcpyDtoHAsync(void *to, const void *from, size_t size) SAME_AS(hipMemcpyHtoD);

int hipMemsetD32Async(uint32_t *to, uint32_t pattern, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i] = pattern;
    }
    return 0;
}

Position position;

/* Where there are barriers, each work-item of a group is a coroutine. */
static struct {
    const Function *function;
    uint64_t words[KERNEL_ARGUMENTS_MAX];
    ucontext_t scheduler, items[GROUP_SIZE_MAX];
    bool finished[GROUP_SIZE_MAX];
    uint32_t current;
} launch;

void barrier(void) __asm__("amdgcn.s.barrier");
void barrier(void) {
    swapcontext(&launch.items[launch.current], &launch.scheduler);
}

static void run_item(void) {
    typedef uint64_t W;
    const W *w = launch.words;
    ((void (*)(W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W))launch.function->entry)(
        w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13],
        w[14], w[15]);
    launch.finished[launch.current] = true;
}

/* Apart from the loop, since getcontext() may return twice for all that the compiler knows. */
__attribute__((noinline)) static void give_stack(uint32_t item) {
    static char stacks[GROUP_SIZE_MAX][1 << 16];
    getcontext(&launch.items[item]);
    launch.items[item].uc_stack = (stack_t){.ss_sp = stacks[item], .ss_size = sizeof stacks[item]};
    launch.items[item].uc_link = &launch.scheduler;
    makecontext(&launch.items[item], run_item, 0);
}

static void run_group(void) {
    const uint16_t *size = position.size;
    const uint32_t count = (uint32_t)size[0] * size[1] * size[2];
    for (uint32_t i = 0; i < count; i++) {
        launch.finished[i] = false;
        if (launch.function->has_barrier) {
            give_stack(i);
        }
    }
    for (uint32_t i = 0, finished = 0; finished < count; i = (i + 1) % count) {
        launch.current = i;
        position.item[0] = i % size[0];
        position.item[1] = i / size[0] % size[1];
        position.item[2] = i / size[0] / size[1];
        if (!launch.finished[i]) {
            launch.function->has_barrier ? (void)swapcontext(&launch.scheduler, &launch.items[i])
                                         : run_item();
            finished += launch.finished[i];
        }
    }
}

int hipModuleLaunchKernel(const Function *function, uint32_t x, uint32_t y, uint32_t z,
                          uint32_t size_x, uint32_t size_y, uint32_t size_z, uint32_t shared,
                          void *stream, uint64_t **arguments) {
    enum { FLUSH_MODES = 0x8040 };
    (void)stream;
    if (function->parameter_count > KERNEL_ARGUMENTS_MAX || shared != 0) {
        return HIP_ERROR;
    }
    launch.function = function;
    for (size_t i = 0; i < function->parameter_count; i++) {
        launch.words[i] = *arguments[i];
    }
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(function->flushes ? mode | FLUSH_MODES : mode);
    for (uint32_t i = 0; i < x * y * z; i++) {
        position = (Position){{x, y, z},
                              {(uint16_t)size_x, (uint16_t)size_y, (uint16_t)size_z},
                              .group = {i % x, i / x % y, i / x / y}};
        run_group();
    }
    _mm_setcsr(mode);
    return 0;
}
