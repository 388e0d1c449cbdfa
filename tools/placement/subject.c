// SPDX-License-Identifier: GPL-2.0
/*
 * A look reads maps, and so can hold up a process; the commands take it outside their
 * samples. Following reads only the threads' times, and is done every second.
 */
#include "core/base/child.h"
#include "core/cmd/options.h"
#include "core/collect/debugfs.h"
#include "core/collect/system.h"
#include "findings/findings.h"
#include "placement/placement.h"

#define PROCESSES_PER_LOOK 16
#define MIN_BYTES (4 * MIB)
#define LOOK_BUDGET_NS (5 * NS_PER_S)
/* A glance is followed by this many times its length without one. */
#define REST_FACTOR 20

#define MAX_WATCHED 64

struct watched {
	struct task task;	/* with its size at the last look */
	bool ended;
	struct tasks threads;	/* as last followed */
	struct watched_row row;
	struct snapshot rows;	/* its placement and residence */
};

static struct watcher {
	const struct selection *selection;	/* NULL without --placement */
	struct snapshot machine;
	struct watched items[MAX_WATCHED];
	size_t count;
	struct looks_row looks;
	u64 started;		/* the reader's own start, as in struct task */
	u64 followed_ns, rested_ns;
} watcher;

static void watched_free(struct watched *watched)
{
	free(watched->threads.items);
	snapshot_free(&watched->rows);
}

/* -1 if the CPU is in none. */
static s64 node_of_cpu(s64 cpu)
{
	for_each_row(node, &watcher.machine, node)
		if (ids_have(node->cpus, cpu))
			return node->id;
	return -1;
}

static struct residence_row *residence_at(struct watched *watched, s64 node)
{
	struct residence_row key = { watched->task.id, node };

	return snapshot_find(&watched->rows, TABLE_residence, &key) ?:
	       snapshot_put(&watched->rows, TABLE_residence, &key);
}

/*
 * A thread's time since the last call goes to the node on which it last ran. Of @ns, in
 * which that was, nothing is known if it is 0. A node was in use if it had a quarter of
 * the busiest one's time.
 */
static void follow(struct watched *watched, u64 ns)
{
	struct tasks threads = tasks_list(phrase("/proc/%lld/task", watched->task.id).s);
	const struct tasks *old = &watched->threads;
	u64 cpu_ns[NC_MAX_NODES] = {}, most_ns = 0;
	size_t at = 0;

	if (!threads.count)
		return;
	for_each_row(row, &watched->rows, residence)
		row->threads = 0;
	for_each(thread, threads.items, threads.count) {
		s64 node = node_of_cpu(thread->cpu);
		u64 before_ns = 0;

		if (node < 0 || node >= NC_MAX_NODES)
			continue;
		for (; at < old->count && old->items[at].id <= thread->id; at++)
			before_ns = old->items[at].id == thread->id ? old->items[at].cpu_ns : 0;
		residence_at(watched, node)->threads++;
		residence_at(watched, node)->start_threads += !old->count;
		cpu_ns[node] += ns ? minus(thread->cpu_ns, before_ns) : 0;
		most_ns = MAX(most_ns, cpu_ns[node]);
	}
	watched->row.busy_ns += most_ns ? ns : 0;
	for_each_row(row, &watched->rows, residence) {
		row->cpu_ns += cpu_ns[row->node];
		if (cpu_ns[row->node] > most_ns / 4)
			row->last_busy_ns = watched->row.busy_ns;
	}
	free(watched->threads.items);
	watched->threads = threads;
}

static void follow_all(void)
{
	u64 ns = now_ns() - watcher.followed_ns;
	struct task task;

	watcher.followed_ns += ns;
	for_each(watched, watcher.items, watcher.count) {
		watched->ended = watched->ended || !task_read(&task, "/proc", watched->task.id) ||
				 task.start != watched->task.start;
		if (!watched->ended)
			follow(watched, ns);
	}
}

static struct watched *find_watched(const struct task *task)
{
	for_each(watched, watcher.items, watcher.count)
		if (watched->task.id == task->id)
			return watched;
	return NULL;
}

static bool descends_from_reader(s64 pid)
{
	char *parent __free = process_status(pid, "PPid");

	pid = parent ? strtoll(parent, NULL, 10) : 0;
	return pid == getpid() || (pid && descends_from_reader(pid));
}

