#include "elementwise/inputs.h"

#include "base/memory.h"
#include "elementwise/judging.h"
#include "elementwise/range.h"
#include "elementwise/sample_record.h"
#include "elementwise/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXHAUSTIVE_BITS = 16,
    MOOD_ROWS = 48,     /* a multiple of every width, so whole vectors share a mood */
    ORDINARY_COST = 10, /* see Operation.cost */
    SMALLEST_SAMPLE = 2048,
};

static const struct {
    size_t sample;
    size_t cross;    /* the most rows of the cross product of special values */
    size_t literals; /* from each of the three sources of a `.const` case */
} sizes[TIER_COUNT] = {
    [TIER_QUICK] = {1 << 14, 1 << 13, 16},
    [TIER_STANDARD] = {1 << 16, 1 << 15, 32},
    [TIER_FULL] = {1 << 18, 1 << 19, 64},
};

typedef struct {
    const CompiledCase *compiled;
    const Operation *operation;
    Specials specials[OPERANDS_MAX];
    Random random;
    InputRows *rows;
    uint32_t distant_literals;
} Builder;

static Builder builder_for(const CompiledCase *compiled, uint64_t seed, InputRows *rows) {
    const Operation *operation = &compiled->operation;
    Builder builder = {.compiled = compiled, .operation = operation, .rows = rows};
    builder.random = random_for(
        operation->seed_name != NULL ? operation->seed_name : operation->mathematics, seed);
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        builder.specials[k] = values_special(operation->operands[k]);
    }
    rows->operand_count = operation->operand_count;
    return builder;
}

static void add_row(Builder *builder, uint64_t *row) {
    if (builder->operation->class->confine != NULL) {
        builder->operation->class->confine(builder->operation, row);
    }
    if (compiled_admits(builder->compiled, row)) {
        input_rows_add(builder->rows, row);
    }
}

static uint64_t draw_special(Builder *builder, uint32_t k) {
    return builder->specials[k].bits[random_below(&builder->random, builder->specials[k].count)];
}

/* Later operands are often tied to the first, since independent ones seldom interact. */
static void draw_row(Builder *builder, uint64_t mood, uint64_t *row) {
    const NumberType *types = builder->operation->operands;
    const uint32_t count = builder->operation->operand_count;
    const bool related = random_mix(mood) % 4 == 0;
    const bool one_mood = random_mix(mood) % 4 == 1;
    for (uint32_t k = 0; k < count; k++) {
        row[k] = related && k > 0 && types[k] == types[0]
                     ? values_draw_near(types[k], row[0], &builder->random)
                     : values_draw(types[k], k == 0 || one_mood ? mood : random_mix(mood + k) >> 2,
                                   &builder->random);
        if (!range_holds(&builder->compiled->ranges[k], types[k], row[k])) {
            row[k] = range_draw(&builder->compiled->ranges[k], types[k], &builder->random);
        }
    }
}

static void add_sample(Builder *builder, size_t count) {
    uint64_t row[OPERANDS_MAX] = {0};
    for (size_t i = 0; i < count; i++) {
        draw_row(builder, i / MOOD_ROWS, row);
        add_row(builder, row);
    }
}

/* The full product of as many leading specials as `budget` allows; then the rest by chance, and
 * each beside ordinary operands. */
static void add_specials(Builder *builder, size_t budget) {
    const uint32_t count = builder->operation->operand_count;
    const size_t each = (size_t)(pow((double)budget, 1.0 / count) + 1e-6);
    size_t taken[OPERANDS_MAX] = {0};
    size_t product = 1;
    bool complete = true;
    for (uint32_t k = 0; k < count; k++) {
        taken[k] = each < builder->specials[k].count ? each : builder->specials[k].count;
        complete &= taken[k] == builder->specials[k].count;
        product *= taken[k];
    }
    uint64_t row[OPERANDS_MAX] = {0};
    for (size_t i = 0; i < product; i++) {
        for (size_t k = 0, rest = i; k < count; rest /= taken[k++]) {
            row[k] = builder->specials[k].bits[rest % taken[k]];
        }
        add_row(builder, row);
    }
    for (size_t i = 0; !complete && i < budget / 4; i++) {
        for (uint32_t k = 0; k < count; k++) {
            row[k] = draw_special(builder, k);
        }
        add_row(builder, row);
    }
    for (uint32_t k = 0; count > 1 && k < count; k++) {
        for (size_t i = 0; i < 8 * builder->specials[k].count; i++) {
            draw_row(builder, random_next(&builder->random), row);
            row[k] = builder->specials[k].bits[i / 8];
            add_row(builder, row);
        }
    }
}

