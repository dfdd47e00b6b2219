#include "report/diff.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "report/gaps.h"

static ExitStatus compare(const Call *call, Store *before, Store *after, Error *error) {
    const DiffStyle style = {.colour = stream_takes_colour(stdout),
                             .all = call_flag(call, "all"),
                             .strict = call_flag(call, "strict")};
    gaps_warn(before, call->words.items[0]);
    gaps_warn(after, call->words.items[1]);
    Diff diff = diff_compare(before, after);
    ExitStatus status = diff_regressions(&diff, style.strict) > 0 ? EXIT_FINDINGS : EXIT_CLEAN;
    if (!(call_flag(call, "json") ? diff_print_json(&diff, style.strict, stdout, error)
                                  : diff_print(&diff, style, stdout, error))) {
        status = EXIT_ERROR;
    }
    diff_free(&diff);
    return status;
}

static ExitStatus diff_main(Call *call, Error *error) {
    Store before = {0};
    Store after = {0};
    const bool ok = store_load_one(&before, call->words.items[0], error) &&
                    store_load_one(&after, call->words.items[1], error);
    const ExitStatus status = ok ? compare(call, &before, &after, error) : EXIT_ERROR;
    store_free(&before);
    store_free(&after);
    return status;
}

const Subcommand diff_command = {
    .name = "diff",
    .operands = "A B",
    .summary = "say what changed from one stored run to another",
    .description =
        "Says which versions changed from run A to run B, what broke, what was fixed, whose error "
        "grew and whose outputs changed at all. Targets are paired by host and GPU, then by id, or "
        "else as the lone target of each side.\n"
        "Exit status: 1 if a case broke, fails by more, or passed and is now skipped or missing. "
        "With --strict, a new Warn, a new case that fails and any larger error count too.",
    .examples = "assay diff before after\n"
                "assay diff before after --json",
    .least_words = 2,
    .most_words = 2,
    .main = diff_main,
};
