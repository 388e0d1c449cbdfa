#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What a user does on a clean machine, with the README's commands.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

export DEBIAN_FRONTEND=noninteractive

apt_install() {
	apt-get -qq -y --no-install-recommends install "$@"
}

main_job() {
	exits 0 numacost run --json -- dd if=/dev/zero of=/dev/null bs=16M count=1
	holds out 'sum(.faults[].count) > 0 and "numacost " + .module.version == $version' \
		--arg version "$(numacost --version)"
	[[ ! -d /sys/module/numacost ]]
}

nothing_is_left() {
	equal "" "$(find /usr /etc /var/lib /boot -name '*numacost*')"
	exits 1 modprobe numacost
}

test_packages() {
	local second

	apt_install /share/numacost_*.deb /share/numacost-dkms_*.deb
	main_job
	equal "numacost $(dpkg-query -Wf '${Version}' numacost-dkms)" "$(numacost --version)"
	[[ -e /lib/systemd/system/numacost-prometheus.timer && -e /lib/systemd/system/numacost-record.service ]]
	equal "" "$(find /etc/systemd -name 'numacost*')"

	apt_install tiny-initramfs linux-image-cloud-amd64 linux-headers-cloud-amd64
	second=$(basename /lib/modules/*cloud*)
	modinfo -k "$second" -F vermagic numacost >magic
	says magic "^$second "

	apt-get -qq -y purge numacost numacost-dkms
	nothing_is_left
}

# The guest is Debian's, so its rpm knows none of the packages that these need.
test_rpms() {
	apt_install rpm dkms gcc libelf1 libjson-c5 libncursesw6
	rpm --install --nodeps /share/*.rpm
	rpm --verify --nodeps numacost numacost-dkms
	main_job
	equal "numacost $(rpm -q --qf '%{VERSION}' numacost-dkms)" "$(numacost --version)"
	dkms status -m numacost -k "$(uname -r)" >built
	says built ': installed'

	rpm --erase numacost numacost-dkms
	nothing_is_left
}

test_source() {
	apt_install git
	git config --global safe.directory '*'
	git clone -q file:///share/numacost.git
	exits 2 make -C numacost tools
	says err 'try: sudo apt install'
	# shellcheck disable=SC2046
	apt_install $(sed -n 's/.*sudo apt install \([^.]*\)\..*/\1/p' err)
	exits 2 make -C numacost module KDIR=/nowhere
	says err 'try: sudo apt install linux-headers-'
	make -s -j4 -C numacost
	make -s -C numacost install DESTDIR="$PWD/stage" PREFIX=/opt
	[[ -x stage/opt/bin/numacost && -e stage/lib/modules/$(uname -r)/extra/numacost.ko ]]
	make -s -C numacost install
	main_job
	make -s -C numacost uninstall
	nothing_is_left
}

run_tests
