// SPDX-License-Identifier: GPL-2.0
/* A guest's side of the plugin that counts stores. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "machine.h"
#include "stores.h"

static struct stores_file file;

/* The plugin changes the disk behind the page cache's back. */
static int open_disk(void)
{
	int fd = open(STORES_DISK, O_RDWR | O_DIRECT);

	if (fd < 0)
		give_up("this machine counts no stores; try: selftests/vm/run --stores");
	return fd;
}

void watch_stores(const char *module)
{
	const char *line = strstr(slurp("/proc/modules"), text("%s ", module));
	int fd = open_disk();

	if (!line || sscanf(line, "%*s %lu %*s %*s %*s %lx", &file.code.size, &file.code.start) != 2)
		give_up("%s is not loaded", module);
	if (write(fd, &file.code, sizeof(file.code)) != sizeof(file.code))
		fatal(STORES_DISK);
	close(fd);
}

struct stores_counts count_stores(void)
{
	int fd = open_disk();

	if (read(fd, &file, sizeof(file)) != sizeof(file))
		fatal(STORES_DISK);
	close(fd);
	return file.counts;
}
