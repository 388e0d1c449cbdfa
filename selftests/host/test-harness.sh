#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The test harness itself: exit codes, TAP, the judge, and the installed suite's layout.
# Nothing here has guard.sh beside it, so nothing loads the module.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"

selftests=$(realpath "$(dirname "$0")/..")
KSELFTEST=$(bash -ec '. "$0"; prepare_kselftest; echo "$kselftest_dir"' "$selftests/vm/lib.sh")

# shell_test FILE CODE...: a test for each piece of code.
shell_test() {
	local code count=0

	{
		printf '#!/bin/bash\nunset ONLY\n. %q\n' "$selftests/harness/tap.sh"
		for code in "${@:2}"; do
			echo "test_$((++count))() { $code; }"
		done
		echo run_tests
	} >"$1"
	chmod +x "$1"
}

# valid FILE: perl's parser, told to be strict, finds no fault in that TAP.
valid() {
	sed '1a pragma +strict' "$1" | perl -MTAP::Parser -e '
		my $parser = TAP::Parser->new({ tap => join("", <STDIN>) });
		$parser->run;
		print "$_\n" for $parser->parse_errors;
		exit(scalar($parser->parse_errors) || $parser->version != 13 ? 1 : 0);'
}

# ends_with STATUS COMMAND...: and prints valid TAP.
ends_with() {
	exits "$@"
	valid out
}

# judge FILE [MAY-LACK]
judge() {
	awk -v may_lack="${2:-}" -f "$selftests/harness/judge.awk" "$1"
}

test_the_parser_refuses_bad_tap() {
	local body

	printf 'TAP version 13\n1..1\nok 1 a\n' >tap
	valid tap
	for body in '1..2\nok 1 a' 'ok 1 a' '1..1\nok 2 a' '1..1\nnoise\nok 1 a'; do
		printf 'TAP version 13\n%b\n' "$body" >tap
		exits 1 valid tap
	done
}

test_shell_tests_exit_with_kselftests_codes() {
	shell_test script true 'lacks luck'
	ends_with 0 ./script
	shell_test script 'printf "ok 9 noise"; exit 4' true 'lacks luck'
	ends_with 1 ./script
	says out '# ok 9 noise not ok 1 1 ok 2 2 ok 3 3 # SKIP lacks luck'
	shell_test script true 'false; true'
	ends_with 1 ./script
	shell_test script 'lacks luck' 'lacks time'
	ends_with 4 ./script
	shell_test script
	ends_with 4 ./script
}

test_bounds_say_what_they_saw() {
	shell_test script 'at_least 3 3 pages; at_most 3 3 pages'
	ends_with 0 ./script
	shell_test script 'at_least 3 2 pages' 'at_most 3 4 pages' 'at_most 3 "" pages'
	ends_with 1 ./script
	says out "pages: expected at least 3, saw '2' not ok 1 .*at most 3, saw '4' not ok 2 .* not ok 3"
}

test_c_tests_exit_with_kselftests_codes() {
	cat >program.c <<-END
	#include "main.h"
	TEST(passes) { EXPECT_EQ(1, 1); }
	TEST(fails) { EXPECT_EQ(1, 2); }
	TEST(skips) { SKIP(return, "lacks luck"); }
	TEST_HARNESS_MAIN
	END
	gcc -D_GNU_SOURCE -I"$selftests/harness" -isystem "$KSELFTEST" -o program program.c
	NUMACOST_GUARDED=1 ends_with 0 ./program -t passes -t skips
	NUMACOST_GUARDED=1 ends_with 1 ./program
	NUMACOST_GUARDED=1 ends_with 4 ./program -t skips
	# Taken out of its suite, it fails rather than run unguarded.
	exits 1 ./program -t passes
	says out 'guard.sh: No such file'
}

test_host_tests_are_limited_by_cpu_time_and_not_by_the_clock() {
	cat >program.c <<-END
	#include "host.h"
	TEST(is_kept_waiting) { EXPECT_EQ(0, sleep(31)); }
	TEST(spins) { for (;;); }
	TEST_HARNESS_MAIN
	END
	gcc -D_GNU_SOURCE -DTEST_CPU_SECONDS=1 -I"$selftests/harness" -isystem "$KSELFTEST" -o program program.c
	ends_with 0 ./program -t is_kept_waiting
	ends_with 1 ./program -t spins
	says err "terminated unexpectedly by signal $(kill -l XCPU)"
}

# under_the_runner NAME...: what the kernel's runner prints for those, in ./tap.
under_the_runner() {
	cp -r "$KSELFTEST"/{run_kselftest.sh,kselftest} .
	printf 'numacost:%s\n' "$@" >kselftest-list.txt
	./run_kselftest.sh | cat >tap
	valid tap
}

