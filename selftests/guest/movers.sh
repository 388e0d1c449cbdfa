#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Who moved whose pages, and who waited for it.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

test_a_mover_has_a_row_for_each_owner() {
	quiet_machine
	stage workload move_others 1009
	shows '([.movers[] | [.pid, .comm, .owner_pid, .owner_comm, .pages]] ==
		[[$own.pid, "workload", $own.second, "second", 2018], [$own.pid, "workload", $own.first, "first", 1009]])
		and (sum(.movers[].total_ns) - sum(.migration_costs[].total_ns) | fabs < 10)'
}

test_the_balancers_mover_is_the_owner() {
	quiet_machine
	run_balanced 'workload balance 503'
	holds out '(.movers | all(.pages == 0 or (.pid == .owner_pid and .reason == "numa_misplaced"))) and
		any(.movers[]; .comm == "workload" and .pages >= 503) and
		sum(.movers[].pages) == sum(.migrations[].pages) and .balancing_price_ns > .migration_costs[0].page_ns'
}

test_a_wait_is_laid_to_the_mover() {
	quiet_machine
	stage workload waits 3
	holds out '[.movers[] | [.comm, .owner_comm, .wait_count]] == [["workload", "workload", 3]] and
		.movers[0].wait_ns == sum(.faults[] | select(.class == "migration_wait").total_ns)'
}

# start_owner: $owner has stopped, with 2003 pages on node 1.
start_owner() {
	background workload return 2003
	owner=$!
	eventually is_stopped "$owner"
}

test_migratepages_is_named_with_the_process_that_it_moves() {
	local owner

	quiet_machine
	start_owner
	exits '0|1' numacost run -- migratepages "$owner" 1 0
	says out "MOVED BY WHOSE .* migratepages [0-9]+ workload $owner ([89]\\.|7\\.[89]|[1-9][0-9])"
}

# moved_by_writing TEXT FILE: of $cpuset. Before 5.15, that moves no page under cgroup v2.
moved_by_writing() {
	stage sh -c 'echo "{\"pid\": $$}" >own && echo "$0" >"$1"' "$1" "$cpuset/$2"
	if [[ $(uname -r) == @(4|5.[0-9]|5.1[0-4]).* ]]; then
		holds out '.movers == [] and .migrations == []'
		return
	fi
	# A bystander's wait for a library's page can have a row without pages, and without a mover.
	shows "(.movers | all(.pages == 0 or (.pid == \$own.pid and .comm == \"sh\" and .reason == \"cpuset\"))) and
		any(.movers[]; .owner_pid == $owner and .pages >= 2003) and
		sum(.movers[].pages) == sum(.migrations[].pages)"
}

test_a_write_to_a_cpuset_is_the_writers_move() {
	local owner

	quiet_machine
	make_cpuset
	start_owner
	moved_by_writing "$owner" cgroup.procs
	moved_by_writing 1 cpuset.mems
	# The control: compaction after that write is nobody else's.
	stage workload compact
	holds out '.movers | length > 0 and all(.comm != "sh" and .reason != "cpuset")'
}

run_tests
