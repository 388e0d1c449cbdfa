// SPDX-License-Identifier: GPL-2.0
/* Prints the pieces that several sorts of line have. */
#include "core/debugfs/files.h"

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

void nc_put_cause_hist(struct seq_file *file, const struct nc_cause_hist *times)
{
	nc_put_causes(file, times->causes);
	nc_put_hist(file, times->buckets, nc_causes_total(times->causes));
}

/* Starts a line about events that have causes, and no histogram. */
void nc_put_timed(struct seq_file *file, const char *word, u64 count, const u64 *causes)
{
	seq_printf(file, "%s count=%llu total_ns=%llu", word, count, nc_causes_total(causes));
	nc_put_causes(file, causes);
}

/* What is 0 is left out. */
void nc_put_amount(struct seq_file *file, const char *name, const struct nc_amount *amount)
{
	if (amount->count)
		seq_printf(file, " %s_count=%llu", name, amount->count);
	if (amount->ns)
		seq_printf(file, " %s_ns=%llu", name, amount->ns);
}

/* Likewise, where the count is of pages. */
void nc_put_pages(struct seq_file *file, const char *name, const struct nc_amount *amount)
{
	if (amount->count || amount->ns)
		seq_printf(file, " %s_pages=%llu %s_ns=%llu", name, amount->count, name, amount->ns);
}

/* Likewise. This is several times as quick as seq_printf(), for a file of many lines. */
void nc_put_number(struct seq_file *file, const char *prefix, u64 number)
{
	if (number)
		seq_put_decimal_ull(file, prefix, number);
}

void nc_put_sites(struct seq_file *file, const struct nc_code *code, const char *slept_in)
{
	nc_put_number(file, " code_file_id=", code->file);
	nc_put_number(file, " code_offset=", code->offset);
	if (*slept_in)
		nc_put_text(file, "slept_in", slept_in, SIZE_MAX);
}

/* Whatever @text holds, the key stays one word of printable ASCII. */
void nc_put_text(struct seq_file *file, const char *key, const char *text, size_t max_len)
{
	size_t i;

	seq_printf(file, " %s=", key);
	for (i = 0; i < max_len && text[i]; i++) {
		u8 c = text[i];

		if (c <= ' ' || c > '~' || c == '\\' || c == '=')
			seq_printf(file, "\\x%02x", c);
		else
			seq_putc(file, c);
	}
}

void nc_put_task(struct seq_file *file, const char *pid_key, pid_t pid, const char *comm_key,
		 const char *comm)
{
	if (!pid)
		return;
	seq_printf(file, " %s=%d", pid_key, pid);
	nc_put_text(file, comm_key, comm, TASK_COMM_LEN - 1);
}
