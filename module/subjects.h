/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one list of the module's subjects. Kbuild takes their names from here. For those that
 * it builds, it defines NC_WITH_<name>, and gives each an entry in NC_SUBJECTS().
 */
#ifndef NC_SUBJECTS_H
#define NC_SUBJECTS_H

#include "core/subject.h"

#ifdef NC_WITH_causes
#include "causes/subject.h"
#endif
#ifdef NC_WITH_fates
#include "fates/subject.h"
#endif
#ifdef NC_WITH_kvm
#include "kvm/subject.h"
#endif
#ifdef NC_WITH_movers
#include "movers/subject.h"
#endif
#ifdef NC_WITH_phases
#include "phases/subject.h"
#endif
#ifdef NC_WITH_pingpong
#include "pingpong/subject.h"
#endif
#ifdef NC_WITH_scanner
#include "scanner/subject.h"
#endif
#ifdef NC_WITH_scopes
#include "scopes/subject.h"
#endif
#ifdef NC_WITH_sites
#include "sites/subject.h"
#endif
#ifdef NC_WITH_thp
#include "thp/subject.h"
#endif
#ifdef NC_WITH_tiers
#include "tiers/subject.h"
#endif
#ifdef NC_WITH_uses
#include "uses/subject.h"
#endif

#endif
