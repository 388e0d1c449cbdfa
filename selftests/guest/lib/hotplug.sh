# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests that take CPUs offline. It needs tap.sh.

# stop_fair_server CPU: for this test. 6.12 can warn "dl_rq->running_bw > old" if that
# deadline server is active as its CPU goes offline, with or without the module.
stop_fair_server() {
	local runtime=/sys/kernel/debug/sched/fair_server/cpu$1/runtime

	[[ -e $runtime ]] || return 0
	later poke "$runtime" "$(<"$runtime")"
	# The kernel stops the server first only if the CPU has a task to serve.
	taskset -c "$1" sh -c "echo 0 >$runtime"
}
