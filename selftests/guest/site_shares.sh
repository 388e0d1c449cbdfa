#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The sample against shares of time that are known, as this guest counts instructions for its time.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

# has_share: touch_often has the share of the two functions' time that the workload itself has timed,
# within 5 points. The allocator's refills keep that from being just its three quarters of the faults.
has_share() {
	known=$(jq -s 'add | 1 - .seldom_ns / .all_ns' own)
	local both='def of($name): [.code_sites[] | select(.symbol == "touch_" + $name)];
		(sum(of("often")[].total_ns)) as $often | (of("often") + of("seldom")) as $both |
		{share: ($often / sum($both[].total_ns)), samples: sum($both[].samples)}'

	jq -c "def sum(f): [f] | add // 0; $both" out | sed "s/^/# known $known: /"
	holds out "$both | .samples >= 1000 and (.share - $known | fabs) <= 0.05"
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
		(.[0].total_ns / sum(.[].total_ns) - '"$known"' | fabs) <= 0.05 and (.[0].count | near(3 * 4001))'
	shows '.site_sample | .total_ns as $exact | .mappings_ns | near($exact)'
}

# Each process has less than one period of faults.
test_short_lived_processes() {
	needs_icount
	load max_sites=65536 sample_us=200
	later unload
	stage workload brief 4001
	has_share
}

# Their sites would overrun the table several times in each of the reader's intervals.
test_a_crowded_table_thins_the_sample() {
	needs_icount
	load max_sites=512 sample_us=100
	later unload
	stage workload brief 4001
	note '.site_sample'
	holds out '.site_sample | .samples < .total_ns / 1e5 / 4 and .code_sites_ns >= 0.75 * .total_ns'
}

run_tests
