#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# show, run, record and top against the live module.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

test_run_reports_the_known_move() {
	quiet_machine
	exits 0 numacost run --json -- sh -c 'echo noise; workload move 1009'
	holds out '.format == 1 and .window_ns > 0 and .machine.nodes[0].memory_bytes > 0 and agrees'
	holds out '[.migrations[] | [.src, .dst, .reason, .pages, .folios]] ==
		[[0, 1, "syscall_or_cpuset", 1009, 1009]]'
	holds out '.faults | all(.count == sum(.buckets[].count) and .p50_ns <= .p99_ns)'
	says err noise
}

test_text_report_has_the_designed_order() {
	fast_scans
	exits 0 numacost run --probes all -- workload balance 1009
	says out 'balancing on.*Balancing stall .*FAULTS COUNT.*hint migrated.*MiB MOVED to 0.*COST OF A PAGE.*UNMAP\+TLB.*\*[0-9]+ workload .*0->1.*Faults: hint migrated.*Migrations: numa_misplaced'
	tail -n 1 out >last
	says last '^(Agrees|In step) with /proc/vmstat: hint faults [0-9]+/[0-9]+, pages.* Lost: 0'
	fits out
	never_says out '[^ -~]'
}

test_run_passes_on_the_status() {
	exits 7 numacost run -- sh -c 'exit 7'
	exits 137 numacost run -- sh -c 'kill -KILL $$'
	exits 127 numacost run -- no-such-command
	says err 'cannot run no-such-command'
	exits 0 numacost run -o report -- grep -c ' default' /proc/self/numa_maps
}

test_run_marks_orphans_but_not_strangers() {
	quiet_machine
	mkfifo orphaned go gone
	background sh -c 'read -r _ <go; workload move 101 stranger; echo >gone'
	exits 0 numacost run --json -- sh -c \
		'(sh -c "read -r _ <orphaned; workload move 211 orphan; echo >go" &)
		echo >orphaned; read -r _ <gone'
	holds out '[.processes[] | select(.pages_migrated > 0) | [.comm, .marked]] | sort ==
		[["orphan", true], ["stranger", false]]'
}

test_a_scope_since_the_load_has_what_its_processes_paid() {
	local group=/sys/fs/cgroup/numacost-test pid

	quiet_machine
	load
	mkdir -p $group/inner $group-2
	later rmdir $group/inner $group $group-2
	sh -c "echo 0 >$group/inner/cgroup.procs; exec workload move 101"
	sh -c "echo 0 >$group-2/cgroup.procs; exec workload move 211"
	workload move 307 &
	pid=$!
	wait $pid
	exits '0|1' numacost show --json --cgroup /numacost-test
	holds out '[.processes[] | [.cgroup, .pages_migrated]] == [["/numacost-test/inner", 101], ["", 0]]'
	exits '0|1' numacost show --json --pid $pid
	holds out '[.processes[].pages_migrated] == [307, 0]'
	exits '0|1' numacost show --json --sort moved
	holds out '[.cgroups[].pages_migrated] == [307, 211, 101, 0]'
}

test_a_cgroup_keeps_the_cost_of_processes_that_lose_their_rows() {
	quiet_machine
	load max_processes=8
	later unload
	make_cgroup
	workload churn 23 move
	exits 0 numacost run --json -- sh -c \
		"sh -c 'echo 0 >$cgroup/cgroup.procs; exec workload churn 101 move'; workload churn 53 move"
	holds out '[.cgroups[] | [.cgroup, .pages_migrated]] | sort == [["", 0], ["/", 53], ["/numacost-test", 101]]'
}

test_a_parent_keeps_the_cost_of_cgroups_that_are_removed() {
	quiet_machine
	load max_processes=8
	later unload
	make_cgroup
	# The second run must not take for new what the module has folded since the first.
	for _ in 1 2; do
		exits 0 numacost run --json -- workload jobs 101 $cgroup
		# A job that was there during a reading has a row of its own.
		holds out '[.cgroups[] | select(.pages_migrated > 0)] |
			all(.cgroup | test("^/numacost-test(/[0-9]+)?$")) and sum(.[].pages_migrated) == 101 * 13'
	done
}

test_ended_processes_give_their_rows_up_first() {
	quiet_machine
	load max_processes=8
	later unload
	background workload return 1
	eventually is_stopped $!
	make_cgroup
	workload jobs 101 $cgroup
	equal 1 "$(field processes "^process .* pid=$! " pages_migrated)"
}

test_a_process_has_its_own_name_and_not_a_threads() {
	quiet_machine
	load
	exits 0 numacost run --json -- workload threaded 211
	holds out '[.processes[] | select(.pages_migrated == 211) | .comm] == ["workload"]'
}

