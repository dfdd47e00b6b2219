#ifndef ASSAY_REPORT_DOCUMENT_H
#define ASSAY_REPORT_DOCUMENT_H

/* Headings, lists and paragraphs, for a terminal, as Markdown or as a page. All text is escaped. */

#include "base/text.h"

#include <stdio.h>

typedef enum { FORMAT_TEXT, FORMAT_COLOUR, FORMAT_MARKDOWN, FORMAT_HTML } DocumentFormat;
typedef enum { TONE_PLAIN, TONE_GOOD, TONE_WARN, TONE_BAD } Tone;

typedef struct {
    FILE *stream;
    DocumentFormat format;
} Document;

/* A page opens with its answer, and a terminal ends with it. `rest` is not stressed. */
void document_begin(const Document *document, Tone tone, const char *answer, const char *rest);
void document_end(const Document *document, Tone tone, const char *answer, const char *rest);
void document_heading(const Document *document, Tone tone, const char *title, const char *rest);
void document_item(const Document *document, const char *text);
/* Lines whose spaces matter, under the last item. */
void document_details(const Document *document, const StringList *lines);
void document_paragraph(const Document *document, const char *text);
void document_end_section(const Document *document);

#endif
