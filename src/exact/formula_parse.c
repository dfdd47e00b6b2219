/* From a formula's text to its terms, by recursive descent. Each function gives the index of the
 * term that it read, or FAILED. */

#include "exact/formula_words.h"

#include "base/memory.h"
#include "base/suggest.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FAILED = -1, LONGEST_WORD = 40 };

static const char *const variable_names[VARIABLE_COUNT] = {
    "x",     "y",   "z",     "max",      "n",       "eps",     "tiny",     "huge",
    "gross", "ftz", "flush", "embedded", "nearest", "inf_nan", "opencl_c", "literal",
};

typedef struct {
    const char *text;
    const char *at;
    const int *arguments; /* in a definition: what x, y and z stand for */
    uint32_t depth;
    bool reference;
    Formula *formula;
    Error *error;
} Parser;

static int parse_choice(Parser *parser);
static int parse_power(Parser *parser);
static int parse_comparisons(Parser *parser);

static int refuse(const Parser *parser, const char *wanted) {
    if (*parser->at == '\0') {
        error_set(parser->error, ERROR_USAGE, "'%.80s' ends where %s should be", parser->text,
                  wanted);
    } else {
        error_set(parser->error, ERROR_USAGE, "'%.80s' has '%.20s' where %s should be",
                  parser->text, parser->at, wanted);
    }
    return FAILED;
}

static int refuse_size(const Parser *parser, int most, const char *what) {
    error_set(parser->error, ERROR_USAGE, "a formula has at most %d %s", most, what);
    return FAILED;
}

static bool same_term(const Term *left, const Term *right) {
    return left->kind == right->kind && left->number == right->number &&
           memcmp(left->operands, right->operands, sizeof left->operands) == 0;
}

/* Takes the term's digits. */
static int add_term(Parser *parser, Term term) {
    Formula *formula = parser->formula;
    uint32_t index = 0;
    while (index < formula->count && !(same_term(&formula->terms[index], &term) &&
                                       g_strcmp0(formula->terms[index].digits, term.digits) == 0)) {
        index++;
    }
    if (index == formula->count && index < FORMULA_MOST_TERMS) {
        formula->terms = memory_resize(formula->terms, ++formula->count, sizeof term);
        formula->terms[index] = term;
        return (int)index;
    }
    free(term.digits);
    return index < formula->count ? (int)index : refuse_size(parser, FORMULA_MOST_TERMS, "terms");
}

static int apply(Parser *parser, TermKind kind, int a, int b, int c) {
    return a == FAILED || b == FAILED || c == FAILED
               ? FAILED
               : add_term(parser,
                          (Term){.kind = kind, .operands = {(uint8_t)a, (uint8_t)b, (uint8_t)c}});
}

static int add_number(Parser *parser, double number, const char *digits, size_t length) {
    return add_term(parser, (Term){.kind = TERM_NUMBER,
                                   .number = number,
                                   .digits = string_printf("%.*s", (int)length, digits)});
}

/* `a ? b : c`, where a branch that is a plain truth is given as "0" or "1". */
static int choose_truth(Parser *parser, int condition, const char *if_true, const char *if_false,
                        int other) {
    if (condition == FAILED || other == FAILED) {
        return FAILED;
    }
    const int b = if_true != NULL ? add_number(parser, *if_true - '0', if_true, 1) : other;
    const int c = if_false != NULL ? add_number(parser, *if_false - '0', if_false, 1) : other;
    return apply(parser, TERM_CHOOSE, condition, b, c);
}

static int negation(Parser *parser, int a) {
    return choose_truth(parser, a, "0", "1", 0);
}

static int conjunction(Parser *parser, int a, int b) {
    return choose_truth(parser, a, NULL, "0", choose_truth(parser, b, "1", "0", 0));
}

static int disjunction(Parser *parser, int a, int b) {
    return choose_truth(parser, a, "1", NULL, choose_truth(parser, b, "1", "0", 0));
}

static bool in_word(char letter) {
    return g_ascii_isalnum(letter) || letter == '_';
}

static void skip_spaces(Parser *parser) {
    static const char no_break_space[] = "\u00a0";
    while (g_ascii_isspace(*parser->at) || string_starts_with(parser->at, no_break_space)) {
        parser->at = g_utf8_next_char(parser->at);
    }
}

static bool take(Parser *parser, const char *symbol) {
    skip_spaces(parser);
    const size_t length = strlen(symbol);
    if (g_ascii_strncasecmp(parser->at, symbol, length) != 0 ||
        (in_word(*symbol) && in_word(parser->at[length]))) {
        return false;
    }
    parser->at += length;
    return true;
}

static bool take_minus(Parser *parser) {
    return take(parser, "-") || take(parser, "\u2212");
}

/* Every way to nest passes through here. A definition's own depth is not the user's. */
static int nested(Parser *parser, int (*parse)(Parser *)) {
    if (parser->depth == FORMULA_MOST_DEPTH) {
        return refuse_size(parser, FORMULA_MOST_DEPTH, "levels of nesting");
    }
    parser->depth++;
    const int term = parse(parser);
    parser->depth--;
    return term;
}

