#ifndef ASSAY_ELEMENTWISE_SWEEP_STATE_H
#define ASSAY_ELEMENTWISE_SWEEP_STATE_H

/* The parts of one sweep.
 *
 * Inputs are swept in blocks, and each block has a slot. An item is `width` slots in a row: lane l
 * of its work-items takes the inputs of its slot l. A lane thus meets operands of other sizes in
 * the lanes beside it, and still has its results in order. */

#include "elementwise/screen/screen.h"
#include "elementwise/sweep/sweep.h"

#define SWEEP_KERNEL_NAME "sweep_%zu" /* by the case's entry in its program */
/* The index that a planted fault spoils: no special value, and no edge of a block. */
#define PLANTED_INDEX UINT32_C(0x3f9e0653)

/* What one thread judges with. */
typedef struct {
    Tally tally;
    void *expected;
    ScreenDetail detail;
    uint16_t open[SCREEN_BLOCK];
    uint16_t spare[SCREEN_BLOCK];
} JudgeScratch;

typedef struct {
    CompiledCase *compiled;
    const Operation *operation;
    Device *device;
    Kernel *kernel;
    uint32_t threads;
    Simd simd;
    ScreenTable table;

    uint32_t *blocks;  /* of each slot; the last item is filled up with repeats */
    size_t slot_count; /* without those */
    size_t item_count;
    ScreenSummary *summaries; /* of each slot */
    ScreenList *lists;        /* of each slot, from a device; or NULL */
    bool *counted;            /* whether each slot is in a tally yet */
    JudgeScratch *scratches;  /* one for each thread */
    bool out_of_time;
} Sweep;

/* Item numbers. Start from {0}. */
typedef struct {
    uint32_t *numbers;
    size_t count;
} Items;

/* plan.c */

/* Fills the runs that --range leaves of the table's operand, and returns how many: at most two. */
size_t plan_runs(const CompiledCase *compiled, IndexRun *runs);
/* Gives a slot to each block that holds an input of the sweep. */
void plan_slots(Sweep *sweep, const IndexRun *runs, size_t run_count);
/* The items that have a slot whose mark is `wanted`; all of them if `marks` is NULL. */
Items plan_items(const Sweep *sweep, const bool *marks, bool wanted);
/* The slots of some items lie in a row: which is the one at a place in that row. */
size_t plan_slot(const Sweep *sweep, const Items *items, size_t place);
/* The operands of every lane of the work-item that a slot's input is in. Returns its lane. */
uint32_t plan_work_item(const Sweep *sweep, size_t slot, uint32_t offset, uint64_t *rows);

/* kernel.c */

/* Device memory for the results of some items. */
typedef struct {
    Buffer blocks; /* of the slots of all the items that will pass through it */
    Buffer results;
    size_t capacity; /* in items */
    size_t starts[SCREEN_RESULTS];
    size_t scratch_start;
} Stage;

/* Takes about `bytes` of memory, or what one item needs. Close it either way. */
bool stage_open(const Sweep *sweep, const Items *items, size_t bytes, Stage *stage, Error *error);
void stage_close(const Sweep *sweep, Stage *stage);
/* Enqueues the poison and the code under test for `count` of those items, from the `first`. */
bool stage_run(const Sweep *sweep, const Stage *stage, size_t first, size_t count, Error *error);
/* The results of the stage's slot, in a copy of its memory. */
ScreenBlock stage_block(const Sweep *sweep, const Stage *stage, const uint8_t *copy, size_t slot,
                        uint32_t block);

/* host_pass.c */

typedef void SlotVisitor(Sweep *sweep, size_t slot, const ScreenBlock *block, JudgeScratch *scratch,
                         void *context);

/* Runs the items and visits each of their slots, on all threads, while the next ones run. */
bool host_visit(Sweep *sweep, const Items *items, SlotVisitor *visit, void *context, Error *error);
/* Moves the progress bar, and says whether --budget allows more. */
bool sweep_goes_on(Sweep *sweep, size_t items_done, size_t items);

/* count.c */

Verdict slot_verdict(const Sweep *sweep, JudgeScratch *scratch, size_t slot, uint32_t offset,
                     const uint64_t *results);
/* Lets a result compete for the worst cases, without counting it. */
Verdict slot_offer(const Sweep *sweep, JudgeScratch *scratch, size_t slot, uint32_t offset,
                   const uint64_t *results);
void block_results(const Sweep *sweep, const ScreenBlock *block, uint32_t offset,
                   uint64_t *results);
/* Whether a slot's list has all of its open inputs, and is needed for them. */
bool count_needs_list(const Sweep *sweep, size_t slot);
/* Counts a slot from its summary and its list. False if that is not enough, and nothing is counted.
 */
bool count_summary(Sweep *sweep, JudgeScratch *scratch, size_t slot);
/* Counts a slot from its results, unless it is counted already. `context` is NULL, or points to an
 * atomic_size_t that counts the slots whose results are not those of their earlier summary. */
SlotVisitor count_block;

/* worst.c */

/* Has the judge measure the largest error of each range, and all that may be the largest of all. */
bool worst_confirm(Sweep *sweep, Error *error);

/* A block that may hold the largest error. */
typedef struct {
    double most_error;
    uint32_t block;
    uint32_t slot;
} Candidate;

void candidates_sort(Candidate *candidates, size_t count); /* the likeliest first */
/* Has the judge measure the result with a slot's largest error. */
void worst_offer_witness(Sweep *sweep, size_t slot, uint32_t thread);

/* furthest.c */

/* The same for the absolute and the relative error, where the operation reports them. */
bool furthest_confirm(Sweep *sweep, Error *error);

/* audit.c */

/* Some items drawn at random. */
Items audit_items(const Sweep *sweep);
/* Holds the screen to the judge on a sample of them. `distrust` is set if they disagree. */
bool audit_table(Sweep *sweep, const Items *items, Error *distrust, Error *error);
/* Whether two screens can have made these of the same results. */
bool audit_summaries_agree(const ScreenSummary *left, const ScreenSummary *right);

/* device_pass.c */

/* Fills every summary. If it cannot be trusted, or cannot run, `distrust` says why. */
bool device_pass_run(Sweep *sweep, const Items *audited, Error *distrust, Error *error);

/* device_screen.c */

enum { DEVICE_SCREEN_LANES = 128 };

/* The screen's kernel takes these. */
enum {
    SCREEN_TABLE,
    SCREEN_BLOCKS,
    SCREEN_OUTPUTS,
    SCREEN_RECORDS,
    SCREEN_LISTS,
    SCREEN_MODELS_START,
    SCREEN_FIRST_SLOT,
    SCREEN_SECOND_START,
    SCREEN_PARAMETER_COUNT,
};

/* Each decides all that the one before it does, and takes longer to compile and to run. */
typedef enum {
    SCREEN_COARSE,
    SCREEN_OF_ONE_F32,
    SCREEN_OF_CURVES,
    SCREEN_OF_FORMULAS,
    SCREEN_SCOPE_COUNT,
} ScreenScope;

/* The smallest that decides all that the models can. */
ScreenScope device_screen_scope(const Operation *operation, bool formulas);
/* The one that a sweep is likely to need, before its table is known. */
ScreenScope device_screen_first_scope(const Operation *operation);
/* Of what it writes for each block. */
size_t device_screen_record_size(ScreenScope scope);
void device_screen_start(Device *device, ScreenScope scope);
/* Waits for it. It lasts as long as the worker. */
Kernel *device_screen_kernel(Device *device, ScreenScope scope, Error *error);

#endif