test_a_cgroup_outside_the_namespace_is_not_called_removed() {
	quiet_machine
	load
	make_cgroup
	mkdir $cgroup/{inside,outside,gone}
	later rmdir $cgroup/{inside,outside}
	sh -c "echo 0 >$cgroup/inside/cgroup.procs; exec workload move 307"
	sh -c "echo 0 >$cgroup/outside/cgroup.procs; exec workload move 211"
	sh -c "echo 0 >$cgroup/gone/cgroup.procs; exec workload move 101"
	rmdir $cgroup/gone
	exits '0|1' numacost show --json --sort moved
	holds out '[.cgroups[].cgroup] | join(" ") | test("^/numacost-test/inside /numacost-test/outside /numacost-test ")'
	holds out 'any(.processes[]; .cgroup | startswith("/numacost-test/(removed "))'
	exits '0|1' sh -c "echo 0 >$cgroup/inside/cgroup.procs; exec unshare -Cm sh -c \
		'umount /sys/fs/cgroup; mount -t cgroup2 none /sys/fs/cgroup; numacost show --json --sort moved'"
	holds out '[.cgroups[].cgroup] | join(" ") | test("^/ [(]out of view [0-9]+[)] [(]out of view ")'
}

test_hostile_names_stay_text() {
	local name=$'a b\n"\e[1m\xff\\<i>=' group=/sys/fs/cgroup/$'x "\e[2J\xfe<b>'

	quiet_machine
	mkdir "$group"
	later rmdir "$group"
	setting $params/slow_us 1
	exits 0 numacost run --html -o page -- sh -c 'echo 0 >"$1/cgroup.procs"; exec workload move 4001 "$2"' \
		sh "$group" "$name"
	never_says page $'<i>|<b>|\e'
	cat $debugfs/{processes,slow} >lines
	never_says lines '[^ -~]'
	says lines 'comm=a\\x20b\\x0a"\\x1b\[1m\\xff\\x5c<i>\\x3d '
	exits '0|1' numacost show
	never_says out '[^ -~]'
	fits out
	exits '0|1' numacost show --json
	holds out '.processes | any(.comm == "a b\n\"\u001b[1m\\xff\\<i>=" and (.cgroup | test("xfe<b>")))'
}

test_colour_and_unicode_follow_the_terminal() {
	on_terminal() {
		env "$@" script -qec 'numacost show' /dev/null >screen </dev/null || true
		says screen FAULTS
	}
	on_terminal TERM=xterm LANG=C.UTF-8
	says screen $'\e\\[1mFAULTS.*█'
	on_terminal TERM=xterm LANG=C.UTF-8 NO_COLOR=1
	never_says screen $'\e'
	on_terminal TERM=xterm LANG=C
	never_says screen █
	on_terminal TERM=dumb LANG=C.UTF-8
	never_says screen $'\e|█'
}

test_closed_pipe_is_no_error() {
	{ numacost show 0.05 2>err || echo $? >status; } | head -n 1 >out
	equal "" "$(<err)"
	[[ ! -e status ]] || equal 1 "$(<status)"
	refuses 'No space left' numacost show -o /dev/full
}

test_changed_probes_and_reloads_are_flagged() {
	quiet_machine
	exits 0 numacost run --json -- sh -c "echo all >$params/probes; echo default >$params/probes"
	holds out '.health.probes_changed and (.health.reloaded | not)'
	workload move 503
	# A full pipe stops the reader after its first report, with none of the module's files open.
	mkfifo stream
	exec 3<>stream
	yes '' | dd of=stream bs=4096 iflag=fullblock oflag=nonblock 2>/dev/null || true
	background numacost show --json 0.01 2 >stream
	eventually grep -q pipe_write /proc/$!/wchan
	load
	workload move 101
	exec 4<stream 3<&-
	grep . <&4 >reports
	equal 'false true' "$(jq .health.reloaded reports | paste -s -d ' ')"
	tail -n 1 reports >out
	holds out 'sum(.migrations[].pages) == 101'
}

test_killed_reader_leaves_probes_off() {
	load probes=none
	later unload
	background numacost record -o recording --probes all
	eventually probes_are all
	exits 1 rmmod numacost
	kill -KILL $!
	eventually probes_are none
	never_says $debugfs/health state=attached
	never_says /sys/kernel/tracing/enabled_functions numacost
}

test_run_loads_and_unloads() {
	unload
	refuses 'not loaded; try: sudo modprobe numacost' numacost show
	exits 0 numacost run -- test -d $debugfs
	[[ ! -d /sys/module/numacost ]] || fail 'expected no module after the run, saw it loaded'
	load
}

test_errors_name_cause_and_remedy() {
	refuses 'no permission .* sudo' setpriv --reuid 65534 numacost show
	refuses 'debugfs is not mounted; try: mount' \
		unshare -m sh -c 'umount -l /sys/kernel/debug; numacost show'
	refuses "no probe group is called 'nope'" numacost run --probes nope -- true
}

