#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Verdicts on mappings, the findings on why memory is on the wrong node, and the picture.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"

data=$(realpath "$(dirname "$0")/data")
M=1048576
where="pid=7 comm=job cgroup_id=2 mapping=anonymous start=$((64 * M)) end=$((128 * M))"
job='process id=1 pid=7 comm=job cgroup_id=2 policy=default cpuset_nodes=3 stall_ns=900ms cost_ns=900ms hint_faults=999'

# used LINE...: as judge, from a module with uses. Each line of such a table gets an id.
used() {
	local lines

	mapfile -t lines < <(printf '%s\n' "$@" | awk '$1 ~ /^(use|look|site)$/ { $1 = $1 " id=" NR } 1')
	module='sample_us=1000 max_uses=1024' judge "$(explaining)" 'cgroup id=2 path=/job' "${lines[@]}"
}

# hints NODE TID FIRST-PART LAST-PART FIELD...: eight samples in each of those parts.
hints() {
	local count=$((($4 - $3 + 1) * 8))

	echo "use $where class=hint node=$1 tid=$2 samples=$count pages=$((count * 64)) total_ns=400ms ${*:5}" \
		"$(seq -f 'part%g=8' -s ' ' "$3" "$4")"
}

verdict_is() {
	equal "$1" "$(jq -r '.mapping_uses[0].verdict' out)"
}

half_moves=("$(hints 0 10 0 15 local_pages=8192 left_pages=8192)" "$(hints 1 11 16 31 move_samples=128 arrived_pages=8192)")

test_a_serial_fill_takes_the_place_of_the_cost() {
	used "$job" "${half_moves[@]}" "use $where class=fill node=0 samples=50 pages=16000" \
		"site $where class=minor kind=anon code_file=/bin/job code_offset=16 symbol=init total_ns=5ms" \
		"site $where class=hint_migrated code_file=/bin/job code_offset=32 symbol=work total_ns=9ms"
	verdict_is fans_out
	found serial_fill
	says text 'job \(pid 7\) filled its anonymous memory \(64M\) from node 0, .* nodes 0-1 .* 32.0 MiB, .* cost 800ms. The code that filled it is init\.'
	holds out '.findings[0] | [.pid, .policy, .policy_nodes, .cpuset_nodes] == [7, "default", "", "0-1"]'

	used "${job//900ms/2000ms}" "${half_moves[@]}"
	found 'serial_fill balancing_costly'
	says text 'had its anonymous memory \(64M\) on node 0'
	used "$job" "${half_moves[@]}" 'process id=2 pid=8 comm=other stall_ns=600ms cost_ns=600ms hint_faults=999'
	holds out '[.findings[] | [.id, .pid]] == [["serial_fill", 7], ["balancing_costly", 8]]'
}

test_what_only_looks_like_a_serial_fill() {
	# One thread has moved in the middle of a pass.
	used "$job" "${half_moves[@]/tid=11/tid=10}"
	found balancing_costly
	# Both nodes filled it, and it all landed on one.
	used "$job" "${half_moves[@]}" "use $where class=fill "{'node=0 tid=10','node=1 tid=11'}' samples=50 pages=8000'
	found balancing_costly
	# The control: one thread filled it from both.
	used "$job" "${half_moves[@]}" "use $where class=fill tid=10 node="{0,1}' samples=50 pages=8000'
	found serial_fill
	# Its pages are being promoted.
	first_cpus='' used "$job" "${half_moves[@]}" 'tier id=4 nodes=1' 'tier id=22 nodes=0'
	found balancing_costly
	# In one pass, parts that both use may be shared or not.
	used "$job" "$(hints 0 10 0 31 local_pages=16384 left_pages=16384)" "$(hints 1 11 0 31 move_samples=256 arrived_pages=16384)"
	verdict_is null
	# A whole process has moved, whose threads share their pages.
	used "$job" "$(hints 0 10 0 31 local_pages=16384 left_pages=16384 given_pages=16384)" \
		"$(hints 1 11 0 31 move_samples=256 arrived_pages=16384 taken_pages=16384)"
	verdict_is follows
	found balancing_costly
	used "$job" "$(hints 0 10 0 0 local_pages=512 left_pages=512)" "$(hints 1 11 1 1 move_samples=8 arrived_pages=512)"
	verdict_is null
}

