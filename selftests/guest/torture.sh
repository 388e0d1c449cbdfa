#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Everything at once, for $TORTURE_SECONDS, in an order that $SEED decides. For guests.
# shellcheck source=selftests/harness/tap.sh
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/hotplug.sh
. "$(dirname "$0")/hotplug.sh"

seconds=${TORTURE_SECONDS:-60} seed=${SEED:-1}
tracing=/sys/kernel/tracing

# pick WORD...: sets $picked. A subshell would draw from an unseeded $RANDOM.
pick() {
	shift $((RANDOM % $#))
	picked=$1
}

# repeat SEED PAUSE COMMAND...: until the lock on ./running is released, which also ends
# the pause. A job may fail, as the module and CPUs vanish under it.
repeat() {
	RANDOM=$((seed + $1))
	trap - ERR EXIT
	set +e
	until
		"${@:3}" &>/dev/null && echo "$3" >>worked
		flock --shared --timeout "$2" running true
	do :; done
}

# One that is still at it when its time is up has worked too. On a slow host, all are.
briefly() {
	timeout 20 "$@" || (($? == 124))
}

stir() {
	pick 'balance 503' 'move 1009' 'waits 6' 'hold 31 1500' 'sparse 500' 'steady 1000' 'gup 53'
	# shellcheck disable=SC2086
	briefly workload $picked
}

# Lock waits, notifiers, I/O, reclaim and throttling.
suffer() {
	pick contend locked mirrored storage cache grow
	# shellcheck disable=SC2016
	briefly sh -c 'echo 0 >"$0" && exec workload "$1"' "$cgroup/cgroup.procs" "$picked"
}

run_guest() {
	pick 'pass next_node pull' 'thread pass move pass protect pass' 'file pass log_writes pass'
	# shellcheck disable=SC2086
	briefly vmm 211 $picked
}

storm() {
	workload churn 31 migrate
	((RANDOM % 4)) || workload compact
}

read_files() {
	[[ ! -e unloading ]] || return
	pick info faults hints migrations scanner task_moves processes slow health vmstat hold/scanner
	case $((RANDOM % 4)) in
	0) dd "if=$debugfs/$picked" bs=1 count=200 ;;
	1) dd "if=$debugfs/$picked" bs=1 skip=$((RANDOM % 3000)) count=20 ;;
	2) numacost show --json; (($? < 2)) ;;
	*) cat "$debugfs/$picked" ;;
	esac
}

# A scope of each kind, which ends in order or with its reader's death.
scopes() {
	[[ ! -e unloading && -e $debugfs/scope ]] || return
	pick pid=1 descendants "cgroup=$(stat -c %i "$cgroup")" "cgroup=$(stat -c %i "$cgroup/..")"
	case $((RANDOM % 3)) in
	0) numacost show --json --cgroup "$cgroup" 0.5 1; (($? < 2)) ;;
	1) (exec <$debugfs/scope && poke $params/scope "$picked" && workload move 101 && cat) ;;
	2) timeout -s KILL 2 sh -c "exec <$debugfs/scope && echo $picked >$params/scope && exec sleep 9" ||
		(($? == 137)) ;;
	esac
}

hotplug() {
	local cpu=/sys/devices/system/cpu/cpu$((2 + RANDOM % 2))/online

	poke "$cpu" 0
	sleep 2
	poke "$cpu" 1
}

trace() {
	case $((RANDOM % 5)) in
	0) perf stat -a -e page-faults,minor-faults,migrate:mm_migrate_pages sleep 1 ;;
	1)
		poke $tracing/set_ftrace_filter '*_misplaced' && poke $tracing/current_tracer function
		sleep 2
		poke $tracing/current_tracer nop
		;;
	2)
		poke $tracing/kprobe_events 'r:scan task_numa_work' && poke $tracing/events/kprobes/enable 1
		sleep 2
		poke $tracing/events/kprobes/enable 0 && poke $tracing/kprobe_events ''
		;;
	3) poke $tracing/events/numacost/enable 1 ;;
	4) perf record -a -g -o /dev/null -e 'numacost:*' sleep 1 ;;
	esac
}

