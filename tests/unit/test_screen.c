/* Holds the screen to the judge, which is MPFR's verdict, on seeded inputs. */

#include "support/support.h"

#include "base/random.h"
#include "elementwise/judging.h"
#include "elementwise/prepare.h"
#include "elementwise/screen/fit.h"
#include "elementwise/search/ray.h"
#include "suites/convert/conversion.h"
#include "suites/int/suite.h"
#include "suites/math/suite.h"

#define SCREEN_BATCH 1
#include "elementwise/screen/host.h"

#include "elementwise/screen/kernel/coarse_screen.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { INPUTS = 1500 };

typedef struct {
    Job job;
    UserCode code;
    CompiledCase compiled;
    const Operation *operation;
    ScreenTable table;
} Subject;

/* `api` picks the contract. */
static void subject_prepare(Subject *subject, const char *api, const char *name) {
    *subject = (Subject){.job.options = json_object()};
    subject->job.target =
        json_pack("{s:s,s:{s:b,s:b,s:b,s:b,s:b,s:b,s:b,s:b,s:b,s:b,s:b,s:b,s:i,s:i,s:i}}", "api",
                  api, "capabilities", "f16", 1, "bf16", 1, "f32", 1, "f64", 1, "i64", 1,
                  "f32_subnormals", 1, "f32_inf_nan", 1, "f32_round_to_nearest", 1,
                  "f16_subnormals", 1, "f16_inf_nan", 1, "f16_round_to_nearest", 1,
                  "bf16_subnormals", 1, "opencl", 300, "opencl_c", 300, "compute_capability", 90);
    Error error = {0};
    if (!prepare_case(string_starts_with(name, "math")  ? math_make
                      : string_starts_with(name, "int") ? int_make
                                                        : conversion_make,
                      name, &subject->job, &subject->code, &subject->compiled, &error)) {
        fail_msg("%s: %s", name, error.message);
    }
    subject->operation = &subject->compiled.operation;
}

/* `run` is NULL for every input. */
static void subject_open(Subject *subject, const char *api, const char *name, const IndexRun *run) {
    subject_prepare(subject, api, name);
    const IndexRun all = {0, subject->operation->operand_count == 1 ? UINT32_MAX : UINT16_MAX};
    screen_table_build(subject->operation, run != NULL ? run : &all, 1, 2, &subject->table);
}

static void subject_close(Subject *subject) {
    screen_table_free(&subject->table);
    prepare_release(&subject->compiled);
    job_free(&subject->job);
}

/* Anywhere; or in any piece however small, at its end or at a short significand. */
static uint32_t draw_index(const ScreenTable *table, Random *random) {
    const ScreenSegment *segment =
        &table->segments[random_below(random, table->header.segment_count)];
    const uint32_t anywhere = (uint32_t)random_next(random);
    const uint32_t inside =
        segment->first +
        (uint32_t)random_below(random, (uint64_t)segment->last - segment->first + 1);
    const uint32_t choices[] = {anywhere, inside, segment->first, segment->last,
                                inside & UINT32_MAX << random_below(random, 23)};
    const uint32_t index = choices[random_below(random, COUNT_OF(choices))];
    return index | (anywhere & ~table->header.index_mask);
}

/* Returns the grade. A finding against an exact model is confirmed block by block, so only for a
 * fitted one must it be the judge's too. */
