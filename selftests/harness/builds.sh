# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The module against kernel trees that no guest boots.

refuses_old_kernel() {
	local output

	! output=$(make -s -f Kbuild VERSION=4 PATCHLEVEL=9 2>&1) &&
		[[ $output == *'needs Linux 4.10 or later; this is 4.9.'* && $output != *$'\n'* ]]
}

# build_against NAME FRAGMENTS [MAKE-ARG...]
build_against() {
	local tree

	select_kernel debug
	tree=$1-$(fragments "$2" | digest)
	cached "$tree" prepare_headers "${@:2}"
	# A tree that is only prepared has no symbol list to check against.
	make_module "$build/$1" "$cache/$tree" "${@:3}" KBUILD_MODPOST_WARN=1
}

build_with_llvm() {
	need clang lld llvm
	build_against llvm 'base hooks' LLVM=1
	grep -aq 'clang version' "$build/llvm/numacost.ko"
}

other_builds() {
	verdict 'a kernel before 4.10 gets a one-line error' refuses_old_kernel
	verdict 'LLVM=1 and W=1 give no warning' build_with_llvm
	verdict 'it builds without ftrace, kprobes, THP and balancing' build_against minimal base
}
