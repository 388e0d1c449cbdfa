#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What --placement makes of /proc, and the reasons for memory that stays remote.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"

data=$(realpath "$(dirname "$0")/data")

# process PID NAME KIB: in ./root, on CPU 2, with the maps on standard input.
process() {
	local folder=root/proc/$1

	[[ -d root ]] || cp -r "$data/root" root
	export NUMACOST_ROOT=$PWD/root
	mkdir -p "$folder/task/$1"
	printf '%s (%s) R%s 2\n' "$1" "$2" "$(printf ' 0%.0s' {4..38})" |
		tee "$folder/task/$1/stat" >"$folder/stat"
	printf 'Tgid:\t%d\nVmRSS:\t%8d kB\nMems_allowed_list:\t0-3\n' "$1" "$3" >"$folder/status"
	printf '%s\n' '/dev/vda / ext4 rw 0 0' 'shm /dev/shm tmpfs rw 0 0' \
		'/dev/vdb /dev/shm/disk xfs rw 0 0' 'x /my\040tmp tmpfs rw 0 0' >"$folder/mounts"
	sed 's/^/ffff0000 /; /kernelpagesize/!s/$/ kernelpagesize_kB=4/' >"$folder/numa_maps"
}

test_kinds_of_mapping() {
	process 7 $'a) R \e[2J' 9000 <<-'END'
		default heap anon=3 dirty=3 N0=1 N3=2
		bind:0 anon=4 dirty=4 N0=4
		default file=/lib/a.so anon=8 dirty=8 N0=8
		default file=/lib/a.so anon=1 mapped=16 mapmax=9 N1=16
		default file=/dev/shm/disk/a\040N2\0759\040huge\040 mapped=32 N1=32
		default file=/dev/shmoo mapped=64 N1=64
		default file=/dev/shm/a dirty=1 N2=1
		default file=/SYSV00000000\040(deleted) dirty=2 N2=2
		default file=/memfd:a\040(deleted) dirty=4 N2=4
		default file=/dev/zero\040(deleted) dirty=8 N2=8
		default file=/my\040tmp/a dirty=16 N2=16
		prefer (many):1-2 file=/anon_hugepage\040(deleted) huge anon=2 dirty=2 N1=2 kernelpagesize_kB=2048
	END
	exits '0|1' numacost show --placement --json 0.01 1
	holds out '[.placement[] | [.kind, .node, .bytes / 4096, .bound_bytes / 4096]] == [["anon", 0, 13, 4],
		["anon", 3, 2, 0], ["file", 1, 112, 0], ["hugetlb", 1, 1024, 1024], ["shmem", 2, 31, 0]]'
	holds out '[.placement_threads[] | [.pid, .node, .threads]] == [[7, 2, 1]]'
	exits '0|1' numacost show --placement 0.01 1
	says out '7 a\) R .x1b'
	never_says out $'\e'
	fits out
}

test_only_the_largest_are_looked_at() {
	local pid

	for pid in {100..139}; do
		process "$pid" job $((pid * 100)) <<<'default anon=1 N0=1'
	done
	process 7 small 100 <<<'default anon=1 N0=1'
	exits '0|1' numacost show --placement --json
	holds out '[.placement_processes[].pid] == [range(124; 140)]'
	exits '0|1' numacost show --placement --json --pid 7
	holds out '[.placement_processes[].pid] == [7]'
	echo 0::/idle >root/proc/7/cgroup
	echo 0::/idle >root/proc/100/cgroup
	mkdir -p root/sys/fs/cgroup/idle
	: >root/sys/fs/cgroup/idle/cgroup.procs
	exits '0|1' numacost show --placement --json --cgroup /idle
	holds out '[.placement_processes[].pid] == [100]'
	rm root/proc/7/numa_maps
	exits '0|1' numacost show --placement --pid 7
	says out 'could not be read'
}

