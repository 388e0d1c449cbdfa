/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's multiplier for hashing: an odd number near 2^64 / phi^2. */
#ifndef NC_HOST_HASH_H
#define NC_HOST_HASH_H

#define GOLDEN_RATIO_64 7046029254386353131ULL
#define hash_long(value, bits) ((value) * GOLDEN_RATIO_64 >> (64 - (bits)))

#endif
