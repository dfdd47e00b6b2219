/* Learns exact results from the judge. Within a binade a float's pattern is linear in its value, so
 * every rounding, conversion and saturation gives patterns that move in even steps. */

#include "elementwise/screen/fit.h"

#include "base/random.h"

#include <math.h>

enum {
    SPREAD_CHECKS = 12,
    RISER_CHECKS = 6,
    MOST_POINTS = 64,
    MOST_FITS = 512, /* for one run; what has no even steps is left to the judge */
};

typedef struct {
    uint32_t offset;
    uint64_t want;
    double ulp;
    bool judged;
} Point;

/* A run, and what the judge wants at some of its inputs. The first two points are its ends. */
typedef struct {
    Probe *probe;
    NumberType type;
    IndexRun run;
    Random random;
    Point points[MOST_POINTS];
    size_t count;
} Survey;

static uint32_t last_offset(const Survey *survey) {
    return survey->run.last - survey->run.first;
}

static Point point_at(const Survey *survey, uint32_t offset) {
    const uint64_t want = probe_at(survey->probe, survey->run.first + offset);
    const Verdict *truth = &survey->probe->truth;
    const bool another_result = truth->result != survey->probe->result && isfinite(truth->ulp);
    return (Point){offset, want, another_result ? 0 : truth->ulp,
                   truth->outcome != OUTCOME_UNJUDGED};
}

static void add_point(Survey *survey, uint64_t offset) {
    if (offset <= last_offset(survey) && survey->count < MOST_POINTS) {
        survey->points[survey->count] = point_at(survey, (uint32_t)offset);
        survey->count++;
    }
}

static void survey_start(Survey *survey, Probe *probe, IndexRun run) {
    survey->probe = probe;
    survey->type = probe->operation->results[probe->result];
    survey->run = run;
    survey->random = (Random){run.first ^ (uint64_t)run.last << 32};
    survey->count = 0;
    add_point(survey, 0);
    add_point(survey, last_offset(survey));
    add_point(survey, 1);
    for (uint64_t i = 0; i < SPREAD_CHECKS && i + 2 < run_size(run); i++) {
        const bool short_run = run_size(run) <= SPREAD_CHECKS + 2;
        add_point(survey, short_run ? i + 2 : random_below(&survey->random, run_size(run)));
    }
}

static size_t count_judged(const Survey *survey) {
    size_t count = 0;
    for (size_t i = 0; i < survey->count; i++) {
        count += survey->points[i].judged;
    }
    return count;
}

/* Whether the judge takes each of these results at both ends of the run, and inside it. */
static bool takes_all(const Survey *survey, const uint64_t *results, size_t count) {
    for (size_t i = 0; i < survey->count && i < 4; i++) {
        probe_at(survey->probe, survey->run.first + survey->points[i].offset);
        for (size_t k = 0; k < count; k++) {
            if (probe_try(survey->probe, results[k]) != OUTCOME_GOOD) {
                return false;
            }
        }
    }
    return true;
}

static bool is_free(const Survey *survey) {
    const uint64_t mask = number_mask(survey->type);
    const uint64_t results[] = {mask / 3, mask / 3 * 2, mask, 0};
    return !isfinite(survey->points[0].ulp) || survey->probe->operation->result_count > 1
               ? takes_all(survey, results, 4)
               : false;
}

static bool is_any_nan(const Survey *survey) {
    for (size_t i = 0; i < survey->count; i++) {
        if (!number_is_nan(survey->type, survey->points[i].want)) {
            return false;
        }
    }
    const uint64_t results[] = {number_infinity(survey->type) +
                                    number_formats[survey->type].has_infinity,
                                number_mask(survey->type)};
    return takes_all(survey, results, 2);
}

static bool even_steps_holds(const Survey *survey, const ScreenEvenSteps *even_steps) {
    for (size_t i = 0; i < survey->count; i++) {
        const Point *point = &survey->points[i];
        if (screen_even_steps_pattern(even_steps, survey->type, point->offset) != point->want) {
            return false;
        }
    }
    return true;
}

/* The first point after `from` that wants something else; its offset is 0 if there is none. Strides
 * grow from 1, because a result that wraps around may come back to the same pattern. */
static Point next_change(const Survey *survey, Point from) {
    uint32_t same = from.offset;
    Point other = from;
    for (uint32_t stride = 1; other.want == from.want; stride *= 2) {
        same = other.offset;
        if (same == last_offset(survey)) {
            return (Point){0};
        }
        other = point_at(survey,
                         last_offset(survey) - same > stride ? same + stride : last_offset(survey));
    }
    while (other.offset - same > 1) {
        const Point middle = point_at(survey, same + (other.offset - same) / 2);
        if (middle.want == from.want) {
            same = middle.offset;
        } else {
            other = middle;
        }
    }
    return other;
}

