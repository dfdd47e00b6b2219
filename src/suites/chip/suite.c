#include "suites/chip/suite.h"

#include "base/poison.h"
#include "base/record.h"
#include "harness/arrays.h"
#include "harness/batches.h"
#include "harness/census.h"
#include "harness/kernel_program.h"
#include "harness/show.h"
#include "suites/chip/units.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define KNOWN_ANSWER "a chain of operations must end in the answer that the host works out"
#define FLIPPED_BIT "chip-flipped-bit"

enum { FEWEST_RUNS = 3, ITEMS_SHOWN = 4 };

static bool canonical(const char *name, Text *spelling, Error *error) {
    ChipUnit unit;
    if (!chip_unit_parse(name, &unit, error)) {
        return false;
    }
    chip_unit_print(unit, spelling);
    return true;
}

static void list(Tier tier, StringList *names) {
    (void)tier;
    for (ChipUnit unit = 0; unit < CHIP_UNIT_COUNT; unit++) {
        Text name = {0};
        chip_unit_print(unit, &name);
        list_add(names, name.data);
        text_free(&name);
    }
}

static Pacing pacing(const Job *job) {
    return (Pacing){.batch = 3, .timeout = target_has(job->target, HAS_SLOW_COMPILER) ? 900 : 60};
}

static size_t scratch_words(const ChipWork *work) {
    return work->unit == CHIP_GLOBAL ? (size_t)work->groups * work->cells : 1;
}

typedef struct {
    Census census;
    uint64_t wrong_groups;
    json_t *worst; /* the first wrong answer */
} Answers;

static void take_answers(const ChipWork *work, const uint64_t *got, const uint64_t *places,
                         Answers *answers) {
    for (uint32_t group = 0; group < work->groups; group++) {
        uint64_t digest = 0;
        bool wrong = false;
        for (uint32_t item = 0; item < work->group_size; item++, got++) {
            digest = random_mix(digest + *got);
            const bool right = chip_answer_is_right(work, item, *got);
            wrong |= !right;
            if (!right && answers->worst == NULL) {
                const NumberType type = work->unit == CHIP_SPECIAL ? TYPE_F32 : TYPE_U64;
                answers->worst = json_pack(
                    "{s:o,s:s,s:s}", "where", json_sprintf("work-item %u of group %u", item, group),
                    "got", number_print(type, type == TYPE_F32 ? (uint32_t)*got : *got).text,
                    "want", number_print(type, work->right[item]).text);
            }
        }
        answers->wrong_groups += wrong;
        census_add(&answers->census, (uint32_t)places[group], digest);
    }
    answers->census.runs++;
}

static bool launch_repeatedly(Harness *harness, const ChipWork *work, Kernel *kernel,
                              Answers *answers, StrayWrite *stray, Error *error) {
    const size_t items = (size_t)work->groups * work->group_size;
    uint64_t *got = memory_zeroed(items, sizeof *got);
    uint64_t *places = memory_zeroed(work->groups, sizeof *places);
    const KernelArray arrays[CHIP_ARGUMENTS] = {
        [CHIP_SEEDS] = {.count = work->group_size, .initial = work->seeds},
        [CHIP_ANSWERS] = {.count = items, .after = got},
        [CHIP_PLACES] = {.count = work->groups, .after = places},
        [CHIP_SCRATCH] = {.count = scratch_words(work)},
        [CHIP_VICTIM] = {.value = target_limit(harness->job->target, LIMIT_COMPUTE_UNITS) * 3 / 4},
    };
    const ArrayLaunch launch = {kernel,         chip_parameters, arrays,
                                CHIP_ARGUMENTS, items,           work->group_size};
    ArrayBuffers buffers = {0};
    bool ok = true;
    while (ok && stray->array == NULL &&
           (answers->census.runs < FEWEST_RUNS || answers->census.runs < harness->job->repeat)) {
        ok = arrays_launch(harness->device, &buffers, &launch, stray, error);
        take_answers(work, got, places, answers);
        harness_progress(harness, 0);
    }
    array_buffers_free(&buffers, harness->device);
    free(places);
    free(got);
    return ok;
}

/* Where most groups are wrong, the fault is the compiler's or the whole device's. */
static json_t *result_for(const char *name, const Job *job, const ChipWork *work, Answers *answers,
                          StrayWrite stray) {
    json_t *result = result_new(name);
    record_set_count(result, "inputs", answers->census.count * work->group_size);
    json_object_set(result, "worst", answers->worst);
    if (stray.array != NULL) {
        result_fail(result, "overrun", cite(CENSUS_RULES), "the kernel wrote %s array '%s'",
                    stray.where, stray.array);
    } else if (2 * answers->wrong_groups > answers->census.count) {
        result_fail(result, "wrong-value", cite(CENSUS_RULES), KNOWN_ANSWER);
    } else {
        census_report(&answers->census,
                      work->knows_place ? target_limit(job->target, LIMIT_COMPUTE_UNITS) : 0,
                      result);
        record_printf(result, "digest", "%016" PRIx64, census_agreement(&answers->census).digest);
    }
    return result;
}

