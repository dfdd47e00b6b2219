#include "suites/fft/variants.h"

#include "base/memory.h"
#include "base/record.h"
#include "harness/reproducer.h"
#include "libraries/fft/provider.h"
#include "suites/fft/buffers.h"
#include "suites/fft/error.h"
#include "suites/fft/inputs.h"
#include "suites/fft/layout.h"

#include <inttypes.h>

enum { RUNS_AT_LEAST = 3, LONGEST_LISTED = 256 };

typedef struct {
    const char *name;
    uint64_t value;
} Macro;

static void define_all(Draft *draft, const Macro *macros, size_t count) {
    for (size_t i = 0; i < count; i++) {
        draft_define(draft, macros[i].name, macros[i].value);
    }
}

static void add_problem(const FftProblem *problem, Draft *draft) {
    static const char *const types[] = {[TYPE_F16] = "_Float16",
                                        [TYPE_BF16] = "unsigned short",
                                        [TYPE_F32] = "float",
                                        [TYPE_F64] = "double"};
    const FftLayout *in = &problem->layouts[FFT_INPUT];
    const FftLayout *out = &problem->layouts[FFT_OUTPUT];
    draft_part(draft, "real", "typedef %s real;\n", types[problem->type]);
    const Macro macros[] = {
        {"F16", problem->type == TYPE_F16},
        {"BF16", problem->type == TYPE_BF16},
        {"F32", problem->type == TYPE_F32},
        {"F64", problem->type == TYPE_F64},
        {"C2C", problem->kind == FFT_C2C},
        {"R2C", problem->kind == FFT_R2C},
        {"C2R", problem->kind == FFT_C2R},
        {"INVERSE", problem->inverse},
        {"IN_PLACE", problem->in_place},
        {"PLANAR_IN", in->planar},
        {"PLANAR_OUT", out->planar},
        {"PACKED", fft_is_packed(problem, FFT_INPUT) && fft_is_packed(problem, FFT_OUTPUT)},
        {"PRE_CALLBACK", problem->callbacks[FFT_INPUT]},
        {"POST_CALLBACK", problem->callbacks[FFT_OUTPUT]},
        {"USM", problem->usm},
        {"RANK", problem->rank},
        {"BATCH", problem->batch},
        {"IN_DISTANCE", in->distance},
        {"OUT_DISTANCE", out->distance},
        {"WEIGHTS", FFT_WEIGHT_COUNT},
    };
    define_all(draft, macros, COUNT_OF(macros));
    draft_part(draft, "POINTS", "#define POINTS UINT64_C(%" PRIu64 ")\n", fft_points(problem));
    draft_part(draft, "SCALE", "#define SCALE (%" PRIu64 ".0L / %" PRIu64 ")\n",
               problem->scale_numerator, problem->scale_denominator);
    draft_numbers(draft, "size_t", "length", problem->lengths, problem->rank);
    draft_numbers(draft, "size_t", "in_stride", in->strides, problem->rank);
    draft_numbers(draft, "size_t", "out_stride", out->strides, problem->rank);
    const uint64_t in_size = fft_array_size(problem, FFT_INPUT);
    const uint64_t out_size = problem->in_place ? 0 : fft_array_size(problem, FFT_OUTPUT);
    const uint64_t bytes[] = {in_size, in->planar ? in_size : 0, out_size,
                              out->planar ? out_size : 0};
    draft_numbers(draft, "size_t", "bytes", bytes, COUNT_OF(bytes));
    Text weights = {0};
    for (size_t i = 0; i < FFT_WEIGHT_COUNT; i++) {
        text_printf(&weights, "%s%g", i == 0 ? "" : ", ", fft_weights[i]);
    }
    draft_part(draft, "weights",
               "static const double weights[] = {%s}; /* a callback's factors */\n", weights.data);
    text_free(&weights);
}

/* The worst bin's number among all points, of which r2c stores only some. */
static uint64_t worst_point(const FftProblem *problem, const json_t *worst) {
    const FftCursor cursor = fft_cursor_at(problem, FFT_OUTPUT, 0, record_count(worst, "bin", 0));
    uint64_t point = 0;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        point = point * problem->lengths[axis] + cursor.index[axis];
    }
    return point;
}

static FftData data_of(const FftCase *fft_case, const json_t *result) {
    FftData kinds[FFT_DATA_COUNT];
    fft_signal_kinds(fft_case, kinds);
    return fft_failing_data(result) != FFT_DATA_ANY ? fft_failing_data(result) : kinds[0];
}

static void add_limits(const FftProblem *problem, Draft *draft) {
    draft_part(draft, "", "#define POISON %#" PRIx32 "u\n#define LIMIT %.17g\n",
               (uint32_t)poison_tagged_nan(problem->type, 0),
               FFT_RATIO_LIMIT * fft_epsilon(problem->type) * fft_stages(problem));
}

