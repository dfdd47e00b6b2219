#include "suites/program/builtins.h"

#include "base/memory.h"

#include <string.h>

enum {
    I32 = 1 << TYPE_I32,
    U32 = 1 << TYPE_U32,
    I64 = 1 << TYPE_I64,
    U64 = 1 << TYPE_U64,
    NARROW = 1 << TYPE_I8 | 1 << TYPE_U8 | 1 << TYPE_I16 | 1 << TYPE_U16,
    WORDS = I32 | U32,
    LONGS = I64 | U64,
    EVERY = NARROW | WORDS | LONGS,
};

/* clang-format off */
#define MAX(a, b) "(" a " > " b " ? " a " : " b ")"
#define MIN(a, b) "(" a " < " b " ? " a " : " b ")"
#define DISTANCE "(x > y ? x - y : y - x)"
#define LIMITS "const $T least = $M, most = ($T)~least;\n    "
/* By halves: a loop over every bit is unrolled, and costs as much to compile as ten programs. */
#define ZEROS_AT_END(toward, away) \
    "$U v = x, r = 0;\n" \
    "    for (int s = $B / 2; s > 0; s /= 2) if (($U)(v " toward " ($B - s)) == 0) v " away "= s, r += s;\n    "
#define JOINED "(((u64)y << 32) | x)"
#define BYTE(word, i) "(i32)($T)(($T)((u32)" word " << (24 - 8 * (" i "))) >> 24)"
#define DOT2(first) \
    "(u32)z + (u32)((($T)((u32)x << 16) >> 16) * " BYTE("y", first) ") + (u32)((x >> 16) * " BYTE("y", first " + 1") ")"
#define SIMD(name, part) {name "2", IN_CUDA, U32, part}, {name "4", IN_CUDA, U32, part}
#define DPX(name, part) {name "_s32", IN_CUDA, I32, part}, {name "_s16x2", IN_CUDA, U32, part}
#define DPX_UNSIGNED(name, part) {name "_u32", IN_CUDA, U32, part}, {name "_u16x2", IN_CUDA, U32, part}
#define DPX_RELU(name, part) \
    {name "_s32_relu", IN_CUDA, I32, MAX(part, "0")}, {name "_s16x2_relu", IN_CUDA, U32, MAX(part, "0")}

