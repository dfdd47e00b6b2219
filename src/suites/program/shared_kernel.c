#include "suites/program/shared_kernel.h"

#include "base/memory.h"
#include "base/poison.h"
#include "elementwise/operation.h"

#include <stdlib.h>

static const Parameter shared_parameters[] = {{PARAMETER_INPUT, TYPE_U64, "in"},
                                              {PARAMETER_OUTPUT, TYPE_U64, "out"}};

/* Where each array of a program lies in the shared kernel's `in` or `out`, in words. */
typedef struct {
    size_t count;
    VariableId arrays[MOST_ARRAYS];
    Parameter parameters[MOST_ARRAYS];
    size_t offsets[MOST_ARRAYS];
    size_t strides[MOST_ARRAYS]; /* from one element to the next, in elements */
    /* Each work-item has a word of each array, so one address serves them all. That saves a GPU's
     * compiler an eighth of its time. */
    bool by_word;
} Layout;

/* Whether it is straight-line code in which a work-item's number only picks its own elements. */
static bool items_keep_apart(const Tree *tree) {
    NodeId *nodes = tree_reachable(tree);
    size_t numbers = 0, picks = 0;
    bool own = true;
    for (const NodeId *id = nodes; *id != 0; id++) {
        const Node *node = &tree->nodes[*id];
        const Variable *array = &tree->variables[node->variable];
        numbers += node->op == OP_ITEM;
        picks += array->per_item;
        own = own && node->op <= OP_ASSIGN &&
              (!array->per_item || (array->length == 1 && tree->nodes[node->child].op == OP_ITEM));
    }
    free(nodes);
    return own && numbers == picks;
}

/* `ends` has the words used so far, by ParameterKind. */
static Layout lay_out(const Tree *tree, const json_t *target, size_t *ends) {
    enum { ALIGNMENT = MOST_LANES * sizeof(uint64_t) };
    Layout layout = {.by_word = target_has(target, HAS_GPU) && items_keep_apart(tree)};
    layout.count = tree_arrays(tree, layout.arrays, layout.parameters);
    for (size_t i = 0; i < layout.count; i++) {
        const Variable *array = &tree->variables[layout.arrays[i]];
        const size_t size = number_size(array->type);
        layout.strides[i] = layout.by_word && array->per_item ? sizeof(uint64_t) / size : 1;
        const size_t bytes = variable_elements(tree, array) * layout.strides[i] * size;
        layout.offsets[i] = ends[layout.parameters[i].kind];
        ends[layout.parameters[i].kind] += (bytes + ALIGNMENT - 1) / ALIGNMENT * MOST_LANES;
    }
    return layout;
}

/* An optimiser's time grows faster than a kernel's size, but a slow compiler's is in starting on
 * one. */
size_t shared_kernel_size(const json_t *target) {
    return target_has(target, HAS_SLOW_COMPILER) ? 256 : 32;
}

/* On a GPU the choice goes by the group: a compiler that knows that the work-items agree takes
 * other instructions. On a CPU that would make every program a test of the work-group compiler. */
static void print_shared_kernel(Text *source, const Tree *const *trees, size_t first, size_t end,
                                const Printing *printing, StringList *printed) {
    const Dialect dialect = operation_dialect(printing->job);
    const uint32_t items = grid_items(&trees[0]->grid);
    StringList helpers = {0};
    Text body = {0};
    size_t ends[2] = {0};
    text_printf(&body,
                "const u64 own = gid %% %u;\nGLOBAL const u64 *own_in = in + own;\nGLOBAL u64 "
                "*own_out = out + own;\nswitch ((u32)(%s) / %u) {\n",
                items, target_has(printing->job->target, HAS_GPU) ? "GROUP_ID * LOCAL_SIZE" : "gid",
                items);
    for (size_t i = first; i < end; i++) {
        const Layout layout = lay_out(trees[i], printing->job->target, ends);
        VariableName *names = print_names(trees[i]);
        text_printf(&body, "case %zu: {\n    const u64 gid = %s;\n", i - first,
                    layout.by_word ? "0" : "own");
        for (size_t k = 0; k < layout.count; k++) {
            const Parameter *array = &layout.parameters[k];
            const char *qualifier = array->kind == PARAMETER_INPUT ? "GLOBAL const" : "GLOBAL";
            const char *type = kernel_type_name(dialect, array->type);
            const bool own = layout.by_word && trees[i]->variables[layout.arrays[k]].per_item;
            text_printf(&body, "    %s %s *%s = (%s %s *)(%s%s + %zu);\n", qualifier, type,
                        names[layout.arrays[k]].text, qualifier, type, own ? "own_" : "",
                        array->name, layout.offsets[k]);
        }
        print_tree_statements(&body, trees[i], printing, i, true, &helpers);
        text_append(&body, "} break;\n");
        free(names);
    }
    text_append(&body, "}\n");
    print_new_helpers(source, &helpers, printed);
    Text name = {0};
    print_program_name(&name, first);
    kernel_print(
        source, dialect,
        &(KernelSource){name.data, shared_parameters, 2, .body = body.data, .whole_groups = true});
    text_free(&name);
    text_free(&body);
    list_free(&helpers);
}

