#include "suites/math/contract.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "base/table.h"

#include <ctype.h>
#include <fnmatch.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMN_FUNCTION, COLUMN_TYPE, COLUMN_LIMIT, COLUMN_WHERE, COLUMN_BASIS, COLUMN_SOURCE };
enum { MOST_ROWS = 4096 };

#define FOLDER "contracts/"
#define ENDING ".tsv"

static const TableFormat contract_format = {
    .columns = "function|functions|name type|types limit|bound|ulp|max_ulp|max-ulp "
               "where|condition basis source|citation",
    .required = 3,
};

typedef struct {
    Contract *contract;
    const StringList *functions;
} Reading;

/* In lower case, with single spaces between words. */
static char *plain_copy(const char *field) {
    Text plain = {0};
    for (const char *at = field; *at != '\0'; at++) {
        const char letter = (char)(isspace((unsigned char)*at) ? ' ' : tolower((unsigned char)*at));
        if (letter != ' ' || !string_ends_with(text_string(&plain), " ")) {
            text_append_bytes(&plain, &letter, 1);
        }
    }
    char *copy = string_copy(text_string(&plain));
    text_free(&plain);
    return copy;
}

static bool matches_any(const char *pattern, const StringList *names) {
    for (size_t i = 0; i < names->count; i++) {
        if (fnmatch(pattern, names->items[i], 0) == 0) {
            return true;
        }
    }
    return false;
}

static bool parse_functions(const char *field, const StringList *known, Clause *clause,
                            Error *error) {
    list_split(&clause->functions, field, " ");
    for (size_t i = 0; i < clause->functions.count; i++) {
        if (!matches_any(clause->functions.items[i], known)) {
            return suggest_unknown(error, "function", clause->functions.items[i], known);
        }
    }
    return true;
}

static bool parse_types(const char *field, Clause *clause, Error *error) {
    StringList words = {0};
    list_split(&words, field, " ");
    bool parsed = true;
    for (size_t i = 0; parsed && i < words.count; i++) {
        const char *word = words.items[i];
        const NumberType type = string_equal(word, "half")     ? TYPE_F16
                                : string_equal(word, "float")  ? TYPE_F32
                                : string_equal(word, "double") ? TYPE_F64
                                                               : number_type_from_name(word);
        clause->types |= type == TYPE_COUNT ? UINT32_MAX : UINT32_C(1) << type;
        parsed = type != TYPE_COUNT || string_equal(word, "*") ||
                 suggest_unknown_among(error, "type", word, "f16 bf16 f32 f64 i32 i64 *");
    }
    list_free(&words);
    return parsed;
}

/* Cuts the unit off the end of a term. */
static Unit take_unit(char *term) {
    static const struct {
        const char *word;
        Unit unit;
    } units[] = {{"ulp", UNIT_ULP},     {"ulps", UNIT_ULP},          {"step", UNIT_STEPS},
                 {"steps", UNIT_STEPS}, {"absolute", UNIT_ABSOLUTE}, {"relative", UNIT_RELATIVE}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (string_ends_with(term, units[i].word)) {
            term[strlen(term) - strlen(units[i].word)] = '\0';
            return units[i].unit;
        }
    }
    return UNIT_ULP;
}

static bool parse_amount(const char *amount, Formula *formula, Error *error) {
    if (strchr(amount, ',') != NULL) {
        double number = 0;
        if (!table_number(amount, "limit", &number, error)) {
            return false;
        }
        char *pointed = string_printf("%a", number);
        const bool parsed = formula_parse(pointed, formula, error);
        free(pointed);
        return parsed;
    }
    if (!formula_parse(amount, formula, error)) {
        return error_prefix(error, "a limit is a number with an optional unit (ulp, steps, "
                                   "absolute, relative), or exact, any or undefined: ");
    }
    Variables ones;
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        ones.of[i] = interval_of(1);
    }
    return formula_reads_operands(formula) || formula_value(formula, &ones).low >= 0 ||
           error_set(error, ERROR_USAGE, "the limit '%.80s' is negative", amount);
}

