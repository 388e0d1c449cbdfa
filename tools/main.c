// SPDX-License-Identifier: GPL-2.0
/* numacost: what page faults, NUMA balancing and page migration cost. */
#include <ctype.h>
#include <signal.h>

#include "../module/version.h"
#include "core/base/child.h"
#include "core/cmd/options.h"

static const struct command commands[] = {
	{ "show", SHOW, cmd_show, 0, 2, " [INTERVAL [COUNT]]",
	  "report since the module was loaded, or per interval",
	  "  numacost show                  everything since the module was loaded\n"
	  "  numacost show --json 10 6      a minute, in steps of ten seconds\n"
	  "  numacost show --prometheus -o numacost.prom\n" },
	{ "run", RUN, cmd_run, 1, -1, " -- COMMAND...",
	  "report on the machine while a command runs",
	  "  numacost run -- perf bench numa mem -p 2 -t 1 -P 32 -s 4 -zZ0q\n"
	  "  numacost run --probes all -- sleep 10      with phases and fates\n"
	  "  numacost run --placement --nodes nodes.json -- sleep 10\n" },
	{ "top", TOP, cmd_top, 0, 2, " [INTERVAL [COUNT]]",
	  "watch who pays, live",
	  "  numacost top --by cgroup\n"
	  "  numacost top -b --sort moved 1 5\n" },
	{ "record", RECORD, cmd_record, 0, 2, " [INTERVAL [COUNT]]",
	  "save a time series until interrupted",
	  "  numacost record -o before.rec 1 60         a minute, a sample a second\n"
	  "  numacost record --small -o day.rec         compressed, to leave running\n"
	  "  numacost record --input day.rec | grep '^slow '      that one as text\n" },
	{ "report", REPORT, cmd_report, 1, 1, " FILE",
	  "report on a recording, on any machine",
	  "  numacost report before.rec\n"
	  "  numacost report --html -o before.html before.rec\n"
	  "  numacost report --from 14:05 --to 14:20 day.rec\n" },
	{ "diff", DIFF, cmd_diff, 2, 2, " OLD NEW",
	  "compare two recordings",
	  "  numacost diff before.rec after.rec\n" },
	{ "ab", AB, cmd_ab, 1, -1, " -- COMMAND...",
	  "run a controlled experiment on a kernel setting",
	  "  numacost ab --vary numa_balancing=0,1 -- perf bench numa mem -a\n"
	  "  numacost ab --vary thp=always,madvise --param size=32M,64M -- \\\n"
	  "      stress-ng --malloc 1 --malloc-bytes {size} -t 60 --metrics\n"
	  "  numacost ab --vary thp=always,madvise --prepare 'systemctl restart redis' -- \\\n"
	  "      redis-benchmark -q -t set\n" },
	{ "check", CHECK, cmd_check, 0, 0, "",
	  "see whether a machine or a kernel config is set up as intended",
	  "  numacost check\n"
	  "  numacost check --config new.config --against old.config\n"
	  "  numacost check --config defconfig --config numa.config\n"
	  "  numacost check --config annotations --arch arm64\n" },
	{ "nodes", NODES, cmd_nodes, 0, 0, "",
	  "measure latency and bandwidth between nodes",
	  "  numacost nodes\n"
	  "  numacost nodes --json -o nodes.json        for a later report's --nodes\n" },
};

static void help(void)
{
	puts("usage: numacost [COMMAND] [OPTION...] [ARGUMENT...]\n\nCommands:");
	for_each_in(command, commands)
		printf("  %-7s %s\n", command->name, command->job);
	puts("\nThe default is show. 'numacost COMMAND --help' has options and examples.\n"
	     "Exit status: 0 success, 1 a finding, 2 an error; run passes on its command's.");
}

static const struct command *find_command(const char *name)
{
	for_each_in(command, commands)
		if (same(name, command->name))
			return command;
	die("there is no command '%s'; try: numacost --help", name);
}

int main(int argc, char **argv)
{
	bool named = argc > 1 && isalpha((unsigned char)*argv[1]);
	const struct command *command = find_command(named ? argv[1] : "show");
	struct options options;

	/* A closed pipe or a size limit is then a failed write, which is handled. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	text_init();
	hide_from_balancer();
	options_parse(&options, command, argc - named, argv + named);
	if (options.version)
		puts("numacost " NC_VERSION);
	else if (options.help && named)
		options_help(command);
	else if (options.help)
		help();
	else
		return command->run(&options);
	return 0;
}
