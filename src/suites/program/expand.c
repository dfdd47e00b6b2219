/* Turns a recipe's words into nodes. */

#include "suites/program/builder.h"

#include "suites/program/builtins.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Builder *builder;
    const char *rest;
    const NodeId *operands;
    uint32_t shift; /* k, before it is fitted to a width */
} Expansion;

static NodeId literal_bits(Builder *builder, NumberType type, uint64_t bits) {
    return tree_add(builder->tree, (Node){OP_LITERAL, type, .value = bits & number_mask(type)});
}

static NodeId literal_real(Builder *builder, NumberType type, double value) {
    return literal_bits(builder, type, number_from_double(type, value));
}

NodeId literal_of(Builder *builder, NumberType type, int64_t value) {
    return number_is_float(type) ? literal_real(builder, type, (double)value)
                                 : literal_bits(builder, type, (uint64_t)value);
}

static NodeId join(Builder *builder, Op op, NumberType type, NodeId first, NodeId second) {
    const NodeId node = tree_add(builder->tree, (Node){op, type, .child = first});
    return tree_append(builder->tree, node, second);
}

/* Bits taken as a float can be a signalling NaN, which fmax() need not drop. */
static bool may_signal(const Tree *tree) {
    for (NodeId id = 1; id < tree->node_count; id++) {
        if (tree->nodes[id].op == OP_BITS) {
            return true;
        }
    }
    return false;
}

NodeId convert_safely(Builder *builder, NodeId node, NumberType type) {
    Tree *tree = builder->tree;
    const NumberType from = tree->nodes[node].type;
    if (!number_is_float(from) || number_is_float(type)) {
        return tree_cast(tree, node, type);
    }
    const NumberFormat *format = &number_formats[type];
    const double end = ldexp(1, (int)format->bits - format->is_signed);
    const NodeId most = literal_bits(builder, from, number_from_double(from, end) - 1);
    const NodeId least = literal_real(builder, from, format->is_signed ? -end : -0.5);
    if (builder->clamps && !may_signal(tree)) {
        const NodeId raised = join(builder, OP_FMAX, from, node, least);
        return tree_cast(tree, join(builder, OP_FMIN, from, raised, most), type);
    }
    const NodeId above = join(builder, OP_GE, TYPE_I32, tree_clone(tree, node), least);
    const NodeId below = join(builder, OP_LE, TYPE_I32, tree_clone(tree, node), most);
    const NodeId inside = join(builder, OP_BOTH, TYPE_I32, above, below);
    const NodeId choice = join(builder, OP_SELECT, type, inside, tree_cast(tree, node, type));
    return tree_append(tree, choice, literal_bits(builder, type, 0));
}

/* Of `bits` bits, with the sign among them if the type has one. */
static NodeId confine(Builder *builder, NodeId node, uint32_t bits) {
    const NumberType type = builder->tree->nodes[node].type;
    const NumberFormat *format = &number_formats[type];
    const uint64_t mask = (UINT64_C(1) << (bits - 1)) - 1;
    const uint32_t way = draw_below(builder, 8);
    if (way < 3 && format->bits > 8) {
        const NumberType narrow = integer_type(format->bits / 2, format->is_signed);
        return tree_cast(builder->tree, tree_cast(builder->tree, node, narrow), type);
    }
    const Op op = way < 5 ? OP_SHR : way < 7 ? OP_AND : OP_REM;
    const uint64_t operand = op == OP_SHR   ? format->bits - bits
                             : op == OP_AND ? mask
                                            : 1 + draw_below(builder, mask < 1000 ? mask : 1000);
    return join(builder, op, type, node, literal_bits(builder, type, operand));
}

static NodeId expand_next(Expansion *expansion, NumberType type);

/* The type in which an operation cannot overflow. */
static NumberType wrapping_type(const Builder *builder, Op op, NumberType type) {
    const uint32_t bits = number_formats[type].bits;
    if (number_is_float(type) ||
        (op != OP_NEG && op != OP_ADD && op != OP_SUB && op != OP_MUL && op != OP_SHL)) {
        return type;
    }
    if (op == OP_MUL && type == TYPE_U16 && builder->width == 0) {
        return TYPE_U32;
    }
    return bits >= 32 || op == OP_SHL || builder->width > 0 ? integer_type(bits, false) : type;
}