const Builtin builtins[] = {
    {"max", IN_OPENCL, EVERY, "x > y ? x : y"},
    {"min", IN_OPENCL, EVERY, "x < y ? x : y"},
    {"abs", IN_OPENCL, EVERY, "x > 0 ? ($U)x : $M != 0 ? 0 - ($U)x : 0"},
    {"abs_diff", IN_OPENCL, EVERY, "x > y ? ($U)x - ($U)y : ($U)y - ($U)x"},
    {"add_sat", IN_OPENCL, EVERY, LIMITS "return y > 0 ? (x > most - y ? most : x + y) : (x < least - y ? least : x + y);"},
    {"sub_sat", IN_OPENCL, EVERY, LIMITS "return y > 0 ? (x < least + y ? least : x - y) : (x > most + y ? most : x - y);"},
    {"hadd", IN_OPENCL, EVERY, "(x >> 1) + (y >> 1) + (x & y & 1)"},
    {"rhadd", IN_OPENCL, EVERY, "(x >> 1) + (y >> 1) + ((x | y) & 1)"},
    {"rotate", IN_OPENCL, EVERY, "(($U)x << (y & ($B - 1))) | (($U)x >> ((0 - ($U)y) & ($B - 1)))"},
    {"clz", IN_OPENCL, EVERY, ZEROS_AT_END(">>", "<<") "return ($T)(x == 0 ? $B : r);"},
    {"popcount", IN_OPENCL, EVERY,
     "const $U ones = ($U)~($U)0;\n    $U r = ($U)x - ((($U)x >> 1) & (ones / 3));\n"
     "    r = (r & (ones / 5)) + ((r >> 2) & (ones / 5));\n"
     "    return ($T)(($U)(((r + (r >> 4)) & (ones / 17)) * (ones / 255)) >> ($B - 8));"},
    {"bitselect", IN_OPENCL, EVERY, "(x & ~z) | (y & z)"},
    {"mul_hi", IN_OPENCL, NARROW | WORDS, "((u64)x * (u64)y) >> $B"},
    {"clamp", IN_OPENCL, EVERY, "x < y ? y : x > z ? z : x", "a min b c max b c"},

    {"abs", IN_C, I32 | I64, "x < 0 ? -x : x", "half a"},
    {"mul_hi", IN_OPENCL, LONGS,
     "const u64 a = x, b = y, low = 0xffffffff;\n"
     "    const u64 m = (a >> 32) * (b & low) + (((a & low) * (b & low)) >> 32);\n"
     "    const u64 n = (a & low) * (b >> 32) + (m & low);\n"
     "    const u64 signs = $M == 0 ? 0 : (a >> 63) * b + (b >> 63) * a;\n"
     "    return ($T)((a >> 32) * (b >> 32) + (m >> 32) + (n >> 32) - signs);"},
    {"mad_hi", IN_OPENCL, U32, "(((u64)x * y) >> 32) + z"},
    {"mad_sat", IN_OPENCL, NARROW | I32, LIMITS "const i64 r = (i64)x * y + z;\n    return r < least ? least : r > most ? most : ($T)r;"},
    {"mul24", IN_CUDA, WORDS, "(u32)(($T)((u32)x << 8) >> 8) * (u32)(($T)((u32)y << 8) >> 8)"},
    {"mul24", IN_SYCL, WORDS, "x * y", "root a root b"},
    {"mad24", IN_SYCL, WORDS, "x * y + z", "root a root b half c"},
    {"ctz", IN_SYCL, EVERY, ZEROS_AT_END("<<", ">>") "return ($T)(x == 0 ? $B : r);"},
    {"ffs", IN_CUDA, I32 | I64, ZEROS_AT_END("<<", ">>") "return ($T)(x == 0 ? 0 : r + 1);"},
    {"bit_reverse", IN_CUDA, U32 | U64,
     "$U r = x, m = ~($U)0;\n"
     "    for (int s = $B / 2; s > 0; s /= 2) m ^= m << s, r = ((r >> s) & m) | ((r << s) & ~m);\n    return r;"},
    {"sad", IN_CUDA, WORDS, "(x > y ? (u32)x - (u32)y : (u32)y - (u32)x) + (u32)z"},
    {"byte_perm", IN_CUDA, U32,
     "u32 r = 0;\n    for (int i = 0; i < 4; i++) r |= (u32)(u8)(" JOINED " >> (8 * ((z >> (4 * i)) & 7))) << (8 * i);\n    return r;"},
    {"funnelshift_l", IN_CUDA, U32, JOINED " >> (32 - (z & 31))"},
    {"funnelshift_lc", IN_CUDA, U32, JOINED " >> (32 - " MIN("z", "32") ")"},
    {"funnelshift_r", IN_CUDA, U32, JOINED " >> (z & 31)"},
    {"funnelshift_rc", IN_CUDA, U32, JOINED " >> " MIN("z", "32")},
    {"dp4a", IN_CUDA, WORDS, "u32 r = z;\n    for (int i = 0; i < 4; i++) r += " BYTE("x", "i") " * " BYTE("y", "i") ";\n    return ($T)r;"},
    {"dp2a_lo", IN_CUDA, WORDS, DOT2("0")},
    {"dp2a_hi", IN_CUDA, WORDS, DOT2("2")},

    SIMD("vabs", MAX("x", "-x")), SIMD("vabsss", MAX("x", "-x")),
    SIMD("vneg", "-x"), SIMD("vnegss", "-x"),
    SIMD("vadd", "x + y"), SIMD("vaddss", "x + y"), SIMD("vaddus", "x + y"),
    SIMD("vsub", "x - y"), SIMD("vsubss", "x - y"), SIMD("vsubus", "x - y"),
    SIMD("vhaddu", "(x + y) >> 1"), SIMD("vavgs", "(x + y + (x + y >= 0)) >> 1"), SIMD("vavgu", "(x + y + 1) >> 1"),
    SIMD("vabsdiffs", DISTANCE), SIMD("vabsdiffu", DISTANCE), SIMD("vsads", DISTANCE), SIMD("vsadu", DISTANCE),
    SIMD("vmaxs", MAX("x", "y")), SIMD("vmaxu", MAX("x", "y")), SIMD("vmins", MIN("x", "y")), SIMD("vminu", MIN("x", "y")),
    SIMD("vcmpeq", "-(x == y)"), SIMD("vcmpne", "-(x != y)"), SIMD("vcmplts", "-(x < y)"), SIMD("vcmpleu", "-(x <= y)"),
    SIMD("vcmpgtu", "-(x > y)"), SIMD("vcmpges", "-(x >= y)"),
    SIMD("vseteq", "x == y"), SIMD("vsetltu", "x < y"), SIMD("vsetles", "x <= y"), SIMD("vsetgts", "x > y"),
    DPX("vimax3", MAX(MAX("x", "y"), "z")), DPX_UNSIGNED("vimax3", MAX(MAX("x", "y"), "z")),
    DPX("vimin3", MIN(MIN("x", "y"), "z")), DPX_UNSIGNED("vimin3", MIN(MIN("x", "y"), "z")),
    DPX_RELU("vimax", MAX("x", "y")), DPX_RELU("vimin", MIN("x", "y")),
    DPX_RELU("vimax3", MAX(MAX("x", "y"), "z")), DPX_RELU("vimin3", MIN(MIN("x", "y"), "z")),
    {"viaddmax_s32", IN_CUDA, I32, MAX("x + y", "z"), "half a half b c"},
    {"viaddmin_s32", IN_CUDA, I32, MIN("x + y", "z"), "half a half b c"},
    {"viaddmax_s32_relu", IN_CUDA, I32, MAX(MAX("x + y", "z"), "0"), "half a half b c"},
    {"viaddmin_u32", IN_CUDA, U32, MIN("x + y", "z")},
    {"viaddmax_s16x2", IN_CUDA, U32, MAX("x + y", "z"), "and a 1073692671 or b 2147516416 c"},
    {"viaddmin_u16x2", IN_CUDA, U32, MIN("(u16)(x + y)", "z")},
};
/* clang-format on */

