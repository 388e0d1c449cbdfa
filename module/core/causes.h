/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An event's time is booked by cause. Its delays are what the subject "causes" has reported,
 * and the rest is its own work. A cause that the attached probes cannot tell is "unknown".
 */
#ifndef NC_CORE_CAUSES_H
#define NC_CORE_CAUSES_H

#include "core/base.h"
#include "core/terms.h"

/* Threads keep short times in units of 256 ns, of which 32 bits hold 18 minutes. */
#define NC_UNIT_SHIFT 8

/* A probe provides causes, as BIT(cause), or this. */
#define NC_PROVIDES_KINDS BIT(NC_CAUSES)
#define NC_PROVIDES_ALL (BIT(NC_CAUSES + 1) - 1)

/* A count that is full stays so, and its cause then gets all the time that the others leave. */
struct nc_delays {
	u32 units[NC_DELAYS];
	u32 site_units;		/* asleep at @site */
	u16 site;		/* stands for the kernel's function in which it slept longest, or is 0 */
	bool incomplete;	/* it left its CPU before the probes on causes were on */
};

/**
 * struct nc_cause_map - what the attached probes can tell apart
 * @causes: under which cause each is booked: itself, or %NC_UNKNOWN
 * @no_kinds: the kinds of faults cannot be told
 * @followups: hint faults and their moves are seen, so their follow-ups are a class
 * @aborts: the end of a fault that fails is seen, so a fault that looks open really is
 *
 * Probes go on while it changes.
 */
extern struct nc_cause_map {
	u8 causes[NC_CAUSES];
	bool no_kinds, followups, aborts;
} nc_cause_map;

void nc_cause_map_set(unsigned int missing);
void nc_causes_split(u64 *causes, const struct nc_delays *delays, u64 ns);

static __always_inline enum nc_cause nc_booked_as(enum nc_cause cause)
{
	return READ_ONCE(nc_cause_map.causes[cause]);
}

static inline bool nc_kinds_are_known(void)
{
	return !READ_ONCE(nc_cause_map.no_kinds);
}

/* The part of an event of @ns that went on one delay. @delays is NULL if it had none. */
static inline u64 nc_delay_ns(const struct nc_delays *delays, enum nc_cause cause, u64 ns)
{
	return delays ? min((u64)delays->units[cause] << NC_UNIT_SHIFT, ns) : 0;
}

static inline u64 nc_causes_total(const u64 *causes)
{
	u64 ns = 0;
	int cause;

	for (cause = 0; cause < NC_CAUSES; cause++)
		ns += READ_ONCE(causes[cause]);
	return ns;
}

#endif
