#include "suites/blas/check.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void blas_print_value(Text *text, Element element, double complex value) {
    const int digits = element.part == TYPE_F64 ? 17 : 10;
    if (element.is_complex) {
        text_printf(text, "(%.*g, %.*g)", digits, creal(value), digits, cimag(value));
    } else {
        text_printf(text, "%.*g", digits, creal(value));
    }
}

/* Beside a part that is not finite, a finite one has no bound. */
static double part_error(double got, double want, bool special) {
    if (got == want || (isnan(got) && isnan(want)) || (special && isfinite(want))) {
        return 0;
    }
    return isfinite(got - want) ? fabs(got - want) : INFINITY;
}

typedef struct {
    BlasOperand operand;
    int64_t member, row, column;
} Place;

static void note_wrong(const BlasProblem *problem, Place place, Wanted want, double error,
                       BlasFinding *finding) {
    const BlasArray *array = &problem->call.arrays[place.operand];
    const int64_t index = blas_index(array, place.member, place.row, place.column);
    const double complex got = blas_load(array, index);
    const bool poisoned =
        isnan(creal(got)) && memcmp(blas_address(array, index),
                                    blas_address(&problem->before.arrays[place.operand], index),
                                    element_size(array->element)) == 0;
    finding->kind = !isfinite(size_of(want.value))                       ? "special-value"
                    : poisoned                                           ? "untouched"
                    : !isfinite(size_of(got))                            ? "non-finite"
                    : want.tolerance == 0 || error > want.magnitude / 64 ? "wrong-value"
                    : problem->data == DATA_SPARSE                       ? "precision"
                                                                         : "accuracy";
    finding->operand = place.operand;
    finding->index = index;
    finding->got = got;
    finding->want = want;
    Text where = {0};
    text_append(&where, array->name);
    if (array->storage > STORED_VECTOR) {
        text_printf(&where, "(%" PRId64 ",%" PRId64 ")", place.row, place.column);
    } else if (array->storage == STORED_VECTOR || array->rows > 1) {
        text_printf(&where, "(%" PRId64 ")", place.row);
    }
    if (array->members > 1) {
        text_printf(&where, " of member %" PRId64, place.member);
    }
    snprintf(finding->where, sizeof finding->where, "%s", where.data);
    text_free(&where);
}

static void judge_entry(const BlasProblem *problem, Place place, Wanted want,
                        BlasFinding *finding) {
    const BlasArray *array = &problem->call.arrays[place.operand];
    const double complex got =
        blas_load(array, blas_index(array, place.member, place.row, place.column));
    const bool special = !isfinite(creal(want.value)) || !isfinite(cimag(want.value));
    if (!special && isinf(want.tolerance)) {
        return;
    }
    const double error =
        fmax(part_error(creal(got), creal(want.value), special),
             array->element.is_complex ? part_error(cimag(got), cimag(want.value), special) : 0);
    uint64_t bits = 0;
    memcpy(&bits, &(double){creal(got) + 3 * cimag(got)}, sizeof bits);
    finding->digest = random_mix(finding->digest + bits);
    finding->judged++;
    if (!special && want.tolerance > 0) {
        finding->ratio = fmax(finding->ratio, fmin(error / want.tolerance, 1e300));
        finding->error = fmax(finding->error, want.magnitude > 0 ? error / want.magnitude : 0);
    }
    if (error > (special ? 0 : want.tolerance) && finding->wrong++ == 0) {
        note_wrong(problem, place, want, error, finding);
    }
}

static double complex op_entry(const BlasArray *array, char op, int64_t member, int64_t row,
                               int64_t column) {
    const double complex value =
        logical_entry(array, member, op == 'N' ? row : column, op == 'N' ? column : row);
    return op == 'C' ? conj(value) : value;
}

typedef struct {
    const BlasArray *array;
    char op;
    int64_t member;
    double complex scalar;
    const double complex *vector;
    double complex *sums;
    bool *suspects;
} VectorProduct;

enum { SUMS_TO_A_PIECE = 512 };

