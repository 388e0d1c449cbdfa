/* SPDX-License-Identifier: GPL-2.0 */
/* Memory on one node, to measure with. */
#ifndef NC_COLLECT_BUFFER_H
#define NC_COLLECT_BUFFER_H

#include "core/base/error.h"
#include "core/model/snapshot.h"

/* A link to a pair of cache lines, which some CPUs fetch together. */
struct link {
	u64 next;
	char unused[120];
};

/* Its links make one cycle, in an order that no prefetcher foresees. */
struct buffer {
	struct link *links;
	u64 bytes;
	u64 checked_pages, stray_pages;
};

u64 buffer_cache_bytes(const struct snapshot *machine);
__must_check struct error *buffer_place(struct buffer *buffer, s64 node, u64 cache, bool only_node);
void buffer_free(struct buffer *buffer);

#endif
