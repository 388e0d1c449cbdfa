// SPDX-License-Identifier: GPL-2.0
/* Finds the command, parses its flags, and prints the help. */
#include <getopt.h>

#include "../module/version.h"
#include "core/base/child.h"
#include "core/cmd/options.h"
#include "core/render/json.h"

#define MAX_FLAGS 64
/* getopt's value for a flag without a letter is this plus its index. */
#define LONG_ONLY 256
#define DECIMAL "0123456789."

static struct options options = { .count = FOREVER };

const struct flag core_flags[] = {
	{ "output", 'o', TEXT, &options.output, NULL, "FILE", "write to FILE" },
	{ "json", 0, FORMAT, &options.json, NULL, NULL, "write JSON", .render = render_json },
	{ "brief", 0, FLAG, &options.brief, NULL, NULL, "fit one screen, as on a terminal" },
	{ "full", 0, FLAG, &options.full, NULL, NULL,
	  "write every section, as to a pipe or a file" },
	{ "probes", 0, TEXT, &options.probes, NULL, "LIST",
	  "hold these groups on; all adds phases and fates" },
	{ "sort", 0, TEXT, &options.sort, NULL, "KEY",
	  "stall (default), hints, moved, scan, wait, faults, pid" },
	{ "batch", 'b', FLAG, &options.batch, NULL, NULL, "print plain text, for a log" },
	{}
};

static const struct flag common_flags[] = {
	{ "help", 'h', FLAG, &options.help, NULL, NULL, "show this help" },
	{ "version", 'V', FLAG, &options.version, NULL, NULL, "show the version" },
};

/* Those that the command takes. */
static const struct flag *taken[MAX_FLAGS];
static size_t nr_taken;

static void find_flags(const struct command *command)
{
	for_each_provided(flag, flags, name)
		if (list_has(command->flags, flag->name) || list_has(flag->commands, command->name))
			taken[nr_taken++] = flag;
	for_each_in(flag, common_flags)
		taken[nr_taken++] = flag;
}

static void list_commands(void)
{
	puts("usage: numacost [COMMAND] [OPTION...] [ARGUMENT...]\n\nCommands:");
	for_each_provided(command, commands, name)
		printf("  %-7s %s\n", command->name, command->job);
	puts("\nThe default is show. 'numacost COMMAND --help' has options and examples.\n"
	     "Exit status: 0 success, 1 a finding, 2 an error; or that of a COMMAND.");
}

static void print_help(const struct command *command)
{
	printf("usage: numacost %s [OPTION...]%s\n\nTo %s.\n\nOptions:\n", command->name,
	       command->usage, command->job);
	for (size_t i = 0; i < nr_taken; i++) {
		const struct flag *flag = taken[i];

		printf("  %s --%-16s %s\n", flag->letter ? phrase("-%c,", flag->letter).s : "   ",
		       phrase("%s %s", flag->name, flag->value ?: "").s, flag->help);
	}
	printf("\nExamples:\n%s", command->examples);
	for_each_provided(flag, flags, name)
		if (flag->example && starts(flag->example, command->name))
			printf("  numacost %s\n", flag->example);
}

/* For the message about a command or flag that is unknown. */
static struct phrase describe_left_out(void)
{
	if (!*subjects_left_out)
		return (struct phrase) {};
	return phrase(" in this reader, which was built without: %s", subjects_left_out);
}

static const struct command *find_command(const char *name)
{
	for_each_provided(command, commands, name)
		if (same(name, command->name))
			return command;
	die("there is no command '%s'%s; try: numacost --help", name, describe_left_out().s);
}

