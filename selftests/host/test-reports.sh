#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Reports from saved data: recordings, the web page and the metrics.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"

data=$(realpath "$(dirname "$0")/data")
recording=$data/version-1.rec
gaps=$data/odd/gaps.rec

# in_file FILE KIND FIELD: its sum, without the reader's help.
in_file() {
	debugfs=$(dirname "$1") field "${1##*/}" "^$2 " "$3"
}

test_version_1_opens_whole() {
	exits '0|1' numacost report --json "$recording"
	equal "" "$(<err)"
	holds out '.machine.arch == "arm64" and .samples == $samples and (.timeline | length) == $samples and
		sum(.migrations[].pages) == $pages and $pages > 0 and sum(.faults[].count) == $faults and
		sum(.timeline[].hint_faults) == sum(.hints[].count)' \
		--argjson samples "$(grep -c ^end "$recording")" \
		--argjson pages "$(in_file "$recording" migration pages)" \
		--argjson faults "$(in_file "$recording" fault count)"
	exits '0|1' numacost report "$recording"
	says out '1% of [0-9]+ hint faults were local; pages were still moving.* OVER TIME'
	fits out
}

test_node_ids_with_gaps() {
	exits 1 numacost report "$gaps"
	says out 'MiB MOVED to 0 to 8 to 250 from 0 - 10.0 0 from 8 0 - 20.0 from 250 0 0 - '
	says out '25% of 400 hint faults were local.* node 9 900 no local memory'
	says out 'Agrees with /proc/vmstat: hint faults 1300/1300, pages 480/480'
	never_says out '[^ -~]'
	fits out
	exits 1 numacost report --by cgroup "$gaps"
	fits out
}

test_a_wrong_count_is_called_out() {
	sed 's/pgmigrate_success events=480/pgmigrate_success events=481/' "$gaps" >wrong
	exits 1 numacost report wrong
	says out 'DIFFERS from /proc/vmstat: pages 480/481'
}

# confined_and_moving FIELDS: the report, if the process that has one node did that too.
confined_and_moving() {
	sed "s/nr_mems=1 /&$1 /" "$gaps" >moving
	exits '0|1' numacost report --json moving
}

test_a_few_moves_do_not_hide_a_confined_process() {
	confined_and_moving 'flow_src=8 flow_dst=0 pages_migrated=2'
	holds out 'found | index("cpuset_confined")'
	confined_and_moving 'flow_src=0 flow_dst=0 pages_migrated=50000000'
	holds out 'found | index("cpuset_confined")'
	confined_and_moving 'flow_src=8 flow_dst=0 pages_migrated=50000000'
	holds out 'found | index("cpuset_confined") | not'
}

# longest_scan PID NS: the report, if process 4194302 scanned for 60 ms, and PID once for NS.
longest_scan() {
	sed "s/comm=fifteen-letters cgroup_id=5 /&stall_ns=61000000 scan_ns=60000000 /
		s/^slow end_ns.*/slow end_ns=1 seq=1 kind=scan pid=$1 latency_ns=$2/" "$gaps" >scans
	exits '0|1' numacost report --json scans
}

test_one_slow_scan_is_no_finding() {
	longest_scan 4194302 59000000
	holds out 'found | index("scanner_dominates") | not'
	longest_scan 4194302 20000000
	holds out 'found | index("scanner_dominates")'
	longest_scan 4194303 59000000
	holds out 'found | index("scanner_dominates")'
}

test_cut_recordings_warn_and_damaged_ones_fail() {
	local second

	second=$(grep -n ^end "$recording" | sed -n '2s/:.*//p')
	head -n $((second + 3)) "$recording" >cut
	{ cat cut; head -c 100000 /dev/zero; } >zeroes
	gzip <cut | head -c -8 >gzipped
	for file in cut zeroes gzipped; do
		exits '0|1' numacost report --json $file
		says err 'cut off .* 2 whole samples'
		holds out '.samples == 2 and .health.cut_short'
	done
	sed "$((second + 1))d" "$recording" >damaged
	refuses 'damaged:[0-9]+: the sample has [0-9]+ lines, not' numacost report damaged
	cat "$gaps" "$gaps" >twice
	refuses "more after the recording's end" numacost report twice
	sed 1s/version=1/version=3/ "$gaps" >future
	refuses 'has version 3.*use a newer numacost' numacost report future
	refuses 'this is no recording' numacost report "$data/stock.config"
	{ head -n 1 "$gaps"; head -c 40000 /dev/zero | tr '\0' '['; } >long
	refuses 'long:2: the line is longer than the limit of 32768 bytes' numacost report long
}

test_a_cgroup_that_the_recording_lacks_is_an_error() {
	printf '%s\n' 'numacost-recording version=1' 'machine page_size=4096' 'window ns=1' \
		'cgroup id=2 path=/web/api' 'end lines=3' 'done' >recorded
	exits 0 numacost report --cgroup /web recorded
	refuses 'recorded has no cgroup /we; --by cgroup' numacost report --cgroup /we recorded
}

test_a_failed_report_leaves_the_old_file() {
	echo old >report
	exits 2 numacost report -o report absent
	exits 2 bash -c 'ulimit -f 1; numacost report -o report "$0"' "$recording"
	equal old "$(<report)"
	equal report "$(echo report*)"
}

test_a_day_of_samples() {
	awk 'BEGIN {
		print "numacost-recording version=1\nmachine page_size=4096\nprobe name=routes state=attached"
		for (i = 0; i < 86400; i++) {
			print "window ns=1000000000\nmigration src=0 dst=1 reason=numa_misplaced pages=3"
			print "process id=" i " stall_ns=" i "\nprocess_total stall_ns=" i "\nscanner total_ns=" i
			print "slow end_ns=" i " seq=" i " latency_ns=" i "\nend lines=" (i ? 6 : 8)
		}
		print "done"
	}' >day
	exits 0 numacost report --json day
	holds out '.samples == 86400 and .migrations[0].pages == 259200 and (.timeline | length <= 240) and
		sum(.processes[].stall_ns) == 86400 * 86399 / 2 and ([.slow_events[].latency_ns] | max) == 86399'
}

