#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Sites in every view, the findings that follow from them, and where their names come from.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"

data=$(realpath "$(dirname "$0")/data")
M=1048576

# sampled LINE...: as judge, from a module with sites. Each "site" line gets an id, and "@N" stands for
# N ms in as many samples.
sampled() {
	local lines

	mapfile -t lines < <(printf '%s\n' "$@" | sed -E 's/ @([0-9]+)/ samples=\1 total_ns=\1ms variance=\1ms/' |
		awk '$1 == "site" { $1 = "site id=" NR (/ node=/ ? "" : " node=0") (/ class=/ ? "" : " class=minor") } 1')
	module='sample_us=1000 counts_reads=1' judge "$(explaining)" "${lines[@]}"
}

database() {
	local shared="kind=file mapping=shared path=/dev/zero file_id=7 start=$M end=$((257 * M)) code_file=/bin/db"

	sampled "$(faults minor $((${1:-1500} - 500)) 22)" 'cgroup id=2 path=/db' 'cgroup id=3 path=/job' \
		'process id=1 pid=20 comm=db cgroup_id=2 fault_ns=2000ms' \
		'process id=2 pid=21 comm=db cgroup_id=2 fault_ns=1000ms' \
		'process id=3 pid=30 comm=job cgroup_id=3 fault_ns=1194ms' \
		"site pid=20 comm=db cgroup_id=2 $shared code_offset=16 symbol=lookup count=300 @${1:-1500}" \
		"site pid=20 comm=db cgroup_id=2 $shared code_offset=32 symbol=lookup count=100 node=1 @500" \
		"site pid=21 comm=db cgroup_id=2 $shared code_offset=64 count=200 node=3 @1000" \
		"site pid=30 comm=job cgroup_id=3 kind=anon mapping=heap start=$M end=$((2 * M)) code_offset=4096 @100" \
		"site pid=30 comm=job cgroup_id=3 kind=anon mapping=heap start=$((2 * M)) end=$((9 * M)) @200" \
		"site pid=30 comm=job cgroup_id=3 class=major kind=userfault mapping=anonymous start=$((16 * M)) end=$((17 * M)) \
			slept_in=handle_userfault asleep_ns=600ms @700"
}

test_rows_add_up_by_mapping_code_and_sleep() {
	database
	holds out '[.mappings[] | [.pid, .mapping, .file, .size_bytes / 1048576, .total_ns / 1e6, [.nodes[].node]]] ==
		[[20, "shared", "/dev/zero", 256, 3000, [0, 3, 1]], [30, "anonymous", "", 1, 700, [0]], [30, "heap", "", 8, 300, [0]]]'
	holds out '[.mappings[0].processes[].pid] == [20, 21] and .mappings[0].classes[0].count == 600'
	holds out '[.code_sites[] | [.pid, .file, .offset, .symbol]] ==
		[[20, "db", 16, "lookup"], [21, "db", 64, ""], [20, "db", 32, "lookup"], [30, "", 4096, ""]]'
	holds out '[.kernel_sites[] | [.pid, .symbol, .total_ns]] == [[30, "handle_userfault", 600e6]]'
	holds out '.site_sample | [.samples, .mappings_ns, .code_sites_ns, .kernel_sites_ns] == [4000, 4e9, 3.1e9, 600e6]'
	holds out '.mappings[0].error_ns / 1e6 | round == 110'
}

test_the_brief_report_leads_with_the_dearest_memory() {
	database
	exits 0 numacost report --brief recorded
	says out "Page faults cost 4.2s: 3.0s in db's shared memory /dev/zero \(256M\)"
	says out 'db shared /dev/zero, 256M 0-1 lookup 2.0s db .* db\+0x40 1.0s job anonymous, 1M 0 slept in handle_userfault 700ms'
	says out 'These are 95% of 4.2s in faults and moves; 4000 samples, each row \+-89ms'
	exits 0 numacost report recorded
	says out 'shared /dev/zero, 256M db x2 3.0s 600 minor file 0B 0-1,3'
	fits out
}

test_estimates_do_not_exceed_the_exact_time() {
	sampled "$(faults minor 1000 20)" 'site pid=1 comm=a mapping=heap @900' 'site pid=2 comm=b mapping=heap @300' \
		'site pid=3 comm=c mapping=heap samples=1 total_ns=248576000'
	holds out '[.mappings[].total_ns] == [600e6, 248576000, 200e6]'
}

