/* From a model and a batch of results to a grade and an error for each. There are three ways, each
 * slower and more general than the last. Conditions are masks, so that the loops have no branches.
 */

typedef struct {
    double
        least_error[SCREEN_BATCH]; /* the least that the error can be, in ULP; -1 if it has none */
    Mask grade[SCREEN_BATCH];
    double margin; /* how much more than that an error can be */
    int all_good;  /* `grade` is then not filled, and every input has an error or none has */
    int is_level;  /* and all errors are the same */
} Grades;

SCREEN_FUNCTION Mask mask_of(int condition) {
    return condition ? -1 : 0;
}

SCREEN_FUNCTION Mask mask_of_flag(uint32_t flags, uint32_t flag) {
    return -(Mask)(flags / flag & 1);
}

SCREEN_FUNCTION Mask pick(Mask mask, Mask if_set, Mask otherwise) {
    return (mask & if_set) | (~mask & otherwise);
}

SCREEN_FUNCTION double choose(Mask mask, double if_set, double otherwise) {
    return mask != 0 ? if_set : otherwise;
}

/* Several running maxima, so that none waits for another. None of the values is NaN. */
SCREEN_FUNCTION double highest_of(const double *values) {
    enum { WAYS = SCREEN_BATCH < 32 ? 1 : 16 };
    double highest[WAYS];
    for (int way = 0; way < WAYS; way++) {
        highest[way] = values[way];
    }
    for (int i = WAYS; i < SCREEN_BATCH; i += WAYS) {
        SCREEN_AS_VECTORS
        for (int way = 0; way < WAYS; way++) {
            highest[way] = larger_of(values[i + way], highest[way]);
        }
    }
    for (int way = 1; way < WAYS; way++) {
        highest[0] = larger_of(highest[way], highest[0]);
    }
    return highest[0];
}

/* Where the binade of a magnitude starts, kept between two binades. */
SCREEN_FUNCTION double binade_within(double size, double lowest, double highest) {
    return f64_from_bits(f64_to_bits(smaller_of(larger_of(size, lowest), highest)) >> 52 << 52);
}

SCREEN_FUNCTION double binade_of(ScreenType type, double size) {
    return binade_within(size, type.min_normal, type.top_binade);
}

SCREEN_FUNCTION double inverse_of_power(double power_of_two) {
    return f64_from_bits(((uint64_t)0x7fe << 52) - f64_to_bits(power_of_two));
}

SCREEN_FUNCTION double limit_of(ScreenBound bound, double unit, double size) {
    return larger_of(bound.ulp * unit, larger_of(bound.absolute, bound.relative * size));
}

/* The fields of a model that grading needs, out of global memory. */
typedef struct {
    ScreenBound good;
    ScreenBound tolerated;
    double absolute_slack;
    double relative_slack;
    double rounding_shift;
    double lowest_binade;
    double highest_binade;
    Mask gross;
    Mask steps;
    Mask varies;
    Mask any_zero;
    Mask flush_operands;
    Mask flush_results;
    Mask cautious;
} Rules;

/* A result beside the model's value. */
typedef struct {
    double got;
    double size;
    double slack;
    double excess; /* of the result over the value */
    double distance;
    double binade; /* the lowest that the exact value can be in */
    double most;   /* its magnitude, as far as its ULP goes */
    double unit;   /* its ULP */
    double least_error;
    double margin;
} Gap;

SCREEN_FUNCTION Gap gap_of(Rules rules, ScreenType type, double value, uint64_t result) {
    Gap gap;
    gap.got = value_of(type, result);
    gap.size = magnitude_of(value);
    gap.slack = rules.absolute_slack + rules.relative_slack * gap.size;
    gap.excess = gap.got - value;
    gap.distance = magnitude_of(gap.excess);
    /* A power of two has the ULP of the binade below it. */
    gap.binade = binade_within(f64_from_bits(f64_to_bits(gap.size - gap.slack) - 1),
                               rules.lowest_binade, rules.highest_binade);
    gap.most = smaller_of(gap.size + gap.slack, 2 * rules.highest_binade);
    gap.unit = gap.binade * type.epsilon;
    gap.least_error = larger_of(gap.distance - gap.slack, 0) * inverse_of_power(gap.unit);
    gap.margin = 2 * gap.slack * inverse_of_power(gap.unit);
    return gap;
}

/* Whether the error in ULP is known well: the slack is small, and leaves no doubt about the binade
 * unless the error is next to nothing in either. */
