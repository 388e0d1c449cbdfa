# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# What comes from Debian's linux-source-6.12: kselftest's own files, checkpatch,
# and the kernels that are configured and built here.

source_dir=$cache/source
kselftest_files=(lib.mk run_kselftest.sh 'kselftest*.h' 'kselftest/*')

fetch_source() {
	say "downloading linux-source-6.12, for the kselftest harness"
	apt_open "$1" arm64 bookworm-backports
	unpack_packages "$1" linux-source-6.12
	apt_close
	mv "$1/usr/src/linux-source-6.12.tar.xz" "$1/linux.tar.xz"
	rm -rf "${1:?}/usr"
	tar -C "$1" -I 'xz -T0' -xf "$1/linux.tar.xz" --strip-components=1 --wildcards \
		'*/tools/testing/selftests/kselftest*.h' '*/scripts/checkpatch.pl' \
		'*/scripts/spelling.txt' '*/scripts/const_structs.checkpatch'
}

prepare_source() {
	cached source fetch_source
}

unpack_kselftest() {
	prepare_source
	tar -C "$1" -I 'xz -T0' -xf "$source_dir/linux.tar.xz" --strip-components=4 --wildcards \
		--no-wildcards-match-slash "${kselftest_files[@]/#/*/tools/testing/selftests/}"
}

# Sets kselftest_dir, which stands for a kernel tree's tools/testing/selftests.
prepare_kselftest() {
	kselftest_dir=$cache/kselftest-$(digest <<<"${kselftest_files[*]}")
	# lib.mk installs with rsync.
	need make rsync
	cached "${kselftest_dir##*/}" unpack_kselftest
}

unpack_tree() {
	prepare_source
	say "unpacking the kernel source"
	tar -C "$1" -I 'xz -T0' -xf "$source_dir/linux.tar.xz" --strip-components=1 \
		--exclude='*/drivers/gpu/drm/amd/include' --exclude='*/arch/*/boot/dts/*/*'
}

# Guests that run meanwhile come first, as their tests keep time.
tree_make() {
	nice make -s -C "$cache/tree" -j"$(nproc)" ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- "$@"
}

fragments() {
	local name

	for name in $1; do
		cat "$vm/configs/$name.config"
	done
}

# configure_tree OUTPUT FRAGMENTS [MAKE-ARG...]: allnoconfig plus the fragments.
# Kconfig drops an option whose dependencies are unmet, and says nothing.
configure_tree() {
	local out=$1 lacking

	need_compiler arm64
	need flex bison bc perl
	cached tree unpack_tree
	mkdir -p "$out"
	fragments "$2" | grep ^CONFIG_ >"$out/wanted"
	quietly tree_make O="$out" "${@:3}" KCONFIG_ALLCONFIG="$out/wanted" allnoconfig
	lacking=$(grep -vxFf <(sed -E 's/^# (.*) is not set/\1=n/' "$out/.config") "$out/wanted") ||
		return 0
	die "the final config lacks: ${lacking//$'\n'/ }"
}

build_kernel() {
	local dir=$1

	configure_tree "$dir/build" "$flavour"
	say "building kernel $kernel; this takes about ten minutes, once"
	quietly tree_make O="$dir/build" Image modules
	mv "$dir/build/arch/arm64/boot/Image" "$dir/vmlinuz"
	cp "$dir/build/.config" "$dir/config"
	cp "$dir/build/include/config/kernel.release" "$dir/release"
	mkdir "$dir/modules"
	find "$dir/build" \( -name '*.[oa]' -o -name '.tmp_*' \) ! -path '*/scripts/*' -delete
}

# prepare_headers DIR FRAGMENTS [MAKE-ARG...]: a tree to build modules against.
prepare_headers() {
	say "preparing kernel headers: $2 ${*:3}"
	configure_tree "$@"
	quietly tree_make O="$1" "${@:3}" modules_prepare
}
