// SPDX-License-Identifier: GPL-2.0
/* Writes and reads frames, and tells a file that is cut off from one that is damaged. */
#include <endian.h>
#include <stdint.h>

#include "record/frames.h"

/* Of each part. The module's largest tables fill a tenth of that. */
#define MAX_PART (64 << 20)
/* Fewer symbols do not pay for a Huffman table of their own. */
#define MIN_BLOCK 512
/* Noise is moved eight bytes at a time, and a number's may lie in nine. */
#define SLACK 16

struct head {
	uint32_t symbols, deflated, noise, crc;
};

/* The last byte is never 0, so a frame that a crash has zeroed in part is known by it. */
struct tail {
	uint32_t crc;
	char end;
} __attribute__((__packed__));

/* Of each symbol. Working it out for each number takes a branch that cannot be predicted. */
static struct meaning {
	u64 base, mask, length;
} meanings[256];

static unsigned char *reserve(struct bytes *bytes, size_t size)
{
	if (size + SLACK > bytes->room) {
		size_t room = 2 * (size + SLACK);

		bytes->data = must(realloc(bytes->data, room));
		memset(bytes->data + bytes->room, 0, room - bytes->room);
		bytes->room = room;
	}
	return bytes->data;
}

static uint32_t check(struct frame *frame, const void *data, size_t size)
{
	if (size)
		frame->crc = crc32(frame->crc, data, size);
	return htole32(frame->crc);
}

static struct tail tail_of(struct frame *frame)
{
	check(frame, frame->deflated.data, frame->deflated.size);
	return (struct tail) { check(frame, frame->noise.data, frame->noise.size), '\n' };
}

static u64 load(const unsigned char *at)
{
	u64 word;

	memcpy(&word, at, sizeof(word));
	return le64toh(word);
}

static void free_parts(struct frame *frame)
{
	free(frame->symbols.data);
	free(frame->deflated.data);
	free(frame->noise.data);
}

void frame_init_writer(struct frame *frame)
{
	*frame = (struct frame) {};
	must(deflateInit2(&frame->zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8,
			  Z_FILTERED) ? NULL : frame);
}

static void put_noise(struct frame *frame, u64 bits, unsigned int count)
{
	size_t index = frame->noise_done / 8, used = frame->noise_done % 8;
	unsigned char *at = reserve(&frame->noise, index) + index;
	u64 low = htole64((*at & ((1 << used) - 1)) | bits << used);

	memcpy(at, &low, sizeof(low));
	at[sizeof(low)] = bits >> 1 >> (63 - used);
	frame->noise_done += count;
}

void frame_put(struct frame *frame, s64 number)
{
	u64 size = number < 0 ? ~number : number;
	unsigned int class = size;

	if (size >= 8) {
		unsigned int count = 62 - __builtin_clzll(size);

		class = 2 * count + 2 + (size >> count);
		put_noise(frame, size & ((1ULL << count) - 1), count);
	}
	reserve(&frame->symbols, frame->symbols.size);
	frame->symbols.data[frame->symbols.size++] = class << 1 | (number < 0);
}

void frame_put_word(struct frame *frame, const char *word)
{
	struct bytes *symbols = &frame->symbols;
	size_t size = strlen(word) + 1;

	memcpy(reserve(symbols, symbols->size + size) + symbols->size, word, size);
	symbols->size += size;
}

static void deflate_symbols(struct frame *frame, int flush)
{
	struct bytes *deflated = &frame->deflated;
	z_stream *zlib = &frame->zlib;

	zlib->next_in = frame->symbols.data + frame->symbols_done;
	zlib->avail_in = frame->symbols.size - frame->symbols_done;
	frame->symbols_done = frame->symbols.size;
	do {
		zlib->next_out = reserve(deflated, deflated->size + BUFSIZ) + deflated->size;
		zlib->avail_out = BUFSIZ;
		deflate(zlib, flush);
		deflated->size += BUFSIZ - zlib->avail_out;
	} while (!zlib->avail_out);
}

/* Says that the symbols to come are unlike those before. */
void frame_part(struct frame *frame)
{
	if (frame->symbols.size - frame->symbols_done >= MIN_BLOCK)
		deflate_symbols(frame, Z_BLOCK);
}

/* Writes what was put, even if nothing was, and starts the next. False if it is too large. */
bool frame_write(struct frame *frame, FILE *out)
{
	struct head head;
	struct tail tail;

	if (frame->symbols.size)
		deflate_symbols(frame, Z_SYNC_FLUSH);
	frame->noise.size = (frame->noise_done + 7) / 8;
	if (MAX(MAX(frame->symbols.size, frame->deflated.size), frame->noise.size) > MAX_PART)
		return false;
	head = (struct head) {
		htole32(frame->symbols.size), htole32(frame->deflated.size),
		htole32(frame->noise.size),
	};
	head.crc = check(frame, &head, offsetof(struct head, crc));
	tail = tail_of(frame);
	fwrite(&head, sizeof(head), 1, out);
	fwrite(reserve(&frame->deflated, 0), 1, frame->deflated.size, out);
	fwrite(reserve(&frame->noise, 0), 1, frame->noise.size, out);
	fwrite(&tail, sizeof(tail), 1, out);
	frame->symbols.size = 0;
	frame->deflated.size = 0;
	frame->symbols_done = 0;
	frame->noise_done = 0;
	return true;
}