static Variable variable_count(const Parser *parser) {
    return parser->reference ? VARIABLE_Z + 1 : VARIABLE_COUNT;
}

static int refuse_word(const Parser *parser, const char *typed) {
    StringList words = {0};
    for (Variable variable = 0; variable < variable_count(parser); variable++) {
        list_add(&words, variable_names[variable]);
    }
    list_add(&words, "inf");
    for (const FormulaWord *word = formula_words; word->name != NULL; word++) {
        if (parser->reference || word->in_contracts) {
            list_add(&words, word->name);
        }
    }
    suggest_unknown(parser->error, "word", typed, &words);
    list_free(&words);
    return FAILED;
}

static int parse_call(Parser *parser, const FormulaWord *word) {
    int arguments[3] = {0};
    for (uint32_t i = 0; i < word->operand_count; i++) {
        if (!take(parser, i == 0 ? "(" : ",")) {
            return refuse(parser, i == 0 ? "'('" : "',' and another operand");
        }
        arguments[i] = nested(parser, parse_choice);
        if (arguments[i] == FAILED) {
            return FAILED;
        }
    }
    if (word->operand_count > 0 && !take(parser, ")")) {
        return refuse(parser, "')'");
    }
    if (word->definition == NULL) {
        return apply(parser, word->kind, arguments[0], arguments[1], arguments[2]);
    }
    Parser inner = *parser;
    inner.text = inner.at = word->definition;
    inner.arguments = arguments;
    inner.depth = 0;
    return parse_choice(&inner);
}

/* A word may be qualified: np.exp, std::exp. */
static size_t word_length(const char *at) {
    size_t length = 0;
    while (length < LONGEST_WORD) {
        const size_t joint = at[length] == '.' ? 1 : string_starts_with(at + length, "::") ? 2 : 0;
        if (!in_word(at[length + joint])) {
            break;
        }
        length += joint + 1;
    }
    return length;
}

static int parse_word(Parser *parser) {
    const size_t length = word_length(parser->at);
    char typed[LONGEST_WORD + 3] = {0};
    for (size_t i = 0; i < length; i++) {
        typed[i] = g_ascii_tolower(parser->at[i]);
    }
    for (Variable variable = 0; variable < variable_count(parser); variable++) {
        if (string_equal(typed, variable_names[variable])) {
            parser->at += length;
            return parser->arguments != NULL ? parser->arguments[variable]
                                             : apply(parser, TERM_VARIABLE, (int)variable, 0, 0);
        }
    }
    const FormulaWord *word = formula_word_named(typed);
    if (word == NULL || !(parser->reference || word->in_contracts)) {
        return refuse_word(parser, typed);
    }
    parser->at += length;
    return parse_call(parser, word);
}

static int parse_number(Parser *parser) {
    const char *digits = parser->at;
    char *end = NULL;
    const double number = g_ascii_strtod(digits, &end);
    if (end == digits) {
        return refuse(parser, parser->reference ? "a number, a word or '('" : "a number");
    }
    /* C's suffix does not round the number: a reference is mathematics. */
    parser->at = end + (parser->reference && g_ascii_tolower(*end) == 'f' && !in_word(end[1]));
    return add_number(parser, number, digits, (size_t)(end - digits));
}

static int parse_operand(Parser *parser) {
    if (take_minus(parser)) {
        return apply(parser, TERM_NEGATE, nested(parser, parse_power), 0, 0);
    }
    if (take(parser, "+")) {
        return nested(parser, parse_power);
    }
    if (take(parser, "not") || take(parser, "!")) {
        return negation(parser, nested(parser, parse_comparisons));
    }
    if (take(parser, "inf") || take(parser, "infinity")) {
        return add_number(parser, INFINITY, "inf", 3);
    }
    if (take(parser, "\u03c0")) {
        return apply(parser, TERM_PI, 0, 0, 0);
    }
    if (take(parser, "(")) {
        const int inner = nested(parser, parse_choice);
        return inner == FAILED || take(parser, ")") ? inner : refuse(parser, "')'");
    }
    return g_ascii_isalpha(*parser->at) || *parser->at == '_' ? parse_word(parser)
                                                              : parse_number(parser);
}

static int parse_power(Parser *parser) {
    const int base = parse_operand(parser);
    return base != FAILED && (take(parser, "^") || take(parser, "**"))
               ? apply(parser, TERM_POWER, base, nested(parser, parse_power), 0)
               : base;
}

static int parse_product(Parser *parser) {
    int term = parse_power(parser);
    while (term != FAILED) {
        const bool times = take(parser, "*") || take(parser, "\u00b7") || take(parser, "\u00d7");
        if (!times && !take(parser, "/")) {
            break;
        }
        term = apply(parser, times ? TERM_MULTIPLY : TERM_DIVIDE, term, parse_power(parser), 0);
    }
    return term;
}

