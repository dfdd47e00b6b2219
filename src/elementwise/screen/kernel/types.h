/* The screen is written once, in the part of C that OpenCL C and CUDA share. The host includes
 * these files and a device compiles their text. They call no library function. docs/screen.md
 * gives the method.
 *
 * A model gives the exact value only to within its `slack`, so the error of a result is known as a
 * range: from its `least_error` to that plus a `margin`, in ULP.
 *
 * Whoever includes them defines GLOBAL, LOCAL, SCREEN_FUNCTION, f64_from_bits() and f64_to_bits(),
 * and how a batch lies in a block: SCREEN_BATCH inputs, SCREEN_STRIDE apart. */

enum {
    SCREEN_BLOCK_BITS = 16,
    SCREEN_BLOCK = 1 << SCREEN_BLOCK_BITS, /* consecutive inputs that share one summary */
    SCREEN_RESULTS = 2,
    SCREEN_TERMS = 12,
    SCREEN_SHORT_TERMS = 4,
    SCREEN_LISTED = 48, /* open inputs of a block that a device sends back */
    SCREEN_EDGES = 15,  /* of the histogram: 0.5, 1, 2, ... ULP */
};

/* What the screen makes of one input. With several results the highest counts. */
enum {
    GRADE_GOOD,
    GRADE_SUSPECT,
    GRADE_BAD,
    GRADE_OPEN, /* left to the operation's own judge */
    GRADE_COUNT,
};

/* How a model gives the exact value from the input x. P and Q are its polynomials. */
enum {
    SHAPE_UNKNOWN,    /* it does not: every input is open */
    SHAPE_UNJUDGED,   /* the language leaves these inputs undefined */
    SHAPE_FREE,       /* this result may be anything */
    SHAPE_NAN,        /* any NaN */
    SHAPE_EVEN_STEPS, /* one bit pattern, which moves in even steps or not at all */
    SHAPE_POLYNOMIAL,
    SHAPE_FRACTION,    /* x less its whole part, plus P */
    SHAPE_SINE,        /* of the angle in `quarters` */
    SHAPE_TANGENT,     /* the same */
    SHAPE_OSCILLATION, /* P sin + Q cos */
    SHAPE_GAMMA,       /* P / sin */
    SHAPE_LOG_GAMMA,   /* P - log |sin| */
    SHAPE_SINE_SIGN,   /* the integer 1 or -1; a NaN in `lattice` allows any */
    SHAPE_PAIR,        /* a formula of two 16-bit floats */
    SHAPE_INTEGERS,    /* a formula of the index's bits */
};

enum {
    PAIR_SUM,
    PAIR_DIFFERENCE,
    PAIR_PRODUCT,
    PAIR_QUOTIENT,
    PAIR_MINIMUM,
    PAIR_MAXIMUM,
    PAIR_SMALLER_MAGNITUDE,
    PAIR_LARGER_MAGNITUDE,
    PAIR_POSITIVE_DIFFERENCE,
    PAIR_COPY_SIGN,
    PAIR_NEXT_AFTER,
    PAIR_MODULUS,
    PAIR_REMAINDER,
    PAIR_STEP,
    PAIR_HYPOTENUSE,
    PAIR_RECIPROCAL_HYPOTENUSE,
    PAIR_POWER,
    PAIR_POSITIVE_POWER,
    PAIR_ANGLE,
    PAIR_ANGLE_IN_HALF_TURNS,
    PAIR_RELATION, /* the model's `lattice` has the result for x < y, x == y, x > y, unordered */
    PAIR_COUNT,
};

enum {
    INTEGER_SUM,
    INTEGER_DIFFERENCE,
    INTEGER_PRODUCT,
    INTEGER_HIGH_PRODUCT,
    INTEGER_QUOTIENT,
    INTEGER_REMAINDER,
    INTEGER_SATURATED_SUM,
    INTEGER_SATURATED_DIFFERENCE,
    INTEGER_DISTANCE,
    INTEGER_MEAN,
    INTEGER_ROUNDED_MEAN,
    INTEGER_MINIMUM,
    INTEGER_MAXIMUM,
    INTEGER_AND,
    INTEGER_OR,
    INTEGER_XOR,
    INTEGER_SHIFT_LEFT,
    INTEGER_SHIFT_RIGHT,
    INTEGER_ROTATION,
    INTEGER_WORD,
    INTEGER_ONES,
    INTEGER_TRAILING_ZEROS,
    INTEGER_FIRST_ONE,
    INTEGER_BITS_REVERSED,
    INTEGER_BYTES_REVERSED,
    INTEGER_COUNT,
};

enum {
    MODEL_SHORT = 1 << 0,          /* P has only SCREEN_SHORT_TERMS terms */
    MODEL_STEPS = 1 << 1,          /* the ULP bounds count steps from the rounded value */
    MODEL_ANY_ZERO = 1 << 2,       /* a zero may have either sign */
    MODEL_FLUSH_OPERANDS = 1 << 3, /* the operand is subnormal and may count as zero */
    MODEL_FLUSH_RESULTS = 1 << 4,
    MODEL_MEASURED = 1 << 5, /* results in even steps have an error in ULP */
    MODEL_CAUTIOUS = 1 << 6, /* what is not good is open */
    MODEL_VARIES =
        1 << 7, /* the one bound lies between the two given, so what is suspect is open */
    MODEL_SIGNED = 1 << 8,     /* integer operands are signed */
    MODEL_PROMOTED = 1 << 9,   /* a shift count is taken modulo 32, not 16 */
    MODEL_SATURATES = 1 << 10, /* a pair's value is kept from 0 to 1 */
    MODEL_KEEPS_NAN = 1 << 11, /* it is NaN if either operand is */
    MODEL_LEVEL = 1 << 12,     /* `even_steps.base` suits every input, with one error */
    MODEL_LATTICE = 1 << 13,   /* and the next three bits: `lattice` holds for that quadrant */
};

