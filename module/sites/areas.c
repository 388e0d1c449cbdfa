// SPDX-License-Identifier: GPL-2.0
/*
 * Looks addresses up in the current process, from a probe. That takes mmap_lock, for which a probe
 * cannot wait. So each CPU remembers the last areas that it found, for when a writer is in the way.
 */
#include <linux/irq_work.h>

#include "compat/files.h"
#include "compat/tasks.h"
#include "core/stats/detail.h"
#include "sites/policy.h"
#include "sites/sites.h"

#define NC_RECENT 8
/* Below a thread's stack lies a guard, and at its top the C library keeps the thread's own data. */
#define NC_MAX_GUARD SZ_128K
#define NC_THREAD_DATA max_t(unsigned long, SZ_8K, PAGE_SIZE)

struct nc_finder {
	struct irq_work unlock;
	struct rw_semaphore *locked;	/* until that work has run */
	unsigned int next;
	struct nc_recent {
		u64 image;		/* see nc_image() */
		unsigned long found_at;	/* in jiffies */
		struct nc_area area;
	} recent[NC_RECENT];
};

static struct nc_finder __percpu *nc_finders;

static void nc_unlock_later(struct irq_work *work)
{
	struct nc_finder *finder = container_of(work, struct nc_finder, unlock);

	up_read_non_owner(finder->locked);
	WRITE_ONCE(finder->locked, NULL);
}

int nc_areas_init(void)
{
	int cpu;

	nc_finders = nc_table_alloc_percpu(&nc_tables, sizeof(struct nc_finder));
	if (!nc_finders)
		return -ENOMEM;
	for_each_possible_cpu(cpu)
		init_irq_work(&per_cpu_ptr(nc_finders, cpu)->unlock, nc_unlock_later);
	return 0;
}

void nc_areas_exit(void)
{
	int cpu;

	if (!nc_finders)
		return;
	for_each_possible_cpu(cpu)
		irq_work_sync(&per_cpu_ptr(nc_finders, cpu)->unlock);
}

/*
 * To unlock can be to wake a writer, through a function that is hooked. A kprobe's handler must
 * not, so with interrupts off that is left to an interrupt, as BPF does. It comes before the thread
 * can let go of its address space, except on PREEMPT_RT, which runs such work in a thread.
 */
bool nc_lock_areas(void)
{
	if (irqs_disabled() && (IS_ENABLED(CONFIG_PREEMPT_RT) || READ_ONCE(this_cpu_ptr(nc_finders)->locked)))
		return false;
	return down_read_trylock(&current->mm->mmap_lock);
}

void nc_unlock_areas(void)
{
	struct nc_finder *finder = this_cpu_ptr(nc_finders);
	struct rw_semaphore *lock = &current->mm->mmap_lock;

	if (!irqs_disabled()) {
		up_read(lock);
		return;
	}
	nc_rwsem_disown(lock);
	WRITE_ONCE(finder->locked, lock);
	irq_work_queue(&finder->unlock);
}

static struct vm_area_struct *nc_vma_at(unsigned long address)
{
	struct vm_area_struct *vma = find_vma(current->mm, address);

	return vma && vma->vm_start <= address ? vma : NULL;
}

/*
 * Where the stack that has @address ends, or 0 if it is in none. The kernel knows only the first
 * thread's. Any other ends with the thread's data, beyond which its VMA may have merged with the next;
 * and before that thread runs, its creator fills the data in.
 */
