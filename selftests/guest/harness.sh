#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The installed suite itself, under the kernel's runner: what guard.sh sets up and checks.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

installed=$(dirname "$(dirname "$(realpath "$0")")")

# afresh COMMAND...: as a user starts it. Of "migrations", one quick test is enough.
# The runner opens its output twice, and so would garble a plain file.
afresh() {
	KSELFTEST_MIGRATIONS_ARGS='-t shared_memory' env -u NUMACOST_GUARDED -u ONLY "$@" | cat
}

# suite_with CODE: ./suite, whose one test, own.sh, runs that code.
suite_with() {
	mkdir -p suite/numacost
	cp -rL "$installed"/{run_kselftest.sh,run-tests,kselftest} suite
	cp "$installed"/numacost/{guard.sh,judge.awk,tap.sh,settings} suite/numacost
	echo numacost:own.sh >suite/kselftest-list.txt
	printf '%s\n' '#!/bin/bash' '. "$(dirname "$0")/tap.sh"' "test_own() { $1; }" run_tests \
		>suite/numacost/own.sh
	chmod +x suite/numacost/own.sh
}

# The tests leave the module loaded with probes=none, which is the quickest to put back.
test_a_loaded_module_gets_its_parameters_back() {
	local before

	load probes=none max_tasks=128 slow_us=777
	before=$(cat $params/*)
	suite_with 'equal default "$(<$params/probes)"; unload'
	exits 0 afresh suite/run-tests own.sh
	says out '# ok 1 own '
	equal "$before" "$(cat $params/*)"
}

test_a_module_that_does_not_load_is_a_failure() {
	load probes=none
	head -c 4096 "$NUMACOST_KO" >broken.ko
	NUMACOST_KO=broken.ko exits 1 afresh "$installed/run-tests" migrations hooks.sh
	says out '# not ok 1 the module loads .* not ok 1 selftests: numacost: migrations # exit=1 '
	says out '# not ok 1 the module loads .* not ok 2 selftests: numacost: hooks.sh # exit=1 $'
	equal none "$(<$params/probes)"
}

test_a_setting_left_changed_is_a_failure() {
	setting /proc/sys/vm/compaction_proactiveness 7
	suite_with 'setting /proc/sys/vm/compaction_proactiveness 8'
	exits 0 afresh suite/run_kselftest.sh
	never_says out 'not ok'
	suite_with 'poke /proc/sys/vm/compaction_proactiveness 8'
	exits 0 afresh suite/run_kselftest.sh
	says out 'own.sh left settings changed: .*proactiveness:8 .* not ok 1 selftests: numacost: own.sh'
}

test_damon_rests_during_a_test() {
	cat /proc/[0-9]*/comm >threads 2>/dev/null || true
	says threads kthreadd
	never_says threads '^kdamond'
}

test_a_staged_command_does_not_wait_for_the_disk() {
	sync
	poke /proc/sys/vm/drop_caches 1
	stage numactl --localalloc sh -c 'echo "{\"pid\": $$}" >own && exec sleep 0.1'
	shows '$it.pid == $own.pid and $it.causes.io_ns == 0'
}

test_a_test_that_times_out_is_tidied_up() {
	local before

	before=$(cat /proc/sys/vm/compaction_proactiveness $params/*)
	suite_with "setting /proc/sys/vm/compaction_proactiveness 8; echo \$PPID >$PWD/guard; sleep 600"
	afresh suite/run-tests own.sh >tap &
	eventually test -s guard
	# The guard's parent is the runner's "timeout", whose clock ends in this signal.
	kill -ALRM "$(awk '/^PPid/ { print $2 }' "/proc/$(<guard)/status")"
	exits 1 wait $!
	says tap 'not ok 1 selftests: numacost: own.sh # TIMEOUT'
	equal "$before" "$(cat /proc/sys/vm/compaction_proactiveness $params/*)"
}

test_bare_skips_on_a_kernel_with_hooks() {
	[[ -e /sys/kernel/tracing ]] || lacks ftrace
	exits 4 afresh "$installed/numacost/bare.sh"
	says out '1\.\.0 # SKIP lacks the bare kernel'
}

# In a PID namespace, process 1 is not the guest's.
test_ruinous_tests_skip_on_other_machines() {
	local name

	[[ -e /proc/self/ns/pid ]] || lacks 'PID namespaces'
	for name in lockdown.sh torture.sh; do
		# Should the guard let it through, no test matches, and the reason differs.
		exits 4 afresh ONLY=none unshare --fork --pid --mount-proc "$installed/numacost/$name"
		says out '1\.\.0 # SKIP lacks a guest to throw away'
	done
}

test_without_root_tests_skip_and_run_tests_refuses() {
	exits 4 afresh setpriv --reuid 65534 "$installed/numacost/migrations"
	says out '1\.\.0 # SKIP lacks root'
	exits 1 afresh setpriv --reuid 65534 "$installed/run-tests"
	says err 'need root'
}

test_a_program_loads_the_module_and_unloads_it() {
	unload
	exits 0 afresh -u NUMACOST_KO "$installed/run_kselftest.sh" -t numacost:migrations
	says out '1\.\.1 .*# ok 1 numacost.shared_memory .* ok 1 selftests: numacost: migrations $'
	never_says out 'not ok|SKIP'
	[[ ! -d /sys/module/numacost ]]
}

run_tests
