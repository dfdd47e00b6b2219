/* The scalar judge: one input's results against a contract. docs/contracts.md gives the rules. */

#include "suites/math/math_case.h"

#include <math.h>
#include <string.h>

/* The promises that hold at one input. */
typedef struct {
    const Promise *of[TOPIC_COUNT];
    Bound limit;
    Bound advice;
    Edges edges;
    bool edges_bind; /* or else they are only usual */
    bool defined;
    bool advised;
} Terms;

typedef struct {
    const Operation *operation;
    const MathCase *math;
    const uint64_t *operands;
    Terms terms;
    bool any_zero; /* the sign of a zero result is open */
    bool has_zero;
    bool has_non_finite;
    bool has_signalling;
} JudgedInput;

typedef struct {
    Outcome outcome;
    double ulp;
    uint64_t want;
    const char *kind;
    const Promise *broken;
} Ruling;

static bool is_bound(const Promise *promise) {
    return promise != NULL && promise->clause->kind == CLAUSE_BOUND;
}

/* False if different promises hold among the operands that `variables` stands for. */
static bool find_terms(const MathCase *math, const Variables *variables, Terms *terms) {
    const Truth defined = formula_truth(&math->domain, variables);
    bool same = defined != TRUTH_SOMETIMES;
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
        same &= promises_find(&math->promises, topic, variables, &terms->of[topic]);
    }
    const Promise *limit = terms->of[TOPIC_LIMIT];
    const Promise *edges = terms->of[TOPIC_EDGES];
    terms->edges = edges == NULL ? EDGES_NONE : edges->clause->edges;
    terms->edges_bind = terms->edges != EDGES_NONE && !edges->clause->advisory;
    terms->defined =
        defined != TRUTH_NEVER && limit != NULL && limit->clause->kind != CLAUSE_UNDEFINED;
    terms->advised = promise_advises(terms->of[TOPIC_ADVICE], limit);
    if (is_bound(limit)) {
        terms->limit = promise_bound(limit, variables);
    }
    if (terms->advised) {
        terms->advice = promise_bound(terms->of[TOPIC_ADVICE], variables);
    }
    return same;
}

static void begin_trial(JudgedInput *input, const Operation *operation, const uint64_t *operands) {
    const MathCase *math = math_case_of(operation);
    input->operation = operation;
    input->math = math;
    input->operands = operands;
    if (math->promises.reads_operands || math->domain.count > 0) {
        const Variables variables = math_variables(operation, operands);
        find_terms(math, &variables, &input->terms);
    } else {
        find_terms(math, &math->variables, &input->terms);
    }
    input->any_zero = input->terms.edges == EDGES_NONE || math->tolerant ||
                      (math->function->traits & TRAIT_ANY_ZERO) != 0;
    input->has_zero = input->has_non_finite = input->has_signalling = false;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        const NumberType type = operation->operands[i];
        input->has_zero |= number_is_zero(type, operands[i]);
        input->has_non_finite |= !number_is_finite(type, operands[i]);
        input->has_signalling |= number_is_signalling(type, operands[i]);
    }
}

static Ruling good(uint64_t want, double ulp) {
    return (Ruling){.outcome = OUTCOME_GOOD, .ulp = ulp, .want = want};
}

static Ruling unjudged(uint64_t want) {
    return (Ruling){.outcome = OUTCOME_UNJUDGED, .ulp = NAN, .want = want};
}

static Ruling broke(const Promise *promise, const char *kind, uint64_t want, double ulp) {
    return (Ruling){promise->clause->advisory ? OUTCOME_SUSPECT : OUTCOME_BAD, ulp, want, kind,
                    promise};
}

/* The lists of special values come to this: an exact result is prescribed if it is a zero, an
 * infinity or NaN, or if an operand is. */
static bool is_prescribed(const JudgedInput *input, const Wide *value) {
    const NumberType type = input->math->type;
    const uint32_t traits = input->math->function->traits;
    if (!value->exact || input->terms.edges == EDGES_NONE ||
        (input->math->tolerant && number_is_finite(type, value->nearest))) {
        return false;
    }
    if (number_is_zero(type, value->nearest) || !number_is_finite(type, value->nearest)) {
        return true;
    }
    if (input->has_non_finite || input->has_zero) {
        return (traits & TRAIT_OPEN_AT_ZERO) == 0 ||
               (input->has_non_finite && !math_is_geometric(input->math->function));
    }
    return (traits & TRAIT_ONE_TO_ANY) != 0 && number_to_double(type, input->operands[0]) == 1;
}

