#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A scope that is cut from a recording of the machine, its worst moments, and its slowest events.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"

top=$(realpath "$(dirname "$0")/../..")

# /web waits for a mover in /ops, and /batch for storage. Only one slow event names its cgroup.
neighbours() {
	explaining
	sed -E 's/([0-9])ms\b/\1000000/g' <<-END
		window ns=10000ms
		clock now_ns=10000ms
		probe name=owners state=attached
		cgroup id=2 path=/web/api
		cgroup id=3 path=/batch
		cgroup id=4 path=/ops
		cgroup id=5 path=/web/idle
		$(faults migration_wait 100 23)
		$(faults major 1000 23)
		$(moves 0 1 syscall_or_cpuset 4000 400ms)
		calls reason=syscall_or_cpuset count=40
		vmstat name=pgmigrate_success events=4000
		process id=1 pid=20 comm=api cgroup_id=2 fault_ns=800ms wait_ns=800ms page_lock_ns=800ms
		process id=2 pid=30 comm=job cgroup_id=3 fault_ns=8000ms io_ns=8000ms
		process id=3 pid=40 comm=mover cgroup_id=4 migrate_ns=400ms pages_migrated=4000 called_ns=400ms called_pages=4000
		evicted set=0 cgroup_id=2 fault_ns=30ms running_ns=30ms
		process_total fault_ns=8830ms wait_ns=800ms migrate_ns=400ms pages_migrated=4000
		mover id=4 pid=40 comm=mover reason=syscall_or_cpuset count=40 pages=4000 total_ns=400ms
		owner id=5 pid=40 comm=mover owner_pid=20 owner_comm=api pages=1000 wait_count=100 wait_ns=800ms
		owner id=6 pid=40 comm=mover owner_pid=30 owner_comm=job pages=2500
		owner id=7 pid=40 comm=mover owner_pid=50 owner_comm=idle cgroup_id=5 pages=500
		slow_total count=3
		slow end_ns=1000ms seq=1 latency_ns=90ms kind=fault detail=major pid=30 tid=30 comm=job
		slow end_ns=2000ms seq=2 latency_ns=8ms kind=fault detail=migration_wait pid=20 tid=21 comm=api
		slow end_ns=3000ms seq=3 latency_ns=9ms kind=fault detail=minor pid=60 tid=60 comm=gone cgroup_id=2
	END
}

test_a_cgroup_gets_its_own_costs_events_and_findings() {
	neighbours | recording >recorded
	exits 1 numacost report --json recorded
	holds out '.scope == null and found == ["io", "migration_waits"] and (.slow_events | length) == 3'
	exits 1 numacost report --json --cgroup web/ recorded
	holds out '.scope == {cgroup: "/web"} and .health.scope_derived and .stall.wait_ns == 800e6'
	holds out '[.processes[] | [.comm, .fault_ns]] == [["api", 800e6], ["other", 30e6]]'
	holds out '[.slow_events[].comm] == ["api", "gone"] and .slow_event_count == 2'
	holds out '[.movers[] | [.comm, .owner_comm, .pages, .total_ns]] ==
		[["mover", "api", 1000, 100e6], ["mover", "idle", 500, 50e6]]'
	holds out 'found == ["migration_waits"] and (.findings[0].text | test("api .* for mover "))'
	holds out '[.faults, .migrations, .hints, .scanner, .untimed, .stall.hint_ns] | all(. == null)'
	holds out 'any(.health.vmstat[]; [.module, .kernel] == [4000, 4000])'
	exits 1 numacost report --cgroup /web recorded
	says out 'cgroup /web .*All faults took 830ms: page lock 800ms.*counted only for the whole machine'
	says out '/proc/vmstat \(whole machine\)'
	never_says out 'job|MiB MOVED|P99'
	fits out
}

test_a_process_gets_its_own() {
	neighbours | recording >recorded
	exits 1 numacost report --json -p 30 recorded
	holds out '.scope == {pid: 30} and found == ["io"] and [.slow_events[].comm] == ["job"]'
	holds out '[.movers[].pages] == [2500] and .findings[0].pid == 30'
	exits 0 numacost report --json -p 40 recorded
	holds out '[.movers[].pages] == [1000, 2500, 500]'
	exits 1 numacost report --html -p 30 recorded
	says out 'pid 30 \(job\)'
	never_says out 'api|Histograms'
	exits 1 numacost report --json -p 20 recorded
	holds out '.scope == {pid: 20, unattributed_ns: 30e6}'
	refuses 'recorded has no process 31' numacost report -p 31 recorded
	refuses 'recorded has no cgroup /we;' numacost report --cgroup /we recorded
}

