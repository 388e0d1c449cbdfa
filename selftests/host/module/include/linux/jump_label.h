/* SPDX-License-Identifier: GPL-2.0 */
/* No static key is on. */
#ifndef NC_HOST_JUMP_LABEL_H
#define NC_HOST_JUMP_LABEL_H

#define DECLARE_STATIC_KEY_FALSE(name) extern int name
#define static_branch_unlikely(key) false

#endif
