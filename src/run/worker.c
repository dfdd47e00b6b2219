#include "run/worker.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/process.h"
#include "base/record.h"
#include "suites/all.h"

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

static void send_message(json_t *message) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    char *encoded = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    if (encoded == NULL) {
        fprintf(stderr, "assay: a message cannot be encoded\n");
        _exit(EXIT_ERROR);
    }
    Text line = {0};
    text_printf(&line, "%s\n", encoded);
    pthread_mutex_lock(&lock);
    if (!file_write_all(WORKER_CHANNEL, line.data, line.length)) {
        _exit(EXIT_ERROR);
    }
    pthread_mutex_unlock(&lock);
    text_free(&line);
    free(encoded);
}

static void send_phase(const char *phase) {
    send_message(json_pack("{s:s,s:s}", "type", "phase", "phase", phase));
}

static void send_error(const Error *error) {
    const bool ours = error->kind == ERROR_USAGE || error->kind == ERROR_SYSTEM;
    send_message(json_pack("{s:s,s:o,s:b}", "type", ours ? "fatal" : "unavailable", "reason",
                           record_text(error->message), "unsupported",
                           error->kind == ERROR_UNSUPPORTED));
}

static void give_up(const char *cause) {
    send_message(json_pack("{s:s,s:o}", "type", "hindered", "reason", record_text(cause)));
    _exit(EXIT_ERROR);
}

/* The handler is gone by now, so a real fault strikes again when this returns. */
static void on_crash_signal(int number, siginfo_t *origin, void *context) {
    (void)context;
    const bool sent = origin->si_code <= 0;
    if (sent && origin->si_pid != getpid()) {
        _exit(WORKER_SIGNALLED + number);
    }
    if (sent) {
        raise(number);
    }
}

static void watch_crash_signals(void) {
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        /* A sanitizer's handler stays. */
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action = (struct sigaction){.sa_sigaction = on_crash_signal,
                                        .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND)};
            sigaction(numbers[i], &action, NULL);
        }
    }
}

static void send_found(json_t *records, bool ok, const Error *error) {
    send_message(json_pack("{s:s,s:o}", "type", "found", "records", records));
    if (!ok) {
        send_error(error);
    }
}

static void probe_stack(const json_t *request) {
    const json_t *stack = json_object_get(request, "stack");
    const DeviceApi *api = device_api_named(record_string(stack, "api", ""));
    json_t *targets = json_array();
    Error error = {0};
    send_phase("listing its devices");
    const bool ok = api->probe(stack, json_object_get(request, "options"), targets, &error);
    send_found(targets, ok, &error);
}

static void probe_library(const json_t *request) {
    const Library *library = library_named(record_string(request, "name", ""));
    json_t *record = json_object();
    Error error = {0};
    send_phase("loading");
    const bool ok = library->probe(record_string(request, "path", NULL),
                                   json_object_get(request, "options"), record, &error);
    send_found(ok ? json_pack("[O]", record) : json_array(), ok, &error);
    json_decref(record);
}

/* A worker serves one target for life. */
static Device *device_for(const Job *job) {
    static Device *device;
    if (device == NULL) {
        const DeviceApi *api = device_api_named(record_string(job->target, "api", ""));
        Error error = {0};
        send_phase(PHASE_OPENING);
        device = api->open(json_incref(job->target), json_incref(job->options), &error);
        if (device == NULL) {
            send_error(&error);
            return NULL;
        }
        device->api = api;
        device->target = job->target;
    }
    device->threads = job->threads;
    parallel_reset_float_mode();
    return device;
}

/* Drivers keep something of every kernel that they have built: PoCL 25 MB a minute, in a hunt. */
static bool has_served_its_time(void) {
    enum { SECONDS_OF_SERVICE = 120 };
    static double first_job;
    first_job = first_job > 0 ? first_job : clock_seconds();
    return clock_seconds() - first_job > SECONDS_OF_SERVICE;
}

/* Returns whether the worker is fit for another job. */
static bool execute(const json_t *request) {
    Job job = job_from_json(json_object_get(request, "job"));
    Harness harness = {
        .job = &job,
        .library = library_named(record_string(job.library, "name", "")),
        .open = device_for,
        .send = send_message,
        .plant_random = random_for("plant", job.plant_seed),
    };
    const Suite *suite = suite_of(job.cases.items[0]);
    if (suite->opens_device || harness_open_device(&harness)) {
        suite->run(&harness);
    }
    const bool fit =
        harness.device != NULL && !harness.retiring && job.plant == NULL && !has_served_its_time();
    job_free(&job);
    return fit;
}

/* Compilers take and return megabytes for every kernel, and fresh pages are dear in a virtual
 * machine. */
static void keep_freed_memory(void) {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_TOP_PAD, 8 << 20);
}

int worker_main(void) {
    struct stat channel;
    FILE *requests = fstat(WORKER_CHANNEL, &channel) == 0 && S_ISSOCK(channel.st_mode)
                         ? fdopen(WORKER_CHANNEL, "r")
                         : NULL;
    if (requests == NULL) {
        fprintf(stderr, "assay: " WORKER_ARGUMENT " is for assay's own use\n");
        return EXIT_ERROR;
    }
    prctl(PR_SET_NAME, "assay-worker");
    fcntl(WORKER_CHANNEL, F_SETFD, FD_CLOEXEC);
    setvbuf(stdout, NULL, _IONBF, 0); /* a driver's last words must outlive its crash */
    folder_of_run();
    keep_freed_memory();
    watch_crash_signals();
    process_on_hindrance(give_up);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, requests) > 0) {
        json_t *request = json_loads(line, 0, NULL);
        const char *type = record_string(request, "type", "");
        bool fit = false;
        if (string_equal(type, "probe-stack")) {
            probe_stack(request);
            fit = true;
        } else if (string_equal(type, "probe-library")) {
            probe_library(request);
        } else if (string_equal(type, "job")) {
            fit = execute(request);
        }
        json_decref(request);
        send_message(json_pack("{s:s,s:b}", "type", "done", "fit", fit));
    }
    free(line);
    return EXIT_CLEAN;
}
