/* A search goes in rounds of rays. The screen finds the worst point of each ray and the judge
 * measures it. Early rays go anywhere, later ones near the worst regions, and the last ones sweep
 * the neighbours of the worst input. */

#include "elementwise/search/search.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/record.h"
#include "elementwise/search/guide.h"
#include "elementwise/search/volley.h"
#include "elementwise/sweep/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    RAYS = 240, /* a multiple of every width */
    ROUNDS = 64,
    FEWEST_ROUNDS = 8,
    ORDINARY_COST = 10,
    /* On a GPU a point costs next to nothing beside the fit of its ray, and a budget has room for
       more rays. */
    GPU_RAYS = 4 * RAYS,
    GPU_POINTS_EXPLORING = 1 << 14,
    GPU_POINTS = 1 << 17,
    GPU_POINTS_COSTLY = 1 << 19,
    RANDOM_ROWS = 48 * 256,
};

#define EXPLORING 0.2 /* the share of the effort before any ray follows a lead */
#define SWEEPING 0.97 /* and before the local sweep */
#define BUDGET_USED 0.9

typedef struct {
    uint64_t row[OPERANDS_MAX];
    uint32_t moving;
    uint64_t longest;
} Shot;

typedef struct {
    CompiledCase *compiled;
    const Operation *operation;
    uint32_t threads;
    SearchGuide guide;
    uint32_t movable[OPERANDS_MAX];
    uint32_t movable_count;
    bool long_rays;
    size_t ray_count;
    uint32_t points; /* the most that a ray of this round has */
    Shot shots[GPU_RAYS];
    Ray rays[GPU_RAYS];
    Volley volley;
    Tally *found;
    uint64_t swept_rays;
    uint64_t screened;
    double start;
    double seconds; /* that --budget gives it, or 0 */
    uint32_t rounds;
} Search;

/* A millionth of an f64's binade in all, or 16 times that for a long ray; every value of a narrower
 * type. */
static uint64_t draw_stride(const Search *search, NumberType type, Random *random) {
    const uint64_t least = (UINT64_C(1) << (search->long_rays ? 36 : 32)) / search->points;
    return type == TYPE_F64 ? least + 2 * random_below(random, least / 2) + 1 : 1;
}

/* Rays end to end, on either side of the worst input in turn. */
static void aim_local_sweep(Search *search, Shot *shot) {
    const uint64_t turn = search->swept_rays / search->movable_count;
    shot->moving = search->movable[search->swept_rays++ % search->movable_count];
    shot->longest = 1;
    memcpy(shot->row, search->guide.leads[0].row, sizeof shot->row);
    const NumberType type = search->operation->operands[shot->moving];
    const uint64_t distance = (turn + 1) / 2 * search->points;
    shot->row[shot->moving] =
        (shot->row[shot->moving] + (turn % 2 == 0 ? distance : -distance)) & number_mask(type);
    if (!compiled_admits(search->compiled, shot->row)) {
        guide_nearby(&search->guide, 1, shot->row);
    }
}

static void aim_shot(Search *search, double progress, Shot *shot) {
    Random *random = &search->guide.random;
    if (progress >= SWEEPING && search->guide.lead_count > 0) {
        aim_local_sweep(search, shot);
        return;
    }
    const double focus = (progress - EXPLORING) / (1 - EXPLORING);
    if (focus < 0 || random_unit(random) < 0.3 * (1 - focus)) {
        guide_anywhere(&search->guide, shot->row);
    } else {
        guide_nearby(&search->guide, focus, shot->row);
    }
    shot->moving = search->movable[random_below(random, search->movable_count)];
    shot->longest = draw_stride(search, search->operation->operands[shot->moving], random);
}

/* A ray that leaves --range shrinks to the row that it was aimed at. */
static void fit_ray(void *context, size_t number, uint32_t thread) {
    (void)thread;
    Search *search = context;
    const Shot *shot = &search->shots[number];
    Ray *ray = &search->rays[number];
    uint64_t last[OPERANDS_MAX];
    ray_fit(search->operation, shot->row, shot->moving, shot->longest, search->points, ray);
    ray_row(search->operation, ray, ray->points - 1, last);
    if (!compiled_admits(search->compiled, ray->start) ||
        !compiled_admits(search->compiled, last)) {
        *ray = (Ray){.moving = shot->moving, .points = RAY_POINTS};
        memcpy(ray->start, shot->row, sizeof ray->start);
    }
}

/* The histogram is left to the tier's sample, which is not biased toward the worst. */
static void count_hit(void *context, const Ray *ray, const uint64_t *item, uint32_t lane,
                      const uint64_t *results, const Verdict *verdict) {
    Search *search = context;
    search->found->inputs += verdict->outcome != OUTCOME_UNJUDGED;
    tally_count_findings(search->found, verdict, 1);
    tally_offer(search->found, search->operation, item, lane, results, verdict);
    guide_note(&search->guide, item + (size_t)lane * search->operation->operand_count, verdict);
    search->screened += ray->fitted ? ray->points : RAY_PARTS;
}

