#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# diff and its gates, and the cost of a page, on runs whose answers are known.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"
# shellcheck source=selftests/host/lib/recordings.sh
. "$(dirname "$0")/lib/recordings.sh"

data=$(realpath "$(dirname "$0")/data")
more_helpers='def figure($name): .figures[] | select(.name == $name);'
call=syscall_or_cpuset

# sample FILE LINE...: of $seconds.
sample() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' "window ns=${seconds:-1}000000000" "${@:2}" | recording >"$1"
}

# moving UNMAP-NS: 16384 pages in 4 calls. Each takes that to unmap, and 3000 ns for the rest.
moving() {
	local ns=$((16384 * ($1 + 3000))) phase

	echo "calls reason=$call count=4 base_count=4"
	moves 0 1 $call 16384 $ns
	echo "latency reason=$call size=base count=16384 total_ns=$ns"
	echo '  bucket from_ns=4096 to_ns=4608 count=16384'
	for phase in allocate=1000 unmap="$1" copy=1500 remap=500; do
		echo "phase reason=$call name=${phase%=*} total_ns=$((16384 * ${phase#*=}))"
	done
	echo 'probe name=phases state=attached'
}

# runs FOLDER UNMAP-NS [LINE...]: five, which vary by a few percent, and end with $ending.
runs() {
	local run

	for run in 1 2 3 4 5; do
		sample "$1/$run.rec" "$(moving $(($2 * (97 + run) / 100)))" "${@:3}" \
			"run command=bench ended=1 status=${ending:-0} wall_ns=$((990 + 3 * run))000000"
	done
}

fits_a_letter() {
	at_most 72 "$(LC_ALL=C.UTF-8 wc -L <out)" "the widest line of: $(cat out)"
}

test_a_page_has_its_time_and_phases() {
	sample run.rec "$(moving 2000)"
	exits 0 numacost report --json run.rec
	holds out '.migration_costs == [{ reason: "'$call'", size: "base", pages: 16384, folios: 16384,
		total_ns: 81920000, page_ns: 5000, call_pages: 4096, estimated: 0, allocate_ns: 1000,
		unmap_ns: 2000, flush_ns: 0, copy_ns: 1500, remap_ns: 500 }]'
	exits 0 numacost report run.rec
	says out "$call base 16384 4096 5.0us 1.0us 2.0us 1.5us 500ns This kernel invalidates each page's TLB"
	fits out
}

test_the_table_names_the_phase() {
	runs old 2000
	runs new 2400
	exits 0 numacost diff old new
	says out '5 runs These differ .* Changed most: \* syscall page: unmap: from 2us to 2.4us, \+20.0% \* syscall page: '
	says out 'wall time 999ms \+-0% 999ms \+-0% noise .* syscall page: copy 1.5us \+-0% 1.5us \+-0% noise'
	fits_a_letter
	exits 0 numacost diff --json old new
	holds out '([.figures[] | select(.evidence == "beyond noise") | .name] == ["syscall page: unmap", "syscall page"]) and
		(.figures[0] | .change_percent == 20 and .low_percent > 10 and .high_percent < 30 and .old == 2) and
		(figure("moved") | .unit == "MiB" and .old == 64)'
	exits 0 numacost diff old old
	says out 'No difference'
}

test_a_rise_from_a_few_short_waits_to_many_long_ones_leads() {
	local run

	for run in 1 2 3 4 5; do
		sample old/$run "$(faults migration_wait $((3 * run - 2)) 15)"
		sample new/$run "$(faults migration_wait $((60 + 20 * run)) 21)"
	done
	exits 0 numacost diff old new
	says out 'Changed most: \* waits for migrations: from 229us to 252ms, x1097'
}

