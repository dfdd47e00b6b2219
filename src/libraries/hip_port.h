#ifndef ASSAY_LIBRARIES_HIP_PORT_H
#define ASSAY_LIBRARIES_HIP_PORT_H

/* hipFFT and hipSOLVER are cuFFT's and cuSOLVER's interfaces under other names, over AMD's
 * libraries or NVIDIA's. So each pair shares a provider. */

#include "devices/draft.h"

#include <jansson.h>

bool hip_port_is(const json_t *library);
/* Source for cuFFT or cuSOLVER, in HIP's names. The caller frees it. */
char *hip_port_rename(const char *source);
/* Loads `path`, or with NULL the installed library. Sets the record's "path", the "api" that this
 * build runs on, and what lies underneath it. */
void *hip_port_probe(const char *name, const char *path, const char *const *files, json_t *record,
                     Error *error);
/* Renames the draft's parts from `first` on, and tells HIP's headers the platform. */
void hip_port_finish_draft(const json_t *library, size_t first, Draft *draft);

#endif
