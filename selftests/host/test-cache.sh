#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The guest runner's cache, and its refusals.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"

vm=$(realpath "$(dirname "$0")/../vm")

# fill_with CODE: runs it as the set-up of one cache entry, whose folder is $1.
fill_with() {
	NUMACOST_CACHE=$PWD/cache bash -ec '. "$0"; eval "fill() { $1; }"; cached entry fill' "$vm/lib.sh" "$1"
}

test_interrupted_set_up_is_done_again() {
	exits 137 fill_with 'touch "$1/half"; kill -KILL $BASHPID'
	exits 1 fill_with 'touch "$1/half"; false; touch "$1/rest"'
	[[ ! -e cache/entry ]]
	fill_with 'touch "$1/whole"'
	equal whole "$(ls cache/entry)"
}

test_two_runs_set_up_once() {
	fill_with 'sleep 1; echo >>fills' &
	fill_with 'sleep 1; echo >>fills'
	wait $!
	equal 1 "$(wc -l <fills)"
}

test_bad_arguments_are_named() {
	exits 125 "$vm/run" --kernel 6.10 -- true
	says err "unknown kernel '6.10'; choose from: 6.12 5.10"
	exits 125 "$vm/run" --topology wide -- true
	says err 'use --kernel 6.12-x86'
	exits 125 "$vm/run" --share absent -- true
	says err 'is not a folder'
}

test_a_tree_is_told_what_it_lacks() {
	mkdir tree
	exits 125 "$vm/run" --kernel tree -- true
	says err 'not a built kernel tree: it has no .config'
	echo CONFIG_RISCV=y >tree/.config
	exits 125 "$vm/run" --kernel tree -- true
	says err 'neither arm64 nor x86-64'

	{ echo CONFIG_ARM64=y; cat "$vm/configs/base.config"; } >whole
	sed '/VIRTIO_CONSOLE/d; /DEVTMPFS/s/=y/=m/; /EXT4_FS/s/=y/=m/' whole >tree/.config
	exits 125 "$vm/run" --kernel tree -- true
	says err 'lacks: CONFIG_DEVTMPFS CONFIG_VIRTIO_CONSOLE *$'
	cp whole tree/.config
	exits 125 "$vm/run" --kernel tree -- true
	says err 'has no arch/arm64/boot/Image; try there: make Image modules'
}

run_tests
