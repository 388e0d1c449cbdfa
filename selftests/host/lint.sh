# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The linters, on all code, and the type checks, on the source alone.

# sources PATTERN...
sources() {
	local pattern

	for pattern; do
		find module tools selftests -name "$pattern" ! -name '*.mod.c'
	done | sort
}

# Not applied: what an out-of-tree module or a program needs, and macros that are tables.
checkpatch() {
	local ignore=LINUX_VERSION_CODE,CONSTANT_COMPARISON,NEW_TYPEDEFS,EMBEDDED_FUNCTION_NAME

	ignore+=,SPDX_LICENSE_TAG,PREFER_DEFINED_ATTRIBUTE_MACRO,IS_ENABLED_CONFIG,BRACKET_SPACE
	ignore+=,COMPLEX_MACRO,MACRO_ARG_UNUSED,MACRO_WITH_FLOW_CONTROL,TRAILING_SEMICOLON
	ignore+=,MULTISTATEMENT_MACRO_USE_DO_WHILE
	# checkpatch's own test of the tag needs a kernel tree.
	! sources '*.[ch]' | xargs grep -L 'SPDX-License-Identifier: GPL-2.0' | grep . || return
	sources '*.[ch]' | xargs -P"$(nproc)" -n 30 perl "$source_dir/scripts/checkpatch.pl" \
		--no-tree --quiet --terse --no-summary --show-types --file --ignore "$ignore"
}

shell_check() {
	{ sources '*.sh' '*.bash'; grep -rlE '^#!/bin/(bash|busybox|sh)' .ci debian selftests; } |
		sort -u | xargs shellcheck -x
}

sparse_check() {
	select_kernel 6.12
	prepare_kernel
	prepare_toolchain
	# In the guests' folder, so that the module is compiled once.
	make_module "$build/$kernel" "$kernel_dir/build" C=2 CF=-Wsparse-error
}

tidy() {
	(cd tools && find . -name '*.c' -print0 |
		xargs -0 -P"$(nproc)" -I{} clang-tidy --quiet {} -- "${reader_flags[@]}")
}

# A layer includes only those after it, and only compat.h looks at versions.
layers() {
	! grep -rnE '#include "(probes|debugfs)/' module/hooks module/stats &&
		! grep -rnE '#include "(hooks/|compat)' module/stats &&
		! grep -rn '#include "debugfs/' module/probes &&
		! grep -rnE '#include "(model|collect|render|cmd)/' tools/base &&
		! grep -rnE '#include "(collect|render|cmd)/' tools/model &&
		! grep -rnE '#include "(render|cmd)/' tools/collect &&
		! grep -rnE '#include "(collect|cmd)/' tools/render &&
		! grep -rn --include='*.[ch]' --exclude=compat.h LINUX_VERSION_CODE module
}

lint() {
	need_reader
	need perl shellcheck sparse clang-tidy
	prepare_source
	verdict checkpatch checkpatch
	verdict shellcheck shell_check
	verdict sparse sparse_check
	verdict clang-tidy tidy
	verdict layers layers
}