/* Whether the flags select the process, and it is large enough. This sets its size. */
static bool is_candidate(struct task *task)
{
	char *cgroup __free = watcher.selection->cgroup ? cgroups_path_of(task->id) : NULL;
	const struct selection *selection = watcher.selection;
	const struct watched *watched = find_watched(task);

	if ((selection->pid && selection->pid != (u64)task->id) || task->id == getpid() ||
	    (selection->only_command && !descends_from_reader(task->id)) ||
	    (selection->cgroup && !(cgroup && path_is_below(cgroup, selection->cgroup, NULL))))
		return false;
	task->bytes = process_bytes(task->id, "VmRSS") + process_bytes(task->id, "HugetlbPages");
	return !(watched && watched->ended) &&
	       task->bytes >= (watched || selection->pid ? 1 : MIN_BYTES);
}

/* Those that have been looked at before, and then the largest. */
static int wanted_first(const void *a, const void *b)
{
	const struct task *x = a, *y = b;

	return COMPARE(!find_watched(x), !find_watched(y)) ?: COMPARE(y->bytes, x->bytes);
}

/* With no room left, it takes the place of a smaller one that has ended; or is NULL. */
static struct watched *admit(const struct task *task)
{
	struct watched *place = NULL;

	for_each(watched, watcher.items, watcher.count)
		if (watched->ended && watched->task.bytes < (place ? &place->task : task)->bytes)
			place = watched;
	if (watcher.count < MAX_WATCHED)
		place = &watcher.items[watcher.count++];
	if (!place)
		return NULL;
	watched_free(place);
	*place = (struct watched) { *task, .row.pid = task->id };
	return place;
}

static void take_maps(struct watched *watched, const struct snapshot *maps)
{
	for_each_row(row, &watched->rows, placement)
		row->bytes = row->bound_bytes = row->shared_bytes = 0;
	for_each_row(row, maps, placement) {
		const struct placement_row *old = snapshot_get(&watched->rows, TABLE_placement, row);

		row->start_bytes = watched->row.looks ? old->start_bytes : row->bytes;
		snapshot_put(&watched->rows, TABLE_placement, row);
	}
	watched->row.looks++;
}

static void look_at(const struct task *task, u64 deadline_ns)
{
	char *mems __free = process_status(task->id, "Mems_allowed_list");
	struct snapshot maps __cleanup(snapshot_free) = {};
	bool whole = maps_read(&maps, task->id, deadline_ns);
	struct watched *watched;

	/* The maps of one that ends meanwhile are cut short. */
	if (!process_bytes(task->id, "VmRSS"))
		return;
	watcher.looks.unread += !whole;
	watched = whole ? find_watched(task) ?: admit(task) : NULL;
	if (!watched)
		return;
	/* All the time of one that is newer than the reader belongs to the report. */
	if (!watched->row.looks)
		follow(watched, watcher.looks.count && task->start >= watcher.started ?
		       MIN(task->cpu_ns, NS_PER_S) : 0);
	take_maps(watched, &maps);
	watched->task.bytes = task->bytes;
	watched->row.pinned_bytes = process_bytes(task->id, "VmPin");
	COPY(watched->row.comm, task->comm);
	COPY(watched->row.mems, mems ?: "");
}

/* At the processes that began @since then. False if there were none. */
static bool look_since(u64 since)
{
	struct tasks all = tasks_list("/proc");
	struct task *candidates __free = all.items;
	size_t count = 0, known = 0;
	u64 start_ns, ns;

	for_each(task, all.items, all.count) {
		if (task->start < since || !is_candidate(task))
			continue;
		known += find_watched(task) != NULL;
		candidates[count++] = *task;
	}
	if (count)
		qsort(candidates, count, sizeof(*candidates), wanted_first);
	start_ns = now_ns();
	for_each(task, candidates, MIN(count, known + PROCESSES_PER_LOOK))
		look_at(task, start_ns + LOOK_BUDGET_NS);
	ns = now_ns() - start_ns;
	watcher.looks.count += count || !since;
	watcher.looks.total_ns += ns;
	watcher.rested_ns = since ? now_ns() + REST_FACTOR * ns : 0;
	return count;
}

