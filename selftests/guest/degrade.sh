#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A symbol that cannot be resolved, and ftrace switched off.
# shellcheck source=selftests/harness/tap.sh
. "$(dirname "$0")/tap.sh"

measure() {
	later unload
	run_balanced 'workload balance 503 && workload move 211'
	mv out json
	exits '0|1' numacost show
}

test_without_the_route_hook() {
	load_without folio_migrate_flags migrate_page_states
	measure
	holds json '.migrations == null and .pingpong == null and agrees'
	holds json '.health.unavailable | any(.probe == "routes" and (.why | test("missing")))'
	holds json 'sum(.faults[] | select(.class == "hint_migrated") | .count) >= 503'
	holds json '.migration_calls | any(.reason == "syscall_or_cpuset" and .unplaced_pages == 211)'
	says out 'MiB MOVED unavailable: .* is missing'
}

test_without_the_hint_hook() {
	load_without mpol_misplaced
	measure
	holds json '.hints == null and .stall.hint_ns == null and .scanner.ptes > 0 and agrees'
	holds json '.migrations | any(.reason == "syscall_or_cpuset" and .pages == 211)'
	says out 'hint faults unavailable'
	says out 'hint local( -)+ unavailable'
}

test_without_the_scanner_hook() {
	load_without task_numa_work
	measure
	holds json '.scanner == null and sum(.hints[].count) >= 503 and agrees'
	says out 'scans unavailable'
}

test_faults_fall_back_to_perf() {
	load_without __perf_sw_event
	measure
	holds json '.health.probes | any(.name == "faults" and .state == "attached" and .hook == "perf")'
	holds json 'sum(.faults[] | select(.class == "hint_migrated") | .count) >= 503 and agrees'
}

test_with_ftrace_switched_off() {
	unload
	setting /proc/sys/kernel/ftrace_enabled 0
	load
	measure
	holds json '.health.unavailable | any(.probe == "hints" and (.why | test("ftrace_enabled=1")))'
	holds json 'sum(.faults[].count) > 503 and .scanner.count > 0 and agrees'
}

run_tests
