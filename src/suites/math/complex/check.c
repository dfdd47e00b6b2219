/* The judge of a complex result. docs/math.md gives the rules. */

#include "suites/math/complex/complex.h"

#include "harness/show.h"

#include <math.h>
#include <string.h>

#define RULES "@manual/math#Complex functions"

static bool all_finite(NumberType type, const uint64_t *values, uint32_t count) {
    bool finite = true;
    for (uint32_t k = 0; k < count; k++) {
        finite &= number_is_finite(type, values[k]);
    }
    return finite;
}

void complex_expect(const Operation *operation, const uint64_t *operands, void *expected) {
    const ComplexCase *own = complex_case_of(operation);
    const ComplexFunction *function = own->function;
    ComplexValue *value = expected;
    /* No document says what an operator makes of infinities and NaNs. */
    *value =
        (ComplexValue){.judged = complex_is_tame(operation, operands) &&
                                 (function->binary == NULL || all_finite(own->type, operands, 4))};
    if (!value->judged) {
        return;
    }
    mpc_t x[2], exact;
    for (size_t i = 0; i < 2; i++) {
        const uint64_t *parts = operands + (function->binary != NULL ? 2 * i : 0);
        mpc_init2(x[i], 64);
        mpfr_from_bits(mpc_realref(x[i]), own->type, parts[0]);
        mpfr_from_bits(mpc_imagref(x[i]), own->type, parts[1]);
    }
    mpc_init2(exact, wide_precision(own->type));
    mpc_set_ui(exact, 0, MPC_RNDZZ);
    const int inexact = function->unary != NULL ? function->unary(exact, x[0], MPC_RNDZZ)
                        : function->binary != NULL
                            ? function->binary(exact, x[0], x[1], MPC_RNDZZ)
                            : function->to_real(mpc_realref(exact), x[0], MPFR_RNDZ) != 0;
    value->parts[0] = wide_from_mpfr(own->type, mpc_realref(exact), MPC_INEX_RE(inexact) != 0);
    value->parts[1] = wide_from_mpfr(own->type, mpc_imagref(exact), MPC_INEX_IM(inexact) != 0);
    mpc_clear(exact);
    mpc_clear(x[0]);
    mpc_clear(x[1]);
}

/* A subnormal part may be flushed, so a smaller distance counts as none. */
static double distance_of(NumberType type, const Wide *part, uint64_t got) {
    const double distance = number_is_finite(type, got) ? wide_distance(type, part, got) : INFINITY;
    return distance <= number_to_double(type, number_smallest_normal(type)) ? 0 : distance;
}

/* In ULP of the larger part. `further` gets the part that is further off. */
static double normwise_error(const Operation *operation, const ComplexValue *value,
                             const uint64_t *results, uint32_t *further) {
    double distances[2] = {0};
    int scale = value->parts[0].scale;
    for (uint32_t k = 0; k < operation->result_count; k++) {
        distances[k] = distance_of(operation->results[k], &value->parts[k], results[k]);
        scale = value->parts[k].scale > scale ? value->parts[k].scale : scale;
    }
    *further = distances[1] > distances[0];
    return ldexp(hypot(distances[0], distances[1]), -scale);
}

/* Whether the result is right for the operand on the other side of an axis. */
static bool is_across_cut(const Operation *operation, const uint64_t *operands,
                          const uint64_t *results) {
    const ComplexCase *own = complex_case_of(operation);
    for (uint32_t k = 0; (own->function->traits & COMPLEX_HAS_CUT) != 0 && k < 2; k++) {
        if (number_is_zero(own->type, operands[k])) {
            uint64_t across[OPERANDS_MAX] = {0};
            ComplexValue value;
            memcpy(across, operands, operation->operand_count * sizeof *across);
            across[k] ^= number_sign_bit(own->type);
            complex_expect(operation, across, &value);
            if (normwise_error(operation, &value, results, &(uint32_t){0}) <= own->limit) {
                return true;
            }
        }
    }
    return false;
}

/* Textbook formulas square their operands, and double an argument or a result. */
static bool is_extreme(const Operation *operation, const uint64_t *operands, const uint64_t *want) {
    const NumberType type = operation->operands[0];
    const double huge = number_to_double(type, number_largest(type));
    const double least =
        ldexp(1, number_formats[type].min_exponent + (int)number_formats[type].precision);
    bool extreme = false;
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        const double size = fabs(number_to_double(type, operands[k]));
        extreme |= size != 0 && (size * size > huge / 4 || size * size < least);
    }
    for (uint32_t k = 0; k < operation->result_count; k++) {
        extreme |= fabs(number_to_double(type, want[k])) > huge / 4;
    }
    return extreme;
}

static void condemn(Verdict *verdict, Outcome outcome, const char *kind, const char *reason) {
    verdict->outcome = outcome;
    verdict->kind = kind;
    verdict->reason = reason;
    verdict->citation = cite(RULES);
}

