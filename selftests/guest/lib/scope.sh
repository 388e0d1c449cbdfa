# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2034,SC2154
# Records several scopes at once.

routes='[.migrations[] | [.src, .dst, .pages]]'
# For sh -c: runs a command in the cgroup whose folder comes before it.
enter='echo 0 >"$0/cgroup.procs" && exec "$@"'
watchers=() watched=()

# make_cgroups NAME...: below $cgroup, on a quiet machine.
make_cgroups() {
	local name

	[[ ${cgroup:-} ]] || { quiet_machine && make_cgroup; }
	for name; do
		mkdir "$cgroup/$name"
		later rmdir "$cgroup/$name"
	done
}

# inside NAME COMMAND...
inside() {
	sh -c "$enter" "$cgroup/$1" "${@:2}"
}

# watch NAME [FLAG...]: it is measuring when this returns. Its only sample comes at the end.
watch() {
	background numacost record -o "$1.rec" "${@:2}" 3600 2>"$1.err"
	watchers+=($!) watched+=("$1")
	eventually test -s "$1.rec"
}

# Leaves each one's report, as JSON, in the file of its name.
end_watches() {
	local name

	kill -TERM "${watchers[@]}"
	wait "${watchers[@]}"
	for name in "${watched[@]}"; do
		exits '0|1' numacost report --json -o "$name" "$name.rec"
	done
	watchers=() watched=()
}
