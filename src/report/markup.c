#include "report/markup.h"

#include <glib.h>
#include <string.h>

void markdown_append(Text *page, const char *string) {
    Text text = {0};
    text_append_printable(&text, string);
    for (const char *c = text_string(&text); *c != '\0'; c++) {
        if (*c == '<' || *c == '>' || *c == '&') {
            text_append(page, *c == '<' ? "&lt;" : *c == '>' ? "&gt;" : "&amp;");
        } else {
            text_printf(page, "%s%c", strchr("\\`*_[]|#~$", *c) != NULL ? "\\" : "", *c);
        }
    }
    text_free(&text);
}

void markdown_write(FILE *stream, const char *string) {
    Text text = {0};
    markdown_append(&text, string);
    fputs(text_string(&text), stream);
    text_free(&text);
}

/* XML 1.0 has no way to spell most control characters, nor U+FFFE and U+FFFF. */
void xml_write(FILE *stream, const char *string, bool attribute) {
    for (const unsigned char *c = (const unsigned char *)string; *c != '\0'; c++) {
        if (strchr("<>&\"'\r", *c) != NULL || (attribute && (*c == '\n' || *c == '\t'))) {
            fprintf(stream,
                    *c == '<'   ? "&lt;"
                    : *c == '>' ? "&gt;"
                    : *c == '&' ? "&amp;"
                                : "&#%d;",
                    *c);
        } else if (c[0] == 0xef && c[1] == 0xbf && c[2] >= 0xbe) {
            fputs("\xef\xbf\xbd", stream);
            c += 2;
        } else if (*c < ' ' && *c != '\n' && *c != '\t') {
            fputs("\xef\xbf\xbd", stream);
        } else {
            fputc(*c, stream);
        }
    }
}

void text_append_wrapped(Text *page, const char *string, size_t indent, size_t width,
                         const char *break_before, const char *line_end) {
    Text text = {0};
    text_append_printable(&text, string);
    size_t column = indent;
    for (const char *word = text_string(&text); *word != '\0';) {
        const char *next = strstr(word + 1, break_before);
        next = next != NULL ? next : strchr(word, '\0');
        const size_t length = (size_t)g_utf8_strlen(word, next - word);
        if (column > indent && column + length + (*next != '\0' ? strlen(line_end) : 0) > width) {
            text_printf(page, "%s\n%*s", line_end, (int)indent, "");
            column = indent - 1;
            word++;
        }
        text_append_bytes(page, word, (size_t)(next - word));
        column += length;
        word = next;
    }
    text_free(&text);
}
