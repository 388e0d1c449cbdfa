# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Fetches and unpacks Debian packages of any suite and architecture. apt runs
# with a private state folder, so it needs no root and leaves the host's alone.

debian_mirror() {
	local mirror=${DEBIAN_MIRROR:-}

	# shellcheck disable=SC2016
	[[ $mirror ]] || mirror=$(apt-get indextargets --no-release-info \
		--format '$(RELEASE) $(REPO_URI)' |
		awk '$1 ~ /^(bookworm|trixie|(old)*stable)$/ && !seen++ { print $2 }')
	[[ $mirror ]] || die "apt's sources name no Debian mirror; set DEBIAN_MIRROR"
	echo "$mirror"
}

# apt_open DIR ARCH SUITE [deb-src]: point apt in this shell at a private state in DIR.
apt_open() {
	local arch=$2 suite=$3 mirror name

	need debian-archive-keyring xz-utils
	mirror=$(debian_mirror) || exit
	apt_dir=$1/.apt
	mkdir -p "$apt_dir"/{lists/partial,archives/partial,none}
	: >"$apt_dir/status"
	for name in $(printf '%s\n' "${suite%-backports}" "$suite" | uniq); do
		echo "${4:-deb} [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $name main"
	done >"$apt_dir/sources.list"
	apt_options=(
		-o "APT::Architecture=$arch" -o "APT::Architectures=$arch"
		-o "APT::Default-Release=$suite" -o "APT::Sandbox::User=$(id -un)"
		-o "Dir::State=$apt_dir" -o "Dir::State::status=$apt_dir/status"
		-o "Dir::Cache=$apt_dir" -o "Dir::Cache::archives=$apt_dir/archives"
		-o "Dir::Etc::SourceList=$apt_dir/sources.list"
		-o "Dir::Etc::SourceParts=$apt_dir/none" -o "Dir::Etc::PreferencesParts=$apt_dir/none"
		-o Dir::Cache::pkgcache=pkgcache.bin -o Acquire::Languages=none -o Acquire::Retries=3
	)
	quietly apt-get "${apt_options[@]}" --error-on=any update
}

apt_close() {
	rm -rf "$apt_dir"
}

# apt_kernel_parts PACKAGE...: the linux-* packages that these pull in.
apt_kernel_parts() {
	apt-get "${apt_options[@]}" -s --no-install-recommends install "$@" |
		awk '$1 == "Inst" && $2 ~ /^linux-/ { print $2 }'
}

# Shows apt's progress bar on a terminal, and stays silent in a log.
apt_fetch() {
	if [[ -t 2 ]]; then
		apt-get "${apt_options[@]}" "$@" >&2 || die "download failed"
	else
		quietly apt-get "${apt_options[@]}" "$@"
	fi
}

apt_unpack() {
	find "$apt_dir/archives" -name '*.deb' -print0 |
		xargs -0 -I{} dpkg-deb -x {} "$1"
	rm "$apt_dir"/archives/*.deb
}

# unpack_packages DIR PACKAGE...: just these packages.
unpack_packages() {
	(cd "$apt_dir/archives" && apt_fetch download "${@:2}")
	apt_unpack "$1"
}

# unpack_closure DIR PACKAGE...: these packages and all that they depend on.
unpack_closure() {
	apt_fetch -y -d --no-install-recommends install "${@:2}"
	apt_unpack "$1"
}
