# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The start of each benchmark that loads the module. All that it changes is put back at its end.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
export PATH=$here:$PATH:/usr/sbin:/sbin LC_ALL=C
# shellcheck source=selftests/harness/tap.sh
. "$here/tap.sh"

((EUID == 0)) || fail 'the benchmark loads the module and changes settings, so it needs root'
[[ ! -d /sys/module/numacost ]] || fail 'unload numacost first: the benchmark loads it itself'
NUMACOST_KO=$(realpath "${NUMACOST_KO:-$(modinfo -n numacost)}")

undo=
trap 'set +e; eval "$undo"' EXIT
scratch=$(mktemp -d)
later rm -rf "$scratch"
later unload
cd "$scratch"
quiet_machine
stop_damon
# Writeback would run beside the events.
sync

# That takes two nodes that have both CPUs and memory.
can_migrate() {
	local nodes=/sys/devices/system/node

	[[ -e $balancing ]] && (($(sort <(expand $nodes/has_memory) <(expand $nodes/has_cpu) | uniq -d | wc -l) > 1))
}
