/* clFFT on any OpenCL device. Citations are to the sections of its manual. */

#include "base/dynlib.h"
#include "base/memory.h"
#include "base/record.h"
#include "devices/opencl_api.h"
#include "libraries/fft/clfft_api.h"
#include "libraries/fft/common.h"
#include "libraries/fft/libraries.h"
#include "libraries/locate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PLANS_TO_A_SETUP = 32 };

typedef struct {
    const FftRequest *request;
    size_t plan; /* 0 until it is made */
    FftHandles handles;
    Text callbacks[FFT_SIDES]; /* clFFT keeps the pointers, not the text */
} ClfftPlan;

static const char *const callback_names[FFT_SIDES] = {"weigh_input", "weigh_output"};

static ClfftFunctions clfft;

static void *load(const char *path, ClfftSetup *version, Error *error) {
    const Symbol symbols[] = {
        {"clfftSetup", &clfft.Setup, false},
        {"clfftTeardown", &clfft.Teardown, false},
        {"clfftGetVersion", &clfft.GetVersion, false},
        {"clfftCreateDefaultPlan", &clfft.CreateDefaultPlan, false},
        {"clfftDestroyPlan", &clfft.DestroyPlan, false},
        {"clfftSetPlanPrecision", &clfft.SetPlanPrecision, false},
        {"clfftSetPlanScale", &clfft.SetPlanScale, false},
        {"clfftSetPlanBatchSize", &clfft.SetPlanBatchSize, false},
        {"clfftSetPlanInStride", &clfft.SetPlanInStride, false},
        {"clfftSetPlanOutStride", &clfft.SetPlanOutStride, false},
        {"clfftSetPlanDistance", &clfft.SetPlanDistance, false},
        {"clfftSetLayout", &clfft.SetLayout, false},
        {"clfftSetResultLocation", &clfft.SetResultLocation, false},
        {"clfftSetPlanCallback", &clfft.SetPlanCallback, true},
        {"clfftBakePlan", &clfft.BakePlan, false},
        {"clfftGetTmpBufSize", &clfft.GetTmpBufSize, false},
        {"clfftEnqueueTransform", &clfft.EnqueueTransform, false},
    };
    void *library =
        library_open(path, (const char *const[]){"libclFFT.so.2", "libclFFT.so", NULL}, error);
    if (library == NULL || !dynlib_bind(library, symbols, COUNT_OF(symbols), error)) {
        return NULL;
    }
    *version = (ClfftSetup){0};
    clfft.GetVersion(&version->major, &version->minor, &version->patch);
    return library;
}

static bool probe(const char *path, const json_t *options, json_t *record, Error *error) {
    (void)options;
    ClfftSetup version;
    void *library = load(path, &version, error);
    if (library == NULL) {
        return path != NULL ? false : error_prefix(error, "install libclfft2");
    }
    json_t *versions = json_object();
    record_printf(versions, "clfft", "%" PRIu32 ".%" PRIu32 ".%" PRIu32, version.major,
                  version.minor, version.patch);
    json_object_set_new(record, "versions", versions);
    record_set_string(record, "path", dynlib_path(library));
    return true;
}

static bool check(int status, const char *call, Error *error) {
    if (status == ASSAY_CLFFT_NOTIMPLEMENTED || status == ASSAY_CLFFT_DEVICE_NO_DOUBLE) {
        return error_set(error, ERROR_UNSUPPORTED, "%s declines this problem: %s", call,
                         status == ASSAY_CLFFT_NOTIMPLEMENTED ? "CLFFT_NOTIMPLEMENTED"
                                                              : "CLFFT_DEVICE_NO_DOUBLE");
    }
    /* clfftBakePlan can report success for a kernel that did not build, which then has no program.
     */
    if (status == ASSAY_CLFFT_BUILD_PROGRAM_FAILURE || status == ASSAY_CLFFT_INVALID_PROGRAM) {
        return error_set(error, ERROR_BUILD,
                         "the driver does not build clFFT's kernel: %s returned %d, and clFFT "
                         "prints the build log to driver.log",
                         call, status);
    }
    return status > 0 ? error_set(error, ERROR_DEVICE, "%s returned clFFT status %d", call, status)
                      : opencl_check(status, call, error);
}

/* clFFT keeps every program that it builds until it is torn down, so a long run starts afresh now
 * and then. No plan is alive here. */
static bool set_up(const json_t *library, Error *error) {
    static uint32_t plans;
    if (plans == PLANS_TO_A_SETUP) {
        clfft.Teardown();
        plans = 0;
    }
    ClfftSetup version;
    if (plans == 0 && (load(record_string(library, "path", NULL), &version, error) == NULL ||
                       !check(clfft.Setup(&version), "clfftSetup", error))) {
        return false;
    }
    plans++;
    return true;
}

/* A backward plan starts with this scale, in double precision. */
static bool has_default_scale(const FftProblem *problem) {
    return problem->inverse ? fft_is_normalized(problem) : !fft_is_scaled(problem);
}

