#include "elementwise/plants.h"

#include "elementwise/sweep/sweep.h"

#include "base/memory.h"
#include "elementwise/engine.h"

#include <math.h>
#include <string.h>

const Plant elementwise_math_plants[] = {
    {"math-stores-nothing", "a kernel is optimised to nothing", "math.exp.f32 math.fabs.f32",
     STATUS_FAIL, "untouched", 0},
    {PLANT_ONE_INPUT, "one input among 2^32 is wrong", "math.sqrt.f32 math.fabs.f32", STATUS_FAIL,
     NULL, 0},
    {PLANT_BLIND_SCREEN, "one input is wrong, and the screen on the device clears everything",
     "math.sqrt.f32 math.fabs.f32", STATUS_FAIL, NULL, 0},
    {"math-returns-constant", "a function always returns 42", "math.log.f32 math.fabs.f32",
     STATUS_FAIL, NULL, 0},
    {"math-relaxed-constant", "a relaxed acos always returns 42", "math.acos.f32.fast", STATUS_FAIL,
     NULL, 0},
    {"math-llrint-zero", "the assembler miscompiles float to 64-bit integer: llrint(1.f) = 0",
     "math.llrint.f32 convert.f32.i64.rte", STATUS_FAIL, NULL, 0},
    {"math-packed-reads-bits", "a packed form reads bits as a number: 1/4 = 0.000057",
     "math.recip.f16.v2 math.recip.f32.v2 math.recip.f32", STATUS_FAIL, NULL, 0},
    {"math-zero-sign", "sin(-0) = +0", "math.sin.f32 math.tanh.f32 math.trunc.f32", STATUS_FAIL,
     "zero-sign", 0},
    {"math-step-at-zero", "exp(0) is one step above 1", "math.exp.f32 math.cos.f32", STATUS_FAIL,
     NULL, 0},
    {"math-odd-patterns", "the result is wrong for every odd bit pattern",
     "math.exp.f32 math.fabs.f32", STATUS_FAIL, NULL, 0},
    {"math-lane-leak", "a huge operand spoils a tiny one in another lane",
     "math.sqrt.f32.v4 math.fabs.f32.v4 math.fabs.f16.v2", STATUS_FAIL, NULL, 0},
    {"math-one-in-a-hundred", "one call in a hundred is wrong", "math.exp.f32 math.fabs.f32",
     STATUS_FLAKE, NULL, 100},
    {"math-overrun", "a kernel writes one element past its output", "math.fabs.f32", STATUS_FAIL,
     "overrun", 0},
    {PLANT_RETURN_TYPE, "std::llrint returns an int",
     "math.llrint.f32.std math.llrint.f32.std.nvcc", STATUS_FAIL, "return-type", 0},
    {"math-complex-constant", "a complex function always returns 42 + 42i",
     "math.exp.c32 math.add.c32", STATUS_FAIL, "accuracy", 0},
    {"math-flush-unclaimed", "subnormal results are flushed where they are promised",
     "math.exp.f64", STATUS_FAIL, NULL, 0},
    {"math-flush-allowed", "subnormal results are flushed where none are promised",
     "math.exp.f32.ftz", STATUS_PASS, NULL, 0},
    {"math-contraction", "a multiply and an add are contracted into fma", "math.mad.f32",
     STATUS_PASS, NULL, 0},
    {"math-other-nan", "NaNs have another sign and payload", "math.log.f32 math.sqrt.f32",
     STATUS_PASS, NULL, 0},
    {0},
};

const Plant elementwise_convert_plants[] = {
    {"convert-rounding-ignored", "a rounding mode is ignored: toward zero rounds to nearest",
     "convert.f32.f16.rtz convert.f64.f32.rtz convert.i32.f32.rtz", STATUS_FAIL, "rounding", 0},
    {"convert-stores-nothing", "a kernel is optimised to nothing", "convert.f32.i32", STATUS_FAIL,
     "untouched", 0},
    {"convert-returns-constant", "a conversion always returns 42", "convert.i32.f32", STATUS_FAIL,
     NULL, 0},
    {0},
};

const Plant elementwise_int_plants[] = {
    {"int-range-end", "the result is off by one at the most negative operand",
     "int.mul_hi.i32 int.add.i32", STATUS_FAIL, "wrong-value", 0},
    {"int-stores-nothing", "a kernel is optimised to nothing", "int.add.u8", STATUS_FAIL,
     "untouched", 0},
    {"int-returns-constant", "a function always returns 42", "int.popcount.u64", STATUS_FAIL, NULL,
     0},
    {0},
};

/* By the plant's name, without its suite. */
static const struct {
    const char *name;
    Fault fault;
} faults[] = {
    {"stores-nothing", FAULT_STORES_NOTHING},
    {"returns-constant", FAULT_CONSTANT},
    {"relaxed-constant", FAULT_CONSTANT},
    {"complex-constant", FAULT_CONSTANT},
    {"overrun", FAULT_OVERRUN},
    {"packed-reads-bits", FAULT_BITS_AS_NUMBER},
    {"llrint-zero", FAULT_ONE_GIVES_ZERO},
    {"rounding-ignored", FAULT_NEAREST},
    {"zero-sign", FAULT_ZERO_SIGN},
    {"step-at-zero", FAULT_STEP_AT_ZERO},
    {"odd-patterns", FAULT_ODD_PATTERNS},
    {"lane-leak", FAULT_LANE_LEAK},
    {"range-end", FAULT_RANGE_END},
    {"one-in-a-hundred", FAULT_GARBLED},
    {"flush-unclaimed", FAULT_FLUSH},
    {"flush-allowed", FAULT_FLUSH},
    {"contraction", FAULT_FUSED},
    {"other-nan", FAULT_OTHER_NAN},
};

