#include "exact/arb_api.h"

#include "base/dynlib.h"
#include "base/memory.h"

#include <pthread.h>

ArbApi arb;

static void (*free_caches)(void);
static pthread_key_t thread_key;
static Error load_error;

static void leave_thread(void *unused) {
    (void)unused;
    free_caches();
}

static void load(void) {
#define BIND(name) {"arb_" #name, (void *)&arb.name, false},
    const Symbol symbols[] = {{"flint_cleanup", (void *)&free_caches, false},
                              {"arb_union", (void *)&arb.hull, false},
                              EACH_ARB_FUNCTION(BIND)};
#undef BIND
    Error error = {0};
    void *library = dynlib_open(ASSAY_ARB_LIBRARY, &error);
    if (library == NULL || !dynlib_bind(library, symbols, COUNT_OF(symbols), &error)) {
        error_set(&load_error, ERROR_SYSTEM, "a formula needs the Arb library: %s", error.message);
    }
    pthread_key_create(&thread_key, leave_thread);
}

bool arb_api_load(Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (load_error.kind != ERROR_NONE) {
        *error = load_error;
    }
    return load_error.kind == ERROR_NONE;
}

void arb_api_enter_thread(void) {
    pthread_setspecific(thread_key, &arb);
}
