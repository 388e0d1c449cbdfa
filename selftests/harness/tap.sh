# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Shell tests that speak TAP. Each function named test_* is one; it runs in a
# subshell and a scratch folder, and fails with its first failing command.
# A new process can take an emulator a second, so the most used helpers start none.

KSFT_PASS=0 KSFT_FAIL=1 KSFT_SKIP=4

debugfs=/sys/kernel/debug/numacost
params=/sys/module/numacost/parameters
balancing=/proc/sys/kernel/numa_balancing
thp=/sys/kernel/mm/transparent_hugepage

# fail LINE...: the claim that failed comes last, as a suite's summary repeats only the last lines.
fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

# lacks WHAT: skip. The test's host decides whether that was to be expected.
lacks() {
	echo "lacks $1" >"$scratch/skip"
	exit 0
}

# later COMMAND...: run it when the test ends, latest first.
later() {
	local command

	printf -v command '%q ' "$@"
	undo="$command|| true; $undo"
}

poke() {
	echo "$2" >"$1"
}

# read_setting FILE: into $value. Of a list of choices, the one in brackets.
read_setting() {
	value=$(<"$1")
	value=${value##*[}
	value=${value%]*}
}

current() {
	local value

	read_setting "$1"
	echo "$value"
}

# setting FILE VALUE: for this test only.
setting() {
	local value

	read_setting "$1"
	later poke "$1" "$value"
	poke "$1" "$2"
}

fast_scans() {
	local prefix=/sys/kernel/debug/sched/numa_balancing/

	[[ -e $balancing ]] || lacks balancing
	[[ -d $prefix ]] || prefix=${balancing}_
	# Without CONFIG_SCHED_DEBUG there are no such settings, and the tests wait longer.
	if [[ -e ${prefix}scan_delay_ms ]]; then
		setting "${prefix}scan_delay_ms" 10
		setting "${prefix}scan_period_min_ms" 100
		setting "${prefix}scan_period_max_ms" 200
	fi
	setting $balancing 1
}

# run_balanced SCRIPT: its JSON report in ./out, with balancing on for the script alone.
# A fast scan can catch the reader as it starts, or starts a command. It then takes hint
# faults between the files that it reads, and their counts differ.
run_balanced() {
	fast_scans
	poke $balancing 0
	exits 0 numacost run --json -- sh -c "echo 1 >$balancing && $1 && echo 0 >$balancing"
	poke $balancing 1
	holds out '.processes | all(.comm != "numacost" or .hint_faults == 0)'
}

# Where /boot has no config, the kernel is taken to be a recent one that has it all.
has_option() {
	local config

	config=/boot/config-$(uname -r)
	[[ ! -e $config ]] || grep -Eqx "CONFIG_$1=y" "$config"
}

no_proactive_compaction() {
	local knob=/proc/sys/vm/compaction_proactiveness

	[[ ! -e $knob ]] || setting $knob 0
}

# DAMON, which some kernels start by themselves, ages random pages. Each may then fault again.
stop_damon() {
	local knob

	for knob in /sys/module/damon_*/parameters/enabled; do
		[[ ! -e $knob || $(<"$knob") == N ]] || setting "$knob" N
	done
}

# quiet_machine: nothing migrates or is collapsed unless the test makes it. With THP for all,
# khugepaged would now and then hold up the reader or a shell, and the report would say so.
quiet_machine() {
	[[ ! -e $balancing ]] || setting $balancing 0
	[[ ! -d $thp ]] || setting $thp/enabled madvise
	no_proactive_compaction
}

add_swap() {
	dd if=/dev/zero of=/var/tmp/swap bs=1M count=32 status=none
	later rm /var/tmp/swap
	chmod 600 /var/tmp/swap
	mkswap -q /var/tmp/swap
	swapon /var/tmp/swap
	later swapoff /var/tmp/swap
}

# Before 4.12, MADV_FREE splits a huge page only where there is swap.
let_madvise_split() {
	[[ $(uname -r) != 4.1[01].* ]] || add_swap
}

unload() {
	[[ ! -d /sys/module/numacost ]] || rmmod numacost
}