static Fault fault_of(const Job *job) {
    const char *dash = job->plant != NULL ? strchr(job->plant, '-') : NULL;
    for (size_t i = 0; dash != NULL && i < COUNT_OF(faults); i++) {
        if (string_equal(dash + 1, faults[i].name)) {
            return faults[i].fault;
        }
    }
    return FAULT_NONE;
}

Fault plants_strike(Harness *harness) {
    const Fault fault = fault_of(harness->job);
    return fault != FAULT_NONE && harness_planted(harness, harness->job->plant) ? fault
                                                                                : FAULT_NONE;
}

static void print_constant_store(const CompiledCase *compiled, Dialect dialect, uint32_t k,
                                 Text *body) {
    const NumberType type = compiled->operation.results[k];
    kernel_print_literal(body, dialect, compiled_storage_type(compiled, type),
                         number_is_float(type) ? number_from_double(type, 42) : 42);
    text_append(body, ";\n");
}

bool plants_print_kernel(const CompiledCase *compiled, Dialect dialect, const char *const *results,
                         Text *body) {
    const Operation *operation = &compiled->operation;
    const Fault fault = fault_of(compiled->harness->job);
    const size_t lanes = operation->literal ? compiled->literals.rows : operation->width;
    for (uint32_t k = 0; fault == FAULT_CONSTANT && k < operation->result_count; k++) {
        text_printf(body, "for (u32 lane = 0; lane < %zu; lane++) %s[lane] = ", lanes, results[k]);
        print_constant_store(compiled, dialect, k, body);
    }
    if (fault == FAULT_OVERRUN) {
        text_printf(body, "if (gid + 1 == item_count) %s[%zu] = ", results[0], lanes);
        print_constant_store(compiled, dialect, 0, body);
    }
    return fault == FAULT_STORES_NOTHING || fault == FAULT_CONSTANT;
}

uint64_t plants_spoil_operand(Fault fault, NumberType type, uint64_t bits) {
    return fault == FAULT_BITS_AS_NUMBER && number_is_float(type)
               ? number_from_double(type, (double)bits)
               : bits;
}

static double first_operand(const Operation *operation, const uint64_t *row) {
    return number_to_double(operation->operands[0], row[0]);
}

static bool has_huge_lane(const Operation *operation, const Lanes *lanes, size_t lane) {
    const size_t first = lane - lane % operation->width;
    bool found = false;
    for (size_t other = first; other < first + operation->width; other++) {
        found |= fabs(first_operand(operation, lanes_row(lanes, other))) >= 0x1p12;
    }
    return found;
}

static uint64_t fused(const Operation *operation, const uint64_t *row, uint64_t result) {
    const NumberType type = operation->results[0];
    if (operation->operand_count != 3 || (type != TYPE_F32 && type != TYPE_F64)) {
        return result;
    }
    const double a = number_to_double(type, row[0]);
    const double b = number_to_double(type, row[1]);
    const double c = number_to_double(type, row[2]);
    return number_from_double(type,
                              type == TYPE_F32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c));
}

static uint64_t spoil(Fault fault, const Operation *operation, const Lanes *lanes, size_t lane,
                      uint64_t result) {
    const uint64_t *row = lanes_row(lanes, lane);
    const double x = first_operand(operation, row);
    const NumberType type = operation->results[0];
    const bool real = number_is_float(type);
    /* The top bit of the fraction: a quarter of the value or more. */
    const uint64_t top = number_smallest_normal(type) / 2;
    const uint64_t garbled = result ^ (top != 0 ? top : 1);
    switch (fault) {
    case FAULT_ONE_GIVES_ZERO:
        return x == 1 ? 0 : result;
    case FAULT_NEAREST:
        return real ? number_from_double(type, x) : result;
    case FAULT_ZERO_SIGN:
        return real && x == 0 && result == number_sign_bit(type) ? 0 : result;
    case FAULT_STEP_AT_ZERO:
        return x == 0 ? (result + 1) & number_mask(type) : result;
    case FAULT_ODD_PATTERNS:
        return row[0] & 1 ? garbled : result;
    case FAULT_LANE_LEAK:
        return fabs(x) < 0x1p-12 && has_huge_lane(operation, lanes, lane) ? garbled : result;
    case FAULT_RANGE_END:
        return row[0] == number_sign_bit(operation->operands[0]) ? result ^ 1 : result;
    case FAULT_GARBLED:
        return number_is_nan(type, garbled) ? result : garbled;
    case FAULT_FLUSH:
        return number_is_subnormal(type, result) ? result & number_sign_bit(type) : result;
    case FAULT_FUSED:
        return fused(operation, row, result);
    case FAULT_OTHER_NAN:
        return number_is_nan(type, result) ? number_mask(type) - 2 : result;
    default:
        return result;
    }
}

void plants_spoil_results(Fault fault, const Operation *operation, const Lanes *lanes,
                          uint64_t *results) {
    for (size_t lane = 0; lane < lanes->count; lane++) {
        uint64_t *result = &results[lane * operation->result_count];
        *result = spoil(fault, operation, lanes, lane, *result);
    }
}