static void add_piece(void *context, size_t piece, uint32_t thread) {
    (void)thread;
    const VectorProduct *product = context;
    const BlasArray *array = product->array;
    const bool plain = product->op == 'N';
    const int64_t first = (int64_t)piece * SUMS_TO_A_PIECE, end = first + SUMS_TO_A_PIECE;
    const int64_t member = product->member % array->members;
    for (int64_t j = plain ? 0 : first; j < array->columns && (plain || j < end); j++) {
        for (int64_t i = plain ? first : 0; i < array->rows && (!plain || i < end); i++) {
            const double complex value = blas_load(array, blas_index(array, member, i, j));
            const double complex factor = product->vector[plain ? j : i];
            double complex *sum = &product->sums[plain ? i : j];
            if (product->suspects != NULL &&
                (creal(value) != rint(creal(value)) || cimag(value) != rint(cimag(value)))) {
                product->suspects[i] = true;
            } else if (!array->element.is_complex) {
                *sum += creal(product->scalar) * creal(value) * creal(factor);
            } else {
                *sum += product->scalar * (product->op == 'C' ? conj(value) : value) * factor;
            }
        }
    }
}

/* Adds `scalar` op(A) `vector` to `sums`. Any `suspects` get the rows that hold no integers. */
static void add_product(const BlasProblem *problem, VectorProduct product) {
    const int64_t sums = product.op == 'N' ? product.array->rows : product.array->columns;
    parallel_for((size_t)(sums + SUMS_TO_A_PIECE - 1) / SUMS_TO_A_PIECE, problem->threads,
                 add_piece, &product);
}

static void judge_row(const BlasProblem *problem, Place place, BlasFinding *finding) {
    const BlasSettings *of = &problem->test.of;
    const BlasArray *in = problem->before.arrays;
    const double complex beta = blas_load(&in[OPERAND_BETA], 0);
    for (; place.column < of->n; place.column++) {
        double complex sum = 0;
        for (int64_t l = 0; l < of->k; l++) {
            sum += op_entry(&in[OPERAND_A], of->transa, place.member, place.row, l) *
                   op_entry(&in[OPERAND_B], of->transb, place.member, l, place.column);
        }
        sum =
            blas_load(&in[OPERAND_ALPHA], 0) * sum +
            (beta != 0 ? beta * logical_entry(&in[OPERAND_C], place.member, place.row, place.column)
                       : 0);
        judge_entry(problem, place, (Wanted){sum}, finding);
    }
}

/* Freivalds's test: both sides times a vector of random integers, with no rounding. One wrong entry
 * always shows, and several in a row cancel once in 4,096. The first wrong rows are then worked
 * out. */
static void judge_large(const BlasProblem *problem, int64_t member, BlasFinding *finding) {
    enum { MOST_ROWS = 2 };
    const BlasSettings *of = &problem->test.of;
    const BlasArray *in = problem->before.arrays;
    const BlasOperand output = in[OPERAND_D].name != NULL ? OPERAND_D : OPERAND_C;
    double complex *vector = memory_zeroed((size_t)(of->n + of->k + of->m), sizeof *vector);
    double complex *inner = vector + of->n, *differences = inner + of->k;
    bool *suspects = memory_zeroed((size_t)of->m, sizeof *suspects);
    Random random = {(uint64_t)member};
    for (int64_t j = 0; j < of->n; j++) {
        vector[j] = (double)(1 + random_below(&random, 4096));
    }
    add_product(problem, (VectorProduct){&in[OPERAND_B], of->transb, member, 1, vector, inner});
    add_product(problem, (VectorProduct){&in[OPERAND_A], of->transa, member,
                                         blas_load(&in[OPERAND_ALPHA], 0), inner, differences});
    if (problem->test.beta != SCALAR_ZERO) {
        add_product(problem, (VectorProduct){&in[OPERAND_C], 'N', member,
                                             blas_load(&in[OPERAND_BETA], 0), vector, differences});
    }
    add_product(problem, (VectorProduct){&problem->call.arrays[output], 'N', member, -1, vector,
                                         differences, suspects});
    for (int64_t i = 0, shown = 0; i < of->m; i++) {
        const bool wrong = suspects[i] || differences[i] != 0;
        if (wrong && shown++ < MOST_ROWS) {
            judge_row(problem, (Place){output, member, i}, finding);
        } else {
            finding->judged += (uint64_t)of->n;
            finding->wrong += wrong; /* at least */
        }
    }
    free(suspects);
    free(vector);
}

