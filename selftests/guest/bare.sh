#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A kernel without ftrace, tracepoints, kprobes, THP and balancing.
# shellcheck source=selftests/harness/tap.sh
. "$(dirname "$0")/tap.sh"

test_faults_are_timed_and_the_rest_is_explained() {
	exits 0 numacost run --json -- workload move 1009
	holds out 'sum(.faults[].count) >= 1009 and .health.lost == 0'
	holds out '[.migrations, .hints, .scanner, .pingpong, .stall, .fault_kinds, .faults[].causes] | all(. == null)'
	holds out '[.health.unavailable[].why] | any(test("CONFIG_TRACEPOINTS")) and
		any(test("CONFIG_DYNAMIC_FTRACE")) and any(test("CONFIG_NUMA_BALANCING")) and
		any(test("CONFIG_TRANSPARENT_HUGEPAGE"))'
	exits 1 numacost check
	says out 'in part; it lacks CONFIG_TRACEPOINTS CONFIG_KRETPROBES, and its ftrace passes no arguments'
}

run_tests
