#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The module's files keep every name that a stored sample of the first release has.
# shellcheck source=selftests/harness/tap.sh
. "$(dirname "$0")/tap.sh"

suite=$(dirname "$(realpath "$0")")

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

	[[ $(</sys/devices/system/node/has_cpu) == *[,-]* ]] || lacks nodes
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
