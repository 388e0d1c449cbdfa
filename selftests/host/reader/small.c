// SPDX-License-Identifier: GPL-2.0
/* Small recordings: any rows, every cut, every damaged byte, and frames of other writers. */
#include "test.h"

#include "record/record.h"

#define SAMPLES 4

struct file {
	char *bytes;
	size_t size;
	size_t ends[SAMPLES];
	FILE *stream;
	struct recorder recorder;
};

struct outcome {
	u64 samples;
	bool good, done;
	struct phrase error;
	struct hint_row hint;	/* from node 1 to node 0, in the last sample */
};

static void begin(struct file *file)
{
	file->stream = open_memstream(&file->bytes, &file->size);
	recorder_begin(&file->recorder, file->stream, RECORDING_SMALL);
}

static void end(struct file *file)
{
	recorder_end(&file->recorder);
	recorder_free(&file->recorder);
	fclose(file->stream);
}

/* Each of the @samples gets up to so many @rows in the first @tables. */
static void make(struct file *file, struct snapshot *samples, enum table_id tables, int rows)
{
	begin(file);
	for (int i = 0; i < SAMPLES; i++) {
		for (enum table_id table = 0; table < tables; table++) {
			for (int left = 1 + lrand48() % rows; left; left--) {
				union any_row row;

				randomize(table, &row);
				snapshot_put(&samples[i], table, &row);
			}
		}
		die_on(recorder_write(&file->recorder, &samples[i], &(struct snapshot) {}));
		file->ends[i] = ftell(file->stream);
	}
	end(file);
}

static void make_short(struct file *file)
{
	struct snapshot samples[SAMPLES] = {};

	seed_random();
	make(file, samples, TABLE_machine + 1, 1);
	for_each_in(sample, samples)
		snapshot_free(sample);
}

static struct outcome read_all(const char *bytes, size_t size)
{
	struct recording recording __cleanup(recording_free) = {};
	struct lines *lines = lines_of(bytes, size);
	struct outcome outcome = { .good = recording_open(&recording, lines) };

	while (outcome.good && recording_next(&recording))
		outcome.hint = *GET(&recording.sample, hint, .cpu_node = 1);
	outcome.good = outcome.good && recording_is_usable(&recording);
	outcome.samples = recording.samples;
	outcome.done = recording.done;
	outcome.error = phrase("%s", lines->error);
	lines_close(lines);
	return outcome;
}

static u64 samples_within(const struct file *file, size_t size)
{
	u64 count = 0;

	for_each_in(at, file->ends)
		count += *at <= size;
	return count;
}

TEST(any_rows_come_back)
{
	struct recording recording __cleanup(recording_free) = {};
	struct snapshot samples[SAMPLES] = {};
	struct lines *lines;
	struct file file;

	seed_random();
	make(&file, samples, nr_tables, 300);
	lines = lines_of(file.bytes, file.size);
	ASSERT_TRUE(recording_open(&recording, lines));
	for_each_in(sample, samples) {
		ASSERT_TRUE(recording_next(&recording)) TH_LOG("%s", lines->error);
		for (enum table_id id = 0; id < nr_tables; id++) {
			const struct table *put = &sample->tables[id], *got = &recording.sample.tables[id];

			ASSERT_EQ(put->count, got->count);
			for (size_t i = 0; i < put->count; i++)
				ASSERT_EQ(0, memcmp(put->rows[i], got->rows[i], schema_of(id)->row_size));
		}
		snapshot_free(sample);
	}
	EXPECT_FALSE(recording_next(&recording));
	EXPECT_TRUE(recording.done);
	lines_close(lines);
	free(file.bytes);
}

TEST(any_cut_gives_the_whole_samples_with_or_without_zeroes_after_it)
{
	static const size_t zeroes[] = { 0, 3, 5000 };
	struct file file;

	make_short(&file);
	for (size_t cut = 0; cut < file.size; cut++) {
		char *bytes __free = memcpy(calloc(cut + 5000, 1), file.bytes, cut);

		for_each_in(count, zeroes) {
			struct outcome outcome = read_all(bytes, cut + *count);

			ASSERT_EQ(samples_within(&file, cut), outcome.samples);
			ASSERT_EQ(outcome.samples > 0, outcome.good) TH_LOG("%s", outcome.error.s);
			ASSERT_FALSE(outcome.done);
		}
	}
	free(file.bytes);
}

