/* Each unit's round stands twice, side by side: as the kernel's text, and as the host's C. */

#include "suites/chip/units.h"

#include "elementwise/operation.h"
#include "harness/census.h"
#include "harness/name.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Odd, so that a state which is once wrong stays wrong. */
#define FOLD UINT64_C(0x9e3779b97f4a7c15)
#define FOLD_TEXT "0x9e3779b97f4a7c15ul"

enum { MOST_CELLS = 8192, NEIGHBOUR = 37 };
static const double special_tolerance = 0x1p-7;

const Parameter chip_parameters[CHIP_ARGUMENTS] = {
    {PARAMETER_INPUT, TYPE_U64, "seeds"},   {PARAMETER_OUTPUT, TYPE_U64, "answers"},
    {PARAMETER_OUTPUT, TYPE_U32, "places"}, {PARAMETER_OUTPUT, TYPE_U32, "scratch"},
    {PARAMETER_VALUE, TYPE_U64, "victim"},
};

static const char *const unit_names[CHIP_UNIT_COUNT] = {"int",     "f32",    "f64",
                                                        "special", "shared", "global"};

static const NamePart leading[] = {
    {"unit", .size = sizeof(ChipUnit), NAME_ARRAY(unit_names)},
    {0},
};

static const NameGrammar grammar = {"chip", "chip.f32", NAME_DEFAULTS(ChipUnit, 0),
                                    .leading = leading};

bool chip_unit_parse(const char *name, ChipUnit *unit, Error *error) {
    return name_parse(&grammar, name, unit, error);
}

void chip_unit_print(ChipUnit unit, Text *name) {
    name_print(&grammar, &unit, name);
}

static const char int_text[] = "    r = (u64)a * b + (a >> (b & 31)) + a / (b >> 12 | 1) + "
                               "(a < b ? a ^ ~b : a - b);\n";

static uint64_t int_round(uint64_t state) {
    const uint32_t a = (uint32_t)state, b = (uint32_t)(state >> 32);
    return (uint64_t)a * b + (a >> (b & 31)) + a / (b >> 12 | 1) + (a < b ? a ^ ~b : a - b);
}

/* Operands have either sign and lie from 0.5 to 2, so no result is special or subnormal. */
static const char f32_text[] =
    "    const float x = f32_from_bits((a & 0x80ffffff) | 0x3f000000), "
    "y = f32_from_bits((b & 0x80ffffff) | 0x3f000000);\n"
    "    r = ((u64)f32_to_bits(x * y) << 32) + ((u64)f32_to_bits(x + y) << 16) + "
    "f32_to_bits(FMA(x, y, x));\n";

static uint64_t f32_round(uint64_t state) {
    const float x = (float)number_to_double(TYPE_F32, (state & 0x80ffffff) | 0x3f000000);
    const float y = (float)number_to_double(TYPE_F32, (state >> 32 & 0x80ffffff) | 0x3f000000);
    return (number_from_double(TYPE_F32, x * y) << 32) +
           (number_from_double(TYPE_F32, x + y) << 16) +
           number_from_double(TYPE_F32, fmaf(x, y, x));
}

static const char f64_text[] =
    "    const double x = f64_from_bits((state & 0x801ffffffffffffful) | 0x3fe0000000000000ul),\n"
    "        y = f64_from_bits((state * state >> 11) | 0x3fe0000000000000ul);\n"
    "    r = f64_to_bits(x * y) * 9 + f64_to_bits(x + y) * 3 + f64_to_bits(FMA(x, y, x));\n";

static uint64_t f64_round(uint64_t state) {
    const uint64_t half = number_from_double(TYPE_F64, 0.5);
    const double x = number_to_double(TYPE_F64, (state & UINT64_C(0x801fffffffffffff)) | half);
    const double y = number_to_double(TYPE_F64, (state * state >> 11) | half);
    return number_from_double(TYPE_F64, x * y) * 9 + number_from_double(TYPE_F64, x + y) * 3 +
           number_from_double(TYPE_F64, fma(x, y, x));
}

