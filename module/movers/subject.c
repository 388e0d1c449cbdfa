// SPDX-License-Identifier: GPL-2.0
/* Finds the mover and the owner of a page. The probes run in the mover, with preemption off. */
#include "compat/tasks.h"
#include "core/debugfs/files.h"
#include "core/events/migration.h"
#include "core/probes/threads.h"
#include "core/stats/processes.h"
#include "hooks/clock.h"
#include "movers/table.h"

#define NC_WRITER_BITS 10

/*
 * A change of a cpuset rebinds each address space, and then has a kernel worker migrate it.
 * So the writer's pid is noted below a tag of the address space, for the worker to find.
 */
static u64 nc_cpuset_writers[BIT(NC_WRITER_BITS)];

/* The queue is ordered, so there is one such job at a time. Only its worker reads the rest. */
static struct {
	const struct task_struct *worker;
	const struct work_struct *work;
	struct nc_task_name writer;
} nc_cpuset_job;

static struct nc_task_name nc_name_of(pid_t pid, const struct task_struct *task)
{
	struct nc_task_name name = { pid };

	if (task)
		/* A rename may be under way. */
		data_race(memcpy(name.comm, task->comm, TASK_COMM_LEN));
	return name;
}

/* Those of the current thread, and of any @other task that it has to do with. */
static unsigned int nc_scopes_with(const struct task_struct *other)
{
	return nc_own_scopes() | (other ? nc_scopes_of(other) : 0);
}

/* mpol_rebind_mm(mm, nodes) */
static void nc_on_cpuset_write(const unsigned long *args)
{
	WRITE_ONCE(nc_cpuset_writers[hash_long(args[0], NC_WRITER_BITS)],
		   (u64)args[0] << 32 | current->tgid);
}

/* do_migrate_pages(mm, from, to, flags), which the system call uses too. */
static void nc_on_cpuset_move(const unsigned long *args)
{
	u64 noted = READ_ONCE(nc_cpuset_writers[hash_long(args[0], NC_WRITER_BITS)]);
	pid_t writer = (u32)noted;

	if (!(current->flags & PF_WQ_WORKER))
		return;
	WRITE_ONCE(nc_cpuset_job.worker, NULL);
	/* Another address space may have taken the entry. That does no harm within one write. */
	if (!writer || (noted >> 32 != (u32)args[0] && writer != nc_cpuset_job.writer.pid))
		return;
	nc_cpuset_job.work = current_work();
	nc_cpuset_job.writer = nc_name_of(writer, nc_task_of(writer));
	WRITE_ONCE(nc_cpuset_job.worker, current);
}

static bool nc_works_for_cpuset(void)
{
	if (READ_ONCE(nc_cpuset_job.worker) != current || !(current->flags & PF_WQ_WORKER))
		return false;
	/* After its job, the worker can overlap the start of another's. Its work then differs. */
	return data_race(nc_cpuset_job.work) == current_work();
}

void nc_movers_name_client(struct nc_task_name *name)
{
	if (nc_works_for_cpuset())
		*name = nc_cpuset_job.writer;
}

static void nc_flush_pages(struct nc_movers_thread *own)
{
	const struct task_struct *owner = own->pages ? nc_task_of(own->owner) : NULL;

	if (own->pages && own->owner)
		nc_mover_table_add(&(struct nc_mover_key) {
			nc_actor(), nc_name_of(own->owner, owner), NC_OF_OWNER, nc_scopes_with(owner),
			owner ? nc_cgroup_id(owner) : 0
		}, &(struct nc_mover_counts) { own->pages });
	own->pages = 0;
}

/* The folio that has just moved is counted in its @owner's scopes too, whoever moved it. */
static noinline void nc_set_owners(struct nc_thread *thread, const struct task_struct *owner)
{
	unsigned int scopes = owner ? nc_scopes_of(owner) : 0;
	struct nc_call *call = &thread->call;
	struct nc_tally folio;

	if (!call->nr_tallies || call->tallies[call->nr_tallies - 1].owners == scopes)
		return;
	folio = nc_call_take_folio(call);
	folio.owners = scopes;
	while (!nc_call_add_folio(call, folio))
		nc_call_make_room(thread, nc_now());
}

static __always_inline void nc_add_pages(struct nc_thread *thread, u32 pages)
{
	thread->last_folio |= NC_TAG_READ;
	thread->movers.pages += pages;
}

