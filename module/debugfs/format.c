// SPDX-License-Identifier: GPL-2.0
/* The pieces that lines are made of. */
#include "debugfs/files.h"

u64 nc_hist_count(const u64 *buckets)
{
	unsigned int i;
	u64 count = 0;

	for (i = 0; i < NC_BUCKETS; i++)
		count += buckets[i];
	return count;
}

/* Ends the line, and adds one for each bucket. @buckets must be a copy, not live counters. */
void nc_put_hist(struct seq_file *file, const u64 *buckets, u64 total_ns)
{
	unsigned int i;

	seq_printf(file, " count=%llu total_ns=%llu\n", nc_hist_count(buckets), total_ns);
	for (i = 0; i < NC_BUCKETS; i++)
		if (buckets[i])
			seq_printf(file, "  bucket from_ns=%llu to_ns=%llu count=%llu\n",
				   nc_bucket_start(i), nc_bucket_start(i + 1), buckets[i]);
}

/* A cause that took no time is left out. */
void nc_put_causes(struct seq_file *file, const u64 *causes)
{
	unsigned int cause;

	for (cause = 0; cause < NC_CAUSES; cause++)
		if (causes[cause])
			seq_printf(file, " %s_ns=%llu", nc_cause_names[cause], causes[cause]);
}

void nc_put_explained(struct seq_file *file, const struct nc_explained *times)
{
	nc_put_causes(file, times->causes);
	nc_put_hist(file, times->buckets, nc_causes_total(times->causes));
}

/* The first @count fates; nothing if none has a page. */
void nc_put_fates(struct seq_file *file, const u64 *pages, unsigned int count, u64 variance)
{
	static const char *const names[] = { NC_FATE_LIST(NC_NAME) };
	unsigned int fate;

	if (!memchr_inv(pages, 0, count * sizeof(*pages)))
		return;
	for (fate = 0; fate < count; fate++)
		seq_printf(file, " %s_pages=%llu", names[fate], pages[fate]);
	seq_printf(file, " fate_variance=%llu", variance);
}

/* Whatever @text holds, the field stays one word of printable ASCII. */
void nc_put_text(struct seq_file *file, const char *field, const char *text, size_t max_len)
{
	size_t i;

	seq_printf(file, " %s=", field);
	for (i = 0; i < max_len && text[i]; i++) {
		u8 c = text[i];

		if (c <= ' ' || c > '~' || c == '\\' || c == '=')
			seq_printf(file, "\\x%02x", c);
		else
			seq_putc(file, c);
	}
}

void nc_put_holder(struct seq_file *file, const struct nc_holder *holder)
{
	if (!holder->pid)
		return;
	seq_printf(file, " holder_pid=%d", holder->pid);
	nc_put_text(file, "holder_comm", holder->comm, sizeof(holder->comm) - 1);
}
