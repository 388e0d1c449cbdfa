/* SPDX-License-Identifier: GPL-2.0 */
/* ftrace and kprobes. */
#ifndef NC_COMPAT_TRACING_H
#define NC_COMPAT_TRACING_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>

/*
 * Declares @name, a hooked function's arguments. arm64 has saved them in order.
 * Only the THP path that 5.14 removed has a seventh, which may be on the stack.
 */
#ifdef CONFIG_ARM64
#define NC_ARGS(name, saved, get, from) \
	const unsigned long *name = (const unsigned long *)(saved)->regs
#else
#define NC_ARGS(name, saved, get, from)							\
	const unsigned long name[] = {							\
		get(from, 0), get(from, 1), get(from, 2), get(from, 3), get(from, 4),	\
		get(from, 5), __is_defined(NC_HAVE_THP_OWN_PATH) ? get(from, 6) : 0,	\
	}
#endif
#define NC_KPROBE_ARGS(name, regs) NC_ARGS(name, regs, regs_get_kernel_argument, regs)

/* At a function's entry, the address that it will return to. */
#ifdef CONFIG_ARM64
#define nc_kprobe_caller(regs) ((regs)->regs[30])
#else
#define nc_kprobe_caller(regs) regs_get_kernel_stack_nth(regs, 0)
#endif

/* 5.11 wrapped ftrace's registers, and 6.13 made the wrapper opaque. */
#ifndef NC_HAVE_FTRACE_REGS
#define ftrace_regs pt_regs
#define ftrace_get_regs(fregs) (fregs)
#endif
#ifdef arch_ftrace_regs
#define nc_ftrace_saved(fregs) arch_ftrace_regs(fregs)
#else
#define nc_ftrace_saved(fregs) (fregs)
#endif

/* arm64's ftrace passes all registers from 5.5, and just the arguments from 6.2. */
#if defined(NC_HAVE_FTRACE_ARGS) && defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)
#define NC_FTRACE_PASSES_ARGS
#define NC_FTRACE_SAVE_ARGS 0
#define NC_FTRACE_ARGS(name, fregs) \
	NC_ARGS(name, nc_ftrace_saved(fregs), ftrace_regs_get_argument, fregs)
#elif defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS)
#define NC_FTRACE_PASSES_ARGS
#define NC_FTRACE_SAVE_ARGS FTRACE_OPS_FL_SAVE_REGS
#define NC_FTRACE_ARGS(name, fregs) NC_KPROBE_ARGS(name, ftrace_get_regs(fregs))
#endif

/*
 * ftrace's site may follow a landing pad, and on arm64 one more instruction. Before 5.18,
 * ftrace_set_filter_ip() needs the site's own address, and not the function's.
 */
#define NC_MAX_SITE_OFFSET 8

/* 5.5 let an ftrace_ops stay on in spite of kernel.ftrace_enabled=0. */
#ifndef NC_HAVE_FTRACE_PERMANENT
#define FTRACE_OPS_FL_PERMANENT 0
#endif

/* 5.11 reversed the flag that asks for recursion protection; hooks/ftrace.c says why we need none. */
#ifdef NC_HAVE_FTRACE_RECURSION_SAFE
#define NC_FTRACE_NO_GUARD FTRACE_OPS_FL_RECURSION_SAFE
#else
#define NC_FTRACE_NO_GUARD 0
#endif

/* 6.2 exported ftrace_free_filter(). An emptied filter holds no memory either. */
#ifdef NC_HAVE_FREE_FILTER
#define nc_ftrace_free_filter(ops) ftrace_free_filter(ops)
#else
#define nc_ftrace_free_filter(ops) ftrace_set_filter(ops, NULL, 0, 1)
#endif

/* 5.11 hid an instance's kretprobe behind an accessor. */
#ifndef NC_HAVE_GET_KRETPROBE
#define get_kretprobe(instance) ((instance)->rp)
#endif

#endif
