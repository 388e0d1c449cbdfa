// SPDX-License-Identifier: GPL-2.0
/* Applies the rules of every subject, in the order of their ranks, and shows what they find. */
#include "findings/findings.h"

/* In a brief report, the findings must leave so many lines for the tables. */
#define TABLE_LINES 22

static u64 measure(const struct rule *rule, const struct facts *facts,
		   const struct process_row *row)
{
	if (rule->measure)
		return rule->measure(facts, row);
	return *(const u64 *)((const char *)row + rule->field);
}

/* What the findings account for, of all that balancing cost the process. */
u64 explained_ns(const struct facts *facts, const struct process_row *row)
{
	u64 ns = 0;

	for (size_t i = 0; rule_tables[i]; i++)
		for (const struct rule *rule = rule_tables[i]; rule->id; rule++)
			if (rule->explains && (rule->judge || rule->applies(facts, row, measure(rule, facts, row))))
				ns += rule->explains(facts, row);
	return ns;
}

/* Among the process rows of @rows. Of equals, the first is the victim. */
static bool find_victim(struct victim *victim, const struct rule *rule, const struct facts *facts,
			const struct snapshot *rows)
{
	size_t count = 0;

	for_each_row(row, rows, process) {
		u64 amount = measure(rule, facts, row);

		if (rule->applies(facts, row, amount) && (!count++ || amount > victim->amount))
			*victim = (struct victim) { *row, name_process(row), amount };
	}
	victim->others = minus(count, 1);
	return count;
}

/* Short jobs each lose too little to be noticed, yet may lose much together. */
static bool find_victim_cgroup(struct victim *victim, const struct rule *rule,
			       const struct facts *facts)
{
	struct snapshot cgroups __cleanup(snapshot_free) = {};

	for_each_row(row, facts->window, process) {
		struct process_row part = *row;

		part.id = row->cgroup_id;
		/* A sum has the lock holder of its last row, so that must be one that suffers. */
		if (measure(rule, facts, row))
			snapshot_add_row(&cgroups, TABLE_process, &part);
	}
	if (!find_victim(victim, rule, facts, &cgroups))
		return false;
	victim->name = phrase("The processes of cgroup %s",
			      name_cgroup(cgroup_path(facts->cgroups, victim->row.id)).s);
	return true;
}

/* The text of the rule's finding, or NULL. */
static char *apply(const struct rule *rule, const struct facts *facts)
{
	struct victim victim;

	if (rule->of_machine && !has(facts->sum, FIGURE_MACHINE))
		return NULL;
	if (rule->judge)
		return rule->judge(facts);
	if (find_victim(&victim, rule, facts, facts->window))
		*facts->pid = victim.row.pid;
	else if (!rule->by_cgroup || !find_victim_cgroup(&victim, rule, facts))
		return NULL;
	return rule->describe(facts, &victim);
}

/* Frees @text, and does nothing if that is NULL. @id must outlive @findings. */
void findings_add(struct findings *findings, const char *id, char *text)
{
	if (text && findings->count < MAX_FINDINGS) {
		/* A text's last sentence may be one that is left out. */
		for (char *end = strchr(text, '\0'); end > text && end[-1] == ' ';)
			*--end = '\0';
		findings->items[findings->count] = (struct finding) { id };
		COPY(findings->items[findings->count].text, text);
		findings->count++;
	}
	free(text);
}

static bool is_last(const struct findings *findings, const char *id)
{
	return findings->count && same(findings->items[findings->count - 1].id, id);
}

static void try_rule(struct findings *findings, const struct rule *rule, const struct facts *facts)
{
	struct finding *next = &findings->items[findings->count];

	*facts->pid = 0;
	findings_add(findings, rule->id, apply(rule, facts));
	if (*facts->pid && is_last(findings, rule->id)) {
		next->pid = *facts->pid;
		next->process = *latest_row_of(facts->window, next->pid);
	}
}

/* The caller frees the arrays of the tables that are sorted by pid. */
static void gather(struct facts *facts)
{
	const struct snapshot *window = facts->window;

	facts->by_pid = *window;
	for (enum table_id id = 0; id < nr_tables; id++)
		if (field_named(id, "pid"))
			facts->by_pid.tables[id] = snapshot_sorted(window, id, "pid");
	for_each_row(row, window, process)
		row_add(TABLE_process, &facts->all_processes, row);
	for_each_row(row, facts->wider, stayed)
		row_add(TABLE_stayed, &facts->all_stayed, row);
	facts->fullest = max_row_by(row, window, node, pages_turned_away(window, row->id), true);
	facts->turned_away = facts->fullest ? pages_turned_away(window, facts->fullest->id) : 0;
}

