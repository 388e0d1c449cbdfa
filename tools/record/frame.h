/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A frame holds one sample of a small recording: a series of numbers and strings, compressed
 * and under a checksum. docs/reference.md gives the format.
 */
#ifndef NC_RECORD_FRAME_H
#define NC_RECORD_FRAME_H

#include "lines/lines.h"

struct bytes {
	unsigned char *data;
	size_t size, capacity;
};

/*
 * A number is stored in two parts. Its symbol is a byte that gives its sign, its length and its
 * two top bits, and is deflated. Its lower bits would not compress, so they are stored raw.
 * One struct frame serves all the frames of a file in turn.
 */
struct frame {
	struct bytes symbols, deflated, raw;
	size_t symbols_done;	/* how many have been deflated, or read */
	size_t raw_bits_done;	/* how many have been written, or read */
	bool writing;
	bool bad;		/* the reader asked for something that the frame does not have */
	unsigned long crc;	/* of the file so far */
	z_stream zlib;
};

void frame_init(struct frame *frame, bool writing);
void frame_free(struct frame *frame);

void frame_put(struct frame *frame, s64 number);
void frame_put_string(struct frame *frame, const char *string);
void frame_end_block(struct frame *frame);
bool frame_write(struct frame *frame, FILE *out);

bool frame_read(struct frame *frame, struct lines *lines);
void frame_get_many(struct frame *frame, u64 *numbers, size_t count);
u64 frame_get(struct frame *frame, u64 max);
const char *frame_get_string(struct frame *frame);
bool frame_at_end(const struct frame *frame);

#endif
