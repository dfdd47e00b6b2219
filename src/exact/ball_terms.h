#ifndef ASSAY_EXACT_BALL_TERMS_H
#define ASSAY_EXACT_BALL_TERMS_H

/* A formula's terms at one point and one precision. */

#include "exact/arb_api.h"
#include "exact/ball.h"

/* Where operands are of different sorts, the latest here prevails. */
typedef enum {
    BALL_NOT_YET,
    BALL_REAL,
    BALL_INFINITE,  /* the ball is 1 or -1 */
    BALL_UNSETTLED, /* more precision may help */
    BALL_NO_VALUE,
    BALL_NAN, /* that of an operand, handed on */
} BallSort;

typedef struct {
    BallSort sort;
    arb_t real;
} Ball;

struct BallFormula {
    const Formula *formula;
    Ball constants[FORMULA_MOST_TERMS]; /* BALL_NOT_YET for a term that reads an operand */
};

typedef struct {
    const BallFormula *balls;
    const mpfr_srcptr *operands;
    slong precision;
    Ball terms[FORMULA_MOST_TERMS];
} BallPoint;

void ball_point_open(BallPoint *point, const BallFormula *balls, const mpfr_srcptr *operands,
                     slong precision);
void ball_point_close(BallPoint *point);
/* Works out the term, and of the others those that it needs. */
const Ball *ball_term(BallPoint *point, uint32_t index);

/* The doubles around a ball. */
Interval ball_bounds(arb_srcptr ball);

#endif
