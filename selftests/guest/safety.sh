#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Overload, access, hotplug, and living beside other tracers.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/hotplug.sh
. "$(dirname "$0")/hotplug.sh"

tracing=/sys/kernel/tracing
as_nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)

# faults_across NS: the logged faults that were under way at that time.
faults_across() {
	awk -v at="$1" '/^slow .* kind=fault / {
		for (i = 2; i <= NF; i++) { split($i, pair, "="); value[pair[1]] = pair[2] }
		n += value["end_ns"] >= at + 0 && value["end_ns"] - value["latency_ns"] <= at + 0 &&
			value["comm"] == "workload"
	} END { print n + 0 }' $debugfs/slow
}

test_thread_table_overload_is_counted() {
	local timed

	quiet_machine
	load max_tasks=64 slow_us=200000
	later unload
	exits 0 numacost run --json -- workload hold 307 250
	timed=$(faults_across "$(sed -n 's/^held at //p' err)")
	echo "# $timed of 307 held faults timed"
	at_least 1 "$timed" 'held faults timed'
	at_most 96 "$timed" 'held faults timed'
	holds out '(found | index("lost_events")) and .health.lost >= 307 - $timed and
		.untimed.faults >= 307 - $timed' --argjson timed "$timed"
	# Recorded plus lost is what happened, by perf's own count of completed faults.
	background workload hold 307 600000 >holding
	eventually test -s holding
	exits 0 perf stat -a -x, -e minor-faults,major-faults -o all -- numacost run --json -- \
		perf stat -x, -e minor-faults,major-faults -o own -- workload move 1009
	holds out 'sum(.faults[].count) + .untimed.faults | . >= $own and . <= $all' \
		--argjson own "$(awk -F, '{ n += $1 } END { print n }' own)" \
		--argjson all "$(awk -F, '{ n += $1 } END { print n }' all)"
	holds out 'sum(.migrations[].pages) == 1009 and agrees'
}

test_process_and_slow_tables_overflow_visibly() {
	quiet_machine
	load max_processes=8 slow_us=1
	later unload
	workload churn 1201 migrate
	# The reader's own faults would overwrite the log as it reads.
	poke $params/slow_us 60000000
	exits '0|1' numacost show --json
	# Processes that only fault, such as the reader, take some of the eight rows.
	holds out '(.processes | length == 9) and sum(.processes[].pages_migrated) == 1201 and
		.processes[-1].pages_migrated == 1201 - ([.processes[:8][] | select(.pages_migrated == 1)] | length)'
	holds out '.slow_event_count >= 1201 and (.slow_events | length <= 1024 + 128 and length > 1000)'
}

