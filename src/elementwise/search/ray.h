#ifndef ASSAY_ELEMENTWISE_SEARCH_RAY_H
#define ASSAY_ELEMENTWISE_SEARCH_RAY_H

/* The screen of a search. Along a ray one operand moves in even steps and the others stay, so the
 * exact value is a double-double: a constant lead, and a small cubic. That tells 2^-10 ULP of an
 * f64. */

#include "elementwise/operation.h"

#include "elementwise/screen/host_dialect.h"

#include "elementwise/screen/kernel/rays.h"

enum { RAY_POINTS = 1024 }; /* the fewest */

typedef struct {
    uint64_t start[OPERANDS_MAX];
    uint32_t moving; /* a float operand */
    uint64_t stride; /* in patterns */
    uint32_t points; /* RAY_POINTS times a power of two */
    bool fitted;
    RayCurve curves[RESULTS_MAX];
    bool is_real[RESULTS_MAX]; /* which results have a curve */
} Ray;

/* Aims a ray through about `row`, inside one binade, with the longest stride up to `longest` and
 * then the most points up to `points` that a cubic fits. If none does the ray still has RAY_POINTS
 * points. */
void ray_fit(const Operation *operation, const uint64_t *row, uint32_t moving, uint64_t longest,
             uint32_t points, Ray *ray);
void ray_row(const Operation *operation, const Ray *ray, uint32_t point, uint64_t *row);
/* curve_error_bits() for the worst result at a point of a fitted ray. */
uint64_t ray_error_bits(const Operation *operation, const Ray *ray, uint32_t point,
                        const uint64_t *results);

#endif
