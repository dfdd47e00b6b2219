#ifndef ASSAY_SUITES_PROGRAM_PRINT_H
#define ASSAY_SUITES_PROGRAM_PRINT_H

/* A program's statements in a target's dialect. */

#include "devices/kernel.h"
#include "harness/job.h"
#include "suites/program/tree.h"

/* The faults that `selftest` plants, as a compiler would make them. */
typedef enum { MISPRINT_NONE, MISPRINT_NO_BARRIER, MISPRINT_NO_SIGN_EXTENSION } Misprint;

typedef struct {
    char text[16];
} VariableName;

/* Start with the first six members. */
typedef struct {
    const Tree *tree;
    const Job *job;
    Misprint misprint;
    StringList *helpers; /* gets each type and function that the statements need, once */
    const char *tag;     /* keeps its functions apart from another program's */
    /* The same for its stand-ins for built-ins: an optimiser treats one by what all callers pass.
     */
    const char *builtin_tag;

    Dialect dialect;
    VariableName *names; /* by VariableId */
    Text *text;
    uint32_t depth;
    uint32_t width; /* of the native vectors being printed, or 0 */
    uint32_t lane;  /* being printed, where vectors are not native */
} Printer;

/* Names the variables. Inputs are in0, in1 and so on, and outputs out0, in tree_variables()'s
 * order. The caller frees the names. */
VariableName *print_names(const Tree *tree);
/* `depth` is how far it is indented. */
void print_body(Printer *printer, Text *body, uint32_t depth);

/* What print.c takes from print_expression.c. */
void print_expression(Printer *printer, NodeId id);
void print_helper(const Printer *printer, const char *definition);
void print_type(const Printer *printer, NumberType type);
/* A lane or a field; for a pointer parameter, of what it points to. */
void print_member(const Printer *printer, VariableId variable, uint32_t index);
void print_item(const Printer *printer);
bool print_has_vectors(const Printer *printer);

#endif