void frame_free_writer(struct frame *frame)
{
	deflateEnd(&frame->zlib);
	free_parts(frame);
}

void frame_init_reader(struct frame *frame)
{
	for (u64 symbol = 0; symbol < ARRAY_SIZE(meanings); symbol++) {
		u64 class = symbol / 2, length = class < 8 ? 0 : class / 2 - 2;
		u64 least = (class < 8 ? class : 2 + class % 2) << length;

		meanings[symbol] = (struct meaning) {
			symbol % 2 ? ~least : least, (1ULL << length) - 1, length,
		};
	}
	*frame = (struct frame) {};
	must(inflateInit2(&frame->zlib, -MAX_WBITS) ? NULL : frame);
}

static bool damaged(struct lines *lines)
{
	lines->end = LINES_FAILED;
	return lines_fail(lines, "this sample is damaged; numacost record --input FILE -o NEW saves any before it");
}

/* After a failed check of what ended in @last. A crash leaves zeroes, up to the file's end. */
static bool cut_or_damaged(struct lines *lines, char last)
{
	return (last || !lines_only_zeroes(lines)) && damaged(lines);
}

static bool read_part(struct lines *lines, struct bytes *part, size_t size)
{
	part->size = size;
	return lines_read(lines, reserve(part, size), size);
}

static bool inflate_symbols(struct frame *frame, size_t size)
{
	z_stream *zlib = &frame->zlib;

	zlib->next_in = frame->deflated.data;
	zlib->avail_in = frame->deflated.size;
	zlib->next_out = reserve(&frame->symbols, size);
	/* With a byte to spare, it also takes the empty block at the end. */
	zlib->avail_out = size + 1;
	frame->symbols.size = size;
	frame->symbols_done = 0;
	frame->noise_done = 0;
	return (!size || inflate(zlib, Z_SYNC_FLUSH) == Z_OK) && !zlib->avail_in &&
	       zlib->avail_out == 1;
}

/* If there is no whole frame, lines->end says why. */
bool frame_read(struct frame *frame, struct lines *lines)
{
	struct tail tail, expected;
	struct head head;

	if (!lines_read(lines, &head, sizeof(head)))
		return false;
	if (head.crc != check(frame, &head, offsetof(struct head, crc)))
		return cut_or_damaged(lines, le32toh(head.crc) >> 24);
	if (MAX(MAX(le32toh(head.symbols), le32toh(head.deflated)), le32toh(head.noise)) > MAX_PART)
		return damaged(lines);
	if (!read_part(lines, &frame->deflated, le32toh(head.deflated)) ||
	    !read_part(lines, &frame->noise, le32toh(head.noise)) ||
	    !lines_read(lines, &tail, sizeof(tail)))
		return false;
	expected = tail_of(frame);
	if (tail.crc != expected.crc || tail.end != expected.end)
		return cut_or_damaged(lines, tail.end);
	return inflate_symbols(frame, le32toh(head.symbols)) || damaged(lines);
}

/* These three give zeroes, and make the frame bad, if it does not have what is asked for. */
void frame_get_many(struct frame *frame, u64 *numbers, size_t count)
{
	const unsigned char *symbols = frame->symbols.data + frame->symbols_done;
	const unsigned char *noise = frame->noise.data;
	size_t done = frame->noise_done, end = 8 * frame->noise.size, i = 0;
	size_t there = MIN(count, frame->symbols.size - frame->symbols_done);

	for (; i < there && done <= end; i++) {
		unsigned int length = meanings[symbols[i]].length;
		u64 bits = load(noise + done / 8) >> done % 8;

		if (length > 56)
			bits |= (u64)noise[done / 8 + 8] << 1 << (63 - done % 8);
		numbers[i] = meanings[symbols[i]].base ^ (bits & meanings[symbols[i]].mask);
		done += length;
	}
	frame->symbols_done += i;
	frame->noise_done = done;
	if (i < count || done > end) {
		frame->bad = true;
		memset(numbers, 0, count * sizeof(*numbers));
	}
}

u64 frame_get(struct frame *frame, u64 max)
{
	u64 number;

	frame_get_many(frame, &number, 1);
	frame->bad |= number > max;
	return frame->bad ? 0 : number;
}

/* It lasts until the next frame is read. */
const char *frame_get_word(struct frame *frame)
{
	const char *word = (char *)frame->symbols.data + frame->symbols_done;
	size_t left = frame->symbols.size - frame->symbols_done, len = strnlen(word, left);

	frame->bad |= len == left;
	if (frame->bad)
		return "";
	frame->symbols_done += len + 1;
	return word;
}

bool frame_is_used_up(const struct frame *frame)
{
	return frame->symbols_done == frame->symbols.size &&
	       (frame->noise_done + 7) / 8 == frame->noise.size;
}

void frame_free_reader(struct frame *frame)
{
	inflateEnd(&frame->zlib);
	free_parts(frame);
}
