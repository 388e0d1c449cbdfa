/* SPDX-License-Identifier: GPL-2.0 */
/* Time by cause: an array of NC_CAUSES, in the order of the module's own list. */
#ifndef NC_MODEL_CAUSES_H
#define NC_MODEL_CAUSES_H

#include "../module/core/terms.h"
#include "core/base/util.h"

extern const struct cause {
	const char *name;
	const char *field;	/* in debugfs, recordings and JSON */
} causes[NC_CAUSES];

#define for_each_cause(cause) for (enum nc_cause cause = 0; (cause) < NC_CAUSES; (cause)++)

const char *cause_label(enum nc_cause cause);
enum nc_cause cause_most(const u64 *ns);
struct phrase causes_describe(const u64 *ns, size_t columns);

#endif
