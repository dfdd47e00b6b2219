#include "support/math_support.h"
#include "support/support.h"

#include "base/embedded.h"
#include "suites/math/catalogue.h"
#include "suites/math/contract.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static Contract *parse(const char *text, Error *error) {
    return contract_parse("mine.tsv", text, strlen(text), math_function_names(), error);
}

static void assert_same_rows(const Contract *left, const Contract *right) {
    assert_int_equal(left->count, right->count);
    for (size_t i = 0; i < left->count; i++) {
        const Clause *one = &left->clauses[i];
        const Clause *other = &right->clauses[i];
        assert_int_equal(one->kind, other->kind);
        assert_int_equal(one->types, other->types);
        assert_int_equal(one->citation.basis, other->citation.basis);
        assert_string_equal(one->functions.items[0], other->functions.items[0]);
        assert_true(formula_equal(&one->where, &other->where));
        for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
            assert_true(formula_equal(&one->terms[unit], &other->terms[unit]));
        }
    }
}

static void every_shipped_row_is_cited_and_survives_a_spreadsheet(void **state) {
    (void)state;
    size_t files = 0;
    for (const EmbeddedFile *file = embedded_files; file->path != NULL; file++) {
        if (!string_starts_with(file->path, "contracts/")) {
            continue;
        }
        Text mangled = {0};
        text_append(&mangled, "\xef\xbb\xbf");
        for (const char *at = file->data; *at != '\0'; at++) {
            const char upper[] = {(char)toupper((unsigned char)*at), '\0'};
            text_append(&mangled, *at == '\n' ? " \r\n\r\n" : *at == '\t' ? " ; " : upper);
        }
        Error error = {0};
        Contract *plain = parse(file->data, &error);
        Contract *saved = parse(text_string(&mangled), &error);
        assert_string_equal(error.message, "");
        assert_same_rows(plain, saved);
        for (size_t i = 0; i < plain->count; i++) {
            assert_true(plain->clauses[i].kind == CLAUSE_INCLUDE ||
                        !string_starts_with(plain->clauses[i].source, "mine.tsv"));
        }
        contract_free(plain);
        contract_free(saved);
        text_free(&mangled);
        files++;
    }
    assert_true(files >= 10);
}

static void spellings_of_one_contract_agree(void **state) {
    (void)state;
    static const char *const spellings[] = {
        "exp\tf32\t2.5 ulp\n",
        "Limit;Function;Type\r\n2,5;EXP;F32\r\n",
        "# mine\n\n \"exp\" , \"float\" , \"2.5\"\n",
    };
    Error error = {0};
    Contract *plain = parse("exp,f32,2.5", &error);
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        Contract *other = parse(spellings[i], &error);
        assert_string_equal(error.message, "");
        assert_same_rows(plain, other);
        contract_free(other);
    }
    contract_free(plain);
}