TEST(any_damaged_byte_is_an_error)
{
	struct file file;

	make_short(&file);
	for (size_t at = strcspn(file.bytes, "\n") + 1; at < file.size; at++) {
		int bit = 1 << lrand48() % 8;
		struct outcome outcome;

		file.bytes[at] ^= bit;
		outcome = read_all(file.bytes, file.size);
		file.bytes[at] ^= bit;
		ASSERT_FALSE(outcome.good);
		ASSERT_EQ(samples_within(&file, at), outcome.samples);
		ASSERT_TRUE(starts(outcome.error.s, phrase("input:%llu: this sample is damaged",
							   outcome.samples + 1).s));
	}
	free(file.bytes);
}

TEST(a_hole_or_a_missing_sample_is_an_error)
{
	struct file file;
	size_t size;

	make_short(&file);
	size = file.ends[2] - file.ends[1];
	memset(file.bytes + file.ends[1], 0, size);
	EXPECT_TRUE(starts(read_all(file.bytes, file.size).error.s, "input:3: this sample is damaged"));
	memmove(file.bytes + file.ends[1], file.bytes + file.ends[2], file.size - file.ends[2]);
	EXPECT_FALSE(read_all(file.bytes, file.size - size).good);
	free(file.bytes);
}

/* A sample of a window, a machine and the numbers and strings of @script, with commas between. */
static struct outcome read_script(const char *script)
{
	char *items __free = aprintf("0,window ns,0,0,1,machine nr_cpus,0,0,%s", script);
	struct frame *frame;
	struct outcome outcome;
	struct file file;

	begin(&file);
	frame = &file.recorder.store.frame;
	for (char *rest = items, *item, *after; (item = strsep(&rest, ","));) {
		s64 number = strtoll(item, &after, 10);

		if (after > item)
			frame_put(frame, number);
		else
			frame_put_string(frame, item);
	}
	frame_write(frame, file.stream);
	end(&file);
	outcome = read_all(file.bytes, file.size);
	free(file.bytes);
	return outcome;
}

/* The count is predicted from a column that this reader does not know. */
TEST(a_later_release_may_add_tables_and_columns)
{
	const char *novel = "2,novel a b:text c:hist,0,1,1,5,x,,1,1,1,0,3,2,9";
	const char *hint = "3,hint memory_node novel cpu_node count,0,0,1,7,143,1,1,1,4,1,1,2,4";
	struct outcome outcome = read_script(phrase("%s,%s", novel, hint).s);

	EXPECT_TRUE(outcome.good) TH_LOG("%s", outcome.error.s);
	EXPECT_EQ(7 * 143 + 2 * 4, outcome.hint.count);
}

TEST(bad_rows_are_refused_as_in_text)
{
	static const char *const cases[][2] = {
		{ "2,hint cpu_node memory_node,1,0,0", "given twice" },
		{ "2,hint cpu_node memory_node,0,1,1,2147483648,0", "bad value for cpu_node" },
		{ "2,lost kind:text,0,,0", "bad value for kind" },
		{ "2,lost kind:text,0,a,,1,1,2", "bad value for kind" },
		{ "2,scanner count hist:hist,0,1,1,2,0,1,0,1", "hold 1 events, not 2" },
		{ "2,scanner hist:hist,0,0,999,0", "format" },
		{ "2,lost kind:text,0,A,,1,1,1", "format" },
		{ "2,process id comm:text,0,0,a name of more than thirty-one bytes,,1,1,1", "format" },
		{ "2,hint cpu_node,0,0", "format" },
		{ "2,lost kind,0,0", "format" },
		{ "2,process id pid id,0,0,0,0", "format" },
		{ "2,process id,100000,0", "format" },
		{ "2,process id,0,3,0", "format" },
		{ "2,process id pid,0,0,4,0,2,0", "format" },
		{ "2,process id,1,1,1,5", "format" },
		{ "3", "format" },
		{ "0,0,0", "format" },
	};

	for_each_in(each, cases) {
		struct outcome outcome = read_script((*each)[0]);

		EXPECT_TRUE(!outcome.good && strstr(outcome.error.s, (*each)[1]))
			TH_LOG("%s gave %s", (*each)[0], outcome.error.s);
	}
}

TEST_HARNESS_MAIN
