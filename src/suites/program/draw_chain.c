/* The int and float families: straight-line code, each value made from earlier ones. */

#include "suites/program/builder.h"
#include "suites/program/edits.h"

#include <stdlib.h>

enum { GROUP_SIZE = 64, ITEMS = 1024, INT_OUTPUTS = 2, FLOAT_OUTPUTS = 6 };

/* Of the variables from `first` on, what no later statement uses, the latest first. */
static uint32_t find_unused(Builder *builder, uint32_t first, NodeId *values) {
    Tree *tree = builder->tree;
    bool *used = memory_zeroed(tree->variable_count, sizeof *used);
    NodeId *nodes = tree_reachable(tree);
    for (const NodeId *node = nodes; *node != 0; node++) {
        used[tree->nodes[*node].variable] |= tree->nodes[*node].op == OP_VARIABLE;
    }
    uint32_t count = 0;
    for (uint32_t i = builder->visible_count; i-- > first;) {
        if (!used[builder->visible[i]]) {
            values[count++] = variable_of(builder, builder->visible[i]);
        }
    }
    free(nodes);
    free(used);
    return count;
}

static void draw_loads(Builder *builder) {
    builder->tree->grid = (Grid){{GROUP_SIZE, 1, 1}, {ITEMS / GROUP_SIZE, 1, 1}};
    for (uint32_t inputs = 2 + draw_below(builder, 3); inputs > 0; inputs--) {
        declare_input(builder, draw_type(builder));
    }
    /* A value that is the same for all work-items takes other instructions on a GPU. */
    if (draw_chance(builder, 15)) {
        const VariableId uniform =
            tree_add_variable(builder->tree, (Variable){STORAGE_INPUT, draw_type(builder), 1});
        declare(builder, element_of(builder, uniform, literal_of(builder, TYPE_I32, 0)));
    }
}

static void draw_steps(Builder *builder) {
    const uint32_t depth = draw_below(builder, 3);
    for (uint32_t steps = 3 + draw_below(builder, depth == 0 ? 18 : 10); steps > 0; steps--) {
        declare(builder, draw_step(builder, depth));
    }
}

void draw_int_program(Builder *builder) {
    choose_types(builder, 1 + draw_below(builder, 3), 0);
    choose_integer_recipes(builder, 2 + draw_below(builder, 5), false);
    draw_loads(builder);
    const uint32_t loads = builder->visible_count;
    draw_steps(builder);
    /* The last results end the longest chains. The others take a fifth of the compiler's time, to
     * find the commonest faults again. */
    NodeId values[MOST_VISIBLE];
    const uint32_t count = find_unused(builder, loads, values);
    store_values(builder, values, count < INT_OUTPUTS ? count : INT_OUTPUTS, INT_OUTPUTS);
    tree_sweep(builder->tree);
}

void draw_float_program(Builder *builder) {
    const uint32_t reals = draw_chance(builder, 30) ? 2 : 1;
    choose_types(builder, 1 + draw_below(builder, 2), reals);
    builder->converts = true;
    builder->clamps = draw_chance(builder, 50);
    choose_real_recipes(builder, 2 + draw_below(builder, 4), false);
    choose_integer_recipes(builder, draw_below(builder, 2), true);
    draw_loads(builder);
    draw_steps(builder);
    NodeId values[MOST_VISIBLE];
    store_values(builder, values, find_unused(builder, 0, values), FLOAT_OUTPUTS);
}
