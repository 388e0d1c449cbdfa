#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The first released reader goes on reading today's module. It is built from git history;
# the stored sample of that release's files is the check that needs none.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

suite=$(dirname "$(realpath "$0")")
released=$suite/numacost-released

needs_two_nodes() {
	[[ $(</sys/devices/system/node/has_cpu) == *[,-]* ]] || lacks nodes
}

needs_released_reader() {
	[[ -x $released ]] || lacks 'git history'
	needs_two_nodes
}

test_released_reader_gets_the_known_move() {
	needs_released_reader
	echo "# with the released reader, built from git history"
	quiet_machine
	exits 0 "$released" run --json --probes all -- workload move 1009
	holds out '[.migrations[] | [.src, .dst, .reason, .pages, .folios]] ==
		[[0, 1, "syscall_or_cpuset", 1009, 1009]]'
	holds out 'sum(.faults[].count) >= 1009 and .health.lost == 0 and agrees'
	holds out '[.processes[] | select(.marked) | [.comm, .pages_migrated]] == [["workload", 1009]]'
	equal "" "$(<err)"
}

test_released_reader_gets_the_balancers_counts() {
	needs_released_reader
	fast_scans
	poke $balancing 0
	exits 0 "$released" run --json -- sh -c "echo 1 >$balancing && workload balance 503 && echo 0 >$balancing"
	holds out 'sum(.faults[] | select(.class == "hint_migrated") | .count) >= 503 and agrees'
	holds out '.migrations | any([.src, .dst, .reason] == [0, 1, "numa_misplaced"] and .pages >= 503)'
	exits '0|1' "$released" show
	says out 'FAULTS .*hint migrated .*MiB MOVED'
}

test_released_reader_opens_todays_text() {
	needs_released_reader
	numacost record --small -o small 0.01 2
	refuses 'has version 2.*use a newer numacost' "$released" report small
	numacost record --input small -o text
	exits '0|1' "$released" report --json text
	holds out '.samples == 2 and (.health.cut_short | not)'
}

# stand_in FILE KIND: a test cannot count on such an event, so if there was none, the
# line is made from the module's format string.
stand_in() {
	! grep -q "^$2 " "live/$1" || return 0
	tr '\0' '\n' <"$NUMACOST_KO" | grep -a -m1 "^$2 [a-z_]*=%" >format || true
	sed -E 's/%[a-z]+/0/g' format >>"live/$1"
	echo "# no $2 line came, so its format string stands in"
}

pages_moved() {
	field migrations '^migration src=0 dst=1 reason=syscall_or_cpuset ' pages
}

fits_the_sample() {
	awk -f "$suite/released.awk" "$suite"/released-sample/* live=1 live/*
}

test_files_keep_the_shape_of_the_stored_sample() {
	local moved

	needs_two_nodes
	echo "# with the stored sample"
	fast_scans
	setting $params/probes all
	setting $params/slow_us 1
	moved=$(pages_moved)
	workload move 211
	equal 211 $(($(pages_moved) - moved))
	workload balance 503
	poke $balancing 0
	mkdir live
	find $debugfs -maxdepth 1 -type f -exec cp --no-preserve=mode -t live {} +
	stand_in scanner skip
	stand_in migrations stayed
	stand_in task_moves task_move
	fits_the_sample

	# The control; the host's tests have one for each rule.
	sed -i 's/ folios=/ pieces=/' live/migrations
	exits 1 fits_the_sample
	says out 'migration lacks the field folios'
}

run_tests
