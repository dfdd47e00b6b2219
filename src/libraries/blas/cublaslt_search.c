/* Which of cuBLASLt's kernels to run: those that it suggests, or all that it accepts. */

#include "libraries/blas/cublaslt.h"

#include "base/memory.h"
#include "base/random.h"

#include <string.h>

enum { CHOICES = 4, ALGORITHMS_MAX = 256, VALUES_MAX = 1024, LARGEST_WORKSPACE = 256 << 20 };

static void append(ConfigurationList *list, const BlasConfiguration *configuration) {
    if ((list->count & (list->count - 1)) == 0) {
        list->items = memory_resize(list->items, 2 * list->count + 1, sizeof *list->items);
    }
    list->items[list->count++] = *configuration;
}

bool lt_ask_heuristic(const LtProblem *problem, ConfigurationList *list, Error *error) {
    void *const *objects = problem->objects;
    LtHeuristicResult results[CHOICES];
    int count = 0;
    const int status = problem->lt->MatmulAlgoGetHeuristic(
        problem->handle, objects[LT_PRODUCT], objects[0], objects[1], objects[2], objects[3],
        objects[LT_PREFERENCE], CHOICES, results, &count);
    if (status != 0) {
        return error_set(error, ERROR_UNSUPPORTED,
                         "cuBLASLt's heuristic declines this product, with the status %d", status);
    }
    for (const LtHeuristicResult *result = results; result < results + count; result++) {
        BlasConfiguration choice = {.workspace = result->workspace};
        memcpy(choice.opaque, result->algorithm, sizeof choice.opaque);
        for (BlasKnob knob = 0; knob < KNOB_COUNT; knob++) {
            size_t written = 0;
            problem->lt->MatmulAlgoConfigGetAttribute(choice.opaque, (int)knob, &choice.knobs[knob],
                                                      lt_knob_size(knob), &written);
        }
        if (result->state == 0) {
            append(list, &choice);
        }
    }
    return true;
}

typedef struct {
    uint32_t items[VALUES_MAX];
    size_t count;
} Values;

typedef struct {
    const LtProblem *problem;
    const BlasSettings *of;
    Values values[KNOB_COUNT];
    BlasConfiguration next;
    ConfigurationList *list;
    Random random;
} Sweep;

static uint32_t capability(const Sweep *sweep, int attribute) {
    uint32_t value = 0;
    size_t written = 0;
    sweep->problem->lt->MatmulAlgoCapGetAttribute(sweep->next.opaque, attribute, &value,
                                                  sizeof value, &written);
    return value;
}

static void list_capability(const Sweep *sweep, int attribute, Values *values) {
    size_t written = 0;
    values->items[0] = 0; /* "undefined", where it lists none */
    sweep->problem->lt->MatmulAlgoCapGetAttribute(sweep->next.opaque, attribute, values->items,
                                                  sizeof values->items, &written);
    values->count = written > sizeof *values->items ? written / sizeof *values->items : 1;
}

static void list_up_to(uint32_t last, Values *values) {
    for (values->count = 0; values->count <= last && values->count < VALUES_MAX; values->count++) {
        values->items[values->count] = (uint32_t)values->count;
    }
}

static void list_values(Sweep *sweep) {
    static const Values splits = {{1, 2, 3, 4, 8, 16}, 6};
    Values *values = sweep->values;
    list_capability(sweep, LT_ALGO_CAP_TILE_IDS, &values[KNOB_TILE]);
    list_capability(sweep, LT_ALGO_CAP_STAGES_IDS, &values[KNOB_STAGES]);
    list_up_to(capability(sweep, LT_ALGO_CAP_CTA_SWIZZLING_SUPPORT), &values[KNOB_SWIZZLE]);
    list_up_to(capability(sweep, LT_ALGO_CAP_CUSTOM_OPTION_MAX), &values[KNOB_CUSTOM]);
    list_up_to(0, &values[KNOB_INNER]);
    list_up_to(LT_CLUSTER_SHAPE_END - 1, &values[KNOB_CLUSTER]);
    values[KNOB_SPLIT] = splits;
    values[KNOB_SPLIT].count = capability(sweep, LT_ALGO_CAP_SPLITK_SUPPORT) ? splits.count : 1;
    const uint32_t schemes = capability(sweep, LT_ALGO_CAP_REDUCTION_SCHEME_MASK) &
                             (sweep->of->strict ? REDUCTION_IN_COMPUTE_TYPE : UINT32_MAX);
    list_up_to(REDUCTION_NONE, &values[KNOB_REDUCTION]);
    for (uint32_t scheme = 1; scheme <= 4; scheme *= 2) {
        if ((schemes & scheme) != 0) {
            values[KNOB_REDUCTION].items[values[KNOB_REDUCTION].count++] = scheme;
        }
    }
    for (BlasKnob knob = KNOB_TILE; knob < KNOB_COUNT; knob++) {
        if (sweep->of->knobs[knob] != EVERY) {
            values[knob].items[0] = (uint32_t)sweep->of->knobs[knob];
            values[knob].count = 1;
        }
    }
}

/* cublasLtMatmulAlgoCheck() sees no pointers, so what depends on them is asked here. */
static bool suits_arrays(const Sweep *sweep) {
    const LtDescription *description = &sweep->problem->description;
    bool suits = (sweep->of->batch == 0 || capability(sweep, LT_ALGO_CAP_STRIDED_BATCH_SUPPORT)) &&
                 (description->matrices[2] == description->matrices[3] ||
                  capability(sweep, LT_ALGO_CAP_OUT_OF_PLACE_RESULT_SUPPORT));
    for (int i = 0; i < LT_LAYOUTS; i++) {
        suits &=
            capability(sweep, LT_ALGO_CAP_MIN_ALIGNMENT_A_BYTES + i) <= description->alignments[i];
    }
    return suits;
}

