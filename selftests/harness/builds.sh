# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The module against kernel trees that no guest boots, and with each subject alone.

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

# Its symbols must resolve too, so this builds against a whole kernel.
build_one_subject() {
	select_kernel 6.12
	prepare_kernel
	prepare_toolchain
	make_module "$build/one-subject" "$kernel_dir/build" "SUBJECTS=$1"
}

other_builds() {
	local folder

	verdict 'a kernel before 4.10 gets a one-line error' refuses_old_kernel
	verdict 'LLVM=1 and W=1 give no warning' build_with_llvm
	verdict 'it builds without ftrace, kprobes, THP and balancing' build_against minimal base
	# host/test-subjects.sh does the same for the reader.
	for folder in $(dirname module/*/subject.c); do
		verdict "it builds with ${folder#*/} alone" build_one_subject "${folder#*/}"
	done
}