static int check_result(const Subject *subject, const Probe *probe, const ScreenModel *model,
                        uint32_t index, uint64_t bits) {
    const Operation *operation = subject->operation;
    double least;
    double most;
    const int grade = screen_grade(model, operation->operands[0], operation->results[probe->result],
                                   index, bits, &least, &most);
    const Verdict verdict = probe_verdict(probe, bits);
    const bool fitted = model->shape > SHAPE_EVEN_STEPS && model->shape < SHAPE_PAIR;
    const bool unjudged = verdict.outcome == OUTCOME_UNJUDGED;
    const bool wrong_grade =
        (grade == GRADE_GOOD && verdict.outcome > OUTCOME_GOOD) ||
        (fitted && !unjudged && isfinite(verdict.ulp) && grade == GRADE_BAD &&
         verdict.outcome != OUTCOME_BAD) ||
        (fitted && !unjudged && grade == GRADE_BAD && verdict.outcome == OUTCOME_GOOD) ||
        (fitted && !unjudged && grade == GRADE_SUSPECT && verdict.outcome == OUTCOME_GOOD);
    const bool measured = (grade == GRADE_GOOD || (fitted && grade != GRADE_OPEN)) && least >= 0 &&
                          isfinite(verdict.ulp) && verdict.result == probe->result &&
                          verdict.ulp < (fitted ? 0x1p100 : 0x1p20);
    const double margin = 0x1p-27 + 0x1p-40 * verdict.ulp;
    if (wrong_grade ||
        (measured && (verdict.ulp < least - margin || verdict.ulp > most + margin))) {
        fail_msg(
            "%s, input 0x%08x, result %u = 0x%llx, shape %u: grade %d with %.9g to %.9g ULP; the "
            "judge has outcome %d with %.9g",
            subject->compiled.name, index, probe->result, (unsigned long long)bits, model->shape,
            grade, least, most, verdict.outcome, verdict.ulp);
    }
    return grade;
}

/* Returns whether the result that is wanted was cleared. */
static bool check_input(const Subject *subject, Probe *probe, uint32_t index, Random *random) {
    const ScreenSegment *segment = screen_segment_at(&subject->table, index);
    if (segment == NULL) {
        return true;
    }
    const ScreenModel *model = &subject->table.models[segment->models[probe->result]];
    const NumberType type = subject->operation->results[probe->result];
    const uint64_t want = probe_at(probe, index);
    if (model->shape == SHAPE_UNJUDGED) {
        assert_int_equal(probe->truth.outcome, OUTCOME_UNJUDGED);
        return true;
    }
    const uint64_t limit = probe->truth.limit < 1e6 ? (uint64_t)probe->truth.limit : 0;
    const uint64_t sign = number_sign_bit(type);
    const uint64_t infinity = number_is_float(type) ? number_infinity(type) : sign - 1;
    const uint64_t far = random_next(random) >> (40 + random_below(random, 24));
    const uint64_t wrong[] = {
        want + 1,
        want - 1,
        want + limit,
        want - limit,
        want + limit + 1,
        want - limit - 1,
        want + limit + 2,
        want - limit - 2,
        want + far,
        want - far,
        want ^ sign,
        0,
        sign,
        infinity,
        sign | infinity,
        infinity - 1,
        sign - 1,
        1,
        random_next(random),
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        check_result(subject, probe, model, index, wrong[i] & number_mask(type));
    }
    return check_result(subject, probe, model, index, want) == GRADE_GOOD;
}

static void check_case(const char *api, const char *name, const IndexRun *run) {
    Subject subject;
    subject_open(&subject, api, name, run);
    Random random = random_for(name, 0);
    for (uint32_t k = 0; k < subject.operation->result_count; k++) {
        Probe probe = probe_new(subject.operation, k);
        size_t cleared = 0;
        for (size_t i = 0; i < INPUTS; i++) {
            check_input(&subject, &probe, draw_index(&subject.table, &random), &random);
            const uint32_t anywhere =
                run == NULL ? (uint32_t)random_next(&random)
                            : run->first + (uint32_t)random_below(&random, run_size(*run));
            cleared += i % 5 == 0 && check_input(&subject, &probe, anywhere, &random);
        }
        probe_free(&probe);
        if (cleared < INPUTS / 5 - 9 || subject.table.unknown > 20000) {
            fail_msg("%s: %zu of %d right results cleared; %llu inputs have no model", name,
                     cleared, INPUTS / 5, (unsigned long long)subject.table.unknown);
        }
    }
    subject_close(&subject);
}

static void check_cases(const char *api, const char *names, const IndexRun *run) {
    StringList list = {0};
    list_split(&list, names, " ");
    for (size_t i = 0; i < list.count; i++) {
        check_case(api, list.items[i], run);
    }
    list_free(&list);
}

static void smooth_functions_agree_with_mpfr(void **state) {
    (void)state;
    check_cases("opencl", "math.exp.f32 math.acos.f32 math.tanh.f32 math.cos.f32", NULL);
    check_cases("opencl", "math.log.f32", &(IndexRun){0x3c000000, 0x41ffffff});
}

