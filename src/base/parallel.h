#ifndef ASSAY_BASE_PARALLEL_H
#define ASSAY_BASE_PARALLEL_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The cores in this process's CPU affinity. */
uint32_t parallel_cores(void);

/* Undoes flush-to-zero and rounding modes that a driver or library left on this thread. */
void parallel_reset_float_mode(void);

typedef void ParallelBody(void *context, size_t item, uint32_t thread);

/* Calls `body` once for each item in [0, count), in the default floating-point mode, on at most
 * `threads` threads, this one among them. Items are handed out in order, one at a time. */
void parallel_for(size_t count, uint32_t threads, ParallelBody *body, void *context);

/* Starts a thread that may call a driver's compiler. Returns whether there is one to join. */
bool parallel_start_compiler(pthread_t *thread, void *(*body)(void *), void *argument);

#endif