static int parse_sum(Parser *parser) {
    int term = parse_product(parser);
    while (term != FAILED) {
        const bool plus = take(parser, "+");
        if (!plus && !take_minus(parser)) {
            break;
        }
        term = apply(parser, plus ? TERM_ADD : TERM_SUBTRACT, term, parse_product(parser), 0);
    }
    return term;
}

/* a < b < c is a < b and b < c. */
static int parse_comparisons(Parser *parser) {
    static const struct {
        const char *symbol;
        TermKind kind;
    } comparisons[] = {{"<=", TERM_AT_MOST}, {">=", TERM_AT_MOST}, {"<", TERM_LESS},
                       {">", TERM_LESS},     {"==", TERM_EQUAL},   {"=", TERM_EQUAL},
                       {"!=", TERM_EQUAL}};
    int left = parse_sum(parser);
    int whole = left;
    for (bool first = true; whole != FAILED; first = false) {
        size_t i = 0;
        while (i < COUNT_OF(comparisons) && !take(parser, comparisons[i].symbol)) {
            i++;
        }
        if (i == COUNT_OF(comparisons)) {
            break;
        }
        const int right = parse_sum(parser);
        const bool swap = *comparisons[i].symbol == '>';
        int truth = apply(parser, comparisons[i].kind, swap ? right : left, swap ? left : right, 0);
        truth = *comparisons[i].symbol == '!' ? negation(parser, truth) : truth;
        whole = first ? truth : conjunction(parser, whole, truth);
        left = right;
    }
    return whole;
}

static int parse_and(Parser *parser) {
    int term = parse_comparisons(parser);
    while (term != FAILED && (take(parser, "and") || take(parser, "&&"))) {
        term = conjunction(parser, term, parse_comparisons(parser));
    }
    return term;
}

static int parse_or(Parser *parser) {
    int term = parse_and(parser);
    while (term != FAILED && (take(parser, "or") || take(parser, "||"))) {
        term = disjunction(parser, term, parse_and(parser));
    }
    return term;
}

/* C's `c ? a : b`, or Python's `a if c else b`. */
static int parse_choice(Parser *parser) {
    const int first = parse_or(parser);
    const bool like_c = first != FAILED && take(parser, "?");
    if (!like_c && (first == FAILED || !take(parser, "if"))) {
        return first;
    }
    const int second = nested(parser, parse_choice);
    if (second == FAILED || !take(parser, like_c ? ":" : "else")) {
        return second == FAILED ? FAILED : refuse(parser, like_c ? "':'" : "'else'");
    }
    return apply(parser, TERM_CHOOSE, like_c ? first : second, like_c ? second : first,
                 nested(parser, parse_choice));
}

static bool parse_whole(Parser *parser) {
    *parser->formula = (Formula){0};
    if (strlen(parser->text) > FORMULA_MOST_CHARACTERS) {
        refuse_size(parser, FORMULA_MOST_CHARACTERS, "characters");
        return false;
    }
    int whole = parse_choice(parser);
    if (whole != FAILED && *parser->at != '\0') {
        whole = refuse(parser, "an operator");
    }
    if (whole == FAILED) {
        formula_free(parser->formula);
    }
    return whole != FAILED;
}

bool formula_parse(const char *text, Formula *formula, Error *error) {
    return parse_whole(&(Parser){.text = text, .at = text, .formula = formula, .error = error});
}

/* Adds the text around the place, and a mark under it. */
static void point_at(const char *text, const char *place, Error *error) {
    enum { REACH = 60 };
    const long column = g_utf8_pointer_to_offset(text, place);
    const long first = MAX(column - REACH, 0);
    char *excerpt = g_utf8_substring(text, first, MIN(column + REACH, g_utf8_strlen(text, -1)));
    for (char *letter = excerpt; *letter != '\0'; letter++) {
        *letter = g_ascii_iscntrl(*letter) ? (char)' ' : *letter;
    }
    const Error cause = *error;
    error_set(error, ERROR_USAGE, "column %ld: %s\n  %s\n  %*s^", column + 1, cause.message,
              excerpt, (int)(column - first), "");
    g_free(excerpt);
}

bool formula_parse_reference(const char *text, Formula *formula, Error *error) {
    char *valid = g_utf8_make_valid(text, -1);
    Parser parser = {valid, valid, .reference = true, .formula = formula, .error = error};
    const bool parsed = parse_whole(&parser);
    if (!parsed && strlen(valid) <= FORMULA_MOST_CHARACTERS) {
        point_at(valid, parser.at, error);
    }
    g_free(valid);
    return parsed;
}

void formula_free(Formula *formula) {
    for (uint32_t i = 0; i < formula->count; i++) {
        free(formula->terms[i].digits);
    }
    free(formula->terms);
    *formula = (Formula){0};
}

bool formula_equal(const Formula *left, const Formula *right) {
    bool equal = left->count == right->count;
    for (uint32_t i = 0; equal && i < left->count; i++) {
        equal = same_term(&left->terms[i], &right->terms[i]);
    }
    return equal;
}
