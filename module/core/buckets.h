/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The histograms' log-linear buckets: eight to each power of two from 128 ns to
 * 68 s, one below and one above. The reader includes this file too.
 */
#ifndef NC_CORE_BUCKETS_H
#define NC_CORE_BUCKETS_H

#define NC_SUB_BITS 3
#define NC_MIN_SHIFT 7
#define NC_MAX_SHIFT 36
#define NC_BUCKETS (((NC_MAX_SHIFT - NC_MIN_SHIFT) << NC_SUB_BITS) + 2)

static inline unsigned long nc_bucket(unsigned long long ns)
{
	unsigned long zeroes;

	if (__builtin_expect(ns < 1ULL << NC_MIN_SHIFT, 0))
		return 0;
	if (ns >= 1ULL << NC_MAX_SHIFT)
		return NC_BUCKETS - 1;
	zeroes = __builtin_clzll(ns);
	/* The leading bits count from 8 to 15. */
	return (ns << zeroes >> (63 - NC_SUB_BITS)) - (zeroes << NC_SUB_BITS) +
	       ((63 - NC_MIN_SHIFT - 1) << NC_SUB_BITS) + 1;
}

/* A bucket holds from its own start up to, and without, the next one's. */
static inline unsigned long long nc_bucket_start(unsigned int bucket)
{
	unsigned long long steps = 1 << NC_SUB_BITS;

	if (!bucket)
		return 0;
	if (bucket >= NC_BUCKETS)
		return ~0ULL >> 1;
	bucket--;
	return (steps + bucket % steps) << (bucket / steps + NC_MIN_SHIFT - NC_SUB_BITS);
}

#endif
