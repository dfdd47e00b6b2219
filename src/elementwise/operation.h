#ifndef ASSAY_ELEMENTWISE_OPERATION_H
#define ASSAY_ELEMENTWISE_OPERATION_H

/* The math, convert and int suites share one engine. Each turns a case name into an Operation: a
 * function from a few numbers to a few numbers, with its spelling, its hard inputs and its judge.
 * The engine does the rest: kernels, lanes, literals, batches, sweeps, tallies and triage. */

#include "base/number.h"
#include "harness/suite.h"

#include <mpfr.h>

enum { OPERANDS_MAX = 12, RESULTS_MAX = 4, LANES_MAX = 16 };

/* Rows of operand bit patterns, `operand_count` to a row. */
typedef struct {
    uint64_t *bits;
    size_t rows;
    size_t capacity;
    uint32_t operand_count;
} InputRows;

void input_rows_add(InputRows *inputs, const uint64_t *row);

typedef enum {
    OUTCOME_UNJUDGED, /* the language leaves this input undefined */
    OUTCOME_GOOD,
    OUTCOME_SUSPECT, /* allowed, but gross or past an advisory bound: Warn */
    OUTCOME_BAD,
} Outcome;

typedef enum { DISTANCE_ABSOLUTE, DISTANCE_RELATIVE, DISTANCE_COUNT } Distance;

typedef struct {
    Outcome outcome;
    double ulp;   /* the largest error from the exact value; NaN if no result has a finite one */
    double limit; /* in ULP, at this input; NaN where there is none */
    double distances[DISTANCE_COUNT]; /* beside a finite `ulp`, under `measures_distances` */
    uint32_t result;                  /* which of the results `ulp` and the outcome are about */
    uint64_t want[RESULTS_MAX];       /* correctly rounded */
    /* For a bad or suspect outcome; the strings last as long as the Operation. */
    const char *kind;         /* "accuracy", "special-value", "zero-sign", "wrong-value" */
    const Citation *citation; /* may be NULL for a suspect one */
    bool open;                /* a suspect one at an input for which no value at all is promised */
    const char *reason;       /* "limit 16 ULP" */
    double severity;          /* if not 0, it ranks findings in place of `ulp` */
} Verdict;

/* What a contract allows on a whole run of inputs, in a form that a screen can apply. A result
 * within any one of these of the exact value is good. */
typedef struct {
    double ulp;        /* INFINITY where the error is only measured */
    double absolute;   /* 0 for none */
    double relative;   /* 0 for none */
    bool from_rounded; /* `ulp` counts whole steps from the correctly rounded value, as CUDA's do */
    bool flush_operands; /* a subnormal operand may count as zero */
    bool flush_results;  /* a subnormal result may be zero */
    /* Past all of these a result is bad; between the two sets only `judge` can tell. For a plain
     * limit the sets are equal. `bad_ulp` is INFINITY where no value is bad. */
    double bad_ulp;
    double bad_absolute;
    double bad_relative;
    bool varies;         /* the bound changes over the run, so a shorter run has a sharper one */
    bool unjudged;       /* the whole run is undefined */
    mpfr_rnd_t rounding; /* of the correctly rounded value */
} Allowance;

typedef struct Operation Operation;

