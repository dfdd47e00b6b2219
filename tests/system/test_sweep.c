/* The full tier on PoCL and the host, over ranges that are small enough for every merge. */

#include "support/support.h"

#include <math.h>

static const json_t *sweep(const char *name, const char *more) {
    const Ran ran = assay_run("%s --tier full --icd %s %s", name, need_icd("pocl"), more);
    return result_of(&ran, name);
}

static void assert_same(const json_t *left, const json_t *right, const char *key) {
    const json_t *value = json_object_get(left, key);
    if (value != json_object_get(right, key) && !json_equal(value, json_object_get(right, key))) {
        fail_msg("%s differs: %s", key, json_dumps(json_pack("[O,O]", left, right), 0));
    }
}

/* Returns the host's result. */
static const json_t *sweep_both_ways(const char *name, const char *more) {
    Text options = {0};
    text_printf(&options, "%s --judge host", more);
    const json_t *host = sweep(name, text_string(&options));
    text_clear(&options);
    text_printf(&options, "%s --judge device", more);
    const json_t *device = sweep(name, text_string(&options));
    text_free(&options);
    assert_string_equal(record_string(host, "judge", ""), "host");
    assert_string_equal(record_string(device, "judge", ""), "device");
    assert_true(record_flag(device, "exhaustive"));
    static const char *const keys[] = {"status",  "inputs", "failures", "worst",
                                       "max_ulp", "digest", "histogram"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        assert_same(host, device, keys[i]);
    }
    return host;
}

static const char *worst_input(const json_t *result) {
    return json_string_value(
        json_array_get(json_object_get(json_object_get(result, "worst"), "input"), 0));
}

/* The f64 function that a lazier judge would ask is wrong in the same way. */
static void one_wrong_input_is_found(void **state) {
    (void)state;
    write_file("one.cl",
               "double wide(double x) { return exp(x) * (x == 0x1.0c0ca6p0 ? 1.000002 : 1); }\n"
               "float my_exp(float x) { return (float)wide(x); }\n");
    const json_t *result = sweep_both_ways("math.exp.f32", "--impl one.cl --range 1:1.125");
    assert_int_equal(record_count(result, "inputs", 0), (1 << 20) + 1);
    assert_int_equal(record_count(result, "failures", 0), 1);
    assert_string_equal(worst_input(result), "0x1.0c0ca6p+0");
}

/* Every 1,024th result is 9 steps off and one is 40, and each is followed by a NaN. The coarse
 * screen leaves too many blocks for the host, so the whole screen runs. */
static void many_failures_are_counted_exactly(void **state) {
    (void)state;
    write_file("many.cl",
               "float my_sin(float x) {\n"
               "    uint i = as_uint(x), r = as_uint((float)sin((double)x));\n"
               "    if (i % 1024 == 6) return NAN;\n"
               "    return as_float(r + (i == 0x4c812405 ? 40 : i % 1024 == 5 ? 9 : 0));\n"
               "}\n");
    const json_t *result =
        sweep_both_ways("math.sin.f32.v3", "--impl many.cl --range 0x1p26:0x1p27");
    assert_int_equal(record_count(result, "failures", 0), 2 * 8192);
    assert_true(fabs(record_number(result, "max_ulp", 0) - 40) <= 0.5);
    assert_string_equal(worst_input(result), "0x1.00000cp+26");
}

/* Each range crosses from one model to another: a curve, a wave, a constant, any NaN. */
static void the_coarse_screen_counts_as_the_host_does(void **state) {
    (void)state;
    sweep_both_ways("math.tan.f32.v2", "--range 0x1.fp-4:0x1.1p-3");
    sweep_both_ways("math.exp.f32", "--range 80:100");
    sweep_both_ways("math.acos.f32", "--range -1.1:-0.9");
}

/* Its error is under 1 ULP by less than the screen can tell, on every input. */
static void a_plateau_at_the_limit_is_settled(void **state) {
    (void)state;
    write_file("above.cl", "float my_exp(float x) { return 0x1.000002p0f; }\n");
    const json_t *inside =
        sweep("math.exp.f32", "--impl above.cl --max-ulp 1 --range 0x1p-50:0x1.2p-50");
    assert_string_equal(record_string(inside, "status", ""), "Pass");
    assert_int_equal(record_count(inside, "inputs", 0), (1 << 20) + 1);
    const json_t *outside =
        sweep("math.exp.f32", "--impl above.cl --max-ulp 0.99999 --range 0x1p-50:0x1.2p-50");
    assert_int_equal(record_count(outside, "failures", 0), (1 << 20) + 1);
    assert_string_equal(worst_input(outside), "0x1p-50");
}

/* Each exact root is one step off, which the screen cannot tell from the limit. */
static void open_inputs_come_back_from_the_device(void **state) {
    (void)state;
    write_file("root.cl", "float my_sqrt(float x) {\n"
                          "    float r = sqrt(x);\n"
                          "    return (double)r * r == x ? as_float(as_uint(r) + 1) : r;\n"
                          "}\n");
    const json_t *result =
        sweep_both_ways("math.sqrt.f32", "--impl root.cl --max-ulp 0.9999999999 --range 1:4");
    assert_int_equal(record_count(result, "failures", 0), 2049); /* k / 2048, from 1 to 2 */
}

