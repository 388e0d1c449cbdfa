#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "ab" on a copy of a machine's settings.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/copy.sh
. "$(dirname "$0")/lib/copy.sh"

data=$(realpath "$(dirname "$0")/data")

test_finds_a_difference_and_says_what_never_fired() {
	use_copy
	exits 0 numacost ab --vary numa_balancing=0,1 --param 'n=1,$(x);*' --metric 'got ([0-9.]+)' -- \
		sh -c 'echo "$1" >>seen; echo "got 1$(cat "$0")0.$(wc -l <seen)"' root$balancing '<{n}>'
	says out '1 metric 100.[0-9]+ 110.[0-9]+ \+[0-9.]+% \+[0-9.]+\.\.\+[0-9.]+ higher'
	says out 'numa_balancing never fired.*with probes off.*stall was not measured'
	equal $'     12 <$(x);*>\n     12 <1>' "$(LC_ALL=C sort seen | uniq -c)"
	equal 0 "$(<root$balancing)"
	fits out
}

test_shows_failures_and_missing_metrics() {
	use_copy
	exits 1 numacost ab --vary numa_balancing=0,1 --metric 'got ([0-9,]+)' -- \
		sh -c 'echo got none; exit $(cat "$0")' root$balancing
	says out 'metric no metric failed'
	says err 'failed with status 1: got none'
	exits 1 numacost ab --vary numa_balancing=0,1 --runs 1 -- sh -c 'printf "a\\0b\\nlast words"; exit 3'
	says err 'failed with status 3: last words'
	exits 0 numacost ab --json --vary numa_balancing=0,1 --runs 1 -- true
	holds out '.results[0] | .test == "wall time" and .verdict == "inconclusive" and .low_percent == null'
	exits 0 numacost ab --markdown --vary numa_balancing=0,1 --param 'n=a|<b>' -- echo '{n}'
	says out '\| a\\\|\\<b\\> wall time \|'
}

test_refuses_bad_plans() {
	use_copy
	refuses 'say what to compare' numacost ab -- true
	refuses "takes numa_balancing, thp, a sysctl .* has no 'swap'" numacost ab --vary swap=0,1 -- true
	refuses "thp takes always,madvise,never, not 'on'" numacost ab --vary thp=on,never -- true
	refuses "has no 'probes'" numacost ab --vary probes=none,all -- true
	refuses "has no '../../etc/passwd'" numacost ab --vary ../../etc/passwd=0,1 -- true
	refuses 'names kernel.numa_balancing twice' \
		numacost ab --vary numa_balancing=0,1 --vary kernel.numa_balancing=0,1 -- true
	refuses 'a name of its own' numacost ab --vary thp=always,never --metric '(a)' --metric 'b=(b)' -- true
	refuses 'needs two values' numacost ab --vary thp=never -- true
	refuses 'has no \{size\}' numacost ab --vary thp=always,never --param size=1 -- true
	refuses 'Unmatched' numacost ab --vary thp=always,never --metric '(' -- true
	refuses 'whole number from 1' numacost ab --vary thp=always,never --runs 0 -- true
	refuses 'cannot run absent' numacost ab --vary numa_balancing=1,0 -- absent
	equal 0 "$(<root$balancing)"
}

test_several_metrics_have_names() {
	local plan=(ab --json --vary 'numa_balancing=0,1' --runs 2)

	use_copy
	exits 0 numacost "${plan[@]}" --metric 'rate=([0-9]+) a second' --metric 'p99=tail: ([0-9.]+)' \
		--metric 'ops=([0-9]+)' --metric 'absent=none ([0-9]+)' -- \
		sh -c 'echo "5$(cat "$0") a second"; echo "ops=7 tail: 1.$(cat "$0")"' root$balancing
	holds out '[.results[] | [.test, .a.mean, .b.mean]] ==
		[["rate", 50, 51], ["p99", 1, 1.1], ["ops", 7, 7], ["absent", null, null]]'
	# A lone one keeps its row if some runs lack it.
	exits 0 numacost "${plan[@]}" --metric 'rate=got ([1-9])' -- sh -c 'echo "got $(cat "$0")"' root$balancing
	holds out '[.results[] | [.test, .a.missing, .b.mean]] == [["rate", 2, 1]]'
	# One expression may start like a name.
	exits 0 numacost "${plan[@]}" --metric 'ops=([0-9]+)' -- echo 12 ops=7 13
	holds out '[.results[] | [.test, .a.mean]] == [["metric", 7]]'
}

# varies NAME FILE: each value is in that file during its runs, and the old one afterwards.
varies() {
	install -D /dev/stdin "root$2" <<<17
	exits 0 numacost ab --json --vary "$1=3,4" --runs 2 --metric '([0-9]+)' -- cat "root$2"
	holds out '.results[0] | [.knob, .a.mean, .b.mean] == [$name, 3, 4]' --arg name "$1"
	equal 17 "$(<"root$2")"
}

