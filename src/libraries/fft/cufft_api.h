#ifndef ASSAY_LIBRARIES_FFT_CUFFT_API_H
#define ASSAY_LIBRARIES_FFT_CUFFT_API_H

/* The part of cufft.h and cufftXt.h that assay calls. ASSAY_NAME is NAME there. */

#include <stddef.h>
#include <stdint.h>

enum {
    ASSAY_CUFFT_ALLOC_FAILED = 0x2,
    ASSAY_CUFFT_NOT_IMPLEMENTED = 0xE,
    ASSAY_CUFFT_NOT_SUPPORTED = 0x10,
    ASSAY_CUFFT_MISSING_DEPENDENCY = 0x11,
    ASSAY_CUFFT_FORWARD = -1,
    ASSAY_CUFFT_INVERSE = 1,
    ASSAY_CUFFT_CB_LD_COMPLEX = 0,
    /* Each of these three is added to the one above. */
    ASSAY_CUFFT_CB_LD_COMPLEX_DOUBLE = 1,
    ASSAY_CUFFT_CB_LD_REAL = 2,
    ASSAY_CUFFT_CB_ST_COMPLEX = 4,
    ASSAY_CUDA_R_32F = 0,
    ASSAY_CUDA_R_64F = 1,
    ASSAY_CUDA_R_16F = 2,
    ASSAY_CUDA_C_32F = 4,
    ASSAY_CUDA_C_64F = 5,
    ASSAY_CUDA_C_16F = 6,
    ASSAY_CUDA_R_16BF = 14,
    ASSAY_CUDA_C_16BF = 15,
};

/* An int, but a pointer in hipFFT over AMD's library. Either travels in one register, and on a
 * little-endian machine an int is stored in the low half of a pointer. */
#ifndef ASSAY_CUFFT_PLAN
#define ASSAY_CUFFT_PLAN intptr_t
#endif
typedef ASSAY_CUFFT_PLAN CufftHandle;

/* Each is cufftNAME or hipfftNAME. */
typedef struct {
    int (*GetProperty)(int property, int *value);
    int (*Create)(CufftHandle *);
    int (*Destroy)(CufftHandle);
    int (*SetAutoAllocation)(CufftHandle, int);
    int (*SetStream)(CufftHandle, void *stream);
    int (*SetWorkArea)(CufftHandle, void *);
    int (*XtMakePlanMany)(CufftHandle, int rank, long long *lengths, long long *in_embedding,
                          long long in_stride, long long in_distance, int in_type,
                          long long *out_embedding, long long out_stride, long long out_distance,
                          int out_type, long long batch, size_t *workspace_size, int type);
    int (*XtExec)(CufftHandle, void *input, void *output, int direction);
    int (*XtSetJITCallback)(CufftHandle, const char *name, const void *code, size_t size, int type,
                            void **arguments);
} CufftFunctions;

#endif
