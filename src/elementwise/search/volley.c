#include "elementwise/search/volley.h"

#include "base/parallel.h"
#include "elementwise/judging.h"

#include <stdlib.h>

enum { ROUNDS_TO_AN_AUDIT = 32, PLANTED_RAYS = 32, MOST_HOST_LANES = 1 << 21 };

typedef struct {
    uint64_t row[OPERANDS_MAX], results[RESULTS_MAX];
    uint32_t point;
    Verdict verdict;
    bool judged;
} Hit;

typedef struct {
    const Operation *operation;
    const Ray *rays;
    Hit *hits;
    const Nominee *nominees; /* from the device; or else: */
    size_t *offsets;         /* of each ray's first work-item */
    InputRows rows;
    Outputs outputs;
} Round;

static void judge_point(const Round *round, size_t number, uint32_t point,
                        const uint64_t *results) {
    const Operation *operation = round->operation;
    Hit *worst = &round->hits[number];
    Hit hit = {.point = point, .judged = true};
    ray_row(operation, &round->rays[number], point, hit.row);
    memcpy(hit.results, results, operation->result_count * sizeof *results);
    hit.verdict = judging_verdict(operation, hit.row, results);
    if (!worst->judged || hit.verdict.outcome > worst->verdict.outcome ||
        (hit.verdict.outcome == worst->verdict.outcome && hit.verdict.ulp > worst->verdict.ulp)) {
        *worst = hit;
    }
}

/* The lanes of one work-item come from different rays. */
static size_t lane_of(const Round *round, size_t number, uint32_t point) {
    const uint32_t width = round->operation->width;
    return (round->offsets[number] + point) * width + number % width;
}

static uint64_t *row_at(const Round *round, size_t lane) {
    return round->rows.bits + lane * round->operation->operand_count;
}

static void lay_on_host(void *context, size_t number, uint32_t thread) {
    (void)thread;
    const Round *round = context;
    for (uint32_t point = 0; point < round->rays[number].points; point++) {
        ray_row(round->operation, &round->rays[number], point,
                row_at(round, lane_of(round, number, point)));
    }
}

/* A ray with no curve has the first point of each part judged. */
static void screen_on_host(void *context, size_t number, uint32_t thread) {
    (void)thread;
    const Round *round = context;
    const Ray *ray = &round->rays[number];
    const uint32_t count = round->operation->result_count;
    uint32_t worst = 0;
    uint64_t largest = 0;
    for (uint32_t point = 0; point < ray->points;
         point += ray->fitted ? 1 : ray->points / RAY_PARTS) {
        const uint64_t *results = round->outputs.results + lane_of(round, number, point) * count;
        if (!ray->fitted) {
            judge_point(round, number, point, results);
            continue;
        }
        const uint64_t error = ray_error_bits(round->operation, ray, point, results);
        worst = error > largest ? point : worst;
        largest = error > largest ? error : largest;
    }
    if (ray->fitted) {
        judge_point(round, number, worst,
                    round->outputs.results + lane_of(round, number, worst) * count);
    }
}

/* Runs as many of the rays as fit in memory, and returns their number in `done`. */
static bool run_on_host(const Volley *volley, const Ray *rays, size_t count, Hit *hits,
                        bool reports, size_t *done, Error *error) {
    const Operation *operation = &volley->compiled->operation;
    const uint32_t threads = job_threads(volley->compiled->harness->job), width = operation->width;
    Round round = {operation, rays, hits, .offsets = memory_zeroed(count, sizeof(size_t))};
    size_t items = 0;
    for (*done = 0; *done < count && (*done % width != 0 || items * width < MOST_HOST_LANES);
         ++*done) {
        round.offsets[*done] = items;
        items += (*done + 1) % width == 0 ? rays[*done].points : 0;
    }
    round.rows =
        (InputRows){memory_resize(NULL, items * width, operation->operand_count * sizeof(uint64_t)),
                    items * width, .operand_count = operation->operand_count};
    parallel_for(*done, threads, lay_on_host, &round);
    const bool ran =
        execute_lanes(volley->compiled, &(Lanes){.rows = &round.rows, .count = round.rows.rows},
                      &round.outputs, error);
    if (ran) {
        parallel_for(*done, threads, screen_on_host, &round);
    }
    for (size_t i = 0; ran && reports && i < *done; i++) {
        const uint32_t lane = (uint32_t)(i % width);
        volley->on_hit(volley->context, &rays[i],
                       row_at(&round, lane_of(&round, i, hits[i].point) - lane), lane,
                       hits[i].results, &hits[i].verdict);
    }
    outputs_free(&round.outputs);
    free(round.rows.bits);
    free(round.offsets);
    return ran;
}

