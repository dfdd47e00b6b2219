#include "suites/blas/inputs.h"

#include "base/parallel.h"
#include "base/random.h"
#include "base/record.h"
#include "devices/capability.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static bool is_host(const json_t *target) {
    return string_equal(record_string(target, "api", ""), "host");
}

static bool check_size(const BlasProblem *problem, const json_t *target, Error *error) {
    const double judged = blas_is_large(&problem->test.of) ? 0 : 48; /* bytes for each entry */
    double on_host = 0;
    uint64_t on_device = 0, largest = 0;
    for (const BlasArray *array = problem->call.arrays;
         array < problem->call.arrays + OPERAND_COUNT; array++) {
        const uint64_t size = is_host(target) ? 0 : array->memory.size;
        on_host += 2 * (double)blas_bytes_in_use(array) +
                   judged * (double)array->members * (double)array->rows * (double)array->columns;
        on_device += size;
        largest = size > largest ? size : largest;
    }
    return target_has_room(target, on_device, largest, (uint64_t)fmin(on_host, 0x1p63), error);
}

bool problem_plan(BlasProblem *problem, const char *name, const BlasProvider *provider,
                  const json_t *target, Error *error) {
    *problem = (BlasProblem){0};
    const BlasSettings *of = &problem->test.of;
    if (!blas_case_parse(name, &problem->test, error) || !blas_lay_out(of, &problem->call, error)) {
        return false;
    }
    problem->before = problem->call;
    const bool native =
        of->element.part == TYPE_F64 || (of->math == MATH_SUM_F16 && !is_host(target));
    return provider->supports(&problem->call, &problem->traits, error) &&
           (!native || target_needs_type(target, of->element.part, error)) &&
           check_size(problem, target, error);
}

bool problem_allocate(BlasProblem *problem, Error *error) {
    bool ok = true;
    for (BlasOperand operand = 0; ok && operand < OPERAND_COUNT; operand++) {
        ok = problem->call.arrays[operand].name == NULL ||
             (guarded_allocate(&problem->call.arrays[operand].memory, error) &&
              guarded_allocate(&problem->before.arrays[operand].memory, error));
    }
    return ok;
}

void problem_release(BlasProblem *problem) {
    for (BlasOperand operand = 0; operand < OPERAND_COUNT; operand++) {
        guarded_free(&problem->call.arrays[operand].memory);
        guarded_free(&problem->before.arrays[operand].memory);
    }
}

int problem_sum_precision(const BlasProblem *problem) {
    const BlasSettings *of = &problem->test.of;
    const NumberType sum = blas_sum_type(of), output = blas_output_type(of);
    if (!number_is_float(sum)) {
        return 31;
    }
    /* The units that multiply fp8 keep about as many bits as f16 has. */
    const uint32_t bits = number_formats[type_is_fp8(of->element.part) ? TYPE_F16 : sum].precision;
    const bool narrows = problem->traits.reduces_in_output && number_size(output) == 2;
    return (int)(narrows && number_formats[output].precision < bits
                     ? number_formats[output].precision
                     : bits);
}

typedef struct {
    const BlasProblem *problem;
    Random random;
    uint64_t one_in; /* of exact data: all but one in so many of B's entries are 0, so that no sum
                        is rounded */
} Drawing;

static double draw_part(Drawing *drawing, const BlasArray *array) {
    const BlasData data = drawing->problem->data;
    const uint64_t bits = random_next(&drawing->random);
    if (data == DATA_EXACT) {
        return (double)((bits >> 32) * 5 >> 32) - 2;
    }
    const NumberFormat *format = &number_formats[array->element.part];
    const double value = (bits & 1 ? 0.5 : -0.5) * (1 + (double)(bits >> 12) * 0x1p-52);
    return data == DATA_HUGE   ? ldexp(value, format->max_exponent - 20)
           : data == DATA_TINY ? ldexp(value, format->min_exponent + 20)
                               : value;
}

static double complex draw_entry(Drawing *drawing, BlasOperand operand, int64_t row,
                                 int64_t column) {
    const BlasSettings *of = &drawing->problem->test.of;
    const BlasArray *array = &drawing->problem->before.arrays[operand];
    const bool real =
        !array->element.is_complex || (array->form == FORM_HERMITIAN && row == column);
    const double first = draw_part(drawing, array);
    const double complex value = __builtin_complex(first, real ? 0 : draw_part(drawing, array));
    /* The diagonal dominates, so that a solve loses nothing. */
    if (array->form == FORM_TRIANGULAR && blas_solves(of)) {
        return row == column ? 2 * value : value / (4 * (double)array->rows);
    }
    if (drawing->problem->data == DATA_SPARSE && operand == OPERAND_B) {
        const int64_t inner = of->transb == 'N' ? row : column,
                      outer = of->transb == 'N' ? column : row;
        return inner == outer * 7 % of->k || inner == of->k - 1 - outer % of->k ? value : 0;
    }
    const bool thinned = drawing->one_in > 1 && operand == OPERAND_B;
    return thinned && random_below(&drawing->random, drawing->one_in) != 0 ? 0 : value;
}

