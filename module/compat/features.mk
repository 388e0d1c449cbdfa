# SPDX-License-Identifier: GPL-2.0
# What this kernel's headers declare. Stable and vendor kernels backport so much that
# their version says little: it decides only where a change left no trace in a header.

# $(call nc-have,FEATURE,HEADERS,WORDS) defines NC_HAVE_FEATURE if a line has those words.
nc-have = $(shell grep -qsw $(3) $(addprefix $(srctree)/include/,$(2)) && echo -DNC_HAVE_$(1))

# basics.h
nc-features := \
	$(call nc-have,OVERFLOW_H,linux/overflow.h,array_size) \
	$(call nc-have,STRSCPY_PAD,linux/string.h,strscpy_pad) \
	$(call nc-have,RCU_FLAVOURS,linux/rcupdate.h,'^void synchronize_sched')

# balancer.h
nc-features += \
	$(call nc-have,MISPLACED_FOLIO,linux/migrate.h,migrate_misplaced_folio) \
	$(call nc-have,MISPLACED_PREPARE,linux/migrate.h,migrate_misplaced_folio_prepare) \
	$(call nc-have,MISPLACED_VMF,linux/mempolicy.h,vm_fault) \
	$(call nc-have,POLICY_NODES,linux/mempolicy.h,'^.nodemask_t nodes') \
	$(call nc-have,RATE_LIMIT,trace/events/migrate.h,mm_numa_migrate_ratelimit) \
	$(call nc-have,SKIP_VMA,trace/events/sched.h,sched_skip_vma_numa) \
	$(call nc-have,SKIP_CPUSET,trace/events/sched.h,sched_skip_cpuset_numa) \
	$(call nc-have,STICK_PAIR,trace/events/sched.h,sched_numa_pair_template)

# counter.h
nc-features += \
	$(call nc-have,ORDERED_COUNTER,../arch/arm64/include/asm/arch_timer.h,SYS_CNTVCTSS_EL0)

# faults.h
nc-features += \
	$(call nc-have,HUGE_ZERO_FOLIO,linux/huge_mm.h,mm_get_huge_zero_folio) \
	$(call nc-have,THP_COPY,linux/huge_mm.h,transparent_hugepage_debug_cow) \
	$(call nc-have,SPLIT_IN_WALK,linux/huge_mm.h,split_huge_pmd_locked) \
	$(call nc-have,COLLAPSE_ORDER,trace/events/huge_memory.h,'int status. unsigned int order')

# files.h
nc-features += $(call nc-have,GET_MTIME,linux/fs.h,inode_get_mtime)

# folios.h
nc-features += \
	$(call nc-have,FOLIO,linux/mm.h,folio_nid) \
	$(call nc-have,FILE_LRU,linux/mm_inline.h,page_is_file_lru) \
	$(call nc-have,PAGE_MAPCOUNT,linux/mm.h,page_mapcount) \
	$(call nc-have,ENTIRE_MAPCOUNT,linux/mm.h,folio_entire_mapcount) \
	$(call nc-have,FOLIO_PINNED,linux/mm.h,'bool folio_maybe_dma_pinned') \
	$(call nc-have,PAGE_PINNED,linux/mm.h,page_maybe_dma_pinned) \
	$(call nc-have,LIKELY_SHARED,linux/mm.h,'bool folio_likely_mapped_shared') \
	$(call nc-have,MAYBE_SHARED,linux/mm.h,'bool folio_maybe_mapped_shared')

# kvm.h
nc-features += \
	$(call nc-have,NOTIFIER_RANGE,linux/mmu_notifier.h,'^struct mmu_notifier_range') \
	$(call nc-have,INVALIDATE_PAGE,linux/mmu_notifier.h,__mmu_notifier_invalidate_page) \
	$(call nc-have,FAULTIN_PFN,linux/kvm_host.h,__kvm_faultin_pfn)

# migrate.h
nc-features += \
	$(call nc-have,PAGE_STATES,linux/migrate.h,migrate_page_states) \
	$(call nc-have,THP_OWN_PATH,linux/migrate.h,migrate_misplaced_transhuge_page) \
	$(call nc-have,NEW_FOLIO,linux/migrate.h,new_folio_t) \
	$(call nc-have,MIGRATE_START,trace/events/migrate.h,mm_migrate_pages_start) \
	$(call nc-have,THP_COUNTS,trace/events/migrate.h,thp_split) \
	$(call nc-have,LARGE_FOLIO_SPLIT,trace/events/migrate.h,large_folio_split) \
	$(call nc-have,REASON_ENUM,trace/events/migrate.h,'enum migrate_reason reason')