# browse FILE: the page as Chromium built it, in ./dom.
browse() {
	local sandbox=()

	# The sandbox needs privileges that root and a chroot do not give it; the page is our own.
	((EUID)) && unshare -Ur true 2>/dev/null || sandbox=(--no-sandbox)
	timeout 300 chromium --headless --disable-gpu --disable-quic --no-first-run \
		--disable-background-networking --disable-component-update --disable-sync \
		--user-data-dir="$PWD/profile" "${sandbox[@]}" --dump-dom "file://$PWD/$1" >dom 2>browser
}

test_page_in_chromium() {
	exits '0|1' numacost report --html -o page.html "$recording"
	never_says page.html '<script|<link|src=|href=|url\(|//'
	browse page.html
	says dom '<svg id="heat-hints".*<rect x=.*<svg id="locality".*<circle.*<table id="matrix">.*<svg class="histogram"'
	never_says dom 'nan|inf\b'
	exits 1 numacost report --html -o page.html "$gaps"
	browse page.html
	says dom '&lt;img.*&lt;script&gt;|&lt;script&gt;.*&lt;img'
	never_says dom '<script|<img|<b>'
}

test_metrics_pass_promtool_and_node_exporter() {
	local port pages

	mkdir metrics
	NUMACOST_ROOT=$data/root exits 0 numacost show --prometheus -o metrics/numacost.prom
	equal metrics/numacost.prom "$(echo metrics/*)"
	promtool check metrics <metrics/numacost.prom
	never_says metrics/numacost.prom 'pid|comm|cgroup'

	background prometheus-node-exporter --web.listen-address=127.0.0.1:0 --collector.disable-defaults \
		--collector.textfile --collector.textfile.directory=metrics 2>exporter
	eventually grep -q 'Listening on.*127.0.0.1:[1-9]' exporter
	port=$(sed -n 's/.*Listening on.*127.0.0.1:\([0-9]*\).*/\1/p' exporter)
	curl -sS --noproxy '*' "http://127.0.0.1:$port/metrics" >scraped
	says scraped 'node_textfile_scrape_error 0'
	pages=$(in_file "$data/root$debugfs/migrations" migration pages)
	equal "$pages" "$(awk '/^numacost_migrated_pages_total/ { n += $2 } END { print n }' scraped)"
	equal "$(in_file "$data/root$debugfs/faults" fault count)" \
		"$(awk '/^numacost_fault_duration_seconds_bucket.*Inf/ { n += $2 } END { print n }' scraped)"
}

test_nohz_full_cpus_get_a_warning_before_the_kernel_is_patched() {
	cp -r "$data/root" root
	mkdir -p root/sys/devices/system/cpu "root$debugfs/hold"
	touch "root$debugfs/hold/default"
	export NUMACOST_ROOT=root
	echo 2-3 >root/sys/devices/system/cpu/nohz_full
	exits 0 numacost record -o on 0.01 1
	never_says err nohz_full
	sed -i 's/ probes=[a-z]*/ probes=none/' "root$debugfs/info"
	exits 0 numacost record -o off 0.01 1
	says err 'briefly stops the nohz_full CPUs 2-3;'
	echo '(null)' >root/sys/devices/system/cpu/nohz_full
	exits 0 numacost record -o none 0.01 1
	never_says err nohz_full
}

test_unknown_format_names_the_remedy() {
	cp -r "$data/root" root
	sed -i s/format=1/format=2/ root$debugfs/*
	NUMACOST_ROOT=root refuses 'writes format 2, and this reader .* install the reader and the module of one release' \
		numacost show
}

# moving [DATE-FIELDS]: 20 s from 500 s on CLOCK_MONOTONIC. Pages move in the first four, and a
# slow fault ends in the eighth.
moving() {
	local second

	for second in {1..20}; do
		echo 'window ns=1000000000'
		echo "clock now_ns=$((500 + second))000000000"
		[[ -z ${1:-} ]] || echo "date unix_ns=$((1896134400 + second))000000000 $1"
		echo 'hint cpu_node=0 memory_node=0 count=100'
		((second > 4)) || moves 1 0 numa_misplaced 1000
		((second != 8)) || echo 'slow end_ns=507250000000 seq=1 latency_ns=9000000 kind=fault detail=minor'
		echo
	done | recording
}

test_one_clock_throughout() {
	moving utc_offset_s=7200 >dated
	exits '0|1' numacost report dated
	says out 'Measured from 2030-02-01 02:00:00 to 2030-02-01 02:00:20 \+0200'
	says out 'after 02:00:04.0.* OVER TIME .* to 02:00:02.0 .* ENDED AT .* 9.0ms 02:00:07.250 '
	exits '0|1' numacost report --html --from 02:00:05 dated
	says out 'from 2030-02-01 02:00:05 to .*>02:00:05.0<.*>02:00:20.0<.* 02:00:07.250 '
	never_says out '\+[0-9.]+s'

	moving >undated
	exits '0|1' numacost report undated
	says out 'after \+4.0s.* OVER TIME .* to \+2.0s .* ENDED AT .* 9.0ms \+7.250s '
	exits '0|1' numacost report --html --from +5s undated
	says out 'from \+5.0s to \+20.0s.*>\+5.0s<.*>\+20.0s<.* \+7.250s '
	never_says out '[0-9]:[0-9][0-9]:'
}

run_tests
