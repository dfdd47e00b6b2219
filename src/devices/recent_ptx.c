#include "devices/recent_ptx.h"

#include "devices/backend.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT = 16 };

static struct { char *key, *ptx; } recent[KEPT];
static size_t kept;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A `#line` names the case, and so its assembler, for the compiler's messages. */
static char *key_of(const char *source, const StringList *flags) {
    Text key = {0};
    backend_join(&key, flags);
    text_append(&key, "\n");
    for (const char *line; (line = strstr(source, "\n#line ")) != NULL;
         source = strchrnul(line + 1, '\n')) {
        text_append_bytes(&key, source, (size_t)(line - source));
    }
    text_append(&key, source);
    return text_release(&key);
}

void recent_ptx_keep(const char *source, const StringList *flags, const char *ptx) {
    pthread_mutex_lock(&lock);
    const size_t oldest = kept++ % KEPT;
    free(recent[oldest].key);
    free(recent[oldest].ptx);
    recent[oldest].key = key_of(source, flags);
    recent[oldest].ptx = string_copy(ptx);
    pthread_mutex_unlock(&lock);
}

bool recent_ptx_find(const char *source, const StringList *flags, Text *ptx) {
    char *key = key_of(source, flags);
    size_t i = 0;
    pthread_mutex_lock(&lock);
    while (i < KEPT && !string_equal(recent[i].key, key)) {
        i++;
    }
    if (i < KEPT) {
        text_append(ptx, recent[i].ptx);
    }
    pthread_mutex_unlock(&lock);
    free(key);
    return i < KEPT;
}
