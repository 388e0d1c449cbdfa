/* SPDX-License-Identifier: GPL-2.0 */
/* Causes: what delayed an event, who held it up, and what kind of work a fault did. */
#ifndef NC_CAUSES_SUBJECT_H
#define NC_CAUSES_SUBJECT_H

#include "core/subject.h"

/* A sleep on a lock, up to the moment when the thread was woken. Its times are in units. */
struct nc_lock_wait {
	u32 from, units;
	u8 cause;
} __packed;

/* What is delaying the thread; see delay.h. The 32-bit times are in units. */
struct nc_causes_thread {
	u64 since_ns;			/* its events have their delays up to here */
	u32 throttled_at;		/* when its open throttle began */
	u32 queued;			/* for a CPU, since then */
	u32 last_wait_end;		/* of its last wait for a lock */
	struct nc_lock_wait lock_wait;	/* its event's longest */
	bool away;			/* it is off its CPU */
	u8 away_for;			/* and for this cause */
};

struct nc_causes_process {
	struct nc_amount held;		/* lock waits for another process */
	struct nc_amount limit;		/* its faults' reclaim at memory.max */
	struct nc_amount high;		/* throttling inside its faults */
	struct nc_amount notifier;	/* MMU notifiers outside its faults */
	struct nc_task_vote holder;	/* the other process that has lately held it up most */
};

struct nc_causes_totals {
	u64 throttles;
	u64 throttle_ns[NC_CAUSES];
};

struct nc_causes_pair {};

int nc_causes_init(void);
void nc_causes_after_switch(void);
void nc_delay_settle(struct nc_thread *thread, u64 now_ns);
void nc_causes_record(const struct nc_event *event);
void nc_causes_find_holder(const struct nc_event *event, struct nc_task_name *holder);
void nc_name_sleep(u16 site, const char **name);
void nc_present_cause(const struct nc_thread *thread, enum nc_cause *cause);
void nc_causes_show_faults(struct seq_file *file, struct nc_scratch *scratch);
void nc_causes_put_process(struct seq_file *file, const struct nc_process *row);

static __always_inline bool nc_causes_wants(const struct nc_event *event)
{
	return event->delays;
}

static const struct nc_subject nc_causes_subject __maybe_unused = {
	.provides = NC_PROVIDES_ALL,
	.init = nc_causes_init,
	.after_switch = nc_causes_after_switch,
	.wants = nc_causes_wants,
	.call_border = nc_delay_settle,
	.record = nc_causes_record,
	.find_holder = nc_causes_find_holder,
	.name_sleep = nc_name_sleep,
	.present_cause = nc_present_cause,
	.show_faults = nc_causes_show_faults,
	.put_process = nc_causes_put_process,
};

#endif
