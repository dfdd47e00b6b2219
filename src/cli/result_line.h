#ifndef ASSAY_CLI_RESULT_LINE_H
#define ASSAY_CLI_RESULT_LINE_H

#include <jansson.h>

/* One result as it comes: a line, and under it any table of errors or of rounding. */
void result_line_print(const json_t *result);

#endif