/* A comparison keeps its own type where it serves as a condition. */
static NodeId expand_condition(Expansion *expansion, NumberType type) {
    const NodeId id = expand_next(expansion, type);
    const Node *nodes = expansion->builder->tree->nodes;
    return nodes[id].op == OP_CAST && op_is_test(nodes[nodes[id].child].op) ? nodes[id].child : id;
}

static NodeId expand_operation(Expansion *expansion, Op op, NumberType type, bool plain) {
    Tree *tree = expansion->builder->tree;
    const NumberType safe = wrapping_type(expansion->builder, op, type);
    const NumberType working = plain && number_formats[type].is_signed ? type : safe;
    const NodeId node = tree_add(tree, (Node){op, op_is_test(op) ? TYPE_I32 : working});
    for (uint32_t k = 0; k < op_traits[op].arity; k++) {
        if (op == OP_BOTH || op == OP_EITHER || (op == OP_SELECT && k == 0)) {
            tree_append(tree, node, expand_condition(expansion, type));
            continue;
        }
        NodeId operand = expand_next(expansion, type);
        const Node found = tree->nodes[operand];
        if (found.op == OP_LITERAL) {
            tree->nodes[operand].type = working;
        } else if (found.op == OP_CAST && working != type &&
                   tree->nodes[found.child].type == working &&
                   number_formats[working].bits == number_formats[type].bits) {
            operand = found.child; /* there and back changes no bit */
        }
        tree_append(tree, node, tree_cast(tree, operand, working));
    }
    return tree_cast(tree, node, type);
}

static NodeId expand_builtin(Expansion *expansion, uint32_t row, NumberType type) {
    Tree *tree = expansion->builder->tree;
    const NodeId node = tree_add(tree, (Node){OP_BUILTIN, type, .value = row});
    for (uint32_t k = int_arity(builtin_function(&builtins[row], type)); k > 0; k--) {
        tree_append(tree, node, expand_next(expansion, type));
    }
    return node;
}

static NodeId expand_bits(Expansion *expansion, NumberType type) {
    const uint32_t bits = number_formats[type].bits;
    const NumberType real = bits == 32 ? TYPE_F32 : TYPE_F64;
    const NumberType word = integer_type(bits, false);
    const bool to_real = number_is_float(type);
    const NodeId operand = expand_next(expansion, to_real ? word : real);
    Tree *tree = expansion->builder->tree;
    return tree_cast(tree, tree_add(tree, (Node){OP_BITS, to_real ? real : word, .child = operand}),
                     type);
}

/* TYPE_COUNT if the letter names no type. */
static NumberType related_type(Builder *builder, char letter, NumberType type) {
    const NumberFormat *format = &number_formats[type];
    switch (letter) {
    case 'U':
    case 'S':
        return integer_type(format->bits, letter == 'S');
    case 'W':
        return integer_type(format->bits < 64 ? 2 * format->bits : 64, format->is_signed);
    case 'N':
        return integer_type(format->bits > 8 ? format->bits / 2 : 8, format->is_signed);
    case 'X':
        return TYPE_I8 + draw_below(builder, 8);
    case 'F':
        return builder->reals[builder->reals[0] == type ? builder->real_count - 1 : 0];
    default:
        return TYPE_COUNT;
    }
}

static uint64_t draw_divisor(Builder *builder, NumberType type) {
    const uint64_t bits = draw_special(&builder->random, type);
    return bits == 0 || bits == number_mask(type) ? 3 + draw_below(builder, 100) : bits;
}

