#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Readers that overlap, or die, leave each other's measurements alone.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

is_unloaded() {
	[[ ! -d /sys/module/numacost ]]
}

# start_run NAME: a run, with $! its pid, whose command lasts until end_run NAME.
start_run() {
	mkfifo "$1.end"
	background numacost run --json -o "$1" -- sh -c 'echo $$ >"$0.pid"; read -r _ <"$0.end"' "$1"
	eventually test -s "$1.pid"
	later kill "$(<"$1.pid")"
}

end_run() {
	echo >"$1.end"
}

# What the shipped timer runs.
timer() {
	modprobe numacost
	exits 0 numacost show --prometheus
}

test_the_last_of_two_runs_unloads() {
	local first second

	quiet_machine
	unload
	start_run first
	first=$!
	start_run second
	second=$!
	end_run first
	wait $first
	workload move 101
	end_run second
	wait $second
	holds second 'sum(.migrations[].pages) == 101 and (.health.probes_changed | not)'
	is_unloaded
}

test_show_keeps_measuring_when_the_run_that_loaded_ends() {
	local run show

	unload
	start_run run
	run=$!
	background numacost show --json 0.1 >reports
	show=$!
	eventually test -s reports
	end_run run
	wait $run
	probes_are default
	kill -TERM $show
	exits '0|1' wait $show
	is_unloaded
}

# Faults are open, and pages have moved once, as the other reader comes and goes.
test_a_reader_that_holds_more_takes_nothing_from_another() {
	local run holder mover

	quiet_machine
	load pingpong_ms=600000
	later unload
	start_run run
	run=$!
	background workload hold 3 600000 >holding
	holder=$!
	background workload return 503
	mover=$!
	eventually test -s holding
	eventually is_stopped $mover
	cat /sys/kernel/tracing/enabled_functions >patched
	exits 0 numacost run --probes all -- true
	cmp patched /sys/kernel/tracing/enabled_functions
	kill -USR1 $holder
	kill -CONT $mover
	wait $holder $mover
	end_run run
	wait $run
	holds run '[.slow_events[] | select(.fault_kind == "userfault")] | length == 3'
	holds run '.pingpong.pages >= 503 * 0.9 and .health.lost == 0 and .health.probes_changed'
}

test_a_killed_run_is_tidied_up() {
	unload
	start_run run
	stop $! || true
	eventually is_unloaded
	equal 'run.end run.pid' "$(echo run*)"
}

test_the_timer_measures_even_if_all_of_a_run_was_killed() {
	local run

	unload
	start_run run
	run=$!
	pkill -KILL -P $run -x nc-unloader
	stop $run || true
	probes_are none
	timer
	says out 'numacost_probe_attached\{probe="faults"\} 1'
	says err 'a killed reader had left the probes off'
	exits 0 numacost run -- true
	probes_are default
}

test_probes_that_the_user_turned_off_stay_off_and_the_timer_says_so() {
	load probes=none
	later unload
	exits 0 numacost run -- true
	timer
	probes_are none
	says err 'nothing is being measured'
}

test_no_reader_turns_probes_on_inside_ab() {
	local ab

	background numacost ab --json -o result --vary thp=always,never --runs 1 --warmup 0 -- \
		sh -c '[ -e started ] || { mkfifo go; echo $$ >started; read -r _ <go; }'
	ab=$!
	eventually test -s started
	later kill "$(<started)"
	refuses 'ab is scoring runs with the probes off' numacost run -- touch ran
	timer
	says err 'while numacost ab has the probes off'
	probes_are none
	# A program that opens the file itself does not ask.
	: <$debugfs/hold/default
	echo >go
	exits 1 wait $ab
	holds result '[.runs[].disturbed] == [true, false, false, false] and
		(.results[0] | .a.mean == null and .a.disturbed == 1 and .b.scored == 1)'
	[[ ! -e ran ]] || fail 'the refused run started its command'
}

test_the_timer_measures_after_a_killed_ab() {
	setting $thp/enabled always
	background numacost ab --vary thp=always,never -- sh -c 'echo $$ >started; exec sleep 600'
	eventually test -s started
	later kill "$(<started)"
	later rm /run/numacost/changed
	stop $! || true
	probes_are none
	timer
	probes_are default
}

waits_for_its_turn() {
	grep -Eq -- "-> FLOCK +ADVISORY +WRITE +$1 " /proc/locks
}

# The lock that readers take turns with holds this one up just before it loads the module.
test_a_signal_while_the_module_loads_starts_nothing() {
	local turn

	unload
	exec {turn}</sys/kernel/debug
	flock $turn
	background numacost run -- touch ran
	eventually waits_for_its_turn $!
	kill -TERM $!
	flock -u $turn
	exits 143 wait $!
	[[ ! -e ran ]] || fail 'the command ran after the signal'
	is_unloaded
}

test_a_slow_start_says_so_and_is_not_recorded() {
	local turn released

	unload
	exec {turn}</sys/kernel/debug
	flock $turn
	background nice -n 3 numacost record -o recording -- nice >niceness 2>progress
	eventually test -s progress
	eventually waits_for_its_turn $!
	equal 'numacost: not measuring yet: waiting for another numacost' "$(<progress)"
	equal -20 "$(cut -d ' ' -f 19 /proc/$!/stat)"
	[[ ! -e recording && ! -s niceness ]] || fail 'it began before its turn'
	released=$EPOCHREALTIME
	flock -u $turn
	wait $!
	says progress '^[^:]*: not measuring yet: [^:]*: measuring began after [0-9.]+ ?s $'
	equal "$(nice -n 3 nice)" "$(<niceness)"
	exits '0|1' numacost report --json recording
	holds out '.start_unix_ns / 1e9 >= $released' --argjson released "$released"
}

run_tests
