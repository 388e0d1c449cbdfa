#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Promotion and demotion, against /proc/vmstat, in a guest of the topology "tiered".
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

demotion=/sys/kernel/mm/numa/demotion_enabled
sys=/sys/devices/system/node
more_helpers='def moved($reason): sum(.migrations[] | select(.reason == $reason).pages);
	def of($comm; f): sum(.processes[] | select(.comm | startswith($comm)) | f);'

# The kernel's counts of tiers' moves, as a JSON object.
kernel_counts() {
	poke /proc/sys/vm/stat_refresh 1
	awk '/^pg(promote|demote)_/ { printf "%s\"%s\": %s", n++ ? ", " : "{", $1, $2 }
		END { print "}" }' /proc/vmstat
}

needs_tiers() {
	[[ $(cat /sys/devices/virtual/memory_tiering/*/nodelist | xargs) == '0-1 2-3' ]] || lacks tiers
	# The CPUs would hoard what one test frees, and hand it in during the next.
	setting /proc/sys/vm/percpu_pagelist_high_fraction 100000
}

# begin MODE: counting starts here.
begin() {
	needs_tiers
	no_proactive_compaction
	fast_scans
	# A busy emulator can take seconds from a scan to its faults.
	setting /sys/kernel/debug/sched/numa_balancing/hot_threshold_ms 60000
	poke $balancing 0
	eventually kswapd_rests
	load pingpong_ms=3600000
	kernel_counts >before
	poke $balancing "$1"
}

kswapd_rests() {
	exits '0|1' pgrep --runstates R,D '^kswapd'
	[[ ! -s out ]]
}

# kswapd may only have been taking the nap that comes before its rest.
reads_at_rest() {
	kswapd_rests || return
	kernel_counts >after
	exits '0|1' numacost show --json
	mv out report
	kswapd_rests && kernel_counts | cmp -s after
}

# conclude: ./text is the report, and ./out its JSON, which must equal the kernel's counts.
conclude() {
	exits '0|1' numacost show --full
	mv out text
	fits text
	eventually reads_at_rest
	mv report out
	jq -s '. as [$old, $new] | $new | with_entries(.value -= $old[.key])' before after >grown
	echo "# vmstat: $(jq -c . grown)"
	echo "# $(jq -c .tier_moves out)"
	holds out '$grown[0] as $kernel | .tier_moves |
		.kswapd_pages == $kernel.pgdemote_kswapd and
		.demoted_pages == sum($kernel | to_entries[] | select(.key | test("demote")).value) and
		.candidate_pages == $kernel.pgpromote_candidate' --slurpfile grown grown
	holds out '.machine.balancing == 1 or .tier_moves.promoted_pages == $grown[0].pgpromote_success' \
		--slurpfile grown grown
	holds out '.machine.balancing == 1 or
		([.health.vmstat[] | select(.name | test("mote")).verdict] == ["agrees", "agrees", "agrees"])'
	holds out '.tier_moves.promoted_pages == of(""; .promoted_pages) and
		.tier_moves.demoted_pages == of(""; .demoted_pages)'
}

# Of node 0, above what kswapd keeps free, and with what is on the CPUs' own lists.
spare_mib() {
	poke /proc/sys/vm/stat_refresh 1
	awk '/^Node/ { mine = $2 == "0," } mine && /pages free|count:/ { pages += $NF }
		mine && $1 == "high" { pages -= $2 } END { print int(pages / 256) }' /proc/zoneinfo
}

# leave_free MIB: fills the rest for good. With more, kswapd would give up on the node.
leave_free() {
	local pool=$sys/node0/hugepages/hugepages-2048kB/nr_hugepages

	needs_tiers
	sync
	poke /proc/sys/vm/drop_caches 3
	later poke $pool 0
	poke $pool $((($(spare_mib) - $1 - 128) / 2))
	background tiering locked $((($(spare_mib) - $1) * 256)) 0
	eventually is_stopped $!
	# The reader's memory would wake kswapd, which gives up after 16 rounds that free nothing.
	taskset -pc "$(<$sys/node1/cpulist)" $BASHPID >/dev/null
	at_most $(($1 + 4)) "$(spare_mib)" 'spare MiB'
}

test_check_knows_the_tiers_and_modes() {
	begin 3
	exits 0 numacost check
	says out 'on\+tiering \(mode 3\).*Memory tiers nodes 0-1, then 2-3 Demotion on Promotion on'
	says out 'hot_threshold_ms 60000 rate limit, MB/s 65536'
	fits out
	poke $balancing 2
	exits 0 numacost check --json
	holds out '[.tiers[].nodes] == ["0-1", "2-3"] and .tiers[0].id == 4'
	setting $demotion false
	exits 1 numacost check
	says out 'Promotion is on, but demotion is off.* nodes 2-3'
	poke $balancing 1
	exits 0 numacost check
	says out 'Demotion off, so cold pages do not move to nodes 2-3'
}

test_promotions_are_told_from_moves_within_a_tier() {
	begin 3
	tiering promote 1009 2
	tiering promote 503 1
	poke $balancing 2
	conclude
	holds out '.tier_moves | .promoted_pages == 1009 and .within_pages >= 503 and
		.promoted_ns > 0 and .rate_limited_pages == 0 and .demoted_pages == 0'
	holds out 'of("tiering"; .promoted_pages) == 1009 and of("tiering"; .promoted_ns) > 0 and
		moved("numa_misplaced") == 1009 + .tier_moves.within_pages'
	exits 0 numacost show --prometheus
	says out ' numacost_promoted_pages_total 1009 '
}

test_an_unscanned_tier_has_no_locality() {
	begin 2
	tiering promote 211 3
	conclude
	says text 'hint faults looked for pages to promote.* say nothing of locality'
	says text 'tiering .* n/a .* node 0 [0-9]+ not scanned'
	never_says text ' 0%'
}

# so_far FILTER: is true of the report up to now.
so_far() {
	exits '0|1' numacost show --json
	jq -e "$1" out >/dev/null
}

until_report() {
	(eventually so_far "$1") || fail "saw $(jq -c .tier_moves out)"
}

test_the_rate_limit_shows() {
	local start=$SECONDS

	setting ${balancing}_promote_rate_limit_MBps 1
	begin 2
	background tiering hot 8009 2
	until_report '.tier_moves.rate_limited_pages > 2003'
	stop $! || true
	conclude
	# Its windows last a second, and let 256 pages through.
	holds out '.tier_moves | .candidate_pages - .rate_limited_pages <= 256 * ($s + 2) and
		.promoted_pages <= .candidate_pages - .rate_limited_pages' --argjson s $((SECONDS - start))
	says text 'its rate limit held back at least [0-9]+'
}

test_a_process_pays_for_its_own_demotions() {
	make_cgroup memory
	begin 2
	background sh -c 'echo 0 >"$0" && exec tiering cold 2003 0' "$cgroup/cgroup.procs"
	eventually is_stopped $!
	setting $demotion false
	exits '0|1' dd of="$cgroup/memory.reclaim" <<<8M
	exits 1 numacost show --json
	holds out '(found | index("demotion_off")) and .tier_moves.demoted_pages == 0'

	advises 'echo true .*'
	eval "$advice"
	# It fails, as a page that is demoted is not freed.
	exits '0|1' dd of="$cgroup/memory.reclaim" <<<8M
	conclude
	holds out '.tier_moves | .demoted_pages >= 1009 and .kswapd_pages == 0 and .promoted_pages == 0'
	holds out 'of("dd"; .demoted_pages) == .tier_moves.demoted_pages and of("dd"; .demoted_ns) > 0'
	holds out '.stall.outside_ns == 0 and found - ["tier_thrashing", "demotion_off"] == found'
}

# is_all_on_top PID PAGES: its mapping of that size.
is_all_on_top() {
	grep -q " anon=$2 .* N0=$2 " "/proc/$1/numa_maps"
}

# Demotion may pick either slow node.
test_pages_that_go_up_and_down_again() {
	local pid

	make_cgroup memory
	begin 2
	background sh -c 'echo 0 >"$0" && exec tiering hot 1009 2' "$cgroup/cgroup.procs"
	pid=$!
	eventually is_all_on_top $pid 1009
	kill -STOP $pid
	eventually is_stopped $pid
	exits '0|1' dd of="$cgroup/memory.reclaim" <<<8M
	conclude
	holds out '.tier_moves | .back_down_pages == 1009 and .back_up_pages == 0'
	exits 0 numacost show --prometheus
	says out ' numacost_demoted_pages_total\{by="process"\} [0-9]{4} '
}

# Hot pages displace cold ones. New ones must keep coming: kswapd can make room for thousands in
# one go, so a fixed set may be in before it has been refused more than once or twice.
test_a_full_top_tier_is_normal() {
	leave_free 48
	begin 2
	background tiering drift 4001 2
	until_report '.tier_moves | .top_full_pages >= 256 and .kswapd_pages >= 256 and
		.promoted_pages >= 2003'
	stop $! || true
	conclude
	holds out 'of("kswapd"; .demoted_pages) == .tier_moves.kswapd_pages'
	holds out 'found | any(. == "node_full" or . == "promotion_blocked") | not'
	says text 'top tier full [0-9]+ times.* That is normal'
}

test_mode_1_makes_no_room() {
	leave_free 48
	background tiering cold $((($(spare_mib) - 4) * 256)) 0
	eventually is_stopped $!
	setting $demotion false
	begin 1
	background tiering hot 4001 2
	# Twice as many as can ever be promoted.
	until_report '.tier_moves.top_full_pages >= 2 * 4001'
	stop $! || true
	conclude
	says text 'stay on the slower nodes 2-3'

	advises 'echo true .*numa_balancing=3'
	eval "$advice"
	background tiering hot 4001 2
	eventually is_all_on_top $! 4001
	exits '0|1' numacost show --json
	holds out '.tier_moves.demoted_pages > 0 and (found | index("promotion_blocked") | not)'
}

test_thrashing() {
	leave_free 48
	begin 2
	# The control fits.
	tiering rotate 2003 2
	conclude
	holds out '(found | index("tier_thrashing") | not) and .tier_moves.promoted_pages >= 3 * 2003'
	tiering rotate 8009 2
	conclude
	# At most 52 MiB fit. The rest must go down in the first round, and come up in the second.
	holds out '.tier_moves | [.back_down_pages, .back_up_pages] | min >= 3 * 8009 - 52 * 256'
	holds out 'found | index("pingpong") | not'
	says text 'Pages thrash between tiers.* does not fit the top tier'
}

test_ab_takes_the_modes() {
	begin 0
	exits 0 numacost ab --json --vary numa_balancing=1,2,3 --runs 1 --warmup 0 -- \
		tiering promote 307 2
	never_says err 'balances nothing'
	holds out '[.runs[] | select(.kind == "score") | [.settings.numa_balancing, .pages_migrated >= 307]] ==
		[["1", true], ["2", true], ["3", true]]'
	equal 0 "$(<$balancing)"
}

run_tests
