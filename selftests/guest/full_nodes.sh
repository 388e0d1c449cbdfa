#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A node that page cache has filled: what spills from it or is evicted, who pays, and the cure.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

there=(numactl --cpunodebind 1)
node='first(.node_memory[] | select(.node == 1))'

make_file() {
	truncate -s 160M /var/tmp/cached
	later rm -f /var/tmp/cached
}

node_says() {
	awk -v name="$2" '$0 ~ name { print $2 == 1 ? $4 * 1024 : $2 }' "$node1/$1"
}

test_a_node_full_of_page_cache() {
	local before

	quiet_machine
	fill_node_1
	make_file
	before=$(node_says numastat numa_foreign)
	stage sh -c "${there[*]} cat /var/tmp/cached >/dev/null && exec workload job 24"
	note "[$node, \$own]"
	shows '$own.remote > $own.pages / 2 and names_it("memory_spills")'
	shows "$node"' | .spilled_pages >= $own.remote and
		.spilled_pages <= '"$(($(node_says numastat numa_foreign) - before))"' and
		(.file_bytes | near('"$(node_says meminfo FilePages)"')) and .least_free_bytes <= .free_bytes'
	# Some 30 samples give no better estimate.
	shows 'sum(.mapping_uses[] | select(.pid == $own.pid).spilled_pages) | . > $own.remote / 2 and . < $own.remote * 2'
	says out 'as node 1 had no room.* anonymous memory \(24M\).* of page cache\. Without balancing'
	[[ ! ${REMOTE_NS:-} ]] || count_misses workload job 24
	before=${far:-}

	advises 'sync; echo 1 >/proc/sys/vm/drop_caches'
	eval "$advice"
	stage workload job 24
	shows '$own.remote == 0 and (found | index("memory_spills") | not)'
	[[ ! $before ]] || count_misses workload job 24
	[[ ! $before ]] || at_most $((before / 4)) "$far" 'remote misses'
}

test_the_balancer_cannot_bring_them_back() {
	fast_scans
	fill_node_1
	make_file
	stage sh -c "${there[*]} --localalloc cat /var/tmp/cached >/dev/null && exec workload job 24"
	shows 'names_it("memory_spills") and names_it("node_full")'
	says out 'paid most, in its anonymous memory \(24M\)\. In its fullest sample, node 1 had .* of page cache'
}

# The cache spills all the while, but the job's pages land where they were meant to.
test_memory_that_is_meant_to_be_remote() {
	quiet_machine
	fill_node_1
	make_file
	# A read may fill the cache with large folios, and the node would count few spills.
	stage sh -c "${there[*]} dd if=/dev/zero of=/var/tmp/cached bs=4k count=40k status=none &&
		exec numactl --interleave 0,2,3 workload job 24"
	shows '$own.remote == $own.pages and '"$node"'.spilled_pages > $own.pages and (found | index("memory_spills") | not)'
}

test_spills_are_shown_as_the_counts_that_they_are() {
	local spills

	quiet_machine
	fill_node_1
	exits 0 numacost record -o recorded -- workload job 80
	exits '0|1' numacost report --json recorded
	spills=$(jq "$node.spilled_pages" out)
	at_least 1 "$spills" spills
	exits '0|1' numacost report --full recorded
	says out "SPILLS OUT .* node 1 [^ ]+ [^ ]+ [^ ]+ $spills [0-9]+ node 2"
}

test_a_finding_has_the_policy_and_the_cpuset() {
	quiet_machine
	fill_node_1
	make_file
	make_cpuset
	poke $cpuset/cpuset.mems 1-2
	exits 0 numacost record -o recorded -- sh -c "${there[*]} cat /var/tmp/cached >/dev/null &&
		echo 0 >$cpuset/cgroup.procs && exec numactl --preferred 1 workload job 24"
	exits 1 numacost report --json recorded
	shows 'any(.findings[]; .id == "memory_spills" and .policy == "preferred" and .policy_nodes == "1" and .cpuset_nodes == "1-2")'
	exits 1 numacost report recorded
	says out 'workload \(pid [0-9]+\) has the preferred memory policy for node 1, and a cpuset with nodes 1-2\.'
}

test_a_report_since_the_load_has_no_spills() {
	exits '0|1' numacost show --json
	holds out '.node_memory | length == 4 and all(.free_bytes > 0 and .spilled_pages == null)'
}

grow_beside_a_full_cache() {
	make_file
	"${there[@]}" cat /var/tmp/cached >/dev/null
	stage "${there[@]}" --localalloc workload fresh
}

test_zone_reclaim() {
	setting $balancing 1
	fill_node_1
	setting /proc/sys/vm/zone_reclaim_mode 1
	grow_beside_a_full_cache
	shows 'names_it("reclaim") and .machine.zone_reclaim_mode == "1"'
	says out 'vm.zone_reclaim_mode is 1, .* That freed '
	never_says out 'short of free memory'
	exits 1 numacost check --json
	holds out 'found == ["zone_reclaim"] and .settings.zone_reclaim_mode == "1"'

	advises 'sysctl .*'
	eval "$advice"
	grow_beside_a_full_cache
	shows '$it.causes.reclaim_ns == 0 and (found | index("reclaim") | not)'
	exits 0 numacost check
}

# $lost is the part of the file's 160 MiB that did not add to the cache. The reader is cached by then.
read_and_lose() {
	local before

	echo 1 >/proc/sys/vm/drop_caches
	stage true
	before=$(vmstat nr_file_pages)
	stage "${there[@]}" --localalloc dd if=/var/tmp/cached of=/dev/null bs=1M status=none
	lost=$(((160 << 20) - ($(vmstat nr_file_pages) - before) * $(getconf PAGESIZE)))
}

# With the multi-generational LRU, that mode frees nothing.
test_reads_that_evict_their_own_cache() {
	local lost

	setting $balancing 1
	[[ ! -e /sys/kernel/mm/lru_gen/enabled ]] || setting /sys/kernel/mm/lru_gen/enabled 0
	fill_node_1
	make_file
	setting /proc/sys/vm/zone_reclaim_mode 1
	read_and_lose
	holds out '(found | index("reclaim")) and $lost > 16 * 1048576 and
		(.zone_reclaim.evicted_pages * .machine.page_size / $lost | . > 0.9 and . < 1.5)' \
		--argjson lost "$lost"
	says out 'That freed [0-9]+M on the machine, while node [023] had at least'

	advises 'sysctl .*'
	eval "$advice"
	read_and_lose
	holds out '(found | index("reclaim") | not) and .zone_reclaim == null'
	at_most $((4 << 20)) "$lost" 'bytes evicted'
}

run_tests
