# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2034,SC2154
# Runs a staged situation under "numacost run", and holds the report against its own figures.

# calmly: balancing is on, so that its being off is no finding, but passes over all that runs.
calmly() {
	setting "$balancing" 1
	calm=(numactl --localalloc)
}

# Newer kernels skip a task whose cpuset has one node, and have a tracepoint to say so.
needs_scans_of_confined_tasks() {
	! grep -q 'skip_cpuset state=attached' "$debugfs/health" || lacks 'scans of confined tasks'
}

node1=/sys/devices/system/node/node1
pool=$node1/hugepages/hugepages-2048kB/nr_hugepages

# Leaves some 64 MiB of it free, and next to nothing to reclaim. Asking for all of it first has
# the CPUs hand in the free pages that they hoard, which MemFree does not show.
fill_node_1() {
	local hoard=/proc/sys/vm/percpu_pagelist_high_fraction boost=/proc/sys/vm/watermark_boost_factor

	[[ ! -e $hoard ]] || setting $hoard 100000
	# A boosted watermark has kswapd make room later.
	[[ ! -e $boost ]] || setting $boost 0
	setting $pool 1000000
	poke $pool $(($(<$pool) - 32))
}

leave_running() {
	mkdir "$1"
	background env -C "$1" numactl --localalloc workload "$1" >"$1/ready"
	eventually test -s "$1/ready"
}

fragment_node_1() {
	no_proactive_compaction
	setting /proc/sys/vm/watermark_boost_factor 0
	setting "$thp/enabled" madvise
	setting "$thp/defrag" never
	setting "$thp/khugepaged/defrag" 0
	leave_running fragment
}

# is_swapped_out PID PAGES: its mapping of that size in $cgroup, and nothing is still cached.
is_swapped_out() {
	poke "$cgroup/memory.high" 0
	grep -Eq "^Swap: *$(($2 * $(getconf PAGESIZE) / 1024)) kB" "/proc/$1/smaps" &&
		grep -Eq '^SwapCached: *0' /proc/meminfo
}

# cache_programs WORD...: reads those that are programs, and numactl's libraries. One that had to
# come from a busy disk would wait for so long that the report would say so.
cache_programs() {
	local words

	read -ra words <<<"$*"
	{
		LD_TRACE_LOADED_OBJECTS=1 numactl | grep -o '/[^ ]*'
		type -P -- "${words[@]}" || true
	} | xargs -d '\n' cat >/dev/null
}

# stage COMMAND...: leaves the report in ./out. Balancing is off until the command starts,
# as a fast scan that caught the reader would add its hint faults to the report.
stage() {
	local mode=0 knob=/dev/null

	[[ ! -e $balancing ]] || mode=$(<"$balancing") knob=$balancing
	quiet_machine
	cache_programs sh "$@"
	exits 0 numacost run --json -- sh -c 'echo "$1" >"$0" && shift && exec "$@"' \
		"$knob" "$mode" "$@"
	jq -r '.findings[] | "# " + .text' out
}

# stage_in_cgroup COMMAND...: in $cgroup, whose waits for memory become $own.pressure_ns.
stage_in_cgroup() {
	# Pressure is averaged over the CPUs that the cgroup used, so it gets only one node's.
	stage numactl --cpunodebind 1 sh -c 'echo 0 >"$0" && exec "$@"' "$cgroup/cgroup.procs" "$@"
	# The process cannot close the account itself: writing the figure may be throttled too.
	jq -s --argjson after "$(sed -n 's/^some .*total=//p' "$cgroup/memory.pressure")" \
		'add | .pressure_ns = ($after - .pressure_before_us) * 1000' own >closed
	mv closed own
}

# stage_the_rest PID: of a process that has stopped itself.
stage_the_rest() {
	stage sh -c 'kill -CONT $0 && tail -s 0.1 --pid $0 -f /dev/null' "$1"
}

# count_misses COMMAND...: $far becomes the remote cache misses meanwhile, in a guest that counts them.
count_misses() {
	local before

	before=$(misses)
	"$@"
	far=$(misses)
	far=$((${far#* } - ${before#* }))
	echo "# $far remote misses: $*"
}

# advises REGEX: a remedy in ./out matches, and that part of it becomes $advice.
advises() {
	advice=$(jq -r '.findings[].text | split(" Remedy: ")[1] // empty' out | grep -Eo -m1 -- "$1") ||
		fail "no remedy '$1' in: $(jq -r '.findings[].text' out)"
}

# stage_scans COMMAND...: of a workload without end, while the scanner makes three passes.
stage_scans() {
	grep -qs numa_scan_seq /proc/self/sched || lacks 'a count of scans'
	background "$@"
	eventually grep -Eqx 'workload|vmm' /proc/$!/comm
	stage numactl --localalloc timeout 120 bash -c '
		look() { [[ $(</proc/$0/sched) =~ numa_scan_seq\ *:\ *([0-9]+) ]] && passes=${BASH_REMATCH[1]}; }
		look
		for ((last = passes + 3; passes < last;)); do sleep 0.2; look || exit; done' $!
	stop $! || true
	echo "{\"pid\": $!}" >own
}

# policy_cures ID COMMAND...: under the numactl in $advice, it takes no hint fault, and that finding
# has nothing left to advise.
policy_cures() {
	# shellcheck disable=SC2086
	stage_scans $advice "${@:2}"
	shows '($it.hint_faults // 0) == 0 and
		all(.findings[]; .id != "'"$1"'" or (.text | contains("Remedy") | not))'
}

# shows FILTER: of ./out, with $own the figures that the workload left, and $it its process.
shows() {
	local more_helpers='($owns | add) as $own | first((.processes[] | select(.pid == $own.pid)), {}) as $it |
		def most_of($whole): . > $whole / 2 and . <= $whole * 1.01;
		def near($known): . >= $known * 0.9 and . <= $known * 1.1;
		def names_it($id): any(.findings[]; .id == $id and (.text | contains("workload (pid \($own.pid))")));'

	(holds out "$1" --slurpfile owns own) || fail "own figures: $(jq -sc add own)"
}

# note FILTER: likewise, a line for the log.
note() {
	jq -r --slurpfile owns own '($owns | add) as $own |
		first((.processes[] | select(.pid == $own.pid)), {}) as $it | "# " + ('"$1"' | tojson)' out
}

# adds_up: in ./out, for every class, process, cgroup and slow event, and for the stall.
adds_up() {
	holds out 'def is($ns): [.causes[]] | add == $ns;
		(.faults | length > 0) and all(.faults[], .stall // empty, .throttling // empty; is(.total_ns)) and
		all(.processes[], .cgroups[] | select(.other | not); is(.fault_ns)) and
		all(.slow_events[]; is(.latency_ns))'
}