test_sharing_is_told_from_threads_that_swap_nodes() {
	local both='move_samples=100 arrived_pages=6400 left_pages=6400 again_pages=8000'

	used "$job" "$(hints 0 10 0 31 "$both" {taken,given}_pages=8000)" "$(hints 1 11 0 31 "$both" {taken,given}_pages=8000)"
	verdict_is wanders
	found true_sharing
	says text 'in 50% of its repeated hint faults.* numactl --interleave 0-1,'
	used "$job" "$(hints 0 10 0 31 "$both" followed_pages=8000)" "$(hints 1 11 0 31 "$both" followed_pages=8000)"
	verdict_is follows
	found balancing_costly
}

# spills NODE-FIELDS [FILLED-PAGES]
spills() {
	used "use $where class=fill node=1 samples=50 pages=${2:-16384} spilled_pages=15400" \
		"node_memory node=1 free_bytes=$((9 * M)) counted=1 $1"
}

test_a_spill_blames_the_cache_only_if_that_is_in_the_way() {
	spills "file_bytes=$((800 * M)) spilled_pages=15000"
	found memory_spills
	says text 'about 60.2 MiB .* node 1 had no room. That is 94% .* 9M of its 954M free, and 800M of page cache.*drop_caches'
	spills "file_bytes=$((800 * M)) shmem_bytes=$((799 * M)) spilled_pages=15000"
	found memory_spills
	never_says text Remedy
	spills "file_bytes=$((800 * M))"
	found ''
	spills "file_bytes=$((800 * M)) spilled_pages=15000" 200000
	found ''
}

test_a_node_is_described_as_it_was_at_its_fullest() {
	local free

	for free in 500 9 700; do
		printf '%s\n' 'window ns=1000000000' "node_memory node=1 free_bytes=$free file_bytes=7 spilled_pages=$free counted=1" ''
	done | recording >recorded
	exits 0 numacost report --json recorded
	holds out '.node_memory[0] | [.node, .free_bytes, .least_free_bytes, .file_bytes, .spilled_pages] == [1, 700, 9, 7, 1209]'
	exits 0 numacost report --json --from 2s recorded
	holds out '.node_memory[0] | [.least_free_bytes, .spilled_pages] == [700, 700]'
}

test_zone_reclaim_needs_room_elsewhere() {
	machine='balancing=1 zone_reclaim_mode=1'
	used 'zone_reclaim evicted_pages=22272' "node_memory node=0 free_bytes=$((878 * M))"
	found reclaim
	says text 'That freed 87M on the machine, while node 0 had at least 878M free. Remedy: run sysctl'
	used 'zone_reclaim evicted_pages=22272' "node_memory node=0 free_bytes=$((8 * M))"
	found ''
}

# looked MAPPING-FIELDS PROCESS-FIELDS [LINE...]: five looks from node 1 found all 64 MiB on node 0.
looked() {
	used "process id=1 pid=7 comm=job cgroup_id=2 policy=default busy_nodes=2 $2" "${@:3}" \
		"look ${where/mapping=anonymous/$1} node=1 samples=${looks:-5} stranded_looks=${stranded:-5}" \
		"look ${where/mapping=anonymous/$1} node=0 pages=81920 unmarked_pages=81920 stranded_pages=81920"
}

