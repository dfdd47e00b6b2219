#include "suites/program/evaluate.h"

#include "base/memory.h"
#include "base/poison.h"
#include "suites/program/builtins.h"

#include <assert.h>
#include <stdlib.h>

enum { SEVERAL = UINT16_MAX, MOST_WORK = 1 << 27 };

/* Who last used an element of shared memory, and between which barriers; 0 for never. */
typedef struct {
    uint32_t epoch;
    uint32_t item; /* within its group, or SEVERAL */
} Access;

typedef struct {
    Value *values; /* a private variable has `length` for each work-item of a group */
    Access *writes, *reads;
} Memory;

typedef struct {
    const Tree *tree;
    Evaluation *evaluation;
    Memory *memory;                /* by VariableId */
    const IntFunction **functions; /* by NodeId */
    bool *has_barrier;             /* by NodeId */
    uint32_t group, group_size;
    uint32_t epoch, first_epoch; /* counts barriers and groups; its value when this group began */
    uint32_t every_item[LARGEST_GROUP]; /* 0, 1, 2 and so on */
    uint32_t item;
    uint32_t lane;
    bool in_vector;
    Value returned;
} Machine;

typedef enum { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN } Flow;

/* One work-item, or all of a group in step. */
typedef struct {
    uint32_t first, end;
} Items;

#define FOR_ITEMS(machine, items)                                                                  \
    for ((machine)->item = (items).first; (machine)->item < (items).end; (machine)->item++)

static void require(const Machine *machine, bool holds, const char *otherwise) {
    if (!holds && machine->evaluation->undefined == NULL) {
        machine->evaluation->undefined = otherwise;
    }
}

static bool conflicts(const Machine *machine, const Variable *variable, Access access) {
    const bool other_group = access.epoch != 0 && access.epoch < machine->first_epoch;
    return (other_group && variable->storage == STORAGE_OUTPUT) ||
           (access.epoch == machine->epoch && access.item != machine->item);
}

static Value *locate(Machine *machine, VariableId id, uint64_t index, bool writing) {
    const Variable *variable = &machine->tree->variables[id];
    const Memory *memory = &machine->memory[id];
    if (index >= variable_elements(machine->tree, variable)) {
        require(machine, false, "an index out of bounds");
        index = 0;
    }
    if (variable->storage < STORAGE_LOCAL) {
        return &memory->values[(size_t)machine->item * variable->length + index];
    }
    if (variable->storage != STORAGE_INPUT) {
        Access *write = &memory->writes[index];
        Access *read = &memory->reads[index];
        require(machine,
                !conflicts(machine, variable, *write) &&
                    !(writing && conflicts(machine, variable, *read)),
                "a race");
        require(machine, writing || write->epoch >= machine->first_epoch, "an unwritten value");
        const bool shared = !writing && conflicts(machine, variable, *read);
        *(writing ? write : read) = (Access){machine->epoch, shared ? SEVERAL : machine->item};
    }
    return &memory->values[index];
}

static uint32_t coordinate(uint32_t linear, const uint32_t *sizes, uint32_t dimension) {
    for (uint32_t d = 0; d < dimension; d++) {
        linear /= sizes[d];
    }
    return linear % sizes[dimension];
}

static uint32_t work_item_value(const Machine *machine, uint64_t which) {
    const Grid *grid = &machine->tree->grid;
    const uint32_t d = which % 3;
    const uint32_t local = coordinate(machine->item, grid->local, d);
    const uint32_t group = coordinate(machine->group, grid->groups, d);
    const uint32_t values[WORK_FUNCTION_COUNT] = {
        [WORK_LOCAL_ID] = local,
        [WORK_GROUP_ID] = group,
        [WORK_GLOBAL_ID] = group * grid->local[d] + local,
        [WORK_LOCAL_SIZE] = grid->local[d],
        [WORK_GROUP_COUNT] = grid->groups[d],
        [WORK_GLOBAL_SIZE] = grid->groups[d] * grid->local[d],
    };
    return values[which / 3];
}

static void evaluate_column(Machine *machine, NodeId id, Active active, Value *values);

