# The whole build, into build/. `make help` lists the targets.
VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O3 -g -fno-plt -fno-math-errno
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy
MAKEFLAGS += --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))

# Debian's and Ubuntu's names for what the build, the tests and the demo gallery need.
PACKAGES := gcc libc6-dev pkg-config dpkg-dev scdoc libsqlite3-dev zlib1g-dev libbz2-dev \
	libarchive-dev libxxhash-dev libjansson-dev libunistring-dev libcairo2-dev libpng-dev \
	fonts-dejavu-core tzdata libcriterion-dev sqlite3 bzip2 xz-utils zstd zip strace $(MORE_PACKAGES)
OTF2_PACKAGES := libopen-trace-format2-dev libotf2-trace-dev
APT = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive \
	apt-get -q -o DPkg::Lock::Timeout=300

# Other goals wait for deps, and go to a second make that sees the new libraries.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
LATER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
.PHONY: deps later-goals $(LATER_GOALS)
$(LATER_GOALS): later-goals ; @:
later-goals: deps
	@$(MAKE) $(LATER_GOALS)

# One unreachable source fails an update but need not fail the installation.
deps: ## install the Debian or Ubuntu packages; other goals may follow
	@command -v apt-get >/dev/null || \
		{ echo 'make deps needs apt. docs/install.md covers other systems.' >&2; exit 1; }
	@installed() { dpkg-query -Wf '$${db:Status-Status}\n' $$1 2>&1 | grep -qx installed; }; \
	missing=$$(for name in $(PACKAGES); do installed $$name || echo $$name; done); \
	if [ -z "$$missing" ] && installed '$(OTF2_PACKAGES)'; then exit 0; fi; \
	$(APT) update; \
	otf2=$$(for name in $(OTF2_PACKAGES); do \
		apt-get -s install $$name >/dev/null 2>&1 && echo $$name && break; done); \
	$(APT) install -y --no-install-recommends $$missing $$otf2 </dev/null
else

# Cleaning must not race with the other goals.
ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

# Conda's pkg-config would look for the libraries there.
unexport PREFIX

# OTF2 is optional; OTF2=no builds without it.
OTF2 ?= $(shell $(PKG_CONFIG) --exists otf2 2>/dev/null && echo yes)
OTF2_PACKAGE := $(if $(filter yes,$(OTF2)),otf2)

PARSE_PACKAGES := libarchive zlib libxxhash jansson $(OTF2_PACKAGE)
ALL_PACKAGES := $(PARSE_PACKAGES) sqlite3 cairo libpng
libs = $(shell $(PKG_CONFIG) --libs $(1) 2>/dev/null)
PARSE_LIBS := $(call libs,$(PARSE_PACKAGES)) -lbz2 -lm
SQL_LIBS := $(call libs,sqlite3) -lunistring
RENDER_LIBS := $(call libs,cairo libpng) -lm
TEST_LIBS := $(call libs,criterion)
INCLUDES := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(ALL_PACKAGES) 2>/dev/null))

LANGUAGE := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DIOLOG_VERSION='"$(VERSION)"' \
	$(if $(OTF2_PACKAGE),-DIOLOG_OTF2) -I. $(INCLUDES)
WARNINGS := -Wall -Wextra -Wshadow $(if $(WERROR),-Werror)
# GCC's own way of copying a struct takes several times as long as memcpy() on some x86 processors.
TUNING := $(shell $(CC) -mstringop-strategy=libcall -fsyntax-only -xc /dev/null 2>/dev/null && \
	echo -mstringop-strategy=libcall)
COMPILE = $(CC) $(TUNING) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -pthread -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -Wl,--as-needed

# A step of the build prints the name of what it makes; with V=1, its command.
BRIEF = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo '  $@' &&))

FOLDERS := libparse sql render cmd
C_FILES := $(sort $(shell find $(FOLDERS) -name '*.c'))
HEADERS := $(sort $(shell find $(FOLDERS) -name '*.h'))
TEST_FILES := $(sort $(shell find $(FOLDERS) -name '*.c' -path '*/tests/*' ! -path '*/preload/*'))
# Programs of their own that only developers run.
TOOL_FILES := $(sort $(shell find $(FOLDERS) -name '*.c' \( -path '*/bench/*' -o -path '*/fuzz/*' \
	-o -path '*/preload/*' \)))
PRODUCT_FILES := $(filter-out $(TEST_FILES) $(TOOL_FILES),$(C_FILES))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

.PHONY: all help demo gallery test bench sanitize fuzz lint format format-check tidy clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