static void set_flag(const struct flag *flag, const char *value)
{
	void *to = flag->to;
	struct values *values = to;

	append(&options.given, ",", "%s", flag->name);
	switch (flag->kind) {
	case FORMAT:
		if (options.format && options.format != flag)
			die("choose one output format");
		options.format = flag;
		*(bool *)to = true;
		break;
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

/* The arguments INTERVAL [COUNT]. */
static void parse_interval(void)
{
	char *const *args = options.args, *end;
	double seconds = strtod(args[0], &end);

	if (*end || !(seconds >= 0.01 && seconds <= 1e6))
		die("INTERVAL is a number of seconds from 0.01 to 1000000, not '%s'", args[0]);
	options.interval_ns = (u64)(seconds * NS_PER_S);
	if (args[1] && (!parse_u64(args[1], &options.count) || !options.count))
		die("COUNT is a whole number from 1 up, not '%s'", args[1]);
}

/* Either may be NULL. A terminal or a pipe can be both read and written. */
void spare_input(const char *output, const char *input)
{
	struct stat in, out;

	if (input && output && !same(output, "-") && !stat(output, &out) &&
	    (S_ISREG(out.st_mode) || S_ISDIR(out.st_mode)) &&
	    !(same(input, "-") ? fstat(STDIN_FILENO, &in) : stat(input, &in)) &&
	    in.st_dev == out.st_dev && in.st_ino == out.st_ino)
		die("-o would overwrite %s, which is also an input; give it another name", output);
}

static void spare_inputs(const struct command *command)
{
	for_each_provided(flag, flags, name) {
		const struct values *values = flag->to;

		if (flag->input && flag->kind == TEXT)
			spare_input(options.output, *(const char **)flag->to);
		else if (flag->input)
			for_each(path, values->items, values->count)
				spare_input(options.output, *path);
	}
	if (command->arguments <= TWO_FILES)
		for_each(path, options.args, options.nr_args)
			spare_input(options.output, *path);
	if (command->arguments == COMMAND_LINE || options.program)
		spare_input(options.output, "-");
}

static bool arguments_fit(enum arguments arguments, int count)
{
	if (arguments == COMMAND_LINE)
		return count > 0;
	if (options.program)
		return count <= 1 && *options.program;
	return arguments >= INTERVAL_AND_COUNT ? count <= 2 : count == (int)arguments;
}

static void check_options(const struct command *command)
{
	if (!arguments_fit(command->arguments, options.nr_args))
		die("usage: numacost %s [OPTION...]%s", command->name, command->usage);
	if (options.brief && (options.full || options.format))
		die("--brief is a form of the text report, and goes with no other");
	options.selection.sort = options.sort ? sort_key_named(options.sort) : NULL;
	if (options.sort && !options.selection.sort)
		die("--sort takes stall, hints, moved, scan, wait, faults or pid, not '%s'", options.sort);
	if (options.nr_args && command->arguments >= INTERVAL_AND_COUNT)
		parse_interval();
	options.selection.recorded = command->arguments == ONE_FILE;
	spare_inputs(command);
	call_subjects(take_options, &options);
}

/* Returns the number of arguments before the program. A number after "--" is the interval. */
static int split_off_program(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (!same(argv[i], "--") || (argv[i + 1] && !argv[i + 1][strspn(argv[i + 1], DECIMAL)]))
			continue;
		options.program = argv + i + 1;
		argv[i] = NULL;
		return i;
	}
	return argc;
}

static void parse_flags(const struct command *command, int argc, char **argv)
{
	struct option longs[MAX_FLAGS + 1] = {};
	/* The flags of a command to be run are not ours. */
	char *letters __free = aprintf(command->arguments == COMMAND_LINE ? "+:" : ":");
	size_t i;
	int code;

	if (command->arguments == INTERVAL_AND_PROGRAM)
		argc = split_off_program(argc, argv);
	find_flags(command);
	for (i = 0; i < nr_taken; i++) {
		const struct flag *flag = taken[i];
		bool has_value = flag->kind > FORMAT;

		longs[i] = (struct option) {
			flag->name, has_value, NULL, flag->letter ?: LONG_ONLY + (int)i,
		};
		if (flag->letter)
			append(&letters, "", "%c%s", flag->letter, has_value ? ":" : "");
	}
	while ((code = getopt_long(argc, argv, letters, longs, NULL)) != -1) {
		if (code == ':')
			die("%s needs a value", argv[optind - 1]);
		for (i = 0; i < nr_taken && longs[i].val != code;)
			i++;
		if (i == nr_taken)
			die("%s has no option %s%s; try: numacost %s --help", command->name,
			    optopt && optopt < LONG_ONLY ? phrase("-%c", optopt).s :
			    argv[optind - 1], describe_left_out().s, command->name);
		set_flag(taken[i], optarg);
	}
	options.command = command;
	options.args = argv + optind;
	options.nr_args = argc - optind;
}

/* Returns the exit status. Call it once: the flags fill static variables. */
int run_command_line(int argc, char **argv)
{
	bool named = argc > 1 && isalpha((unsigned char)*argv[1]);
	const struct command *command = find_command(named ? argv[1] : "show");

	parse_flags(command, argc - named, argv + named);
	if (!options.help && !options.version) {
		check_options(command);
		return command->run(&options);
	}
	if (options.version)
		puts("numacost " NC_VERSION);
	else if (named)
		print_help(command);
	else
		list_commands();
	return 0;
}
