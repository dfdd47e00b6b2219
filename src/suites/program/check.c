#include "suites/program/check.h"

#include "base/memory.h"
#include "base/record.h"
#include "suites/program/builtins.h"
#include "suites/program/edits.h"

#include <stdlib.h>
#include <string.h>

static bool bind_real(NumberType type, const json_t *target, BoundProgram *bound, Error *error) {
    if (bound->build.fast) {
        return error_set(error, ERROR_UNSUPPORTED,
                         "fast math leaves a float program's results open");
    }
    if (bound->build.flush || !target_float_has(target, type, FLOAT_SUBNORMALS)) {
        bound->freedoms.flushed |= type_set_of(type);
    }
    return target_needs_type(target, type, error) &&
           ((target_float_has(target, type, FLOAT_INF_NAN) &&
             target_float_has(target, type, FLOAT_ROUND_TO_NEAREST)) ||
            target_lacks("infinities, NaNs or rounding to nearest", error));
}

bool program_bind(const char *name, const Job *job, const json_t *edits, BoundProgram *bound,
                  Error *error) {
    *bound = (BoundProgram){0};
    if (!program_case_parse(name, &bound->test, error) ||
        !program_case_build(&bound->test, job->target, &bound->build, error)) {
        return false;
    }
    bound->tree = program_case_draw(&bound->test, job->seed);
    bool ok = edits_replay(&bound->tree, edits, error);
    const TypeSet types = tree_types(&bound->tree);
    for (NumberType type = TYPE_F32; ok && type <= TYPE_F64; type++) {
        ok = (types & type_set_of(type)) == 0 || bind_real(type, job->target, bound, error);
    }
    const uint32_t size = tree_group_size(&bound->tree, job->target);
    return ok &&
           (size <= target_limit(job->target, LIMIT_GROUP_SIZE) || !bound->tree.needs_groups ||
            target_lacks("work-groups of this program's size", error));
}

const Citation *program_citation(const Tree *tree, Dialect dialect) {
    static const char *const sources[][2] = {
        [DIALECT_OPENCL] = {"@opencl-c/operators", "@opencl-c/synchronization"},
        [DIALECT_CUDA] = {"@cuda-guide/language", "@cuda-guide/synchronization"},
        [DIALECT_HIP] = {"@c/expressions", "@hip/synchronization"},
        [DIALECT_SYCL] = {"@sycl/language", "@sycl/group-functions"},
        [DIALECT_HOST] = {"@c/expressions", "@c/expressions"},
    };
    ASSERT_EVERY_DIALECT(sources);
    return cite(sources[dialect][tree_has(tree, tree->body, OP_BARRIER)]);
}

bool expected_make(Expected *expected, const Tree *tree, Freedoms freedoms, uint64_t most_work) {
    *expected = (Expected){{{freedoms, most_work}, {freedoms, most_work}}};
    expected->evaluations[1].freedoms.other_choice = true;
    return evaluate(tree, &expected->evaluations[0]);
}

void expected_free(Expected *expected, const Tree *tree) {
    evaluation_free(tree, &expected->evaluations[0]);
    evaluation_free(tree, &expected->evaluations[1]);
}

uint32_t expected_at(Expected *expected, const Tree *tree, VariableId output, uint32_t index,
                     uint64_t legal[2]) {
    const Value *first = &expected->evaluations[0].outputs[output][index];
    legal[0] = legal[1] = first->bits;
    if (first->doubt != DOUBT_EITHER) {
        return first->doubt == DOUBT_NONE;
    }
    Evaluation *other = &expected->evaluations[1];
    if (other->outputs == NULL) {
        evaluate(tree, other);
    }
    legal[1] = other->outputs[output][index].bits;
    return other->undefined != NULL || other->outputs[output][index].doubt == DOUBT_OPEN ? 0 : 2;
}

static bool same_value(NumberType type, uint64_t got, uint64_t want) {
    return got == want || (number_is_nan(type, got) && number_is_nan(type, want));
}

