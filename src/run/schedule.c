#include "run/schedule.h"

#include "base/memory.h"
#include "base/record.h"
#include "suites/all.h"

#include <ctype.h>
#include <stdlib.h>

static Station *station_for(Schedule *schedule, const json_t *target, uint32_t limit) {
    const char *id = record_string(target, "id", "");
    Station **link = &schedule->stations;
    while (*link != NULL && !string_equal((*link)->id, id)) {
        link = &(*link)->next;
    }
    if (*link == NULL) {
        *link = memory_zeroed(1, sizeof **link);
        **link = (Station){.id = string_copy(id),
                           .gpu = string_copy(record_string(target, "uuid", id)),
                           .exclusive = target_has(target, HAS_EXCLUSIVE_MODE),
                           .limit = limit};
    }
    return *link;
}

Lane *schedule_add_lane(Schedule *schedule, const Job *job, uint32_t station_limit) {
    const char *id = record_string(job->target, "id", "");
    char *options = json_dumps(job->options, JSON_COMPACT | JSON_SORT_KEYS);
    Lane *lane = memory_zeroed(1, sizeof *lane);
    lane->station = station_for(schedule, job->target, station_limit);
    lane->job = job_like(job);
    lane->pacing = suite_of(job->cases.items[0])->pacing(&lane->job);
    lane->binding = string_printf("%s %s %s", id, record_string(job->library, "id", ""),
                                  options != NULL ? options : "");
    lane->binding_to_confirm = string_printf("%s, to confirm", lane->binding);
    free(options);
    Lane **link = &schedule->lanes;
    while (*link != NULL) {
        link = &(*link)->next;
    }
    *link = lane;
    return lane;
}

Batch *schedule_add_batch(Lane *lane, Stage stage, bool urgent) {
    Batch *batch = memory_zeroed(1, sizeof *batch);
    *batch = (Batch){.lane = lane, .stage = stage};
    if (lane->first == NULL) {
        lane->first = lane->last = batch;
    } else if (urgent) {
        batch->next = lane->first;
        lane->first = batch;
    } else {
        lane->last->next = batch;
        lane->last = batch;
    }
    lane->waiting++;
    return batch;
}

/* A name's third part is its type. Where that is a number or absent, the second is its family. */
static char *type_in(const char *name) {
    StringList parts = {0};
    list_split(&parts, name, ".");
    const bool typed = parts.count > 2 && !isdigit((unsigned char)*parts.items[2]);
    char *type = string_copy(parts.items[typed ? 2 : parts.count > 1]);
    list_free(&parts);
    return type;
}

void schedule_add_cases(Lane *lane, const StringList *cases, bool in_turn) {
    json_t *by_type = json_object();
    for (size_t i = 0; i < cases->count; i++) {
        char *type = in_turn ? type_in(cases->items[i]) : string_copy("");
        record_append(by_type, type, "%s", cases->items[i]);
        free(type);
    }
    const size_t size = lane->pacing.batch > 0 ? lane->pacing.batch : 1;
    for (size_t from = 0, to = 0, added = 0; added < cases->count; from = to) {
        to = from + (from == 0 && lane->pacing.first_batch > 0 ? lane->pacing.first_batch : size);
        const char *type = NULL;
        const json_t *names = NULL;
        json_object_foreach (by_type, type, names) {
            Batch *batch =
                from < json_array_size(names) ? schedule_add_batch(lane, STAGE_FIRST, false) : NULL;
            for (size_t i = from; i < to && i < json_array_size(names); i++, added++) {
                list_add(&batch->cases, json_string_value(json_array_get(names, i)));
            }
        }
    }
    json_decref(by_type);
}

Batch *schedule_add_again(const Batch *batch) {
    Batch *again = schedule_add_batch(batch->lane, batch->stage, true);
    again->suspect = json_incref(batch->suspect);
    for (size_t i = 0; i < batch->company.count; i++) {
        list_add(&again->company, batch->company.items[i]);
    }
    return again;
}

uint32_t schedule_running_on_gpu(const Schedule *schedule, const Station *station) {
    uint32_t running = 0;
    for (const Station *other = schedule->stations; other != NULL; other = other->next) {
        running += string_equal(other->gpu, station->gpu) ? other->running : 0;
    }
    return running;
}

bool schedule_is_exclusive(const Schedule *schedule, const Station *station) {
    const Station *other = schedule->stations;
    while (other != NULL && !(other->exclusive && string_equal(other->gpu, station->gpu))) {
        other = other->next;
    }
    return other != NULL;
}

