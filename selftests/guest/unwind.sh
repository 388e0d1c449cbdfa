#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each hook fails to attach in turn. The guest's leak scan has the last word.
# shellcheck source=selftests/harness/tap.sh
. "$(dirname "$0")/tap.sh"

tracing=/sys/kernel/tracing

# A tracepoint left behind would crash these; the rest is listed.
nothing_is_left() {
	unload
	equal "" "$(cat $tracing/enabled_functions /sys/kernel/debug/kprobes/list)"
	[[ ! -e $debugfs ]] || fail "expected no $debugfs after the unload, saw it"
	never_says /proc/vmallocinfo 'nc_table_alloc|numacost'
	workload move 1
}

test_each_hook_in_turn() {
	local name symbols

	quiet_machine
	load probes=all
	awk '/state=attached/ { gsub(/\\x20/, " "); sub(/ fired.*/, ""); sub(/ state.*symbol=/, " ")
		print substr($0, 12) }' $debugfs/health | sed -n "1~${STRIDE:-1}p" >probes
	at_least 1 "$(wc -l <probes)" 'attached probes'
	while read -r name symbols; do
		# shellcheck disable=SC2086
		load_without $symbols
		[[ $name != @(phases|unmap|flush|copy|fates) ]] || poke $params/probes all
		says $debugfs/health "name=$name state=(unavailable|attached hook=perf)"
		workload move 11
		nothing_is_left
	done <probes
}

run_tests