test_the_judge_sees_what_the_runner_passes() {
	mkdir numacost
	shell_test numacost/good true true
	under_the_runner good
	exits 0 judge tap
	equal $'ok good: 1\nok good: 2' "$(<out)"

	printf '#!/bin/sh\necho 1..1; echo not ok 1 lie\n' >numacost/liar
	printf '#!/bin/sh\necho 1..2; echo ok 1 first\n' >numacost/short
	printf '#!/bin/sh\n' >numacost/mute
	printf '#!/bin/sh\necho 1..1; echo ok 1 first; exit 3\n' >numacost/late
	chmod +x numacost/*
	under_the_runner liar short mute late absent good
	exits 1 judge tap
	equal 'liar: lie,short: ran 1 of 2,mute: gave no plan,late: ended with exit=3,absent: gave no plan,' \
		"$(sed -n 's/^not ok //p' out | tr '\n' ,)"
}

test_the_judge_fails_a_run_that_was_cut_off() {
	local lines

	mkdir numacost
	shell_test numacost/good true true
	under_the_runner good good
	for ((lines = 0; lines < $(wc -l <tap); lines++)); do
		head -n $lines tap >part
		exits 1 judge part
	done
	exits 0 judge tap
}

test_the_judge_fails_unexpected_skips() {
	mkdir numacost
	shell_test numacost/some true 'lacks luck'
	shell_test numacost/none
	under_the_runner some none
	says tap 'ok 2 selftests: numacost: none # SKIP'
	exits 0 judge tap 'luck|a test'
	exits 1 judge tap luck
	says out 'not ok none: all tests # SKIP'
	exits 1 judge tap 'a test|lu'
	says out 'not ok some: 2 # SKIP lacks luck'
}

# suite_of CODE: runs it as a suite, whose jobs may lack nothing.
suite_of() {
	env -u NUMACOST_RUN -C "$selftests/.." bash -euo pipefail -c '. selftests/vm/lib.sh
		. selftests/harness/jobs.sh; may_lack() { :; }; eval "jobs_() { $0; }"; run_jobs mine jobs_' "$1"
}

test_a_suite_counts_every_way_to_fail() {
	exits 0 suite_of 'start job a echo ok one; start job b echo ok two'
	equal 'mine: 2 passed, 0 failed' "$(tail -n 1 out)"
	head -n -1 out >tap
	valid tap
	exits 1 suite_of 'start job a echo ok one; start job b true; start false
		start job c sh -c "echo ok two; exit 125"; start job d echo "ok three # SKIP lacks luck"'
	equal 'mine: 2 passed, 4 failed' "$(tail -n 1 out)"
	exits 1 suite_of true
}

test_a_failure_is_summed_up_with_its_last_words() {
	printf '%s\n' '# calm' 'ok one' '# first' '# second' '# third' "# $(printf '%0300d' 0)" 'not ok two' \
		'not ok three' >tap
	exits 1 suite_of "start job a cat $PWD/tap"
	printf '%s\n' '# failed: [a] two' '#   said: second' '#   said: third' "#   said: $(printf '%0200d' 0)" \
		'# failed: [a] three' 'mine: 1 passed, 2 failed' | diff - <(tail -n 6 out)
}

test_a_failure_ends_with_its_claim() {
	seq 9 >text
	exits 1 bash -c '. "$0"; says text ten' "$selftests/harness/tap.sh"
	equal "no 'ten' in that" "$(tail -n 1 err)"
	exits 1 bash -c '. "$0"; mkdir inner; cd inner; exits 3 seq 9' "$selftests/harness/tap.sh"
	equal 'status 0, not 3: seq 9' "$(tail -n 1 err)"
}

# A copy of the suite, whose guests each pass a test and skip one, and a tree that has everything.
fake_tree() {
	local option

	mkdir -p selftests tree/{arch/arm64/boot,include/config} linux/{mm,include/{uapi/linux,trace/events}}
	cp -r "$selftests"/{suite,harness,vm} selftests
	echo 'need() { :; }' >>selftests/vm/lib.sh
	printf '#!/bin/sh\necho "ok one"; echo "ok two # SKIP lacks $SKIP"\n' >selftests/vm/run
	for option in $(bash -c '. "$0"; echo $built_in_options $driver_options ${machine_options[arm64]}' \
		selftests/vm/tree.sh) ARM64 ARCH_ENABLE_{THP,HUGEPAGE}_MIGRATION; do
		echo "CONFIG_$option=y"
	done | cat - "$selftests/config" >tree/.config
	echo 'CONFIG_LSM="yama,lockdown"' >>tree/.config
	echo 6.12.0 >tree/include/config/kernel.release
	touch tree/{arch/arm64/boot/Image,Module.symvers} linux/include/trace/events/migrate.h
	ln -s ../linux tree/source
	echo '"hugepages-%lukB"' >linux/mm/huge_memory.c
	echo '__aligned_u64 set_tid;' >linux/include/uapi/linux/sched.h
}

tree_skips() {
	env -u NUMACOST_RUN -u ONLY SKIP="$1" KERNEL="$PWD/tree" selftests/suite test-kernel
}

test_a_tree_may_skip_only_what_it_lacks() {
	local skip file script

	fake_tree
	exits 1 tree_skips luck
	while IFS='|' read -r skip file script; do
		exits 1 tree_skips "$skip"
		says out 'failed: .tree quad. two # SKIP'
		sed -i.whole "$script" "$file"
		exits 0 tree_skips "$skip"
		mv "$file.whole" "$file"
	done <<-'END'
	balancing|tree/.config|/NUMA_BALANCING/d
	mTHP|tree/.config|/TRANSPARENT_HUGEPAGE/d
	mTHP|linux/mm/huge_memory.c|d
	KVM|tree/.config|/KVM/d
	cgroup v1|tree/.config|$a # CONFIG_MEMCG_V1 is not set
	lockdown|tree/.config|s/,lockdown//
	clone3 with set_tid|linux/include/uapi/linux/sched.h|d
	a madvise() that splits|tree/include/config/kernel.release|s/6.12/4.10/
	END
	rm tree/source
	exits 1 tree_skips mTHP
	says out 'has no mm/huge_memory.c'
}

test_no_more_guests_run_than_there_are_cores() {
	# nproc obeys this variable. Each stand-in for a guest waits for a second one to have run.
	OMP_NUM_THREADS=2 exits 0 suite_of 'stand_in() {
			take_core "$NUMACOST_RUN"
			cd '"$PWD"'
			touch running.$BASHPID
			until [[ -e two ]]; do (($(ls running.* | wc -l) < 2)) || touch two; sleep 0.1; done
			sleep 0.5
			echo "ok running $(ls running.* | wc -l)"
			rm running.$BASHPID
		}
		for _ in 1 2 3 4 5; do start job guest stand_in; done'
	equal 5 "$(grep -c 'guest. running [12]$' out)"
}

test_the_installed_suite_lists_every_test() {
	local suite=root/usr/local/libexec/numacost name

	make -s -C "$selftests" O="$PWD/objects" CFLAGS=-O0 KSELFTEST="$KSELFTEST" DESTDIR="$PWD/root" install
	exits 0 $suite/run_kselftest.sh -l
	equal numacost:lockdown.sh "$(tail -n 1 out)"
	basename -as .c "$selftests"/guest/*.{c,sh} | sed 's/^/numacost:/' | sort | diff - <(sort out)
	for name in $(tr : / <out) run-tests bench workload events vmm tiering; do
		[[ -x $suite/$name ]] || fail "$name is not installed"
	done
	cmp "$selftests/settings" $suite/numacost/settings
	cmp "$selftests/config" $suite/numacost/config
	exits 0 $suite/run_kselftest.sh --dry-run -t numacost:faults
	says out 'run_many faults $'
	exits 1 $suite/run_kselftest.sh --dry-run -t numacost:workload
}

# changed_sample FILE SED-SCRIPT: what released.awk says of the sample with that change.
changed_sample() {
	local sample=$selftests/host/data/root$debugfs

	rm -rf live
	cp -r "$sample" live
	if [[ ${2:-} ]]; then sed -Ei "$2" "live/$1"; else rm "live/$1"; fi
	awk -f "$selftests/guest/lib/released.awk" "$sample"/* live=1 live/*
}

test_the_stored_sample_catches_a_name_that_goes() {
	local file script message

	exits 0 changed_sample faults 's/^fault .*/& new_ns=1/; $a new_kind node=1 count=2'
	while IFS='|' read -r file script message; do
		exits 1 changed_sample "$file" "$script"
		says out "^$file: .*$message"
	done <<-'END'
	hints||is missing
	info|1s/=1/=2/|does not start with
	migrations|/^pair/d|no pair line
	processes|s/ scan_ns=/ scanned_ns=/|lacks the field scan_ns
	hints|2{p;s/$/ tier=1/}|same released keys
	faults|$a stage2 count=1|no kind of line
	faults|$a note hello|is no field
	END
}

run_tests
