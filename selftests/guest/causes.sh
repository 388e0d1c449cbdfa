#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Causes, kinds and places of faults, against what a workload knows and the kernel counts.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

told() {
	grep -q "^cause name=$1 told=1" "$debugfs/health"
}

# As stage does, but a kernel need not have the balancer or THP.
observe() {
	quiet_machine
	exits 0 numacost run --json -- "$@"
}

test_storage() {
	observe workload storage
	note '[$it.causes.io_ns, $own.asleep_ns]'
	shows '$own.majors >= 211 and sum(.faults[] | select(.class == "major").count) >= $own.majors'
	shows 'any(.fault_kinds[]; .kind == "file" and .count >= 211)'
	# An emulator's disk can be so quick that the thread never sleeps.
	shows '$it.causes | (.io_ns > 0 or $own.sleeps == 0) and .page_lock_ns == 0'
	adds_up
}

test_swap() {
	local pid swapped reads

	setting /proc/sys/vm/page-cluster 0
	make_cgroup memory
	add_swap
	background sh -c 'echo 0 >"$0" && exec workload swap' "$cgroup/cgroup.procs"
	pid=$!
	eventually is_stopped $pid
	eventually is_swapped_out $pid 307
	poke "$cgroup/memory.high" max
	swapped=$(field faults kind=swap count) reads=$(vmstat pswpin)
	kill -CONT $pid
	eventually is_stopped $pid
	at_least 307 $(($(vmstat pswpin) - reads)) 'pages read from swap'
	equal $(($(vmstat pswpin) - reads)) $(($(field faults kind=swap count) - swapped))
}

test_kinds_cover_major_and_minor_faults() {
	observe workload steady 1
	holds out 'sum(.fault_kinds[].count) as $kinds | $kinds > 1009 and
		($kinds - sum(.faults[] | select(.class == "major" or .class == "minor").count) | fabs) < 101'
	holds out 'any(.fault_kinds[]; .kind == "anon" and .count >= 1009)'
}

# Where rwsems are not the usual ones, a sleep on one cannot be told from this.
test_userfaultfd_is_another_sleep() {
	local cause=other_sleep_ns

	told mmap_lock || cause=unknown_ns
	observe workload hold 7 300
	holds out '[.slow_events[] | select(.fault_kind == "userfault")] |
		length == 7 and all(.causes[$cause] >= 3e8)' --arg cause $cause
	told mmap_lock || holds out 'all(.faults[].causes; .mmap_lock_ns == null and .other_sleep_ns == null)'
	adds_up
}

# This module's hook on wake-ups is attached, but to a tracepoint that does not fire for them.
test_a_sleep_whose_end_is_missed_is_no_run_queue() {
	LC_ALL=C sed 's/sched_wakeup\x00/task_rename\x00\x00/' "$NUMACOST_KO" >deaf.ko
	NUMACOST_KO=deaf.ko load
	later load
	observe workload hold 7 300
	holds out '[.slow_events[] | select(.fault_kind == "userfault").causes] |
		length == 7 and all(.other_sleep_ns + .unknown_ns >= 3e8)'
	holds out 'any(.health.lost_by_kind[]; .kind == "wakeup_missed" and .count >= 7)'
}

needs_fixup_probe() {
	! grep -q 'name=fault_fixup state=unavailable' "$debugfs/health" || lacks 'a safe fixup probe'
}

test_a_report_names_the_faults_that_are_still_open() {
	needs_fixup_probe
	setting "$params/slow_us" 200000
	background workload hold 3 600000 >holding
	eventually test -s holding
	exits 0 numacost run -- sleep 0.3
	says out 'Still open, and in no total: 3 faults, .* a fault of workload'
	exits 0 numacost record -o recorded 0.1 2
	exits '0|1' numacost report --json recorded
	holds out '.open_total.count == 3 and
		(.open_faults | length == 3 and all(.pid == $pid and .open_ns >= 5e8))' --argjson pid $!
	observe sh -c "kill -KILL $! && tail -s 0.1 --pid $! -f /dev/null"
	holds out '.open_faults == [] and sum(.faults[] | select(.class == "aborted").total_ns) >= 3 * 5e8'
	adds_up
}

