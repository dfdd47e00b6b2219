#include "suites/program/kernel.h"

#include "base/memory.h"
#include "elementwise/operation.h"
#include "harness/excerpt.h"

#include <stdio.h>
#include <stdlib.h>

static const Parameter shared_parameters[] = {{PARAMETER_INPUT, TYPE_U64, "in"},
                                              {PARAMETER_OUTPUT, TYPE_U64, "out"}};

/* The inputs, and then the outputs. Returns how many there are. */
static size_t list_arrays(const Tree *tree, VariableId *arrays, Parameter *parameters) {
    size_t count = 0;
    for (Storage storage = STORAGE_INPUT; storage <= STORAGE_OUTPUT; storage++) {
        VariableId *found = tree_variables(tree, storage);
        for (const VariableId *id = found; *id != 0; id++) {
            parameters[count] =
                (Parameter){storage == STORAGE_INPUT ? PARAMETER_INPUT : PARAMETER_OUTPUT,
                            tree->variables[*id].type, storage == STORAGE_INPUT ? "in" : "out"};
            arrays[count++] = *id;
        }
        free(found);
    }
    return count;
}

static void print_kernel_name(Text *name, size_t index) {
    text_printf(name, "program%zu", index);
}

static void print_statements(Text *body, const Tree *tree, const Printing *printing, size_t index,
                             bool shared, StringList *helpers) {
    char tag[24] = "";
    if (index > 0) {
        snprintf(tag, sizeof tag, "_%zu", index);
    }
    print_body(&(Printer){tree, printing->job, printing->misprint, helpers, tag, shared ? "" : tag},
               body, 1);
}

void tree_kernel_make(TreeKernel *kernel, const Tree *tree, const Printing *printing,
                      size_t index) {
    *kernel = (TreeKernel){.names = print_names(tree)};
    const size_t count = list_arrays(tree, kernel->arrays, kernel->parameters);
    for (size_t i = 0; i < count; i++) {
        kernel->parameters[i].name = kernel->names[kernel->arrays[i]].text;
    }
    VariableId *locals = tree_variables(tree, STORAGE_LOCAL);
    size_t local_count = 0;
    for (; locals[local_count] != 0; local_count++) {
        const Variable *local = &tree->variables[locals[local_count]];
        kernel->locals[local_count] =
            (LocalArray){local->type, kernel->names[locals[local_count]].text, local->length};
    }
    free(locals);
    print_kernel_name(&kernel->name, index);
    print_statements(&kernel->body, tree, printing, index, false, &kernel->helpers);
    kernel->source = (KernelSource){.name = text_string(&kernel->name),
                                    .parameters = kernel->parameters,
                                    .parameter_count = count,
                                    .locals = kernel->locals,
                                    .local_count = local_count,
                                    .body = text_string(&kernel->body),
                                    .whole_groups = true,
                                    .grid = &tree->grid};
}

void tree_kernel_free(TreeKernel *kernel) {
    list_free(&kernel->helpers);
    text_free(&kernel->name);
    text_free(&kernel->body);
    free(kernel->names);
}

static void print_new_helpers(Text *source, const StringList *helpers, StringList *printed) {
    for (size_t i = 0; i < helpers->count; i++) {
        if (!list_contains(printed, helpers->items[i])) {
            list_add(printed, helpers->items[i]);
            text_append(source, helpers->items[i]);
        }
    }
}

static void print_each(Text *source, const Tree *const *trees, size_t count,
                       const Printing *printing) {
    StringList printed = {0};
    for (size_t i = 0; i < count; i++) {
        TreeKernel kernel;
        tree_kernel_make(&kernel, trees[i], printing, i);
        print_new_helpers(source, &kernel.helpers, &printed);
        kernel_print(source, operation_dialect(printing->job), &kernel.source);
        tree_kernel_free(&kernel);
    }
    list_free(&printed);
}

void tree_kernel_print(Text *text, const Tree *tree, const Printing *printing) {
    print_each(text, &tree, 1, printing);
}

static void print_prelude(Text *source, const Tree *const *trees, size_t count,
                          const Printing *printing) {
    TypeSet types = 0;
    for (size_t i = 0; i < count; i++) {
        types |= tree_types(trees[i]);
    }
    kernel_print_prelude(source, operation_dialect(printing->job), types);
}

void print_kernels(Text *source, const Tree *const *trees, size_t count, const Printing *printing) {
    print_prelude(source, trees, count, printing);
    print_each(source, trees, count, printing);
}

/* Where each array of a program lies in the shared kernel's `in` or `out`, in words. */
typedef struct {
    size_t count;
    VariableId arrays[MOST_ARRAYS];
    Parameter parameters[MOST_ARRAYS];
    size_t offsets[MOST_ARRAYS];
} Layout;

