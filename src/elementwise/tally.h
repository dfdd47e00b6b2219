#ifndef ASSAY_ELEMENTWISE_TALLY_H
#define ASSAY_ELEMENTWISE_TALLY_H

/* What is known of a case after some of its inputs. Tallies merge, and the outcome depends neither
 * on the order of the inputs nor on how they were shared out. */

#include "elementwise/operation.h"
#include "results/impact.h"

enum { TALLY_BINS = 16, TALLY_RANGES = 44, TALLY_KINDS = 8 };

/* One judged lane, with the other lanes of its work-item. */
typedef struct {
    uint64_t operands[LANES_MAX * OPERANDS_MAX]; /* a row for each lane */
    uint32_t lane;
    uint64_t results[RESULTS_MAX];
    Verdict verdict;
} Sample;

/* The bad, or the suspect, outcomes of one kind. */
typedef struct {
    uint64_t count;
    Sample worst;
} KindCount;

/* Start from {0}. A screen that clears inputs in bulk adds to `inputs`, `digest`, `histogram` and
 * `ranges` itself, and passes its candidates for the worst case to tally_offer(). */
typedef struct {
    uint64_t inputs; /* judged, bad and suspect ones included */
    uint64_t unjudged;
    uint64_t digest; /* the sum of a hash of each judged input and its results */
    bool exhaustive;
    uint64_t histogram[TALLY_BINS];
    struct {
        bool seen;
        double max_ulp;
    } ranges[TALLY_RANGES];
    /* For each outcome, a bit for each range and each bin in which a finite error had it. */
    uint64_t ranges_with[OUTCOME_BAD + 1];
    uint64_t bins_with[OUTCOME_BAD + 1];
    Impact ordinary; /* the greatest of the failures on ordinary numbers; low if there is none */
    bool has_largest;
    Sample largest; /* the largest finite error; among equals, the lowest bit patterns */
    Sample furthest[DISTANCE_COUNT]; /* likewise, under `measures_distances` */
    uint32_t kind_count;
    KindCount kinds[TALLY_KINDS];
} Tally;

/* Bin 0 is up to 0.5 ULP, bin i up to 2^(i-1) with the edge included, and the last has the rest. */
uint32_t tally_bin_of(double ulp);
/* A range is a run of whole binades of one sign; `bits` is a first operand. */
uint32_t tally_range_of(NumberType type, uint64_t bits);
void tally_note_range(Tally *tally, uint32_t range, double ulp);

/* Counts one lane. `item` has the work-item's operands, operation->width rows of them, and
 * `results` has this lane's. */
void tally_add(Tally *tally, const Operation *operation, const uint64_t *item, uint32_t lane,
               const uint64_t *results, const Verdict *verdict);
/* The same for a lane that is counted elsewhere: it only competes for the worst cases. */
void tally_offer(Tally *tally, const Operation *operation, const uint64_t *item, uint32_t lane,
                 const uint64_t *results, const Verdict *verdict);
/* Adds to the count of the verdict's outcome and kind, for bad or suspect lanes counted in bulk. At
 * least one of them must be offered or added as well. */
void tally_count_findings(Tally *tally, const Verdict *verdict, uint64_t count);
void tally_merge(Tally *tally, const Operation *operation, const Tally *other);

uint64_t tally_count(const Tally *tally, Outcome outcome); /* bad or suspect */
/* The worst failure, else the worst suspect, else the largest error, else NULL. */
const Sample *tally_worst(const Tally *tally, const Operation *operation);

/* Sets the status and every key that docs/results.md gives to a math, convert or int result. */
void tally_report(const Tally *tally, const Operation *operation, json_t *result);

#endif
