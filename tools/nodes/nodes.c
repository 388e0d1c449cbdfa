// SPDX-License-Identifier: GPL-2.0
/* numacost nodes: what a load costs, from each node's CPUs to each node's memory. */
#include <unistd.h>

#include "core/cmd/options.h"
#include "core/cmd/progress.h"
#include "nodes/loads.h"
#include "core/collect/processes.h"
#include "core/collect/system.h"
#include "core/render/render.h"

#define PAIR_BUDGET_NS (400 * NS_PER_MS)
#define TOTAL_BUDGET_NS (20 * NS_PER_S)

/* Of one node, what the reader may use. */
struct part {
	s64 node;
	struct cpus cpus;
	bool memory;
};

static void omit(struct survey *survey, s64 node, const char *part, const char *why)
{
	*push(survey->omissions, survey->nr_omissions) =
		(struct omission) { node, part, phrase("%s", why) };
}

static struct part part_of(struct survey *survey, const struct node_row *node)
{
	char *cpus __free = process_status(getpid(), "Cpus_allowed_list");
	char *mems __free = process_status(getpid(), "Mems_allowed_list");
	struct part part = { node->id };

	/* A kernel without cpusets names no nodes. */
	part.memory = node->memory_bytes && (!mems || ids_have(mems, node->id));
	for (int cpu = 0; cpu < (int)GET(&survey->machine, machine)->nr_cpus; cpu++)
		if (ids_have(node->cpus, cpu) && (!cpus || ids_have(cpus, cpu)))
			*push(part.cpus.ids, part.cpus.count) = cpu;
	if (!part.cpus.count)
		omit(survey, node->id, "cpus",
		     *node->cpus ? "outside this process's cpuset or affinity" : "it has none");
	if (!part.memory)
		omit(survey, node->id, "memory",
		     node->memory_bytes ? "outside this process's cpuset" : "it has none");
	return part;
}

static void measure_memory(struct survey *survey, s64 node, const struct part *parts, u64 budget_ns)
{
	struct buffer buffer __cleanup(buffer_free) = {};
	struct error *obstacle = buffer_place(&buffer, node, survey->cache_bytes,
					      ROWS(&survey->machine, node) == 1);

	if (obstacle) {
		omit(survey, node, "memory", obstacle->text);
		free(obstacle);
		return;
	}
	survey->checked_pages += buffer.checked_pages;
	survey->stray_pages += buffer.stray_pages;
	survey->min_buffer_bytes = MIN(survey->min_buffer_bytes ?: buffer.bytes, buffer.bytes);
	for_each(part, parts, ROWS(&survey->machine, node)) {
		struct node_cost_row cost = { part->node, node };

		if (!part->cpus.count)
			continue;
		die_on(loads_measure(&cost, &buffer, &part->cpus, budget_ns));
		snapshot_put(&survey->machine, TABLE_node_cost, &cost);
	}
}

static void measure(struct survey *survey)
{
	struct part *parts __free = NULL;
	struct progress progress = { "node", .start_ns = now_ns() };
	size_t count = 0, cpu_nodes = 0, done = 0;

	for_each_row(node, &survey->machine, node)
		*push(parts, count) = part_of(survey, node);
	for_each(part, parts, count) {
		cpu_nodes += part->cpus.count != 0;
		progress.steps += part->memory;
	}
	for_each(part, parts, count) {
		if (!part->memory)
			continue;
		progress_show(&progress, done++);
		/* A node's own CPUs fill its buffer soonest. */
		if (part->cpus.count)
			loads_run_on(part->cpus.ids[0]);
		measure_memory(survey, part->node, parts,
			       MIN(PAIR_BUDGET_NS, TOTAL_BUDGET_NS / MAX(cpu_nodes * progress.steps, 1)));
	}
	progress_clear();
	for_each(part, parts, count)
		free(part->cpus.ids);
}

int cmd_nodes(const struct options *options)
{
	struct survey survey = {};
	struct output out;

	output_open_result(&out, options->output, true);
	system_describe(&survey.machine);
	survey.cache_bytes = buffer_cache_bytes(&survey.machine);
	measure(&survey);
	if (!ROWS(&survey.machine, node_cost)) {
		for_each(omission, survey.omissions, survey.nr_omissions)
			warn("node %lld, %s: %s", omission->node, omission->part, omission->why.s);
		die("no node could be measured");
	}
	(options->json ? render_survey_json : render_survey)(&out, &survey);
	output_close(&out);
	snapshot_free(&survey.machine);
	free(survey.omissions);
	return 0;
}
