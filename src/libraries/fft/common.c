#include "libraries/fft/common.h"

#include "base/memory.h"
#include "devices/guarded.h"

#include <stdlib.h>
#include <string.h>

bool fft_check_offers(const FftProblem *problem, const char *library, uint32_t offers,
                      Error *error) {
    const struct {
        uint32_t offer;
        bool needed;
        const char *words;
    } features[] = {
        {FFT_OFFERS_F16, problem->type == TYPE_F16, "f16"},
        {FFT_OFFERS_BF16, problem->type == TYPE_BF16, "bf16"},
        {FFT_OFFERS_PLANAR,
         problem->layouts[FFT_INPUT].planar || problem->layouts[FFT_OUTPUT].planar,
         "planar layout"},
        {FFT_OFFERS_SCALE, fft_is_scaled(problem), "scale factor"},
        {FFT_OFFERS_CALLBACKS, problem->callbacks[FFT_INPUT] || problem->callbacks[FFT_OUTPUT],
         "callbacks"},
    };
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (features[i].needed && (offers & features[i].offer) == 0) {
            return error_set(error, ERROR_UNSUPPORTED, "%s has no %s", library, features[i].words);
        }
    }
    return true;
}

char *fft_path_beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    return string_printf("%.*s%s", slash == NULL ? 0 : (int)(slash + 1 - path), path, name);
}

static bool take_handle(FftHandles *handles, const FftRegion *region, void **handle, Error *error) {
    if (region->buffer == NULL) {
        return true;
    }
    Buffer *part = &handles->parts[handles->part_count++];
    const bool opened = buffer_open_part(part, handles->device, region->buffer, region->offset,
                                         region->size, error);
    *handle = part->handle;
    return opened;
}

bool fft_handles_open(FftHandles *handles, const FftRequest *request, Error *error) {
    handles->device = request->device;
    for (FftSide side = 0; side < FFT_SIDES; side++) {
        for (uint32_t part = 0; part < 2; part++) {
            if (side == FFT_OUTPUT && request->problem->in_place) {
                handles->arrays[side][part] = handles->arrays[FFT_INPUT][part];
            } else if (!take_handle(handles, &request->arrays[side][part],
                                    &handles->arrays[side][part], error)) {
                return false;
            }
        }
    }
    return true;
}

bool fft_handles_add_workspace(FftHandles *handles, const FftRegion *workspace, Error *error) {
    return handles->workspace != NULL ||
           take_handle(handles, workspace, &handles->workspace, error);
}

void fft_handles_close(FftHandles *handles) {
    while (handles->part_count > 0) {
        buffer_close_part(&handles->parts[--handles->part_count], handles->device);
    }
}
