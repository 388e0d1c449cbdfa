// SPDX-License-Identifier: GPL-2.0
/*
 * The table of followed folios, and the probes that tell it what becomes of them; set.h has the
 * method. Pages are freed in interrupts too, so those are off under a set's lock. That nests
 * outside the lock of a set of rows.
 */
#include <linux/seq_file.h>

#include "core/events/nonfault.h"
#include "core/params.h"
#include "core/probes/threads.h"
#include "core/tables.h"
#include "fates/set.h"

#include <trace/events/kmem.h>

static struct nc_locked_fates {
	raw_spinlock_t lock;
	struct nc_fate_set table;
} ____cacheline_aligned *nc_fate_sets __read_mostly;

static unsigned int nc_nr_fate_sets __read_mostly;
static unsigned int nc_fate_ms __read_mostly = 10 * MSEC_PER_SEC;
static unsigned int nc_max_fates __read_mostly = 896 * NC_FATE_WAYS;
DEFINE_STATIC_KEY_FALSE(nc_fates_key);

NC_RANGE_PARAM(fate_ms, 100, 3600 * MSEC_PER_SEC, 0644,
	       "a moved page that stays for this long is kept (10000)");
NC_RANGE_PARAM(max_fates, 448, 1 << 24, 0444, "moved folios that are followed at once (6272)");

/* Read it under the set's lock, so that no entry is younger. */
static struct nc_window nc_horizon_now(void)
{
	return (struct nc_window) { nc_ticks(), nc_ms_to_ticks(READ_ONCE(nc_fate_ms)) };
}

/* One product spreads runs of frames more evenly than chance would. */
static struct nc_locked_fates *nc_set_of(unsigned long frame)
{
	return &nc_fate_sets[reciprocal_scale(hash_64(frame, 32), nc_nr_fate_sets)];
}

/* Starts to follow a @folio that is now at @pfn. */
static void nc_follow(unsigned long pfn, unsigned int order, struct nc_followed folio)
{
	unsigned long flags, frame = nc_fate_frame(pfn, order);
	struct nc_locked_fates *set = nc_set_of(frame);

	folio.tag = nc_fate_tag(frame);
	raw_spin_lock_irqsave(&set->lock, flags);
	nc_fate_enter(&set->table, folio, nc_horizon_now());
	raw_spin_unlock_irqrestore(&set->lock, flags);
}

/* What can happen to a folio that is being followed. */
struct nc_change {
	enum { NC_HINTED, NC_LEFT_FRAME, NC_CARRIED } what;
	union {
		bool local;		/* the hint fault was */
		enum nc_fate fate;	/* it has left its frame for good */
		unsigned long new_pfn;	/* it has moved within its node, which decides nothing */
	};
};

static noinline void nc_apply(unsigned long frame, unsigned int order, struct nc_change change)
{
	struct nc_locked_fates *set = nc_set_of(frame);
	struct nc_followed *way, folio;
	unsigned long flags;

	raw_spin_lock_irqsave(&set->lock, flags);
	way = nc_fate_find(&set->table, frame);
	if (way && change.what == NC_HINTED) {
		nc_fate_hint(way, change.local, nc_horizon_now());
	} else if (way && change.what == NC_LEFT_FRAME) {
		nc_fate_end(way, change.fate, order, nc_horizon_now());
	} else if (way) {
		folio = *way;
		way->tag = 0;
	}
	raw_spin_unlock_irqrestore(&set->lock, flags);
	if (way && change.what == NC_CARRIED)
		nc_follow(change.new_pfn, order, folio);
}

/* The caller owns the folio at @frame. Most are not followed, and cost no lock. */
static __always_inline bool nc_is_followed(unsigned long frame)
{
	return nc_fate_find(&nc_set_of(frame)->table, frame);
}

void nc_fates_hint(nc_folio_t *folio, bool local)
{
	unsigned int order = folio_order(folio);
	unsigned long frame = nc_fate_frame(folio_pfn(folio), order);

	if (nc_is_followed(frame))
		nc_apply(frame, order, (struct nc_change) { NC_HINTED, .local = local });
}

