#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The flight recorder: a folder that keeps the newest samples, and is read as one recording.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"

data=$(realpath "$(dirname "$0")/data")

# boot TIME COUNT [NAME=VALUE...]: so many samples from that time on, which is in UTC. In each,
# the process $comm moves a page and has a slow event. The names are those of awk's variables.
boot() {
	local setting settings=()

	for setting in every=1 uptime=100 zone=0 comm=db moving=0 "${@:3}"; do
		settings+=(-v "$setting")
	done
	awk -v start="$(date -ud "$1" +%s)" -v count="$2" "${settings[@]}" 'BEGIN {
		print "probe name=owners state=attached\ncgroup id=7 path=/" comm
		for (t = every; t <= count * every; t += every) {
			print "window ns=" every "000000000\nclock now_ns=" uptime + t "000000000"
			printf "date unix_ns=%.0f000000000 utc_offset_s=%d\n", start + t, zone
			print "process id=1 pid=9 comm=" comm " cgroup_id=7 pages_migrated=1 stall_ns=" int(rand() * 1e6)
			print "process_total pages_migrated=1 stall_ns=1000000\nhint cpu_node=0 memory_node=1 count=1"
			print "mover id=1 pid=9 comm=" comm " reason=syscall count=1 pages=1"
			print "migration src=0 dst=1 reason=syscall pages=1 folios=1\ncalls reason=syscall count=1"
			print "vmstat name=pgmigrate_success events=" 1 + (t == every) * moving " moving=" (t == every) * moving
			print "slow end_ns=" uptime + t - 1 "500000000 seq=" t " kind=fault cgroup_id=7 comm=" comm " latency_ns=" uptime t "\n"
		}
	}' | recording | sed "/^module /s/$/ loaded_ns=${loaded:-50}/"
}

# keep SIZE [FOLDER]: record standard input.
keep() {
	numacost record --input - --max-size "$1" -o "${2:-folder}"
}

report() {
	exits '0|1' numacost report --json "$@" folder
}

# covers TIME COUNT FLAG...: the report has so many samples from that time on, and no warning.
covers() {
	report "${@:3}"
	equal "" "$(<err)"
	equal "$(date -ud "$1" +%s) $2" "$(jq -r '"\(.start_unix_ns / 1e9 | round) \(.samples)"' out)"
}

has_samples() {
	numacost report --json folder 2>/dev/null | jq -es ".[0].samples == $1" >/dev/null
}

