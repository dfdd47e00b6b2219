#include "libraries/solver/cusolver.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef enum { FORM_CLASSIC, FORM_WIDE, FORM_BATCHED, FORM_WIDE_BATCHED } Form;

typedef struct {
    Routine routine;
    Form form;
    const char *head;  /* the arguments that the call and its query share */
    const char *call;  /* the rest of the call's */
    const char *query; /* the rest of the query's; NULL if there is no query */
} Row;

#define WORK "work lwork INFO"
#define WIDE_WORK "work bytes host host_bytes INFO"
#define REFINED_WORK "work bytes found INFO"
#define WIDE_QUERY "&bytes &host_bytes"

static const Row rows[] = {
    {ROUTINE_SYTRD, FORM_CLASSIC, "uplo n A lda D E TAU", WORK, "&lwork"},
    {ROUTINE_ORGTR, FORM_CLASSIC, "uplo n A lda TAU", WORK, "&lwork"},
    {ROUTINE_ORMTR, FORM_CLASSIC, "side uplo trans m n A lda TAU B ldb", WORK, "&lwork"},
    {ROUTINE_GEBRD, FORM_CLASSIC, "m n", "A lda D E TAU TAUP " WORK, "&lwork"},
    {ROUTINE_ORGBR, FORM_CLASSIC, "vect m n k A lda TAU", WORK, "&lwork"},
    {ROUTINE_SYEVD, FORM_CLASSIC, "jobz uplo n A lda D", WORK, "&lwork"},
    {ROUTINE_SYEVD, FORM_WIDE, "params jobz uplo n type A lda real D type", WIDE_WORK, WIDE_QUERY},
    {ROUTINE_SYEVD, FORM_WIDE_BATCHED, "params jobz uplo n type A lda real D type",
     WIDE_WORK " batch", WIDE_QUERY " batch"},
    {ROUTINE_SYEVJ, FORM_CLASSIC, "jobz uplo n A lda D", WORK " syevj", "&lwork syevj"},
    {ROUTINE_SYEVJ, FORM_BATCHED, "jobz uplo n A lda D", WORK " syevj batch", "&lwork syevj batch"},
    {ROUTINE_SYGVD, FORM_CLASSIC, "itype jobz uplo n A lda B ldb D", WORK, "&lwork"},
    {ROUTINE_SYEVDX, FORM_CLASSIC, "jobz range uplo n A lda vl vu il iu found D", WORK, "&lwork"},
    {ROUTINE_SYEVDX, FORM_WIDE, "params jobz range uplo n type A lda vl vu il iu found real D type",
     WIDE_WORK, WIDE_QUERY},
    {ROUTINE_GESVD, FORM_CLASSIC, "", "jobu jobv m n A lda D U ldu V ldv work lwork null INFO",
     "m n &lwork"},
    {ROUTINE_GESVD, FORM_WIDE, "params jobu jobv m n type A lda real D type U ldu type V ldv type",
     WIDE_WORK, WIDE_QUERY},
    {ROUTINE_GESVDJ, FORM_CLASSIC, "jobuv econ m n A lda D U ldu V ldv", WORK " gesvdj",
     "&lwork gesvdj"},
    {ROUTINE_GESVDJ, FORM_BATCHED, "jobuv m n A lda D U ldu V ldv", WORK " gesvdj batch",
     "&lwork gesvdj batch"},
    {ROUTINE_GESVDP, FORM_WIDE,
     "params jobuv econ m n type A lda real D type U ldu type V ldv type",
     WIDE_WORK " perturbation", WIDE_QUERY},
    {ROUTINE_GETRF, FORM_CLASSIC, "m n A lda", "work PIVOTS INFO", "&lwork"},
    {ROUTINE_GETRF, FORM_WIDE, "params m n type A lda", "PIVOTS type " WIDE_WORK,
     "type " WIDE_QUERY},
    {ROUTINE_GETRS, FORM_CLASSIC, "trans n nrhs A lda PIVOTS B ldb", "INFO", NULL},
    {ROUTINE_GETRS, FORM_WIDE, "params trans n nrhs type A lda PIVOTS type B ldb", "INFO", NULL},
    {ROUTINE_POTRF, FORM_CLASSIC, "uplo n A lda", WORK, "&lwork"},
    {ROUTINE_POTRF, FORM_WIDE, "params uplo n type A lda type", WIDE_WORK, WIDE_QUERY},
    {ROUTINE_POTRF, FORM_BATCHED, "uplo n As lda", "INFO batch", NULL},
    {ROUTINE_POTRS, FORM_CLASSIC, "uplo n nrhs A lda B ldb", "INFO", NULL},
    {ROUTINE_POTRS, FORM_WIDE, "params uplo n nrhs type A lda type B ldb", "INFO", NULL},
    {ROUTINE_POTRS, FORM_BATCHED, "uplo n nrhs As lda Bs ldb", "INFO batch", NULL},
    {ROUTINE_POTRI, FORM_CLASSIC, "uplo n A lda", WORK, "&lwork"},
    {ROUTINE_SYTRF, FORM_CLASSIC, "", "uplo n A lda PIVOTS " WORK, "n A lda &lwork"},
    {ROUTINE_GEQRF, FORM_CLASSIC, "m n A lda", "TAU " WORK, "&lwork"},
    {ROUTINE_GEQRF, FORM_WIDE, "params m n type A lda type TAU type", WIDE_WORK, WIDE_QUERY},
    {ROUTINE_ORGQR, FORM_CLASSIC, "m n k A lda TAU", WORK, "&lwork"},
    {ROUTINE_ORMQR, FORM_CLASSIC, "side trans m n k A lda TAU B ldb", WORK, "&lwork"},
    {ROUTINE_SYTRS, FORM_WIDE, "uplo n nrhs type A lda PIVOTS type B ldb", WIDE_WORK, WIDE_QUERY},
    {ROUTINE_TRTRI, FORM_WIDE, "uplo diag n type A lda", WIDE_WORK, WIDE_QUERY},
    {ROUTINE_GEEV, FORM_WIDE, "params jobvl jobz n type A lda type W type V ldv type U ldu type",
     WIDE_WORK, WIDE_QUERY},
    {ROUTINE_GESV, FORM_CLASSIC, "n nrhs A lda PIVOTS B ldb U ldu", REFINED_WORK, "null &bytes"},
    {ROUTINE_GELS, FORM_CLASSIC, "m n nrhs A lda B ldb U ldu", REFINED_WORK, "null &bytes"},
};

