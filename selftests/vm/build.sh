# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Builds the module, the reader and the selftests for a guest, under build/,
# and packs them into its initramfs.

build=$top/build

# select_subjects all|LIST: set subject_flags for make, and the suffix of that build's folders.
select_subjects() {
	local name

	subject_flags=() variant=
	[[ $1 != all ]] || return 0
	for name in $1; do
		[[ $name =~ ^[a-z]+$ && (-d $top/module/$name || -d $top/tools/$name) ]] ||
			die "there is no subject '$name'"
	done
	subject_flags=("SUBJECTS=$1") variant=-core${1:++${1//[[:space:]]/+}}
}

# link_module DIR: kbuild writes beside the source, so each kernel gets links.
link_module() {
	mkdir -p "$1"
	find "$1" -xtype l -delete
	(cd "$top" && find Kbuild module -type f \( -name Kbuild -o -name '*.[ch]' -o -name '*.mk' \) \
		! -name '*.mod.c' -printf '%h %p\n') | while read -r folder file; do
		[[ -L $1/$file ]] || { mkdir -p "$1/$folder"; ln -sr "$top/$file" "$1/$file"; }
	done
}

source_version() {
	sed -n 's/#define NC_VERSION "\(.*\)"/\1/p' "$top/module/version.h"
}

# tar_source TAR-ARG...: archives those paths of the project, without what was built in them.
tar_source() {
	tar -C "$top" -c --exclude='*.[od]' --exclude='.*.cmd' --exclude='tools/numacost*' \
		--exclude='tools/subjects.*' "$@"
}

# make_module DIR KDIR [MAKE-ARG...]: any warning is an error, except with a user's tree,
# whose headers may be older than the compiler.
make_module() {
	local cross compiler=() warnings=(W=1 KCFLAGS=-Werror)

	cross=$(triplet "$arch")-
	# bullseye's headers name gcc-10, which bookworm does not have.
	[[ $suite != bullseye ]] || compiler=("CC=${cross}gcc")
	if [[ $suite == tree ]]; then
		warnings=(KCFLAGS=-Wno-error)
		! kernel_has CC_IS_CLANG || compiler=(LLVM=1)
	fi
	mkdir -p "$1"
	(
		flock 9
		link_module "$1"
		# BTF would need pahole and the kernel's vmlinux, and nothing here reads it.
		quietly in_toolchain make -s -j"$(nproc)" -C "$2" M="$1" ARCH="${arch/amd64/x86}" \
			CROSS_COMPILE="$cross" "${compiler[@]}" CONFIG_DEBUG_INFO_BTF_MODULES= \
			"${warnings[@]}" "${@:3}" modules
	) 9>"$1.lock"
}

# cross_make ARG...: make, for the guest's architecture and libraries.
cross_make() {
	local gnu

	gnu=$(triplet "$arch")
	PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$sysroot/usr/lib/$gnu/pkgconfig \
		make -s -j"$(nproc)" CC="$gnu-gcc --sysroot=$sysroot" \
		LDFLAGS="-Wl,-rpath-link,$sysroot/lib/$gnu" "$@"
}

# stage_programs DIR: install the reader and the selftests under DIR/usr/local.
stage_programs() {
	prepare_sysroot
	prepare_kselftest
	mkdir -p "$build"
	(
		flock 9
		quietly cross_make -C "$top/tools" O="$build/$arch/tools$variant" WERROR=1 \
			"${subject_flags[@]}" DESTDIR="$1" install
		quietly cross_make -C "$top/selftests" O="$build/$arch/selftests" WERROR=1 \
			KSELFTEST="$kselftest_dir" DESTDIR="$1" install
	) 9>"$build/$arch.lock"
}

# stage_module DIR: install the module, and the kernel's config, under DIR.
stage_module() {
	local release modules file folder=$build/$kernel$variant

	release=$(<"$kernel_dir/release")
	modules=$1/usr/lib/modules/$release
	mkdir -p "$modules/extra" "$1/boot"
	[[ -e $folder/numacost.ko ]] || say "building numacost for kernel $kernel"
	make_module "$folder" "$kernel_dir/build" "${subject_flags[@]}"
	# Debug information is most of the file, which a guest reads at each load.
	quietly "$(triplet "$arch")-strip" --strip-debug -o "$modules/extra/numacost.ko" \
		"$folder/numacost.ko"
	for file in "$kernel_dir"/kvm/*.ko; do
		[[ ! -e $file ]] || cp "$file" "$modules/extra/${file##*/[0-9][0-9]-}"
	done
	cp "$kernel_dir/config" "$1/boot/config-$release"
	touch "$modules"/modules.{order,builtin,builtin.modinfo}
	quietly depmod -b "$1/usr" "$release"
}

# make_payload DIR STAGE: all that the guest adds to its root. Guests that share the
# folder STAGE build each part once.
make_payload() {
	need kmod
	prepare_toolchain
	fill_once "$2/module-$kernel$variant" stage_module
	fill_once "$2/programs-$arch$variant" stage_programs
	mkdir -p "$1"
	cp -a "$2/module-$kernel$variant/." "$2/programs-$arch$variant/." "$1"
	install -D -t "$1/usr/local/bin" "$vm/misses"
}

# hide_from_ftrace MODULE...: for each name that numacost hooks, ftrace looks up the symbol of
# every traceable function, and in a module that is a linear search. ext4's functions alone
# would take half of the time that an emulator needs to load numacost.
hide_from_ftrace() {
	local module

	for module; do
		[[ ! -e $module ]] || quietly "$(triplet "$arch")-objcopy" \
			-R __patchable_function_entries -R __mcount_loc "$module"
	done
}

# make_initramfs DIR FILE: DIR may already hold payload/, which the guest adds to its root.
make_initramfs() {
	need cpio
	mkdir -p "$1"/{bin,dev,payload,root}
	cp "$root_dir/busybox" "$1/bin"
	cp -r "$kernel_dir/modules" "$vm/init" "$1"
	# A root of the user's own gets the stock modules.
	[[ $root ]] || hide_from_ftrace "$1"/modules/*.ko
	cp "$vm/guest" "$1/payload"
	(cd "$1" && find . | cpio --quiet -o -H newc -R 0:0) >"$2"
}
