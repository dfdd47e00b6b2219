/* Writes what a contract allows into a model. */

#include "elementwise/screen/fit.h"

#include <math.h>
#include <string.h>

static ScreenBound bound_of(double ulp, double absolute, double relative, bool steps) {
    return (ScreenBound){steps ? floor(ulp) + 0.5 : ulp, absolute, relative,
                         steps && fmod(floor(ulp), 2) == 1};
}

void bounds_apply(ScreenModel *model, const Allowance *allowance, bool negative) {
    const bool steps = allowance->from_rounded;
    model->good = bound_of(allowance->ulp, allowance->absolute, allowance->relative, steps);
    model->tolerated =
        bound_of(allowance->bad_ulp, allowance->bad_absolute, allowance->bad_relative,
                 steps && (allowance->varies || allowance->bad_ulp == allowance->ulp));
    model->flags |=
        (steps ? MODEL_STEPS : 0) | (allowance->flush_results ? MODEL_FLUSH_RESULTS : 0);
    model->flags |= allowance->varies ? MODEL_VARIES : 0;
    if (steps && allowance->rounding != MPFR_RNDN) {
        const bool up =
            allowance->rounding == MPFR_RNDU || (allowance->rounding == MPFR_RNDZ && negative);
        model->rounding_shift = up ? 0.5 : -0.5;
    }
}

static void apply_lattice_point(ScreenModel *model, Probe *probe, uint32_t index,
                                uint32_t quadrant) {
    const NumberType type = probe->operation->results[probe->result];
    const uint64_t want = probe_at(probe, index);
    double value = number_to_double(type, want);
    if (!number_is_float(type)) {
        const bool any = probe_try(probe, 0) <= OUTCOME_GOOD && probe_try(probe, 1) <= OUTCOME_GOOD;
        value = any ? NAN : value;
    } else if (value != 0 && isfinite(value)) {
        return;
    } else if (value == 0 && probe_try(probe, want ^ number_sign_bit(type)) <= OUTCOME_GOOD) {
        model->flags |= MODEL_ANY_ZERO;
    }
    model->lattice[quadrant] = value;
    model->flags |= (uint32_t)MODEL_LATTICE << quadrant;
}

/* Any four points in a row have every quadrant that the run has. */
void bounds_apply_lattice(ScreenModel *model, Probe *probe, IndexRun run) {
    const int exponent = (int)(run.first >> ROOT_BITS & 0xff) - 127;
    if (exponent < -1) {
        return;
    }
    const uint64_t spacing = exponent < ROOT_BITS ? UINT64_C(1) << (ROOT_BITS - 1 - exponent) : 1;
    const bool halves_too = model->shape == SHAPE_SINE || model->shape == SHAPE_TANGENT;
    uint64_t index = (run.first + spacing - 1) / spacing * spacing;
    for (int i = 0; i < 4 && index <= run.last; i++, index += spacing) {
        const double halves = fmod(2 * number_to_double(TYPE_F32, index), 4);
        const uint32_t quadrant = ((uint32_t)(halves + 4) + model->variant) & 3;
        if (halves_too || quadrant % 2 == 0) {
            apply_lattice_point(model, probe, (uint32_t)index, quadrant);
        }
    }
}

bool bounds_are_equal(const Allowance *left, const Allowance *right) {
    return left->ulp == right->ulp && left->absolute == right->absolute &&
           left->relative == right->relative && left->bad_ulp == right->bad_ulp &&
           left->bad_absolute == right->bad_absolute && left->bad_relative == right->bad_relative &&
           left->from_rounded == right->from_rounded && left->unjudged == right->unjudged;
}

void screen_model_sizes(const ScreenModel *model, IndexRun run, double *least, double *most) {
    *least = 0;
    *most = model->shape == SHAPE_SINE ? 1 : INFINITY;
    if (model->shape != SHAPE_POLYNOMIAL) {
        return;
    }
    /* The polynomial around the run's middle; each term but the first then bounds its own swing. */
    const double radius = (run.last - run.first) / 2.0;
    const double middle = (int32_t)(run.first - model->origin) + radius;
    const int count = (model->flags & MODEL_SHORT) != 0 ? SCREEN_SHORT_TERMS : SCREEN_TERMS;
    double terms[SCREEN_TERMS];
    memcpy(terms, model->terms[0], sizeof terms);
    for (int done = 0; done < count - 1; done++) {
        for (int k = count - 2; k >= done; k--) {
            terms[k] += middle * terms[k + 1];
        }
    }
    double swing = 0;
    for (int k = count - 1; k > 0; k--) {
        swing = (swing + fabs(terms[k])) * radius;
    }
    swing += 2 * model->absolute_slack;
    *least = fmax(fabs(terms[0]) - swing, 0);
    *most = fabs(terms[0]) + swing;
}
