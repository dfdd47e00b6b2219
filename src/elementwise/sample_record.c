#include "elementwise/sample_record.h"

#include "base/record.h"

#include <math.h>
#include <string.h>

json_t *item_record(const Operation *operation, const uint64_t *item, uint32_t width) {
    json_t *record = json_array();
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        Text lanes = {0};
        for (uint32_t lane = 0; lane < width; lane++) {
            const uint64_t bits = item[lane * operation->operand_count + k];
            text_printf(&lanes, "%s%s", lane == 0 ? "" : ",",
                        number_print(operation->operands[k], bits).text);
        }
        json_array_append_new(record, json_string(text_string(&lanes)));
        text_free(&lanes);
    }
    return record;
}

static const uint64_t *own_row(const Operation *operation, const Sample *sample) {
    return sample->operands + (size_t)sample->lane * operation->operand_count;
}

json_t *sample_record(const Operation *operation, const Sample *sample) {
    const Verdict *verdict = &sample->verdict;
    const NumberType type = operation->results[verdict->result];
    json_t *record =
        json_pack("{s:o}", "input", item_record(operation, own_row(operation, sample), 1));
    record_set_string(record, "got", number_print(type, sample->results[verdict->result]).text);
    record_set_string(record, "want", number_print(type, verdict->want[verdict->result]).text);
    if (isfinite(verdict->ulp)) {
        record_set_number(record, "ulp", verdict->ulp);
    }
    if (operation->result_count > 1) {
        record_set_count(record, "result", verdict->result);
        const char *part = verdict->result == 0 ? "the real part" : "the imaginary part";
        record_printf(record, "where", "result %u of %u", verdict->result + 1,
                      operation->result_count);
        if (operation->complex_parts) {
            record_set_string(record, "where", part);
        }
    }
    if (operation->width > 1) {
        record_set_count(record, "lane", sample->lane);
        json_object_set_new(record, "lanes",
                            item_record(operation, sample->operands, operation->width));
    }
    return record;
}

static void print_exact(Text *text, const Operation *operation, const uint64_t *row, uint32_t k) {
    enum { PRECISION = 128 };
    mpfr_t numbers[OPERANDS_MAX];
    mpfr_srcptr operands[OPERANDS_MAX] = {0};
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        mpfr_init2(numbers[i], PRECISION);
        mpfr_set_str(numbers[i], number_print(operation->operands[i], row[i]).text, 0, MPFR_RNDN);
        if (number_is_nan(operation->operands[i], row[i])) {
            mpfr_set_nan(numbers[i]);
        }
        operands[i] = numbers[i];
    }
    mpfr_t value;
    mpfr_init2(value, PRECISION);
    operation->class->exact(operation, k, value, operands);
    char digits[64];
    mpfr_snprintf(digits, sizeof digits, "%.25Rg", value);
    text_append(text, digits);
    mpfr_clear(value);
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        mpfr_clear(numbers[i]);
    }
}

json_t *value_record(const Operation *operation, const uint64_t *row, const uint64_t *results,
                     const Verdict *verdict) {
    static const char *const outcomes[] = {[OUTCOME_UNJUDGED] = "unjudged",
                                           [OUTCOME_GOOD] = "good",
                                           [OUTCOME_SUSPECT] = "suspect",
                                           [OUTCOME_BAD] = "bad"};
    Text got = {0};
    Text want = {0};
    Text exact = {0};
    for (uint32_t k = 0; k < operation->result_count; k++) {
        const NumberType type = operation->results[k];
        const char *separator = k == 0 ? "" : ", ";
        text_printf(&got, "%s%s", separator, number_print(type, results[k]).text);
        text_printf(&want, "%s%s", separator, number_print(type, verdict->want[k]).text);
        text_append(&exact, separator);
        if (operation->class->exact != NULL && number_is_float(type)) {
            print_exact(&exact, operation, row, k);
        } else {
            text_append(&exact, number_print_decimal(type, verdict->want[k]).text);
        }
    }
    json_t *record = json_pack("{s:o,s:s,s:s}", "input", item_record(operation, row, 1), "got",
                               text_string(&got), "outcome", outcomes[verdict->outcome]);
    if (verdict->outcome != OUTCOME_UNJUDGED) {
        record_set_string(record, "want", text_string(&want));
        record_set_string(record, "exact", text_string(&exact));
        record_set_number(record, "ulp", verdict->ulp);
    }
    text_free(&got);
    text_free(&want);
    text_free(&exact);
    return record;
}

void sample_describe(Text *text, const Operation *operation, const Sample *sample) {
    const uint32_t which = sample->verdict.result;
    const NumberType type = operation->results[which];
    text_printf(text, "%s(", operation->function);
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        text_printf(text, "%s%s", k == 0 ? "" : ", ",
                    number_print(operation->operands[k], own_row(operation, sample)[k]).text);
    }
    text_printf(text, ") = %s, want %s", number_print(type, sample->results[which]).text,
                number_print(type, sample->verdict.want[which]).text);
    if (operation->result_count > 1) {
        text_printf(text, " (result %u)", which + 1);
    }
}

/* Lanes may stand in brackets: "(1, 2)", "[1,2]", "{1,2}". */
static void split_lanes(const char *word, StringList *lanes) {
    const size_t length = strlen(word);
    const bool bracketed =
        length >= 2 && strchr("([{", word[0]) != NULL && strchr(")]}", word[length - 1]) != NULL;
    Text inner = {0};
    text_append_bytes(&inner, word + bracketed, length - (bracketed ? 2 : 0));
    list_split(lanes, text_string(&inner), ",");
    text_free(&inner);
}

static bool parse_operand(const Operation *operation, uint32_t k, const StringList *lanes,
                          uint64_t *item, Error *error) {
    if (lanes->count == 0 || lanes->count > operation->width) {
        return error_set(error, ERROR_USAGE, "operand %u has %zu lanes, and the case has %u%s",
                         k + 1, lanes->count, operation->width,
                         operation->width == 1 ? "; name a vector case, such as one with .v4" : "");
    }
    for (uint32_t lane = 0; lane < operation->width; lane++) {
        if (!number_parse(operation->operands[k], string_trim(lanes->items[lane % lanes->count]),
                          &item[lane * operation->operand_count + k], error)) {
            return error_prefix(error, "operand %u of %s", k + 1, operation->function);
        }
    }
    return true;
}

bool item_parse(const Operation *operation, const json_t *record, InputRows *rows, Error *error) {
    const size_t words = json_array_size(record);
    const uint32_t count = operation->operand_count;
    if (words != count && words != (size_t)count * operation->width) {
        return error_set(error, ERROR_USAGE, "%s takes %u operand%s, not %zu%s",
                         operation->mathematics, count, count == 1 ? "" : "s", words,
                         operation->width > 1 ? "; part an operand's lanes by commas" : "");
    }
    uint64_t item[LANES_MAX * OPERANDS_MAX];
    const size_t words_each = words / count; /* one, or a word for each lane */
    bool parsed = true;
    for (uint32_t k = 0; parsed && k < count; k++) {
        StringList lanes = {0};
        for (size_t i = 0; i < words_each; i++) {
            const char *word = json_string_value(json_array_get(record, k * words_each + i));
            split_lanes(word != NULL ? word : "", &lanes);
        }
        parsed = parse_operand(operation, k, &lanes, item, error);
        list_free(&lanes);
    }
    for (uint32_t lane = 0; parsed && lane < operation->width; lane++) {
        input_rows_add(rows, item + (size_t)lane * count);
    }
    return parsed;
}
