#ifndef ASSAY_ELEMENTWISE_SEARCH_VOLLEY_H
#define ASSAY_ELEMENTWISE_SEARCH_VOLLEY_H

/* Runs a round of rays, finds the worst point of each, and has the judge measure it. A device that
 * screens them is tried with planted values, and audited from the host. */

#include "elementwise/search/device_rays.h"

/* The worst point of a ray. `item` has a row for each lane of its work-item. */
typedef void RayHit(void *context, const Ray *ray, const uint64_t *item, uint32_t lane,
                    const uint64_t *results, const Verdict *verdict);

typedef struct {
    CompiledCase *compiled;
    bool on_device; /* until it is distrusted */
    Error distrust;
    RayHit *on_hit;
    void *context;

    DeviceRays buffers;
    uint64_t rounds;
} Volley;

/* `count` is a multiple of the width, and neighbours that share a work-item have as many points. */
bool volley_run(Volley *volley, const Ray *rays, size_t count, Error *error);
void volley_free(Volley *volley);

#endif
