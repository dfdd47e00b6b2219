/* Suite.vary and Suite.shrink. */

#include "elementwise/engine.h"

#include "base/memory.h"
#include "elementwise/failure.h"
#include "elementwise/sample_record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    OperationMaker *make;
    const Job *job;
    Failure failure;
    Text stem;
    KernelForm path;
    VariantList *variants;
} Varying;

typedef struct {
    uint64_t bits[LANES_MAX * OPERANDS_MAX];
} Item;

static bool varying_start(Varying *varying, const json_t *result) {
    Error unused;
    varying->path = kernel_form_of(varying->job->cases.items[0], &varying->stem);
    return failure_read(varying->make, varying->job, result, &varying->failure, &unused);
}

static void varying_end(Varying *varying) {
    failure_free(&varying->failure);
    text_free(&varying->stem);
}

static const Operation *operation_of(const Varying *varying) {
    return &varying->failure.compiled.operation;
}

/* A new work-item from lanes of the failing one. */
static Item item_of_lanes(const Varying *varying, const uint32_t *lanes, uint32_t width) {
    const InputRows *rows = &varying->failure.item;
    Item item = {{0}};
    for (size_t i = 0; rows->rows != 0 && i < width; i++) {
        memcpy(item.bits + i * rows->operand_count,
               rows->bits + (size_t)lanes[i] * rows->operand_count,
               rows->operand_count * sizeof *item.bits);
    }
    return item;
}

/* `width` lanes from `first` on, going round. */
static Item item_from(const Varying *varying, uint32_t first, uint32_t width) {
    uint32_t lanes[LANES_MAX] = {0};
    for (uint32_t i = 0; i < width; i++) {
        lanes[i] = (first + i) % varying->path.width;
    }
    return item_of_lanes(varying, lanes, width);
}

static json_t *inputs_of(const Varying *varying, const Item *item, uint32_t width) {
    return varying->failure.item.rows == 0
               ? NULL
               : json_pack("[o]", item_record(operation_of(varying), item->bits, width));
}

/* False if the target has no such case, or it takes other operands, as a dot product does. */
static bool add_variant(Varying *varying, Factor factor, const char *change, const KernelForm *path,
                        const Item *item) {
    Text name = {0};
    text_append(&name, text_string(&varying->stem));
    kernel_form_print(&name, path);
    CompiledCase other;
    Error unused;
    const bool possible = prepare_case(varying->make, text_string(&name), varying->job,
                                       &varying->failure.code, &other, &unused) &&
                          other.operation.operand_count == operation_of(varying)->operand_count;
    if (possible) {
        variants_add(varying->variants, factor, change, text_string(&name),
                     inputs_of(varying, item, other.operation.width));
    }
    prepare_release(&other);
    text_free(&name);
    return possible;
}

static bool add_width(Varying *varying, Factor factor, const char *change, uint32_t width,
                      const Item *item) {
    KernelForm path = varying->path;
    path.width = width;
    return add_variant(varying, factor, change, &path, item);
}

static void vary_width(Varying *varying) {
    const Item item = item_from(varying, varying->failure.lane, LANES_MAX);
    if (operation_of(varying)->width > 1) {
        add_width(varying, FACTOR_SCALAR, "a scalar in place of the vector", 1, &item);
    } else if (varying->path.width == 1 &&
               !add_width(varying, FACTOR_VECTOR, "a vector of 4 lanes", 4, &item)) {
        add_width(varying, FACTOR_VECTOR, "a vector of 2 lanes", 2, &item);
    }
}

static Item same_item(const Varying *varying) {
    return item_from(varying, 0, operation_of(varying)->width);
}

void elementwise_vary(OperationMaker *make, const Job *job, const json_t *result,
                      VariantList *variants) {
    Varying varying = {.make = make, .job = job, .variants = variants};
    if (varying_start(&varying, result)) {
        const Item item = same_item(&varying);
        KernelForm path = varying.path;
        path.literal = !path.literal;
        add_variant(&varying, path.literal ? FACTOR_LITERAL : FACTOR_MEMORY,
                    path.literal ? "operands as literals" : "operands from memory", &path, &item);
        vary_width(&varying);

        Text unbuilt = {0};
        text_append(&unbuilt, text_string(&varying.stem));
        kernel_form_print(
            &unbuilt, &(KernelForm){.width = varying.path.width, .literal = varying.path.literal});
        json_t *inputs = inputs_of(&varying, &item, operation_of(&varying)->width);
        build_tokens_vary(text_string(&unbuilt), &varying.path.build, job->target, inputs,
                          variants);
        json_decref(inputs);
        text_free(&unbuilt);
    }
    varying_end(&varying);
}

/* The failing lane alone, then beside each other lane, then in narrower windows. */
static void shrink_width(Varying *varying) {
    const uint32_t width = operation_of(varying)->width;
    const uint32_t own = varying->failure.lane;
    const bool has_input = varying->failure.item.rows != 0;
    if (width > 1) {
        const Item alone = item_from(varying, own, 1);
        add_width(varying, FACTOR_NONE, "one lane", 1, &alone);
    }
    for (uint32_t other = 0; width > 2 && other < (has_input ? width : 2); other++) {
        const uint32_t lanes[] = {other < own ? other : own, other < own ? own : other};
        const Item pair = item_of_lanes(varying, lanes, 2);
        if (other != own) {
            add_width(varying, FACTOR_NONE, "two lanes", 2, &pair);
        }
    }
    for (uint32_t narrower = 4; narrower < width; narrower *= 2) {
        const Item window = item_from(varying, own - own % narrower, narrower);
        add_width(varying, FACTOR_NONE, "fewer lanes", narrower, &window);
    }
}

