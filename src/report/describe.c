#include "report/describe.h"

#include "base/citation.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/status.h"
#include "results/impact.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DETAILS = 4,
    MOST_LOG_LINES = 3,
    LONGEST_LOG_LINE = 160,
    LONGEST_LANES = 100,
    WIDEST_ALIGNED = 24
};

NumberText describe_count(uint64_t count) {
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    NumberText grouped = {{0}};
    for (int from = 0, to = 0; from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0) {
            grouped.text[to++] = ',';
        }
        grouped.text[to++] = digits[from];
    }
    return grouped;
}

NumberText describe_error(double error) {
    NumberText printed;
    const bool whole = error >= 1e4 && error < 1e7;
    snprintf(printed.text, sizeof printed.text, whole ? "%.0f" : "%.4g",
             error >= DBL_MAX ? INFINITY : error);
    return printed;
}

const char *describe_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

double result_error(const json_t *result) {
    return record_number(result, "max_ulp", record_number(result, "ratio", NAN));
}

void describe_versions(const json_t *record, Text *text) {
    const char *separator = "";
    const char *name = NULL;
    const json_t *version = NULL;
    json_object_foreach (json_object_get(record, "versions"), name, version) {
        if (json_is_string(version)) {
            text_printf(text, "%s%s %s", separator, name, json_string_value(version));
            separator = ", ";
        }
    }
}

void describe_stack(const json_t *target, const json_t *library, Text *text) {
    describe_versions(library, text);
    text_append(text, json_object_size(json_object_get(library, "versions")) > 0 &&
                              json_object_size(json_object_get(target, "versions")) > 0
                          ? ", "
                          : "");
    describe_versions(target, text);
}

void describe_place(const char *target, const char *library, Text *text) {
    if (library != NULL && *library != '\0') {
        text_printf(text, "%s on ", library);
    }
    text_append(text, target);
}

static void append_option(Text *command, const char *name, const json_t *value) {
    if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            append_option(command, name, json_array_get(value, i));
        }
    } else if (json_is_string(value)) {
        text_printf(command, " --%s ", name);
        text_append_shell_word(command, json_string_value(value));
    } else if (json_is_number(value)) {
        text_printf(command, " --%s %.15g", name, json_number_value(value));
    } else if (json_is_true(value)) {
        text_printf(command, " --%s", name);
    }
}

/* Options that pick cases or weigh verdicts have no place in the command for one case. */
static bool option_repeats(const char *name) {
    static const char *const left_out[] = {
        "on",     "lib",   "tier",   "seed",         "repeat",   "out",     "jobs",
        "expect", "skips", "flakes", "expect-known", "caselist", "exclude", "shard",
        "resume", "force", "why",    "distribute",   "strict",   "build"};
    for (size_t i = 0; i < COUNT_OF(left_out); i++) {
        if (string_equal(name, left_out[i])) {
            return false;
        }
    }
    return true;
}

/* The path is needed where the user gave one, or where the name covers several libraries. */
static void append_library(Text *command, const json_t *library, const char *id,
                           const json_t *options) {
    char *name = string_printf("%.*s", (int)strcspn(id, ":-@"), id);
    char *with_path = string_printf("%s=", name);
    const json_t *given = json_object_get(options, "lib");
    bool needs_path = library != NULL && !string_equal(catalog_local_id(library), name);
    for (size_t i = 0; i < json_array_size(given); i++) {
        const char *word = json_string_value(json_array_get(given, i));
        needs_path = needs_path || (word != NULL && string_starts_with(word, with_path));
    }
    const char *path = record_string(library, "given", record_string(library, "path", NULL));
    char *word = needs_path && path != NULL ? string_printf("%s=%s", name, path) : NULL;
    text_append(command, " --lib ");
    text_append_shell_word(command, word != NULL ? word : name);
    free(word);
    free(with_path);
    free(name);
}

static void append_switches(Text *command, const json_t *record) {
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (json_object_get(record, "switches"), name, value) {
        if (json_is_string(value)) {
            text_append_shell_word(command, name);
            text_append(command, "=");
            text_append_shell_word(command, json_string_value(value));
            text_append(command, " ");
        }
    }
}

