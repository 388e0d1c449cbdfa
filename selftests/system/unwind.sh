#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each step of set-up fails in turn. The guest's leak scan has the last word.
# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/tap.sh"

tracing=/sys/kernel/tracing

nothing_is_hooked() {
	equal "" "$(cat $tracing/enabled_functions /sys/kernel/debug/kprobes/list)"
}

# A tracepoint left behind would crash these; the rest is listed.
nothing_is_left() {
	unload
	nothing_is_hooked
	[[ ! -e $debugfs ]]
	never_says /proc/vmallocinfo 'nc_table_alloc|numacost'
	workload move 1
}

# An empty ftrace filter would hook every function.
hooks_are_few() {
	(($(wc -l <$tracing/enabled_functions) < 64))
}

allow_injection() {
	local inject=/sys/kernel/debug

	[[ -e /proc/self/fail-nth ]] || lacks 'fault injection'
	setting $inject/failslab/ignore-gfp-wait N
	setting $inject/failslab/verbose 0
	setting $inject/fail_page_alloc/ignore-gfp-wait N
	setting $inject/fail_page_alloc/min-order 0
	setting $inject/fail_page_alloc/verbose 0
}

# each_failure AFTER CALL TEXT: fails the call's first allocation, its second, and so on.
each_failure() {
	local nth=1 outcome errors=0 degraded=0

	while outcome=$(workload "$2" $nth "$3") && [[ $outcome != spared ]]; do
		[[ $outcome != failed ]] || errors=$((errors + 1))
		! grep -qs 'why=.*error' $debugfs/health || degraded=$((degraded + 1))
		hooks_are_few
		"$1"
		nth=$((nth + 1))
	done
	equal spared "$outcome"
	echo "# $((nth - 1)) allocations: $errors gave an error, $degraded an unavailable probe"
	((errors + degraded > 0))
}

test_each_allocation_at_load() {
	allow_injection
	unload
	each_failure nothing_is_left fail-load "$NUMACOST_KO"
}

switch_off() {
	poke $params/probes none
	nothing_is_hooked
}

test_each_allocation_when_switching_on() {
	allow_injection
	load probes=none
	each_failure switch_off fail-switch default
	nothing_is_left
}

test_each_hook_in_turn() {
	local name symbols

	quiet_machine
	load probes=all
	awk '/state=attached/ { gsub(/\\x20/, " "); sub(/ fired.*/, ""); sub(/ state.*symbol=/, " ")
		print substr($0, 12) }' $debugfs/health >probes
	while read -r name symbols; do
		# shellcheck disable=SC2086
		load_without $symbols
		[[ $name != @(phases|unmap|flush|copy) ]] || poke $params/probes all
		says $debugfs/health "name=$name state=(unavailable|attached hook=perf)"
		workload move 11
		nothing_is_left
	done <probes
}

run_tests
