// SPDX-License-Identifier: GPL-2.0
/* numacost: what page faults, NUMA balancing and page migration cost. */
#include "core/base/child.h"
#include "core/cmd/options.h"

int main(int argc, char **argv)
{
	/* A closed pipe or a size limit is then a failed write, which is handled. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	text_init();
	hide_from_balancer();
	return run_command_line(argc, argv);
}
