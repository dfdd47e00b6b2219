#include "base/parallel.h"

#include "base/memory.h"

#include <fenv.h>
#include <mpfr.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    ParallelBody *body;
    void *context;
    size_t count;
    atomic_size_t next_item;
    atomic_uint next_thread;
} Loop;

uint32_t parallel_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
}

void parallel_reset_float_mode(void) {
    fesetenv(FE_DFL_ENV);
}

static void take_items(Loop *loop, uint32_t thread) {
    parallel_reset_float_mode();
    for (size_t item; (item = atomic_fetch_add(&loop->next_item, 1)) < loop->count;) {
        loop->body(loop->context, item, thread);
    }
}

static void *helper_main(void *argument) {
    Loop *loop = argument;
    take_items(loop, atomic_fetch_add(&loop->next_thread, 1));
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return NULL;
}

void parallel_for(size_t count, uint32_t threads, ParallelBody *body, void *context) {
    Loop loop = {.body = body, .context = context, .count = count, .next_thread = 1};
    pthread_t *helpers = memory_zeroed(threads, sizeof *helpers);
    size_t started = 0;
    while (started + 1 < threads && started + 1 < count &&
           pthread_create(&helpers[started], NULL, helper_main, &loop) == 0) {
        started++;
    }
    take_items(&loop, 0);
    for (size_t i = 0; i < started; i++) {
        pthread_join(helpers[i], NULL);
    }
    free(helpers);
}

bool parallel_start_compiler(pthread_t *thread, void *(*body)(void *), void *argument) {
    /* Some compilers recurse deeply, and expect the main thread's stack. */
    enum { STACK_BYTES = 16 << 20 };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const bool started = pthread_create(thread, &attributes, body, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}
