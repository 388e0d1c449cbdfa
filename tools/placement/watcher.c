// SPDX-License-Identifier: GPL-2.0
/*
 * A look reads maps, and so can hold up a process; the commands take it outside their
 * samples. Following reads only the threads' times, and is done every second.
 */
#include <unistd.h>

#include "cgroups/cgroups.h"
#include "core/collect/system.h"
#include "core/model/summary.h"
#include "placement/placement.h"

#define PROCESSES_PER_LOOK 16
#define MIN_BYTES (4 * MIB)
#define LOOK_BUDGET_NS (5 * NS_PER_S)
/* A glance is followed by this many times its length without one. */
#define REST_FACTOR 20

struct candidate {
	struct task task;
	u64 bytes;
	struct watched *watched;
};

static void watched_free(struct watched *watched)
{
	free(watched->threads.items);
	snapshot_free(&watched->rows);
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
static void follow(struct watched *watched, const struct snapshot *machine, u64 ns)
{
	struct tasks threads = tasks_list(phrase("/proc/%lld/task", watched->task.id).s);
	u64 cpu_ns[NC_MAX_NODES] = {}, most_ns = 0;

	if (!threads.count)
		return;
	for_each_row(row, &watched->rows, residence)
		row->threads = 0;
	for_each(thread, threads.items, threads.count) {
		const struct task *before = tasks_find(&watched->threads, thread->id);
		s64 node = node_of_cpu(machine, thread->cpu);

		if (node < 0 || node >= NC_MAX_NODES)
			continue;
		residence_at(watched, node)->threads++;
		residence_at(watched, node)->start_threads += !watched->threads.count;
		cpu_ns[node] += ns ? minus(thread->cpu_ns, before ? before->cpu_ns : 0) : 0;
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

void watcher_follow(struct watcher *watcher)
{
	u64 ns = now_ns() - watcher->followed_ns;
	struct task task;

	watcher->followed_ns += ns;
	for_each(watched, watcher->items, watcher->count) {
		watched->ended = watched->ended || !task_read(&task, "/proc", watched->task.id) ||
				 task.start != watched->task.start;
		if (!watched->ended)
			follow(watched, &watcher->machine, ns);
	}
}

static bool is_selected(const struct selection *selection, s64 pid)
{
	char *cgroup __free = selection->cgroup ? cgroups_path_of(pid) : NULL;

	return (!selection->pid || selection->pid == (u64)pid) && pid != getpid() &&
	       (!selection->cgroup || (cgroup && path_is_below(cgroup, selection->cgroup, NULL)));
}

/* Those that have been looked at before, and then the largest. */
static int wanted_first(const void *a, const void *b)
{
	const struct candidate *x = a, *y = b;

	return COMPARE(!x->watched, !y->watched) ?: COMPARE(y->bytes, x->bytes);
}

static struct candidate *list_candidates(struct watcher *watcher, u64 since, size_t *count)
{
	struct tasks all = tasks_list("/proc");
	struct candidate *candidates = must(calloc(all.count + 1, sizeof(*candidates)));

	*count = 0;
	for_each(task, all.items, all.count) {
		struct candidate candidate = { *task };

		if (task->start < since || !is_selected(watcher->selection, task->id))
			continue;
		candidate.bytes = process_bytes(task->id, "VmRSS") +
				  process_bytes(task->id, "HugetlbPages");
		for_each(watched, watcher->items, watcher->count)
			if (watched->task.id == task->id)
				candidate.watched = watched;
		if (candidate.watched ? candidate.bytes && !candidate.watched->ended :
		    candidate.bytes >= (watcher->selection->pid ? 1 : MIN_BYTES))
			candidates[(*count)++] = candidate;
	}
	free(all.items);
	qsort(candidates, *count, sizeof(*candidates), wanted_first);
	return candidates;
}

/* With no room left, it takes the place of a smaller one that has ended; or is NULL. */
static struct watched *admit(struct watcher *watcher, const struct candidate *candidate)
{
	struct watched *place = NULL;

	for_each(watched, watcher->items, watcher->count)
		if (watched->ended && watched->bytes < (place ? place->bytes : candidate->bytes))
			place = watched;
	if (watcher->count < MAX_WATCHED)
		place = &watcher->items[watcher->count++];
	if (!place)
		return NULL;
	watched_free(place);
	*place = (struct watched) { candidate->task, .row.pid = candidate->task.id };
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

static void look_at(struct watcher *watcher, const struct candidate *candidate, u64 deadline_ns)
{
	char *mems __free = process_status(candidate->task.id, "Mems_allowed_list");
	struct snapshot maps __cleanup(snapshot_free) = {};
	struct watched *watched = candidate->watched;
	s64 pid = candidate->task.id;
	bool whole = maps_read(&maps, pid, deadline_ns);

	/* The maps of one that ends meanwhile are cut short. */
	if (!process_bytes(pid, "VmRSS"))
		return;
	watcher->looks.unread += !whole;
	watched = whole ? watched ?: admit(watcher, candidate) : NULL;
	if (!watched)
		return;
	/* All the time of one that is newer than the reader belongs to the report. */
	if (!watched->row.looks)
		follow(watched, &watcher->machine,
		       watcher->looks.count && watched->task.start >= watcher->started ?
		       MIN(candidate->task.cpu_ns, NS_PER_S) : 0);
	take_maps(watched, &maps);
	watched->bytes = candidate->bytes;
	watched->row.pinned_bytes = process_bytes(pid, "VmPin");
	COPY(watched->row.comm, candidate->task.comm);
	COPY(watched->row.mems, mems ?: "");
}

/* At the processes that began @since then. False if there were none. */
static bool look(struct watcher *watcher, u64 since)
{
	size_t count, known = 0;
	struct candidate *candidates __free = list_candidates(watcher, since, &count);
	u64 start_ns = now_ns(), ns;

	for_each(candidate, candidates, count)
		known += candidate->watched != NULL;
	for_each(candidate, candidates, MIN(count, known + PROCESSES_PER_LOOK))
		look_at(watcher, candidate, start_ns + LOOK_BUDGET_NS);
	ns = now_ns() - start_ns;
	watcher->looks.count += count || !since;
	watcher->looks.total_ns += ns;
	watcher->rested_ns = since ? now_ns() + REST_FACTOR * ns : 0;
	return count;
}

/* The first must come before the first sample, and any other after the last. */
void watcher_look(struct watcher *watcher)
{
	struct task self = {};

	if (!watcher->selection)
		return;
	if (!watcher->looks.count) {
		system_describe(&watcher->machine);
		task_read(&self, "/proc", getpid());
		watcher->started = MAX(self.start, 1);
	}
	look(watcher, 0);
	watcher->followed_ns = now_ns();
}

/* A command's processes are gone by its end, so they get looks while it runs. True if one did. */
bool watcher_glance(struct watcher *watcher)
{
	return watcher->selection && now_ns() >= watcher->rested_ns && look(watcher, watcher->started);
}

/* Whether a glance may have held up a fault in @window. */
bool watcher_got_in_the_way(const struct watcher *watcher, const struct snapshot *window)
{
	for_each(watched, watcher->items, watcher->count)
		if (watched->task.start >= watcher->started &&
		    sum_rows(row, window, process, causes[NC_MMAP_LOCK], row->pid == watched->task.id))
			return true;
	return false;
}

void watcher_attach(const struct watcher *watcher, struct snapshot *window)
{
	if (watcher->selection)
		snapshot_put(window, TABLE_looks, &watcher->looks);
	for_each(watched, watcher->items, watcher->count) {
		snapshot_put(window, TABLE_watched, &watched->row);
		snapshot_add(window, &watched->rows);
	}
}

/* It can then start afresh. */
void watcher_free(struct watcher *watcher)
{
	for_each(watched, watcher->items, watcher->count)
		watched_free(watched);
	snapshot_free(&watcher->machine);
	*watcher = (struct watcher) { watcher->selection };
}
