#include "triage/replay.h"

#include "base/record.h"
#include "harness/reproducer.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

static Text bytes_of(const json_t *record, const char *key) {
    Text bytes = {0};
    for (const char *hex = record_string(record, key, ""); hex[0] != '\0' && hex[1] != '\0';
         hex += 2) {
        const int byte = g_ascii_xdigit_value(hex[0]) * 16 + g_ascii_xdigit_value(hex[1]);
        text_append_bytes(&bytes, &(uint8_t){(uint8_t)byte}, 1);
    }
    return bytes;
}

static void add_text(Draft *draft, const char *name, const json_t *launch, const char *key) {
    Text bytes = bytes_of(launch, key);
    draft_string(draft, name, text_string(&bytes));
    text_free(&bytes);
}

static void print_words(Text *code, const char *name, size_t index, const json_t *argument) {
    Text bytes = bytes_of(argument, "bytes");
    text_printf(code, "static const uint64_t %s%zu[] = {", name, index);
    for (size_t at = 0; at < bytes.length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, bytes.data + at, MIN(bytes.length - at, sizeof word));
        text_printf(code, "%s0x%016" PRIx64 ",", at % (4 * sizeof word) == 0 ? "\n    " : " ",
                    word);
    }
    text_append(code, "\n};\n");
    text_free(&bytes);
}

static void add_arguments(Draft *draft, const json_t *launch) {
    const json_t *before = json_object_get(launch, "before");
    Text code = {0}, rows = {0};
    for (size_t i = 0; i < json_array_size(before); i++) {
        const json_t *argument = json_array_get(before, i);
        const json_t *buffer = json_object_get(argument, "buffer");
        size_t first = buffer != NULL ? 0 : i;
        while (first < i &&
               !json_equal(json_object_get(json_array_get(before, first), "buffer"), buffer)) {
            first++;
        }
        const bool has_bytes = json_object_get(argument, "bytes") != NULL;
        if (has_bytes && first == i) {
            print_words(&code, "before", i, argument);
        }
        if (buffer != NULL && first == i) {
            print_words(&code, "after", i, json_array_get(json_object_get(launch, "after"), i));
        }
        text_printf(&rows, "    {%" PRIu64 ", %zu", record_count(argument, "size", 0), first);
        text_printf(&rows,
                    buffer != NULL ? ", before%zu, after%zu},\n"
                    : has_bytes    ? ", before%zu},\n"
                                   : "},\n",
                    first, first);
    }
    draft_part(
        draft, "",
        "%s\n/* A buffer has both contents, a value the first, and local memory neither. */\n"
        "static const struct {\n    size_t size;\n    int same_as;\n    const void *before, "
        "*after;\n"
        "} arguments[] = {\n%s};\n",
        text_string(&code), text_string(&rows));
    draft_define(draft, "ARGUMENT_COUNT", json_array_size(before));
    text_free(&rows);
    text_free(&code);
}

static void add_sizes(Draft *draft, const json_t *launch, const char *key) {
    const json_t *sizes = json_object_get(launch, key);
    uint64_t values[3] = {0};
    for (size_t i = 0; i < json_array_size(sizes) && i < COUNT_OF(values); i++) {
        values[i] = (uint64_t)json_integer_value(json_array_get(sizes, i));
    }
    g_autofree char *name = g_strconcat(key, "_sizes", NULL);
    if (json_array_size(sizes) > 0) {
        draft_numbers(draft, "size_t", name, values, MIN(json_array_size(sizes), COUNT_OF(values)));
    } else {
        draft_part(draft, name, "#define %s NULL\n", name);
    }
}

bool replay_print(const Job *job, const json_t *launch, const char *real, Reproducer *reproducer) {
    if (*record_string(launch, "source", "") == '\0') {
        return false;
    }
    Draft draft = reproducer_begin(job->target);
    draft_part(&draft, "", "/* The kernel and the launch are %s's own. */\n",
               record_string(job->library, "name", ""));
    add_text(&draft, "kernel_source", launch, "source");
    add_text(&draft, "build_options", launch, "options");
    draft_string(&draft, "kernel_name", record_string(launch, "name", ""));
    draft_define(&draft, "DIMENSIONS", json_array_size(json_object_get(launch, "global")));
    add_sizes(&draft, launch, "offset");
    add_sizes(&draft, launch, "global");
    add_sizes(&draft, launch, "local");
    draft_part(&draft, "", "typedef %s real;\n#define TOLERANCE %s /* half of its bits */\n\n",
               real, string_equal(real, "float") ? "0x1p-12" : "0x1p-26");
    add_arguments(&draft, launch);
    reproducer_add_device(&draft, job->target);
    draft_template(&draft, "reproducer/replay.c.in");
    reproducer_finish(&draft, job->target, job->repeat, reproducer);
    return true;
}