# Each folder of cmd/ with a main.c is a program.
COMMANDS := $(filter-out front,$(patsubst cmd/%/main.c,%,$(wildcard cmd/*/main.c)))
PROGRAMS := $(BUILD)/bin/iolog $(COMMANDS:%=$(BUILD)/bin/iolog-%)
LIBRARIES := $(addprefix $(BUILD)/lib,cmd.a sql.a render.a parse.a)
ALL_LIBS := $(SQL_LIBS) $(RENDER_LIBS) $(PARSE_LIBS)
SQL_FILES := $(sort $(shell find sql -name '*.sql'))

all: $(PROGRAMS) ## build the programs into build/bin; OTF2=no leaves out libotf2

help: ## list the targets
	@sed -n 's/^\([a-z0-9-]*\):.* ## /\1\t/p' Makefile | expand -t 16

# $(call require,PACKAGES,HEADERS) fails with the names of those that are missing.
require = missing=$$(for tool in $(firstword $(CC)) $(PKG_CONFIG); do \
		command -v $$tool >/dev/null || echo $$tool; done); \
	[ -n "$$missing" ] || missing=$$( \
		for name in $(1); do $(PKG_CONFIG) --short-errors --cflags $$name >/dev/null || echo $$name; done; \
		for name in $(2); do $(CC) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -include $$name \
			-fsyntax-only -xc /dev/null 2>/dev/null || echo $$name; done); \
	[ -z "$$missing" ] || { echo 'Not found:' $$missing >&2; \
		echo 'On Debian or Ubuntu, run `make deps`. For other systems, or without root, see' \
			'docs/install.md.' >&2; exit 1; }

# Every object depends on this file, which is rewritten when the flags change.
FLAGS := $(strip $(CC) $(TUNING) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(ALL_LIBS))
ifneq ($(FLAGS),$(shell cat $(BUILD)/flags 2>/dev/null))
$(BUILD)/flags: FORCE
endif
$(BUILD)/flags:
	@$(call require,$(ALL_PACKAGES),bzlib.h unistr.h)
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$(FLAGS))' >$@

$(call objects,$(TEST_FILES)): | $(BUILD)/criterion-found
$(BUILD)/criterion-found: $(BUILD)/flags
	@$(call require,criterion)
	@touch $@

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(BRIEF) $(COMPILE) -c $< -o $@

$(BUILD)/libparse.a: $(call objects,$(filter libparse/%,$(PRODUCT_FILES)))
$(BUILD)/libsql.a: $(call objects,$(filter sql/%,$(PRODUCT_FILES))) $(BUILD)/sql_texts.o
$(BUILD)/libcmd.a: $(call objects,$(filter-out %/main.c,$(filter cmd/%,$(PRODUCT_FILES))))
$(BUILD)/librender.a: $(call objects,$(filter render/%,$(PRODUCT_FILES)))
$(BUILD)/%.a:
	@mkdir -p $(@D)
	$(BRIEF) $(RM) $@ && $(AR) rcs $@ $^

# The folders are listed so that a deleted file counts as a change.
$(BUILD)/sql_texts.c: sql/embed.awk $(SQL_FILES) $(sort $(dir $(SQL_FILES))) | $(BUILD)/flags
	@mkdir -p $(@D)
	$(BRIEF) awk -f $< $(SQL_FILES) >$@
$(BUILD)/sql_texts.o: $(BUILD)/sql_texts.c $(BUILD)/flags
	$(BRIEF) $(COMPILE) -c $< -o $@

# --as-needed leaves each program only the libraries that it uses.
$(BUILD)/bin/iolog-%: $(BUILD)/cmd/%/main.o $(LIBRARIES)
	@mkdir -p $(@D)
	$(BRIEF) $(LINK) $^ $(ALL_LIBS) -o $@

$(BUILD)/bin/iolog: $(BUILD)/cmd/front/main.o
	@mkdir -p $(@D)
	$(BRIEF) $(LINK) $^ -o $@

# Without CFLAGS, since a sanitizer's own start-up calls into it.
$(BUILD)/write_faults.so: cmd/tests/preload/write_faults.c $(BUILD)/flags
	$(CC) $(LANGUAGE) $(WARNINGS) -shared -fPIC $< -ldl -o $@

$(BUILD)/tests: $(call objects,$(TEST_FILES)) $(LIBRARIES)
	$(BRIEF) $(LINK) $^ $(TEST_LIBS) $(ALL_LIBS) -o $@

# The library that is installed: one object, in which only the names of parse.h stay global.
all: $(BUILD)/libiolog-parse.a
$(BUILD)/libiolog-parse.a: $(BUILD)/iolog-parse.o
$(BUILD)/iolog-parse.o: $(call objects,$(filter libparse/%,$(PRODUCT_FILES)))
	$(BRIEF) $(CC) -r -nostdlib $^ -o $@ && \
		$(OBJCOPY) $$(grep -ow 'parse_[a-z_]*' libparse/parse.h | sort -u | sed 's/^/-G /') $@

# Man pages take their options and examples from --help. Without scdoc they are left out.
MAN_PAGES := $(PROGRAMS:$(BUILD)/bin/%=$(BUILD)/man/%.1)
SCDOC := $(shell command -v scdoc)
all: $(if $(SCDOC),$(MAN_PAGES))
$(BUILD)/man/%.1: $(BUILD)/bin/% docs/man/page.awk docs/man/%.scd docs/man/common.scd
	@mkdir -p $(@D)
	$(BRIEF) $< --help | awk -v version=$(VERSION) -f docs/man/page.awk - $(filter %.scd,$^) \
		>$@.scd && $(SCDOC) <$@.scd >$@

# Not every shell expands the ~ of PREFIX=~/opt, and the pkg-config file needs an absolute path.
ifeq ($(filter /%,$(firstword $(PREFIX))),)
override PREFIX := $(abspath $(patsubst ~/%,$(HOME)/%,$(PREFIX)))
endif
ROOT = "$(DESTDIR)$(PREFIX)"
COMPLETIONS = $(ROOT)/share/bash-completion/completions
DOC_FILES = $(wildcard README.md) $(shell find docs -type f ! -path 'docs/man/*')

.PHONY: install uninstall dist deb
install: all ## install into PREFIX (/usr/local), below DESTDIR if that is set
	install -Dm755 -t $(ROOT)/bin $(PROGRAMS)
	install -Dm644 -t $(ROOT)/include/iolog libparse/parse.h
	install -Dm644 -t $(ROOT)/lib $(BUILD)/libiolog-parse.a
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@VERSION@|$(VERSION)|' -e 's|@REQUIRES@|$(PARSE_PACKAGES)|' \
		libparse/iolog-parse.pc.in | install -Dm644 /dev/stdin $(ROOT)/lib/pkgconfig/iolog-parse.pc
	install -Dm644 cmd/front/completion.bash $(COMPLETIONS)/iolog
	for name in $(COMMANDS); do ln -sf iolog $(COMPLETIONS)/iolog-$$name || exit; done
	@for file in $(DOC_FILES); do case $$file in *.sh) mode=755 ;; *) mode=644 ;; esac; \
		install -Dm$$mode $$file $(ROOT)/share/doc/iolog/$$file || exit; done
	$(if $(SCDOC),install -Dm644 -t $(ROOT)/share/man/man1 $(MAN_PAGES),\
		@echo 'No scdoc: the man pages are left out.')

uninstall: ## remove what install put there
	for name in $(notdir $(PROGRAMS)); do \
		$(RM) $(ROOT)/bin/$$name $(ROOT)/share/man/man1/$$name.1 $(COMPLETIONS)/$$name || exit; done
	$(RM) $(ROOT)/lib/libiolog-parse.a $(ROOT)/lib/pkgconfig/iolog-parse.pc
	$(RM) -r $(ROOT)/include/iolog $(ROOT)/share/doc/iolog

dist: ## pack the last commit into build/iolog-VERSION.tar.gz
	@mkdir -p $(BUILD)
	git archive --prefix=iolog-$(VERSION)/ -o $(BUILD)/iolog-$(VERSION).tar.gz HEAD

# dpkg-shlibdeps wants to start in a folder that has a debian/control.
DEB := $(abspath $(BUILD))/deb
deb: all ## make a package for this Debian or Ubuntu release, in build/
	$(RM) -r $(DEB)
	$(MAKE) -s install DESTDIR=$(DEB)/debian/iolog PREFIX=/usr
	install -dm755 $(DEB)/debian/iolog/DEBIAN && touch $(DEB)/debian/control
	cd $(DEB)/debian/iolog/usr && strip bin/* && strip -g lib/*.a && gzip -9n share/man/man1/*
	cd $(DEB) && libraries=$$(dpkg-shlibdeps -O debian/iolog/usr/bin/*) && printf '%s\n' \
		'Package: iolog' 'Version: $(VERSION)' "Architecture: $$(dpkg --print-architecture)" \
		'Maintainer: The iolog project' 'Section: science' 'Priority: optional' \
		"Installed-Size: $$(du -sk debian/iolog | cut -f1)" \
		"Depends: $${libraries#*=}, fonts-dejavu-core, tzdata" 'Suggests: sqlite3' \
		'Description: offline analysis of the I/O of HPC jobs' \
		' Reports, figures and SQL from Darshan logs, Slurm dumps and traces.' \
		>debian/iolog/DEBIAN/control
	dpkg-deb --root-owner-group --build $(DEB)/debian/iolog $(BUILD)

DEMO := $(BUILD)/demo
demo: export IOLOG_DB := $(DEMO)/iolog.db
demo: all ## import a sample job, print its top files and draw two figures
	@$(RM) -r $(DEMO) && mkdir -p $(DEMO)
	$(BUILD)/bin/iolog-import testdata/heat3d
	$(BUILD)/bin/iolog-report --top-files
	$(BUILD)/bin/iolog-plot --timeline -o $(DEMO)/timeline.png
	$(BUILD)/bin/iolog-plot --heatmap -o $(DEMO)/heatmap.png
	@echo 'The figures are $(DEMO)/timeline.png and $(DEMO)/heatmap.png.'
	@echo 'Next, try: $(BUILD)/bin/iolog report --db $(IOLOG_DB)'

GALLERY := TZ=UTC $(BUILD)/bin/iolog-plot --size 1100x690
gallery: all ## draw docs/images/ from testdata/
	@mkdir -p docs/images
	$(GALLERY) --size 1100x760 -o docs/images/timeline.png testdata/heat3d
	$(GALLERY) --heatmap -o docs/images/heatmap.png testdata/heat3d
	$(GALLERY) --heatmap --by rank -o docs/images/ranks.png testdata/heat3d
	$(GALLERY) --offsets --include 'checkpoint.0001' --include 'part0.dat' --to 40 \
		-o docs/images/offsets.png testdata/heat3d
	$(GALLERY) --sizes -o docs/images/sizes.png testdata/traces/otf-plain
	$(GALLERY) --cost -o docs/images/cost.png testdata/heat3d
	$(GALLERY) --messages -o docs/images/messages.png testdata/traces/otf-ring

test: all $(BUILD)/tests $(BUILD)/write_faults.so ## run the tests; ONLY='suite/*' picks some
	@test -d ../shared/corpus || echo 'No ../shared/corpus: the tests that read it are skipped.'
	IOLOG_BIN=$(abspath $(BUILD))/bin $(BUILD)/tests $(if $(ONLY),--filter '$(ONLY)')

sanitize: ## run the tests under ASan and UBSan
	LSAN_OPTIONS=suppressions=$(CURDIR)/render/tests/leaks.supp:print_suppressions=0 \
	$(MAKE) test BUILD=$(BUILD)/sanitize \
		CFLAGS='-O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'

# libFuzzer needs clang. ONLY='strace otf' runs some of the targets that cmd/fuzz/run lists.
FUZZ_SECONDS ?= 300
fuzz: ## fuzz each parser for FUZZ_SECONDS (300)
	$(MAKE) $(BUILD)/fuzz/harness BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
	cmd/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(ONLY)

$(BUILD)/harness: $(BUILD)/cmd/fuzz/harness.o $(BUILD)/libsql.a $(BUILD)/libparse.a
	$(LINK) -fsanitize=fuzzer $^ $(SQL_LIBS) $(PARSE_LIBS) -o $@

BENCH_TOOLS := $(addprefix $(BUILD)/cmd/bench/,measure generate/darshan \
	$(if $(OTF2_PACKAGE),generate/otf2))
bench: all $(BENCH_TOOLS) ## time whole commands; PARTS='darshan text views merge growth pydarshan' picks some
	cmd/bench/run.sh $(BUILD) $(PARTS)

$(BENCH_TOOLS): %: %.o
	$(LINK) $< $(PARSE_LIBS) -o $@

docs/views.md: $(BUILD)/bin/iolog-sql docs/views.awk
	$< --schema | awk -f docs/views.awk >$@

format: ## format the C files
	clang-format -i $(C_FILES) $(HEADERS)

format-check:
	clang-format --dry-run --Werror $(C_FILES) $(HEADERS)

# IN=sql/ checks one folder.
tidy: $(patsubst %.c,$(BUILD)/%.tidy,$(filter $(IN)%,$(C_FILES)))
$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	@clang-tidy --quiet $< -- $(LANGUAGE) >$@.log 2>&1 || { cat $@.log; false; }
	@touch $@

lint: format-check tidy ## run clang-format and clang-tidy

clean: ## delete build/
	$(RM) -r $(BUILD)

-include $(C_FILES:%.c=$(BUILD)/%.d)
endif