static void periodic_functions_agree_at_every_size(void **state) {
    (void)state;
    check_cases("opencl", "math.sincos.f32 math.tan.f32 math.sinpi.f32 math.tanpi.f32", NULL);
}

static void poles_and_oscillations_agree(void **state) {
    (void)state;
    check_cases("opencl", "math.tgamma.f32 math.lgamma_r.f32", &(IndexRun){0xbf000000, 0xcbffffff});
    check_cases("cuda", "math.j0.f32", &(IndexRun){0x5d000000, 0x5dffffff});
}

static void steps_flushing_and_directed_rounding_agree(void **state) {
    (void)state;
    check_cases("cuda", "math.exp.f32 math.exp.f32.ftz math.native_exp.f32", NULL);
    check_cases("cuda", "math.sqrt.f32 math.recip_rz.f32 math.recip_ru.f32",
                &(IndexRun){0x7d000000, 0x81ffffff});
    check_cases("opencl", "math.sin.f32.fast", NULL);
}

static void exact_functions_agree(void **state) {
    (void)state;
    check_cases("opencl",
                "math.rint.f32 math.round.f32 math.fract.f32 math.frexp.f32 math.isnormal.f32",
                NULL);
    check_cases("cuda", "math.llrint.f32", NULL);
}

static void conversions_agree(void **state) {
    (void)state;
    check_cases("opencl",
                "convert.f32.f16.rtz convert.f32.f16.rte convert.f32.i8.rtn.sat convert.f32.f64 "
                "convert.i32.f32.rtp convert.u32.u8 convert.i32.u16.sat",
                NULL);
}

static void pairs_agree(void **state) {
    (void)state;
    check_cases(
        "opencl",
        "math.add.f16 math.div.f16 math.pow.f16 math.atan2.f16 math.hypot.f16 math.fmod.f16 "
        "math.nextafter.f16 math.isless.f16",
        NULL);
    check_cases("cuda", "math.mul.bf16 math.sub.bf16 math.mul_sat.f16 math.fmax_nan.f16", NULL);
}

static void integer_functions_agree(void **state) {
    (void)state;
    check_cases("opencl",
                "int.popcount.u32 int.ctz.i32 int.clz.u32 int.abs.i32 int.mul_hi.i16 int.div.i16 "
                "int.sub_sat.u16 int.rotate.i16 int.shr.i16 int.shr.i16.v4 int.upsample.i16",
                NULL);
}

static void check_rays(const char *name, double low, double high) {
    Subject subject;
    subject_prepare(&subject, "opencl", name);
    const Operation *operation = subject.operation;
    const NumberType type = operation->results[0];
    Random random = random_for(name, 0);
    int fitted = 0;
    for (int i = 0; i < 100; i++) {
        uint64_t row[OPERANDS_MAX] = {0};
        for (uint32_t k = 0; k < operation->operand_count; k++) {
            row[k] = number_from_double(type, low * pow(high / low, random_unit(&random)));
        }
        Ray ray;
        ray_fit(operation, row, operation->operand_count == 2 ? i % 2 : 0,
                type == TYPE_F64 ? 5000001 : 1, i % 3 == 0 ? 1 << 17 : RAY_POINTS, &ray);
        if (!ray.fitted) {
            continue;
        }
        fitted++;
        const uint32_t point = (uint32_t)random_below(&random, ray.points);
        uint64_t results[RESULTS_MAX] = {0};
        ray_row(operation, &ray, point, row);
        results[0] =
            judging_verdict(operation, row, results).want[0] + random_below(&random, 7) - 3;
        assert_true(fabs(f64_from_bits(ray_error_bits(operation, &ray, point, results)) -
                         judging_verdict(operation, row, results).ulp) < 0x1p-7);
    }
    assert_in_range(fitted, 95, 100);
    subject_close(&subject);
}

static void rays_measure_errors_as_mpfr_does(void **state) {
    (void)state;
    check_rays("math.log.f64", 1e-150, 1e150);
    check_rays("math.exp.f64", -1e-3, -740);
    check_rays("math.sin.f64", 1, 1e300);
    check_rays("math.pow.f32", 0.1, 10);
}

