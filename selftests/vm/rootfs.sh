# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# The guest's root file system, and the libraries and compilers to build for it.

guest_packages=(
	base-files bash coreutils dash diffutils findutils grep gzip mawk sed
	busybox-static kmod mount procps util-linux bsdutils jq tmux ncurses-base libc-bin
	numactl linux-perf stress-ng bpftrace libbpf-tools binutils
	libjson-c5 libsmartcols1 libkmod2 libncursesw6 zlib1g
)
reader_packages=(libelf-dev libiberty-dev libjson-c-dev libsmartcols-dev libncurses-dev zlib1g-dev)

make_root() {
	local root=$1/root

	need e2fsprogs fakeroot
	say "downloading the $arch guest's root file system"
	apt_open "$1" "$arch" trixie
	unpack_closure "$root" "${guest_packages[@]}"
	apt_close
	# No maintainer script has run.
	ln -s mawk "$root/usr/bin/awk"
	printf '%s\n' root:x:0:0::/root:/bin/bash nobody:x:65534:65534::/:/bin/false >"$root/etc/passwd"
	printf '%s\n' root:x:0: nogroup:x:65534: >"$root/etc/group"
	rm -rf "$root"/usr/share/{doc,man,locale}
	cp "$root/usr/bin/busybox" "$1/busybox"
	# The files must be root's, whoever unpacked them: mount is setuid.
	quietly fakeroot mke2fs -q -t ext4 -b 4096 -O ^has_journal,^metadata_csum -d "$root" \
		"$1/root.img" 2G
	rm -rf "$root"
}

prepare_root() {
	root_dir=$cache/root-$arch-$(digest <<<"${guest_packages[*]}")
	cached "${root_dir##*/}" make_root
}

# Programs link against bookworm's libraries, which match the host's cross
# compiler, and run on the guest's newer ones.
make_sysroot() {
	local link

	say "downloading $arch libraries to build against"
	apt_open "$1" "$arch" bookworm
	unpack_closure "$1" libc6-dev libnuma-dev "${reader_packages[@]}"
	apt_close
	find "$1" -name '*.so' -lname '/*' | while read -r link; do
		ln -sfr "$1$(readlink "$link")" "$link"
	done
}

prepare_sysroot() {
	sysroot=$cache/sysroot-$arch-$(digest <<<"${reader_packages[*]}")
	cached "${sysroot##*/}" make_sysroot
}

make_toolchain() {
	say "downloading trixie's compiler, which kernel $kernel was built with"
	apt_open "$1" "$(dpkg --print-architecture)" trixie
	unpack_closure "$1" bash coreutils dash diffutils findutils grep make mawk sed \
		gcc-aarch64-linux-gnu libelf1t64 libdw1t64 libssl3t64
	apt_close
	ln -s mawk "$1/usr/bin/awk"
}

# in_toolchain COMMAND...: run it with the compiler that the kernel asks for.
in_toolchain() {
	if [[ $suite == trixie* ]]; then
		bwrap --dev-bind / / --ro-bind "$cache/toolchain/usr" /usr \
			--bind "$top" "$top" --bind "$cache" "$cache" --setenv PATH /usr/bin "$@"
	else
		"$@"
	fi
}

prepare_toolchain() {
	need_compiler "$arch"
	need libelf1
	[[ $suite == trixie* ]] || return 0
	need bubblewrap
	cached toolchain make_toolchain
}
