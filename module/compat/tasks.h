/* SPDX-License-Identifier: GPL-2.0 */
/* Tasks: their headers, their fields, and the scheduler's tracepoints. */
#ifndef NC_COMPAT_TASKS_H
#define NC_COMPAT_TASKS_H

#include <linux/cgroup.h>
#include <linux/mm_types.h>
#include <linux/pid_namespace.h>
#include <linux/ptrace.h>
#include <linux/sched.h>
#include <linux/workqueue.h>

/* 4.11 split these off. */
#ifdef NC_HAVE_SCHED_HEADERS
#include <linux/sched/clock.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#endif

/* 5.3 put a pointer before a task's CPUs. */
#ifdef NC_HAVE_CPUS_PTR
#define nc_task_cpus(task) ((task)->cpus_ptr)
#else
#define nc_task_cpus(task) (&(task)->cpus_allowed)
#endif

/* How busy it has lately been, up to 1024. Until 6.17 only an SMP kernel kept that. */
#ifdef CONFIG_SMP
#define nc_task_load(task) ((task)->se.avg.util_avg)
#else
#define nc_task_load(task) 0
#endif

/* It grows with each exec. RHEL 8 widened it, and so had to move it. */
#ifdef NC_HAVE_RH_EXEC_ID
#define nc_exec_id(task) ((task)->task_struct_rh->self_exec_id)
#else
#define nc_exec_id(task) ((task)->self_exec_id)
#endif

/* 5.8 renamed this field. */
#ifndef NC_HAVE_MMAP_LOCK
#define mmap_lock mmap_sem
#endif

/* Another context will unlock it. 5.5 took an argument away. */
#ifdef NC_HAVE_NESTED_RELEASE
#define nc_rwsem_disown(lock) rwsem_release(&(lock)->dep_map, 1, _RET_IP_)
#else
#define nc_rwsem_disown(lock) rwsem_release(&(lock)->dep_map, _RET_IP_)
#endif

/* Whether its saved registers are of a program that is in its address space. */
#define nc_has_user_code(task) ((task)->mm && !((task)->flags & PF_KTHREAD) && !(task)->in_execve)

/* NULL if it has gone. Otherwise it lasts for the caller's RCU read section. */
static inline const struct task_struct *nc_task_of(pid_t pid)
{
	const struct task_struct *task;

	rcu_read_lock();
	task = pid_task(find_pid_ns(pid, &init_pid_ns), PIDTYPE_PID);
	rcu_read_unlock();
	return task;
}

/* Only the memory controller keeps track of a task that uses an address space. Preemption is off. */
static inline const struct task_struct *nc_mm_owner(const struct mm_struct *mm)
{
#ifdef CONFIG_MEMCG
	return rcu_dereference_sched(mm->owner);
#else
	return mm == current->mm ? current : NULL;
#endif
}

/* It changes when the task moves. A freed css_set's address may come back, but no serial number. */
static __always_inline u64 nc_cgroups_stamp(const struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	const struct css_set *set = rcu_dereference_sched(task->cgroups);

	return (unsigned long)set + (set->dfl_cgrp->self.serial_nr << 20);
#else
	return 0;
#endif
}

/* 4.16 let a worker ask what it is running. */
#ifndef NC_HAVE_CURRENT_WORK
#define current_work() NULL
#endif

/* 5.18 told sched_switch the state of the task that leaves. */
#ifdef NC_HAVE_SWITCH_STATE
#define NC_SWITCH_ARGS struct task_struct *prev, struct task_struct *next, unsigned int prev_state
#else
#define NC_SWITCH_ARGS struct task_struct *prev, struct task_struct *next
#endif

/* 5.14 renamed this field. */
#ifdef task_is_running
#define nc_task_state(task) READ_ONCE((task)->__state)
#else
#define nc_task_state(task) READ_ONCE((task)->state)
#endif

/* sched_switch's own state is from before a signal or a wake-up could have undone the sleep. */
#define nc_task_sleeps(prev, preempt) (!(preempt) && nc_task_state(prev) != TASK_RUNNING)

/* 6.16 told sched_process_exit whether the thread is its process's last. */
#ifdef NC_HAVE_EXIT_GROUP_DEAD
#define NC_EXIT_ARGS struct task_struct *task, bool group_dead
#else
#define NC_EXIT_ARGS struct task_struct *task
#endif

#endif
