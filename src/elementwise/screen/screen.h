#ifndef ASSAY_ELEMENTWISE_SCREEN_SCREEN_H
#define ASSAY_ELEMENTWISE_SCREEN_SCREEN_H

/* Judges results in bulk, with a table of models that was checked against the operation's own
 * judge. docs/screen.md gives the method, and src/elementwise/screen/kernel/ the arithmetic.
 *
 * An input's index is its operands' bits side by side, the first operand highest. */

#include "elementwise/operation.h"

#include "elementwise/screen/kernel/types.h"

/* Inputs from `first` to `last`, both included. */
typedef struct {
    uint32_t first;
    uint32_t last;
} IndexRun;

typedef struct {
    ScreenHeader header;
    ScreenSegment *segments;
    ScreenModel *models;
    size_t model_count;
    uint64_t unknown; /* inputs that no model covers */
} ScreenTable;

/* How many bits an index has; over 32, there is no table. */
uint32_t screen_index_bits(const Operation *operation);
void screen_operands(const Operation *operation, uint32_t index, uint64_t *operands);
ScreenType screen_type_of(NumberType type);

/* Covers `runs`, which are in order. With several operands they are runs of the last 16 bits of the
 * index, and hold in every block. The operation has at most SCREEN_RESULTS results. */
void screen_table_build(const Operation *operation, const IndexRun *runs, size_t run_count,
                        uint32_t threads, ScreenTable *table);
void screen_table_free(ScreenTable *table);
/* NULL outside the table's runs. */
const ScreenSegment *screen_segment_at(const ScreenTable *table, uint32_t index);

/* The results of one block: SCREEN_BLOCK of each. */
typedef struct {
    uint32_t block;
    const void *results[SCREEN_RESULTS];
} ScreenBlock;

enum { GRADE_NONE = GRADE_COUNT }; /* outside the table, or not judged */

typedef struct {
    bool open_findings; /* set by the caller: grade as open what would be bad or suspect */
    uint8_t grades[SCREEN_BLOCK];
    double most_errors[SCREEN_BLOCK];
} ScreenDetail;

typedef enum { SIMD_PORTABLE, SIMD_AVX2, SIMD_AVX512, SIMD_COUNT } Simd;

/* The widest that this processor has. */
Simd screen_simd(void);
/* `detail` may be NULL. */
void screen_block(Simd simd, const ScreenTable *table, const ScreenBlock *block,
                  ScreenSummary *summary, ScreenDetail *detail);

/* Whether the coarse screen can clear results under this model. */
bool coarse_suits(const ScreenModel *model);
/* The summary that screen_block() would give, if the record shows every result to be good. If not,
 * all are open. Returns false if the record cannot be that of the block. */
bool coarse_summary(const ScreenTable *table, uint32_t block, const CoarseRecord *record,
                    ScreenSummary *summary);

/* Bounds on the magnitude of a model's value at the f32 inputs of a run. */
void screen_model_sizes(const ScreenModel *model, IndexRun run, double *least, double *most);

/* One input at a time, for fitting. */
double screen_model_value(const ScreenModel *model, NumberType operand, uint32_t index);
/* Returns the grade, and the least and the most that the error can be, or -1. */
int screen_grade(const ScreenModel *model, NumberType operand, NumberType type, uint32_t index,
                 uint64_t result, double *least, double *most);
uint64_t screen_even_steps_pattern(const ScreenEvenSteps *even_steps, NumberType type,
                                   uint32_t offset);
int32_t screen_even_steps_place(const ScreenEvenSteps *even_steps, uint32_t offset);

#endif
