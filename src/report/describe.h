#ifndef ASSAY_REPORT_DESCRIBE_H
#define ASSAY_REPORT_DESCRIBE_H

/* A result in words. The terminal and every report take them from here. */

#include "base/number.h"
#include "results/catalog.h"

/* A new array of [label, text] pairs: input, got, want, error, promise, repeat and so on. */
json_t *describe_result(const Catalog *catalog, const json_t *result);
/* The same as indented lines. */
void describe_as_lines(const Catalog *catalog, const json_t *result, Text *lines);
/* The table of how a unit rounds, where the result has one. */
void describe_model(const json_t *result, StringList *rows);
/* The largest error in each measure, with its input, where the result has several. */
void describe_distances(const json_t *result, StringList *rows);
/* The command that runs this one case again on the same stack with the same inputs. */
void describe_repeat(const Catalog *catalog, const json_t *result, Text *command);

void describe_versions(const json_t *record, Text *text); /* "pocl 3.1, llvm 15.0.6" */
/* "clfft 2.12.2, pocl 3.1, llvm 15.0.6"; either record may be NULL. */
void describe_stack(const json_t *target, const json_t *library, Text *text);
void describe_place(const char *target, const char *library, Text *text); /* "clfft on cuda:0" */
NumberText describe_count(uint64_t count);                                /* "1,048,576" */
NumberText describe_error(double error);     /* "27.94", "3.4e+38", "inf" */
const char *describe_plural(uint64_t count); /* "" or "s" */

/* Where a finding is not its largest error, whose figure may then look like a pass, appends
 * "  inf where 0x1p+1023 is right, at 709.1" and returns true. */
bool describe_other_fault(const json_t *result, Text *line);

/* `max_ulp`, or else `ratio`; NaN where the result has neither. */
double result_error(const json_t *result);

#endif
