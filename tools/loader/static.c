// SPDX-License-Identifier: GPL-2.0
/* For a machine without packages: the module is the file numacost.ko beside this program. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "loader/loader.h"

const char *const loader_remedy = "copy numacost.ko beside this program, or load it with modprobe";

struct error *loader_open(void)
{
	return NULL;
}

struct error *loader_find(char **path)
{
	char *beside __free = NULL;
	struct stat own, module;
	char self[PATH_MAX];

	if (!realpath("/proc/self/exe", self) || stat(self, &own))
		return NULL;
	beside = aprintf("%s/numacost.ko", dirname(self));
	if (lstat(beside, &module))
		return NULL;
	/* In a folder such as /tmp, anyone could have put it there. */
	if (module.st_uid && module.st_uid != own.st_uid)
		return error_new("%s belongs to another user than this program does", beside);
	*path = must(strdup(beside));
	return NULL;
}

int loader_insert(const char *path, const char *options)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	int err = fd < 0 || syscall(SYS_finit_module, fd, options, 0) ? errno : 0;

	if (fd >= 0)
		close(fd);
	return err;
}

void loader_remove(void)
{
	syscall(SYS_delete_module, "numacost", O_NONBLOCK);
}
