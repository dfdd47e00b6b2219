/* A row of the catalogue as an Operation. */

#include "elementwise/integer/references.h"
#include "suites/int/suite.h"

#include "base/memory.h"
#include "elementwise/values.h"

#include <ctype.h>
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const IntFunction *function;
    NumberType type;
    Dialect dialect;
    IntOverload overload;
} Instance;

/* Where each language defines what. */
static const struct {
    const char *operators;
    const char *functions;
    const char *relational; /* select and bitselect */
    const char *intrinsics; /* whose names start with two underscores */
    const char *packed;     /* CUDA's, whose names start with v */
    bool narrow_mul24;      /* its manual speaks only of operands of 24 bits */
} sources[] = {
    [DIALECT_OPENCL] = {"@opencl-c/operators", "@opencl-c/integer", "@opencl-c/relational"},
    [DIALECT_CUDA] = {"@cuda-guide/language", "@cuda-math/integer",
                      .intrinsics = "@cuda-math/integer-intrinsics", .packed = "@cuda-math/simd"},
    [DIALECT_HIP] = {"@manual/convert-int#Sources", "@manual/convert-int#Sources",
                     .narrow_mul24 = true},
    [DIALECT_SYCL] = {"@sycl/language", "@sycl/integer", "@sycl/relational"},
    [DIALECT_HOST] = {"@c/expressions", "@c/abs", .intrinsics = "@gcc/built-ins"},
};
ASSERT_EVERY_DIALECT(sources);

static const Citation *definition_of(const IntFunction *function, Dialect dialect) {
    const bool calls = g_regex_match_simple("\\w\\(", function->expression, 0, 0);
    const char *id = !calls                                       ? sources[dialect].operators
                     : *function->name == 'v'                     ? sources[dialect].packed
                     : strstr(function->expression, "__") != NULL ? sources[dialect].intrinsics
                     : string_ends_with(function->name, "select") ? sources[dialect].relational
                                                                  : NULL;
    return cite(id != NULL ? id : sources[dialect].functions);
}

static void print_expression(Text *text, const Instance *instance, int lane) {
    const char *signature = instance->function->signature;
    Text operands[INT_OPERANDS] = {0};
    for (size_t k = 0; signature[k] != '>'; k++) {
        text_printf(&operands[k], "x%zu", k);
        if (lane >= 0 && islower((unsigned char)signature[k])) {
            kernel_print_lane(&operands[k], instance->dialect, (uint32_t)lane);
        }
    }
    int_print(text, instance->function->expression, instance->type, instance->dialect, operands);
    for (size_t k = 0; k < INT_OPERANDS; k++) {
        text_free(&operands[k]);
    }
}

static void print(const Operation *operation, Dialect dialect, Text *helpers, Text *statements) {
    (void)helpers;
    const Instance *instance = operation->state;
    if (operation->width == 1 || strpbrk(instance->function->signature, "tn") == NULL) {
        text_append(statements, "r0 = ");
        print_expression(statements, instance, -1);
        text_append(statements, ";\n");
        return;
    }
    /* A call on the whole vector for each lane's scalars, of which that lane is kept. */
    for (uint32_t lane = 0; lane < operation->width; lane++) {
        text_append(statements, "r0");
        kernel_print_lane(statements, dialect, lane);
        text_append(statements, " = ");
        print_expression(statements, instance, (int)lane);
        kernel_print_lane(statements, dialect, lane);
        text_append(statements, ";\n");
    }
}

static void expect(const Operation *operation, const uint64_t *operands, void *expected) {
    (void)operation, (void)operands, (void)expected;
}

static bool is_outside_manual(const Instance *instance, const uint64_t *operands) {
    const bool is_signed = number_formats[instance->type].is_signed;
    bool wide = false;
    for (uint32_t k = 0; k < 2; k++) {
        wide |=
            int_field(operands[k], 0, 32, is_signed) != int_field(operands[k], 0, 24, is_signed);
    }
    return wide && sources[instance->dialect].narrow_mul24 &&
           string_equal(instance->function->name, "mul24");
}

static void judge(const Operation *operation, const uint64_t *operands, const void *expected,
                  const uint64_t *results, Verdict *verdict) {
    (void)expected;
    const Instance *instance = operation->state;
    uint64_t want = 0;
    const bool defined = int_compute(&instance->overload, operation->width > 1, operands, &want);
    *verdict = (Verdict){
        .outcome = !defined             ? OUTCOME_UNJUDGED
                   : results[0] == want ? OUTCOME_GOOD
                                        : OUTCOME_BAD,
        .ulp = NAN,
        .limit = NAN,
        .want = {want},
        .kind = "wrong-value",
        .citation = operation->definition,
        .reason = "must be exact",
    };
    if (verdict->outcome == OUTCOME_BAD && is_outside_manual(instance, operands)) {
        verdict->outcome = OUTCOME_SUSPECT;
        verdict->reason = "the manual speaks of 24-bit operands, but programs count on the high "
                          "bits being ignored";
    }
}

