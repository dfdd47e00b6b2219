/* FFTW 3 on the host, through the guru interface. Citations are to the FFTW 3.3.10 manual. */

#include "base/dynlib.h"
#include "base/memory.h"
#include "base/record.h"
#include "libraries/fft/common.h"
#include "libraries/fft/fftw_api.h"
#include "libraries/fft/libraries.h"
#include "libraries/locate.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const FftwApi *api;
    Device *device;
    void *plan;
} FftwPlan;

static FftwApi single_api;
static FftwApi double_api;

/* FFTW keeps each precision in a file of its own, side by side; a look-alike may have one file. */
static char *file_for(const char *path, NumberType type) {
    const char *slash = strrchr(path, '/');
    const char *name = slash == NULL ? path : slash + 1;
    if (!string_starts_with(name, "libfftw3")) {
        return string_copy(path);
    }
    const char *rest = name + strlen("libfftw3");
    return string_printf("%.*slibfftw3%s%s", (int)(name - path), path, type == TYPE_F32 ? "f" : "",
                         *rest == 'f' ? rest + 1 : rest);
}

static const FftwApi *load(const char *path, NumberType type, Error *error) {
    FftwApi *api = type == TYPE_F32 ? &single_api : &double_api;
    char *file = file_for(path, type);
    const bool loaded = fftw_api_load(api, file, type == TYPE_F32 ? "fftwf" : "fftw", error);
    free(file);
    return loaded ? api : NULL;
}

static bool probe(const char *path, const json_t *options, json_t *record, Error *error) {
    (void)options;
    void *library =
        library_open(path, (const char *const[]){"libfftw3.so.3", "libfftw3f.so.3", NULL}, error);
    if (library == NULL) {
        return path != NULL ? false : error_prefix(error, "install libfftw3-double3");
    }
    path = dynlib_path(library);
    Error ignored;
    const FftwApi *api = load(path, TYPE_F64, error);
    api = api != NULL ? api : load(path, TYPE_F32, &ignored);
    if (api == NULL) {
        return false;
    }
    const char *version = api->version != NULL ? api->version : "";
    version += strcspn(version, "0123456789");
    json_t *versions = json_object();
    record_printf(versions, "fftw", "%.*s", (int)strspn(version, "0123456789."), version);
    json_object_set_new(record, "versions", versions);
    record_set_string(record, "path", path);
    void (*mkl_version)(char *, int) = NULL;
    if (dynlib_bind(library, &(Symbol){"MKL_Get_Version_String", &mkl_version, false}, 1,
                    &ignored)) {
        record_set_string(record, "flavour", "mkl");
    }
    return true;
}

static bool supports(const FftProblem *problem, const json_t *library, Error *error) {
    (void)library;
    return fft_check_offers(problem, "FFTW", FFT_OFFERS_PLANAR, error);
}

static const char *input_promise(const FftProblem *problem, const json_t *library) {
    (void)library;
    return problem->kind == FFT_C2R ? NULL : "@fftw/input";
}

static bool is_split(const FftProblem *problem) {
    return problem->layouts[FFT_INPUT].planar || problem->layouts[FFT_OUTPUT].planar;
}

/* The split interface counts in reals, and takes an interleaved side as two arrays one apart. */
static void *plan_split(const FftwApi *api, const FftRequest *request, const FftwAxis *axes,
                        const FftwAxis *members) {
    const FftProblem *problem = request->problem;
    char *parts[FFT_SIDES][2];
    for (FftSide side = 0; side < FFT_SIDES; side++) {
        parts[side][0] = fft_region_address(&request->arrays[side][0]);
        parts[side][1] = problem->layouts[side].planar
                             ? fft_region_address(&request->arrays[side][1])
                             : parts[side][0] + number_size(problem->type);
    }
    char *const *in = parts[FFT_INPUT];
    char *const *out = parts[FFT_OUTPUT];
    const int rank = (int)problem->rank;
    if (problem->kind == FFT_R2C) {
        return api->plan_split_r2c(rank, axes, 1, members, in[0], out[0], out[1],
                                   ASSAY_FFTW_ESTIMATE);
    }
    if (problem->kind == FFT_C2R) {
        return api->plan_split_c2r(rank, axes, 1, members, in[0], in[1], out[0],
                                   ASSAY_FFTW_ESTIMATE);
    }
    /* The backward transform is the forward one with the parts swapped (4.5.3). */
    const size_t re = problem->inverse ? 1 : 0;
    return api->plan_split_dft(rank, axes, 1, members, in[re], in[1 - re], out[re], out[1 - re],
                               ASSAY_FFTW_ESTIMATE);
}

