#ifndef ASSAY_SUITES_MATH_CONTRACT_H
#define ASSAY_SUITES_MATH_CONTRACT_H

/* A contract is a table of what someone promises of each function. docs/contracts.md describes the
 * file; promises.h applies it to a case. */

#include "base/citation.h"
#include "base/number.h"
#include "exact/formula.h"

typedef enum {
    CLAUSE_BOUND,     /* the error is within one of the terms */
    CLAUSE_ANY,       /* any value is allowed: the error is only measured */
    CLAUSE_UNDEFINED, /* these inputs are not judged */
    CLAUSE_EDGES,     /* whose special values apply */
    CLAUSE_FLUSH,     /* subnormal operands and results may be zero */
    CLAUSE_ADVICE,    /* the bounds of the rows that follow are only advice */
    CLAUSE_DECLARED,  /* the source defines the function, so it must build */
    CLAUSE_INCLUDE,   /* the rows of another contract follow */
} ClauseKind;

typedef enum { EDGES_NONE, EDGES_C, EDGES_OPENCL, EDGES_CUDA } Edges;

typedef enum { UNIT_ULP, UNIT_STEPS, UNIT_ABSOLUTE, UNIT_RELATIVE, UNIT_COUNT } Unit;

typedef struct Contract Contract;

typedef struct {
    ClauseKind kind;
    StringList functions; /* names and globs */
    uint32_t types;       /* a bit for each NumberType */
    Formula where;

    bool exact;   /* correctly rounded */
    bool unfused; /* the product may be rounded before the sum */
    bool has[UNIT_COUNT];
    Formula terms[UNIT_COUNT];
    Edges edges;
    const Contract *included;

    bool advisory; /* breaking it is Warn */
    Citation citation;
    char *promise; /* for messages: "limit 4 ULP where abs(x)<8" */
    char *source;  /* for messages */
    char *place;   /* "my.tsv:3" */
    size_t line;
} Clause;

struct Contract {
    char *name;
    Clause *clauses;
    size_t count;
};

/* `functions` holds the names that a row may use. The caller frees the contract. */
Contract *contract_parse(const char *file, const char *bytes, size_t count,
                         const StringList *functions, Error *error);
void contract_free(Contract *contract);

/* A contract that ships with assay, or else a file. It is read once and lasts for the process. */
const Contract *contract_load(const char *name_or_path, const StringList *functions, Error *error);
bool contract_is_built_in(const char *name);

/* Well-formed rows for every function, as a contract that lasts for the process. */
const Contract *contract_of_rows(const char *rows);

bool clause_covers(const Clause *clause, const char *function, NumberType type);

#endif