static bool parse_term(char *term, Clause *clause, Text *promise, Error *error) {
    static const char *const unit_names[UNIT_COUNT] = {
        "ULP", "ULP from the correctly rounded result", "absolute", "relative"};
    if (string_equal(term, "exact") || string_equal(term, "correctly rounded")) {
        clause->exact = true;
        text_append(promise, string_equal(term, "exact") ? "exact result" : term);
        return true;
    }
    if (string_equal(term, "unfused")) {
        clause->unfused = true;
        text_append(promise, "rounded after the product too");
        return true;
    }
    const Unit unit = take_unit(term);
    const Unit rival = unit == UNIT_ULP ? UNIT_STEPS : unit == UNIT_STEPS ? UNIT_ULP : unit;
    if (clause->has[unit] || clause->has[rival]) {
        return error_set(error, ERROR_USAGE,
                         "the limit has two terms of one kind; keep the larger");
    }
    clause->has[unit] = true;
    term = string_trim(term);
    text_printf(promise, "%s%s %s", promise->length == 0 ? "limit " : "", term, unit_names[unit]);
    return parse_amount(term, &clause->terms[unit], error);
}

static bool parse_bound(char *limit, Clause *clause, Text *promise, Error *error) {
    static const char between[] = " or ";
    for (char *rest = strstr(limit, between); rest != NULL; rest = strstr(limit, between)) {
        *rest = '\0';
        if (!parse_term(limit, clause, promise, error)) {
            return false;
        }
        text_append(promise, between);
        limit = rest + strlen(between);
    }
    return parse_term(limit, clause, promise, error);
}

