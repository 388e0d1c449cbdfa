#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every hook fires, and one that cannot attach costs only its own figures.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

tracing=/sys/kernel/tracing

# "workload task_moves" counts on the rules by which the scheduler has moved tasks since 5.7.
# Under the older ones, it is sure only of a swap.
can_stage_every_task_move() {
	grep -qs dst_pid $tracing/events/sched/sched_stick_numa/format
}

# cgroup v2 has had them since 5.0, and in some vendors' kernels before.
has_cpusets() {
	[[ $(uname -r) != 4.* ]] || grep -qw cpuset /sys/fs/cgroup/cgroup.controllers
}

# Notifiers need KVM, and with 64K pages there is nothing around a fault to map.
unfired() {
	local idle=nothing

	[[ -e /dev/kvm ]] || idle+='|mmu_notifier.*|guest_.*'
	can_stage_every_task_move || idle+='|task_(move|stick)'
	has_option ARCH_ENABLE_HUGEPAGE_MIGRATION || idle+='|wait_hugetlb'
	[[ ! -e $tracing/events/migrate/mm_numa_migrate_ratelimit ]] || idle+='|rate_limit'
	# Before 5.15, a cpuset of cgroup v2 moves no page.
	[[ $(uname -r) != @(4|5.[0-9]|5.1[0-4]).* ]] || idle+='|cpuset_move'
	has_cpusets || idle+='|cpuset_write'
	(($(getconf PAGESIZE) < 65536)) || idle+='|file_around'
	awk -v idle="^name=($idle)$" \
		'/^probe/ && /state=attached/ && /fired=0/ && $2 !~ idle { print $2 }' $debugfs/health
}

is_attached() {
	grep -q "name=$1 state=attached" $debugfs/health
}

test_task_moves_equal_the_tracepoints() {
	local kind traced trace=$tracing/instances/numacost
	local -A before homeward

	fast_scans
	setting $balancing 0
	mkdir $trace
	later rmdir $trace
	for kind in move swap stick; do
		poke "$trace/events/sched/sched_${kind}_numa/enable" 1
		before[$kind]=$(field task_moves "kind=$kind" count)
		homeward[$kind]=$(field task_moves "src=1 dst=0 kind=$kind" count)
	done
	poke $balancing 1
	workload task_moves
	poke $balancing 0
	cat $trace/trace >events
	for kind in move swap stick; do
		traced=$(grep -c "sched_${kind}_numa" events || true)
		echo "# $kind: $traced"
		equal "$traced" $(($(field task_moves "kind=$kind" count) - before[$kind]))
		[[ $kind == swap ]] || can_stage_every_task_move || continue
		at_least 1 $(($(field task_moves "src=1 dst=0 kind=$kind" count) - homeward[$kind])) \
			"${kind}s from node 1 to node 0"
	done
}

skipped_a_cpuset() {
	(($(field scanner reason=cpuset count) > 0))
}

# Before 5.14 the balancer moves a THP on a path of its own. It needs a node that is still whole.
provoke_a_thp_move() {
	fast_scans
	workload balance 1 huge
	poke $balancing 0
}

provoke_the_balancer() {
	fast_scans
	workload balance 13
	workload task_moves
	if is_attached skip_cpuset; then
		rmdir "$cgroup"
		make_cpuset
		background sh -c "echo 0 >$cpuset/cgroup.procs; exec workload steady 600000"
		eventually skipped_a_cpuset
	fi
}

# Asking a node for more huge pages than it can hold has it reclaim.
ask_for_too_much() {
	local pages=/sys/devices/system/node/node1/hugepages/hugepages-2048kB/nr_hugepages

	numactl --membind 1 dd if=/dev/zero of=/var/tmp/cached bs=1M count=4 conv=fsync status=none
	poke /proc/sys/vm/zone_reclaim_mode 1
	later poke $pages 0
	numactl --cpunodebind 1 sh -c 'echo 100000 >"$0"' $pages
	poke $pages 0
}

