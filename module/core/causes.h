/* SPDX-License-Identifier: GPL-2.0 */
/* An event's time by cause. Probes report its delays; what they leave is its own work. */
#ifndef NC_CORE_CAUSES_H
#define NC_CORE_CAUSES_H

#include "core/base.h"
#include "core/terms.h"

/* Threads keep short times in grains of 256 ns, of which 32 bits hold 18 minutes. */
#define NC_GRAIN_SHIFT 8

/* A count that is full stays so, and its cause then gets all that the others leave. */
struct nc_delays {
	u32 grains[NC_DELAYS];
	bool incomplete;	/* it left its CPU before the probes on causes were on */
};

/* A sleep on a lock, up to the moment when the thread was woken. */
struct nc_lock_wait {
	u32 from, grains;
	u8 cause;
};

/**
 * struct nc_telling - what the attached probes can tell apart
 * @causes: under which cause each is booked: itself, or %NC_UNKNOWN
 * @plain_kind: the kind of a fault that met no probe; %NC_KINDS if kinds cannot be told
 * @followups: hint faults and their moves are seen, so their follow-ups are a class
 * @aborts: the end of a fault that fails is seen, so one that looks open is
 *
 * Probes go on while it changes.
 */
extern struct nc_telling {
	u8 causes[NC_CAUSES];
	u8 plain_kind;
	bool followups, aborts;
} nc_telling;

static __always_inline enum nc_cause nc_booked_as(enum nc_cause cause)
{
	return READ_ONCE(nc_telling.causes[cause]);
}

static inline bool nc_kinds_are_told(void)
{
	return READ_ONCE(nc_telling.plain_kind) != NC_KINDS;
}

void nc_telling_set(unsigned int missing, bool kinds);
void nc_causes_add_delayed(u64 *causes, const struct nc_delays *delays, u64 ns);

static inline u32 nc_grains(u64 ns)
{
	return ns >> NC_GRAIN_SHIFT;
}

static inline void nc_delays_add(struct nc_delays *delays, enum nc_cause cause, u64 grains)
{
	delays->grains[cause] = min_t(u64, delays->grains[cause] + grains, U32_MAX);
}

/* The part of an event of @ns that went on one delay. @delays is NULL if it had none. */
static inline u64 nc_delay_ns(const struct nc_delays *delays, enum nc_cause cause, u64 ns)
{
	return delays ? min((u64)delays->grains[cause] << NC_GRAIN_SHIFT, ns) : 0;
}

/* Adds exactly @ns to NC_CAUSES counters, which have no other writer. */
static __always_inline void nc_causes_add(u64 *causes, const struct nc_delays *delays, u64 ns)
{
	if (likely(!delays))
		nc_add(&causes[nc_booked_as(NC_RUNNING)], ns);
	else
		nc_causes_add_delayed(causes, delays, ns);
}

static inline u64 nc_causes_total(const u64 *causes)
{
	u64 ns = 0;
	int cause;

	for (cause = 0; cause < NC_CAUSES; cause++)
		ns += causes[cause];
	return ns;
}

#endif