static bool run_rays(Search *search, double progress, Error *error) {
    search->points = !search->long_rays                        ? RAY_POINTS
                     : progress < EXPLORING                    ? GPU_POINTS_EXPLORING
                     : search->operation->cost > ORDINARY_COST ? GPU_POINTS_COSTLY
                                                               : GPU_POINTS;
    for (size_t number = 0; number < search->ray_count; number++) {
        aim_shot(search, progress, &search->shots[number]);
    }
    parallel_for(search->ray_count, search->threads, fit_ray, search);
    return volley_run(&search->volley, search->rays, search->ray_count, error);
}

/* --search random: what the guided search is measured against. */
static bool run_random(Search *search, Error *error) {
    const uint32_t count = search->operation->operand_count;
    InputRows rows = {memory_zeroed(RANDOM_ROWS, count * sizeof(uint64_t)), RANDOM_ROWS,
                      .operand_count = count};
    for (size_t i = 0; i < rows.rows; i++) {
        guide_anywhere(&search->guide, rows.bits + i * count);
    }
    search->screened += rows.rows;
    const bool ran = compiled_judge(search->compiled, &rows, search->found, NULL, error);
    free(rows.bits);
    return ran;
}

static void search_open(Search *search, CompiledCase *compiled, const Tally *sampled) {
    const Job *job = compiled->harness->job;
    const Operation *operation = &compiled->operation;
    search->compiled = compiled;
    search->operation = operation;
    search->threads = job_threads(job);
    search->start = clock_seconds();
    search->seconds = BUDGET_USED * harness_seconds_left(compiled->harness);
    const uint32_t rounds =
        operation->cost > ORDINARY_COST ? ROUNDS * ORDINARY_COST / operation->cost : ROUNDS;
    /* The rays depend on the target, and never on where they are screened. */
    const bool takes = device_rays_take(operation);
    search->long_rays = takes && target_has(job->target, HAS_GPU) &&
                        target_has(job->target, HAS_FAST_F64) &&
                        operation_dialect(job) != DIALECT_SYCL;
    search->ray_count = search->long_rays && operation->cost <= ORDINARY_COST && search->seconds > 0
                            ? GPU_RAYS
                            : RAYS;
    search->rounds = rounds > FEWEST_ROUNDS ? rounds : FEWEST_ROUNDS;
    search->volley = (Volley){compiled, .on_hit = count_hit, .context = search};
    search->volley.on_device =
        takes && job->plant == NULL && device_pass_applies(compiled, &search->volley.distrust);
    for (uint32_t k = 0; k < operation->operand_count; k++) {
        if (number_is_float(operation->operands[k])) {
            search->movable[search->movable_count++] = k;
        }
    }
    guide_open(&search->guide, compiled);
    const Sample *samples[] = {sampled->has_largest ? &sampled->largest : NULL,
                               tally_worst(sampled, operation)};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        if (samples[i] != NULL) {
            guide_note(&search->guide,
                       samples[i]->operands + (size_t)samples[i]->lane * operation->operand_count,
                       &samples[i]->verdict);
        }
    }
}

/* From 0 at the first round to 1 at the last. */
static double progress_at(const Search *search, uint32_t round) {
    return search->seconds > 0 ? (clock_seconds() - search->start) / search->seconds
                               : (double)round / (search->rounds - 1);
}

bool search_run(CompiledCase *compiled, const Tally *sampled, Tally *found, json_t *remarks,
                Error *error) {
    if (compiled->operation.class->exact == NULL || !sampled->has_largest) {
        return true; /* with no error to measure there is nothing to follow */
    }
    const char *method = record_string(compiled->harness->job->options, "search", "guided");
    Search *search = memory_zeroed(1, sizeof *search);
    search->found = found;
    search_open(search, compiled, sampled);
    bool ran = true;
    double progress = 0;
    for (uint32_t round = 0; ran && progress < 1 && search->movable_count > 0; round++) {
        progress = progress_at(search, round);
        harness_progress(compiled->harness, fmin(progress, 1));
        ran = string_equal(method, "random") ? run_random(search, error)
                                             : run_rays(search, progress, error);
    }
    json_object_set_new(remarks, "search",
                        json_pack("{s:s,s:I,s:f}", "method", method, "screened",
                                  (json_int_t)search->screened, "seconds",
                                  round((clock_seconds() - search->start) * 1e3) / 1e3));
    guide_close(&search->guide);
    record_set_string(remarks, "judge",
                      search->volley.on_device && search->volley.rounds > 0 ? "device" : "host");
    if (search->volley.distrust.kind != ERROR_NONE) {
        record_append(remarks, "details", "screened on the host: %s",
                      search->volley.distrust.message);
    }
    volley_free(&search->volley);
    free(search);
    return ran;
}