void describe_repeat(const Catalog *catalog, const json_t *result, Text *command) {
    const json_t *target = catalog_target(catalog, result);
    /* A merge keeps a run record with each target whose run was set up in another way. */
    const json_t *run = json_object_get(target, "run");
    run = run != NULL ? run : catalog->run;
    json_t *options = json_object_get(run, "options");
    append_switches(command, target);
    append_switches(command, catalog_library(catalog, result));
    text_append(command, "assay run ");
    text_append_shell_word(command, record_string(result, "case", ""));
    text_append(command, " --on ");
    text_append_shell_word(command, target != NULL ? catalog_local_id(target)
                                                   : record_string(result, "target", ""));
    const char *library = record_string(result, "library", NULL);
    if (library != NULL) {
        append_library(command, catalog_library(catalog, result), library, options);
    }
    if (!string_equal(record_string(run, "tier", "quick"), "quick")) {
        append_option(command, "tier", json_object_get(run, "tier"));
    }
    if (record_count(run, "seed", 0) != 0) {
        text_printf(command, " --seed %" PRIu64, record_count(run, "seed", 0));
    }
    uint64_t repeat = record_count(run, "repeat", 1);
    if (status_of(result) == STATUS_FLAKE && record_count(result, "runs", 0) > repeat) {
        repeat = record_count(result, "runs", 0);
    }
    if (repeat > 1) {
        text_printf(command, " --repeat %" PRIu64, repeat);
    }
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (options, name, value) {
        if (option_repeats(name)) {
            append_option(command, name, value);
        }
    }
    json_object_foreach (json_object_get(run, "hashes"), name, value) {
        text_printf(command, " # %s SHA-256 %.12s", name,
                    json_is_string(value) ? json_string_value(value) : "");
    }
}

/* Takes the text, and adds nothing if it is empty. */
static void add_fact(json_t *facts, const char *label, Text *text) {
    if (text->length > 0) {
        json_array_append_new(facts, json_pack("[s,o]", label, record_text(text_string(text))));
    }
    text_free(text);
}

static void add_string(json_t *facts, const char *label, const char *string) {
    Text text = {0};
    text_append(&text, string != NULL ? string : "");
    add_fact(facts, label, &text);
}

/* Appends a value's decimal spelling; true if it has one that differs. */
static bool append_decimal(Text *text, const char *value, const char *name) {
    char *end = NULL;
    const double number = strtod(value, &end);
    if (*end != '\0' || strchr(value, 'p') == NULL) {
        text_append(text, value);
        return false;
    }
    const bool wide = strstr(name, ".f64") != NULL || strstr(name, ".c64") != NULL ||
                      number_to_double(TYPE_F32, number_from_double(TYPE_F32, number)) != number;
    const NumberType type = wide ? TYPE_F64 : TYPE_F32;
    text_append(text, number_print_decimal(type, number_from_double(type, number)).text);
    return true;
}

/* One value or a list of them, as stored and then in decimal. */
static void add_values(json_t *facts, const char *label, const json_t *values, const char *name) {
    Text stored = {0};
    Text decimal = {0};
    bool differs = false;
    const size_t count = json_is_array(values) ? json_array_size(values) : values != NULL;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(values) ? json_array_get(values, i) : values;
        char *value = json_is_string(item) ? string_copy(json_string_value(item))
                                           : json_dumps(item, JSON_ENCODE_ANY | JSON_COMPACT);
        text_printf(&stored, "%s%s", i > 0 ? ", " : "", value);
        text_append(&decimal, i > 0 ? ", " : "");
        differs = append_decimal(&decimal, value, name) || differs;
        free(value);
    }
    if (differs) {
        const size_t width = strstr(name, "64") != NULL ? WIDEST_ALIGNED : 16;
        const int padding = stored.length < width ? (int)(width - stored.length) : 0;
        text_printf(&stored, "%*s  (%s)", padding, "", text_string(&decimal));
    }
    text_free(&decimal);
    add_fact(facts, label, &stored);
}

static void add_worst(json_t *facts, const json_t *result) {
    const json_t *worst = json_object_get(result, "worst");
    const char *name = record_string(result, "case", "");
    add_values(facts, "input", json_object_get(worst, "input"), name);
    Text where = {0};
    if (json_is_integer(json_object_get(worst, "lane"))) {
        text_printf(&where, "lane %" PRIu64, record_count(worst, "lane", 0));
    }
    if (json_is_string(json_object_get(worst, "where"))) {
        text_printf(&where, "%s%s", where.length > 0 ? ", " : "",
                    record_string(worst, "where", ""));
    }
    add_fact(facts, "where", &where);
    const json_t *lanes = json_object_get(worst, "lanes");
    for (size_t i = 0; json_is_string(json_array_get(lanes, i)); i++) {
        const char *operand = json_string_value(json_array_get(lanes, i));
        Text text = {0};
        text_printf(&text, "%.*s%s", LONGEST_LANES, operand,
                    strlen(operand) > LONGEST_LANES ? "..." : "");
        add_fact(facts, i == 0 ? "lanes" : "", &text);
    }
    add_values(facts, "got", json_object_get(worst, "got"), name);
    add_values(facts, "want", json_object_get(worst, "want"), name);
}

