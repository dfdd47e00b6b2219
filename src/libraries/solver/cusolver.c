#include "libraries/solver/cusolver.h"

#include "base/dynlib.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/record.h"
#include "base/suggest.h"
#include "devices/backend.h"
#include "devices/cuda.h"
#include "libraries/hip_port.h"
#include "libraries/locate.h"
#include "libraries/probe.h"
#include "libraries/solver/staging.h"

#include <ffi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STATUS_INVALID_VALUE = 3 };

struct Solver {
    void *library;
    bool is_hip;
    void *handle;
    void *params;
    void *syevj;
    void *gesvdj;
    Staging staging;
    Buffer pointers[2]; /* to the members of A and of B */
};

/* One call in the making. */
typedef struct {
    Solver *solver;
    const SolverCall *call;
    CusolverEntry entry;
    int32_t lwork;
    size_t bytes;
    size_t host_bytes;
    void *host;
    int32_t found;
    int64_t wide_found;
    double perturbation;
} Invocation;

typedef struct {
    ffi_type *type;
    union {
        int8_t letter;
        int32_t integer;
        int64_t wide;
        float f32;
        double f64;
        void *pointer;
    } as;
} Value;

static Value pointer_value(void *pointer) {
    return (Value){&ffi_type_pointer, {.pointer = pointer}};
}

static Value integer_value(int64_t integer, bool wide) {
    return wide ? (Value){&ffi_type_sint64, {.wide = integer}}
                : (Value){&ffi_type_sint32, {.integer = (int32_t)integer}};
}

static Value own_value(Invocation *invocation, const Word *word) {
    Solver *solver = invocation->solver;
    const Staging *staging = &solver->staging;
    const struct {
        const char *word;
        Value value;
    } values[] = {
        {"params", pointer_value(solver->params)},
        {"syevj", pointer_value(solver->syevj)},
        {"gesvdj", pointer_value(solver->gesvdj)},
        {"work",
         pointer_value(staging->workspace_in_use ? guarded_address(&staging->workspace) : NULL)},
        {"lwork", integer_value(invocation->lwork, false)},
        {"bytes", integer_value((int64_t)invocation->bytes, true)},
        {"host", pointer_value(invocation->host)},
        {"host_bytes", integer_value((int64_t)invocation->host_bytes, true)},
        {"&lwork", pointer_value(&invocation->lwork)},
        {"&bytes", pointer_value(&invocation->bytes)},
        {"&host_bytes", pointer_value(&invocation->host_bytes)},
        {"As", pointer_value(solver->pointers[SLOT_A].handle)},
        {"Bs", pointer_value(solver->pointers[SLOT_B].handle)},
        {"found", invocation->entry.wide ? pointer_value(&invocation->wide_found)
                                         : pointer_value(&invocation->found)},
        {"perturbation", pointer_value(&invocation->perturbation)},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (word_is(word, values[i].word)) {
            return values[i].value;
        }
    }
    return pointer_value(NULL);
}

/* `referent` holds a value that goes by address. */
static Value value_of(Invocation *invocation, const Word *word, Value *referent) {
    const CusolverConstant constant = cusolver_constant(invocation->call, word);
    if (constant.name != NULL) {
        const bool differs = invocation->solver->is_hip && constant.hip_value != 0;
        return integer_value(differs ? constant.hip_value : constant.value, false);
    }
    switch (word->kind) {
    case WORD_LETTER:
        return (Value){&ffi_type_sint8, {.letter = (int8_t)word->integer}};
    case WORD_INTEGER:
        return integer_value(word->integer, invocation->entry.wide);
    case WORD_REAL:
        *referent = invocation->call->element.part == TYPE_F32
                        ? (Value){&ffi_type_float, {.f32 = (float)word->real}}
                        : (Value){&ffi_type_double, {.f64 = word->real}};
        return invocation->entry.wide ? pointer_value(&referent->as) : *referent;
    case WORD_ARRAY:
        return pointer_value(guarded_address(&invocation->solver->staging.arrays[word->slot]));
    default:
        return own_value(invocation, word);
    }
}

static bool check_status(const Solver *solver, int status, const char *function, Error *error) {
    static const char *const names[][14] = {
        {"SUCCESS", "NOT_INITIALIZED", "ALLOC_FAILED", "INVALID_VALUE", "ARCH_MISMATCH",
         "MAPPING_ERROR", "EXECUTION_FAILED", "INTERNAL_ERROR", "MATRIX_TYPE_NOT_SUPPORTED",
         "NOT_SUPPORTED", "ZERO_PIVOT"},
        {"SUCCESS", "NOT_INITIALIZED", "ALLOC_FAILED", "INVALID_VALUE", "MAPPING_ERROR",
         "EXECUTION_FAILED", "INTERNAL_ERROR", "NOT_SUPPORTED", "ARCH_MISMATCH",
         "HANDLE_IS_NULLPTR", "INVALID_ENUM", "UNKNOWN", "ZERO_PIVOT",
         "MATRIX_TYPE_NOT_SUPPORTED"}};
    const char *name = (size_t)status < COUNT_OF(names[0]) ? names[solver->is_hip][status] : NULL;
    const bool declined = string_equal(name, "ALLOC_FAILED") || string_equal(name, "NOT_SUPPORTED");
    const char *maker = solver->is_hip ? "hip" : "cu";
    return status == 0 ||
           error_set(error, declined ? ERROR_UNSUPPORTED : ERROR_DEVICE,
                     "%s%s returned %sSOLVER_STATUS_%s (%d) for arguments that its manual allows",
                     maker, function + strlen("cu"), solver->is_hip ? "HIP" : "CU",
                     name != NULL ? name : "UNKNOWN", status);
}

