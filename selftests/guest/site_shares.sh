#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The sample against shares of time that are known, as this guest counts instructions for its time.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

# has_share: touch_often has three quarters of the two functions' time, within 5 points.
has_share() {
	local both='def of($name): [.code_sites[] | select(.symbol == "touch_" + $name)];
		(sum(of("often")[].total_ns)) as $often | (of("often") + of("seldom")) as $both |
		{share: ($often / sum($both[].total_ns)), samples: sum($both[].samples)}'

	jq -c "def sum(f): [f] | add // 0; $both" out | sed 's/^/# /'
	holds out "$both | .samples >= 1000 and (.share - 0.75 | fabs) <= 0.05"
}

needs_icount() {
	[[ ${ICOUNT:-} ]] || lacks icount
}

# A turn takes about a period here, so evenly spaced draws would keep meeting the same fault.
test_strictly_periodic_work() {
	needs_icount
	setting $params/sample_us 12
	stage workload turns 4001
	has_share
	shows '[($own.often, $own.seldom) as $start | .mappings[] | select(.start == $start)] |
		(.[0].total_ns / sum(.[].total_ns) - 0.75 | fabs) <= 0.05 and (.[0].count | near(3 * 4001))'
	shows '.site_sample | .total_ns as $exact | .mappings_ns | near($exact)'
}

# Each process has less than one period of faults.
test_short_lived_processes() {
	needs_icount
	setting $params/sample_us 200
	stage workload brief 6007
	has_share
	holds out 'sum(.code_sites[].total_ns) >= 0.9 * .site_sample.total_ns'
}

run_tests
