#ifndef ASSAY_REPORT_DIFF_H
#define ASSAY_REPORT_DIFF_H

/* What changed from one run to another. It goes by what the cases did, not by what was expected. */

#include "report/document.h"
#include "report/store.h"

typedef enum {
    CHANGE_BROKE,       /* a failure now, or a graver one */
    CHANGE_LOST,        /* it passed, and is skipped or missing now */
    CHANGE_WORSE,       /* it still fails, by more */
    CHANGE_WARNS,       /* it passed, and is a Warn now */
    CHANGE_NEW_FAILURE, /* it fails, and was not in the first run */
    CHANGE_FIXED,
    CHANGE_OTHER_FAILURE, /* it still fails, in a milder way */
    CHANGE_DROPPED,       /* it failed, and is skipped or missing now */
    CHANGE_LEFT_OUT,      /* by --budget */
    CHANGE_MODEL,         /* of how it rounds */
    CHANGE_GREW,          /* its error, within the limit */
    CHANGE_SHRANK,
    CHANGE_OUTPUTS, /* other bits, and nothing more */
    CHANGE_ADDED,
    CHANGE_NONE,
    CHANGE_KINDS,
} ChangeKind;

typedef struct {
    const Row *before; /* NULL where the run has no such result */
    const Row *after;
    ChangeKind kind;
} Change;

typedef struct {
    Store *before;
    Store *after;
    json_t *targets; /* ids before to ids after */
    json_t *libraries;
    bool same_inputs; /* else errors and outputs are not compared */
    Change *changes;  /* without CHANGE_NONE */
    size_t change_count;
    size_t counts[CHANGE_KINDS];
} Diff;

Diff diff_compare(Store *before, Store *after);
bool change_is_regression(ChangeKind kind, bool strict);
size_t diff_regressions(const Diff *diff, bool strict);
void diff_free(Diff *diff);

typedef struct {
    DocumentFormat format;
    bool all; /* every case, not the first of each kind */
    bool strict;
} DiffStyle;

bool diff_print(const Diff *diff, DiffStyle style, FILE *stream, Error *error);
/* One object a line: each change of a version, each changed case, and then the counts. */
bool diff_print_json(const Diff *diff, bool strict, FILE *stream, Error *error);

#endif
