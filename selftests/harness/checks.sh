# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The tests that run on the host under the sanitizers, and what all its checks share.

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

# The warnings that the kernel's harness would raise.
harness_flags=(-Wno-sign-compare -Wno-shadow -Wno-missing-prototypes)

# host_program FOLDER/NAME.c GCC-ARG...: build it with the sanitizers, and run it.
# FOLDER/NAME/ may hold more of its source.
host_program() {
	local program=$build/asan/${1%.c} parts

	mapfile -t parts < <(compgen -G "${1%.c}/*.c")
	mkdir -p "${program%/*}"
	# shellcheck disable=SC2086
	quietly gcc $sanitize -isystem "$kselftest_dir" -o "$program" "${parts[@]}" "$@" \
		"${harness_flags[@]}"
	(cd selftests/host && "$program")
}

unit_test() {
	host_program "$1" "${reader_flags[@]}" -Itools "$build/asan/libnumacost.a" "${reader_libs[@]}"
}

# The module's logic, which needs no kernel.
core_test() {
	host_program "$1" -std=gnu11 -D_GNU_SOURCE -Wall -Iselftests/host/module/include -Imodule \
		-DNC_WITH_{causes,fates,kvm} '-DNC_SUBJECTS(X,a,b)=X(causes,a,b) X(fates,a,b) X(kvm,a,b)' \
		module/core/{causes,events/*,stats/{batch,draw,evicted,rows}}.c \
		module/{causes/{delay,holder},fates/set,kvm/unmapped}.c -lm -pthread
}

prepare_host_tests() {
	need_reader
	prepare_kselftest
	quietly make -s -j"$(nproc)" -C tools O="$build/asan" CFLAGS="$sanitize" WERROR=1 \
		all "$build/asan/libnumacost.a"
}

host_tests() {
	local file

	prepare_host_tests
	for file in selftests/host/reader/*.c; do
		job "reader $(basename "$file" .c)" unit_test "$file"
	done
	for file in selftests/host/module/*.c; do
		job "module $(basename "$file" .c)" core_test "$file"
	done
	# Late, as this is a long download, and others wait to install meanwhile.
	need jq git perl libnuma-dev man-db prometheus prometheus-node-exporter curl chromium systemd \
		strace
	for file in selftests/host/test-*.sh; do
		PATH=$build/asan:$PATH ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 \
			job "host $(basename "${file#*/test-}" .sh)" "$file"
	done
}
