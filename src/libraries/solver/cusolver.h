#ifndef ASSAY_LIBRARIES_SOLVER_CUSOLVER_H
#define ASSAY_LIBRARIES_SOLVER_CUSOLVER_H

/* cuSOLVER's dense routines: the classic API, the 64-bit one and the batched ones. hipSOLVER has
 * most of them, as hipsolverDn. */

#include "libraries/library.h"
#include "libraries/solver/signature.h"

extern const Library cusolver_library, hipsolver_library;

/* One entry point. Each signature leaves out the handle, which comes first. Their own words:
 *   params, syevj, gesvdj        opaque settings, left at their defaults
 *   work bytes                   that of the solvers that refine
 *   work lwork                   the classic workspace, counted in elements
 *   work bytes host host_bytes   the 64-bit API's two workspaces
 *   &lwork &bytes &host_bytes    where a query answers
 *   As Bs                        device arrays of pointers to the members
 *   found, perturbation          outputs on the host; `found` also counts the refinements
 *   null                         a pointer that is not needed
 * Options, and the words "type", "real", "jobuv" and "econ", are constants. */
typedef struct {
    char name[48];
    bool wide; /* the 64-bit API: integers are i64, and vl and vu go by address */
    Signature call;
    Signature query; /* of NAME_bufferSize; empty if there is none */
} CusolverEntry;

/* A value of one of the header's enumerations, and its name there. */
typedef struct {
    int32_t value;
    const char *name;
    int32_t hip_value; /* 0 where it is the same */
} CusolverConstant;

bool cusolver_supports(const SolverCall *call, SolverTraits *traits, Error *error);
CusolverEntry cusolver_entry(const SolverCall *call);
/* The name is NULL if the word is no constant. */
CusolverConstant cusolver_constant(const SolverCall *call, const Word *word);

extern const SolverPrinter cusolver_printer, hipsolver_printer;

#endif