/* All but `release` may be called from many threads at once. */
typedef struct {
    /* Appends statements that set r0, r1, ... from x0, x1, ..., which the engine has declared with
     * the dialect's types at the operation's width (an array, where there is no such vector).
     * Helper functions go to `helpers`, which is
     * empty on entry; operations that share a program and print the same helpers share one copy. */
    void (*print)(const Operation *operation, Dialect dialect, Text *helpers, Text *statements);
    /* The inputs that are hard for this function. The engine adds special values and their cross
     * products, binade edges and the seeded sample. */
    void (*hard_inputs)(const Operation *operation, Tier tier, Random *random, InputRows *inputs);
    /* Optional: rows that a `.const` case must have. It has room for few others. */
    void (*literal_inputs)(const Operation *operation, Tier tier, Random *random,
                           InputRows *inputs);

    /* Optional: folds a row that the engine made into the operands worth trying, such as the
     * orders of a Bessel function that end in reasonable time. */
    void (*confine)(const Operation *operation, uint64_t *row);

    /* Judging has two steps, so that the costly one serves every width, path and repeat that has
     * the same `mathematics`. `expect` fills `expected_size` plain bytes from the operands alone.
     */
    void (*expect)(const Operation *operation, const uint64_t *operands, void *expected);
    void (*judge)(const Operation *operation, const uint64_t *operands, const void *expected,
                  const uint64_t *results, Verdict *verdict);

    /* For screens, searches and `eval`; NULL where the results are not real-valued. */
    /* One result's exact value, at the precision of `value`, for operands of any precision. */
    void (*exact)(const Operation *operation, uint32_t result, mpfr_ptr value,
                  const mpfr_srcptr *operands);
    /* The allowance for every first operand from `first` to `last` (patterns of one sign). False if
     * it is not the same throughout, or a result is prescribed somewhere in between. */
    bool (*allowance)(const Operation *operation, uint32_t result, uint64_t first, uint64_t last,
                      Allowance *allowance);

    /* Only for a function that may have any shape: a number that changes wherever it has a kink,
     * a step or a pole. */
    uint32_t (*regime)(const Operation *operation, double x);

    /* Optional: gives `result` a status where the compiler's refusal is more than a failed build.
     */
    bool (*judge_refusal)(const Operation *operation, const char *log, json_t *result);

    void (*release)(Operation *operation);
} OperationClass;

typedef enum { PERIOD_NONE, PERIOD_TWO_PI, PERIOD_TWO } Period;

struct Operation {
    const OperationClass *class;
    void *state; /* the class's own */

    /* The same for all cases that have the same inputs and exact values: "math.sin.f32". It seeds
     * the inputs, and groups failures. */
    char mathematics[64];
    const char *seed_name;      /* seeds the inputs in its place, or NULL */
    const char *function;       /* "sin" */
    const Citation *definition; /* which promises that it builds; NULL if no document has it */
    NumberType operands[OPERANDS_MAX];
    uint32_t operand_count;
    NumberType results[RESULTS_MAX];
    uint32_t result_count;
    size_t expected_size;
    uint32_t cost; /* rough microseconds for one `expect`; above 10 the sample shrinks to match */
    bool measures_distances; /* it reports the largest absolute and relative error too */
    bool limit_varies;       /* in ULP, from input to input, so that a result has none */
    bool only_measured;      /* no limit applies, and the user may have meant to give one */
    bool sample_only;        /* nothing sweeps or searches it */
    bool complex_parts; /* operands and results are real and imaginary parts, in turn; `hard_inputs`
                           has the special values too */
    Period period;
    bool true_is_all_ones; /* a vector relational's results */
    /* f16 is only stored, so the device needs no f16 arithmetic: such operands and results are
     * declared as u16. The statements also see `operand_at` and `result_at`, the global addresses
     * of this item's x0 (not in a `.const` case) and r0, and store the result themselves. */
    bool half_storage;
    /* Types that the kernel holds as their bits in memory, in an unsigned integer; and those that
     * it does where a user's function is declared so. */
    TypeSet as_bits, as_bits_if_declared;

    /* The engine sets these from the name before it calls the OperationMaker. */
    uint32_t width; /* lanes; 1 for a scalar */
    bool literal;   /* .const */
    BuildOptions build;
};

/* Each suite's way from a canonical name to an Operation, for the job's target and options.
 * ERROR_UNSUPPORTED names the function, type, width or capability that the target lacks. */
typedef bool OperationMaker(const char *name, const Job *job, Operation *operation, Error *error);

/* The language of the job's target. prepare_case() has refused an unknown API. */
Dialect operation_dialect(const Job *job);
/* The flag that lifts an OpenCL target above OpenCL C 1.2, the drivers' default; or NULL. */
const char *operation_newest_opencl_c(const Job *job);

#endif
