/* SPDX-License-Identifier: GPL-2.0 */
/* Memory that compaction must move. */
#ifndef NC_LIB_FRAGMENTS_H
#define NC_LIB_FRAGMENTS_H

#include "memory.h"

#define COMPACTED_PAGES 307

struct region compacted_fragments(void (*take)(struct region region));
void compact_fragments(void);

#endif
