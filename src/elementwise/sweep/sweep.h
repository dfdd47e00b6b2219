#ifndef ASSAY_ELEMENTWISE_SWEEP_SWEEP_H
#define ASSAY_ELEMENTWISE_SWEEP_SWEEP_H

/* The full tier's own part: every input up to 32 bits, and a search beyond. */

#include "elementwise/compiled.h"

/* Faults that only a sweep meets. Planting one sweeps the case in any tier. */
#define PLANT_ONE_INPUT "sweep-one-input"
#define PLANT_BLIND_SCREEN "sweep-blind-screen"

/* Whether the job goes beyond the tier's rows for this case. */
bool sweep_applies(const Job *job, const Operation *operation);
/* Whether it then tries every input. */
bool sweep_is_exhaustive(const Job *job, const Operation *operation);
/* The tier whose rows run first: ahead of a sweep of every input, a small sample is enough. */
Tier sweep_sample_tier(const Job *job, const Operation *operation);

/* Whether the work is laid out for a GPU. --judge device does that on any device. */
bool sweep_is_offloaded(const Job *job);

/* Appends the sweep's kernel, if the case has one, to its program. */
void sweep_print_kernel(const CompiledCase *compiled, Dialect dialect, Text *helpers, Text *kernel);
/* Starts in the background what the case's sweep will need from the device's compiler. */
void sweep_prepare(const CompiledCase *compiled);
/* Call it before compiling a case: other workers may be waiting for this one's screen. */
void sweep_let_screen_go_first(void);
/* Fits the curves of an exhaustive sweep, which then finds them in the run's store. */
void sweep_fit_ahead(const CompiledCase *compiled);
/* Waits for all that sweep_prepare() started. */
void sweep_wait_for_builds(void);

/* Call it after the tier's rows, which are in `sampled`. `swept` starts empty, and may stay so. If
 * it comes back exhaustive its counts replace those of `sampled`; otherwise they add. Keys for the
 * result, such as "judge" and "details", are set in `remarks`. */
bool sweep_run(CompiledCase *compiled, const Tally *sampled, Tally *swept, json_t *remarks,
               Error *error);

/* Whether to screen on the device. `reason` is set if --judge asks for that and it cannot be. */
bool device_pass_applies(const CompiledCase *compiled, Error *reason);

#endif
