# SPDX-License-Identifier: GPL-2.0
# No target loads the module into this machine's kernel; tests run in QEMU guests.

KDIR ?= /lib/modules/$(shell uname -r)/build
release = $(shell sed -n 's/.*UTS_RELEASE "\(.*\)"/\1/p' $(KDIR)/include/generated/utsrelease.h \
	2>/dev/null | grep . || uname -r)
installed = $(DESTDIR)/lib/modules/$(release)/extra/numacost.ko
depmod = $(if $(DESTDIR),,PATH="$$PATH:/usr/sbin:/sbin" depmod $(release))

# SUBJECTS names what to build beside the two cores, and each side takes those that it has.
subjects := $(sort $(notdir $(patsubst %/,%,$(dir $(wildcard module/*/subject.h tools/*/subject.c)))))
subjects := $(filter-out core,$(subjects))
ifneq ($(filter-out $(subjects),$(SUBJECTS)),)
$(error there is no subject '$(filter-out $(subjects),$(SUBJECTS))'; SUBJECTS takes some of: $(subjects))
endif

all: module tools ## build the module (against KDIR) and the reader; SUBJECTS= builds only their cores

module: ## build numacost.ko
	@test -f $(KDIR)/Makefile || { echo "no kernel headers in $(KDIR); set KDIR, or try:" \
		"sudo apt install linux-headers-$(release)" >&2; exit 1; }
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

tools: ## build the reader alone; needs no kernel headers
	$(MAKE) -C tools $(if $(CROSS_COMPILE),CC=$(CROSS_COMPILE)gcc)

static: ## build a reader that needs no library, for ARCH (arm64 or amd64)
	@selftests/suite static $(ARCH)

install: all ## install both, under DESTDIR and PREFIX
	install -Dm644 numacost.ko $(installed)
	$(depmod)
	$(MAKE) -C tools install

uninstall: ## remove what install added
	rm -f $(installed)
	$(depmod)
	$(MAKE) -C tools uninstall

deb: ## build the packages numacost and numacost-dkms, in build/deb
	@debian/build

rpm: ## build the same as RPMs, in build/rpm
	@rpm/build

demo: ## boot a four-node guest, and report on perf bench numa
	@selftests/vm/run --kernel $(or $(KERNEL),6.12) -- \
		numacost run -- perf bench numa mem -p 16 -t 2 -P 8 -s 12 -zZ0q --thp -1

investigation: ## balancing off against on, in a guest whose remote memory is slower
	@selftests/suite $@

# A shell command is passed on as it was typed.
compare: export override COMMAND := $(value COMMAND)
compare: ## migration's cost on kernels OLD and NEW; takes RUNS, WORKLOADS, COMMAND and FILES
	@selftests/vm/compare $(if $(RUNS),--runs '$(RUNS)') $(if $(WORKLOADS),--workloads '$(WORKLOADS)') \
		$${COMMAND:+--command "$$COMMAND"} $(if $(FILES),--files '$(FILES)') '$(OLD)' '$(NEW)'

test: ## the host's tests, and the selftests on 6.12 and 6.1
test-short: ## a short run on the oldest kernel, and on the one with sanitizers
test-long: ## all that CI leaves out: the six targets below, torture with KCSAN too
test-matrix: ## the exactness tests on every kernel, and every topology
test-debug: ## the selftests under KASAN, lockdep, kmemleak and fault injection
test-kernel: ## exactness and safety on KERNEL, which may be a built tree
test-bare: ## boot a kernel that has almost nothing to hook
test-install: ## install and purge in a clean Debian guest
torture: ## everything at once; takes KERNEL, DURATION (seconds) and SEED
fuzz: ## fuzz the reader's parsers; takes DURATION (seconds each) and SEED
lint: ## checkpatch, shellcheck, sparse and clang-tidy
bench: ## instructions added per event, beside other tools; takes KERNEL
test test-short test-long test-matrix test-debug test-kernel test-bare test-install torture fuzz \
lint bench:
	@selftests/suite $@

selftests: ## build the selftests and the benchmark for this machine, in build/native
	@selftests/suite native

clean: ## remove what was built; the guests' cache stays
	rm -rf build
	test ! -f $(KDIR)/Makefile || $(MAKE) -C $(KDIR) M=$(CURDIR) clean
	$(MAKE) -C tools clean

help: ## list the targets
	@awk -F':.*## ' '/^[a-z-]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' Makefile

.PHONY: all module tools static install uninstall deb rpm demo investigation compare test \
	test-short test-long test-matrix test-debug test-kernel test-bare test-install torture fuzz \
	lint bench selftests clean help