# The bytes in all files, each rounded up to the disk's blocks.
used() {
	stat -c %s folder/* | awk -v block="$(stat -fc %S folder)" '
		{ sum += int(($1 + block - 1) / block) * block } END { print sum }'
}

test_a_folder_gives_the_report_of_a_file() {
	local file

	boot '2027-01-02 03:00' 600 zone=3600 >made
	for file in "$data"/{causes,servers,worth,version-1,odd/dated}.rec made; do
		rm -rf folder
		keep 1M <"$file"
		report
		mv out kept
		exits '0|1' numacost report --json "$file"
		cmp out kept
	done
	keep 128K many <made
	[[ -e many/numacost-000001-20270102T040000+0100.rec ]]
	at_least 3 "$(find many -type f | wc -l)" parts
	exits '0|1' numacost report --json many
	cmp out kept
	numacost record --input many -o copy
	exits '0|1' numacost report --json copy
	cmp out kept
}

test_each_part_stands_alone() {
	local part

	boot '2027-01-02 03:00' 600 | keep 64K
	for part in folder/*; do
		exits '0|1' numacost report --json "$part"
		equal "" "$(<err)"
		holds out '.processes[0].cgroup == "/db" and (.machine.nodes | length) == 2'
	done
}

test_a_week_stays_within_its_size() {
	boot '2027-01-02 00:00' 10080 every=60 | keep 256K
	at_most $((256 << 10)) "$(used)" bytes
	at_least $((200 << 10)) "$(used)" bytes
	report
	holds out '.samples < 10080 and .samples == sum(.migrations[].pages) and .gap_ns == 0'
	holds out '(.start_unix_ns + .window_ns) / 1e9 | round | todate == "2027-01-09T00:00:00Z"'
	covers '2027-01-08 23:00' 1 --from 2027-01-08T23:00 --to 2027-01-08T23:01
	boot '2027-01-09 01:00' 1 | keep 64K
	at_most $((64 << 10)) "$(used)" 'bytes after a restart with less'
}

# This replays the recorder's calls, and so sees every moment. LeakSanitizer fails under strace.
test_room_is_made_before_writing() {
	boot '2027-01-02 00:00' 2000 >made
	ASAN_OPTIONS=detect_leaks=0 strace -o calls -y -s 0 -e trace=write,unlinkat \
		numacost record --input made --max-size 64K -o folder
	awk -v block="$(stat -fc %S folder)" 'match($0, /numacost-[0-9]+-/) {
		name = substr($0, RSTART, RLENGTH)
		size[name] = /^write/ ? size[name] + $NF : 0
		deleted += /^unlink/
		sum = 0
		for (name in size)
			sum += int((size[name] + block - 1) / block) * block
		most = sum > most ? sum : most
	} END { print most, deleted }' calls >peak
	at_most $((64 << 10)) "$(cut -d' ' -f1 peak)" bytes
	at_least 5 "$(cut -d' ' -f2 peak)" 'deleted parts'
}

test_only_its_own_files_are_deleted() {
	local name=folder/numacost-00000 date=-20270102T000000+0000.rec

	boot '2027-01-01 00:00' 5 | keep 64K other
	mkdir -p folder ${name}4$date
	head -c 100000 /dev/urandom >folder/notes
	cp other/* folder/saved.rec
	cp other/* ${name}1$date.bak
	boot '2027-01-01 00:00' 5 | numacost record --input - --small -o ${name}1$date
	ln -s ../other/"$(ls other)" ${name}2$date
	mkfifo ${name}3$date
	{ head -c 9000 /dev/zero; echo mine; } >${name}5$date
	find folder other -mindepth 1 -printf '%p %y %s\n' | sort >before
	boot '2027-01-02 00:00' 5 | keep 64K
	covers '2027-01-02 00:00' 5
	: >${name}7$date
	head -c 9000 /dev/zero >${name}8$date
	boot '2027-01-02 01:00' 2000 | keep 64K
	find folder other -mindepth 1 -printf '%p %y %s\n' | sort >after
	equal "" "$(comm -23 before after)"
	[[ ! -e ${name}7$date && ! -e ${name}8$date ]]
	report
	equal "" "$(<err)"
	holds out '.samples > 100 and .gap_ns == 0'
}

test_reading_while_it_is_written_and_after_a_kill() {
	local recorder

	mkfifo pipe
	background numacost record --input pipe --max-size 1M -o folder
	recorder=$!
	exec 3>pipe
	# Comments push the samples through the buffers of the recorder's input.
	{ boot '2027-01-02 03:00' 101 | grep -v '^done'; printf '#%999s\n' {1..20}; } >&3
	eventually has_samples 101
	covers '2027-01-02 03:00' 101
	holds out '.health.cut_short == false'
	boot '2027-01-02 04:00' 7 uptime=3700 >second
	refuses 'another numacost is recording into folder' keep 1M <second
	kill -KILL $recorder
	exits 137 wait $recorder
	keep 1M <second
	equal 'numacost-000001-20270102T030000+0000.rec numacost-000002-20270102T040000+0000.rec' \
		"$(cd folder && echo *)"
	covers '2027-01-02 03:00' 108
	holds out '.window_ns == 108e9 and .gap_ns == 3499e9 and .processes[0].pages_migrated == 108'
}

test_cuts_are_silent_and_damage_is_passed_over() {
	local hour parts

	for hour in 1 2 3 4 5; do
		boot "2027-01-02 0$hour:00" 10 uptime=$((hour * 3600)) | keep 1M
	done
	parts=(folder/*)
	# The end mark has 21 bytes.
	truncate -s -25 "${parts[0]}" "${parts[1]}"
	truncate -s +5000 "${parts[1]}"
	truncate -s 0 "${parts[4]}"
	covers '2027-01-02 01:00' 38
	printf damage | dd of="${parts[2]}" bs=1 seek=$(($(stat -c %s "${parts[2]}") - 32)) conv=notrunc status=none
	report
	says err '^numacost: leaving out the rest of a part: folder/numacost-000003-.*:10: this sample is damaged'
	holds out '.samples == 37'
}

# The reader waits to write the first part's samples to the pipe, while the second is deleted.
test_a_part_may_be_deleted_while_reading() {
	boot '2027-01-02 01:00' 1000 | keep 64M
	boot '2027-01-02 02:00' 10 | keep 64M
	boot '2027-01-02 03:00' 7 | keep 64M
	numacost record --input folder 2>err | { read -r _; rm folder/numacost-000002-*; cat; } >text
	equal "" "$(<err)"
	equal 1007 "$(grep -c '^end' text)"
}

test_a_folder_keeps_to_one_scope() {
	boot '2027-01-02 03:00' 3 | sed 's|^cgroup .*|scope cgroup=/db|' >scoped
	boot '2027-01-02 04:00' 3 >machine
	keep 1M <scoped
	keep 1M <scoped
	refuses 'folder is a recording of cgroup /db; choose another' keep 1M <machine
	has_samples 6
}

test_a_reboot_keeps_processes_cgroups_and_times_apart() {
	local uptime

	# The second boot's clock may start behind the first one's, or ahead of it.
	for uptime in 20 900; do
		rm -rf folder
		boot '2027-01-02 03:00' 3 comm=before | keep 1M
		loaded=60 boot '2027-01-02 04:00' 23 comm=after uptime=$uptime moving=40 | keep 1M
		covers '2027-01-02 03:00' 26
		holds out '.window_ns == 26e9 and .gap_ns == 3597e9 and .timeline[3].start_ns == 3600e9'
		holds out '[.processes[:-1][] | [.comm, .cgroup, .pages_migrated]] | sort ==
			[["after", "/after", 23], ["before", "/before", 3]]'
		holds out '[.cgroups[:-1][] | [.cgroup, .processes]] | sort == [["/after", 1], ["/before", 1]]'
		holds out '[.movers[] | [.comm, .pages]] | sort == [["after", 23], ["before", 3]]'
		holds out '.health.vmstat[] | select(.name == "pgmigrate_success") | .verdict == "in_flight"'
		exits '0|1' numacost report folder
		says out '26.0 s Measured from 2027-01-02 03:00:00 to 2027-01-02 04:00:23'
		says out 'nothing was recorded for 3597.0 s.* to 03:00:03.0 .* to 04:00:23.0 .* 04:00:22.500 '
		mv out direct
		numacost record --input folder -o copy
		exits '0|1' numacost report copy
		cmp out direct
		report --cgroup /after
		holds out '.processes[0].pages_migrated == 23 and [.slow_events[].comm] == [range(23) | "after"]'
		covers '2027-01-02 04:00' 23 --from 03:30
		holds out '.gap_ns == 0 and .offset_ns == 3600e9'
		exits '0|1' numacost report --from 03:00:01 folder
		says out 'IN FAULTS to 04:00:01.0 3 '
	done
	refuses '^numacost: folder: no sample lies between --from and --to; the recording runs from 2027-01-02 03:00:00 to 2027-01-02 04:00:23' \
		numacost report --from 03:10 --to 03:20 folder
	refuses 'no sample lies.* to 2027-01-02 04:00:23' numacost report --to 2026-01-01T00:00 folder
	refuses 'no sample lies.* from 2027-01-02 03:00:00' numacost report --from 2028-01-01T00:00 folder
}

test_from_opens_only_the_parts_that_it_needs() {
	boot '2027-01-02 03:00' 3000 | keep 256K
	at_least 8 "$(find folder -type f | wc -l)" parts
	covers '2027-01-02 03:12:40' 3 --from 2027-01-02T03:12:40 --to 2027-01-02T03:12:43
	holds out '.offset_ns == 760e9'
	covers '2027-01-02 03:30' 600 --from 30m --to 40m
	ASAN_OPTIONS=detect_leaks=0 exits '0|1' strace -o calls -e trace=openat \
		numacost report --from 2027-01-02T03:30:40 --to 2027-01-02T03:30:41 folder
	# The oldest part says when the recording starts, and the second may be the last of its part.
	at_most 3 "$(grep -c '"numacost-0' calls)" 'opened parts'
}

test_a_time_of_day_is_its_latest_occurrence() {
	boot '2027-01-02 00:00' 360 every=600 >made
	keep 1M <made
	covers '2027-01-04 03:10' 2 --from 03:10 --to 03:30
	covers '2027-01-03 23:50' 2 --from 23:50 --to 00:10
	covers '2027-01-03 12:00' 144 --from 12:00
	covers '2027-01-02 00:00' 294 --to 01:00
	covers '2027-01-02 03:10' 2 --from 03:10 --to 2027-01-02T03:30
	exits '0|1' numacost report --from 03:10 --to 03:30 made
	says out 'from 2027-01-02 03:10:00'
}

test_a_clock_that_is_set_back_hides_nothing() {
	boot '2027-01-02 10:00' 120 every=60 | keep 1M
	boot '2027-01-02 11:00' 10 every=60 | keep 1M
	boot '1970-01-02 00:00' 10 every=60 | keep 1M
	boot '2027-01-02 13:00' 60 every=60 zone=3600 | keep 1M
	boot '2027-01-02 14:00' 10 every=60 | keep 1M
	covers '2027-01-02 10:00' 210
	covers '2027-01-02 11:30' 5 --from 2027-01-02T11:30 --to 2027-01-02T11:35
	covers '1970-01-02 00:05' 2 --from 1970-01-02T00:05 --to 1970-01-02T00:07
	covers '2027-01-02 13:30' 5 --from 2027-01-02T14:30 --to 2027-01-02T14:35
}

test_diff_takes_a_folder_as_one_recording() {
	mkdir old new
	boot '2027-01-02 03:00' 600 >made
	keep 128K old/1 <made
	cp -r old/1 old/2
	cp -r old/1 new/1
	cp made new/2
	cp made new/3
	exits 0 numacost diff --json old/1 made
	holds out '[.old.runs, .old.window_ns, .new.window_ns] == [1, 600e9, 600e9]'
	exits 0 numacost diff --json --from 03:05 --to 03:06 old new
	holds out '[.old.runs, .new.runs, .old.window_ns] == [2, 3, 60e9]'
}

test_bad_usage_is_named() {
	local size

	boot '2027-01-02 03:00' 1 >made
	for size in 65536 64k 64KiB 1MB '1 GiB' 1.5G 2T; do
		keep "$size" <made
	done
	for size in '' G -1G 1X 1GG 1Gi 1iB 1,5G 1.2.3M 1e9 0x100000 99999999T; do
		refuses 'takes a size such as' keep "$size" <made
	done
	refuses "at least 64K, not '64KB'" keep 64KB <made
	refuses 'needs a folder' numacost record --max-size 1G
	refuses "start of the command's run" numacost record --max-size 1G -o folder -- true
	cp made file
	refuses 'into the folder file: Not a directory' keep 1M file <made
	refuses 'would overwrite folder' numacost record --input folder --max-size 1M -o folder/
	mkdir empty
	refuses 'empty: this folder is no recording' numacost report empty
	awk 'BEGIN {
		print "window ns=1"
		for (i = 0; i < 30000; i++)
			print "process id=" i " stall_ns=" int(rand() * 1e9)
	}' | recording >large
	refuses 'a sample of [0-9]+ bytes does not fit' keep 64K <large
	covers '2027-01-02 03:00' 7
}

run_tests
