#include "exact/formula_words.h"

#include <string.h>

#define DEFINED(word, operands, formula)                                                           \
    { .name = (word), .operand_count = (operands), .definition = (formula) }

/* A definition is exact however it cancels. It is chosen to have a value at an infinite operand,
 * and none (0/0) where the sign of a zero would decide. */
const FormulaWord formula_words[] = {
    {"pi", 0, .kind = TERM_PI, .in_contracts = true},
    {"abs", 1, .kind = TERM_ABS, .in_contracts = true},
    {"floor", 1, .kind = TERM_FLOOR, .in_contracts = true},
    {"ceil", 1, .kind = TERM_CEIL, .in_contracts = true},
    {"log2", 1, .kind = TERM_LOG2, .in_contracts = true},
    {"sqrt", 1, .kind = TERM_SQRT},
    {"exp", 1, .kind = TERM_EXP},
    {"expm1", 1, .kind = TERM_EXPM1},
    {"log", 1, .kind = TERM_LOG},
    {"log1p", 1, .kind = TERM_LOG1P},
    {"sin", 1, .kind = TERM_SIN},
    {"cos", 1, .kind = TERM_COS},
    {"sinpi", 1, .kind = TERM_SINPI},
    {"cospi", 1, .kind = TERM_COSPI},
    {"asin", 1, .kind = TERM_ASIN},
    {"atan", 1, .kind = TERM_ATAN},
    {"erf", 1, .kind = TERM_ERF},
    {"erfc", 1, .kind = TERM_ERFC},
    {"erfinv", 1, .kind = TERM_ERFINV},
    {"erfcinv", 1, .kind = TERM_ERFCINV},
    {"gammaln", 1, .kind = TERM_LOG_GAMMA},
    {"pow", 2, .kind = TERM_POWER},
    {"jn", 2, .kind = TERM_BESSEL_J},
    {"yn", 2, .kind = TERM_BESSEL_Y},
    {"cyl_bessel_i", 2, .kind = TERM_BESSEL_I},
    {"where", 3, .kind = TERM_CHOOSE},

    /* Activations */
    DEFINED("gelu", 1, "0.5*x*(1+erf(x/sqrt(2)))"),
    DEFINED("gelu_tanh", 1, "0.5*x*(1+tanh(sqrt(2/pi)*(x+0.044715*x^3)))"),
    DEFINED("silu", 1, "x/(1+exp(-x))"),
    DEFINED("sigmoid", 1, "1/(1+exp(-x))"),
    DEFINED("softplus", 1, "log1p(exp(x))"),
    DEFINED("mish", 1, "x*tanh(log1p(exp(x)))"),
    DEFINED("elu", 1, "x>0 ? x : expm1(x)"),
    DEFINED("logsigmoid", 1, "-log1p(exp(-x))"),
    DEFINED("relu", 1, "max(x,0)"),

    /* Trigonometric and hyperbolic */
    DEFINED("tan", 1, "sin(x)/cos(x)"),
    DEFINED("tanpi", 1, "sinpi(x)/cospi(x)"),
    DEFINED("acos", 1, "2*asin(sqrt((1-x)/2))"),
    DEFINED("atan2", 2, "y>0 ? atan(x/y) : sign(x)*pi/2-atan(y/x)"),
    DEFINED("asinpi", 1, "asin(x)/pi"),
    DEFINED("acospi", 1, "acos(x)/pi"),
    DEFINED("atanpi", 1, "atan(x)/pi"),
    DEFINED("atan2pi", 2, "atan2(x,y)/pi"),
    DEFINED("degrees", 1, "x*180/pi"),
    DEFINED("radians", 1, "x*pi/180"),
    DEFINED("sinh", 1, "(expm1(x)-expm1(-x))/2"),
    DEFINED("cosh", 1, "(exp(x)+exp(-x))/2"),
    DEFINED("tanh", 1, "x<0 ? expm1(2*x)/(2+expm1(2*x)) : -expm1(-2*x)/(2+expm1(-2*x))"),
    DEFINED("asinh", 1, "x<0 ? -log(sqrt(x*x+1)-x) : log(sqrt(x*x+1)+x)"),
    DEFINED("acosh", 1, "log(x+sqrt(x-1)*sqrt(x+1))"),
    DEFINED("atanh", 1, "(log1p(x)-log1p(-x))/2"),

    /* Exponentials, logarithms, powers and roots */
    DEFINED("exp2", 1, "2^x"),
    DEFINED("exp10", 1, "10^x"),
    DEFINED("log10", 1, "log(x)/log(10)"),
    DEFINED("pown", 2, "x^y"),
    DEFINED("powr", 2, "exp(y*log(x))"),
    DEFINED("ldexp", 2, "x*2^y"),
    DEFINED("square", 1, "x*x"),
    DEFINED("recip", 1, "1/x"),
    DEFINED("rsqrt", 1, "1/sqrt(x)"),
    DEFINED("cbrt", 1, "sign(x)*abs(x)^(1/3)"),
    DEFINED("rcbrt", 1, "1/cbrt(x)"),
    DEFINED("hypot", 2, "sqrt(x*x+y*y)"),
    DEFINED("rhypot", 2, "1/hypot(x,y)"),

    /* Error, gamma and Bessel functions */
    DEFINED("erfcx", 1, "exp(x*x)*erfc(x)"),
    DEFINED("normcdf", 1, "erfc(-x/sqrt(2))/2"),
    DEFINED("normcdfinv", 1, "-sqrt(2)*erfcinv(2*x)"),
    DEFINED("tgamma", 1, "x>0 ? exp(gammaln(x)) : pi/sinpi(x)/exp(gammaln(1-x))"),
    DEFINED("lgamma", 1, "x>0 ? gammaln(x) : log(pi/abs(sinpi(x)))-gammaln(1-x)"),
    DEFINED("j0", 1, "jn(0,x)"),
    DEFINED("j1", 1, "jn(1,x)"),
    DEFINED("y0", 1, "yn(0,x)"),
    DEFINED("y1", 1, "yn(1,x)"),
    DEFINED("cyl_bessel_i0", 1, "cyl_bessel_i(0,x)"),
    DEFINED("cyl_bessel_i1", 1, "cyl_bessel_i(1,x)"),

    /* Rounding, signs, extremes and blends */
    DEFINED("trunc", 1, "x<0 ? ceil(x) : floor(x)"),
    DEFINED("round", 1, "x<0 ? ceil(x-0.5) : floor(x+0.5)"),
    DEFINED("rint", 1, "floor(x+0.5)==ceil(x+0.5) ? 2*floor(x/2+0.5) : floor(x+0.5)"),
    DEFINED("fract", 1, "x-floor(x)"),
    DEFINED("fmod", 2, "x-y*trunc(x/y)"),
    DEFINED("remainder", 2, "x-y*rint(x/y)"),
    DEFINED("sign", 1, "(x>0)-(x<0)"),
    DEFINED("copysign", 2, "x==0 ? 0 : y<0 ? -abs(x) : y>0 ? abs(x) : 0/0"),
    DEFINED("max", 2, "x<y ? y : x"),
    DEFINED("min", 2, "y<x ? y : x"),
    DEFINED("fdim", 2, "x>y ? x-y : 0"),
    DEFINED("fma", 3, "x*y+z"),
    DEFINED("clamp", 3, "min(max(x,y),z)"),
    DEFINED("saturate", 1, "clamp(x,0,1)"),
    DEFINED("mix", 3, "x+(y-x)*z"),
    DEFINED("step", 2, "y>=x"),
    DEFINED("smoothstep", 3, "saturate((z-x)/(y-x))^2*(3-2*saturate((z-x)/(y-x)))"),

    /* Other spellings */
    DEFINED("fabs", 1, "abs(x)"),
    DEFINED("ln", 1, "log(x)"),
    DEFINED("gamma", 1, "tgamma(x)"),
    DEFINED("fmax", 2, "max(x,y)"),
    DEFINED("fmin", 2, "min(x,y)"),
    DEFINED("maximum", 2, "max(x,y)"),
    DEFINED("minimum", 2, "min(x,y)"),
    DEFINED("clip", 3, "clamp(x,y,z)"),

    /* Constants */
    DEFINED("e", 0, "exp(1)"),
    DEFINED("m_e", 0, "e"),
    DEFINED("m_pi", 0, "pi"),
    DEFINED("m_pi_2", 0, "pi/2"),
    DEFINED("m_pi_4", 0, "pi/4"),
    DEFINED("m_1_pi", 0, "1/pi"),
    DEFINED("m_2_pi", 0, "2/pi"),
    DEFINED("m_2_sqrtpi", 0, "2/sqrt(pi)"),
    DEFINED("m_sqrt2", 0, "sqrt(2)"),
    DEFINED("m_sqrt1_2", 0, "sqrt(0.5)"),
    DEFINED("m_ln2", 0, "log(2)"),
    DEFINED("m_ln10", 0, "log(10)"),
    DEFINED("m_log2e", 0, "1/log(2)"),
    DEFINED("m_log10e", 0, "1/log(10)"),
    {0},
};

const FormulaWord *formula_word_named(const char *name) {
    for (const char *part; (part = strpbrk(name, ".:")) != NULL;) {
        name = part + 1;
    }
    name += strspn(name, "_");
    for (const FormulaWord *word = formula_words; word->name != NULL; word++) {
        const size_t length = strlen(word->name);
        if (strncmp(name, word->name, length) == 0 &&
            (name[length] == '\0' ||
             strcmp(name + length, word->operand_count > 0 ? "f" : "_f") == 0)) {
            return word;
        }
    }
    return NULL;
}
