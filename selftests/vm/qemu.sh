# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The machine shapes, and QEMU's arguments for them.

# A node is CPUS:MiB, and NODE*N repeats it. "paired" distances are the D05's. With "tiered",
# the firmware says that the nodes without CPUs are slower.
#	name		timer Hz	distances	nodes
topology_table='
	quad		62500000	flat		1:1024*4
	d05		50000000	paired		2:1024*4
	d05-full	50000000	paired		16:1024*4
	d05-memoryless	50000000	paired		2:1024 2:0 2:1024 2:0
	qdf2400		20000000	flat		4:4096
	cpuless		62500000	flat		2:1024*2 0:1024*2
	tiered		62500000	tiered		2:1024*2 0:1024*2
	large		1000000000	flat		72:2048*4
	wide		62500000	flat		1:512*4 0:192*32
'

topology_names() {
	awk 'NF { printf "%s%s", n++ ? " " : "", $1 }' <<<"$topology_table"
}

# select_topology NAME: set timer_hz, distances and nodes.
select_topology() {
	local row words word n

	row=$(name=$1 awk 'NF && $1 == ENVIRON["name"]' <<<"$topology_table")
	[[ $row ]] || die "unknown topology '$1'; choose from: $(topology_names)"
	read -ra words <<<"$row"
	timer_hz=${words[1]} distances=${words[2]} nodes=()
	for word in "${words[@]:3}"; do
		[[ $word == *\** ]] || word+='*1'
		for ((n = ${word#*\*}; n > 0; n--)); do
			nodes+=("${word%\**}")
		done
	done
	[[ $arch != arm64 || ${#nodes[@]} -le 16 ]] ||
		die "topology $1 has ${#nodes[@]} nodes and arm64 kernels allow 16; use --kernel 6.12-x86"
}

# bookworm's passes its flash off as memory of no node, and the kernel then gives up on NUMA.
fetch_uefi() {
	say "downloading UEFI firmware from trixie"
	apt_open "$1" arm64 trixie
	unpack_packages "$1/package" qemu-efi-aarch64
	apt_close
	cp "$1/package/usr/share/qemu-efi-aarch64/QEMU_EFI.fd" "$1"
	rm -r "$1/package"
}

# The kernel makes its memory tiers from ACPI's HMAT. On arm64, only UEFI hands that over.
qemu_tiers() {
	local from to pair latency bandwidth

	qemu+=(-M hmat=on)
	for from in "${!nodes[@]}"; do
		[[ ${nodes[from]} != 0:* ]] || continue
		for to in "${!nodes[@]}"; do
			pair=hmat-lb,initiator=$from,target=$to,hierarchy=memory
			latency=100 bandwidth=100G
			[[ ${nodes[to]} != 0:* ]] || latency=400 bandwidth=20G
			qemu+=(-numa "$pair,data-type=access-latency,latency=$latency"
				-numa "$pair,data-type=access-bandwidth,bandwidth=$bandwidth")
		done
	done
	[[ $arch == arm64 ]] || return 0
	cached uefi fetch_uefi
	qemu+=(-bios "$cache/uefi/QEMU_EFI.fd" -boot 'menu=on,splash-time=0')
}

# Adds the nodes to qemu, and sets nr_cpus and node_sizes.
qemu_numa() {
	local total_mib=0 id other cpus mib node scale=1

	# With 64K pages a THP is 512 MiB.
	! kernel_has ARM64_64K_PAGES || scale=2
	nr_cpus=0 node_sizes=()
	for id in "${!nodes[@]}"; do
		cpus=${nodes[id]%:*} mib=${nodes[id]#*:} node=node,nodeid=$id
		mib=$((mib * scale))
		((cpus == 0)) || node+=,cpus=$nr_cpus-$((nr_cpus + cpus - 1))
		if ((mib)); then
			qemu+=(-object "memory-backend-ram,id=m$id,size=${mib}M")
			node+=,memdev=m$id
		fi
		[[ $distances != tiered ]] || node+=,initiator=$((cpus ? id : id - ${#nodes[@]} / 2))
		qemu+=(-numa "$node")
		node_sizes+=("$cpus:$mib")
		nr_cpus=$((nr_cpus + cpus)) total_mib=$((total_mib + mib))
	done
	if [[ $distances == paired ]]; then
		for id in "${!nodes[@]}"; do
			for ((other = id + 1; other < ${#nodes[@]}; other++)); do
				qemu+=(-numa "dist,src=$id,dst=$other,val=$((id / 2 == other / 2 ? 15 : 20))")
			done
		done
	fi
	[[ $distances != tiered ]] || qemu_tiers
	qemu+=(-m "${total_mib}M" -smp "$nr_cpus,sockets=$nr_cpus")
}

# qemu_share DIR: offer a host folder to the guest.
qemu_share() {
	qemu+=(-fsdev "local,id=share,path=${1//,/,,},security_model=none"
		-device 'virtio-9p-pci,fsdev=share,mount_tag=share')
}

# qemu_ports WORK NAME...: what the guest writes to each port goes to WORK/NAME.
qemu_ports() {
	local name

	qemu+=(-device virtio-serial-pci)
	for name in "${@:2}"; do
		touch "$1/$name"
		qemu+=(-chardev "file,id=$name,path=${1//,/,,}/$name"
			-device "virtserialport,chardev=$name,name=$name")
	done
}

# qemu_machine WORK IMAGE ICOUNT: set qemu to the whole command line.
qemu_machine() {
	local work=$1 image=$2 icount=$3 cpu=cortex-a72
	local cmdline='panic=-1 oops=panic loglevel=5 sysctl.kernel.printk=7'

	# A busy host can stop an emulated CPU for 20 s, so a stall or lockup must last 120 s.
	cmdline+=' rcupdate.rcu_cpu_stall_timeout=120 watchdog_thresh=60'
	if [[ $arch == arm64 ]]; then
		need qemu-system-arm
		# The D05's Cortex-A72 has no 16K pages.
		! kernel_has ARM64_16K_PAGES || cpu=neoverse-n1
		qemu=(qemu-system-aarch64 -M 'virt,gic-version=3' -cpu "$cpu,cntfrq=$timer_hz")
		((!${kvm:-0})) || qemu+=(-M virtualization=on)
		cmdline+=' console=ttyAMA0'
	else
		need qemu-system-x86
		cpu=Nehalem,vendor=GenuineIntel
		# QEMU emulates only AMD's virtualisation.
		((!${kvm:-0})) || cpu=Nehalem,vendor=AuthenticAMD,+svm,+npt
		qemu=(qemu-system-x86_64 -M q35 -cpu "$cpu")
		# Emulated CPUs do not keep time well enough for these self-checks.
		cmdline+=' console=ttyS0 no_timer_check tsc=reliable'
	fi
	if kernel_has KCSAN; then
		# It is off until asked. It also reports the kernel's own races, which must not panic.
		cmdline+=' kcsan.early_enable=1'
	else
		cmdline+=' panic_on_warn=1'
	fi
	# The kernel's own pages would leave no node a free 512 MiB for a THP.
	! kernel_has ARM64_64K_PAGES || cmdline+=' kernelcore=2G'
	# QEMU translates a program anew for each address that it is loaded at, so at random
	# addresses a command takes three times as long. With KPTI it flushes its TLB in each
	# system call. What the benchmark counts stays stock.
	((icount)) || cmdline+=' norandmaps kpti=0'
	qemu_numa
	if ((icount)); then
		qemu+=(-accel tcg -icount 'shift=0,sleep=off')
	elif ((${parallel:-0} && nr_cpus <= 8)); then
		# With more CPUs, the one that holds a lock starves, and RCU stalls.
		qemu+=(-accel 'tcg,thread=multi')
	else
		# With a thread each, one CPU can translate an instruction just before another
		# patches it. All then keep running the old one, and that probe never fires.
		qemu+=(-accel 'tcg,thread=single')
	fi
	qemu+=(-nodefaults -display none -no-reboot -serial "file:$work/console"
		-kernel "$kernel_dir/vmlinuz" -initrd "$work/initramfs" -append "$cmdline ${append:-}"
		-drive "file=${image//,/,,},format=raw,if=virtio,snapshot=on")
	qemu_ports "$work" stdout stderr verdict returned
}

# qemu_plugin WORK NAME FILE BYTES [ARGUMENTS]: add NAME.c, whose counts in WORK/FILE are the
# guest's second disk. Call qemu_machine first.
qemu_plugin() {
	local plugin=$1/$2.so counts=${1//,/,,}/$3

	need gcc libc6-dev
	quietly gcc -O2 -Wall -Werror -shared -fPIC -o "$plugin" "$vm/$2.c"
	truncate -s "$4" "$1/$3"
	qemu+=(-drive "file=$counts,format=raw,if=virtio"
		-plugin "${plugin//,/,,},counts=$counts${5:-}")
}

# take_core DIR: wait until fewer guests that share DIR are running than there are cores.
# The core is this process's until it ends.
take_core() {
	local cores core queue held

	cores=$(nproc)
	# Only the first in the queue polls.
	exec {queue}>"$1/queue"
	flock "$queue"
	for ((core = 0; ; core = (core + 1) % cores)); do
		exec {held}>"$1/core-$core"
		! flock -w 0.5 "$held" || break
		exec {held}>&-
	done
	exec {queue}>&-
}