# ftrace searches all functions for each name, so the large groups make slow cycles.
pick_probes() {
	pick default default faults faults,causes none hints hints,scanner scanner scanner,tasks migrations \
		migrations,tasks fates fates
	((RANDOM % 24)) || picked=all
}

# step WORD...: a crash in the console then shows what led to it.
step() {
	echo "numacost torture: cycle $cycles: $*" >/dev/kmsg
}

# Where each reader sleeps. Not by descriptor: one that is closing a hold has none left.
readers() {
	local comm

	while read -r comm; do
		grep -sH . "$comm" "${comm%comm}wchan" | tr '\n' ' ' || true
	done < <(grep -slxE 'cat|dd|numacost' /proc/[0-9]*/comm || true)
}

# Says twice a minute whom it waits for.
try_unload() {
	rmmod numacost 2>/dev/null && return
	if ((SECONDS >= report)); then
		step waits for "$(readers)"
		report=$((SECONDS + 30))
	fi
	return 1
}

# A reader has a file open. No more start, or one always would.
unload_after_readers() {
	local report=$((SECONDS + 30)) patience=

	# Under KCSAN it can take minutes.
	[[ ! -e /sys/kernel/debug/kcsan ]] || patience=400
	: >unloading
	eventually try_unload
	rm unloading
}

cycle() {
	pick_probes
	step load "$picked"
	insmod "$NUMACOST_KO" "probes=$picked" max_tasks=$((64 << RANDOM % 8)) \
		max_processes=$((8 << RANDOM % 8)) max_fates=$((448 << RANDOM % 5)) \
		max_sites=$((8 << RANDOM % 9)) sample_us=$((10 << RANDOM % 8))
	poke $params/slow_us $((1 + RANDOM % 2000))
	poke $params/pingpong_ms $((100 + RANDOM))
	poke $params/fate_ms $((100 + RANDOM % 1000))
	step loaded
	sleep "0.$((RANDOM % 10))"
	if ((RANDOM % 4 == 0)); then
		pick_probes
		step switch to "$picked"
		poke $params/probes "$picked"
	fi
	step unload
	if ((RANDOM % 4 == 0)); then
		exits 1 rmmod numacost 3<$debugfs/faults
	fi
	rmmod numacost 2>/dev/null || unload_after_readers
}

has_worked() {
	grep -qx "$1" worked
}

test_torture() {
	local end=$((SECONDS + seconds)) cycles=0 job

	[[ -e /guest ]] || lacks 'a guest to throw away'
	[[ ! -e $balancing ]] || fast_scans
	stop_fair_server 2
	stop_fair_server 3
	make_cgroup memory
	poke "$cgroup/memory.high" 12M
	unload
	: >worked
	exec 9>running
	flock 9
	later wait
	later flock --unlock 9
	repeat 1 1 stir &
	repeat 2 4 stir &
	repeat 3 6 storm &
	repeat 4 1 read_files &
	repeat 5 1 read_files &
	repeat 6 1 read_files &
	repeat 7 15 hotplug &
	repeat 8 10 trace &
	repeat 9 2 suffer &
	repeat 10 3 run_guest &
	repeat 11 0.5 scopes &
	repeat 12 1 scopes &
	# Loading is slow enough without a queue for the CPU.
	renice -n -10 $BASHPID >/dev/null
	RANDOM=$seed
	while ((SECONDS < end)); do
		cycles=$((cycles + 1))
		cycle
	done
	# With a module that stays, a job that has had no turn yet gets one.
	load
	for job in stir suffer run_guest storm read_files scopes hotplug trace; do
		eventually has_worked $job
	done
	flock --unlock 9
	wait
	echo "# seed $seed, $seconds s, $cycles load cycles;$(sort worked | uniq -c | tr -s ' \n' ' ')"

	quiet_machine
	load
	exits 0 numacost run --json -- workload move 1009
	holds out 'sum(.migrations[] | select(.reason == "syscall_or_cpuset") | .pages) == 1009'
}

run_tests
