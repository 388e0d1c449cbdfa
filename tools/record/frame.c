// SPDX-License-Identifier: GPL-2.0
/* Writes and reads frames, and tells a file that is cut off from one that is damaged. */
#include <endian.h>

#include "record/small.h"

/* The limit for each part of a frame. The module's largest tables fill a tenth of it. */
#define MAX_PART (64 << 20)
/* Fewer symbols than this do not pay for a Huffman table of their own. */
#define MIN_BLOCK 512
/* Raw bits are moved eight or nine bytes at a time, which may reach past their end. */
#define PADDING 16
/* The default level saves about 1% more space, and takes a fifth more time. */
#define LEVEL 5

struct header {
	uint32_t symbols, deflated, raw, crc;
};

/* The last byte is never 0, which gives away a frame whose end a crash has zeroed. */
struct trailer {
	uint32_t crc;
	char newline;
} __attribute__((__packed__));

/* What each symbol stands for. Working it out for each number takes an unpredictable branch. */
static struct decoding {
	u64 base, raw_mask, raw_bits;
} decodings[256];

void frame_init(struct frame *frame, bool writing)
{
	*frame = (struct frame) { .writing = writing };
	if (writing ? deflateInit2(&frame->zlib, LEVEL, Z_DEFLATED, -MAX_WBITS, 8, Z_FILTERED) :
		      inflateInit2(&frame->zlib, -MAX_WBITS))
		must(NULL);
	for (u64 symbol = 0; symbol < ARRAY_SIZE(decodings); symbol++) {
		u64 class = symbol / 2, bits = class < 8 ? 0 : class / 2 - 2;
		u64 base = (class < 8 ? class : 2 + class % 2) << bits;

		decodings[symbol] =
			(struct decoding) { symbol % 2 ? ~base : base, (1ULL << bits) - 1, bits };
	}
}

void frame_free(struct frame *frame)
{
	(frame->writing ? deflateEnd : inflateEnd)(&frame->zlib);
	free(frame->symbols.data);
	free(frame->deflated.data);
	free(frame->raw.data);
}

/* Makes room for @size bytes in all, and returns their start. */
static unsigned char *reserve(struct bytes *bytes, size_t size)
{
	if (size + PADDING > bytes->capacity) {
		size_t capacity = 2 * (size + PADDING);

		bytes->data = must(realloc(bytes->data, capacity));
		memset(bytes->data + bytes->capacity, 0, capacity - bytes->capacity);
		bytes->capacity = capacity;
	}
	return bytes->data;
}

static uint32_t update_crc(struct frame *frame, const void *data, size_t size)
{
	if (size)
		frame->crc = crc32(frame->crc, data, size);
	return htole32(frame->crc);
}

static struct trailer make_trailer(struct frame *frame)
{
	update_crc(frame, frame->deflated.data, frame->deflated.size);
	return (struct trailer) { update_crc(frame, frame->raw.data, frame->raw.size), '\n' };
}

static void put_raw_bits(struct frame *frame, u64 bits, unsigned int count)
{
	size_t index = frame->raw_bits_done / 8, used = frame->raw_bits_done % 8;
	unsigned char *at = reserve(&frame->raw, index) + index;
	u64 low = htole64((*at & ((1 << used) - 1)) | bits << used);

	memcpy(at, &low, sizeof(low));
	at[sizeof(low)] = bits >> 1 >> (63 - used);
	frame->raw_bits_done += count;
}

void frame_put(struct frame *frame, s64 number)
{
	u64 size = number < 0 ? ~number : number;
	unsigned int class = size;

	if (size >= 8) {
		unsigned int count = 62 - __builtin_clzll(size);

		class = 2 * count + 2 + (size >> count);
		put_raw_bits(frame, size & ((1ULL << count) - 1), count);
	}
	reserve(&frame->symbols, frame->symbols.size);
	frame->symbols.data[frame->symbols.size++] = class << 1 | (number < 0);
}

