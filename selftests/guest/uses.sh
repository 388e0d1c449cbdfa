#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Memory that is used in a known way, or that the scanner does not reach: its counts, finding and cure.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

array='first(.mapping_uses[] | select(.start == $own.start))'
no_cause='(found - ["serial_fill", "true_sharing", "scanner_skips", "never_scanned", "memory_spills"]) == found'

# fans_out NODES WORKLOAD-ARG...: all but the first node's part of the array has to move.
fans_out() {
	stage workload array "${@:2}"
	note "$array | del(.nodes)"
	shows "$array"' | .verdict == "fans_out" and (.left_pages | near($own.pages * (1 - 1 / '"$1"'))) and
		[.nodes[] | select(.left_pages > $own.pages / 10).node] == [0] and
		[.nodes[] | select(.arrived_pages > $own.pages / 10).node] == [range(1; '"$1"')]'
	shows 'names_it("serial_fill") and (found | index("true_sharing") | not)'
}

test_filled_by_one_thread() {
	fast_scans
	fans_out 4 32
	says out 'filled its anonymous memory \(32M\) from node 0, but threads on nodes 0-3 .* filled it is fill_all\.'
	shows "$array"' | .huge_pages == 0 and
		all(.nodes[]; .node as $node | [.parts | to_entries[] | select(.value > 0).key] == [range(8 * $node; 8 * $node + 8)])'
	shows 'any(.findings[]; .pid == $own.pid and .policy == "default" and .cpuset_nodes == "0-3")'
	# Its scans are ten times as frequent as they would be, and that cost is another.
	shows '('"$array"'.total_ns < $it.cost_ns / 2) or (names_it("balancing_costly") | not)'

	advises 'have each fill the part that it will use. Under numactl --localalloc'
	stage workload array 32 control
	shows "$no_cause and ($array"' | .verdict == "settled" and .left_pages == 0) and $own.moved < $own.pages / 20'
	stage numactl --localalloc workload array 32 control
	shows "$no_cause"' and (found | index("balancing_futile") | not) and $it.marked_pages == 0 and $it.hint_faults == 0'
}

test_parts_that_take_turns() {
	fast_scans
	fans_out 4 16 cyclic
}

test_a_mapping_for_each_thread() {
	fast_scans
	stage workload array 32 apart
	shows '[.mapping_uses[] | select(.size_bytes == 8 * 1048576 and .pages >= 2048).verdict] | sort ==
		["follows", "follows", "follows", "settled"]'
	shows 'names_it("serial_fill")'
	says out 'and other mappings from node 0, but threads on nodes 0-3 .* about 2[45]\.[0-9] MiB'
}

test_two_nodes() {
	fast_scans
	fans_out 2 16 pair
}

test_huge_pages_that_fan_out() {
	grep -qsx $((2 << 20)) $thp/hpage_pmd_size || lacks THP
	fast_scans
	fans_out 4 64 huge
	shows "$array"' | .huge_pages == .pages + .filled_pages and .filled_pages == $own.pages'
	says out 'of huge pages'
}

test_shared_by_all_nodes() {
	fast_scans
	stage workload array 16 shared
	note "$array | del(.nodes)"
	shows 'names_it("true_sharing") and (found | index("serial_fill") | not)'
	shows "$array"' | .verdict == "wanders" and .followed_pages == 0 and .left_pages > 0 and .left_pages == .arrived_pages'

	advises 'numactl --interleave 0-3'
	# shellcheck disable=SC2086
	stage $advice workload array 16 shared
	shows "$no_cause"' and $it.hint_faults == 0 and $it.pages_migrated == 0'
}

test_pages_that_follow_their_process() {
	fast_scans
	stage workload balance 4096
	holds out "$no_cause"' and (first(.mapping_uses[] | select(.size_bytes == 4096 * '"$(getconf PAGESIZE)"')) |
		.verdict == "follows" and .left_pages == 4096 and [.nodes[] | select(.arrived_pages > 0).node] == [1])'
}

test_a_few_moves_carry_no_verdict() {
	fast_scans
	stage workload array 1
	shows "$no_cause and ($array"' | .verdict | . == null or . == "settled")'
}

test_the_scanner_by_process() {
	run_balanced 'workload hinted'
	holds out 'sum(.processes[].marked_pages) == (.health.vmstat[] | select(.name == "numa_pte_updates").kernel) and
		sum(.processes[].scans) == .scanner.count and any(.processes[]; .comm == "workload" and .marked_pages >= 1009)'
	holds out '. as $all | all((.skipped_scans // [])[]; .count == sum($all.processes[]["skips_" + .reason]))'
}

pages_on_node_0() {
	awk '$2 == "default" && !/file=/ && match($0, / N0=[0-9]+/) { pages += substr($0, RSTART + 4, RLENGTH - 4) }
		END { print pages + 0 }' "/proc/$1/numa_maps"
}