/* For what steers the program, which must be the same on every stack. */
static uint64_t certain_bits(const Machine *machine, NodeId id, Value value) {
    const NumberType type = machine->tree->nodes[id].type;
    require(machine, value.doubt == DOUBT_NONE, "a branch on a value that is left open");
    return number_formats[type].is_signed ? (uint64_t)number_to_signed(type, value.bits)
                                          : value.bits;
}

/* Only the branch that a work-item takes must be defined for it. */
static void choose(Machine *machine, const Node *node, Active active, Value *values) {
    const Node *nodes = machine->tree->nodes;
    const NodeId second = nodes[node->child].next;
    Column tests;
    evaluate_column(machine, node->child, active, tests);
    uint32_t items[2][LARGEST_GROUP];
    Active by_truth[2] = {{items[0]}, {items[1]}};
    FOR_ACTIVE(item, active) {
        const bool truth = tests[*item].bits != 0;
        items[truth][by_truth[truth].count++] = *item;
        values[*item] = (Value){.bits = truth};
    }
    evaluate_column(machine, second, by_truth[node->op != OP_EITHER], values);
    if (node->op == OP_SELECT) {
        evaluate_column(machine, nodes[second].next, by_truth[false], values);
    }
    FOR_ACTIVE(item, active) {
        Value *value = &values[*item];
        value->bits = node->op == OP_SELECT ? value->bits : value->bits != 0;
        value->doubt = doubt_sum(value->doubt, tests[*item].doubt);
    }
}

static void operate(Machine *machine, NodeId id, Active active, Value *values) {
    const Node *node = &machine->tree->nodes[id];
    Application application = {node, machine->functions[id], machine->tree->nodes[node->child].type,
                               machine->in_vector, machine->evaluation->freedoms};
    Column columns[3];
    FOR_CHILDREN(child, machine->tree, id) {
        Value *column = columns[application.operand_count];
        evaluate_column(machine, child, active, column);
        application.operands[application.operand_count++] = column;
    }
    require(machine, arithmetic_apply(&application, active, values),
            "an operation outside its domain");
}

/* For the current work-item. An element's index is given. */
static Value fetch(Machine *machine, const Node *node, const Value *index) {
    switch (node->op) {
    case OP_ELEMENT:
        return *locate(machine, node->variable, certain_bits(machine, node->child, *index), false);
    case OP_SWIZZLE:
        return *locate(machine, node->variable, node->value >> 4 * machine->lane & 15, false);
    case OP_ITEM:
        return (Value){.bits = machine->group * machine->group_size + machine->item};
    default:
        return (Value){.bits = work_item_value(machine, node->value)};
    }
}

static void evaluate_column(Machine *machine, NodeId id, Active active, Value *values) {
    const Node *node = &machine->tree->nodes[id];
    if (active.count == 0) {
        return;
    }
    if (node->op == OP_LITERAL) {
        FOR_ACTIVE(item, active) {
            values[*item] = (Value){.bits = node->value};
        }
    } else if (node->op == OP_VARIABLE) {
        FOR_ACTIVE(item, active) {
            values[*item] = machine->memory[node->variable].values[*item];
        }
    } else if (node->op < OP_CAST) {
        if (node->op == OP_ELEMENT) {
            evaluate_column(machine, node->child, active, values);
        }
        FOR_ACTIVE(item, active) {
            machine->item = *item;
            values[*item] = fetch(machine, node, &values[*item]);
        }
    } else if (node->op == OP_SELECT || node->op == OP_BOTH || node->op == OP_EITHER) {
        choose(machine, node, active, values);
    } else {
        operate(machine, id, active, values);
    }
    for (uint32_t i = 0; id == machine->evaluation->watched && i < active.count; i++) {
        machine->evaluation->seen[machine->group * machine->group_size + active.items[i]] =
            values[active.items[i]].bits;
    }
}

/* These two are for the current work-item. */
static Value value_of(Machine *machine, NodeId id) {
    const uint32_t item = machine->item;
    Column values;
    evaluate_column(machine, id, (Active){&item, 1}, values);
    return values[item];
}

static uint64_t certain(Machine *machine, NodeId id) {
    return certain_bits(machine, id, value_of(machine, id));
}

