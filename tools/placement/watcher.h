/* SPDX-License-Identifier: GPL-2.0 */
/* --placement: looks at where the largest processes' memory lies, and follows their threads. */
#ifndef NC_COLLECT_WATCHER_H
#define NC_COLLECT_WATCHER_H

#include "core/model/report.h"
#include "placement/tables.h"
#include "placement/tasks.h"

#define MAX_WATCHED 64

struct watched {
	struct task task;
	u64 bytes;		/* at the last look */
	bool ended;
	struct tasks threads;	/* as last followed */
	struct watched_row row;
	struct snapshot rows;	/* its placement and residence */
};

/* Set the first, and zero the rest. While that is NULL, each call does nothing. */
struct watcher {
	const struct selection *selection;
	struct snapshot machine;
	struct watched items[MAX_WATCHED];
	size_t count;
	struct looks_row looks;
	u64 started;		/* the reader's own start, as in struct task */
	u64 followed_ns, rested_ns;
};

void watcher_look(struct watcher *watcher);
bool watcher_glance(struct watcher *watcher);
bool watcher_got_in_the_way(const struct watcher *watcher, const struct snapshot *window);
void watcher_follow(struct watcher *watcher);
void watcher_attach(const struct watcher *watcher, struct snapshot *window);
void watcher_free(struct watcher *watcher);

#endif