test_bad_parameters_change_nothing() {
	local before pair

	before=$(cat $params/*; field info module switches)
	for pair in probes= probes=nope 'probes=faults,' probes=faults,,hints 'probes=faults hints' \
		"probes=$(printf %02000d 1)" slow_us=0 slow_us=-1 slow_us=1x pingpong_ms=99 \
		pingpong_ms=4294967396 fate_ms=99 max_tasks=128; do
		exits 1 poke "$params/${pair%%=*}" "${pair#*=}"
	done
	equal "$before" "$(cat $params/*; field info module switches)"
	for pair in probes=nope max_tasks=1 max_fates=1 max_processes=99999999; do
		exits 1 load $pair
		[[ ! -e $debugfs ]] || fail "$pair: expected no $debugfs, saw it"
	done
}

test_unprivileged_user_reads_and_changes_nothing() {
	local file

	later chmod "$(stat -c %a /sys/kernel/debug)" /sys/kernel/debug
	chmod 755 /sys/kernel/debug
	equal 700 "$(stat -c %a $debugfs)"
	while read -r file; do
		exits 1 "${as_nobody[@]}" cat "$file"
	done < <(find $debugfs -type f)
	for file in "$params"/*; do
		exits 1 "${as_nobody[@]}" cp "$file" "$file.new"
		exits 2 "${as_nobody[@]}" sh -c 'echo 1000 >"$0"' "$file"
	done
	refuses sudo "${as_nobody[@]}" numacost ab --vary thp=always,never -- true
	cat $debugfs/{info,faults,processes,slow,health} >all
	never_says all 'ffff[0-9a-f]{12}|=1844[0-9]{16}'
}

test_root_is_not_steered_by_planted_files() {
	echo precious >victim
	ln -s victim link
	chown -h 65534 link
	refuses "another user's symbolic link" numacost show -o link
	refuses "another user's symbolic link" numacost record -o link 0.1 1
	mkdir -p /run/numacost
	later rm -rf /run/numacost
	ln -sf "$PWD/victim" /run/numacost/changed
	refuses 'cannot open /run/numacost/changed' numacost ab --vary thp=always,never -- true
	chown 65534 /run/numacost
	refuses 'belongs to another user' numacost ab --vary thp=always,never -- true
	equal precious "$(<victim)"
}

faults_on_node_1() {
	field faults '^fault.* node=1 ' count
}

# How many the module counts, of a process that takes more than 1009 there.
new_faults_on_node_1() {
	local before

	before=$(faults_on_node_1)
	numactl --cpunodebind 1 workload steady 1 || return
	echo $(($(faults_on_node_1) - before))
}

counting_on_node_1() {
	(($(new_faults_on_node_1) > 0))
}

# bring_back FILE: a CPU's perf counters are renewed by a worker, after the write.
bring_back() {
	poke "$1" 1
	! grep -q 'name=faults .*hook=perf' $debugfs/health || eventually counting_on_node_1
	at_least 1009 "$(new_faults_on_node_1)" 'faults on the node of the CPU that came back'
}

offline_and_back() {
	local cpu online before

	cpu=$(cut -d- -f1 /sys/devices/system/node/node1/cpulist)
	online=/sys/devices/system/cpu/cpu$cpu/online
	stop_fair_server "$cpu"
	setting "$online" 0
	"$@"
	bring_back "$online"
	before=$(faults_on_node_1)
	poke "$online" 0
	at_least "$before" "$(faults_on_node_1)" 'faults on the node of an offline CPU'
	bring_back "$online"
}

test_cpu_hotplug() {
	offline_and_back load
}

test_cpu_hotplug_with_perf_counters() {
	later unload
	offline_and_back load_without __perf_sw_event
	equal 2 "$(field health cpu_gap count)"
}

test_unload_with_a_file_open_is_refused() {
	exec 3<$debugfs/faults
	exits 1 rmmod numacost
	equal "$(dd bs=1 count=17 status=none <&3)" 'numacost format=1'
	exec 3<&-
	rmmod numacost
}

test_unload_under_sleeping_faults() {
	local longest

	background workload hold 53 600000 >holding
	eventually test -s holding
	load
	kill -USR1 $!
	wait $!
	at_least 53 "$(field faults '^untimed' faults)" 'faults that ended without a start'
	longest=$(awk '/bucket/ { ns = substr($2, 9) + 0; if (ns > max) max = ns }
		END { printf "%.0f\n", max }' $debugfs/faults)
	at_most $(($(field info '^clock' now_ns) - $(field info '^module' loaded_ns))) "$longest" \
		'ns of the longest fault since the load'
}

has_migrated() {
	(($(field migrations 'reason=numa_misplaced' pages) && $(field migrations 'reason=syscall' pages)))
}

test_unload_under_load() {
	local round

	fast_scans
	background workload bounce 1000000
	background workload churn 100000000 migrate
	background workload hold 53 600000 >/dev/null
	for round in 1 2 3 4 5; do
		load probes=all
		eventually has_migrated
	done
	unload
	equal 3 "$(jobs -rp | wc -l)"
	echo "# $round unloads"
}

test_a_stalled_reader_blocks_no_probe() {
	quiet_machine
	exec 3<$debugfs/processes 4<$debugfs/health
	dd bs=1 count=1 status=none <&3 >/dev/null
	dd bs=1 count=1 status=none <&4 >/dev/null
	exits 0 numacost run --json -- workload move 503
	holds out 'sum(.migrations[].pages) == 503'
}

# Prints what perf, ftrace and bpftrace count of the same functions and events.
others_count() {
	local trace=$tracing/instances/numacost symbol=$1

	echo >$trace/trace
	perf stat -x, -o perf -e migrate:mm_migrate_pages,page-faults -- "${@:2}" >out
	awk -F, '/migrate/ { print "perf", $1 } /page-faults/ { print "faults", ($1 >= 503) }' perf
	echo "ftrace $(grep -c "$symbol" $trace/trace)"
}

test_beside_other_tracers() {
	local trace=$tracing/instances/numacost symbol alone

	quiet_machine
	symbol=$(sed -n 's/.*name=routes .*symbol=\([a-z_]*\).*/\1/p' $debugfs/health)
	mkdir $trace
	later rmdir $trace
	poke $trace/set_ftrace_filter "$symbol"
	poke $trace/current_tracer function
	unload
	alone=$(others_count "$symbol" workload move 503)
	# Before 4.17, move_pages() made a call for each 170 pages.
	[[ $alone == 'perf '[13]$'\nfaults 1\nftrace 503' ]] || fail "without the module they saw: $alone"
	load
	equal "$alone" "$(others_count "$symbol" numacost run --json -- workload move 503)"
	holds out 'sum(.migrations[].pages) == 503 and sum(.faults[].count) >= 503 and agrees'
}

test_beside_bpftrace() {
	local symbol

	has_option BPF_EVENTS || lacks BPF
	quiet_machine
	symbol=$(sed -n 's/.*name=routes .*symbol=\([a-z_]*\).*/\1/p' $debugfs/health)
	bpftrace -o bpf -c "$(command -v numacost) run --json -o out -- workload move 503" -e \
		"kprobe:$symbol { @folios = count(); } kretprobe:task_numa_work { @scans = count(); }"
	says bpf '@folios: 503'
	holds out 'sum(.migrations[].pages) == 503 and agrees'
}

run_tests
