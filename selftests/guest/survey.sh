#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The one command for a real machine, and the file that it leaves.
# shellcheck source=selftests/harness/tap.sh
. "$(dirname "$0")/tap.sh"

survey=$(realpath "$(dirname "$0")/survey")

# with_parts_that COMMAND: ./survey, whose selftests are that command, and whose benchmarks do nothing.
with_parts_that() {
	cp "$survey" .
	printf '#!/bin/sh\n%s\n' "$1" >run-tests
	chmod +x run-tests
	ln -sf /bin/true bench
	ln -sf /bin/true startup
	ln -sf /bin/true scale
}

test_one_file_has_the_machine_the_results_and_the_overhead() {
	unload
	mkdir empty
	exits 0 env -C empty -u NUMACOST_GUARDED -u ONLY ROUNDS=1 TOOLS='untraced default' "$survey" faults
	equal 1 "$(find empty -mindepth 1 | wc -l)"
	says out "Please read $(basename empty/numacost-survey-*.txt)"
	mv empty/numacost-survey-*.txt file
	says file "is an emulator.*== kernel Linux $(uname -r | sed 's/+/[+]/g') .*== topology .* node distances"
	says file '== probes .*name=faults state=attached.*== selftests .*ok 1 selftests: numacost: faults'
	says file '== overhead, one thread .* 1 thread\(s\): ns per event.* untraced( [0-9]+)+ default( [-+][0-9]+)+'
	says file "== overhead, all CPUs .* $(nproc) thread.* busy [0-9.]+ [0-9.]+ .* 10000 show .*all parts passed"
	[[ ! -d $debugfs ]] || fail 'it left the module loaded'
}

test_a_part_that_fails_is_named_and_stops_no_other() {
	unload
	with_parts_that false
	exits 1 ./survey
	equal 'failed: selftests' "$(head -n -1 out)"
	says numacost-survey-*.txt '== reading == kernel warnings == result failed: selftests $'
}

# The guest's runner takes any warning on the console for a real one, so this one stays off it.
test_a_kernel_warning_fails_it() {
	unload
	setting /proc/sys/kernel/printk 4
	with_parts_that 'echo "<7>WARNING: staged" >/dev/kmsg'
	exits 1 ./survey
	equal 'failed: kernel warnings' "$(head -n -1 out)"
	with_parts_that true
	exits 0 ./survey
}

test_it_takes_nobodys_module_away() {
	refuses 'the module is in use' "$survey"
	[[ -d $debugfs ]] || fail 'the module has gone'
}

run_tests
