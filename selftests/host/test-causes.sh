#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Causes in every form of report, the findings that follow from them, and the brief screen.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/../guest/lib/stage.sh"

data=$(realpath "$(dirname "$0")/data")

# explain LINE...: as "judge", with a module that tells all causes but those in $untold.
explain() {
	judge 'cgroup id=2 path=/db' "$(explaining "${untold[@]}")" "$@"
}
untold=()

# job FIELDS [PID]
job() {
	echo "process id=${2:-7} pid=${2:-7} comm=job cgroup_id=2 $1"
}

# raises ID REGEX FIELDS CONTROL-FIELDS [LINE...]
raises() {
	explain "$(job "$3")" "${@:5}"
	found "$1"
	says text "job \\(pid 7\\)"
	says text "$2"
	explain "$(job "$4")" "${@:5}"
	found ''
}

test_rare_causes() {
	raises reclaim 'memory.max.* cgroup /db' 'fault_ns=90ms reclaim_ns=30ms limit_ns=30ms' \
		'fault_ns=90ms reclaim_ns=9ms limit_ns=9ms'
	raises reclaim '90ms in page faults, 30ms of it on direct reclaim' \
		'fault_ns=90ms reclaim_ns=30ms' 'fault_ns=900ms reclaim_ns=30ms'
	raises direct_compaction 'large folios' 'fault_ns=90ms compaction_ns=30ms' fault_ns=90ms \
		'fault class=minor node=0 size=base compaction_ns=30ms total_ns=30ms'
	machine='balancing=1 thp_defrag=always' \
		raises direct_compaction 'echo defer' 'fault_ns=90ms compaction_ns=30ms' fault_ns=90ms \
		'fault class=thp_alloc node=0 size=base compaction_ns=30ms total_ns=30ms'
	raises mmu_notifier KVM 'fault_ns=90ms mmu_notifier_ns=30ms' 'fault_ns=90ms mmu_notifier_ns=1ms'
}

test_direct_reclaim_is_no_shortage_under_zone_reclaim() {
	local reclaims

	reclaims=$(job 'fault_ns=90ms reclaim_ns=30ms')
	machine='balancing=1 zone_reclaim_mode=1' explain "$reclaims"
	says text 'zone_reclaim_mode is 1.* Remedy: .*zone_reclaim_mode=0'
	never_says text short
	machine='balancing=1 zone_reclaim_mode=0' explain "$reclaims"
	says text 'short of free memory'
	never_says text 'Remedy|zone_reclaim'
	# An old recording does not say.
	explain "$reclaims"
	found reclaim
	never_says text 'short|Remedy'
}

# It may be a store that pauses at the dirty limit, or reads that read-around only slows down.
test_waits_for_storage_get_no_remedy() {
	explain "$(job 'fault_ns=2000ms io_ns=1500ms')" 'fault_kind kind=file count=9 total_ns=1500ms' \
		"$(faults major 9 28)"
	says text '1.5s of it waiting for storage'
	never_says text 'Remedy|WILLNEED'
}

test_a_process_raises_each_cause_that_it_has() {
	explain "$(job 'fault_ns=2000ms runqueue_ns=1500ms')" "$(job 'fault_ns=2000ms mmap_lock_ns=1500ms' 8)"
	found 'mmap_lock runqueue'
	holds out '.findings[0].pid == 8 and .findings[1].pid != 8'
	never_says text 'perf|/proc/pressure'
}

# Counters are read one after another, so a part can be ahead.
test_no_finding_has_a_part_above_its_whole() {
	explain "$(job 'fault_ns=90ms limit_ns=95ms hint_faults=900 futile_count=950 cost_ns=60ms stall_ns=60ms scan_ns=70ms')"
	says text '95ms in page faults, 95ms of it.* 950 of its 950 hint faults.* 70ms of the 70ms'
}

test_throttling_inside_faults_is_no_other_finding() {
	raises memory_high 'lost 6.3s .* another 355ms' \
		'throttle_ns=6300ms fault_ns=5355ms high_ns=5000ms other_sleep_ns=4000ms reclaim_ns=1000ms' \
		'throttle_ns=9ms fault_ns=50ms'
}

