#ifndef ASSAY_LIBRARIES_FFT_LIBRARIES_H
#define ASSAY_LIBRARIES_FFT_LIBRARIES_H

#include "libraries/library.h"

extern const Library clfft_library;
extern const Library cufft_library;
extern const Library fftw_library;
extern const Library hipfft_library;
extern const Library vkfft_library;

#endif
