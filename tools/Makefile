# SPDX-License-Identifier: GPL-2.0
# The reader. It needs no kernel headers. O=DIR builds elsewhere.

PREFIX ?= /usr/local
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g
O ?= .

# The subjects, each a folder. Their sections are printed, and their hooks called, in this order,
# so findings, which judges what all the others have made, is last. FOLDER/subject.mk names the
# subjects and libraries that one uses. A folder without a subject.c only serves other subjects.
# SUBJECTS= builds the core alone; names that are not here are the module's.
all_subjects := record compare runs check nodes loader knobs lines evidence scope cgroups export \
	memory causes kvm thp timeline moments balancer tiers pingpong phases movers scanner slow \
	fates sites uses placement findings
SUBJECTS ?= $(all_subjects)

include $(wildcard $(all_subjects:=/subject.mk))
with_needs = $(foreach s,$1,$s $(call with_needs,$($s_needs)))
subjects := $(filter $(call with_needs,$(SUBJECTS)),$(all_subjects))

# Each is pkg-config's name, then Debian's package and Fedora's.
libraries := json-c:libjson-c-dev:json-c-devel smartcols:libsmartcols-dev:libsmartcols-devel \
	ncursesw:libncurses-dev:ncurses-devel $(foreach s,$(subjects),$($s_libraries))
names = $(foreach l,$2,$(word $1,$(subst :, ,$l)))
linked := $(call names,1,$(libraries))
missing := $(strip $(foreach l,$(libraries),$(shell \
	$(PKG_CONFIG) --exists $(call names,1,$l) 2>/dev/null || echo $l)) \
	$(foreach s,$(subjects),$($s_missing)))
remedy = $(if $(shell command -v apt-get),apt install gcc pkgconf $(call names,2,$(missing)),dnf \
	install gcc pkgconf $(call names,3,$(missing)))

ifneq ($(and $(missing),$(filter-out clean uninstall,$(or $(MAKECMDGOALS),all))),)
$(error the reader needs more libraries; try: sudo $(remedy))
endif

flags = -std=gnu11 -D_GNU_SOURCE -I. -Wall -Wextra -Wno-unused-parameter \
	-Wno-missing-field-initializers -Wno-override-init -Wshadow -Wmissing-prototypes \
	$(if $(WERROR),-Werror) $(shell $(PKG_CONFIG) --cflags $(linked))
ldlibs = -lm $(foreach s,$(subjects),$($s_ldlibs))
libs = $(shell $(PKG_CONFIG) --libs $(linked)) $(ldlibs)
sources := $(wildcard core/*.c core/*/*.c $(subjects:=/*.c))
objects := $O/subjects.o $(patsubst %.c,$O/%.o,$(sources))

all: $O/numacost

$O/numacost: $O/main.o $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(libs)

# STATIC_LDFLAGS says where to find archives that the system lacks.
static: $O/numacost-static

$O/numacost-static: $O/main.o $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) $(STATIC_LDFLAGS) -static -o $@ $^ \
		$(shell $(PKG_CONFIG) --static --libs $(linked)) $(ldlibs) -pthread

# For the unit tests and the fuzzers.
$O/libnumacost.a: $(objects)
	rm -f $@
	$(AR) rcs $@ $^

$O/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(flags) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The list of subjects, in C. A subject.mk may add to it.
having = $(patsubst %/$1,%,$(foreach s,$(subjects),$(wildcard $s/$1)))
listed := core $(call having,subject.c)
list = printf 'extern const struct subject %s_subject;\n' $(listed); \
	echo 'const struct subject *const subjects[] = { $(listed:%=&%_subject,) NULL };'; \
	echo 'const char subjects_left_out[] = "$(filter-out $(subjects),$(all_subjects))";'; \
	$(foreach s,$(subjects),$($s_list))

$O/subjects.o: $O/subjects.list core/subject.h
	$(CC) $(flags) $(CPPFLAGS) $(CFLAGS) -include core/subject.h -c -o $@ -x c $<

# Rewritten only when the choice changes, so that just then the reader is linked anew.
$O/subjects.list: FORCE
	@mkdir -p $(@D)
	@($(list)) | cmp -s - $@ || ($(list)) >$@

print-flags print-libs print-subjects:
	@echo $($(@:print-%=%))

root = $(DESTDIR)$(PREFIX)
units = $(root)/lib/systemd/system

install: all
	install -D $O/numacost $(root)/bin/numacost
	install -Dm644 ../docs/numacost.8 $(root)/share/man/man8/numacost.8
	install -Dm644 dist/completion.bash $(root)/share/bash-completion/completions/numacost
	install -Dm644 -t $(units) dist/numacost-prometheus.timer dist/numacost-*.service
	sed -i 's|/usr/local/|$(PREFIX)/|' $(units)/numacost-prometheus.service \
		$(units)/numacost-record.service

uninstall:
	rm -f $(root)/bin/numacost $(root)/share/man/man8/numacost.8 \
		$(root)/share/bash-completion/completions/numacost $(units)/numacost-prometheus.* \
		$(units)/numacost-record.service

clean:
	rm -f $O/numacost $O/numacost-static $O/libnumacost.a $O/subjects.list
	rm -f $O/*.[od] $O/*/*.[od] $O/core/*/*.[od]

-include $(sources:%.c=$O/%.d) $O/main.d
.PHONY: all static install uninstall clean print-flags print-libs print-subjects FORCE
