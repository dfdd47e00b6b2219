#include "devices/compile_cache.h"

#include "base/files.h"
#include "base/process.h"
#include "base/random.h"
#include "base/record.h"
#include "devices/backend.h"

#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { LARGEST_OUTPUT = 1 << 30, UNUSED_SECONDS = 30 * 24 * 3600 };

typedef struct {
    const Compilation *compilation;
    uint64_t key, second_key;
    char *output;  /* FOLDER/KEY, with the output's ending */
    char *receipt; /* FOLDER/KEY.sum: what the output was built from, and its own checksum */
} Entry;

const char *compiler_answer(const char *program, const char *arguments) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static json_t *answers;
    char *question = string_printf("%s %s", program, arguments);
    pthread_mutex_lock(&lock);
    answers = answers != NULL ? answers : json_object();
    if (json_object_get(answers, question) == NULL) {
        Text said = {0};
        backend_ask(program, arguments, NULL, &said);
        json_object_set_new_nocheck(answers, question, record_text(text_string(&said)));
        text_free(&said);
    }
    const char *answer = record_string(answers, question, "");
    pthread_mutex_unlock(&lock);
    free(question);
    return answer;
}

/* The receipt that a file's present bytes would have; NULL if it cannot be read. */
static char *receipt_of(const char *path, uint64_t key) {
    Text bytes = {0};
    Error ignored;
    const bool readable = file_read(path, LARGEST_OUTPUT, &bytes, &ignored);
    uint64_t sum = bytes.length;
    for (size_t i = 0; i < bytes.length; i += sizeof sum) {
        uint64_t word = 0;
        memcpy(&word, bytes.data + i,
               bytes.length - i < sizeof word ? bytes.length - i : sizeof word);
        sum = random_mix(sum ^ word);
    }
    text_free(&bytes);
    return readable ? string_printf("%016" PRIx64 " %016" PRIx64 "\n", key, sum) : NULL;
}

bool receipt_write(const char *path, const char *receipt, uint64_t key, Error *error) {
    char *content = receipt_of(path, key);
    const bool ok = content != NULL ? file_write(receipt, content, strlen(content), error)
                                    : error_set(error, ERROR_SYSTEM, "cannot read '%s'", path);
    free(content);
    return ok;
}

bool receipt_holds(const char *path, const char *receipt, uint64_t key) {
    Text stored = {0};
    Error ignored;
    char *expected = receipt_of(path, key);
    const bool holds = expected != NULL && file_read(receipt, 256, &stored, &ignored) &&
                       string_equal(text_string(&stored), expected);
    free(expected);
    text_free(&stored);
    return holds;
}

static Entry entry_for(const Compilation *compilation, const char *folder) {
    Text recipe = {0};
    backend_join(&recipe, compilation->words);
    text_printf(&recipe, "\n%s\n%s", compilation->versions, compilation->source);
    Entry entry = {compilation, random_hash(recipe.data), random_hash(recipe.data + 1)};
    entry.output =
        string_printf("%s/%016" PRIx64 "%s", folder, entry.key, strrchr(compilation->output, '.'));
    entry.receipt = string_printf("%s/%016" PRIx64 ".sum", folder, entry.key);
    text_free(&recipe);
    return entry;
}

static bool run_compiler(const Entry *entry, const char *folder, Text *log, Error *error) {
    const Compilation *compilation = entry->compilation;
    char *path = string_printf("%s/%s", folder, compilation->input);
    StringList words = {0};
    for (size_t i = 0; i < compilation->words->count; i++) {
        list_add(&words, compilation->words->items[i]);
    }
    if (compilation->key_macro != NULL) {
        list_addf(&words, "-D%s=0x%" PRIx64 "ULL", compilation->key_macro, entry->key);
    }
    Text said = {0};
    const Command command = {
        .arguments = &words, .folder = folder, .output = &said, .errors = &said};
    int status = 0;
    const bool ok =
        file_write(path, compilation->source, strlen(compilation->source), error) &&
        process_run(&command, &status, error) &&
        (status == 0 || backend_build_failed(error, compilation->title, text_string(&said)));
    text_append(log, text_string(&said));
    text_free(&said);
    list_free(&words);
    free(path);
    return ok;
}

static bool build(const Entry *entry, Text *log, Error *error) {
    char *folder = folder_temporary(error);
    if (folder == NULL) {
        return false;
    }
    char *built = string_printf("%s/%s", folder, entry->compilation->output);
    Text bytes = {0};
    bool ok = run_compiler(entry, folder, log, error);
    if (ok && !file_read(built, LARGEST_OUTPUT, &bytes, error)) {
        ok = error_set(error, ERROR_BUILD, "%s reported success but wrote no module",
                       entry->compilation->title);
    }
    if (folder_exists(entry->output)) { /* a file is replaced whole, since it may be in use */
        folder_remove(entry->output);
    }
    folder_remove(entry->receipt);
    ok = ok && file_write(entry->output, bytes.data, bytes.length, error) &&
         receipt_write(entry->output, entry->receipt, entry->second_key, error);
    text_free(&bytes);
    folder_remove(folder);
    free(built);
    free(folder);
    return ok;
}

static void remove_unused(const char *folder) {
    char *pattern = string_printf("%s/*.{so,cubin,ptx,sum,lock,part,jit}", folder);
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat status;
        if (stat(found.gl_pathv[i], &status) == 0 &&
            time(NULL) - status.st_mtime > UNUSED_SECONDS) {
            folder_remove(found.gl_pathv[i]);
        }
    }
    globfree(&found);
    free(pattern);
}

static char *cache_folder(const char *name, Error *error) {
    char *folder = folder_cache(name, error);
    if (folder != NULL && access(folder, W_OK) == 0) {
        return folder;
    }
    free(folder);
    return folder_temporary(error); /* slower, but a read-only home must not stop a run */
}

char *compile_cached(const Compilation *compilation, Text *log, Error *error) {
    char *folder = cache_folder(compilation->cache, error);
    if (folder == NULL) {
        return NULL;
    }
    Entry entry = entry_for(compilation, folder);
    char *lock_path = string_printf("%s/%016" PRIx64 ".lock", folder, entry.key);
    const int lock = open(lock_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock >= 0) {
        flock(lock, LOCK_EX);
    }
    /* A damaged file can crash a loader or give wrong numbers. */
    const bool cached =
        !compilation->fresh && receipt_holds(entry.output, entry.receipt, entry.second_key);
    const bool ok = cached || build(&entry, log, error);
    utimensat(AT_FDCWD, entry.output, NULL, 0);
    utimensat(AT_FDCWD, entry.receipt, NULL, 0);
    if (!cached) {
        remove_unused(folder);
    }
    if (lock >= 0) {
        close(lock);
    }
    free(lock_path);
    free(entry.receipt);
    free(folder);
    if (!ok) {
        free(entry.output);
    }
    return ok ? entry.output : NULL;
}