/* Their last bits are the device's own, so they go into a digest and not into the next operand. */
static const char special_text[] =
    "    const float x = f32_from_bits((b & 0xffffff) | 0x3f000000);\n"
    "    const float e = EXP2(x), l = LOG2(x), s = SIN(x), q = RSQRT(x);\n"
    "    sum += e + l + s + q;\n"
    "    digest = digest * 0x9e3779b9u + f32_to_bits(e) + 3 * f32_to_bits(l) + "
    "5 * f32_to_bits(s) + 7 * f32_to_bits(q);\n";

static double special_round(uint64_t state) {
    const double x = number_to_double(TYPE_F32, (state >> 32 & 0xffffff) | 0x3f000000);
    return exp2(x) + log2(x) + sin(x) + 1 / sqrt(x);
}

/* Each work-item reads what another wrote. */
static const char memory_text[] =
    "    for (u32 i = LOCAL_ID; i < CELLS; i += LOCAL_SIZE) cells[i] = b * (2 * i + 1) + a;\n"
    "    BARRIER();\n"
    "    for (u32 i = LOCAL_ID; i < CELLS; i += LOCAL_SIZE) "
    "r = r * 3 + cells[(i + NEIGHBOUR) % CELLS];\n"
    "    BARRIER();\n";

static uint64_t memory_round(const ChipWork *work, const uint64_t *states, uint32_t item) {
    uint64_t r = 0;
    for (uint32_t i = item; i < work->cells; i += work->group_size) {
        const uint32_t cell = (i + NEIGHBOUR) % work->cells;
        const uint64_t writer = states[cell % work->group_size];
        r = r * 3 + (uint32_t)((writer >> 32) * (2 * cell + 1) + writer);
    }
    return r;
}

static const struct {
    const char *text;
    uint64_t (*round)(uint64_t state);
} units[CHIP_UNIT_COUNT] = {
    {int_text, int_round}, {f32_text, f32_round}, {f64_text, f64_round},
    {special_text},        {memory_text},         {memory_text},
};

static void work_out_answers(ChipWork *work) {
    double sums[CHIP_GROUP_MAX] = {0};
    memcpy(work->right, work->seeds, sizeof work->right);
    for (uint32_t round = 0; round < work->rounds; round++) {
        uint64_t states[CHIP_GROUP_MAX];
        memcpy(states, work->right, sizeof states);
        for (uint32_t item = 0; item < work->group_size; item++) {
            const uint64_t state = states[item];
            const uint64_t r = units[work->unit].round != NULL ? units[work->unit].round(state)
                                                               : memory_round(work, states, item);
            sums[item] += work->unit == CHIP_SPECIAL ? special_round(state) : 0;
            work->right[item] = ((state ^ state >> 29) + r) * FOLD;
        }
    }
    for (uint32_t item = 0; work->unit == CHIP_SPECIAL && item < work->group_size; item++) {
        work->right[item] = number_from_double(TYPE_F32, sums[item]);
    }
}

bool chip_work_make(const char *name, const Job *job, ChipWork *work, Error *error) {
    *work = (ChipWork){.dialect = operation_dialect(job), .groups = census_groups(job->target)};
    if (!chip_unit_parse(name, &work->unit, error)) {
        return false;
    }
    const NumberType type = work->unit == CHIP_F64 ? TYPE_F64 : TYPE_F32;
    if (!target_needs_type(job->target, type, error) ||
        (!target_float_has(job->target, type, FLOAT_ROUND_TO_NEAREST) &&
         !target_lacks("rounding to nearest", error))) {
        return false;
    }
    const uint64_t most = target_limit(job->target, LIMIT_GROUP_SIZE);
    work->group_size = work->dialect == DIALECT_HOST      ? 1
                       : target_has(job->target, HAS_GPU) ? CHIP_GROUP_MAX
                                                          : 16;
    while (most > 0 && work->group_size > most) {
        work->group_size /= 2;
    }
    work->cells = work->unit >= CHIP_SHARED ? MOST_CELLS : 0;
    const uint64_t room = target_limit(job->target, LIMIT_LOCAL_MEMORY);
    while (room > 0 && work->cells * sizeof(uint32_t) >= room) {
        work->cells /= 2;
    }
    work->rounds = (work->cells > 0 ? 64 : 1024) * (job->tier == TIER_QUICK ? 1 : 8);
    work->knows_place = dialect_descriptor(work->dialect)->multiprocessor_id != NULL;
    Random random = random_for(name, job->seed);
    for (uint32_t item = 0; item < work->group_size; item++) {
        work->seeds[item] = random_next(&random);
    }
    work_out_answers(work);
    return true;
}

