/* SPDX-License-Identifier: GPL-2.0 */
/* How large mappings are used: by which nodes, where their pages go, and what the scanner has not reached. */
#ifndef NC_USES_USES_H
#define NC_USES_USES_H

#include "sites/sites.h"

#define SPARSE(F, name) F(COUNTER, U64, name, .sparse = true)
#define PART(F, n) SPARSE(F, part##n)
#define TEN_PARTS(F, tens)									\
	PART(F, tens##0) PART(F, tens##1) PART(F, tens##2) PART(F, tens##3) PART(F, tens##4)	\
	PART(F, tens##5) PART(F, tens##6) PART(F, tens##7) PART(F, tens##8) PART(F, tens##9)
/* These lie in a row as an array of NC_PARTS would. */
#define PARTS(F) TEN_PARTS(F, /* none */) TEN_PARTS(F, 1) TEN_PARTS(F, 2) PART(F, 30) PART(F, 31)
#define PARTS_OF(row) ((u64 *)((char *)(row) + offsetof(typeof(*(row)), part0)))

/* docs/reference.md says what each counts. */
#define USE_COUNTS(F)										\
	SPARSE(F, pages) SPARSE(F, local_pages) SPARSE(F, spilled_pages) SPARSE(F, move_samples)	\
	SPARSE(F, arrived_pages) SPARSE(F, left_pages) SPARSE(F, again_pages)			\
	SPARSE(F, followed_pages) SPARSE(F, taken_pages) SPARSE(F, given_pages)
#define LOOK_COUNTS(F)										\
	SPARSE(F, stranded_looks) SPARSE(F, pages) SPARSE(F, unmarked_pages)			\
	SPARSE(F, stranded_pages) SPARSE(F, pinned_pages)
#define FIELDS_use(F) FIELDS_site(F) F(VALUE, S64, tid, .sparse = true) USE_COUNTS(F) PARTS(F)
#define FIELDS_look(F) FIELDS_site(F) LOOK_COUNTS(F)
/* A mapping's rows, added up. All but the filled, spilled and huge pages are of hint faults. */
#define FIELDS_use_sum(F)									\
	SPARSE(F, samples) SPARSE(F, total_ns) SPARSE(F, filled_pages) SPARSE(F, huge_pages) USE_COUNTS(F)

#define USES_TABLES(T) T(use, COUNTS) T(look, COUNTS) T(use_sum, DERIVED)

USES_TABLES(DECLARE_TABLE)

/* Less than this is not worth a finding. */
#define MIN_USE_BYTES (4 * MIB)

enum use_verdict { USE_UNCLEAR, USE_WANDERS, USE_FANS_OUT, USE_FOLLOWS, USE_SETTLED };

extern const struct verdict_words {
	const char *name, *label, *meaning;
} verdicts[];

struct use {
	const struct site_group *area;
	size_t mappings;
	struct node_use {
		u64 node;
		s64 tid, filler;	/* the threads that last took a hint fault, and a first touch, there */
		struct use_sum_row sum;
		u64 parts[NC_PARTS];	/* the samples of hint faults */
	} *nodes;
	size_t count;
	struct use_sum_row all;
	enum use_verdict verdict;
};

#define __use __cleanup(use_free)
#define for_each_node_use(each, use) for_each(each, (use)->nodes, (use)->count)

/* The nodes that have at least a twentieth of what the one with the most has. */
#define nodes_with(use, member) nodes_by(use, offsetof(struct use_sum_row, member))

static inline bool is_hint(const struct site_row *row)
{
	return same(row->class, "hint");
}

/* Of the pages that had an earlier hint fault. */
static inline u64 known_pages(const struct use_sum_row *sum)
{
	return sum->again_pages + sum->followed_pages + sum->taken_pages;
}

/* verdict.c */
struct use use_of(const struct site_group *area);
void use_free(struct use *use);
struct nodes nodes_by(const struct use *use, size_t offset);
int part_in_area(const struct site *site, int part);

enum obstacle { WHY_UNKNOWN, WHY_PID_INACTIVE, WHY_PINNED, WHY_SHARED, WHY_HUGETLB, WHY_FILE, NR_OBSTACLES };

extern const struct obstacle_words {
	const char *name, *memory, *reason;
} obstacles[];

/* The mappings of one process that the scanner has not reached, for one reason. */
struct unreached {
	const struct process_row *process;
	u64 mappings;
	u64 bytes;
	u64 stranded_bytes;	/* those that lay away from its threads, if they are worth a finding */
	struct site largest;
	enum obstacle why;
	struct nodes nodes;	/* on which the stranded bytes lay */
};

/* unreached.c */
size_t find_unreached(const struct snapshot *window, struct unreached **list);

/* show.c */
section_fn render_uses, render_unreached;
void json_add_uses(struct json_object *document, const struct report *report);

#endif
