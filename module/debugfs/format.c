// SPDX-License-Identifier: GPL-2.0
/* The pieces that lines are made of. */
#include "debugfs/files.h"

u64 nc_hist_count(const struct nc_hist *hist)
{
	unsigned int i;
	u64 count = 0;

	for (i = 0; i < NC_BUCKETS; i++)
		count += hist->buckets[i];
	return count;
}

/* Ends the line, and adds one for each bucket. @hist must be a copy, not live counters. */
void nc_put_hist(struct seq_file *file, const struct nc_hist *hist)
{
	unsigned int i;

	seq_printf(file, " count=%llu total_ns=%llu\n", nc_hist_count(hist), hist->total_ns);
	for (i = 0; i < NC_BUCKETS; i++)
		if (hist->buckets[i])
			seq_printf(file, "  bucket from_ns=%llu to_ns=%llu count=%llu\n",
				   nc_bucket_start(i), nc_bucket_start(i + 1), hist->buckets[i]);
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
