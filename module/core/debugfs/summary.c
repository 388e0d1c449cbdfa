// SPDX-License-Identifier: GPL-2.0
/* The file "summary", for a person with cat. It keeps within 80 columns and 100 lines. */
#include "core/debugfs/files.h"
#include "core/probes/control.h"
#include "core/probes/vmstat.h"
#include "version.h"

#define NC_MAX_BARS 16
#define NC_MATRIX_SIZE 8
#define NC_WORD_SIZE 24

/* The powers of two of time that the buckets cover, with one below them and one above. */
#define NC_OCTAVES (NC_MAX_SHIFT - NC_MIN_SHIFT + 2)

/* Formats @value in the first of @units in which it is below @limit. */
static const char *nc_scaled(char *word, u64 value, u64 limit, const char *const *units)
{
	for (; units[1] && value >= limit; units++)
		value /= 1000;
	snprintf(word, NC_WORD_SIZE, "%llu%s", value, *units);
	return word;
}

#define nc_word(value, limit, ...) \
	nc_scaled((char [NC_WORD_SIZE]) {}, value, limit, (const char *[]) { __VA_ARGS__, NULL })
#define nc_time_word(ns) nc_word(ns, 10000, "ns", "us", "ms", "s")
#define nc_count_word(count) nc_word(count, 10000000, "", "k", "M", "G")
#define nc_octave_start(octave) ((octave) ? BIT_ULL(NC_MIN_SHIFT - 1 + (octave)) : 0)

static void nc_octaves_add(u64 *octaves, const u64 *buckets)
{
	unsigned int i;

	for (i = 0; i < NC_BUCKETS; i++)
		octaves[DIV_ROUND_UP(i, BIT(NC_SUB_BITS))] += buckets[i];
}

/* Where the times spread over too many lines, each line takes two octaves. */
static void nc_put_bars(struct seq_file *file, const char *title, u64 *octaves)
{
	static const char bar[] = "########################################";
	int i, step, first = 0, last = NC_OCTAVES - 1;
	u64 most = 0;

	while (first <= last && !octaves[first])
		first++;
	while (first <= last && !octaves[last])
		last--;
	step = DIV_ROUND_UP(last - first + 1, NC_MAX_BARS);
	for (i = first; i <= last; i += step) {
		octaves[i] += step > 1 && i < last ? octaves[i + 1] : 0;
		most = max(most, octaves[i]);
	}
	seq_printf(file, "\n%s%s\n", title, most ? "" : ": none");
	for (i = first; i <= last; i += step)
		seq_printf(file, "%8s to %6s %9s |%.*s\n", nc_time_word(nc_octave_start(i)),
			   i + step < NC_OCTAVES ? nc_time_word(nc_octave_start(i + step)) : "any",
			   nc_count_word(octaves[i]),
			   (int)DIV_ROUND_UP(octaves[i] * strlen(bar), most), bar);
}

static noinline void nc_put_faults(struct seq_file *file, struct nc_fault_row *row)
{
	u64 hints[NC_OCTAVES] = {}, others[NC_OCTAVES] = {}, count, ns;
	unsigned int class, index;
	int node;

	seq_printf(file, "\n%-18s %9s %8s %8s\n", "Page faults", "count", "mean", "total");
	for (class = 0; class < NC_CLASSES; class++) {
		memset(row, 0, sizeof(*row));
		for (index = class; index < NC_FAULT_ROWS; index += NC_CLASSES)
			for_each_node(node)
				nc_sum_faults(&nc_machine, row, node, false, index);
		count = nc_hist_count(row->times.buckets);
		ns = nc_causes_total(row->times.causes);
		if (count)
			seq_printf(file, "  %-16s %9s %8s %8s\n", nc_class_names[class],
				   nc_count_word(count), nc_time_word(ns / count), nc_time_word(ns));
		nc_octaves_add(class < NC_HINT_CLASSES ? hints : others, row->times.buckets);
	}
	nc_put_bars(file, "Latency of NUMA hint faults", hints);
	nc_put_bars(file, "Latency of all other page faults", others);
}

struct nc_matrix {
	u64 traffic[NC_MAX_NODES];	/* the pages that have left or reached each node */
	u8 places[NC_MAX_NODES];	/* its row and its column */
	char labels[NC_MATRIX_SIZE][8];
	u64 pages[NC_MATRIX_SIZE][NC_MATRIX_SIZE];
};

