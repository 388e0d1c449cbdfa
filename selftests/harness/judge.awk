# SPDX-License-Identifier: GPL-2.0
# Reads TAP, plain or nested by the kernel's runner, and prints an unnumbered result
# for each test. It exits with 1 if one failed or is missing, or if there was none.
# A skip fails too, unless what the test lacks matches the variable may_lack.

function result(passed, text) {
	print (passed ? "ok " : "not ok ") (program == "" ? "" : program ": ") text
	results++
	failures += !passed
}

function expected(skip) {
	return may_lack != "" && skip ~ "# SKIP lacks (" may_lack ")$"
}

# Level 0 is the stream itself, and level 1 the program that the kernel's runner is in.
function begin_tap(level) {
	begun[level] = 1
	ran[level] = 0
	planned[level] = -1
}

function end_tap(level) {
	if (begun[level] && planned[level] < 0)
		result(0, "gave no plan")
	else if (begun[level] && ran[level] != planned[level])
		result(0, "ran " ran[level] " of " planned[level])
	begun[level] = 0
}

function take(line, level,    passed) {
	if (line ~ /^TAP version /) {
		if (ran[level])
			end_tap(level)
		begin_tap(level)
	} else if (line ~ /^1\.\.[0-9]+/) {
		planned[level] = substr(line, 4) + 0
		if (!planned[level])
			result(expected(line), "all tests" substr(line, 5))
	} else if (line ~ /^(not )?ok( |$)/) {
		ran[level]++
		passed = line ~ /^ok/ && (line !~ /# SKIP/ || expected(line))
		sub(/^(not )?ok *([0-9]+ +)?(numacost\.)?/, "", line)
		result(passed, line)
	} else if (line ~ /^Bail out!/) {
		result(0, line)
	} else if (line !~ /^# +(RUN|OK|SKIP|Starting|PASSED|Totals|[0-9]+ skipped|(overriding )?timeout)/) {
		print (line ~ /^#/ ? "" : "# ") line
	}
}

program == "" && /^# selftests: / {
	program = $NF
	failures_before = failures
	begin_tap(1)
	next
}

# The runner's own verdict knows only the program's exit status.
program != "" && /^(not )?ok [0-9]+ selftests: / {
	ran[0]++
	end_tap(1)
	if (/^not/ && (failures == failures_before || /TIMEOUT/))
		result(0, "ended with " (sub(/.* # /, "") ? $0 : "a failure"))
	program = ""
	next
}

program != "" {
	sub(/^# ?/, "")
	take($0, 1)
	next
}

{
	take($0, 0)
}

END {
	end_tap(1)
	program = ""
	end_tap(0)
	if (!results)
		result(0, "ran no test")
	exit failures > 0
}