static bool parse_limit(char *limit, Clause *clause, Text *promise, Error *error) {
    static const struct {
        const char *words;
        ClauseKind kind;
        Edges edges;
    } keywords[] = {
        {"any", CLAUSE_ANY, EDGES_NONE},           {"undefined", CLAUSE_UNDEFINED, EDGES_NONE},
        {"flush", CLAUSE_FLUSH, EDGES_NONE},       {"edges none", CLAUSE_EDGES, EDGES_NONE},
        {"edges c", CLAUSE_EDGES, EDGES_C},        {"edges opencl", CLAUSE_EDGES, EDGES_OPENCL},
        {"edges cuda", CLAUSE_EDGES, EDGES_CUDA},  {"advice", CLAUSE_ADVICE, EDGES_NONE},
        {"declared", CLAUSE_DECLARED, EDGES_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (string_equal(limit, keywords[i].words)) {
            clause->kind = keywords[i].kind;
            clause->edges = keywords[i].edges;
            text_append(promise, clause->kind != CLAUSE_EDGES ? "exact result"
                                 : clause->advisory
                                     ? "the usual special value, which is not promised"
                                     : "prescribed result");
            return true;
        }
    }
    if (string_starts_with(limit, "edges")) {
        return suggest_unknown_among(error, "set of edges", string_trim(limit + strlen("edges")),
                                     "none c opencl cuda");
    }
    return parse_bound(limit, clause, promise, error);
}

static bool parse_basis(const char *field, Clause *clause, Error *error) {
    clause->advisory = string_equal(field, "advisory");
    return clause->advisory || *field == '\0' || basis_from_name(field, &clause->citation.basis) ||
           suggest_unknown_among(error, "basis", field, "specified published derived advisory");
}

static void list_built_in(StringList *names) {
    for (const EmbeddedFile *file = embedded_files; file->path != NULL; file++) {
        if (string_starts_with(file->path, FOLDER) && string_ends_with(file->path, ENDING)) {
            const char *name = file->path + strlen(FOLDER);
            list_addf(names, "%.*s", (int)(strlen(name) - strlen(ENDING)), name);
        }
    }
}

static bool refuse_name(const char *name, Error *error) {
    StringList names = {0};
    list_built_in(&names);
    suggest_unknown(error, "contract", name, &names);
    list_free(&names);
    return false;
}

static bool parse_include(const char *name, const Reading *reading, Clause *clause, Error *error) {
    clause->kind = CLAUSE_INCLUDE;
    if (formula_reads_operands(&clause->where)) {
        return error_set(error, ERROR_USAGE, "an include cannot depend on the operands");
    }
    if (!contract_is_built_in(name)) {
        return refuse_name(name, error);
    }
    clause->included = contract_load(name, reading->functions, error);
    return clause->included != NULL;
}

static bool same_subject(const Clause *left, const Clause *right) {
    const bool left_limits = left->kind <= CLAUSE_UNDEFINED;
    return left->advisory == right->advisory &&
           (left_limits ? right->kind <= CLAUSE_UNDEFINED : left->kind == right->kind);
}

/* The first row that fits decides, so a function named in a row that can never be reached is a
 * mistake: two limits for one thing, or a narrow row after a wide one. */
static bool check_reachable(const Contract *contract, const Clause *clause, Error *error) {
    for (const Clause *earlier = contract->clauses; earlier < clause; earlier++) {
        if (earlier->kind == CLAUSE_INCLUDE || !same_subject(earlier, clause) ||
            (clause->types & ~earlier->types) != 0 ||
            (earlier->where.count != 0 && !formula_equal(&earlier->where, &clause->where)) ||
            string_equal(earlier->promise, clause->promise)) {
            continue;
        }
        for (size_t i = 0; i < clause->functions.count; i++) {
            const char *name = clause->functions.items[i];
            if (clause_covers(earlier, name, (NumberType)__builtin_ctz(clause->types))) {
                return error_set(error, ERROR_USAGE,
                                 "line %zu already decides '%s' for this type; the first row that "
                                 "fits is used, so remove one or put the narrower first",
                                 earlier->line, name);
            }
        }
    }
    return true;
}

static bool parse_clause(char *const *fields, const Reading *reading, Clause *clause,
                         Error *error) {
    const char *where = fields[COLUMN_WHERE];
    const bool conditional = *where != '\0' && !string_equal(where, "-");
    if (!parse_basis(fields[COLUMN_BASIS], clause, error) ||
        (conditional && !formula_parse(where, &clause->where, error))) {
        return false;
    }
    Text promise = {0};
    bool parsed = parse_functions(fields[COLUMN_FUNCTION], reading->functions, clause, error) &&
                  parse_types(fields[COLUMN_TYPE], clause, error);
    char *limit = fields[COLUMN_LIMIT];
    if (parsed && string_starts_with(limit, "include ")) {
        parsed = parse_include(limit + strlen("include "), reading, clause, error);
    } else if (parsed) {
        parsed = parse_limit(limit, clause, &promise, error);
    }
    if (parsed && clause->kind == CLAUSE_ADVICE && formula_reads_operands(&clause->where)) {
        parsed = error_set(error, ERROR_USAGE, "advice cannot depend on the operands");
    }
    if (formula_reads_operands(&clause->where)) {
        text_printf(&promise, " where %s", where);
    }
    clause->promise = string_copy(text_string(&promise));
    text_free(&promise);
    return parsed && check_reachable(reading->contract, clause, error);
}

/* The id of a citation, or else the user's own words: the row is then its own document. */
static bool parse_source(const char *source, Clause *clause, Error *error) {
    const Citation *known = citation_find(source);
    if (known == NULL && *source == '@' && strchr(source, '/') != NULL &&
        strchr(source, ' ') == NULL) {
        return error_set(error, ERROR_USAGE, "there is no citation '%.80s'", source);
    }
    clause->source = string_copy(known != NULL     ? known->document
                                 : *source != '\0' ? source
                                                   : clause->place);
    clause->citation = known != NULL ? *known
                                     : (Citation){BASIS_SPECIFIED, clause->source, "as given",
                                                  clause->place, NULL};
    return true;
}

static bool visit_row(void *context, const TableRow *row, Error *error) {
    const Reading *reading = context;
    Contract *contract = reading->contract;
    if (contract->count == MOST_ROWS) {
        return error_set(error, ERROR_USAGE, "a contract has at most %d rows", MOST_ROWS);
    }
    if ((contract->count & (contract->count + 1)) == 0) {
        contract->clauses =
            memory_resize(contract->clauses, 2 * contract->count + 1, sizeof *contract->clauses);
    }
    Clause *clause = &contract->clauses[contract->count++];
    *clause = (Clause){.line = row->line, .place = string_printf("%s:%zu", row->file, row->line)};
    if (!parse_source(row->fields[COLUMN_SOURCE], clause, error) ||
        !table_check_whole(row, COLUMN_WHERE, error) ||
        !table_check_whole(row, COLUMN_BASIS, error)) {
        return false;
    }
    char *fields[COLUMN_SOURCE];
    for (size_t i = 0; i < COLUMN_SOURCE; i++) {
        fields[i] = plain_copy(row->fields[i]);
    }
    const bool parsed = parse_clause(fields, reading, clause, error);
    for (size_t i = 0; i < COLUMN_SOURCE; i++) {
        free(fields[i]);
    }
    return parsed;
}

/* From `bytes`, or from the file where that is NULL. */
static Contract *read_contract(const char *file, const char *bytes, size_t count,
                               const StringList *functions, Error *error) {
    Contract *contract = memory_zeroed(1, sizeof *contract);
    Reading reading = {contract, functions};
    const bool read =
        bytes != NULL
            ? table_parse(file, bytes, count, &contract_format, visit_row, &reading, error)
            : table_read(file, &contract_format, visit_row, &reading, error);
    if (read && (contract->count > 0 ||
                 error_set(error, ERROR_USAGE,
                           "%s:1: the contract has no rows; a row is like 'exp,f32,2'", file))) {
        return contract;
    }
    contract_free(contract);
    return NULL;
}

Contract *contract_parse(const char *file, const char *bytes, size_t count,
                         const StringList *functions, Error *error) {
    return read_contract(file, count == 0 ? "" : bytes, count, functions, error);
}

void contract_free(Contract *contract) {
    for (size_t i = 0; contract != NULL && i < contract->count; i++) {
        list_free(&contract->clauses[i].functions);
        formula_free(&contract->clauses[i].where);
        for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
            formula_free(&contract->clauses[i].terms[unit]);
        }
        free(contract->clauses[i].promise);
        free(contract->clauses[i].source);
        free(contract->clauses[i].place);
    }
    if (contract != NULL) {
        free(contract->clauses);
        free(contract->name);
    }
    free(contract);
}

