#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Guests and memory tiers in reports and in "check", on figures whose answers are known.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"
# shellcheck source=selftests/host/lib/copy.sh
. "$(dirname "$0")/lib/copy.sh"

data=$(realpath "$(dirname "$0")/data")
slow_node='node id=2 memory_bytes=1000000000'
tiered=("$slow_node" 'tier id=4 nodes=0-1' 'tier id=22 nodes=2' 'tiering told=1')
guests='probe name=guest_faults state=attached'

# in_mode MODE LINE...: as "judge", on a machine with two tiers.
in_mode() {
	machine="balancing=$1 demotion=${demotion:-on} balancing_modes=${modes-0,1,2,3}" \
		judge "${tiered[@]}" "${@:2}"
	exits '0|1' numacost report --full recorded
	mv out words
	fits words
	exits '0|1' numacost report --json recorded
}

refused() {
	echo "stayed src=$1 dst=0 stage=refused cause=node_full pages=$2"
}

vm() {
	echo "process id=$1 pid=$1 comm=qemu cgroup_id=2 vcpu_tid=$(($1 + 1)) vcpu_comm=CPU3/KVM" \
		"guest_count=90 guest_cost_count=${3:-70} guest_cost_ns=80ms stall_ns=$2 cost_ns=$2"
}

test_the_vm_that_lost_most_is_named() {
	judge "$guests" "$(vm 7 120ms)" "$(vm 20 300ms) pages_migrated=900 flow_dst=1"
	found vm_balancing
	says text 'qemu \(pid 20\) lost 300ms .* 80ms of it in 70 faults .* CPU3/KVM \(tid 21\)'
	says text 'Other VMs that lost at least 1% .*: 1\. .* --membind 1\.'
	never_says text numatune
	judge "$guests" "$(vm 7 120ms) pages_migrated=9 flow_dst=1"
	says text 'membind NODE'
	judge "$guests" "$(vm 7 99ms)" "$(vm 20 300ms 0)"
	found ''
}

test_no_time_is_counted_twice() {
	judge "$guests" "$(faults hint_migrated 4 20)" "$(faults hint_migrated 32 20 | sed s/^f/guest_f/)" \
		"$(faults followup 64 20 | sed s/^f/guest_f/)" "$(faults minor 8 20 | sed s/^f/guest_f/)" \
		'balancer in_fault_ns=1000 outside_ns=700 guest_ns=500' \
		'untimed hint_faults=35 guest_hint_faults=32'
	holds out '.stall | [.hint_ns, .followup_ns, .guest_ns] == ([36, 64, 96] | map(. * 1048576)) and
		.outside_ns == 200 and .in_fault_migration_ns == 1500 and .total_ns == 100 * 1048576 + 200'
	holds out '.untimed.hint_faults == 3 and sum(.faults[].count) == 4 and sum(.guest_faults[].count) == 104'
	exits '0|1' numacost report --brief recorded
	says out 'FAULTS .* hint migrated 4 .* GUEST FAULTS .* hint migrated 32 .* refill 64 .* minor 8 '
	fits out
	exits '0|1' numacost report --html recorded
	says out 'Guest faults: refill'
}

test_a_vcpus_name_stays_text() {
	judge "$guests" "$(faults minor 8 20 | sed s/^f/guest_f/)" \
		"$(vm 7 300ms | sed 's|vcpu_comm=[^ ]*|vcpu_comm=<b>\\x1b[2J|')"
	exits 1 numacost report --full recorded
	says out 'A BUSY vCPU .* <b>.x1b\[2J'
	never_says out $'\e'
	exits 1 numacost report --html recorded
	never_says out '<b>'
}

test_notifiers_in_scans_and_migrations() {
	local job='process id=7 pid=7 comm=job cgroup_id=2'

	judge "$(explaining)" "$job migrate_ns=90ms notifier_ns=40ms"
	found mmu_notifier
	says text 'spent 90ms .* 40ms of it in MMU notifiers'
	judge "$(explaining)" "$job migrate_ns=150ms notifier_ns=40ms"
	found ''
}

