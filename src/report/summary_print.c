/* The summary, on a terminal. */

#include "report/summary_state.h"

#include "base/memory.h"
#include "base/record.h"
#include "report/describe.h"
#include "report/markup.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINES_IN_FULL = 30, /* no further group is shown in full after this many lines */
    LINES_OF_GROUPS = 60,
    FEWEST_IN_BRIEF = 12,
    MOST_PLACES = 32,
    MOST_SKIP_REASONS = 3,
    LABEL_WIDTH = 11,
};

/* The order in which a reader should deal with them. */
static const Status by_gravity[] = {STATUS_FAIL,
                                    STATUS_CRASH,
                                    STATUS_TIMEOUT,
                                    STATUS_FLAKE,
                                    STATUS_UNEXPECTED_IMPROVEMENT,
                                    STATUS_WARN,
                                    STATUS_EXPECTED_FAIL,
                                    STATUS_KNOWN_FLAKE,
                                    STATUS_PASS,
                                    STATUS_COMPILED,
                                    STATUS_SKIP};

typedef struct {
    const Summary *summary;
    Text text;
    bool colour;
} Page;

static void append_styled(Page *page, const char *style, const char *string) {
    if (page->colour) {
        text_printf(&page->text, "\033[%sm", style);
    }
    text_append_printable(&page->text, string);
    text_append(&page->text, page->colour ? "\033[0m" : "");
}

static const char *style_of(Status status) {
    if (status_is_failure(status)) {
        return "1;31";
    }
    if (status == STATUS_WARN || status == STATUS_UNEXPECTED_IMPROVEMENT) {
        return "1;33";
    }
    return status == STATUS_PASS || status == STATUS_COMPILED ? "32" : "2";
}

static void print_place(Page *page, const json_t *result) {
    const json_t *target = catalog_target(&page->summary->catalog, result);
    const json_t *library = catalog_library(&page->summary->catalog, result);
    Text text = {0};
    describe_place(record_string(result, "target", ""), record_string(result, "library", NULL),
                   &text);
    append_styled(page, "1;4", text_string(&text));
    text_clear(&text);
    text_printf(&text, "  %s", record_string(target, "device", ""));
    append_styled(page, "2", text_string(&text));
    text_clear(&text);
    describe_stack(target, library, &text);
    text_append(&page->text, page->colour ? "\n\033[2m" : "\n");
    text_append_wrapped(&page->text, text_string(&text), 0, SUMMARY_WIDTH, " ", "");
    text_append(&page->text, page->colour ? "\033[0m\n\n" : "\n\n");
    text_free(&text);
}

/* "and 5 more: .v2 .v3 ...", each name without the leader's where it starts with that. */
static void append_others(Text *line, const json_t *group, const char *leader) {
    const uint64_t count = record_count(group, "count", 1) - 1;
    if (count == 0) {
        return;
    }
    text_printf(line, "  and %s more", describe_count(count).text);
    const json_t *others = json_object_get(group, "others");
    size_t shown = 0;
    for (; shown < json_array_size(others); shown++) {
        const char *name = json_string_value(json_array_get(others, shown));
        if (string_starts_with(name, leader) && name[strlen(leader)] == '.') {
            name += strlen(leader);
        }
        if (strlen("Timeout  : ...") + strlen(leader) + line->length + strlen(name) >=
            SUMMARY_WIDTH) {
            break;
        }
        text_printf(line, "%s %s", shown == 0 ? ":" : "", name);
    }
    text_append(line, shown > 0 && shown < count ? " ..." : "");
}

static void print_heading(Page *page, const json_t *group) {
    const json_t *leader = json_object_get(group, "leader");
    const char *name = record_string(leader, "case", "");
    append_styled(page, style_of(status_of(leader)), status_name(status_of(leader)));
    text_append(&page->text, "  ");
    append_styled(page, "1", name);
    Text others = {0};
    append_others(&others, group, name);
    text_append_printable(&page->text, text_string(&others));
    text_append(&page->text, "\n");
    text_free(&others);
}

/* A command stays fit to paste. An address cannot be broken, so only the long form has it. */
static void print_fact(Page *page, const char *label, const char *text) {
    const bool command = string_equal(label, "repeat");
    const char *address =
        string_equal(label, "source") && !page->summary->show_all ? strstr(text, " <https:") : NULL;
    char *shown = string_printf(
        "%.*s", (int)(address != NULL ? (size_t)(address - text) : strlen(text)), text);
    const bool breakable = !command || strpbrk(text, "'#") == NULL;
    text_append_wrapped(&page->text, shown, LABEL_WIDTH, breakable ? SUMMARY_WIDTH : SIZE_MAX,
                        command ? " --" : " ", command ? " \\" : "");
    free(shown);
}

