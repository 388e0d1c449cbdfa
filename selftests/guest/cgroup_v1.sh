#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# cgroup v1, mounted as systemd does. The kernel may keep its controllers from v2 afterwards.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"

root=/sys/fs/cgroup

mount_v1() {
	local controller

	quiet_machine
	mount -t tmpfs cgroups $root
	later umount $root
	for controller in memory cpuset pids; do
		mkdir $root/$controller
		mount -t cgroup -o $controller cgroup $root/$controller || lacks 'cgroup v1'
		later umount $root/$controller
	done
	cat >within <<-'END'
		#!/bin/bash
		# within CGROUP... -- COMMAND...
		for ((; $# > 0; )); do
			[[ $1 != -- ]] || exec "${@:2}"
			echo $$ >"/sys/fs/cgroup/$1/cgroup.procs" || exit
			shift
		done
	END
	chmod +x within
}

# make_v1 PATH...: each after its parent.
make_v1() {
	local path

	for path; do
		mkdir "$root/$path"
		later rmdir "$root/$path"
		[[ $path != cpuset/* ]] || cp $root/cpuset/cpuset.{cpus,mems} "$root/$path"
	done
}

test_a_process_is_named_by_its_deepest_cgroup() {
	mount_v1
	make_v1 memory/{db,system.slice} pids/system.slice{,/web.service} pids/other cpuset/job
	exits 0 numacost run --json -- sh -c '
		./within memory/db pids/other -- workload move 101
		./within memory/system.slice pids/system.slice/web.service -- workload move 211
		./within cpuset/job -- workload move 307
		workload move 401'
	holds out '[.cgroups[] | select(.pages_migrated > 0) | [.pages_migrated, .cgroup]] | sort ==
		[[101, "/db"], [211, "/system.slice/web.service"], [307, "/job"], [401, "/"]]'
}

test_a_cgroup_is_selected_by_path_or_folder() {
	local name

	mount_v1
	make_v1 memory/{db,db/a,web}
	for name in /db $root/memory/db; do
		exits 0 numacost run --json --cgroup "$name" -- sh -c '
			./within memory/db/a -- workload move 101; ./within memory/web -- workload move 211'
		holds out 'sum(.processes[].pages_migrated) == 101 and sum(.migrations[].pages) == 101'
	done
}

test_a_scope_follows_a_task_whose_deepest_cgroup_is_another() {
	mount_v1
	make_v1 memory/db pids/{deep,deep/down}
	background ./within pids/deep/down -- workload return 211
	eventually is_stopped $!
	exits 0 numacost run --json --cgroup /db -- sh -c 'workload move 101
		echo $0 >/sys/fs/cgroup/memory/db/cgroup.procs; kill -CONT $0; tail -s 0.1 --pid $0 -f /dev/null' $!
	holds out '[.migrations[] | [.src, .pages]] == [[1, 211]] and .processes[0].pages_migrated == 211'
}

test_a_removed_cgroup_is_called_that() {
	mount_v1
	load
	mkdir $root/pids/gone
	./within pids/gone -- workload move 101
	rmdir $root/pids/gone
	exits '0|1' numacost show --json
	holds out 'any(.processes[]; .pages_migrated == 101 and (.cgroup | startswith("/(removed ")))'
}

test_placement_finds_the_processes_of_a_cgroup() {
	mount_v1
	make_v1 memory/{db,web}
	background ./within memory/db -- workload steady 600000
	eventually grep -q . $root/memory/db/cgroup.procs
	exits '0|1' numacost show --json --placement --cgroup /db 2 1
	holds out '[.placement[].pid] | unique == [$pid]' --argjson pid $!
	exits '0|1' numacost show --json --placement --cgroup /web 2 1
	holds out '.placement | length == 0'
}

test_a_limit_is_called_by_its_v1_name() {
	mount_v1
	make_v1 memory/db
	exits 0 numacost run --json -- ./within memory/db -- workload cache
	holds out 'found | index("reclaim") | not'
	poke $root/memory/db/memory.limit_in_bytes 24M
	exits 0 numacost run --json -- ./within memory/db -- workload cache
	at_least 1 "$(<$root/memory/db/memory.failcnt)" 'charges at the limit'
	holds out 'any(.findings[].text; test("memory.limit_in_bytes.* cgroup /db .*memory.failcnt"))'
}

run_tests