/* To element `index` of the variable or, if `indexer` is not 0, to the one that it gives. */
static void store_column(Machine *machine, VariableId variable, uint64_t index, NodeId indexer,
                         NodeId source, Active active) {
    Column indices, values;
    if (indexer != 0) {
        evaluate_column(machine, indexer, active, indices);
    }
    evaluate_column(machine, source, active, values);
    FOR_ACTIVE(item, active) {
        machine->item = *item;
        *locate(machine, variable,
                indexer != 0 ? certain_bits(machine, indexer, indices[*item]) : index, true) =
            values[*item];
    }
}

static bool is_assignment(const Node *node) {
    return node->op == OP_DECLARE || node->op == OP_ASSIGN;
}

static void run_assignment(Machine *machine, NodeId id, Items items) {
    const Node *node = &machine->tree->nodes[id];
    const Node *place = &machine->tree->nodes[node->child];
    const Active active = {machine->every_item + items.first, items.end - items.first};
    machine->evaluation->work += active.count - 1;
    if (node->op == OP_ASSIGN) {
        store_column(machine, place->variable, 0, place->op == OP_ELEMENT ? place->child : 0,
                     place->next, active);
        return;
    }
    uint64_t index = 0;
    FOR_CHILDREN(child, machine->tree, id) {
        store_column(machine, node->variable, index++, 0, child, active);
    }
}

/* A scalar, for the current work-item. */
static void set_variable(Machine *machine, VariableId variable, NodeId source) {
    store_column(machine, variable, 0, 0, source, (Active){&machine->every_item[machine->item], 1});
}

static void copy(Machine *machine, VariableId to, uint64_t to_first, VariableId from,
                 uint64_t from_first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const Value value = *locate(machine, from, from_first + i, false);
        *locate(machine, to, to_first + i, true) = value;
    }
}

static void set_lanes(Machine *machine, const Node *node, uint32_t count) {
    Value lanes[MOST_LANES];
    machine->in_vector = true;
    for (machine->lane = 0; machine->lane < count; machine->lane++) {
        lanes[machine->lane] = value_of(machine, node->child);
    }
    machine->in_vector = false;
    for (uint32_t lane = 0; lane < count; lane++) {
        *locate(machine, node->variable, lane, true) = lanes[lane];
    }
}

static Flow run(Machine *machine, NodeId id, Items items);

/* Nothing has two names, so a pointer may be a copy that is copied back. */
static void pass_arguments(Machine *machine, const Node *call, bool back) {
    const Tree *tree = machine->tree;
    NodeId parameter = tree_child(tree, (NodeId)call->value, 2);
    for (NodeId argument = call->child; argument != 0; argument = tree->nodes[argument].next) {
        const VariableId inner = tree->nodes[parameter].variable;
        const VariableId outer = tree->nodes[argument].variable;
        const Variable *variable = &tree->variables[inner];
        if (back && variable->by_pointer) {
            copy(machine, outer, 0, inner, 0, variable->length);
        } else if (!back && variable->storage == STORAGE_SCALAR) {
            set_variable(machine, inner, argument);
        } else if (!back) {
            copy(machine, inner, 0, outer, 0, variable->length);
        }
        parameter = tree->nodes[parameter].next;
    }
}

static void call_function(Machine *machine, const Node *call) {
    const NodeId body = tree_child(machine->tree, (NodeId)call->value, 0);
    const uint32_t item = machine->item;
    pass_arguments(machine, call, false);
    const Flow flow = run(machine, body, (Items){item, item + 1});
    machine->item = item;
    const Value result = flow == FLOW_RETURN ? machine->returned
                                             : value_of(machine, machine->tree->nodes[body].next);
    pass_arguments(machine, call, true);
    *locate(machine, call->variable, 0, true) = result;
}

/* Any other statement with none in it, for the current work-item. */
static void run_plain(Machine *machine, NodeId id) {
    const Tree *tree = machine->tree;
    const Node *node = &tree->nodes[id];
    const Node *first = &tree->nodes[node->child];
    const uint32_t length = tree->variables[node->variable].length;
    uint64_t index = 0;
    switch (node->op) {
    case OP_LANES:
        set_lanes(machine, node, length);
        break;
    case OP_COPY:
        copy(machine, node->variable, 0, first->variable, 0, length);
        break;
    case OP_LOAD:
    case OP_STORE:
        index = certain(machine, first->child);
        require(machine, index % length == 0, "a vector that is not aligned");
        if (node->op == OP_LOAD) {
            copy(machine, node->variable, 0, first->variable, index, length);
        } else {
            copy(machine, first->variable, index, node->variable, 0, length);
        }
        break;
    default:
        call_function(machine, node);
    }
}

