#ifndef ASSAY_ELEMENTWISE_ENGINE_H
#define ASSAY_ELEMENTWISE_ENGINE_H

/* The members of a Suite, for any suite that has an OperationMaker. The suite itself supplies
 * `canonical` (with kernel_form.h) and `list`. It should list the cases of one `mathematics` next
 * to each other, since neighbours share their inputs and expected values.
 *
 * The engine reads the options "impl", "range" and "compile-only". A suite that has limits reads
 * "max-ulp" and "contract". With "impl" the operation's `print` is not called. */

#include "elementwise/kernel_form.h"
#include "elementwise/operation.h"

bool elementwise_check(OperationMaker *make, const Job *job, Error *error);
Pacing elementwise_pacing(const Job *job);
void elementwise_run(OperationMaker *make, Harness *harness);

/* Job.inputs is a list of work-items, each a list of operands, each a string of lanes parted by
 * commas: [["0x1p-126,1e8,1,1"]]. Too few lanes repeat. */
json_t *elementwise_parse_inputs(const char *name, const StringList *words, Error *error);

void elementwise_vary(OperationMaker *make, const Job *job, const json_t *result,
                      VariantList *variants);
void elementwise_shrink(OperationMaker *make, const Job *job, const json_t *result,
                        VariantList *simpler);
bool elementwise_reproduce(OperationMaker *make, const Job *job, const json_t *result,
                           Reproducer *reproducer, Error *error);

#define PLANT_RETURN_TYPE "math-return-type" /* which the math suite plants itself */

/* For Suite.plants. Any of them can be planted on a case of any of the three suites. */
extern const Plant elementwise_math_plants[];
extern const Plant elementwise_convert_plants[];
extern const Plant elementwise_int_plants[];

#endif
