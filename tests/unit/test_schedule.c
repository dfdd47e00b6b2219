#include "run/schedule.h"
#include "support/fake_device.h"
#include "support/support.h"

enum { WORKERS = 16 };

static Lane *add_lane(Schedule *schedule, const char *name, size_t batches) {
    Job job = {.target = fake_target("cuda"), .options = json_object()};
    json_object_set_new(json_object_get(job.target, "capabilities"), "gpu", json_true());
    list_add(&job.cases, name);
    Lane *lane = schedule_add_lane(schedule, &job, WORKERS);
    for (size_t i = 0; i < batches; i++) {
        schedule_add_batch(lane, STAGE_FIRST, false);
    }
    job_free(&job);
    return lane;
}

static void assert_running(size_t math_batches, uint32_t math_workers, uint32_t solver_workers) {
    Schedule schedule = {0};
    Pool *pool = pool_new(WORKERS, &(Error){0});
    const Lane *math = add_lane(&schedule, "math.sin.f32", math_batches);
    const Lane *solver = add_lane(&schedule, "solver.potrf.f32.8", 100);
    for (Batch *batch; (batch = schedule_take(&schedule, pool, false)) != NULL;) {
        batch->lane->running++;
        batch->lane->station->running++;
        batch_free(batch);
    }
    assert_int_equal(math->running, math_workers);
    assert_int_equal(solver->running, solver_workers);
    schedule_free(&schedule);
    pool_free(pool);
}

static void a_capped_suite_runs_beside_the_others_and_keeps_its_cap(void **state) {
    (void)state;
    assert_running(100, 11, 5);
    assert_running(3, 3, 8);
}

TEST_MAIN(TEST(a_capped_suite_runs_beside_the_others_and_keeps_its_cap))