/* A result within any one of these is inside. With MODEL_STEPS, `ulp` is the steps plus a half. */
typedef struct {
    double ulp;
    double absolute;
    double relative;
    uint64_t odd_steps;
} ScreenBound;

enum { EVEN_STEPS_FLAT = 31 }; /* the shift where the pattern never changes */

/* At offset t the pattern is base + or - (steps << lift), where steps is (t + bias) >> shift. Under
 * `ties`, every other step comes one input late: those whose number has this `parity`. */
typedef struct {
    uint64_t base;
    uint32_t bias;
    uint32_t shift;
    uint32_t lift;
    uint32_t falling;
    uint32_t ties;
    uint32_t parity;
} ScreenEvenSteps;

/* One result on a run of inputs. Offsets count from the input `origin`. */
typedef struct {
    double terms[2][SCREEN_TERMS]; /* for even steps: the error in ULP between two steps */
    double quarters[3];            /* the angle of one unit of x's significand, in quarter turns */
    double lattice[4];             /* a zero, infinity or NaN at whole quarter turns */
    double absolute_slack;         /* how far the model may be from the exact value */
    double relative_slack;
    double binade;      /* where the exact values' binade starts if the slack would hide it, or 0 */
    double level_error; /* under MODEL_LEVEL: the least error, or -1; and its margin */
    double level_margin;
    double rounding_shift; /* in ULP, from the exact value to the middle of a directed rounding's
                              results */
    ScreenBound good;
    ScreenBound tolerated; /* beyond it a result is bad; between the two, suspect */
    ScreenEvenSteps even_steps;
    uint32_t shape;
    uint32_t flags;
    uint32_t origin;
    uint32_t variant;   /* the quadrant at angle 0, or which formula of a pair */
    uint32_t gross;     /* the grade of a result that no bound measures, such as a stray NaN */
    uint32_t free_bits; /* under MODEL_LEVEL: the sign, where either zero will do */
} ScreenModel;

/* Inputs that have the same model for each result. No segment covers what --range leaves out. */
typedef struct {
    uint32_t first;
    uint32_t last;
    uint32_t models[SCREEN_RESULTS];
} ScreenSegment;

typedef struct {
    double rescale; /* from a magnitude's bits, moved to a double's place, to its value */
    double epsilon; /* the ULP of 1 */
    double min_normal;
    double top_binade; /* where the last binade starts */
    uint64_t sign;
    uint64_t infinity; /* or else the largest finite value; 0 for an integer */
    uint32_t widen;    /* how many bits a double's significand is longer */
    uint32_t size;     /* in bytes */
    uint32_t bits;
    uint32_t padding; /* below the pattern, in memory */
} ScreenType;

typedef struct {
    ScreenType results[SCREEN_RESULTS];
    ScreenType operand;
    uint32_t result_count;
    uint32_t segment_count;
    uint32_t index_mask; /* segments hold for every input with these bits alike */
    uint32_t unused;
} ScreenHeader;

/* How many inputs of a block are of some sort, and the first with the highest least error. */
typedef struct {
    double least_error; /* -1 if there is none */
    uint32_t offset;
    uint32_t count;
    uint64_t results[SCREEN_RESULTS];
} ScreenWitness;

typedef struct {
    /* For GRADE_GOOD, every input that has a finite error, whatever its grade. */
    ScreenWitness witnesses[GRADE_COUNT];
    double most_error; /* no finite error is above this, but for those of open inputs */
    uint32_t digest;
    uint32_t seen; /* judged inputs, the open ones included */
    uint32_t unjudged;
    uint32_t block;
    uint32_t above[SCREEN_EDGES]; /* errors above each edge of the histogram */
    uint32_t skipped; /* the coarse screen passed over the block, and nothing else here holds */
} ScreenSummary;

/* The first open inputs of a block that a device comes upon, in no order. */
typedef struct {
    uint32_t results[SCREEN_LISTED][SCREEN_RESULTS]; /* none is listed for a 64-bit result */
    uint16_t offsets[SCREEN_LISTED];
} ScreenList;

/* An error is known well if the slack is no more than this part of a ULP. */
#define SHARP_PARTS 1024

/* Whether the coarse screen computes a value for each of the model's inputs. */
#define COARSE_FOLLOWS(model)                                                                      \
    (((model)->flags & MODEL_LEVEL) == 0 &&                                                        \
     ((model)->shape == SHAPE_POLYNOMIAL || (model)->shape == SHAPE_SINE ||                        \
      (model)->shape == SHAPE_TANGENT || (model)->shape == SHAPE_GAMMA))

/* The sums start with the bins of the histogram. */
enum { COARSE_DIGEST = SCREEN_EDGES + 1, COARSE_SEEN, COARSE_SUMS };

/* What the coarse screen measured on one block. */
typedef struct {
    double least_error;        /* the highest */
    double margin;             /* the highest */
    int32_t least_error_below; /* its high word, among results a binade below the value */
    uint32_t offset;           /* of the first input that has `least_error` */
    uint32_t result;           /* of that input */
    uint32_t block;
    uint32_t sums[COARSE_SUMS];
} CoarseRecord;
