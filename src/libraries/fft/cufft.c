/* cuFFT and hipFFT, through cufftXtMakePlanMany, with the workspace in the caller's hands. */

#include "base/dynlib.h"
#include "base/memory.h"
#include "base/record.h"
#include "devices/cuda.h"
#include "libraries/fft/common.h"
#include "libraries/fft/cufft_api.h"
#include "libraries/fft/cufft_callbacks.h"
#include "libraries/fft/libraries.h"
#include "libraries/hip_port.h"
#include "libraries/locate.h"
#include "libraries/probe.h"

#include <stdlib.h>

typedef struct {
    const FftRequest *request;
    CufftHandle plan;
    void *weights;
    bool has_workspace;
} CufftPlan;

static const char *const status_names[] = {
    [0x1] = "INVALID_PLAN",       [0x2] = "ALLOC_FAILED",        [0x3] = "INVALID_TYPE",
    [0x4] = "INVALID_VALUE",      [0x5] = "INTERNAL_ERROR",      [0x6] = "EXEC_FAILED",
    [0x7] = "SETUP_FAILED",       [0x8] = "INVALID_SIZE",        [0x9] = "UNALIGNED_DATA",
    [0xB] = "INVALID_DEVICE",     [0xD] = "NO_WORKSPACE",        [0xE] = "NOT_IMPLEMENTED",
    [0x10] = "NOT_SUPPORTED",     [0x11] = "MISSING_DEPENDENCY", [0x12] = "NVRTC_FAILURE",
    [0x13] = "NVJITLINK_FAILURE",
};

static const char *const files[] = {"libcufft.so.12", "libcufft.so.11", "libcufft.so.10",
                                    "libcufft.so", NULL};

static const char *const hip_files[] = {"libhipfft.so.0", "libhipfft.so", NULL};

static CufftFunctions cufft;
static bool is_hip;            /* a worker loads one library */
static const char *cufft_path; /* NULL until it is loaded */
static int cufft_version[3];

static void *open_installed(Error *error) {
    void *library = cuda_open_library(files, error);
    if (library == NULL) {
        error_prefix(error, "install the CUDA toolkit");
    }
    return library;
}

static bool bind_calls(void *library, Error *error) {
    const Symbol symbols[] = {
        {"GetProperty", &cufft.GetProperty, false},
        {"Create", &cufft.Create, false},
        {"Destroy", &cufft.Destroy, false},
        {"SetAutoAllocation", &cufft.SetAutoAllocation, false},
        {"SetStream", &cufft.SetStream, false},
        {"SetWorkArea", &cufft.SetWorkArea, false},
        {"XtMakePlanMany", &cufft.XtMakePlanMany, false},
        {"XtExec", &cufft.XtExec, false},
    };
    bool ok = library != NULL;
    for (size_t i = 0; ok && i < COUNT_OF(symbols); i++) {
        char *name = string_printf("%sfft%s", is_hip ? "hip" : "cu", symbols[i].name);
        ok = dynlib_bind(library, &(Symbol){name, symbols[i].slot, false}, 1, error);
        free(name);
    }
    return ok;
}

static bool load(const char *path, Error *error) {
    if (cufft_path != NULL) {
        return true;
    }
    void *library = path == NULL ? open_installed(error) : library_open(path, files, error);
    if (!bind_calls(library, error)) {
        return false;
    }
    for (int property = 0; property < 3; property++) {
        cufft.GetProperty(property, &cufft_version[property]);
    }
    /* Before cuFFT 12 the plain name takes other arguments. */
    const Symbol callback = {cufft_version[0] >= 12 ? "cufftXtSetJITCallback"
                                                    : "__cufftXtSetJITCallback_12_7",
                             &cufft.XtSetJITCallback, true};
    cufft_path = dynlib_path(library);
    return dynlib_bind(library, &callback, 1, error);
}

static bool probe(const char *path, const json_t *options, json_t *record, Error *error) {
    (void)options;
    if (!load(path, error)) {
        return false;
    }
    library_probe_property(dynlib_open(cufft_path, error), "cufftGetProperty", "cufft", record);
    record_set_string(record, "path", cufft_path);
    return true;
}

static bool probe_hip(const char *path, const json_t *options, json_t *record, Error *error) {
    (void)options;
    void *library = hip_port_probe("hipfft", path, hip_files, record, error);
    is_hip = true;
    if (!bind_calls(library, error)) {
        return false;
    }
    library_probe_property(library, "hipfftGetProperty", "hipfft", record);
    return true;
}

