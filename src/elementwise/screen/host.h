#ifndef ASSAY_ELEMENTWISE_SCREEN_HOST_H
#define ASSAY_ELEMENTWISE_SCREEN_HOST_H

/* The screen's arithmetic as the host compiles it. Define SCREEN_BATCH first. */

#include "elementwise/screen/host_dialect.h"
#include "elementwise/screen/screen.h"

typedef ScreenDetail *ScreenSink; /* or NULL */
typedef int64_t Mask;             /* as wide as a double, so that vectors of the two line up */

#include "elementwise/screen/kernel/models.h"

#include "elementwise/screen/kernel/pairs.h"

#include "elementwise/screen/kernel/integers.h"

#include "elementwise/screen/kernel/grades.h"

#include "elementwise/screen/kernel/summary.h"

#include "elementwise/screen/kernel/blocks.h"

SCREEN_FUNCTION void sink_batch(const ScreenWork *work, Window window, const Grades *grades) {
    if (work->sink == NULL) {
        return;
    }
    uint8_t *restrict each_grade = work->sink->grades + window.offset;
    double *restrict each_most_error = work->sink->most_errors + window.offset;
    const Mask graded = mask_of(!grades->all_good);
    EACH_IN_BATCH {
        const Mask inside = mask_of(in_window(window, i));
        const double most_error =
            grades->least_error[i] < 0 ? -1 : grades->least_error[i] + grades->margin;
        each_grade[i] =
            (uint8_t)pick(inside, graded != 0 ? grades->grade[i] : GRADE_GOOD, each_grade[i]);
        each_most_error[i] = choose(inside, most_error, each_most_error[i]);
    }
}

#endif
