#include "elementwise/search/device_rays.h"

#include "base/embedded.h"
#include "base/parallel.h"
#include "devices/guarded.h"

#include <stdlib.h>

enum { GROUP_SIZE = 256, CPU_GROUP_SIZE = 16, MOST_POINTS_A_LAUNCH = 1 << 25, ALIGNMENT = 256 };
enum { RAYS, COLUMNS, NOMINEES, FIRST_RAY, COLUMN_SIZE, OPERAND_COUNT, IS_WIDE, PARAMETER_COUNT };

/* A work-group takes one part of a ray. */
#define EACH_POINT                                                                                 \
    "const u64 part = first_ray * RAY_PARTS + GROUP_ID;\n"                                         \
    "GLOBAL const LaidRay *ray = (GLOBAL const LaidRay *)rays + part / RAY_PARTS;\n"               \
    "const u32 length = (u32)ray->points / RAY_PARTS, first = (u32)(part % RAY_PARTS) * length;\n" \
    "const u64 offset = ray->offset;\n"                                                            \
    "for (u32 point = first + (u32)LOCAL_ID; point < first + length; point += (u32)LOCAL_SIZE) "   \
    "{\n"

static const char lay_body[] = EACH_POINT
    "    for (u32 k = 0; k < (u32)operand_count; k++) {\n"
    "        const u64 bits = ray->start[k] + (k == ray->moving ? point * ray->stride : 0);\n"
    "        if (is_wide) ((GLOBAL u64 *)(columns + k * column_size))[offset + point] = bits;\n"
    "        else ((GLOBAL u32 *)(columns + k * column_size))[offset + point] = (u32)bits;\n"
    "    }\n}\n";

static const char screen_body[] =
    "LOCAL Nominee *lanes = (LOCAL Nominee *)shared;\n"
    "Nominee worst = {0, ~(u64)0, 0};\n" EACH_POINT
    "    const u64 bits = is_wide ? ((GLOBAL u64 *)columns)[offset + point] : ((GLOBAL u32 "
    "*)columns)[offset + point];\n"
    "    const double got = is_wide ? f64_from_bits(bits) : (double)f32_from_bits(bits);\n"
    "    const u64 error = ray->fitted ? curve_error_bits(&ray->curve, point, got) : 0;\n"
    "    if (error > worst.error_bits || worst.point > point) {\n"
    "        worst.error_bits = error; worst.point = point; worst.result = bits;\n"
    "    }\n}\n"
    "const u32 lane = (u32)LOCAL_ID;\n"
    "lanes[lane] = worst;\n"
    "for (u32 apart = (u32)LOCAL_SIZE / 2; apart > 0; apart /= 2) {\n"
    "    BARRIER();\n"
    "    if (lane < apart) {\n"
    "        const Nominee own = lanes[lane], other = lanes[lane + apart];\n"
    "        if (other.error_bits > own.error_bits || (other.error_bits == own.error_bits && "
    "other.point < own.point))\n"
    "            lanes[lane] = other;\n"
    "    }\n}\n"
    "if (lane == 0) ((GLOBAL Nominee *)nominees)[part] = lanes[0];\n";

/* A worker has one device, and builds them once, with none of the case's options. */
static Kernel *lay_kernel, *screen_kernel;

static bool build_kernels(Device *device, Error *error) {
    static const Parameter parameters[PARAMETER_COUNT] = {
        {PARAMETER_INPUT, TYPE_U8, "rays"},         {PARAMETER_OUTPUT, TYPE_U8, "columns"},
        {PARAMETER_OUTPUT, TYPE_U8, "nominees"},    {PARAMETER_VALUE, TYPE_U64, "first_ray"},
        {PARAMETER_VALUE, TYPE_U64, "column_size"}, {PARAMETER_VALUE, TYPE_U64, "operand_count"},
        {PARAMETER_VALUE, TYPE_U64, "is_wide"},
    };
    static const LocalArray shared = {TYPE_U64, "shared",
                                      GROUP_SIZE * sizeof(Nominee) / sizeof(uint64_t)};
    const Dialect dialect = device->api->dialect;
    Text source = {0}, log = {0};
    kernel_print_prelude(&source, dialect, type_set_of(TYPE_F64));
    text_append(&source, embedded_text("src/elementwise/screen/kernel/device.h"));
    text_append(&source, embedded_text("src/elementwise/screen/kernel/rays.h"));
    kernel_print(&source, dialect,
                 &(KernelSource){"lay_rays", parameters, PARAMETER_COUNT, .body = lay_body,
                                 .whole_groups = true});
    kernel_print(&source, dialect,
                 &(KernelSource){"screen_rays", parameters, PARAMETER_COUNT, &shared, 1,
                                 screen_body, .whole_groups = true});
    Program *program = device->api->compile(device, source.data, &(BuildOptions){0}, &log, error);
    parallel_reset_float_mode();
    lay_kernel = program != NULL ? device->api->kernel(device, program, "lay_rays", error) : NULL;
    screen_kernel =
        lay_kernel != NULL ? device->api->kernel(device, program, "screen_rays", error) : NULL;
    text_free(&log);
    text_free(&source);
    return screen_kernel != NULL;
}

bool device_rays_take(const Operation *operation) {
    const NumberType type = operation->results[0];
    bool takes = operation->width == 1 && !operation->literal && operation->result_count == 1 &&
                 operation->operand_count <= RAY_OPERANDS && (type == TYPE_F32 || type == TYPE_F64);
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        takes = takes && operation->operands[k] == type;
    }
    return takes;
}