/* Most failures shrink to one short transform in the plainest layout, whose input can be listed. */
static bool add_short_check(const Job *job, const json_t *result, const FftCase *fft_case,
                            Draft *draft) {
    const FftProblem *problem = &fft_case->problem;
    bool plain = words_have("wrong-value accuracy not-finite untouched",
                            record_string(result, "kind", "none")) &&
                 problem->rank == 1 && problem->batch == 1 &&
                 fft_points(problem) <= LONGEST_LISTED &&
                 number_size(problem->type) >= sizeof(float);
    for (FftSide side = 0; side < FFT_SIDES; side++) {
        plain = plain && problem->layouts[side].strides[0] == 1 && !problem->layouts[side].planar &&
                !problem->callbacks[side];
    }
    if (!plain) {
        return false;
    }
    FftSignal signal = fft_signal_new(problem, job->seed, FFT_REFERENCE_LONG_DOUBLE);
    plain = fft_signal_select(&signal, data_of(fft_case, result), &(Error){0});
    Text values = {0};
    for (uint64_t index[FFT_RANK_MAX] = {0}; plain && *index < fft_elements(problem, FFT_INPUT);
         ++*index) {
        const FftMember member = fft_signal_member(&signal, 0);
        const FftSample x = fft_signal_input(&signal, &member, index);
        text_append(&values, *index % 2 == 0 ? "\n   " : "");
        text_printf(&values, fft_is_real(problem, FFT_INPUT) ? " %a," : " %a, %a,", x.re, x.im);
    }
    if (plain) {
        draft_part(draft, "", "\nstatic const real input[] = {%s\n};\n", text_string(&values));
        add_limits(problem, draft);
        draft_template(draft, "fft/short_check.c.in");
    }
    text_free(&values);
    fft_signal_free(&signal);
    return plain;
}

static void add_check(const Job *job, const json_t *result, const FftCase *fft_case,
                      bool input_kept, Draft *draft) {
    const FftProblem *problem = &fft_case->problem;
    const FftData data = data_of(fft_case, result);
    const json_t *worst = json_object_get(result, "worst");
    const double amplitude = fft_signal_amplitude(problem, data);
    draft_part(draft, "", "\n/* The data is \"%s\". */\n", fft_data_name(data));
    const Macro macros[] = {
        {"DATA_IMPULSE", data == FFT_DATA_IMPULSE},
        {"DATA_TONE", data == FFT_DATA_TONE},
        {"DATA_CONSTANT", data == FFT_DATA_CONSTANT},
        {"DATA_WIDE", data == FFT_DATA_WIDE},
        {"DATA_CHIRP", data == FFT_DATA_CHIRP},
        {"KEY", fft_signal_key(problem, job->seed)},
        {"BINADES", fft_signal_binades(problem->type)},
        {"INPUT_KEPT", input_kept},
        {"WORST_MEMBER", record_count(worst, "member", 0)},
        {"WORST_POINT", worst_point(problem, worst)},
    };
    define_all(draft, macros, COUNT_OF(macros));
    /* No bin can be larger than the sum of the inputs. */
    const double highest = 2 * amplitude * (double)(fft_points(problem) * fft_scale(problem));
    draft_part(draft, "", "#define AMPLITUDE %a\n#define PEAK %a\n", amplitude,
               record_number(worst, "peak", highest));
    add_limits(problem, draft);
    draft_template(draft, "fft/check.c.in");
}

void fft_print_calls(const Job *job, const FftProblem *problem, Text *code) {
    Draft draft = {0};
    add_problem(problem, &draft);
    reproducer_define_api(&draft, job->target);
    library_named(record_string(job->library, "name", ""))
        ->fft->add_calls(problem, job->library, &draft);
    draft_print(&draft, code);
    draft_free(&draft);
}

bool fft_reproduce(const Job *job, const json_t *result, Reproducer *reproducer, Error *error) {
    FftCase fft_case;
    if (!fft_case_parse(job->cases.items[0], &fft_case, error)) {
        return false;
    }
    const char *name = record_string(job->library, "name", "");
    const Library *library = library_named(name);
    if (library == NULL || library->fft == NULL) {
        return error_set(error, ERROR_UNSUPPORTED, "assay writes no stand-alone program for '%s'",
                         name);
    }
    const FftProblem *problem = &fft_case.problem;
    Draft draft = reproducer_begin(job->target);
    draft_part(&draft, "",
               "/* The problem. Axes are in C order; strides count the side's elements. */\n");
    add_problem(problem, &draft);
    reproducer_add_device(&draft, job->target);
    draft_template(&draft, "fft/arrays.c.in");
    library->fft->add_calls(problem, job->library, &draft);
    if (!add_short_check(job, result, &fft_case, &draft)) {
        add_check(job, result, &fft_case,
                  library->fft->input_promise(problem, job->library) != NULL, &draft);
    }
    reproducer->real = reproducer_real(problem->type);
    reproducer_finish(&draft, job->target, fft_larger(job->repeat, RUNS_AT_LEAST), reproducer);
    return true;
}
