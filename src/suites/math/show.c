/* The rows of the contracts that a case is judged by. */

#include "elementwise/show.h"
#include "suites/math/complex/complex.h"
#include "suites/math/math_case.h"
#include "suites/math/overload.h"
#include "suites/math/suite.h"

#include <string.h>

/* " where abs(x)>8", or nothing for a row that holds whatever the operands. */
static const char *condition_of(const Clause *clause) {
    const char *where = strstr(clause->promise, " where ");
    return where != NULL ? where : "";
}

static const char *freedom_of(const Clause *clause) {
    switch (clause->kind) {
    case CLAUSE_ANY:
        return "there is no limit, and the error is only measured";
    case CLAUSE_UNDEFINED:
        return "the result is undefined, and not judged";
    case CLAUSE_FLUSH:
        return "a subnormal operand or result may count as zero";
    case CLAUSE_EDGES:
        return clause->edges == EDGES_NONE ? "infinities, NaNs and the sign of zero are not judged"
                                           : NULL;
    case CLAUSE_BOUND:
    case CLAUSE_ADVICE:
    case CLAUSE_DECLARED:
    case CLAUSE_INCLUDE:
        break;
    }
    return NULL;
}

/* `later`: a row before it comes first wherever its own condition holds. */
static void show_promise(const Promise *promise, Topic topic, bool later, Showing *showing) {
    const Clause *clause = promise->clause;
    const Status broken = topic == TOPIC_ADVICE || clause->advisory ? STATUS_WARN : STATUS_FAIL;
    const char *prefix = later ? "elsewhere, " : "";
    if (freedom_of(clause) != NULL) {
        show_check(showing, STATUS_PASS, &clause->citation, "%s%s%s", prefix, freedom_of(clause),
                   condition_of(clause));
    } else if (clause->kind == CLAUSE_EDGES) {
        show_check(showing, broken, &clause->citation,
                   "%sspecial values (zeros with their sign, infinities, NaN) give the %s result%s",
                   prefix, clause->advisory ? "usual" : "prescribed", condition_of(clause));
    } else {
        const size_t length = strlen(promise->reason) - strlen(": ") - strlen(clause->source);
        show_check(showing, broken, &clause->citation, "%s%.*s", prefix, (int)length,
                   promise->reason);
    }
}

static bool ever_advises(const Promises *promises, const Promise *advice) {
    bool advises = false;
    for (size_t i = 0; i < promises->counts[TOPIC_LIMIT]; i++) {
        advises |= promise_advises(advice, &promises->items[TOPIC_LIMIT][i]);
    }
    return advises;
}

static void list_limits(const Operation *operation, Showing *showing) {
    const MathCase *math = math_case_of(operation);
    const Promises *promises = &math->promises;
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
        for (size_t i = 0; i < promises->counts[topic]; i++) {
            const Promise *promise = &promises->items[topic][i];
            if (topic != TOPIC_ADVICE || ever_advises(promises, promise)) {
                show_promise(promise, topic, i > 0, showing);
            }
        }
    }
    if (operation->class == &overload_class) {
        show_check(showing, STATUS_FAIL, operation->definition, "the call has C++'s return type");
    }
    if (math->function->domain != NULL) {
        show_check(showing, STATUS_PASS, NULL, "only inputs with %s are judged",
                   math->function->domain);
    }
    if (math->balls != NULL) {
        text_append(&showing->inputs, " A wanted value is the formula's, in ball arithmetic; where "
                                      "it has none, the input is not judged.");
    } else if (math->real_results > 0) {
        text_append(&showing->inputs, " A wanted value is MPFR's, correctly rounded; a ULP is the "
                                      "spacing of the type's values there.");
    }
}

bool math_show(const Job *job, Showing *showing, Error *error) {
    return elementwise_show(
        math_make, complex_is_named(job->cases.items[0]) ? complex_show_limits : list_limits, job,
        showing, error);
}
