/* SPDX-License-Identifier: GPL-2.0 */
/* The module's tracepoints. docs/reference.md gives their fields. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM numacost

#if !defined(NC_CORE_STATS_TRACE_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define NC_CORE_STATS_TRACE_EVENTS_H

#include <linux/tracepoint.h>

#include "core/stats/detail.h"

#define NC_WORD_LEN 24

/* A field for each cause, and its part of the printed line. */
#define NC_TRACE_FIELD(id, name) __field(u64, name##_ns)
#define NC_TRACE_ASSIGN(id, name) __entry->name##_ns = detail->causes[NC_##id];
#define NC_TRACE_FORMAT(id, name) " " #name "_ns=%llu"
#define NC_TRACE_VALUE(id, name) __entry->name##_ns,

/* One layout for all, so that a filter or a script for one suits the others. */
DECLARE_EVENT_CLASS(numacost_event,
	TP_PROTO(const struct nc_detail *detail),
	TP_ARGS(detail),

	TP_STRUCT__entry(
		__field(u64, latency_ns)
		NC_CAUSE_LIST(NC_TRACE_FIELD)
		__field(unsigned long, address)
		__field(unsigned int, pages)
		__field(int, node)
		__field(int, src)
		__field(int, dst)
		__field(pid_t, holder_pid)
		__array(char, detail, NC_WORD_LEN)
		__array(char, kind, NC_WORD_LEN)
		__array(char, mapping, NC_WORD_LEN)
	),

	TP_fast_assign(
		__entry->latency_ns = detail->latency_ns;
		NC_CAUSE_LIST(NC_TRACE_ASSIGN)
		__entry->address = detail->address;
		__entry->pages = detail->pages;
		__entry->node = detail->node;
		__entry->src = detail->src;
		__entry->dst = detail->dst;
		__entry->holder_pid = detail->holder.pid;
		strscpy_pad(__entry->detail, detail->name, NC_WORD_LEN);
		strscpy_pad(__entry->kind, detail->fault_kind, NC_WORD_LEN);
		strscpy_pad(__entry->mapping, detail->mapping, NC_WORD_LEN);
	),

	TP_printk("detail=%s kind=%s mapping=%s address=0x%lx pages=%u node=%d src=%d dst=%d holder_pid=%d"
		  NC_CAUSE_LIST(NC_TRACE_FORMAT) " latency_ns=%llu",
		  __entry->detail, __entry->kind, __entry->mapping, __entry->address,
		  __entry->pages, __entry->node, __entry->src, __entry->dst, __entry->holder_pid,
		  NC_CAUSE_LIST(NC_TRACE_VALUE) __entry->latency_ns)
);

#define NC_DEFINE_EVENT(name) \
	DEFINE_EVENT(numacost_event, name, TP_PROTO(const struct nc_detail *detail), TP_ARGS(detail))

NC_DEFINE_EVENT(numa_hint_fault);
NC_DEFINE_EVENT(fault);
NC_DEFINE_EVENT(guest_fault);
NC_DEFINE_EVENT(migration);
NC_DEFINE_EVENT(scan);

#endif

#undef TRACE_INCLUDE_PATH
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_PATH core/stats
#define TRACE_INCLUDE_FILE trace_events
#include <trace/define_trace.h>
