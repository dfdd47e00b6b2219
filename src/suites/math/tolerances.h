#ifndef ASSAY_SUITES_MATH_TOLERANCES_H
#define ASSAY_SUITES_MATH_TOLERANCES_H

/* --max-ulp, --max-abs, --max-rel and --ignore-special, as the rows of a contract. */

#include "suites/math/math_case.h"

/* Whether any of the three limits is given. */
bool tolerances_given(const json_t *options);
/* Adds them to the case's promises, and sets `tolerant`. With no case, it only checks them. */
bool tolerances_add(const json_t *options, MathCase *math, Error *error);

#endif