static void start_clause(Text *text) {
    text_append(text, text->length > 0 ? "; " : "");
}

static bool is_not_finite(const json_t *value) {
    const char *text = json_string_value(value);
    return text != NULL && (strstr(text, "inf") != NULL || strstr(text, "nan") != NULL);
}

bool describe_other_fault(const json_t *result, Text *line) {
    const json_t *worst = json_object_get(result, "worst");
    const char *kind = record_string(result, "kind", NULL);
    const char *got = record_string(worst, "got", NULL);
    const bool is_largest =
        record_number(worst, "ulp", NAN) == record_number(result, "max_ulp", NAN);
    if (kind == NULL || got == NULL || string_equal(kind, "unstable") ||
        (string_equal(kind, "accuracy") && is_largest)) {
        return false;
    }
    Text text = {0};
    text_printf(&text, "  %s where %s is right",
                string_equal(kind, "untouched") ? "nothing stored" : got,
                record_string(worst, "want", ""));
    const json_t *input = json_object_get(worst, "input");
    for (size_t i = 0; json_is_string(json_array_get(input, i)); i++) {
        text_printf(&text, i == 0 ? ", at %s" : " %s", json_string_value(json_array_get(input, i)));
    }
    text_append_printable(line, text_string(&text));
    text_free(&text);
    return true;
}

static void add_error(json_t *facts, const json_t *result) {
    const json_t *worst = json_object_get(result, "worst");
    const char *kind = record_string(result, "kind", "accuracy");
    /* The largest error says nothing about a wrong sign of zero or a NaN. */
    const bool about_size = string_equal(kind, "accuracy");
    double ulp =
        record_number(worst, "ulp", about_size ? record_number(result, "max_ulp", NAN) : NAN);
    ulp = about_size || ulp > 0 ? ulp : NAN;
    const double ratio = record_number(result, "ratio", NAN);
    const double limit = record_number(result, "limit", NAN);
    Text text = {0};
    if (about_size && !isnan(ulp) && is_not_finite(json_object_get(worst, "got")) &&
        json_object_get(worst, "ulp") == NULL) {
        text_append(&text, "not finite"); /* "max_ulp" is then of other inputs */
    } else if (!isnan(ulp)) {
        /* An error and a limit that print alike would read as a Pass. */
        const bool hair = about_size && status_is_failure(status_of(result)) &&
                          string_equal(describe_error(ulp).text, describe_error(limit).text);
        text_printf(&text, "%s%s ULP", hair && ulp > limit ? "just over " : "",
                    describe_error(ulp).text);
    } else if (!isnan(ratio)) {
        text_printf(&text, "ratio %s", describe_error(ratio).text);
    }
    if (text.length > 0 && !isnan(limit)) {
        text_printf(&text, ", limit %s", describe_error(limit).text);
    }
    if (!about_size && !json_is_string(json_object_get(result, "phase"))) {
        start_clause(&text);
        text_append(&text, kind);
    }
    const uint64_t failures = record_count(result, "failures", 0);
    if (failures > 0 && record_count(result, "inputs", 0) > 0) {
        start_clause(&text);
        text_printf(&text, "%s of %s values wrong", describe_count(failures).text,
                    describe_count(record_count(result, "inputs", 0)).text);
    }
    const uint64_t failed_runs = record_count(result, "failed_runs", 0);
    if (failed_runs > 0 && failed_runs < record_count(result, "runs", 0)) {
        start_clause(&text);
        text_printf(&text, "in %s of %s runs", describe_count(failed_runs).text,
                    describe_count(record_count(result, "runs", 0)).text);
    }
    add_fact(facts, "error", &text);
}

static void add_reason(json_t *facts, const json_t *result) {
    const char *basis = record_string(result, "basis", NULL);
    Text text = {0};
    text_append(&text, record_string(result, "reason", ""));
    if (basis != NULL) {
        text_printf(&text, " (%s)", basis);
    }
    const char *phase = record_string(result, "phase", NULL);
    if (phase != NULL && strstr(text_string(&text), phase) == NULL) {
        text_printf(&text, "%swhile %s", text.length > 0 ? ", " : "", phase);
    }
    add_fact(facts, basis != NULL ? "promise" : "reason", &text);
    const json_t *citation = json_object_get(result, "citation");
    /* A limit from the command line has no source but the one that its reason names. */
    if (json_is_object(citation) &&
        !string_starts_with(record_string(citation, "section", ""), "options:")) {
        Text source = {0};
        citation_describe(citation, &source);
        add_fact(facts, "source", &source);
    }
}

