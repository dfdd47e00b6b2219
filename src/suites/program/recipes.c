/* What programs compute. Beside the bare operations stand the idioms that compilers look for and
 * turn into one instruction, since that is where they go wrong. */

#include "suites/program/builder.h"

#include "suites/program/builtins.h"

enum {
    SIGNED = 1 << TYPE_I8 | 1 << TYPE_I16 | 1 << TYPE_I32 | 1 << TYPE_I64,
    UNSIGNED = SIGNED << 1,
    INTEGERS = SIGNED | UNSIGNED,
    BYTES = 1 << TYPE_I8 | 1 << TYPE_U8,
    WORDS = 1 << TYPE_I32 | 1 << TYPE_U32,
    LONGS = 1 << TYPE_I64 | 1 << TYPE_U64,
    F64 = 1 << TYPE_F64,
    REALS = 1 << TYPE_F32 | F64,
};

static const Recipe operators[] = {
    {"add a b", INTEGERS},
    {"sub a b", INTEGERS},
    {"mul a b", INTEGERS},
    {"neg a", INTEGERS},
    {"not a", INTEGERS},
    {"and a b", INTEGERS},
    {"or a b", INTEGERS},
    {"xor a b", INTEGERS},
    {"shl a k", INTEGERS},
    {"shr a k", INTEGERS},
    {"max a b", INTEGERS},
    {"min a b", INTEGERS},
    {"abs a", SIGNED},
    {"cmp a b", INTEGERS},
    {"cmp a 0", INTEGERS},
    {"select cmp a b c d", INTEGERS},
    {"select cmp a b a b", INTEGERS},
    {"X a", INTEGERS},
    {"shl a and b B", INTEGERS},
    {"shr a and b B", INTEGERS},
};

static const Recipe idioms[] = {
    {"div a D", INTEGERS},
    {"rem a D", INTEGERS},
    {"select either eq b 0 both eq a lo eq b -1 a div a b", SIGNED},
    {"select either eq b 0 eq b -1 a rem a b", SIGNED},
    {"div a or b 1", UNSIGNED},
    {"select eq b 0 a rem a b", UNSIGNED},
    {"div root a or and b 127 1", INTEGERS},
    {"add! half a half b", SIGNED},
    {"sub! half a half b", SIGNED},
    {"mul! root a root b", INTEGERS},
    {"add! mul! root a root b half c", SIGNED},
    {"neg! half a", SIGNED},
    {"add mul a b c", INTEGERS},
    {"add add a b c", INTEGERS},
    {"sub neg a b", INTEGERS},
    {"add shl a k b", INTEGERS},
    {"add shr a k b", INTEGERS},
    {"mul a L", INTEGERS},
    {"or shl a k U shr a K", INTEGERS},
    {"or shl a k U shr b K", INTEGERS},
    {"U or shl a and b B shr a and neg b B", INTEGERS},
    {"select U lt b B shl a b 0", INTEGERS},
    {"shr a U min b B", INTEGERS},
    {"and a m", INTEGERS},
    {"and shr a K m", INTEGERS},
    {"shr shl a k k", INTEGERS},
    {"shr shl a k K", INTEGERS},
    {"or and a not m and b m", INTEGERS},
    {"or and a c and b not c", INTEGERS},
    {"xor a and b c", INTEGERS},
    {"and a not b", INTEGERS},
    {"and a sub a 1", INTEGERS},
    {"and a neg a", INTEGERS},
    {"sub shl 1 and a B 1", INTEGERS},
    {"and shr a and b B 1", INTEGERS},
    {"or shl a 8 and b 255", INTEGERS & ~BYTES},
    {"or shl and a 255 8 and shr b 8 255", INTEGERS & ~BYTES},
    {"or shl a 16 and shr b 16 65535", WORDS | LONGS},
    {"U or or shl a 24 and shl a 8 0xff0000 or and shr a 8 0xff00 shr a 24", WORDS},
    {"or shl a 32 N U b", LONGS},
    {"select lt a 0 neg a a", SIGNED},
    {"select gt a 0 neg a a", SIGNED},
    {"sub xor a shr a B shr a B", SIGNED},
    {"select gt a b sub a b sub b a", INTEGERS},
    {"select gt a b sub a b 0", INTEGERS},
    {"select lt add a b a hi add a b", UNSIGNED},
    {"min max a L L", INTEGERS},
    {"max min a b c", INTEGERS},
    {"max a 0", SIGNED},
    {"min max a N lo N hi", INTEGERS & ~BYTES},
    {"N min max a lo hi", INTEGERS & ~BYTES},
    {"W min max add a b N lo N hi", INTEGERS & ~LONGS},
    {"W min max sub a b N lo N hi", SIGNED & ~LONGS},
    {"W shr mul a b k", INTEGERS},
    {"W shr add add a b 1 1", INTEGERS},
    {"mul N a N b", INTEGERS & ~BYTES},
    {"add c U lt add a b a", INTEGERS},
    {"sub sub c d U lt a b", INTEGERS},
    {"sub gt a b lt a b", INTEGERS},
    {"neg cmp a b", INTEGERS},
    {"add c cmp a b", INTEGERS},
    {"and a neg cmp b c", INTEGERS},
    {"xor cmp a b cmp c d", INTEGERS},
    {"select both cmp a L cmp a L b c", INTEGERS},
    {"select either cmp a b cmp c d a c", INTEGERS},
    {"select ne and a L 0 b c", INTEGERS},
    {"select cmp a 0 b c", INTEGERS},
    {"select cmp a b L L", INTEGERS},
    {"select cmp sub a b 0 a b", INTEGERS},
    {"X cmp a b", INTEGERS},
    {"X neg a", INTEGERS},
    {"X add a b", INTEGERS},
    {"X shr a k", INTEGERS},
};