# The exec gives that thread its process's id.
test_an_open_fault_after_an_exec_by_another_thread() {
	needs_fixup_probe
	background workload exec_and_hang >holding
	eventually test -s holding
	eventually grep -q "^open_fault tid=$! pid=$! " "$debugfs/slow"
}

test_page_lock_and_its_holder() {
	observe workload waits 13
	holds out '[.slow_events[] | select(.detail == "migration_wait" and .causes.page_lock_ns >= 9e6)] |
		length >= 13 and all(.causes.io_ns == 0) and any(.holder_comm == "workload")'
	adds_up
}

# The kernel sleeps on a file's locked page just as it does on one that is being read.
test_locked_page_of_a_file_is_no_io() {
	observe workload locked
	note '$it.causes'
	shows '$it.causes.page_lock_ns > 0 and $it.holder_comm == "writer"'
}

test_mmu_notifiers() {
	[[ -e /dev/kvm ]] || lacks KVM
	observe workload mirrored control
	shows '$it.causes.mmu_notifier_ns == 0'
	setting "$params/slow_us" 1
	observe workload mirrored
	shows '$it.causes.mmu_notifier_ns > 0 and
		([.slow_events[] | select(.causes.mmu_notifier_ns > 0 and .fault_kind == "cow")] | length > 101)'
	adds_up
}

test_a_cause_without_its_probe_is_not_passed_off() {
	load_without mm_vmscan_direct_reclaim_end
	later load
	observe workload steady 1
	holds out 'all(.faults[]; .causes.reclaim_ns == null and .causes.running_ns == null) and
		sum(.faults[].causes.unknown_ns) > 0'
	adds_up
	exits 0 numacost run -- true
	says out 'shown as unknown: .*reclaim.*running'
}

test_slow_events_name_their_mapping() {
	local place

	setting "$params/slow_us" 1
	observe workload places
	for place in heap stack anonymous shared file; do
		shows "[.slow_events[] | select(.tid == \$own.pid and .address == \$own.$place).mapping] |
			length > 0 and all(. == \"$place\")"
	done
	shows 'any(.slow_events[]; .address == $own.file and .file == "a \u001bfile")'
	never_says "$debugfs/slow" $'\033'
}

test_hugetlb_can_be_shared_memory() {
	setting /sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages 4
	setting "$params/slow_us" 1
	observe workload shared_hugetlb
	shows '[.slow_events[] | select(.address == $own.start).mapping] | unique == ["shared"]'
}

test_collapse_and_split_of_a_huge_page() {
	[[ -d $thp ]] || lacks THP
	let_madvise_split
	observe workload collapse_and_split
	shows '$own.splits == 1 and [.thp_splits[] | [.trigger, .folios]] == [["madvise", 1]] and
		.collapses.pages * .machine.page_size == .machine.thp_size'
}

has_samples() {
	(($(grep -c '^end' recorded) >= $1))
}

test_recordings_and_metrics_have_the_causes() {
	background numacost record -o recorded 0.2
	eventually grep -qs '^end' recorded
	workload hold 3 100 >/dev/null
	# The next sample may have been read before the last of the faults ended.
	eventually has_samples $(($(grep -c '^end' recorded) + 2))
	exits '0|1' numacost report --json recorded
	holds out 'sum(.faults[].causes | .other_sleep_ns, .unknown_ns) >= 3e8'
	adds_up
	exits 0 numacost show --prometheus
	awk -F '[" ]' '/^numacost_fault_cause_seconds_total/ { parts[$2] += $NF }
		/^numacost_fault_duration_seconds_sum/ { wholes[$2] = $NF; all += $NF }
		END { for (class in wholes) if ((parts[class] - wholes[class]) ^ 2 > 1e-12) exit 1; exit all < 0.3 }' out
}

test_causes_of_balancing_add_up() {
	run_balanced 'workload balance 503'
	holds out '.stall | .cost_ns > 0 and .cost_ns + .causes.runqueue_ns == .total_ns'
	holds out 'sum(.processes[].cost_ns) == .stall.cost_ns'
	adds_up
}

run_tests