static unsigned long nc_stack_end(const struct vm_area_struct *vma, unsigned long address)
{
	unsigned long sp = user_stack_pointer(task_pt_regs(current));
	unsigned long data = (unsigned long)current->clear_child_tid;
	const struct vm_area_struct *guard = NULL;

	if (vma->vm_flags & VM_GROWSDOWN)
		return vma->vm_end;
	if (sp >= vma->vm_start && sp < data && data < vma->vm_end)
		return address < data + NC_THREAD_DATA ? min(vma->vm_end, PAGE_ALIGN(data + NC_THREAD_DATA)) : 0;
	if (address + NC_THREAD_DATA >= vma->vm_end && vma->vm_end - vma->vm_start <= rlimit(RLIMIT_STACK))
		guard = nc_vma_at(vma->vm_start - 1);
	return guard && !guard->vm_file && !(guard->vm_flags & (VM_READ | VM_WRITE | VM_EXEC)) &&
	       guard->vm_end - guard->vm_start <= NC_MAX_GUARD ? vma->vm_end : 0;
}

struct nc_area nc_area_of(const struct vm_area_struct *vma, unsigned long address)
{
	struct nc_area area = { "heap", vma->vm_start, vma->vm_end, .policy = nc_policy_of_vma(vma).name };
	unsigned long stack_end;

	if (vma->vm_file) {
		area.mapping = nc_is_shared_memory(vma) ? "shared" : "file";
		area.file = nc_file_id(vma);
		area.offset = (u64)vma->vm_pgoff << PAGE_SHIFT;
	} else if (!nc_is_heap(vma->vm_mm, address)) {
		stack_end = nc_stack_end(vma, address);
		area.mapping = stack_end ? "stack" : "anonymous";
		area.end = stack_end ?: vma->vm_end;
	}
	return area;
}

/* It differs for each process, and after each exec. */
static u64 nc_image(void)
{
	return nc_mix(nc_exec_id(current) + (unsigned long)current->mm) + current->tgid;
}

/* Beyond the last one, if none has @address. */
static struct nc_recent *nc_recent_at(struct nc_finder *finder, unsigned long address)
{
	struct nc_recent *recent;
	u64 image = nc_image();

	for (recent = finder->recent; recent < finder->recent + NC_RECENT; recent++)
		if (recent->image == image && address >= recent->area.start && address < recent->area.end)
			break;
	return recent;
}

/* Leaves @area as it is if nothing is known of @address. */
static void nc_find_area(struct nc_finder *finder, bool locked, unsigned long address,
			 struct nc_area *area)
{
	const struct vm_area_struct *vma = locked ? nc_vma_at(address) : NULL;
	struct nc_recent *recent = nc_recent_at(finder, address), *end = finder->recent + NC_RECENT;

	if (vma) {
		if (recent == end)
			recent = &finder->recent[finder->next++ % NC_RECENT];
		*recent = (struct nc_recent) { nc_image(), jiffies, nc_area_of(vma, address) };
	}
	if (vma || (!locked && recent < end))
		*area = recent->area;
}

/* With a @code, finds the user's instruction that the thread is at; with an @area, what is at @address. */
void nc_find_areas(struct nc_code *code, struct nc_area *area, unsigned long address)
{
	struct nc_finder *finder = this_cpu_ptr(nc_finders);
	unsigned long pc = instruction_pointer(task_pt_regs(current));
	struct nc_area text = {};
	bool locked;

	if (!current->mm)
		return;
	locked = nc_lock_areas();
	if (code && nc_has_user_code(current))
		nc_find_area(finder, locked, pc, &text);
	if (area)
		nc_find_area(finder, locked, address, area);
	if (locked)
		nc_unlock_areas();
	if (text.end)
		*code = (struct nc_code) { text.file, text.file ? pc - text.start + text.offset : pc };
}

/* What this CPU has found in the present tick will do, which spares the lock that all threads share. */
void nc_find_data(struct nc_area *area, unsigned long address)
{
	struct nc_finder *finder = this_cpu_ptr(nc_finders);
	const struct nc_recent *recent = nc_recent_at(finder, address);

	if (recent < finder->recent + NC_RECENT && time_before_eq(jiffies, recent->found_at))
		*area = recent->area;
	else
		nc_find_areas(NULL, area, address);
}

void nc_find_code(struct nc_code *code)
{
	nc_find_areas(code, NULL, 0);
}
