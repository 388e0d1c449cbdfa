#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each finding, on figures that must raise it and on controls that must not.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"

top=$(realpath "$(dirname "$0")/../..")

# The names of the tests that the reader's remedies rely on.
remedies() {
	grep -rh --include='*.c' -Eo 'REMEDY\([a-z0-9_]+' "$top/tools" | cut -d'(' -f2 | sort -u
}

test_each_remedy_has_a_guest_test_and_is_listed() {
	local name orders='Bind|Boot (a|with)|Change|Free|Give|Keep|Lower|Make|Mark|Place|Raise|Read|Reload|Run|Set|Try|Turn|Use'

	for name in $(remedies); do
		sed -n "/^test_$name() {/,/^}/p" "$top"/selftests/guest/*.sh >"$name"
		says "$name" 'advises '
	done
	sed -n '/^### Remedies/,/^## /s/^|.*| `\([a-z0-9_]*\)` |$/\1/p' "$top/docs/causes.md" | sort -u >listed
	remedies | diff - listed
	# No sentence gives an order in any other way.
	grep -v 'REMEDY(' "$top"/tools/{*/findings,findings/*,check/*}.c >others
	never_says others "Remedy|\"([^\"]*[.s])? ?($orders)[ :]"
}

# The rules of different subjects take turns.
test_findings_keep_their_order() {
	local order=(vm_balancing balancing_costly io thp_cow balancing_futile scanner_dominates pingpong
		node_full compaction migration_waits runqueue lost_events)

	judge "$(explaining)" 'lost kind=fault_no_slot count=5' "$(faults migration_wait 40 25)" \
		"$(moves 0 0 compaction 9000)" "$(moves 1 0 numa_misplaced 1000)" \
		'pair src=1 dst=0 pingpong_pages=900' 'stayed src=0 dst=1 stage=refused cause=node_full pages=7001' \
		"$(stalled 7 900 'cost_ns=900ms scan_ns=800ms hint_faults=500 futile_count=500 guest_cost_count=1')" \
		"$(stalled 8 0 'fault_ns=3000ms io_ns=1500ms runqueue_ns=1500ms cow_thp_count=9')" \
		"$(stalled 9 800 'cost_ns=800ms hint_faults=500')"
	found "${order[*]}"
}

# This finding names the cgroup twice, and each letter here takes two bytes.
test_a_long_name_leaves_room_for_the_remedy() {
	judge "$(explaining)" "cgroup id=2 path=/$(printf '\\xd1\\x8f%.0s' {1..300})" \
		"$(for pid in {1..9}; do stalled "$pid" 0 'fault_ns=9ms limit_ns=3ms'; done)"
	found reclaim
	says text 'Remedy: raise that limit\. $'
}

# stalled PID MS [FIELDS]
stalled() {
	echo "process id=$1 pid=$1 comm=job$1 cgroup_id=2 stall_ns=${2}000000 ${3:-hint_faults=500}"
}

test_balancing_costly() {
	judge "$(stalled 7 750)" "$(stalled 8 499)"
	found balancing_costly
	says text '^job7 \(pid 7\) lost 750ms to balancing in 10s.* 7.5% of one thread.s time\. To see .*numa_balancing=0,1 '
	machine='balancing=3' judge "$(stalled 7 600)" "$(stalled 8 25000)"
	says text '^job8 .* as if 2.5 threads .* 1 more process lost .*numa_balancing=0,3 '
	judge "$(stalled 7 499)" "$(stalled 8 499)"
	found ''
	# One fault that was held up says nothing of balancing.
	judge "$(stalled 7 5000 hint_faults=3)"
	found ''
}

test_balancing_costly_for_a_crowd_of_jobs() {
	local common=('cgroup id=2 path=/ci' 'hint cpu_node=0 memory_node=1 count=9000')

	judge "${common[@]}" "$(for pid in {1..30}; do stalled "$pid" 100; done)"
	says text '^The processes of cgroup /ci lost 3.0s .* 7.5% of the time of all 4 CPUs'
	judge "${common[@]}" "$(for pid in {1..19}; do stalled "$pid" 100; done)"
	found ''
}

test_balancing_off_or_not_built() {
	machine=balancing=0 judge
	found balancing_off
	machine=balancing=-1 judge
	found balancing_not_built
	machine=balancing=0 second_node=0 judge
	found ''
	machine=balancing=-1 second_node=0 judge
	found ''
	judge
	found ''
}

# As on one GH200, whose other node is the GPU's.
test_balancing_has_nothing_to_do_with_one_node_of_cpus() {
	local tiers=('tier id=4 nodes=1' 'tier id=22 nodes=0')

	export first_cpus=
	machine=balancing=0 judge
	found ''
	machine=balancing=-1 judge
	found ''
	machine='balancing=0 demotion=off' judge "${tiers[@]}"
	found ''
	# Nothing brings demoted pages back. Only a kernel that has the modes is asked for them.
	machine='balancing=0 demotion=on' judge "${tiers[@]}"
	says text 'numa_balancing=0,1 '
	machine='balancing=0 demotion=on balancing_modes=0,1,2,3' judge "${tiers[@]}"
	says text 'numa_balancing=0,1,2,3 '
}

test_pages_that_are_placed_by_hand_need_no_balancing() {
	machine=balancing=0 judge "$(moves 0 1 syscall_or_cpuset 256)"
	found ''
	machine=balancing=0 judge "$(moves 0 1 syscall_or_cpuset 255)"
	found balancing_off
}

test_cpuset_confined() {
	judge 'cgroup id=2 path=/pinned' "$(stalled 7 10 'nr_mems=1 hint_faults=200')" \
		"$(stalled 8 20 'nr_mems=1 hint_faults=101')" "$(stalled 9 40 'nr_mems=2 hint_faults=999')"
	found cpuset_confined
	says text '^Cgroup /pinned .* 301 hint faults wasted 30ms'
	judge "$(stalled 7 10 'nr_mems=2 hint_faults=900')"
	found ''
}

test_scanner_dominates() {
	judge "$(stalled 7 100 'scan_ns=90000000 hint_faults=9')"
	found scanner_dominates
	says text 'Remedy: .*--localalloc'
	# Lockdown bars the scanner's settings.
	never_says text scan_
	judge "$(stalled 7 100 scan_ns=90000000)"
	found scanner_dominates
	never_says text Remedy
	judge "$(stalled 7 200 scan_ns=90000000)"
	found ''
}

# bounce OUT-REASON BACK-REASON RETURNS
bounce() {
	judge "$(moves 0 1 "$1" 1000)" "$(moves 1 0 "$2" 1000)" "pair src=1 dst=0 pingpong_pages=$3"
}

test_pingpong_blames_who_moved() {
	bounce numa_misplaced numa_misplaced 900
	found pingpong
	says text 'The balancer made these moves.*--interleave 0,1,'
	bounce syscall_or_cpuset syscall_or_cpuset 900
	says text 'reason for these moves is syscall_or_cpuset'
	never_says text interleave
	bounce mempolicy_mbind numa_misplaced 900
	says text 'reason for these moves is mempolicy_mbind'
	never_says text interleave
	bounce demotion numa_misplaced 900
	says text Demotion
	never_says text interleave
	bounce numa_misplaced numa_misplaced 300
	found ''
	judge 'migration src=0 dst=1 reason=numa_misplaced pages=512 folios=1' \
		'migration src=1 dst=0 reason=numa_misplaced pages=512 folios=1' \
		'pair src=1 dst=0 pingpong_pages=512'
	found ''
}

# waits COUNT BALANCER-NS SYSCALL-NS
waits() {
	judge "$(faults migration_wait "$1" 22)" 'calls reason=numa_misplaced count=1' \
		'calls reason=syscall_or_cpuset count=1' "$(moves 0 1 numa_misplaced 50 "$2")" \
		"$(moves 0 1 syscall_or_cpuset 50 "$3")" "${@:4}"
}

test_migration_waits_blame_who_moved() {
	waits 40 950 50
	found migration_waits
	says text 'in 40 faults.* The balancer made these moves'
	never_says text Remedy
	waits 40 50 950
	says text 'reason for these moves is syscall_or_cpuset'
	never_says text interleave
	waits 40 50 950 'mover id=1 pid=7 comm=migratepages reason=syscall_or_cpuset count=1 pages=50 total_ns=950' \
		'owner id=2 pid=7 comm=migratepages owner_pid=9 owner_comm=redis pages=50 wait_count=40 wait_ns=160ms'
	says text 'redis \(pid 9\) waited 160ms for migratepages \(pid 7\)'
	waits 40 50 950 'mover id=1 pid=7 comm=systemd reason=cpuset count=1 pages=50 total_ns=950'
	says text 'for systemd \(pid 7\), which changed a cpuset'
	waits 40 500 500
	says text 'several reasons'
	never_says text interleave
	waits 9 950 50
	found ''
}

test_node_full_counts_attempts_at_one_node() {
	judge 'stayed src=0 dst=1 stage=refused cause=node_full pages=7001' \
		'stayed src=0 dst=1 stage=failed cause=node_full pages=10' \
		'stayed src=1 dst=0 stage=refused cause=node_full pages=300'
	found node_full
	says text '^Node 1 is full: .* 7011 times, counting each base page at each attempt'
	never_says text MiB
	judge 'stayed src=0 dst=1 stage=refused cause=shared pages=7001'
	found ''
	judge 'stayed src=0 dst=1 stage=refused cause=node_full pages=300' "$(moves 0 1 numa_misplaced 9000)"
	found ''
}

test_rate_limit() {
	judge 'stayed src=0 dst=1 stage=refused cause=busy pages=7011 limited_pages=7001' \
		'stayed src=1 dst=0 stage=refused cause=busy pages=300 limited_pages=300'
	found rate_limit
	says text ' 7301 pages were refused .* to node 1\.'
	exits 1 numacost report --full recorded
	says out "the kernel's rate limit +7301 .*no huge page free +10 "
	judge 'stayed src=0 dst=1 stage=refused cause=busy pages=7001'
	found ''
	judge 'stayed src=0 dst=1 stage=refused cause=busy pages=300 limited_pages=300' \
		"$(moves 0 1 numa_misplaced 9000)"
	found ''
}

test_compaction_names_who_ran_it() {
	judge "$(moves 0 0 compaction 900)" 'process id=1 comm=kcompactd0 pages_migrated=900'
	found compaction
	says text 'kcompactd moved most'
	never_says text proactiveness
	judge "$(moves 0 0 compaction 900)" 'process id=1 comm=db pages_migrated=900'
	says text 'Processes moved most themselves'
	judge "$(moves 0 0 compaction 900)" "$(moves 0 1 numa_misplaced 901)"
	found ''
}

# touches LOG2-NS [FALLBACKS]: 100 huge first touches, where a minor fault takes 2^12 ns.
touches() {
	judge "$(faults thp_alloc 100 "$1")" "$(faults minor 300 12)" \
		"vmstat name=thp_fault_fallback events=${2:-0}"
}

test_huge_pages_that_pay_are_no_finding() {
	touches 19
	found ''
	exits 0 numacost report recorded
	says out 'as long as 128 typical minor faults'
	touches 22
	found thp_first_touch
	says text 'as long as 1024 minor faults, and saves at most 512.*thp=always,madvise'
	machine='balancing=1 thp=madvise' touches 22
	says text 'thp=madvise,never'
	machine='balancing=1 thp=never thp_sizes=64K\\x3dinherit,2M\\x3dalways' touches 22
	says text 'hugepages-2048kB/enabled'
	never_says text vary
}

test_huge_pages_that_fell_back_are_no_huge_pages() {
	machine='balancing=1 thp=madvise' touches 22 90
	found thp_fallback
	says text '90 of 100 first touches'
	never_says text 'always|unused|fallback_charge'
	touches 19 5
	found ''
}

test_lost_events() {
	judge 'lost kind=fault_no_slot count=5' 'lost kind=migration_no_slot count=2'
	found lost_events
	says text '^7 events'
	# With room for every fault, it was nesting, and a larger table would not help.
	judge 'lost kind=migration_no_slot count=2'
	found ''
}

run_tests