static NodeId expand_letter(Expansion *expansion, char letter, NumberType type) {
    Builder *builder = expansion->builder;
    const uint32_t bits = number_formats[type].bits;
    const uint32_t shift = 1 + expansion->shift % (bits - 1);
    switch (letter) {
    case 'a':
    case 'b':
    case 'c':
    case 'd':
        return convert_safely(builder, tree_clone(builder->tree, expansion->operands[letter - 'a']),
                              type);
    case 'L':
        return literal_bits(builder, type, draw_special(&builder->random, type));
    case 'D':
        return literal_bits(builder, type, draw_divisor(builder, type));
    case 'k':
        return literal_bits(builder, type, shift);
    case 'K':
        return literal_bits(builder, type, bits - shift);
    case 'm':
        return literal_bits(builder, type, (UINT64_C(1) << shift) - 1);
    case 'B':
        return literal_bits(builder, type, bits - 1);
    default:
        return convert_safely(builder, expand_next(expansion, related_type(builder, letter, type)),
                              type);
    }
}

static NodeId expand_named(Expansion *expansion, const char *word, NumberType type) {
    const size_t length = strcspn(word, "!");
    for (Op op = 0; op < OP_BLOCK; op++) {
        const char *name = op_traits[op].name;
        if (name != NULL && strlen(name) == length && strncmp(name, word, length) == 0) {
            return op == OP_BITS ? expand_bits(expansion, type)
                                 : expand_operation(expansion, op, type, word[length] == '!');
        }
    }
    uint32_t row = 0;
    while (!string_equal(builtins[row].name, word) ||
           (builtins[row].types & type_set_of(type)) == 0) {
        row++;
        assert(row < builtin_count);
    }
    return expand_builtin(expansion, row, type);
}

static NodeId expand_next(Expansion *expansion, NumberType type) {
    Builder *builder = expansion->builder;
    const NumberFormat *format = &number_formats[type];
    char word[24] = "";
    const size_t length = strcspn(expansion->rest, " ");
    assert(length > 0 && length < sizeof word);
    memcpy(word, expansion->rest, length);
    expansion->rest += length + (expansion->rest[length] == ' ');
    if (isdigit((unsigned char)word[0]) || word[0] == '-') {
        return number_is_float(type) ? literal_real(builder, type, strtod(word, NULL))
                                     : literal_bits(builder, type, strtoull(word, NULL, 0));
    }
    if (length == 1) {
        return expand_letter(expansion, word[0], type);
    }
    if (string_equal(word, "lo") || string_equal(word, "hi")) {
        const uint64_t least = format->is_signed ? number_sign_bit(type) : 0;
        return literal_bits(builder, type, word[0] == 'l' ? least : ~least);
    }
    if (string_equal(word, "half") || string_equal(word, "root")) {
        const NodeId operand = expand_next(expansion, type);
        return confine(builder, operand, word[0] == 'h' ? format->bits - 1 : format->bits / 2);
    }
    if (string_equal(word, "cmp")) {
        return expand_operation(expansion, OP_LT + draw_below(builder, 6), type, false);
    }
    return expand_named(expansion, word, type);
}

NodeId expand_recipe(Builder *builder, const Recipe *recipe, NumberType type,
                     const NodeId *operands) {
    static const uint32_t usual_shifts[] = {0, 0, 1, 3, 6, 7, 7, 14, 15, 15, 23, 30, 31, 62};
    const uint32_t shift =
        draw_chance(builder, 50) ? DRAW_FROM(builder, usual_shifts) : draw_below(builder, 63);
    Expansion expansion = {builder, recipe->words, operands, shift};
    return recipe->builtin != 0 ? expand_builtin(&expansion, recipe->builtin - 1, type)
                                : expand_next(&expansion, type);
}

NodeId expand(Builder *builder, const char *words, NumberType type, const NodeId *operands) {
    return expand_recipe(builder, &(Recipe){words}, type, operands);
}

uint32_t recipe_uses(const Recipe *recipe, uint32_t operand) {
    uint32_t uses = 0;
    for (const char *c = recipe->words; *c != '\0'; c++) {
        uses += *c == (char)('a' + operand) && (c == recipe->words || c[-1] == ' ') &&
                (c[1] == ' ' || c[1] == '\0');
    }
    return uses;
}
