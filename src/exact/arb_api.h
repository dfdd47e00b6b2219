#ifndef ASSAY_EXACT_ARB_API_H
#define ASSAY_EXACT_ARB_API_H

/* Arb's ball arithmetic: `arb.add` is arb_add. The library is loaded when a formula first needs it.
 * It takes milliseconds to load and brings libstdc++ along, which a driver with a newer one of its
 * own does not survive. */

#include "base/error.h"

#include <stdint.h>

#include <mpfr.h>

#ifdef ASSAY_ARB_IN_FLINT
#include <flint/arb.h>
#include <flint/arb_hypgeom.h>
#else
#include <arb.h>
#include <arb_hypgeom.h>
#endif

/* clang-format off */
#define EACH_ARB_FUNCTION(X)                                                                       \
    X(init) X(clear) X(set) X(set_d) X(set_round) X(set_interval_mpfr) X(get_interval_mpfr)        \
    X(add_error) X(const_pi)                                                                       \
    X(is_finite) X(is_exact) X(is_zero) X(is_int) X(is_positive) X(is_negative)                    \
    X(is_nonnegative) X(contains_int) X(equal) X(rel_accuracy_bits)                                \
    X(neg) X(abs) X(floor) X(ceil) X(add) X(sub) X(mul) X(div) X(pow) X(sqrt)                      \
    X(exp) X(expm1) X(log) X(log1p) X(log_base_ui) X(sin) X(cos) X(sin_pi) X(cos_pi) X(asin)       \
    X(atan) X(hypgeom_erf) X(hypgeom_erfc) X(hypgeom_erfinv) X(hypgeom_erfcinv)                    \
    X(hypgeom_lgamma) X(hypgeom_bessel_j) X(hypgeom_bessel_y) X(hypgeom_bessel_i)
/* clang-format on */

typedef struct {
#define DECLARE(name) __typeof__(arb_##name) *(name);
    EACH_ARB_FUNCTION(DECLARE)
    __typeof__(arb_union) *hull; /* its own name is a keyword */
#undef DECLARE
} ArbApi;

extern ArbApi arb;

/* ERROR_SYSTEM if the library is not installed. */
bool arb_api_load(Error *error);
/* Has Arb's caches for this thread freed when the thread ends. */
void arb_api_enter_thread(void);

#endif
