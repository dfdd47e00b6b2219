#ifndef ASSAY_SUITES_MATH_NAME_H
#define ASSAY_SUITES_MATH_NAME_H

/* math.FUNCTION.TYPE[.byTYPE][.std][.vN][.const][.BUILD...] */

#include "elementwise/kernel_form.h"
#include "suites/math/catalogue.h"

typedef struct {
    size_t function; /* an index of math_functions */
    NumberType type;
    NumberType second; /* of the second operand of a `.std` case; TYPE_COUNT if it is `type` */
    bool overload;     /* .std */
    KernelForm form;   /* its width is at least 1 */
} MathName;

enum { MATH_WIDTH_COUNT = 6 };
extern const uint32_t math_widths[MATH_WIDTH_COUNT];

/* ERROR_USAGE also if no language has the function for that type and width. */
bool math_name_parse(const char *name, MathName *parsed, Error *error);
bool math_canonical(const char *name, Text *spelling, Error *error);
void math_list(Tier tier, StringList *names);

#endif
