#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each command with a scope, and how scopes begin and end.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/scope.sh
. "$(dirname "$0")/scope.sh"

test_only_command_has_orphans_but_not_strangers_or_the_reader() {
	quiet_machine
	setting $params/slow_us 1
	mkfifo orphaned go gone
	background sh -c 'read -r _ <go; workload move 101 stranger; echo >gone'
	exits 0 numacost run --json --only-command -- sh -c \
		'(sh -c "read -r _ <orphaned; workload move 211 orphan; echo >go" &)
		echo >orphaned; read -r _ <gone'
	holds out "$routes"' == [[0, 1, 211]] and .scope == {command: true} and agrees and
		all(.processes[]; .other or .marked) and ([.processes[].pid] as $own |
		.slow_events | length > 200 and all(.pid | IN($own[])))'
}

test_a_neighbours_trouble_is_no_finding() {
	make_cgroups web batch
	watch web --cgroup /numacost-test/web
	watch batch --cgroup /numacost-test/batch
	inside web workload move 101
	inside batch workload shuttle 1009
	end_watches
	holds batch 'found | index("pingpong")'
	holds web '(found | index("pingpong") | not) and .pingpong.pages == 0 and sum(.migrations[].pages) == 101'
}

test_one_reader_too_many_is_refused_until_another_dies() {
	local file

	for _ in {1..7}; do
		exec {file}<$debugfs/scope
	done
	watch last -p $$
	refuses '8 readers have a scope already' numacost show -p $$ 0.01 1
	exits '0|1' numacost show 0.01 1
	stop $! || true
	exits '0|1' numacost show -p $$ 0.01 1
	says out "pid $$ \\(scope_readers.*/proc/vmstat \\(whole machine\\)"
	exec {file}<&-
}

test_what_does_not_exist_is_an_error() {
	refuses 'there is no cgroup /nosuch' numacost run --cgroup nosuch/ -- touch ran
	refuses 'there is no cgroup /cgroup.procs' numacost top -b --cgroup /cgroup.procs 0.01 1
	refuses 'there is no cgroup /nosuch' numacost show --cgroup /nosuch
	refuses 'there is no process 4194303' numacost record -o ran -p 4194303
	refuses 'there is no process 4194303' numacost show -p 4194303
	[[ ! -e ran ]]
	exits 1 poke $params/scope pid=1
	exec 3<$debugfs/scope
	exits 1 poke $params/scope pid=4194303
	exits 1 poke $params/scope nonsense
}

test_top_shows_only_the_scope() {
	make_cgroups web
	: >out
	background numacost top -b --cgroup /numacost-test/web 0.2 >>out
	eventually test -s out
	workload move 211 stranger
	inside web workload move 2003 member
	eventually grep -Eq '^ *[0-9]+ member .* 0->1' out
	says out 'cgroup /numacost-test/web'
	never_says out stranger
}

has_metric() {
	grep -qsF -- "$1" metrics
}

test_metrics_are_the_scopes_totals_under_its_name() {
	local series='numacost_migrated_pages_total{cgroup="/numacost-test/a\"b",src="0",dst="1",reason="syscall_or_cpuset"}'

	make_cgroups 'a"b'
	background numacost show --prometheus --cgroup '/numacost-test/a"b' -o metrics 0.5
	eventually test -s metrics
	workload move 307
	inside 'a"b' workload move 101
	eventually has_metric "$series 101"
	inside 'a"b' workload move 211
	eventually has_metric "$series 312"
}

test_a_service_that_restarts_stays_in_its_scope() {
	make_cgroups web
	background numacost record --cgroup /numacost-test/web -o recording 0.2
	eventually test -s recording
	inside web workload move 101
	rmdir "$cgroup/web"
	mkdir "$cgroup/web"
	eventually grep -q '^lost kind=cgroup_made_anew' recording
	inside web workload move 211
	kill -TERM $!
	wait $!
	exits '0|1' numacost report --json recording
	holds out "$routes"' == [[0, 1, 312]]'
}

test_a_scoped_reader_unloads_the_module_that_it_loaded() {
	quiet_machine
	unload
	exits 0 numacost run --html --only-command -- workload move 1009
	says out 'the command and its children.*from 0<td[^>]*>0<td[^>]*>[1-9]'
	[[ ! -d /sys/module/numacost ]] || fail 'expected no module after the run, saw it loaded'
}

run_tests
