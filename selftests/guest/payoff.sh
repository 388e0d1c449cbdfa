#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Balancing off against on, judged by the guest's own count of remote misses.
# shellcheck source=selftests/harness/tap.sh
. "$(dirname "$0")/tap.sh"

# experiment WHERE LAPS: scored by its remote misses. ./on is the probed run with balancing.
experiment() {
	[[ ${REMOTE_NS:-} ]] || lacks 'a guest with --remote-ns'
	fast_scans
	setting $params/fate_ms 3600000
	exits 0 numacost ab --json --vary numa_balancing=0,1 --runs 2 --warmup 0 \
		--metric '([0-9]+) remote misses' -- chase "$@"
	jq '.runs[] | select(.kind == "stall" and .settings.numa_balancing == "1")' out >on
	jq -r '"# remote misses: \(.results[0] | [.a.mean, .b.mean])"' out
	jq -r '"# " + .worth' on
}

test_misplaced_memory_gains() {
	experiment misplaced 4
	holds out '.results[0] | .b.mean < .a.mean / 2 and .low_percent <= .high_percent'
	holds on '.fates | .moved_pages >= 2048 and .freed_at_exit_pages >= 2048 * 0.9 and
		.moved_again_pages < 205'
	says on 'went on pages that lasted until their process ended'
}

test_shared_pages_gain_nothing() {
	experiment shared 6
	holds out '.results[0] | .b.mean >= .a.mean * 0.9 and .b.pages_migrated >= 256'
	holds on '.fates | .moved_again_pages >= .moved_pages / 4'
	says on 'on pages that moved again'
}

run_tests