test_stranded_memory_needs_a_reason_and_no_hint_faults() {
	local old='cpuset_nodes=3 skips_pid_inactive=40'

	looked mapping=anonymous "$old"
	found scanner_skips
	says text 'about 64.0 MiB of memory on node 0, .* run on node 1\. .* migratepages 7 0 1 '
	looked mapping=anonymous cpuset_nodes=3
	found ''
	exits 0 numacost report recorded
	says out 'The scanner has not reached about 64.0 MiB of the memory of job \(pid 7\), in 1 mapping; its turn may not have come. About 64.0 MiB lie on node 0'
	looked mapping=anonymous "$old" "$(hints 1 7 0 31)"
	found ''
	looked mapping=anonymous "${old/=3/=1}"
	found ''
	looked mapping=anonymous "$old" 'process id=2 pid=7 policy=default cpuset_nodes=3 busy_nodes=1 skips_pid_inactive=1'
	found ''
	looks=100 looked mapping=anonymous "$old"
	found ''
	machine=balancing=2 looked mapping=anonymous "$old"
	holds out '.unreached == []'
}

test_shared_memory_that_another_node_uses_is_not_stranded() {
	local shared='mapping=shared path=/dev/zero file_id=9'

	looked "$shared" cpuset_nodes=3
	found never_scanned
	says text 'with --placement'
	looked "$shared" cpuset_nodes=3 "look pid=8 comm=job $shared start=$M end=$((65 * M)) node=2 samples=1"
	found ''
	looked "$shared" cpuset_nodes=3 "look pid=8 comm=job $shared start=$M end=$((65 * M)) node=1 samples=1"
	found never_scanned
}

test_a_scope_has_its_own_uses_and_the_machines_nodes() {
	used "$job" "${half_moves[@]}" 'process id=2 pid=8 comm=other fault_ns=1' 'node_memory node=1 free_bytes=5 counted=1'
	exits 1 numacost report --json --pid 7 recorded
	holds out 'found == ["serial_fill"] and .node_memory[0].free_bytes == 5'
	exits 0 numacost report --json --pid 8 recorded
	holds out '.mapping_uses == [] and .node_memory[0].free_bytes == 5'
}

test_an_older_recording_has_none_of_it() {
	exits '0|1' numacost report --json "$data/version-1.rec"
	holds out '[.mapping_uses, .unreached, .node_memory, .processes[0].scans, .findings[].policy] | all(. == null)'
}

# colours_by_part: for each part of the first picture, from the lowest, its number of solid colours.
colours_by_part() {
	exits '0|1' numacost report --html recorded
	sed -n "/id='use-0'/,/<\/svg>/p" out | grep -Eo "fill='#[0-9a-f]+' d='M[0-9.]+ [0-9.]+" |
		awk '{ seen[$1, $3]++ || count[$3]++ } END { for (y in count) print count[y] }' | sort | uniq -c | xargs
}

test_the_picture_has_bands_or_a_mixture() {
	used "$job" "${half_moves[@]}"
	equal '32 1' "$(colours_by_part)"
	says out 'job \(pid 7\): anonymous memory \(64M\), which was filled in one place'
	used "$job" "$(hints 0 10 0 31)" "$(hints 1 11 0 31)"
	equal '32 2' "$(colours_by_part)"
}

test_names_stay_text() {
	local name='<b>\x1b'

	used "${job/comm=job/comm=$name}" "${half_moves[@]/comm=job/comm=$name}"
	exits 1 numacost report --html recorded
	never_says out '<b>|'$'\e'
	says out '<h3>&#60;b&#62;\\x1b \(pid 7\)'
	exits 1 numacost report recorded
	never_says out $'\e'
	fits out
}

test_the_manual_quotes_its_recording() {
	exits 1 numacost report "$data/uses.rec"
	fits out
	sed -n '/^USE BY/,/^```/p' "$data/../../../docs/wrong-node.md" | grep -v '^```' >quoted
	at_least 7 "$(wc -l <quoted)" 'lines in the example'
	equal '' "$(grep -vxFf out quoted || true)"
}

run_tests
