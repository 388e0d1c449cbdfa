#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# guard.sh PROGRAM [ARG...]: runs a test program with a freshly loaded module and without
# DAMON, and then puts both back as they were. The program fails if it left a setting changed.
# Each program of an installed suite starts itself through this, whoever runs it.
set -u
here=$(realpath "${0%/*}")
name=${1##*/}
# shellcheck source=selftests/harness/tap.sh
. "$here/tap.sh"

skip_all() {
	printf 'TAP version 13\n1..0 # SKIP lacks %s\n' "$1"
	exit $KSFT_SKIP
}

# Process 1 of the project's guests is the script /guest.
is_throwaway_guest() {
	grep -qzx /guest /proc/1/cmdline
}

# What a whole program needs of the machine.
check_needs() {
	((EUID == 0)) || skip_all root
	case $name in
	cgroup_v1.sh | harness.sh | lockdown.sh | torture.sh)
		is_throwaway_guest || skip_all 'a guest to throw away'
		;;
	cores.sh)
		[[ -e /run/control/subjects && ! $(</run/control/subjects) ]] ||
			skip_all "a guest with --subjects ''"
		;;
	bare.sh)
		[[ ! -e /sys/kernel/tracing && ! -e $balancing && ! -e $thp ]] || skip_all 'the bare kernel'
		;;
	esac
}

settings() {
	grep -s . $balancing ${balancing}_* /sys/kernel/debug/sched/numa_balancing/* $thp/*{enabled,page} \
		$thp/*/enabled /sys/kernel/mm/hugepages/*/nr_hugepages /proc/sys/kernel/ftrace_enabled \
		/proc/sys/vm/compaction_proactiveness /sys/devices/system/cpu/online
}

# The parameters that would load the module as it is now; nothing if it is not loaded.
module_state() {
	local file value

	for file in "$params"/*; do
		[[ ! -e $file ]] || { read -r value <"$file"; echo "${file##*/}=$value"; }
	done
}

# In a guest with --parallel, a hook is sure to attach only while no other CPU runs.
load_on_one_cpu() (
	# shellcheck source=selftests/guest/lib/hotplug.sh
	. "$here/hotplug.sh"
	undo=
	trap 'eval "$undo"' EXIT
	for cpu in /sys/devices/system/cpu/cpu[1-9]; do
		stop_fair_server "${cpu##*cpu}"
		setting "$cpu/online" 0 || exit
	done
	load
)

load_for_test() {
	[[ ${NUMACOST_KO:-} ]] || NUMACOST_KO=$(modinfo -n numacost) ||
		{ echo "set NUMACOST_KO to the module's path" >&2; return 1; }
	[[ $NUMACOST_KO == /* ]] || NUMACOST_KO=$PWD/$NUMACOST_KO
	export NUMACOST_KO
	if [[ -e /run/control/parallel ]]; then load_on_one_cpu; else load; fi || return
	[[ -d $debugfs ]] || { echo "$debugfs is missing; is debugfs mounted?" >&2; return 1; }
}

restore_module() {
	unload || return
	((${#found[@]})) || return 0
	# If the file under test does not load, the installed one may.
	insmod "${NUMACOST_KO:-}" "${found[@]}" || modprobe numacost "${found[@]}"
}

comment() {
	echo "# ${1//$'\n'/$'\n'# }"
}

check_needs
export NUMACOST_GUARDED=1 PATH=$here:$PATH:/usr/sbin:/sbin
# The kernel's runner preloads stdbuf, which would change how the reader writes.
[[ ${LD_PRELOAD:-} != *libstdbuf.so ]] || unset LD_PRELOAD _STDBUF_O
# A signal goes to the whole process group. Outlive the program, and tidy up after it.
trap : INT TERM HUP PIPE

mapfile -t found < <(module_state)
undo=
trap 'eval "$undo"' EXIT
stop_damon
before=$(settings)
errors=$(mktemp)
if load_for_test 2>"$errors"; then
	"$@"
	status=$?
else
	printf 'TAP version 13\n1..1\n'
	comment "$(<"$errors")"
	echo 'not ok 1 the module loads'
	status=$KSFT_FAIL
fi

restore_module 2>"$errors"
restored=$?
# Lockdown hides some settings for good, and refuses an unsigned module.
if [[ $name != lockdown.sh ]]; then
	if ((restored)); then
		comment "$name did not leave the module as it was found: $(<"$errors")"
		status=$KSFT_FAIL
	fi
	after=$(settings)
	if [[ $after != "$before" ]]; then
		comment "$name left settings changed:"$'\n'"$(diff <(echo "$before") <(echo "$after"))"
		status=$KSFT_FAIL
	fi
fi
rm -f "$errors"
comment "$name took $SECONDS s"
exit "$status"
