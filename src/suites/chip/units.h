#ifndef ASSAY_SUITES_CHIP_UNITS_H
#define ASSAY_SUITES_CHIP_UNITS_H

/* Work with a known answer for each kind of unit in a multiprocessor. Every work-group does the
 * same: each work-item takes a seed through many rounds, and folds every result into its answer. */

#include "harness/harness.h"

typedef enum {
    CHIP_INT,
    CHIP_F32,
    CHIP_F64,
    CHIP_SPECIAL,
    CHIP_SHARED,
    CHIP_GLOBAL,
    CHIP_UNIT_COUNT,
} ChipUnit;

enum { CHIP_GROUP_MAX = 256 };
enum { CHIP_SEEDS, CHIP_ANSWERS, CHIP_PLACES, CHIP_SCRATCH, CHIP_VICTIM, CHIP_ARGUMENTS };

extern const Parameter chip_parameters[CHIP_ARGUMENTS];

typedef struct {
    ChipUnit unit;
    Dialect dialect;
    uint32_t group_size, groups, rounds;
    uint32_t cells;   /* words of memory that each group writes and reads back */
    bool knows_place; /* or else a place is a work-group's number */
    bool planted;     /* the place that the argument `victim` names gets one bit wrong */
    uint64_t seeds[CHIP_GROUP_MAX], right[CHIP_GROUP_MAX];
} ChipWork;

bool chip_unit_parse(const char *name, ChipUnit *unit, Error *error);
void chip_unit_print(ChipUnit unit, Text *name);

/* ERROR_UNSUPPORTED if the target lacks the unit. */
bool chip_work_make(const char *name, const Job *job, ChipWork *work, Error *error);
/* Special functions are approximate, so their sum need only be near. */
bool chip_answer_is_right(const ChipWork *work, size_t item, uint64_t answer);

typedef struct {
    Text prelude, body;
    LocalArray local;
    KernelSource source;
} ChipKernel;

void chip_kernel_make(const ChipWork *work, ChipKernel *kernel);
void chip_print_program(const ChipWork *work, Text *source);
void chip_kernel_free(ChipKernel *kernel);

#endif
