/* A contract's formula over intervals. */

#include "exact/formula.h"

#include "base/memory.h"

#include <math.h>

bool formula_reads(const Formula *formula, Variable variable) {
    for (uint32_t i = 0; i < formula->count; i++) {
        if (formula->terms[i].kind == TERM_VARIABLE && formula->terms[i].operands[0] == variable) {
            return true;
        }
    }
    return false;
}

bool formula_reads_operands(const Formula *formula) {
    return formula_reads(formula, VARIABLE_X) || formula_reads(formula, VARIABLE_Y) ||
           formula_reads(formula, VARIABLE_Z) || formula_reads(formula, VARIABLE_MAX);
}

static Interval from_truth(bool surely, bool possibly) {
    return (Interval){surely, possibly};
}

static bool surely(Interval value) {
    return value.low > 0 || value.high < 0;
}

static bool possibly(Interval value) {
    return value.low < 0 || value.high > 0;
}

static Interval apply_unary(TermKind kind, Interval a) {
    switch (kind) {
    case TERM_ABS:
        if (a.low < 0 && a.high > 0) {
            return (Interval){0, -a.low > a.high ? -a.low : a.high};
        }
        return a.low < 0 ? (Interval){-a.high, -a.low} : a;
    case TERM_FLOOR:
        return (Interval){floor(a.low), floor(a.high)};
    case TERM_CEIL:
        return (Interval){ceil(a.low), ceil(a.high)};
    case TERM_LOG2:
        return (Interval){a.low < 0 && a.high >= 0 ? -INFINITY : log2(a.low), log2(a.high)};
    default:
        return (Interval){-a.high, -a.low};
    }
}

static double combine(TermKind kind, double a, double b) {
    return kind == TERM_MULTIPLY ? a * b : kind == TERM_DIVIDE ? a / b : pow(a, b);
}

/* Between its corners, where the operation is monotonic in each operand; else anything. */
static Interval apply_product(TermKind kind, Interval a, Interval b) {
    const Interval anything = {-INFINITY, INFINITY};
    Interval hull = interval_of(combine(kind, a.low, b.low));
    if (!(a.low < a.high) && !(b.low < b.high)) {
        return hull;
    }
    if ((kind == TERM_DIVIDE && !surely(b)) || (kind == TERM_POWER && a.low < 0)) {
        return anything;
    }
    const double corners[] = {hull.low, combine(kind, a.low, b.high), combine(kind, a.high, b.low),
                              combine(kind, a.high, b.high)};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        if (isnan(corners[i])) {
            return anything;
        }
        hull.low = corners[i] < hull.low ? corners[i] : hull.low;
        hull.high = corners[i] > hull.high ? corners[i] : hull.high;
    }
    return hull;
}

static Interval apply_binary(TermKind kind, Interval a, Interval b) {
    switch (kind) {
    case TERM_ADD:
        return (Interval){a.low + b.low, a.high + b.high};
    case TERM_SUBTRACT:
        return (Interval){a.low - b.high, a.high - b.low};
    case TERM_LESS:
        return from_truth(a.high < b.low, a.low < b.high);
    case TERM_AT_MOST:
        return from_truth(a.high <= b.low, a.low <= b.high);
    case TERM_EQUAL:
        return from_truth(a.high <= b.low && b.high <= a.low, a.low <= b.high && b.low <= a.high);
    default:
        return apply_product(kind, a, b);
    }
}

static Interval apply_choice(Interval condition, Interval a, Interval b) {
    return surely(condition)      ? a
           : !possibly(condition) ? b
                                  : (Interval){fmin(a.low, b.low), fmax(a.high, b.high)};
}

static Interval term_value(const Term *term, const Variables *variables, const Interval *earlier) {
    const uint8_t *of = term->operands;
    switch (term_operand_count(term->kind)) {
    case 0:
        return term->kind == TERM_VARIABLE
                   ? variables->of[of[0]]
                   : interval_of(term->kind == TERM_PI ? M_PI : term->number);
    case 1:
        return apply_unary(term->kind, earlier[of[0]]);
    case 2:
        return apply_binary(term->kind, earlier[of[0]], earlier[of[1]]);
    default:
        return apply_choice(earlier[of[0]], earlier[of[1]], earlier[of[2]]);
    }
}

Interval formula_value(const Formula *formula, const Variables *variables) {
    Interval values[FORMULA_MOST_TERMS];
    Interval last = interval_of(1);
    for (uint32_t i = 0; i < formula->count; i++) {
        last = values[i] = term_value(&formula->terms[i], variables, values);
    }
    return last;
}

Truth formula_truth(const Formula *formula, const Variables *variables) {
    const Interval value = formula_value(formula, variables);
    return surely(value) ? TRUTH_ALWAYS : possibly(value) ? TRUTH_SOMETIMES : TRUTH_NEVER;
}