test_one_run_shows_changes_and_claims_none() {
	sample old "$(faults migration_wait 3 20)" "$(faults followup 2 12)" "$(faults minor 500 12)"
	sample new "$(faults migration_wait 300 21)" "$(faults followup 5 20)" "$(faults minor 1000 13)"
	exits 0 numacost diff old new
	says out 'no change is claimed.* Changed most: \* waits for migrations: from 3.15ms to 629ms, x200'
	says out 'follow-up 2 5 too few .* minor 500 1000 \+100% minor p50 [0-9.us ]+\+100%'
	fits_a_letter
	exits 0 numacost diff --json old new
	holds out '([.figures[].evidence] | unique == ["one run", "too few"]) and all(.figures[]; .low_percent == null) and
		(figure("follow-up") | [.change_percent, .evidence] == [null, "too few"])'
}

test_the_length_of_a_recording_is_no_change() {
	sample short "$(moving 2000)" "$(faults minor 500 12)"
	seconds=2 sample long "$(moving 2000)" "$(faults minor 1000 12)"
	exits 0 numacost diff short long
	says out 'moved 64MiB 64MiB \+0.0% .* minor 500/s 500/s \+0.0%'
	never_says out 'Changed most'
	seconds=3 sample slower/1 "$(faults minor 750 12)"
	sample shorter/1 "$(faults minor 500 12)"
	cp shorter/{1,2}
	cp slower/{1,2}
	exits 0 numacost diff --fail-if 'minor>10%' --fail-if 'minor<10%' shorter slower
	says out 'No difference'
	exits 0 numacost diff --json short long
	holds out 'figure("moved") | [.unit, .new, .change_percent, .total.new, .total.change_percent] == ["MiB/s", 32, -50, 64, 0]'
}