/* `ends` has the words used so far, by ParameterKind. */
static Layout lay_out(const Tree *tree, size_t *ends) {
    enum { ALIGNMENT = MOST_LANES * sizeof(uint64_t) };
    Layout layout = {0};
    layout.count = list_arrays(tree, layout.arrays, layout.parameters);
    for (size_t i = 0; i < layout.count; i++) {
        const Variable *array = &tree->variables[layout.arrays[i]];
        const size_t bytes = variable_elements(tree, array) * number_size(array->type);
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
    text_printf(&body, "const u64 own = gid %% %u;\nswitch ((u32)(%s) / %u) {\n", items,
                target_has(printing->job->target, HAS_GPU) ? "GROUP_ID * LOCAL_SIZE" : "gid",
                items);
    for (size_t i = first; i < end; i++) {
        const Layout layout = lay_out(trees[i], ends);
        VariableName *names = print_names(trees[i]);
        text_printf(&body, "case %zu: {\n    const u64 gid = own;\n", i - first);
        for (size_t k = 0; k < layout.count; k++) {
            const Parameter *array = &layout.parameters[k];
            const char *qualifier = array->kind == PARAMETER_INPUT ? "GLOBAL const" : "GLOBAL";
            const char *type = kernel_type_name(dialect, array->type);
            text_printf(&body, "    %s %s *%s = (%s %s *)(%s + %zu);\n", qualifier, type,
                        names[layout.arrays[k]].text, qualifier, type, array->name,
                        layout.offsets[k]);
        }
        print_statements(&body, trees[i], printing, i, true, &helpers);
        text_append(&body, "} break;\n");
        free(names);
    }
    text_append(&body, "}\n");
    print_new_helpers(source, &helpers, printed);
    Text name = {0};
    print_kernel_name(&name, first);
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
    print_prelude(source, trees, count, printing);
    for (size_t first = 0; first < count; first += size) {
        print_shared_kernel(source, trees, first, first + size < count ? first + size : count,
                            printing, &printed);
    }
    list_free(&printed);
}

void program_outputs_free(Outputs *outputs) {
    for (size_t i = 0; i < MOST_ARRAYS; i++) {
        free(outputs->values[i]);
    }
    *outputs = (Outputs){0};
}

uint32_t tree_group_size(const Tree *tree, const json_t *target) {
    uint32_t size = grid_group_size(&tree->grid);
    /* On a CPU a kernel may take far smaller groups than its device claims. */
    const uint64_t most = target_has(target, HAS_GPU) ? UINT64_MAX : 32;
    while (!tree->needs_groups && size > 1 &&
           (size > most || size > target_limit(target, LIMIT_GROUP_SIZE))) {
        size /= 2;
    }
    return size;
}

static Kernel *kernel_at(Device *device, Program *program, size_t index, Error *error) {
    Text name = {0};
    print_kernel_name(&name, index);
    Kernel *kernel = device->api->kernel(device, program, name.data, error);
    text_free(&name);
    return kernel;
}

bool launch_alone(Device *device, ArrayBuffers *buffers, Program *program, size_t index,
                  const Tree *tree, Outputs *outputs, Error *error) {
    const Layout layout = lay_out(tree, (size_t[2]){0});
    KernelArray arrays[MOST_ARRAYS] = {{0}};
    program_outputs_free(outputs);
    for (size_t i = 0, stored = 0; i < layout.count; i++) {
        const Variable *array = &tree->variables[layout.arrays[i]];
        arrays[i] =
            (KernelArray){.count = variable_elements(tree, array), .initial = array->values};
        if (array->storage == STORAGE_OUTPUT) {
            arrays[i].after = outputs->values[stored++] =
                memory_zeroed(arrays[i].count, sizeof(uint64_t));
        }
    }
    const ArrayLaunch launch = {kernel_at(device, program, index, error),
                                layout.parameters,
                                arrays,
                                layout.count,
                                grid_items(&tree->grid),
                                tree_group_size(tree, device->target),
                                &tree->grid};
    return launch.kernel != NULL && arrays_launch(device, buffers, &launch, &outputs->stray, error);
}

static void pack_inputs(const Tree *tree, const Layout *layout, uint64_t *words) {
    for (size_t i = 0; i < layout->count; i++) {
        const Variable *array = &tree->variables[layout->arrays[i]];
        const size_t count = array->values != NULL ? variable_elements(tree, array) : 0;
        for (size_t k = 0; k < count; k++) {
            number_store(array->type, words + layout->offsets[i], k, array->values[k]);
        }
    }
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
                values[k] = number_load(array->type, words + layout->offsets[i], k);
            }
        }
    }
}

bool launch_shared(Device *device, ArrayBuffers *buffers, Program *program, size_t first,
                   const Tree *const *trees, size_t count, Outputs *outputs, Error *error) {
    Layout *layouts = memory_zeroed(count, sizeof *layouts);
    size_t ends[2] = {0};
    for (size_t i = 0; i < count; i++) {
        layouts[i] = lay_out(trees[i], ends);
    }
    uint64_t *in = memory_zeroed(ends[PARAMETER_INPUT] + 1, sizeof *in);
    uint64_t *out = memory_zeroed(ends[PARAMETER_OUTPUT], sizeof *out);
    for (size_t i = 0; i < count; i++) {
        pack_inputs(trees[i], &layouts[i], in);
    }
    const KernelArray arrays[] = {{.count = ends[PARAMETER_INPUT], .initial = in},
                                  {.count = ends[PARAMETER_OUTPUT], .after = out}};
    const ArrayLaunch launch = {kernel_at(device, program, first, error),
                                shared_parameters,
                                arrays,
                                2,
                                count * grid_items(&trees[0]->grid),
                                tree_group_size(trees[0], device->target)};
    StrayWrite stray = {0};
    const bool ok = launch.kernel != NULL && arrays_launch(device, buffers, &launch, &stray, error);
    for (size_t i = 0; ok && i < count; i++) {
        unpack_outputs(trees[i], &layouts[i], out, &outputs[i]);
        outputs[i].stray = stray;
    }
    free(out);
    free(in);
    free(layouts);
    return ok;
}
