// SPDX-License-Identifier: GPL-2.0
/* Makes a site of each event that is drawn. That runs in the event's thread, with preemption off. */
#include "compat/files.h"
#include "core/pages.h"
#include "core/params.h"
#include "core/probes/threads.h"
#include "core/stats/detail.h"
#include "core/stats/processes.h"
#include "sites/sites.h"

/* A fault maps the cached pages around its own, by default within an aligned block of this size. */
#define NC_FAULT_AROUND max_t(unsigned long, SZ_64K, PAGE_SIZE)

/* All but the samples are estimates, for the events that the drawn ones stand for. */
#define NC_SITE_COUNTS(X)								\
	NC_SAMPLE_COUNTS(X) X(count) X(runqueue_ns)					\
	X(asleep_ns)		/* in the function that the key names */		\
	X(read_bytes)		/* asked of storage */					\
	X(scattered_bytes)	/* those of faults far from any page that was mapped */	\
	X(variance)		/* of total_ns, in square microseconds */

struct nc_site_counts {
	NC_SITE_COUNTS(NC_SITE_COUNT)
};

unsigned int nc_max_sites __read_mostly = 2048;

NC_RANGE_PARAM(max_sites, 8, 1 << 16, 0444, "rows in the table of sites (2048)");

static void nc_put_site_counts(struct seq_file *file, const void *row)
{
	const struct nc_site_counts *counts = row;

	NC_SITE_COUNTS(NC_PUT_COUNT)
}

static struct nc_site_table nc_sites __read_mostly = { "site", sizeof(struct nc_site_counts), nc_put_site_counts };

int nc_sites_init(void)
{
	nc_max_sites = roundup(nc_max_sites, NC_WAYS);
	return nc_areas_init() ?: nc_paths_init() ?: nc_site_table_alloc(&nc_sites, nc_max_sites);
}

/* One that says who, and not yet where or what. */
struct nc_site_key nc_own_site_key(void)
{
	return (struct nc_site_key) {
		.cgroup_id = nc_cgroup_id(current), .task = nc_actor(), .scopes = nc_own_scopes(),
		.class = "", .kind = "", .slept_in = "",
	};
}

/* What a @value of this event comes to for all that it stands for. Rounding at random keeps sums true. */
u64 nc_scale(const struct nc_event *event, u64 value)
{
	if (event->weight_ns == event->ns || !value)
		return value;
	return (value * event->weight_ns + nc_draw_below(&nc_this_cpu()->draw, event->ns)) / event->ns;
}

static bool nc_is_mapped(unsigned long address)
{
	struct nc_mapped mapped = nc_mapped_at(address);

	return mapped.anonymous || mapped.shared || mapped.file;
}

static void nc_describe_fault(struct nc_site_key *key, struct nc_site_counts *counts,
			      const struct nc_event *event, const struct nc_thread *thread)
{
	const struct nc_fault_record *fault = &event->fault;

	nc_find_areas(&key->code, &key->area, fault->address);
	if (!key->area.mapping)
		key->area.mapping = nc_mapping_of(fault);
	/* A row for each thread's stack would crowd the table. They mostly have one size. */
	if (key->area.end && !strcmp(key->area.mapping, "stack") && key->area.end < current->mm->start_stack)
		key->area = (struct nc_area) { "stack", 0, key->area.end - key->area.start };
	key->class = nc_class_names[fault->class];
	key->kind = nc_kind_names[fault->kind];
	key->node = fault->node;
	key->huge = fault->kind == NC_HUGETLB || nc_mapped_at(fault->address).huge;
	if (nc_is_marked(thread, NC_MARK_MAY_READ))
		counts->read_bytes = nc_scale(event, (u64)(nc_sectors_read() - thread->sectors_read) << 9);
	/* A thread that goes through its memory in order has mapped the block before, or the one after. */
	if (counts->read_bytes && !nc_is_mapped(fault->address - NC_FAULT_AROUND) &&
	    !nc_is_mapped(fault->address + NC_FAULT_AROUND))
		counts->scattered_bytes = counts->read_bytes;
}

/* Only a thread with a slot has timed events. */
void nc_sites_record(const struct nc_event *event)
{
	const struct nc_thread *thread = nc_thread_find();
	const struct nc_delays *delays = event->delays;
	u64 weight_us = event->weight_ns / NSEC_PER_USEC;
	struct nc_site_counts counts = {
		1, event->weight_ns, nc_scale(event, 1),
		nc_scale(event, event->ns - nc_event_cost(event)),
		.variance = event->weight_ns == event->ns ? 0 : weight_us * weight_us,
	};
	struct nc_site_key key = nc_own_site_key();

	/* The time of a migration inside a fault is that fault's, which has its own chance. */
	if (!nc_is_fault(event) && nc_fault_is_open(thread))
		return;
	key.slept_in = nc_slept_in(event);
	if (*key.slept_in)
		counts.asleep_ns = nc_scale(event, min((u64)delays->site_units << NC_UNIT_SHIFT,
						       nc_event_cost(event)));
	if (nc_is_fault(event)) {
		nc_describe_fault(&key, &counts, event, thread);
	} else {
		nc_find_code(&key.code);
		key.class = "migration";
		key.kind = nc_reason_names[event->reason] ?: "unknown";
		key.node = numa_node_id();
	}
	nc_adjust_period(nc_site_add(&nc_sites, &key, &counts));
}

static void nc_show_sites(struct seq_file *file, struct nc_scratch *scratch)
{
	nc_put_site_table(file, &nc_sites, scratch->ledger->bit);
	nc_put_paths(file);
}

int nc_sites_add_files(void)
{
	static const struct nc_file nc_sites_file = { "sites", SZ_1M, nc_show_sites, .scoped = true };

	return nc_debugfs_add(&nc_sites_file);
}

void nc_sites_put_info(struct seq_file *file)
{
	seq_printf(file, " sample_us=%u max_sites=%u counts_reads=%d", READ_ONCE(nc_sample_us), nc_max_sites,
		   IS_ENABLED(CONFIG_TASK_IO_ACCOUNTING));
}