# stage_looks PID: for four more looks at its mappings. It then stands still until its pages are counted.
stage_looks() {
	stage numactl --localalloc timeout 300 bash -c '
		looks() { awk -v pid="pid=$0" "$1" /sys/kernel/debug/numacost/uses; }
		for ((last = $(looks "$1") + 4; $(looks "$1") < last;)); do sleep 0.3; done
		kill -STOP $0' "$1" '
		$1 == "look" && $3 == pid && match($0, / samples=[0-9]+/) {
			looks = substr($0, RSTART + 9, RLENGTH - 9) + 0
			match($0, / start=[0-9]+/)
			if ((seen[substr($0, RSTART, RLENGTH)] += looks) > most) most = seen[substr($0, RSTART, RLENGTH)]
		}
		END { print most + 0 }'
	echo "{\"pid\": $1, \"on_node_0\": $(pages_on_node_0 "$1")}" >own
	kill -CONT "$1"
}

# watch_arenas WORKLOAD-ARG...: $! goes on working, and ./out is the report.
watch_arenas() {
	rm -f ready
	background workload "$@" >ready
	eventually test -s ready
	stage_looks $!
}

# A scan is forced on one old mapping at a time. At this pace, few have had their turn by the end.
slower_scans() {
	grep -q 'skip_vma state=attached' $debugfs/health || lacks 'skips of old mappings'
	fast_scans
	setting /sys/kernel/debug/sched/numa_balancing/scan_period_max_ms 600
	setting /sys/kernel/debug/sched/numa_balancing/scan_period_min_ms 500
	# It is also a new thread's first period.
	setting /sys/kernel/debug/sched/numa_balancing/scan_delay_ms 400
}

test_old_arenas_are_passed_over() {
	local before

	slower_scans
	watch_arenas arenas 1
	poke $balancing 0
	note '.unreached'
	shows 'names_it("scanner_skips") and $it.skips_pid_inactive > 32'
	shows '.machine.page_size as $page | first(.unreached[] | select(.pid == $own.pid and .why == "pid_inactive")) |
		.stranded_nodes == "0" and (.stranded_bytes | near($own.on_node_0 * $page))'
	[[ ! ${REMOTE_NS:-} ]] || count_misses sleep 2
	before=${far:-}

	advises "migratepages $! 0 1"
	eval "$advice"
	[[ ! $before ]] || count_misses sleep 2
	[[ ! $before ]] || at_most $((before / 4)) "$far" 'remote misses'
	poke $balancing 1
	stage_looks $!
	shows "$no_cause"' and all(.unreached[]; .stranded_bytes == 0)'
}

test_threads_that_left_old_arenas() {
	slower_scans
	watch_arenas arenas 2
	shows 'names_it("scanner_skips")'
	says out 'on node 0, away from its threads, which run on nodes 1-2'
	stop $! || true

	advises 'bind each thread to its node before it fills its memory'
	watch_arenas arenas 2 control
	shows "$no_cause"
}

test_threads_that_swapped_nodes() {
	slower_scans
	watch_arenas swapped
	note .unreached
	shows 'names_it("scanner_skips") and (first(.unreached[] | select(.pid == $own.pid)) |
		.stranded_nodes == "1-2" and .stranded_bytes > 32 * 1048576)'
}

# causes_no_event KIND WHY
causes_no_event() {
	local words

	fast_scans
	for words in "$1 control" "$1"; do
		rm -f ready
		# shellcheck disable=SC2086
		background workload stranded $words lasting >ready
		eventually test -s ready
		stage_looks $!
		[[ $words != "$1" ]] || break
		shows "$no_cause"
		[[ $1 != shmem ]] || (($(field processes " pid=$! " hint_faults) < 1024)) ||
			lacks 'a scanner that skips shared memory'
		stop $! || true
	done
	shows 'names_it("never_scanned") and .placement == null and (first(.unreached[] | select(.pid == $own.pid)) |
		.why == "'"$2"'" and .stranded_nodes == "0" and (.stranded_bytes | near(24 * 1048576)))'
	says out 'which run on node 1\..* with --placement'
}

test_shared_memory_stays() {
	causes_no_event shmem shared
	exits 1 numacost show --placement --json --pid $! 3 1
	holds out 'found | index("memory_stays_remote") and (index("never_scanned") | not)'

	advises "migratepages $! [0-9,]+ 1"
	eval "$advice"
	stage_looks $!
	shows "$no_cause"
}

test_pinned_pages_stay() {
	causes_no_event pinned pinned
}

test_hugetlb_stays() {
	setting /sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages 52
	causes_no_event hugetlb hugetlb
}

run_tests
