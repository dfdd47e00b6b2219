#ifndef ASSAY_ELEMENTWISE_SEARCH_DEVICE_RAYS_H
#define ASSAY_ELEMENTWISE_SEARCH_DEVICE_RAYS_H

/* Lays rays out on the device, runs the case's own kernel on them, and screens them there. Only
 * each part's worst point comes back. */

#include "elementwise/compiled.h"
#include "elementwise/search/ray.h"

/* Start from {0}. */
typedef struct {
    Buffer rays, inputs, outputs, nominees;
} DeviceRays;

/* It takes scalars of one type, f32 or f64, and one result. */
bool device_rays_take(const Operation *operation);

/* Gives RAY_PARTS nominees for each ray. If `spoilt` is not NULL, each ray's result at that point
 * of it is made wrong before it is screened. */
bool device_rays_screen(DeviceRays *buffers, const CompiledCase *compiled, const Ray *rays,
                        size_t count, const uint32_t *spoilt, Nominee *nominees, Error *error);
void device_rays_free(DeviceRays *buffers, Device *device);

#endif