static bool refines(const SolverCall *call) {
    return call->routine == ROUTINE_GESV || call->routine == ROUTINE_GELS;
}

static Form form_of(const SolverCall *call) {
    const bool wide = call->interface == INTERFACE_X64 || routine_is_only_wide(call->routine);
    if (call->batch > 0) {
        return wide ? FORM_WIDE_BATCHED : FORM_BATCHED;
    }
    return wide ? FORM_WIDE : FORM_CLASSIC;
}

static const Row *row_of(const SolverCall *call) {
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].routine == call->routine && rows[i].form == form_of(call)) {
            return &rows[i];
        }
    }
    return NULL;
}

/* What the manual's remarks leave out, or NULL. */
static const char *shape_refusal(const SolverCall *call) {
    const bool batched = call->batch > 0;
    if ((call->routine == ROUTINE_GEBRD || call->routine == ROUTINE_GESVD || refines(call)) &&
        call->m < call->n) {
        return "only m >= n";
    }
    if (refines(call) && call->options.trans != 'N') {
        return "no transposed system";
    }
    if (call->options.jobvl == 'V') {
        return "only right eigenvectors";
    }
    if (call->routine == ROUTINE_SYTRD && call->extent >= INT32_MAX) {
        return "only n * lda < INT32_MAX";
    }
    if (call->routine == ROUTINE_POTRS && batched && call->nrhs != 1) {
        return "only one right-hand side in a batch";
    }
    if (call->routine == ROUTINE_GESVDJ && batched && (call->m > 32 || call->n > 32)) {
        return "only m, n <= 32 in a batch";
    }
    if (call->routine == ROUTINE_GESVDJ && batched && call->m != call->n &&
        call->options.jobu == 'S') {
        return "only full U and V in a batch";
    }
    return NULL;
}

static bool destroys_other_triangle(const SolverCall *call) {
    switch (call->routine) {
    case ROUTINE_POTRF:
    case ROUTINE_POTRS:
        return call->batch > 0; /* "the other part of A is used as a workspace" */
    case ROUTINE_SYEVD:
    case ROUTINE_SYEVJ:
    case ROUTINE_SYEVDX:
    case ROUTINE_SYGVD:
        return true; /* they promise nothing of what is left in A without vectors */
    default:
        return false;
    }
}

bool cusolver_supports(const SolverCall *call, SolverTraits *traits, Error *error) {
    static const char *const forms[] = {"", "64-bit ", "batched ", "batched 64-bit "};
    const char *name = routine_name(call->routine, call->element.is_complex);
    if (call->interface == INTERFACE_USM) {
        return error_set(error, ERROR_UNSUPPORTED, "cuSOLVER has no USM interface");
    }
    if (row_of(call) == NULL) {
        return error_set(error, ERROR_UNSUPPORTED, "cuSOLVER has no %s%s", forms[form_of(call)],
                         name);
    }
    if (shape_refusal(call) != NULL) {
        return error_set(error, ERROR_UNSUPPORTED, "cuSOLVER's %s supports %s", name,
                         shape_refusal(call));
    }
    *traits = (SolverTraits){.wide_pivots = form_of(call) == FORM_WIDE,
                             .destroys_other_triangle = destroys_other_triangle(call),
                             .one_info = call->routine == ROUTINE_POTRS,
                             .solves_apart = refines(call)};
    return true;
}