void print_shared_kernels(Text *source, const Tree *const *trees, size_t count,
                          const Printing *printing) {
    const size_t size = shared_kernel_size(printing->job->target);
    StringList printed = {0};
    print_trees_prelude(source, trees, count, printing);
    for (size_t first = 0; first < count; first += size) {
        print_shared_kernel(source, trees, first, first + size < count ? first + size : count,
                            printing, &printed);
    }
    list_free(&printed);
}

static void pack_inputs(const Tree *tree, const Layout *layout, uint64_t *words) {
    for (size_t i = 0; i < layout->count; i++) {
        const Variable *array = &tree->variables[layout->arrays[i]];
        const size_t count = array->values != NULL ? variable_elements(tree, array) : 0;
        for (size_t k = 0; k < count; k++) {
            number_store(array->type, words + layout->offsets[i], k * layout->strides[i],
                         array->values[k]);
        }
    }
}

/* Whether a store was too wide for the element that starts a word. */
static bool spills(NumberType type, uint64_t word) {
    number_store(type, &word, 0, poison_at(POISON_NUMBER, type, 0));
    return word != POISON_NUMBER;
}

static void unpack_outputs(const Tree *tree, const Layout *layout, const uint64_t *words,
                           Outputs *outputs) {
    program_outputs_free(outputs);
    for (size_t i = 0, stored = 0; i < layout->count; i++) {
        const Variable *array = &tree->variables[layout->arrays[i]];
        if (array->storage == STORAGE_OUTPUT) {
            const size_t count = variable_elements(tree, array);
            uint64_t *values = outputs->values[stored++] =
                memory_resize(NULL, count, sizeof *values);
            for (size_t k = 0; k < count; k++) {
                values[k] =
                    number_load(array->type, words + layout->offsets[i], k * layout->strides[i]);
                if (layout->by_word && spills(array->type, words[layout->offsets[i] + k])) {
                    outputs->stray = (StrayWrite){"out", "between the elements of"};
                }
            }
        }
    }
}

bool launch_shared(Device *device, ArrayBuffers *buffers, Program *program, size_t first,
                   const Tree *const *trees, size_t count, Outputs *outputs, Error *error) {
    Layout *layouts = memory_zeroed(count, sizeof *layouts);
    size_t ends[2] = {0};
    for (size_t i = 0; i < count; i++) {
        layouts[i] = lay_out(trees[i], device->target, ends);
    }
    uint64_t *in = memory_zeroed(ends[PARAMETER_INPUT] + 1, sizeof *in);
    uint64_t *out = memory_zeroed(ends[PARAMETER_OUTPUT], sizeof *out);
    for (size_t i = 0; i < count; i++) {
        pack_inputs(trees[i], &layouts[i], in);
    }
    const KernelArray arrays[] = {{.count = ends[PARAMETER_INPUT], .initial = in},
                                  {.count = ends[PARAMETER_OUTPUT], .after = out}};
    const ArrayLaunch launch = {program_kernel(device, program, first, error),
                                shared_parameters,
                                arrays,
                                2,
                                count * grid_items(&trees[0]->grid),
                                tree_group_size(trees[0], device->target)};
    StrayWrite stray = {0};
    const bool ok = launch.kernel != NULL && arrays_launch(device, buffers, &launch, &stray, error);
    for (size_t i = 0; ok && i < count; i++) {
        unpack_outputs(trees[i], &layouts[i], out, &outputs[i]);
        outputs[i].stray = stray.array != NULL ? stray : outputs[i].stray;
    }
    free(out);
    free(in);
    free(layouts);
    return ok;
}
