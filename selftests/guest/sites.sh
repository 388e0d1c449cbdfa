#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Sites name the memory, the code and the sleep that a workload is known to have.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/guest/lib/stage.sh
. "$(dirname "$0")/stage.sh"

# Even the quickest guest then has dozens of samples of each site that a test looks for.
sample_densely() {
	setting $params/sample_us 50
}

# names_its_code: in ./out, for a run of "turns".
names_its_code() {
	shows '[.code_sites[] | select(.pid == $own.pid) | .symbol] | contains(["touch_often", "touch_seldom"])'
}

test_mappings_and_code() {
	local offset address size

	sample_densely
	stage workload turns 1009
	names_its_code
	shows '.machine.page_size as $page | [.mappings[] | select(.pid == $own.pid and .mapping == "anonymous") |
		[.start, .size_bytes / $page, .classes[0].class, .classes[0].kind]] |
		contains([[$own.often, 3027, "minor", "anon"], [$own.seldom, 1009, "minor", "anon"]])'
	# The program is linked so that the addresses of its text are its offsets.
	read -r address size _ < <(nm -S "$(command -v workload)" | grep ' touch_often$')
	offset=$(jq 'first(.code_sites[] | select(.symbol == "touch_often" and .file == "workload")).offset' out)
	at_least $((0x$address)) "$offset" offset
	at_most $((0x$address + 0x$size - 1)) "$offset" offset
}

test_hint_faults_and_migrations() {
	sample_densely
	run_balanced 'workload hinted'
	holds out 'any(.mappings[].classes[]; .class | startswith("hint_"))'
	quiet_machine
	exits 0 numacost run --folded -- workload move 1009
	says out 'workload;pages that it moved;[^;]*;migration \(syscall_or_cpuset\) [0-9]+'
}

test_shared_memory_is_one_row() {
	stage workload sharers
	shows '[.mappings[] | select(.mapping == "shared" and .size_bytes == 128 * 1048576)] |
		length == 1 and (.[0] | .file == "/dev/zero" and (.processes | length) == 7)'
}

test_stacks_are_one_row() {
	sample_densely
	stage workload stacks
	shows '[.mappings[] | select(.pid == $own.pid)] | length < 30 and
		(map(select(.mapping == "stack" and .start == 0)) | length == 1 and .[0].count >= 1009)'
}

test_sites_are_found_while_mmap_lock_is_contended() {
	sample_densely
	stage workload contended 1009
	names_its_code
	shows 'any(.mappings[]; .start == $own.often) and .health.lost == 0'
}

test_the_function_that_slept() {
	stage workload hold 7 300
	holds out 'sum(.kernel_sites[] | select(.symbol == "handle_userfault").total_ns) >= 7 * 3e8'
	holds out '[.slow_events[] | select(.slept_in == "handle_userfault" and .symbol == "touch_one")] | length == 7'
	holds out 'all(.kernel_sites[].symbol; test("^[a-z_]") and (test("schedule|rwsem") | not))'
}

# The program has ended, and its mounts are gone, before the reader takes its first sample.
test_code_in_a_container_that_has_ended() {
	local folder=/var/tmp/$'a b;\033[31m<i>'

	sample_densely
	mkdir "$folder" inside
	later rm -r "$folder"
	cp "$(command -v workload)" "$folder/"$'x;\n"y'
	exits 0 numacost record -o run.rec 600 -- unshare -m sh -c 'mount --bind "$0" inside && inside/x* turns 1009' "$folder"
	rm "$folder"/*
	exits '0|1' numacost report --json run.rec
	names_its_code
	holds out 'any(.code_sites[]; .path == $path)' --arg path "$folder/"$'x;\n"y'
	never_says $debugfs/sites $'\033'
}

# The program has ended, and only another process of its container still sees its file.
# Its mount comes late in a list as long as a host of containers has.
test_code_that_only_its_container_sees() {
	local deep

	sample_densely
	printf -v deep '%0250d/' {1..14}
	mkdir -p inside "$deep"
	background unshare -m sh -c 'for at in $1 $1 $1 $1 $1 inside; do mount -t tmpfs none $at || exit; done &&
		cp "$0" inside && inside/workload turns 1009 && touch ended && exec sleep 600' "$(command -v workload)" "$deep"
	eventually test -e ended
	at_least 17000 "$(wc -c </proc/$!/mountinfo)" 'bytes of mounts'
	exits '0|1' numacost show --json
	names_its_code
}

test_a_program_that_was_rebuilt_lends_no_names() {
	sample_densely
	cp "$(command -v workload)" program
	./program turns 1009
	cat "$(command -v vmm)" >program
	exits '0|1' numacost show --json
	holds out '[.code_sites[] | select(.file == "program")] | length > 1 and all(.symbol == "")'
}

test_a_scope_has_only_its_own_sites() {
	sample_densely
	background sh -c 'while workload stacks; do :; done' >/dev/null
	mkdir mine
	exits 0 numacost run --json --only-command -- env -C mine workload turns 1009
	stop $! || true
	cp mine/own .
	names_its_code
	shows 'all(.code_sites[], .mappings[].processes[], .kernel_sites[]; .pid == $own.pid)'
}

run_tests
