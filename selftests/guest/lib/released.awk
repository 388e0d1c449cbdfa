# SPDX-License-Identifier: GPL-2.0
# Checks that the module's files still have what a script written for a release would read.
#	awk -f released.awk SAMPLE-FILE... live=1 LIVE-FILE...
# The sample gives each file's kinds of line, and their fields. Prints what is wrong.

BEGIN {
	# The fields by which such a script tells rows apart.
	nr_keyed = split("probe:name lost:kind vmstat:name fault:class,node,size " \
		"hint:cpu_node,memory_node skip:reason calls:reason phase:reason,name " \
		"latency:reason,size migration:src,dst,reason stayed:src,dst,stage,cause " \
		"pair:src,dst task_move:src,dst,kind process:id slow:end_ns,seq", keyed, " ")
	for (i = 1; i <= nr_keyed; i++) {
		split(keyed[i], part, ":")
		keys[part[1]] = part[2]
	}
}

function wrong(what) {
	if (!said[file, what]++)
		print file ": " what
	failed = 1
}

function read_fields(    i, at) {
	split("", value)
	for (i = 2; i <= NF; i++) {
		at = index($i, "=")
		if (at)
			value[substr($i, 1, at - 1)] = substr($i, at + 1)
		else
			wrong("'" $i "' is no field")
	}
}

function check_row(    names, count, i, row) {
	count = split(fields[file, $1], names, " ")
	for (i = 1; i <= count; i++)
		if (!(names[i] in value))
			wrong($1 " lacks the field " names[i])
	if ($1 == "bucket")
		return
	count = split(keys[$1], names, ",")
	for (i = 1; i <= count; i++)
		row = row " " value[names[i]]
	if (rows[$1, row]++)
		wrong("two " $1 " lines have the same released keys")
}

FNR == 1 {
	file = FILENAME
	sub(/.*\//, "", file)
	if (!live)
		header[file] = $1 " " $2
	else if (file in header && header[file] != $1 " " $2)
		wrong("it does not start with '" header[file] "'")
	present[file] = live
	next
}

!live && !((file, $1) in fields) {
	read_fields()
	# Only a probe that is unavailable says why.
	delete value["why"]
	for (name in value)
		fields[file, $1] = fields[file, $1] " " name
}

live && NF && file in header {
	read_fields()
	seen[file, $1]++
	if ((file, $1) in fields)
		check_row()
	else if ($1 !~ /^[a-z_]+$/)
		wrong("'" $1 "' is no kind of line")
}

END {
	for (file in header)
		if (!present[file])
			wrong("the file is missing")
	for (entry in fields) {
		split(entry, part, SUBSEP)
		file = part[1]
		if (present[file] && !(entry in seen))
			wrong("there is no " part[2] " line")
	}
	exit failed
}