static void confine(const Operation *operation, uint64_t *row) {
    const Instance *instance = operation->state;
    const NumberType type = instance->type;
    const NumberFormat *format = &number_formats[type];
    const uint32_t last = operation->operand_count - 1;
    switch (instance->function->domain) {
    case DOMAIN_24_BITS:
        for (uint32_t k = 0; k < 2; k++) {
            row[k] = (uint64_t)int_field(row[k], 0, 24, format->is_signed) & number_mask(type);
        }
        break;
    case DOMAIN_ORDERED:
        if (values_rank(type, row[1]) > values_rank(type, row[2])) {
            const uint64_t greater = row[1];
            row[1] = row[2];
            row[2] = greater;
        }
        break;
    case DOMAIN_BIT_FIELD:
        row[last - 1] %= format->bits + 1;
        row[last] %= format->bits + 1 - row[last - 1];
        break;
    case DOMAIN_BIT_INDEX:
        row[1] %= 32;
        break;
    default:
        break;
    }
}

/* A word whose bytes or halves are each a range end or its neighbour. */
static uint64_t draw_extreme_parts(Random *random) {
    const NumberType part = random_next(random) & 1 ? TYPE_I8 : TYPE_I16;
    uint64_t bits = 0;
    for (uint32_t at = 0; at < 64; at += number_formats[part].bits) {
        const uint64_t end = random_next(random) & number_sign_bit(part);
        bits |= ((end + random_below(random, 4) - 2) & number_mask(part)) << at;
    }
    return bits;
}

/* A second operand with which the first one's sum, difference or product is at a range end. */
static uint64_t draw_partner(NumberType type, uint64_t first, Random *random) {
    const NumberFormat *format = &number_formats[type];
    const IntLimits limits = int_limits(format->bits, format->is_signed);
    const Int128 end = random_next(random) & 1 ? limits.least : limits.greatest;
    const Int128 x = int_field(first, 0, format->bits, format->is_signed);
    const Int128 partners[] = {end - x, x - end, x == 0 ? end : end / x};
    return (uint64_t)partners[random_below(random, COUNT_OF(partners))] + random_below(random, 3) -
           1;
}

static void hard_inputs(const Operation *operation, Tier tier, Random *random, InputRows *inputs) {
    const NumberType *types = operation->operands;
    for (uint64_t i = 0; i < (tier == TIER_QUICK ? 2048 : 8192); i++) {
        uint64_t row[INT_OPERANDS] = {0};
        for (uint32_t k = 0; k < operation->operand_count; k++) {
            row[k] = i % 4 == 0 ? draw_extreme_parts(random)
                     : k == 1   ? draw_partner(types[0], row[0], random)
                                : values_draw(types[k], random_next(random), random);
            row[k] &= number_mask(types[k]);
        }
        confine(operation, row);
        input_rows_add(inputs, row);
    }
}

static void release(Operation *operation) {
    free(operation->state);
}

static const OperationClass int_class = {
    .print = print,
    .hard_inputs = hard_inputs,
    .confine = confine,
    .expect = expect,
    .judge = judge,
    .release = release,
};

static bool instantiate(const char *name, const Job *job, uint32_t width, Instance *instance,
                        Error *error) {
    StringList parts = {0};
    list_split(&parts, name, ".");
    const Dialect dialect = operation_dialect(job);
    const NumberType type = number_type_from_name(parts.items[2]);
    *instance = (Instance){int_function_find(parts.items[1], type, 1U << dialect), type, dialect};
    const bool has_vectors = dialect_descriptor(dialect)->vectors != NULL;
    const bool found = instance->function != NULL &&
                       (width == 1 || (has_vectors && !instance->function->scalar_only));
    if (!found) {
        error_set(error, ERROR_UNSUPPORTED, "%s has no %s of %s%s",
                  dialect_descriptor(dialect)->language, parts.items[1], parts.items[2],
                  instance->function != NULL ? " vectors" : "");
    }
    list_free(&parts);
    return found;
}

bool int_make(const char *name, const Job *job, Operation *operation, Error *error) {
    Instance instance;
    if (!instantiate(name, job, operation->width, &instance, error)) {
        return false;
    }
    const IntFunction *function = instance.function;
    instance.overload = int_overload(function, instance.type);
    const uint32_t count = instance.overload.operand_count;
    for (uint32_t k = 0; k < count; k++) {
        operation->operands[k] = int_type_for(function->signature[k], instance.type);
    }
    operation->operand_count = count;
    operation->results[0] = int_type_for(function->signature[count + 1], instance.type);
    operation->result_count = 1;
    if (!target_needs_type(job->target, instance.type, error) ||
        !target_needs_type(job->target, operation->results[0], error) ||
        !int_meets_need(job, function->need, &operation->build, error)) {
        return false;
    }
    snprintf(operation->mathematics, sizeof operation->mathematics, "int.%s.%s", function->name,
             number_formats[instance.type].name);
    operation->function = function->name;
    operation->definition = definition_of(function, instance.dialect);
    operation->class = &int_class;
    operation->state = memcpy(memory_zeroed(1, sizeof instance), &instance, sizeof instance);
    return true;
}