test_any_setting_can_be_varied() {
	use_copy
	varies vm.swappiness /proc/sys/vm/swappiness
	holds out '.results[0].never_fired | not'
	varies scan_size_mb /sys/kernel/debug/sched/numa_balancing/scan_size_mb
	holds out '.results[0].never_fired'
	varies scan_delay_ms ${balancing}_scan_delay_ms
	varies khugepaged.pages_to_scan $thp/khugepaged/pages_to_scan
	varies max_ptes_none $thp/khugepaged/max_ptes_none
	# Two names for one setting, and values that are markup.
	ln root/proc/sys/vm/{swappiness,alias}
	exits '0|1' numacost ab --markdown --runs 1 --vary vm.swappiness=1,2 --vary $'vm.alias=a|<i>,\e' -- true
	equal 17 "$(<root/proc/sys/vm/swappiness)"
	never_says out $'<i>|a\\||\e'
	exits 137 numacost ab --vary vm.swappiness=3,4 -- sh -c 'kill -KILL $PPID'
	exits 0 numacost ab --vary numa_balancing=0,1 --runs 1 -- true
	says err 'restoring .* vm.swappiness is 3, and was 17'
	equal 17 "$(<root/proc/sys/vm/swappiness)"
}

test_an_ambiguous_score_ends_the_experiment() {
	use_copy
	refuses "output:2: the number '1,234' is ambiguous.*LC_ALL=C" \
		numacost ab --vary numa_balancing=1,0 --metric 'got ([0-9,]+)' -- printf 'x\ngot 1,234\n'
	equal 0 "$(<root$balancing)"
	refuses ambiguous numacost ab --json --vary numa_balancing=0,1 --warmup 0 --metric 'got ([0-9,]+)' -- \
		sh -c 'echo >>runs; [ "$(wc -l <runs)" -lt 3 ] && echo got 999 || echo got 1,000'
	holds out '.interrupted and [.runs[].scores[0].value] == [999, 999]'
}

test_prepare_runs_after_the_knob_and_outside_the_measurement() {
	use_copy
	printf 'x 0\nnuma_hint_faults 0\n' >root/proc/vmstat
	exits 0 numacost ab --json --vary numa_balancing=0,1 --param 'n=a;touch pwned' --runs 2 \
		--metric 'got ([0-9]+)' --prepare "echo \"prepare \$(cat root$balancing) {n}\" >>log; echo got 5;
			printf 'x 0\nnuma_hint_faults %d\n' \$(wc -l <log) >root/proc/vmstat" -- \
		sh -c 'echo run >>log; echo got 7'
	equal "$(printf 'prepare %d a;touch pwned\nrun\n' 0 1 0 1 1 0)" "$(<log)"
	holds out '.runs | length == 6 and all(.scores[0].value == 7 and .hint_faults == 0)'
	[[ ! -e pwned ]] || fail 'the value of --param ran as a command'
}

test_a_failed_prepare_keeps_the_finished_runs() {
	use_copy
	refuses 'prepare failed with status 3.*: no service' numacost ab --json --vary numa_balancing=1,0 \
		--warmup 0 --prepare 'echo >>runs; [ "$(wc -l <runs)" -lt 4 ] || { echo no service; exit 3; }' -- true
	holds out '.interrupted and (.runs | length) == 3'
	equal 0 "$(<root$balancing)"
}

test_a_run_whose_knob_was_changed_is_left_out() {
	use_copy
	exits 1 numacost ab --vary numa_balancing=0,1 --runs 2 --prepare "echo 0 >root$balancing" -- true
	says out 'wall time s [0-9.]+ disturbed .*DISTURBED: in 2 runs'
}

test_thp_rules_only_sizes_that_inherit() {
	use_copy
	thp_sizes 64=never 2048=inherit
	exits 0 numacost ab --vary thp=always,never --runs 1 -- true
	says out 'thp never fired'
	never_says out inherit
	thp_sizes 64=inherit 2048=always
	exits 0 numacost ab --vary thp=always,never --runs 1 -- true
	says out 'the same on both sides: 2M=always'
	never_says out 'never fired'
	thp_sizes 64=never
	refuses 'would change nothing.*echo inherit > /sys/.*hugepages-2048kB/enabled' \
		numacost ab --vary thp=always,never -- true
}

test_a_killed_reader_leaves_no_file() {
	use_copy
	mkdir results
	echo old >results/report
	background numacost ab -o results/report --vary numa_balancing=0,1 -- sh -c 'echo $$ >started; exec sleep 600'
	eventually test -s started
	later kill "$(<started)"
	stop $! || true
	equal 'report old' "$(ls results) $(<results/report)"
	refuses 'cannot write absent/report' numacost ab -o absent/report --vary numa_balancing=0,1 -- touch ran
	[[ ! -e ran ]] || fail 'the command ran, though its result had nowhere to go'
}

run_tests