static bool check(int status, const char *call, Error *error) {
    if (status == 0) {
        return true;
    }
    const bool declined =
        status == ASSAY_CUFFT_NOT_SUPPORTED || status == ASSAY_CUFFT_NOT_IMPLEMENTED ||
        status == ASSAY_CUFFT_MISSING_DEPENDENCY || status == ASSAY_CUFFT_ALLOC_FAILED;
    const char *name = (size_t)status < COUNT_OF(status_names) ? status_names[status] : NULL;
    return error_set(error, declined ? ERROR_UNSUPPORTED : ERROR_DEVICE,
                     "%sfft%s returned %sFFT_%s (%d)", is_hip ? "hip" : "cu", call,
                     is_hip ? "HIP" : "CU", name != NULL ? name : "ERROR", status);
}

/* cuFFT takes one stride and the sides of an enclosing array. False if no such array gives the
 * layout's strides. */
static bool embed(const FftProblem *problem, FftSide side, uint64_t sides[FFT_RANK_MAX]) {
    const uint64_t *strides = problem->layouts[side].strides;
    sides[0] = fft_extent(problem, side, 0);
    for (uint32_t axis = 1; axis < problem->rank; axis++) {
        sides[axis] = strides[axis - 1] / strides[axis];
        if (strides[axis - 1] % strides[axis] != 0 ||
            sides[axis] < fft_extent(problem, side, axis)) {
            return false;
        }
    }
    return true;
}

/* The manual's "Half-precision" and "Bfloat16-precision cuFFT Transforms" have the same limits. */
static bool supports_half(const FftProblem *problem, Error *error) {
    const char *type = number_formats[problem->type].name;
    const uint32_t last = problem->rank - 1;
    for (uint32_t axis = 0; axis <= last; axis++) {
        if ((problem->lengths[axis] & (problem->lengths[axis] - 1)) != 0) {
            return error_set(error, ERROR_UNSUPPORTED, "cuFFT's %s lengths are powers of two",
                             type);
        }
    }
    /* A row of one real is contiguous, whatever its stride. */
    for (FftSide side = 0; side < FFT_SIDES && problem->lengths[last] > 1; side++) {
        if (fft_is_real(problem, side) && problem->layouts[side].strides[last] != 1) {
            return error_set(error, ERROR_UNSUPPORTED, "cuFFT's %s has no strides on a real side",
                             type);
        }
    }
    return fft_check_offers(problem, "cuFFT in 16 bits", FFT_OFFERS_F16 | FFT_OFFERS_BF16, error);
}

static bool supports(const FftProblem *problem, const json_t *library, Error *error) {
    uint64_t sides[FFT_RANK_MAX];
    if (!embed(problem, FFT_INPUT, sides) || !embed(problem, FFT_OUTPUT, sides)) {
        return error_set(error, ERROR_UNSUPPORTED,
                         "in cuFFT's layouts each stride is a multiple of the next, and holds its "
                         "whole axis");
    }
    return (!hip_port_is(library) || fft_check_offers(problem, "hipFFT", FFT_OFFERS_F16, error)) &&
           fft_check_offers(problem, "cuFFT",
                            FFT_OFFERS_F16 | FFT_OFFERS_BF16 | FFT_OFFERS_CALLBACKS, error) &&
           (!fft_is_half(problem->type) || supports_half(problem, error));
}

static const char *input_promise(const FftProblem *problem, const json_t *library) {
    /* rocFFT may use the input of any transform as scratch. */
    const bool amd = string_equal(record_string(library, "api", ""), "hip");
    return problem->kind == FFT_C2R || amd ? NULL : "@manual/fft#Memory";
}

static int data_type(NumberType type, bool real) {
    if (type == TYPE_F16) {
        return real ? ASSAY_CUDA_R_16F : ASSAY_CUDA_C_16F;
    }
    if (type == TYPE_BF16) {
        return real ? ASSAY_CUDA_R_16BF : ASSAY_CUDA_C_16BF;
    }
    if (type == TYPE_F32) {
        return real ? ASSAY_CUDA_R_32F : ASSAY_CUDA_C_32F;
    }
    return real ? ASSAY_CUDA_R_64F : ASSAY_CUDA_C_64F;
}

static bool set_callback(CufftPlan *self, FftSide side, Error *error) {
    const FftRequest *request = self->request;
    if (!request->problem->callbacks[side]) {
        return true;
    }
    if (cufft.XtSetJITCallback == NULL) {
        return error_set(error, ERROR_UNSUPPORTED, "this cuFFT has no LTO callbacks");
    }
    const Text *code = cufft_callback_compile(
        request->problem, side, cufft_path, cufft_version[0] + 1,
        target_limit(request->device->target, LIMIT_COMPUTE_CAPABILITY), error);
    self->weights = fft_region_address(&request->weights);
    return code != NULL &&
           check(cufft.XtSetJITCallback(self->plan, cufft_callback_name(side), code->data,
                                        code->length, cufft_callback_type(request->problem, side),
                                        &self->weights),
                 "XtSetJITCallback", error);
}

