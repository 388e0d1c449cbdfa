# SPDX-License-Identifier: GPL-2.0
# awk -v seconds=N: the recording of a busy machine, of 64 CPUs in four nodes. Each second
# 1,024 slow events fill the log, half of 1,000 services fault, 30 short jobs run, and pages
# move between all nodes. Every time is drawn anew, to the nanosecond, so nothing repeats.
# -v nodes=, events=, services= and jobs= change those numbers, and -v start=UNIX-TIME adds dates.

function pick(count) { return int(rand() * count) }
function between(low, high) { return int(low * exp(rand() * log(high / low))) }
function put(line) { print line; lines++ }
# Some awks print no more than 31 bits with %d.
function field(name, value) { return sprintf(" %s=%.0f", name, value) }
function sparse(name, value) { return value ? field(name, value) : "" }
function causes(queued, running) { return sparse("runqueue_ns", queued) field("running_ns", running) }

# A line with a histogram of so many buckets, from that one on.
function timed(head, first, buckets, peak, has_causes,    i, n, from, step, count, total, text) {
	for (i = first; i < first + buckets; i++) {
		step = 2 ^ (4 + int(i / 8))
		from = (8 + i % 8) * step
		n = 1 + int(peak * (0.5 + rand()) / (1 + (i - first - 4) ^ 2))
		count += n
		total += n * from + pick(n * step)
		text = text "\n  bucket" field("from_ns", from) field("to_ns", from + step) " count=" n
		lines++
	}
	put(head " count=" count field("total_ns", total) (has_causes ? causes(0, total) : "") text)
	return count
}

function machine(    i, names) {
	put("machine kernel=6.12 arch=arm64 page_size=4096 nr_cpus=" cpus \
	    " balancing=1 thp=always thp_size=2097152")
	for (i = 0; i < nodes; i++)
		put("node id=" i " cpus=" 16 * i "-" 16 * i + 15 " memory_bytes=68719476736")
	for (i = 0; i < 50; i++)
		put("cgroup id=" 100 + i " path=/system.slice/unit-" i ".service")
	put("module probes=default slow_us=1000 pingpong_ms=10000 max_tasks=8192 max_processes=1024")
	split("faults thp wait hints outcomes migration_end routes scanner ptes switch task_exit", names)
	for (i = 1; i in names; i++)
		put("probe name=" names[i] " state=attached")
	put("cause name=runqueue told=1")
	put("cause name=running told=1")
}

function traffic(    src, dst, i, route, pages, hints, count, moved) {
	for (src = 0; src < nodes; src++) {
		for (i = 1; i in classes; i++)
			timed("fault class=" classes[i] " node=" src " size=base offcpu_count=0 offcpu_ns=0",
			      20 + 4 * i, 18, 2000, 1)
		for (dst = 0; dst < nodes; dst++) {
			hints += count = between(1000, 9000)
			put("hint cpu_node=" src " memory_node=" dst " count=" count)
			if (src == dst)
				continue
			route = " src=" src " dst=" dst
			moved += pages = timed("pair" route " pingpong_pages=" pick(50), 44, 10, 300)
			put("migration" route " reason=numa_misplaced pages=" pages " folios=" pages \
			    field("total_ns", pages * 7000 + pick(1e6)))
		}
	}
	put("vmstat name=numa_hint_faults events=" hints " unsure=0 moving=0")
	put("vmstat name=pgmigrate_success events=" moved " unsure=0 moving=0")
}

# A quarter of them take hint faults.
function process(id, comm,    hints, here, stall, scan, queued, running) {
	hints = id % 4 ? 0 : between(1, 500)
	here = pick(hints + 1)
	scan = hints && !pick(4) ? between(2e4, 2e6) : 0
	stall = hints * 4000 + pick(hints * 4000)
	queued = pick(8) ? 0 : between(1e5, 1e8)
	running = stall + between(1e5, 1e7)
	all_stall += stall + scan
	put("process id=" id " pid=" 300 + 3 * id " comm=" comm " cgroup_id=" 100 + id % 50 \
	    " nr_mems=" nodes " flow_src=0 flow_dst=0 reapers=1" field("stall_ns", stall + scan) " scan_ns=" scan \
	    " wait_ns=0 migrate_ns=" pick(stall * (hints > here)) " hint_faults=" hints " hint_local=" here \
	    " pages_migrated=" hints - here sparse("cost_ns", stall + scan) \
	    field("fault_ns", queued + running) causes(queued, running) " flow_unsure=1")
}

# Some services are slow far more often than others. Each has three threads and a heap of 1 GiB.
function slow(end,    id, cpu, hint, queued, running) {
	id = between(1, services)
	cpu = pick(4) ? id % cpus : pick(cpus)
	hint = !pick(3)
	queued = pick(2) ? between(1e6, 1e8) : 0
	running = queued ? between(2e3, 2e5) : between(1e6, 1e7)
	put("slow" field("end_ns", end) " seq=" ++seq field("latency_ns", queued + running) \
	    " kind=fault detail=" (hint ? "hint_migrated" : "minor") " pid=" 300 + 3 * id \
	    " tid=" 300 + 3 * id + pick(3) " comm=service-" id % 50 " cpu=" cpu " node=" int(cpu / 16) \
	    " src=" (hint ? (int(cpu / 16) + 1 + pick(nodes - 1)) % nodes : -1) \
	    " dst=" (hint ? int(cpu / 16) : -1) \
	    " pages=1" field("address", 2 ^ 47 + heap[id] + pick(2 ^ 27) * 8) \
	    (hint ? "" : " fault_kind=anon") " mapping=anonymous" causes(queued, running))
}

BEGIN {
	nodes = nodes ? nodes : 4
	events = events ? events : 1024
	services = services ? services : 1000
	jobs = jobs ? jobs : 30
	cpus = 16 * nodes
	apart = int(1e9 / events)
	srand(1)
	split("minor followup hint_local hint_migrated", classes)
	for (id = 1; id <= services; id++)
		heap[id] = pick(2 ^ 28) * 4096
	print "numacost-recording version=1"
	machine()
	for (second = 1; second <= seconds; second++) {
		put("window ns=" 999900000 + pick(200000) " reloads=0 switches=0")
		if (start)
			put("date" field("unix_ns", (start + second) * 1e9) " utc_offset_s=0")
		traffic()
		all_stall = 0
		for (id = 1; id <= services; id++)
			if (pick(2))
				process(id, "service-" id % 50)
		for (job = 1; job <= jobs; job++)
			process(services + ++started, "job-" pick(8))
		put("process_total" field("stall_ns", all_stall))
		put("slow_total count=" events)
		for (event = 0; event < events; event++)
			slow(second * 1e9 + event * apart + pick(apart))
		print "end lines=" lines
		lines = 0
	}
	print "done"
}
