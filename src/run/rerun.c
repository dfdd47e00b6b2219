#include "run/rerun.h"

#include "base/record.h"

/* Opening a GPU takes far longer than most reruns, so wrong values share a process. Whatever may
 * damage one, or may come and go, gets its own. */
static bool leaves_no_trace(const json_t *result) {
    const char *kind = record_string(result, "kind", "error");
    return status_of(result) == STATUS_FAIL && !string_ends_with(kind, "overrun") &&
           !words_have("error build untouched", kind);
}

static json_t *schedule_rerun(const Batch *from, Stage stage, json_t *suspect) {
    const StringList *company = from->stage == STAGE_FIRST ? &from->cases : &from->company;
    Batch *batch = schedule_add_batch(from->lane, stage, true);
    batch->suspect = json_incref(suspect);
    batch->confirms = from->stage == STAGE_FIRST && leaves_no_trace(suspect);
    for (size_t i = 0; i < company->count; i++) {
        list_add(&batch->company, company->items[i]);
        if (stage == STAGE_REPLAY) {
            list_add(&batch->cases, company->items[i]);
        }
    }
    if (stage == STAGE_APART) {
        for (size_t i = 0; i < json_array_size(from->held); i++) {
            list_add(&batch->cases, record_string(json_array_get(from->held, i), "case", ""));
        }
    } else if (stage != STAGE_REPLAY) {
        list_add(&batch->cases, record_string(suspect, "case", ""));
    }
    return NULL;
}

static uint64_t failed_runs(const json_t *result) {
    const uint64_t runs = record_count(result, "runs", 1);
    return status_is_failure(status_of(result)) ? record_count(result, "failed_runs", runs) : 0;
}

static void add_runs(json_t *total, const json_t *more) {
    const uint64_t runs = record_count(total, "runs", 1) + record_count(more, "runs", 1);
    record_set_count(total, "failed_runs", failed_runs(total) + failed_runs(more));
    record_set_count(total, "runs", runs);
}

static json_t *as_flake(json_t *result, const char *context) {
    record_set_string(result, "status", status_name(STATUS_FLAKE));
    record_set_string(result, "context", context);
    return json_incref(result);
}

static json_t *rerun_alone(const Batch *batch, json_t *result) {
    json_t *suspect = batch->suspect;
    const Status status = status_of(result);
    if (status == STATUS_FLAKE || status_of(suspect) == STATUS_FLAKE) {
        add_runs(suspect, result);
        return as_flake(suspect, "it fails in some runs of one process and not in others");
    }
    if (status_is_failure(status) || string_equal(record_string(result, "kind", ""), "slow")) {
        return json_incref(result);
    }
    add_runs(suspect, result);
    if (batch->company.count > 1) {
        return schedule_rerun(batch, STAGE_REPLAY, suspect);
    }
    return as_flake(suspect, "it failed once, and not again in a fresh process");
}

static json_t *rerun_replay(const Batch *batch, json_t *result) {
    json_t *suspect = batch->suspect;
    if (!status_is_failure(status_of(result))) {
        add_runs(suspect, result);
        return as_flake(suspect, "it failed once, and not again, neither alone nor in its batch");
    }
    record_printf(result, "context",
                  "it passes alone, and fails again in a process shared with the %zu other cases "
                  "of its batch",
                  batch->company.count - 1);
    for (size_t i = 0; i < batch->company.count; i++) {
        record_append(result, "batch", "%s", batch->company.items[i]);
    }
    return json_incref(result);
}

/* A kernel with a build log would spoil the program for the others. */
static bool hold(Batch *batch, json_t *result) {
    if (!batch->lane->pacing.shared_reruns || status_of(result) != STATUS_FAIL ||
        json_object_get(result, "log") != NULL) {
        return false;
    }
    batch->held = batch->held != NULL ? batch->held : json_array();
    json_array_append(batch->held, result);
    return true;
}

void rerun_held(const Batch *batch) {
    for (size_t i = json_array_size(batch->held); i > 0; i--) {
        schedule_rerun(batch, STAGE_APART, json_array_get(batch->held, i - 1));
    }
}

json_t *rerun_result(Batch *batch, json_t *result) {
    const Status status = status_of(result);
    switch (batch->stage) {
    case STAGE_FIRST: {
        if (!status_is_failure(status)) {
            return json_incref(result);
        }
        if (hold(batch, result)) {
            return NULL;
        }
        const bool brief = status == STATUS_FAIL && json_object_get(result, "recheck") != NULL;
        return schedule_rerun(batch, brief ? STAGE_RECHECK : STAGE_ALONE, result);
    }
    case STAGE_RECHECK:
    case STAGE_APART:
        return status == STATUS_FAIL ? json_incref(batch->suspect)
                                     : schedule_rerun(batch, STAGE_ALONE, batch->suspect);
    case STAGE_ALONE:
        return rerun_alone(batch, result);
    default:
        return rerun_replay(batch, result);
    }
}
