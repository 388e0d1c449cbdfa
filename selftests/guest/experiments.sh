#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# check and ab on a live machine, with the real perf and stress-ng.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

settings() {
	cat $balancing $thp/enabled $params/probes
}

test_balancing_investigation() {
	local before

	fast_scans
	before=$(settings)
	# The benchmark ends by the clock, whether or not a scan has reached it.
	exits 0 numacost ab --json --vary numa_balancing=0,1 --runs 2 --warmup 0 -- sh -c \
		'perf bench numa mem -p 2 -t 1 -P 8 -s 1 -zZ0q --thp -1 &&
		{ grep -qx 0 "$0" || workload hinted; }' $balancing
	holds out '.results | length == 1 and (.[0] | .unit == "GB/s" and .a.scored == 2 and .b.mean > 0 and
		.b.hint_faults >= 1009 and .b.cost_ns > 0 and .b.stall_ns >= .b.cost_ns)'
	# Scores are rounded, so they can be equal. Only then does the interval have no width.
	holds out '(.results[0] | .low_percent < .high_percent) == ([.runs[] | select(.kind == "score")] |
		group_by(.settings.numa_balancing) | any(.[0].scores[0].value != .[1].scores[0].value))'
	holds out '[.runs[] | [.settings.numa_balancing, .kind, .probed]] == [["0", "score", false],
		["1", "score", false], ["1", "score", false], ["0", "score", false],
		["0", "stall", true], ["1", "stall", true]]'
	equal "$before" "$(settings)"
}

# Two threads that share memory, bound to two nodes, can never converge.
test_no_convergence_is_no_time() {
	exits 0 numacost ab --probed --vary numa_balancing=0,1 --runs 1 --warmup 0 -- \
		perf bench numa mem -p 1 -t 2 -P 8 -s 1 -C 0,3 -zZ0qcm --thp -1
	says out 'main s no convergence no convergence'
	fits out
}

test_thp_investigation() {
	exits 0 numacost ab --probed --markdown --vary thp=always,madvise --param size=4M,8M --runs 2 \
		--warmup 0 -- stress-ng --malloc 1 --malloc-bytes '{size}' --malloc-max 32 \
		--malloc-ops 211 --seed 1 --metrics
	says out '\| 4M malloc \| ops/s \| [0-9.]+ \| [0-9.]+ \| [-+][0-9.]+% .* \| [1-9][0-9]* / 0 \|.*\| 8M malloc'
	says out 'with probes on'
}

# Only a run of several seconds has rates. The host's tests read recordings of those.
test_stream_investigation() {
	exits 0 numacost ab --probed --json --vary thp=always,madvise --runs 1 --warmup 0 -- bash -c \
		'set -o pipefail; stress-ng --stream 1 --stream-l3-size 1M --stream-ops 3 --metrics 2>&1 |
		tee -a printed'
	holds out '[.results[].test] == ["stream", "stream read", "stream write"]'
	holds out '[.runs[].scores[].value | numbers] | length >= 2 and . == $printed' --slurpfile printed \
		<(awk '$4 == "stream" && $5 ~ /^[0-9]+$/ { print $9 } /memory (read|write) rate/ { print $5 }' printed)
}

test_score_runs_have_probes_off() {
	exits 0 numacost ab --json --vary thp=always,never --vary numa_balancing=0,1 --runs 1 --warmup 0 \
		--metric 'attached ([0-9]+)' -- sh -c "echo attached \$(grep -c state=attached $debugfs/health)"
	holds out '(.results | length == 4) and (.runs | all((.scores[0].value > 0) == .probed))'
}

test_signals_restore_and_keep_finished_runs() {
	local before signal

	before=$(settings)
	for signal in TERM USR1; do
		rm -f ran
		background numacost ab --probed --json -o "$signal" --vary thp=never,madvise --warmup 0 -- \
			sh -c 'echo >>ran; [ "$(wc -l <ran)" -lt 3 ] || { touch third; sleep 600; }'
		eventually test -e third
		rm third
		kill -$signal $!
		exits $((128 + $(kill -l $signal))) wait $!
		holds $signal '.interrupted and (.runs | length == 2)'
		equal "$before" "$(settings)"
	done
}

test_sigkill_is_reported_by_the_next_run() {
	setting $thp/enabled always
	background numacost ab --probed --vary thp=never,madvise -- sh -c 'echo $$ >started; exec sleep 600'
	eventually test -s started
	later kill "$(<started)"
	refuses 'another numacost ab is running' numacost ab --vary thp=never,madvise -- true
	exits '0|1' numacost check
	never_says out killed
	stop $! || true
	exits 1 setpriv --reuid 65534 numacost check
	says out 'killed numacost ab left settings changed: thp is never, and was always'
	exits 0 numacost ab --probed --vary thp=never,madvise --runs 1 --warmup 0 -- true
	says err 'restoring what a killed numacost ab left changed'
	equal always "$(current $thp/enabled)"
}

run_tests
