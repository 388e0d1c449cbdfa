# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# The first released reader, built from git history, which system/compat.sh runs.

released_commit=f8b665e

# A tarball or a shallow clone has none.
has_history() {
	[[ -e $top/.git ]] || return
	need git
	git -C "$top" cat-file -e "$released_commit^{tree}" 2>/dev/null
}

# build_released_reader DIR MAKE
build_released_reader() {
	say "building the reader of $released_commit"
	mkdir "$1/source"
	git -C "$top" archive -o "$1/source.tar" $released_commit tools module
	tar -C "$1/source" -xf "$1/source.tar"
	quietly "$2" -C "$1/source/tools"
	mv "$1/source/tools/numacost" "$1/numacost-released"
	rm -r "$1/source" "$1/source.tar"
}

# prepare_released_reader TARGET MAKE: set released_reader to its path, or to nothing.
# TARGET names the libraries that the command MAKE builds against.
prepare_released_reader() {
	released_reader=
	has_history || return 0
	released_reader=$cache/reader-$released_commit-$1/numacost-released
	cached "reader-$released_commit-$1" build_released_reader "$2"
}
