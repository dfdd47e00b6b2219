#ifndef ASSAY_RUN_SELECTION_H
#define ASSAY_RUN_SELECTION_H

/* From patterns to canonical case names. */

#include "harness/job.h"

typedef struct {
    Tier tier;
    const StringList *patterns; /* with none and no case list, the whole tier */
    const json_t *caselists;    /* paths, or NULL */
    const json_t *excludes;     /* patterns, or NULL */
    const StringList *suites;   /* if not NULL, "the whole tier" means these suites */
    const char *build;          /* tokens to add to each name, or NULL */
    uint64_t shard;             /* from 1; 0 for all */
    uint64_t shard_count;
} Selection;

/* Appends each selected name once. A pattern that matches nothing is ERROR_USAGE. */
bool selection_cases(const Selection *selection, StringList *cases, Error *error);

/* Appends a name with the build tokens, unless it cannot take them. */
void selection_add(const Selection *selection, const char *name, StringList *cases);

/* Whether a case belongs to shard M of N. It depends on the name alone. */
bool selection_in_shard(const char *name, uint64_t shard, uint64_t shard_count);
/* Whether the patterns cover a name that no tier lists. */
bool selection_covers(const Selection *selection, const char *name);

#endif
