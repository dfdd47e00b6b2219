/* Writes the stand-alone program, and builds and runs it before saying that it reproduces. */

#include "base/embedded.h"
#include "base/files.h"
#include "base/process.h"
#include "base/record.h"
#include "triage/inquiry.h"
#include "triage/replay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_GOOD = 0, EXIT_FAULT = 1, MOST_LAUNCHES = 8, LARGEST_RECORD = 64 << 20 };

static const double SECONDS_TO_BUILD = 180;
static const double SECONDS_TO_RUN = 60;
static const double SECONDS_TO_SEE_A_HANG = 20;

/* An earlier folder may have been edited, so it is never reused. */
static bool make_folder(Inquiry *inquiry, Error *error) {
    const Job *job = &inquiry->first.job;
    char *name = string_printf("%s@%s%s%s", trial_case(&inquiry->first),
                               record_string(job->target, "id", ""), job->library ? "+" : "",
                               record_string(job->library, "id", ""));
    for (char *c = name; (c = strpbrk(c, ":/")) != NULL;) {
        *c = '-';
    }
    inquiry->folder = string_printf("%s/%s", inquiry->parent_folder, name);
    for (unsigned number = 2; file_exists(inquiry->folder); number++) {
        free(inquiry->folder);
        inquiry->folder = string_printf("%s/%s.%u", inquiry->parent_folder, name, number);
    }
    free(name);
    return folder_make(inquiry->folder, error);
}

static bool is_system_folder(const char *folder) {
    const char *rest = folder + (string_starts_with(folder, "/usr") ? 4 : 0);
    return string_equal(rest, "/lib") || string_equal(rest, "/lib64") ||
           (string_starts_with(rest, "/lib/") && strchr(rest + 5, '/') == NULL &&
            strstr(rest, "-linux-") != NULL);
}

static void put_folder_first(json_t *variables, const char *path) {
    const char *slash = strrchr(path, '/');
    char *folder = string_printf("%.*s", slash != NULL ? (int)(slash - path) : 0, path);
    if (*folder != '\0' && !is_system_folder(folder)) {
        const char *others = record_string(variables, "LD_LIBRARY_PATH", NULL);
        record_printf(variables, "LD_LIBRARY_PATH", "%s%s%s", folder, others != NULL ? ":" : "",
                      others != NULL ? others : "");
    }
    free(folder);
}

/* The command that runs the program on a job's driver and library. */
static char *invocation_for(const Job *job) {
    json_t *variables = json_object();
    json_object_update(variables, json_object_get(job->target, "select"));
    json_object_update(variables, json_object_get(job->library, "environment"));
    json_object_update(variables, job->environment);
    put_folder_first(variables, record_string(job->library, "blas", ""));
    put_folder_first(variables, record_string(job->library, "path", ""));
    Text line = {0};
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (variables, name, value) {
        if (json_is_string(value)) {
            text_printf(&line, "%s=", name);
            text_append_shell_word(&line, json_string_value(value));
            text_append(&line, " ");
        }
    }
    text_append(&line, "./reproducer");
    json_decref(variables);
    return text_release(&line);
}

/* `prefix` makes the shell give way to the program, so that a timeout ends the program itself. */
static int run_in_folder(const Inquiry *inquiry, const char *prefix, const char *line,
                         double seconds, Text *output) {
    StringList words = {0};
    list_split(&words, "sh -c", " ");
    list_addf(&words, "%s%s", prefix, line);
    const Command command = {.arguments = &words,
                             .folder = inquiry->folder,
                             .timeout = fmax(fmin(seconds, inquiry_time_left(inquiry)), 1e-3),
                             .output = output,
                             .errors = output};
    int status = -1;
    Error error;
    if (!process_run(&command, &status, &error)) {
        text_append(output, error.message);
    }
    list_free(&words);
    return status;
}

static bool shows_the_fault(const Inquiry *inquiry, int status) {
    const char *kind = record_string(inquiry->shrunk.result, "kind", "");
    if (string_equal(kind, "hang")) {
        return status == PROCESS_TIMED_OUT && inquiry_time_left(inquiry) > 0;
    }
    const bool may_crash = string_equal(kind, "crash") || string_ends_with(kind, "overrun");
    return status == EXIT_FAULT || (may_crash && status > PROCESS_SIGNALLED);
}

static const char *file_name_of(const json_t *library) {
    const char *path = record_string(library, "path", "");
    return strrchr(path, '/') != NULL ? strrchr(path, '/') : path;
}

