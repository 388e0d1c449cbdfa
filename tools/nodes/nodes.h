/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of numacost nodes, which times loads from each node's CPUs to each node's memory. */
#ifndef NC_NODES_NODES_H
#define NC_NODES_NODES_H

#include "core/cmd/options.h"

#define MAX_CPUS 8192
#define MAX_NODES 1024

/* The result, with a row for each pair of nodes. */
#define FIELDS_node_cost(F)							\
	F(KEY, S64, cpu_node) F(KEY, S64, memory_node) F(VALUE, U64, latency_ns)	\
	F(VALUE, U64, spread_ns) F(VALUE, U64, bytes_per_s)

#define NODES_TABLES(T) T(node_cost, STATE, .json = "node_costs", .optional = true)

NODES_TABLES(DECLARE_TABLE)

/* A link fills a pair of cache lines, as some CPUs fetch those together. */
struct link {
	u64 next;
	char unused[120];
};

/* Memory on one node. Its links make one cycle, in an order that no prefetcher foresees. */
struct buffer {
	struct link *links;
	u64 bytes;
};

/* What this process may use of a node. */
struct usable_node {
	s64 id;
	int *cpus;
	size_t nr_cpus;
	bool memory;
};

struct node_results {
	struct snapshot machine;	/* with a node_cost row for each pair that was measured */
	struct omission {
		s64 node;
		const char *part;	/* "cpus" or "memory" */
		struct phrase why;
	} *omissions;
	size_t nr_omissions;
	u64 min_buffer_bytes, cache_bytes;
	u64 checked_pages, stray_pages;	/* looked up; and of those, found on another node */
};

u64 node_cache_bytes(const struct snapshot *machine);
__must_check struct error *buffer_alloc(struct buffer *buffer, s64 node, struct node_results *results);
void buffer_free(struct buffer *buffer);

int run_on_cpu(int cpu);
__must_check struct error *time_loads(struct node_cost_row *cost, const struct buffer *buffer,
				      const struct usable_node *from, u64 budget_ns);

void nodes_print_text(const struct output *out, const struct node_results *results);
void nodes_print_json(const struct output *out, const struct node_results *results);

__must_check struct error *node_costs_load(const char *path, struct snapshot *costs);
__must_check struct error *node_costs_attach(const struct snapshot *costs, struct snapshot *window);

/* How far a long command has got. ab uses this too. */
struct progress {
	const char *step;	/* what a step is called */
	size_t steps;
	u64 start_ns;
};

void progress_show(const struct progress *progress, size_t done);
void progress_clear(void);

#endif
