// Compiles only if each of assay's cuFFT declarations is passed as NVIDIA's is.

#include "passed_alike.hpp"

#include <cufftXt.h>

#define ASSAY_CUFFT_PLAN int
extern "C" {
#include "libraries/fft/cufft_api.h"
}

constexpr CufftFunctions cufft{};
SAME(CUFFT_ALLOC_FAILED);
SAME(CUFFT_NOT_IMPLEMENTED);
SAME(CUFFT_NOT_SUPPORTED);
SAME(CUFFT_FORWARD);
SAME(CUFFT_INVERSE);
SAME(CUFFT_CB_LD_COMPLEX);
SAME(CUFFT_CB_LD_COMPLEX_DOUBLE);
SAME(CUFFT_CB_LD_REAL);
SAME(CUFFT_CB_ST_COMPLEX);
SAME(CUDA_R_32F);
SAME(CUDA_R_64F);
SAME(CUDA_R_16F);
SAME(CUDA_C_32F);
SAME(CUDA_C_64F);
SAME(CUDA_C_16F);
SAME(CUDA_R_16BF);
SAME(CUDA_C_16BF);
static_assert(alike(cufft.GetProperty, cufftGetProperty));
static_assert(alike(cufft.Create, cufftCreate));
static_assert(alike(cufft.Destroy, cufftDestroy));
static_assert(alike(cufft.SetAutoAllocation, cufftSetAutoAllocation));
static_assert(alike(cufft.SetStream, cufftSetStream));
static_assert(alike(cufft.SetWorkArea, cufftSetWorkArea));
static_assert(alike(cufft.XtMakePlanMany, cufftXtMakePlanMany));
static_assert(alike(cufft.XtExec, cufftXtExec));
SAME(CUFFT_MISSING_DEPENDENCY);
static_assert(alike(cufft.XtSetJITCallback, cufftXtSetJITCallback));
