// SPDX-License-Identifier: GPL-2.0
/* Runs the command of a recording, passes its output on, and gives the rows that describe the run. */
#include <poll.h>
#include <sys/mman.h>
#include <sys/signalfd.h>

#include "knobs/knobs.h"
#include "runs/runs.h"

/* Scores are looked for in so much of the output's end. */
#define KEPT_BYTES (64 * MIB)
/* What a pipe can hold is passed on within so many steps. */
#define LAST_STEPS 1024

/* Those that bear on migration, beside the ones on the line "machine". */
static const char *const settings[] = {
	"scan_delay_ms", "scan_period_min_ms", "scan_period_max_ms", "scan_size_mb",
	"hot_threshold_ms", "khugepaged.defrag", "khugepaged.pages_to_scan",
	"khugepaged.scan_sleep_millisecs", "khugepaged.max_ptes_none", "vm.compaction_proactiveness",
};

char *command_text(char *const *command)
{
	char *text = NULL;

	for (; *command; command++)
		append(&text, " ", "%s", *command);
	return text;
}

/* The command's standard output goes to the file @out. False if it cannot be started. */
bool job_start(struct job *job, char *const *command, int out)
{
	char *text __free = command_text(command);
	int pipes[2][2];
	bool started;

	*job = (struct job) { .streams = { { .to = out }, { .to = STDERR_FILENO } } };
	COPY(job->row.command, text);
	job->copy = memfd_create("numacost-run", MFD_CLOEXEC);
	job->signals = signalfd(-1, &deferred_signals, SFD_CLOEXEC);
	if (job->copy < 0 || job->signals < 0 || pipe2(pipes[0], O_CLOEXEC) ||
	    pipe2(pipes[1], O_CLOEXEC))
		die("cannot keep the command's output: %s", strerror(errno));
	job->start_ns = now_ns();
	started = child_start(&job->child, command, pipes[0][1], pipes[1][1], false);
	for (int i = 0; i < 2; i++) {
		close(pipes[i][1]);
		job->streams[i].from = pipes[i][0];
	}
	return started;
}

static bool is_held(const struct stream *stream)
{
	return stream->done < stream->size;
}

static void take_chunk(struct job *job, struct stream *stream)
{
	ssize_t size = read(stream->from, stream->chunk, sizeof(stream->chunk));

	stream->size = MAX(size, 0);
	stream->done = 0;
	if (size > 0 && write(job->copy, stream->chunk, size) == size)
		fallocate(job->copy, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
			  (off_t)minus(lseek(job->copy, 0, SEEK_CUR), KEPT_BYTES));
}

/* If nobody reads any more, the command finds that out as it would without us. */
static void pass_on(struct job *job, struct stream *stream)
{
	ssize_t written = 0;

	if (is_held(stream))
		written = write(stream->to, stream->chunk + stream->done, stream->size - stream->done);
	else
		take_chunk(job, stream);
	if (written >= 0)
		stream->done += written;
	else if (errno != EAGAIN)
		stream->done = stream->size;
	if (stream->size && (written >= 0 || errno != EPIPE))
		return;
	close(stream->from);
	stream->from = -1;
}

/* Waits at most @ns for output, for room to pass it on, or for a signal. False if none came. */
static bool relay(struct job *job, u64 ns)
{
	struct pollfd files[3] = { [2] = { job->signals, POLLIN } };

	for (int i = 0; i < 2; i++)
		files[i] = is_held(&job->streams[i]) ? (struct pollfd) { job->streams[i].to, POLLOUT } :
						       (struct pollfd) { job->streams[i].from, POLLIN };
	if (ppoll(files, ARRAY_SIZE(files), &(struct timespec) { ns / NS_PER_S, ns % NS_PER_S }, NULL) <= 0)
		return false;
	/* Both may lead to one pipe, which has promised room for only one chunk. */
	if (files[0].revents & files[1].revents & POLLOUT)
		files[1].revents = 0;
	for (int i = 0; i < 2; i++)
		if (files[i].revents)
			pass_on(job, &job->streams[i]);
	return true;
}

/* True once the command has ended. */
bool job_wait(struct job *job, u64 deadline_ns)
{
	while (!child_wait(&job->child, 0)) {
		if (now_ns() >= deadline_ns)
			return false;
		relay(job, minus(deadline_ns, now_ns()));
	}
	job->row.wall_ns = now_ns() - job->start_ns;
	job->row.status = job->child.status;
	job->row.ended = true;
	job->row.interrupted = !sleep_until(0);
	/* A process that it has left behind may go on writing for ever. */
	for (int i = 0; i < LAST_STEPS; i++)
		if (!relay(job, (is_held(job->streams) || is_held(job->streams + 1)) && sleep_until(0) ?
			   NS_PER_DAY : 0))
			break;
	return true;
}

static struct error *add_scores(const struct job *job, struct snapshot *window)
{
	struct scores scores = {};
	struct lines *output;

	lseek(job->copy, (off_t)minus(lseek(job->copy, 0, SEEK_CUR), KEPT_BYTES), SEEK_SET);
	output = lines_from_fd(job->copy, "the command's output");
	scores_read(output, &chosen_metrics, &scores);
	for_each(score, scores.items, *output->error ? 0 : scores.count) {
		struct score_row row = { ROWS(window, score) };

		COPY(row.test, score->test);
		COPY(row.unit, score->unit);
		COPY(row.outcome, outcome_names[score->outcome].key);
		COPY(row.value, score->outcome == SCORED ? phrase("%.15g", score->value).s : "");
		/* As in ab, the first of a name counts. */
		if (!max_row(other, window, score, id,
			     same(other->test, row.test) && same(other->unit, row.unit)))
			snapshot_put(window, TABLE_score, &row);
	}
	free(scores.items);
	return lines_finish(output, !*output->error);
}

/* Adds the run to a sample. An error is about the scores, and leaves the sample good. */
struct error *job_describe(struct job *job, struct snapshot *window)
{
	snapshot_put(window, TABLE_run, &job->row);
	if (!job->row.ended)
		return NULL;
	for_each_in(name, settings) {
		char *value __free = knob_value(*name);
		struct setting_row row = { ROWS(window, setting) };

		if (!value)
			continue;
		COPY(row.name, *name);
		COPY(row.value, value);
		snapshot_put(window, TABLE_setting, &row);
	}
	return add_scores(job, window);
}