/* With more than two operands, they take the edges in turn. */
static void add_edges(Builder *builder) {
    const Operation *operation = builder->operation;
    const size_t step = operation->operand_count > 2 ? operation->operand_count : 1;
    uint64_t row[OPERANDS_MAX] = {0};
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        for (size_t i = k % step; i < values_edge_count(operation->operands[k]); i += step) {
            draw_row(builder, random_next(&builder->random), row);
            row[k] = values_edge(operation->operands[k], i);
            add_row(builder, row);
        }
    }
}

static void add_range_ends(Builder *builder) {
    uint64_t row[OPERANDS_MAX] = {0};
    for (uint32_t k = 0; k < builder->operation->operand_count; k++) {
        const OperandRange *range = &builder->compiled->ranges[k];
        for (int high = 0; range->given && high <= 1; high++) {
            draw_row(builder, random_next(&builder->random), row);
            row[k] = high ? range->high : range->low;
            add_row(builder, row);
        }
    }
}

typedef void RowSource(const Operation *operation, Tier tier, Random *random, InputRows *inputs);

static void add_suites_rows(Builder *builder, RowSource *source, Tier tier) {
    InputRows own = {.operand_count = builder->operation->operand_count};
    if (source != NULL) {
        source(builder->operation, tier, &builder->random, &own);
    }
    for (size_t i = 0; i < own.rows; i++) {
        if (compiled_admits(builder->compiled, own.bits + i * own.operand_count)) {
            input_rows_add(builder->rows, own.bits + i * own.operand_count);
        }
    }
    free(own.bits);
}

static bool is_product_and_sum(const Operation *operation) {
    const NumberType *types = operation->operands;
    return operation->operand_count == 3 && number_is_float(types[0]) && types[1] == types[0] &&
           types[2] == types[0];
}

/* A power of two, or one of its two nearest neighbours on either side. */
static uint64_t near_power(NumberType type, int exponent, Random *random) {
    static const int steps[] = {-1, -1, -1, 1, 1, 0, -2, 2};
    const uint64_t power = number_from_double(type, ldexp(1, exponent));
    const int step = power < 2 ? 0 : steps[random_below(random, COUNT_OF(steps))];
    return (power + (uint64_t)step) | (random_next(random) & number_sign_bit(type));
}

/* Three operands whose product is a hair from a power of two, and whose addend is about its last
 * place: the sum then rests on a sticky bit or a long borrow. Most are where results go subnormal,
 * since the last place moves there. */
static void add_sticky_sums(Builder *builder, size_t count) {
    const NumberType type = builder->operation->operands[0];
    const NumberFormat *format = &number_formats[type];
    const int precision = (int)format->precision;
    Random *random = &builder->random;
    for (size_t i = 0; i < count; i++) {
        const int product = i % 4 == 0 ? (int)random_below(random, 8) - 4
                                       : format->min_exponent + 1 - (int)random_below(random, 4);
        const int first = -(int)random_below(random, 4) - 2;
        const int last_place =
            (product > format->min_exponent ? product : format->min_exponent) - precision + 1;
        const int addend = i % 8 == 1 ? product : last_place + (int)random_below(random, 2);
        uint64_t row[OPERANDS_MAX] = {0};
        row[0] = near_power(type, first, random);
        row[1] = near_power(type, product - first, random);
        row[2] = near_power(type, addend, random);
        add_row(builder, row);
    }
}

static bool add_every_input(Builder *builder) {
    const Operation *operation = builder->operation;
    uint32_t bits = 0;
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        bits += number_formats[operation->operands[k]].bits;
    }
    uint64_t row[OPERANDS_MAX] = {0};
    for (uint64_t i = 0; bits <= EXHAUSTIVE_BITS && i < UINT64_C(1) << bits; i++) {
        uint64_t rest = i;
        for (uint32_t k = 0; k < operation->operand_count; k++) {
            row[k] = rest & number_mask(operation->operands[k]);
            rest >>= number_formats[operation->operands[k]].bits;
        }
        if (compiled_admits(builder->compiled, row)) {
            input_rows_add(builder->rows, row);
        }
    }
    return bits <= EXHAUSTIVE_BITS;
}

