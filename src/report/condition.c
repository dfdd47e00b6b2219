#include "report/condition.h"

#include "base/memory.h"
#include "base/suggest.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define OPERATOR_LETTERS "<>=!~"
#define CLAUSE_SEPARATORS " \t,;&"

enum { LONGEST_WORD = 64 };

typedef struct {
    const char *spelling;
    bool below, equal, above;
} Operator;

static const Operator operators[] = {
    {"<", true, false, false}, {"<=", true, true, false}, {"==", false, true, false},
    {"=", false, true, false}, {"!=", true, false, true}, {">=", false, true, true},
    {">", false, false, true},
};

typedef struct {
    char name[LONGEST_WORD];    /* stays from the clause before where this one gives none */
    const Operator *comparison; /* NULL asks only that the version is recorded */
    char version[LONGEST_WORD];
} Clause;

const char condition_usual_names[] =
    "acpp amd blis chipstar clang clblast clfft clover cublas cublaslt cuda cufft cusolver "
    "device-driver dpcpp fftw gcc glibc hip hipfft hiprtc hipsolver intel lapack llvm mkl nvcc "
    "nvidia nvrtc oclgrind "
    "onemath onemkl openblas opencl pocl ptxas rusticl vkfft";

static bool take_word(const char **rest, size_t length, char *word, Error *error) {
    if (length >= LONGEST_WORD) {
        return error_set(error, ERROR_USAGE, "'%.20s...' is too long", *rest);
    }
    memcpy(word, *rest, length);
    word[length] = '\0';
    *rest += length;
    *rest += strspn(*rest, " \t");
    return true;
}

static const char *skip_separators(const char *rest) {
    rest += strspn(rest, CLAUSE_SEPARATORS);
    return strncasecmp(rest, "and ", 4) == 0 ? rest + 4 + strspn(rest + 4, " \t") : rest;
}

static bool take_clause(const char **rest, Clause *clause, Error *error) {
    const size_t name_length = strcspn(*rest, CLAUSE_SEPARATORS OPERATOR_LETTERS);
    if (name_length > 0 && !take_word(rest, name_length, clause->name, error)) {
        return false;
    }
    if (strcasecmp(clause->name, "or") == 0 || *clause->name == '|') {
        return error_set(error, ERROR_USAGE, "write each alternative as a row of its own");
    }
    if (!isalpha((unsigned char)*clause->name)) {
        return error_set(error, ERROR_USAGE,
                         "a clause is a name, a comparison and a version, as in 'pocl >= 6'");
    }
    char spelling[LONGEST_WORD] = "";
    if (!take_word(rest, strspn(*rest, OPERATOR_LETTERS), spelling, error)) {
        return false;
    }
    clause->comparison = NULL;
    if (*spelling == '\0') {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (strcmp(spelling, operators[i].spelling) == 0) {
            clause->comparison = &operators[i];
        }
    }
    if (clause->comparison == NULL) {
        return error_set(error, ERROR_USAGE, "'%s' is none of < <= == != >= >", spelling);
    }
    if (!take_word(rest, strcspn(*rest, CLAUSE_SEPARATORS), clause->version, error)) {
        return false;
    }
    return isdigit((unsigned char)*clause->version) ||
           error_set(error, ERROR_USAGE, "a version must follow '%s'", spelling);
}

bool condition_check(const char *condition, Error *error) {
    Clause clause = {0};
    for (const char *rest = skip_separators(condition); *rest != '\0';
         rest = skip_separators(rest)) {
        if (!take_clause(&rest, &clause, error)) {
            return error_prefix(error, "condition '%.100s'", condition);
        }
    }
    return true;
}

bool condition_check_names(const char *condition, StringList *names, Error *error) {
    Clause clause = {0};
    for (const char *rest = skip_separators(condition);
         *rest != '\0' && take_clause(&rest, &clause, error); rest = skip_separators(rest)) {
        bool known = false;
        for (size_t i = 0; i < names->count; i++) {
            known = known || strcasecmp(names->items[i], clause.name) == 0;
        }
        if (!known) {
            suggest_unknown(error, "version", clause.name, names);
            list_add(names, clause.name);
            return false;
        }
    }
    return true;
}

/* The next number of a dotted version; 0 once there is none. */
static unsigned long long take_number(const char **version) {
    if (!isdigit((unsigned char)**version)) {
        return 0;
    }
    char *end = NULL;
    const unsigned long long number = strtoull(*version, &end, 10);
    *version = end + (*end == '.');
    return number;
}

/* Only as many numbers count as `given` has, so that 13.0.88 equals 13.0. */
static int compare_versions(const char *recorded, const char *given) {
    recorded += strcspn(recorded, DIGITS);
    while (isdigit((unsigned char)*given)) {
        const unsigned long long left = take_number(&recorded);
        const unsigned long long right = take_number(&given);
        if (left != right) {
            return left < right ? -1 : 1;
        }
    }
    return 0;
}

static const char *recorded_version(const json_t *record, const char *name) {
    const char *key = NULL;
    const json_t *version = NULL;
    json_object_foreach (json_object_get(record, "versions"), key, version) {
        if (strcasecmp(key, name) == 0) {
            return json_string_value(version);
        }
    }
    return NULL;
}

static bool clause_holds(const Clause *clause, const char *recorded) {
    if (recorded == NULL || clause->comparison == NULL) {
        return recorded != NULL;
    }
    if (strpbrk(recorded, DIGITS) == NULL) {
        return false;
    }
    const int order = compare_versions(recorded, clause->version);
    const Operator *comparison = clause->comparison;
    return order < 0 ? comparison->below : order == 0 ? comparison->equal : comparison->above;
}

bool condition_holds(const char *condition, const json_t *target, const json_t *library) {
    Clause clause = {0};
    Error error;
    for (const char *rest = skip_separators(condition); *rest != '\0';
         rest = skip_separators(rest)) {
        if (!take_clause(&rest, &clause, &error)) {
            return false;
        }
        const char *recorded = recorded_version(library, clause.name);
        if (!clause_holds(&clause,
                          recorded != NULL ? recorded : recorded_version(target, clause.name))) {
            return false;
        }
    }
    return true;
}