static void restore_entries(const BlasArray *array, const BlasArray *before) {
    const size_t size = element_size(array->element);
    const bool dense =
        array->storage == STORED_FULL && array->form == FORM_GENERAL && !array->row_major;
    EACH_ENTRY(array) {
        const int64_t index = blas_index(array, member, row, column);
        memcpy(blas_address(array, index), blas_address(before, index),
               size * (size_t)(dense ? array->rows : 1));
        if (dense) {
            break;
        }
    }
}

/* With the outputs put back, every byte must be as it was. */
static bool find_stray_write(const BlasProblem *problem, BlasOperand operand,
                             BlasFinding *finding) {
    const BlasArray *array = &problem->call.arrays[operand],
                    *before = &problem->before.arrays[operand];
    const Guarded *memory = &array->memory;
    ptrdiff_t offset = 0;
    const bool outside = guarded_overrun(memory, &offset);
    bool found = outside;
    for (size_t at = 0; !found && at < memory->size; at += piece_step(memory)) {
        found = memcmp(memory->data + at, before->memory.data + at, piece_size(memory)) != 0;
        for (offset = (ptrdiff_t)at;
             found && memory->data[offset] == before->memory.data[offset];) {
            offset++;
        }
    }
    if (found) {
        finding->operand = operand;
        finding->index = (int64_t)floor((double)offset / (double)element_size(array->element));
        finding->kind = outside ? "overrun" : array->written ? "padding" : "input-changed";
        finding->doubt = NULL;
        finding->got = blas_load(array, finding->index);
        finding->want = (Wanted){blas_load(before, finding->index)};
        finding->wrong++;
        snprintf(finding->where, sizeof finding->where, "element %" PRId64 " of %s",
                 finding->index - array->offset, array->name);
    }
    return found;
}

static void judge_output(const BlasProblem *problem, BlasOperand operand, const Wanted *entries,
                         BlasFinding *finding) {
    const BlasArray *array = &problem->call.arrays[operand];
    EACH_ENTRY(array) {
        judge_entry(problem, (Place){operand, member, row, column},
                    entries[reference_index(array, member, row, column)], finding);
    }
}

BlasFinding blas_judge(const BlasProblem *problem, const BlasReference *reference) {
    BlasFinding finding = {.doubt = reference->doubt, .judged = 1}; /* the guards, at least */
    const bool large = blas_is_large(&problem->test.of);
    for (int64_t member = 0; large && member < problem->call.arrays[OPERAND_C].members; member++) {
        judge_large(problem, member, &finding);
    }
    for (BlasOperand operand = 0; !large && operand < OPERAND_COUNT; operand++) {
        if (problem->call.arrays[operand].written) {
            judge_output(problem, operand, reference->entries[operand], &finding);
        }
    }
    const bool reads_nan =
        problem->test.beta == SCALAR_ZERO &&
        words_have("non-finite untouched", finding.kind != NULL ? finding.kind : "");
    if (problem->traits.formula_only &&
        (reads_nan || problem->data == DATA_HUGE || problem->data == DATA_TINY)) {
        finding.doubt = "the manual gives only the formula";
    }
    bool stray = false;
    for (BlasOperand operand = 0; !stray && operand < OPERAND_COUNT; operand++) {
        const BlasArray *array = &problem->call.arrays[operand];
        if (array->written) {
            restore_entries(array, &problem->before.arrays[operand]);
        }
        stray = array->name != NULL && (array->written || !problem->call.inputs_stay) &&
                find_stray_write(problem, operand, &finding);
    }
    if (stray) {
        problem_restore(problem);
    }
    return finding;
}
