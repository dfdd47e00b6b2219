#include "elementwise/programs.h"

#include "base/record.h"
#include "elementwise/execute.h"
#include "elementwise/source.h"
#include "elementwise/sweep/sweep.h"

#include <stdlib.h>

enum {
    MOST_LITERAL_CALLS = 1024,
    MOST_CASES = 2048, /* where the compiler takes seconds on the smallest program */
};

static bool has_slow_compiler(const Job *job) {
    return target_has(job->target, HAS_SLOW_COMPILER);
}

static size_t literal_calls(const CompiledCase *compiled) {
    return compiled->literals.rows / compiled->operation.width;
}

static bool has_room(BatchedCase *const *members, size_t count, const BatchedCase *another) {
    const CompiledCase *compiled = another->own;
    const CompiledCase *leader = members[0]->own;
    const Operation *first = &leader->operation;
    const Operation *operation = &compiled->operation;
    const Job *job = compiled->harness->job;
    /* A search runs long enough to deserve a kernel of its own. So does a sweep, which has one, but
     * a GPU's compiler takes longer to start on a program than the GPU does to sweep. */
    const bool swept = !record_flag(job->options, "compile-only") &&
                       (sweep_applies(job, operation) || sweep_applies(job, first));
    const bool brief = target_has(job->target, HAS_GPU) && sweep_is_exhaustive(job, operation) &&
                       sweep_is_exhaustive(job, first);
    if (swept && !brief) {
        return false;
    }
    if (has_slow_compiler(job)) {
        return true;
    }
    size_t calls = literal_calls(compiled);
    for (size_t i = 0; i < count; i++) {
        calls += literal_calls(members[i]->own);
    }
    return first->literal == operation->literal && leader->assemblers == compiled->assemblers &&
           calls <= MOST_LITERAL_CALLS;
}

static void gather(BatchedCase *const *members, size_t count, CompiledCase **cases) {
    for (size_t i = 0; i < count; i++) {
        cases[i] = members[i]->own;
        cases[i]->entry = i;
    }
}

static void print(Text *source, BatchedCase *const *members, size_t count) {
    const CompiledCase *first = members[0]->own;
    CompiledCase *cases[MOST_CASES];
    gather(members, count, cases);
    sweep_let_screen_go_first();
    source_print_program(source, first->harness->device->api->dialect, cases, count);
}

/* Some drivers make machine code only at the first launch, so that is part of the build. */
static bool load(Program *program, BatchedCase *const *members, size_t count, Error *error) {
    CompiledCase *cases[MOST_CASES];
    gather(members, count, cases);
    bool loaded = true;
    for (size_t first = 0, end = 0; loaded && first < count; first = end) {
        Harness *harness = cases[first]->harness;
        end = source_kernel_end(cases, count, first);
        if (!harness_runs(harness, cases[first]->name)) {
            continue;
        }
        char *name = string_printf(SOURCE_KERNEL_NAME, first);
        Kernel *kernel = harness->device->api->kernel(harness->device, program, name, error);
        free(name);
        for (size_t i = first; i < end; i++) {
            cases[i]->program = program;
            cases[i]->kernel = kernel;
        }
        loaded = kernel != NULL && execute_nothing(cases[first], error);
        harness_progress(harness, 0);
    }
    return loaded;
}

/* Cases that go together by this make the same program for each assembler, which is then compiled
 * to PTX once. */
static uint32_t assemblers_of(const CompiledCase *compiled, const BatchedCase *cases,
                              size_t count) {
    const Operation *operation = &compiled->operation;
    uint32_t assemblers = 0;
    for (size_t i = 0; operation->literal && i < count; i++) {
        const Operation *other = &((const CompiledCase *)cases[i].own)->operation;
        if (cases[i].error.kind == ERROR_NONE && other->literal &&
            other->width == operation->width &&
            string_equal(other->mathematics, operation->mathematics)) {
            assemblers |= 1U << other->build.assembler;
        }
    }
    return assemblers;
}

Batches *programs_plan(Harness *harness, BatchedCase *cases, size_t count) {
    const bool slow = has_slow_compiler(harness->job);
    for (size_t i = 0; i < count; i++) {
        CompiledCase *compiled = cases[i].own;
        compiled->assemblers = assemblers_of(compiled, cases, count);
        cases[i].build = compiled->operation.build;
        /* Where one program takes both, literal cases go last, to fill kernels of their own. */
        cases[i].goes_last = slow && compiled->operation.literal;
    }
    const BatchRules rules = {.print = print,
                              .most_cases = slow ? MOST_CASES : SOURCE_KERNEL_CASES,
                              .has_room = has_room,
                              .load = load};
    return batches_plan(harness, &rules, cases, count);
}
