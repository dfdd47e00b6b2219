#ifndef ASSAY_SUITES_PROGRAM_ARITHMETIC_H
#define ASSAY_SUITES_PROGRAM_ARITHMETIC_H

/* What one operation of a program gives. */

#include "elementwise/integer/function.h"
#include "suites/program/tree.h"

/* How far the language leaves a value open. */
typedef enum {
    DOUBT_NONE,
    DOUBT_EITHER, /* it follows from one choice between two, which Freedoms.other_choice makes */
    DOUBT_OPEN,   /* it is not judged */
} Doubt;

typedef struct {
    uint64_t bits;
    Doubt doubt;
    bool rounded_product; /* a later sum may see it unrounded */
    bool from_product;    /* so a cast that narrows it may be taken for a narrow product */
} Value;

typedef struct {
    bool other_choice; /* a * b + c is fused, and fmin and fmax give the second of two zeros */
    uint32_t flushed;  /* a TypeSet: those whose subnormals may become zeros */
} Freedoms;

enum { LARGEST_GROUP = 256 };

/* The work-items that reach an expression. Walking its tree once for all is what makes this quick.
 */
typedef struct {
    const uint32_t *items;
    uint32_t count;
} Active;

#define FOR_ACTIVE(item, active)                                                                   \
    for (const uint32_t *(item) = (active).items; (item) < (active).items + (active).count;        \
         (item)++)

/* A value for each work-item of a group. */
typedef Value Column[LARGEST_GROUP];

static inline Doubt doubt_sum(Doubt left, Doubt right) {
    return left + right < DOUBT_OPEN ? (Doubt)(left + right) : DOUBT_OPEN;
}

/* Any operation but a leaf and those that choose what to evaluate. `function` is a built-in's, and
 * `from` the type of the operands. In a vector no operand is promoted to int. */
typedef struct {
    const Node *node;
    const IntFunction *function;
    NumberType from;
    bool in_vector;
    Freedoms freedoms;
    uint32_t operand_count;
    const Value *operands[3]; /* a Column each */
} Application;

/* False if it is undefined for any of the work-items. */
bool arithmetic_apply(const Application *application, Active active, Value *results);

#endif