test_usual_causes_need_a_tenth_of_the_time() {
	raises io storage 'fault_ns=2000ms io_ns=1500ms' 'fault_ns=4000ms io_ns=1500ms'
	raises other_sleep asleep 'fault_ns=2000ms other_sleep_ns=1500ms' fault_ns=2000ms
	raises runqueue 'not a cost of memory' 'fault_ns=2000ms runqueue_ns=1500ms' 'fault_ns=990ms runqueue_ns=900ms'
	raises page_lock 'other threads' 'fault_ns=2000ms page_lock_ns=1500ms' \
		'fault_ns=2000ms page_lock_ns=1500ms wait_ns=1500ms'
}

test_who_holds_mmap_lock() {
	local waits='fault_ns=90ms mmap_lock_ns=60ms' collapses='collapse count=31 pages=15872'

	raises mmap_lock '40ms of that, other processes .* agent \(pid 9\)' \
		"$waits held_ns=40ms holder_pid=9 holder_comm=agent" "$waits held_ns=2ms holder_pid=9" "$collapses"
	raises khugepaged '62.0 MiB' "$waits held_ns=60ms holder_pid=9 holder_comm=khugepaged" "$waits" "$collapses"
	raises mmap_lock 'Its own threads' 'fault_ns=2000ms mmap_lock_ns=1500ms' "$waits"
}

test_a_crowd_of_short_jobs() {
	explain "$(for pid in {1..9}; do job 'fault_ns=9ms reclaim_ns=3ms limit_ns=3ms' "$pid"; done)"
	found reclaim
	says text '^The processes of cgroup /db spent 81ms in page faults, 27ms of it'
	explain "$(for pid in {1..3}; do job 'fault_ns=9ms reclaim_ns=3ms limit_ns=3ms' "$pid"; done)"
	found ''
}

failed() {
	echo "stayed src=0 dst=1 stage=failed cause=busy pages=$2 $1_pages=$2"
}

test_a_small_huge_page_weighs_what_it_has() {
	local why

	for why in pinned no_huge; do
		explain "$(job "${why}_count=21 pages_migrated=9000")" "$(failed $why $((21 * 16)))"
		found ''
		explain "$(job "${why}_count=99 pages_migrated=9000")" "$(failed $why $((99 * 16)))"
		says text '99 attempts failed'
	done
}

test_huge_pages() {
	raises thp_cow '61 huge pages' cow_thp_count=61 cow_thp_count=7
	raises thp_pinned '21 attempts' pinned_count=21 'pinned_count=21 pages_migrated=1000000' \
		"$(failed pinned $((21 * 512)))"
	raises no_huge_page 'node1/compact' no_huge_count=21 no_huge_count=3 "$(failed no_huge $((21 * 512)))"
	raises thp_splits 'in mbind: 9 mappings.* 2M boundaries' split_count=9 '' 'thp_split trigger=mbind mappings=9'
	explain "$(job split_count=9)" 'thp_split trigger=munmap mappings=9' 'thp_split trigger=fault mappings=99'
	found ''
}

test_futile_balancing() {
	raises balancing_futile 'memory policy allows' \
		'hint_faults=1000 futile_count=950 futility=policy cost_ns=60ms' \
		'hint_faults=1000 futile_count=500 futility=policy cost_ns=60ms'
	raises balancing_futile 'tied to' 'hint_faults=1000 futile_count=950 futility=affinity cost_ns=60ms' \
		'hint_faults=1000 futile_count=950 futility=affinity cost_ns=40ms'
}

test_the_wait_for_a_cpu_is_no_cost() {
	raises balancing_costly '7.5%' 'hint_faults=99 stall_ns=2000ms cost_ns=750ms' \
		'hint_faults=99 stall_ns=2000ms cost_ns=400ms'
}

balanced() {
	faults hint_migrated 1000 20 | sed "1s/\$/ running_ns=$1 runqueue_ns=$((1048576000 - $1))/"
}

