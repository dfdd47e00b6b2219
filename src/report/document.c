#include "report/document.h"

#include "base/embedded.h"
#include "report/markup.h"

static void write_text(const Document *document, const char *before, const char *text,
                       const char *after) {
    Text printable = {0};
    text_append_printable(&printable, text);
    fputs(before, document->stream);
    if (document->format == FORMAT_MARKDOWN) {
        markdown_write(document->stream, text);
    } else if (document->format == FORMAT_HTML) {
        xml_write(document->stream, text_string(&printable), false);
    } else {
        fputs(text_string(&printable), document->stream);
    }
    fputs(after, document->stream);
    text_free(&printable);
}

static void write_heading(const Document *document, int level, Tone tone, const char *title,
                          const char *rest) {
    static const char *const colours[] = {"\033[1m", "\033[1;32m", "\033[1;33m", "\033[1;31m"};
    static const char *const classes[] = {"", "toned good", "toned warn", "toned bad"};
    if (document->format == FORMAT_HTML) {
        fprintf(document->stream, "<h%d><span class=\"%s\">", level, classes[tone]);
        write_text(document, "", title, "</span>");
        write_text(document, "<small>", rest, level == 1 ? "</small></h1>\n" : "</small></h2>\n");
    } else if (document->format == FORMAT_MARKDOWN) {
        write_text(document, level == 1 ? "# " : "## ", title, "");
        write_text(document, "", rest, "\n\n");
    } else {
        const bool colour = document->format == FORMAT_COLOUR;
        write_text(document, colour ? colours[tone] : "", title, colour ? "\033[0m" : "");
        write_text(document, "", rest, "\n");
    }
}

void document_begin(const Document *document, Tone tone, const char *answer, const char *rest) {
    if (document->format == FORMAT_HTML) {
        fprintf(document->stream, "%s<style>\n%s</style>\n</head>\n<body>\n<main>\n",
                embedded_text("resources/report/head.html"),
                embedded_text("resources/report/style.css"));
    }
    if (document->format >= FORMAT_MARKDOWN) {
        write_heading(document, 1, tone, answer, rest);
    }
}

void document_end(const Document *document, Tone tone, const char *answer, const char *rest) {
    if (document->format < FORMAT_MARKDOWN) {
        write_heading(document, 1, tone, answer, rest);
    }
    fputs(document->format == FORMAT_HTML ? "</main>\n</body>\n</html>\n" : "", document->stream);
}

void document_heading(const Document *document, Tone tone, const char *title, const char *rest) {
    write_heading(document, 2, tone, title, rest);
}

void document_item(const Document *document, const char *text) {
    static const char *const starts[] = {"  ", "  ", "- ", "<div class=\"card finding\">"};
    write_text(document, starts[document->format], text,
               document->format == FORMAT_HTML ? "</div>\n" : "\n");
}

void document_details(const Document *document, const StringList *lines) {
    /* In Markdown they are indented code, which nothing inside can end. */
    static const char *const frames[][3] = {
        {"", "    ", ""}, {"", "    ", ""}, {"\n", "      ", "\n"}, {"<pre>", "", "</pre>\n"}};
    const char *const *frame = frames[document->format];
    const Document literal = {document->stream,
                              document->format == FORMAT_HTML ? FORMAT_HTML : FORMAT_TEXT};
    fputs(lines->count > 0 ? frame[0] : "", document->stream);
    for (size_t i = 0; i < lines->count; i++) {
        write_text(&literal, frame[1], lines->items[i], "\n");
    }
    fputs(lines->count > 0 ? frame[2] : "", document->stream);
}

void document_paragraph(const Document *document, const char *text) {
    static const char *const starts[] = {"", "", "\n", "<p>"};
    write_text(document, starts[document->format], text,
               document->format == FORMAT_HTML ? "</p>\n" : "\n");
}

void document_end_section(const Document *document) {
    fputc('\n', document->stream);
}
