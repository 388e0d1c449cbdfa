# SPDX-License-Identifier: GPL-2.0
# SUBJECTS names the subjects to build beside the core. By default that is all of them.

ifneq ($(shell test $$(($(VERSION) * 1000 + $(PATCHLEVEL))) -ge 4010 || echo old),)
$(error numacost needs Linux 4.10 or later; this is $(VERSION).$(PATCHLEVEL))
endif

nc-known := $(shell sed -n 's/^.ifdef NC_WITH_//p' $(src)/module/subjects.h)
SUBJECTS ?= $(nc-known)

# A subject calls these, or would be wrong without them. Each line names all, also the indirect ones.
nc-needs-causes := thp
nc-needs-fates := causes thp
nc-needs-kvm := scanner
nc-needs-thp := causes
nc-needs-uses := causes scanner sites thp
nc-subjects := $(filter $(SUBJECTS) $(foreach s,$(SUBJECTS),$(nc-needs-$s)),$(nc-known))

nc-sources := $(wildcard $(patsubst %,$(src)/module/%/*.c,hooks core core/* $(nc-subjects)))
obj-m := numacost.o
numacost-y := module/main.o $(sort $(nc-sources:$(src)/%.c=%.o))

include $(src)/module/compat/features.mk

# gcc 7 does not know the pragma that unrolls a loop.
ccflags-y := -I$(src)/module -include $(src)/module/compat/basics.h $(nc-features) \
	-Wno-unknown-pragmas
ccflags-y += $(nc-subjects:%=-DNC_WITH_%) '-DNC_SUBJECTS(X,a,b)=$(foreach s,$(nc-subjects),X($s,a,b))'
# A probe that ends in a call to its rare case then needs no stack frame.
ccflags-y += -foptimize-sibling-calls
# The probes run inside ftrace's callback: tracing them would only add to each event.
KBUILD_CFLAGS := $(filter-out $(CC_FLAGS_FTRACE),$(KBUILD_CFLAGS))
