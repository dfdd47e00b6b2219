#ifndef ASSAY_SUITES_CHIP_SUITE_H
#define ASSAY_SUITES_CHIP_SUITE_H

/* Looks for a failing chip: the same work on every multiprocessor. See docs/check.md. */

#include "harness/suite.h"

extern const Suite chip_suite;

#endif
