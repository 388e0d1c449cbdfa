#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Staged situations, each of which must give its finding and figures, and lose it by its remedy.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

test_confined_by_a_cpuset() {
	needs_scans_of_confined_tasks
	fast_scans
	make_cpuset
	stage sh -c "echo 0 >$cpuset/cgroup.procs; exec workload hinted"
	holds out '.findings[] | select(.id == "cpuset_confined") | .text |
		test("Cgroup /numacost-test .* wasted [0-9.]+[mu]?s")'
	# A few pages of its libraries may come to its node.
	holds out '.cgroups | any(.cgroup == "/numacost-test" and .hint_faults >= 1009 and
		.pages_migrated < 101 and .stall_ns > 0)'

	advises 'numactl --localalloc'
	policy_cures cpuset_confined sh -c "echo 0 >$cpuset/cgroup.procs; exec workload steady 600000"
}

test_scanner_dominates() {
	fast_scans
	background workload sparse 600000 >ready
	eventually test -s ready
	stage workload watch $!
	holds out '(.findings[] | select(.id == "scanner_dominates") | .text | test("^workload")) and
		.scanner.total_ns > sum(.migrations[].total_ns)'
	stop $! || true

	advises 'numactl --localalloc'
	policy_cures scanner_dominates workload sparse 600000
	# A single scan of its heap would have marked more.
	holds out '.scanner.ptes * .machine.page_size < 128 * 1048576'
}

test_pingpong() {
	fast_scans
	setting $params/pingpong_ms 3600000
	stage workload bounce 4
	echo "# $(jq .pingpong.pages out) of 6009 returns"
	holds out '(found | index("pingpong")) and (.pingpong.pages / 6009 | . > 0.9 and . < 1.1)'
	says out 'The balancer made these moves'

	advises 'numactl --interleave [0-9,]*[0-9]'
	policy_cures pingpong workload share 600000
}

test_a_memory_policy_spares_a_vm() {
	[[ -e /dev/kvm ]] || lacks KVM
	fast_scans
	stage vmm 307 pass next_node pull
	holds out 'found | index("vm_balancing")'

	advises 'numactl --cpunodebind 1 --membind 1'
	policy_cures vm_balancing vmm 307 pass next_node serve
	holds out '.stall.guest_ns == 0'
}

test_pingpong_by_system_calls() {
	setting $params/pingpong_ms 3600000
	stage workload shuttle 503
	holds out '.findings[] | select(.id == "pingpong") | .text | test("syscall_or_cpuset. workload .pid")'
	never_says out interleave
}

test_destination_is_full() {
	fast_scans
	fill_node_1
	# The balancer stops at the high watermark, which is then a fifth of the node.
	setting /proc/sys/vm/watermark_scale_factor 1000
	stage workload pull 2003
	# A full node wakes compaction, whose own failures do count in pgmigrate_fail.
	holds out '(.health.vmstat[] | select(.name == "pgmigrate_fail") | .kernel) as $failed |
		(.findings[] | select(.id == "node_full") | .text | test("^Node 1 .* rose by \($failed)[.]")) and
		$failed - sum(.migration_calls[] | select(.reason == "compaction") | .failed_pages) < 20'
	holds out 'sum(.stayed[] | select(.stage == "refused" and .cause == "node_full") | .pages) >= 2003'

	advises 'free memory there'
	poke $pool 0
	stage workload pull 2003
	holds out '(found | index("node_full") | not) and sum(.migrations[] | select(.dst == 1).pages) >= 2003'
}

test_compaction() {
	stage workload compact
	holds out 'found | index("compaction")'
}

test_huge_pages_that_are_all_used_are_no_finding() {
	stage workload huge 24
	holds out 'found | all(startswith("thp_") | not)'
	holds out 'sum(.faults[] | select(.class == "thp_alloc") | .count) == 384'
}

# The cgroup has no room for one huge page.
test_huge_pages_that_fall_back() {
	make_cgroup memory
	poke $cgroup/memory.max $(($(<$thp/hpage_pmd_size) * 3 / 4))
	stage workload starved 37 $cgroup/cgroup.procs
	holds out '(found | map(select(startswith("thp_")))) == ["thp_fallback"] and
		any(.findings[].text; test(" 37 of 37 "))'
}

