# SPDX-License-Identifier: GPL-2.0

obj-m := numacost.o
numacost-y := $(addprefix module/, main.o names.o params.o pipeline.o tables.o \
	$(addprefix hooks/, hook.o attach.o clock.o ftrace.o kretprobe.o perf.o tracepoint.o) \
	$(addprefix probes/, probe.o control.o balancer.o fates.o faults.o hints.o huge.o \
		kinds.o mapping.o migrations.o phases.o scanner.o sleeps.o spans.o tasks.o \
		thp_moves.o threads.o vmstat.o) \
	$(addprefix core/, causes.o delay.o holders.o payers.o pingpong.o slots.o) \
	$(addprefix sinks/, counters.o fates.o holders.o pingpong.o slow.o story.o trace.o) \
	$(addprefix debugfs/, files.o format.o faults.o health.o migrations.o tasks.o))

ifneq ($(shell test $$(($(VERSION) * 1000 + $(PATCHLEVEL))) -ge 5010 || echo old),)
$(error numacost needs Linux 5.10 or later; this is $(VERSION).$(PATCHLEVEL))
endif

# Stable and vendor kernels backport, so module/compat.h is told what the
# headers declare. $(call nc-have,FEATURE,HEADER,WORD)
nc-have = $(shell grep -qsw $(3) $(srctree)/include/$(2) && echo -DNC_HAVE_$(1))

nc-features := \
	$(call nc-have,FOLIO,linux/mm.h,folio_nid) \
	$(call nc-have,PAGE_MAPCOUNT,linux/mm.h,page_mapcount) \
	$(call nc-have,FTRACE_REGS,linux/ftrace.h,ftrace_regs) \
	$(call nc-have,FTRACE_ARGS,linux/ftrace.h,ftrace_regs_has_args) \
	$(call nc-have,FTRACE_RECURSION_SAFE,linux/ftrace.h,FTRACE_OPS_FL_RECURSION_SAFE) \
	$(call nc-have,GET_KRETPROBE,linux/kprobes.h,get_kretprobe) \
	$(call nc-have,MIGRATE_START,trace/events/migrate.h,mm_migrate_pages_start) \
	$(call nc-have,LARGE_FOLIO_SPLIT,trace/events/migrate.h,large_folio_split) \
	$(call nc-have,REASON_ENUM,trace/events/migrate.h,'enum migrate_reason reason') \
	$(call nc-have,THP_OWN_PATH,linux/migrate.h,migrate_misplaced_transhuge_page) \
	$(call nc-have,MISPLACED_PREPARE,linux/migrate.h,migrate_misplaced_folio_prepare) \
	$(call nc-have,MISPLACED_FOLIO,linux/migrate.h,migrate_misplaced_folio) \
	$(call nc-have,HUGE_ZERO_FOLIO,linux/huge_mm.h,mm_get_huge_zero_folio) \
	$(call nc-have,SKIP_VMA,trace/events/sched.h,sched_skip_vma_numa) \
	$(call nc-have,SKIP_CPUSET,trace/events/sched.h,sched_skip_cpuset_numa) \
	$(call nc-have,SWITCH_STATE,trace/events/sched.h,'unsigned int prev_state') \
	$(call nc-have,EXIT_GROUP_DEAD,trace/events/sched.h,group_dead) \
	$(call nc-have,MISPLACED_VMF,linux/mempolicy.h,vm_fault) \
	$(call nc-have,RECLAIM_MEMCG,trace/events/vmscan.h,'int order. struct mem_cgroup') \
	$(call nc-have,COMPACT_CONTROL,trace/events/compaction.h,compact_control) \
	$(call nc-have,COLLAPSE_ORDER,trace/events/huge_memory.h,'int status. unsigned int order') \
	$(shell grep -qsw ftrace_free_filter $(objtree)/Module.symvers && \
		echo -DNC_HAVE_FREE_FILTER)

ccflags-y := -I$(src)/module $(nc-features)
# The probes run inside ftrace's callback: tracing them would only add to each event.
ccflags-remove-y := $(CC_FLAGS_FTRACE)