Mismatch program_check(const Tree *tree, Expected *expected, const Outputs *outputs) {
    Mismatch found = {.stray = outputs->stray};
    VariableId *arrays = tree_variables(tree, STORAGE_OUTPUT);
    for (size_t k = 0; arrays[k] != 0; k++) {
        const Variable *array = &tree->variables[arrays[k]];
        for (uint32_t i = 0, count = variable_elements(tree, array); i < count; i++) {
            const uint64_t got = outputs->values[k][i];
            uint64_t legal[2];
            if (expected_at(expected, tree, arrays[k], i, legal) == 0) {
                continue;
            }
            found.judged++;
            if (same_value(array->type, got, legal[0]) || same_value(array->type, got, legal[1])) {
                continue;
            }
            const bool only_sign =
                number_is_float(array->type) && number_is_zero(array->type, got | legal[0]);
            if (found.wrong++ == 0 || (!only_sign && string_equal(found.kind, "zero-sign"))) {
                found = (Mismatch){only_sign ? "zero-sign" : "wrong-value",
                                   found.judged,
                                   found.wrong,
                                   arrays[k],
                                   i,
                                   i / array->length,
                                   got,
                                   legal[0],
                                   found.stray};
            }
        }
    }
    free(arrays);
    found.kind = found.stray.array != NULL ? "overrun" : found.kind;
    return found;
}

void mismatch_describe(const Mismatch *mismatch, const Tree *tree, json_t *result) {
    if (mismatch->wrong == 0) {
        return;
    }
    const NumberType type = tree->variables[mismatch->output].type;
    json_t *worst =
        json_pack("{s:[],s:s,s:s}", "input", "got", number_print(type, mismatch->got).text, "want",
                  number_print(type, mismatch->want).text);
    VariableId *inputs = tree_variables(tree, STORAGE_INPUT);
    for (const VariableId *id = inputs; *id != 0; id++) {
        const Variable *input = &tree->variables[*id];
        const size_t index = input->per_item ? (size_t)mismatch->item * input->length : 0;
        record_append(worst, "input", "%s", number_print(input->type, input->values[index]).text);
    }
    VariableName *names = print_names(tree);
    record_printf(worst, "where", "%s[%u]", names[mismatch->output].text, mismatch->index);
    json_object_set_new(result, "worst", worst);
    free(names);
    free(inputs);
}

static int compare_words(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* An integer's sign is left out: a cast away, one fault has both. */
static void add_words(const Tree *tree, NodeId id, StringList *words) {
    static const char *const storages[STORAGE_OUTPUT + 1] = {[STORAGE_ARRAY] = "array",
                                                             [STORAGE_STRUCT] = "struct",
                                                             [STORAGE_VECTOR] = "vector",
                                                             [STORAGE_LOCAL] = "local"};
    const Node *node = &tree->nodes[id];
    const NumberType from = tree->nodes[node->child].type;
    const bool converts =
        node->op == OP_CAST && (number_is_float(from) || number_is_float(node->type));
    const char *name = node->op == OP_BUILTIN                   ? builtins[node->value].name
                       : node->op >= OP_LT && node->op <= OP_NE ? "compare"
                       : converts                               ? "convert"
                                                                : op_traits[node->op].name;
    const NumberType type =
        op_is_test(node->op) || (converts && number_is_float(from)) ? from : node->type;
    if (name != NULL &&
        (op_is_statement(node->op) || node->op == OP_BOTH || node->op == OP_EITHER)) {
        list_add(words, name);
    } else if (name != NULL) {
        list_addf(words, "%s.%s%u", name, number_is_float(type) ? "f" : "",
                  number_formats[type].bits);
    }
    if (storages[tree->variables[node->variable].storage] != NULL) {
        list_add(words, storages[tree->variables[node->variable].storage]);
    }
    /* How an index is made, or a loop counted, is seldom the fault. */
    const bool is_loop = node->op == OP_FOR || node->op == OP_DO;
    FOR_CHILDREN(child, tree, id) {
        if (node->op != OP_ELEMENT && (!is_loop || tree->nodes[child].op == OP_BLOCK)) {
            add_words(tree, child, words);
        }
    }
    if (node->op == OP_CALL) {
        add_words(tree, (NodeId)node->value, words);
    }
}

char *tree_shape(const Tree *tree) {
    StringList words = {0};
    add_words(tree, tree->body, &words);
    if (words.count == 0) {
        return string_copy("cast");
    }
    qsort((void *)words.items, words.count, sizeof *words.items, compare_words);
    Text shape = {0};
    for (size_t i = 0; i < words.count; i++) {
        if (i == 0 || !string_equal(words.items[i], words.items[i - 1])) {
            text_printf(&shape, "%s%s", i > 0 ? " " : "", words.items[i]);
        }
    }
    list_free(&words);
    return text_release(&shape);
}
