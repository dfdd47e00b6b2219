#ifndef ASSAY_SUITES_PROGRAM_ARITHMETIC_H
#define ASSAY_SUITES_PROGRAM_ARITHMETIC_H

/* What one operation of a program gives. */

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

Doubt doubt_sum(Doubt left, Doubt right);

/* Any operation but a leaf, a built-in and those that choose what to evaluate. `from` is the type
 * of its operands. In a vector no operand is promoted to int. False if it is undefined. */
bool arithmetic_apply(const Node *node, NumberType from, const Value *operands, bool in_vector,
                      const Freedoms *freedoms, Value *result);

#endif
