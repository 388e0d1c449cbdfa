// SPDX-License-Identifier: GPL-2.0
/*
 * How often events are drawn. If sites give way before a reader can have seen them, the varied
 * work would be missed and the steady work not. So the sample then thins out until they fit.
 */
#include "core/params.h"
#include "sites/sites.h"

unsigned int nc_sample_us = USEC_PER_MSEC;
static unsigned long nc_relaxed_at;

/* CPUs may overwrite each other's period. Any is valid, and the next draws correct it. */
static void nc_set_period(u64 ns)
{
	WRITE_ONCE(nc_period_ns, clamp_t(u64, ns, READ_ONCE(nc_sample_us) * NSEC_PER_USEC, NC_MAX_PERIOD_NS));
}

static void nc_reset_period(void)
{
	nc_set_period(0);
}

NC_RANGE_PARAM(sample_us, 10, USEC_PER_SEC, 0644, "draw a site in each so much time of a CPU's events (1000)",
	       nc_reset_period);

/* Each row that goes too early lengthens the period a little, and each second halves it. */
void nc_adjust_period(bool crowded)
{
	unsigned long seconds = (jiffies - READ_ONCE(nc_relaxed_at)) / HZ;
	u64 ns = READ_ONCE(nc_period_ns);

	if (seconds)
		WRITE_ONCE(nc_relaxed_at, jiffies);
	if (seconds || crowded)
		nc_set_period((ns + crowded * ns / 64) >> min(seconds, 32UL));
}
