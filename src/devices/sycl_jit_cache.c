#include "devices/sycl_jit_cache.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/random.h"
#include "devices/compile_cache.h"

#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { SECONDS_TO_SEAL = 10, OPEN_FOLDERS = 16 };

/* Sums, so that the order of loading does not matter. */
static int add_library(struct dl_phdr_info *library, size_t size, void *sum) {
    (void)size;
    struct stat status;
    if (strstr(library->dlpi_name, "/assay/sycl/") == NULL &&
        stat(library->dlpi_name, &status) == 0) {
        *(uint64_t *)sum +=
            random_mix(random_hash(library->dlpi_name) ^ random_mix((uint64_t)status.st_mtime) ^
                       (uint64_t)status.st_size);
    }
    return 0;
}

/* Changes when a driver is rebuilt, or one of its switches is set. */
static uint64_t stack_fingerprint(void) {
    static const char *const switches[] = {"CL_", "POCL_", "IGC_", "SYCL_", "RUSTICL_", "NEO"};
    uint64_t sum = 0;
    dl_iterate_phdr(add_library, &sum);
    for (char **variable = environ; *variable != NULL; variable++) {
        for (size_t i = 0; i < COUNT_OF(switches); i++) {
            sum += string_starts_with(*variable, switches[i]) ? random_hash(*variable) : 0;
        }
    }
    return sum;
}

static char *sibling(const char *binary, const char *suffix) {
    return string_printf("%.*s%s", (int)(strlen(binary) - strlen(".bin")), binary, suffix);
}

static void remove_sibling(const char *binary, const char *suffix) {
    char *path = sibling(binary, suffix);
    unlink(path);
    free(path);
}

static int verify(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)walk;
    if (kind != FTW_F || !string_ends_with(path, ".bin")) {
        return 0;
    }
    char *receipt = sibling(path, ".sum");
    const time_t age = time(NULL) - status->st_mtime;
    const bool another_worker_will_seal = !file_exists(receipt) && age < SECONDS_TO_SEAL;
    if (!another_worker_will_seal && !receipt_holds(path, receipt, 0)) {
        unlink(path);
        remove_sibling(path, ".src");
        unlink(receipt);
    }
    free(receipt);
    return 0;
}

static int seal(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)walk;
    if (kind != FTW_F || !string_ends_with(path, ".bin")) {
        return 0;
    }
    char *receipt = sibling(path, ".sum");
    char *being_written = sibling(path, ".lock");
    Error ignored; /* a binary with no receipt is only built again */
    if (!file_exists(receipt) && !file_exists(being_written)) {
        receipt_write(path, receipt, 0, &ignored);
    }
    free(being_written);
    free(receipt);
    return 0;
}

char *sycl_jit_cache_open(void) {
    if (getenv("SYCL_CACHE_PERSISTENT") != NULL) {
        return NULL;
    }
    Error ignored;
    char *name = string_printf("sycl/%016" PRIx64 ".jit", stack_fingerprint());
    char *folder = folder_cache(name, &ignored);
    free(name);
    if (folder != NULL) {
        utimensat(AT_FDCWD, folder, NULL, 0);
        nftw(folder, verify, OPEN_FOLDERS, FTW_PHYS);
        setenv("SYCL_CACHE_PERSISTENT", "1", true);
        setenv("SYCL_CACHE_DIR", folder, true);
    }
    return folder;
}

void sycl_jit_cache_seal(const char *folder) {
    nftw(folder, seal, OPEN_FOLDERS, FTW_PHYS);
}
