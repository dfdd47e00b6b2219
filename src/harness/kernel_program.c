#include "harness/kernel_program.h"

#include "base/memory.h"
#include "base/record.h"
#include "devices/cuda.h"
#include "devices/hip.h"
#include "devices/host.h"
#include "devices/sycl_module.h"
#include "harness/reproducer.h"

#include <inttypes.h>

/* The kernel, for an API that compiles it at run time. Frees the flags. */
static void add_kernel_text(Draft *draft, const KernelProgram *program, StringList *flags) {
    Text line = {0};
    backend_join(&line, flags);
    draft_string(draft, "kernel_source", program->source);
    draft_string(draft, "kernel_name", program->kernel);
    draft_string(draft, "build_options", text_string(&line));
    draft_strings(draft, "build_flags", flags);
    draft_define(draft, "BUILD_FLAG_COUNT", flags->count);
    text_free(&line);
    list_free(flags);
}

/* The kernel as part of the program. The check must not share its fast math. */
static void add_kernel_inline(Draft *draft, const KernelProgram *program) {
    draft_part(draft, "", "%s#define KERNEL_ENTRY %s\n", program->source, program->kernel);
    if (program->build.fast) {
        draft_part(draft, "",
                   "#ifdef __clang__\n#pragma float_control(precise, on)\n#else\n"
                   "#pragma GCC optimize(\"no-fast-math\")\n#endif\n");
    }
}

static bool add_opencl(Draft *draft, const json_t *target, const KernelProgram *program,
                       Error *error) {
    (void)target;
    StringList flags = {0};
    const bool ok = backend_flags(DIALECT_OPENCL, &program->build, &flags, error);
    add_kernel_text(draft, program, &flags);
    return ok;
}

static bool add_ptxas_command(Draft *draft, const json_t *target, const BuildOptions *build,
                              Error *error) {
    StringList words = {0};
    Text flags = {0};
    const bool ok = cuda_ptxas_words(target, build, &words, error);
    if (ok) {
        backend_join(&flags, &(StringList){.items = words.items + 1, .count = words.count - 1});
        draft_string(draft, "default_ptxas", words.items[0]);
        draft_string(draft, "ptxas_flags", text_string(&flags));
    }
    text_free(&flags);
    list_free(&words);
    return ok;
}

static bool add_cuda(Draft *draft, const json_t *target, const KernelProgram *program,
                     Error *error) {
    const BuildOptions *build = &program->build;
    const bool offline = build->compiler != COMPILER_DEFAULT;
    if (!offline && cuda_tool(target, "nvrtc") == NULL) {
        return error_set(error, ERROR_UNSUPPORTED, "no NVRTC was found");
    }
    StringList flags = {0};
    const bool ok =
        (offline ? cuda_compiler_words : cuda_nvrtc_flags)(target, build, &flags, error);
    Text command = {0};
    for (size_t i = 0; i < flags.count; i++) {
        text_append(&command, i > 0 ? " " : "");
        text_append_shell_word(&command, flags.items[i]);
    }
    draft_string(draft, "compile_command", text_string(&command));
    text_free(&command);
    add_kernel_text(draft, program, &flags);
    draft_define(draft, "OFFLINE_COMPILER", offline);
    draft_define(draft, "CUBIN_IS_FILE",
                 offline ? build->assembler != ASSEMBLER_JIT : build->assembler == ASSEMBLER_PTXAS);
    draft_define(draft, "ASSEMBLER_JIT", build->assembler == ASSEMBLER_JIT);
    draft_define(draft, "ASSEMBLER_PTXAS", build->assembler == ASSEMBLER_PTXAS);
    return ok &&
           (build->assembler != ASSEMBLER_PTXAS || add_ptxas_command(draft, target, build, error));
}

static bool add_hip(Draft *draft, const json_t *target, const KernelProgram *program,
                    Error *error) {
    StringList flags = {0};
    const bool ok = hip_rtc_flags(target, &program->build, &flags, error);
    add_kernel_text(draft, program, &flags);
    return ok;
}

static bool add_sycl(Draft *draft, const json_t *target, const KernelProgram *program,
                     Error *error) {
    add_kernel_inline(draft, program);
    sycl_compiler_words(record_string(json_object_get(target, "stack"), "compiler", "icpx"),
                        &draft->compiler);
    sycl_target_flags(target, &draft->compiler);
    return backend_flags(DIALECT_SYCL, &program->build, &draft->compiler, error);
}

static bool add_host(Draft *draft, const json_t *target, const KernelProgram *program,
                     Error *error) {
    add_kernel_inline(draft, program);
    list_add(&draft->flags, "-pthread");
    list_split(&draft->flags, host_libraries(program->source), " ");
    return host_compiler_words(target, &program->build, &draft->compiler, error);
}

static bool (*const add_kernel[])(Draft *, const json_t *, const KernelProgram *, Error *) = {
    [DIALECT_OPENCL] = add_opencl, [DIALECT_CUDA] = add_cuda, [DIALECT_HIP] = add_hip,
    [DIALECT_SYCL] = add_sycl,     [DIALECT_HOST] = add_host,
};
ASSERT_EVERY_DIALECT(add_kernel);

