#ifndef ASSAY_REPORT_DIFF_RANGES_H
#define ASSAY_REPORT_DIFF_RANGES_H

/* Two implementations of one function, range by range. */

#include "base/text.h"

#include <jansson.h>

/* A new array of [low, high, ULP before, ULP after], for the ranges that both results cover. */
json_t *diff_ranges(const json_t *before, const json_t *after);
/* The largest absolute and relative errors, and a table of the ranges in which the errors differ.
 */
void diff_ranges_describe(const json_t *before, const json_t *after, StringList *rows);

#endif
