// SPDX-License-Identifier: GPL-2.0
/* Parses flags, and prints the help. */
#include <getopt.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/child.h"
#include "core/cmd/options.h"
#include "core/collect/cgroups.h"
#include "nodes/node_costs.h"

#define REPORTING (SHOW | RUN | REPORT)
#define ANY (~0U)
#define AT(member) offsetof(struct options, member)
/* getopt's value for a flag without a letter is this plus its index. */
#define LONG_ONLY 256

enum kind { FLAG, TEXT, NUMBER, COUNT, VALUES };

static const struct flag {
	const char *name;
	char letter;
	enum kind kind;
	size_t offset;
	unsigned int commands;
	const char *value, *help;
} flags[] = {
	{ "output", 'o', TEXT, AT(output), ANY & ~TOP, "FILE", "write to FILE" },
	{ "json", 0, FLAG, AT(json), REPORTING | DIFF | AB | CHECK | NODES, NULL, "write JSON" },
	{ "brief", 0, FLAG, AT(brief), REPORTING, NULL, "fit one screen, as on a terminal" },
	{ "full", 0, FLAG, AT(full), REPORTING, NULL, "write every section, as to a pipe or a file" },
	{ "html", 0, FLAG, AT(html), RUN | REPORT, NULL, "write one self-contained web page" },
	{ "markdown", 0, FLAG, AT(markdown), AB, NULL, "write Markdown, for a bug report" },
	{ "prometheus", 0, FLAG, AT(prometheus), SHOW, NULL, "write metrics for node_exporter" },
	{ "small", 0, FLAG, AT(small), RECORD, NULL, "compress; for a long recording" },
	{ "input", 0, TEXT, AT(input), RECORD, "FILE", "copy this recording, as text or with --small" },
	{ "probes", 0, TEXT, AT(probes), SHOW | RUN | TOP | RECORD, "LIST",
	  "hold these groups on; all adds phases and fates" },
	{ "nodes", 0, TEXT, AT(nodes), REPORTING | RECORD | AB, "FILE",
	  "use the costs that numacost nodes --json saved" },
	{ "placement", 0, FLAG, AT(placement), REPORTING | RECORD, NULL,
	  "show where the largest processes' memory lies" },
	{ "pid", 'p', COUNT, AT(selection.pid), REPORTING | TOP, "PID", "list only this process" },
	{ "cgroup", 0, TEXT, AT(selection.cgroup), REPORTING | TOP, "PATH",
	  "list only this cgroup and its subtree" },
	{ "by", 0, TEXT, AT(by), REPORTING | TOP, "WHAT", "a row per process (default) or cgroup" },
	{ "sort", 0, TEXT, AT(sort), REPORTING | TOP, "KEY",
	  "stall (default), hints, moved, scan, wait, faults, pid" },
	{ "from", 0, TEXT, AT(from), REPORT | DIFF, "WHEN", "start at an offset (5m) or a time (14:05)" },
	{ "to", 0, TEXT, AT(to), REPORT | DIFF, "WHEN", "end there" },
	{ "batch", 'b', FLAG, AT(batch), TOP, NULL, "print plain text, for a log" },
	{ "vary", 0, VALUES, AT(vary), AB, "KNOB=A,B", "numa_balancing or thp; give both to cross them" },
	{ "param", 0, TEXT, AT(param), AB, "NAME=A,B", "repeat with {NAME} in COMMAND set to each value" },
	{ "prepare", 0, TEXT, AT(prepare), AB, "CMD", "run this shell command before each run, unmeasured" },
	{ "runs", 0, COUNT, AT(runs), AB, "N", "scored runs of each case (5)" },
	{ "warmup", 0, NUMBER, AT(warmup), AB, "N", "unscored runs of each case before them (1)" },
	{ "metric", 0, TEXT, AT(metric), AB, "REGEX", "score by the number that its first group matches" },
	{ "probed", 0, FLAG, AT(probed), AB, NULL, "score with probes on, and save the extra run" },
	{ "config", 0, VALUES, AT(config), CHECK, "FILE",
	  "judge this config or patch; repeat it for fragments" },
	{ "against", 0, VALUES, AT(against), CHECK, "OLD", "also compare it with an older config" },
	{ "arch", 0, TEXT, AT(arch), CHECK, "ARCH", "which to read, where a file has several" },
	{ "help", 'h', FLAG, AT(help), ANY, NULL, "show this help" },
	{ "version", 'V', FLAG, AT(version), ANY, NULL, "show the version" },
};

void options_help(const struct command *command)
{
	printf("usage: numacost %s [OPTION...]%s\n\nTo %s.\n\nOptions:\n", command->name,
	       command->usage, command->job);
	for_each_in(flag, flags)
		if (flag->commands & command->id)
			printf("  %s --%-16s %s\n",
			       flag->letter ? phrase("-%c,", flag->letter).s : "   ",
			       phrase("%s %s", flag->name, flag->value ?: "").s, flag->help);
	printf("\nExamples:\n%s", command->examples);
}

static void set_flag(struct options *options, const struct flag *flag, const char *value)
{
	void *to = (char *)options + flag->offset;
	struct values *values = to;

	switch (flag->kind) {
	case FLAG:
		*(bool *)to = true;
		break;
	case TEXT:
		if (*(const char **)to)
			die("--%s is given twice", flag->name);
		*(const char **)to = value;
		break;
	case NUMBER:
	case COUNT:
		if (!parse_u64(value, to) || *(u64 *)to < (flag->kind == COUNT) || *(u64 *)to >> 31)
			die("--%s takes a whole number from %d up, not '%s'", flag->name,
			    flag->kind == COUNT, value);
		break;
	case VALUES:
		if (values->count == ARRAY_SIZE(values->items))
			die("--%s can be given at most %zu times", flag->name, values->count);
		values->items[values->count++] = value;
		break;
	}
}

