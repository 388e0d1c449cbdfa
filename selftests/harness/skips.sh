# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The skips to expect of a kernel that its user has built in $tree. They are read from its
# config and source, never from the guest, where the same fault could explain a skip away.

# tree_has OPTION...: all are built in.
tree_has() {
	[[ ! $(lacking "$tree/.config" y "$@") ]]
}

tree_turns_off() {
	grep -Eqx "# CONFIG_($1) is not set" "$tree/.config"
}

tree_release_is() {
	[[ $(<"$tree/include/config/kernel.release") == @($1).* ]]
}

# source_says FILE TEXT: a build with O= links to its source.
source_says() {
	local source=$tree

	[[ ! -e $tree/source ]] || source=$tree/source
	[[ -e $source/$1 ]] || die "$source has no $1, which tells what tests this kernel must pass"
	grep -qF "$2" "$source/$1"
}

# RHEL 8 can be locked down only as it boots, and then loads our module only if it checks no signature.
tree_locks_down_at_boot() {
	tree_has LOCK_DOWN_KERNEL && ! tree_has MODULE_SIG
}

tree_locks_down() {
	tree_has SECURITYFS || return
	tree_locks_down_at_boot || tree_has SECURITY_LOCKDOWN_LSM_EARLY ||
		{ tree_has SECURITY_LOCKDOWN_LSM && grep -q '^CONFIG_LSM=.*lockdown' "$tree/.config"; }
}

# tree_lacks: a regular expression on each line.
tree_lacks() {
	local kvm=KVM

	tree_has ARM64 || kvm=KVM_AMD
	[[ ! $(lacking "$tree/.config" ym $kvm) ]] || echo KVM
	tree_has NUMA || echo nodes
	tree_has NUMA_BALANCING || echo balancing
	tree_has TRANSPARENT_HUGEPAGE || echo 'THP|mTHP'
	tree_has ARCH_ENABLE_THP_MIGRATION || tree_has ARCH_HAS_PMD_SOFTLEAVES || echo 'THP migration'
	tree_has ARCH_ENABLE_HUGEPAGE_MIGRATION || echo 'hugetlb migration'
	tree_has BPF_EVENTS || echo BPF
	tree_has MEMCG CPUSETS CGROUP_PIDS && ! tree_turns_off 'MEMCG_V1|CPUSETS_V1' || echo 'cgroup v1'
	tree_locks_down || echo lockdown
	source_says mm/huge_memory.c hugepages-% || echo mTHP
	source_says include/uapi/linux/sched.h set_tid || echo 'clone3 with set_tid'
	source_says include/trace/events/migrate.h mm_numa_migrate_ratelimit &&
		tree_has EVENT_TRACING || echo 'a rate limit'
	! tree_release_is '4.1[01]' || echo 'a madvise[(][)] that splits'
	! tree_release_is '4.1[0-5]' || echo 'a scanner that leaves such pages unmarked'
	! { tree_has ARM64 && tree_release_is '4.1[!8]|4.20|5.[012]'; } ||
		echo 'kprobes that can nest|a safe fixup probe'
	tree_has MEMCG PSI && source_says mm/memcontrol.c MEMCG_MAX_HIGH_DELAY || echo 'a throttle probe'
}
