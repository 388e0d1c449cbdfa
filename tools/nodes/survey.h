/* SPDX-License-Identifier: GPL-2.0 */
/* What numacost nodes found. */
#ifndef NC_MODEL_SURVEY_H
#define NC_MODEL_SURVEY_H

#include "core/model/snapshot.h"

/* A node's CPUs or its memory, which could not be measured. */
struct omission {
	s64 node;
	const char *part;
	struct phrase why;
};

struct survey {
	struct snapshot machine;	/* with the node_cost rows */
	struct omission *omissions;
	size_t nr_omissions;
	u64 min_buffer_bytes, cache_bytes;
	u64 checked_pages, stray_pages;	/* asked where they were; and not on their node */
};

#endif