const uint32_t builtin_count = COUNT_OF(builtins);
const uint32_t first_scalar_builtin = 14;
const uint32_t first_packed_builtin = 33;

const IntFunction *builtin_function(const Builtin *builtin, NumberType type) {
    return int_function_find(builtin->name, type, builtin->meaning);
}

const IntFunction *builtin_native(const Builtin *builtin, NumberType type, const Job *job) {
    const IntFunction *meant = builtin_function(builtin, type);
    const IntFunction *own = int_function_find(builtin->name, type, 1U << operation_dialect(job));
    BuildOptions build = {0};
    Error ignored;
    if (own == NULL || !int_meets_need(job, own->need, &build, &ignored) || build.flags != NULL) {
        return NULL;
    }
    const bool as_wide = own->domain == meant->domain || own->domain == DOMAIN_ALL;
    const bool as_defined = own->overflow == meant->overflow || own->overflow == OVERFLOW_WRAPS;
    return as_wide && as_defined ? own : NULL;
}

static void print_packed(Text *body, const Builtin *builtin, const IntFunction *function) {
    const uint32_t bits = function->part_bits;
    const char sign = function->signed_parts ? 'i' : 'u';
    text_printf(body, "u32 r = 0;\n    for (int at = 0; at < 32; at += %u) {\n", bits);
    for (uint32_t k = 0; k < int_arity(function); k++) {
        text_printf(body, "        const i32 %c = (%c%u)(%c >> at);\n", "xyz"[k], sign, bits,
                    "abc"[k]);
    }
    text_printf(body, "        i32 part = %s;\n", builtin->portable);
    if (function->overflow == OVERFLOW_SATURATES) {
        const int least = function->signed_parts ? -(1 << (bits - 1)) : 0;
        const int most = least + (1 << bits) - 1;
        text_printf(body, "        part = part < %d ? %d : part > %d ? %d : part;\n", least, least,
                    most, most);
    }
    text_printf(body, "        r += (u32)(u%u)part%s;\n    }\n    return r;", bits,
                function->sums_parts ? "" : " << at");
}

void builtin_print_portable(Text *source, const Builtin *builtin, NumberType type, Dialect dialect,
                            const char *name) {
    const IntFunction *function = builtin_function(builtin, type);
    Text blank = {0};
    text_printf(&blank, "DEVICE_FUNCTION $T %s(", name);
    for (uint32_t k = 0; k < int_arity(function); k++) {
        text_printf(&blank, "%s$T %c", k > 0 ? ", " : "",
                    (function->part_bits != 0 ? "abc" : "xyz")[k]);
    }
    text_append(&blank, ") {\n    ");
    if (function->part_bits != 0) {
        print_packed(&blank, builtin, function);
    } else if (strchr(builtin->portable, ';') != NULL) {
        text_append(&blank, builtin->portable);
    } else {
        text_printf(&blank, "return ($T)(%s);", builtin->portable);
    }
    text_append(&blank, "\n}\n");
    int_print(source, text_string(&blank), type, dialect, NULL);
    text_free(&blank);
}