/* A block of results that are right but for a few, which are `steps` away. */
static void fill_block(const Subject *subject, uint32_t block, uint32_t steps, uint32_t *results) {
    for (uint32_t offset = 0; offset < SCREEN_BLOCK; offset++) {
        const uint32_t index = block << SCREEN_BLOCK_BITS | offset;
        const ScreenSegment *segment = screen_segment_at(&subject->table, index);
        const ScreenModel *model = &subject->table.models[segment != NULL ? segment->models[0] : 0];
        const double value =
            model->shape > SHAPE_EVEN_STEPS ? screen_model_value(model, TYPE_F32, index) : NAN;
        const uint64_t right =
            model->shape == SHAPE_EVEN_STEPS
                ? screen_even_steps_pattern(&model->even_steps, TYPE_F32, index - model->origin)
                : number_from_double(TYPE_F32, value);
        results[offset] = (uint32_t)right + (offset % 1000 == 999 ? steps : 0);
    }
}

static void every_instruction_set_counts_the_same(void **state) {
    (void)state;
    static uint32_t results[SCREEN_BLOCK];
    const IndexRun run = {0x4b123000,
                          0x4b12f000}; /* neither end is on a batch's edge or a block's */
    const ScreenBlock block = {.block = 0x4b12, .results = {results}};
    Subject subject;
    subject_open(&subject, "opencl", "math.sin.f32", &(IndexRun){run.first + 7, run.last});
    fill_block(&subject, block.block, 9, results);
    ScreenSummary portable;
    screen_block(SIMD_PORTABLE, &subject.table, &block, &portable, NULL);
    assert_int_equal(portable.seen, 0xc000 - 6);
    assert_int_equal(portable.witnesses[GRADE_BAD].count, 49);
    assert_int_equal(portable.witnesses[GRADE_BAD].offset % 1000, 999);
    assert_int_equal(portable.above[0], 49);
    for (Simd simd = SIMD_AVX2; simd <= screen_simd(); simd++) {
        ScreenSummary summary;
        screen_block(simd, &subject.table, &block, &summary, NULL);
        assert_int_equal(summary.digest, portable.digest);
        assert_int_equal(summary.seen, portable.seen);
        assert_memory_equal(summary.above, portable.above, sizeof summary.above);
        for (int grade = 0; grade < GRADE_COUNT; grade++) {
            assert_int_equal(summary.witnesses[grade].count, portable.witnesses[grade].count);
            assert_int_equal(summary.witnesses[grade].offset, portable.witnesses[grade].offset);
        }
    }
    subject_close(&subject);
}

/* The coarse screen as one lane of a device would run it. Returns whether it clears the block. What
 * it clears must have the summary that the whole screen gives. */
static bool check_coarse_screen(const Subject *subject, uint32_t block, const uint32_t *results) {
    const ScreenTable *table = &subject->table;
    const ScreenWork work = {
        &table->header, table->segments, table->models, {(const uint8_t *)results}, .block = block};
    CoarseRecord record;
    ScreenSummary sifted;
    ScreenSummary whole;
    coarse_lane(&work, 0, &record);
    coarse_finish(&work, &record);
    assert_true(coarse_summary(table, block, &record, &sifted));
    if (sifted.witnesses[GRADE_OPEN].count != 0) {
        return false;
    }
    screen_block(screen_simd(), table, &(ScreenBlock){block, {results}}, &whole, NULL);
    const double rounding = 0x1p-26; /* only the whole screen fuses multiplications and additions */
    bool same = sifted.digest == whole.digest && sifted.seen == whole.seen &&
                memcmp(sifted.above, whole.above, sizeof whole.above) == 0 &&
                sifted.most_error + rounding >= whole.most_error &&
                sifted.most_error <= whole.most_error + 0x1p-9;
    for (int grade = 0; grade < GRADE_COUNT; grade++) {
        const ScreenWitness *left = &sifted.witnesses[grade];
        const ScreenWitness *right = &whole.witnesses[grade];
        same &=
            left->count == right->count && fabs(left->least_error - right->least_error) <= rounding;
    }
    const ScreenWitness *worst = &sifted.witnesses[GRADE_GOOD];
    if (worst->count != 0) {
        const uint32_t index = block << SCREEN_BLOCK_BITS | worst->offset;
        double least;
        double most;
        screen_grade(&table->models[screen_segment_at(table, index)->models[0]], TYPE_F32, TYPE_F32,
                     index, worst->results[0], &least, &most);
        same &= worst->results[0] == results[worst->offset] && least == worst->least_error;
    }
    if (!same) {
        fail_msg("%s: the coarse screen clears block 0x%04x, and the screen sums it up otherwise",
                 subject->compiled.name, block);
    }
    return true;
}

