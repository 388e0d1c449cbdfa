# SPDX-License-Identifier: GPL-2.0
findings_needs := cgroups movers

# For the list of subjects: the rules of every folder that has a findings.c.
findings_list = echo '\#include "findings/findings.h"'; \
	printf 'extern const struct rule %s_rules[];\n' $(call having,findings.c); \
	echo 'const struct rule *const rule_tables[] = {'; \
	printf '%s_rules,\n' $(call having,findings.c); \
	echo 'NULL };';
