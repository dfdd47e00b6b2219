#include "run/targets.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/suggest.h"

#include <stdlib.h>
#include <string.h>

static const char *const described_by[] = {"driver", "vendor", "platform", "device"};

static void add_once(StringList *list, const char *string) {
    if (!list_contains(list, string)) {
        list_add(list, string);
    }
}

static const DeviceApi *api_of_word(const char *word, Error *error) {
    char *name = string_printf("%.*s", (int)strcspn(word, ":"), word);
    StringList names = {0};
    const DeviceApi *found = NULL;
    for (const DeviceApi *const *api = device_apis; *api != NULL; api++) {
        list_add(&names, (*api)->name);
        found = strcasecmp((*api)->name, name) == 0 ? *api : found;
    }
    if (found == NULL) {
        suggest_unknown(error, "API", name, &names);
        error_set(error, ERROR_USAGE,
                  "--on %.200s: %s It takes API, API:INDEX or API:TEXT, as in opencl:pocl.", word,
                  error->message);
    }
    list_free(&names);
    free(name);
    return found;
}

static bool names_host_library(const json_t *lib) {
    size_t index = 0;
    const json_t *word = NULL;
    json_array_foreach (lib, index, word) {
        Error ignored;
        const Library *library = library_of_word(json_string_value(word), &ignored);
        if (library != NULL && library_runs_on(library, "host")) {
            return true;
        }
    }
    return false;
}

bool targets_apis(const json_t *on, const json_t *lib, StringList *apis, Error *error) {
    size_t index = 0;
    const json_t *word = NULL;
    json_array_foreach (on, index, word) {
        const DeviceApi *api = api_of_word(json_string_value(word), error);
        if (api == NULL) {
            return false;
        }
        add_once(apis, api->name);
    }
    json_array_foreach (lib, index, word) {
        if (library_of_word(json_string_value(word), error) == NULL) {
            return false;
        }
    }
    for (const DeviceApi *const *api = device_apis; *api != NULL; api++) {
        if ((*api)->dialect == DIALECT_HOST ? names_host_library(lib) : on == NULL) {
            add_once(apis, (*api)->name);
        }
    }
    return true;
}

static bool describes(const json_t *target, const char *text) {
    const char *id = strchr(record_string(target, "id", ""), ':');
    const size_t length = strlen(text);
    if (id != NULL && strncasecmp(id + 1, text, length) == 0 &&
        (id[length + 1] == ':' || id[length + 1] == '\0')) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(described_by); i++) {
        if (strcasestr(record_string(target, described_by[i], ""), text) != NULL) {
            return true;
        }
    }
    return false;
}

static bool mark_matches(const json_t *targets, const char *api, const char *word, bool *marks) {
    const char *text = strchr(word, ':') != NULL ? strchr(word, ':') + 1 : NULL;
    uint64_t wanted = 0;
    const bool by_index = text != NULL && string_to_u64(text, &wanted);
    bool any = false;
    uint64_t seen = 0;
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *target = json_array_get(targets, i);
        if (!string_equal(record_string(target, "api", ""), api)) {
            continue;
        }
        const bool matches = text == NULL || (by_index ? seen == wanted : describes(target, text));
        marks[i] |= matches;
        any |= matches;
        seen++;
    }
    return any;
}

static void append_reasons(const Inventory *inventory, const char *api, Text *text) {
    size_t index = 0;
    const json_t *missing = NULL;
    json_array_foreach (inventory->missing, index, missing) {
        const char *own = record_string(missing, "api", NULL);
        if (own != NULL && (api == NULL || string_equal(own, api))) {
            text_printf(text, "\n  %s: %s", record_string(missing, "name", ""),
                        record_string(missing, "reason", ""));
        }
    }
}

static bool refuse_word(const Inventory *inventory, const char *api, const char *word,
                        Error *error) {
    StringList ids = {0};
    size_t index = 0;
    const json_t *target = NULL;
    json_array_foreach (inventory->targets, index, target) {
        if (string_equal(record_string(target, "api", ""), api)) {
            list_add(&ids, record_string(target, "id", ""));
        }
    }
    Text rest = {0};
    if (ids.count > 0) {
        text_printf(&rest, "; did you mean '%s'?", suggest_nearest(word, &ids));
    }
    append_reasons(inventory, api, &rest);
    error_set(error, ERROR_USAGE, "--on %.200s matches no device%s", word, text_string(&rest));
    text_free(&rest);
    list_free(&ids);
    return false;
}

static bool refuse_none(const Inventory *inventory, Error *error) {
    Text reasons = {0};
    append_reasons(inventory, NULL, &reasons);
    error_set(error, ERROR_UNSUPPORTED,
              "no device was found, and the host is tested only with --on host%s",
              text_string(&reasons));
    text_free(&reasons);
    return false;
}

bool targets_select(const Inventory *inventory, const json_t *on, const json_t *lib,
                    json_t *selected, Error *error) {
    const size_t count = json_array_size(inventory->targets);
    bool *marks = memory_zeroed(count, sizeof *marks);
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(on); i++) {
        const char *word = json_string_value(json_array_get(on, i));
        const DeviceApi *api = api_of_word(word, error);
        ok = api != NULL && (mark_matches(inventory->targets, api->name, word, marks) ||
                             refuse_word(inventory, api->name, word, error));
    }
    for (size_t i = 0; ok && i < count; i++) {
        json_t *target = json_array_get(inventory->targets, i);
        const bool is_host = string_equal(record_string(target, "api", ""), "host");
        if (marks[i] || (is_host ? names_host_library(lib) : on == NULL)) {
            json_array_append(selected, target);
        }
    }
    free(marks);
    return ok && (json_array_size(selected) > 0 || refuse_none(inventory, error));
}

static bool tests_on(const Suite *suite, const Library *library, const json_t *target) {
    return suite->tests_library != NULL && suite->tests_library(library) &&
           library_runs_on(library, record_string(target, "api", ""));
}

json_t *targets_pairings(const Suite *suite, const json_t *targets, const json_t *library_records) {
    json_t *places = json_array();
    size_t index = 0;
    json_t *target = NULL;
    json_array_foreach (targets, index, target) {
        if (suite->tests_library == NULL) {
            json_array_append_new(places, json_pack("{s:O}", "target", target));
        }
        for (size_t i = 0; i < json_array_size(library_records); i++) {
            json_t *record = json_array_get(library_records, i);
            if (tests_on(suite, library_named(record_string(record, "name", "")), target) &&
                library_record_runs_on(record, record_string(target, "api", ""))) {
                json_array_append_new(places,
                                      json_pack("{s:O,s:O}", "target", target, "library", record));
            }
        }
    }
    return places;
}

json_t *targets_places(const Suite *suite, const json_t *targets, const json_t *library_records) {
    json_t *places = targets_pairings(suite, targets, library_records);
    for (size_t i = json_array_size(places); suite->tests_library != NULL && i-- > 0;) {
        if (target_has(json_object_get(json_array_get(places, i), "target"), HAS_COMPILE_ONLY)) {
            json_array_remove(places, i);
        }
    }
    return places;
}

void targets_library_names(const Suite *suite, const json_t *targets, StringList *names) {
    for (const Library *const *library = libraries; *library != NULL; library++) {
        for (size_t i = 0; i < json_array_size(targets); i++) {
            if (tests_on(suite, *library, json_array_get(targets, i))) {
                add_once(names, (*library)->name);
            }
        }
    }
}