# load [PARAMETER...]: afresh. NUMACOST_HOOKS chooses the back end for a whole suite.
load() {
	unload
	insmod "$NUMACOST_KO" ${NUMACOST_HOOKS:+"hooks=$NUMACOST_HOOKS"} "$@"
}

# load_without SYMBOL...: with those names misspelt, so that the kernel cannot find them.
load_without() {
	local symbol

	cp "$NUMACOST_KO" broken.ko
	for symbol; do
		LC_ALL=C sed -Ei "s/$symbol( |\\x00)/${symbol%?}X\\1/g" broken.ko
	done
	! cmp -s "$NUMACOST_KO" broken.ko || fail "the module does not name $*"
	NUMACOST_KO=broken.ko load
}

# make_cgroup [CONTROLLER]: $cgroup, which has it.
make_cgroup() {
	local control=/sys/fs/cgroup/cgroup.subtree_control

	if (($#)); then
		grep -q "$1" $control || later poke $control "-$1"
		poke $control "+$1"
	fi
	cgroup=/sys/fs/cgroup/numacost-test
	mkdir $cgroup
	later rmdir $cgroup
}

# make_cpuset: $cpuset, a cgroup that may use only node 0's memory.
make_cpuset() {
	make_cgroup cpuset
	cpuset=$cgroup
	poke $cpuset/cpuset.mems 0
}

probes_are() {
	grep -q " probes=$1 " $debugfs/info
}

# background COMMAND...: $! is its pid; it is killed when the test ends.
background() {
	"$@" &
	later stop $!
}

stop() {
	kill -KILL "$1" 2>/dev/null && wait "$1" 2>/dev/null
}

is_stopped() {
	grep -q '^State:.T' "/proc/$1/status"
}

# vmalloc_kib REGEX: what such callers hold.
vmalloc_kib() {
	awk -v callers="$1" -v page="$(getconf PAGESIZE)" '$0 ~ callers && sub(/.* pages=/, "") { sum += $1 }
		END { print sum * page / 1024 }' /proc/vmallocinfo
}

# Its code and its tables. /proc/meminfo will not do, as per-CPU pages come and go there in their own time.
module_kib() {
	awk -v tables="$(field info '^module ' table_bytes)" '$1 == "numacost" { print int(($2 + tables) / 1024) }' \
		/proc/modules
}

# Since Linux 6.7, each kretprobe has a page or more for each possible CPU.
kretprobes_kib() {
	vmalloc_kib 'register_kretprobe|rethook_alloc|objpool_init'
}

# eventually COMMAND...: within $patience seconds. The default is for an overloaded emulator.
eventually() {
	local deadline=$((SECONDS + ${patience:-120}))

	until "$@"; do
		((SECONDS < deadline)) || fail "never true: $*"
		sleep 0.1
	done
}

equal() {
	[[ $1 == "$2" ]] || fail "expected '$1', got '$2'"
}

# at_least MIN SEEN WHAT, at_most MAX SEEN WHAT: of whole numbers. Anything else fails.
at_least() {
	[[ $2 =~ ^-?[0-9]+$ && $2 -ge $1 ]] || fail "$3: expected at least $1, saw '$2'"
}

at_most() {
	[[ $2 =~ ^-?[0-9]+$ && $2 -le $1 ]] || fail "$3: expected at most $1, saw '$2'"
}

# says FILE REGEX: line breaks count as spaces, so that wrapping does not matter.
says() {
	tr -s '\n ' ' ' <"$1" | grep -Eq -- "$2" || fail "$(head -c 3000 "$1")" "no '$2' in that"
}

never_says() {
	! grep -Eaq -- "$2" "$1" || fail "'$2' in: $(grep -Ea -m3 -- "$2" "$1")"
}

# without_startup FILE: less the two lines of a reader that took over a second to start.
without_startup() {
	sed -E '/^numacost: (not measuring yet: |measuring began after )/d' "$1"
}

# exits STATUS COMMAND...: its output is left in ./out, and its errors in ./err.
exits() {
	local status=0

	"${@:2}" >out 2>err || status=$?
	[[ $status == @($1) ]] || fail "$(tail -n 20 out; cat err)" "status $status, not $1: ${*:2}"
}

# refuses REGEX COMMAND...: an error, with that message.
refuses() {
	exits 2 "${@:2}"
	says err "$1"
}

# holds FILE FILTER [JQ-ARG...]: the jq filter is true of the JSON.
holds() {
	local helpers='def sum(f): [f] | add // 0; def found: [.findings[].id];
		def agrees: .health.vmstat | length > 0 and all(.verdict == "agrees");'
	local brief='(.health?.vmstat // empty), del(.. | .buckets?, .probes?, .slow_events?, .timeline?)'

	jq -e "${@:3}" "$helpers ${more_helpers:-} $2" "$1" >/dev/null ||
		fail "not true: $2; of: $(jq -c "$brief" "$1" | head -c 6000)"
}

fits() {
	(($(LC_ALL=C.UTF-8 wc -L <"$1") <= 80)) || fail "wider than 80 columns: $(grep -E '.{81}' "$1")"
}

# expand FILE: the ids of its list, such as 0-2,5.
expand() {
	tr , '\n' <"$1" | awk -F- '{ for (i = $1; i <= $NF; i++) print i }'
}

vmstat() {
	awk -v name="$1" '$1 == name { print $2 }' /proc/vmstat
}

# field FILE LINE-REGEX NAME: the sum of a field in one of the module's files.
field() {
	awk -v match_="$2" -v name="$3=" '$0 ~ match_ {
		for (i = 2; i <= NF; i++)
			if (index($i, name) == 1) sum += substr($i, length(name) + 1)
	} END { printf "%.0f\n", sum }' "$debugfs/$1"
}

# loads_first NAME: that test begins by loading or unloading the module. An emulator takes
# seconds to load it, so it is not loaded beforehand for such a test.
loads_first() {
	local start='^[^{]*\{ ((local [^;]*|quiet_machine); )*(un)?load'

	[[ $(declare -f "$1" | tr -s ' \n' ' ') =~ $start ]]
}

# run_test NAME: in a subshell, with its output in $scratch/log.
run_test() {
	(
		set -eEo pipefail
		undo=
		trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
		trap 'set +e; eval "$undo"' EXIT
		trap 'exit 130' INT TERM HUP
		cd "$scratch"
		[[ ! ${NUMACOST_GUARDED:-} || -d $debugfs ]] || loads_first "$1" || load
		"$1"
	) >"$scratch/log" 2>&1
}

# run_tests: all of them, or those that match $ONLY. It returns kselftest's codes,
# and so is a script's last command.
run_tests() {
	local name names count=0 status verdict=$KSFT_SKIP guard

	# Only an installed suite has the guard beside its tests; the host's tests load nothing.
	guard=$(dirname "$0")/guard.sh
	[[ ${NUMACOST_GUARDED:-} || ! -e $guard ]] || exec "$guard" "$(realpath "$0")"

	mapfile -t names < <(grep -Eo '^test_[a-z0-9_]+' "$0" | grep -E "${ONLY:-.}")
	echo 'TAP version 13'
	if ((${#names[@]} == 0)); then
		echo "1..0 # SKIP lacks a test${ONLY:+ that ONLY matches}"
		return $KSFT_SKIP
	fi
	echo "1..${#names[@]}"
	# Let the test undo its changes before the guard looks.
	trap 'rm -rf "$scratch"; exit $KSFT_FAIL' INT TERM HUP
	for name in "${names[@]}"; do
		scratch=$(mktemp -d)
		run_test "$name"
		status=$?
		count=$((count + 1))
		if ((status)); then
			awk '{ print "# " $0 }' "$scratch/log"
			echo "not ok $count ${name#test_}"
			verdict=$KSFT_FAIL
		elif [[ -e $scratch/skip ]]; then
			echo "ok $count ${name#test_} # SKIP $(<"$scratch/skip")"
		else
			[[ ! -s $scratch/log ]] || grep -a '^# ' "$scratch/log"
			echo "ok $count ${name#test_}"
			((verdict == KSFT_FAIL)) || verdict=$KSFT_PASS
		fi
		rm -rf "$scratch"
	done
	return "$verdict"
}
