/* SPDX-License-Identifier: GPL-2.0 */
/* Was it worth it: what became of the balancer's pages, and when they would pay. */
#ifndef NC_MODEL_WORTH_H
#define NC_MODEL_WORTH_H

#include "model/summary.h"

/* Which fate rows to sum: -1 or NULL is any. */
struct fate_filter {
	s64 src, dst;
	const char *size;
};

#define ALL_FATES ((struct fate_filter) { -1, -1 })

struct fate_row fates_sum(const struct snapshot *window, struct fate_filter filter);
struct fate_row fates_of_process(const struct process_row *row);
u64 fates_pending(const struct fate_row *fates);
u64 fates_error(const struct fate_row *fates);
struct break_even_row *break_evens(const struct snapshot *window, const struct summary *sum,
				   size_t *count);
char *worth_describe(const struct snapshot *window, const struct summary *sum);

#endif