test_waits() {
	stage workload waits 13
	holds out '(found | index("migration_waits")) and .stall.wait_ns >= 13 * 1e7'
	holds out 'sum(.faults[] | select(.class == "migration_wait") | .count) >= 13'
	never_says out interleave
}

test_balancing_off() {
	setting $balancing 0
	stage true
	holds out 'found == ["balancing_off"]'
	exits 1 numacost show 0.1 1
	says out 'balancing is off .* numacost ab --vary'
}

test_mode_2_without_tiers() {
	[[ -e ${balancing}_promote_rate_limit_MBps ]] || lacks 'mode 2'
	fast_scans
	poke $balancing 2
	exits 1 numacost check --json
	holds out 'found == ["tiering_without_tiers"]'

	advises 'sysctl .*'
	eval "$advice"
	stage workload balance 211
	holds out '(found | index("tiering_without_tiers") | not) and sum(.migrations[].pages) >= 211'
}

test_thp_overridden() {
	local own=$thp/hugepages-2048kB/enabled

	[[ -e $own ]] || lacks mTHP
	setting $balancing 1
	setting $thp/enabled madvise
	setting $own never
	exits 1 numacost check --json
	holds out 'found == ["thp_overridden"]'

	advises 'echo inherit .*'
	eval "$advice"
	exits 0 numacost check
	stage workload huge 1
	holds out 'sum(.faults[] | select(.class == "thp_alloc") | .count) == 16'
}

test_left_changed() {
	setting $thp/enabled madvise
	setting $balancing 1
	later rm -f /run/numacost/changed
	exits 137 numacost ab --vary thp=never,always -- sh -c 'kill -KILL $PPID'
	exits 1 numacost check --json
	holds out 'found == ["left_changed"]'

	advises 'commands in brackets'
	eval "$(jq -r '.findings[].text' out | grep -Eo 'echo [^)]*')"
	exits 0 numacost check
	equal madvise "$(current $thp/enabled)"
}

# But its command has neither the reader's policy nor its ban on huge pages.
test_the_reader_hides_from_the_balancer_and_khugepaged() {
	local show='head -n 1 /proc/$0/numa_maps | cut -d " " -f 2; grep THP_enabled /proc/$0/status'

	setting $thp/enabled always
	exits 0 numacost run -o report -- sh -c 'sh -c "$0" $PPID; sh -c "$0" $$' "$show"
	equal 'local THP_enabled: 0 default THP_enabled: 1' "$(xargs <out)"
}

test_idle_machine_has_none() {
	setting $balancing 1
	stage sleep 1
	holds out 'found == []'
	exits 0 numacost show 0.5 1
}

test_settled_workload_has_no_trouble() {
	fast_scans
	stage workload hinted
	# Scans come ten times as often as they would, so their cost may be a finding, and a true one.
	holds out '(found - ["balancing_costly"]) == [] and sum(.hints[].count) >= 1009'
	holds out 'sum(.processes[].futile_count) < 101'
	holds out '.window_ns as $window | (found != []) == (.processes | any(.hint_faults >= 30 and
		.cost_ns >= 1e8 and .cost_ns >= ($window / 20 | floor)))'
}

test_moves_through_gup_show_in_the_stall() {
	quiet_machine
	run_balanced 'workload gup 503'
	holds out '.stall | .outside_ns > 0 and .total_ns == .hint_ns + .followup_ns + .scan_ns + .outside_ns'
	holds out '.untimed.hint_faults >= 251 and sum(.processes[].stall_ns) == .stall.total_ns'
}

test_lost_events() {
	quiet_machine
	later unload
	load max_tasks=64
	stage workload hold 101
	holds out 'found | index("lost_events")'

	advises 'larger max_tasks'
	load max_tasks=8192
	stage workload hold 101
	holds out '.health.lost == 0 and (found | index("lost_events") | not)'
}

run_tests
