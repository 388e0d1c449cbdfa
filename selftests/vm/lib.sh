# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every host-side script shares: paths, messages, the cache, host packages.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
vm=$top/selftests/vm
cache=${NUMACOST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/numacost}
# depmod, modprobe and mke2fs work for any user, but live in sbin.
PATH=$PATH:/usr/sbin:/sbin
# A calling make must not pass its variables on to the builds made here.
unset MAKEFLAGS MAKELEVEL MFLAGS SUBJECTS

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

# fill_once DIR FUNCTION [ARG...]: make sure that DIR exists.
# FUNCTION fills the folder named by its first argument. That folder gets its
# real name last, so an interrupted set-up leaves nothing that looks finished.
fill_once() {
	local dir=$1 fill=$2

	shift 2
	[[ -d $dir ]] && return
	(
		if ! flock -n 9; then
			[[ $dir != "$cache"/* ]] || say "waiting for another run to set up ${dir##*/}"
			flock 9
		fi
		[[ -d $dir ]] && exit
		rm -rf "$dir.part"
		mkdir "$dir.part"
		"$fill" "$dir.part" "$@"
		mv "$dir.part" "$dir"
	) 9>"$dir.lock"
}

# cached NAME FUNCTION [ARG...]: fill $cache/NAME, which outlasts this run.
cached() {
	mkdir -p "$cache" || die "cannot create $cache; set NUMACOST_CACHE"
	fill_once "$cache/$1" "${@:2}"
}

# digest: a short name for standard input, so that a changed recipe is rebuilt.
digest() {
	sha256sum | cut -c1-8
}

as_root() {
	if ((EUID)); then sudo "$@"; else "$@"; fi
}

missing_packages() {
	local package installed

	installed=$(dpkg-query -Wf '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null) || true
	for package; do
		[[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || echo "$package"
	done
}

# Once for all the jobs of a run.
update_host_lists() {
	[[ ! ${NUMACOST_RUN:-} || ! -e $NUMACOST_RUN/updated ]] || return 0
	if ! as_root apt-get -qq update >&2; then
		say "apt-get update failed; trying the lists at hand"
	elif [[ ${NUMACOST_RUN:-} ]]; then
		touch "$NUMACOST_RUN/updated"
	fi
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
		update_host_lists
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
# shellcheck source=selftests/vm/tree.sh
. "$vm/tree.sh"
# shellcheck source=selftests/vm/source.sh
. "$vm/source.sh"
# shellcheck source=selftests/vm/rootfs.sh
. "$vm/rootfs.sh"
# shellcheck source=selftests/vm/build.sh
. "$vm/build.sh"
# shellcheck source=selftests/vm/static.sh
. "$vm/static.sh"
# shellcheck source=selftests/vm/qemu.sh
. "$vm/qemu.sh"
