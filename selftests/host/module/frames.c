// SPDX-License-Identifier: GPL-2.0
/* Threads that go to sleep at one place, which the module has not seen yet, all get its name. */
#include <pthread.h>
#include <semaphore.h>

#include "causes/frames.c"
#include "test.h"

/* An address is that of its function's name. */
static const char * const sleeper[] = { "__schedule", "schedule", "handle_userfault" };

/* The rival sleeps while this function is being named. */
static const char *contested;
static pthread_t rival;
static sem_t rival_has_looked;

static void *sleep_too(void *unused)
{
	long site = nc_find_sleep_site();

	sem_post(&rival_has_looked);
	return (void *)site;
}

void cpu_relax(void)
{
	sem_post(&rival_has_looked);
	sched_yield();
}

unsigned int stack_trace_save(unsigned long *store, unsigned int size, unsigned int skip)
{
	memcpy(store, sleeper, sizeof(sleeper));
	return ARRAY_SIZE(sleeper);
}

void nc_name_function(char *name, unsigned long address)
{
	if (address == (unsigned long)contested) {
		contested = NULL;
		sem_init(&rival_has_looked, 0, 0);
		pthread_create(&rival, NULL, sleep_too, NULL);
		sem_wait(&rival_has_looked);
	}
	snprintf(name, NC_NAME_LEN, "%s", (const char *)address);
}

bool nc_name_has(const char *function, const char *names)
{
	return strstr(function, "schedule");
}

TEST(a_sleep_has_its_site_while_another_cpu_names_a_frame)
{
	for (int i = 0; i < ARRAY_SIZE(sleeper); i++) {
		const char *name;
		void *site;

		ASSERT_EQ(0, nc_frames_init());
		contested = sleeper[i];
		nc_name_sleep(nc_find_sleep_site(), &name);
		EXPECT_STREQ("handle_userfault", name);
		pthread_join(rival, &site);
		nc_name_sleep((long)site, &name);
		EXPECT_STREQ("handle_userfault", name) TH_LOG("while naming %s", sleeper[i]);
		free(nc_frames);
	}
}

TEST_HARNESS_MAIN