test_moves_are_sorted_by_direction() {
	in_mode 3 "$(moves 2 0 numa_misplaced 1000 5ms)" "$(moves 1 0 numa_misplaced 30 7ms)" \
		"$(moves 0 2 demotion 700 9ms)" "$(moves 2 1 syscall_or_cpuset 11)" \
		'demotion by=kswapd pages=600 total_ns=8ms' 'demotion by=process pages=100 total_ns=1ms' \
		'vmstat name=pgpromote_candidate events=1900' "$(refused 2 400)" \
		'vmstat name=pgpromote_success events=1000' 'vmstat name=pgdemote_kswapd events=599' \
		'vmstat name=pgdemote_direct events=60' 'vmstat name=pgdemote_khugepaged events=40'
	holds out '.tier_moves | [.promoted_pages, .within_pages, .demoted_pages, .kswapd_pages,
		.other_pages, .rate_limited_pages, .top_full_pages] == [1000, 30, 700, 600, 11, 500, 400]'
	holds out '[.health.vmstat[] | select(.name | test("mote")).verdict] == ["agrees", "differs", "agrees"]'
	says words 'promoted 3.9 1000 5.0ms demoted by kswapd 2.3 600 8.0ms demoted by processes 0.4 100 1.0ms'
	says words 'held back at least 500\. .* full 400 times.* That is normal'
	never_says words 'destination was full'
	found ''
}

test_a_full_top_tier() {
	local busy=("$(refused 2 9000)" "$(refused 1 9000)")

	in_mode 3 "${busy[@]}" "$(moves 0 2 demotion 700)"
	found ''
	in_mode 3 "${busy[@]}"
	found promotion_blocked
	says text 'slower node 2: .* 9000 times.* nothing was demoted'
	never_says words 'That is normal'
	demotion=off in_mode 3 "${busy[@]}"
	found demotion_off
	demotion=off in_mode 1 "${busy[@]}"
	found 'promotion_blocked node_full'
	says text 'echo true .*demotion_enabled && sysctl kernel.numa_balancing=3'
	# Linux 5.15 demotes, and has no such mode.
	modes='' in_mode 1 "${busy[@]}"
	says text 'in mode 1 it makes no room'
	never_says text 'numa_balancing'
	in_mode 1 "$(refused 2 255)"
	found ''
}

# bounce DOWN-REASON RETURNS
bounce() {
	in_mode 2 "$(moves 2 0 numa_misplaced 1000)" "$(moves 0 2 "$1" 1000)" "pair src=0 dst=2 $2"
}

test_thrashing() {
	bounce demotion 'pingpong_pages=500 tier_return_pages=400'
	found tier_thrashing
	says text '0 MiB came back up and 3.5 MiB went back down'
	never_says text 'Remedy|hot_threshold_ms'
	bounce demotion pingpong_pages=390
	found ''
	bounce syscall_or_cpuset pingpong_pages=900
	found pingpong
}

test_only_a_scanned_top_tier_has_locality() {
	local hints=('hint cpu_node=0 memory_node=2 count=90' 'process id=7 pid=7 comm=job hint_faults=90')

	in_mode 2 "${hints[@]}"
	says words 'nothing of locality.* job .* 90 n/a .* node 0 90 not scanned'
	never_says words ' 0%'
	in_mode 3 "${hints[@]}"
	says words '0% of 90 hint faults were local'
}

test_a_released_recording_shows_its_tiers_by_its_events() {
	machine=balancing=2 judge "$slow_node" 'hint cpu_node=0 memory_node=2 count=90' \
		"$(moves 2 0 numa_misplaced 9000)" "$(refused 2 9000)"
	found ''
	holds out '[.tiers[] | [.nodes, .inferred]] == [["0,1", 1], ["2", 1]] and
		.tier_moves.promoted_pages == 9000 and .tier_moves.kswapd_pages == null'
	machine=balancing=3 judge "$slow_node" "$(moves 2 0 numa_misplaced 9000)" "$(refused 2 9000)"
	found node_full
	holds out '.tiers == null and .tier_moves == null'
}

# tiers ID=NODES...: of the copy, whose last node has lost its CPUs.
tiers() {
	local folder=root/sys/devices/virtual/memory_tiering tier

	rm -rf $folder
	for tier; do
		mkdir -p "$folder/memory_tier${tier%=*}"
		poke "$folder/memory_tier${tier%=*}/nodelist" "${tier#*=}"
	done
}

test_check() {
	use_copy
	mkdir -p root/sys/kernel/mm/numa
	poke root/sys/kernel/mm/numa/demotion_enabled true
	poke root/sys/devices/system/node/node3/cpulist ''
	poke root$balancing 2
	tiers 4=0-3
	exits 1 numacost check
	says out 'numa_balancing is 2.* nothing is balanced at all.*HMAT.* kernel.numa_balancing=1'
	never_says out 'Memory tiers'
	# A faster tier is no place to promote from.
	tiers 2=3 4=0-2
	exits 1 numacost check
	tiers 4=0-2 22=3
	exits 0 numacost check
	says out 'Memory tiers nodes 0-2, then 3 Demotion on Promotion on'
	# As from Linux 5.15 to 6.0.
	tiers
	exits 0 numacost check --json
	holds out '[.tiers[].nodes] == ["0,1,2", "3"]'
	tiers 4=0-3
	poke root$balancing 3
	exits 0 numacost check
}

run_tests