SCREEN_FUNCTION Mask is_sharp(Gap gap) {
    return mask_of(gap.slack * SHARP_PARTS <= larger_of(gap.unit, gap.distance)) &
           (mask_of(gap.most <= 2 * gap.binade) | mask_of(gap.distance <= 4 * gap.slack));
}

SCREEN_FUNCTION Mask have_one_sign(double left, double right) {
    return mask_of((int64_t)(f64_to_bits(left) ^ f64_to_bits(right)) >= 0);
}

SCREEN_FUNCTION double good_limit(Rules rules, double unit, double size) {
    return smaller_of(limit_of(rules.good, unit, size), limit_of(rules.tolerated, unit, size));
}

SCREEN_FUNCTION Mask is_plainly_good(Rules rules, ScreenType type, Gap gap, double value) {
    const double got_size = magnitude_of(gap.got);
    const double unit = smaller_of(gap.unit, binade_of(type, got_size) * type.epsilon);
    const double most = magnitude_of(gap.excess - rules.rounding_shift * unit) + gap.slack;
    return is_sharp(gap) & mask_of(most < good_limit(rules, unit, gap.size)) &
           have_one_sign(gap.got, value) & mask_of(gap.size > 0) &
           mask_of(larger_of(got_size, gap.size) < 2 * type.top_binade);
}

/* On the limit of a bound in steps, the exact value is a tie, which rounds to an even pattern. */
SCREEN_FUNCTION Mask admits_tie(Rules rules, ScreenBound bound, uint64_t result) {
    return ((Mask)((result ^ bound.odd_steps) & 1) - 1) | ~rules.steps;
}

SCREEN_FUNCTION Mask is_inside(Rules rules, ScreenBound bound, Gap gap, double unit,
                               uint64_t result) {
    const double limit = limit_of(bound, unit, gap.size);
    const double most = magnitude_of(gap.excess - rules.rounding_shift * unit) + gap.slack;
    return mask_of(most < limit) | (mask_of(most == limit) & admits_tie(rules, bound, result));
}

SCREEN_FUNCTION Mask is_outside(Rules rules, ScreenBound bound, Gap gap, double unit,
                                uint64_t result) {
    const double limit = limit_of(bound, unit, gap.size);
    const double least = magnitude_of(gap.excess - rules.rounding_shift * unit) - gap.slack;
    return mask_of(least > limit) | (mask_of(least == limit) & ~admits_tie(rules, bound, result));
}

/* Steps between two binades are counted in the smaller unit to clear a result, and in the larger
 * one to condemn it. */
SCREEN_FUNCTION Mask grade_by_bounds(Rules rules, ScreenType type, Gap gap, uint64_t result) {
    const double got_unit = binade_of(type, magnitude_of(gap.got)) * type.epsilon;
    const double step = choose(rules.steps, got_unit, gap.unit);
    const double low = smaller_of(gap.unit, step);
    const double high = larger_of(gap.most <= 2 * gap.binade ? gap.unit : 2 * gap.unit, step);
    const Mask tolerated = is_inside(rules, rules.tolerated, gap, low, result);
    const Mask suspect = is_outside(rules, rules.good, gap, high, result) & tolerated;
    Mask grade = pick(suspect & ~rules.varies, GRADE_SUSPECT, GRADE_OPEN);
    grade = pick(is_outside(rules, rules.tolerated, gap, high, result), GRADE_BAD, grade);
    return pick(is_inside(rules, rules.good, gap, low, result) & tolerated, GRADE_GOOD, grade);
}

/* A value that is exactly zero, infinite or NaN is prescribed. Later rules override earlier ones.
 */