static void mistakes_get_file_line_and_cause(void **state) {
    (void)state;
    static const char *const mistakes[][3] = {
        {"sin,f32,1\nexpp,f32,2\n", "mine.tsv:2:", "did you mean 'exp'"},
        {"exp,f33,2\n", "mine.tsv:1:", "did you mean 'f32'"},
        {"exp,f32,two\n", "mine.tsv:1:", "a limit is a number"},
        {"exp,f32,-1\n", "mine.tsv:1:", "negative"},
        {"exp,f32,nan\n", "mine.tsv:1:", "a limit is a number"},
        {"exp,f32,2 or 3\n", "mine.tsv:1:", "two terms"},
        {"exp,f32\n", "mine.tsv:1:", "limit"},
        {"exp,f32,2,abs(x<1\n", "mine.tsv:1:", "where ')' should be"},
        {"exp,f32,2,-,specifed\n", "mine.tsv:1:", "did you mean 'specified'"},
        {"exp,f32,2\n\nexp,f32,3\n", "mine.tsv:3:", "line 1 already decides 'exp'"},
        {"*,*,4\nexp,f32,3,x>0\n", "mine.tsv:2:", "narrower first"},
        {"*,*,include cudda\n", "mine.tsv:1:", "did you mean 'cuda'"},
        {"# nothing\n", "mine.tsv:", "no rows"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        Error error = {0};
        assert_null(parse(mistakes[i][0], &error));
        assert_int_equal(error.kind, ERROR_USAGE);
        assert_contains(error.message, mistakes[i][1]);
        assert_contains(error.message, mistakes[i][2]);
    }
}

static Interval value_over(const char *text, double low, double high) {
    Formula formula;
    Error error;
    assert_true(formula_parse(text, &formula, &error));
    const Variables variables = {.of = {[VARIABLE_X] = {low, high}}};
    const Interval value = formula_value(&formula, &variables);
    formula_free(&formula);
    return value;
}

static void formulas_hold_over_intervals(void **state) {
    (void)state;
    assert_true(value_over("-2^-2*8+1", 0, 0).low == -1);
    assert_true(value_over("8-2-1", 0, 0).low == 5);
    assert_true(value_over("3+floor(abs(2*x))", -1.4, -1.1).high == 5);
    assert_true(value_over("3+floor(abs(2*x))", -1.4, 0.3).low == 3);
    assert_true(value_over("0.5<=x<=2", 0.5, 2).low == 1);
    assert_true(value_over("0.5<=x<=2", 3, 4).high == 0);
    const Interval straddling = value_over("0.5<=x<=2", 1, 3);
    assert_true(straddling.low == 0 && straddling.high == 1);
    assert_true(value_over("x<1 or x>=1", NAN, NAN).high == 0);
    assert_true(value_over("not x<1", NAN, NAN).low == 1);
}

static Outcome outcome_under(const char *option, const char *value, const char *name,
                             const char *operands, const char *results) {
    Job job = job_on_ideal_target("opencl");
    record_set_string(job.options, option, value);
    Operation operation = math_operation(&job, name);
    const Outcome outcome = math_verdict(&operation, operands, results).outcome;
    operation.class->release(&operation);
    job_free(&job);
    return outcome;
}

static void options_come_before_the_targets_own_contract(void **state) {
    (void)state;
    const char *three_steps = "0x1.5bf0aep+1"; /* 2.65 ULP above e */
    assert_int_equal(outcome_under("contract", "opencl", "math.exp.f32", "1", three_steps),
                     OUTCOME_GOOD);
    assert_int_equal(outcome_under("contract", "CUDA", "math.exp.f32", "1", three_steps),
                     OUTCOME_BAD);
    assert_int_equal(outcome_under("max-ulp", "2.6", "math.exp.f32", "1", three_steps),
                     OUTCOME_BAD);
    assert_int_equal(outcome_under("max-ulp", "1e6", "math.exp.f32", "1", "2.7"), OUTCOME_GOOD);
    assert_int_equal(outcome_under("contract", "cuda", "math.half_exp.f32", "1", "2.7"),
                     OUTCOME_BAD);

    write_file("mine.csv", "exp,f32,1,x>0\n");
    assert_int_equal(outcome_under("contract", "mine.csv", "math.exp.f32", "1", three_steps),
                     OUTCOME_BAD);
    assert_int_equal(outcome_under("contract", "mine.csv", "math.exp.f32", "-1", "0x1.78b568p-2"),
                     OUTCOME_GOOD);
    assert_int_equal(outcome_under("contract", "mine.csv", "math.sin.f32", "-0", "0"), OUTCOME_BAD);
}

static void the_embedded_profile_is_chosen_by_the_claim(void **state) {
    (void)state;
    Job job = job_on_ideal_target("opencl");
    json_object_set_new(json_object_get(job.target, "capabilities"), "embedded", json_true());
    static const char *const names[] = {"math.exp.f32", "math.log.f32.fast"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Operation operation = math_operation(&job, names[i]);
        assert_true(math_verdict(&operation, "3", "1").limit == 4);
        operation.class->release(&operation);
    }
    job_free(&job);
}

TEST_MAIN(TEST(every_shipped_row_is_cited_and_survives_a_spreadsheet),
          TEST(spellings_of_one_contract_agree), TEST(mistakes_get_file_line_and_cause),
          TEST(formulas_hold_over_intervals), TEST(options_come_before_the_targets_own_contract),
          TEST(the_embedded_profile_is_chosen_by_the_claim))