static void shrink_build(Varying *varying) {
    const BuildOptions *build = &varying->path.build;
    const Item item = same_item(varying);
    KernelForm path = varying->path;
    /* `.fast` and `.ftz` stay: without them another contract would judge. So does the
     * compiler, under which another fault may look the same. */
    path.build =
        (BuildOptions){.fast = build->fast, .flush = build->flush, .compiler = build->compiler};
    if (build->unoptimized || build->assembler != ASSEMBLER_DEFAULT) {
        add_variant(varying, FACTOR_NONE, "the default build", &path, &item);
    }
}

/* Lower is simpler: 1, then short significands, small exponents and no sign. */
static uint64_t complexity(NumberType type, uint64_t bits) {
    const double value = number_to_double(type, bits);
    const uint64_t sign = signbit(value) != 0;
    if (!number_is_float(type)) {
        const uint64_t magnitude = (sign ? -bits : bits) & number_mask(type);
        return magnitude == 0 ? 0
                              : (uint64_t)__builtin_popcountll(magnitude) << 16 |
                                    (uint64_t)(64 - __builtin_clzll(magnitude)) << 1 | sign;
    }
    if (value == 0 || !isfinite(value)) {
        return (uint64_t)(isnan(value) ? 3 : value == 0 ? 1 : 2) << 2 | sign;
    }
    int exponent = 0;
    const uint64_t significand = (uint64_t)ldexp(frexp(fabs(value), &exponent), 53);
    return (uint64_t)(52 - __builtin_ctzll(significand)) << 16 | (uint64_t)abs(exponent - 1) << 1 |
           sign;
}

enum { MOST_SIMPLER = 7 };

static size_t simpler_floats(NumberType type, uint64_t bits, uint64_t *values) {
    const double value = number_to_double(type, bits);
    size_t count = 0;
    values[count++] = number_from_double(type, 1);
    if (isfinite(value) && value != 0) {
        int exponent = 0;
        const double fraction = frexp(value, &exponent);
        const int length = (int)(complexity(type, bits) >> 16) + 1;
        const int lengths[] = {1, length / 2, length - 1};
        for (size_t i = 0; i < COUNT_OF(lengths); i++) {
            const int kept = lengths[i] > 1 ? lengths[i] : 1;
            values[count++] =
                number_from_double(type, ldexp(round(ldexp(fraction, kept)), exponent - kept));
        }
        values[count++] = number_from_double(type, ldexp(fraction, (exponent + 1) / 2));
        values[count++] = number_from_double(type, ldexp(fraction, exponent - exponent / 4));
    }
    values[count++] = number_magnitude(type, bits);
    return count;
}

static size_t simpler_integers(NumberType type, uint64_t bits, uint64_t *values) {
    const bool negative = number_to_double(type, bits) < 0;
    const uint64_t magnitude = (negative ? -bits : bits) & number_mask(type);
    const int length = magnitude == 0 ? 1 : 64 - __builtin_clzll(magnitude);
    const uint64_t magnitudes[MOST_SIMPLER] = {
        0,
        1,
        UINT64_C(1) << (length - 1),
        magnitude >> length / 2,
        magnitude >> length / 2 << length / 2,
        magnitude & ((UINT64_C(1) << length / 2) - 1),
        magnitude & (magnitude - 1),
    };
    for (size_t i = 0; i < MOST_SIMPLER; i++) {
        values[i] = (negative ? -magnitudes[i] : magnitudes[i]) & number_mask(type);
    }
    return MOST_SIMPLER;
}

static void shrink_value(Varying *varying, size_t index) {
    const Operation *operation = operation_of(varying);
    const NumberType type = operation->operands[index % operation->operand_count];
    Item item = same_item(varying);
    const uint64_t bits = item.bits[index];
    uint64_t values[MOST_SIMPLER];
    const size_t count = number_is_float(type) ? simpler_floats(type, bits, values)
                                               : simpler_integers(type, bits, values);
    for (size_t i = 0; i < count; i++) {
        bool fresh = complexity(type, values[i]) < complexity(type, bits);
        for (size_t earlier = 0; earlier < i; earlier++) {
            fresh &= values[earlier] != values[i];
        }
        item.bits[index] = values[i];
        if (fresh && compiled_admits(&varying->failure.compiled,
                                     item.bits + index - index % operation->operand_count)) {
            add_variant(varying, FACTOR_NONE, "a simpler operand", &varying->path, &item);
        }
    }
}

void elementwise_shrink(OperationMaker *make, const Job *job, const json_t *result,
                        VariantList *simpler) {
    Varying varying = {.make = make, .job = job, .variants = simpler};
    if (varying_start(&varying, result)) {
        const InputRows *rows = &varying.failure.item;
        shrink_width(&varying);
        if (rows->rows != 0 && json_array_size(job->inputs) != 1) {
            const Item item = same_item(&varying);
            add_variant(&varying, FACTOR_NONE, "one input", &varying.path, &item);
        } else {
            shrink_build(&varying);
            for (size_t i = 0; i < rows->rows * rows->operand_count; i++) {
                shrink_value(&varying, i);
            }
        }
    }
    varying_end(&varying);
}