static bool admits(const JudgedInput *input, const Bound *bound, const Wide *value, uint64_t want,
                   uint64_t got) {
    const NumberType type = input->math->type;
    if (input->any_zero && number_is_zero(type, got | want)) {
        got = want;
    }
    return !number_is_nan(type, got) && bound_admits(bound, type, value, want, got);
}

/* Whether `got` is a zero that stands for a subnormal result which the bound would admit. */
static bool is_flushed(const JudgedInput *input, const Bound *bound, const Wide *value,
                       uint64_t want, uint64_t got) {
    const NumberType type = input->math->type;
    if (input->terms.of[TOPIC_FLUSH] == NULL || !number_is_zero(type, got)) {
        return false;
    }
    const uint64_t smallest_normal = number_smallest_normal(type);
    const uint64_t largest_subnormal = (want & number_sign_bit(type)) | (smallest_normal - 1);
    return number_magnitude(type, wide_round(type, value, MPFR_RNDZ)) < smallest_normal ||
           bound_admits(bound, type, value, want, largest_subnormal);
}

static const char *kind_of_miss(NumberType type, uint64_t want, uint64_t got, const char *usual) {
    return number_is_zero(type, got | want) ? "zero-sign" : usual;
}

static Ruling judge_accuracy(const JudgedInput *input, const Wide *value, uint64_t want,
                             uint64_t got, double ulp) {
    const NumberType type = input->math->type;
    const Terms *terms = &input->terms;
    const Promise *const promises[] = {terms->of[TOPIC_LIMIT], terms->of[TOPIC_ADVICE]};
    const Bound *const bounds[] = {is_bound(promises[0]) ? &terms->limit : NULL,
                                   terms->advised ? &terms->advice : NULL};
    for (size_t i = 0; i < 2; i++) {
        if (bounds[i] == NULL || admits(input, bounds[i], value, want, got)) {
            continue;
        }
        if (is_flushed(input, bounds[i], value, want, got)) {
            return good(want, NAN);
        }
        const bool lost =
            input->math->tolerant && number_is_finite(type, want) && !number_is_finite(type, got);
        Ruling ruling =
            broke(promises[i], kind_of_miss(type, want, got, lost ? "non-finite" : "accuracy"),
                  want, ulp);
        ruling.outcome = i == 0 ? OUTCOME_BAD : OUTCOME_SUSPECT;
        return ruling;
    }
    return good(want, ulp);
}

static Ruling judge_real(const JudgedInput *input, const Wide *value, uint64_t got) {
    const MathCase *math = input->math;
    const NumberType type = math->type;
    const uint64_t want = wide_round(type, value, math->function->rounding);
    const bool want_nan = number_is_nan(type, want);
    if (!input->terms.defined || value->unknown ||
        (input->has_signalling && !want_nan && got != want) ||
        (input->terms.edges == EDGES_NONE &&
         (input->has_non_finite || !number_is_finite(type, want)))) {
        return unjudged(want);
    }
    const bool measurable =
        number_is_finite(type, got) && (number_is_finite(type, want) || !value->exact);
    const double ulp = measurable ? wide_error(type, value, got) : NAN;
    if (!is_prescribed(input, value)) {
        const Ruling ruling = judge_accuracy(input, value, want, got, ulp);
        return ruling.outcome == OUTCOME_BAD && input->has_non_finite && !input->terms.edges_bind
                   ? broke(input->terms.of[TOPIC_EDGES], ruling.kind, want, ulp)
                   : ruling;
    }
    if (got == want || (want_nan && number_is_nan(type, got)) ||
        (input->any_zero && number_is_zero(type, got | want))) {
        return good(want, ulp);
    }
    if (input->terms.of[TOPIC_FLUSH] != NULL && number_is_subnormal(type, want) &&
        number_is_zero(type, got)) {
        return good(want, NAN);
    }
    /* Where special values do not bind, the limit still does on a result such as fmod(3, 3). */
    const bool ordinary = !input->terms.edges_bind && !input->has_non_finite &&
                          number_is_finite(type, want) && !number_is_zero(type, got | want);
    const bool past_limit =
        ordinary && judge_accuracy(input, value, want, got, ulp).outcome == OUTCOME_BAD;
    return broke(input->terms.of[past_limit ? TOPIC_LIMIT : TOPIC_EDGES],
                 kind_of_miss(type, want, got, "special-value"), want, ulp);
}

