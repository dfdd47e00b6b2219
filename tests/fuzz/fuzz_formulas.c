#include "fuzz.h"

#include "exact/formula.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    char *text = strndup((const char *)bytes, count);
    Error error = {0};
    Formula formula = {0};
    if (formula_parse_reference(text, &formula, &error)) {
        assert(formula.count > 0 && formula.count <= FORMULA_MOST_TERMS);
        for (uint32_t i = 0; i < formula.count; i++) {
            for (uint32_t k = 0; k < term_operand_count(formula.terms[i].kind); k++) {
                assert(formula.terms[i].operands[k] < i);
            }
        }
        formula_free(&formula);
    } else {
        assert(error.kind == ERROR_USAGE);
    }
    free(text);
    return 0;
}