test_a_scope_has_its_own_sites() {
	database
	exits 0 numacost report --json --cgroup /db recorded
	holds out '[.mappings[].mapping] == ["shared"] and .kernel_sites == [] and .site_sample.total_ns == 3e9'
	exits 0 numacost report --json -p 21 recorded
	holds out '[.mappings[] | [.pid, .total_ns]] == [[21, 1e9]]'
}

test_folded_stacks_hold_all_the_time() {
	database
	exits 0 numacost report --folded recorded
	equal 4000000000 "$(awk '{ sum += $NF } END { printf "%.0f", sum }' out)"
	grep -qx 'db;shared /dev/zero, 256M;lookup;minor (file) 2000000000' out
	grep -qx 'job;anonymous, 1M;unknown code;major (userfault);handle_userfault_\[k\] 600000000' out
}

test_the_manuals_example_is_the_reports_own() {
	exits 1 numacost report "$data/sites.rec"
	sed -n '/^```text/,/^```/{/^```/!p}' "$data/../../../docs/sites.md" | grep . >quoted
	equal '' "$(grep -vxFf out quoted)"
}

test_a_recording_without_sites_says_so() {
	exits '0|1' numacost report --json "$data/causes.rec"
	holds out '[.mappings, .code_sites, .kernel_sites, .site_sample] | all(. == null)'
	refuses 'needs sites' numacost report --folded "$data/causes.rec"
}

test_diff_shows_the_sites_that_grew() {
	database 1500
	mv recorded old
	database 2500
	mv recorded new
	exits 0 numacost diff --brief old new
	says out 'SITES OLD NEW CHANGE db: shared /dev/zero 3s 4s \+33.3% db: lookup 2s 3s \+50.0%'
	never_says out 'job:'
}

test_names_stay_text() {
	local name='<b>\x1b[31m;\x0a|\xff' long flag

	long=$(printf '\\xe6\\xbc\\xa2%.0s' {1..45})
	sampled "site pid=1 comm=$name kind=anon mapping=file file_id=1 path=/$name$long end=4096 count=9999 \
		code_file=/$name$long code_offset=1 symbol=$name$long slept_in=$name asleep_ns=1ms @999" \
		"slow end_ns=1 seq=1 latency_ns=9ms kind=fault detail=minor code_offset=1 symbol=$name slept_in=$name"
	holds out '.code_sites[0].symbol | startswith("<b>\u001b[31m;\n|\\xff")'
	for flag in --brief --full --folded --html '--slow 1'; do
		# shellcheck disable=SC2086
		exits '0|1' numacost report $flag recorded
		never_says out $'\033|^\\|'
		iconv -f UTF-8 -t UTF-8 out >/dev/null
		[[ $flag != --brief && $flag != --full ]] || fits out
		[[ $flag != --folded ]] || equal '4 5' "$(awk -F';' '{ print NF }' out | xargs)"
		[[ $flag != --html ]] || { never_says out '<b>' && equal 3 "$(grep -c "svg class='sites'" out)"; }
	done
	exits 0 numacost diff --markdown --full recorded recorded
	never_says out $'\033|[^\\]<b'
}

# Short-lived processes have a third of the time, in far more rows than a report keeps.
test_a_long_report_keeps_the_share_of_light_rows() {
	awk -v first="$(explaining)" 'BEGIN {
		print first
		for (second = 0; second < 101; second++) {
			print "window ns=1000000000"
			print "site id=1 pid=1 comm=steady mapping=heap samples=2018 total_ns=2018000000"
			for (i = 0; i < 1009; i++)
				print "site id=" ++id + 1 " pid=" id + 1 " comm=brief mapping=heap samples=1 total_ns=1000000"
			print ""
		}
	}' | module=sample_us=1000 recording >recorded
	exits 0 numacost report --json recorded
	holds out '(.mappings | length) < 40000 and
		(sum(.mappings[] | select(.comm == "brief").total_ns) / (101 * 1009e6) - 1 | fabs) < 0.02'
}

test_repeated_faults() {
	local heap="site pid=20 comm=app mapping=heap start=$M end=$((2 * M))" shared="mapping=shared file_id=7 end=$((64 * M))"

	sampled "$heap kind=anon count=768 @600"
	found repeated_faults
	says text 'fill it 3 times.* Remedy'
	holds out '.findings[0].pid == 20'
	sampled "$heap kind=anon count=767 @600"
	found ''
	sampled "$heap kind=anon count=768 @499"
	found ''
	sampled "$heap kind=anon count=768 runqueue_ns=300ms @600"
	found ''
	sampled "$heap kind=cow count=9999 @600"
	found ''

	sampled "site pid="{1..4}" comm=db kind=file $shared count=999 @200"
	found repeated_faults
	says text '4 processes.* a page at a time'
	sampled "site pid="{1..3}" comm=db kind=file $shared count=999 @200"
	found ''
	sampled "site pid="{1..4}" comm=db kind=file $shared count=999 huge=1 @200"
	found ''
	sampled "site pid="{1..4}" comm=sh kind=file ${shared/shared/file} count=99999 @200"
	found ''
}

