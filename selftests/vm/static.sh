# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The static reader. Debian has archives of all its libraries but libsmartcols.

build_smartcols() {
	local gnu

	need dpkg-dev
	gnu=$(triplet "$arch")
	say "building libsmartcols for $arch, from Debian's source"
	apt_open "$1" "$arch" bookworm deb-src
	(cd "$1" && apt_fetch source util-linux)
	apt_close
	(
		cd "$1"/util-linux-*/ || exit
		quietly ./configure --host="$gnu" --disable-all-programs --enable-libsmartcols \
			--disable-shared --disable-nls --disable-asciidoc --without-python
		# Debian's patches touch autoconf's inputs, though not those of this library.
		quietly make -j"$(nproc)" {ACLOCAL,AUTOCONF,AUTOHEADER,AUTOMAKE}=true libsmartcols.la
		mv .libs/libsmartcols.a "$1"
	)
	rm -rf "$1"/util-linux*
}

# make_static ARCH: leaves build/static-ARCH/numacost-static.
make_static() {
	arch=$1
	[[ $(triplet "$arch") ]] || die "unknown architecture '$arch'; choose arm64 or amd64"
	need_compiler "$arch"
	prepare_sysroot
	cached "smartcols-$arch" build_smartcols
	mkdir -p "$build/static-$arch"
	(
		flock 9
		quietly cross_make -C "$top/tools" O="$build/$arch/tools" WERROR=1 \
			STATIC_LDFLAGS="-L$cache/smartcols-$arch" static
	) 9>"$build/$arch.lock"
	"$(triplet "$arch")-strip" -o "$build/static-$arch/numacost-static" \
		"$build/$arch/tools/numacost-static"
}