/* A stack that passed and that the same binary can use: another driver of the same API, another
 * make of the same library, or a switch. */
static const Experiment *good_stack(const Inquiry *inquiry) {
    const Job *own = &inquiry->first.job;
    for (size_t i = 0; i < inquiry->experiment_count; i++) {
        const Experiment *experiment = &inquiry->experiments[i];
        const Job *job = &experiment->trial.job;
        const EvidenceKind kind = experiment->evidence.kind;
        if (experiment->evidence.sighting == SIGHTING_PASSES && kind != EVIDENCE_VARIANT &&
            kind != EVIDENCE_CHECKER &&
            string_equal(record_string(job->target, "api", ""),
                         record_string(own->target, "api", "")) &&
            string_equal(file_name_of(job->library), file_name_of(own->library))) {
            return experiment;
        }
    }
    return NULL;
}

static void try_good_stack(Inquiry *inquiry, Text *remark) {
    inquiry->clears_good_stack = false;
    const Experiment *good = good_stack(inquiry);
    if (good == NULL || inquiry_time_left(inquiry) == 0) {
        return;
    }
    char *invocation = invocation_for(&good->trial.job);
    Text output = {0};
    const int status = run_in_folder(inquiry, "exec env ", invocation, SECONDS_TO_RUN, &output);
    inquiry->clears_good_stack = status == EXIT_GOOD;
    if (status != PROCESS_TIMED_OUT) {
        text_printf(remark, "; it exits %d%s where the case passes (%s)", status,
                    status == EXIT_GOOD ? "" : ", and not 0,", good->change);
    }
    text_free(&output);
    free(invocation);
}

static void try_program(Inquiry *inquiry, Text *remark) {
    Text output = {0};
    inquiry_step(inquiry, "building and running the reproducer");
    const bool built = inquiry_time_left(inquiry) > 0 &&
                       run_in_folder(inquiry, "", inquiry->command, SECONDS_TO_BUILD, &output) == 0;
    int status = -1;
    if (built) {
        const bool hangs = string_equal(record_string(inquiry->shrunk.result, "kind", ""), "hang");
        text_clear(&output);
        status = run_in_folder(inquiry, "exec env ", inquiry->invocation,
                               hangs ? SECONDS_TO_SEE_A_HANG : SECONDS_TO_RUN, &output);
        inquiry->reproduces = shows_the_fault(inquiry, status);
    }
    if (inquiry->reproduces) {
        text_printf(remark, "It was built and run, and %s",
                    status == EXIT_FAULT          ? "exits 1 on this stack"
                    : status == PROCESS_TIMED_OUT ? "hangs on this stack"
                                                  : "crashes on this stack");
        try_good_stack(inquiry, remark);
    } else if (inquiry_time_left(inquiry) == 0) {
        inquiry->cut_short = true;
        text_append(remark, "It has not been tried: the budget ran out");
    } else if (!built) {
        text_append(remark, "It does not build here, so it has not been tried; report.md has the "
                            "compiler's words");
    } else {
        text_printf(remark, "It does NOT reproduce the fault: it exits %d%s", status,
                    inquiry->first.job.plant != NULL ? ", as it must when the fault was planted"
                                                     : "");
    }
    inquiry->output = text_release(&output);
}

/* A path that ended the comment would break the program. */
static void append_comment_line(Text *source, const char *label, const char *line) {
    text_printf(source, " * %s", label);
    for (const char *c = line; *c != '\0'; c++) {
        text_append(source, c > line && c[-1] == '*' && *c == '/' ? "\\" : "");
        text_append_bytes(source, c, 1);
    }
    text_append(source, "\n");
}

static bool write_source(const Inquiry *inquiry, const Reproducer *reproducer, Error *error) {
    Text source = {0};
    text_printf(&source, "/* Reproduces %s, which assay " ASSAY_VERSION " found.\n *\n",
                trial_case(&inquiry->shrunk));
    append_comment_line(&source, "Build: ", inquiry->command);
    append_comment_line(&source, "Run:   ", inquiry->invocation);
    text_printf(&source,
                " *\n * Exits 1 on the fault, 0 on a good stack, and 2 if it could not run.\n"
                " */\n%s",
                text_string(&reproducer->source));
    char *path = string_printf("%s/%s", inquiry->folder, reproducer->file);
    const bool ok = file_write(path, source.data, source.length, error);
    free(path);
    text_free(&source);
    return ok;
}

