#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Stores to cache lines that another CPU wrote last, as the emulator counts them.
# shellcheck source=selftests/harness/tap.sh
. "$(dirname "$0")/tap.sh"

# shared EVENT [PARAMETER...]: such stores for each hundred events, with all CPUs in one process.
shared() {
	[[ -e /run/control/stores ]] || lacks 'a guest with --stores'
	fast_scans
	load "${@:2}"
	events stores "$1" "$(nproc)" >figures
	stores=$(awk '{ printf "%.0f\n", $2 * 100 }' figures)
	echo "# $*: $stores"
}

test_faults_share_next_to_nothing() {
	shared first-touch
	at_most 10 "$stores" 'shared stores for 100 first touches'
	# Scans come between these, and charge the process's row themselves.
	shared hint-local
	at_most 25 "$stores" 'shared stores for 100 local hint faults'
}

test_a_guests_fault_shares_one_line_at_most() {
	[[ -e /dev/kvm ]] || lacks KVM
	shared guest-fault
	at_most 100 "$stores" "shared stores for 100 guests' faults"
}

test_a_moved_page_shares_one_line_at_most() {
	shared hint-move
	at_most 100 "$stores" 'shared stores for 100 moved pages'
}

# The control: the slow log has a head and a ring that all CPUs write, as is the process's row.
test_the_count_shows_what_is_shared() {
	shared hint-local slow_us=1
	at_least 300 "$stores" 'shared stores for 100 slow hint faults'
}

run_tests
