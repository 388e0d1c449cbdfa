// SPDX-License-Identifier: GPL-2.0
/* The subjects that this reader is built with. The Makefile defines SUBJECTS() and LEFT_OUT. */
#include "core/subject.h"

/* For a tool that reads this file without the Makefile. */
#ifndef SUBJECTS
#define SUBJECTS(S) S(core)
#define LEFT_OUT ""
#endif

#define DECLARE(name) extern const struct subject name##_subject;
#define POINT_AT(name) &name##_subject,

SUBJECTS(DECLARE)

const struct subject *const subjects[] = { SUBJECTS(POINT_AT) NULL };
const char subjects_left_out[] = LEFT_OUT;
