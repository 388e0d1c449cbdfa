// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the function in which the current thread is going to sleep. To name an address takes
 * thousands of instructions, so each is named once, and is then known by its place in a table.
 */
#include <linux/hash.h>

#include "causes/probes.h"
#include "compat/waits.h"
#include "core/tables.h"

#define NC_FRAME_BITS 9
#define NC_MAX_TRIES 16
/* The probe, the scheduler and a lock have about ten frames between them. */
#define NC_MAX_DEPTH 16

/* Parts of the names of functions that only wait: the scheduler's, and those of locks. */
#define NC_WAITERS \
	"schedule msleep usleep_range rwsem_ rwbase_ down_read down_write __down mutex_lock " \
	"rt_mutex rtlock_ rt_spin_lock bit_wait wait_on_bit wait_for_com folio_wait_ __folio_lock " \
	"wait_on_page __lock_page __wait_on_buffer __lock_buffer"

static struct nc_frame {
	unsigned long address;	/* set first, by the CPU that names it */
	bool named;		/* set last */
	bool waits;
	char name[NC_NAME_LEN];
} *nc_frames __read_mostly;

/* Place 0 stays empty, and stands for a function that is not known. */
int nc_frames_init(void)
{
	nc_frames = nc_table_alloc(&nc_tables, BIT(NC_FRAME_BITS), sizeof(*nc_frames));
	return nc_frames ? 0 : -ENOMEM;
}

/*
 * NULL if the table is full. Threads often go to sleep together, and so find another CPU naming the
 * frame. That one has interrupts off and takes no lock, so to wait is no slower than to name it.
 */
static const struct nc_frame *nc_frame_at(unsigned long address)
{
	unsigned int i, home = hash_long(address, NC_FRAME_BITS);

	for (i = 0; i < NC_MAX_TRIES; i++) {
		struct nc_frame *frame = &nc_frames[(home + i) % BIT(NC_FRAME_BITS) ?: 1];

		if (!READ_ONCE(frame->address) && !cmpxchg(&frame->address, 0, address)) {
			nc_name_function(frame->name, address);
			frame->waits = nc_name_has(frame->name, NC_WAITERS);
			/* Pairs with the acquire below. */
			smp_store_release(&frame->named, true);
		}
		if (READ_ONCE(frame->address) != address)
			continue;
		/* Pairs with the release above. */
		while (!smp_load_acquire(&frame->named))
			cpu_relax();
		return frame;
	}
	return NULL;
}

/* In the scheduler. It is the first caller of a function that waits that is none itself. */
u16 nc_find_sleep_site(void)
{
	unsigned long stack[NC_MAX_DEPTH];
	unsigned int i, depth = stack_trace_save(stack, NC_MAX_DEPTH, 1);
	bool waiting = false;

	for (i = 0; i < depth; i++) {
		const struct nc_frame *frame = nc_frame_at(stack[i]);

		if (!frame)
			break;
		if (waiting && !frame->waits)
			return frame - nc_frames;
		waiting = frame->waits;
	}
	return 0;
}

/* The name lasts as long as the module, and is empty if the function is not known. */
void nc_name_sleep(u16 site, const char **name)
{
	*name = nc_frames[site].name;
}
