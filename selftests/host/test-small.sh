#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Small recordings say what the text says, and record still writes that text unless asked.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"

host=$(realpath "$(dirname "$0")")
data=$host/data

# alike TEXT SMALL [FLAG...]: they give the same report, and the same lines.
alike() {
	exits '0|1' numacost report --json "${@:3}" "$1"
	mv out expected
	exits '0|1' numacost report --json "${@:3}" "$2"
	equal "" "$(<err)"
	cmp expected out
	numacost record --input "$1" -o lines
	numacost record --input "$2" | cmp lines -
}

# The largest numbers, ids that share a place in a column's memory, and more text than is kept.
extremes() {
	local sample id

	for sample in 1 2 3; do
		echo 'window ns=1'
		echo "hint cpu_node=-2147483647 memory_node=2147483647 count=$sample"
		for id in {1..20}; do
			printf 'cgroup id=%d path=/%04000d\\xff\n' "$id" $((id + sample))
			echo "process id=$((id * 1024 + 7)) pid=$((id * id * 7919 % 32749)) cgroup_id=$id"
		done
		echo "slow end_ns=9223372036854775808 seq=$sample address=18446744073709551615"
		echo
	done | recording
}

test_stored_samples_of_version_2_open_whole() {
	alike "$data/causes.rec" "$data/version-2.rec"
	extremes >text
	alike text "$data/odd/extremes.rec"
}

test_small_recordings_give_the_report_of_their_text() {
	local file

	extremes >text
	for file in text "$data"/{version-1,worth,servers,odd/gaps,odd/dated}.rec; do
		numacost record --input "$file" --small -o small
		alike "$file" small
		exits '0|1' numacost report --json lines
		cmp expected out
	done
	gzip <small >gzipped
	alike "$file" gzipped
}

test_a_busy_hour_would_fit_100_mb() {
	awk -v seconds=6 -f "$host/lib/busy.awk" >text
	numacost record --input - --small <text >small
	at_least 1300000000 $((600 * $(wc -c <text))) 'bytes of text an hour'
	at_most 80000000 $((600 * $(wc -c <small))) 'bytes an hour'
	alike text small --from 1 --to 5 --by cgroup
	holds out '.samples == 4 and .slow_event_count == 4096'
}

# A machine that stands still, for record.
saved_machine() {
	cp -r "$data/root" .
	mkdir -p root/run root$debugfs/hold
	touch root$debugfs/hold/default
	export NUMACOST_ROOT=root
}

test_record_writes_text_unless_asked() {
	local name

	saved_machine
	for name in plain.rec plain.rec.gz -; do
		exits 0 numacost record -o $name 0.01 3
		[[ $name != - ]] || name=out
		says $name '^numacost-recording version=1 .* done $'
		equal '3 1' "$(grep -c '^end lines=' $name) $(grep -c '^machine ' $name)"
	done
	exits 0 numacost record --small -o small 0.01 3
	exits 0 numacost record --input small
	diff <(grep -v '^date ' plain.rec) <(grep -v '^date ' out)
}

# As the first release describes them: later fields follow, but count and total_ns end a histogram's line.
test_released_fields_keep_their_places() {
	numacost record --input "$data/version-2.rec" -o text
	awk 'function names() { gsub(/=[^ ]*/, ""); timed = sub(/ count total_ns$/, ""); return $0 " " }
		NR == FNR { released[$1] = names(); was_timed[$1] = timed; next }
		$1 in released && ++checked[$1] &&
			(index(names(), released[$1]) != 1 || timed != was_timed[$1]) { print }
		END { exit !checked["fault"] || !checked["scanner"] }' "$data/version-1.rec" text >moved
	equal "" "$(<moved)"
}

test_a_killed_recorder_leaves_its_samples() {
	saved_machine
	background numacost record --small -o small 0.01
	eventually numacost record --input small -o seen 2>polls
	stop $! || true
	exits '0|1' numacost report --json small
	says err 'small is cut off at sample [0-9]+; using its [0-9]+ whole samples'
	holds out '.health.cut_short and .samples >= $seen' --argjson seen "$(grep -c ^end seen)"
}

test_a_full_disk_is_an_error_and_loses_nothing() {
	numacost record --input "$data/version-1.rec" --small -o whole
	refuses 'cannot write small: File too large' \
		prlimit --fsize=$(($(wc -c <whole) - 30)) numacost record --input whole --small -o small
	exits '0|1' numacost report --json small
	says err 'cut off at sample 14; using its 13 whole samples'
	exits 0 numacost record --input small -o text
	says err 'cut off at sample 14'
	equal 'end 13' "$(tail -n 1 text | cut -c1-3) $(grep -c ^end text)"
	saved_machine
	refuses 'cannot write /dev/full: No space left' numacost record --small -o /dev/full 0.01
}

test_the_samples_before_damage_can_be_saved() {
	cp "$data/version-2.rec" small
	printf damage | dd of=small bs=1 seek=$(($(wc -c <small) - 100)) conv=notrunc status=none
	refuses 'small:4: this sample is damaged; numacost record --input' numacost report small
	refuses 'the copy has the first 3 samples' numacost record --input small --small -o saved
	exits '0|1' numacost report --json saved
	holds out '.samples == 3'
	cat "$data"/version-2.rec{,} >twice
	refuses "more after the recording's end" numacost report twice
}

test_bad_copies_are_refused() {
	cp "$data/version-2.rec" small
	ln -s small link
	refuses 'would overwrite link' numacost record --input small -o link
	refuses 'would overwrite small' sh -c 'numacost record --input - -o small <small'
	refuses 'this is no recording' numacost record --input "$data/stock.config" -o small
	cmp "$data/version-2.rec" small
	refuses 'takes only --small, --max-size and -o' numacost record --input small 5
	exits 2 script -qec 'numacost record --small --input small' /dev/null
	says out 'say where the recording goes: numacost record --small -o FILE'
}

run_tests
