/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A subject is a part of the module that can be left out. Its subject.h defines a constant
 * struct nc_subject called nc_<name>_subject, and four structures for its state, which may be
 * empty. The core makes each of those a member <name> of one of its own:
 *
 *   nc_<name>_thread	in a thread's slot
 *   nc_<name>_process	in a process's row
 *   nc_<name>_totals	in each CPU's counters, which are summed for a ledger; all u64
 *   nc_<name>_pair	in the counters of each pair of nodes; all u64
 */
#ifndef NC_CORE_SUBJECT_H
#define NC_CORE_SUBJECT_H

#include "compat/folios.h"
#include "core/event.h"

struct nc_call;
struct nc_pair_counts;
struct nc_process;
struct nc_scratch;
struct nc_thread;
struct seq_file;
struct task_struct;

/* What the core calls in a subject. Each member is optional. A thread without a slot is NULL. */
struct nc_subject {
	unsigned int provides;		/* the causes and kinds that have no probe without it */
	int (*init)(void);		/* allocates its tables, and adds its probes */
	int (*add_files)(void);		/* of its own, in debugfs */
	void (*exit)(void);		/* also after a failed load; tables are freed for it */
	void (*after_switch)(void);	/* probes have come or gone, and none that went still runs */

	/* These run in probes. If one of the first three says yes, the event takes the general path. */
	bool (*wants_folios)(void);	/* if it says no, hint() and folio_copied() are not called */
	bool (*wants_phases)(void);	/* in the records of migration calls */
	bool (*wants)(const struct nc_event *event);	/* and only then record() */
	/* An event has ended. */
	void (*record)(const struct nc_event *event);
	/* An event that is in no batch is being charged to a locked row, of which it gets its @part. */
	void (*charge)(void *part, const struct nc_event *event);
	/* A quick test: if it says no, the current thread is in no scope. */
	bool (*may_be_scoped)(void);
	/* The second gives the bits of the scopes that @task is in, if the first says yes. */
	bool (*has_scopes)(void);
	unsigned int (*scopes_of)(const struct task_struct *task);
	/* The kernel is judging a folio in a hint fault. */
	void (*hint)(nc_folio_t *folio, bool local);
	/* On the general path, a folio has been migrated, and is about to join the thread's call. */
	void (*folio_copied)(struct nc_thread *thread, nc_folio_t *new, nc_folio_t *old);
	/* It has gone to another node. The fast path calls this one too. */
	void (*folio_left_node)(nc_folio_t *new, nc_folio_t *old);
	/* The open @call has spent @ns of its present phase on large folios. */
	void (*large_phase)(const struct nc_call *call, u64 ns);
	/* A migration call starts or ends while the thread is in a span. */
	void (*call_border)(struct nc_thread *thread, u64 now_ns);
	/* The thread starts a fault or a scan, or takes a signal. */
	void (*thread_moves_on)(struct nc_thread *thread);
	/* Names who held the lock that the current thread's event waited for, if any. */
	void (*find_holder)(const struct nc_event *event, struct nc_task_name *holder);
	/* Names the function that &nc_delays.site stands for. */
	void (*name_sleep)(u16 site, const char **name);
	/* Finds the user's instruction that the current thread is at. */
	void (*find_code)(struct nc_code *code);
	/* If the current thread is a kernel worker, names the process that it works for. */
	void (*name_client)(struct nc_task_name *name);

	/* These are called for a reader. The first says what delays a fault that is still open. */
	void (*present_cause)(const struct nc_thread *thread, enum nc_cause *cause);
	/* Each of these adds lines to that file, or about that pair of nodes. */
	void (*show_faults)(struct seq_file *file, struct nc_scratch *scratch);
	void (*show_migrations)(struct seq_file *file, struct nc_scratch *scratch);
	void (*show_health)(struct seq_file *file);
	void (*show_pair)(struct seq_file *file, int src, int dst,
			  const struct nc_pair_counts *counts);
	/* And each of these adds keys to the line "module", "pair" or "process". */
	void (*put_info)(struct seq_file *file);
	void (*put_pair)(struct seq_file *file, const struct nc_pair_counts *counts);
	void (*put_process)(struct seq_file *file, const struct nc_process *row);
};

/*
 * The compiler sees each subject's structure. So these macros leave a direct or inlined call
 * for a subject that has the member, and nothing at all for any other.
 */
#define NC_STATE_OF(name, part, unused) struct nc_##name##_##part name;
#define NC_PROVIDED_BY(name, member, unused) nc_##name##_subject.member |
#define NC_CALL_ONE(name, op, args) \
	if (nc_##name##_subject.op) \
		nc_##name##_subject.op args;
#define NC_CHARGE_ONE(name, row, event) NC_CALL_ONE(name, charge, (&(row)->name, event))
#define NC_OFFER_FOLIO(name, op, args) \
	if (NC_ASK_ONE(name, wants_folios, ()) 0) \
		NC_CALL_ONE(name, op, args)
#define NC_OFFER_EVENT(name, op, args) \
	if (NC_ASK_ONE(name, wants, args) 0) \
		NC_CALL_ONE(name, op, args)
#define NC_ASK_ONE(name, op, args) (nc_##name##_subject.op ? nc_##name##_subject.op args : 0) ?:

#define NC_SUBJECTS_STATE(part) NC_SUBJECTS(NC_STATE_OF, part, ())
#define NC_SUBJECTS_PROVIDE (NC_SUBJECTS(NC_PROVIDED_BY, provides, ()) 0)
#define nc_subjects_call(op, ...) do { NC_SUBJECTS(NC_CALL_ONE, op, (__VA_ARGS__)) } while (0)
#define nc_subjects_charge(row, event) do { NC_SUBJECTS(NC_CHARGE_ONE, row, event) } while (0)
/* These call only the subjects that want it. */
#define nc_subjects_folio(op, ...) do { NC_SUBJECTS(NC_OFFER_FOLIO, op, (__VA_ARGS__)) } while (0)
#define nc_subjects_record(event) do { NC_SUBJECTS(NC_OFFER_EVENT, record, (event)) } while (0)
/* Gives the first answer that is not 0, and then asks no further subject. */
#define nc_subjects_ask(op, ...) (NC_SUBJECTS(NC_ASK_ONE, op, (__VA_ARGS__)) 0)

#endif
