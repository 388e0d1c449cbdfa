#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The time of a page against the mover's own clock. It needs a guest whose time counts instructions.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

# move WORD...: the report on a recorded run of that, in ./out.
move() {
	numacost record -o run.rec 3600 -- workload timed_move 8192 "$@"
	exits '0|1' numacost report --json run.rec
	note '[$own.wall_ns, (.migration_costs[] | [.size, .total_ns, .page_ns])]'
	# The system call also finds the pages and takes them off the LRU, which is 8% of it on 6.12.
	shows '(sum(.migration_costs[] | .pages * .page_ns) / $own.wall_ns | . > 0.85 and . < 1.001) and
		all(.migration_costs[]; .reason == "mempolicy_mbind" and .pages == 8192 and .call_pages == 8192 and
			.estimated == 0 and (.page_ns as $all | .allocate_ns + .unmap_ns + .flush_ns + .copy_ns + .remap_ns | near($all)))'
}

test_a_page_costs_what_its_mover_saw_in_each_size() {
	local size

	[[ ${ICOUNT:-} ]] || lacks 'a guest with --icount'
	[[ -d $thp ]] || lacks THP
	quiet_machine
	for size in base huge; do
		move $size
		jq '{ '$size': .migration_costs[0] }' out >>apart
	done
	# In one call, each size has the cost that it had alone.
	move base huge
	cat apart >>own
	shows '[.migration_costs[].size] == ["base", "large"] and $own.base.page_ns > 2 * $own.huge.page_ns and
		([.migration_costs, [$own.base, $own.huge]] | transpose | all(.[1] as $alone | .[0] |
			(.page_ns | near($alone.page_ns)) and (.copy_ns | near($alone.copy_ns))))'
}

run_tests