/* NULL for an error that is the harness's to report. */
static json_t *run_case(Harness *harness, BatchedCase *batched) {
    const ChipWork *work = batched->own;
    Device *device = harness->device;
    Answers answers = {.census = {.by_group = !work->knows_place}};
    StrayWrite stray = {0};
    Kernel *kernel = device->api->kernel(device, batched->program, "exercise", &batched->error);
    json_t *result = kernel != NULL && launch_repeatedly(harness, work, kernel, &answers, &stray,
                                                         &batched->error)
                         ? result_for(batched->name, harness->job, work, &answers, stray)
                         : NULL;
    json_decref(answers.worst);
    census_free(&answers.census);
    return result;
}

static void print_program(Text *source, BatchedCase *const *members, size_t count) {
    (void)count;
    chip_print_program(members[0]->own, source);
}

static void run(Harness *harness) {
    static const BatchRules rules = {.print = print_program, .most_cases = 1};
    const StringList *names = &harness->job->cases;
    ChipWork *works = memory_zeroed(names->count, sizeof *works);
    BatchedCase *cases = memory_zeroed(names->count, sizeof *cases);
    for (size_t i = 0; i < names->count; i++) {
        Error error = {0};
        const bool made = chip_work_make(names->items[i], harness->job, &works[i], &error);
        works[i].planted = harness_planted(harness, FLIPPED_BIT);
        cases[i] = (BatchedCase){names->items[i], &works[i], .error = made ? (Error){0} : error};
    }
    Batches *batches = batches_plan(harness, &rules, cases, names->count);
    for (BatchedCase *next; (next = batches_next(batches)) != NULL;) {
        batches_announce(batches, next->name, "running");
        batches_report(batches, next,
                       next->error.kind == ERROR_NONE ? run_case(harness, next) : NULL);
    }
    batches_free(batches);
    free(cases);
    free(works);
}

static bool show(const Job *job, Showing *showing, Error *error) {
    ChipWork work;
    if (!chip_work_make(job->cases.items[0], job, &work, error)) {
        return false;
    }
    ChipKernel kernel;
    chip_kernel_make(&work, &kernel);
    const bool ok = show_kernel(showing, work.dialect, &(BuildOptions){0}, kernel.prelude.data, "",
                                &kernel.source, error);
    chip_kernel_free(&kernel);
    text_printf(&showing->inputs,
                "%u work-groups of %u, all with the same seeds. The first:", work.groups,
                work.group_size);
    list_add(&showing->rows, "work-item\tseed\tright answer");
    for (uint32_t item = 0; item < work.group_size && item < ITEMS_SHOWN; item++) {
        list_addf(&showing->rows, "%u\t0x%" PRIx64 "\t0x%" PRIx64, item, work.seeds[item],
                  work.right[item]);
    }
    show_check(showing, STATUS_FAIL, cite(CENSUS_RULES), KNOWN_ANSWER);
    show_check(showing, STATUS_FAIL, cite(CENSUS_RULES), "every work-group gives the same bits");
    return ok;
}

static bool reproduce(const Job *job, const json_t *result, Reproducer *reproducer, Error *error) {
    ChipWork work;
    if (!chip_work_make(job->cases.items[0], job, &work, error)) {
        return false;
    }
    Text check = {0};
    uint32_t item = 0;
    if (string_equal(record_string(result, "kind", ""), "wrong-value")) {
        const char *where = record_string(json_object_get(result, "worst"), "where", "");
        item = (uint32_t)strtoul(where + strcspn(where, "0123456789"), NULL, 10) % work.group_size;
    }
    text_printf(&check, "    if (");
    if (work.unit == CHIP_SPECIAL) {
        text_printf(&check, "!(fabs(f32_value((uint32_t)answers[%u]) / %a - 1) < 0x1p-7)", item,
                    number_to_double(TYPE_F32, work.right[item]));
    } else {
        text_printf(&check, "answers[%u] != 0x%" PRIx64 "u", item, work.right[item]);
    }
    text_printf(&check, ") {\n        puts(\"work-item %u is wrong\");\n        return 1;\n    }\n",
                item);
    census_print_check("answers", work.groups, work.group_size, &check);
    const size_t items = (size_t)work.groups * work.group_size;
    const ProgramArgument arguments[CHIP_ARGUMENTS] = {
        [CHIP_SEEDS] = {"seeds", TYPE_U64, work.group_size, work.seeds},
        [CHIP_ANSWERS] = {"answers", TYPE_U64, items, .fill = POISON_NUMBER},
        [CHIP_PLACES] = {"places", TYPE_U32, work.groups},
        [CHIP_SCRATCH] = {"scratch", TYPE_U32, scratch_words(&work)},
    };
    Text source = {0};
    chip_print_program(&work, &source);
    const KernelProgram program = {
        source.data, "exercise",      .arguments = arguments, CHIP_ARGUMENTS,
        items,       work.group_size, .check = check.data,    .repeat = job->repeat};
    const bool ok = kernel_program_print(job->target, &program, reproducer, error);
    text_free(&source);
    text_free(&check);
    return ok;
}

static const Plant plants[] = {
    {FLIPPED_BIT, "one multiprocessor flips one bit of one result", "chip.f32 chip.int",
     STATUS_FAIL, "multiprocessor", 0},
    {0},
};

const Suite chip_suite = {
    .name = "chip",
    .canonical = canonical,
    .list = list,
    .pacing = pacing,
    .run = run,
    .show = show,
    .reproduce = reproduce,
    .plants = plants,
};