/* The first lines that speak of an error or, with none, the last lines. */
static void add_log(json_t *facts, const char *log) {
    StringList lines = {0};
    list_split(&lines, log, "\n");
    const bool has_error = strcasestr(log, "error") != NULL;
    size_t end = lines.count;
    while (end > 0 && *string_trim(lines.items[end - 1]) == '\0') {
        end--;
    }
    size_t shown = 0;
    for (size_t i = has_error || end < MOST_LOG_LINES ? 0 : end - MOST_LOG_LINES;
         i < end && shown < MOST_LOG_LINES; i++) {
        if (!has_error || strcasestr(lines.items[i], "error") != NULL) {
            Text text = {0};
            text_printf(&text, "%.*s", LONGEST_LOG_LINE, string_trim(lines.items[i]));
            add_fact(facts, shown++ == 0 ? "log" : "", &text);
        }
    }
    list_free(&lines);
}

void describe_model(const json_t *result, StringList *rows) {
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (json_object_get(result, "model"), name, value) {
        list_addf(rows, "%s: %s", name, json_is_string(value) ? json_string_value(value) : "");
    }
}

void describe_distances(const json_t *result, StringList *rows) {
    static const char *const measures[][3] = {{"max_abs", "worst_abs", "absolute"},
                                              {"max_rel", "worst_rel", "relative"},
                                              {"max_ulp", "worst_ulp", "ULP"}};
    for (size_t i = 0; json_object_get(result, "max_abs") != NULL && i < COUNT_OF(measures); i++) {
        const json_t *input = json_object_get(json_object_get(result, measures[i][1]), "input");
        Text row = {0};
        text_printf(&row, "%s %s", describe_error(record_number(result, measures[i][0], NAN)).text,
                    measures[i][2]);
        for (size_t k = 0; json_is_string(json_array_get(input, k)); k++) {
            text_append(&row, k == 0 ? " at " : ", ");
            append_decimal(&row, json_string_value(json_array_get(input, k)),
                           record_string(result, "case", ""));
        }
        list_add(rows, text_string(&row));
        text_free(&row);
    }
    if (record_flag(result, "only_measured")) {
        list_add(rows, "only measured: give --max-abs, --max-rel or --max-ulp for a verdict");
    }
}

/* Takes the rows. */
static void add_rows(json_t *facts, const char *label, StringList *rows) {
    for (size_t i = 0; i < rows->count; i++) {
        add_string(facts, i == 0 ? label : "", rows->items[i]);
    }
    list_free(rows);
}

json_t *describe_result(const Catalog *catalog, const json_t *result) {
    json_t *facts = json_array();
    StringList rows = {0};
    list_split(&rows, record_string(result, "kernel", ""), "\n");
    add_rows(facts, "kernel", &rows);
    add_string(facts, "shape", record_string(result, "shape", NULL));
    add_worst(facts, result);
    add_error(facts, result);
    describe_distances(result, &rows);
    add_rows(facts, "largest", &rows);
    add_string(facts, "impact",
               status_is_failure(status_of(result)) ? impact_names[impact_of(result)] : NULL);
    add_reason(facts, result);
    const json_t *details = json_object_get(result, "details");
    for (size_t i = 0; i < json_array_size(details) && i < MOST_DETAILS; i++) {
        add_string(facts, i == 0 ? "details" : "", json_string_value(json_array_get(details, i)));
    }
    describe_model(result, &rows);
    add_rows(facts, "model", &rows);
    add_string(facts, "context", record_string(result, "context", NULL));
    add_log(facts, record_string(result, "log", ""));
    add_string(facts, "node", record_string(result, "host", NULL));
    add_string(facts, "listed", record_string(result, "expectation", NULL));
    add_string(facts, "known", record_string(result, "known_issue", NULL));
    add_string(facts, "link", record_string(result, "link", NULL));
    Text command = {0};
    describe_repeat(catalog, result, &command);
    add_fact(facts, "repeat", &command);
    return facts;
}

void describe_as_lines(const Catalog *catalog, const json_t *result, Text *lines) {
    json_t *facts = describe_result(catalog, result);
    for (size_t i = 0; i < json_array_size(facts); i++) {
        const json_t *fact = json_array_get(facts, i);
        text_printf(lines, "  %-8s ", json_string_value(json_array_get(fact, 0)));
        text_append_printable(lines, json_string_value(json_array_get(fact, 1)));
        text_append(lines, "\n");
    }
    json_decref(facts);
}
