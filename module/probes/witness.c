// SPDX-License-Identifier: GPL-2.0
/*
 * A function that the compiler has inlined may keep its symbol, so its hook attaches and
 * never fires. Only the running kernel shows that: a probe's witness is a vmstat counter
 * that cannot grow without its hook being passed.
 */
#include <linux/cpumask.h>
#include <linux/string.h>

#include "hooks/attach.h"
#include "probes/vmstat.h"
#include "probes/witness.h"

static u64 nc_testimony(const struct nc_probe *probe)
{
	const struct nc_vmstat *counter;

	for (counter = nc_vmstats; probe->witness && counter->name; counter++)
		if (!strcmp(counter->name, probe->witness))
			return counter->last;
	return 0;
}

/* The probes have just been switched. */
void nc_witnesses_restart(void)
{
	struct nc_probe *const *table, *probe;

	nc_for_each_probe(table, probe)
		probe->witnessed = nc_testimony(probe);
}

/* Why an attached probe sees nothing, or NULL. The counters must have been advanced. */
const char *nc_probe_silence(const struct nc_probe *probe)
{
	const char *why = nc_hook_silence(&probe->hook);

	if (why || READ_ONCE(probe->hook.fired))
		return why;
	/* Each CPU may be between the count and the hook. */
	if (nc_testimony(probe) - probe->witnessed > num_possible_cpus())
		return "vmstat counts its events, but it has never fired; it may be inlined";
	return NULL;
}
