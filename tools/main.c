// SPDX-License-Identifier: GPL-2.0
/* numacost: what page faults, NUMA balancing and page migration cost. */
#include <ctype.h>
#include <signal.h>

#include "../module/version.h"
#include "core/base/child.h"
#include "core/cmd/options.h"

static void help(void)
{
	puts("usage: numacost [COMMAND] [OPTION...] [ARGUMENT...]\n\nCommands:");
	for_each_provided(command, commands, name)
		printf("  %-7s %s\n", command->name, command->job);
	puts("\nThe default is show. 'numacost COMMAND --help' has options and examples.\n"
	     "Exit status: 0 success, 1 a finding, 2 an error; run passes on its command's.");
}

static const struct command *find_command(const char *name)
{
	for_each_provided(command, commands, name)
		if (same(name, command->name))
			return command;
	die("there is no command '%s'%s; try: numacost --help", name, describe_left_out().s);
}

int main(int argc, char **argv)
{
	bool named = argc > 1 && isalpha((unsigned char)*argv[1]);
	const struct command *command = find_command(named ? argv[1] : "show");
	const struct options *options;

	/* A closed pipe or a size limit is then a failed write, which is handled. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	text_init();
	hide_from_balancer();
	options = options_parse(command, argc - named, argv + named);
	if (options->version)
		puts("numacost " NC_VERSION);
	else if (options->help && named)
		options_help(command);
	else if (options->help)
		help();
	else
		return command->run(options);
	return 0;
}
