#include "report/output.h"

#include "base/record.h"
#include "report/describe.h"
#include "report/gaps.h"
#include "report/markup.h"
#include "report/outliers.h"

#include <stdlib.h>

/* Small enough for a merge request's comment or a job summary. */
enum { FEW_GROUPS = 6, MOST_IN_FULL = 50, MOST_IN_BRIEF = 100, MOST_PLACES = 100 };

static void write_cell(FILE *stream, const char *string) {
    fputs("| ", stream);
    markdown_write(stream, string);
    fputc(' ', stream);
}

static void write_place(const Store *store, const Place *place, const bool *used, FILE *stream) {
    char *name = place_name(place);
    write_cell(stream, name);
    free(name);
    write_cell(stream, record_string(place->target, "device", ""));
    Text versions = {0};
    describe_stack(place->target, place->library, &versions);
    write_cell(stream, text_string(&versions));
    text_free(&versions);
    uint64_t counts[STATUS_COUNT + 1] = {0};
    for (size_t i = 0; i < place->row_count; i++) {
        counts[store->rows[place->first_row + i].status]++;
    }
    for (Status status = 0; status <= STATUS_MISSING; status++) {
        if (used[status]) {
            write_cell(stream, counts[status] > 0 ? describe_count(counts[status]).text : "");
        }
    }
    fputs("|\n", stream);
}

static void write_places(const Store *store, FILE *stream) {
    bool used[STATUS_COUNT + 1] = {false};
    for (size_t i = 0; i < store->row_count; i++) {
        used[store->rows[i].status] = true;
    }
    fputs("| Target | Device | Versions ", stream);
    Text rule = {0};
    for (Status status = 0; status <= STATUS_MISSING; status++) {
        if (used[status]) {
            write_cell(stream, status == STATUS_MISSING ? "Missing" : status_name(status));
            text_append(&rule, "--:|");
        }
    }
    fprintf(stream, "|\n|---|---|---|%s\n", text_string(&rule));
    text_free(&rule);
    for (size_t i = 0; i < store->place_count && i < MOST_PLACES; i++) {
        write_place(store, &store->places[i], used, stream);
    }
    if (store->place_count > MOST_PLACES) {
        fprintf(stream, "\nAnd %zu more targets.\n", store->place_count - MOST_PLACES);
    }
}

static void write_notice(FILE *stream, const char *label, const char *sentence) {
    fprintf(stream, "\n**%s:** ", label);
    markdown_write(stream, sentence);
    fputc('\n', stream);
}

static void write_notices(const Store *store, FILE *stream) {
    StringList gaps = {0};
    gaps_find(store, GAPS_UNFORESEEN, &gaps);
    for (size_t i = 0; i < gaps.count && i < MOST_IN_FULL; i++) {
        write_notice(stream, "Missing", gaps.items[i]);
    }
    list_free(&gaps);
    json_t *outliers = outliers_find(store);
    for (size_t i = 0; i < json_array_size(outliers) && i < MOST_IN_FULL; i++) {
        Text headline = {0};
        outlier_headline(json_array_get(outliers, i), &headline);
        write_notice(stream, "Outlier", text_string(&headline));
        text_free(&headline);
    }
    json_decref(outliers);
}

static void write_title(const json_t *group, FILE *stream) {
    const json_t *leader = json_object_get(group, "leader");
    Text title = {0};
    text_printf(&title, "%s: %s", status_name(status_of(leader)),
                record_string(leader, "case", ""));
    if (record_count(group, "count", 1) > 1) {
        text_printf(&title, " and %s more",
                    describe_count(record_count(group, "count", 1) - 1).text);
    }
    text_append(&title, " (");
    describe_place(record_string(leader, "target", ""), record_string(leader, "library", NULL),
                   &title);
    text_append(&title, ")");
    markdown_write(stream, text_string(&title));
    text_free(&title);
}

/* Every line in the fence starts with a label or deep in, so none can close it. */
static void write_group(const Store *store, const json_t *group, FILE *stream) {
    fputs("\n### ", stream);
    write_title(group, stream);
    Text lines = {0};
    describe_as_lines(&store->catalog, json_object_get(group, "leader"), &lines);
    const json_t *others = json_object_get(group, "others");
    for (size_t i = 0; i < json_array_size(others); i++) {
        text_append(&lines, i == 0 ? "  also     " : i % 4 == 0 ? "\n           " : " ");
        text_append_printable(&lines, json_string_value(json_array_get(others, i)));
        text_append(&lines, i + 1 == json_array_size(others) ? "\n" : "");
    }
    fprintf(stream, "\n\n```text\n%s```\n", text_string(&lines));
    text_free(&lines);
}

/* Among many findings, known and slight ones take a line each. */
static void write_groups(const Store *store, const json_t *groups, FILE *stream) {
    const size_t count = json_array_size(groups);
    fputs(count > 0 ? "\n## Findings\n" : "", stream);
    size_t next = 0;
    for (; next < count && next < MOST_IN_FULL; next++) {
        const json_t *group = json_array_get(groups, next);
        if (count > FEW_GROUPS && store->filter == NULL && !summary_group_matters(group)) {
            break;
        }
        write_group(store, group, stream);
    }
    fputs(next == count ? "" : next > 0 ? "\n### Further findings\n\n" : "\n", stream);
    for (const size_t end = next + MOST_IN_BRIEF; next < count && next < end; next++) {
        const json_t *leader = json_object_get(json_array_get(groups, next), "leader");
        fputs("- ", stream);
        write_title(json_array_get(groups, next), stream);
        fprintf(stream, ", %s impact; %s", impact_names[impact_of(leader)],
                result_is_known(leader) ? "known: " : "");
        markdown_write(stream,
                       record_string(leader, "known_issue", record_string(leader, "reason", "")));
        fputc('\n', stream);
    }
    if (next < count) {
        fprintf(stream, "\nAnd %zu more groups.\n", count - next);
    }
}

bool write_markdown(Store *store, FILE *stream, Error *error) {
    Summary *summary = summary_new();
    const bool ok = store_summarize(store, summary, error);
    size_t findings = 0;
    size_t results = 0;
    for (size_t i = 0; i < store->row_count; i++) {
        findings += status_is_finding(store->rows[i].status, store->strict);
        results += store->rows[i].status != STATUS_MISSING;
    }
    fprintf(stream, "# assay: %s%s finding%s in %s result%s\n\n",
            results < store->row_count ? "incomplete; " : "",
            findings > 0 ? describe_count(findings).text : "no", describe_plural(findings),
            describe_count(results).text, describe_plural(results));
    Text setup = {0};
    text_printf(&setup, "Tier %s, seed %llu, assay %s.",
                record_string(store->catalog.run, "tier", "quick"),
                (unsigned long long)record_count(store->catalog.run, "seed", 0),
                record_string(store->catalog.run, "assay", "of unknown version"));
    markdown_write(stream, text_string(&setup));
    text_free(&setup);
    StringList answer = {0};
    summary_headline(summary, &answer);
    for (size_t i = 0; i < answer.count; i++) {
        fputs(" **", stream);
        markdown_write(stream, answer.items[i]);
        fputs("**", stream);
    }
    list_free(&answer);
    fputs("\n\n", stream);
    write_places(store, stream);
    write_notices(store, stream);
    json_t *groups = summary_groups(summary);
    write_groups(store, groups, stream);
    json_decref(groups);
    summary_free(summary);
    return ok;
}
