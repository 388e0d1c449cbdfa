#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The file "summary", which a person reads with cat, on whatever shape this machine has.
# shellcheck source=selftests/harness/tap.sh
. "$(dirname "$0")/tap.sh"

sys=/sys/devices/system/node

# read_summary: into ./summary, which must fit a terminal.
read_summary() {
	cat $debugfs/summary >summary
	later cat summary
	fits summary
	at_most 100 "$(wc -l <summary)" lines
	never_says summary '[^ -~]'
}

# The cells of the matrix that are not 0, as FROM>TO:PAGES.
matrix() {
	awk '/^from\/to/ { split($0, to); inside = 1; next }
		inside { for (i = 2; i <= NF; i++) if ($i) print $1 ">" to[i] ":" $i }' summary | xargs
}

# bars TITLE: the lines of that histogram.
bars() {
	sed -n "/^$1/,/^\$/{/ to .*|/p}" summary
}

# histogram_has TITLE COUNT: so many events, and each bar is in proportion to its line's.
histogram_has() {
	bars "$1" >lines
	equal "$2" "$(awk '{ sum += $4 } END { print sum + 0 }' lines)"
	awk 'NR == FNR { if ($4 > most) most = $4; next }
		length($5) - 1 != int(($4 * 40 + most - 1) / most) { exit 1 }' lines lines ||
		fail "a bar of '$1' is out of proportion"
}

# With more than eight nodes, the seven busiest have a place each. Those are the first and the last.
test_the_matrix_has_the_known_pages() {
	local node targets expected=() others=0 all=0

	quiet_machine
	load
	mapfile -t targets < <(expand $sys/has_memory | tail -n +2)
	((${#targets[@]})) || lacks nodes
	workload scatter 101
	for node in "${targets[@]}"; do
		all=$((all + 101 + node))
		if (($(expand $sys/possible | wc -l) > 8 && node < targets[-1] - 5)); then
			others=$((others + 101 + node))
		else
			expected+=("0>$node:$((101 + node))")
		fi
	done
	((others == 0)) || expected+=("0>others:$others")
	read_summary
	equal "${expected[*]}" "$(matrix)"
	says summary "Pages migrated, of $(($(getconf PAGESIZE) / 1024)) KiB each"
	histogram_has 'Time to migrate a folio' $all
}

# count_of CLASS: in the table of faults.
count_of() {
	awk -v class="$1" '/^  [a-z]/ && $1 == class { count = $2 } END { print count + 0 }' summary
}

# Reading takes faults too, so the counts must stand still first.
test_the_histograms_have_every_fault() {
	local class

	[[ $(<$sys/has_memory) == *[,-]* ]] || lacks nodes
	fast_scans
	workload hinted
	workload hold 7 300 >/dev/null
	poke $balancing 0
	setting $params/probes none
	read_summary
	at_least 1009 "$(field faults '^fault class=hint_' count)" 'hint faults'
	for class in hint_local hint_remote hint_migrated minor major; do
		equal "$(field faults "^fault class=$class " count)" "$(count_of $class)"
	done
	histogram_has 'Latency of NUMA hint faults' "$(field faults '^fault class=hint_' count)"
	histogram_has 'Latency of all other page faults' \
		$(($(field faults '^fault ' count) - $(field faults '^fault class=hint_' count)))
	# The held faults took 300 ms or more.
	at_least 7 "$(awk '$3 ~ /[0-9]s$|any/ || ($3 ~ /ms$/ && $3 + 0 > 300) { sum += $4 }
		END { print sum + 0 }' lines)" 'faults in the slowest lines'
	says summary 'probe "faults" is not counting'
}

run_tests