static int code_of(const struct flag *flag)
{
	return flag->letter ? flag->letter : LONG_ONLY + (int)(flag - flags);
}

/* The arguments INTERVAL [COUNT]. */
static void parse_interval(struct options *options)
{
	char *const *args = options->args, *end;
	double seconds = strtod(args[0], &end);

	if (*end || !(seconds >= 0.01 && seconds <= 1e6))
		die("INTERVAL is a number of seconds from 0.01 to 1000000, not '%s'", args[0]);
	options->interval_ns = (u64)(seconds * NS_PER_S);
	if (args[1] && (!parse_u64(args[1], &options->count) || !options->count))
		die("COUNT is a whole number from 1 up, not '%s'", args[1]);
}

static const struct sort_key *find_sort_key(const char *name)
{
	for (const struct sort_key *key = sort_keys; key->name; key++)
		if (!name || same(name, key->name))
			return key;
	die("--sort takes stall, hints, moved, scan, wait, faults or pid, not '%s'", name);
}

/* @input may be NULL. A terminal or a pipe can be both read and written. */
static void spare_input(const char *output, const char *input)
{
	struct stat in, out;

	if (input && !stat(output, &out) && S_ISREG(out.st_mode) &&
	    !(same(input, "-") ? fstat(STDIN_FILENO, &in) : stat(input, &in)) &&
	    in.st_dev == out.st_dev && in.st_ino == out.st_ino)
		die("-o would overwrite %s, which is also an input; give it another name", output);
}

static void spare_inputs(const struct options *options, const struct command *command)
{
	spare_input(options->output, options->input);
	spare_input(options->output, options->nodes);
	for_each(path, options->config.items, options->config.count)
		spare_input(options->output, *path);
	for_each(path, options->against.items, options->against.count)
		spare_input(options->output, *path);
	if (command->id & (REPORT | DIFF))
		for_each(path, options->args, options->nr_args)
			spare_input(options->output, *path);
	if (command->id == RUN)
		spare_input(options->output, "-");
}

static void check_options(struct options *options, const struct command *command)
{
	struct selection *selection = &options->selection;
	static struct snapshot node_costs;

	if (options->nr_args < command->min_args ||
	    (command->max_args >= 0 && options->nr_args > command->max_args))
		die("usage: numacost %s [OPTION...]%s", command->name, command->usage);
	if (options->json + options->html + options->markdown + options->prometheus > 1)
		die("choose one output format");
	if (options->brief &&
	    (options->full || options->json || options->html || options->prometheus))
		die("--brief is a form of the text report, and goes with no other");
	if (options->by && !list_has("process,cgroup", options->by))
		die("--by takes process or cgroup, not '%s'", options->by);
	selection->by_cgroup = options->by && same(options->by, "cgroup");
	die_on(range_parse(&options->range, options->from, options->to));
	selection->sort = find_sort_key(options->sort);
	selection->sorted = options->sort;
	if (selection->cgroup)
		selection->cgroup = cgroups_strip_mount(selection->cgroup);
	if (options->nr_args && command->id & (SHOW | TOP | RECORD))
		parse_interval(options);
	if (options->prometheus && (options->placement || options->nodes))
		die("--prometheus writes the module's counters, and takes no --placement or --nodes");
	if (options->input &&
	    (options->nr_args || options->probes || options->placement || options->nodes))
		die("--input copies a recording as it is, and takes only --small and -o");
	if (options->output && !same(options->output, "-"))
		spare_inputs(options, command);
	if (options->nodes) {
		die_on(node_costs_load(options->nodes, &node_costs));
		options->node_costs = &node_costs;
	}
}

void options_parse(struct options *options, const struct command *command, int argc, char **argv)
{
	struct option longs[ARRAY_SIZE(flags) + 1] = {}, *next = longs;
	/* The flags of a command to be run are not ours. */
	char *letters __free = aprintf(command->max_args < 0 ? "+:" : ":");
	const struct flag *flag, *end = flags + ARRAY_SIZE(flags);
	int code;

	*options = (struct options) { .runs = 5, .warmup = 1, .count = FOREVER };
	for (flag = flags; flag < end; flag++) {
		if (!(flag->commands & command->id))
			continue;
		*next++ = (struct option) { flag->name, flag->kind != FLAG, NULL, code_of(flag) };
		if (flag->letter)
			append(&letters, "", "%c%s", flag->letter, flag->kind != FLAG ? ":" : "");
	}
	while ((code = getopt_long(argc, argv, letters, longs, NULL)) != -1) {
		if (code == ':')
			die("%s needs a value", argv[optind - 1]);
		for (flag = flags; flag < end && code_of(flag) != code;)
			flag++;
		if (flag == end)
			die("%s has no option %s; try: numacost %s --help", command->name,
			    optopt && optopt < LONG_ONLY ? phrase("-%c", optopt).s :
			    argv[optind - 1], command->name);
		set_flag(options, flag, optarg);
	}
	options->args = argv + optind;
	options->nr_args = argc - optind;
	if (!options->help && !options->version)
		check_options(options, command);
}