/* Their results are unique for any operands, and none depends on a comparison of floats. */
static const Recipe exact_real_steps[] = {
    {"add a b", REALS},       {"sub a b", REALS},   {"fma a b c", REALS}, {"fma neg a b c", REALS},
    {"fma a b neg c", REALS}, {"neg a", REALS},     {"fabs a", REALS},    {"fmax a b", REALS},
    {"fmin a b", REALS},      {"add X a b", REALS},
};

static const Recipe real_steps[] = {
    {"mul a b", REALS},
    {"mul_add a b c", REALS},
    {"mul_add neg a b c", REALS},
    {"neg mul_add a b neg c", REALS},
    {"neg fma a b c", REALS},
    {"neg sub a b", REALS},
    {"sub 0 a", REALS},
    {"sub -0 a", REALS},
    {"add a 0", REALS},
    {"mul a L", REALS},
    {"sub add a b b", REALS},
    {"neg fabs a", REALS},
    {"div a b", F64},
    {"div a L", F64},
    {"sqrt a", F64},
    {"floor a", REALS},
    {"ceil a", REALS},
    {"trunc a", REALS},
    {"rint a", REALS},
    {"round a", REALS},
    {"sub a floor a", REALS},
    {"copysign a b", REALS},
    {"copysign 1 a", REALS},
    {"fmin fmax a 0 1", REALS},
    {"fmax fmin a 1 0", REALS},
    {"fmin fmax a L L", REALS},
    {"fmax fabs a fabs b", REALS},
    {"cmp a b", REALS},
    {"select cmp a b c d", REALS},
    {"select cmp a b a b", REALS},
    {"select cmp a 0 a 0", REALS},
    {"select cmp a L L a", REALS},
    {"select cmp a 0 neg a a", REALS},
    {"select cmp fabs a L b c", REALS},
    {"select cmp sub a b 0 c d", REALS},
    {"select either lt a b gt a b c d", REALS},
    {"select both cmp a b cmp c d a c", REALS},
    {"select isnan a b a", REALS},
    {"select signbit a b c", REALS},
    {"F a", REALS},
    {"F add a b", REALS},
    {"F mul a b", REALS},
    {"X a", REALS},
    {"X F rint a", REALS},
    {"X F floor a", REALS},
    {"X neg a", REALS},
    {"X add a b", REALS},
    {"X and shr a k 255", REALS},
    {"X neg F cmp a b", REALS},
    {"bits xor bits a shl 1 B", REALS},
    {"bits and bits a not shl 1 B", REALS},
    {"bits or bits a and bits b shl 1 B", REALS},
    {"bits and bits a not m", REALS},
    {"bits add bits a 1", REALS},
    {"S shr bits a k", REALS},
    {"F a", INTEGERS},
    {"F mul a b", INTEGERS},
    {"F cmp a b", INTEGERS},
    {"select F cmp a b c d", INTEGERS},
};

