#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Long recordings: exact totals by cgroup, bounded memory, and parts of them.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"

tools=$(realpath "$(dirname "$0")/../../tools")

# farm SECONDS JOBS [PATH]: a service that stalls for 7 ms a second, beside so many new jobs
# of 1 ms each. With PATH, a printf format, each job has a cgroup of its own.
farm() {
	awk -v seconds="$1" -v jobs="$2" -v path="${3:-}" 'BEGIN {
		print "cgroup id=2 path=/db\ncgroup id=3 path=/farm"
		for (t = 1; t <= seconds; t++) {
			print "window ns=1000000000\nprocess id=1 pid=1 cgroup_id=2 stall_ns=7000000"
			# It is too light to keep its row.
			print "process id=2 pid=2 cgroup_id=2 stall_ns=0 hint_faults=1"
			for (job = 10 + t * jobs; job < 10 + (t + 1) * jobs; job++) {
				if (path)
					printf "cgroup id=%d path=" path "\n", job, job
				print "process id=" job " pid=" job " cgroup_id=" (path ? job : 3) " stall_ns=1000000"
			}
			print "scanner total_ns=" 7 + jobs "000000\nhint cpu_node=0 memory_node=1 count=1"
			print "process_total stall_ns=" 7 + jobs "000000 hint_faults=1\n"
		}
	}' | recording
}

cgroups='[.cgroups[] | [.cgroup, .processes, .stall_ns / 1e6, .folded]]'

test_totals_by_cgroup_outlast_the_rows() {
	farm 2003 19 >jobs
	exits 0 numacost report --json jobs
	holds out "$cgroups"' == [["/farm", 38057, 38057, 0], ["/db", 2, 14021, 0], ["", 0, 0, 0]]'
	holds out '.health.folded_processes > 0 and sum(.processes[].stall_ns) == 52078e6'
	exits 0 numacost report jobs
	says out 'lightest processes were folded into other'
	exits 0 numacost report --json --pid 2 jobs
	holds out '[.processes[0], .cgroups[0] | .hint_faults] == [2003, 2003]'
}

test_light_cgroups_fold_into_their_parents() {
	farm 2503 2 /farm/pool/job-%d >jobs
	exits 0 numacost report --json jobs
	holds out "$cgroups"' == [["/db", 2, 17521, 0], ["/farm/pool", 5006, 5006, 5006], ["", 0, 0, 0]]'
	holds out '.processes | any(.pid == 77 and .cgroup == "/farm/pool/job-77")'
	exits 0 numacost report --by cgroup jobs
	says out '/farm/pool \+ 5006 5.0s .* 5006 are folded into their parents'
	exits 0 numacost report --json --cgroup /farm/pool/job-77 jobs
	holds out "$cgroups"'[0] == ["/farm/pool/job-77", 1, 1, 0]'
	farm 2503 2 '(removed\\x20%d)' >removed
	exits 0 numacost report --json removed
	holds out "$cgroups"'[1] == ["(other cgroups)", 5006, 5006, 5006]'
	farm 1009 2 /farm/job-%d >fewer
	exits 0 numacost report --json fewer
	holds out '(.cgroups | length) == 2020 and .health.folded_cgroups == 0'
}

test_more_cgroups_than_are_kept() {
	farm 2503 101 /farm/job-%d >jobs
	exits 0 numacost report --json jobs
	holds out "$cgroups"' == [["/farm", 252803, 252803, 252803], ["/db", 2, 17521, 0], ["", 0, 0, 0]]'
}

# The sanitizers take terabytes of address space, so this needs a plain build.
test_a_day_of_new_cgroups_fits_128_mib() {
	local flag mib

	make -s -j"$(nproc)" -C "$tools" O="$PWD/plain" CFLAGS=-O0
	farm 86400 2 /farm/job-%d.scope >day
	for flag in --by=cgroup --html --json; do
		exits 0 prlimit --as=$((128 << 20)) plain/numacost report $flag day
	done
	holds out "$cgroups"' == [["/db", 2, 604800, 0], ["/farm", 172800, 172800, 172800], ["", 0, 0, 0]]'
	# With too little, it says so or is whole.
	for mib in 104 112; do
		exits '0|2' prlimit --as=$((mib << 20)) plain/numacost report --json day
		grep -q 'out of memory' err || holds out '.processes | length > 16384'
	done
}

test_a_restarted_service_is_one_row_with_its_evicted_processes() {
	printf '%s\n' 'window ns=1' 'cgroup id=2 path=/db' 'process id=1 cgroup_id=2 stall_ns=3000000' '' \
		'window ns=1' 'cgroup id=9 path=/db' 'process id=2 cgroup_id=9 stall_ns=5000000' \
		'evicted set=0 cgroup_id=9 stall_ns=11000000' | recording >restarted
	exits 0 numacost report --json restarted
	holds out "$cgroups"'[0] == ["/db", 2, 19, 0]'
}

# A sample a minute from 23:50 at UTC+2. Minute N, from 1, moves N pages.
night() {
	local minute start

	start=$(date -ud '2030-01-31 21:50' +%s)
	for minute in {1..20}; do
		echo 'window ns=60000000000'
		echo "date unix_ns=$((start + 60 * minute))000000000 utc_offset_s=7200"
		moves 0 1 numa_misplaced "$minute"
		echo
	done | recording >night
}

# minutes FIRST LAST FLAG...: those are what the flags select.
minutes() {
	exits 0 numacost report --json "${@:3}" night
	holds out '[.timeline[].pages_migrated] == [range($first; $last + 1)] and
		.offset_ns == ($first - 1) * 6e10 and .window_ns == ($last - $first + 1) * 6e10 and
		.machine.kernel == "6.12"' --argjson first "$1" --argjson last "$2"
}

test_from_and_to() {
	night
	minutes 3 20 --from 120
	minutes 1 5 --to 5m
	minutes 3 7 --from +1m45s --to 0.12h
	minutes 6 15 --from 23:55 --to 00:05
	minutes 1 12 --to 0:02:10
	minutes 13 14 --from '2030-02-01 00:02' --to 14m
	TZ=Asia/Tokyo minutes 1 20 --from 23:50 --to 2030-02-01T07:00:00
	exits 0 numacost report --from 23:55 --to 00:05 night
	says out 'recording from 2030-01-31 23:55:00 to 2030-02-01 00:05:00 \+0200'
	exits 0 numacost diff --json --from 5m --to 7m night night
	holds out '[.old, .new | .offset_ns, .window_ns] == [3e11, 12e10, 3e11, 12e10]'
}

test_bad_moments_are_named() {
	local bad

	night
	for bad in '' x 1,5 1h30 -5 25:00 '2030-02-30 10:00' 1e9 5mm 99999999999; do
		refuses "--from takes an offset .* not '$bad'" numacost report --from "$bad" night
	done
	refuses '--to 1m is not after --from 90' numacost report --from 90 --to 1m night
	refuses 'no sample lies between .* runs from 2030-01-31 23:50:00 to 2030-02-01 00:10:00' \
		numacost report --from 12:00 night
	farm 3 1 >undated
	refuses 'does not say at what time of day' numacost diff --to 12:00 undated night
}

run_tests