static noinline void nc_guess_owner(struct nc_thread *thread, nc_folio_t *folio,
				    const struct vm_area_struct *vma)
{
	struct nc_movers_thread *own = &thread->movers;
	u32 pages = BIT(folio_order(folio));
	const struct task_struct *task;
	pid_t owner;

	if (!nc_open_call(thread) || (thread->last_folio & ~NC_TAG_READ) != nc_folio_tag(folio) ||
	    folio_mapped(folio))
		return;
	if (thread->last_folio & NC_TAG_READ)
		own->pages -= min(own->pages, pages);
	task = nc_mm_owner(vma->vm_mm);
	owner = task ? task->tgid : 0;
	if (owner != own->owner)
		nc_flush_pages(own);
	own->owner = owner;
	nc_add_pages(thread, pages);
	if (nc_subjects_ask(has_scopes))
		nc_set_owners(thread, task);
}

/*
 * remove_migration_pte(folio, vma, ...), for each mapping that may hold the folio, such as a
 * child's that has its own copy by now. So a guess is taken back if the folio is still unmapped
 * at the next call, and the owner is the first process that does get the folio back.
 */
static __always_inline void nc_remap(struct nc_thread *thread, const unsigned long *args)
{
	const struct vm_area_struct *vma = (void *)args[1];
	nc_folio_t *folio = (void *)args[0];
	const struct task_struct *task;

	if (!thread || thread->call.flags & NC_CALL_BALANCER)
		return;
	task = nc_mm_owner(vma->vm_mm);
	/* Most are the first mapping of a base page, which has the same owner as the last. */
	if (likely(thread->last_folio == nc_folio_tag(folio) && task && task->tgid == thread->movers.owner &&
		   !folio_order(folio)) && !nc_subjects_ask(has_scopes))
		nc_add_pages(thread, 1);
	else
		nc_guess_owner(thread, folio, vma);
}

NC_FREQUENT(nc_on_remap, nc_remap)

static void nc_record_call(const struct nc_event *event, struct nc_thread *thread)
{
	struct nc_mover_key key = {
		nc_actor(), .reason = event->reason, nc_own_scopes(), nc_cgroup_id(current)
	};
	struct nc_mover_counts counts = { event->pages, { 1, event->ns } };

	nc_flush_pages(&thread->movers);
	thread->last_folio = NC_TAG_READ;
	if (event->reason == MR_SYSCALL && nc_works_for_cpuset())
		key.reason = NC_FOR_CPUSET;
	if (event->migration.phase_ns)
		memcpy(counts.phase_ns, event->migration.phase_ns, sizeof(counts.phase_ns));
	nc_mover_table_add(&key, &counts);
}

/* A fault that did not sleep, or slept longer for mmap_lock, goes to a row without a mover. */
static void nc_record_wait(const struct nc_event *event)
{
	struct nc_mover_key key = { .owner = nc_actor(), NC_OF_OWNER, .cgroup_id = nc_cgroup_id(current) };

	if (event->delays && nc_delay_ns(event->delays, NC_MMAP_LOCK, event->ns) <=
			     nc_delay_ns(event->delays, NC_PAGE_LOCK, event->ns))
		nc_subjects_call(find_holder, event, &key.mover);
	key.scopes = nc_scopes_with(nc_task_of(key.mover.pid));
	nc_mover_table_add(&key, &(struct nc_mover_counts) { .time = { 1, event->ns } });
}

/* Only a thread with a slot has timed events. */
void nc_movers_record(const struct nc_event *event)
{
	if (nc_is_fault(event))
		nc_record_wait(event);
	else
		nc_record_call(event, nc_thread_find());
}

void nc_movers_put_process(struct seq_file *file, const struct nc_process *row)
{
	nc_put_pages(file, "called", &row->movers.called);
}

static struct nc_probe nc_mover_probes[] = {
	{
		.name = "owners",
		.needs = "routes",
		.hook = { NC_ENTRY, "remove_migration_pte", nc_on_remap },
	},
	NC_PROBE_WITH(CPUSETS, "cpuset_write", "owners", 0, NC_ENTRY, "mpol_rebind_mm",
		      nc_on_cpuset_write),
	NC_PROBE_WITH(CPUSETS, "cpuset_move", "cpuset_write", 0, NC_ENTRY, "do_migrate_pages",
		      nc_on_cpuset_move),
	{}
};

int nc_movers_init(void)
{
	nc_probes_add(nc_mover_probes, NC_GROUPS_MIGRATING, NULL);
	return nc_mover_table_init();
}
