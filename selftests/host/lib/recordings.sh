# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Writes recordings whose answers are known.

# recording: of the samples on standard input, which blank lines part. The first gets
# a machine of two nodes, with $machine among its fields, and a module with $module and all probes.
recording() {
	awk -v machine="${machine:-balancing=1 thp=always}" -v module="${module:-}" -v page_size="${page_size:-4096}" '
		function put(line) { print line; lines++ }
		function end() { if (lines) print "end lines=" lines; lines = 0 }
		BEGIN {
			print "numacost-recording version=1"
			put("machine kernel=6.12 arch=arm64 page_size=" page_size " nr_cpus=4 thp_size=2097152 " machine)
			put("node id=0 memory_bytes=1000000000 cpus=" ("first_cpus" in ENVIRON ? ENVIRON["first_cpus"] : "0-1"))
			put("node id=1 cpus=2-3 memory_bytes=" ("second_node" in ENVIRON ? ENVIRON["second_node"] : 1e9))
			put("module probes=default pingpong_ms=10000 max_tasks=64" (module ? " " module : ""))
			split("faults thp wait hints outcomes migration_end routes scanner ptes", probes)
			for (i in probes)
				put("probe name=" probes[i] " state=attached")
		}
		NF { put($0); next }
		{ end() }
		END { end(); print "done" }'
}

# faults CLASS COUNT LOG2-NS: that many faults, of that time each.
faults() {
	echo "fault class=$1 node=0 size=base count=$2 total_ns=$(($2 << $3))"
	echo "  bucket from_ns=$((1 << $3)) to_ns=$((9 << $3 - 3)) count=$2"
}

# moves SRC DST REASON PAGES [NS]: one route. Give a reason's calls line apart.
moves() {
	echo "migration src=$1 dst=$2 reason=$3 pages=$4 folios=$4 total_ns=${5:-0}"
}

# explaining [CAUSE...]: the lines of a module that tells all causes but those.
explaining() {
	local name

	for name in switch task_exit throttle collapse collapse_end split_pmd split_page; do
		echo "probe name=$name state=attached"
	done
	for name in runqueue mmap_lock page_lock io reclaim compaction mmu_notifier other_sleep running; do
		[[ " $* " == *" $name "* ]] || echo "cause name=$name told=1"
	done
	echo 'kinds told=1'
}

# judge LINE...: ./out is the report on ten seconds with those lines, ./text its findings.
# In a line, "ms" after a number stands for six zeroes.
judge() {
	printf '%s\n' 'window ns=10000ms' "$@" | sed -E 's/([0-9])ms\b/\1000000/g' | recording >recorded
	exits '0|1' numacost report --json recorded
	jq -r '.findings[].text' out >text
}

found() {
	equal "$1" "$(jq -r '[.findings[].id] | join(" ")' out)"
}
