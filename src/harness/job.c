#include "harness/job.h"

#include "base/record.h"

#include <stdlib.h>

const char *tier_name(Tier tier) {
    static const char *const names[TIER_COUNT] = {"quick", "standard", "full"};
    return names[tier];
}

Job job_like(const Job *model) {
    Job job = *model;
    job.cases = (StringList){0};
    job.plant = model->plant != NULL ? string_copy(model->plant) : NULL;
    job.only = model->only != NULL ? string_copy(model->only) : NULL;
    json_incref(job.target);
    json_incref(job.library);
    json_incref(job.options);
    json_incref(job.inputs);
    json_incref(job.environment);
    json_incref(job.launcher);
    return job;
}

void job_free(Job *job) {
    list_free(&job->cases);
    free(job->plant);
    free(job->only);
    json_decref(job->target);
    json_decref(job->library);
    json_decref(job->options);
    json_decref(job->inputs);
    json_decref(job->environment);
    json_decref(job->launcher);
    *job = (Job){0};
}

json_t *job_to_json(const Job *job) {
    json_t *record =
        json_pack("{s:O*,s:O*,s:O*,s:O*,s:O*,s:O*,s:s*}", "target", job->target, "library",
                  job->library, "options", job->options, "inputs", job->inputs, "environment",
                  job->environment, "launcher", job->launcher, "plant", job->plant);
    for (size_t i = 0; i < job->cases.count; i++) {
        record_append(record, "cases", "%s", job->cases.items[i]);
    }
    json_object_set_new(record, "after_crash", json_boolean(job->after_crash));
    json_object_set_new(record, "after_hang", json_boolean(job->after_hang));
    if (job->only != NULL) {
        record_set_string(record, "only", job->only);
    }
    record_set_count(record, "tier", job->tier);
    record_set_count(record, "seed", job->seed);
    record_set_count(record, "repeat", job->repeat);
    record_set_count(record, "threads", job->threads);
    record_set_number(record, "deadline", job->deadline);
    record_set_number(record, "case_seconds", job->case_seconds);
    record_set_count(record, "plant_one_in", job->plant_one_in);
    record_set_count(record, "plant_seed", job->plant_seed);
    return record;
}

Job job_from_json(const json_t *record) {
    const Job borrowed = {
        .tier = (Tier)record_count(record, "tier", TIER_QUICK),
        .seed = record_count(record, "seed", 0),
        .repeat = (uint32_t)record_count(record, "repeat", 1),
        .threads = (uint32_t)record_count(record, "threads", 1),
        .deadline = record_number(record, "deadline", 0),
        .case_seconds = record_number(record, "case_seconds", 0),
        .target = json_object_get(record, "target"),
        .library = json_object_get(record, "library"),
        .options = json_object_get(record, "options"),
        .inputs = json_object_get(record, "inputs"),
        .environment = json_object_get(record, "environment"),
        .launcher = json_object_get(record, "launcher"),
        .plant = (char *)record_string(record, "plant", NULL),
        .after_crash = record_flag(record, "after_crash"),
        .after_hang = record_flag(record, "after_hang"),
        .only = (char *)record_string(record, "only", NULL),
        .plant_one_in = (uint32_t)record_count(record, "plant_one_in", 0),
        .plant_seed = record_count(record, "plant_seed", 0),
    };
    Job job = job_like(&borrowed);
    size_t index = 0;
    const json_t *name = NULL;
    json_array_foreach (json_object_get(record, "cases"), index, name) {
        list_add(&job.cases, json_string_value(name));
    }
    return job;
}