/* `name` is cuSOLVER's. ERROR_UNSUPPORTED if this library lacks the function. */
static bool bind_function(const Solver *solver, const char *name, void *slot, Error *error) {
    char *own = solver->is_hip ? hip_port_rename(name) : string_copy(name);
    const bool ok = dynlib_bind(solver->library, &(Symbol){own, slot, false}, 1, error);
    free(own);
    return ok;
}

static bool invoke(Invocation *invocation, const Signature *signature, const char *suffix,
                   Error *error) {
    char name[64];
    void (*function)(void) = NULL;
    snprintf(name, sizeof name, "%s%s", invocation->entry.name, suffix);
    if (!bind_function(invocation->solver, name, &function, error)) {
        return false;
    }
    Value values[SIGNATURE_MAX + 1] = {pointer_value(invocation->solver->handle)};
    Value referents[SIGNATURE_MAX];
    ffi_type *types[SIGNATURE_MAX + 1];
    void *addresses[SIGNATURE_MAX + 1];
    for (size_t i = 0; i < signature->count; i++) {
        values[i + 1] = value_of(invocation, &signature->words[i], &referents[i]);
    }
    for (size_t i = 0; i <= signature->count; i++) {
        types[i] = values[i].type;
        addresses[i] = &values[i].as;
    }
    ffi_cif interface;
    ffi_sarg status = 0;
    ffi_prep_cif(&interface, FFI_DEFAULT_ABI, (unsigned)signature->count + 1, &ffi_type_sint,
                 types);
    ffi_call(&interface, function, &status, addresses);
    if ((int)status == STATUS_INVALID_VALUE && invocation->call->extent >= INT32_MAX) {
        return error_set(error, ERROR_UNSUPPORTED, "%s declines a matrix that spans 2^31 elements",
                         name);
    }
    return check_status(invocation->solver, (int)status, name, error);
}

static bool upload_pointers(Solver *solver, const SolverCall *call, Slot slot, Error *error) {
    const SolverArray *array = call->arrays[slot];
    const size_t count = (size_t)array->members;
    uint8_t *first = guarded_address(&solver->staging.arrays[slot]);
    void **pointers = memory_zeroed(count, sizeof *pointers);
    for (size_t i = 0; i < count; i++) {
        pointers[i] = first + i * (array_size(array) / count);
    }
    Buffer *buffer = &solver->pointers[slot];
    const size_t size = count * sizeof *pointers;
    const bool ok = buffer_reserve(buffer, solver->staging.device, size, error) &&
                    device_write(solver->staging.device, buffer, 0, pointers, size, error);
    free(pointers);
    return ok;
}

static bool prepare_workspace(Invocation *invocation, Error *error) {
    if (invocation->entry.query.count == 0) {
        return true;
    }
    if (!invoke(invocation, &invocation->entry.query, "_bufferSize", error)) {
        return false;
    }
    if (invocation->lwork < 0) {
        return error_set(error, ERROR_DEVICE, "%s_bufferSize gave the size %d and no error",
                         invocation->entry.name, invocation->lwork);
    }
    const size_t size = signature_has(&invocation->entry.call, "bytes")
                            ? invocation->bytes
                            : (size_t)invocation->lwork * element_size(invocation->call->element);
    return staging_workspace(&invocation->solver->staging, invocation->call, size, error);
}

static bool cusolver_run(Solver *solver, const SolverCall *call, SolverOutcome *outcome,
                         Error *error) {
    Invocation invocation = {.solver = solver,
                             .call = call,
                             .entry = cusolver_entry(call),
                             .found = -1,
                             .wide_found = -1};
    const Signature *signature = &invocation.entry.call;
    if (!staging_upload(&solver->staging, call, error) ||
        (signature_has(signature, "As") && !upload_pointers(solver, call, SLOT_A, error)) ||
        (signature_has(signature, "Bs") && !upload_pointers(solver, call, SLOT_B, error)) ||
        !prepare_workspace(&invocation, error)) {
        return false;
    }
    invocation.host = workspace_allocate(invocation.host_bytes, call->clean_workspace);
    const bool ok = invoke(&invocation, signature, "", error) &&
                    staging_download(&solver->staging, call, outcome, error);
    outcome->workspace_overrun |= !workspace_release(invocation.host, invocation.host_bytes);
    outcome->found = invocation.entry.wide ? invocation.wide_found : invocation.found;
    outcome->perturbation = invocation.perturbation;
    return ok;
}

