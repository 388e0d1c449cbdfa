#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Node costs and break-even, against a planted penalty and its count of misses.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

more_helpers="def is_planted: . >= ${REMOTE_NS:-0} * 0.75 and . <= ${REMOTE_NS:-0} * 1.25;"

needs_penalty() {
	[[ ${REMOTE_NS:-} ]] || lacks 'a guest with --remote-ns'
}

# misses_of WHERE: sets loads, near and far.
misses_of() {
	exits 0 chase "$1" 2
	echo "# $1: $(<out)"
	read -r loads _ near _ _ far _ <out
}

test_the_guest_counts_known_misses() {
	local loads near far

	needs_penalty
	quiet_machine
	misses_of local
	at_least $((loads * 9 / 10)) "$near" 'local misses'
	at_most $((loads / 50)) "$far" 'remote misses'
	misses_of misplaced
	at_least $((loads * 9 / 10)) "$far" 'remote misses'
	at_most $((loads * 51 / 50)) $((near + far)) misses
	at_most $((loads / 50)) "$near" 'local misses'
	at_least $((2 * loads * 9 / 10)) "$(misses | awk '{ print $1 + $2 }')" 'misses of the guest'
}

test_node_costs_give_the_break_even() {
	needs_penalty
	unload
	exits 0 setpriv --reuid 65534 numacost nodes --json
	says err 'node 1 of 4.*node 4 of 4'
	mv out nodes.json
	jq -r '"# latencies: \([.pairs[].latency_ns])"' nodes.json
	holds nodes.json '(.pairs | length == 16) and .checked_pages > 0 and .stray_pages == 0'
	holds nodes.json '.pairs | group_by(.cpu_node) | all(.[.[0].cpu_node] as $own |
		map(select(. != $own)) | all(.latency_ns - $own.latency_ns | is_planted))'
	holds nodes.json '.pairs | all(.distance == (if .cpu_node == .memory_node then 10 else 20 end))'
	holds nodes.json '.pairs | ([.[] | select(.distance == 10).bytes_per_s] | min) >
		([.[] | select(.distance == 20).bytes_per_s] | max)'

	fast_scans
	background numacost record --probes default,fates --nodes nodes.json --output recorded 0.5
	eventually grep -qs '^end' recorded
	exits 0 chase misplaced 4
	kill -TERM $!
	wait $!
	rm nodes.json
	exits '0|1' numacost report --json recorded
	jq -r '"# " + .worth' out
	holds out '.break_even[0] | .src == 0 and .dst == 1 and .pages >= 2048 and
		(.saving_ns | is_planted) and .misses >= .page_cost_ns / .saving_ns * 0.99 and
		.misses < .page_cost_ns / .saving_ns * 1.01 + 1'
	holds out 'sum(.break_even[] | .pages * .page_cost_ns) / .stall.cost_ns | . > 0.99 and . < 1.01'
}

run_tests