static bool is_capped(const Lane *lane) {
    return lane->pacing.workers != 0;
}

static uint32_t running_capped(const Schedule *schedule, const Station *station) {
    uint32_t running = 0;
    for (const Lane *lane = schedule->lanes; lane != NULL; lane = lane->next) {
        running += lane->station == station && is_capped(lane) ? lane->running : 0;
    }
    return running;
}

/* How many workers the lane's station may have, once the lane has taken one more. */
static uint32_t worker_limit(const Schedule *schedule, const Lane *lane) {
    const Station *station = lane->station;
    if (schedule_is_exclusive(schedule, station)) {
        return schedule_running_on_gpu(schedule, station) == station->running;
    }
    const uint32_t wanted =
        lane->pacing.workers + station->running - running_capped(schedule, station);
    return is_capped(lane) && wanted < station->limit ? wanted : station->limit;
}

static bool goes_before(const Schedule *schedule, const Lane *lane, const Lane *other,
                        const Pool *pool, bool share_time) {
    if (lane->station->running != other->station->running) {
        return lane->station->running < other->station->running;
    }
    if (share_time) {
        return lane->running != other->running ? lane->running < other->running
                                               : lane->seconds_used < other->seconds_used;
    }
    /* Left to the end, capped lanes would leave cores idle. All at once, they wait for the GPU. */
    if (lane->station == other->station && is_capped(lane) != is_capped(other)) {
        return is_capped(lane) ==
               (3 * (running_capped(schedule, lane->station) + 1) <= lane->station->limit);
    }
    return pool_has_idle(pool, lane->binding) && !pool_has_idle(pool, other->binding);
}

/* The place of the lane's first batch that may start. Few workers confirm failures, so that they
 * stay warm. */
static Batch **next_in(Lane *lane, const Pool *pool) {
    Batch **link = &lane->first;
    while (*link != NULL && (*link)->confirms && lane->station->confirming >= pool_spares(pool)) {
        link = &(*link)->next;
    }
    return link;
}

Batch *schedule_take(Schedule *schedule, const Pool *pool, bool share_time) {
    Lane *best = NULL;
    for (Lane *lane = schedule->lanes; lane != NULL; lane = lane->next) {
        if (*next_in(lane, pool) != NULL && lane->station->running < worker_limit(schedule, lane) &&
            (best == NULL || goes_before(schedule, lane, best, pool, share_time))) {
            best = lane;
        }
    }
    if (best == NULL) {
        return NULL;
    }
    Batch **link = next_in(best, pool);
    Batch *batch = *link;
    *link = batch->next;
    if (batch == best->last) {
        for (best->last = best->first; best->last != NULL && best->last->next != NULL;) {
            best->last = best->last->next;
        }
    }
    best->waiting--;
    return batch;
}

bool schedule_has_waiting(const Schedule *schedule) {
    const Lane *lane = schedule->lanes;
    while (lane != NULL && lane->first == NULL) {
        lane = lane->next;
    }
    return lane != NULL;
}

uint32_t schedule_concurrency(const Schedule *schedule, const Pool *pool) {
    size_t total = 0;
    for (const Station *station = schedule->stations; station != NULL; station = station->next) {
        size_t workers = station->running;
        for (const Lane *lane = schedule->lanes; lane != NULL; lane = lane->next) {
            const size_t limit = lane->station == station ? worker_limit(schedule, lane) : 0;
            if (workers < limit) {
                workers = workers + lane->waiting < limit ? workers + lane->waiting : limit;
            }
        }
        total += workers;
    }
    return total < 1 ? 1 : total < pool_size(pool) ? (uint32_t)total : pool_size(pool);
}

void batch_free(Batch *batch) {
    list_free(&batch->cases);
    list_free(&batch->company);
    list_free(&batch->reported);
    json_decref(batch->suspect);
    json_decref(batch->unavailable);
    json_decref(batch->held);
    free(batch);
}

void schedule_free(Schedule *schedule) {
    for (Lane *lane; (lane = schedule->lanes) != NULL;) {
        for (Batch *batch; (batch = lane->first) != NULL;) {
            lane->first = batch->next;
            batch_free(batch);
        }
        schedule->lanes = lane->next;
        job_free(&lane->job);
        json_decref(lane->shared);
        free(lane->binding);
        free(lane->binding_to_confirm);
        free(lane);
    }
    for (Station *station; (station = schedule->stations) != NULL;) {
        schedule->stations = station->next;
        json_decref(station->retired);
        free(station->gpu);
        free(station->id);
        free(station);
    }
}
