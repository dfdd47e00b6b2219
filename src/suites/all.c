#include "suites/all.h"

#include "base/suggest.h"
#include "suites/atomic/suite.h"
#include "suites/blas/suite.h"
#include "suites/chip/suite.h"
#include "suites/collective/suite.h"
#include "suites/convert/conversion.h"
#include "suites/fft/suite.h"
#include "suites/int/suite.h"
#include "suites/math/suite.h"
#include "suites/mma/suite.h"
#include "suites/program/suite.h"
#include "suites/solver/suite.h"

#include <stdlib.h>
#include <string.h>

const Suite *const suites[] = {
    &math_suite, &convert_suite, &int_suite, &atomic_suite, &collective_suite, &program_suite,
    &mma_suite,  &chip_suite,    &fft_suite, &solver_suite, &blas_suite,       NULL,
};

const Suite *suite_of(const char *name) {
    const size_t length = strcspn(name, ".");
    for (const Suite *const *suite = suites; *suite != NULL; suite++) {
        if (strlen((*suite)->name) == length && strncmp((*suite)->name, name, length) == 0) {
            return *suite;
        }
    }
    return NULL;
}

bool suite_canonical(const char *name, Text *canonical, Error *error) {
    const Suite *suite = suite_of(name);
    if (suite != NULL) {
        return suite->canonical(name, canonical, error);
    }
    StringList names = {0};
    for (const Suite *const *known = suites; *known != NULL; known++) {
        list_add(&names, (*known)->name);
    }
    char *typed = string_printf("%.*s", (int)strcspn(name, "."), name);
    suggest_unknown(error, "suite", typed, &names);
    free(typed);
    list_free(&names);
    return false;
}
