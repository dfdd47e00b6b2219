#include "base/memory.h"
#include "cli/stored.h"
#include "report/output.h"

static const struct {
    const char *option;
    StoreWriter *writer;
} formats[] = {
    {"junit", write_junit},
    {"csv", write_csv},
    {"markdown", write_markdown},
    {"html", write_html},
};

static ExitStatus report_main(Call *call, Error *error) {
    Stored stored = {0};
    bool ok =
        stored_open(&stored, call, error) && store_filter(&stored.store, call_list(call, "status"),
                                                          call_text(call, "impact", NULL), error);
    bool wrote = false;
    for (size_t i = 0; ok && i < COUNT_OF(formats); i++) {
        const char *path = call_text(call, formats[i].option, NULL);
        if (path != NULL) {
            ok = output_write(path, formats[i].writer, &stored.store, error);
            wrote = true;
        }
    }
    ok = ok && (wrote || stored_print(&stored, false, true, error) != EXIT_ERROR);
    stored_free(&stored);
    return ok ? EXIT_CLEAN : EXIT_ERROR;
}

const Subcommand report_command = {
    .name = "report",
    .operands = "DIR...",
    .summary = "write stored results as HTML, JUnit, Markdown or CSV",
    .description =
        "Writes stored results in the formats asked for; a FILE of '-' is standard output. With no "
        "format, prints every finding in full. Several runs are joined as by 'assay merge'.\n"
        "Exit status: 0 whatever the results say, or 2 if they cannot be read or written.",
    .examples = "assay report results --html report.html\n"
                "assay report results --junit junit.xml --markdown -\n"
                "assay report results --status Fail,Crash --impact high\n"
                "assay report results --expect baseline.csv",
    .least_words = 1,
    .most_words = SIZE_MAX,
    .main = report_main,
};
