#ifndef ASSAY_HARNESS_CENSUS_H
#define ASSAY_HARNESS_CENSUS_H

/* Compares the same work across multiprocessors and runs. Each work-group does all of the work,
 * and leaves a digest of its results and its multiprocessor_id(); see DialectDescriptor. */

#include "harness/harness.h"

#define CENSUS_RULES "@manual/check#A failing chip"

typedef struct {
    uint64_t digest;
    uint32_t multiprocessor;
    uint32_t run;
} Sighting;

/* Start from {0}. */
typedef struct {
    Sighting *sightings;
    size_t count;
    uint32_t runs; /* the caller counts each launch, after adding its groups */
    bool by_group; /* the device cannot tell, so a "multiprocessor" is a work-group's number */
} Census;

/* How many work-groups to launch so that every multiprocessor gets several. */
uint32_t census_groups(const json_t *target);
void census_add(Census *census, uint32_t multiprocessor, uint64_t digest);
void census_free(Census *census);

typedef struct {
    uint64_t digest;      /* the commonest */
    uint32_t seen;        /* multiprocessors */
    uint32_t odd;         /* of them, that ever gave another digest */
    uint32_t first_odd;   /* if there is one */
    uint32_t sound;       /* one that always gave the commonest, if there is one */
    uint32_t failed_runs; /* in which some group gave another */
} Agreement;

/* Sorts the sightings, of which there must be some. */
Agreement census_agreement(Census *census);
/* Sets "multiprocessors". Any that differ are a Fail that names them, with "odd_multiprocessors";
 * having reached fewer than `expected` is a Warn. */
void census_report(Census *census, uint64_t expected, json_t *result);
/* For a reproducer: the end of a check that compares each group's part of `array` with the first's,
 * and names them by the array `places`. */
void census_print_check(const char *array, uint32_t groups, uint32_t group_size, Text *check);

#endif
