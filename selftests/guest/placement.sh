#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# --placement on memory whose place is known, and the finding on what stays remote.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

more_helpers='def bytes($kind; $node; f): sum(.placement[] | select(.kind == $kind and .node == $node) | f);
	def all_24_mib: . >= 24 * 1048576 and . < 27 * 1048576;
	def stranded: [.findings[] | select(.id == "memory_stays_remote")];'

# strand_memory KIND [control]: $! is the process.
strand_memory() {
	rm -f ready
	background workload stranded "$@" >ready
	eventually test -s ready
}

# watch KIND [control]: ./out is a report on three seconds of it.
watch() {
	strand_memory "$@"
	exits '0|1' numacost show --placement --json --pid $! 3 1
	stop $! || true
}

# stays KIND LISTED-AS REASON
stays() {
	setting $balancing 1
	watch "$1"
	holds out '[bytes($kind; 0; .start_bytes), bytes($kind; 0; .bytes)] | all(all_24_mib)' --arg kind "$2"
	holds out '[.placement_threads[] | select(.cpu_ns > 0) | [.node, .start_threads, .threads]] == [[1, 1, 1]]'
	holds out 'stranded | length == 1'
	says out "workload \\(pid $!\\) has 24.* on node 0, while its threads ran on node 1 .*$3"

	watch "$1" control
	holds out '(bytes($kind; 1; .bytes) | all_24_mib) and stranded == []' --arg kind "$2"
}

test_shared_memory() {
	stays shmem shmem 'skips shared memory'
}

test_pinned_pages() {
	stays pinned anon 'it is pinned, as for'
}

test_hugetlb() {
	setting /sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages 52
	stays hugetlb hugetlb 'never moves hugetlb'
}

test_memory_policy() {
	stays bound anon 'A memory policy keeps it'
}

test_migratepages_brings_it_home() {
	local kind

	quiet_machine
	for kind in shmem anon; do
		strand_memory $kind lasting
		exits 1 numacost show --placement --json --pid $! 3 1
		advises "migratepages $! [0-9,]+ 1"
		# The kernel gives up on a page that a running thread keeps waiting for.
		kill -STOP $!
		eventually grep -q '^State:.T' /proc/$!/status
		eval "$advice"
		kill -CONT $!
		exits '0|1' numacost show --placement --json --pid $! 0.1 1
		holds out '(bytes($kind; 1; .bytes) | all_24_mib) and bytes($kind; 0; .bytes) < 1048576' \
			--arg kind $kind
		stop $! || true
	done
}

test_a_file_is_told_from_shared_memory() {
	quiet_machine
	strand_memory file
	exits '0|1' numacost show --placement --json --pid $! 0.1 1
	holds out 'bytes("file"; 0; .bytes) | all_24_mib'
	# The test library shares one page with its children, on whichever node it started.
	holds out 'sum(.placement[] | select(.kind == "shmem") | .bytes) == .machine.page_size'
}

has_arrived() {
	(($(field processes " pid=$1 " pages_migrated) * $(getconf PAGESIZE) >= 24 << 20))
}

test_memory_that_the_balancer_brings_does_not_stay() {
	local pid

	fast_scans
	poke $balancing 0
	watch anon
	says out 'NUMA balancing is off'

	strand_memory anon
	pid=$!
	background numacost record --placement --output recorded 1
	eventually grep -qs '^placement' recorded
	poke $balancing 1
	eventually has_arrived $pid
	kill -TERM $!
	wait $!
	exits '0|1' numacost report --placement --json recorded
	holds out '.placement |= map(select(.pid == $pid)) | stranded == [] and
		([bytes("anon"; 0; .start_bytes), bytes("anon"; 1; .bytes)] | all(all_24_mib)) and
		bytes("anon"; 0; .bytes) < 1048576' --argjson pid $pid
	exits '0|1' numacost report recorded
	says out "$pid workload 0 .* 24\\.[0-9]>"
	fits out
}

test_looks_stay_out_of_the_figures() {
	local held=held

	quiet_machine
	# No fault waits for a look if it has a lock for its VMA, and hardly any if CPUs take turns.
	! has_option PER_VMA_LOCK && [[ ! -e /run/control || -e /run/control/parallel ]] || held=
	exits 0 numacost run --placement --json -- sh -c "exec workload stranded faulting $held >/dev/null"
	echo "# $(jq -c .placement_looks out)"
	holds out '.placement_processes | any(.comm == "workload" and .looks >= 2)'
	holds out 'bytes("anon"; 0; .bytes) >= 144 * 1048576'
	holds out '.processes | any(.comm == "workload") and all(.held_count == 0)'
	holds out '.health.vmstat | all(.verdict != "differs")'
	holds out '.collapses.count == 0'
	# The control: a look did get in the way.
	[[ ! $held ]] || holds out '.placement_looks.left_out_ns > 0'
}

test_no_maps_are_read_unasked() {
	quiet_machine
	strand_memory shmem
	exits '0|1' numacost show --json 0.1 4
	holds out '.placement == null'
	# It ends at the third look.
	kill -0 $!
}

run_tests