/* The one at the @start must come before the first sample, and any other after the last. */
static bool look(bool start)
{
	struct task self = {};

	if (!watcher.selection)
		return false;
	if (start) {
		for_each(watched, watcher.items, watcher.count)
			watched_free(watched);
		snapshot_free(&watcher.machine);
		task_read(&self, "/proc", getpid());
		watcher = (struct watcher) { watcher.selection, .started = MAX(self.start, 1) };
		system_describe(&watcher.machine);
	}
	look_since(0);
	watcher.followed_ns = now_ns();
	return true;
}

/* Whether a glance may have held up a fault in @window. */
static bool got_in_the_way(const struct snapshot *window)
{
	for_each(watched, watcher.items, watcher.count)
		if (watched->task.start >= watcher.started &&
		    sum_rows(row, window, process, causes[NC_MMAP_LOCK], row->pid == watched->task.id))
			return true;
	return false;
}

DEFINE_TABLES(PLACEMENT_TABLES)

static bool wanted;
/* The recording, if it is one that is to have the placement. */
static const char *recording;

static const struct flag flags[] = {
	{ "placement", 0, FLAG, &wanted, "show,run,record,report", NULL,
	  "show where the largest processes' memory lies",
	  "run --placement --nodes nodes.json -- sleep 10" },
	{}
};

static void take_options(struct options *options)
{
	if (wanted && options->command->arguments == ONE_FILE)
		recording = options->args[0];
	else if (wanted)
		watcher.selection = &options->selection;
}

static void idle(u64 deadline_ns)
{
	while (watcher.selection && now_ns() < deadline_ns && !stop_signal) {
		sleep_until(MIN(now_ns() + NS_PER_S, deadline_ns));
		follow_all();
	}
}

/* For the faults that a look held up to end in. */
#define AFTERMATH_NS (10 * NS_PER_MS)

static void leave_out(const struct snapshot *window, struct report *report)
{
	watcher.looks.left_out_ns += GET(window, window)->ns;
	report_leave_out(report, window);
}

/*
 * A command's processes are gone by its end, so they get looks between two samples. If a fault
 * may have waited for one, that stretch is left out.
 */
static bool glance(struct sampler *sampler, struct report *report)
{
	struct sampler after __cleanup(sampler_free) = {};

	if (now_ns() < watcher.rested_ns || !look_since(watcher.started))
		return false;
	usleep(AFTERMATH_NS / 1000);
	snapshot_add(&after.last, &sampler->last);
	die_on(sampler_next(&after));
	if (got_in_the_way(&after.window)) {
		leave_out(&after.window, report);
		SWAP(*sampler, after);
	}
	return true;
}

static bool take_sample(struct sampler *sampler, struct report *report, bool last)
{
	static bool glanced;

	if (!watcher.selection)
		return false;
	/* On a busy machine, a fault that waited for a glance can end after its aftermath. */
	if (glanced &&
	    sum_rows(row, &sampler->window, process, held_count, row->holder_pid == getpid()))
		leave_out(&sampler->window, report);
	else
		report_add(report, &sampler->window);
	follow_all();
	glanced = !last && glance(sampler, report);
	return true;
}

static struct error *attach(struct snapshot *window)
{
	if (recording && !ROWS(window, looks))
		return error_new("%s has no placement; make a recording that has: numacost record --placement",
				 recording);
	if (watcher.selection)
		snapshot_put(window, TABLE_looks, &watcher.looks);
	for_each(watched, watcher.items, watcher.count) {
		snapshot_put(window, TABLE_watched, &watched->row);
		snapshot_add(window, &watched->rows);
	}
	return NULL;
}

/* A table may be empty after a look, and is null only without one. */
static void add_json(struct json_object *document, const struct report *report)
{
	const struct {
		const char *key;
		enum table_id table;
	} tables[] = {
		{ "placement", TABLE_placement }, { "placement_threads", TABLE_residence },
		{ "placement_processes", TABLE_watched }, { "placement_looks", TABLE_looks },
	};

	for_each_in(at, tables)
		json_add(document, at->key, !ROWS(&report->window, looks) ? NULL :
			 json_table(&report->window, at->table, ALL_MEASURED));
}

const struct subject placement_subject = {
	.flags = flags,
	.sections = {
		{ CHAPTER_HEADING, render_left_out, render_left_out },
		{ CHAPTER_PAYERS, render_placement, render_placement, RANK_FIRST_TABLE + 1,
		  add_json },
	},
	.take_options = take_options,
	.look = look,
	.idle = idle,
	.take_sample = take_sample,
	.attach = attach,
};