static Ruling judge_discrete(const JudgedInput *input, NumberType type, uint64_t got) {
    const MathCase *math = input->math;
    const Terms *terms = &input->terms;
    Question question = math->question;
    question.edges = terms->edges;
    question.flush = terms->of[TOPIC_FLUSH] != NULL;
    uint64_t want = 0;
    const bool defined = math->function->discrete(input->operands, &question, got, &want);
    want = math->truth && want != 0 ? math->true_bits : want;
    const bool real = number_is_float(type) && !math->truth;
    const bool loose = terms->edges == EDGES_NONE;
    if (!defined || !terms->defined ||
        (loose && (input->has_non_finite || (real && !number_is_finite(type, want))))) {
        return unjudged(want);
    }
    if (got == want || (real && input->any_zero && number_is_zero(type, got | want))) {
        return good(want, real && number_is_finite(type, got) ? 0 : NAN);
    }
    if (loose && input->has_zero && math->function->discrete != discrete_compare) {
        return unjudged(want); /* the sign of a zero operand may be lost */
    }
    if (real && number_is_zero(type, got) && question.flush && number_is_subnormal(type, want)) {
        return good(want, NAN);
    }
    question.edges = EDGES_C; /* what C leaves open and another defines is an edge case too */
    uint64_t unused = 0;
    const bool special =
        !loose &&
        (input->has_non_finite || input->has_zero || math->function->discrete == discrete_nan ||
         !math->function->discrete(input->operands, &question, got, &unused));
    const char *kind = real ? kind_of_miss(type, want, got, "wrong-value") : "wrong-value";
    return broke(terms->of[special ? TOPIC_EDGES : TOPIC_LIMIT], kind, want, NAN);
}

static bool is_worse(const Ruling *ruling, const Ruling *than) {
    if (ruling->outcome != than->outcome) {
        return ruling->outcome > than->outcome;
    }
    return ruling->ulp > than->ulp || (isnan(than->ulp) && !isnan(ruling->ulp));
}

static double limit_in_ulp(const JudgedInput *input, const Wide *value) {
    const Bound *bound = &input->terms.limit;
    if (input->math->real_results == 0 || !is_bound(input->terms.of[TOPIC_LIMIT])) {
        return NAN;
    }
    if (input->math->tolerant && bound->has[UNIT_ABSOLUTE]) {
        return fmax(
            fmax(bound->amount[UNIT_ULP], bound->amount[UNIT_RELATIVE] * fabs(value->whole)),
            scale_by_power_of_two(bound->amount[UNIT_ABSOLUTE], -value->scale));
    }
    if (bound->has[UNIT_ULP] || bound->has[UNIT_STEPS]) {
        return bound->amount[bound->has[UNIT_ULP] ? UNIT_ULP : UNIT_STEPS];
    }
    return !bound->exact ? NAN : input->math->function->rounding == MPFR_RNDN ? 0.5 : 1;
}

/* Among the subnormals a relative error counts from the smallest normal number. */
static void measure_distances(NumberType type, const Wide *value, uint64_t got, Verdict *verdict) {
    const double size = fabs(scale_by_power_of_two(value->whole + value->fraction, value->scale));
    const double distance = wide_distance(type, value, got);
    verdict->distances[DISTANCE_ABSOLUTE] = distance;
    verdict->distances[DISTANCE_RELATIVE] =
        isinf(size) ? 1
                    : distance / fmax(size, number_to_double(type, number_smallest_normal(type)));
}

