#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The static reader, in a root that holds nothing else.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

empty_root() {
	local folder

	[[ ${STATIC_READER:-} ]] || lacks 'a static reader'
	unload
	for folder in proc sys; do
		mkdir -p root/$folder
		mount --rbind /$folder root/$folder
		later umount -l root/$folder
	done
	cp "$STATIC_READER" root/numacost
}

test_it_loads_the_module_beside_it_and_unloads_it() {
	empty_root
	refuses 'copy numacost.ko beside this program' chroot root /numacost run -- /numacost --version
	cp "$NUMACOST_KO" root/numacost.ko
	exits 0 chroot root /numacost run --json -- /numacost --version
	holds out 'sum(.faults[].count) > 0 and .health.lost == 0'
	[[ ! -e $debugfs ]] || fail 'the module stayed'
}

test_a_module_of_another_user_is_refused() {
	empty_root
	install -o 65534 "$NUMACOST_KO" root/numacost.ko
	refuses 'belongs to another user' chroot root /numacost run -- /numacost --version
	[[ ! -e $debugfs ]] || fail 'the module was loaded'
}

run_tests