void findings_judge(struct findings *findings, const struct snapshot *window,
		    const struct summary *summary, const struct cgroup_costs *cgroups,
		    const struct report *whole)
{
	struct facts facts = {
		window, summary, cgroups, GET(window, machine),
		whole ? &whole->window : window, whole ? &whole->summary : summary, .pid = &(s64) { 0 },
	};

	gather(&facts);
	for (unsigned int rank = 0; rank <= UCHAR_MAX; rank++)
		for (size_t i = 0; rule_tables[i]; i++)
			for (const struct rule *rule = rule_tables[i]; rule->id; rule++)
				if (rule->rank == rank && !is_last(findings, rule->id))
					try_rule(findings, rule, &facts);
	for (enum table_id id = 0; id < nr_tables; id++)
		if (field_named(id, "pid"))
			free(facts.by_pid.tables[id].rows);
}

static void finish(struct report *report)
{
	if (report->selection.figures_only)
		return;
	findings_judge(report_findings(report), &report->window, &report->summary,
		       report_cgroups(report), report->whole);
	if (report_findings(report)->count)
		report->status = EXIT_FINDING;
}

/* A sentence on the process that @finding names, unless an earlier one does too. */
struct phrase describe_policy(const struct findings *findings, const struct finding *finding)
{
	const struct process_row *process = &finding->process;
	const struct finding *first = findings->items;

	while (first->pid != finding->pid)
		first++;
	if (first != finding || !*process->policy)
		return (struct phrase) {};
	return phrase("%s (pid %lld) has the %s memory policy%s, and a cpuset with %s.", process->comm, finding->pid,
		      process->policy, !process->policy_nodes ? "" :
		      phrase(" for %s", describe_nodes(nodes_of_mask(process->policy_nodes)).s).s,
		      describe_nodes(nodes_of_mask(process->cpuset_nodes)).s);
}

static void put_findings(const struct output *out, const struct findings *findings, size_t count)
{
	for_each(finding, findings->items, count)
		output_item(out, finding->text);
	for_each(finding, findings->items, count)
		if (*describe_policy(findings, finding).s)
			output_wrap(out, "%s", describe_policy(findings, finding).s);
}

void render_findings(const struct output *out, const struct findings *findings)
{
	output_heading(out, BOLD, findings->count ? "FINDINGS" : "No findings.", "");
	put_findings(out, findings, findings->count);
}

static void render_all(const struct view *view)
{
	render_findings(view->out, report_findings(view->report));
}

/* The text of the first @count, and only the ids of the rest. */
static void render_first(const struct output *out, const struct findings *findings, size_t count)
{
	char *rest __free = NULL;

	put_findings(out, findings, count);
	for (size_t i = count; i < findings->count; i++)
		append(&rest, ", ", "%s", findings->items[i].id);
	if (rest)
		output_item(out, phrase("With --full: %s", rest).s);
	if (!findings->count)
		output_wrap(out, "No findings.");
}

static void render_briefly(const struct view *view)
{
	char *text __free = NULL;
	size_t count = report_findings(view->report)->count;

	do {
		free(text);
		text = CAPTURE(view->out, render_first, report_findings(view->report), count);
	} while (text_lines(text) > minus(view->out->lines_left, TABLE_LINES) && count-- > 1);
	fputs(text, view->out->file);
}

void json_add_findings(struct json_object *parent, const struct findings *findings)
{
	struct json_object *array = json_add_array(parent, "findings");

	for_each(finding, findings->items, findings->count) {
		struct json_object *object = json_add_object(array, NULL);
		const struct process_row *process = &finding->process;

		json_add_text(object, "id", finding->id);
		json_add_if(object, "pid", finding->pid, finding->pid);
		json_add_text(object, "text", finding->text);
		json_add_text(object, "policy", *process->policy ? process->policy : NULL);
		json_add_text(object, "policy_nodes",
			      *process->policy ? list_nodes(nodes_of_mask(process->policy_nodes)).s : NULL);
		json_add_text(object, "cpuset_nodes",
			      *process->policy ? list_nodes(nodes_of_mask(process->cpuset_nodes)).s : NULL);
	}
}

static void add_json(struct json_object *document, const struct report *report)
{
	json_add_findings(document, report_findings(report));
}

const struct subject findings_subject = {
	.sections = {
		{ CHAPTER_ANSWER, NULL, render_briefly, RANK_SHRINKS },
		{ CHAPTER_FINDINGS, render_all, .json = add_json },
	},
	.state_size = sizeof(struct findings),
	.finish = finish,
};
