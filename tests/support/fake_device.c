#include "support/fake_device.h"

#include "base/memory.h"
#include "base/record.h"
#include "elementwise/engine.h"
#include "elementwise/judging.h"
#include "elementwise/prepare.h"
#include "elementwise/source.h"

#include <stdlib.h>
#include <string.h>

struct Program {
    StringList names;
};

static FakeDevice *current;
static const Job *current_job;
static json_t *results;

json_t *fake_target(const char *api) {
    static const char *const properties[] = {"", "_subnormals", "_fma", "_inf_nan",
                                             "_round_to_nearest"};
    const bool opencl = string_equal(api, "opencl");
    json_t *claims = json_pack("{s:b,s:i,s:i,s:i,s:s,s:[s],s:[s,s]}", "i64", true, "opencl",
                               opencl ? 300 : 0, "opencl_c", opencl ? 300 : 0, "compute_capability",
                               100, "profile", "full", "extensions", "cl_khr_extended_bit_ops",
                               "features", "__opencl_c_integer_dot_product_input_4x8bit",
                               "__opencl_c_integer_dot_product_input_4x8bit_packed");
    for (NumberType type = 0; type <= TYPE_F64; type++) {
        for (size_t i = 0; i < COUNT_OF(properties); i++) {
            char *claim = string_printf("%s%s", number_formats[type].name, properties[i]);
            json_object_set_new(claims, claim,
                                json_boolean(type != TYPE_BF16 || string_equal(api, "cuda")));
            free(claim);
        }
    }
    return json_pack("{s:s,s:s,s:o}", "id", api, "api", api, "capabilities", claims);
}

static Program *compile(Device *device, const char *source, const BuildOptions *build, Text *log,
                        Error *error) {
    (void)device, (void)build;
    current->compiles++;
    if (current->refuses != NULL && strstr(source, current->refuses) != NULL) {
        text_printf(log, "error: undeclared %s", current->refuses);
        error_set(error, ERROR_BUILD, "the compiler refused it");
        return NULL;
    }
    const char *mark = strstr(source, ": { /* ") != NULL ? ": { /* " : ": {\n#line 1 \"";
    Program *program = memory_zeroed(1, sizeof *program);
    for (const char *at = source; (at = strstr(at, mark)) != NULL;) {
        at += strlen(mark);
        list_addf(&program->names, "%.*s", (int)strcspn(at, " \""), at);
    }
    return program;
}

static Kernel *kernel(Device *device, Program *program, const char *name, Error *error) {
    (void)device, (void)name, (void)error;
    return (Kernel *)program;
}

static void release_program(Device *device, Program *program) {
    (void)device;
    list_free(&program->names);
    free(program);
}

static bool allocate(Device *device, size_t size, Buffer *buffer, Error *error) {
    (void)device, (void)error;
    *buffer = (Buffer){memory_resize(NULL, size, 1), size};
    return true;
}

static void release(Device *device, Buffer *buffer) {
    (void)device;
    free(buffer->handle);
}

static bool write_buffer(Device *device, const Buffer *to, size_t offset, const void *from,
                         size_t size, Error *error) {
    (void)device, (void)error;
    memcpy((char *)to->handle + offset, from, size);
    return true;
}

static bool read_buffer(Device *device, const Buffer *from, size_t offset, void *to, size_t size,
                        Error *error) {
    (void)device, (void)error;
    memcpy(to, (const char *)from->handle + offset, size);
    return true;
}

static bool fill(Device *device, const Buffer *buffer, size_t offset, uint32_t pattern, size_t size,
                 Error *error) {
    (void)device, (void)error;
    for (size_t at = offset; at < offset + size; at += sizeof pattern) {
        memcpy((char *)buffer->handle + at, &pattern, sizeof pattern);
    }
    return true;
}

static void answer_lane(const Operation *operation, const Argument *arguments, size_t lane,
                        size_t lanes) {
    const char *inputs = arguments[SOURCE_INPUTS].buffer->handle;
    char *outputs = arguments[SOURCE_OUTPUTS].buffer->handle;
    uint64_t row[OPERANDS_MAX] = {0};
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        row[k] = number_load(operation->operands[k],
                             inputs + k * arguments[SOURCE_INPUT_STRIDE].value, lane);
    }
    Verdict verdict = {0};
    if (current->answer == ANSWER_RIGHT) {
        verdict = judging_verdict(operation, row, (const uint64_t[RESULTS_MAX]){0});
    }
    for (uint32_t k = 0; k < operation->result_count; k++) {
        const NumberType type = operation->results[k];
        uint64_t bits = current->answer == ANSWER_RIGHT ? verdict.want[k]
                        : number_is_float(type) ? number_from_double(type, current->constant)
                                                : (uint64_t)current->constant;
        if (k == 0 && current->alter != NULL) {
            bits = current->alter(row[0], lane, lanes, bits);
        }
        number_store(type,
                     outputs + arguments[SOURCE_OUTPUT_OFFSET].value +
                         k * arguments[SOURCE_OUTPUT_STRIDE].value,
                     lane, bits);
    }
}

static bool launch(Device *device, Kernel *entry, const Launch *launched, Error *error) {
    (void)device;
    const Argument *arguments = launched->arguments;
    if (current->answer == ANSWER_NOTHING || arguments[SOURCE_ITEMS].value == 0) {
        return true;
    }
    const char *name = ((Program *)entry)->names.items[arguments[SOURCE_ENTRY].value];
    CompiledCase compiled;
    const bool made =
        prepare_case(current->make, name, current_job, &(UserCode){0}, &compiled, error);
    const size_t lanes = arguments[SOURCE_ITEMS].value * compiled.operation.width;
    for (size_t lane = 0; made && lane < lanes + current->extra_lanes; lane++) {
        answer_lane(&compiled.operation, arguments, lane, lanes);
    }
    prepare_release(&compiled);
    return made;
}

static Fence *fence(Device *device, Error *error) {
    (void)error;
    return (Fence *)device;
}

static bool wait_for(Device *device, Fence *passed, Error *error) {
    (void)device, (void)passed, (void)error;
    return true;
}

static void keep_results(json_t *message) {
    if (json_object_get(message, "status") != NULL) {
        json_array_append(results, message);
    }
    json_decref(message);
}

json_t *fake_run(FakeDevice *fake, const Job *job) {
    const DeviceApi api = {
        .name = "fake",
        .dialect = operation_dialect(job),
        .compile = compile,
        .kernel = kernel,
        .release_program = release_program,
        .allocate = allocate,
        .release = release,
        .write = write_buffer,
        .read = read_buffer,
        .fill = fill,
        .launch = launch,
        .fence = fence,
        .wait = wait_for,
    };
    Device device = {.api = &api, .target = job->target, .threads = 1};
    Harness harness = {.job = job, .device = &device, .send = keep_results};
    current = fake;
    current_job = job;
    results = json_array();
    elementwise_run(fake->make, &harness);
    current_job = NULL;
    current = NULL;
    return results;
}
