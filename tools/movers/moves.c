// SPDX-License-Identifier: GPL-2.0
/*
 * Makes a row for each mover and owner. The kernel moves several owners' pages in one batch,
 * so the module times only the mover, and that time is shared here by the pages.
 */
#include "movers/movers.h"

/* In place of an owner, for a row that sums a mover's calls or its owners. */
enum { ALL_CALLS = -1, ALL_OWNERS = -2 };

static struct move_row move_of(s64 pid, const char *comm, s64 owner_pid, const char *owner_comm)
{
	struct move_row move = { .pid = pid, .owner_pid = owner_pid };

	COPY(move.comm, comm);
	COPY(move.owner_comm, owner_comm);
	return move;
}

#define SCALE(role, type, name, ...) to->name = (u64)(from->name * share);
#define set_times(to_, from_, share_) ({			\
	typeof(to_) to = (to_);					\
	typeof(from_) from = (from_);				\
	long double share = (share_);				\
								\
	SCALE(COUNTER, U64, total_ns) PHASE_TIMES(SCALE)	\
})

static struct move_row *sum_of(const struct snapshot *sums, const struct move_row *move, s64 which)
{
	struct move_row key = move_of(move->pid, move->comm, which, "");

	return (struct move_row *)snapshot_get(sums, TABLE_move, &key);
}

/* A mover's reason is the one that took most of its time. */
static void add_calls(struct snapshot *sums, const struct mover_row *row)
{
	struct move_row calls = move_of(row->pid, row->comm, ALL_CALLS, "");
	const struct move_row *earlier = sum_of(sums, &calls, ALL_CALLS);

	COPY(calls.reason, earlier->total_ns > row->total_ns ? earlier->reason : row->reason);
	calls.pages = row->pages;
	set_times(&calls, row, 1);
	snapshot_add_row(sums, TABLE_move, &calls);
}

static void add_owner(struct snapshot *moves, struct snapshot *sums, const struct owner_row *row)
{
	struct move_row move = move_of(row->pid, row->comm, row->owner_pid, row->owner_comm);
	struct move_row owners = move_of(row->pid, row->comm, ALL_OWNERS, "");

	move.pages = row->pages;
	move.wait_count = row->wait_count;
	move.wait_ns = row->wait_ns;
	snapshot_add_row(moves, TABLE_move, &move);
	owners.pages = row->pages;
	snapshot_add_row(sums, TABLE_move, &owners);
}

/* Pages that no process maps have no owner, and neither have calls that moved nothing. */
static void add_unowned(struct snapshot *moves, const struct snapshot *sums,
			const struct move_row *calls)
{
	struct move_row rest = move_of(calls->pid, calls->comm, 0, "");
	u64 owned = sum_of(sums, calls, ALL_OWNERS)->pages;

	rest.pages = minus(calls->pages, owned);
	if (rest.pages || !owned)
		snapshot_add_row(moves, TABLE_move, &rest);
}

static void share_time(struct move_row *move, const struct snapshot *sums)
{
	const struct move_row *calls = sum_of(sums, move, ALL_CALLS);
	u64 pages = MAX(calls->pages, sum_of(sums, move, ALL_OWNERS)->pages);

	set_times(move, calls, pages ? (long double)move->pages / pages : !move->owner_pid);
	COPY(move->reason, calls->reason);
}

/* What a process has moved apart from its calls, the balancer has moved for it. */
static void add_balancing(struct snapshot *moves, const struct process_row *row)
{
	struct move_row move = move_of(row->pid, row->comm, row->pid, row->comm);
	const struct move_row *earlier = snapshot_get(moves, TABLE_move, &move);

	move.pages = minus(row->pages_migrated, row->called_pages);
	move.total_ns = minus(row->migrate_ns, row->called_ns);
	COPY(move.reason, earlier->total_ns > move.total_ns ? earlier->reason : BALANCER);
	if (move.pages && row->hint_faults)
		snapshot_add_row(moves, TABLE_move, &move);
}

#define SAME_MOVER(a, b) ((a)->pid == (b)->pid && same((a)->comm, (b)->comm))

/* A mover outside the scope keeps the share of its calls that went on the scope's pages. */
void keep_moves_of_scope(struct snapshot *window)
{
	struct snapshot own __cleanup(snapshot_free) = {};

	if (!ROWS(window, scope))
		return;
	for_each_row(row, window, owner)
		if (row->in_scope)
			snapshot_put(&own, TABLE_owner, row);
	for_each_row(mover, window, mover) {
		u64 pages = sum_rows(row, &own, owner, pages, SAME_MOVER(row, mover));
		struct mover_row part = *mover;

		if (!mover->in_scope && pages) {
			u64 all = sum_rows(row, window, mover, pages, SAME_MOVER(row, mover));

			part.pages = (u64)((long double)mover->pages * pages / MAX(all, pages));
			set_times(&part, mover, (long double)pages / MAX(all, pages));
		}
		if (mover->in_scope || pages)
			snapshot_put(&own, TABLE_mover, &part);
	}
	SWAP(window->tables[TABLE_mover], own.tables[TABLE_mover]);
	SWAP(window->tables[TABLE_owner], own.tables[TABLE_owner]);
}

/* Fills the table "move" of @moves. */
void find_moves(struct snapshot *moves, const struct snapshot *window)
{
	struct snapshot sums __cleanup(snapshot_free) = {};

	for_each_row(row, window, mover)
		add_calls(&sums, row);
	for_each_row(row, window, owner)
		add_owner(moves, &sums, row);
	for_each_row(sum, &sums, move)
		if (sum->owner_pid == ALL_CALLS)
			add_unowned(moves, &sums, sum);
	for_each_row(move, moves, move)
		share_time(move, &sums);
	for_each_row(row, window, process)
		add_balancing(moves, row);
}