static void judge_as_given(const JudgedInput *input, const Wide *values, const uint64_t *results,
                           Verdict *verdict) {
    const Operation *operation = input->operation;
    Ruling worst = unjudged(0);
    verdict->result = 0;
    for (uint32_t i = 0; i < operation->result_count; i++) {
        const Ruling ruling = i < input->math->real_results
                                  ? judge_real(input, &values[i], results[i])
                                  : judge_discrete(input, operation->results[i], results[i]);
        verdict->want[i] = ruling.want;
        if (is_worse(&ruling, &worst)) {
            worst = ruling;
            verdict->result = i;
        }
    }
    verdict->outcome = worst.outcome;
    verdict->ulp = worst.ulp;
    const Wide *value = &values[verdict->result < input->math->real_results ? verdict->result : 0];
    verdict->limit = limit_in_ulp(input, value);
    if (operation->measures_distances && isfinite(worst.ulp) &&
        verdict->result < input->math->real_results) {
        measure_distances(input->math->type, value, results[verdict->result], verdict);
    }
    verdict->kind = worst.kind;
    verdict->open = input->has_non_finite && !input->terms.edges_bind;
    verdict->citation = worst.broken == NULL ? NULL : &worst.broken->clause->citation;
    verdict->reason = worst.broken == NULL ? NULL : worst.broken->reason;
}

/* Judges the results as if the operands had been these. A flushed zero has no sign, and so neither
 * has a zero that comes of it. */
static bool passes_with(const Operation *operation, const uint64_t *operands,
                        const uint64_t *results, Verdict *shown) {
    Wide values[RESULTS_MAX];
    JudgedInput input;
    Verdict verdict;
    math_expect(operation, operands, values);
    begin_trial(&input, operation, operands);
    input.any_zero = true;
    judge_as_given(&input, values, results, &verdict);
    if (verdict.outcome == shown->outcome && verdict.result != shown->result &&
        verdict.ulp < shown->ulp) {
        *shown = verdict; /* flushing excuses the result that looked worst, but not another */
    }
    return verdict.outcome <= OUTCOME_GOOD;
}

/* Tries each subnormal operand from `first` on as itself and as a zero of either sign. */
static bool passes_flushed(const Operation *operation, uint64_t *operands, uint32_t first,
                           bool worth_trying, const uint64_t *results, Verdict *shown) {
    while (first < operation->operand_count &&
           !number_is_subnormal(operation->operands[first], operands[first])) {
        first++;
    }
    if (first == operation->operand_count) {
        return worth_trying && passes_with(operation, operands, results, shown);
    }
    const uint64_t sign = number_sign_bit(operation->operands[first]);
    const uint64_t given = operands[first];
    const uint64_t choices[] = {given & sign, given, ~given & sign};
    /* No result of a function of many operands hangs on the sign of a zero. */
    const size_t count = operation->operand_count > 3 ? 2 : 3;
    bool passed = false;
    for (size_t i = 0; !passed && i < count; i++) {
        operands[first] = choices[i];
        passed = passes_flushed(operation, operands, first + 1, true, results, shown);
    }
    operands[first] = given;
    return passed;
}

/* a*b + c with the product rounded first is (a*b)*1 + c, fused. */
static bool passes_unfused(const JudgedInput *input, const uint64_t *results, Verdict *shown) {
    const NumberType type = input->math->type;
    const uint64_t *operands = input->operands;
    const double product =
        number_to_double(type, operands[0]) * number_to_double(type, operands[1]);
    uint64_t rounded[OPERANDS_MAX] = {number_from_double(type, product),
                                      number_from_double(type, 1), operands[2]};
    if (input->terms.of[TOPIC_FLUSH] == NULL) {
        return passes_with(input->operation, rounded, results, shown);
    }
    if (passes_flushed(input->operation, rounded, 0, true, results, shown)) {
        return true;
    }
    /* A product that rounds up to the smallest normal may be flushed too. */
    const bool tiny = number_is_subnormal(type, rounded[0] - 1);
    rounded[0] = 0;
    return tiny && passes_flushed(input->operation, rounded, 0, true, results, shown);
}

/* A device that takes a subnormal operand for a zero may hand it back as it came, as that zero. */
static bool passes_handed_back(const Operation *operation, uint64_t *operands,
                               const uint64_t *results, Verdict *shown) {
    uint64_t zeroed[RESULTS_MAX] = {0};
    bool changed = false;
    for (uint32_t k = 0; k < operation->result_count; k++) {
        const NumberType type = operation->results[k];
        bool same = false;
        for (uint32_t i = 0; i < operation->operand_count; i++) {
            same |= operation->operands[i] == type && operands[i] == results[k];
        }
        zeroed[k] = same && number_is_subnormal(type, results[k]) ? 0 : results[k];
        changed |= zeroed[k] != results[k];
    }
    return changed && passes_flushed(operation, operands, 0, false, zeroed, shown);
}