bool inputs_for_tier(const CompiledCase *compiled, Tier tier, uint64_t seed, InputRows *rows) {
    const Operation *operation = &compiled->operation;
    Builder builder = builder_for(compiled, seed, rows);
    if (add_every_input(&builder)) {
        return true;
    }
    size_t sample = sizes[tier].sample;
    if (operation->cost > ORDINARY_COST) {
        sample = sample * ORDINARY_COST / operation->cost;
    }
    sample = sample < SMALLEST_SAMPLE ? SMALLEST_SAMPLE : sample;
    add_sample(&builder, sample); /* first, so that moods line up with vectors */
    if (!operation->complex_parts) {
        add_specials(&builder, sizes[tier].cross);
        add_edges(&builder);
    }
    add_range_ends(&builder);
    add_sticky_sums(&builder, is_product_and_sum(operation) ? sample / 8 : 0);
    add_suites_rows(&builder, operation->class->hard_inputs, tier);
    return false;
}

/* A remainder loops once for each binade between its operands, and NVRTC takes seconds to fold the
 * longest of such loops. So few literal pairs are far apart. */
static bool is_quick_to_fold(Builder *builder, const uint64_t *row) {
    enum { DISTANT_BINADES = 280, MOST_DISTANT = 4 };
    const NumberType *types = builder->operation->operands;
    if (builder->operation->operand_count != 2 || types[0] != TYPE_F64 || types[1] != TYPE_F64) {
        return true;
    }
    const double gap =
        logb(number_to_double(TYPE_F64, row[0])) - logb(number_to_double(TYPE_F64, row[1]));
    return !isfinite(gap) || gap < DISTANT_BINADES || builder->distant_literals++ < MOST_DISTANT;
}

/* Moves up to `count` rows of the builder's to `chosen`: the leading ones, or any. An undefined
 * operation on literals would let the compiler drop the whole kernel, so those are passed over. */
static void choose(Builder *builder, size_t count, bool leading, InputRows *chosen) {
    InputRows *pool = builder->rows;
    const size_t row_size = pool->operand_count * sizeof *pool->bits;
    for (size_t i = 0; i < pool->rows && count > 0; i++) {
        const size_t pick = leading ? i : i + random_below(&builder->random, pool->rows - i);
        uint64_t *row = pool->bits + pick * pool->operand_count;
        if (judging_is_defined(builder->operation, row) && is_quick_to_fold(builder, row)) {
            input_rows_add(chosen, row);
            count--;
        }
        memmove(row, pool->bits + i * pool->operand_count, row_size);
    }
    pool->rows = 0;
}

void inputs_for_literals(const CompiledCase *compiled, Tier tier, uint64_t seed, InputRows *rows) {
    enum { STICKY_SUMS = 256 };
    const Operation *operation = &compiled->operation;
    const size_t each = sizes[tier].literals;
    InputRows pool = {0};
    Builder builder = builder_for(compiled, seed, &pool);
    rows->operand_count = operation->operand_count;

    add_suites_rows(&builder, operation->class->literal_inputs, tier);
    choose(&builder, SIZE_MAX, true, rows);
    add_specials(&builder, operation->operand_count == 1 ? SPECIALS_MAX : 64);
    choose(&builder, operation->operand_count == 1 ? each + 8 : 2 * each,
           operation->operand_count == 1, rows);
    add_suites_rows(&builder, operation->class->hard_inputs, TIER_QUICK);
    choose(&builder, each, false, rows);
    add_sample(&builder, SMALLEST_SAMPLE);
    choose(&builder, each, false, rows);
    add_sticky_sums(&builder, is_product_and_sum(operation) ? STICKY_SUMS : 0);
    choose(&builder, SIZE_MAX, true, rows);

    for (size_t i = 0; rows->rows % operation->width != 0; i++) {
        uint64_t row[OPERANDS_MAX];
        memcpy(row, rows->bits + i * rows->operand_count, rows->operand_count * sizeof *row);
        input_rows_add(rows, row);
    }
    free(pool.bits);
}

bool inputs_explicit(const Operation *operation, const json_t *items, InputRows *rows,
                     Error *error) {
    rows->operand_count = operation->operand_count;
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (!item_parse(operation, json_array_get(items, i), rows, error)) {
            return false;
        }
    }
    return true;
}

uint32_t *inputs_lane_order(size_t rows, uint32_t width, uint64_t seed, size_t *lanes) {
    const size_t padded = (rows + width - 1) / width * width;
    uint32_t *order = memory_zeroed(2 * padded + 1, sizeof *order);
    uint32_t *shuffled = order + padded;
    Random random = random_for("lanes", seed);
    for (size_t i = 0; i < padded; i++) {
        const size_t place = random_below(&random, i + 1);
        order[i] = (uint32_t)(i % rows);
        shuffled[i] = shuffled[place];
        shuffled[place] = order[i];
    }
    *lanes = 2 * padded;
    return order;
}
