#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# record -- COMMAND, and ab on the kernel's own settings.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

test_a_run_keeps_its_status_time_scores_and_phases() {
	quiet_machine
	exits 3 numacost record --small -o run.rec --metric 'rate=got ([0-9]+)' --metric 'p99=tail ([0-9.]+)' 0.2 -- \
		sh -c 'workload move 1009; sleep 1; echo "got 12"; echo "tail 0.5" >&2; exit 3' $'<\e'
	equal 'got 12,tail 0.5' "$(<out),$(without_startup err)"
	exits '0|1' numacost report --json run.rec
	holds out '.run.status == 3 and .run.wall_ns >= 1e9 and .run.wall_ns <= .window_ns and .samples > 1 and
		[.run.scores[] | [.test, .value]] == [["rate", 12], ["p99", 0.5]] and
		(.migration_costs | length == 1 and .[0].pages == 1009 and .[0].copy_ns > 0) and
		any(.run.settings[]; .name == "vm.compaction_proactiveness" and .value == "0")'
	exits '0|1' numacost report run.rec
	says out 'Command: sh -c .* <.x1b It ended with status 3 .* rate 12, p99 0.5 .* This kernel (flushes|invalidates)'
	never_says $debugfs/info phases
}

test_a_slow_reader_gets_all_the_output() {
	numacost record -o run.rec -- seq 30000 | { sleep 1; cksum; } >passed
	equal "$(seq 30000 | cksum)" "$(<passed)"
}

test_a_run_of_perf_has_its_score() {
	quiet_machine
	exits 0 numacost record -o - -- perf bench numa mem -p 1 -t 1 -P 1 -l 2
	mv out run.rec
	exits '0|1' numacost report --json run.rec
	holds out '.run.scores | length == 1 and .[0].unit == "GB/s" and .[0].outcome == "scored"'
}

test_a_signal_ends_the_command_and_keeps_the_run() {
	# Nobody reads its output, and the samples go on all the same.
	mkfifo unread
	exec 3<>unread
	numacost record -o run.rec 0.1 -- yes >unread &
	eventually awk '/^end / { ends++ } END { exit ends < 5 }' run.rec
	kill -TERM $!
	exits 143 wait $!
	exits '0|1' numacost report --json run.rec
	holds out '.run.status == 143 and .run.interrupted and (.health.cut_short | not)'
	exits 127 numacost record -o absent.rec -- absent
	says err 'cannot run absent'
}

test_ab_varies_and_restores_the_kernels_settings() {
	local scanner=/sys/kernel/debug/sched/numa_balancing/scan_size_mb vm=/proc/sys/vm before
	local files=("$scanner" "$thp/khugepaged/pages_to_scan")

	[[ -e $scanner ]] || files[0]=${balancing}_scan_size_mb
	before=$(cat "${files[@]}" $vm/dirty_{ratio,bytes})
	exits 0 numacost ab --json --runs 1 --warmup 0 --probed --vary scan_size_mb=64,128 \
		--vary khugepaged.pages_to_scan=100,200 --metric 'scan=a([0-9]+)' --metric 'huge=b([0-9]+)' -- \
		sh -c 'echo "a$(cat "$0") b$(cat "$1")"' "${files[@]}"
	holds out '[.runs[] | [.scores[].value]] == [[64, 100], [128, 100], [64, 200], [128, 200]]'
	# A write to this one clears its twin.
	exits 0 numacost ab --runs 1 --warmup 0 --probed --vary vm.dirty_bytes=10000000,20000000 -- true
	exits 2 numacost ab --runs 1 --warmup 0 --probed --vary vm.dirty_ratio=5,999 -- true
	says err 'cannot set /proc/sys/vm/dirty_ratio to 999: Invalid argument'
	equal "$before" "$(cat "${files[@]}" $vm/dirty_{ratio,bytes})"
}

run_tests
