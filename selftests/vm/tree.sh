# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# A kernel tree that its user has built, as a guest's kernel. Nothing of it is cached,
# so each run boots what was last built there, and nothing is written to it.

# Without these a guest does not boot, or the module does not load.
built_in_options='BLK_DEV_INITRD BINFMT_ELF BINFMT_SCRIPT DEVTMPFS PROC_FS SYSFS TMPFS
	MAGIC_SYSRQ MODULES MODULE_UNLOAD DEBUG_FS PCI'
driver_options='VIRTIO_PCI VIRTIO_BLK VIRTIO_CONSOLE EXT4_FS'
declare -A machine_options=(
	[arm64]='PCI_HOST_GENERIC SERIAL_AMBA_PL011_CONSOLE'
	[amd64]='ACPI SERIAL_8250_CONSOLE'
)
declare -A images=([arm64]=arch/arm64/boot/Image [amd64]=arch/x86/boot/bzImage)

# lacking CONFIG VALUES OPTION...: those that it does not set to one of the letters VALUES.
lacking() {
	local option

	for option in "${@:3}"; do
		grep -qx "CONFIG_$option=[$2]" "$1" || printf ' CONFIG_%s' "$option"
	done
}

# shellcheck disable=SC2086
check_tree() {
	local missing file

	missing=$(lacking "$tree/.config" y $built_in_options ${machine_options[$arch]}
		lacking "$tree/.config" ym $driver_options)
	[[ ! $missing ]] || die "a guest cannot run without these, which $tree lacks:$missing"
	for file in "${images[$arch]}" include/config/kernel.release Module.symvers; do
		[[ -f $tree/$file ]] ||
			die "$tree has no $file; try there: make ${images[$arch]##*/} modules"
	done
}

# select_tree DIR: as select_kernel. DIR is where the tree was built, with O= or without.
select_tree() {
	[[ -f $1/.config ]] || die "'$1' is not a built kernel tree: it has no .config"
	tree=$(realpath "$1")
	[[ $tree != *[[:space:]:]* ]] || die "kbuild cannot use a path with a space or a colon: $tree"
	if grep -qx CONFIG_ARM64=y "$tree/.config"; then
		arch=arm64
	elif grep -qx CONFIG_X86_64=y "$tree/.config"; then
		arch=amd64
	else
		die "$tree is configured for neither arm64 nor x86-64"
	fi
	check_tree
	kernel=tree-$(digest <<<"$tree") suite=tree flavour=
}

# link_tree DIR: give it the shape of any other kernel's folder.
link_tree() {
	local release modules missing wanted

	mapfile -t wanted < <(sed -n 's/^CONFIG_\(.*\)=y/\1/p' "$top/selftests/config")
	missing=$(lacking "$tree/.config" ym "${wanted[@]}")
	[[ ! $missing ]] || say "some probes or tests need these, which $tree lacks:$missing"

	need kmod xz-utils
	release=$(<"$tree/include/config/kernel.release")
	echo "$release" >"$1/release"
	ln -s "$tree/${images[$arch]}" "$1/vmlinuz"
	ln -s "$tree/.config" "$1/config"
	ln -s "$tree" "$1/build"

	modules=$1/image/lib/modules/$release
	mkdir -p "$modules"
	touch "$modules"/modules.{order,builtin,builtin.modinfo}
	# The list names each module's object since 6.2, and starts with "kernel/" before 5.3.
	[[ ! -e $tree/modules.order ]] || sed -E 's|^kernel/(.*\.ko)$|\1|; s/\.o$/.ko/' \
		"$tree/modules.order" | while read -r file; do
		[[ ! -e $tree/$file ]] || ln -sf "$tree/$file" "$modules"
	done
	keep_guest_modules "$1/image" "$release" "$1"
}
