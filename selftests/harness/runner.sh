# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The guest runner's verdicts: on commands that go wrong, and on planted kernel bugs.

# runner_says STATUS TEXT ARG...
runner_says() {
	local output status=0

	output=$("$vm/run" --topology qdf2400 "${@:3}" 2>&1) || status=$?
	echo "$output"
	[[ $output != *'the console is in '* ]] || rm "${output##*the console is in }"
	((status == $1)) && [[ $output == *$2* ]]
}

# shellcheck disable=SC2016
shares_with() {
	local share=$build/share-$1

	rm -rf "$share"
	mkdir -p "$share"
	echo there >"$share/a b"
	runner_says 0 '' --kernel "$1" --share "$share" -- \
		sh -c 'echo "$(cat "/share/a b") and back" >/share/answer'
	[[ $(<"$share/answer") == 'there and back' ]]
}

runner_checks() {
	verdict 'a folder is shared through 9p' shares_with 6.12
	verdict 'a folder is shared without 9p' shares_with bare
	verdict "the runner passes on arguments and status, and the guest's files are root's" \
		runner_says 7 "<a b'>" -- sh -c 'test -O /bin/mount && echo "<$*>"; exit 7' sh "a b'"
	verdict 'a missing verdict fails' \
		runner_says 125 'without a verdict' -- sh -c 'echo o >/proc/sysrq-trigger; sleep 600'
	verdict 'a bad penalty is refused' runner_says 125 'from 0 to 999999' --remote-ns 1us -- true
	verdict 'the misses are reported' runner_says 0 ' local, 0 remote' --remote-ns 500 -- true
	verdict 'a hang fails' runner_says 125 'the guest hung' --timeout 3 -- sleep 600
}

catches() {
	runner_says 125 "$2" --kernel "$kernel" --share "$build/planted-$kernel" "${@:3}" -- \
		sh -c "insmod /share/bugs.ko bug=$1 && rmmod bugs"
}

build_planted() {
	select_kernel "$1"
	prepare_kernel
	prepare_toolchain
	mkdir -p "$build/planted-$kernel"
	cp selftests/vm/planted/* "$build/planted-$kernel"
	quietly make -C "$kernel_dir/build" M="$build/planted-$kernel" ARCH=arm64 \
		CROSS_COMPILE=aarch64-linux-gnu- modules
}

planted_race() {
	build_planted kcsan
	verdict 'a data race is caught' catches race 'KCSAN: data-race in nc_race' --parallel
}

planted_bugs() {
	build_planted debug
	verdict 'a use after free is caught' catches use-after-free 'KASAN: slab-use-after-free'
	verdict 'a leak is caught' catches leak 'unreferenced object'
	verdict 'a warning is caught' catches warning 'WARNING:'
}