/* Work-items that go in step have a barrier ahead, so they must agree. */
static uint64_t steer(Machine *machine, NodeId id, Items items, bool as_truth) {
    uint64_t agreed = 0;
    FOR_ITEMS(machine, items) {
        const uint64_t value = certain(machine, id);
        const uint64_t own = as_truth ? value != 0 : value;
        require(machine, machine->item == items.first || own == agreed, "a divergent barrier");
        agreed = own;
    }
    return agreed;
}

static Flow run_from(Machine *machine, NodeId first, Items items) {
    Flow flow = FLOW_ON;
    for (NodeId id = first; id != 0 && flow == FLOW_ON; id = machine->tree->nodes[id].next) {
        flow = run(machine, id, items);
    }
    return flow;
}

static Flow run_loop(Machine *machine, const Node *loop, Items items) {
    const Node *nodes = machine->tree->nodes;
    const NodeId condition = nodes[loop->child].next;
    const NodeId next = nodes[condition].next;
    FOR_ITEMS(machine, items) {
        set_variable(machine, loop->variable, loop->child);
    }
    for (bool untested = loop->op == OP_DO; untested || steer(machine, condition, items, true);
         untested = false) {
        const Flow flow = run(machine, nodes[next].next, items);
        if (flow == FLOW_BREAK || flow == FLOW_RETURN) {
            return flow == FLOW_BREAK ? FLOW_ON : flow;
        }
        FOR_ITEMS(machine, items) {
            set_variable(machine, loop->variable, next);
        }
    }
    return FLOW_ON;
}

static Flow run_switch(Machine *machine, const Node *node, Items items) {
    const Node *nodes = machine->tree->nodes;
    const uint64_t label = steer(machine, node->child, items, false);
    NodeId entry = nodes[node->child].next;
    while (entry != 0 && nodes[entry].value != label) {
        entry = nodes[entry].next;
    }
    const Flow flow = run_from(machine, entry, items);
    return flow == FLOW_BREAK ? FLOW_ON : flow;
}

/* A statement with no barrier, one work-item after another. */
static Flow run_apart(Machine *machine, NodeId id, Items items) {
    Flow agreed = FLOW_ON;
    for (uint32_t item = items.first; item < items.end; item++) {
        const Flow flow = run(machine, id, (Items){item, item + 1});
        require(machine, item == items.first || flow == agreed, "a divergent barrier");
        agreed = flow;
    }
    return agreed;
}

static Flow run(Machine *machine, NodeId id, Items items) {
    const Tree *tree = machine->tree;
    const Node *node = &tree->nodes[id];
    Evaluation *evaluation = machine->evaluation;
    require(machine, ++evaluation->work < evaluation->most_work, "too long a run");
    if (evaluation->undefined != NULL) {
        return FLOW_RETURN;
    }
    if (is_assignment(node)) {
        run_assignment(machine, id, items);
        return FLOW_ON;
    }
    if (items.end - items.first > 1 && !machine->has_barrier[id]) {
        return run_apart(machine, id, items);
    }
    machine->item = items.first;
    switch (node->op) {
    case OP_BLOCK:
    case OP_CASE:
        return run_from(machine, node->child, items);
    case OP_IF:
        return run(machine,
                   tree_child(tree, id, 2 - (uint32_t)steer(machine, node->child, items, true)),
                   items);
    case OP_FOR:
    case OP_DO:
        return run_loop(machine, node, items);
    case OP_SWITCH:
        return run_switch(machine, node, items);
    case OP_BREAK:
        return FLOW_BREAK;
    case OP_CONTINUE:
        return FLOW_CONTINUE;
    case OP_RETURN:
        machine->returned = node->child != 0 ? value_of(machine, node->child) : (Value){0};
        return FLOW_RETURN;
    case OP_BARRIER:
        machine->epoch++;
        return FLOW_ON;
    default:
        run_plain(machine, id);
        return FLOW_ON;
    }
}

/* After the last barrier and the assignments that follow it, each work-item goes its own way, and
 * may return early. */
