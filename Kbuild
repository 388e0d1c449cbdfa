# SPDX-License-Identifier: GPL-2.0

obj-m := numacost.o
numacost-y := $(addprefix module/, main.o names.o pages.o params.o pipeline.o tables.o \
	$(addprefix hooks/, hook.o attach.o clock.o ftrace.o kprobe.o kretprobe.o perf.o \
		tracepoint.o) \
	$(addprefix probes/, probe.o control.o aborts.o balancer.o classes.o fates.o faults.o \
		followups.o guests.o hints.o huge.o kinds.o kvm_module.o mapping.o migrations.o \
		open_faults.o phases.o scanner.o sleeps.o spans.o tasks.o thp_moves.o threads.o \
		vmstat.o witness.o) \
	$(addprefix core/, causes.o cgroups.o delay.o dues.o holders.o payers.o pingpong.o \
		slots.o torn.o) \
	$(addprefix sinks/, counters.o fates.o holders.o pingpong.o slow.o slowest.o story.o \
		tabs.o tiers.o torn.o trace.o) \
	$(addprefix debugfs/, files.o format.o faults.o health.o migrations.o slow.o tasks.o))

ifneq ($(shell test $$(($(VERSION) * 1000 + $(PATCHLEVEL))) -ge 4010 || echo old),)
$(error numacost needs Linux 4.10 or later; this is $(VERSION).$(PATCHLEVEL))
endif

include $(src)/module/compat/features.mk

# gcc 7 does not know the pragma that unrolls a loop.
ccflags-y := -I$(src)/module -include $(src)/module/compat/basics.h $(nc-features) \
	-Wno-unknown-pragmas
# A probe that ends in a call to its rare case then needs no stack frame.
ccflags-y += -foptimize-sibling-calls
# The probes run inside ftrace's callback: tracing them would only add to each event.
KBUILD_CFLAGS := $(filter-out $(CC_FLAGS_FTRACE),$(KBUILD_CFLAGS))