test_a_recorded_scope_and_a_chosen_one_both_apply() {
	{ neighbours && echo 'scope pid=20 comm=api'; } | sed 's/^vmstat .*/& counted=4000/' | recording >recorded
	exits 1 numacost report --json --cgroup /web recorded
	holds out '(.scope | [.pid, .cgroup]) == [20, "/web"] and .health.scope_derived'
	holds out 'any(.health.vmstat[]; [.module, .kernel] == [4000, 4000])'
}

test_a_recording_of_a_scope_is_cut_only_to_a_narrower_one() {
	{ neighbours && echo 'scope cgroup=/web'; } | sed 's/^vmstat .*/& counted=4000/' | recording >recorded
	exits 1 numacost report --json --cgroup / recorded
	holds out '.scope == {cgroup: "/web"} and .faults != null and (.health.scope_derived | not)'
	exits 0 numacost report --json --cgroup /web/idle recorded
	holds out '.scope == {cgroup: "/web/idle"} and .faults == null'
	holds out 'any(.health.vmstat[]; [.module, .kernel] == [4000, 4000])'
}

test_a_recording_of_a_scope_lacks_those_that_it_only_names() {
	{ neighbours && echo 'scope cgroup=/web'; } | grep -Ev '^(process|slow) .*pid=[34]0' | recording >recorded
	refuses 'has no cgroup /batch' numacost report --cgroup /batch recorded
	refuses 'has no process 30' numacost report -p 30 recorded
}

test_diff_says_that_the_scopes_differ() {
	neighbours | recording >machine
	{ neighbours && echo 'scope cgroup=/web'; } | recording >web
	exits '0|1' numacost diff machine web
	says out 'scope: was the whole machine, is cgroup /web'
}

test_a_scopes_finding_names_neither_a_strangers_wait_nor_the_machines_reason() {
	{
		neighbours
		moves 0 0 compaction 90000 9000000000
		echo 'calls reason=compaction count=9'
		echo 'process id=9 pid=41 comm=helper cgroup_id=4 fault_ns=300000000 wait_ns=300000000'
	} | recording >recorded
	exits 1 numacost report --cgroup /web recorded
	never_says out compaction
	exits 1 numacost report --json --cgroup /ops recorded
	holds out '[.findings[].text | test("helper .pid 41. waited 300ms"), test("api")] == [true, false]'
}

test_what_a_scope_cannot_tell_is_not_zero() {
	{ neighbours && printf '%s\n' 'probe name=fault_signal state=attached' 'open_total count=40'; } |
		recording >recorded
	exits 1 numacost report --cgroup /web recorded
	says out '40 faults of unknown threads are still open'
	first_cpus=0-3 judge 'scope cgroup=/web' 'tiering told=1' 'tier id=1 nodes=0' 'tier id=2 nodes=1' \
		"$(moves 0 1 demotion 4000)" 'calls reason=demotion others_pages=4000'
	sed -i '/^node id=1/s/cpus=2-3/cpus=/' recorded
	exits '0|1' numacost report --json recorded
	holds out '.tier_moves | .demoted_pages == 4000 and .kswapd_pages == null'
}

# an_hour SPIKE-NS: a neighbour loses up to 8 s a second, in bursts, and a crowd of its jobs more.
# /web loses a millisecond, and that much more to reclaim in the second to 03:12:41.
an_hour() {
	explaining
	printf '%s\n' 'cgroup id=2 path=/web' 'cgroup id=3 path=/batch'
	awk -v spike="$1" -v dated="${dated-1}" 'BEGIN {
		for (second = 1; second <= 3600; second++) {
			print "window ns=1000000000\nclock now_ns=" second "000000000"
			if (dated)
				printf "date unix_ns=%.0f000000000 utc_offset_s=3600\n", 1798855200 + second
			noise = sprintf("%.0f", 2e9 * rand() + (rand() < 0.1) * 6e9)
			print "process id=1 pid=30 comm=job cgroup_id=3 fault_ns=" noise " io_ns=" noise
			if (spike && second % 100 == 0)
				print "process id=" second " pid=" second " comm=task" second " cgroup_id=3 fault_ns=900000000"
			lost = second == 761 ? spike : 0
			print "process id=2 pid=20 comm=api cgroup_id=2 fault_ns=" 1e6 + lost " reclaim_ns=" lost
			print "slow_total count=" 2 + !!lost
			for (i = 0; i < 2 + !!lost; i++)
				print "slow end_ns=" second - 1 "500000000 seq=" 3 * second + i " kind=fault detail=major " \
					(i < 2 ? "pid=30 comm=job latency_ns=" 5e8 + second : "pid=20 comm=api latency_ns=" lost)
			print ""
		}
	}'
}

