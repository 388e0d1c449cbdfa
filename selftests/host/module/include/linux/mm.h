/* SPDX-License-Identifier: GPL-2.0 */
/* As much of the kernel as the module's logic uses, for the host. Its pages are 4K. */
#ifndef NC_HOST_MM_H
#define NC_HOST_MM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef short s16;
typedef int s32;
typedef long long s64;

#define PAGE_SHIFT 12
#define PMD_SHIFT 21
#define NUMA_NO_NODE (-1)
#define NSEC_PER_SEC 1000000000L
#define TASK_COMM_LEN 16
#define U8_MAX 0xff
#define U32_MAX 0xffffffffU

#define BIT(n) (1UL << (n))
#define likely(condition) (condition)
#define unlikely(condition) (condition)
#define noinline
#define __maybe_unused __attribute__((__unused__))
#define __packed __attribute__((__packed__))
#define BUILD_BUG_ON(condition) _Static_assert(!(condition), #condition)
#define __read_mostly
/* The host has no race detector to tell. */
#define data_race(expression) (expression)
#define ____cacheline_aligned

#define min(a, b) ((a) < (b) ? (a) : (b))
#define min_t(type, a, b) min((type)(a), (type)(b))
#define max_t(type, a, b) ((type)(a) > (type)(b) ? (type)(a) : (type)(b))
#define mul_u64_u32_shr(a, b, shift) ((u64)((__uint128_t)(a) * (b) >> (shift)))
#define abs(n) llabs(n)
#define swap(a, b) ({ typeof(a) a_ = (a); (a) = (b); (b) = a_; })

extern struct task_struct {
	pid_t pid;
	char comm[TASK_COMM_LEN];
} *current;

#define READ_ONCE(x) __atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, value) __atomic_store_n(&(x), value, __ATOMIC_RELAXED)
#define cmpxchg(p, old, new) __sync_val_compare_and_swap(p, old, new)
#define cmpxchg_relaxed cmpxchg
#define set_bit(n, p) __atomic_fetch_or(p, BIT(n), __ATOMIC_RELAXED)
#define clear_bit(n, p) __atomic_fetch_and(p, ~BIT(n), __ATOMIC_RELAXED)
/* The kernel's callers say what they pair it with. */
#define smp_load_acquire(p) __atomic_load_n(p, __ATOMIC_ACQUIRE)
/* Likewise. */
#define smp_store_release(p, value) __atomic_store_n(p, value, __ATOMIC_RELEASE)

#endif
