#include "harness/reproducer.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/record.h"
#include "devices/cuda.h"
#include "devices/guarded.h"
#include "devices/hip.h"

#include <assert.h>
#include <stdlib.h>

/* A machine that only runs OpenCL has the loader, but no header and no libOpenCL.so. */
static bool has_opencl_headers(void) {
    char *library = backend_find_library("libOpenCL.so");
    const bool found = library != NULL && file_exists("/usr/include/CL/cl.h");
    free(library);
    return found;
}

static void link_opencl(Draft *draft, const json_t *target) {
    (void)target;
    list_add(&draft->flags, has_opencl_headers() ? "-lOpenCL" : "-l:libOpenCL.so.1");
}

/* NVRTC may come without the rest of a toolkit, so the usual toolkit is searched too. */
static void link_cuda(Draft *draft, const json_t *target) {
    const char *nvrtc = cuda_tool(target, "nvrtc");
    const char *driver = cuda_tool(target, "driver");
    char *folder = backend_folder_of(nvrtc != NULL ? nvrtc : "");
    if (cuda_tool(target, "include") != NULL) {
        list_addf(&draft->flags, "-I%s", cuda_tool(target, "include"));
    }
    if (nvrtc != NULL) {
        list_addf(&draft->flags, "-L%s", folder);
        draft_link(draft, nvrtc);
    }
    list_split(&draft->flags, "-I/usr/local/cuda/include -L/usr/local/cuda/lib64", " ");
    if (driver == NULL) {
        list_addf(&draft->flags, "-L%s/stubs", folder);
        list_add(&draft->flags, "-L/usr/local/cuda/lib64/stubs");
    }
    list_add(&draft->flags, driver != NULL ? driver : "-lcuda");
    free(folder);
}

static void link_hip(Draft *draft, const json_t *target) {
    const char *runtime = record_string(json_object_get(target, "stack"), "library", "");
    char *rtc = hip_rtc_library(runtime);
    if (!string_equal(rtc, runtime)) {
        list_add(&draft->flags, rtc);
    }
    draft_link(draft, runtime);
    free(rtc);
}

typedef struct {
    const char *api;
    const char *constant; /* that templates can test */
    const char *set_up;
    const char *file;
    void (*link)(Draft *draft, const json_t *target); /* NULL if the compiler does it */
} Frame;

static const Frame *frame_of(const json_t *target) {
    static const Frame frames[] = {
        {"opencl", "ON_OPENCL", "reproducer/opencl.c.in", "reproducer.c", link_opencl},
        {"cuda", "ON_CUDA", "reproducer/cuda.c.in", "reproducer.c", link_cuda},
        {"hip", "ON_HIP", "reproducer/hip.c.in", "reproducer.c", link_hip},
        {"sycl", "ON_SYCL", "reproducer/sycl.cpp.in", "reproducer.cpp", NULL},
        {"host", "ON_HOST", "reproducer/host.c.in", "reproducer.c", NULL},
    };
    const Frame *frame = frames;
    while (!string_equal(frame->api, record_string(target, "api", ""))) {
        frame++;
        assert(frame < frames + COUNT_OF(frames));
    }
    return frame;
}

const char *reproducer_real(NumberType type) {
    return type == TYPE_F32 ? "float" : type == TYPE_F64 ? "double" : NULL;
}

void reproducer_define_api(Draft *draft, const json_t *target) {
    draft_define(draft, frame_of(target)->constant, 1);
}

Draft reproducer_begin(const json_t *target) {
    Draft draft = {0};
    reproducer_define_api(&draft, target);
    draft_template(&draft, "reproducer/headers.c.in");
    draft_part(&draft, "", "\n");
    return draft;
}

void reproducer_add_device(Draft *draft, const json_t *target) {
    draft_define(draft, "HAS_OPENCL_HEADERS", has_opencl_headers());
    draft_template(draft, "reproducer/status.c.in");
    draft_template(draft, frame_of(target)->set_up);
    draft_part(draft, "GUARD", "\nenum { GUARD = %d };\n", GUARD_BYTES);
}

void reproducer_finish(Draft *draft, const json_t *target, uint64_t runs, Reproducer *reproducer) {
    const Frame *frame = frame_of(target);
    draft_part(draft, "", "\n");
    draft_define(draft, "RUNS", runs > 0 ? runs : 1);
    draft_template(draft, "reproducer/main.c.in");
    draft_print(draft, &reproducer->source);
    reproducer->file = frame->file;

    if (draft->compiler.count == 0) {
        list_split(&draft->compiler, "cc -O1", " ");
    }
    if (frame->link != NULL) {
        frame->link(draft, target);
    }
    Text *command = &reproducer->command;
    for (size_t i = 0; i < draft->compiler.count; i++) {
        text_append_shell_word(command, draft->compiler.items[i]);
        text_append(command, " ");
    }
    text_printf(command, "-o reproducer %s ", frame->file);
    for (size_t i = 0; i < draft->flags.count; i++) {
        text_append_shell_word(command, draft->flags.items[i]);
        text_append(command, " ");
    }
    text_append(command, "-lm");
    draft_free(draft);
}
