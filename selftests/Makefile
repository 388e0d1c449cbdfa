# SPDX-License-Identifier: GPL-2.0
# The tests that run on the machine under test, as a kselftest collection.
#
#   KSELFTEST    a kernel tree's tools/testing/selftests, for lib.mk and the runner
#   O or OUTPUT  where to build
#
# "install" lays out a whole suite, runner included, under DESTDIR and PREFIX.
# With INSTALL_PATH it installs the collection alone, as any kselftest does.

PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
O ?= ../build/native/selftests
OUTPUT ?= $O
KSELFTEST ?= ..

ifeq ($(wildcard $(KSELFTEST)/lib.mk),)
$(error there is no lib.mk in '$(KSELFTEST)'; set KSELFTEST, or try at the top: make selftests)
endif

# The runner keeps this order. cgroup_v1.sh may spoil v2, and no module loads after lockdown.sh.
last := guest/torture.sh guest/cgroup_v1.sh guest/lockdown.sh

TEST_GEN_PROGS := $(basename $(notdir $(sort $(wildcard guest/*.c))))
TEST_PROGS := $(filter-out $(last),$(sort $(wildcard guest/*.sh))) $(last)
TEST_GEN_PROGS_EXTENDED := $(basename $(notdir $(wildcard workloads/*.c bench/*.c)))
TEST_PROGS_EXTENDED := $(addprefix bench/,bench investigate scale standard startup stores survey)
TEST_GEN_FILES := released-sample
TEST_FILES := $(wildcard guest/lib/*.sh guest/lib/*.awk) harness/tap.sh harness/guard.sh \
	harness/judge.awk bench/common.sh bench/faults.bt bench/cgroup.bt

library := $(patsubst %.c,$(OUTPUT)/%.o,$(wildcard workloads/lib/*.c))
scenarios := $(patsubst %.c,$(OUTPUT)/%.o,$(wildcard workloads/scenarios/*.c))
LOCAL_HDRS := $(wildcard harness/*.h guest/lib/*.h workloads/*/*.h)
EXTRA_CLEAN := $(library) $(scenarios)
override CPPFLAGS += -std=gnu11 -D_GNU_SOURCE= -Wall $(if $(WERROR),-Werror) \
	-Iharness -Iguest/lib -Iworkloads/lib -isystem $(KSELFTEST)
LDLIBS += -lnuma -pthread
vpath %.c guest workloads bench

# For lib.mk's run_tests: gather the files in one folder, and heed "settings" even there.
building_out_of_srctree := 1
export kselftest_override_timeout := $(shell sed -n 's/^timeout=//p' settings)

ifndef INSTALL_PATH
suite := $(DESTDIR)$(PREFIX)/libexec/numacost
INSTALL_PATH := $(suite)/numacost
endif

include $(KSELFTEST)/lib.mk

$(TEST_GEN_PROGS) $(TEST_GEN_PROGS_EXTENDED): $(library)
$(OUTPUT)/workload: $(scenarios)

$(OUTPUT)/%.o: %.c $(LOCAL_HDRS)
	@mkdir -p $(@D)
	$(COMPILE.c) -o $@ $<

$(OUTPUT)/released-sample: $(wildcard host/data/root/sys/kernel/debug/numacost/*)
	rm -rf $@
	mkdir -p $@
	cp $^ $@

# run_tests copies guest/NAME.sh to OUTPUT, and then looks for it in OUTPUT/guest.
run_tests: | $(OUTPUT)/guest
$(OUTPUT)/guest: | all
	ln -s . $@

ifdef suite
install: install_runner

# The links are to the programs that a person runs by hand.
install_runner:
	install -D -t $(suite) $(KSELFTEST)/run_kselftest.sh harness/run-tests
	install -D -t $(suite)/kselftest $(addprefix $(KSELFTEST)/kselftest/,runner.sh prefix.pl)
	$(MAKE) -s --no-print-directory COLLECTION=numacost emit_tests >$(suite)/kselftest-list.txt
	ln -sf -t $(suite) $(addprefix numacost/,\
		$(notdir $(TEST_GEN_PROGS_EXTENDED) $(TEST_PROGS_EXTENDED)))

.PHONY: install_runner
endif
