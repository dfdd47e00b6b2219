#ifndef ASSAY_SUITES_PROGRAM_SUITE_H
#define ASSAY_SUITES_PROGRAM_SUITE_H

/* Generated programs, which find a compiler's faults where operations meet. docs/program.md has the
 * method. Job.inputs and "recheck" hold "edits" (see edits.h), and "shrink" to go on from them. */

#include "harness/suite.h"

extern const Suite program_suite;

enum { PROGRAMS_TO_A_COMPILE = 256 };

void program_run(Harness *harness);
/* Those that lead to the program that a result is about; NULL for none. */
const json_t *program_edits(const Job *job, const json_t *result);
void program_vary(const Job *job, const json_t *result, VariantList *variants);
void program_shrink(const Job *job, const json_t *result, VariantList *simpler);
bool program_reproduce(const Job *job, const json_t *result, Reproducer *reproducer, Error *error);
bool program_show(const Job *job, Showing *showing, Error *error);

#endif
