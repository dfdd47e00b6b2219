#include "elementwise/source.h"

#include "elementwise/plants.h"
#include "elementwise/sweep/sweep.h"

#include <stdlib.h>

/* Declares `name`, which points at this work-item's lanes in the column at `place`. */
static void print_column(Text *body, const CompiledCase *compiled, Dialect dialect, NumberType type,
                         const char *name, const char *place) {
    Text pointer = {0};
    text_append(&pointer, string_starts_with(place, "inputs") ? "GLOBAL const " : "GLOBAL ");
    kernel_print_type(&pointer, dialect, compiled_storage_type(compiled, type), 1);
    text_printf(body, "%s *%s = (%s *)(%s) + gid * %u;\n", text_string(&pointer), name,
                text_string(&pointer), place,
                compiled->operation.literal ? 0 : compiled->operation.width);
    text_free(&pointer);
}

/* Each item runs under a flag of its own, which is always set: a library that is undefined inside
 * for one input then loses that item's result, and not the whole kernel's. A switch would not do,
 * since optimisers merge its branches into one call on a variable. */
static void print_literal_items(const CompiledCase *compiled, Dialect dialect,
                                const char *const *results, Text *helpers, Text *body) {
    const Operation *operation = &compiled->operation;
    const InputRows *literals = &compiled->literals;
    for (size_t row = 0; row < literals->rows; row += operation->width) {
        /* In a slow compiler's large programs, a vectoriser would spend most of a run on these. */
        if (!target_has(compiled->harness->job->target, HAS_SLOW_COMPILER)) {
            text_printf(body, "if (inputs[%zu]) ", row / operation->width);
        }
        source_print_literal_item(compiled, dialect, literals->bits + row * literals->operand_count,
                                  results, helpers, body);
        for (uint32_t k = 0; k < operation->result_count; k++) {
            text_printf(body, "%s += %u;\n", results[k], operation->width);
        }
    }
}

static void print_entry(const CompiledCase *compiled, Dialect dialect, Text *helpers, Text *body) {
    const Operation *operation = &compiled->operation;
    const uint32_t count = operation->operand_count;
    StringList names = {0};
    for (uint32_t k = 0; k < count + operation->result_count; k++) {
        list_addf(&names, k < count ? "in%u" : "out%u", k < count ? k : k - count);
        char *place =
            k < count ? string_printf("inputs + %u * input_stride", k)
                      : string_printf("outputs + output_offset + %u * output_stride", k - count);
        print_column(body, compiled, dialect,
                     k < count ? operation->operands[k] : operation->results[k - count],
                     names.items[k], place);
        free(place);
    }
    const char *const *pointers = (const char *const *)names.items;
    if (!plants_print_kernel(compiled, dialect, pointers + count, body)) {
        if (operation->literal) {
            print_literal_items(compiled, dialect, pointers + count, helpers, body);
        } else {
            compiled_print(compiled, dialect, pointers, pointers + count, helpers, body);
        }
    }
    list_free(&names);
}

size_t source_kernel_end(CompiledCase *const *cases, size_t count, size_t first) {
    const bool alone = cases[first]->operation.literal ||
                       cases[first]->harness->job->only != NULL ||
                       target_has(cases[first]->harness->job->target, HAS_SLOW_LAUNCH);
    size_t end = first + 1;
    size_t lanes = cases[first]->operation.width;
    while (!alone && end < count && end - first < SOURCE_KERNEL_CASES &&
           !cases[end]->operation.literal &&
           lanes + cases[end]->operation.width <= SOURCE_KERNEL_LANES) {
        lanes += cases[end++]->operation.width;
    }
    return end;
}

static void print_kernel(Text *kernels, Dialect dialect, CompiledCase *const *cases, size_t first,
                         size_t end, Text *helpers) {
    static const Parameter parameters[SOURCE_PARAMETER_COUNT] = {
        [SOURCE_INPUTS] = {PARAMETER_INPUT, TYPE_U8, "inputs"},
        [SOURCE_OUTPUTS] = {PARAMETER_OUTPUT, TYPE_U8, "outputs"},
        [SOURCE_ENTRY] = {PARAMETER_VALUE, TYPE_U64, "entry"},
        [SOURCE_ITEMS] = {PARAMETER_VALUE, TYPE_U64, "item_count"},
        [SOURCE_INPUT_STRIDE] = {PARAMETER_VALUE, TYPE_U64, "input_stride"},
        [SOURCE_OUTPUT_OFFSET] = {PARAMETER_VALUE, TYPE_U64, "output_offset"},
        [SOURCE_OUTPUT_STRIDE] = {PARAMETER_VALUE, TYPE_U64, "output_stride"},
    };
    Text body = {0};
    text_append(&body, "if (gid >= item_count) {\n    return;\n}\nswitch ((u32)entry) {\n");
    /* C++ compilers are slow to start, so their errors name the case, and nothing is halved. */
    const bool named = dialect_in(dialect, IN_GPU | IN_SYCL) && cases[first]->user_code == NULL;
    for (size_t i = first; i < end; i++) {
        text_printf(&body, named ? "case %zu: {\n#line 1 \"%s\"\n" : "case %zu: { /* %s */\n", i,
                    cases[i]->name);
        print_entry(cases[i], dialect, helpers, &body);
        text_append(&body, "} break;\n");
    }
    text_append(&body, named ? "}\n#line 1 \"kernel\"\n" : "}\n");
    char *name = string_printf(SOURCE_KERNEL_NAME, first);
    kernel_print(kernels, dialect,
                 &(KernelSource){.name = name,
                                 .parameters = parameters,
                                 .parameter_count = SOURCE_PARAMETER_COUNT,
                                 .body = text_string(&body)});
    free(name);
    text_free(&body);
}

void source_print_program(Text *source, Dialect dialect, CompiledCase *const *cases, size_t count) {
    Text helpers = {0};
    Text kernels = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = source_kernel_end(cases, count, first);
        print_kernel(&kernels, dialect, cases, first, end, &helpers);
    }
    TypeSet types = 0;
    for (size_t i = 0; i < count; i++) {
        sweep_print_kernel(cases[i], dialect, &helpers, &kernels);
        types |= compiled_types(cases[i]);
    }
    kernel_print_prelude(source, dialect, types);
    text_append(source, text_string(&helpers));
    text_append(source, text_string(&kernels));
    text_free(&helpers);
    text_free(&kernels);
}
