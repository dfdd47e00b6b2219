#ifndef ASSAY_EXACT_FORMULA_WORDS_H
#define ASSAY_EXACT_FORMULA_WORDS_H

/* The functions and constants that a formula may name. */

#include "exact/formula.h"

typedef struct {
    const char *name;
    uint32_t operand_count; /* a constant has none, and takes no brackets */
    const char *definition; /* a formula in which x, y and z are the operands; or NULL */
    TermKind kind;          /* where there is no definition */
    bool in_contracts;
} FormulaWord;

extern const FormulaWord formula_words[]; /* ends with a NULL name */

/* Takes lower case, and a language's spelling too: __expf, np.exp, m_pi_f. NULL if there is none.
 */
const FormulaWord *formula_word_named(const char *name);

#endif