static bool supports(const FftProblem *problem, const json_t *library, Error *error) {
    (void)library;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        if (!fft_is_smooth(problem->lengths[axis])) {
            return error_set(error, ERROR_UNSUPPORTED, "clFFT has no radix above 13");
        }
    }
    const uint32_t most_bits = problem->type == TYPE_F64 ? 22 : 24;
    if (problem->kind != FFT_C2C && problem->rank == 1 &&
        problem->lengths[0] > UINT64_C(1) << most_bits) {
        return error_set(error, ERROR_UNSUPPORTED,
                         "clFFT's real 1-D transforms of this type end at 2^%" PRIu32
                         ": manual, Transform size limits",
                         most_bits);
    }
    if (problem->type == TYPE_F64 && !has_default_scale(problem) &&
        (float)fft_scale(problem) != fft_scale(problem)) {
        return error_set(error, ERROR_UNSUPPORTED,
                         "clfftSetPlanScale takes a float, which cannot hold this scale");
    }
    if (problem->kind == FFT_C2R && problem->layouts[FFT_INPUT].planar &&
        problem->callbacks[FFT_INPUT]) {
        return error_set(error, ERROR_UNSUPPORTED,
                         "clFFT has no pre-callback for planar c2r: manual, Callback Function "
                         "Prototypes");
    }
    return fft_check_offers(problem, "clFFT",
                            FFT_OFFERS_PLANAR | FFT_OFFERS_SCALE | FFT_OFFERS_CALLBACKS, error);
}

static const char *input_promise(const FftProblem *problem, const json_t *library) {
    (void)problem, (void)library;
    return "@clfft/input";
}

static void print_callback(const FftProblem *problem, FftSide side, Text *source) {
    const char *real = problem->type == TYPE_F64 ? "double" : "float";
    const char *lanes = fft_is_real(problem, side) ? "" : "2";
    const bool planar = problem->layouts[side].planar;
    const char *arrays = planar ? "__global void *re, __global void *im" : "__global void *data";
    if (side == FFT_INPUT) {
        text_printf(source, "%s%s %s(%s, uint offset, __global void *weights)\n{\n", real, lanes,
                    callback_names[side], arrays);
    } else {
        text_printf(source, "void %s(%s, uint offset, __global void *weights, ",
                    callback_names[side], arrays);
        text_printf(source, planar ? "%s x, %s y)\n{\n" : "%s%s x)\n{\n", real,
                    planar ? real : lanes);
    }
    text_printf(source, "    %s w = ((__global %s *)weights)[offset %% %d];\n", real, real,
                FFT_WEIGHT_COUNT);
    if (side == FFT_INPUT && planar) {
        text_printf(
            source,
            "    return w * (%s2)(((__global %s *)re)[offset], ((__global %s *)im)[offset]);", real,
            real, real);
    } else if (side == FFT_INPUT) {
        text_printf(source, "    return w * ((__global %s%s *)data)[offset];", real, lanes);
    } else if (planar) {
        text_printf(source,
                    "    ((__global %s *)re)[offset] = w * x;\n"
                    "    ((__global %s *)im)[offset] = w * y;",
                    real, real);
    } else {
        text_printf(source, "    ((__global %s%s *)data)[offset] = w * x;", real, lanes);
    }
    text_append(source, "\n}\n");
}

static bool set_callbacks(ClfftPlan *self, Error *error) {
    const FftProblem *problem = self->request->problem;
    for (FftSide side = 0; side < FFT_SIDES; side++) {
        if (!problem->callbacks[side]) {
            continue;
        }
        if (clfft.SetPlanCallback == NULL) {
            return error_set(error, ERROR_UNSUPPORTED, "this clFFT has no callbacks");
        }
        print_callback(problem, side, &self->callbacks[side]);
        void *weights = self->request->weights.buffer->handle;
        if (!check(clfft.SetPlanCallback(
                       self->plan, callback_names[side], text_string(&self->callbacks[side]), 0,
                       side == FFT_INPUT ? ASSAY_PRECALLBACK : ASSAY_POSTCALLBACK, &weights, 1),
                   "clfftSetPlanCallback", error)) {
            return false;
        }
    }
    return true;
}

static int layout_of(const FftProblem *problem, FftSide side) {
    if (fft_is_real(problem, side)) {
        return ASSAY_CLFFT_REAL;
    }
    if (problem->layouts[side].planar) {
        return problem->kind == FFT_C2C ? ASSAY_CLFFT_COMPLEX_PLANAR : ASSAY_CLFFT_HERMITIAN_PLANAR;
    }
    return problem->kind == FFT_C2C ? ASSAY_CLFFT_COMPLEX_INTERLEAVED
                                    : ASSAY_CLFFT_HERMITIAN_INTERLEAVED;
}

static int direction_of(const FftProblem *problem) {
    return problem->inverse ? ASSAY_CLFFT_BACKWARD : ASSAY_CLFFT_FORWARD;
}