static const Recipe vector_steps[] = {
    {"a", INTEGERS | REALS},       {"add a b", INTEGERS | REALS},
    {"sub a b", INTEGERS | REALS}, {"neg a", INTEGERS | REALS},
    {"fma a b c", REALS},          {"fmax a b", REALS},
    {"mul a b", INTEGERS},         {"xor a b", INTEGERS},
    {"and a not b", INTEGERS},     {"shl a k", INTEGERS},
    {"shr a k", INTEGERS},         {"shr a and b B", INTEGERS},
    {"div a D", INTEGERS},         {"U W shr mul a b k", UNSIGNED},
    {"add mul a b c", INTEGERS},
};

static Recipe builtin_recipe(uint32_t row) {
    static const char *const any[] = {"a", "a b", "a b c"};
    const Builtin *builtin = &builtins[row];
    const IntFunction *function =
        builtin_function(builtin, (NumberType)__builtin_ctz(builtin->types));
    return (Recipe){builtin->operands != NULL ? builtin->operands : any[int_arity(function) - 1],
                    builtin->types, row + 1};
}

void choose_types(Builder *builder, uint32_t integers, uint32_t reals) {
    for (builder->integer_count = 0; builder->integer_count < integers;) {
        builder->integers[builder->integer_count++] = TYPE_I8 + draw_below(builder, 8);
    }
    const bool narrow_first = draw_chance(builder, 55);
    builder->reals[0] = narrow_first ? TYPE_F32 : TYPE_F64;
    builder->reals[1] = narrow_first ? TYPE_F64 : TYPE_F32;
    builder->real_count = reals;
    builder->literal_percent = 10 * draw_below(builder, 5);
}

static Recipe draw_integer_recipe(Builder *builder, uint32_t kind) {
    if (kind < 55) {
        return DRAW_FROM(builder, operators);
    }
    if (kind < 80) {
        return DRAW_FROM(builder, idioms);
    }
    return builtin_recipe(kind < 95
                              ? draw_below(builder, first_packed_builtin)
                              : first_packed_builtin +
                                    draw_below(builder, builtin_count - first_packed_builtin));
}

void choose_integer_recipes(Builder *builder, uint32_t count, bool simple) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t kind = draw_below(builder, simple ? 70 : 100);
        builder->recipes[builder->recipe_count++] = draw_integer_recipe(builder, kind);
    }
}

void choose_real_recipes(Builder *builder, uint32_t count, bool exact_only) {
    const uint32_t own =
        type_set_of(builder->reals[0]) | type_set_of(builder->reals[builder->real_count - 1]);
    while (count > 0) {
        Recipe recipe = exact_only || draw_chance(builder, 30)
                            ? DRAW_FROM(builder, exact_real_steps)
                            : DRAW_FROM(builder, real_steps);
        recipe.types &= own | INTEGERS;
        if (recipe.types != 0) {
            builder->recipes[builder->recipe_count++] = recipe;
            count--;
        }
    }
}

Recipe draw_vector_recipe(Builder *builder, NumberType type) {
    for (;;) {
        const Recipe recipe = draw_chance(builder, 30)
                                  ? builtin_recipe(draw_below(builder, first_scalar_builtin))
                                  : DRAW_FROM(builder, vector_steps);
        if ((recipe.types & type_set_of(type)) != 0) {
            return recipe;
        }
    }
}