# pages.h
nc-features += \
	$(call nc-have,P4D,linux/mm.h,p4d_t) \
	$(call nc-have,FOLIO_CPUPID,linux/mm.h,folio_last_cpupid) \
	$(call nc-have,ANON_EXCLUSIVE,linux/page-flags.h,PG_anon_exclusive) \
	$(call nc-have,MOVE_KEEPS_AGE,linux/swapops.h,make_migration_entry_young)

# reclaim.h
nc-features += \
	$(call nc-have,RECLAIM_WRITEPAGE,trace/events/vmscan.h,'int may_writepage') \
	$(call nc-have,RECLAIM_MEMCG,trace/events/vmscan.h,'int order. struct mem_cgroup') \
	$(call nc-have,NODE_RECLAIM,trace/events/vmscan.h,mm_vmscan_node_reclaim_begin) \
	$(call nc-have,COMPACT_CONTROL,trace/events/compaction.h,compact_control)

# tasks.h
nc-features += \
	$(call nc-have,SCHED_HEADERS,linux/sched/signal.h,signal_struct) \
	$(call nc-have,RH_EXEC_ID,linux/sched.h,'RH_KABI_DEPRECATE.u32. self_exec_id') \
	$(call nc-have,CPUS_PTR,linux/sched.h,cpus_ptr) \
	$(call nc-have,MMAP_LOCK,linux/mm_types.h,'rw_semaphore mmap_lock') \
	$(call nc-have,NESTED_RELEASE,linux/lockdep.h,'define rwsem_release.l. n') \
	$(call nc-have,CURRENT_WORK,linux/workqueue.h,current_work) \
	$(call nc-have,SWITCH_STATE,trace/events/sched.h,'unsigned int prev_state') \
	$(call nc-have,EXIT_GROUP_DEAD,trace/events/sched.h,group_dead)

# tiers.h
nc-counters := linux/mmzone.h linux/vm_event_item.h
nc-features += \
	$(call nc-have,MEMORY_TIER,linux/mmzone.h,memtier) \
	$(call nc-have,PROMOTION,linux/mmzone.h,PGPROMOTE_SUCCESS) \
	$(call nc-have,CANDIDATES,linux/mmzone.h,PGPROMOTE_CANDIDATE) \
	$(call nc-have,DEMOTION,$(nc-counters),PGDEMOTE_KSWAPD) \
	$(call nc-have,DEMOTE_NODE_STAT,linux/mmzone.h,PGDEMOTE_KSWAPD) \
	$(call nc-have,DEMOTE_KHUGEPAGED,$(nc-counters),PGDEMOTE_KHUGEPAGED) \
	$(call nc-have,DEMOTE_PROACTIVE,$(nc-counters),PGDEMOTE_PROACTIVE)

# waits.h
nc-features += \
	$(call nc-have,PAGE_WAITERS,linux/pagemap.h,wake_page_match) \
	$(call nc-have,STACK_TRACE_SAVE,linux/stacktrace.h,stack_trace_save) \
	$(call nc-have,WAIT_ENTRY,linux/wait.h,wait_queue_entry_t)

# tracing.h
nc-features += \
	$(call nc-have,FTRACE_REGS,linux/ftrace.h,ftrace_regs) \
	$(call nc-have,FTRACE_ARGS,linux/ftrace.h,ftrace_regs_has_args) \
	$(call nc-have,FTRACE_RECURSION_SAFE,linux/ftrace.h,FTRACE_OPS_FL_RECURSION_SAFE) \
	$(call nc-have,FTRACE_PERMANENT,linux/ftrace.h,FTRACE_OPS_FL_PERMANENT) \
	$(call nc-have,GET_KRETPROBE,linux/kprobes.h,get_kretprobe) \
	$(shell grep -qsw ftrace_free_filter $(objtree)/Module.symvers && \
		echo -DNC_HAVE_FREE_FILTER)
