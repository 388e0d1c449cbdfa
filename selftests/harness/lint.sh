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
	{ sources '*.sh' '*.bash'; grep -rlE '^#!/bin/(bash|busybox|sh)' .ci debian rpm selftests; } |
		sort -u | xargs shellcheck -x
}

sparse_check() {
	select_kernel 6.12
	prepare_kernel
	prepare_toolchain
	# In the guests' folder, so that the module is compiled once.
	make_module "$build/$kernel" "$kernel_dir/build" C=2 CF=-Wsparse-error
}

# After sparse_check, which has built the objects.
module_calls() (
	local objects

	select_kernel 6.12
	cd "$build/$kernel/module" || exit
	mapfile -t objects < <(sed 's|.*/module/||' ../numacost.mod)
	calls_run_one_way "${objects[@]}"
)

tidy() {
	(cd tools && find . -name '*.c' -print0 |
		xargs -0 -P"$(nproc)" -I{} clang-tidy --quiet {} -- "${reader_flags[@]}")
}

# shuns FOLDER REGEX: it includes nothing whose path starts like that.
shuns() {
	[[ -d $1 ]] && ! grep -rnE --include='*.[ch]' "#include [\"<]($2)" "$1"
}

# A layer includes only those below it, and only compat/ looks at versions.
layers() {
	shuns tools/core/base 'core/(model|collect|render|cmd)'
	shuns tools/core/model 'core/(collect|render|cmd)'
	shuns tools/core/collect 'core/(render|cmd)'
	shuns tools/core/render 'core/(collect|cmd)'
	! grep -rn --include='*.[ch]' --exclude-dir=compat LINUX_VERSION_CODE module
}

lint() {
	need_reader
	need perl shellcheck sparse clang-tidy
	prepare_source
	verdict checkpatch checkpatch
	verdict shellcheck shell_check
	verdict sparse sparse_check
	verdict calls module_calls
	verdict clang-tidy tidy
	verdict layers layers
}
