#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Fates and break-even in reports, and the node costs that they take.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"

data=$(realpath "$(dirname "$0")/data")

# timed LINE COUNT NS
timed() {
	printf '%s\n' "$1 count=$2 total_ns=$3" "  bucket from_ns=1024 to_ns=1152 count=$2"
}

# record [LINE...]: the balancer spent 90 ms, and moved 3000 pages from node 0 to 1.
record() {
	{
		echo 'window ns=60000000000'
		explaining
		timed 'fault class=hint_migrated node=1 size=base running_ns=80000000' 3000 80000000
		timed 'scanner running_ns=10000000 runqueue_ns=20000000' 1 30000000
		moves 0 1 numa_misplaced 3000 30000000
		timed 'latency reason=numa_misplaced size=base' 3000 30000000
		printf '%s\n' "$@" | grep . || true
	} | recording | sed 's/^module .*/& fate_ms=10000/' >recorded
}

followed='probe name=fates state=attached'
third='moved_pages=3000 moved_again_pages=300 freed_pages=1000 kept_pages=1500'

# costs REMOTE-NS [SPREAD-NS]: from node 1's CPUs, whose own memory takes 100.
costs() {
	jq -n --argjson far "$1" --argjson spread "${2:-1}" '{ pairs: [
		{ cpu_node: 1, memory_node: 1, latency_ns: 100, spread_ns: $spread },
		{ cpu_node: 1, memory_node: 0, latency_ns: $far },
		{ cpu_node: 0, memory_node: 1, latency_ns: 9000 }] }' >nodes.json
}

report() {
	exits '0|1' numacost report "$@" recorded
}

test_break_even_is_the_cost_over_the_saving() {
	record
	costs 160
	report --json --nodes nodes.json
	holds out '.break_even == [{ src: 0, dst: 1, pages: 3000, page_cost_ns: 30000, saving_ns: 60, misses: 500 }]'
	for form in --brief --full --html; do
		report $form --nodes nodes.json
		says out 'cost 30us and a cache miss then saves 60ns: it pays only if it takes 500 misses'
	done
	report --nodes nodes.json
	says out 'MISSES TO PAY 0->1 3000 30us 60ns 500'
	fits out
}

test_routes_share_the_cost_by_their_time() {
	record "$(moves 1 0 numa_misplaced 500 15000000)" "$(moves 1 0 syscall_or_cpuset 900 99000000)"
	report --json
	holds out '[.break_even[] | [.src, .pages, .page_cost_ns]] == [[0, 3000, 20000], [1, 500, 60000]]'
}

test_no_gain_is_claimed_that_was_not_measured() {
	record 'probe name=fates state=off'
	report
	says out 'run numacost nodes --json -o FILE, and add --nodes FILE.* --probes default,fates shows'
	report --json
	holds out '.fates == null and .node_costs == null and (.break_even[0] | .saving_ns == null and .misses == null)'

	costs 110 20
	report --nodes nodes.json
	says out 'no faster there, so the move cannot pay.* nothing never'
	costs 50
	report --nodes nodes.json
	says out 'slower there.* -50ns never'
	jq 'del(.pairs[0])' nodes.json >half.json
	report --nodes half.json
	says out "no latency from node 1's CPUs to both"
}

test_fates_in_all_by_route_and_by_process() {
	record "$followed" "fate src=0 dst=1 size=base $third kept_local_pages=900 kept_remote_pages=100" \
		"process id=1 pid=7 comm=job stall_ns=1 pages_migrated=3000 $third"
	report --json
	holds out '[.fates, .fates.routes[0], .processes[0].fates] | all(.moved_again_pages == 300 and
		.freed_pages == 1000 and .kept_pages == 1500 and .pending_pages == 200 and .sampled == false)'
	report
	says out "Of balancing's cost, 50% went on pages that were kept for 10s, 33% on pages that were freed within 10s, 10% on pages that moved again within 10s and 7% on pages that moved too recently"
	says out '90% were local'
	says out '0->1 3000 300 1000 1500 200 .* 7 job 3000 300 1000 1500 200'
	never_says out 'sample|ERROR'
	fits out
}

