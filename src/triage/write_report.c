/* The Markdown report that goes to an upstream tracker with the reproducer. */

#include "base/files.h"
#include "base/record.h"
#include "harness/show.h"
#include "report/describe.h"
#include "report/markup.h"
#include "triage/inquiry.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_OUTPUT = 4000 };

static void append_row(Text *page, const char *const *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        text_append(page, "| ");
        markdown_append(page, cells[i] != NULL ? cells[i] : "");
        text_append(page, " ");
    }
    text_append(page, "|\n");
}

/* Indented, since a fence could be closed from inside. */
static void append_block(Text *page, const char *content) {
    char *cut = string_printf("%.*s", LONGEST_OUTPUT, content);
    StringList lines = {0};
    list_split(&lines, cut, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        if (*lines.items[i] != '\0') {
            text_append(page, "    ");
            text_append_printable(page, lines.items[i]);
            text_append(page, "\n");
        }
    }
    text_append(page, "\n");
    list_free(&lines);
    free(cut);
}

static void append_failure(Text *page, const char *heading, const Trial *trial) {
    Text lines = {0};
    inquiry_describe(trial, &lines);
    text_printf(page, "## %s\n\n`%s`\n\n", heading, trial_case(trial));
    append_block(page, text_string(&lines));
    text_free(&lines);
}

static void append_versions(Text *page, const json_t *record) {
    const char *name = NULL;
    const json_t *version = NULL;
    json_object_foreach (json_object_get(record, "versions"), name, version) {
        append_row(page, (const char *[]){name, json_string_value(version)}, 2);
    }
}

static void append_stack(Text *page, const Job *job) {
    text_append(page, "## Versions\n\n| | |\n|---|---|\n");
    append_row(page, (const char *[]){"device", record_string(job->target, "device", "")}, 2);
    append_row(page, (const char *[]){"platform", record_string(job->target, "platform", "")}, 2);
    append_versions(page, job->target);
    append_versions(page, job->library);
    append_row(page, (const char *[]){"assay", ASSAY_VERSION}, 2);
    text_append(page, "\n");
}

static void append_experiments(Text *page, const Inquiry *inquiry) {
    text_append(page, "## Evidence\n\n");
    inquiry_describe_rate(inquiry, page);
    text_append(page, "\n\n| One thing changed | Case | Outcome | |\n|---|---|---|---|\n");
    for (size_t i = 0; i < inquiry->experiment_count; i++) {
        const Experiment *experiment = &inquiry->experiments[i];
        append_row(page,
                   (const char *[]){experiment->change, trial_case(&experiment->trial),
                                    sighting_name(&experiment->evidence), experiment->remark},
                   4);
    }
    text_append(page, "\n");
}

static void append_reproducer(Text *page, const Inquiry *inquiry) {
    text_append(page, "## Reproducer\n\n");
    if (inquiry->source_file != NULL) {
        text_printf(page, "`%s` uses only the vendor's API.\n\n", inquiry->source_file);
        char *commands = string_printf("%s\n%s", inquiry->command, inquiry->invocation);
        append_block(page, commands);
        free(commands);
    }
    markdown_append(page, inquiry->reproducer_remark);
    text_append(page, "\n\n");
    if (inquiry->output != NULL && *inquiry->output != '\0') {
        append_block(page, inquiry->output);
    }
}

/* "pocl 7.1: a wrong result in fft.c2r.f64.70" */
static void append_title(Text *page, const Inquiry *inquiry) {
    static const char *const symptoms[][2] = {
        {"crash", "a crash"},
        {"hang", "a hang"},
        {"build", "a valid kernel does not build"},
        {"error", "a valid call is refused"},
        {"zero-sign", "a zero of the wrong sign"},
        {"accuracy precision", "an error past the limit"},
        {"return-type", "a wrong return type"},
        {"overrun workspace-overrun padding triangle input-changed", "a stray write"},
    };
    const Job *job = &inquiry->first.job;
    const char *symptom = "a wrong result";
    for (size_t i = 0; i < COUNT_OF(symptoms); i++) {
        symptom = words_have(symptoms[i][0], record_string(inquiry->first.result, "kind", "-"))
                      ? symptoms[i][1]
                      : symptom;
    }
    const json_t *product = job->library != NULL && inquiry->conclusion.layer != LAYER_DRIVER
                                ? job->library
                                : job->target;
    Text title = {0};
    const char *impl = record_string(job->options, "impl", NULL);
    if (impl != NULL && inquiry->conclusion.layer == LAYER_LIBRARY) {
        text_append(&title, basename(impl));
    } else {
        describe_versions(product, &title);
    }
    /* The first version is the product's own; the table has the rest. */
    title.length = strcspn(text_string(&title), ",");
    text_printf(&title, "%s: %s in %s", title.length > 0 ? "" : record_string(product, "id", ""),
                symptom, trial_case(&inquiry->first));
    text_append(page, "# ");
    markdown_append(page, title.data);
    text_append(page, "\n\n");
    text_free(&title);
}

