# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The checks that are built or driven on the host. Each prints TAP.

sanitize='-g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all'

# verdict NAME COMMAND...: its output shows only if it fails.
verdict() {
	local output status

	set +e
	output=$(set -e; "${@:2}" 2>&1)
	status=$?
	set -e
	if ((status == 0)); then
		echo "ok $1"
	else
		tail -n 60 <<<"$output" | sed 's/^/# /'
		echo "not ok $1"
	fi
}

need_reader() {
	need make gcc libc6-dev pkgconf "${reader_packages[@]}"
	read -ra reader_flags < <(make -s -C tools print-flags)
	read -ra reader_libs < <(make -s -C tools print-libs)
}

unit_test() {
	# shellcheck disable=SC2086
	quietly gcc $sanitize "${reader_flags[@]}" -Wno-sign-compare -Wno-shadow -Wno-missing-prototypes \
		-Itools -isystem "$source_dir/tools/testing/selftests" -o "$build/asan/$1" \
		"selftests/unit/$1.c" "$build/asan/libnumacost.a" "${reader_libs[@]}"
	(cd selftests && "$build/asan/$1") | grep -Ev '^(TAP|1\.\.|# +(RUN|OK|Start|PASSED|Totals))'
}

host_tests() {
	local script

	need_reader
	need jq man-db prometheus prometheus-node-exporter curl chromium systemd
	prepare_source
	quietly make -s -j"$(nproc)" -C tools O="$build/asan" CFLAGS="$sanitize" WERROR=1 \
		all "$build/asan/libnumacost.a"
	job unit unit_test arithmetic
	job unit unit_test parsers
	for script in selftests/host/test-*.sh; do
		PATH=$build/asan:$PATH ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 job host "$script"
	done
}

fuzz_one() {
	local corpus=$build/fuzz/$1

	mkdir -p "$corpus"
	case $1 in
	debugfs) awk 'NR == 1 || FNR > 1' selftests/data/root/sys/kernel/debug/numacost/* >"$corpus/all" ;;
	recording) cp selftests/data/*.rec selftests/data/odd/*.rec "$corpus" ;;
	config) cp selftests/data/*.config "$corpus" ;;
	scores) cp selftests/data/*.txt "$corpus" ;;
	esac
	FUZZ_PARSER=$1 "$build/fuzz/fuzz" -seed="${SEED:-1}" -max_len=16384 -timeout=30 \
		-artifact_prefix="$build/fuzz/$1-" "$2" "$corpus" 2>&1 | tee "$corpus.log"
}

# fuzz_parsers LIBFUZZER-LIMIT
fuzz_parsers() {
	local parser

	need_reader
	need clang libclang-rt-dev
	quietly make -s -j"$(nproc)" -C tools O="$build/fuzz/objects" CC=clang \
		CFLAGS="$sanitize -fsanitize=fuzzer-no-link" "$build/fuzz/objects/libnumacost.a"
	# shellcheck disable=SC2086
	quietly clang $sanitize -fsanitize=fuzzer "${reader_flags[@]}" -Itools -o "$build/fuzz/fuzz" \
		selftests/fuzz/fuzz.c "$build/fuzz/objects/libnumacost.a" "${reader_libs[@]}"
	for parser in debugfs recording config scores; do
		{
			verdict "fuzz $parser" fuzz_one $parser "$1"
			sed -n "s/^Done/# $parser:/p" "$build/fuzz/$parser.log"
		} &
	done
	wait
}

refuses_old_kernel() {
	local output

	! output=$(make -s -f Kbuild VERSION=5 PATCHLEVEL=4 2>&1) &&
		[[ $output == *'needs Linux 5.10 or later; this is 5.4.'* && $output != *$'\n'* ]]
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

# runner_says STATUS TEXT ARG...
runner_says() {
	local output status=0

	output=$("$vm/run" --topology qdf2400 "${@:3}" 2>&1) || status=$?
	echo "$output"
	[[ $output != *'the console is in '* ]] || rm "${output##*the console is in }"
	((status == $1)) && [[ $output == *$2* ]]
}

runner_checks() {
	verdict "the runner passes on arguments and status, and the guest's files are root's" \
		runner_says 7 "<a b'>" -- sh -c 'test -O /bin/mount && echo "<$*>"; exit 7' sh "a b'"
	verdict 'a missing verdict fails' \
		runner_says 125 'without a verdict' -- sh -c 'echo o >/proc/sysrq-trigger; sleep 600'
	verdict 'a hang fails' runner_says 125 'the guest hung' --timeout 3 -- sleep 600
}

other_builds() {
	verdict 'a kernel before 5.10 gets a one-line error' refuses_old_kernel
	verdict 'LLVM=1 and W=1 give no warning' build_with_llvm
	verdict 'it builds without ftrace, kprobes, THP and balancing' build_against minimal base
	fuzz_parsers -runs=5000
}

catches() {
	runner_says 125 "$2" --kernel "$kernel" --share "$build/planted-$kernel" -- \
		sh -c "insmod /share/bugs.ko bug=$1 && rmmod bugs"
}

build_planted() {
	select_kernel "$1"
	prepare_kernel
	mkdir -p "$build/planted-$kernel"
	cp selftests/planted/* "$build/planted-$kernel"
	quietly make -C "$kernel_dir/build" M="$build/planted-$kernel" ARCH=arm64 \
		CROSS_COMPILE=aarch64-linux-gnu- modules
}

planted_race() {
	build_planted kcsan
	verdict 'a data race is caught' catches race 'KCSAN: data-race in nc_race'
}

planted_bugs() {
	build_planted debug
	verdict 'a use after free is caught' catches use-after-free 'KASAN: slab-use-after-free'
	verdict 'a leak is caught' catches leak 'unreferenced object'
	verdict 'a warning is caught' catches warning 'WARNING:'
}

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
	make_module "$build/sparse" "$kernel_dir/build" C=2 CF=-Wsparse-error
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