static Signature join(const char *head, const char *tail, const SolverCall *call) {
    char words[256];
    snprintf(words, sizeof words, "%s%s%s", head, *head != '\0' ? " " : "", tail);
    return signature_read(words, call);
}

/* The second letter of DSgesv or ZKgels. */
static char inner_letter(const SolverCall *call) {
    static const char real[] = "SHBX";
    if (call->options.inner == 0) {
        return (char)toupper(element_letter(call->element));
    }
    return (call->element.is_complex ? "CKEY" : real)[strchr(real, call->options.inner) - real];
}

CusolverEntry cusolver_entry(const SolverCall *call) {
    const Row *row = row_of(call);
    CusolverEntry entry = {.wide = row->form == FORM_WIDE || row->form == FORM_WIDE_BATCHED};
    const char *stem = row->form == FORM_WIDE_BATCHED
                           ? "syev"
                           : routine_name(call->routine, call->element.is_complex && !entry.wide);
    const char inner[] = {(char)(refines(call) ? inner_letter(call) : 0), 0};
    snprintf(entry.name, sizeof entry.name, "cusolverDn%c%s%s%s",
             entry.wide ? 'X' : toupper(element_letter(call->element)), inner, stem,
             call->batch > 0 ? "Batched" : "");
    entry.call = join(row->head, row->call, call);
    if (row->query != NULL) {
        entry.query = join(row->head, row->query, call);
    }
    return entry;
}

CusolverConstant cusolver_constant(const SolverCall *call, const Word *word) {
    static const struct {
        const char *word;
        int64_t key;
        CusolverConstant constant;
    } constants[] = {
        {"uplo", 'L', {0, "CUBLAS_FILL_MODE_LOWER", 122}},
        {"uplo", 'U', {1, "CUBLAS_FILL_MODE_UPPER", 121}},
        {"trans", 'N', {0, "CUBLAS_OP_N", 111}},
        {"trans", 'T', {1, "CUBLAS_OP_T", 112}},
        {"trans", 'C', {2, "CUBLAS_OP_C", 113}},
        {"side", 'L', {0, "CUBLAS_SIDE_LEFT", 141}},
        {"side", 'R', {1, "CUBLAS_SIDE_RIGHT", 142}},
        {"vect", 'Q', {0, "CUBLAS_SIDE_LEFT", 141}},
        {"vect", 'P', {1, "CUBLAS_SIDE_RIGHT", 142}},
        {"diag", 'N', {0, "CUBLAS_DIAG_NON_UNIT", 131}},
        {"diag", 'U', {1, "CUBLAS_DIAG_UNIT", 132}},
        {"jobvl", 'N', {0, "CUSOLVER_EIG_MODE_NOVECTOR", 201}},
        {"jobz", 'N', {0, "CUSOLVER_EIG_MODE_NOVECTOR", 201}},
        {"jobz", 'V', {1, "CUSOLVER_EIG_MODE_VECTOR", 202}},
        {"range", 'A', {1001, "CUSOLVER_EIG_RANGE_ALL", 221}},
        {"range", 'I', {1002, "CUSOLVER_EIG_RANGE_I", 223}},
        {"range", 'V', {1003, "CUSOLVER_EIG_RANGE_V", 222}},
        {"itype", 1, {1, "CUSOLVER_EIG_TYPE_1", 211}},
        {"itype", 2, {2, "CUSOLVER_EIG_TYPE_2", 212}},
        {"itype", 3, {3, "CUSOLVER_EIG_TYPE_3", 213}},
        {"type", 's', {0, "CUDA_R_32F"}},
        {"type", 'd', {1, "CUDA_R_64F"}},
        {"type", 'c', {4, "CUDA_C_32F"}},
        {"type", 'z', {5, "CUDA_C_64F"}},
        {"econ", 0, {0, "0"}},
        {"econ", 1, {1, "1"}},
    };
    const char *name = word->text;
    int64_t key = word->integer;
    if (word_is(word, "type") || word_is(word, "real")) {
        const bool is_complex = call->element.is_complex && word_is(word, "type");
        name = "type";
        key = (unsigned char)element_letter((Element){call->element.part, is_complex});
    } else if (word_is(word, "jobuv")) {
        name = "jobz";
        key = call->options.jobu == 'N' ? 'N' : 'V';
    } else if (word_is(word, "econ")) {
        key = call->options.jobu != 'A';
    }
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (string_equal(constants[i].word, name) && constants[i].key == key) {
            return constants[i].constant;
        }
    }
    return (CusolverConstant){0};
}