static bool is_accepted(Sweep *sweep) {
    const LtProblem *problem = sweep->problem;
    void *const *objects = problem->objects;
    const int64_t *knobs = sweep->next.knobs;
    /* A split needs a reduction, and no cluster shape has the number 1. */
    bool accepted = (knobs[KNOB_SPLIT] > 1) == (knobs[KNOB_REDUCTION] != REDUCTION_NONE) &&
                    knobs[KNOB_CLUSTER] != 1;
    for (BlasKnob knob = KNOB_TILE; accepted && knob < KNOB_COUNT; knob++) {
        accepted = problem->lt->MatmulAlgoConfigSetAttribute(sweep->next.opaque, (int)knob,
                                                             &knobs[knob], lt_knob_size(knob)) == 0;
    }
    LtHeuristicResult result = {0};
    accepted = accepted && problem->lt->MatmulAlgoCheck(
                               problem->handle, objects[LT_PRODUCT], objects[0], objects[1],
                               objects[2], objects[3], sweep->next.opaque, &result) == 0;
    sweep->next.workspace = result.workspace;
    return accepted && result.workspace <= LARGEST_WORKSPACE;
}

static bool keep_if_accepted(Sweep *sweep) {
    const bool accepted = is_accepted(sweep);
    if (accepted) {
        append(sweep->list, &sweep->next);
    }
    return accepted;
}

/* The first choose a kernel, and the others how it is run. */
static const BlasKnob order[] = {KNOB_TILE,  KNOB_STAGES,    KNOB_INNER,   KNOB_CLUSTER,
                                 KNOB_SPLIT, KNOB_REDUCTION, KNOB_SWIZZLE, KNOB_CUSTOM};
enum { KERNEL_KNOBS = 4, DRAWS_TO_A_KERNEL = 2, MOST_COMBINATIONS = 200000 };

/* Runs the kernel plainly, and with a few draws of the other knobs, each of them split if it can
 * be. */
static void draw_settings(Sweep *sweep) {
    int64_t *knobs = sweep->next.knobs;
    for (size_t i = KERNEL_KNOBS; i < COUNT_OF(order); i++) {
        knobs[order[i]] = sweep->values[order[i]].items[0];
    }
    if (!keep_if_accepted(sweep)) {
        return;
    }
    for (int draw = 0; draw < DRAWS_TO_A_KERNEL; draw++) {
        for (size_t i = KERNEL_KNOBS; i < COUNT_OF(order); i++) {
            const Values *values = &sweep->values[order[i]];
            const size_t least =
                (order[i] == KNOB_SPLIT || order[i] == KNOB_REDUCTION) && values->count > 1;
            knobs[order[i]] =
                values->items[least + random_below(&sweep->random, values->count - least)];
        }
        if (!keep_if_accepted(sweep)) {
            knobs[KNOB_CUSTOM] = sweep->values[KNOB_CUSTOM].items[0];
            keep_if_accepted(sweep);
        }
    }
}

/* Turns each knob from that place in the order on through all of its values. */
static void turn_knobs(Sweep *sweep, size_t place, bool draws) {
    if (place == COUNT_OF(order)) {
        keep_if_accepted(sweep);
    } else if (place == KERNEL_KNOBS && draws) {
        draw_settings(sweep);
    } else {
        const Values *values = &sweep->values[order[place]];
        for (size_t i = 0; i < values->count; i++) {
            sweep->next.knobs[order[place]] = values->items[i];
            turn_knobs(sweep, place + 1, draws);
        }
    }
}

/* Hopper's fastest algorithm has over a million, and asking about them all takes minutes. */
static bool has_too_many_combinations(const Sweep *sweep) {
    double combinations = 1;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        combinations *= (double)sweep->values[order[i]].count;
    }
    return combinations > MOST_COMBINATIONS && sweep->of->knobs[KNOB_SPLIT] == EVERY;
}

void lt_sweep(const LtProblem *problem, const BlasSettings *of, ConfigurationList *list) {
    const LtDescription *description = &problem->description;
    const int compute = description->compute->value;
    const int scale = description->scale->value;
    const Constant *const *types = description->types;
    int ids[ALGORITHMS_MAX];
    int count = 0;
    problem->lt->MatmulAlgoGetIds(problem->handle, compute, scale, types[0]->value, types[1]->value,
                                  types[2]->value, types[3]->value, ALGORITHMS_MAX, ids, &count);
    Sweep sweep = {.problem = problem, .of = of, .list = list};
    for (int i = 0; i < count; i++) {
        sweep.next.knobs[KNOB_ALGORITHM] = ids[i];
        if ((of->knobs[KNOB_ALGORITHM] == EVERY || of->knobs[KNOB_ALGORITHM] == ids[i]) &&
            problem->lt->MatmulAlgoInit(problem->handle, compute, scale, types[0]->value,
                                        types[1]->value, types[2]->value, types[3]->value, ids[i],
                                        sweep.next.opaque) == 0 &&
            suits_arrays(&sweep)) {
            list_values(&sweep);
            turn_knobs(&sweep, 0, has_too_many_combinations(&sweep));
        }
    }
}