static void print_facts(Page *page, const json_t *group) {
    const json_t *result = json_object_get(group, "leader");
    json_t *facts = describe_result(&page->summary->catalog, result);
    const size_t places = json_object_size(json_object_get(group, "places"));
    if (places > 1) {
        json_array_append_new(facts,
                              json_pack("[s,o]", "also",
                                        json_sprintf("in %zu more place%s with a like stack",
                                                     places - 1, describe_plural(places - 1))));
    }
    for (size_t i = 0; i < json_array_size(facts); i++) {
        const json_t *fact = json_array_get(facts, i);
        char label[16];
        snprintf(label, sizeof label, "  %-8s ", json_string_value(json_array_get(fact, 0)));
        append_styled(page, "2", label);
        print_fact(page, json_string_value(json_array_get(fact, 0)),
                   json_string_value(json_array_get(fact, 1)));
        text_append(&page->text, "\n");
    }
    text_append(&page->text, "\n");
    json_decref(facts);
}

static void print_in_brief(Page *page, const json_t *group) {
    const json_t *leader = json_object_get(group, "leader");
    const Status status = status_of(leader);
    Text line = {0};
    text_printf(&line, "  %-6s  %s", impact_names[impact_of(leader)],
                record_string(leader, "case", ""));
    if (record_count(group, "count", 1) > 1) {
        text_printf(&line, " +%s", describe_count(record_count(group, "count", 1) - 1).text);
    }
    if (record_string(leader, "library", NULL) != NULL
            ? page->summary->tally_count > 1
            : json_object_size(page->summary->catalog.targets) > 1) {
        text_printf(&line, " (%s)",
                    record_string(leader, "library", record_string(leader, "target", "")));
    }
    const char *why = record_string(leader, "shape", record_string(leader, "reason", ""));
    text_printf(&line, ": %s",
                record_string(leader, "known_issue", record_string(leader, "expectation", why)));
    const char *label =
        result_is_known(leader) && status_is_failure(status) ? "Known" : status_name(status);
    const int padding = MAX((int)strlen("Known") - (int)strlen(label), 0);
    const glong room = SUMMARY_WIDTH - (glong)strlen(label) - padding;
    const bool fits = g_utf8_strlen(line.data, -1) <= room;
    if (!fits) {
        *g_utf8_offset_to_pointer(line.data, room - 3) = '\0';
    }
    append_styled(page, style_of(status), label);
    text_printf(&page->text, "%*s", padding, "");
    text_append_printable(&page->text, line.data);
    text_append(&page->text, fits ? "\n" : "...\n");
    text_free(&line);
}

/* The answer, before its evidence. */
static void print_headline(Page *page) {
    StringList lines = {0};
    summary_headline(page->summary, &lines);
    for (size_t i = 0; i < lines.count; i++) {
        text_append_wrapped(&page->text, lines.items[i], 0, SUMMARY_WIDTH, " ", "");
        text_append(&page->text, i + 1 < lines.count ? "\n" : "\n\n");
    }
    list_free(&lines);
}

static size_t lines_so_far(const Page *page) {
    size_t lines = 0;
    for (const char *c = text_string(&page->text); *c != '\0'; c++) {
        lines += *c == '\n';
    }
    return lines;
}

static bool same_place(const json_t *left, const json_t *right) {
    return string_equal(record_string(left, "target", NULL),
                        record_string(right, "target", NULL)) &&
           string_equal(record_string(left, "library", ""), record_string(right, "library", ""));
}

static void print_groups(Page *page) {
    json_t *groups = summary_groups(page->summary);
    const size_t count = json_array_size(groups);
    const bool all = page->summary->show_all || count <= 3;
    const json_t *previous = NULL;
    size_t next = 0;
    for (; next < count; next++) {
        const json_t *group = json_array_get(groups, next);
        const json_t *leader = json_object_get(group, "leader");
        if (!all && (lines_so_far(page) >= LINES_IN_FULL || !summary_group_matters(group))) {
            break;
        }
        if (!same_place(leader, previous)) {
            print_place(page, leader);
        }
        previous = leader;
        print_heading(page, group);
        print_facts(page, group);
    }
    const size_t in_full = next;
    for (;
         next < count && (next < in_full + FEWEST_IN_BRIEF || lines_so_far(page) < LINES_OF_GROUPS);
         next++) {
        print_in_brief(page, json_array_get(groups, next));
    }
    if (next < count) {
        text_printf(&page->text, "... and %s more group%s; 'assay report DIR' shows all in full\n",
                    describe_count(count - next).text, describe_plural(count - next));
    }
    text_append(&page->text, next > in_full ? "\n" : "");
    json_decref(groups);
}

