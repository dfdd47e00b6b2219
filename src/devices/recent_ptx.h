#ifndef ASSAY_DEVICES_RECENT_PTX_H
#define ASSAY_DEVICES_RECENT_PTX_H

/* The PTX of this process's last few NVRTC compiles. Builds that differ only in their assembler
 * start from the same PTX, and making it is most of a compile. Any thread may call. */

#include "base/text.h"

void recent_ptx_keep(const char *source, const StringList *flags, const char *ptx);
/* Appends the PTX that was kept for these flags and this source, `#line` directives apart. */
bool recent_ptx_find(const char *source, const StringList *flags, Text *ptx);

#endif