static void run_group(Machine *machine) {
    const Tree *tree = machine->tree;
    NodeId rest = tree->nodes[tree->body].child;
    FOR_CHILDREN(id, tree, tree->body) {
        rest = machine->has_barrier[id] ? tree->nodes[id].next : rest;
    }
    while (is_assignment(&tree->nodes[rest])) {
        rest = tree->nodes[rest].next;
    }
    machine->first_epoch = ++machine->epoch;
    for (NodeId id = tree->nodes[tree->body].child; id != rest; id = tree->nodes[id].next) {
        if (run(machine, id, (Items){0, machine->group_size}) != FLOW_ON) {
            return;
        }
    }
    for (uint32_t item = 0; item < machine->group_size; item++) {
        run_from(machine, rest, (Items){item, item + 1});
    }
}

static Memory memory_for(const Machine *machine, const Variable *variable) {
    const size_t count = variable_elements(machine->tree, variable);
    const bool is_private = variable->storage < STORAGE_LOCAL;
    Memory memory = {
        memory_zeroed(is_private ? count * machine->group_size : count, sizeof(Value))};
    for (size_t i = 0; variable->storage >= STORAGE_INPUT && i < count; i++) {
        memory.values[i].bits = variable->values != NULL
                                    ? variable->values[i]
                                    : poison_at(POISON_NUMBER, variable->type, i);
    }
    if (!is_private && variable->storage != STORAGE_INPUT) {
        memory.writes = memory_zeroed(count, sizeof(Access));
        memory.reads = memory_zeroed(count, sizeof(Access));
    }
    return memory;
}

static void prepare(Machine *machine) {
    const Tree *tree = machine->tree;
    NodeId *reachable = tree_reachable(tree);
    for (const NodeId *id = reachable; *id != 0; id++) {
        const Node *node = &tree->nodes[*id];
        if (node->variable != 0 && machine->memory[node->variable].values == NULL) {
            machine->memory[node->variable] = memory_for(machine, &tree->variables[node->variable]);
        }
        if (node->op == OP_BUILTIN) {
            machine->functions[*id] = builtin_function(&builtins[node->value], node->type);
        }
        machine->has_barrier[*id] = op_is_statement(node->op) && tree_has(tree, *id, OP_BARRIER);
    }
    free(reachable);
    assert(machine->group_size <= LARGEST_GROUP);
    for (uint32_t item = 0; item < machine->group_size; item++) {
        machine->every_item[item] = item;
    }
}

bool evaluate(const Tree *tree, Evaluation *evaluation) {
    const uint32_t items = grid_items(&tree->grid);
    Machine machine = {.tree = tree,
                       .evaluation = evaluation,
                       .memory = memory_zeroed(tree->variable_count, sizeof(Memory)),
                       .functions = memory_zeroed(tree->node_count, sizeof(IntFunction *)),
                       .has_barrier = memory_zeroed(tree->node_count, sizeof(bool)),
                       .group_size = grid_group_size(&tree->grid)};
    evaluation->most_work = evaluation->most_work != 0 ? evaluation->most_work : MOST_WORK;
    evaluation->seen = evaluation->watched != 0 ? memory_zeroed(items, sizeof(uint64_t)) : NULL;
    evaluation->outputs = memory_zeroed(tree->variable_count, sizeof(Value *));
    prepare(&machine);
    for (; machine.group < items / machine.group_size; machine.group++) {
        run_group(&machine);
    }
    for (VariableId id = 1; id < tree->variable_count; id++) {
        if (tree->variables[id].storage == STORAGE_OUTPUT) {
            evaluation->outputs[id] = machine.memory[id].values;
        } else {
            free(machine.memory[id].values);
        }
        free(machine.memory[id].writes);
        free(machine.memory[id].reads);
    }
    free(machine.has_barrier);
    free(machine.functions);
    free(machine.memory);
    return evaluation->undefined == NULL;
}

void evaluation_free(const Tree *tree, Evaluation *evaluation) {
    for (VariableId id = 1; evaluation->outputs != NULL && id < tree->variable_count; id++) {
        free(evaluation->outputs[id]);
    }
    free(evaluation->outputs);
    free(evaluation->seen);
    evaluation->outputs = NULL;
    evaluation->seen = NULL;
}