SCREEN_FUNCTION Mask grade_of(Rules rules, ScreenType type, Gap gap, double value,
                              uint64_t result) {
    const double beyond = 2 * type.top_binade;
    const double got_size = magnitude_of(gap.got);
    const Mask same_sign = have_one_sign(gap.got, value);
    const Mask got_zero = mask_of(got_size == 0);
    const Mask got_infinity = mask_of(got_size == beyond);
    const Mask got_nan = mask_of(got_size > beyond);
    const Mask wrong_zero = got_zero & ~(same_sign | rules.any_zero);
    const Mask infinite = mask_of(gap.size == screen_infinity());
    const Mask out_of_range = mask_of(gap.size >= beyond);
    const Mask overflows =
        infinite | (mask_of(gap.size - gap.slack >= beyond - type.top_binade * type.epsilon / 2) &
                    mask_of(rules.rounding_shift * value >= 0));

    Mask grade = grade_by_bounds(rules, type, gap, result);
    const Mask within = mask_of(grade == GRADE_GOOD);
    grade = pick(within & (got_infinity | wrong_zero), GRADE_OPEN, grade);
    grade = pick(is_sharp(gap) | out_of_range, grade, GRADE_OPEN);
    grade = pick(out_of_range & mask_of(got_size >= type.top_binade), GRADE_OPEN, grade);
    grade = pick(got_nan | infinite, rules.gross, grade);
    grade = pick(overflows & got_infinity & same_sign, GRADE_GOOD, grade);
    const Mask for_zero = pick(got_zero, pick(wrong_zero, rules.gross, GRADE_GOOD),
                               pick(within, GRADE_OPEN, rules.gross));
    grade = pick(mask_of(gap.size + gap.slack == 0), for_zero, grade);
    grade = pick(mask_of(value != value), pick(got_nan, GRADE_GOOD, rules.gross), grade);

    const Mask flushed =
        (rules.flush_results & got_zero & mask_of(gap.size < 4 * type.min_normal) &
         (mask_of(gap.size + gap.slack >= type.min_normal) | mask_of(grade != GRADE_BAD))) |
        (rules.flush_operands & (got_zero | got_infinity | got_nan));
    return pick(mask_of(grade != GRADE_GOOD) & (flushed | rules.cautious), GRADE_OPEN, grade);
}

SCREEN_FUNCTION Rules rules_of(GLOBAL const ScreenModel *model, ScreenType type) {
    Rules rules;
    rules.good = model->good;
    rules.tolerated = model->tolerated;
    rules.absolute_slack = model->absolute_slack;
    rules.relative_slack = model->relative_slack;
    rules.rounding_shift = model->rounding_shift;
    rules.lowest_binade = model->binade != 0 ? model->binade : type.min_normal;
    rules.highest_binade = model->binade != 0 ? model->binade : type.top_binade;
    rules.gross = model->gross;
    rules.steps = mask_of_flag(model->flags, MODEL_STEPS);
    rules.varies = mask_of_flag(model->flags, MODEL_VARIES);
    rules.any_zero = mask_of_flag(model->flags, MODEL_ANY_ZERO);
    rules.flush_operands = mask_of_flag(model->flags, MODEL_FLUSH_OPERANDS);
    rules.flush_results = mask_of_flag(model->flags, MODEL_FLUSH_RESULTS);
    rules.cautious = mask_of_flag(model->flags, MODEL_CAUTIOUS);
    return rules;
}

/* The first way, for a polynomial: all values and results lie in one binade, or all on its edge.
 * One ULP and one limit then serve the whole batch. */
SCREEN_FUNCTION int clear_one_binade(GLOBAL const ScreenModel *model, ScreenType type,
                                     const double *values, const uint64_t *results,
                                     Grades *grades) {
    const double first = values[0];
    const double slack = model->absolute_slack;
    const double binade = binade_of(type, magnitude_of(first) - 2 * slack);
    const double unit = larger_of(binade, model->binade) * type.epsilon;
    const double inverse = inverse_of_power(unit);
    const int lowest = binade == type.min_normal;
    const int on_edge = magnitude_of(first) + 2 * slack >= 2 * binade;
    const double centre = with_sign_of(on_edge ? 2 * binade : lowest ? 0 : 1.5 * binade, first);
    const double radius = on_edge ? 2 * slack : lowest ? 2 * binade : 0.5 * binade;
    const double inner_radius = on_edge ? radius : radius - slack;
    Mask inside = mask_of(1);
    uint64_t signs = 0;
    EACH_IN_BATCH {
        const double got = value_of(type, results[i]);
        grades->least_error[i] = larger_of(magnitude_of(got - values[i]) - slack, 0) * inverse;
        inside &= mask_of(magnitude_of(values[i] - centre) < inner_radius) &
                  mask_of(magnitude_of(got - centre) <= radius);
        signs |= f64_to_bits(got) ^ f64_to_bits(values[i]);
    }
    if (inside == 0 || signs >> 63 != 0 || binade == type.top_binade || slack * 1024 > unit ||
        (model->binade != 0 && model->binade < binade)) {
        return 0;
    }
    const double size = lowest ? 0 : binade;
    const double limit =
        smaller_of(limit_of(model->good, unit, size), limit_of(model->tolerated, unit, size));
    grades->margin = 2 * slack * inverse;
    return highest_of(grades->least_error) + grades->margin < limit * inverse;
}