test_a_short_spike_is_found_beside_a_noisy_neighbour() {
	local flags

	an_hour 200000000 | recording >hour
	exits '0|1' numacost report --brief hour
	says out '03:12:40.0, for 1.0s: api \(pid 20\) in /web lost 201ms, mostly in page faults: reclaim'
	read -ra flags < <(grep -A2 'api (pid 20)' out | grep -e --from)
	equal '--from 2027-01-02T03:12:40 --to 2027-01-02T03:12:41' "${flags[*]}"
	exits '0|1' numacost report --json "${flags[@]}" --cgroup /web hour
	holds out '.samples == 1 and .processes[0].fault_ns == 201e6 and .moments == []'
	exits '0|1' numacost report --json --cgroup /web hour
	holds out '[.moments[] | [.comm, .cause, .lost_ns]] == [["api", "reclaim", 201e6]] and
		[.slow_events[].latency_ns] == [200e6]'
}

# The crowd's jobs are equally bad.
test_equal_moments_are_chosen_alike_each_time() {
	an_hour 200000000 | recording >hour
	for _ in {1..5}; do
		exits '0|1' numacost report --json hour
		jq -c '[.moments[].comm]' out
	done | sort -u >chosen
	says chosen task
	equal 1 "$(wc -l <chosen)"
}

test_slow_events_follow_a_change_of_the_clock() {
	an_hour 200000000 | awk '/^date/ && ++seen > 700 { sub(/=3600/, "=7200") } 1' | recording >hour
	exits '0|1' numacost report --slow 1 --cgroup /web hour
	says out '04:12:40.500 200ms'
}

test_without_dates_a_moment_has_offsets() {
	dated='' an_hour 200000000 | recording >hour
	exits '0|1' numacost report --json --cgroup /web hour
	holds out '[.moments[] | .from, .to] == ["760.000", "761.000"]'
}

test_control_what_is_usual_is_no_moment() {
	an_hour 0 | recording >hour
	exits '0|1' numacost report --json --cgroup /web hour
	holds out '.moments == []'
}

test_a_finding_that_names_no_mover_ends_with_its_sentence() {
	exits 1 numacost report --json --cgroup /web --from 03:12:34 --to 03:12:51 "$top/selftests/host/data/flight"
	holds out '(found | index("migration_waits")) and all(.findings[]; .text | endswith("."))'
}

# Each line that the manual quotes after a command is one that the command prints.
test_the_manuals_walk_is_true() {
	local line command count=0

	while read -r line; do
		if [[ $line == '$ numacost '* ]]; then
			read -ra command <<<"${line#? }"
			exits '0|1' "${command[@]::${#command[@]}-1}" --brief "$top/selftests/host/data/flight"
		elif [[ $line ]]; then
			grep -qF -- "$line" out || fail "no '$line' in: $(<out)"
			count=$((count + 1))
		fi
	done < <(sed -n '/^```text/,/^```$/{/^```/!p}' "$top/docs/scopes.md")
	at_least 10 $count lines
}

test_slow_lists_that_many_events_slowest_first() {
	an_hour 200000000 | recording >hour
	exits '0|1' numacost report --slow 3000 hour
	grep ', a major fault of ' out >events
	equal 3000 "$(wc -l <events)"
	equal '03:59:59.500 03:35:00.500' "$(sed -n '1p; $p' events | cut -d ' ' -f 1 | paste -s -d ' ')"
	never_says out 'no room'
	exits '0|1' numacost report --slow 5 --cgroup /web hour
	says out '03:12:40.500 200ms, a major fault of api .* the 1 slowest'
	sed -i 's/^slow_total count=3/&0/' hour
	exits '0|1' numacost report --slow 5 --cgroup /web hour
	says out 'At least 1 events .* no room for 27 events of any scope'
	refuses 'at most 40000' numacost report --slow 40001 hour
}

run_tests
