/* The generator's programs are defined, and a name keeps its program. */

#include "suites/program/check.h"
#include "suites/program/name.h"
#include "support/fake_device.h"
#include "support/support.h"

#include <inttypes.h>
#include <string.h>

static void no_program_has_undefined_behaviour(void **state) {
    (void)state;
    const char *asked = getenv("ASSAY_PROGRAMS");
    const uint64_t count = asked != NULL ? strtoull(asked, NULL, 10) : 150;
    for (Family family = 0; family < FAMILY_COUNT; family++) {
        for (uint64_t number = 0; number < count; number++) {
            Tree tree = program_case_draw(&(ProgramCase){family, number}, number % 3);
            Expected expected;
            if (!expected_make(&expected, &tree, (Freedoms){0}, 0)) {
                fail_msg("program.%s.%" PRIu64 " has %s", family_names[family], number,
                         expected.evaluations[0].undefined);
            }
            expected_free(&expected, &tree);
            tree_free(&tree);
        }
    }
}

/* A generator that draws other programs needs a new family name. */
static void a_name_keeps_its_program(void **state) {
    (void)state;
    static const uint64_t released[FAMILY_COUNT] = {0x58ed65d4933bfd7d, 0xfe0a666d125cc3a9,
                                                    0x905212bc69b02dd1, 0x9bbbff3b04600740};
    for (Family family = 0; family < FAMILY_COUNT; family++) {
        uint64_t hash = 0;
        for (uint64_t number = 0; number < 200; number++) {
            Tree tree = program_case_draw(&(ProgramCase){family, number}, 0);
            NodeId *nodes = tree_reachable(&tree);
            for (const NodeId *id = nodes; *id != 0; id++) {
                const Node *node = &tree.nodes[*id];
                hash = random_mix(hash + node->value) + node->op + UINT64_C(256) * node->type;
            }
            for (VariableId id = 0; id < tree.variable_count; id++) {
                const uint64_t *values = tree.variables[id].values;
                hash = random_mix(hash + (values != NULL ? values[0] : 0));
            }
            free(nodes);
            tree_free(&tree);
        }
        assert_int_equal(hash, released[family]);
    }
}

/* An optimiser treats a function by what all of its callers pass, and a shrunk kernel must fail
 * alone. */
static void kernels_of_one_compile_share_no_function(void **state) {
    (void)state;
    Job job = {.target = fake_target("cuda")};
    Tree tree = program_case_draw(&(ProgramCase){FAMILY_INT, 131069}, 0);
    Text source = {0};
    print_kernels(&source, (const Tree *[]){&tree, &tree}, 2, &(Printing){.job = &job});
    const char *second = strstr(source.data, "program1(");
    assert_contains(second, " = ctz_i16_1(");
    assert_null(strstr(second, "ctz_i16("));
    text_free(&source);
    tree_free(&tree);
    job_free(&job);
}

static Value f32_product(Value left, Value right) {
    Value product;
    const Application application = {&(Node){OP_MUL, TYPE_F32}, .from = TYPE_F32,
                                     .operand_count = 2, .operands = {&left, &right}};
    assert_true(arithmetic_apply(&application, (Active){&(uint32_t){0}, 1}, &product));
    return product;
}

static Doubt doubt_of_half_square(double x) {
    const Value value = {number_from_double(TYPE_F32, x)};
    return f32_product(f32_product(value, value), (Value){number_from_double(TYPE_F32, 0.5)}).doubt;
}

/* NVIDIA's assembler makes one instruction of a product and its halving. */
static void a_scaled_product_is_judged_unless_it_left_the_range(void **state) {
    (void)state;
    assert_int_equal(doubt_of_half_square(0.1), DOUBT_NONE);
    assert_int_equal(doubt_of_half_square(0), DOUBT_NONE);
    assert_int_equal(doubt_of_half_square(0x1p64), DOUBT_OPEN);
    assert_int_equal(doubt_of_half_square(0x1.001p-70), DOUBT_OPEN);
}

TEST_MAIN(TEST(kernels_of_one_compile_share_no_function), TEST(no_program_has_undefined_behaviour),
          TEST(a_name_keeps_its_program), TEST(a_scaled_product_is_judged_unless_it_left_the_range))
