// SPDX-License-Identifier: GPL-2.0
/*
 * The start and end of page faults, from perf's software events: arm64 has no
 * tracepoint for them. Where __perf_sw_event() is traceable, a few disabled
 * counters, the enablers, switch its call sites on, and an entry hook does the
 * rest. Elsewhere each CPU gets samplers: counters that overflow on every event,
 * which costs more than ftrace, but less than a kprobe's trap.
 */
#include <linux/cpuhotplug.h>
#include <linux/perf_event.h>
#include <linux/workqueue.h>

#include "hooks/attach.h"
#include "hooks/source.h"

static atomic64_t nc_cpu_gaps;

u64 nc_hooks_cpu_gaps(void)
{
	return atomic64_read(&nc_cpu_gaps);
}

#ifdef CONFIG_PERF_EVENTS

/* The ends come first, so that a returning CPU sees no start without its end. */
static const u32 nc_event_ids[] = {
	PERF_COUNT_SW_PAGE_FAULTS_MIN, PERF_COUNT_SW_PAGE_FAULTS_MAJ, PERF_COUNT_SW_PAGE_FAULTS,
};

struct nc_events {
	struct perf_event *event[ARRAY_SIZE(nc_event_ids)];
};

static unsigned int nc_nr_events;
static struct nc_events nc_enablers;
static DEFINE_PER_CPU(struct nc_events, nc_samplers);
static struct nc_hook *nc_sampled_hook;
static struct cpumask nc_returned_cpus;
static int nc_hotplug_state;

/* Stands in for the entry of __perf_sw_event(). */
static void nc_on_overflow(struct perf_event *event, struct perf_sample_data *data,
			   struct pt_regs *regs)
{
	const unsigned long args[] = { event->attr.config, 1, (unsigned long)regs, data->addr };

	nc_gated(nc_sampled_hook, nc_sampled_hook->on_entry(args));
}

static void nc_release_events(struct nc_events *events)
{
	int i;

	for (i = ARRAY_SIZE(nc_event_ids) - 1; i >= 0; i--) {
		if (events->event[i])
			perf_event_release_kernel(events->event[i]);
		events->event[i] = NULL;
	}
}

static int nc_create_events(struct nc_events *events, int cpu, perf_overflow_handler_t handler)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.disabled = !handler,
		.sample_period = !!handler,
	};
	struct perf_event *event;
	unsigned int i;

	for (i = 0; i < nc_nr_events; i++) {
		attr.config = nc_event_ids[i];
		event = perf_event_create_kernel_counter(&attr, cpu, NULL, handler, NULL);
		if (IS_ERR(event)) {
			nc_release_events(events);
			return PTR_ERR(event);
		}
		events->event[i] = event;
	}
	return 0;
}

/* Taking a CPU offline detaches its events for good. */
static void nc_renew_samplers(struct work_struct *work)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		if (!cpumask_test_and_clear_cpu(cpu, &nc_returned_cpus))
			continue;
		nc_release_events(per_cpu_ptr(&nc_samplers, cpu));
		if (nc_create_events(per_cpu_ptr(&nc_samplers, cpu), cpu, nc_on_overflow))
			atomic64_inc(&nc_cpu_gaps);
	}
}

static DECLARE_WORK(nc_renew_work, nc_renew_samplers);

/* Creating an event can take the hotplug lock, which is held here. */
static int nc_cpu_returned(unsigned int cpu)
{
	atomic64_inc(&nc_cpu_gaps);
	cpumask_set_cpu(cpu, &nc_returned_cpus);
	schedule_work(&nc_renew_work);
	return 0;
}

static void nc_perf_detach(struct nc_hook *hook)
{
	int cpu;

	if (nc_hotplug_state > 0)
		cpuhp_remove_state_nocalls(nc_hotplug_state);
	nc_hotplug_state = 0;
	cancel_work_sync(&nc_renew_work);
	for_each_possible_cpu(cpu)
		nc_release_events(per_cpu_ptr(&nc_samplers, cpu));
	nc_release_events(&nc_enablers);
}

/* ENODEV means that the CPU went offline meanwhile. */
static int nc_attach_enablers(void)
{
	int cpu, err = -ENODEV;

	for_each_online_cpu(cpu) {
		err = nc_create_events(&nc_enablers, cpu, NULL);
		if (err != -ENODEV)
			break;
	}
	return err;
}

static int nc_attach_samplers(struct nc_hook *hook)
{
	int cpu, err;

	nc_sampled_hook = hook;
	cpumask_clear(&nc_returned_cpus);
	for_each_online_cpu(cpu) {
		err = nc_create_events(per_cpu_ptr(&nc_samplers, cpu), cpu, nc_on_overflow);
		if (err && err != -ENODEV)
			return err;
	}
	nc_hotplug_state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "numacost/perf:online",
						     nc_cpu_returned, NULL);
	return min(nc_hotplug_state, 0);
}

static int nc_perf_attach(struct nc_hook *hook)
{
	int err;

	nc_nr_events = ARRAY_SIZE(nc_event_ids) - nc_start_is_hooked(hook);
	err = nc_attach_enablers();
	if (!err && (nc_entries_trap() || nc_attach_through(NC_ENTRY, hook))) {
		hook->via = &nc_perf_source;
		err = nc_attach_samplers(hook);
	}
	if (!err)
		return 0;
	nc_perf_detach(hook);
	return nc_hook_fail(hook, err, "a perf counter failed with error %d", err);
}

const struct nc_source nc_perf_source = {
	.name = "perf",
	.attach = nc_perf_attach,
	.detach = nc_perf_detach,
};

#else

const struct nc_source nc_perf_source = { .name = "perf", .lacks = "CONFIG_PERF_EVENTS" };

#endif
