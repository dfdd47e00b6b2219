#ifndef ASSAY_EXACT_BALL_H
#define ASSAY_EXACT_BALL_H

/* A reference formula in ball arithmetic: every value comes with a proven bound on its error, and
 * the precision rises until that is small enough. All but making and freeing may be called from
 * many threads at once. docs/formulas.md gives the rules. */

#include "exact/formula.h"
#include "exact/wide.h"

enum { BALL_MOST_BITS = 4096 };

typedef struct BallFormula BallFormula;

/* `formula` must outlast it. NULL, with ERROR_SYSTEM, if Arb is not installed. */
BallFormula *ball_formula_new(const Formula *formula, Error *error);
void ball_formula_free(BallFormula *balls);

/* It is `unknown` where the formula has no value, or does not settle within BALL_MOST_BITS. */
Wide ball_formula_wide(const BallFormula *balls, NumberType type, const mpfr_srcptr *operands);
/* To within a unit in the last place of `value`, or else far below the type's smallest number; NaN
 * where it is unknown. */
void ball_formula_value(const BallFormula *balls, NumberType type, const mpfr_srcptr *operands,
                        mpfr_ptr value);
/* A hash of the signs of all the terms of a formula of x. It changes at every kink, step and pole,
 * and in the middle of a spike. */
uint32_t ball_formula_signs(const BallFormula *balls, double x);

#endif
