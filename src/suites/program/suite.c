#include "suites/program/suite.h"

#include "suites/program/name.h"

#include <inttypes.h>
#include <stdlib.h>

static bool canonical(const char *name, Text *spelling, Error *error) {
    ProgramCase test;
    if (!program_case_parse(name, &test, error)) {
        return false;
    }
    char *printed = program_case_name(&test);
    text_append(spelling, printed);
    free(printed);
    return true;
}

/* Each family's share of a tier. */
static const uint32_t counts[TIER_COUNT][FAMILY_COUNT] = {
    [TIER_QUICK] = {768, 64, 32, 16},
    [TIER_STANDARD] = {6144, 1024, 512, 256},
    [TIER_FULL] = {12288, 2048, 1024, 512},
};

/* Round r has the numbers that follow r times the tier's. */
static void list_round(Tier tier, uint64_t round, StringList *names) {
    for (Family family = 0; family < FAMILY_COUNT; family++) {
        const uint64_t count = counts[tier][family];
        for (uint64_t number = round * count; number < (round + 1) * count; number++) {
            list_addf(names, "program.%s.%" PRIu64, family_names[family], number);
        }
    }
}

static void list(Tier tier, StringList *names) {
    list_round(tier, 0, names);
}

static void list_more(uint64_t round, StringList *names) {
    list_round(TIER_FULL, round, names);
}

static Pacing pacing(const Job *job) {
    if (target_has(job->target, HAS_SLOW_COMPILER)) {
        return (Pacing){.batch = 512, .timeout = 900};
    }
    /* Only a hunt has enough programs to keep a GPU's many cores busy with large jobs. */
    const bool large = job->tier == TIER_FULL && target_has(job->target, HAS_GPU);
    return (Pacing){
        .batch = large ? PROGRAMS_TO_A_COMPILE : 64, .timeout = 60, .learns_from_hang = true};
}

static const Plant plants[] = {
    {"program-dropped-barrier", "the compiler leaves every barrier out",
     "program.group.0 program.group.1", STATUS_FAIL, "wrong-value", 0},
    {"program-lost-sign-extension", "the compiler widens a signed value with zeros",
     "program.int.6 program.int.3", STATUS_FAIL, "wrong-value", 0},
    {0},
};

const Suite program_suite = {
    .name = "program",
    .canonical = canonical,
    .list = list,
    .pacing = pacing,
    .list_more = list_more,
    .run = program_run,
    .show = program_show,
    .vary = program_vary,
    .shrink = program_shrink,
    .reproduce = program_reproduce,
    .tests_compiler = true,
    .plants = plants,
};
