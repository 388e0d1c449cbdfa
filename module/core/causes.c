// SPDX-License-Identifier: GPL-2.0
/* Books an event's delays, and decides which causes can be told. */
#include "core/causes.h"

#define NC_ANY_SLEEP (BIT(NC_MMAP_LOCK) | BIT(NC_PAGE_LOCK) | BIT(NC_IO) | BIT(NC_OTHER_SLEEP))

struct nc_cause_map nc_cause_map __read_mostly;

/* Which causes would be given the time of one whose probe is missing. */
static const unsigned int nc_mistaken_for[NC_CAUSES] = {
	[NC_RUNQUEUE] = ~0U,
	[NC_MMAP_LOCK] = BIT(NC_OTHER_SLEEP),
	[NC_PAGE_LOCK] = BIT(NC_IO),
	[NC_RECLAIM] = BIT(NC_RUNNING) | BIT(NC_MMU_NOTIFIER) | NC_ANY_SLEEP,
	[NC_COMPACTION] = BIT(NC_RUNNING) | BIT(NC_MMU_NOTIFIER) | NC_ANY_SLEEP,
	[NC_MMU_NOTIFIER] = BIT(NC_RUNNING) | BIT(NC_OTHER_SLEEP),
};

/* @missing has a bit for each cause that this kernel can have, and no probe reports. */
void nc_cause_map_set(unsigned int missing)
{
	unsigned int cause, unknown = missing;

	for (cause = 0; cause < NC_CAUSES; cause++)
		if (missing & BIT(cause))
			unknown |= nc_mistaken_for[cause];
	for (cause = 0; cause < NC_CAUSES; cause++)
		WRITE_ONCE(nc_cause_map.causes[cause], unknown & BIT(cause) ? NC_UNKNOWN : cause);
	WRITE_ONCE(nc_cause_map.no_kinds, missing & NC_PROVIDES_KINDS);
}

/* Adds exactly @ns to NC_CAUSES counters. */
void nc_causes_split(u64 *causes, const struct nc_delays *delays, u64 ns)
{
	enum nc_cause cause, rest = delays->incomplete ? NC_UNKNOWN : NC_RUNNING;

	for (cause = 0; cause < NC_DELAYS; cause++) {
		u64 own = nc_delay_ns(delays, cause, ns);

		if (!own)
			continue;
		if (delays->units[cause] == U32_MAX)
			rest = cause;
		nc_add(&causes[nc_booked_as(cause)], own);
		ns -= own;
	}
	nc_add(&causes[nc_booked_as(rest)], ns);
}