static double complex scalar_value(const BlasProblem *problem, BlasOperand operand) {
    const BlasScalar choice = operand == OPERAND_ALPHA  ? problem->test.alpha
                              : operand == OPERAND_BETA ? problem->test.beta
                                                        : SCALAR_ANY;
    const bool exact = problem->data == DATA_EXACT;
    if (choice != SCALAR_ANY) {
        return choice == SCALAR_ONE;
    }
    switch (operand) {
    case OPERAND_ALPHA: /* a scalar of i takes a shortcut that may lose a NaN */
        return problem->data == DATA_NAN && problem->call.arrays[operand].element.is_complex ? I
               : exact                                                                       ? 2 - I
                       : 0.7 - 0.9 * I;
    case OPERAND_BETA:
        return exact ? -1 + I : 1.3 - 1.1 * I;
    case OPERAND_COSINE:
        return exact ? 3 : 0.6;
    case OPERAND_SINE:
        return exact ? -2 : 0.8;
    case OPERAND_SCALE_A:
        return 4;
    default:
        return 0.25;
    }
}

/* The flag goes by the length, and the entries that it implies are not stored. */
static void fill_rotation(Drawing *drawing, const BlasArray *param) {
    const int64_t flag = drawing->problem->test.of.n % 4 - 2;
    blas_store(param, 0, (double)flag);
    for (int64_t i = 1; i <= 4; i++) {
        const bool diagonal = i == 1 || i == 4;
        if (flag == -1 || (flag == 0 && !diagonal) || (flag == 1 && diagonal)) {
            blas_store(param, i, draw_part(drawing, param));
        }
    }
}

static bool is_read(const BlasProblem *problem, BlasOperand operand) {
    const BlasArray *array = &problem->call.arrays[operand];
    const BlasRoutine *routine = problem->test.of.routine;
    if (routine->rule != RULE_OF_FORMULA) {
        return operand == OPERAND_X || (operand >= OPERAND_FIRST && operand <= OPERAND_D2);
    }
    if ((array->written || operand == OPERAND_C) && routine->level > 1 &&
        problem->test.beta == SCALAR_ZERO) {
        return false;
    }
    return !array->written || words_have(strchr(routine->formula, '='), array->name);
}

static void fill_array(Drawing *drawing, BlasOperand operand) {
    const BlasArray *array = &drawing->problem->before.arrays[operand];
    const bool drawn =
        operand < OPERAND_ALPHA || (operand >= OPERAND_FIRST && operand <= OPERAND_D2);
    const bool weight = operand == OPERAND_D1 || operand == OPERAND_D2;
    EACH_ENTRY(array) {
        const double complex value = drawn ? draw_entry(drawing, operand, row, column)
                                           : scalar_value(drawing->problem, operand);
        if (!array->unit || row != column) {
            blas_store(array, blas_index(array, member, row, column), weight ? cabs(value) : value);
        }
    }
}

/* A NaN in the middle, or an infinity at each end. */
static void spoil(const BlasProblem *problem) {
    const BlasArray *arrays = problem->before.arrays;
    const BlasArray *array = &arrays[arrays[OPERAND_X].name != NULL ? OPERAND_X : OPERAND_A];
    if (array->rows > 0 && array->columns > 0 && problem->data == DATA_NAN) {
        blas_store(array, blas_index(array, 0, array->rows / 2, 0), NAN);
    } else if (array->rows > 0 && array->columns > 0) {
        blas_store(array, blas_index(array, 0, 0, 0), INFINITY);
        blas_store(array, blas_index(array, 0, array->rows - 1, 0), INFINITY);
    }
}

static void restore_array(const Guarded *to, const Guarded *from) {
    memcpy(to->data - GUARD_BYTES, from->data - GUARD_BYTES, GUARD_BYTES);
    for (size_t at = 0; at < to->size; at += piece_step(to)) {
        memcpy(to->data + at, from->data + at, piece_size(to));
    }
    memcpy(to->data + to->size, from->data + from->size, GUARD_BYTES);
}

void problem_restore(const BlasProblem *problem) {
    for (BlasOperand operand = 0; operand < OPERAND_COUNT; operand++) {
        if (problem->call.arrays[operand].name != NULL) {
            restore_array(&problem->call.arrays[operand].memory,
                          &problem->before.arrays[operand].memory);
        }
    }
}

typedef struct {
    const BlasProblem *problem;
    uint64_t seed, one_in;
} Filling;

static void fill_operand(void *context, size_t operand, uint32_t thread) {
    (void)thread;
    const Filling *filling = context;
    const BlasProblem *problem = filling->problem;
    const BlasArray *array = &problem->before.arrays[operand];
    if (array->name == NULL) {
        return;
    }
    char key[96];
    snprintf(key, sizeof key, "blas %s %" PRId64 " %" PRId64 " %d", array->name, array->rows,
             array->columns, problem->data);
    Drawing drawing = {problem, random_for(key, filling->seed), filling->one_in};
    guarded_poison(&array->memory);
    if (is_read(problem, (BlasOperand)operand) && operand == OPERAND_PARAM) {
        fill_rotation(&drawing, array);
    } else if (is_read(problem, (BlasOperand)operand)) {
        fill_array(&drawing, (BlasOperand)operand);
    }
}

void problem_fill(BlasProblem *problem, BlasData data, const Job *job) {
    const BlasSettings *of = &problem->test.of;
    problem->data = data;
    const int output = number_is_float(blas_output_type(of)) && blas_is_large(of)
                           ? (int)number_formats[blas_output_type(of)].precision
                           : 53;
    const double room = ldexp(1, (int)fmin(problem_sum_precision(problem), output));
    const uint64_t one_in = data == DATA_EXACT && of->routine->level == 3
                                ? 1 + (uint64_t)(8 * (double)of->k / room)
                                : 1;
    problem->threads = blas_is_large(of) ? job_threads(job) : 1;
    parallel_for(OPERAND_COUNT, problem->threads, fill_operand,
                 &(Filling){problem, job->seed, one_in});
    if (data >= DATA_NAN) {
        spoil(problem);
    }
    problem_restore(problem);
}