test_fates_beyond_the_pages_are_those_of_earlier_ones() {
	record "$followed" 'fate src=0 dst=1 size=base moved_pages=3000 kept_pages=2900' \
		"$(moves 1 0 numa_misplaced 24)" 'fate src=1 dst=0 size=base moved_pages=24 kept_pages=199' \
		'process id=1 pid=7 comm=job stall_ns=1 moved_pages=4 kept_pages=90'
	report
	says out 'MOVED EARLIER AGAIN FREED KEPT PENDING 0->1 3000 0 0 0 2900 100 1->0 24 175 0 0 199 0 all 3024 175 0 0 3099 100 EARLIER pages moved before this window.* 7 job 4 86 0 0 90 0'
	report --json
	holds out '[.fates, .fates.routes[], .processes[0].fates | .earlier_pages] == [175, 0, 175, 86]'
}

test_a_huge_page_counts_by_its_cost() {
	record "$followed" 'fate src=0 dst=1 size=base moved_pages=3000 freed_pages=3000' \
		'fate src=0 dst=1 size=large moved_pages=51200 kept_pages=51200' \
		"$(timed 'latency reason=numa_misplaced size=large' 100 10000000)"
	report
	says out '75% went on pages that were freed within 10s and 25% on pages that were kept'
}

test_a_sample_says_so_and_gives_its_error() {
	record "$followed" "fate src=0 dst=1 size=base $third fate_variance=10000"
	report --json
	holds out '.fates | .sampled and .error_pages == 196'
	report
	says out 'from a sample, give or take 7%.* ERROR 0->1 3000 300 1000 1500 200 196'
}

test_bad_node_costs_are_named() {
	record
	costs 160
	refuses 'missing.json: No such file' numacost report --nodes missing.json recorded
	refuses 'recorded is no JSON.* numacost nodes --json' numacost report --nodes recorded recorded
	head -c 60 nodes.json >bad
	refuses 'bad is no JSON' numacost report --nodes bad recorded
	while read -r message edit; do
		jq "$edit" nodes.json >bad
		refuses "$message" numacost report --nodes bad recorded
	done <<-'END'
		holds.no.pairs .pairs
		holds.no.pairs .pairs = []
		pair.2.needs .pairs[1].latency_ns = "160"
		pair.2.needs .pairs[1].latency_ns = 0
		pair.1.needs .pairs[0].cpu_node = -1
		pair.4.needs .pairs[3] = null
		1.and.1.is.given.twice .pairs += .pairs
		another.machine .pairs[0].memory_node = 2
		another.machine .machine.nodes = [{ id: 0, distances: "10 32" }]
	END
}

test_a_saved_result_travels_in_a_recording() {
	local nodes=$data/nodes.json file

	cp -r "$data/root" .
	install -D /dev/null root/sys/kernel/debug/numacost/hold/default
	NUMACOST_ROOT=$PWD/root exits 0 numacost record --nodes "$nodes" -o recorded 0.01 3
	report --json
	exits '0|1' numacost report --json --from 13 "$data/worth.rec" -o part
	for file in out part; do
		holds $file '.node_costs == ($saved[0].pairs | map(del(.distance)) | sort_by(.cpu_node, .memory_node))' \
			--slurpfile saved "$nodes"
	done
}

# cache CPU INDEX TYPE KIB SHARERS
cache() {
	local folder=root/sys/devices/system/cpu/cpu$1/cache/index$2

	mkdir -p "$folder"
	echo "$3" >"$folder/type"
	echo "$4K" >"$folder/size"
	echo "$5" >"$folder/shared_cpu_list"
}

test_a_buffer_outgrows_all_caches_of_a_nodes_cpus() {
	local cpu nodes=root/sys/devices/system/node

	mkdir -p $nodes/node{0,1}
	echo 0 >$nodes/node0/cpulist
	echo 1-8 >$nodes/node1/cpulist
	printf 'Node 0 MemTotal: 900000 kB\nNode 0 MemFree: 20000 kB\n' >$nodes/node0/meminfo
	cache 0 0 Unified 1024 0
	for cpu in {1..8}; do
		cache "$cpu" 0 Instruction 1024 "$cpu"
		cache "$cpu" 1 Unified 2048 "$cpu"
		cache "$cpu" 2 Unified 32768 "$( ((cpu < 4)) && echo 0-3 || echo 4-8)"
	done
	NUMACOST_ROOT=root refuses 'node 0, memory: .* a buffer of 160M that outgrows' numacost nodes
}

test_the_sample_recording_has_all_of_it() {
	exits '0|1' numacost report "$data/worth.rec"
	says out 'pays only if it takes [0-9]+ misses.* FATE OF PAGES .* BREAK-EVEN .* SHARED .* stays remote'
	fits out
	exits '0|1' numacost report --brief "$data/worth.rec"
	at_most 60 "$(wc -l <out)" lines
	fits out
}

run_tests
