#ifndef ASSAY_REPORT_OUTPUT_H
#define ASSAY_REPORT_OUTPUT_H

/* Writes a store in some format to a file that appears whole or not at all. */

#include "report/store.h"

typedef bool StoreWriter(Store *store, FILE *stream, Error *error);

/* The path "-" is standard output. */
bool output_write(const char *path, StoreWriter *writer, Store *store, Error *error);

/* Its two halves, for what is no store. */
typedef bool OutputWriter(void *subject, FILE *stream, Error *error);
bool output_may_write(const char *path, const Store *store,
                      Error *error); /* not over its own files */
bool output_write_any(const char *path, OutputWriter *writer, void *subject, Error *error);

StoreWriter write_results; /* results.jsonl */
StoreWriter write_junit;
StoreWriter write_csv;
StoreWriter write_markdown;
StoreWriter write_html;
StoreWriter write_baseline;
StoreWriter write_prometheus;

/* One field of a CSV row, on one line, that no spreadsheet takes for a formula. */
void output_csv_field(FILE *stream, const char *field, char after);

#endif
