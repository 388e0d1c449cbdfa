#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every hook fires, and one that cannot attach costs only its own figures.
# It runs after the tests in exact/, which provoke most hooks.
# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/tap.sh"

tracing=/sys/kernel/tracing

unfired() {
	awk '/^probe/ && !/state=unavailable/ && /fired=0/ { print $2 }' $debugfs/health
}

# provoked KIND: one try. Any other task that wakes at that moment can spoil it.
provoked() {
	stray "$1" || fail "stray $1 failed"
	tries=$((tries + 1))
	grep -q "sched_$1_numa" "$trace/trace"
}

test_task_moves_equal_the_tracepoints() {
	local kind tries=0 trace=$tracing/instances/numacost
	local -A before

	fast_scans
	setting $balancing 0
	mkdir $trace
	later rmdir $trace
	for kind in move swap stick; do
		poke "$trace/events/sched/sched_${kind}_numa/enable" 1
		before[$kind]=$(field task_moves "kind=$kind" count)
	done
	poke $balancing 1
	for kind in move swap stick; do
		eventually provoked $kind
	done
	echo "# 3 kinds of task move in $tries tries"
	poke $balancing 0
	cat $trace/trace >events
	for kind in move swap stick; do
		equal "$(grep -c "sched_${kind}_numa" events)" \
			$(($(field task_moves "kind=$kind" count) - before[$kind]))
	done
}

test_every_attached_hook_fires() {
	setting $params/probes all
	if [[ $(unfired) == *skip_cpuset* ]]; then
		fast_scans
		make_cpuset
		sh -c "echo 0 >$cpuset/cgroup.procs; exec workload steady 1000"
		(($(field scanner reason=cpuset count) > 0))
	fi
	equal "" "$(unfired)"
	echo "# unavailable: $(awk '/state=unavailable/ { printf "%s ", substr($2, 6) }' $debugfs/health)"
	echo "# faults: $(grep -o 'name=faults state=attached hook=[a-z]*' $debugfs/health)"
}

test_only_expected_probes_are_unavailable() {
	local allowed='skip_vma|skip_cpuset|flush'

	[[ -e $balancing ]] || allowed+='|hints|outcomes|scanner|ptes|task_(move|swap|stick)'
	[[ -d $thp ]] || allowed+='|thp|thp_zero|wait_thp'
	exits '0|1' numacost show --json
	jq -c .health.unavailable out
	# shellcheck disable=SC2016
	holds out '.health.unavailable | all(.why != "" and (.probe | test("^(" + $ok + ")$")))' \
		--arg ok "$allowed"
	[[ -e $balancing ]] || holds out '.hints == null and .scanner == null and (.faults | length > 0)'
}

run_tests
