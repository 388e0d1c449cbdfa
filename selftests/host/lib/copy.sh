# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A copy of a machine's settings, for the reader to read and write.

# use_copy: in ./root, without the module.
use_copy() {
	cp -r "$data/root" root
	rm -r root/sys/module
	mkdir root/run root/boot
	export NUMACOST_ROOT=$PWD/root
}

# thp_sizes KB=SETTING...
thp_sizes() {
	local size

	for size; do
		mkdir -p "root$thp/hugepages-${size%=*}kB"
		echo "[${size#*=}]" >"root$thp/hugepages-${size%=*}kB/enabled"
	done
}
