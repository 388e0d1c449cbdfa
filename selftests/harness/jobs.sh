# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Runs a suite's jobs side by side, and joins their results into one stream of TAP.
#
# All jobs start at once, so downloads and kernel builds overlap. A guest then waits
# for a core (take_core), and the host's own jobs take what time the guests leave.
# Suites that are given the same folder in NUMACOST_RUN share those cores, and their builds.

# job NAME COMMAND...: shows its TAP. It must succeed, and test something.
job() {
	local name=$1 log status allowed

	allowed=$(may_lack "$name")
	log=$(mktemp -p "$results")
	# Not "|| status=$?": that would switch errexit off inside the command.
	set +e
	(set -e; "${@:2}") 2>&1 | mawk -W interactive -v may_lack="$allowed" -f selftests/harness/judge.awk |
		sed -uE "s/^(ok|not ok|#) ?/\\1 [$name] /" | tee "$log"
	status=$?
	set -e
	if ((status)) && ! grep -aq '^not ok' "$log"; then
		echo "not ok [$name] ended with status $status" | tee -a "$log"
	fi
}

lane_ended() {
	(($1 == 0)) || echo "not ok [$lane] ended early, with status $1" | tee "$(mktemp -p "$results")"
}

# start COMMAND...: in the background. It ends when all that it starts in turn has ended.
start() {
	(
		lane=$*
		# Background commands would otherwise ignore ^C.
		trap 'exit 130' INT
		trap 'status=$?; wait; lane_ended $status' EXIT
		"$@"
	) &
}

# in_spare_time COMMAND...: for start. It yields to the guests, whose tests keep time.
in_spare_time() {
	renice -n 5 $BASHPID >/dev/null || true
	"$@"
}

number_results() {
	mawk -W interactive '
		BEGIN { print "TAP version 13" }
		/^(not )?ok / { sub(/ok /, "ok " ++count " "); print; next }
		{ print (/^#/ ? "" : "# ") $0 }
		END { print "1.." count + 0 }'
}

# summarize SUITE LOG...: each failure with its last words, and then the count.
summarize() {
	awk -v suite="$1" '
		FNR == 1 { lines = 0 }
		/^#/ { said[++lines] = substr($0, index($0, "] ") + 2, 200); next }
		/^ok/ && !/# SKIP/ { passed++ }
		/^not ok/ {
			failed++
			print "# failed:" substr($0, 7)
			for (i = lines > 3 ? lines - 2 : 1; i <= lines; i++)
				print "#   said: " said[i]
		}
		{ lines = 0 }
		END { printf "%s: %d passed, %d failed\n", suite, passed, failed; exit failed || !passed }
	' "${@:2}" </dev/null
}

# run_jobs SUITE FUNCTION: runs the jobs that it starts, and ends with their count.
run_jobs() {
	local logs

	results=$(mktemp -d)
	trap 'rm -rf "$results"' EXIT
	mkdir "$results/run"
	export NUMACOST_RUN=${NUMACOST_RUN:-$results/run}
	{
		start "$2"
		wait
	} 2>&1 | number_results
	# Counted from each job's own file, as long lines of two jobs can mix in a pipe.
	mapfile -t logs < <(find "$results" -maxdepth 1 -type f)
	summarize "$1" "${logs[@]}"
}
