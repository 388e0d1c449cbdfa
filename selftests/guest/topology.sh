#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The report and the check on whatever shape this machine has.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

sys=/sys/devices/system/node

nr_memory=$(expand $sys/has_memory | wc -l)

test_check_describes_the_machine() {
	local status=0

	[[ -e $balancing || $nr_memory == 1 ]] || status=1
	exits $status setpriv --reuid 65534 numacost check
	fits out
	says out 'Module can work yes'
	[[ -e $balancing ]] || says out 'lacks CONFIG_NUMA_BALANCING'
	exits $status numacost check --json
	holds out '[.machine.nodes[].id] == $ids' --slurpfile ids <(expand $sys/online)
	holds out '.machine.nodes[0].distances == $d' --arg d "$(<$sys/node0/distance)"
}

test_every_memory_node_gets_its_pages() {
	quiet_machine
	if ((nr_memory == 1)); then
		exits 0 numacost run -- workload compact
		says out 'Page faults took .* compaction moved .* With one node .* no node matrix.* FAULTS .* compaction'
		never_says out 'MiB MOVED|Balancing stall|balancing is off'
		fits out
		return
	fi
	exits 0 numacost run --json -- workload scatter 101
	holds out '[.migrations[] | [.src, .dst, .pages]] == [$ids[1:][] | [0, ., 101 + .]] and agrees' \
		--slurpfile ids <(expand $sys/has_memory)
	exits '0|1' numacost show
	fits out
	if ((nr_memory > 8)); then
		says out 'BUSIEST FLOWS .* 0->35 .* [0-9]+ more'
		never_says out 'MiB MOVED'
	else
		equal "$nr_memory" "$(grep -c '^from ' out)"
	fi
}

test_locality_of_the_last_cpu_node() {
	local node

	((nr_memory > 1)) || lacks nodes
	node=$(expand $sys/has_cpu | tail -n 1)
	fast_scans
	# Off until the command starts, or the reader's own hint faults could count for the node.
	poke $balancing 0
	exits 0 numacost run -- taskset -c "$(<"$sys/node$node/cpulist")" \
		sh -c "echo 1 >$balancing && exec workload hinted"
	fits out
	if expand $sys/has_memory | grep -qx "$node"; then
		says out "node $node [0-9]+ (9[0-9]|100)%"
	else
		says out "CPUs without local memory.* node $node [0-9]+ no local memory"
		never_says out "^ *[0-9]+[*]? +workload .* 0%|^node $node .*%"
	fi
}

test_nodes_pairs_all_cpus_with_all_memory() {
	SECONDS=0
	exits 0 setpriv --reuid 65534 numacost nodes --json
	echo "# $(jq '.pairs | length' out) pairs in $SECONDS s"
	holds out '[.pairs[] | [.cpu_node, .memory_node]] == ([[$cpus, $memory] | combinations] | sort) and
		all(.pairs[]; .latency_ns > 0 and .bytes_per_s > 0) and
		(.omitted | length) == 2 * (.machine.nodes | length) - ($cpus + $memory | length)' \
		--slurpfile cpus <(expand $sys/has_cpu) --slurpfile memory <(expand $sys/has_memory)
}

test_nodes_keeps_to_its_cpuset() {
	((nr_memory > 1)) || lacks nodes
	make_cpuset
	poke "$cpuset/cpuset.cpus" "$(<$sys/node1/cpulist)"
	exits 0 sh -c 'echo 0 >"$0" && exec numacost nodes' "$cpuset/cgroup.procs"
	equal 'node 1 node 0' "$(grep -Eo '^node [0-9]+ +node [0-9]+' out | tr -s ' ')"
	says out "Not measured: the CPUs of node 0.* \(outside this process's cpuset or affinity\)"
	says out "the memory of node [0-9, ]+ \(outside this process's cpuset\)"
	fits out
}

test_memory_is_within_the_budget() {
	local own seen cpus nodes

	load
	own=$(module_kib) seen=$(vmalloc_kib ' .numacost. ')
	cpus=$(expand /sys/devices/system/cpu/possible | wc -l)
	nodes=$(expand $sys/possible | wc -l)
	echo "# $cpus CPUs, $nodes nodes: $own KiB, and the kernel has $(kretprobes_kib) KiB for kretprobes"
	# The rest is the code, and the per-CPU counters.
	at_most "$own" "$seen" 'KiB that the kernel lists as its tables'
	at_most $((2 * seen)) "$own" 'KiB, against twice those'
	((nodes > 4 || cpus > 64)) || at_most 8192 "$own" "KiB of the module's own, on a machine up to the D05's size"
	at_most 65536 $((own + $(kretprobes_kib))) KiB
}

run_tests