test_waits_for_storage_are_told_apart() {
	local process='process id=1 pid=20 comm=app fault_ns=3000ms io_ns=2900ms'
	local file="site pid=20 comm=app kind=file mapping=file file_id=7 path=/d/db end=$((999 * M)) asleep_ns=2900ms @3000"

	sampled "$process" "$file slept_in=filemap_fault count=1000 read_bytes=110592000 scattered_bytes=99000000"
	found read_around
	says text '27 times'
	sampled "$process" "$file slept_in=filemap_fault count=1000 read_bytes=110592000"
	found ''
	sampled "$process" "$file slept_in=filemap_fault count=50000 read_bytes=$((3333 * M))"
	found io
	page_size=65536 sampled "$process" "$file slept_in=filemap_fault count=1000 read_bytes=65536000"
	found ''
	sampled "$process" "$file slept_in=balance_dirty_pages count=1000"
	found dirty_limit
	file=${file/asleep_ns*/asleep_ns=290ms @300}
	sampled "$process" "${file/file_id=7 path=\/d\/db/} file_id="{1..10}" slept_in=filemap_fault count=100 read_bytes=11059200 scattered_bytes=9900000"
	found read_around
	file=${file/asleep_ns*/asleep_ns=2900ms @3000}
	sampled "$process" "$file slept_in=filemap_fault count=1000 read_bytes=4096000 symbol=get code_offset=1"
	found io
	says text 'It slept 2.9s in filemap_fault, for its file db \(999M\). The dearest code there is get, with 100%'
}

# name_in FILE OFFSET: leaves in $symbol what a live reader makes of it. The file has a mount of its own.
name_in() {
	local debug=root/sys/kernel/debug/numacost

	[[ -d root ]] || cp -r "$data/root" .
	mkdir -p root/proc/self/ns
	touch root/proc/self/ns/mnt
	ln -sfn "$PWD" root/proc/self/root
	printf '%s\n' '1 0 8:1 / / rw' '2 1 8:2 /sub /a\040b rw' >root/proc/self/mountinfo
	sed -i 's/^module [^ ]*/& sample_us=1000/; s/\( sample_us=1000\)\{2\}/\1/' $debug/info
	cat >$debug/sites <<-END
		numacost format=1
		site id=1 pid=9 comm=x class=minor code_file_id=5 code_offset=$(($2)) samples=1 total_ns=1
		file id=5 major=8 minor=2 inode=$(stat -c %i "a b/$1") mtime_ns=$(date -r "a b/$1" +%s%N) path=/sub/$1
	END
	NUMACOST_ROOT=$PWD/root exits '0|1' numacost show --json
	holds out '.code_sites[0].path == "/a b/'"$1"'"'
	symbol=$(jq -r '.code_sites[0].symbol' out)
}

test_symbols_of_all_sorts_of_file() {
	local hidden open id size

	mkdir 'a b'
	cd 'a b'
	echo 'static int hidden(void) { return 1; } int _ZN4Heap4growEi(void) { return hidden(); }' >lib.c
	gcc -shared -Wl,--build-id,-Ttext-segment=0x400000 -o lib.so lib.c
	hidden=$((0x$(nm lib.so | sed -n 's/ t hidden//p') - 0x400000))
	open=$((0x$(nm lib.so | sed -n 's/ T _ZN.*//p') - 0x400000))
	strip -o stripped.so lib.so
	id=$(readelf -n lib.so | sed -n 's/.*Build ID: //p')
	cd ..
	name_in lib.so $hidden+2
	equal hidden "$symbol"
	name_in stripped.so $open
	equal Heap::grow "$symbol"
	name_in stripped.so $hidden
	equal '' "$symbol"

	mkdir -p "root/usr/lib/debug/.build-id/${id:0:2}"
	objcopy --only-keep-debug 'a b/lib.so' "root/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
	name_in stripped.so $hidden
	equal hidden "$symbol"

	for size in 0 40 700 5000; do
		head -c $size 'a b/lib.so' >'a b/cut.so'
		name_in cut.so $open
		equal '' "$symbol"
	done
	mkfifo 'a b/pipe'
	name_in pipe 1
	equal '' "$symbol"
}

run_tests
