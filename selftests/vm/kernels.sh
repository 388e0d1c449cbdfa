# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# The guest kernels. Each ends up as a folder with vmlinuz, config, release,
# build (what KDIR points at), the modules that the initramfs loads, and on x86 KVM's.

# "source" kernels are built from configs/; the rest are Debian's packages.
#	name		arch	suite			flavour, or config fragments
kernel_table='
	6.12		arm64	bookworm-backports	arm64
	5.10		arm64	bullseye		arm64
	6.1		arm64	bookworm		arm64
	latest		arm64	trixie-backports	arm64
	6.12-16k	arm64	bookworm-backports	arm64-16k
	6.12-rt		arm64	bookworm-backports	rt-arm64
	6.12-x86	amd64	bookworm-backports	amd64
	debug		arm64	source			base hooks debug
	kcsan		arm64	source			base hooks kcsan
	bare		arm64	source			base
'
boot_modules=(virtio_pci virtio_blk virtio_console 9pnet_virtio 9p crc32c_generic ext4)
declare -A kvm_modules=([amd64]='kvm-amd kvm-intel')

kernel_names() {
	awk 'NF { printf "%s%s", n++ ? " " : "", $1 }' <<<"$kernel_table"
}

# kernel_has OPTION...: the prepared kernel has them all.
kernel_has() {
	[[ ! $(lacking "$kernel_dir/config" ym "$@") ]]
}

# select_kernel NAME|DIR: set kernel, arch, suite, flavour and, for a name, kernel_dir.
select_kernel() {
	local row

	row=$(name=$1 awk 'NF && $1 "" == ENVIRON["name"]' <<<"$kernel_table")
	if [[ ! $row && ($1 == */* || -d $1) ]]; then
		select_tree "$1"
		return
	fi
	[[ $row ]] || die "unknown kernel '$1'; choose from: $(kernel_names); or name a built tree"
	read -r kernel arch suite flavour <<<"$row"
	if [[ $suite == source ]]; then
		kernel_dir=$cache/kernel-$kernel-$(fragments "$flavour" | digest)
	else
		kernel_dir=$cache/kernel-$kernel-$(digest <<<"${boot_modules[*]}${kvm_modules[$arch]:-}")
	fi
}

# prepare_kernel [STAGE]: a tree needs a folder that lasts for this run.
prepare_kernel() {
	if [[ $suite == tree ]]; then
		kernel_dir=$1/kernel-$kernel
		fill_once "$kernel_dir" link_tree
	elif [[ $suite == source ]]; then
		cached "${kernel_dir##*/}" build_kernel
	else
		cached "${kernel_dir##*/}" fetch_kernel
	fi
}

# keep_modules ROOT RELEASE DIR NAME...: copy them uncompressed, numbered in load order.
keep_modules() {
	local n=10 file

	mkdir "$3"
	modprobe -C /dev/null -d "$1" -S "$2" -qa --show-depends "${@:4}" |
		awk '$1 == "insmod" && !seen[$2]++ { print $2 }' >"$1/order" || true
	while read -r file; do
		xz -dcf "$file" >"$3/$n-$(basename "$file" .xz)"
		n=$((n + 1))
	done <"$1/order"
}

# keep_guest_modules ROOT RELEASE KERNEL-DIR
keep_guest_modules() {
	local names

	quietly depmod -b "$1" "$2"
	keep_modules "$1" "$2" "$3/modules" "${boot_modules[@]}"
	read -ra names <<<"${kvm_modules[$arch]:-}"
	((${#names[@]} == 0)) || keep_modules "$1" "$2" "$3/kvm" "${names[@]}"
}

fetch_kernel() {
	local dir=$1 image=$1/image parts kbuild release

	need kmod
	say "downloading kernel $kernel from $suite"
	apt_open "$dir" "$arch" "$suite"
	mapfile -t parts < <(apt_kernel_parts "linux-image-$flavour")
	((${#parts[@]})) || die "$suite has no installable linux-image-$flavour"
	unpack_packages "$image" "${parts[@]}"
	mapfile -t parts < <(apt_kernel_parts "linux-headers-$flavour")
	kbuild=$(printf '%s\n' "${parts[@]}" | grep ^linux-kbuild)
	mapfile -t parts < <(printf '%s\n' "${parts[@]}" | grep -E '^linux-(headers|base-[0-9])')
	unpack_packages "$dir" "${parts[@]}"
	apt_close
	# The build tools run on the host, so they come in its architecture.
	apt_open "$dir" "$(dpkg --print-architecture)" "$suite"
	unpack_packages "$dir" "$kbuild"
	apt_close

	[[ -e $image/lib/modules ]] || { rm -rf "${image:?}/lib"; ln -s usr/lib "$image/lib"; }
	release=$(ls "$image/lib/modules")
	echo "$release" >"$dir/release"
	cp "$(find "$image" -type f -name 'vmlinuz*' -print -quit)" "$dir/vmlinuz"
	keep_guest_modules "$image" "$release" "$dir"
	rm -rf "$image"

	ln -s "usr/src/linux-headers-$release" "$dir/build"
	cp "$dir/build/.config" "$dir/config"
	sed -i "s|/usr/src/|$kernel_dir/usr/src/|" "$dir/build/Makefile"
}
