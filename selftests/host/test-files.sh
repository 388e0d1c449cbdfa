#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# No input is overwritten, no damage passes for a cut, and no result is lost.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/copy.sh
. "$(dirname "$0")/lib/copy.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"

data=$(realpath "$(dirname "$0")/data")

test_an_input_is_never_the_output() {
	local name words

	use_copy
	cp "$data"/{odd/gaps.rec,stock.config,nodes.json} .
	while read -r name words; do
		cp "$name" input
		ln -sf input symbolic
		ln -f input hard
		for output in input symbolic hard; do
			# shellcheck disable=SC2086,SC2094
			refuses "would overwrite $output" numacost ${words/OUT/$output} <input
			cmp "$name" input
		done
	done <<-'END'
		gaps.rec report -o OUT input
		gaps.rec report -o OUT -
		gaps.rec diff -o OUT gaps.rec symbolic
		gaps.rec record -o OUT --input hard
		gaps.rec run -o OUT -- cat
		stock.config check -o OUT --config stock.config --config input
		stock.config check -o OUT --config stock.config --against input
		nodes.json report -o OUT --nodes input gaps.rec
		nodes.json ab -o OUT --nodes input --vary numa_balancing=0,1 -- true
	END
	exits 0 numacost record -o /dev/stdout --input - < <(cat gaps.rec)
	refuses 'this is no recording' numacost report -o /dev/null /dev/null
}

# Twelve samples that gzip cannot make much of, in each form.
forms() {
	awk 'BEGIN {
		for (t = 0; t < 12; t++) {
			print "window ns=1000000000"
			for (i = 1; i < 400; i++)
				print "process id=" i " stall_ns=" (seed = (seed * 75 + 74) % 65537) * 9973
			print ""
		}
	}' | recording >text
	numacost record --input text --small -o small
	gzip -n <text >text.gz
	gzip -n <small >small.gz
}

test_zeroes_are_a_cut_only_at_the_end() {
	local file size tenths

	forms
	for file in text text.gz small small.gz; do
		size=$(wc -c <$file)
		for tenths in 5 6 7 8; do
			{ head -c $((size * tenths / 10)) $file; head -c 64 /dev/zero; } >ending
			exits '0|1' numacost report --json ending
			says err 'cut off'
			holds out '.health.cut_short and .samples > 0 and .samples < 12'
			{ cat ending; tail -c +$((size * tenths / 10 + 65)) $file; } >holed
			refuses 'holed:[0-9]+: .*damaged.* numacost record --input' numacost report holed
		done
	done
}

test_a_hole_has_its_line_and_what_is_before_it_can_be_saved() {
	local line

	forms
	line=$(grep -n ^end text | sed -n '3s/:.*//p')
	{ head -n "$line" text; printf '\0'; tail -n +$((line + 1)) text; } >holed
	gzip <holed >gzipped
	{ head -n "$line" text | gzip; head -c 512 /dev/zero; tail -n +$((line + 1)) text | gzip; } >members
	for file in holed gzipped members; do
		refuses "$file:$((line + 1)): .*hole of zeroes" numacost report $file
		refuses 'the copy has the first 3 samples' numacost record --input $file -o saved
	done
	refuses 'hole of zeroes' numacost diff text - < <(cat holed)
	{ cat text; head -c 512 /dev/zero; } >padded
	exits '0|1' numacost report padded
	equal "" "$(<err)"
	cat padded text >twice
	refuses 'hole of zeroes' numacost report twice
}

# on_a_full_disk COMMAND...: as exits does, but only a pipe takes more than 100 bytes.
on_a_full_disk() {
	exits 2 bash -o pipefail -c '{ prlimit --fsize=100 "$@" 2>&1 >&3 | cat >&2; } 3>&1 | cat' - "$@"
}

test_a_result_that_cannot_be_written_is_printed() {
	local output words

	use_copy
	cp -r "$data/root/sys/module" root/sys
	install -D /dev/null root$debugfs/hold/default
	ln -s result link
	while read -r words; do
		for output in result link /dev/full; do
			echo old >result
			# shellcheck disable=SC2086
			on_a_full_disk numacost ${words/OUT/$output}
			says err "cannot write $output: .*the result went to standard output"
			holds out '.machine.nodes | length == 4'
			equal 'result old' "$(echo result*) $(<result)"
		done
	done <<-'END'
		show --json -o OUT
		run --json -o OUT -- true
		ab --json -o OUT --probed --runs 1 --vary numa_balancing=0,1 -- true
	END
	on_a_full_disk numacost show --json -o series 0.01 3
	holds out '.samples == 1'
	for words in 'run -- true' 'top -b 0.01 1'; do
		refuses 'balancing off.*the result went to standard error' sh -c "numacost $words >/dev/full"
	done
}

test_a_link_stays_one_and_a_series_has_each_report_once() {
	echo old >result
	ln -s result link
	exits '0|1' numacost report --json -o link "$data/odd/gaps.rec"
	holds result '.samples == 1'
	[[ -L link ]]
	NUMACOST_ROOT=$data/root exits '0|1' numacost show --json -o series 0.01 3
	equal '3 3' "$(wc -l <series) $(jq -s length series)"
	exits '0|1' numacost report --json -o /dev/stdout "$data/odd/gaps.rec"
	cmp out result
}

run_tests
