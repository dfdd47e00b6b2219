#ifndef ASSAY_ELEMENTWISE_COMPILED_H
#define ASSAY_ELEMENTWISE_COMPILED_H

/* A case whose kernel is built, and the ways to run it. */

#include "elementwise/tally.h"

/* --range, for one operand. Both ends are included, and no NaN is. */
typedef struct {
    bool given;
    uint64_t low, high; /* patterns of the operand's type; low <= high as numbers */
} OperandRange;

typedef struct UserCode UserCode;   /* --impl */
typedef struct Workspace Workspace; /* buffers that the cases of a job share */

typedef struct {
    Harness *harness;
    const char *name;
    Operation operation;
    OperandRange ranges[OPERANDS_MAX];
    const UserCode *user_code; /* NULL for the built-in */

    /* The rest is the engine's own. */
    Program *program;
    Kernel *kernel;
    uint64_t entry; /* which of the kernel's cases this is */
    Workspace *workspace;
    bool brief_launches; /* nothing but the kernel itself can hold a launch up */
    InputRows literals;  /* of a `.const` case */
    uint32_t assemblers; /* a bit for each that gets these literals in this job */
} CompiledCase;

/* Whether a row of operands is inside --range. */
bool compiled_admits(const CompiledCase *compiled, const uint64_t *row);

/* Runs the case on `inputs`, whose rows fill the lanes in order and are a multiple of the width,
 * judges each with the operation's own judge on the job's threads, and adds them to `tally`.
 * Outputs are poisoned and guarded. If `verdicts` is given it gets one for each row. */
bool compiled_judge(CompiledCase *compiled, const InputRows *inputs, Tally *tally,
                    Verdict *verdicts, Error *error);

/* Where a launch finds its data. Operand k is a packed array of its type at byte k * input_stride,
 * and result k one at output_offset + k * output_stride. All three are multiples of 256. */
typedef struct {
    const Buffer *inputs, *outputs;
    size_t input_stride, output_offset, output_stride;
    size_t rows; /* lanes in all; a multiple of the width */
} Columns;

/* Only enqueues. Nothing is poisoned, planted or judged. */
bool compiled_launch(const CompiledCase *compiled, const Columns *columns, Error *error);

/* For code that builds a kernel of its own around the operation. */

/* What kernel_print_prelude() needs. */
TypeSet compiled_types(const CompiledCase *compiled);
/* The scalar type that holds an operand or result in a kernel: see Operation.as_bits. */
NumberType compiled_storage_type(const CompiledCase *compiled, NumberType type);
/* Appends a block to `body` that loads operand k's lanes from `operands[k]`, computes, and stores
 * result k's lanes at `results[k]`. Those are C expressions for pointers to the storage type, in
 * any address space (global under half_storage). What the block needs at file scope, the user's
 * code included, goes to `helpers`, unless it is there already. */
void compiled_print(const CompiledCase *compiled, Dialect dialect, const char *const *operands,
                    const char *const *results, Text *helpers, Text *body);

#endif
