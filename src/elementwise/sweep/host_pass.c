/* Brings results to the host a chunk at a time. While the threads work on one copy, the device
 * computes the next chunk and fills the other. */

#include "elementwise/sweep/state.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>

enum {
    BYTES_A_THREAD = 4 << 20, /* few launches, and a CPU device's results stay in the last cache */
    LARGEST_CHUNK = 128 << 20,
    PINNED_FROM_CHUNKS = 8, /* pinning memory takes as long as a few copies */
};

typedef struct {
    Sweep *sweep;
    const Items *items;
    SlotVisitor *visit;
    void *context;
    Stage stage;
    uint8_t *copies[2];
    bool pinned;
    size_t first;           /* item of the chunk that is being visited */
    const uint8_t *results; /* of that chunk */
} Pass;

bool sweep_goes_on(Sweep *sweep, size_t items_done, size_t items) {
    const Job *job = sweep->compiled->harness->job;
    harness_progress(sweep->compiled->harness,
                     items == sweep->item_count ? (double)items_done / (double)items : 1);
    sweep->out_of_time |= job->deadline != 0 && clock_seconds() > job->deadline;
    return !sweep->out_of_time;
}

static size_t chunk_items(const Pass *pass, size_t first) {
    const size_t left = pass->items->count - first;
    return left < pass->stage.capacity ? left : pass->stage.capacity;
}

static uint8_t *copy_of(const Pass *pass, size_t first) {
    return pass->copies[first / pass->stage.capacity % 2];
}

static Fence *enqueue_chunk(const Pass *pass, size_t first, Error *error) {
    Device *device = pass->sweep->device;
    const Stage *stage = &pass->stage;
    const bool enqueued = stage_run(pass->sweep, stage, first, chunk_items(pass, first), error) &&
                          device->api->read(device, &stage->results, 0, copy_of(pass, first),
                                            stage->scratch_start, error);
    return enqueued ? device->api->fence(device, error) : NULL;
}

static void visit_slot(void *context, size_t staged, uint32_t thread) {
    const Pass *pass = context;
    Sweep *sweep = pass->sweep;
    const uint32_t width = sweep->operation->width;
    const size_t slot = plan_slot(sweep, pass->items, pass->first * width + staged);
    if (slot < sweep->slot_count) {
        const ScreenBlock block =
            stage_block(sweep, &pass->stage, pass->results, staged, sweep->blocks[slot]);
        pass->visit(sweep, slot, &block, &sweep->scratches[thread], pass->context);
    }
}

static bool visit_chunks(Pass *pass, Error *error) {
    Sweep *sweep = pass->sweep;
    Device *device = sweep->device;
    Fence *fence = enqueue_chunk(pass, 0, error);
    for (pass->first = 0; fence != NULL; pass->first += pass->stage.capacity) {
        const size_t next = pass->first + chunk_items(pass, pass->first);
        const bool more =
            next < pass->items->count && sweep_goes_on(sweep, next, pass->items->count);
        if (!device->api->wait(device, fence, error)) {
            return false;
        }
        fence = more ? enqueue_chunk(pass, next, error) : NULL;
        pass->results = copy_of(pass, pass->first);
        parallel_for((next - pass->first) * sweep->operation->width, sweep->threads, visit_slot,
                     pass);
        if (!more) {
            return true;
        }
    }
    return false;
}

/* A CPU device shares the cores and the memory, so there is nothing to overlap or to copy. */
static bool visit_in_place(Pass *pass, Error *error) {
    Sweep *sweep = pass->sweep;
    Device *device = sweep->device;
    const size_t total = pass->items->count;
    for (; pass->first < total && (pass->first == 0 || sweep_goes_on(sweep, pass->first, total));
         pass->first += pass->stage.capacity) {
        const size_t count = chunk_items(pass, pass->first);
        pass->results = stage_run(sweep, &pass->stage, pass->first, count, error)
                            ? device->api->borrow(device, &pass->stage.results, error)
                            : NULL;
        if (pass->results == NULL) {
            return false;
        }
        parallel_for(count * sweep->operation->width, sweep->threads, visit_slot, pass);
        if (!device->api->give_back(device, &pass->stage.results, pass->results, error)) {
            return false;
        }
    }
    return true;
}

static size_t chunk_bytes(const Sweep *sweep) {
    const json_t *target = sweep->device->target;
    const size_t bytes = (size_t)sweep->threads * BYTES_A_THREAD;
    return bytes < LARGEST_CHUNK && !target_has(target, HAS_SLOW_LAUNCH) ? bytes : LARGEST_CHUNK;
}

static bool allocate_copies(Pass *pass, Error *error) {
    Device *device = pass->sweep->device;
    pass->pinned = pass->items->count >= PINNED_FROM_CHUNKS * pass->stage.capacity;
    for (size_t i = 0; i < 2; i++) {
        pass->copies[i] =
            pass->pinned ? device->api->allocate_pinned(device, pass->stage.scratch_start, error)
                         : memory_zeroed(pass->stage.scratch_start, 1);
        if (pass->copies[i] == NULL) {
            return false;
        }
    }
    return true;
}

static void free_copies(Pass *pass) {
    Device *device = pass->sweep->device;
    for (size_t i = 0; i < 2; i++) {
        if (pass->pinned && pass->copies[i] != NULL) {
            device->api->release_pinned(device, pass->copies[i]);
        } else {
            free(pass->copies[i]);
        }
    }
}

bool host_visit(Sweep *sweep, const Items *items, SlotVisitor *visit, void *context, Error *error) {
    if (items->count == 0) {
        return true;
    }
    Pass pass = {.sweep = sweep, .items = items, .visit = visit, .context = context};
    const json_t *target = sweep->device->target;
    const bool in_place = sweep->device->api->borrow != NULL &&
                          target_has(target, HAS_HOST_MEMORY) && !target_has(target, HAS_GPU);
    const bool visited = stage_open(sweep, items, chunk_bytes(sweep), &pass.stage, error) &&
                         (in_place ? visit_in_place(&pass, error)
                                   : allocate_copies(&pass, error) && visit_chunks(&pass, error));
    if (!visited) { /* a copy may still be under way */
        device_finish(sweep->device, &(Error){0});
    }
    free_copies(&pass);
    stage_close(sweep, &pass.stage);
    return visited;
}