/* A release that lacks a kind of settings lacks the routines that take them, too. */
static bool create(const Solver *solver, const char *name, void **object, Error *error) {
    int (*function)(void **) = NULL;
    return bind_function(solver, name, &function, error)
               ? check_status(solver, function(object), name, error)
               : object != &solver->handle;
}

static Solver *cusolver_open(Device *device, const json_t *library, Error *error) {
    static Solver solver;
    int (*set_stream)(void *, void *) = NULL;
    solver.staging.device = device;
    solver.is_hip = hip_port_is(library);
    solver.library = dynlib_open(record_string(library, "path", ""), error);
    const bool ok = solver.library != NULL &&
                    create(&solver, "cusolverDnCreate", &solver.handle, error) &&
                    create(&solver, "cusolverDnCreateParams", &solver.params, error) &&
                    create(&solver, "cusolverDnCreateSyevjInfo", &solver.syevj, error) &&
                    create(&solver, "cusolverDnCreateGesvdjInfo", &solver.gesvdj, error) &&
                    bind_function(&solver, "cusolverDnSetStream", &set_stream, error) &&
                    check_status(&solver, set_stream(solver.handle, device->native_queue),
                                 "cusolverDnSetStream", error);
    return ok ? &solver : NULL;
}

static const char *const files[] = {"libcusolver.so.12", "libcusolver.so.11", "libcusolver.so",
                                    NULL};

static void *load_installed(Error *error) {
    void *library = cuda_open_library(files, error);
    if (library == NULL) {
        error_set(error, ERROR_UNSUPPORTED,
                  "no libcusolver: install the CUDA toolkit, or give --lib cusolver=PATH");
    }
    return library;
}

static bool cusolver_probe(const char *path, const json_t *options, json_t *record, Error *error) {
    (void)options;
    if (path != NULL && strchr(path, '/') != NULL && !file_exists(path) && !folder_exists(path)) {
        return suggest_path(error, "cuSOLVER library", path);
    }
    int (*get_property)(int, int *) = NULL;
    void *library = path != NULL ? library_open(path, files, error) : load_installed(error);
    if (library == NULL ||
        !dynlib_bind(library, &(Symbol){"cusolverGetProperty", &get_property, false}, 1, error)) {
        if (path != NULL) {
            error->kind = ERROR_USAGE;
            error_prefix(error, "%s is no cuSOLVER", path);
        }
        return false;
    }
    library_probe_property(library, "cusolverGetProperty", "cusolver", record);
    record_set_string(record, "path", dynlib_path(library));
    return true;
}

static const SolverProvider provider = {
    .manual = "@cusolver/dense",
    .supports = cusolver_supports,
    .open = cusolver_open,
    .run = cusolver_run,
    .printer = &cusolver_printer,
};

const Library cusolver_library = {
    .name = "cusolver",
    .apis = {"cuda"},
    .probe = cusolver_probe,
    .solver = &provider,
};

/* It has no call that gives its version, so that comes from its header. */
static bool hipsolver_probe(const char *path, const json_t *options, json_t *record, Error *error) {
    static const char *const hip_files[] = {"libhipsolver.so.1", "libhipsolver.so.0",
                                            "libhipsolver.so", NULL};
    (void)options;
    void *library = hip_port_probe("hipsolver", path, hip_files, record, error);
    if (library == NULL || !bind_function(&(Solver){library, .is_hip = true}, "cusolverDnCreate",
                                          &(void *){NULL}, error)) {
        return false;
    }
    char *folder = backend_folder_of(dynlib_path(library));
    char *file = backend_glob("%s/..{,/..}/include/hipsolver/internal/hipsolver-version.h", folder);
    Text header = {0};
    if (file != NULL && file_read(file, 1 << 20, &header, error)) {
        record_printf(json_object_get(record, "versions"), "hipsolver", "%lu.%lu.%lu",
                      library_number_defined(header.data, "hipsolverVersionMajor"),
                      library_number_defined(header.data, "hipsolverVersionMinor"),
                      library_number_defined(header.data, "hipsolverVersionPatch"));
    }
    text_free(&header);
    free(file);
    free(folder);
    return true;
}

static const SolverProvider hip_provider = {
    .manual = "@hipsolver/dense",
    .supports = cusolver_supports,
    .open = cusolver_open,
    .run = cusolver_run,
    .printer = &hipsolver_printer,
};

const Library hipsolver_library = {
    .name = "hipsolver",
    .apis = {"hip", "cuda"},
    .wraps = "cusolver",
    .probe = hipsolver_probe,
    .solver = &hip_provider,
};
