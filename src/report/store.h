#ifndef ASSAY_REPORT_STORE_H
#define ASSAY_REPORT_STORE_H

/* The results of one or many files as one run. Memory holds a small row for each result, and the
 * record itself is read again when it is wanted. */

#include "report/expectations.h"
#include "report/name_set.h"
#include "report/summary.h"

#define STATUS_MISSING STATUS_COUNT /* planned, with no result */

enum { STORE_OPEN_FILES = 64 };

typedef struct {
    uint32_t place; /* in Store.places */
    uint32_t name;  /* in Store.cases */
    uint32_t source;
    uint32_t length; /* of the line */
    uint64_t offset;
    uint64_t digest; /* a hash of "digest"; 0 where there is none */
    double error;    /* "max_ulp" or "ratio"; NaN where there is none, as for the next two */
    double limit;
    double failures;
    uint32_t skip_reason; /* in Store.skip_reasons; "" for what is no Skip */
    uint32_t check;       /* a hash of "check", which the ratio is of */
    uint32_t model;       /* a hash of "model"; 0 where there is none */
    Status status;
    Status observed; /* before expectations */
} Row;

/* A case whose outputs may differ from run to run, as under contention, stores no digest. Its count
 * of wrong values is then no measure either. */
static inline bool row_is_repeatable(const Row *row) {
    return row->digest != 0;
}

/* A target, with a library or without. */
typedef struct {
    json_t *target;
    json_t *library; /* NULL for none */
    size_t first_row;
    size_t row_count;
} Place;

/* One process's part of the run: a file, or a piece of one where files were joined with cat. */
typedef struct {
    char *path;
    json_t *run;
    json_t *targets; /* its own records, by id */
    bool ended;
    uint64_t left_out;
    uint64_t unreported; /* cases that it planned and has no result for */
    StringList first_unreported;
} Source;

typedef struct Store {
    Catalog catalog; /* an id that several machines use has become ID@HOST */
    NameSet cases;
    NameSet skip_reasons;
    Row *rows; /* by place and then name; each key once, with the gravest of its results */
    size_t row_count;
    Place *places;
    size_t place_count;
    Source *sources;
    size_t source_count;
    StringList empty_files; /* as a process leaves that is killed at once */
    StringList unplanned;   /* cases that the run selected and no part of it mentions */
    bool from_rank_folders;
    size_t host_count;
    uint64_t repeated;    /* results that were left out because their key came again */
    StringList conflicts; /* the first of those that had another status or other outputs */

    bool strict;                      /* a Warn is a finding */
    char *filter;                     /* a sentence on what store_filter() kept, or NULL */
    const struct Store *healthy;      /* a run that verdicts compare with, or NULL */
    const Expectations *expectations; /* if set, store_record() weighs each result afresh */
    int descriptors[STORE_OPEN_FILES];
    size_t open_sources[STORE_OPEN_FILES]; /* one more than a source's index; 0 for none */
} Store;

/* Each path is a results file, a folder with one, or a folder of such folders, as ranks write.
 * `store` starts from {0}, and is to be freed whether or not this succeeds. */
bool store_load(Store *store, const StringList *paths, Error *error);
bool store_load_one(Store *store, const char *path, Error *error);
/* Weighs every result against `expectations`, which must outlast the store. */
bool store_weigh(Store *store, const Expectations *expectations, Error *error);
void store_free(Store *store);

const char *store_case(const Store *store, const Row *row);
const char *place_target(const Place *place);
const char *place_library(const Place *place); /* NULL for none */
char *place_name(const Place *place);          /* "clfft on cuda:0"; the caller frees it */
const char *source_host(const Source *source); /* NULL if it has no target */

/* Appends the result's line, with the ids of this store. Without `plots`, its histogram and ranges
 * are null. */
bool store_line(Store *store, const Row *row, bool plots, Text *line, Error *error);
/* A new record. One that is missing has the status "Missing". */
json_t *store_record(Store *store, const Row *row, bool plots, Error *error);
bool store_summarize(Store *store, Summary *summary, Error *error);
/* The same, and returns the rank of each row's group; UINT32_MAX for none. The caller frees it. */
uint32_t *store_ranks(Store *store, Summary *summary, Error *error);

/* Keeps the results of these statuses (of any, if there are none) whose impact is at least that of
 * this name (any, if it is NULL). What is missing always stays. */
bool store_filter(Store *store, const json_t *statuses, const char *impact, Error *error);
/* Keeps one library, by its id or its name, and its targets. */
bool store_keep_library(Store *store, const char *wanted, Error *error);

/* From 0 for Skip to the greatest for Crash. */
int status_gravity(Status status);

#endif
