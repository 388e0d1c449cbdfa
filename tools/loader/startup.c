// SPDX-License-Identifier: GPL-2.0
/* Tells of a slow start. That takes a thread, as the reader spends the time in system calls. */
#include <pthread.h>
#include <semaphore.h>

#include "core/base/text.h"
#include "loader/loader.h"

static const char *_Atomic current_step;
static u64 start_ns;
static pthread_t watcher;
static bool watched;
static sem_t ended;

static void *watch(void *unused)
{
	struct timespec deadline;

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec++;
	while (sem_timedwait(&ended, &deadline)) {
		if (errno != EINTR) {
			warn("not measuring yet: %s", current_step);
			break;
		}
	}
	return NULL;
}

/* The first step starts the clock. Signals must be deferred, so that the thread takes none. */
void startup_step(const char *step)
{
	current_step = step;
	if (start_ns)
		return;
	start_ns = now_ns();
	sem_init(&ended, 0, 0);
	watched = !pthread_create(&watcher, NULL, watch, NULL);
}

/* Does nothing unless a start is under way. */
void startup_end(bool measuring)
{
	if (!start_ns)
		return;
	sem_post(&ended);
	if (watched)
		pthread_join(watcher, NULL);
	if (measuring && now_ns() - start_ns >= NS_PER_S)
		warn("measuring began after %s", text_ns(now_ns() - start_ns).s);
	start_ns = 0;
}
