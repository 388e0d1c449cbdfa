#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "check" on kernel configs, and "ab" on a copy of a machine's settings.
# shellcheck source=selftests/lib/tap.sh disable=SC2016
. "$(dirname "$0")/../lib/tap.sh"

data=$(realpath "$(dirname "$0")/../data")

# verdict_on CONFIG [FLAG...]: the ids of its findings.
verdict_on() {
	exits '0|1' numacost check --json --config "$@"
	jq -r '[.findings[].id] | join(" ")' out
}

test_configs_are_judged() {
	exits 0 numacost check --config "$data/stock.config"
	exits 1 numacost check --config "$data/rt.config"
	says out 'without CONFIG_NUMA_BALANCING,'
	sed 's/^\(.*DEFAULT_ENABLED\)=y/# \1 is not set/' "$data/stock.config" >off
	equal balancing_not_default "$(verdict_on off)"
	grep -v NUMA "$data/stock.config" >flat
	equal "" "$(verdict_on flat)"
	equal option_lost "$(verdict_on flat --against "$data/stock.config")"
	sed 's/_ALWAYS=y/_MADVISE=y/; /MADVISE is not/d' "$data/stock.config" >madvise
	equal "" "$(verdict_on madvise)"
	equal thp_default_changed "$(verdict_on madvise --against "$data/stock.config")"
	says out 'from always to madvise'
}

test_configs_in_any_wrapping() {
	local name file want

	for name in stock rt; do
		want=$(verdict_on "$data/$name.config")
		gzip <"$data/$name.config" >gzipped
		sed 's/$/\r/' "$data/$name.config" >crlf
		tr '\n' '\r' <"$data/$name.config" >cr
		{ printf '\xef\xbb\xbf'; grep NUMA=y crlf; grep -v NUMA=y crlf; } | gzip >bom
		for file in gzipped crlf cr bom -; do
			equal "$want" "$(verdict_on $file <gzipped)"
		done
	done
}

test_what_is_no_config_is_refused() {
	: >empty
	refuses 'no kernel config' numacost check --config empty
	refuses "version-1.rec:1: this is no kernel config" numacost check --config "$data/version-1.rec"
	refuses 'Is a directory' numacost check --config .
	refuses 'No such file' numacost check --config "$data/stock.config" --against absent
	iconv -t UTF-16 "$data/stock.config" >wide
	refuses 'UTF-16' numacost check --config wide
	gzip <"$data/stock.config" | head -c -30 >short
	refuses 'cut off' numacost check --config short
	echo CONFIG_NUMA=maybe >odd
	refuses "odd:1: CONFIG_NUMA must be y or n" numacost check --config odd
}

# A copy to write to, without the module.
use_copy() {
	cp -r "$data/root" root
	rm -r root/sys/module
	mkdir root/run root/boot
	export NUMACOST_ROOT=$PWD/root
}

test_machine_config_in_proc_and_boot_overrides() {
	use_copy
	gzip <"$data/stock.config" >root/proc/config.gz
	echo 'ro numa_balancing=disable transparent_hugepage=never -- numa=off' >root/proc/cmdline
	exits 1 numacost check
	says out 'proc/config.gz.*now off \(mode 0\).*overrides numa_balancing=disable transparent_hugepage=never THP'
	poke root$balancing 3
	exits 0 numacost check
	says out 'on\+tiering \(mode 3\)'
}

test_ab_finds_a_difference_and_says_what_never_fired() {
	use_copy
	exits 0 numacost ab --vary numa_balancing=0,1 --param 'n=1,$(x);*' --metric 'got ([0-9.]+)' -- \
		sh -c 'echo "$1" >>seen; echo "got 1$(cat "$0")0.$(wc -l <seen)"' root$balancing '<{n}>'
	says out '1 metric 100.[0-9]+ 110.[0-9]+ \+[0-9.]+% \+[0-9.]+\.\.\+[0-9.]+ higher'
	says out 'numa_balancing never fired.*with probes off.*stall was not measured'
	equal $'     12 <$(x);*>\n     12 <1>' "$(LC_ALL=C sort seen | uniq -c)"
	equal 0 "$(<root$balancing)"
	fits out
}

test_ab_shows_failures_and_missing_metrics() {
	use_copy
	exits 1 numacost ab --vary numa_balancing=0,1 --metric 'got ([0-9,]+)' -- \
		sh -c 'echo got 1,234; exit $(cat "$0")' root$balancing
	says out 'metric no metric failed'
	says err 'failed with status 1: got 1,234'
	exits 1 numacost ab --vary numa_balancing=0,1 --runs 1 -- sh -c 'printf "a\\0b\\nlast words"; exit 3'
	says err 'failed with status 3: last words'
	exits 0 numacost ab --json --vary numa_balancing=0,1 --runs 1 -- true
	holds out '.results[0] | .test == "wall time" and .verdict == "inconclusive" and .low_percent == null'
	exits 0 numacost ab --markdown --vary numa_balancing=0,1 --param 'n=a|<b>' -- echo '{n}'
	says out '\| a\\\|\\<b\\> wall time \|'
}

test_ab_refuses_bad_plans() {
	use_copy
	refuses 'say what to compare' numacost ab -- true
	refuses "knows numa_balancing and thp, not 'swap'" numacost ab --vary swap=0,1 -- true
	refuses "thp takes always,madvise,never, not 'on'" numacost ab --vary thp=on,never -- true
	refuses 'needs two values' numacost ab --vary thp=never -- true
	refuses 'has no \{size\}' numacost ab --vary thp=always,never --param size=1 -- true
	refuses 'Unmatched' numacost ab --vary thp=always,never --metric '(' -- true
	refuses 'whole number from 1' numacost ab --vary thp=always,never --runs 0 -- true
	refuses 'cannot run absent' numacost ab --vary numa_balancing=1,0 -- absent
	equal 0 "$(<root$balancing)"
}

run_tests
