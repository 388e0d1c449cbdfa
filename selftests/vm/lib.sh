# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every host-side script shares: paths, messages, the cache, host packages.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
vm=$top/selftests/vm
cache=${NUMACOST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/numacost}
# depmod, modprobe and mke2fs work for any user, but live in sbin.
PATH=$PATH:/usr/sbin:/sbin
# A calling make must not pass its variables on to the builds made here.
unset MAKEFLAGS MAKELEVEL MFLAGS

say() {
	printf 'vm: %s\n' "$*" >&2
}

# 125 keeps the runner's own failures apart from the guest command's status.
die() {
	say "error: $*"
	exit 125
}

# quietly COMMAND...: show the output only if the command fails.
quietly() {
	local output

	output=$("$@" 2>&1) && return
	printf '%s\n' "$output" >&2
	die "failed: $*"
}

# cached NAME FUNCTION [ARG...]: make sure that $cache/NAME exists.
# FUNCTION fills the folder named by its first argument. That folder gets its
# real name last, so an interrupted set-up leaves nothing that looks finished.
cached() {
	local dir=$cache/$1 fill=$2

	shift 2
	[[ -d $dir ]] && return
	mkdir -p "$cache" || die "cannot create $cache; set NUMACOST_CACHE"
	(
		flock -n 9 || { say "waiting for another run to set up ${dir##*/}"; flock 9; }
		[[ -d $dir ]] && exit
		rm -rf "$dir.part"
		mkdir "$dir.part"
		"$fill" "$dir.part" "$@"
		mv "$dir.part" "$dir"
	) 9>"$dir.lock"
}

# digest: a short name for standard input, so that a changed recipe is rebuilt.
digest() {
	sha256sum | cut -c1-8
}

as_root() {
	if ((EUID)); then sudo "$@"; else "$@"; fi
}

missing_packages() {
	local package

	for package; do
		[[ $(dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
			echo "$package"
	done
}

# need PACKAGE...: install those Debian packages that the host lacks.
need() {
	local missing

	command -v apt-get >/dev/null || die "this needs a Debian 12 host: apt-get was not found"
	[[ $(missing_packages "$@") ]] || return 0
	mkdir -p "$cache"
	(
		flock 9
		mapfile -t missing < <(missing_packages "$@")
		((${#missing[@]})) || exit 0
		say "installing Debian packages: ${missing[*]}"
		as_root apt-get -qq update >&2 || say "apt-get update failed; trying the lists at hand"
		quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y \
			-o DPkg::Lock::Timeout=600 --no-install-recommends "${missing[@]}" </dev/null
	) 9>"$cache/host.lock"
}

# triplet ARCH: the GNU name of a Debian architecture.
triplet() {
	case $1 in
	arm64) echo aarch64-linux-gnu ;;
	amd64) echo x86_64-linux-gnu ;;
	esac
}

need_compiler() {
	local gnu

	gnu=$(triplet "$1")
	need make gcc libc6-dev pkgconf
	[[ $1 == "$(dpkg --print-architecture)" ]] || need "gcc-${gnu/_/-}" "libc6-dev-$1-cross"
}

# shellcheck source=selftests/vm/debian.sh
. "$vm/debian.sh"
# shellcheck source=selftests/vm/kernels.sh
. "$vm/kernels.sh"
# shellcheck source=selftests/vm/source.sh
. "$vm/source.sh"
# shellcheck source=selftests/vm/rootfs.sh
. "$vm/rootfs.sh"
# shellcheck source=selftests/vm/build.sh
. "$vm/build.sh"
# shellcheck source=selftests/vm/qemu.sh
. "$vm/qemu.sh"