test_what_is_new_or_gone_leads_with_the_settings() {
	runs old 2000 "$(faults hint_remote 900 12)" 'setting id=0 name=scan_size_mb value=256'
	machine='balancing=-1 thp=always' runs new 2000 "$(faults major 700 12)" 'setting id=0 name=scan_size_mb value=64'
	sed -i 's/name=hints state=attached/name=hints state=unavailable/' new/*
	exits 0 numacost diff old new
	says out 'New: major \(700\)\. Gone: .*hint remote \(900\)\. Settings that differ: \* balancing: was on, is not built \* scan_size_mb: was 256, is 64'
	exits 1 numacost diff --json --fail-if 'major>50%' old new
	holds out '[figure("major", "hint remote", "minor") | .presence] == ["new", "gone", null]'
	# The control: what a probe did not measure is not gone.
	sed -i 's/balancing=-1/balancing=1/' new/*
	exits 125 numacost diff --fail-if 'hint remote<10%' old new
	never_says out Gone
}

test_gates() {
	runs old 2000
	runs new 2400
	exits 1 numacost diff --fail-if 'wall time>5%' --fail-if 'syscall page: unmap > 10%' old new
	says out "Passed 'wall time>5%'.* FAILED 'syscall page: unmap > 10%': .* from 2us to 2.4us, by \\+1[0-9]\\.\\.\\+2[0-9]%"
	# It rose by 20%, but the runs do not bear out more than 19%.
	exits 0 numacost diff --fail-if 'syscall page: unmap>19%' --fail-if 'syscall page<0%' --fail-if 'major>0%' old new
	exits 1 numacost diff --fail-if 'syscall page: unmap<10%' new old
	exits 1 numacost diff --json --fail-if 'syscall page: unmap<-10%' new old
	holds out '[.gates[].result] == ["failed"]'
	refuses "figures: wall time syscall page .* 'page>1%' names none" numacost diff --fail-if 'page>1%' old new
	for gate in moved 'moved>' 'moved>10' '>10%' 'moved>-1%' 'moved>nan%'; do
		refuses "takes 'FIGURE>10%'" numacost diff --fail-if "$gate" old absent
	done
}

test_a_gate_on_few_events_or_stray_ones() {
	local run

	runs old/main 2000
	runs new/main 2000
	for run in 1 2 3 4 5; do
		sample old/few/$run "$(faults migration_wait 5 15)"
		sample new/few/$run "$(faults migration_wait 5 27)" "$(faults major $((run ** 5)) 12)" \
			"calls reason=$call count=1" "$(moves 0 1 $call 7 7000)" "latency reason=$call size=base count=7" \
			'  bucket from_ns=4096 to_ns=4608 count=7'
	done
	exits 1 numacost diff --fail-if 'waits for migrations>10%' old new
	exits 0 numacost diff --fail-if 'syscall page>10%' old new
	exits 125 numacost diff --fail-if 'few/syscall page>10%' old new
	# What every run has is new, however much it varies.
	exits 1 numacost diff --fail-if 'major>10%' old new
	says out 'New: .*few/major'
}

test_a_lone_run_beside_many_claims_nothing() {
	runs old/many 2000
	runs new/many 2000
	sample old/lone/1 "$(faults minor 500 12)"
	sample new/lone/1 "$(faults minor 5000 12)"
	exits 0 numacost diff old new
	says out 'No difference.* Note on lone: a side has one run'
}

test_what_cannot_be_compared_blames_nobody() {
	local gate=(numacost diff --fail-if 'syscall page>1%') side

	runs old 2000
	ending=3 runs failed 4000
	runs damaged 4000
	sed -i 's/^calls/c@lls/' damaged/3.rec
	sample idle/1.rec 'run command=bench ended=1'
	cp idle/{1,2}.rec
	mkdir empty
	runs elsewhere/other 4000
	for side in absent empty damaged elsewhere idle old/5.rec; do
		exits 125 "${gate[@]}" old $side
	done
	for side in absent empty damaged elsewhere; do
		refuses "$side" numacost diff old $side
	done
	exits 125 "${gate[@]}" old failed
	says out 'Note on new: the command never succeeded'
	# Among runs that succeeded, those that did not are left out.
	cp old/[1-3].rec failed
	exits 0 "${gate[@]}" old failed
	says out '3 runs .* left out 2 of 5 runs'
	refuses 'would overwrite old/2.rec' numacost diff -o old/2.rec old failed
}

test_workloads_and_scores_stay_text_in_72_columns() {
	local form score='score id=0 test=a|<b>\x1b-and-then-a-name-that-goes-on-and-on unit=GB/s outcome=scored value'

	runs 'old/a*b' 2000 "$score=12345.6" "$(faults migration_wait 3 20)"
	runs 'new/a*b' 2000000 "$score=0.000123" "$(faults migration_wait 30000 20)" 'score id=1 test=added value=1'
	runs old/plain 2000
	runs new/plain 2000
	sed -i "s/command=bench/&$(printf '\\\\x20--size\\\\x20%s' 64M - 1. 128M 256M 512M 1024M 2G)/" new/plain/*
	touch old/.hidden
	for form in --full --brief --markdown; do
		exits 0 numacost diff $form old new
		fits_a_letter
		never_says out $'\e|^    (-|1\\.) '
	done
	says out '/a\\\|\\<b\\>\\\\x1b.*New: a\\\*b/added \(1\)\. .* 2G ### a\\\*b \| RUN \| OLD \|.*\|\.\.[a-z-]+ \(GB/s\)\|.*### plain'
	exits 0 numacost diff --fail-if 'plain/syscall page>10%' old new
	exits 1 numacost diff --fail-if 'syscall page>10%' old new
}

test_no_factor_is_below_zero() {
	local run='run command=bench ended=1 status=0 wall_ns' score='score id=0 test=wide value'
	local signed='score id=1 test=signed value'

	sample old/1 "$run=1000000" "$score=1" "$signed=-1"
	sample old/2 "$run=900000000" "$score=900" "$signed=-1.001"
	sample new/1 "$run=2000000" "$score=2" "$signed=20"
	sample new/2 "$run=990000000" "$score=990" "$signed=20.001"
	exits 0 numacost diff old new
	says out 'wall time [^x]* noise x0.0\.\.x[0-9]+ '
	says out 'wide [^x]* noise -[0-9]+\.\.\+[0-9]+% '
	says out 'signed [^x]* \+2099% '
	fits_a_letter
}

test_a_real_run_opens() {
	exits 0 numacost diff "$data/version-1.rec" "$data/run.rec"
	says out 'wall time - [0-9.]+m?s - .* syscall page - [0-9.]+us'
	fits_a_letter
}

run_tests
