# SPDX-License-Identifier: GPL-2.0
# The reader. It needs no kernel headers. O=DIR builds elsewhere.

PREFIX ?= /usr/local
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g
O ?= .

libraries := json-c:libjson-c-dev smartcols:libsmartcols-dev libkmod:libkmod-dev \
	zlib:zlib1g-dev ncursesw:libncurses-dev
modules := $(foreach l,$(libraries),$(firstword $(subst :, ,$l)))
missing := $(strip $(foreach l,$(libraries),$(shell \
	$(PKG_CONFIG) --exists $(firstword $(subst :, ,$l)) 2>/dev/null || echo $(lastword $(subst :, ,$l)))))

ifneq ($(and $(missing),$(filter-out clean uninstall,$(or $(MAKECMDGOALS),all))),)
$(error the reader needs more libraries; try: sudo apt install gcc pkgconf $(missing))
endif

flags = -std=gnu11 -D_GNU_SOURCE -I. -Wall -Wextra -Wno-unused-parameter \
	-Wno-missing-field-initializers -Wshadow -Wmissing-prototypes $(if $(WERROR),-Werror) \
	$(shell $(PKG_CONFIG) --cflags $(modules))
# collect/module.c opens libkmod itself.
libs = $(shell $(PKG_CONFIG) --libs $(filter-out libkmod,$(modules))) -lm -ldl -pthread
objects := $(patsubst %.c,$O/%.o,$(filter-out main.c,$(wildcard *.c */*.c)))

all: $O/numacost

$O/numacost: $O/main.o $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(libs)

# For the unit tests and the fuzzers.
$O/libnumacost.a: $(objects)
	rm -f $@
	$(AR) rcs $@ $^

$O/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(flags) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

print-flags print-libs:
	@echo $($(@:print-%=%))

root = $(DESTDIR)$(PREFIX)
units = $(root)/lib/systemd/system

install: all
	install -D $O/numacost $(root)/bin/numacost
	install -Dm644 ../docs/numacost.8 $(root)/share/man/man8/numacost.8
	install -Dm644 dist/completion.bash $(root)/share/bash-completion/completions/numacost
	install -Dm644 -t $(units) dist/numacost-prometheus.timer dist/numacost-prometheus.service

uninstall:
	rm -f $(root)/bin/numacost $(root)/share/man/man8/numacost.8 \
		$(root)/share/bash-completion/completions/numacost $(units)/numacost-prometheus.*

clean:
	rm -f $O/numacost $O/libnumacost.a $O/*.[od] $O/*/*.[od]

-include $(objects:.o=.d) $O/main.d
.PHONY: all install uninstall clean print-flags print-libs
