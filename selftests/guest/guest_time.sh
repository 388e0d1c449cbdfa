#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What a guest loses by its own clock, against the report. It needs --icount.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

needs() {
	[[ -e /dev/kvm ]] || lacks KVM
	[[ ${ICOUNT:-} ]] || lacks 'a guest with --icount'
	fast_scans
}

test_the_stall_covers_what_the_guest_lost() {
	needs
	stage vmm 2003 pass baseline next_node balance
	note '{lost_ns: $own.lost_ns, stall_ns: $it.stall_ns, faults: $it.guest_cost_count,
		percent: (100 * $it.stall_ns / $own.lost_ns | round)}'
	shows '$own.arrived == 2003 and ($it.stall_ns / $own.lost_ns | . >= 0.6 and . <= 1.1)'
	shows 'any(.findings[]; .id == "vm_balancing" and
		(.text | test("^The VM of vmm \\(pid \($own.pid)\\).* --membind 1[.]")))'
	shows 'found | index("mmu_notifier") | not'
}

test_a_bound_guest_loses_nothing() {
	needs
	stage vmm 2003 pass baseline next_node bound
	note '{lost_ns: $own.lost_ns, stall_ns: $it.stall_ns}'
	shows '$own.arrived == 0 and .stall.guest_ns == 0 and (found | index("vm_balancing") | not)'
}

# scanned STEP: the report on a VMM that is scanned, after that step has filled its memory.
scanned() {
	background vmm 49152 huge "$1" stop idle
	eventually is_stopped $!
	stage_the_rest $!
	note '{notifier_ns: $it.notifier_ns, scan_ns: $it.scan_ns}'
}

# A guest that has gone idle takes no fault, and the scan that unmaps it is mostly KVM's work.
test_notifiers_that_dominate() {
	needs
	scanned pass
	shows '$it.notifier_ns > $it.scan_ns / 2 and (found | index("mmu_notifier"))'
	scanned prefault
	shows '$it.scan_ns > 0 and $it.notifier_ns == 0 and (found | index("mmu_notifier") | not)'
}

run_tests
