/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The frames of a small recording: numbers and words, compressed and checked.
 * docs/reference.md gives the format.
 */
#ifndef NC_COLLECT_FRAMES_H
#define NC_COLLECT_FRAMES_H

#include "core/collect/lines.h"

struct bytes {
	unsigned char *data;
	size_t size, room;
};

/*
 * A number is a symbol, for its sign, its length and its two top bits, and then its other
 * bits. Those are noise, so only the symbols are deflated. One of these serves a whole file.
 */
struct frame {
	struct bytes symbols, deflated, noise;
	size_t symbols_done;	/* deflated, or read */
	size_t noise_done;	/* in bits */
	bool bad;		/* more was read than it has */
	unsigned long crc;	/* of the file so far */
	z_stream zlib;
};

void frame_init_writer(struct frame *frame);
void frame_put(struct frame *frame, s64 number);
void frame_put_word(struct frame *frame, const char *word);
void frame_part(struct frame *frame);
bool frame_write(struct frame *frame, FILE *out);
void frame_free_writer(struct frame *frame);

void frame_init_reader(struct frame *frame);
bool frame_read(struct frame *frame, struct lines *lines);
void frame_get_many(struct frame *frame, u64 *numbers, size_t count);
u64 frame_get(struct frame *frame, u64 max);
const char *frame_get_word(struct frame *frame);
bool frame_is_used_up(const struct frame *frame);
void frame_free_reader(struct frame *frame);

#endif