bool chip_answer_is_right(const ChipWork *work, size_t item, uint64_t answer) {
    const double sum = number_to_double(TYPE_F32, (uint32_t)answer);
    const double right = number_to_double(TYPE_F32, (uint32_t)work->right[item]);
    return work->unit == CHIP_SPECIAL ? fabs(sum - right) <= right * special_tolerance
                                      : answer == work->right[item];
}

static void print_definitions(const ChipWork *work, Text *prelude) {
    static const char *const specials[][4] = {
        [DIALECT_OPENCL] = {"native_exp2", "native_log2", "native_sin", "native_rsqrt"},
        [DIALECT_CUDA] = {"exp2f", "__log2f", "__sinf", "rsqrtf"},
        [DIALECT_HIP] = {"exp2f", "__log2f", "__sinf", "rsqrtf"},
        [DIALECT_SYCL] = {"native::exp2", "native::log2", "native::sin", "native::rsqrt"},
        [DIALECT_HOST] = {"exp2f", "log2f", "sinf", "1 / sqrtf"},
    };
    ASSERT_EVERY_DIALECT(specials);
    static const char *const macros[] = {"EXP2", "LOG2", "SIN", "RSQRT"};
    const DialectDescriptor *dialect = dialect_descriptor(work->dialect);
    kernel_print_prelude(prelude, work->dialect,
                         type_set_of(work->unit == CHIP_F64 ? TYPE_F64 : TYPE_F32));
    for (size_t i = 0; i < COUNT_OF(macros); i++) {
        text_printf(prelude, "#define %s %s%s\n", macros[i], dialect->builtin_prefix,
                    specials[work->dialect][i]);
    }
    text_printf(prelude, "#define FMA %sfma%s\n#define CELLS %u\n#define NEIGHBOUR %d\n%s",
                dialect->builtin_prefix,
                work->unit == CHIP_F32 && dialect_in(work->dialect, IN_C) ? "f" : "", work->cells,
                NEIGHBOUR, work->knows_place ? dialect->multiprocessor_id : "");
}

void chip_kernel_make(const ChipWork *work, ChipKernel *kernel) {
    const bool special = work->unit == CHIP_SPECIAL;
    *kernel = (ChipKernel){.local = {TYPE_U32, "cells", work->cells}};
    print_definitions(work, &kernel->prelude);
    Text *body = &kernel->body;
    text_printf(body, "const u32 place = %s;\nu64 state = seeds[LOCAL_ID];\n%s",
                work->knows_place ? "multiprocessor_id()" : "GROUP_ID",
                special                     ? "float sum = 0;\nu32 digest = 0;\n"
                : work->unit == CHIP_GLOBAL ? "volatile GLOBAL u32 *cells = scratch + GROUP_ID * "
                                              "CELLS;\n"
                                            : "");
    text_printf(body,
                "for (u32 round = 0; round < %u; round++) {\n"
                "    const u32 a = (u32)state, b = (u32)(state >> 32);\n    u64 r = 0;\n%s",
                work->rounds, units[work->unit].text);
    if (work->planted) {
        text_printf(body, "    %s ^= place == victim && LOCAL_ID == 0 && round == 7;\n",
                    special ? "digest" : "r");
    }
    text_printf(body,
                "    state = ((state ^ state >> 29) + r) * " FOLD_TEXT ";\n}\n"
                "answers[gid] = %s;\nif (LOCAL_ID == 0) places[GROUP_ID] = place;\n",
                special ? "(u64)digest << 32 | f32_to_bits(sum)" : "state");
    kernel->source = (KernelSource){"exercise",          chip_parameters,           CHIP_ARGUMENTS,
                                    &kernel->local,      work->unit == CHIP_SHARED, body->data,
                                    .whole_groups = true};
}

void chip_print_program(const ChipWork *work, Text *source) {
    ChipKernel kernel;
    chip_kernel_make(work, &kernel);
    text_append(source, kernel.prelude.data);
    kernel_print(source, work->dialect, &kernel.source);
    chip_kernel_free(&kernel);
}

void chip_kernel_free(ChipKernel *kernel) {
    text_free(&kernel->prelude);
    text_free(&kernel->body);
}