static bool make_plan(const CufftPlan *self, size_t *workspace_size, Error *error) {
    const FftProblem *problem = self->request->problem;
    long long lengths[FFT_RANK_MAX];
    long long embeddings[FFT_SIDES][FFT_RANK_MAX];
    for (FftSide side = 0; side < FFT_SIDES; side++) {
        uint64_t sides[FFT_RANK_MAX] = {0};
        embed(problem, side, sides);
        for (uint32_t axis = 0; axis < problem->rank; axis++) {
            lengths[axis] = (long long)problem->lengths[axis];
            embeddings[side][axis] = (long long)sides[axis];
        }
    }
    /* With no embeddings cuFFT takes its basic layout, as most of its callers do. */
    const bool basic = fft_is_packed(problem, FFT_INPUT) && fft_is_packed(problem, FFT_OUTPUT);
    const FftLayout *in = &problem->layouts[FFT_INPUT];
    const FftLayout *out = &problem->layouts[FFT_OUTPUT];
    const uint32_t last = problem->rank - 1;
    return check(cufft.XtMakePlanMany(
                     self->plan, (int)problem->rank, lengths, basic ? NULL : embeddings[FFT_INPUT],
                     (long long)in->strides[last], (long long)in->distance,
                     data_type(problem->type, problem->kind == FFT_R2C),
                     basic ? NULL : embeddings[FFT_OUTPUT], (long long)out->strides[last],
                     (long long)out->distance, data_type(problem->type, problem->kind == FFT_C2R),
                     (long long)problem->batch, workspace_size, data_type(problem->type, false)),
                 "XtMakePlanMany", error);
}

static void release(FftPlan *opaque) {
    CufftPlan *self = (CufftPlan *)opaque;
    cufft.Destroy(self->plan);
    free(self);
}

static FftPlan *plan(const FftRequest *request, size_t *workspace_size, Error *error) {
    CufftHandle handle = 0;
    if (request->problem->type == TYPE_BF16 &&
        target_limit(request->device->target, LIMIT_COMPUTE_CAPABILITY) < 80) {
        error_set(error, ERROR_UNSUPPORTED, "cuFFT's bf16 needs compute capability 8.0");
        return NULL;
    }
    is_hip = hip_port_is(request->library);
    if (!load(record_string(request->library, "path", NULL), error) ||
        !check(cufft.Create(&handle), "Create", error)) {
        return NULL;
    }
    CufftPlan *self = memory_zeroed(1, sizeof *self);
    *self = (CufftPlan){.request = request, .plan = handle};
    if (check(cufft.SetAutoAllocation(handle, 0), "SetAutoAllocation", error) &&
        set_callback(self, FFT_INPUT, error) && set_callback(self, FFT_OUTPUT, error) &&
        make_plan(self, workspace_size, error) &&
        check(cufft.SetStream(handle, request->device->native_queue), "SetStream", error)) {
        return (FftPlan *)self;
    }
    release((FftPlan *)self);
    return NULL;
}

static bool execute(FftPlan *opaque, const FftRegion *workspace, uint32_t pattern, Error *error) {
    (void)pattern;
    CufftPlan *self = (CufftPlan *)opaque;
    const FftRequest *request = self->request;
    if (workspace->buffer != NULL && !self->has_workspace &&
        !check(cufft.SetWorkArea(self->plan, fft_region_address(workspace)), "SetWorkArea",
               error)) {
        return false;
    }
    self->has_workspace = true;
    return check(
        cufft.XtExec(self->plan, fft_region_address(&request->arrays[FFT_INPUT][0]),
                     fft_region_address(&request->arrays[FFT_OUTPUT][0]),
                     request->problem->inverse ? ASSAY_CUFFT_INVERSE : ASSAY_CUFFT_FORWARD),
        "XtExec", error);
}

static void add_calls(const FftProblem *problem, const json_t *library, Draft *draft) {
    for (FftSide side = 0; side < FFT_SIDES; side++) {
        uint64_t sides[FFT_RANK_MAX] = {0};
        embed(problem, side, sides);
        draft_numbers(draft, "long long", side == FFT_INPUT ? "in_embed" : "out_embed", sides,
                      problem->rank);
        if (problem->callbacks[side]) {
            Text callback = {0};
            cufft_callback_print(problem, side, &callback);
            draft_string(draft, cufft_callback_name(side), text_string(&callback));
            text_free(&callback);
        }
    }
    const size_t first = draft->texts.count;
    draft_template(draft, "fft/cufft.c.in");
    if (hip_port_is(library)) {
        hip_port_finish_draft(library, first, draft);
    }
    draft_link_with_headers(draft, record_string(library, "path", "-lcufft"));
}

static const FftProvider provider = {supports, input_promise, plan,  execute,
                                     release,  add_calls,     false, 32};

const Library cufft_library = {
    .name = "cufft", .apis = {"cuda", NULL}, .probe = probe, .fft = &provider};
const Library hipfft_library = {.name = "hipfft",
                                .apis = {"hip", "cuda"},
                                .wraps = "cufft",
                                .probe = probe_hip,
                                .fft = &provider};
