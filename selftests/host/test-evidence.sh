#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every renderer keeps to the rule of evidence, and a report agrees with itself.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"

# seconds COUNT AWK-STATEMENTS: samples, in which those set local, remote and moved from t.
seconds() {
	awk -v count="$1" 'BEGIN {
		for (t = 0; t < count; t++) {
			'"$2"'
			print "window ns=1000000000"
			print "hint cpu_node=0 memory_node=0 count=" local + 0
			print "hint cpu_node=0 memory_node=1 count=" remote + 0
			print "migration src=1 dst=0 reason=numa_misplaced pages=" moved + 0 "\n"
		}
	}' | recording >recorded
	exits 0 numacost report recorded
}

test_trends() {
	seconds 19 'local = t > 9; remote = moved = !local'
	says out ' 9 of 19 hint faults were local '
	never_says out '%|died down|still moving'
	exits 0 numacost report --html recorded
	never_says out '<circle'
	seconds 40 'remote = 50; moved = 50 + (t == 3) * 1536'
	says out ' 0% of 2000 hint faults were local; pages were still moving'
	seconds 40 'remote = moved = (t < 6) * 200; local = 200 - remote'
	says out 'went from 0% to 100%; moves died down after \+6.0s'
	# One burst may be followed by another.
	seconds 40 'remote = moved = (t == 20) * 200'
	says out 'the balancer moved no page after \+21.0s'
	exits 0 numacost report --json recorded
	holds out '.settled_ns == null'
}

# sample NAME LINE...
sample() {
	printf '%s\n' 'window ns=1000000000' "${@:2}" | recording >"$1"
}

test_percentiles() {
	sample few "$(faults followup 5 12)" "$(faults major 50 12)" "$(faults minor 500 12)"
	exits 0 numacost report few
	says out 'follow-up 5 - - 4.4us .* major 50 4.4us - 4.4us .* minor 500 4.4us 4.4us 4.4us'
	exits 0 numacost report --html few
	says out 'follow-up \(5\).*major \(50; p50 4.4us\).*minor \(500; p50 4.4us, p99 4.4us\)'
	exits 0 numacost report --json few
	holds out '[.faults[] | [.count, .p50_sure, .p99_sure]] ==
		[[5, false, false], [50, true, false], [500, true, true]]'
}