/* Ties are where roundings differ, so some steps are checked on both sides. */
static bool changes_hold(Survey *survey, const ScreenEvenSteps *even_steps) {
    const uint64_t flats = ((uint64_t)last_offset(survey) + even_steps->bias) >> even_steps->shift;
    const size_t count = survey->count;
    for (uint64_t i = 0; flats > 0 && i < RISER_CHECKS; i++) {
        const uint64_t flat = i < 2   ? flats - i % flats
                              : i < 4 ? 1 + (i - 2) % flats
                                      : 1 + random_below(&survey->random, flats);
        const uint64_t change = (flat << even_steps->shift) - even_steps->bias;
        add_point(survey, change - 1);
        add_point(survey, change);
        add_point(survey, change + 1);
    }
    const bool hold = even_steps_holds(survey, even_steps) && count_judged(survey) == survey->count;
    survey->count = hold ? survey->count : count;
    return hold;
}

static bool find_even_steps(Survey *survey, ScreenEvenSteps *even_steps) {
    const Point start = survey->points[0];
    *even_steps = (ScreenEvenSteps){.base = start.want, .shift = EVEN_STEPS_FLAT};
    if (even_steps_holds(survey, even_steps)) {
        return true;
    }
    const Point change = next_change(survey, start);
    const uint64_t rise = (change.want - start.want) & number_mask(survey->type);
    const uint64_t fall = (start.want - change.want) & number_mask(survey->type);
    const uint64_t step = rise < fall ? rise : fall;
    if (change.offset == 0 || (step & (step - 1)) != 0) {
        return false;
    }
    even_steps->falling = fall < rise;
    even_steps->lift = (uint32_t)__builtin_ctzll(step);
    for (even_steps->shift = 0; even_steps->shift <= ROOT_BITS + 1; even_steps->shift++) {
        /* At ties no step comes an input late; or the first does; or the second. */
        for (uint32_t late = 0; late < (even_steps->shift == 0 ? 1U : 3U); late++) {
            const uint32_t nominal = change.offset - (late == 1);
            even_steps->bias = (UINT32_C(1) << even_steps->shift) - nominal;
            even_steps->ties = late != 0;
            even_steps->parity = late == 1;
            if (nominal <= UINT32_C(1) << even_steps->shift &&
                even_steps_holds(survey, even_steps) && changes_hold(survey, even_steps)) {
                return true;
            }
        }
    }
    return false;
}

static bool errors_hold(const Survey *survey, const ScreenModel *model) {
    for (size_t i = 0; i < survey->count; i++) {
        const Point *point = &survey->points[i];
        const double error =
            model->terms[0][0] +
            model->terms[0][1] * screen_even_steps_place(&model->even_steps, point->offset);
        if (!(fabs(fabs(error) - point->ulp) <= 0x1p-28 * (1 + point->ulp))) {
            return false;
        }
    }
    return true;
}

/* A rounded result's error is linear between two steps. The judge gives only its size, so each sign
 * is tried; it is positive where the exact value is the larger in magnitude. */
static bool fit_errors(const Survey *survey, ScreenModel *model) {
    const Point *start = &survey->points[0];
    const Point *end = &survey->points[1];
    if (!isfinite(start->ulp)) {
        return !isfinite(end->ulp);
    }
    model->flags |= MODEL_MEASURED;
    if (errors_hold(survey, model)) {
        return true;
    }
    const double direction = model->even_steps.falling != 0 ? -1 : 1;
    for (int signs = 0; signs < 4; signs++) {
        const double first = (signs & 1) != 0 ? -start->ulp : start->ulp;
        const double last = (signs & 2) != 0 ? -end->ulp : end->ulp;
        const double slope = model->even_steps.shift == EVEN_STEPS_FLAT
                                 ? (last - first) / fmax(last_offset(survey), 1)
                                 : ldexp(direction, -(int)model->even_steps.shift);
        model->terms[0][0] = first - slope * screen_even_steps_place(&model->even_steps, 0);
        model->terms[0][1] = slope;
        if ((model->even_steps.shift != EVEN_STEPS_FLAT || slope >= 0) &&
            errors_hold(survey, model)) {
            return true;
        }
    }
    /* A result that saturates is so far off that a chord will do. */
    const bool saturates =
        model->even_steps.shift == EVEN_STEPS_FLAT && fmin(start->ulp, end->ulp) > 0x1p20;
    model->terms[0][0] = saturates ? start->ulp : 0;
    model->terms[0][1] = saturates ? (end->ulp - start->ulp) / fmax(last_offset(survey), 1) : 0;
    return saturates;
}

static bool model_holds(const Survey *survey, const ScreenModel *model) {
    for (size_t i = 0; i < survey->count; i++) {
        double least;
        double most;
        if (screen_grade(model, TYPE_F32, survey->type,
                         survey->run.first + survey->points[i].offset, survey->points[i].want,
                         &least, &most) != GRADE_GOOD) {
            return false;
        }
    }
    return true;
}