test_recording_gives_the_same_report() {
	local started=$EPOCHSECONDS

	quiet_machine
	background numacost record -o recording 0.2
	eventually grep -qs '^end' recording
	workload move 1009
	kill -TERM $!
	wait $!
	unload
	chmod -R a+rX .
	exits '0|1' setpriv --reuid 65534 numacost report --json recording
	equal "" "$(<err)"
	holds out 'sum(.migrations[].pages) == 1009 and .samples > 1 and agrees'
	holds out '.start_unix_ns / 1e9 | . >= $started and . <= now' --argjson started "$started"
	load
}

folder_has_pages() {
	numacost record --input folder -o text 2>polls &&
		(($(debugfs=. field text '^migration ' pages) == $1))
}

test_flight_recorder_outlasts_a_kill() {
	local pages total=0

	quiet_machine
	for pages in 1009 211; do
		background numacost record --max-size 16M -o folder 0.2
		eventually compgen -G "folder/numacost-00000$((total ? 2 : 1))-*"
		workload move $pages
		eventually folder_has_pages $((total += pages))
		kill -KILL $!
		exits 137 wait $!
	done
	exits '0|1' numacost report --json folder
	equal "" "$(<err)"
	holds out 'sum(.migrations[].pages) == 1220 and .gap_ns > 0 and agrees'
	holds out '[.processes[].pages_migrated | select(. > 0)] | sort == [211, 1009]'
}

has_samples() {
	(($(grep -cs '^end' recording) >= $1))
}

# From its page tables. The count in its status can be 64 faults behind.
anonymous_kib() {
	awk '/^Anonymous:/ { print $2 }' "/proc/$1/smaps_rollup"
}

test_recorder_does_not_grow() {
	local early late

	# Each poll below is a new process, and larger tables would take them all in. Their programs'
	# symbols are read once, which the dense sample brings about before the first look.
	load slow_us=60000000 max_processes=8 max_sites=8 sample_us=10
	later unload
	: >recording
	background numacost record -o recording 0.01
	eventually has_samples 60
	early=$(anonymous_kib $!)
	eventually has_samples 210
	late=$(anonymous_kib $!)
	echo "# $early KiB after 60 samples, $late KiB after 210"
	at_most 255 $((late - early)) 'KiB of growth'
}

test_full_disk_keeps_whole_samples() {
	mkdir small
	mount -t tmpfs -o size=64k small small
	later umount small
	refuses 'No space left' numacost record -o small/recording 0.01
	exits '0|1' numacost report --json small/recording
	says err 'cut off'
	holds out '.samples == $whole and .health.cut_short' \
		--argjson whole "$(grep -Ec '^end lines=[0-9]+$' small/recording)"
}

test_small_recording_outlasts_a_full_disk() {
	quiet_machine
	mkdir small
	mount -t tmpfs -o size=1m small small
	later umount small
	background numacost record --small -o small/recording 0.05 2>complaint
	eventually has_recorded 0
	workload move 1009
	eventually has_recorded 1009
	exits 1 cp /dev/zero small/rest
	exits 2 wait $!
	says complaint 'cannot write small/recording: No space left'
	exits '0|1' numacost report --json small/recording
	says err 'cut off'
	holds out 'sum(.migrations[].pages) == 1009 and .health.cut_short'
}

has_recorded() {
	numacost record --input small/recording -o text 2>polls &&
		(($(debugfs=. field text '^migration ' pages) == $1))
}

screen_says() {
	tmux -S socket capture-pane -p >screen
	without_startup screen | tr -s '\n ' ' ' | grep -Eq -- "$1"
}

has_tables() {
	(($(grep -c 'PID COMMAND' out) >= $1))
}

test_top_in_tmux() {
	quiet_machine
	background sh -c 'while workload move 2003 big && workload move 11 small; do :; done'
	tmux -S socket new-session -d -x 80 -y 24 \
		'echo before; stty -g >tty1; numacost top 0.5; stty -g >tty2; echo after; sleep 600'
	later tmux -S socket kill-server
	later cat screen
	eventually screen_says 'PID COMMAND CGROUP STALL.* other .*q quit'
	tmux -S socket send-keys m
	eventually screen_says 'FLOW MOSTLY [0-9]+ big [^|]* 0->1 .*by moved'
	# In a slow guest, its faults and the end of its move fall into different intervals.
	eventually screen_says ' big / [-0-9. >]* (running|run queue) '
	tmux -S socket resize-window -x 100 -y 7
	eventually screen_says '4 nodes.* PID COMMAND [^|]* big [^|]* other .*by moved'
	equal 7 "$(wc -l <screen)"
	tmux -S socket send-keys c
	eventually screen_says 'CGROUP PROCS STALL'
	tmux -S socket send-keys q
	eventually screen_says 'before after'
	never_says screen STALL
	equal "$(<tty1)" "$(<tty2)"

	exits 0 numacost top -b --sort moved 0.1 2
	equal 2 "$(grep -Ec ' [0-9]+ nodes?,' out)"
	# Only an interval in which a move ends has a table.
	: >out
	background numacost top -b --sort moved 0.1 >>out
	eventually has_tables 2
	never_says out $'\e'
}

run_tests
