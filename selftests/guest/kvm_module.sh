#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Where KVM is a module, the probes on guests follow it as it comes and goes.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

unload_kvm() {
	[[ -d /sys/module/kvm_amd/holders ]] || lacks 'KVM as a module'
	later modprobe kvm-amd
	rmmod kvm-amd kvm
}

times_a_guest() {
	stage vmm 503 pass
	shows 'sum(.guest_faults[].count) == 504'
}

test_kvm_goes_and_comes_back() {
	unload_kvm
	exits '0|1' numacost show --full
	says out 'Unavailable: guest_entry,.* \(the kernel lacks a loaded KVM\)'
	modprobe kvm-amd
	times_a_guest
}

test_kvm_comes_after_numacost() {
	unload_kvm
	load
	exits '0|1' numacost show --json
	holds out '.guest_faults == null'
	modprobe kvm-amd
	times_a_guest
}

test_the_other_vendors_module_is_not_taken_for_it() {
	[[ -d /sys/module/kvm_amd/holders ]] || lacks 'KVM as a module'
	exits 1 modprobe kvm-intel
	says err 'could not insert'
	times_a_guest
}

run_tests
