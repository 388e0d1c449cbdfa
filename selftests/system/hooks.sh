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

# Alone a task is moved; with its partner's CPU busy it is swapped; in a crowd it sticks.
strays() {
	local node

	for node; do
		workload stray "$node" $((8 + 8 * round)) &
	done
	wait
}

stray_until_fired() {
	local round

	for ((round = 0; round < 10; round++)); do
		[[ $(unfired) == *task_* ]] || ! grep -q sched_ "$trace/trace" || return 0
		if [[ $(unfired) == *task_move* ]] || ! grep -q sched_ "$trace/trace"; then
			strays 0
		fi
		[[ $(unfired) != *task_swap* ]] || strays 0 1 2 3
		[[ $(unfired) != *task_stick* ]] || strays 0 0 0 0 0 1
	done
}

test_task_moves_equal_the_tracepoints() {
	local kind trace=$tracing/instances/numacost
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
	stray_until_fired
	poke $balancing 0
	cat $trace/trace >events
	says events sched_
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
