#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Guests' faults, against the figures of "vmm" and KVM's own tracepoint.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

needs_kvm() {
	[[ -e /dev/kvm ]] || lacks KVM
}

# vm PAGES STEP...: its report in ./out. Every fault that was no MMIO exit must be in it.
vm() {
	needs_kvm
	fast_scans
	stage vmm "$@"
	counts 'faults == $own.aborts - $own.passes and $it.guest_count == faults'
	counts '.untimed.hint_faults == 0 and .stall.outside_ns == 0 and .health.lost == 0'
	counts '.stall | .total_ns == .hint_ns + .followup_ns + .scan_ns + .outside_ns'
	counts '.stall.guest_ns == sum(.guest_faults[] | select(.class | test("hint|followup")).total_ns)'
	counts '$it.guest_ns == sum(.guest_faults[].total_ns) and
		all(.guest_faults[]; .total_ns == ([.causes[]] | add))'
	adds_up
}

# counts FILTER: as "shows", with the guest's faults of a class, and all of them.
counts() {
	shows 'def of($class): sum(.guest_faults[] | select(.class | startswith($class)).count);
		def faults: of(""); '"$1"
}

# The guest's code has a page too.
test_first_touches_and_no_mmio() {
	vm 503 count_aborts pass pass pass
	counts 'faults == 504 and of("minor") == 504 and .stall.guest_ns == 0'
	counts 'any(.fault_kinds[]; .kind == "anon" and .count >= 503)'
	counts 'found | index("vm_balancing") | not'
}

test_a_machine_without_guests_has_no_section() {
	needs_kvm
	exits 0 numacost run --full -- workload steady 1
	never_says out 'GUEST|vCPU|guests|TIERS|tier'
	exits 0 numacost run --json -- workload steady 1
	holds out '.guest_faults == [] and .tier_moves == null and
		.stall.guest_ns == if .machine.balancing < 0 then null else 0 end'
}

test_a_moved_guest() {
	vm 503 count_aborts pass next_node pull
	counts '$own.arrived == 503 and of("hint_migrated") == 503 and of("minor") == 504'
	counts 'of("followup") == faults - of("hint") - 504'
	counts '$it.stall_ns >= .stall.guest_ns and $it.guest_cost_count == faults - 504 and
		$it.pages_migrated >= 503'
	counts '.scanner.causes.mmu_notifier_ns > 0 and $it.notifier_ns > 0 and
		any(.migration_calls[]; .reason == "numa_misplaced" and .mmu_notifier_ns > 0) and
		any(.guest_faults[]; .class == "hint_migrated" and .causes.mmu_notifier_ns > 0)'
}

# The scanner does not mark a file's dirty pages, and yet has them unmapped from the guest.
test_refills_after_a_scan() {
	[[ $(uname -r) != 4.1[0-5].* ]] || lacks 'a scanner that leaves such pages unmarked'
	vm 503 count_aborts file pass unmapped
	counts 'of("hint") == 0 and of("minor") == 504 and of("followup") >= 503 and
		.stall.guest_ns > 0'
}

# Each of these has the guest fault on each page again, after the scanner has been there.
test_other_refills_are_not_the_balancers() {
	local step

	for step in protect move log_writes; do
		vm 503 count_aborts pass unmapped $step pass
		counts 'of("minor") >= 504 + 503'
	done
	vm 503 count_aborts prefault pass
	counts 'of("minor") == faults and any(.fault_kinds[]; .kind == "other" and .count >= 503)'
}

test_swapped_memory_is_major() {
	local pid

	needs_kvm
	add_swap
	make_cgroup memory
	background sh -c 'echo 0 >"$0" && exec vmm 211 count_aborts pass stop pass' "$cgroup/cgroup.procs"
	pid=$!
	eventually is_stopped $pid
	eventually is_swapped_out $pid 211
	poke "$cgroup/memory.high" max
	stage_the_rest $pid
	note '$own.sleeps_in_last_pass'
	# The first pass came before the report. An emulator's disk can be so quick that no fault sleeps.
	counts 'faults == $own.aborts - $own.passes - 212 and of("major") > 0 and
		of("followup") == 0 and
		any(.guest_faults[]; .class == "major" and .causes.io_ns > 0) == ($own.sleeps_in_last_pass > 0) and
		any(.fault_kinds[]; .kind == "swap" and .count >= 211)'
}

test_huge_pages() {
	local size count

	[[ -d $thp ]] || lacks THP
	size=$(<$thp/hpage_pmd_size)
	count=$((size > 32 << 20 ? 1 : 3))
	vm $((count * size / $(getconf PAGESIZE))) count_aborts huge pass next_node pull
	counts "$count"' as $n | of("thp_alloc") == $n and .untimed.thp_allocs == 0 and
		sum(.guest_faults[] | select(.class == "hint_migrated" and .size == "large").count) == $n'
	counts 'any(.health.vmstat[]; (.name | test("thp")) and .verdict == "agrees")'
}

# Its thread had its first fault before the row was made, and next to none is drawn.
test_a_new_row_names_its_vcpu() {
	local vmm

	needs_kvm
	make_cgroup
	load sample_us=1000000
	background vmm 7 pass stop protect pass
	vmm=$!
	eventually is_stopped $vmm
	poke "$cgroup/cgroup.procs" $vmm
	kill -CONT $vmm
	wait $vmm
	equal $vmm "$(field processes " pid=$vmm .* cgroup_id=$(stat -c %i "$cgroup") " vcpu_tid)"
}

test_the_vcpu_and_the_cgroup_are_named() {
	needs_kvm
	make_cgroup
	fast_scans
	load
	setting $params/slow_us 1
	stage sh -c 'echo 0 >"$0" && exec vmm 211 prefault thread next_node pull' "$cgroup/cgroup.procs"
	counts '$own.tid != $own.pid and $it.vcpu_tid == $own.tid and $it.vcpu_comm == "CPU 0/KVM" and
		$it.comm == "vmm" and $it.cgroup == "/numacost-test"'
	counts '.stall.guest_ns as $ns | any(.cgroups[]; .cgroup == "/numacost-test" and .stall_ns >= $ns)'
	counts '[.slow_events[] | select(.kind == "guest_fault")] |
		length > 0 and all(.[]; .tid == $own.tid and .comm == "CPU 0/KVM")'
	exits '0|1' numacost show --full
	says out 'GUEST FAULTS .* hint migrated +211 .* A BUSY vCPU .* vmm .* CPU 0/KVM .* Guest faults: '
	fits out
	exits 0 numacost show --prometheus
	says out 'numacost_guest_fault_duration_seconds_count\{class="hint_migrated"\} 211 '
}

test_the_tracepoint_has_each_fault() {
	local trace=/sys/kernel/tracing/instances/numacost

	mkdir $trace
	later rmdir $trace
	poke $trace/events/numacost/guest_fault/enable 1
	vm 101 count_aborts pass next_node pull
	counts "faults == $(grep -c ' guest_fault: ' $trace/trace) and
		of(\"hint_migrated\") == $(grep -c detail=hint_migrated $trace/trace)"
}

test_without_a_hook_they_are_unavailable() {
	needs_kvm
	load_without kvm_mmu_notifier_invalidate_range_start
	later load
	fast_scans
	stage vmm 211 pass next_node pull
	shows '.guest_faults == null and .stall.guest_ns == null and $it.guest_count == null and
		.untimed.hint_faults >= 211 and .stall.outside_ns > 0'
}

run_tests
