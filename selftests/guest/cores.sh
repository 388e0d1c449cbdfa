#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The module and the reader as "make SUBJECTS=" builds them: exact, and without any subject.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

test_run_has_the_known_moves() {
	quiet_machine
	exits 0 numacost run --json -- workload scatter 101
	holds out '[.migrations[] | [.src, .dst, .pages]] == [[0, 1, 102], [0, 2, 103], [0, 3, 104]]'
	holds out '[.processes[] | select(.marked) | [.comm, .pages_migrated]] == [["workload", 309]]'
	holds out 'sum(.faults[].count) >= 309 and all(.faults[]; .count == sum(.buckets[].count))'
	holds out 'agrees and .health.lost == 0'
}

test_run_has_the_balancers_counts() {
	quiet_machine
	run_balanced 'workload balance 503'
	holds out '.migrations | any([.src, .dst, .reason] == [0, 1, "numa_misplaced"] and .pages >= 503)'
	holds out '.processes | any(.comm == "workload" and .hint_faults >= 503 and .pages_migrated >= 503)'
	holds out 'sum(.faults[] | select(.class | startswith("hint_")).count) == sum(.hints[].count)'
	holds out 'agrees and .stall.hint_ns > 0 and .stall.total_ns == sum(.processes[].stall_ns)'
}

test_show_has_all_since_the_load() {
	quiet_machine
	load
	workload move 1009
	exits 0 numacost show --json
	holds out 'sum(.migrations[].pages) == 1009 and agrees'
	exits 0 numacost show
	says out 'FAULTS .* minor .* MiB MOVED .* workload .* 0->1 .* pages 1009/1009.* Lost: 0'
	fits out
}

test_top_lists_the_mover() {
	quiet_machine
	: >out
	background numacost top -b --sort moved 0.2 >>out
	eventually test -s out
	workload move 2003 mover
	eventually grep -Eq '^ *[0-9]+ mover .* 0->1' out
}

test_the_module_has_no_subject() {
	setting $params/probes all
	equal 'faults health hints hold info migrations processes slow summary vmstat' \
		"$(cd $debugfs && echo *)"
	cat $debugfs/{faults,migrations,info} >lines
	never_says lines '^(pingpong|tiering|throttle|collapse|thp_split|fate|guest_fault|phase) '
	never_says $debugfs/health '^probe name=(switch|split_pmd|scanner|ptes|fates|guest_.*|copy|task_move) '
	[[ ! -e $params/pingpong_ms && ! -e $params/fate_ms ]] || fail "a subject's parameter is there"
}

test_the_reader_has_no_subject() {
	local command

	exits 0 numacost --help
	equal 'run show top' "$(sed -En '/^Commands/,/^$/s/^  ([a-z]+) .*/\1/p' out | sort | xargs)"
	for command in record report diff ab check nodes; do
		refuses "no command '$command' .* built without" numacost $command
	done
	refuses 'no option --prometheus .* built without' numacost show --prometheus
	exits 0 numacost show --json
	holds out '[.findings, .fates, .scanner, .pingpong, .guest_faults, .stall.scan_ns] | all(. == null)'
}

run_tests
