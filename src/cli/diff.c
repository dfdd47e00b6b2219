#include "report/diff.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "report/gaps.h"
#include "report/output.h"

typedef struct {
    Diff diff;
    DiffStyle style;
} Printing;

static bool write_diff(void *subject, FILE *stream, Error *error) {
    const Printing *printing = subject;
    return diff_print(&printing->diff, printing->style, stream, error);
}

static ExitStatus compare(const Call *call, Store *before, Store *after, Error *error) {
    Printing printing = {diff_compare(before, after),
                         {.all = call_flag(call, "all"), .strict = call_flag(call, "strict")}};
    bool ok = true, prints = true;
    for (DocumentFormat format = FORMAT_MARKDOWN; ok && format <= FORMAT_HTML; format++) {
        const char *path = call_text(call, format == FORMAT_HTML ? "html" : "markdown", NULL);
        printing.style.format = format;
        prints = prints && !string_equal(path, "-");
        ok = path == NULL ||
             (output_may_write(path, before, error) && output_may_write(path, after, error) &&
              output_write_any(path, write_diff, &printing, error));
    }
    printing.style.format = stream_takes_colour(stdout) ? FORMAT_COLOUR : FORMAT_TEXT;
    if (ok && prints) {
        ok = call_flag(call, "json")
                 ? diff_print_json(&printing.diff, printing.style.strict, stdout, error)
                 : write_diff(&printing, stdout, error);
    }
    const bool regressed = diff_regressions(&printing.diff, printing.style.strict) > 0;
    diff_free(&printing.diff);
    return !ok ? EXIT_ERROR : regressed ? EXIT_FINDINGS : EXIT_CLEAN;
}

static bool load_side(const Call *call, size_t side, Store *store, Error *error) {
    const char *path = call->words.items[side < call->words.count ? side : 0];
    const char *library = json_string_value(json_array_get(call_list(call, "lib"), side));
    const bool ok = store_load_one(store, path, error);
    if (ok && side < call->words.count) {
        gaps_warn(store, path);
    }
    return ok && (library == NULL || store_keep_library(store, library, error));
}

static ExitStatus diff_main(Call *call, Error *error) {
    const size_t libraries = json_array_size(call_list(call, "lib"));
    if (libraries != 2 && (libraries != 0 || call->words.count != 2)) {
        error_set(error, ERROR_USAGE,
                  "diff takes two runs, or two libraries: 'assay diff A B', or 'assay diff A --lib "
                  "ID --lib ID'");
        return EXIT_ERROR;
    }
    Store before = {0};
    Store after = {0};
    const bool ok = load_side(call, 0, &before, error) && load_side(call, 1, &after, error);
    const ExitStatus status = ok ? compare(call, &before, &after, error) : EXIT_ERROR;
    store_free(&before);
    store_free(&after);
    return status;
}

const Subcommand diff_command = {
    .name = "diff",
    .operands = "A [B]",
    .summary = "say what changed from one stored run to another",
    .description =
        "Says which versions changed from run A to run B, what broke, what was fixed, whose error "
        "grew and whose outputs changed at all. Targets are paired by host and GPU, then by id, or "
        "else as the lone target of each side.\n"
        "Exit status: 1 if a case broke, fails by more, or passed and is now skipped or missing; "
        "not if --budget left it out. "
        "With --strict, a new Warn, a new case that fails and any larger error count too.",
    .examples = "assay diff before after\n"
                "assay diff before after --markdown -\n"
                "assay diff results --lib lapack:reference --lib lapack:openblas",
    .least_words = 1,
    .most_words = 2,
    .main = diff_main,
};
