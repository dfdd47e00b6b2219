#ifndef ASSAY_LIBRARIES_FFT_COMMON_H
#define ASSAY_LIBRARIES_FFT_COMMON_H

/* What the FFT providers share. */

#include "libraries/fft/provider.h"

enum {
    FFT_OFFERS_F16 = 1 << 0,
    FFT_OFFERS_PLANAR = 1 << 1,
    FFT_OFFERS_SCALE = 1 << 2,
    FFT_OFFERS_CALLBACKS = 1 << 3,
    FFT_OFFERS_BF16 = 1 << 4,
};

/* ERROR_UNSUPPORTED, naming it, if the problem needs something that is not among the offers. */
bool fft_check_offers(const FftProblem *problem, const char *library, uint32_t offers,
                      Error *error);

/* The file called `name` in the folder that holds `path`. The caller frees it. */
char *fft_path_beside(const char *path, const char *name);

/* The handles that a library takes for a request's arrays and workspace: device addresses, or on
 * OpenCL sub-buffers, so that the guard zones lie outside them. Start from {0}. */
typedef struct {
    void *arrays[FFT_SIDES][2];
    void *workspace;
    Device *device;
    Buffer parts[2 * FFT_SIDES + 1];
    uint32_t part_count;
} FftHandles;

bool fft_handles_open(FftHandles *handles, const FftRequest *request, Error *error);
/* Does nothing if it has the workspace already, or there is none. */
bool fft_handles_add_workspace(FftHandles *handles, const FftRegion *workspace, Error *error);
void fft_handles_close(FftHandles *handles);

#endif
