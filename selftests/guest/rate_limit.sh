#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The balancer's rate limit, of kernels before 4.19. An emulator reaches it only with --icount.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

trace=/sys/kernel/tracing/instances/numacost
event=events/migrate/mm_numa_migrate_ratelimit

# pull COUNT: that many huge pages; $refused is what the kernel's tracepoint says.
pull() {
	[[ -d /sys/kernel/tracing/$event ]] || lacks 'a rate limit'
	[[ -d $thp ]] || lacks THP
	setting $thp/enabled madvise
	mkdir $trace
	later rmdir $trace
	poke $trace/$event/enable 1
	run_balanced "workload balance $1 huge"
	refused=$(awk -F nr_pages= '{ sum += $2 } END { print sum + 0 }' $trace/trace)
	echo "# $refused pages refused"
	holds out 'agrees and sum(.stayed[].limited_pages) == $refused' --argjson refused "$refused"
}

test_refused_pages_equal_the_tracepoint() {
	pull 211
	at_least 1 "$refused" 'pages refused'
	holds out 'any(.findings[]; .id == "rate_limit" and (.text | contains("to node 1")))'
	holds out 'all(.stayed[] | select(.limited_pages > 0); .stage == "refused")'
}

test_control_few_pages_pass() {
	pull 7
	equal 0 "$refused"
	holds out 'found | index("rate_limit") | not'
}

run_tests