/* Rays that share the columns. */
typedef struct {
    const CompiledCase *compiled;
    const DeviceRays *buffers;
    const LaidRay *laid;
    size_t first, end, column_size;
} Bundle;

static bool launch(const Bundle *bundle, Kernel *kernel, const Buffer *columns, Error *error) {
    Device *device = bundle->compiled->harness->device;
    const Operation *operation = &bundle->compiled->operation;
    const Argument arguments[PARAMETER_COUNT] = {
        [RAYS] = {.buffer = &bundle->buffers->rays},
        [COLUMNS] = {.buffer = columns},
        [NOMINEES] = {.buffer = &bundle->buffers->nominees},
        [FIRST_RAY] = {.value = bundle->first},
        [COLUMN_SIZE] = {.value = bundle->column_size},
        [OPERAND_COUNT] = {.value = operation->operand_count},
        [IS_WIDE] = {.value = operation->results[0] == TYPE_F64},
    };
    const uint32_t group = target_has(device->target, HAS_GPU) ? GROUP_SIZE : CPU_GROUP_SIZE;
    return device->api->launch(device, kernel,
                               &(Launch){arguments, PARAMETER_COUNT,
                                         (bundle->end - bundle->first) * RAY_PARTS * group, group},
                               error);
}

static bool enqueue(const Bundle *bundle, const uint32_t *spoilt, Error *error) {
    Device *device = bundle->compiled->harness->device;
    const DeviceRays *buffers = bundle->buffers;
    const size_t size = number_size(bundle->compiled->operation.results[0]);
    const LaidRay *last = &bundle->laid[bundle->end - 1];
    const Columns columns = {&buffers->inputs,    &buffers->outputs,
                             bundle->column_size, 0,
                             bundle->column_size, last->offset + last->points};
    bool ok = launch(bundle, lay_kernel, &buffers->inputs, error) &&
              device->api->fill(device, &buffers->outputs, 0, (uint32_t)POISON_NUMBER,
                                columns.rows * size, error) &&
              compiled_launch(bundle->compiled, &columns, error);
    /* A word of poison leaves half of an f64's bits right, and none of an f32's. */
    for (size_t i = bundle->first; ok && spoilt != NULL && i < bundle->end; i++) {
        ok = device->api->fill(device, &buffers->outputs,
                               (bundle->laid[i].offset + spoilt[i]) * size, (uint32_t)POISON_NUMBER,
                               sizeof(uint32_t), error);
    }
    return ok && launch(bundle, screen_kernel, &buffers->outputs, error);
}

/* Returns the most points that any bundle has. */
static size_t lay_out(const Ray *rays, size_t count, size_t room, LaidRay *laid) {
    size_t most = 0;
    for (size_t i = 0, offset = 0; i < count; offset += rays[i++].points) {
        const Ray *ray = &rays[i];
        offset = offset + ray->points > room ? 0 : offset;
        laid[i] = (LaidRay){{0},    ray->moving, ray->stride,   ray->points,
                            offset, ray->fitted, ray->curves[0]};
        memcpy(laid[i].start, ray->start, sizeof laid[i].start);
        most = offset + ray->points > most ? offset + ray->points : most;
    }
    return most;
}

bool device_rays_screen(DeviceRays *buffers, const CompiledCase *compiled, const Ray *rays,
                        size_t count, const uint32_t *spoilt, Nominee *nominees, Error *error) {
    Device *device = compiled->harness->device;
    const Operation *operation = &compiled->operation;
    const size_t size = number_size(operation->results[0]),
                 nominees_size = count * RAY_PARTS * sizeof *nominees;
    const size_t share =
        target_limit(device->target, LIMIT_MEMORY) / 256 / size; /* other workers need room too */
    LaidRay *laid = memory_zeroed(count, sizeof *laid);
    const size_t points =
        lay_out(rays, count, share < MOST_POINTS_A_LAUNCH ? share : MOST_POINTS_A_LAUNCH, laid);
    Bundle bundle = {compiled, buffers, laid,
                     .column_size = (points * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT};
    bool ok = (screen_kernel != NULL || build_kernels(device, error)) &&
              buffer_reserve(&buffers->rays, device, count * sizeof *laid, error) &&
              buffer_reserve(&buffers->inputs, device,
                             bundle.column_size * operation->operand_count, error) &&
              buffer_reserve(&buffers->outputs, device, bundle.column_size, error) &&
              buffer_reserve(&buffers->nominees, device, nominees_size, error) &&
              device_write(device, &buffers->rays, 0, laid, count * sizeof *laid, error) &&
              device->api->fill(device, &buffers->nominees, 0, UINT32_MAX, nominees_size, error);
    for (; ok && bundle.first < count; bundle.first = bundle.end) {
        for (bundle.end = bundle.first + 1; bundle.end < count && laid[bundle.end].offset > 0;) {
            bundle.end++;
        }
        ok = enqueue(&bundle, spoilt, error);
    }
    ok = ok && device_read(device, &buffers->nominees, 0, nominees, nominees_size, error);
    free(laid);
    return ok;
}

void device_rays_free(DeviceRays *buffers, Device *device) {
    buffer_release(&buffers->rays, device);
    buffer_release(&buffers->inputs, device);
    buffer_release(&buffers->outputs, device);
    buffer_release(&buffers->nominees, device);
}