void frame_put_string(struct frame *frame, const char *string)
{
	struct bytes *symbols = &frame->symbols;
	size_t size = strlen(string) + 1;

	memcpy(reserve(symbols, symbols->size + size) + symbols->size, string, size);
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

/* The symbols to come are unlike those before, so they get a new Huffman table if that pays. */
void frame_end_block(struct frame *frame)
{
	if (frame->symbols.size - frame->symbols_done >= MIN_BLOCK)
		deflate_symbols(frame, Z_BLOCK);
}

/* Writes the frame, even an empty one, and starts the next. Returns false if it is too large. */
bool frame_write(struct frame *frame, FILE *out)
{
	struct header header;
	struct trailer trailer;

	if (frame->symbols.size)
		deflate_symbols(frame, Z_SYNC_FLUSH);
	frame->raw.size = (frame->raw_bits_done + 7) / 8;
	if (MAX(MAX(frame->symbols.size, frame->deflated.size), frame->raw.size) > MAX_PART)
		return false;
	header.symbols = htole32(frame->symbols.size);
	header.deflated = htole32(frame->deflated.size);
	header.raw = htole32(frame->raw.size);
	header.crc = update_crc(frame, &header, offsetof(struct header, crc));
	trailer = make_trailer(frame);
	fwrite(&header, sizeof(header), 1, out);
	fwrite(reserve(&frame->deflated, 0), 1, frame->deflated.size, out);
	fwrite(reserve(&frame->raw, 0), 1, frame->raw.size, out);
	fwrite(&trailer, sizeof(trailer), 1, out);
	frame->symbols.size = 0;
	frame->deflated.size = 0;
	frame->symbols_done = 0;
	frame->raw_bits_done = 0;
	return true;
}

/*
 * Ends the reading at a bad frame. It only counts as cut off if it ends in zeroes that go on
 * to the end of the file, as after a crash.
 */
static bool bad_frame(struct lines *lines, bool ends_in_zero)
{
	if (ends_in_zero && lines_only_zeroes(lines))
		return false;
	lines->end = LINES_FAILED;
	return lines_fail(lines, "this sample is damaged; numacost record --input FILE -o NEW saves any before it");
}

static bool inflate_symbols(struct frame *frame)
{
	size_t size = frame->symbols.size;
	z_stream *zlib = &frame->zlib;

	zlib->next_in = frame->deflated.data;
	zlib->avail_in = frame->deflated.size;
	zlib->next_out = reserve(&frame->symbols, size);
	/* With a byte to spare, zlib also consumes the empty block that the flush left. */
	zlib->avail_out = size + 1;
	frame->symbols_done = 0;
	frame->raw_bits_done = 0;
	return (!size || inflate(zlib, Z_SYNC_FLUSH) == Z_OK) && !zlib->avail_in &&
	       zlib->avail_out == 1;
}

/* If there is no whole frame, this returns false, and lines->end says why. */
bool frame_read(struct frame *frame, struct lines *lines)
{
	struct bytes *deflated = &frame->deflated, *raw = &frame->raw;
	struct trailer trailer;
	struct header header;

	if (!lines_read(lines, &header, sizeof(header)))
		return false;
	if (header.crc != update_crc(frame, &header, offsetof(struct header, crc)))
		return bad_frame(lines, !(le32toh(header.crc) >> 24));
	frame->symbols.size = le32toh(header.symbols);
	deflated->size = le32toh(header.deflated);
	raw->size = le32toh(header.raw);
	if (MAX(MAX(frame->symbols.size, deflated->size), raw->size) > MAX_PART)
		return bad_frame(lines, false);
	if (!lines_read(lines, reserve(deflated, deflated->size), deflated->size) ||
	    !lines_read(lines, reserve(raw, raw->size), raw->size) ||
	    !lines_read(lines, &trailer, sizeof(trailer)))
		return false;
	if (trailer.crc != make_trailer(frame).crc || trailer.newline != '\n')
		return bad_frame(lines, !trailer.newline);
	return inflate_symbols(frame) || bad_frame(lines, false);
}

/* If the frame lacks what they ask for, this and the next two set frame->bad and give zeroes. */
void frame_get_many(struct frame *frame, u64 *numbers, size_t count)
{
	const unsigned char *symbols = frame->symbols.data + frame->symbols_done;
	const unsigned char *raw = frame->raw.data;
	size_t done = frame->raw_bits_done, end = 8 * frame->raw.size, i = 0;
	size_t available = MIN(count, frame->symbols.size - frame->symbols_done);

	for (; i < available && done <= end; i++) {
		unsigned int length = decodings[symbols[i]].raw_bits;
		u64 bits;

		memcpy(&bits, raw + done / 8, sizeof(bits));
		bits = le64toh(bits) >> done % 8;
		if (length > 56)
			bits |= (u64)raw[done / 8 + 8] << 1 << (63 - done % 8);
		numbers[i] = decodings[symbols[i]].base ^ (bits & decodings[symbols[i]].raw_mask);
		done += length;
	}
	frame->symbols_done += i;
	frame->raw_bits_done = done;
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

/* The string is valid until the next frame is read. */
const char *frame_get_string(struct frame *frame)
{
	const char *string = (char *)frame->symbols.data + frame->symbols_done;
	size_t left = frame->symbols.size - frame->symbols_done, len = strnlen(string, left);

	frame->bad |= len == left;
	if (frame->bad)
		return "";
	frame->symbols_done += len + 1;
	return string;
}

bool frame_at_end(const struct frame *frame)
{
	return frame->symbols_done == frame->symbols.size &&
	       (frame->raw_bits_done + 7) / 8 == frame->raw.size;
}
