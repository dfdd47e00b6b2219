#ifndef ASSAY_SUITES_MATH_OVERLOAD_H
#define ASSAY_SUITES_MATH_OVERLOAD_H

/* `.std`: a function through its overload in <cmath>, whose return type is checked too.
 *
 * Integer and mixed operands are promoted, so such a case is judged as the f64 function. Its inputs
 * are the doubles that the operands' own types hold, and the kernel casts them back. */

#include "suites/math/math_case.h"

/* `second` is TYPE_COUNT where all operands have `type`. */
bool overload_exists(const MathFunction *function, NumberType type, NumberType second);
/* ERROR_UNSUPPORTED if the language and its compiler offer no such overloads. */
bool overload_offered(const MathFunction *function, Dialect dialect, const BuildOptions *build,
                      Error *error);
NumberType overload_promoted(NumberType type, NumberType second);
void overload_list(Tier tier, const char *compiler, StringList *names);

extern const OperationClass overload_class;

#endif