static bool passes_otherwise(const JudgedInput *input, const uint64_t *results, Verdict *shown) {
    const Operation *operation = input->operation;
    uint64_t operands[OPERANDS_MAX] = {0};
    memcpy(operands, input->operands, operation->operand_count * sizeof *operands);
    if (input->terms.of[TOPIC_FLUSH] != NULL &&
        (passes_flushed(operation, operands, 0, false, results, shown) ||
         passes_handed_back(operation, operands, results, shown))) {
        return true;
    }
    return input->terms.of[TOPIC_LIMIT]->clause->unfused &&
           input->math->function->general == exact_fma && passes_unfused(input, results, shown);
}

void math_judge(const Operation *operation, const uint64_t *operands, const void *expected,
                const uint64_t *results, Verdict *verdict) {
    JudgedInput input;
    begin_trial(&input, operation, operands);
    judge_as_given(&input, expected, results, verdict);
    if (verdict->outcome > OUTCOME_GOOD && passes_otherwise(&input, results, verdict)) {
        verdict->outcome = OUTCOME_GOOD;
        verdict->ulp = NAN;
        verdict->kind = verdict->reason = NULL;
    }
    if (verdict->outcome == OUTCOME_BAD && input.has_signalling) {
        verdict->outcome = OUTCOME_SUSPECT; /* neither OpenCL nor C99 defines signalling NaNs */
    }
}

static Unit ulp_unit(const Bound *bound) {
    return bound->has[UNIT_STEPS] ? UNIT_STEPS : UNIT_ULP;
}

static bool varies(const Bound *bound) {
    bool differs = false;
    for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
        differs |= bound->amount[unit] < bound->most[unit];
    }
    return differs;
}

static bool counts_steps(const Bound *bound) {
    return bound->has[UNIT_STEPS] || (bound->exact && !bound->has[UNIT_ULP]);
}

/* Whether one of the few inputs at which a smooth function has a prescribed result is in the run.
 */
static bool holds_special_point(const MathCase *math, Interval size) {
    const bool zero_at_two = math->function->unary == exact_lgamma;
    return !(size.low > 0) || !(size.high < INFINITY) || (size.low <= 1 && size.high >= 1) ||
           (zero_at_two && size.low <= 2 && size.high >= 2);
}

bool math_allowance(const Operation *operation, uint32_t result, uint64_t first, uint64_t last,
                    Allowance *allowance) {
    const MathCase *math = math_case_of(operation);
    const double from = number_to_double(operation->operands[0], first);
    const double to = number_to_double(operation->operands[0], last);
    const Interval size =
        fabs(from) < fabs(to) ? (Interval){fabs(from), fabs(to)} : (Interval){fabs(to), fabs(from)};
    Variables variables = math->variables;
    variables.of[VARIABLE_X] = from < 0 ? (Interval){-size.high, -size.low} : size;
    variables.of[VARIABLE_MAX] =
        operation->operand_count == 1 ? size : (Interval){size.low, INFINITY};
    Terms terms;
    if (result >= math->real_results || holds_special_point(math, size) ||
        !find_terms(math, &variables, &terms)) {
        return false;
    }
    const Bound open = {.amount = {[UNIT_ULP] = INFINITY}, .most = {[UNIT_ULP] = INFINITY}};
    const Bound *bad = is_bound(terms.of[TOPIC_LIMIT]) ? &terms.limit : &open;
    const Bound *fine = terms.advised ? &terms.advice : bad;
    const bool flush = terms.of[TOPIC_FLUSH] != NULL;
    *allowance = (Allowance){
        .ulp = fine->amount[ulp_unit(fine)],
        .absolute = fine->amount[UNIT_ABSOLUTE],
        .relative = fine->amount[UNIT_RELATIVE],
        .bad_ulp = bad->most[ulp_unit(bad)],
        .bad_absolute = bad->most[UNIT_ABSOLUTE],
        .bad_relative = bad->most[UNIT_RELATIVE],
        .varies = varies(fine) || varies(bad),
        .from_rounded = counts_steps(fine),
        .rounding = math->function->rounding,
        .flush_operands = flush,
        .flush_results = flush,
        .unjudged = !terms.defined,
    };
    return true;
}
