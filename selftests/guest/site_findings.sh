#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The findings that follow from sites. Each has a control, and a cure that ends it.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

data=/var/tmp/data

test_memory_that_is_given_back_at_once() {
	calmly
	stage "${calm[@]}" workload reallocate control
	shows 'found == []'

	stage "${calm[@]}" workload reallocate
	shows 'names_it("repeated_faults") and found == ["repeated_faults"]'
	says out 'code there is touch_often'

	advises 'GLIBC_TUNABLES=.*'
	stage "${calm[@]}" env "$advice" workload reallocate
	shows 'found == [] and sum(.faults[].count) < 2 * 33 * 1048576 / .machine.page_size'
}

test_processes_that_share_memory() {
	calmly
	stage "${calm[@]}" workload sharers control
	shows 'found == []'

	stage "${calm[@]}" workload sharers
	shows 'found == ["repeated_faults"]'
	says out '7 processes, such as workload .* the same shared memory /dev/zero \(128M\)'

	advises MAP_HUGETLB
	setting /proc/sys/vm/nr_hugepages $(((128 << 10) / $(awk '/^Hugepagesize/ { print $2 }' /proc/meminfo)))
	stage "${calm[@]}" workload sharers huge
	shows 'found == [] and sum(.faults[].count) < 5003'

	setting $thp/shmem_enabled always
	stage "${calm[@]}" workload sharers
	shows 'found == [] and sum(.faults[].count) < 5003'
}

# slow_disk BYTES: $cgroup reads and writes so many in a second, whatever the host's disk can do.
slow_disk() {
	make_cgroup io
	grep -q memory /sys/fs/cgroup/cgroup.subtree_control || later poke /sys/fs/cgroup/cgroup.subtree_control -memory
	poke /sys/fs/cgroup/cgroup.subtree_control +memory
	poke "$cgroup/io.max" "$(</sys/block/vda/dev) rbps=$1 wbps=$1"
	on_slow_disk=("${calm[@]}" sh -c 'echo 0 >"$0" && exec "$@"' "$cgroup/cgroup.procs")
	later rm -f $data
}

test_stores_at_the_dirty_limit() {
	calmly
	slow_disk $((16 << 20))
	later poke /proc/sys/vm/dirty_ratio "$(</proc/sys/vm/dirty_ratio)"
	poke /proc/sys/vm/dirty_bytes $((8 << 20))
	stage "${on_slow_disk[@]}" workload dirty 1 $data
	shows 'found == []'

	stage "${on_slow_disk[@]}" workload dirty 31 $data
	note '[.kernel_sites[0].total_ns, $own.asleep_ns]'
	shows 'names_it("dirty_limit") and found == ["dirty_limit"]'
	shows '.kernel_sites[0].symbol == "balance_dirty_pages" and (sum(.kernel_sites[].total_ns) | near($own.asleep_ns))'

	advises vm.dirty_ratio
	rm $data
	poke /proc/sys/vm/dirty_ratio 50
	stage "${on_slow_disk[@]}" workload dirty 31 $data
	shows 'found == [] and all(.kernel_sites[]; .symbol != "balance_dirty_pages")'
}

# read_cold WORD...
read_cold() {
	dd if=$data iflag=nocache count=0 status=none
	stage "${on_slow_disk[@]}" workload scattered 251 $data "$@"
}

test_random_reads() {
	calmly
	dd if=/dev/zero of=$data bs=1M count=251 conv=fsync status=none
	slow_disk $((128 << 20))
	setting $params/sample_us 50
	read_cold control
	shows 'found == []'

	read_cold
	note '[.mappings[0].read_bytes, $own.read_bytes]'
	shows 'names_it("read_around") and found == ["read_around"]'
	shows '.mappings[0] | .path == "/var/tmp/data" and (.read_bytes | near($own.read_bytes))'

	advises MADV_RANDOM
	read_cold advised
	shows 'found - ["io"] == [] and $own.read_bytes < 2 * 1009 * .machine.page_size'
}

# Much of their time goes on faults too.
test_healthy_programs_raise_nothing() {
	calmly
	stage "${calm[@]}" bash -c 'for i in {1..211}; do x=$(echo $i | cat); done'
	holds out 'found == [] and .site_sample.samples >= 30'
}

run_tests