static const Nominee *worst_of(const Nominee *parts) {
    const Nominee *worst = parts;
    for (const Nominee *part = parts + 1; part < parts + RAY_PARTS; part++) {
        worst = part->error_bits > worst->error_bits ? part : worst;
    }
    return worst;
}

static void judge_nominees(void *context, size_t number, uint32_t thread) {
    (void)thread;
    const Round *round = context;
    const Nominee *parts = round->nominees + number * RAY_PARTS;
    for (const Nominee *part = parts; part < parts + RAY_PARTS; part++) {
        if (!round->rays[number].fitted || part == worst_of(parts)) {
            judge_point(round, number, (uint32_t)part->point, &part->result);
        }
    }
}

/* Each nominee must lie in its part, and have the error that the host works out for it. */
static bool nominees_hold(const Operation *operation, const Ray *rays, size_t count,
                          const Nominee *nominees) {
    bool hold = true;
    for (size_t i = 0; hold && i < count * RAY_PARTS; i++) {
        const Ray *ray = &rays[i / RAY_PARTS];
        const Nominee *nominee = &nominees[i];
        hold = nominee->point / (ray->points / RAY_PARTS) == i % RAY_PARTS &&
               nominee->error_bits ==
                   (ray->fitted
                        ? ray_error_bits(operation, ray, (uint32_t)nominee->point, &nominee->result)
                        : 0);
    }
    return hold;
}

/* A spoilt result must be nominated, unless the part has a worse one. */
static bool plants_come_back(Volley *volley, const Ray *rays, Random *random, Error *error) {
    const Operation *operation = &volley->compiled->operation;
    uint32_t spoilt[PLANTED_RAYS];
    Nominee nominees[PLANTED_RAYS * RAY_PARTS];
    for (size_t i = 0; i < PLANTED_RAYS; i++) {
        spoilt[i] = (uint32_t)random_below(random, rays[i].points);
    }
    if (!device_rays_screen(&volley->buffers, volley->compiled, rays, PLANTED_RAYS, spoilt,
                            nominees, error)) {
        return false;
    }
    bool back = nominees_hold(operation, rays, PLANTED_RAYS, nominees);
    for (size_t i = 0; i < PLANTED_RAYS; i++) {
        const Nominee *nominee =
            &nominees[i * RAY_PARTS + spoilt[i] / (rays[i].points / RAY_PARTS)];
        back = back && (!rays[i].fitted || nominee->point == spoilt[i] ||
                        f64_from_bits(nominee->error_bits) >= 16);
    }
    return back ||
           error_set(error, ERROR_DEVICE, "planted wrong values did not come back from the device");
}

static bool audit(Volley *volley, const Round *round, size_t count, Error *error) {
    Random random = {volley->rounds};
    const size_t number = random_below(&random, count);
    Hit hit = {0};
    return plants_come_back(volley, round->rays, &random, error) &&
           run_on_host(volley, &round->rays[number], 1, &hit, false, &(size_t){0}, error) &&
           ((hit.point == round->hits[number].point &&
             hit.results[0] == round->hits[number].results[0]) ||
            error_set(error, ERROR_DEVICE, "a sample came out differently on the host"));
}

static bool run_on_device(Volley *volley, const Ray *rays, size_t count, Hit *hits, Error *error) {
    const CompiledCase *compiled = volley->compiled;
    Nominee *nominees = memory_zeroed(count * RAY_PARTS, sizeof *nominees);
    Round round = {&compiled->operation, rays, hits, nominees};
    bool ok = device_rays_screen(&volley->buffers, compiled, rays, count, NULL, nominees, error) &&
              (nominees_hold(round.operation, rays, count, nominees) ||
               error_set(error, ERROR_DEVICE,
                         "the device measured an error in another way than the host"));
    if (ok) {
        parallel_for(count, job_threads(compiled->harness->job), judge_nominees, &round);
        ok = volley->rounds % ROUNDS_TO_AN_AUDIT != 0 || audit(volley, &round, count, error);
    }
    for (size_t i = 0; ok && i < count; i++) {
        volley->on_hit(volley->context, &rays[i], hits[i].row, 0, hits[i].results,
                       &hits[i].verdict);
    }
    free(nominees);
    return ok;
}

bool volley_run(Volley *volley, const Ray *rays, size_t count, Error *error) {
    Hit *hits = memory_zeroed(count, sizeof *hits);
    volley->on_device =
        volley->on_device && run_on_device(volley, rays, count, hits, &volley->distrust);
    volley->rounds++;
    memset(hits, 0, count * sizeof *hits);
    bool ran = true;
    for (size_t first = 0, done = 0; ran && !volley->on_device && first < count; first += done) {
        ran = run_on_host(volley, rays + first, count - first, hits + first, true, &done, error);
    }
    free(hits);
    return ran;
}

void volley_free(Volley *volley) {
    device_rays_free(&volley->buffers, volley->compiled->harness->device);
}
