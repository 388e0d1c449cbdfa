// SPDX-License-Identifier: GPL-2.0
/* Charges a process with the delays for which a finding can name a reason, and prints those. */
#include "causes/probes.h"
#include "core/debugfs/files.h"
#include "core/stats/processes.h"

int nc_causes_init(void)
{
	nc_probes_add(nc_sleep_probes, NC_GROUP_CAUSES, NULL);
	nc_probes_add(nc_span_probes, NC_GROUP_CAUSES, NULL);
	nc_probes_add(nc_kind_probes, NC_GROUP_CAUSES, NULL);
	return nc_frames_init() ?: nc_releases_init();
}

/* A delay whose probes have gone will see no end. */
void nc_causes_after_switch(void)
{
	struct nc_thread *thread;

	if (nc_probe_is_attached("switch"))
		return;
	nc_for_each_slot(thread) {
		WRITE_ONCE(thread->spans, 0);
		WRITE_ONCE(thread->throttled_in, 0);
		/* A probe that stays may look at it meanwhile; either value will do. */
		data_race(thread->causes = (struct nc_causes_thread) {});
	}
}

/* Only a thread with a slot has delays. */
void nc_causes_find_holder(const struct nc_event *event, struct nc_task_name *holder)
{
	if (event->delays && nc_waited_for_lock(event->delays))
		*holder = nc_find_holder(current, &nc_thread_find()->causes.lock_wait).task;
}

static void nc_record_fault(const struct nc_event *event, const struct nc_thread *thread)
{
	struct nc_task_name holder = {};
	struct nc_set_guard guard;
	struct nc_cpu *cpu;

	if (nc_is_marked(thread, NC_MARK_LIMIT))
		nc_charge_own(causes.limit, 1,
			      nc_delay_ns(event->delays, NC_RECLAIM, nc_event_cost(event)));
	nc_causes_find_holder(event, &holder);
	if (!holder.pid)
		return;
	nc_for_each_own_part(cpu) {
		nc_row_blame(nc_lock_own_row(&guard, cpu), &holder,
			     nc_delay_ns(event->delays, thread->causes.lock_wait.cause, event->ns));
		nc_set_unlock(&guard);
	}
}

static void nc_record_throttle(const struct nc_event *event)
{
	struct nc_cpu *cpu;

	nc_for_each_own_part(cpu) {
		nc_add(&cpu->totals.causes.throttles, 1);
		nc_causes_add(cpu->totals.causes.throttle_ns, event);
	}
	if (nc_is_inside_fault(event))
		nc_charge_own(causes.high, 1, nc_event_cost(event));
}

void nc_causes_record(const struct nc_event *event)
{
	u64 notifier_ns = nc_delay_ns(event->delays, NC_MMU_NOTIFIER, event->ns);

	if (nc_is_fault(event))
		nc_record_fault(event, nc_thread_find());
	else if (event->type == NC_THROTTLE)
		nc_record_throttle(event);
	else if (notifier_ns && nc_is_charged(event))
		nc_charge_own(causes.notifier, 1, notifier_ns);
}

void nc_causes_show_faults(struct seq_file *file, struct nc_scratch *scratch)
{
	const struct nc_causes_totals *totals = &scratch->totals.causes;

	nc_put_timed(file, "throttle", totals->throttles, totals->throttle_ns);
	seq_putc(file, '\n');
}

void nc_causes_put_process(struct seq_file *file, const struct nc_process *row)
{
	nc_put_amount(file, "held", &row->causes.held);
	nc_put_amount(file, "limit", &row->causes.limit);
	nc_put_amount(file, "high", &row->causes.high);
	nc_put_amount(file, "notifier", &row->causes.notifier);
	nc_put_task(file, "holder_pid", row->causes.holder.pid.leader, "holder_comm",
		    row->causes.holder.comm);
}
