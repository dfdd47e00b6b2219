#ifndef ASSAY_REPORT_GAPS_H
#define ASSAY_REPORT_GAPS_H

#include "report/store.h"

typedef enum {
    GAPS_UNFORESEEN, /* for a report, whose headline counts what --budget left out */
    GAPS_OF_PART,    /* that too */
    GAPS_OF_WHOLE,   /* and a lone shard or rank lacks the others */
} GapScope;

/* Adds a sentence for each part that a run lacks: a rank or shard, the end of one, a device that
 * other nodes have, planned cases. */
void gaps_find(const Store *store, GapScope scope, StringList *gaps);
/* Prints each as a line that starts "Missing". */
void gaps_print(const StringList *gaps, FILE *stream, bool colour);
/* Says on standard error what the run at `path` lacks, if anything. */
void gaps_warn(const Store *store, const char *path);

#endif