static bool describe(ClfftPlan *self, Error *error) {
    const FftProblem *problem = self->request->problem;
    const FftLayout *in = &problem->layouts[FFT_INPUT];
    const FftLayout *out = &problem->layouts[FFT_OUTPUT];
    const int rank = (int)problem->rank;
    size_t lengths[FFT_RANK_MAX];
    size_t in_strides[FFT_RANK_MAX];
    size_t out_strides[FFT_RANK_MAX];
    for (int axis = 0; axis < rank; axis++) { /* clFFT lists the contiguous axis first */
        lengths[rank - 1 - axis] = problem->lengths[axis];
        in_strides[rank - 1 - axis] = in->strides[axis];
        out_strides[rank - 1 - axis] = out->strides[axis];
    }
    if (!check(clfft.CreateDefaultPlan(&self->plan, self->request->device->native_context, rank,
                                       lengths),
               "clfftCreateDefaultPlan", error)) {
        self->plan = 0;
        return false;
    }
    const size_t plan = self->plan;
    const int precision = problem->type == TYPE_F64 ? ASSAY_CLFFT_DOUBLE : ASSAY_CLFFT_SINGLE;
    const int location = problem->in_place ? ASSAY_CLFFT_INPLACE : ASSAY_CLFFT_OUTOFPLACE;
    return check(clfft.SetPlanPrecision(plan, precision), "clfftSetPlanPrecision", error) &&
           check(
               clfft.SetLayout(plan, layout_of(problem, FFT_INPUT), layout_of(problem, FFT_OUTPUT)),
               "clfftSetLayout", error) &&
           check(clfft.SetResultLocation(plan, location), "clfftSetResultLocation", error) &&
           check(clfft.SetPlanBatchSize(plan, problem->batch), "clfftSetPlanBatchSize", error) &&
           check(clfft.SetPlanInStride(plan, rank, in_strides), "clfftSetPlanInStride", error) &&
           check(clfft.SetPlanOutStride(plan, rank, out_strides), "clfftSetPlanOutStride", error) &&
           check(clfft.SetPlanDistance(plan, in->distance, out->distance), "clfftSetPlanDistance",
                 error) &&
           (has_default_scale(problem) ||
            check(clfft.SetPlanScale(plan, direction_of(problem), (float)fft_scale(problem)),
                  "clfftSetPlanScale", error));
}

static void release(FftPlan *opaque) {
    ClfftPlan *self = (ClfftPlan *)opaque;
    if (self->plan != 0) {
        clfft.DestroyPlan(&self->plan);
    }
    fft_handles_close(&self->handles);
    text_free(&self->callbacks[FFT_INPUT]);
    text_free(&self->callbacks[FFT_OUTPUT]);
    free(self);
}

static FftPlan *plan(const FftRequest *request, size_t *workspace_size, Error *error) {
    ClfftPlan *self = memory_zeroed(1, sizeof *self);
    self->request = request;
    if (set_up(request->library, error) && fft_handles_open(&self->handles, request, error) &&
        describe(self, error) && set_callbacks(self, error) &&
        check(clfft.BakePlan(self->plan, 1, &request->device->native_queue, NULL, NULL),
              "clfftBakePlan", error) &&
        check(clfft.GetTmpBufSize(self->plan, workspace_size), "clfftGetTmpBufSize", error)) {
        return (FftPlan *)self;
    }
    release((FftPlan *)self);
    return NULL;
}

static bool execute(FftPlan *opaque, const FftRegion *workspace, uint32_t pattern, Error *error) {
    (void)pattern;
    ClfftPlan *self = (ClfftPlan *)opaque;
    const FftProblem *problem = self->request->problem;
    Device *device = self->request->device;
    FftHandles *handles = &self->handles;
    return fft_handles_add_workspace(handles, workspace, error) &&
           check(clfft.EnqueueTransform(self->plan, direction_of(problem), 1, &device->native_queue,
                                        0, NULL, NULL, handles->arrays[FFT_INPUT],
                                        problem->in_place ? NULL : handles->arrays[FFT_OUTPUT],
                                        handles->workspace),
                 "clfftEnqueueTransform", error);
}

static void add_calls(const FftProblem *problem, const json_t *library, Draft *draft) {
    draft_define(draft, "DEFAULT_SCALE", has_default_scale(problem));
    for (FftSide side = 0; side < FFT_SIDES; side++) {
        if (problem->callbacks[side]) {
            Text callback = {0};
            print_callback(problem, side, &callback);
            draft_string(draft, callback_names[side], text_string(&callback));
            text_free(&callback);
        }
    }
    const char *path = record_string(library, "path", "libclFFT.so.2");
    const char *slash = strrchr(path, '/');
    draft_string(draft, "library_file", slash != NULL ? slash + 1 : path);
    draft_template(draft, "fft/clfft.c.in");
    draft_search_beside(draft, path);
    list_add(&draft->flags, "-ldl");
}

static const FftProvider provider = {supports, input_promise, plan,  execute,
                                     release,  add_calls,     false, 1};

const Library clfft_library = {
    .name = "clfft", .apis = {"opencl", NULL}, .probe = probe, .fft = &provider};
