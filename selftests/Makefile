# SPDX-License-Identifier: GPL-2.0
# The programs that run on the machine under test. O=DIR builds elsewhere.
# KSELFTEST is a kernel tree's tools/testing/selftests, which has the harness.

PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
O ?= ../build/native/selftests

flags = -std=gnu11 -D_GNU_SOURCE -Wall $(if $(WERROR),-Werror) -Ilib -isystem $(KSELFTEST)
programs := $(addprefix $O/,$(basename $(notdir $(wildcard exact/*.c))) workload stray events)
library := $(patsubst %.c,$O/%.o,$(wildcard lib/*.c))
scripts := run-tests lib/tap.sh $(wildcard system/*.sh) bench/bench bench/faults.bt

vpath %.c exact system bench

all: $(programs)

$(programs): $O/%: $O/%.o $(library)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lnuma -pthread

$O/%.o: %.c $(wildcard lib/*.h)
	@mkdir -p $(@D)
	$(CC) $(flags) $(CFLAGS) -c -o $@ $<

install: all
	install -D -t $(DESTDIR)$(PREFIX)/libexec/numacost $(programs) $(scripts)

.PHONY: all install
