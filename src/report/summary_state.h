#ifndef ASSAY_REPORT_SUMMARY_STATE_H
#define ASSAY_REPORT_SUMMARY_STATE_H

/* What summary.c gathers, and summary_print.c shows. */

#include "report/summary.h"

typedef struct {
    char *name;
    uint64_t counts[STATUS_COUNT + 1];
} StatusCounts;

struct Summary {
    Catalog catalog;
    json_t *groups;       /* by place, status, kind and cause */
    json_t *skip_reasons; /* how often each was given */
    json_t *tally_index;  /* by place */
    StatusCounts *tallies;
    size_t tally_count;
    StatusCounts total;
    uint64_t impacts[IMPACT_COUNT]; /* of the findings other than Warn */
    bool show_all;
    const char *filter;
    Text key;
};

static inline uint64_t tally_total(const StatusCounts *tally) {
    uint64_t total = 0;
    for (Status status = 0; status < STATUS_COUNT; status++) {
        total += tally->counts[status];
    }
    return total;
}

#endif