/* The second way: each result is good, and nothing about it is special. */
SCREEN_FUNCTION int clear_plainly(Rules rules, ScreenType type, const double *values,
                                  const uint64_t *results, Grades *grades) {
    double doubts[SCREEN_BATCH];
    Mask plain = mask_of(1);
    EACH_IN_BATCH {
        const Gap gap = gap_of(rules, type, values[i], results[i]);
        grades->least_error[i] = gap.least_error;
        doubts[i] = gap.margin;
        plain &= is_plainly_good(rules, type, gap, values[i]);
    }
    grades->margin = highest_of(doubts);
    return plain != 0;
}

SCREEN_FUNCTION void grade_fully(Rules rules, ScreenType type, const double *values,
                                 const uint64_t *results, Grades *grades) {
    double doubts[SCREEN_BATCH];
    EACH_IN_BATCH {
        const Gap gap = gap_of(rules, type, values[i], results[i]);
        const Mask grade = grade_of(rules, type, gap, values[i], results[i]);
        /* A zero that only flushing excuses has no error. */
        const Mask flushed =
            rules.flush_results & mask_of(gap.got == 0) & mask_of(grade == GRADE_BAD) &
            mask_of(gap.size + gap.slack < type.min_normal) & mask_of(gap.size > 0);
        const Mask finite = mask_of(magnitude_of(gap.got) < 2 * type.top_binade) &
                            mask_of(gap.size < screen_infinity()) & mask_of(grade != GRADE_OPEN) &
                            ~flushed;
        grades->least_error[i] = choose(finite, gap.least_error, -1);
        grades->grade[i] = pick(flushed, GRADE_GOOD, grade);
        doubts[i] = choose(finite, gap.margin, 0);
    }
    grades->margin = highest_of(doubts);
}

SCREEN_FUNCTION void grade_values(GLOBAL const ScreenModel *model, ScreenType type,
                                  const double *values, const uint64_t *results, Grades *grades) {
    grades->all_good = model->shape == SHAPE_POLYNOMIAL && model->rounding_shift == 0
                           ? clear_one_binade(model, type, values, results, grades)
                           : clear_plainly(rules_of(model, type), type, values, results, grades);
    if (!grades->all_good) {
        grade_fully(rules_of(model, type), type, values, results, grades);
    }
}

SCREEN_FUNCTION void fill_keys(double least_error, Grades *grades) {
    EACH_IN_BATCH {
        grades->least_error[i] = least_error;
    }
}

/* Makes `grade` say what `all_good` did. */
SCREEN_FUNCTION void spell_out(Grades *grades) {
    if (grades->all_good) {
        EACH_IN_BATCH {
            grades->grade[i] = GRADE_GOOD;
        }
        grades->all_good = 0;
        grades->is_level = 0;
    }
}

/* The error of a float that is not the pattern wanted, given the error of that pattern. */
SCREEN_FUNCTION double error_beside(ScreenType type, uint64_t result, uint64_t want,
                                    double error_of_want) {
    const double value = value_of(type, want);
    const double size = magnitude_of(value);
    const double below = error_of_want > 0 ? size : size * (1 - type.epsilon / 2);
    const double unit = binade_of(type, below) * type.epsilon;
    const double exact = value + with_sign_of(unit, value) * error_of_want;
    const double error = magnitude_of(value_of(type, result) - exact) / unit;
    return (result & (type.sign - 1)) < type.infinity ? smaller_of(error, 1e300) : -1;
}

/* Half of all inputs of many functions have one result. */
SCREEN_FUNCTION int clear_constant(GLOBAL const ScreenModel *model, const uint64_t *results,
                                   Grades *grades) {
    const uint64_t want = model->even_steps.base;
    uint64_t differences = 0;
    EACH_IN_BATCH {
        differences |= results[i] ^ want;
    }
    fill_keys(model->level_error, grades);
    return (differences & ~(uint64_t)model->free_bits) == 0;
}

