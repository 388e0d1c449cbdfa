// SPDX-License-Identifier: GPL-2.0
/* Names the causes, and says which matter. */
#include "core/base/text.h"
#include "core/model/causes.h"

#define DESCRIBE(id, name) { #name, #name "_ns" },

const struct cause causes[NC_CAUSES] = { NC_CAUSE_LIST(DESCRIBE) };

const char *cause_label(enum nc_cause cause)
{
	static const char *const labels[NC_CAUSES] = {
		[NC_RUNQUEUE] = "run queue", [NC_PAGE_LOCK] = "page lock", [NC_IO] = "I/O",
		[NC_MMU_NOTIFIER] = "notifiers", [NC_OTHER_SLEEP] = "sleep",
	};

	return labels[cause] ?: causes[cause].name;
}

enum nc_cause cause_most(const u64 *ns)
{
	enum nc_cause most = NC_RUNNING;

	for_each_cause(cause)
		if (ns[cause] > ns[most])
			most = cause;
	return most;
}

/* The largest first, down to a hundredth of that, and as many as fit. */
struct phrase causes_describe(const u64 *ns, size_t columns)
{
	u64 left[NC_CAUSES], floor_ns = ns[cause_most(ns)] / 100;
	struct phrase list = {};

	memcpy(left, ns, sizeof(left));
	for (enum nc_cause next; left[next = cause_most(left)] > floor_ns; left[next] = 0) {
		struct phrase longer = phrase("%s%s%s %s", list.s, *list.s ? ", " : "",
					      cause_label(next), text_ns(left[next]).s);

		if (strlen(longer.s) > columns)
			break;
		list = longer;
	}
	return list;
}
