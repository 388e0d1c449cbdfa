#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every hook fires, and one that cannot attach costs only its own figures.
# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/tap.sh"

tracing=/sys/kernel/tracing

unfired() {
	awk '/^probe/ && !/state=unavailable/ && /fired=0/ { print $2 }' $debugfs/health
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
	stray
	poke $balancing 0
	cat $trace/trace >events
	for kind in move swap stick; do
		traced=$(grep -c "sched_${kind}_numa" events || true)
		echo "# $kind: $traced"
		equal "$traced" $(($(field task_moves "kind=$kind" count) - before[$kind]))
		at_least 1 $(($(field task_moves "src=1 dst=0 kind=$kind" count) - homeward[$kind])) \
			"${kind}s from node 1 to node 0"
	done
}

skipped_a_cpuset() {
	(($(field scanner reason=cpuset count) > 0))
}

provoke_the_balancer() {
	fast_scans
	workload balance 13
	# Before 5.14 the balancer moves a THP on a path of its own.
	[[ $(unfired) != *thp_move* ]] || workload balance 1 huge
	[[ $(unfired) != *task_@(move|swap|stick)* ]] || stray
	if [[ $(unfired) == *skip_cpuset* ]]; then
		make_cpuset
		background sh -c "echo 0 >$cpuset/cgroup.procs; exec workload steady 600000"
		eventually skipped_a_cpuset
	fi
}

test_every_attached_hook_fires() {
	quiet_machine
	[[ ! -d $thp ]] || setting $thp/enabled madvise
	setting $params/probes all
	workload waits 1
	workload kinds
	[[ ! -e $balancing ]] || provoke_the_balancer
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
