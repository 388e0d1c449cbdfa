#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The cost leaves out the wait for a CPU. This compares times, so its guest counts instructions.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

test_rivals_do_not_change_the_cost() {
	local alone

	[[ ${ICOUNT:-} ]] || lacks 'a guest with --icount'
	fast_scans
	stage workload rivals control
	alone=$(jq -c .stall out)
	stage workload rivals
	note "[($alone | .cost_ns, .total_ns), .stall.cost_ns, .stall.total_ns]"
	shows "\$it.pages_migrated >= 8191 and (.stall.cost_ns / $alone.cost_ns | . >= 0.85 and . <= 1.2)"
	# The control: the rivals did get in its way.
	shows ".stall.total_ns > 1.5 * $alone.total_ns"
	shows '$it.causes.runqueue_ns <= $own.queued_ns * 1.01 + sum(.faults[] |
		select(.class == "major" or .class == "minor").causes.runqueue_ns)'
	adds_up
}

run_tests