test_every_form_has_the_cost_and_its_causes() {
	explain "$(balanced 248576000)" "$(job 'fault_ns=9ms io_ns=9ms')" \
		'slow end_ns=1 seq=1 latency_ns=9ms kind=fault detail=major fault_kind=file mapping=file file=<b>\x1b comm=job tid=8 io_ns=9ms'
	holds out '.stall | [.total_ns, .cost_ns, .causes.runqueue_ns] == [1048576000, 248576000, 8e8]'
	holds out '[.processes[0], .cgroups[0], .slow_events[0] | .causes.io_ns] == [9e6, 9e6, 9e6]'
	exits 0 numacost report recorded
	equal 'Balancing cost 249ms, and threads waited 800ms more for a CPU meanwhile' "$(sed -n 3p out)"
	says out 'hint migrated 1.0s run queue 800ms, running 249ms'
	says out 'major fault \(file\) of job \(tid 8\) in the file <b>.x1b: I/O 9.0ms'
	exits 0 numacost report --html recorded
	says out 'run queue 800ms.* in the file &#60;b&#62;'
	mv recorded old
	explain "$(balanced 748576000)"
	exits 0 numacost diff old recorded
	says out 'balancing cost 249ms 749ms \+201% balancing stall 1.05s 1.05s \+0.0%'
}

test_what_cannot_be_told_is_null() {
	untold=(mmap_lock other_sleep)
	explain "$(faults minor 1 20 | sed '1s/$/ unknown_ns=1048576/')"
	holds out '.faults[0].causes | [.mmap_lock_ns, .other_sleep_ns, .io_ns, .unknown_ns] == [null, null, 0, 1048576]'
	exits '0|1' numacost report --json "$data/version-1.rec"
	holds out '[.stall.cost_ns, .stall.causes, .faults[0].causes, .processes[0].fault_ns, .fault_kinds,
		.throttling] | all(. == null)'
	exits '0|1' numacost report "$data/version-1.rec"
	says out 'CAUSES unavailable'
	never_says out 'Balancing cost'
}

test_a_guests_recording_adds_up() {
	exits 1 numacost report --json "$data/causes.rec"
	holds out 'found | contains(["thp_cow", "memory_high", "reclaim"])'
	adds_up
}

one_screen() {
	fits out
	at_most 60 "$(wc -l <out)" lines
	[[ $(tail -n 1 out) == *vmstat* ]]
}

test_brief_fits_one_screen_whatever_there_is_to_say() {
	local class all='fault_ns=2000ms hint_faults=999 futile_count=999 cost_ns=900ms throttle_ns=900ms'

	exits '0|1' numacost report --brief "$data/version-1.rec"
	one_screen
	says out 'FAULTS .* MOSTLY .* MiB MOVED .* PID COMMAND .* Slowest: '
	all+=' reclaim_ns=1500ms compaction_ns=1500ms io_ns=1500ms mmu_notifier_ns=1500ms cow_thp_count=99'
	all+=' page_lock_ns=1500ms other_sleep_ns=1500ms mmap_lock_ns=1500ms'
	explain "$(for pid in {4194000..4194020}; do job "$all pinned_count=99" "$pid"; done)" \
		"$(job 'hint_faults=999 cost_ns=900ms' 9)" \
		"$(for class in hint_{local,remote,migrated,failed} followup thp_alloc major minor; do
			faults "$class" 99999999 20 | sed '1s/$/ compaction_ns=5/' | tee base
			[[ $class != hint* ]] || sed s/size=base/size=large/ base
		done)" 'throttle count=1 total_ns=5' 'process_total stall_ns=1' "$(failed pinned 1064448)"
	exits 1 numacost report --brief recorded
	one_screen
	says out 'With --full: .*balancing_futile'
}

test_a_terminal_gets_the_brief_report() {
	local form

	for form in '' --brief --full; do
		script -qec "numacost report $form '$data/version-1.rec'" /dev/null | wc -l >"terminal$form" || true
		numacost report $form "$data/version-1.rec" | wc -l >"pipe$form" || true
	done
	equal "$(cat pipe--brief pipe--brief pipe--full pipe--full)" "$(cat terminal{,--brief,--full} pipe)"
	at_least 61 "$(<pipe)" lines
	refuses 'goes with no other' numacost report --brief --json "$data/version-1.rec"
}

run_tests