/* It comes before the old folio is freed, which therefore ends no fate. */
void nc_fates_folio_copied(struct nc_thread *thread, nc_folio_t *new, nc_folio_t *old)
{
	const struct nc_call *call = nc_open_call(thread);
	unsigned int order = folio_order(old);
	unsigned long frame = nc_fate_frame(folio_pfn(old), order);
	u8 src = folio_nid(old), dst = folio_nid(new);

	if (unlikely(nc_is_followed(frame)))
		nc_apply(frame, order, src == dst ?
			 (struct nc_change) { NC_CARRIED, .new_pfn = folio_pfn(new) } :
			 (struct nc_change) { NC_LEFT_FRAME, .fate = NC_MOVED_AGAIN });
	if (call && call->flags & NC_CALL_BALANCER) {
		struct nc_followed folio = {
			.pages = BIT(order), .order = order, .tick = nc_ticks(),
			.pid = current->tgid, .src = src, .dst = dst,
		};

		nc_fate_count(&folio, NC_FOLLOWED, folio.pages, 0);
		nc_follow(folio_pfn(new), order, folio);
	}
}

/* A collapse frees base pages, but their contents stay, in a huge one. */
static enum nc_fate nc_fate_of_freed(void)
{
	if (!in_task())
		return NC_FREED;
	if (current->flags & PF_EXITING)
		return NC_FREED_AT_EXIT;
	return nc_in_nonfault(nc_thread_find(), NC_COLLAPSE) ? NC_KEPT : NC_FREED;
}

/* For every page that the machine frees, in any context. An NMI frees no user's page. */
static void nc_on_free(void *hook, struct page *page, unsigned int order)
{
	unsigned long frame;

	check_trace_callback_type_mm_page_free(nc_on_free);
	if (!nc_hook_enter(hook))
		return;
	frame = nc_fate_frame(page_to_pfn(page), order);
	if (unlikely(nc_is_followed(frame)) && !in_nmi())
		nc_apply(frame, order,
			 (struct nc_change) { NC_LEFT_FRAME, .fate = nc_fate_of_freed() });
	nc_hook_exit();
}

static struct nc_probe nc_fate_probes[] = {
	{
		.name = "fates",
		.needs = "routes",
		.key = &nc_fates_key,
		.hook = { NC_TRACEPOINT, "mm_page_free", .on_trace = nc_on_free },
	},
	{}
};

int nc_fates_init(void)
{
	nc_probes_add(nc_fate_probes, NC_GROUP_FATES, NC_LACKS(CONFIG_NUMA_BALANCING));
	nc_nr_fate_sets = DIV_ROUND_UP(nc_max_fates, NC_FATE_WAYS);
	nc_max_fates = nc_nr_fate_sets * NC_FATE_WAYS;
	return nc_sets_alloc(&nc_tables, nc_fate_sets, nc_nr_fate_sets);
}

/* Counts the folios that have outlasted the horizon. With @forget, the rest stay pending. */
static void nc_sweep(bool forget)
{
	struct nc_locked_fates *set;
	struct nc_followed *way;

	for (set = nc_fate_sets; set < nc_fate_sets + nc_nr_fate_sets; set++) {
		raw_spin_lock_irq(&set->lock);
		for (way = set->table.ways; way < set->table.ways + NC_FATE_WAYS; way++) {
			nc_fate_age(way, nc_horizon_now());
			if (forget)
				way->tag = 0;
		}
		raw_spin_unlock_irq(&set->lock);
		cond_resched();
	}
}

void nc_fates_after_switch(void)
{
	if (!nc_probe_is_attached("fates"))
		nc_sweep(true);
}

/* It adds no line here, but brings the counts of the pairs up to date. */
void nc_fates_show_migrations(struct seq_file *file, struct nc_scratch *scratch)
{
	mutex_lock(&nc_control_lock);
	if (nc_probe_is_attached("fates"))
		nc_sweep(false);
	mutex_unlock(&nc_control_lock);
}

void nc_fates_put_info(struct seq_file *file)
{
	seq_printf(file, " fate_ms=%u max_fates=%u", READ_ONCE(nc_fate_ms), nc_max_fates);
}