SCREEN_FUNCTION void grade_even_steps(GLOBAL const ScreenModel *model, ScreenType type,
                                      uint32_t index, const uint64_t *results, Grades *grades) {
    const ScreenEvenSteps even_steps = model->even_steps;
    const uint32_t start = index - model->origin;
    const Mask measured = mask_of_flag(model->flags, MODEL_MEASURED);
    const double first_error = model->terms[0][0];
    const double slope = model->terms[0][1];
    uint64_t wants[SCREEN_BATCH];
    double errors[SCREEN_BATCH];
    uint64_t differences = 0;
    EACH_IN_BATCH {
        const uint32_t offset = start + i * SCREEN_STRIDE;
        const uint32_t steps = even_steps_taken(even_steps, offset);
        wants[i] = even_steps_pattern(even_steps, type, steps);
        errors[i] = first_error + slope * (double)even_steps_place(even_steps, offset, steps);
        grades->least_error[i] = choose(measured, magnitude_of(errors[i]), -1);
        differences |= wants[i] ^ results[i];
    }
    grades->all_good = differences == 0;
    if (differences == 0) {
        return;
    }
    const Mask gross = model->gross;
    const Mask has_error = type.infinity != 0 ? measured : 0;
    EACH_IN_BATCH {
        const Mask right = mask_of(results[i] == wants[i]);
        const double error = error_beside(type, results[i], wants[i], errors[i]);
        grades->least_error[i] =
            choose(right, grades->least_error[i], choose(has_error, error, -1));
        grades->grade[i] = pick(right, GRADE_GOOD, gross);
    }
}

SCREEN_FUNCTION void grade_nans(Mask gross, ScreenType type, const uint64_t *results,
                                Grades *grades) {
    Mask worst = GRADE_GOOD;
    EACH_IN_BATCH {
        const int64_t magnitude = (int64_t)(results[i] & (type.sign - 1));
        grades->least_error[i] = -1;
        grades->grade[i] = pick(mask_of(magnitude > (int64_t)type.infinity), GRADE_GOOD, gross);
        worst |= grades->grade[i];
    }
    grades->all_good = worst == GRADE_GOOD;
}

SCREEN_FUNCTION void evaluate_model(GLOBAL const ScreenModel *model, ScreenType operand,
                                    uint32_t index, double *values) {
    const uint32_t shape = model->shape;
    if (shape == SHAPE_POLYNOMIAL || (shape >= SHAPE_OSCILLATION && shape <= SHAPE_LOG_GAMMA)) {
        evaluate_polynomial(model, 0, index, values);
    } else {
        EACH_IN_BATCH {
            values[i] = 0;
        }
    }
    if (shape == SHAPE_FRACTION) {
        evaluate_fraction(model, index, values);
    } else if (SCREEN_FORMULAS && shape == SHAPE_PAIR) {
        evaluate_pair(model, operand, index, values);
    } else if (SCREEN_FORMULAS && shape == SHAPE_INTEGERS) {
        evaluate_integers(model, index, values);
    } else if (shape != SHAPE_POLYNOMIAL) {
        evaluate_periodic(model, index, values);
    }
}

/* The values are small whole numbers, or NaN where any result will do. */
SCREEN_FUNCTION void grade_integers(GLOBAL const ScreenModel *model, ScreenType type,
                                    const double *values, const uint64_t *results, Grades *grades) {
    const Mask gross = model->gross;
    EACH_IN_BATCH {
        const uint64_t want = f64_to_bits(values[i] + ROUNDER) - f64_to_bits(ROUNDER);
        const Mask right =
            mask_of(results[i] == (want & (2 * type.sign - 1))) | mask_of(values[i] != values[i]);
        grades->least_error[i] = -1;
        grades->grade[i] = pick(right, GRADE_GOOD, gross);
    }
}

SCREEN_FUNCTION void grade_batch(GLOBAL const ScreenModel *model, ScreenType operand,
                                 ScreenType type, uint32_t index, const uint64_t *results,
                                 Grades *grades) {
    const uint32_t shape = model->shape;
    grades->is_level = (model->flags & MODEL_LEVEL) != 0 && clear_constant(model, results, grades);
    grades->all_good = grades->is_level;
    grades->margin = 0;
    if (grades->is_level) {
        grades->margin = model->level_margin;
    } else if (shape > SHAPE_EVEN_STEPS) {
        if (SCREEN_FORMULAS && shape == SHAPE_PAIR && is_special_operand(operand, index >> 16)) {
            model++;
        }
        double values[SCREEN_BATCH];
        evaluate_model(model, operand, index, values);
        if (type.infinity != 0) {
            grade_values(model, type, values, results, grades);
        } else {
            grade_integers(model, type, values, results, grades);
        }
    } else if (shape == SHAPE_EVEN_STEPS) {
        grade_even_steps(model, type, index, results, grades);
    } else if (shape == SHAPE_NAN) {
        grade_nans(model->gross, type, results, grades);
    } else {
        EACH_IN_BATCH {
            grades->least_error[i] = -1;
            grades->grade[i] = shape == SHAPE_FREE ? GRADE_GOOD : GRADE_OPEN;
        }
    }
}