# place KIND [PLACEMENT-FIELDS [PROCESS-FIELDS [LINE...]]]: 100 MiB on node 0, and ten seconds on node 1.
place() {
	printf '%s\n' 'window ns=10000000000' 'looks count=2' \
		"watched pid=7 comm=job looks=2 busy_ns=10000000000 ${3:-}" \
		"placement pid=7 kind=$1 node=0 bytes=104857600 ${2:-}" \
		'residence pid=7 node=1 threads=1 cpu_ns=9000000000 last_busy_ns=10000000000' "${@:4}" |
		recording >recorded
	exits '0|1' numacost report --json recorded
	jq -r '.findings[] | select(.id == "memory_stays_remote").text' out >text
}

# blames REGEX PLACE-ARG...
blames() {
	place "${@:2}"
	says text "job \\(pid 7\\) has 100.* on node 0, while its threads ran on node 1 for 10s.*$1"
}

is_quiet() {
	place "$@"
	equal '' "$(<text)"
}

test_each_reason() {
	blames 'skips shared memory' shmem
	blames hugetlb hugetlb
	blames 'read-only mappings' file
	blames 'it is pinned, as for' anon '' pinned_bytes=104857600
	blames 'memory policy' anon bound_bytes=104857600
	blames cpuset anon '' mems=0,2-3
	blames 'since a fork' anon shared_bytes=104857600
	blames 'threads. node is full' anon '' '' 'stayed src=0 dst=1 stage=refused cause=node_full pages=900'
	machine='balancing=0' blames 'balancing is off' anon
	second_node=0 blames 'has no memory' anon
	machine='balancing=2' blames 'Mode 2 .* no page within the top tier' anon
}

# Linux 6.1 and RHEL 9 never scan a huge page whose mapping was split.
test_no_pin_is_blamed_without_a_sign_of_one() {
	blames 'No reason was seen.* large folios' anon '' mems=0-1
	never_says text 'pin|Remedy'
	# One huge page of fifty.
	blames 'No reason was seen' anon '' '' 'process id=1 pid=7 comm=job pinned_count=1' \
		'stayed src=0 dst=1 stage=failed cause=busy pages=512 pinned_pages=512'
	blames 'it is pinned' anon '' '' 'process id=1 pid=7 comm=job pinned_count=50' \
		'stayed src=0 dst=1 stage=failed cause=busy pages=25600 pinned_pages=25600'
}

test_memory_that_others_use_is_not_to_be_moved() {
	blames 'Remedy: migratepages 7 0 1' shmem
	blames 'Other processes map it too' shmem shared_bytes=104857600
	never_says text 'Remedy|Bind'
	# migratepages would take the shared memory along.
	machine='balancing=0' blames 'balancing is off' anon '' '' \
		'placement pid=7 kind=shmem node=0 bytes=52428800 shared_bytes=52428800'
	never_says text Remedy
	blames 'it is pinned' shmem '' pinned_bytes=104857600
	never_says text Remedy
}

test_controls() {
	# A thread ran there too; it is on its way; the balancer is at work; it is little.
	is_quiet shmem '' '' 'residence pid=7 node=0 cpu_ns=5000000000 last_busy_ns=9000000000'
	is_quiet anon start_bytes=209715200
	is_quiet anon '' '' 'process id=1 pid=7 comm=job pages_migrated=9000'
	is_quiet shmem '' '' 'placement pid=7 kind=anon node=1 bytes=2000000000'
}

test_a_slow_tier_is_meant_for_cold_memory() {
	local tiers=('tier id=4 nodes=1' 'tier id=22 nodes=0')

	first_cpus='' machine='balancing=1 demotion=on' is_quiet anon '' '' "${tiers[@]}"
	first_cpus='' machine='balancing=1 demotion=off' blames 'No reason was seen' anon '' '' "${tiers[@]}"
}

test_a_recording_without_placement_says_so() {
	refuses 'has no placement.* record --placement' numacost report --placement "$data/version-1.rec"
	refuses 'takes no --placement' numacost show --prometheus --placement
}

run_tests
