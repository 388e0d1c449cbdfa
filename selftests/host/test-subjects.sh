#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Readers and modules that are built without subjects, and a module of another release.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"

top=$(realpath "$(dirname "$0")/../..")
data=$top/selftests/host/data
debugfs=root/sys/kernel/debug/numacost
# All tests build in one folder, so each also shows that a change of SUBJECTS is followed.
built=$(mktemp -d)
trap 'rm -r "$built"' EXIT

# build [VARIABLE=VALUE]: $built/numacost. A make above this one must not pass its own choice on.
build() {
	env -u MAKEFLAGS -u SUBJECTS make -s -C "$top/tools" O="$built" CFLAGS=-O0 WERROR=1 "$@"
}

use_root() {
	cp -r "$data/root" root
	export NUMACOST_ROOT=$PWD/root
}

test_the_core_alone_has_the_same_counts() {
	use_root
	build SUBJECTS=
	exits '0|1' numacost show --json
	mv out full
	exits 0 "$built/numacost" show --json
	holds out '(.faults | length) > 0 and (.migrations | length) > 0 and (.processes | length) > 1'
	holds out 'has("findings") or has("cgroups") or has("fates") or has("timeline") | not'
	holds out 'def shared: del(.start_unix_ns) | .processes |= map(del(.cgroup, .fates));
		. as $core | shared == ($full[0] | with_entries(select(.key | in($core))) | shared)' \
		--slurpfile full full
	exits 0 "$built/numacost" show
	says out 'Balancing stall .* FAULTS .* MiB MOVED .* PID COMMAND STALL .* /proc/vmstat: hint faults'
	fits out
}

test_the_core_alone_runs_a_command_and_top() {
	use_root
	mkdir $debugfs/hold
	touch $debugfs/hold/default
	build SUBJECTS=
	exits 3 "$built/numacost" run -- sh -c 'exit 3'
	says out 'Balancing stall '
	exits 0 "$built/numacost" top -b 0.01 1
	says out 'Balancing stall '
	rm -r root/sys/module $debugfs
	refuses 'not loaded; try: sudo modprobe numacost *$' "$built/numacost" run -- true
}

test_the_core_alone_needs_fewer_libraries() {
	exits 0 build print-libs
	says out '-lz'
	exits 0 build SUBJECTS= print-libs
	never_says out '-lz|-ldl'
}

test_what_is_left_out_is_named() {
	build SUBJECTS=
	refuses "no command 'report' in this reader, which was built without: record " \
		"$built/numacost" report "$data/version-1.rec"
	refuses 'no option --html in this reader, which was built without: .*export' \
		"$built/numacost" run --html -- true
	build SUBJECTS=record
	exits 0 "$built/numacost" report "$data/version-1.rec"
	build SUBJECTS=
	refuses "no command 'report'" "$built/numacost" report "$data/version-1.rec"
	build
	refuses "no command 'nonesuch'; try" "$built/numacost" nonesuch
}

test_each_subject_works_alone() {
	local subject recording

	use_root
	for subject in $(build print-subjects); do
		build SUBJECTS="$subject"
		exits '0|1' "$built/numacost" show --json
		holds out '.stall.total_ns > 0'
		build SUBJECTS="$subject record"
		for recording in causes servers worth; do
			exits '0|1' "$built/numacost" report "$data/$recording.rec"
			says out '/proc/vmstat: hint faults'
		done
	done
}

test_what_the_module_lacks_is_unavailable() {
	use_root
	exits '0|1' numacost show --json
	holds out '[.scanner, .task_moves, .pingpong, .node_pairs[0].pingpong_pages] | all'
	rm $debugfs/{scanner,task_moves}
	sed -i -E '/^probe name=(thp|scanner|ptes|skip_|task_[ms]|phases|unmap|flush|copy)/d
		/^(pingpong|phase) /d; s/ pingpong_(ms|pages)=[0-9]+//' $debugfs/*
	exits '0|1' numacost show --json
	holds out '(.faults | length) > 0 and .stall.hint_ns > 0'
	holds out '[.scanner, .skipped_scans, .task_moves, .phases, .pingpong, .fates, .collapses,
		.thp_splits, .guest_faults, .throttling, .tier_moves, .stall.scan_ns, .untimed.thp_allocs,
		.node_pairs[].pingpong_pages, .processes[].scan_ns] | all(. == null)'
	exits '0|1' numacost show --full
	says out 'scans unavailable.* THP first touch [- ]+ unavailable .* CAUSES unavailable'
	says out 'MiB BACK [0-9]->[0-9]( [^ ]+){5} - .* Ping-pong: unavailable'
	exits 0 numacost show --prometheus
	never_says out 'numacost_(pingpong_pages|scanned_ptes|task_moves)_total'
}

test_a_module_of_another_release_is_refused() {
	local remedy='module is of release 0.9.0, and this reader of .* modprobe -r numacost && '

	use_root
	numacost --version | cut -d ' ' -f 2 >root/sys/module/numacost/version
	exits '0|1' numacost show
	echo 0.9.0 >root/sys/module/numacost/version
	refuses "$remedy" numacost show
	refuses "$remedy" numacost show --prometheus
	refuses "$remedy" numacost top -b 0.01 1
	refuses "$remedy" numacost record -o recorded 0.01 1
	refuses "$remedy" numacost run -- touch ran
	[[ ! -e ran ]]
	exits '0|1' numacost check
	says out 'Module can work +no; the loaded module is of another release'
}

run_tests
