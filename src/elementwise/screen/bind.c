/* Gives a curve what the case's contract allows on it, cut where that changes. */

#include "elementwise/screen/fit.h"

#include <math.h>

enum { MOST_CUTS = 2048 }; /* of one curve; where the bound keeps changing the judge takes over */

static bool has_lattice(const Operation *operation, const ScreenModel *model) {
    return model->shape == SHAPE_GAMMA || model->shape == SHAPE_LOG_GAMMA ||
           (model->shape != SHAPE_POLYNOMIAL && operation->period == PERIOD_TWO);
}

/* Asking costs an exact value, so the answer is kept while the allowance stays the same. */
static uint32_t gross_grade(Probe *probe, IndexRun run, const Allowance *allowance) {
    if (probe->gross == GRADE_GOOD || !bounds_are_equal(&probe->allowance, allowance)) {
        probe_at(probe, run.last);
        probe->gross = probe_gross_grade(probe);
        probe->allowance = *allowance;
    }
    return probe->gross;
}

static bool is_near_power_of_two(const ScreenModel *model, uint32_t index) {
    const double size = fabs(screen_model_value(model, TYPE_F32, index));
    const double slack = 2 * model->absolute_slack;
    return size > 0x1p-125 && size < 0x1p127 && size > 4 * slack &&
           ilogb(size - slack) != ilogb(size + slack);
}

/* From the error that the judge gives a result a known way off; 0 if it gives none. */
static double binade_at(Probe *probe, const ScreenModel *model, uint32_t index) {
    const uint64_t off = probe_at(probe, index) + 1024;
    const double distance =
        fabs(number_to_double(TYPE_F32, off) - screen_model_value(model, TYPE_F32, index));
    const double binade = distance / probe_verdict(probe, off).ulp * 0x1p23;
    return isnormal(binade) ? ldexp(1, ilogb(1.5 * binade)) : 0;
}

/* Next to 0, exp and cos are both 1 to the screen, and yet their ULPs differ. */
static void pin_binade(Probe *probe, IndexRun run, ScreenModel *model) {
    const uint32_t middle = run_lower_half(run).last;
    if (model->shape == SHAPE_POLYNOMIAL && run.last - run.first > 2 &&
        (is_near_power_of_two(model, run.first + 1) || is_near_power_of_two(model, run.last - 1))) {
        const double binade = binade_at(probe, model, middle);
        const bool same = binade_at(probe, model, run.first) == binade &&
                          binade_at(probe, model, run.last) == binade;
        model->binade = same ? binade : 0;
    }
}

/* A polynomial that stays within its slack of one result, as exp does next to 0 and far below. */
static void find_level(IndexRun run, ScreenModel *model) {
    const double radius =
        fmax(fabs((double)run.first - model->origin), fabs((double)run.last - model->origin));
    const uint64_t result = number_from_double(TYPE_F32, model->terms[0][0]);
    double spread = 0;
    for (int k = SCREEN_TERMS - 1; k > 0; k--) {
        spread = (spread + fabs(model->terms[0][k])) * radius;
    }
    spread += fabs(model->terms[0][0] - number_to_double(TYPE_F32, result));
    double least;
    double most;
    if (model->shape == SHAPE_POLYNOMIAL && spread <= model->absolute_slack &&
        screen_grade(model, TYPE_F32, TYPE_F32, run.first, result, &least, &most) == GRADE_GOOD &&
        least == 0) {
        model->flags |= MODEL_LEVEL;
        model->even_steps.base = result;
        model->level_margin = most;
        if ((model->flags & MODEL_ANY_ZERO) != 0 && number_is_zero(TYPE_F32, result)) {
            model->free_bits = (uint32_t)number_sign_bit(TYPE_F32);
        }
    }
}

static void bind_whole(Probe *probe, IndexRun run, const Allowance *allowance, ScreenModel *model) {
    const uint32_t middle = run_lower_half(run).last;
    bounds_apply(model, allowance, screen_model_value(model, TYPE_F32, middle) < 0);
    model->gross = gross_grade(probe, run, allowance);
    pin_binade(probe, run, model);
    if (allowance->flush_operands && number_is_subnormal(TYPE_F32, middle)) {
        /* If zero gives no defined result, then a flushed operand excuses any. */
        probe_at(probe, 0);
        model->flags |=
            probe->truth.outcome == OUTCOME_UNJUDGED ? MODEL_CAUTIOUS : MODEL_FLUSH_OPERANDS;
    }
    if (has_lattice(probe->operation, model)) {
        bounds_apply_lattice(model, probe, run);
    }
    if (curves_is_tiny(model)) {
        const uint64_t want = probe_at(probe, middle | 1);
        if (probe_try(probe, want ^ number_sign_bit(TYPE_F32)) == OUTCOME_GOOD &&
            isfinite(probe->truth.ulp)) {
            model->flags |= MODEL_ANY_ZERO;
        }
    }
}

static void bind_run(Probe *probe, IndexRun run, const ScreenModel *curve, uint32_t *cuts_left,
                     Pieces *pieces) {
    const Operation *operation = probe->operation;
    Allowance allowance;
    const bool known =
        operation->class->allowance(operation, probe->result, run.first, run.last, &allowance);
    const bool worth_sharpening =
        known && allowance.varies && run_size(run) > SCREEN_BLOCK && !curves_is_tiny(curve);
    if (known && !worth_sharpening) {
        ScreenModel model = allowance.unjudged ? (ScreenModel){.shape = SHAPE_UNJUDGED} : *curve;
        if (!allowance.unjudged) {
            bind_whole(probe, run, &allowance, &model);
            find_level(run, &model);
        }
        pieces_add(pieces, run, &model);
    } else if (curves_is_tiny(curve) && curve->shape == SHAPE_POLYNOMIAL) {
        even_steps_fit(probe, run, pieces);
    } else if (run.first == run.last || *cuts_left == 0) {
        pieces_add(pieces, run, &(ScreenModel){.shape = SHAPE_UNKNOWN});
    } else {
        --*cuts_left;
        bind_run(probe, run_lower_half(run), curve, cuts_left, pieces);
        bind_run(probe, run_upper_half(run), curve, cuts_left, pieces);
    }
}

void bounds_bind(Probe *probe, const Piece *curve, Pieces *pieces) {
    if (curve->model.shape == SHAPE_UNKNOWN) {
        pieces_add(pieces, curve->run, &curve->model);
    } else if (curve->model.shape == SHAPE_EVEN_STEPS) {
        even_steps_fit(probe, curve->run, pieces);
    } else {
        uint32_t cuts_left = MOST_CUTS;
        bind_run(probe, curve->run, &curve->model, &cuts_left, pieces);
    }
}
