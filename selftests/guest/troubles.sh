#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Slow faults with a known reason. Each must be named with the process that suffers, and
# with a time that agrees with another account. Its control must raise nothing, and
# nor must the same work once the finding's remedy is applied.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

# stage_once_filled SCENARIO...: its first touches of huge pages stay out of the report. On a busy
# host they can be slow enough to be a finding, and a true one.
stage_once_filled() {
	background "${calm[@]}" workload "$@"
	eventually is_stopped $!
	stage_the_rest $!
}

test_throttling_above_memory_high() {
	calmly
	make_cgroup memory
	# Above the 9 MiB that it locks before it opens the account of its pressure.
	poke "$cgroup/memory.high" 16M
	stage_in_cgroup "${calm[@]}" workload grow
	note '[.throttling.causes.other_sleep_ns, $own.asleep_ns, $it.throttle_ns, $own.pressure_ns]'
	shows 'names_it("memory_high") and found == ["memory_high"]'
	shows '$it.throttle_ns | near($own.pressure_ns)'
	shows '.throttling.causes.other_sleep_ns >= $own.asleep_ns * 0.9 and $own.asleep_ns >= 1e9'
	shows 'any(.slow_events[]; .kind == "throttle" and (.slept_in | endswith("mem_cgroup_handle_over_high")))'
	shows 'any(.cgroups[]; .cgroup == "/numacost-test" and .throttle_ns == $it.throttle_ns)'
	adds_up

	advises 'raise that limit'
	poke "$cgroup/memory.high" 256M
	stage_in_cgroup "${calm[@]}" workload grow
	shows 'found == [] and .throttling.count == 0'
}

test_agent_that_reads_smaps() {
	calmly
	stage "${calm[@]}" workload smaps
	note '[$it.causes.mmap_lock_ns, $own.asleep_ns, $it.held_ns]'
	adds_up
	# A fault that has a lock for its VMA does not need the process's.
	if grep -q '^CONFIG_PER_VMA_LOCK=y' "/boot/config-$(uname -r)"; then
		shows 'found == []'
		return
	fi
	shows 'names_it("mmap_lock") and any(.findings[].text; contains("agent (pid \($own.agent))"))'
	shows '$it.causes.mmap_lock_ns | near($own.asleep_ns)'
	shows 'any(.slow_events[]; .pid == $own.pid and .holder_pid == $own.agent and .holder_comm == "agent")'
	shows 'all(.processes[] | select(.pid == $own.agent); .held_count == 0)'

	advises 'read statm'
	stage "${calm[@]}" workload smaps control
	shows 'found == []'
}

test_copy_on_write_of_thp() {
	calmly
	stage_once_filled snapshot
	note '[$it.cow_thp_ns, $own.wall_ns]'
	shows 'names_it("thp_cow") and found == ["thp_cow"]'
	shows '$own.splits == 61 and $it.cow_thp_count == 61 and
		[.thp_splits[] | [.trigger, .mappings]] == [["fault", 61]]'
	shows '.fault_kinds[] | select(.kind == "cow_thp") | .count == 61 and (.total_ns | most_of($own.wall_ns))'

	advises MADV_NOHUGEPAGE
	stage_once_filled snapshot control
	shows 'found == [] and $it.cow_thp_count == 0 and any(.fault_kinds[]; .kind == "cow" and .count >= 61)'
}

test_khugepaged() {
	calmly
	stage "${calm[@]}" workload collapse control
	shows 'found == [] and .collapses.pages * .machine.page_size == 127 * .machine.thp_size'

	stage "${calm[@]}" workload collapse
	note '[$it.causes.mmap_lock_ns, $own.asleep_ns, .collapses.total_ns]'
	shows 'names_it("khugepaged") and (found | index("mmap_lock") | not)'
	shows '.collapses.pages * .machine.page_size == 127 * .machine.thp_size'
	shows '.collapses | .total_ns == ([.causes[]] | add)'
	shows '$it.causes.mmap_lock_ns | near($own.asleep_ns)'

	advises MADV_NOHUGEPAGE
	stage "${calm[@]}" workload uncollapsed
	shows 'found == [] and .collapses.pages == 0'
}

test_mbind_that_splits_thp() {
	calmly
	stage_once_filled mbind
	shows 'names_it("thp_splits") and found == ["thp_splits"] and $own.splits == 31'
	shows '[.thp_splits[] | [.trigger, .mappings]] == [["mbind", 31]] and $it.split_count == 31'

	advises 'start and end on [0-9]+M boundaries'
	stage_once_filled mbind control
	shows 'found == [] and .thp_splits == []'
}

# Scans come ten times as often as they would, so their cost may be a finding, and a true one.
# Whether it is depends on the host's speed.
only() {
	shows "found - [\"balancing_costly\", \"scanner_dominates\"] == [${1:+\"$1\"}]"
}

test_pinned_thp() {
	fast_scans
	stage workload pull_huge
	shows '$own.moved == 7'
	only ''

	stage workload pull_huge pinned
	note '[$it.pinned_ns, $own.wall_ns]'
	only thp_pinned
	shows 'names_it("thp_pinned") and $own.moved == 0 and $it.pinned_count >= 7'
	shows 'sum(.stayed[].pinned_pages) * .machine.page_size == $it.pinned_count * .machine.thp_size'
	shows '$it.pinned_ns > 0 and $it.pinned_ns <= $own.wall_ns'

	advises 'mbind.* before they are touched'
	stage workload pinned_in_place
	shows '$own.local == 7 and $it.pinned_count == 0'
	only ''
}

test_no_free_huge_page() {
	fast_scans
	fragment_node_1
	stage workload pull_huge
	note '[$it.no_huge_ns, $own.wall_ns]'
	only no_huge_page
	shows 'names_it("no_huge_page") and $own.moved == 0 and $it.no_huge_count >= 7'
	says out 'Node 1 has free memory'
	shows '$it.no_huge_ns > 0 and $it.no_huge_ns <= $own.wall_ns'

	advises 'echo 1 .*'
	eval "$advice"
	stage workload pull_huge
	shows '$own.moved == 7'
	only ''
}

test_memory_that_was_placed_by_hand() {
	fast_scans
	stage workload placed control
	shows '$it.hint_faults >= 1009'
	only ''

	stage workload placed
	note '[$it.futile_ns, $own.wall_ns]'
	only balancing_futile
	shows 'names_it("balancing_futile") and $it.futile_count >= 5 * 1009 and $it.futility == "affinity"'
	# Its few other hint faults, on its stack and data, come outside its own timing.
	shows '$it.futile_ns > 0 and $it.futile_ns * 5 * 1009 / $it.futile_count <= $own.wall_ns'

	advises 'numactl --localalloc'
	stage_scans numactl --cpunodebind 1 workload steady 600000
	shows '$it.futile_count > 0'
	policy_cures balancing_futile numactl --cpunodebind 1 workload steady 600000
}

futile_by() {
	(($(field processes "^process .* pid=$1 .* futility=$2 " futile_count) >= 1009))
}

test_a_memory_policy_as_the_reason() {
	fast_scans
	background numactl --balancing --membind 1 workload steady 600000
	eventually futile_by $! policy
}

test_a_cpuset_as_the_reason() {
	needs_scans_of_confined_tasks
	fast_scans
	make_cpuset
	background sh -c 'echo 0 >"$0" && exec workload steady 600000' "$cpuset/cgroup.procs"
	eventually futile_by $! cpuset
}

run_tests