/* A shrunk program's result has its kernel already. */
static void append_kernel(Text *page, const Inquiry *inquiry) {
    const Job *job = &inquiry->shrunk.job;
    Showing showing = {0};
    if (job->library == NULL && json_object_get(inquiry->shrunk.result, "kernel") == NULL &&
        inquiry_suite(inquiry)->show(job, &showing, &(Error){0}) &&
        showing.code.length < LONGEST_OUTPUT) {
        text_append(page, "## The kernel\n\n");
        append_block(page, text_string(&showing.code));
    }
    showing_free(&showing);
}

static void replace_all(Text *page, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *replaced =
        g_regex_replace(regex, text_string(page), -1, 0, replacement, 0, NULL);
    text_clear(page);
    text_append(page, replaced);
}

/* A label of --icd or --lib gives way to the driver's or the library's own name. */
static void drop_label(Text *page, const json_t *record, const char *kind, const char *own_name) {
    const char *id = record_string(record, "id", "");
    const char *label = id + strcspn(id, ":") + (strchr(id, ':') != NULL);
    if (own_name == NULL || *label == '\0' || string_starts_with(label, own_name)) {
        return;
    }
    g_autofree char *escaped = g_regex_escape_string(label, (int)strcspn(label, ":"));
    g_auto(GStrv) pieces = g_strsplit(escaped, "_", -1);
    g_autofree char *spelling = g_strjoinv("\\\\?_", pieces); /* as Markdown may have it */
    g_autofree char *pattern = g_strdup_printf("\\b(%s:)%s(?![\\w-])", kind, spelling);
    g_autofree char *replacement = g_strdup_printf("\\g<1>%s", own_name);
    replace_all(page, pattern, replacement);
}

/* Nothing of this machine is left: neither its folders, nor what its user calls things. */
static void make_public(Text *page, const Inventory *inventory) {
    for (size_t i = 0; i < json_array_size(inventory->targets); i++) {
        const json_t *target = json_array_get(inventory->targets, i);
        drop_label(page, target, record_string(target, "api", ""),
                   record_string(target, "driver", NULL));
    }
    for (size_t i = 0; i < json_array_size(inventory->libraries); i++) {
        const json_t *library = json_array_get(inventory->libraries, i);
        const char *name = record_string(library, "name", "");
        drop_label(page, library, name, record_string(library, "flavour", name));
    }
    replace_all(page, "(--icd '?)[^ =/]+=", "\\1");
    replace_all(page, "(#line \\d+ \")[^\"\\n]*/", "\\1");
    /* A path may have spaces only between quotes. The system's own folders say nothing private. */
    replace_all(page, "'([^'/\\n]*)/(?!usr/|etc/)[^'\\n]*/([^'/\\n]*)'", "'\\1/path/to/\\2'");
    replace_all(page, "(?<=[ =,:(]|-[IL]|-isystem)(?!//)/(?!usr/|etc/)(?:[^ /:,\\n]+/)+",
                "/path/to/");
}

bool inquiry_write_report(const Inquiry *inquiry, Error *error) {
    const Job *job = &inquiry->first.job;
    Text page = {0};
    append_title(&page, inquiry);
    if (job->plant != NULL) {
        text_printf(&page, "**This fault was planted (`%s`). It is not the stack's.**\n\n",
                    job->plant);
    }
    markdown_append(&page, inquiry->conclusion.sentence);
    text_append(&page, "\n\n");
    append_kernel(&page, inquiry);
    append_failure(&page, "The simplest failure", &inquiry->shrunk);
    append_reproducer(&page, inquiry);
    append_experiments(&page, inquiry);
    append_failure(&page, "As it was found", &inquiry->first);
    append_stack(&page, job);
    make_public(&page, inquiry->inventory);
    char *path = string_printf("%s/report.md", inquiry->folder);
    const bool ok = file_write(path, page.data, page.length - 1, error);
    free(path);
    text_free(&page);
    return ok;
}
