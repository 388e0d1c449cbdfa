/* SPDX-License-Identifier: GPL-2.0 */
/* Memory that compaction must move. */
#ifndef NC_LIB_FRAGMENTS_H
#define NC_LIB_FRAGMENTS_H

#define COMPACTED_PAGES 307

void compact_fragments(void);

#endif
