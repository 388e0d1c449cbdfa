#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The module's tracepoints, through the tools that people use on them.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

tracing=/sys/kernel/tracing

# counted EVENT: by the last "perf stat -x, -o counts".
counted() {
	awk -F, -v event="numacost:$1" '$3 == event { print $1 }' counts
}

# With the balancer's moves through GUP, whose hint faults are not timed.
test_perf_stat_counts_what_vmstat_does() {
	local hints scans calls

	fast_scans
	poke "$balancing" 0
	no_proactive_compaction
	hints=$(vmstat numa_hint_faults)
	scans=$(field scanner ^scanner count)
	calls=$(field migrations ^calls count)
	numactl --localalloc perf stat -a -x, -o counts -e 'numacost:*' -- sh -c \
		"echo 1 >$balancing && workload gup 211 && workload hinted && echo 0 >$balancing"
	at_least 1009 "$(counted numa_hint_fault)" 'hint faults'
	equal $(($(vmstat numa_hint_faults) - hints)) "$(counted numa_hint_fault)"
	equal $(($(field scanner ^scanner count) - scans)) "$(counted scan)"
	equal $(($(field migrations ^calls count) - calls)) "$(counted migration)"
}

test_every_fault_is_traced() {
	quiet_machine
	perf stat -x, -o counts -e numacost:fault,minor-faults,major-faults -- workload steady 1
	at_least 1009 "$(counted fault)" faults
	equal "$(awk -F, '$3 ~ /-faults/ { sum += $1 } END { print sum }' counts)" "$(counted fault)"
}

test_histogram_trigger() {
	local event=$tracing/events/numacost/migration trigger='hist:keys=detail,src,dst:vals=pages'

	[[ -e $event/hist ]] || lacks 'histogram triggers'
	quiet_machine
	poke $event/trigger $trigger
	later poke $event/trigger "!$trigger"
	workload move 211
	says $event/hist 'detail: syscall_or_cpuset *, src: 0, dst: 1 } hitcount: [0-9]+ pages: 211'
}

test_ftrace_prints_the_causes() {
	local trace=$tracing/instances/numacost

	mkdir $trace
	later rmdir $trace
	poke $trace/events/numacost/fault/filter 'other_sleep_ns >= 50000000'
	poke $trace/events/numacost/fault/enable 1
	later poke $trace/events/numacost/fault/enable 0
	workload hold 3 50 >/dev/null
	equal 3 "$(grep -c 'kind=userfault mapping=anonymous address=0x.* other_sleep_ns=' $trace/trace)"
}

test_bpftrace() {
	quiet_machine
	exits 0 bpftrace -e 'tracepoint:numacost:migration { @pages[args.src, args.dst] = sum(args.pages); }' \
		-c "$(command -v workload) move 211"
	says out '@pages\[0, 1\]: 211'
}

# The manual's commands, on a fault whose line is known.
test_perf_shows_the_line_that_faulted() {
	perf record -a -g -e numacost:fault --filter 'other_sleep_ns > 50000000' -- workload hold 7 100
	perf report --stdio --no-children -g none >shares
	says shares '100.00% .*\[\.\] touch_one'
	never_says shares nc_trace_add
	perf script -F ip,sym,dso,srcline >stacks
	equal 7 "$(grep -A1 ' touch_one ' stacks | grep -c 'held.c:[0-9]')"
}

run_tests