static void a_conversion_that_breaks_ties_wrongly_fails_on_each(void **state) {
    (void)state;
    write_file("ties.cl", "int my_rint(float x) { return (int)round(x); }\n");
    const json_t *result =
        sweep_both_ways("convert.f32.i32.rte", "--impl ties.cl --range 1024:1088");
    assert_int_equal(record_count(result, "failures", 0), 32);
    assert_string_equal(worst_input(result), "0x1.002p+10");
}

static void pairs_of_integers_are_swept(void **state) {
    (void)state;
    write_file("mean.cl", "ushort my_hadd(ushort x, ushort y) { return (ushort)(x + y) >> 1; }\n");
    const json_t *result = sweep("int.hadd.u16", "--impl mean.cl --range 1:4");
    assert_int_equal(record_count(result, "inputs", 0), 4 << 16);
    assert_int_equal(record_count(result, "failures", 0), 1 + 2 + 3 + 4);
}

static void a_blind_screen_is_caught_and_the_host_judges(void **state) {
    (void)state;
    const Ran ran =
        shell("assay selftest sweep-blind-screen --icd %s --out blind && cat blind/results.jsonl",
              need_icd("pocl"));
    assert_exit(&ran, 0);
    assert_contains(ran.out, "judged on the host: planted wrong values did not come back");
}

/* The error passes the limit only within a millionth of the top of a broad hill. */
static void the_search_climbs_to_what_sampling_misses(void **state) {
    (void)state;
    write_file(
        "hill.c",
        "#include <math.h>\n"
        "double my_cbrt(double x) {\n"
        "    return cbrtl(x) * (1 + 0x1p-52L * 100 / (1 + 4e3 * fabs(x - 1234.5) / 1234.5));\n"
        "}\n");
    const char *options = "math.cbrt.f64 --on host --impl hill.c --max-ulp 134";
    const Ran sampled = assay_run("%s --tier standard", options);
    assert_status(&sampled, "math.cbrt.f64", "Pass");
    const Ran searched = assay_run("%s --tier full", options);
    assert_status(&searched, "math.cbrt.f64", "Fail");
    assert_false(record_flag(result_of(&searched, "math.cbrt.f64"), "exhaustive"));
}

static void the_device_and_the_host_search_alike(void **state) {
    (void)state;
    static const char *const names[] = {"math.log.f64", "math.sin.f64", "math.hypot.f32"};
    const char *icd = need_icd("pocl");
    const Ran device =
        assay_run("math.{log,sin}.f64 math.hypot.f32 --tier full --icd %s --judge device", icd);
    const Ran host =
        assay_run("math.{log,sin}.f64 math.hypot.f32 --tier full --icd %s --judge host", icd);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const json_t *one = result_of(&device, names[i]), *other = result_of(&host, names[i]);
        assert_string_equal(record_string(one, "judge", ""), "device");
        assert_string_equal(record_string(other, "judge", ""), "host");
        assert_true(json_equal(json_object_get(one, "worst"), json_object_get(other, "worst")));
        assert_true(json_equal(json_object_get(one, "ranges"), json_object_get(other, "ranges")));
    }
}

static void the_device_finds_a_rare_error_in_a_narrow_band(void **state) {
    (void)state;
    write_file("band.cl", "double band(double x) {\n"
                          "    const bool hit = x > 1.25 && x < 1.252 && as_ulong(x) * "
                          "0x9e3779b97f4a7c15UL >> 52 == 0;\n"
                          "    return sqrt(x) * (hit ? 1 + 0x1p-48 : 1);\n}\n");
    const char *options = "math.sqrt.f64 --impl band.cl --max-ulp 1 --range 1:2";
    const Ran sampled = assay_run("%s --icd %s --tier standard", options, need_icd("pocl"));
    assert_status(&sampled, "math.sqrt.f64", "Pass");
    const Ran searched =
        assay_run("%s --icd %s --tier full --judge device", options, need_icd("pocl"));
    assert_status(&searched, "math.sqrt.f64", "Fail");
    assert_string_equal(record_string(result_of(&searched, "math.sqrt.f64"), "judge", ""),
                        "device");
}

TEST_MAIN(TEST(the_device_and_the_host_search_alike),
          TEST(the_device_finds_a_rare_error_in_a_narrow_band), TEST(one_wrong_input_is_found),
          TEST(many_failures_are_counted_exactly), TEST(the_coarse_screen_counts_as_the_host_does),
          TEST(open_inputs_come_back_from_the_device), TEST(a_plateau_at_the_limit_is_settled),
          TEST(a_conversion_that_breaks_ties_wrongly_fails_on_each),
          TEST(pairs_of_integers_are_swept), TEST(a_blind_screen_is_caught_and_the_host_judges),
          TEST(the_search_climbs_to_what_sampling_misses))
