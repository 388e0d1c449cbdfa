#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The kprobes back end: how it is chosen, and that nothing goes missing unsaid.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

tracing=/sys/kernel/tracing
switch=/sys/kernel/debug/kprobes/enabled

sources() {
	grep -o 'state=attached hook=[a-z]*' $debugfs/health | sort -u | cut -d= -f3 | xargs
}

test_the_report_says_that_they_cost_more() {
	quiet_machine
	load hooks=kprobes
	equal kprobes "$(<$params/hooks)"
	[[ $(sources) == 'kprobe '* ]] || fail "attached through: $(sources)"
	exits 0 numacost run --json -- workload move 503
	holds out '.health.kprobes and sum(.migrations[].pages) == 503 and agrees'
	exits 0 numacost run -- true
	says out 'kprobes, which cost more'
}

test_control_ftrace_is_preferred() {
	load hooks=auto
	if ! has_option 'DYNAMIC_FTRACE_WITH_(REGS|ARGS)'; then
		equal kprobes "$(<$params/hooks)"
		exits 1 load hooks=ftrace
		dmesg | tail -n 1 >said
		says said 'hooks: the kernel lacks CONFIG_DYNAMIC_FTRACE'
		return
	fi
	equal ftrace "$(<$params/hooks)"
	[[ " $(sources) " != *' kprobe '* ]] || fail "attached through: $(sources)"
	exits 0 numacost run -- true
	never_says out kprobes
}

test_an_unknown_back_end_is_refused() {
	exits 1 load hooks=fprobe
	dmesg | tail -n 3 >said
	says said 'hooks takes auto, ftrace or kprobes'
}

why_not() {
	exits '0|1' numacost show --json
	jq -r --arg probe "$1" '.health.unavailable[] | select(.probe == $probe).why' out
}

test_kprobes_that_are_switched_off_read_unavailable() {
	load hooks=kprobes
	equal '' "$(why_not routes)"
	setting $switch 0
	why_not routes >why
	says why "kprobes are off; try: echo 1 >$switch"
	poke $switch 1
	equal '' "$(why_not routes)"
}

# To the module, a hook that was off for a while looks like one that is inlined.
test_a_hook_that_vmstat_contradicts_reads_unavailable() {
	quiet_machine
	load hooks=kprobes
	setting $switch 0
	workload move 503
	poke $switch 1
	why_not routes >why
	says why 'never fired; it may be inlined'
	holds out '.migrations == null'
	workload move 101
	equal '' "$(why_not routes)"
}

# The module is made to hook a function that perf's kprobe calls, in each of its hits.
test_a_hit_inside_another_kprobe_is_counted_as_lost() {
	# Before 5.3 such a hit can hang arm64, whichever tools the kprobes belong to. RHEL 8 has the fix.
	[[ $(uname -rm) != @(4.1[!8]|4.20|5.[012]).*aarch64 ]] || lacks 'kprobes that can nest'
	LC_ALL=C sed 's/migration_entry_wait_huge\x00/perf_tp_event            \x00/' "$NUMACOST_KO" >nested.ko
	NUMACOST_KO=nested.ko load hooks=kprobes
	later unload
	equal 0 "$(field health kind=kprobe_missed count)"
	echo 'p:numacost_test/nested vfs_mkdir' >>$tracing/kprobe_events
	later eval "echo -:numacost_test/nested >>$tracing/kprobe_events"
	perf stat -x, -o hits -e numacost_test:nested mkdir {1..13}
	equal 13 "$(awk -F, '/nested/ { print $1 }' hits)"
	equal 13 "$(field health kind=kprobe_missed count)"
	exits '0|1' numacost show --full
	says out 'Lost: 13 of the kind kprobe_missed'
}

run_tests
