#ifndef ASSAY_CLI_STORED_H
#define ASSAY_CLI_STORED_H

/* What `merge` and `report` share: from operands and options to weighed results. */

#include "cli/commands.h"
#include "report/store.h"
#include "results/impact.h"

typedef struct {
    Store store;
    Expectations expectations;
    Impact fail_on;
    json_t *outliers; /* once stored_print() has found them */
} Stored;

/* `stored` starts from {0}; free it whatever this returns. */
bool stored_open(Stored *stored, const Call *call, Error *error);
/* Prints findings, counts, gaps and outliers, and returns the status that they amount to. With
 * `whole`, the results are meant to be all of a run. */
ExitStatus stored_print(Stored *stored, bool whole, bool all, Error *error);
void stored_free(Stored *stored);

#endif
