/* SPDX-License-Identifier: GPL-2.0 */
/* One line of a kernel config, or of Ubuntu's annotations. */
#ifndef NC_COLLECT_KCONFIG_LINE_H
#define NC_COLLECT_KCONFIG_LINE_H

#include "core/collect/lines.h"
#include "check/kconfig.h"

/* Which column of annotations is wanted, and what they have said of their columns. */
struct column {
	const struct arch *arch;	/* NULL if the user has not said */
	const char *flavour;		/* likewise */
	char flavours[512];		/* from the header */
	bool asked, found_arch, found_flavour;
};

struct statement {
	enum { LINE_COMMENT, LINE_SETTING, LINE_FOREIGN, LINE_BAD } kind;
	char name[64];
	enum option_id option;		/* OPTION_NONE if it is none of ours */
	enum setting setting;		/* may be UNSTATED for those */
};

struct column column_named(const char *name);
struct statement kconfig_line(struct lines *lines, const char *line, struct column *column);
bool kconfig_column_exists(struct lines *lines, const struct column *column);

#endif
