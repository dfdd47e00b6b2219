#ifndef ASSAY_REPORT_SUMMARY_H
#define ASSAY_REPORT_SUMMARY_H

/* What a person reads after a run: failures grouped by likely cause, then the counts. */

#include "base/status.h"
#include "results/catalog.h"
#include "results/impact.h"

#include <stdio.h>

enum { SUMMARY_WIDTH = 80 }; /* columns */

typedef struct Summary Summary;

Summary *summary_new(void);
/* Takes note of a record of any type, in the order of the results file. */
void summary_add(Summary *summary, json_t *record);
void summary_print(const Summary *summary, FILE *stream, bool colour);
/* Findings of less impact than `least` do not count. */
ExitStatus summary_exit_status(const Summary *summary, bool strict, Impact least);
void summary_set_missing(Summary *summary, uint64_t planned_without_result);
bool summary_has_cause(const Summary *summary, const char *cause);
/* A new array with the leading result of each group of failures. */
json_t *summary_leaders(const Summary *summary);
/* Whether the record of such a result would add anything. If not, counting it is enough. */
bool summary_wants(const Summary *summary, Status status);
void summary_count(Summary *summary, const char *target, const char *library, Status status,
                   const char *skip_reason);
/* The run, targets and libraries that it has been given. */
const Catalog *summary_catalog(const Summary *summary);
/* Prints every group in full, however many there are. */
void summary_show_all(Summary *summary);
/* A new array of all groups, what is new first, and then by impact. Each has its "leader", the
 * "count" of its results, its "places", the first names of the "others", and its "rank" from 0. */
json_t *summary_groups(const Summary *summary);
json_t *summary_group_of(const Summary *summary, const json_t *result); /* NULL if it has none */
bool summary_group_matters(const json_t *group); /* a new failure, of more than low impact */
/* The answer in a few sentences: what is left out, and how many causes are new and known. */
void summary_headline(const Summary *summary, StringList *lines);
void summary_set_filter(Summary *summary, const char *sentence); /* which must outlast it */

static inline bool result_is_known(const json_t *result) {
    return json_object_get(result, "known_issue") != NULL;
}

void summary_free(Summary *summary);

#endif
