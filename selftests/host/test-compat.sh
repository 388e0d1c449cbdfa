#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Version 1 recordings and JSON keep every key and count: today's reader against
# what release 1.0.0 gave for the same input.
# shellcheck source=selftests/harness/tap.sh disable=SC2016
. "$(dirname "$0")/../harness/tap.sh"

data=$(realpath "$(dirname "$0")/data")

# give SAMPLE: what the reader makes of that sample's input, in ./out.
give() {
	local -x NUMACOST_ROOT=root

	cp -r "$data/root" .
	# Only a reader that sees all cgroups can say that one was removed.
	install -D /dev/null root/sys/fs/cgroup/cgroup.procs
	case $1 in
	report.json) exits '0|1' numacost report --json "$data/version-1.rec" ;;
	show.json) exits '0|1' numacost show --json ;;
	show.prom) exits 0 numacost show --prometheus ;;
	diff.json) exits 0 numacost diff --json "$data/version-1.rec" "$data/odd/gaps.rec" ;;
	check.json)
		cp "$data/stock.config" root/proc/config.gz
		exits 1 numacost check --json
		;;
	ab.json)
		rm -r root/sys/module
		mkdir root/run
		exits 0 numacost ab --json --vary numa_balancing=0,1 --runs 3 --metric 'got ([0-9]+)' -- \
			sh -c 'echo >>runs; echo "got 1$(cat "$0")$(wc -l <runs)"' root$balancing
		;;
	esac
}

# With the right value where that release let a part exceed its whole.
released() {
	gzip -dc "$data/released/$1.gz" | case $1 in
	report.json)
		jq '.processes[1].hint_local = 45 | .cgroups[0] += { stall_ns: .stall.total_ns,
			migrate_ns: 1181784016, hint_faults: 7186, hint_local: 45, pages_migrated: 7204 }'
		;;
	show.json) jq '.node_pairs[4].pingpong_pages = 8 | .pingpong.pages = 16' ;;
	show.prom) sed '/^numacost_pingpong_pages_total{src="1",dst="3"}/s/9$/8/' ;;
	*) cat ;;
	esac
}

# Of these only the key must stay: prose and verdicts, estimates that need enough
# events, and what comes from the machine that runs the test.
loose='\.(text|verdict|stall_unavailable)$|^\.settings\.module_can_work$|\.findings\[\]'
loose+='|\.(p50_ns|p99_ns|max_ns|settled_ns|low_percent|high_percent)$'
loose+='|^\.figures\[.*( p50| p99|died down after|local hint faults)\]\.(old|new|change_percent)$'
loose+='|^\.figures\[(scanner|moved back|hint failed)\]\.change_percent$'
host='^\.(machine|settings)\.(arch|page_size|nr_cpus)$|^numacost_page_size_bytes$'

# facts SAMPLE: a line for each key path or series of the input, with a tab and its value.
# A row that has a name goes by it, so that others may come before it.
facts() {
	if [[ $1 == *.prom ]]; then
		sed -E '/^# HELP/d; s/ ([^ ]+)$/\t\1/'
		return
	fi
	jq -r 'def facts($path):
		if type == "object" then
			"\($path)\tobject", (to_entries[] | .key as $key | .value | facts("\($path).\($key)"))
		elif type == "array" then
			"\($path)\tarray", (to_entries[] |
				(if $path | endswith(".findings") then ""
				 elif $path | endswith(".phases") then .key
				 else .value.name? // .key end) as $key | .value | facts("\($path)[\($key)]"))
		else "\($path)\t\(tojson)" end;
		facts("")'
}

# keeps SAMPLE FILE: FILE has all that the released sample has.
keeps() {
	local only_keys=$loose

	[[ $1 == report.json || $1 == diff.json ]] || only_keys+="|$host"
	released "$1" | facts "$1" >expected
	facts "$1" <"$2" >seen
	[[ -s expected ]] || fail "the sample $1 is empty"
	only_keys=$only_keys awk -F '\t' '
		FILENAME == "seen" { seen[$1] = $2; next }
		!($1 in seen) { wrong($1, $2, "no such key"); next }
		$1 !~ ENVIRON["only_keys"] && seen[$1] "" != $2 "" { wrong($1, $2, seen[$1]) }
		function wrong(key, expected, got) {
			if (++failures <= 20)
				print key ": expected " expected ", seen " got
		}
		END { exit failures > 0 }' seen expected >&2
}

test_report_of_a_version_1_recording() {
	give report.json
	keeps report.json out
}

test_show() {
	give show.json
	keeps show.json out
}

test_metrics() {
	give show.prom
	keeps show.prom out
}

test_diff() {
	give diff.json
	keeps diff.json out
}

test_check() {
	give check.json
	keeps check.json out
}

test_ab() {
	give ab.json
	keeps ab.json out
}

# edited STATUS FILTER: how the comparison takes the released report after that edit.
edited() {
	released report.json | jq "$2" >edited
	exits "$1" keeps report.json edited
}

test_control_a_lost_key_or_another_count_fails() {
	edited 1 'del(.stall.wait_ns)'
	says err '\.stall\.wait_ns: expected 0, seen no such key'
	edited 1 'del(.faults[0].p99_ns)'
	says err '\.faults\[0\]\.p99_ns: expected [0-9]+, seen no such key'
	edited 1 'del(.phases)'
	says err '\.phases: expected null, seen no such key'
	edited 1 '.migrations[0].pages += 1'
	says err '\.migrations\[0\]\.pages: expected 3477, seen 3478'
	edited 1 '.faults[0].buckets[0].count += 1'
	edited 1 '.processes[0].comm = "another"'
	edited 1 '.hints |= .[:-1]'

	released show.prom | sed '/^numacost_scanned_ptes_total/d' >edited
	exits 1 keeps show.prom edited
	says err 'numacost_scanned_ptes_total: expected [0-9]+, seen no such key'
	released show.prom | sed '/^numacost_lost_events_total/s/0$/1/' >edited
	exits 1 keeps show.prom edited
	says err 'numacost_lost_events_total: expected 0, seen 1'
}

test_control_additions_and_hidden_percentiles_pass() {
	edited 0 '.novel = 1 | .faults[].causes = {} | .health.vmstat |= [{name: "novel"}] + .'
	edited 0 '.faults[].p99_ns = null'
}

run_tests
