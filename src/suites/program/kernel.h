#ifndef ASSAY_SUITES_PROGRAM_KERNEL_H
#define ASSAY_SUITES_PROGRAM_KERNEL_H

/* Programs as kernels, one each. */

#include "harness/arrays.h"
#include "suites/program/print.h"

enum { MOST_LOCALS = 4 };

/* A program alone. It must not move once made. */
typedef struct {
    KernelSource source;
    VariableId arrays[MOST_ARRAYS]; /* one for each parameter */
    StringList helpers;

    Parameter parameters[MOST_ARRAYS];
    LocalArray locals[MOST_LOCALS];
    VariableName *names;
    Text name, body;
} TreeKernel;

/* What all of a job's kernels have in common. */
typedef struct {
    const Job *job;
    Misprint misprint;
} Printing;

void tree_kernel_make(TreeKernel *kernel, const Tree *tree, const Printing *printing, size_t index);
void tree_kernel_free(TreeKernel *kernel);
/* Its helpers and itself, for people. */
void tree_kernel_print(Text *text, const Tree *tree, const Printing *printing);

/* Appends a whole source file. */
void print_kernels(Text *source, const Tree *const *trees, size_t count, const Printing *printing);

/* What a launch left in a program's outputs. Start from {0}. */
typedef struct {
    uint64_t *values[MOST_ARRAYS]; /* in tree_variables()'s order */
    StrayWrite stray;
} Outputs;

void program_outputs_free(Outputs *outputs);

/* Runs kernel number `index` of print_kernels(). */
bool launch_alone(Device *device, ArrayBuffers *buffers, Program *program, size_t index,
                  const Tree *tree, Outputs *outputs, Error *error);
/* How many work-items of a group the target runs the program with. */
uint32_t tree_group_size(const Tree *tree, const json_t *target);

/* The parts that shared kernels have too. */

/* The inputs, and then the outputs. Returns how many there are. */
size_t tree_arrays(const Tree *tree, VariableId *arrays, Parameter *parameters);
void print_trees_prelude(Text *source, const Tree *const *trees, size_t count,
                         const Printing *printing);
void print_tree_statements(Text *body, const Tree *tree, const Printing *printing, size_t index,
                           bool shared, StringList *helpers);
void print_new_helpers(Text *source, const StringList *helpers, StringList *printed);
void print_program_name(Text *name, size_t index);
Kernel *program_kernel(Device *device, Program *program, size_t index, Error *error);

#endif