static const char *built_in_text(const char *name) {
    char *plain = plain_copy(name);
    char *path = string_printf(FOLDER "%s" ENDING, plain);
    const char *text = embedded_text(path);
    free(path);
    free(plain);
    return text;
}

bool contract_is_built_in(const char *name) {
    return built_in_text(name) != NULL;
}

typedef struct Loaded {
    Contract *contract;
    struct Loaded *next;
} Loaded;

/* Recursive, since a contract loads those that it includes. */
static pthread_mutex_t loaded_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Loaded *loaded;

static const Contract *load_once(const char *name, const char *file, const char *text,
                                 const StringList *functions, Error *error) {
    pthread_mutex_lock(&loaded_lock);
    const Loaded *known = loaded;
    while (known != NULL && !string_equal(known->contract->name, name)) {
        known = known->next;
    }
    Contract *contract = known != NULL ? known->contract
                                       : read_contract(file, text, text == NULL ? 0 : strlen(text),
                                                       functions, error);
    if (known == NULL && contract != NULL) {
        contract->name = string_copy(name);
        Loaded *entry = memory_zeroed(1, sizeof *entry);
        *entry = (Loaded){contract, loaded};
        loaded = entry;
    }
    pthread_mutex_unlock(&loaded_lock);
    return contract;
}

const Contract *contract_load(const char *name_or_path, const StringList *functions, Error *error) {
    const char *text = built_in_text(name_or_path);
    if (text == NULL && strpbrk(name_or_path, "/.") == NULL && !file_exists(name_or_path)) {
        refuse_name(name_or_path, error);
        return NULL;
    }
    return load_once(name_or_path, name_or_path, text, functions, error);
}

const Contract *contract_of_rows(const char *rows) {
    StringList any = {0};
    list_add(&any, "any");
    Error unused;
    const Contract *contract = load_once(rows, "options", rows, &any, &unused);
    list_free(&any);
    return contract;
}

bool clause_covers(const Clause *clause, const char *function, NumberType type) {
    if ((clause->types >> type & 1) == 0) {
        return false;
    }
    for (size_t i = 0; i < clause->functions.count; i++) {
        const char *pattern = clause->functions.items[i];
        if (strpbrk(pattern, "*?[") == NULL ? strcmp(pattern, function) == 0
                                            : fnmatch(pattern, function, 0) == 0) {
            return true;
        }
    }
    return false;
}
