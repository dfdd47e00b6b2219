#include "cli/stored.h"

#include "base/record.h"
#include "cli/progress.h"
#include "report/gaps.h"
#include "report/outliers.h"

bool stored_open(Stored *stored, const Call *call, Error *error) {
    const bool weighs = call_list(call, "expect") != NULL || call_list(call, "flakes") != NULL ||
                        call_flag(call, "expect-known");
    stored->fail_on = impact_from_name(call_text(call, "fail-on", "low"));
    stored->store.strict = call_flag(call, "strict");
    return (!weighs || expectations_load(&stored->expectations, call->options, error)) &&
           store_load(&stored->store, &call->words, error) &&
           (!weighs || store_weigh(&stored->store, &stored->expectations, error));
}

static bool print_what_is_amiss(const Stored *stored, bool whole, bool colour) {
    const Store *store = &stored->store;
    const json_t *outliers = stored->outliers;
    StringList gaps = {0};
    gaps_find(store, whole ? GAPS_OF_WHOLE : GAPS_UNFORESEEN, &gaps);
    if (gaps.count + json_array_size(outliers) + store->conflicts.count > 0) {
        putchar('\n');
    }
    gaps_print(&gaps, stdout, colour);
    outliers_print(outliers, &store->conflicts, stdout, colour);
    const json_t *gravest = json_array_get(outliers, 0);
    const bool amiss = gaps.count > 0 || store->conflicts.count > 0 ||
                       record_flag(gravest, "finding") || (store->strict && gravest != NULL);
    list_free(&gaps);
    return amiss;
}

ExitStatus stored_print(Stored *stored, bool whole, bool all, Error *error) {
    Summary *summary = summary_new();
    if (all) {
        summary_show_all(summary);
    }
    ExitStatus status = EXIT_ERROR;
    if (store_summarize(&stored->store, summary, error)) {
        const bool colour = stream_takes_colour(stdout);
        summary_print(summary, stdout, colour);
        stored->outliers = outliers_find(&stored->store);
        status = print_what_is_amiss(stored, whole, colour)
                     ? EXIT_FINDINGS
                     : summary_exit_status(summary, stored->store.strict, stored->fail_on);
    }
    summary_free(summary);
    return status;
}

void stored_free(Stored *stored) {
    json_decref(stored->outliers);
    store_free(&stored->store);
    expectations_free(&stored->expectations);
}