/* C's Annex G calls a number infinite if either part is, and leaves many signs open. */
static void judge_special(const Operation *operation, const uint64_t *results, Verdict *verdict) {
    const NumberType type = operation->results[0];
    const uint32_t count = operation->result_count;
    bool want_infinite = false, got_infinite = false;
    for (uint32_t k = 0; k < count; k++) {
        want_infinite |= number_is_infinite(type, verdict->want[k]);
        got_infinite |= number_is_infinite(type, results[k]);
        const bool differs =
            number_is_finite(type, results[k]) != number_is_finite(type, verdict->want[k]) ||
            number_is_nan(type, results[k]) != number_is_nan(type, verdict->want[k]);
        verdict->result = differs ? k : verdict->result;
    }
    verdict->outcome = OUTCOME_GOOD;
    verdict->open = true;
    if (all_finite(type, verdict->want, count) != all_finite(type, results, count) ||
        (want_infinite && !got_infinite)) {
        condemn(verdict, OUTCOME_SUSPECT, "special-value",
                "not the usual special value, which is not promised");
        verdict->severity = 1;
    }
}

static void judge_parts(const Operation *operation, const ComplexValue *value,
                        const uint64_t *results, Verdict *verdict) {
    const ComplexCase *own = complex_case_of(operation);
    const double gross = number_gross_error(own->type);
    for (uint32_t k = 0;
         (own->function->traits & COMPLEX_CANCELS) == 0 && k < operation->result_count; k++) {
        const Wide *part = &value->parts[k];
        const double error = ldexp(distance_of(own->type, part, results[k]), -part->scale);
        if (error > gross) {
            verdict->severity = error;
            condemn(verdict, OUTCOME_SUSPECT, "one-part",
                    "the smaller part has lost half of its bits or more");
            verdict->result = k;
            return;
        }
        if (part->exact && number_is_zero(own->type, part->nearest | results[k]) &&
            part->nearest != results[k]) {
            condemn(verdict, OUTCOME_SUSPECT, "zero-sign",
                    "a part has the other zero, which moves it across a cut");
            verdict->result = k;
        }
    }
}

void complex_judge(const Operation *operation, const uint64_t *operands, const void *expected,
                   const uint64_t *results, Verdict *verdict) {
    const ComplexCase *own = complex_case_of(operation);
    const ComplexValue *value = expected;
    const bool relaxed = operation->build.fast;
    *verdict = (Verdict){.ulp = NAN,
                         .limit = own->limit,
                         .want = {value->parts[0].nearest, value->parts[1].nearest}};
    const bool special = !all_finite(own->type, operands, operation->operand_count) ||
                         !all_finite(own->type, verdict->want, operation->result_count);
    if (!value->judged || (special && relaxed)) {
        return;
    }
    if (special) {
        judge_special(operation, results, verdict);
        return;
    }
    const double error = normwise_error(operation, value, results, &verdict->result);
    verdict->outcome = OUTCOME_GOOD;
    verdict->ulp = isfinite(error) ? error : NAN;
    if (error <= own->limit) {
        if (!relaxed) {
            judge_parts(operation, value, results, verdict);
        }
    } else if (is_across_cut(operation, operands, results)) {
        condemn(verdict, own->cuts_bind && !relaxed ? OUTCOME_BAD : OUTCOME_SUSPECT, "branch-cut",
                "the sign of a zero chooses the other side of the cut");
        verdict->citation = own->cuts_bind ? cite("@c/branch-cuts") : verdict->citation;
    } else if (!own->limit_is_given && is_extreme(operation, operands, verdict->want)) {
        condemn(verdict, OUTCOME_SUSPECT, "range",
                "grossly wrong, where a square or the result is near an end of the range");
        verdict->severity = own->limit; /* less than a lost part of an ordinary number */
    } else {
        condemn(verdict, relaxed && !own->limit_is_given ? OUTCOME_SUSPECT : OUTCOME_BAD,
                "accuracy", own->reason);
    }
}

void complex_show_limits(const Operation *operation, Showing *showing) {
    const ComplexCase *own = complex_case_of(operation);
    show_check(showing, operation->build.fast ? STATUS_WARN : STATUS_FAIL, cite(RULES), "%s",
               own->reason);
    if ((own->function->traits & COMPLEX_HAS_CUT) != 0) {
        show_check(showing, own->cuts_bind ? STATUS_FAIL : STATUS_WARN, cite("@c/branch-cuts"),
                   "the sign of a zero chooses the side of a branch cut");
    }
    show_check(showing, STATUS_WARN, cite(RULES),
               "the same limit near the ends of the range, and on each part alone; the usual "
               "special values");
    text_append(&showing->inputs,
                " Operands and results are real and imaginary parts. A wanted value is GNU MPC's.");
}