static void print_buffer(Text *source, const ProgramArgument *buffer) {
    const uint32_t bits = 8 * number_formats[buffer->type].size;
    const size_t count = buffer->count > 0 ? buffer->count : 1;
    text_printf(source, "static uint%" PRIu32 "_t %s[%zu]; /* %s */\n", bits, buffer->name, count,
                number_formats[buffer->type].name);
    if (buffer->initial == NULL || buffer->count == 0) {
        return;
    }
    const size_t to_a_line = 88 / (bits / 4 + 4);
    text_printf(source, "static const uint%" PRIu32 "_t %s_at_start[] = {", bits, buffer->name);
    for (size_t i = 0; i < count; i++) {
        const char *gap = i % to_a_line == 0 && count > 4 ? "\n    " : (i > 0 ? " " : "");
        text_printf(source, "%s0x%0*" PRIx64 "%s", gap, (int)bits / 4,
                    number_load(number_carrier(buffer->type), buffer->initial, i),
                    i + 1 < count ? "," : "");
    }
    text_append(source, "};\n");
}

/* The launch has one more argument than the kernel's source: the number of work-items. */
static void print_arguments(Text *source, const KernelProgram *program) {
    Text buffers = {0};
    Text values = {0};
    for (size_t i = 0; i < program->argument_count; i++) {
        const ProgramArgument *argument = &program->arguments[i];
        text_printf(&values, "%" PRIu64 "u, ", argument->value);
        if (argument->name != NULL) {
            print_buffer(source, argument);
            text_printf(&buffers, "    {%s, sizeof %s},\n", argument->name, argument->name);
        } else {
            text_append(&buffers, "    {NULL, 0},\n");
        }
    }
    text_printf(source,
                "enum { ARGUMENT_COUNT = %zu }; /* the last is the number of work-items */\n"
                "static struct { void *host; size_t size; } buffers[ARGUMENT_COUNT] = {\n%s};\n"
                "static uint64_t arguments[] = {%s%" PRIu64
                "u}; /* a value, or a buffer's handle */\n",
                program->argument_count + 1, text_string(&buffers), text_string(&values),
                program->global_size);
    text_free(&buffers);
    text_free(&values);
}

static void print_lines(Text *source, const char *lines) {
    if (lines != NULL && *lines != '\0') {
        text_printf(source, "%s%s", lines, string_ends_with(lines, "\n") ? "" : "\n");
    }
}

static void print_checks(Text *source, const KernelProgram *program) {
    text_append(source, "\n");
    print_lines(source, program->helpers);
    text_append(source, "\nstatic void reset_buffers(void) {\n");
    for (size_t i = 0; i < program->argument_count; i++) {
        const ProgramArgument *buffer = &program->arguments[i];
        if (buffer->name != NULL && buffer->initial != NULL && buffer->count > 0) {
            text_printf(source, "    memcpy(%s, %s_at_start, sizeof %s);\n", buffer->name,
                        buffer->name, buffer->name);
        } else if (buffer->name != NULL) {
            text_printf(source, "    for (size_t i = 0; i < %zu; i++) %s[i] = 0x%" PRIx64 ";\n",
                        buffer->count, buffer->name, buffer->fill & number_mask(buffer->type));
        }
    }
    print_lines(source, program->setup);
    text_append(source, "}\n\nstatic int check(void) {\n");
    print_lines(source, program->check);
    text_append(source, "}\n");
}

bool kernel_program_print(const json_t *target, const KernelProgram *program,
                          Reproducer *reproducer, Error *error) {
    const Dialect dialect = device_api_named(record_string(target, "api", ""))->dialect;
    const Launch launch = {.global_size = program->global_size,
                           .local_size = dialect == DIALECT_HOST ? 0 : program->local_size,
                           .grid = program->grid};
    const uint32_t group_size =
        backend_group_size(&launch, target_limit(target, LIMIT_GROUP_SIZE), error);
    Draft draft = reproducer_begin(target);
    if (group_size == 0 || !add_kernel[dialect](&draft, target, program, error)) {
        draft_free(&draft);
        return false;
    }
    Text check = {0};
    print_arguments(&check, program);
    print_checks(&check, program);
    draft_template(&draft, "reproducer/values.c.in");
    const Grid grid = backend_grid(&launch, group_size);
    draft_part(&draft, "",
               "\nstatic const uint64_t work_items = %" PRIu64 ", group_size = %" PRIu32 ";\n",
               program->global_size, group_size);
    draft_part(&draft, "group_shape",
               "static const size_t group_shape[] = {%u, %u, %u}, group_counts[] = {%u, %u, %u};\n",
               grid.local[0], grid.local[1], grid.local[2], grid.groups[0], grid.groups[1],
               grid.groups[2]);
    draft_part(&draft, "", "%s", check.data);
    text_free(&check);
    draft_define(&draft, "KERNEL_PROGRAM", true);
    draft_define(&draft, "FAULT_IS_BUILD", program->fault_is_build);
    reproducer_add_device(&draft, target);
    draft_template(&draft, "reproducer/kernel.c.in");
    reproducer_finish(&draft, target, program->repeat, reproducer);
    return true;
}
