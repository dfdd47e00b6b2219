/* The instructions that AMD's libraries ask for by name, after the "AMD Instinct MI200 Instruction
 * Set Architecture" guide. Those that the hardware only approximates are as exact as libm here. */

#include "stand_in.h"

#include <math.h>
#include <mpfr.h>
#include <string.h>

#define INSTRUCTION(type, name, symbol, parameters, value)                                         \
    type name parameters __asm__("amdgcn." symbol);                                                \
    type name parameters {                                                                         \
        return value;                                                                              \
    }

INSTRUCTION(uint32_t, item_x, "workitem.id.x", (void), position.item[0])
INSTRUCTION(uint32_t, item_y, "workitem.id.y", (void), position.item[1])
INSTRUCTION(uint32_t, item_z, "workitem.id.z", (void), position.item[2])
INSTRUCTION(uint32_t, group_x, "workgroup.id.x", (void), position.group[0])
INSTRUCTION(uint32_t, group_y, "workgroup.id.y", (void), position.group[1])
INSTRUCTION(uint32_t, group_z, "workgroup.id.z", (void), position.group[2])
INSTRUCTION(const void *, hidden_arguments, "implicitarg.ptr", (void), &position)
/* Read beside the hidden arguments, but used only by code objects before version 5. */
INSTRUCTION(const void *, dispatch_packet, "dispatch.ptr", (void), &position)

/* The approximate f32 instructions take and give no subnormals. */
static float flushed(double value) {
    return fpclassify((float)value) == FP_SUBNORMAL ? copysignf(0, (float)value) : (float)value;
}

static double mantissa(double x) {
    return frexp(x, &(int){0});
}

static int exponent(double x) {
    int power = 0;
    frexp(x, &power);
    return isfinite(x) ? power : 0;
}

/* 53 bits of 2/pi, for the reduction of a huge argument. */
static double reduction_segment(double x, int segment) {
    enum { BITS = 1400 };
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    const int biased = (int)(bits >> 52 & 0x7ff);
    const int shift = 53 * (segment & 31) + (biased > 1077 ? biased - 1077 : 0);
    MPFR_DECL_INIT(digits, BITS);
    mpfr_const_pi(digits, MPFR_RNDZ);
    mpfr_ui_div(digits, 2, digits, MPFR_RNDZ);
    mpfr_mul_2si(digits, digits, shift, MPFR_RNDZ);
    mpfr_frac(digits, digits, MPFR_RNDZ);
    mpfr_mul_2si(digits, digits, 53, MPFR_RNDZ);
    mpfr_trunc(digits, digits);
    mpfr_mul_2si(digits, digits, -53 - shift + (biased >= 1968 ? 128 : 0), MPFR_RNDZ);
    return mpfr_get_d(digits, MPFR_RNDZ);
}

static float median(float a, float b, float c) {
    return isnan(a) || isnan(b) || isnan(c) ? fminf(fminf(a, b), c)
                                            : fmaxf(fminf(a, b), fminf(fmaxf(a, b), c));
}

INSTRUCTION(float, rcp_f32, "rcp.f32", (float x), flushed(1.0 / flushed(x)))
INSTRUCTION(float, rsq_f32, "rsq.f32", (float x), flushed(1 / sqrt((double)flushed(x))))
INSTRUCTION(float, sqrt_f32, "sqrt.f32", (float x), sqrtf(flushed(x)))
INSTRUCTION(float, log_f32, "log.f32", (float x), log2f(flushed(x)))
INSTRUCTION(float, whole_log, "whole.log", (float x), (float)log((double)x))
INSTRUCTION(float, whole_log2, "whole.log2", (float x), (float)log2((double)x))
INSTRUCTION(float, whole_log10, "whole.log10", (float x), (float)log10((double)x))
INSTRUCTION(float, exp_f32, "exp2.f32", (float x), flushed(exp2f(x)))
INSTRUCTION(float, mantissa_f32, "frexp.mant.f32", (float x), (float)mantissa(x))
INSTRUCTION(int, exponent_f32, "frexp.exp.i32.f32", (float x), exponent(x))
INSTRUCTION(float, median_f32, "fmed3.f32", (float a, float b, float c), median(a, b, c))
INSTRUCTION(double, rcp_f64, "rcp.f64", (double x), 1 / x)
INSTRUCTION(double, rsq_f64, "rsq.f64", (double x), 1 / sqrt(x))
INSTRUCTION(double, sqrt_f64, "sqrt.f64", (double x), sqrt(x))
INSTRUCTION(double, mantissa_f64, "frexp.mant.f64", (double x), mantissa(x))
INSTRUCTION(int, exponent_f64, "frexp.exp.i32.f64", (double x), exponent(x))
INSTRUCTION(double, segment_f64, "trig.preop.f64", (double x, int segment),
            reduction_segment(x, segment))
