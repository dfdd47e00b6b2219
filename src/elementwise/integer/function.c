#include "elementwise/integer/references.h"

#include "devices/cuda.h"
#include "elementwise/values.h"

#include <ctype.h>
#include <string.h>

/* Each signed type is followed by its unsigned twin, and that by the next wider pair. */
NumberType int_type_for(char letter, NumberType type) {
    const NumberType signed_twin = type - !number_formats[type].is_signed;
    switch (toupper(letter)) {
    case 'S':
        return signed_twin;
    case 'U':
        return signed_twin + 1;
    case 'W':
        return type + 2;
    case 'N':
        return TYPE_U32;
    case 'I':
        return TYPE_I32;
    default:
        return type;
    }
}

void int_print(Text *text, const char *expression, NumberType type, Dialect dialect,
               const Text *operands) {
    for (const char *at = expression; *at != '\0'; at++) {
        if (*at != '$') {
            text_append_bytes(text, at, 1);
        } else if (isdigit((unsigned char)*++at)) {
            text_append(text, text_string(&operands[*at - '0']));
        } else if (*at == ':') {
            text_append(text, dialect_descriptor(dialect)->builtin_prefix);
        } else if (*at == 'B') {
            text_printf(text, "%u", number_formats[type].bits);
        } else if (*at == 'M') {
            kernel_print_literal(text, dialect, type, values_at_rank(type, 0));
        } else {
            kernel_print_type(text, dialect, int_type_for(*at, type), 1);
        }
    }
}

IntLimits int_limits(uint32_t bits, bool is_signed) {
    const Int128 span = (Int128)1 << bits;
    return is_signed ? (IntLimits){-span / 2, span / 2 - 1} : (IntLimits){0, span - 1};
}

static bool in_domain(const IntOverload *overload, const Operands *o) {
    const bool is_signed = overload->named.sign != 0;
    const IntWidth low_24 = int_width(&(NumberFormat){.bits = 24, .is_signed = is_signed});
    switch (overload->function->domain) {
    case DOMAIN_24_BITS:
        return int_fits(low_24, o->x) && int_fits(low_24, o->y);
    case DOMAIN_ORDERED:
        return o->y <= o->z;
    case DOMAIN_DIVISION:
        return o->y != 0 && int_fits(overload->named, o->x / o->y);
    case DOMAIN_PRODUCT:
        return o->bits >= 32 || int_fits(int_width(&number_formats[TYPE_I32]), o->x * o->y);
    case DOMAIN_SUM:
        return !is_signed || int_fits(overload->named, o->x + o->y);
    case DOMAIN_BIT_FIELD:
        return o->z + (overload->operand_count == 4 ? o->w : o->y) <= o->bits;
    case DOMAIN_BIT_INDEX:
        return o->y < 32 && o->z != INT32_MIN;
    default:
        return true;
    }
}

uint32_t int_arity(const IntFunction *function) {
    return (uint32_t)strcspn(function->signature, ">");
}

static IntWidth width_for(const IntFunction *function, char letter, NumberType type) {
    const NumberFormat part = {.bits = function->part_bits, .is_signed = function->signed_parts};
    return int_width(part.bits != 0 ? &part : &number_formats[int_type_for(letter, type)]);
}

IntOverload int_overload(const IntFunction *function, NumberType type) {
    IntOverload overload = {.function = function,
                            .bits = function->part_bits != 0 ? function->part_bits
                                                             : number_formats[type].bits,
                            .operand_count = int_arity(function),
                            .named = width_for(function, 'T', type)};
    for (uint32_t k = 0; k < overload.operand_count; k++) {
        overload.operands[k] = width_for(function, function->signature[k], type);
    }
    overload.result = width_for(function, function->signature[overload.operand_count + 1], type);
    return overload;
}

/* One part of the result, which is all of it for a plain number. False if it is undefined. */
static bool compute_part(const IntOverload *overload, bool vector, const uint64_t *row,
                         uint32_t offset, uint64_t *part) {
    const IntFunction *function = overload->function;
    Operands operands = {.bits = overload->bits, .vector = vector};
    Int128 *const numbers[INT_OPERANDS] = {&operands.x, &operands.y, &operands.z, &operands.w};
    for (uint32_t k = 0; k < overload->operand_count; k++) {
        *numbers[k] = int_value(overload->operands[k], row[k] >> offset);
    }
    if (!in_domain(overload, &operands)) {
        return false;
    }
    const IntWidth result = overload->result;
    const Int128 value = function->reference(&operands);
    *part = (uint64_t)value & result.mask;
    if (function->overflow == OVERFLOW_WRAPS || int_fits(result, value)) {
        return true;
    }
    if (function->overflow == OVERFLOW_SATURATES) {
        *part = value < 0 ? result.sign : result.mask - result.sign;
        return true;
    }
    return result.sign == 0;
}

bool int_compute(const IntOverload *overload, bool vector, const uint64_t *row, uint64_t *want) {
    const IntFunction *function = overload->function;
    const uint32_t step = function->part_bits != 0 ? function->part_bits : 32;
    *want = 0;
    for (uint32_t offset = 0; offset < 32; offset += step) {
        uint64_t part = 0;
        if (!compute_part(overload, vector, row, offset, &part)) {
            return false;
        }
        *want += part << (function->sums_parts ? 0 : offset);
    }
    return true;
}

/* The reference is as quick as a look-up, and some depend on the width: nothing is kept. */
const IntFunction *int_function_find(const char *name, NumberType type, DialectSet dialects) {
    for (const IntFunction *row = int_functions; row < int_functions + int_function_count; row++) {
        if ((row->dialects & dialects) != 0 && (row->types & type_set_of(type)) != 0 &&
            strcmp(row->name, name) == 0) {
            return row;
        }
    }
    return NULL;
}

bool int_meets_need(const Job *job, Need need, BuildOptions *build, Error *error) {
    if (need != NEEDS_NOTHING) {
        build->flags = operation_newest_opencl_c(job);
    }
    switch (need) {
    case NEEDS_OPENCL_2:
        return target_limit(job->target, LIMIT_OPENCL_C) >= 200 ||
               error_set(error, ERROR_UNSUPPORTED, "needs OpenCL C 2.0");
    case NEEDS_EXTENDED_BIT_OPS:
        return target_needs_listed(job->target, LIST_EXTENSIONS, "cl_khr_extended_bit_ops", error);
    case NEEDS_DOT_PRODUCT:
        return target_needs_listed(job->target, LIST_FEATURES,
                                   "__opencl_c_integer_dot_product_input_4x8bit", error);
    case NEEDS_PACKED_DOT_PRODUCT:
        return target_needs_listed(job->target, LIST_FEATURES,
                                   "__opencl_c_integer_dot_product_input_4x8bit_packed", error);
    case NEEDS_COMPUTE_6_1: /* up to 12.2 at least, NVRTC declares these and has no code for them */
        return cuda_needs_capability(job->target, 61, error) &&
               cuda_needs_nvrtc(job->target, 12, 4, error);
    case NEEDS_CUDA_12:
        return cuda_needs_nvrtc(job->target, 12, 0, error);
    default:
        return true;
    }
}
