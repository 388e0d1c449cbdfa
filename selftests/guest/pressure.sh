#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Reclaim and compaction in faults, each with its control and its remedy, against the kernel's
# account of pressure. That opens a little earlier than the module's, and a pause of the emulator
# in between would count in it alone. So this guest counts instructions.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

# is_the_pressure CAUSE: the kernel's account goes on while a thread in reclaim or compaction
# waits for a CPU. The module has those waits under the run queue, with the faults' others.
# The time of a request that compaction failed is only in part that cause's.
# Probes that are slow to begin the module's account fail this too.
is_the_pressure() {
	note "[\$it.causes | .$1, .runqueue_ns] + [\$own | .pressure_ns, .failed_ns // 0]"
	shows "\$it.causes | .$1 <= \$own.pressure_ns * 1.1 and
		.$1 + .runqueue_ns >= (\$own.pressure_ns - (\$own.failed_ns // 0)) * 0.98"
}

test_direct_compaction() {
	[[ ${ICOUNT:-} ]] || lacks 'a guest with --icount'
	calmly
	make_cgroup memory
	stage_in_cgroup "${calm[@]}" workload request_huge
	shows 'found == [] and sum(.faults[].causes.compaction_ns) == 0'

	fragment_node_1
	setting $thp/defrag madvise
	stage_in_cgroup "${calm[@]}" workload request_huge
	shows 'names_it("direct_compaction")'
	shows '($it.causes.reclaim_ns > 0) == ($own.failed > 0)'
	shows '$own.failed > 0 or (found | index("reclaim") | not)'
	says out 'defrag setting is madvise'
	is_the_pressure compaction_ns
	shows 'sum(.faults[] | select(.class == "thp_alloc").causes.compaction_ns) == $it.causes.compaction_ns'
	adds_up

	advises 'echo defer .*'
	eval "$advice"
	stage_in_cgroup "${calm[@]}" workload request_huge
	shows '$it.causes.compaction_ns == 0 and (found | index("direct_compaction") | not)'
}

test_reclaim_at_memory_max() {
	[[ ${ICOUNT:-} ]] || lacks 'a guest with --icount'
	calmly
	make_cgroup memory
	poke "$cgroup/memory.max" 24M
	stage_in_cgroup "${calm[@]}" workload cache
	shows 'names_it("reclaim") and .throttling.count == 0'
	says out 'memory.max. The limit is that of cgroup /numacost-test'
	is_the_pressure reclaim_ns
	adds_up

	advises 'raise that limit'
	poke "$cgroup/memory.max" 256M
	stage_in_cgroup "${calm[@]}" workload cache
	shows 'found == [] and $it.causes.reclaim_ns == 0'
}

run_tests
