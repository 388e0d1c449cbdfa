#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Lockdown cannot be lowered again, so this is for guests, and runs last.
# shellcheck source=selftests/harness/tap.sh
. "$(dirname "$0")/tap.sh"

lockdown=/sys/kernel/security/lockdown

# RHEL 8 cannot raise it: there, the guest must boot with "lockdown".
lock_down() {
	[[ -e $lockdown ]] || lacks lockdown
	[[ $(current $lockdown) != integrity ]] || return 0
	has_option SECURITY_LOCKDOWN_LSM || lacks lockdown
	poke $lockdown integrity
}

test_reading_and_controls_survive_integrity() {
	[[ -e /guest ]] || lacks 'a guest to throw away'
	quiet_machine
	lock_down
	poke $params/probes none
	poke $params/slow_us 5000
	exits 0 numacost run --json --only-command -- workload move 211
	holds out 'sum(.migrations[].pages) == 211 and sum(.faults[].count) >= 211 and
		.module.slow_us == 5000 and agrees'
	rmmod numacost
	# Without module signing built in, lockdown has nothing to enforce.
	grep -q CONFIG_MODULE_SIG=y "/boot/config-$(uname -r)" || return 0
	refuses "rejected the module's signature" numacost run -- true
}

run_tests