static void *plan_interleaved(const FftwApi *api, const FftRequest *request, const FftwAxis *axes,
                              const FftwAxis *members) {
    const FftProblem *problem = request->problem;
    void *in = fft_region_address(&request->arrays[FFT_INPUT][0]);
    void *out = fft_region_address(&request->arrays[FFT_OUTPUT][0]);
    if (problem->kind == FFT_C2C) {
        return api->plan_dft((int)problem->rank, axes, 1, members, in, out,
                             problem->inverse ? ASSAY_FFTW_BACKWARD : ASSAY_FFTW_FORWARD,
                             ASSAY_FFTW_ESTIMATE);
    }
    FftwRealPlanner *planner = problem->kind == FFT_R2C ? api->plan_r2c : api->plan_c2r;
    return planner((int)problem->rank, axes, 1, members, in, out, ASSAY_FFTW_ESTIMATE);
}

static FftwAxis make_axis(const FftProblem *problem, uint64_t length, uint64_t in, uint64_t out) {
    const bool mixed = problem->kind == FFT_C2C && is_split(problem);
    return (FftwAxis){(ptrdiff_t)length,
                      (ptrdiff_t)in * (mixed && !problem->layouts[FFT_INPUT].planar ? 2 : 1),
                      (ptrdiff_t)out * (mixed && !problem->layouts[FFT_OUTPUT].planar ? 2 : 1)};
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is the table's
static FftPlan *plan(const FftRequest *request, size_t *workspace_size, Error *error) {
    (void)workspace_size;
    const FftProblem *problem = request->problem;
    const FftwApi *api = load(record_string(request->library, "path", ""), problem->type, error);
    if (api == NULL) {
        return NULL;
    }
    const FftLayout *in = &problem->layouts[FFT_INPUT];
    const FftLayout *out = &problem->layouts[FFT_OUTPUT];
    FftwAxis axes[FFT_RANK_MAX];
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        axes[axis] =
            make_axis(problem, problem->lengths[axis], in->strides[axis], out->strides[axis]);
    }
    const FftwAxis members = make_axis(problem, problem->batch, in->distance, out->distance);
    void *made = (is_split(problem) ? plan_split : plan_interleaved)(api, request, axes, &members);
    if (made == NULL) {
        /* Only the guru interface's own layouts may go without a plan (4.5.4). */
        const bool plain = fft_is_packed(problem, FFT_INPUT) &&
                           fft_is_packed(problem, FFT_OUTPUT) && !is_split(problem);
        error_set(error, plain ? ERROR_DEVICE : ERROR_UNSUPPORTED,
                  "FFTW's planner has no plan for this layout");
        return NULL;
    }
    FftwPlan *self = memory_zeroed(1, sizeof *self);
    *self = (FftwPlan){api, request->device, made};
    return (FftPlan *)self;
}

static bool execute(FftPlan *opaque, const FftRegion *workspace, uint32_t pattern, Error *error) {
    (void)workspace;
    (void)pattern;
    const FftwPlan *self = (FftwPlan *)opaque;
    if (!device_finish(self->device, error)) {
        return false;
    }
    self->api->execute(self->plan);
    return true;
}

static void release(FftPlan *opaque) {
    FftwPlan *self = (FftwPlan *)opaque;
    self->api->destroy_plan(self->plan);
    free(self);
}

static void add_calls(const FftProblem *problem, const json_t *library, Draft *draft) {
    draft_template(draft, "fft/fftw.c.in");
    char *file = file_for(record_string(library, "path", ""), problem->type);
    draft_link(draft, file);
    free(file);
}

static const FftProvider provider = {supports, input_promise, plan,  execute,
                                     release,  add_calls,     false, 64};

const Library fftw_library = {
    .name = "fftw", .apis = {"host", NULL}, .probe = probe, .fft = &provider};
