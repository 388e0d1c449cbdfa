// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the addresses of the built-in functions that entry hooks name. ftrace takes names too,
 * but for each one it looks up the name of every function. This does so once for all of them.
 */
#include <linux/cpumask.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/reboot.h>

#include "hooks/attach.h"
#include "hooks/source.h"

#define NC_MAX_NAMES 128

static struct nc_name {
	struct nc_hook *hook;
	const char *text;
	size_t len;
} nc_names[NC_MAX_NAMES];
static unsigned int nc_nr_names;

/* Before any hook attaches. */
void nc_hook_declare(struct nc_hook *hook)
{
	const char *list = hook->symbol;
	size_t len;

	if (hook->type != NC_ENTRY && hook->type != NC_FAULT_EVENTS)
		return;
	for (; (len = strcspn(list, " ")); list = skip_spaces(list + len))
		if (!WARN_ON_ONCE(nc_nr_names == NC_MAX_NAMES))
			nc_names[nc_nr_names++] = (struct nc_name) { hook, list, len };
}

/* Moves @address back to the start of its symbol, and returns that one's size; 0 if it has none. */
static unsigned long nc_visit_symbol(unsigned long *address)
{
	const struct nc_name *name;
	char symbol[KSYM_SYMBOL_LEN];
	unsigned long offset, size;
	size_t len;

	cond_resched();
	sprint_symbol(symbol, *address);
	len = strcspn(symbol, "+");
	if (sscanf(symbol + len, "+%lx/%lx", &offset, &size) != 2)
		return 0;
	*address -= offset;
	for (name = nc_names; name < nc_names + nc_nr_names; name++)
		if (name->len == len && !memcmp(name->text, symbol, len) &&
		    !WARN_ON_ONCE(name->hook->nr_functions == NC_MAX_FUNCTIONS))
			name->hook->functions[name->hook->nr_functions++] = *address;
	return size;
}

/*
 * The bounds of the kernel's code are not exported, so this goes both ways from one function,
 * until the names end. With CONFIG_KALLSYMS_ALL they go on into the data, and it stops at one
 * of the first constants.
 */
void nc_find_functions(void)
{
	unsigned long size, address = (unsigned long)kernel_halt - 1;

	while (nc_visit_symbol(&address))
		address--;
	address = (unsigned long)kernel_halt;
	while (address != (unsigned long)cpu_all_bits && (size = nc_visit_symbol(&address)))
		address += size;
}
