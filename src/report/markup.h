#ifndef ASSAY_REPORT_MARKUP_H
#define ASSAY_REPORT_MARKUP_H

/* Names and messages come from drivers and users, and must stay text in every format. */

#include "base/text.h"

#include <stdio.h>

/* On one line. */
void markdown_append(Text *page, const char *string);
void markdown_write(FILE *stream, const char *string);
/* It serves HTML too. */
void xml_write(FILE *stream, const char *string, bool attribute);

/* Appends printable text in lines of at most `width` columns, where its words allow. Lines after
 * the first start with `indent` spaces, and the first is taken to have started there. A line breaks
 * at the space that starts `break_before`, and then ends in `line_end`. */
void text_append_wrapped(Text *page, const char *string, size_t indent, size_t width,
                         const char *break_before, const char *line_end);

#endif