# moved REASON CALLS [FOLIOS LOG2-NS]...: from node 0 to 1, without the pair's line.
moved() {
	local reason=$1 calls=$2 folios=0

	echo "calls reason=$reason count=$calls"
	shift 2
	for ((; $#; )); do
		folios=$((folios + $1))
		faults - "$1" "$2" | tail -n 1
		shift 2
	done >"$reason"
	moves 0 1 "$reason" $folios 900000000
	echo "latency reason=$reason size=base count=$folios total_ns=900000000"
	cat "$reason"
}

# sure FOLIOS LINES BUCKETS FLAGS: of the pair, and of the last reason.
sure() {
	sample moves "$2" "pair src=0 dst=1 count=$1 total_ns=900000000" "$3"
	exits 0 numacost report --json moves
	holds out "[.node_pairs[0], .migration_latency[-1] | [.p50_sure, .p99_sure, .max_sure]] == [$4, $4]"
}

test_the_mean_of_a_few_calls_is_no_percentile() {
	local call=syscall_or_cpuset

	sure 8000 "$(moved $call 2 4000 16 4000 17)" "$(<$call)" '[false, false, false]'
	exits 0 numacost report moves
	says out '0->1 31.2 8000 - - 900ms .* base folios \(8000 in 900ms\) They moved in batches'
	exits 0 numacost report --html moves
	says out 'base folios \(8000, each at the mean time of its call\)'
	# Many small calls do not make up for one that moved most.
	sure 8200 "$(moved $call 201 200 15 8000 17)" "$(<$call)" '[false, false, false]'
	sure 8200 "$(moved numa_misplaced 200 200 14; moved $call 2 4000 16 4000 17)" \
		"$(cat numa_misplaced $call)" '[false, false, false]'
	sure 9000 "$(moved $call 50 3000 15 3000 16 3000 17)" "$(<$call)" '[true, false, false]'
	sure 200 "$(moved $call 200 200 16)" "$(<$call)" '[true, true, true]'
	sure 200 "$(moved numa_misplaced 199 200 16)" "$(<numa_misplaced)" '[true, true, true]'
}

# leads REGEX LINE...: beside 100 ms of balancing, the headline of every form says that.
leads() {
	local form

	sample costs "$(explaining)" 'scanner total_ns=100000000' "${@:2}"
	for form in --brief --full --html; do
		exits '0|1' numacost report $form costs
		says out "THP always; 1.0 s $1"
	done
}

test_the_largest_cost_leads() {
	leads 'Balancing cost 100ms' "$(faults minor 50 20)" "$(faults migration_wait 50 20)"
	leads 'Balancing cost 624ms' "$(faults hint_remote 500 20)" "$(faults minor 500 20)"
	leads 'Page faults cost 524ms' "$(faults minor 500 20)"
	leads 'Threads waited 524ms for pages under migration Balancing' \
		"$(faults migration_wait 500 20)" "$(faults minor 50 20)"
	leads 'Throttling above memory.high took 300ms' 'throttle count=1 total_ns=300000000'
	leads 'Migrations outside balancing took 200ms, all for compaction' \
		'calls reason=compaction count=1 futile_ns=50000000' "$(moves 0 0 compaction 9 150000000)"
	# The wait for a CPU is no cost of the faults.
	leads 'Balancing cost 100ms' "$(faults minor 500 20 | sed '1s/$/ runqueue_ns=500000000/')"
}

test_no_more_goes_back_than_moved() {
	# The moves that these undo came before the window.
	sample back "$(moves 0 1 syscall_or_cpuset 2560)" 'pair src=0 dst=1 pingpong_pages=2700' \
		'pair src=1 dst=0 pingpong_pages=300' 'pingpong sampled_moves=1'
	exits 1 numacost report back
	says out 'Ping-pong: 10.0 MiB went back.* 10.0 MiB of the 10.0 MiB'
}

test_pages_on_no_route_are_explained_beside_the_reasons() {
	sample split 'calls reason=numa_misplaced count=9 unplaced_pages=512' "$(moves 0 1 numa_misplaced 2560)"
	exits 0 numacost report split
	says out 'from 0 - 10.0 .*numa_misplaced 12.0 3072 [0-9 ]+ On no route, and so not in the matrix: 512 pages \(2.0 MiB\)'
	sample whole 'calls reason=numa_misplaced count=9' "$(moves 0 1 numa_misplaced 2560)"
	exits 0 numacost report whole
	never_says out 'no route'
}

test_a_process_has_a_flow_only_if_most_of_its_pages_took_it() {
	sample flows "$(moves 0 1 numa_misplaced 2560)" "$(moves 1 0 numa_misplaced 7)" \
		'process id=1 pid=1 comm=a stall_ns=3 pages_migrated=1024 flow_src=0 flow_dst=1' \
		'process id=2 pid=2 comm=b stall_ns=2 pages_migrated=512 flow_src=1 flow_dst=0' \
		'process id=3 pid=3 comm=c stall_ns=1 pages_migrated=256 flow_src=0 flow_dst=1 flow_unsure=1'
	exits 0 numacost report flows
	says out ' 4.0 0->1 2 b [^>]* 2.0 3 c [^>]* 1.0 No findings'
}

# edges FIRST MIDDLE LAST: vmstat moved so much while each sample was read, and is 100 ahead.
edges() {
	local moving

	for moving; do
		printf '%s\n' 'window ns=1' "vmstat name=numa_pte_updates events=$((moving == $2 ? 100 : 0)) moving=$moving" ''
	done | recording >recorded
	exits 0 numacost report recorded
}

test_both_ends_of_a_run_are_unsure_and_its_middle_is_not() {
	edges 60 1 61
	says out 'In step with /proc/vmstat'
	edges 5 900 6
	says out 'DIFFERS from /proc/vmstat: PTEs 0/100'
}

test_a_lost_race_for_a_huge_page_is_no_alarm() {
	sample raced "$(faults thp_alloc 12 20)" 'vmstat name=thp_fault_alloc events=10'
	exits 0 numacost report raced
	says out 'vmstat has 2 fewer THP faults; it leaves out those that lose a race.*In step with'
	sample missed "$(faults thp_alloc 10 20)" 'vmstat name=thp_fault_alloc events=12'
	exits 0 numacost report missed
	says out 'DIFFERS from /proc/vmstat: THP faults 10/12'
}

test_a_changed_setting_is_noted() {
	printf '%s\n' 'window ns=1' '' 'window ns=1' 'machine page_size=4096 balancing=1 thp=never' |
		recording >changed
	exits 0 numacost report changed
	says out 'THP never.*Note: balancing, reclaim or THP was set differently'
	exits 0 numacost report --to 0.000000001 changed
	never_says out 'set differently'
}

run_tests
