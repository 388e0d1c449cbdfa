#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A scope's counts against known ones, while others are busy too.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/scope.sh
. "$(dirname "$0")/scope.sh"

# Of a process and the children that it has waited for.
faults_of() {
	awk '{ print $10 + $11 + $12 + $13 }' "/proc/$1/stat"
}

# start_toucher KIB: $! has stopped. It will touch that much, fork and do so again, and stop.
start_toucher() {
	background bash -c 'kill -STOP $$; printf -v a "%*s" $0 ""; (printf -v b "%*s" $0 ""); kill -STOP $$' \
		$(($1 << 10))
	eventually is_stopped $!
}

test_two_cgroups_read_at_once_are_each_exact() {
	local web batch before

	make_cgroups web batch
	start_toucher 1009 && web=$!
	start_toucher 2003 && batch=$!
	poke "$cgroup/web/cgroup.procs" "$web"
	poke "$cgroup/batch/cgroup.procs" "$batch"
	before=("$(faults_of "$web")" "$(faults_of "$batch")")
	watch web --cgroup "$cgroup/web"
	watch batch --cgroup "$cgroup/batch"
	watch both --cgroup "$cgroup"
	watch machine
	kill -CONT "$web" "$batch"
	eventually is_stopped "$web"
	eventually is_stopped "$batch"
	end_watches
	holds web 'sum(.faults[].count) == $known and $known > 2 * 1009 * 1024 / .machine.page_size' --argjson known $(($(faults_of "$web") - before[0]))
	holds batch 'sum(.faults[].count) == $known' --argjson known $(($(faults_of "$batch") - before[1]))
	holds both 'def buckets: [.faults[].buckets[]] | group_by(.from_ns) | map([.[0].from_ns, sum(.[].count)]);
		buckets == ({faults: [$parts[].faults[]]} | buckets) and
		sum(.faults[].total_ns) == sum(.processes[] | select(.other | not).fault_ns)' --slurpfile parts <(cat web batch)
	holds machine '.scope == null and sum(.faults[].count) > sum($both[].faults[].count)' --slurpfile both both
	holds web '.scope == {cgroup: "/numacost-test/web"} and all(.processes[]; .other or .cgroup == "/numacost-test/web")'
}

test_a_scope_follows_threads_children_and_moves() {
	local arrives leaves

	make_cgroups web batch
	watch web --cgroup /numacost-test/web
	watch batch --cgroup /numacost-test/batch
	make_cgroups web/new
	inside web/new workload threaded 101
	inside batch workload move 211
	workload move 307
	background workload return 401 && arrives=$!
	background sh -c "$enter" "$cgroup/web" workload return 1009 && leaves=$!
	eventually is_stopped "$arrives"
	eventually is_stopped "$leaves"
	poke "$cgroup/web/cgroup.procs" "$arrives"
	poke "$cgroup/batch/cgroup.procs" "$leaves"
	kill -CONT "$arrives" "$leaves"
	wait "$arrives" "$leaves"
	end_watches
	holds web "$routes"' == [[0, 1, 101 + 1009], [1, 0, 401]]'
	holds batch "$routes"' == [[0, 1, 211], [1, 0, 1009]]'
	holds web '.health.vmstat[] | select(.name == "pgmigrate_success") |
		.verdict == "agrees" and .kernel == 101 + 211 + 307 + 2 * (401 + 1009)'
}

test_others_moves_of_its_pages_are_a_scopes_too() {
	local mover first second

	quiet_machine
	background workload move_others 1009 stop && mover=$!
	eventually is_stopped "$mover"
	first=$(pgrep -P "$mover" first) second=$(pgrep -P "$mover" second)
	watch first -p "$first"
	watch second -p "$second"
	watch mover -p "$mover"
	kill -CONT "$mover"
	wait "$mover"
	end_watches
	holds first "$routes"' == [[0, 1, 1009]] and .migration_calls[0].others_pages == 1009 and
		[.movers[] | [.pid, .owner_comm, .pages]] == [['"$mover"', "first", 1009]] and
		.movers[0].total_ns > 0 and .migrations[0].total_ns > 0'
	holds second "$routes"' == [[0, 1, 2018]] and [.movers[].owner_comm] == ["second"]'
	holds mover "$routes"' == [[0, 1, 3027]] and .migration_calls[0].others_pages == 0 and (.movers | length) == 2'
}

test_balancing_is_counted_for_the_scope_alone() {
	make_cgroups web batch
	watch web --cgroup /numacost-test/web
	watch batch --cgroup /numacost-test/batch
	watch machine
	fast_scans
	inside web workload balance 503
	inside batch numactl --localalloc workload move 211
	poke "$balancing" 0
	end_watches
	holds web '($machine[0].cgroups[] | select(.cgroup == "/numacost-test/web")) as $paid |
		$paid.pages_migrated >= 503 and sum(.migrations[].pages) == $paid.pages_migrated and
		sum(.hints[].count) == $paid.hint_faults and .stall.total_ns == $paid.stall_ns and
		.scanner.total_ns == $paid.scan_ns and .scanner.ptes >= 503' --slurpfile machine machine
	holds batch 'sum(.migrations[] | select(.reason != "numa_misplaced").pages) == 211 and
		sum(.hints[].count) == sum($machine[0].cgroups[] | select(.cgroup == "/numacost-test/batch").hint_faults)' \
		--slurpfile machine machine
}

run_tests
