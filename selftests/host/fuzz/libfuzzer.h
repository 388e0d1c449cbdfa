/* SPDX-License-Identifier: GPL-2.0 */
/* What libFuzzer calls and offers. It has no header for C. */
#ifndef NC_FUZZ_LIBFUZZER_H
#define NC_FUZZ_LIBFUZZER_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

#endif