/* Makes the program the inquiry's own, writes it, and tries it on the job's stack. */
static bool adopt(Inquiry *inquiry, Reproducer *reproducer, const Job *job, Text *remark,
                  Error *error) {
    free(inquiry->source_file);
    free(inquiry->command);
    free(inquiry->invocation);
    free(inquiry->output);
    inquiry->source_file = string_copy(reproducer->file);
    inquiry->command = string_copy(text_string(&reproducer->command));
    inquiry->invocation = invocation_for(job);
    inquiry->output = NULL;
    inquiry->reproduces = false;
    text_clear(remark);
    const bool ok = write_source(inquiry, reproducer, error);
    if (ok) {
        try_program(inquiry, remark);
    }
    return ok;
}

/* What the program that is built launches on a good stack, a line each. */
static void record_launches(const Inquiry *inquiry, const Job *good, StringList *launches) {
    const char *recorder = embedded_text("resources/reproducer/record_launches.c.in");
    char *source = string_printf("%s/recorder.c", inquiry->folder);
    char *record = string_printf("%s/launches", inquiry->folder);
    char *invocation = invocation_for(good);
    Text output = {0}, lines = {0};
    Error ignored;
    if (file_write(source, recorder, strlen(recorder), &ignored) &&
        run_in_folder(inquiry, "", "cc -std=gnu11 -shared -fPIC -o recorder.so recorder.c -ldl",
                      SECONDS_TO_BUILD, &output) == 0 &&
        run_in_folder(inquiry, "exec env LD_PRELOAD=./recorder.so LAUNCHES=launches ", invocation,
                      SECONDS_TO_RUN, &output) == EXIT_GOOD &&
        file_read(record, LARGEST_RECORD, &lines, &ignored)) {
        list_split(launches, text_string(&lines), "\n");
    }
    run_in_folder(inquiry, "", "rm -f recorder.c recorder.so launches", SECONDS_TO_RUN, &output);
    text_free(&lines);
    text_free(&output);
    free(invocation);
    free(record);
    free(source);
}

static void reproducer_free(Reproducer *reproducer) {
    text_free(&reproducer->source);
    text_free(&reproducer->command);
}

/* The driver's engineers should need no library. The first of its launches that shows the fault
 * alone takes the place of the library's program, which is kept if none does. */
static bool do_without_library(Inquiry *inquiry, Reproducer *whole, Text *remark, Error *error) {
    const Experiment *good = good_stack(inquiry);
    const Job *job = &inquiry->shrunk.job;
    if (!inquiry->reproduces || !inquiry->clears_good_stack ||
        inquiry->conclusion.layer != LAYER_DRIVER || whole->real == NULL ||
        !string_equal(record_string(job->target, "api", ""), "opencl")) {
        return true;
    }
    StringList launches = {0};
    record_launches(inquiry, &good->trial.job, &launches);
    Job bare = *job; /* borrowed */
    bare.library = NULL;
    bool ok = true, replaced = false, found = false;
    for (size_t i = 0;
         ok && !found && i < launches.count && i < MOST_LAUNCHES && inquiry_time_left(inquiry) > 0;
         i++) {
        json_t *launch = json_loads(launches.items[i], 0, NULL);
        Reproducer replay = {0};
        if (replay_print(job, launch, whole->real, &replay)) {
            ok = adopt(inquiry, &replay, &bare, remark, error);
            replaced = true;
            found = inquiry->reproduces && inquiry->clears_good_stack;
        }
        reproducer_free(&replay);
        json_decref(launch);
    }
    list_free(&launches);
    if (found) {
        text_printf(remark, ". It holds one kernel of %s, and needs no library",
                    record_string(job->library, "name", ""));
    }
    return ok && (found || !replaced || adopt(inquiry, whole, job, remark, error));
}

bool inquiry_reproduce(Inquiry *inquiry, Error *error) {
    if (!make_folder(inquiry, error)) {
        return false;
    }
    const Suite *suite = inquiry_suite(inquiry);
    Reproducer reproducer = {0};
    Error cause = {.message = "the suite has no template"};
    Text remark = {0};
    bool ok = true;
    if (suite->reproduce != NULL &&
        suite->reproduce(&inquiry->shrunk.job, inquiry->shrunk.result, &reproducer, &cause)) {
        ok = adopt(inquiry, &reproducer, &inquiry->shrunk.job, &remark, error) &&
             do_without_library(inquiry, &reproducer, &remark, error);
    } else {
        text_printf(&remark, "No stand-alone program could be written: %s", cause.message);
    }
    text_append(&remark, ".");
    inquiry->reproducer_remark = text_release(&remark);
    reproducer_free(&reproducer);
    return ok;
}