static void print_count(Page *page, const char *separator, const char *style, const char *count) {
    size_t column = 0;
    const char *line = strrchr(text_string(&page->text), '\n');
    for (const char *c = line != NULL ? line + 1 : text_string(&page->text); *c != '\0'; c++) {
        const bool escape = *c == '\033';
        c += escape ? strcspn(c, "m") : 0;
        column += !escape;
    }
    const bool fits =
        *separator == '\0' || column + strlen(separator) + strlen(count) < SUMMARY_WIDTH;
    text_append(&page->text, fits ? separator : ",\n  ");
    append_styled(page, style, count);
}

static void print_counts(Page *page, const StatusCounts *tally) {
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(by_gravity); i++) {
        const Status status = by_gravity[i];
        if (tally->counts[status] > 0) {
            char *count = string_printf("%s %s", describe_count(tally->counts[status]).text,
                                        status_name(status));
            print_count(page, separator, style_of(status), count);
            separator = ", ";
            free(count);
        }
    }
    if (tally->counts[STATUS_COUNT] > 0) {
        char *count = string_printf("%s planned but missing",
                                    describe_count(tally->counts[STATUS_COUNT]).text);
        print_count(page, separator, style_of(STATUS_WARN), count);
        free(count);
    }
    text_append(&page->text, "\n");
}

static void print_tallies(Page *page) {
    const Summary *summary = page->summary;
    const size_t shown = summary->show_all || summary->tally_count <= MOST_PLACES
                             ? summary->tally_count
                             : MOST_PLACES;
    size_t width = 0;
    for (size_t i = 0; i < shown; i++) {
        const size_t length = strlen(summary->tallies[i].name);
        width = length > width ? length : width;
    }
    for (size_t i = 0; i < shown && summary->tally_count > 1; i++) {
        const char *name = summary->tallies[i].name;
        text_append_printable(&page->text, name);
        text_printf(&page->text, "%*s  ", (int)(width - strlen(name)), "");
        print_counts(page, &summary->tallies[i]);
    }
    if (shown < summary->tally_count) {
        text_printf(&page->text, "... and %zu more\n", summary->tally_count - shown);
    }
    const uint64_t total = tally_total(&summary->total);
    text_printf(&page->text, "%s result%s", describe_count(total).text, describe_plural(total));
    if (summary->tally_count == 1) {
        text_append(&page->text, " from ");
        text_append_printable(&page->text, summary->tallies[0].name);
    }
    text_append(&page->text,
                summary->tally_count > 0 || summary->total.counts[STATUS_COUNT] > 0 ? ": " : "");
    print_counts(page, &summary->total);
}

static void print_skip_reasons(Page *page) {
    json_t *left = json_copy(page->summary->skip_reasons);
    for (size_t shown = 0; shown < MOST_SKIP_REASONS && json_object_size(left) > 0; shown++) {
        const char *commonest = NULL;
        const char *reason = NULL;
        const json_t *count = NULL;
        json_object_foreach (left, reason, count) {
            if ((uint64_t)json_integer_value(count) > record_count(left, commonest, 0)) {
                commonest = reason;
            }
        }
        append_styled(page, style_of(STATUS_SKIP), "Skip");
        const uint64_t cases = record_count(left, commonest, 0);
        char *line = string_printf("%s case%s: %s", describe_count(cases).text,
                                   describe_plural(cases), commonest != NULL ? commonest : "");
        text_append(&page->text, "  ");
        text_append_wrapped(&page->text, line, strlen("Skip  "), SUMMARY_WIDTH, " ", "");
        free(line);
        text_append(&page->text, "\n");
        json_object_del(left, commonest);
    }
    text_append(&page->text, json_object_size(page->summary->skip_reasons) > 0 ? "\n" : "");
    json_decref(left);
}

void summary_print(const Summary *summary, FILE *stream, bool colour) {
    Page page = {.summary = summary, .colour = colour};
    print_headline(&page);
    print_groups(&page);
    print_skip_reasons(&page);
    print_tallies(&page);
    fputs(text_string(&page.text), stream);
    text_free(&page.text);
}