/* Two results that repeat with each whole number of an f32: its fraction, and the sign of gamma. */
static bool fit_periodic(const Survey *survey, uint32_t gross, ScreenModel *model) {
    const uint32_t first = survey->run.first;
    const double x = number_to_double(TYPE_F32, first);
    if (survey->probe->operation->operands[0] != TYPE_F32 || !(fabs(x) >= 1 && fabs(x) < 0x1p23)) {
        return false;
    }
    if (!number_is_float(survey->type)) {
        *model = (ScreenModel){.shape = SHAPE_SINE_SIGN, .gross = gross};
        curves_set_angle(model, PERIOD_TWO, first);
        bounds_apply_lattice(model, survey->probe, survey->run);
        return model_holds(survey, model);
    }
    const int places = ROOT_BITS - ilogb(x);
    *model = (ScreenModel){
        .shape = SHAPE_FRACTION, .gross = gross, .variant = (UINT32_C(1) << places) - 1};
    bounds_apply(model, &(Allowance){.from_rounded = true}, false);
    model->terms[0][1] = ldexp(copysign(1, x), -places);
    model->lattice[0] =
        number_to_double(survey->type, probe_at(survey->probe, first & ~model->variant));
    for (int offset = 0; survey->type == TYPE_F32 && offset < 2; offset++) {
        model->terms[0][0] = offset;
        if (model_holds(survey, model)) {
            return true;
        }
    }
    return false;
}

static bool fit_once(Probe *probe, IndexRun run, ScreenModel *model) {
    Survey survey;
    survey_start(&survey, probe, run);
    const size_t judged = count_judged(&survey);
    *model = (ScreenModel){.shape = SHAPE_UNJUDGED, .origin = run.first};
    if (judged < survey.count) {
        return judged == 0;
    }
    model->gross = probe_gross_grade(probe);
    model->shape = is_any_nan(&survey) ? SHAPE_NAN
                   : is_free(&survey)  ? SHAPE_FREE
                                       : SHAPE_EVEN_STEPS;
    if (model->shape != SHAPE_EVEN_STEPS) {
        return true;
    }
    if (!find_even_steps(&survey, &model->even_steps)) {
        return fit_periodic(&survey, model->gross, model);
    }
    /* The unit may change within the run. Errors too small to matter need not be followed. */
    const bool negligible = survey.points[0].ulp < 0x1p-28 && survey.points[1].ulp < 0x1p-28;
    const bool holds = fit_errors(&survey, model) || negligible;
    if (model->even_steps.shift == EVEN_STEPS_FLAT && model->terms[0][1] == 0) {
        model->flags |= MODEL_LEVEL;
        model->level_error = (model->flags & MODEL_MEASURED) != 0 ? fabs(model->terms[0][0]) : -1;
    }
    return holds;
}

static void fit_run(Probe *probe, IndexRun run, uint32_t *fits_left, Pieces *pieces) {
    ScreenModel model = {.shape = SHAPE_UNKNOWN};
    if (*fits_left == 0) {
        pieces_add(pieces, run, &model);
        return;
    }
    --*fits_left;
    if (fit_once(probe, run, &model)) {
        pieces_add(pieces, run, &model);
    } else if (run.first == run.last) {
        pieces_add(pieces, run, &(ScreenModel){.shape = SHAPE_UNKNOWN});
    } else {
        fit_run(probe, run_lower_half(run), fits_left, pieces);
        fit_run(probe, run_upper_half(run), fits_left, pieces);
    }
}

void even_steps_fit(Probe *probe, IndexRun run, Pieces *pieces) {
    uint32_t fits_left = MOST_FITS;
    fit_run(probe, run, &fits_left, pieces);
}

bool even_steps_suit(Probe *probe) {
    const Operation *operation = probe->operation;
    if (operation->class->exact == NULL || operation->class->allowance == NULL ||
        operation->operands[0] != TYPE_F32 || operation->results[probe->result] != TYPE_F32) {
        return true;
    }
    if (operation->class->regime != NULL) {
        return false;
    }
    static const double starts[] = {0.125, 8};
    for (size_t i = 0; i < 2; i++) {
        const uint32_t first = (uint32_t)number_from_double(TYPE_F32, starts[i]);
        ScreenModel model;
        if (!fit_once(probe, (IndexRun){first, first + ROOT_SIZE - 1}, &model)) {
            return false;
        }
    }
    /* Neither a function that is undefined there, nor one that scales by a power of two. */
    probe_at(probe, (uint32_t)number_from_double(TYPE_F32, 0.3));
    return probe->truth.outcome != OUTCOME_UNJUDGED;
}