/* Where the results cross into another binade, if they do. */
static uint32_t draw_offset(const uint32_t *results, Random *random) {
    const uint32_t start = (uint32_t)random_below(random, SCREEN_BLOCK);
    uint32_t offset = start;
    for (uint32_t i = 0; i < SCREEN_BLOCK; i++) {
        const uint32_t at = (start + i) % SCREEN_BLOCK;
        offset = (results[at] & 0x7fffff) < (results[offset] & 0x7fffff) ? at : offset;
    }
    return offset;
}

static void check_coarse_screen_on(const char *api, const char *name) {
    enum { BLOCKS = 24 };
    static uint32_t results[SCREEN_BLOCK];
    Subject subject;
    subject_open(&subject, api, name, NULL);
    Random random = random_for(name, 0);
    size_t cleared = 0;
    for (size_t i = 0; i < 2 * BLOCKS; i++) {
        const uint32_t index =
            i < BLOCKS ? (uint32_t)random_next(&random) : draw_index(&subject.table, &random);
        const uint32_t block = index >> SCREEN_BLOCK_BITS;
        fill_block(&subject, block, 0, results);
        cleared += check_coarse_screen(&subject, block, results) && i < BLOCKS;
        const uint32_t offset = draw_offset(results, &random);
        const uint32_t want = results[offset];
        const uint32_t limit =
            (uint32_t)subject.table.models[screen_segment_at(&subject.table, index)->models[0]]
                .good.ulp;
        const uint32_t wrong[] = {want + 1,         want - 1,         want + limit,
                                  want - limit,     want + limit + 1, want - limit - 1,
                                  want - 2 * limit, want ^ 1U << 31,  0,
                                  0x7f800000,       0x7fc00000};
        for (size_t k = 0; k < COUNT_OF(wrong); k++) {
            results[offset] = wrong[k];
            check_coarse_screen(&subject, block, results);
        }
    }
    assert_in_range(cleared, BLOCKS - 2, BLOCKS);
    subject_close(&subject);
}

static void the_coarse_screen_clears_only_what_the_screen_does(void **state) {
    (void)state;
    check_coarse_screen_on("opencl", "math.exp.f32");
    check_coarse_screen_on("opencl", "math.tan.f32");
    check_coarse_screen_on("opencl", "math.tgamma.f32");
    check_coarse_screen_on("cuda", "math.cos.f32");
    check_coarse_screen_on("cuda", "math.sinh.f32");
    check_coarse_screen_on("cuda", "math.sqrt.f32");
}

/* ASSAY_SCREEN_CASES="cuda math.y1.f32 ..." holds any other cases to the same checks. */
static void other_cases_agree(void **state) {
    (void)state;
    const char *words = getenv("ASSAY_SCREEN_CASES");
    StringList list = {0};
    list_split(&list, words != NULL ? words : "host math.cbrt.f32", " ");
    for (size_t i = 1; i < list.count; i++) {
        check_case(list.items[0], list.items[i], NULL);
    }
    list_free(&list);
}

TEST_MAIN(TEST(smooth_functions_agree_with_mpfr), TEST(periodic_functions_agree_at_every_size),
          TEST(poles_and_oscillations_agree), TEST(steps_flushing_and_directed_rounding_agree),
          TEST(exact_functions_agree), TEST(conversions_agree), TEST(pairs_agree),
          TEST(integer_functions_agree), TEST(rays_measure_errors_as_mpfr_does),
          TEST(every_instruction_set_counts_the_same),
          TEST(the_coarse_screen_clears_only_what_the_screen_does), TEST(other_cases_agree))