/* Returns the size. Of too many nodes the busiest get a place each, and the rest share the last. */
static unsigned int nc_place_nodes(struct nc_matrix *matrix)
{
	unsigned int rank, size = 0, own = NC_MATRIX_SIZE - (num_possible_nodes() > NC_MATRIX_SIZE);
	const u64 *traffic = matrix->traffic;
	int node, other;

	for_each_node(node) {
		rank = 0;
		for_each_node(other)
			rank += traffic[other] + (other < node) > traffic[node];
		matrix->places[node] = rank < own ? size++ : own;
		snprintf(matrix->labels[matrix->places[node]], sizeof(*matrix->labels),
			 rank < own ? "%d" : "others", node);
	}
	return min_t(unsigned int, num_possible_nodes(), NC_MATRIX_SIZE);
}

static u64 nc_pages_of(const struct nc_pair *pair)
{
	unsigned int reason;
	u64 pages = 0;

	for (reason = 0; reason < NC_REASONS; reason++)
		pages += pair->routes[reason].pages;
	return pages;
}

static void nc_put_migrations(struct seq_file *file, struct nc_scratch *scratch,
			      struct nc_matrix *matrix)
{
	const struct nc_pair *pair = &scratch->pair;
	unsigned int row, column, size;
	u64 folios[NC_OCTAVES] = {};
	int src, dst;

	nc_for_each_pair(scratch, src, dst) {
		matrix->traffic[src] += nc_pages_of(pair);
		matrix->traffic[dst] += nc_pages_of(pair);
		nc_octaves_add(folios, pair->buckets);
	}
	nc_put_bars(file, "Time to migrate a folio, as its share of the call", folios);
	size = nc_place_nodes(matrix);
	nc_for_each_pair(scratch, src, dst)
		matrix->pages[matrix->places[src]][matrix->places[dst]] += nc_pages_of(pair);
	seq_printf(file, "\nPages migrated, of %lu KiB each\nfrom/to", PAGE_SIZE / SZ_1K);
	for (column = 0; column < size; column++)
		seq_printf(file, " %8s", matrix->labels[column]);
	for (row = 0; row < size; row++) {
		seq_printf(file, "\n%7s", matrix->labels[row]);
		for (column = 0; column < size; column++)
			seq_printf(file, " %8s", nc_count_word(matrix->pages[row][column]));
	}
	seq_putc(file, '\n');
}

/* Without this, what was not measured would pass for none. */
static void nc_put_gaps(struct seq_file *file, const struct nc_totals *totals)
{
	static const char *const needed[] = { "faults", "hints", "routes" };
	bool lost = memchr_inv(totals->lost, 0, sizeof(totals->lost)) || nc_hooks_cpu_gaps();
	struct nc_probe *probe;

	mutex_lock(&nc_control_lock);
	nc_vmstat_advance(false);
	nc_for_each_probe(probe) {
		lost |= nc_hook_missed(&probe->hook) != 0;
		if (match_string(needed, ARRAY_SIZE(needed), probe->name) >= 0 &&
		    (probe->state != NC_ATTACHED || nc_probe_silence(probe)))
			seq_printf(file, "The probe \"%s\" is not counting; see the file health.\n",
				   probe->name);
	}
	mutex_unlock(&nc_control_lock);
	if (lost)
		seq_puts(file, "Some events were not measured in full; see \"lost\" in health.\n");
	if (totals->guest_hints + totals->untimed_hints)
		seq_printf(file, "Not shown: %s hint faults of guests, or through get_user_pages().\n",
			   nc_count_word(totals->guest_hints + totals->untimed_hints));
}

static void nc_show_summary(struct seq_file *file, struct nc_scratch *scratch)
{
	static DEFINE_MUTEX(matrix_lock);
	static struct nc_matrix matrix;	/* too large for the stack */

	seq_printf(file, "numacost %s: the host's faults and migrations in the %s since its load.\n",
		   NC_VERSION, nc_time_word(ktime_get_ns() - READ_ONCE(nc_control.loaded_ns)));
	nc_put_gaps(file, &scratch->totals);
	nc_put_faults(file, &scratch->fault);
	mutex_lock(&matrix_lock);
	nc_put_migrations(file, scratch, nc_cleared(matrix));
	mutex_unlock(&matrix_lock);
}

const struct nc_file nc_summary_file = { "summary", SZ_8K, nc_show_summary, .for_people = true };