# This is slower, but before 5.4 that request can reclaim for ever.
outrun_kswapd() {
	local mib read=(numactl -N 1 -m 1 chrt --fifo 1 dd if=/var/tmp/cached of=/dev/null bs=1M)

	mib=$(awk '/MemTotal/ { print int($4 / 1024) }' /sys/devices/system/node/node1/meminfo)
	truncate -s $((mib + 64))M /var/tmp/cached
	"${read[@]}" count="$mib" status=none
	poke /proc/sys/vm/zone_reclaim_mode 1
	"${read[@]}" skip="$mib" status=none
	poke /proc/sys/vm/drop_caches 1
}

provoke_reclaim() {
	later rm /var/tmp/cached
	setting /proc/sys/vm/min_unmapped_ratio 0
	setting /proc/sys/vm/zone_reclaim_mode 0
	if [[ $(uname -r) == @(4|5.[0-3]).* ]]; then outrun_kswapd; else ask_for_too_much; fi
	poke /proc/sys/vm/zone_reclaim_mode 0
	poke /sys/devices/system/node/node1/compact 1
}

provoke_causes() {
	workload hold 1
	workload efault
	workload storage
	workload contend
	workload locked
	[[ ! -e /dev/kvm ]] || vmm 7 pass move protect
	provoke_reclaim
	make_cgroup memory
	# Above the 9 MiB that it locks first, for which it would be throttled for half a minute.
	poke "$cgroup/memory.high" 16M
	sh -c 'echo 0 >"$0" && exec workload grow' "$cgroup/cgroup.procs"
	[[ -d $thp ]] || return 0
	let_madvise_split
	workload collapse_and_split
}

provoke_a_cpuset_move() {
	local cgroup cpuset

	make_cpuset
	sh -c 'echo 0 >"$0/cgroup.procs" && echo 1 >"$0/cpuset.mems"' "$cpuset"
	rmdir "$cpuset"
}

test_every_attached_hook_fires() {
	quiet_machine
	# Afresh, so that no hook passes on what an earlier test did.
	load
	setting $params/probes all
	! is_attached thp_move || provoke_a_thp_move
	workload waits 1
	workload kinds
	! has_cpusets || provoke_a_cpuset_move
	provoke_causes
	[[ ! -e $balancing ]] || provoke_the_balancer
	equal "" "$(unfired)"
	echo "# unavailable: $(awk '/state=unavailable/ { printf "%s ", substr($2, 6) }' $debugfs/health)"
	echo "# faults: $(grep -o 'name=faults state=attached hook=[a-z]*' $debugfs/health)"
}

test_only_expected_probes_are_unavailable() {
	local allowed='skip_vma|skip_cpuset|flush|collapse'

	[[ $(<$params/hooks) == ftrace ]] || allowed+='|fault_entry'
	has_option 'ARCH_(ENABLE_THP_MIGRATION|HAS_PMD_SOFTLEAVES)' || allowed+='|wait_thp'
	[[ -e /dev/kvm ]] || allowed+='|guest_.*'
	[[ $(uname -mr) != @(4|5.[0-2]).*aarch64 ]] || allowed+='|fault_(fixup|signal)'
	has_option PSI || allowed+='|penalty_end|throttle'
	grep -q ' reclaim_high' /proc/kallsyms || allowed+='|throttle'
	! has_option PERSISTENT_HUGE_ZERO_FOLIO || allowed+='|thp_zero'
	! grep -q symbol=handle_mm_fault $debugfs/health || allowed+='|mmap_(lock|holder)'
	[[ -e $balancing ]] || allowed+='|hints|outcomes|scanner|ptes|fates|task_(move|swap|stick)'
	[[ -d $thp ]] || allowed+='|thp|thp_zero|wait_thp|cow_huge|collapse_end|split_(pmd|page)'
	[[ $(uname -v) != *PREEMPT_RT* ]] || allowed+='|mmap_(lock|holder)'
	exits '0|1' numacost show --json
	jq -c .health.unavailable out
	# shellcheck disable=SC2016
	holds out '.health.unavailable | all(.why != "" and (.probe | test("^(" + $ok + ")$")))' \
		--arg ok "$allowed"
	[[ -e $balancing ]] || holds out '.hints == null and .scanner == null and (.faults | length > 0)'
}

run_tests
