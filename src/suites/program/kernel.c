#include "suites/program/kernel.h"

#include "base/memory.h"
#include "elementwise/operation.h"
#include "harness/excerpt.h"

#include <stdio.h>
#include <stdlib.h>

size_t tree_arrays(const Tree *tree, VariableId *arrays, Parameter *parameters) {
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

void print_program_name(Text *name, size_t index) {
    text_printf(name, "program%zu", index);
}

void print_tree_statements(Text *body, const Tree *tree, const Printing *printing, size_t index,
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
    const size_t count = tree_arrays(tree, kernel->arrays, kernel->parameters);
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
    print_program_name(&kernel->name, index);
    print_tree_statements(&kernel->body, tree, printing, index, false, &kernel->helpers);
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

void print_new_helpers(Text *source, const StringList *helpers, StringList *printed) {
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

void print_trees_prelude(Text *source, const Tree *const *trees, size_t count,
                         const Printing *printing) {
    TypeSet types = 0;
    for (size_t i = 0; i < count; i++) {
        types |= tree_types(trees[i]);
    }
    kernel_print_prelude(source, operation_dialect(printing->job), types);
}

void print_kernels(Text *source, const Tree *const *trees, size_t count, const Printing *printing) {
    print_trees_prelude(source, trees, count, printing);
    print_each(source, trees, count, printing);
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

Kernel *program_kernel(Device *device, Program *program, size_t index, Error *error) {
    Text name = {0};
    print_program_name(&name, index);
    Kernel *kernel = device->api->kernel(device, program, name.data, error);
    text_free(&name);
    return kernel;
}

bool launch_alone(Device *device, ArrayBuffers *buffers, Program *program, size_t index,
                  const Tree *tree, Outputs *outputs, Error *error) {
    VariableId ids[MOST_ARRAYS];
    Parameter parameters[MOST_ARRAYS];
    const size_t count = tree_arrays(tree, ids, parameters);
    KernelArray arrays[MOST_ARRAYS] = {{0}};
    program_outputs_free(outputs);
    for (size_t i = 0, stored = 0; i < count; i++) {
        const Variable *array = &tree->variables[ids[i]];
        arrays[i] =
            (KernelArray){.count = variable_elements(tree, array), .initial = array->values};
        if (array->storage == STORAGE_OUTPUT) {
            arrays[i].after = outputs->values[stored++] =
                memory_zeroed(arrays[i].count, sizeof(uint64_t));
        }
    }
    const ArrayLaunch launch = {program_kernel(device, program, index, error),
                                parameters,
                                arrays,
                                count,
                                grid_items(&tree->grid),
                                tree_group_size(tree, device->target),
                                &tree->grid};
    return launch.kernel != NULL && arrays_launch(device, buffers, &launch, &outputs->stray, error);
}
