# The whole build, into build/. `make help` lists the targets.
VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
MAKEFLAGS += --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))

# OTF2 is optional; OTF2=no builds without it.
OTF2 ?= $(shell $(PKG_CONFIG) --exists otf2 && echo yes)
OTF2_PACKAGE := $(if $(filter yes,$(OTF2)),otf2)

libs = $(shell $(PKG_CONFIG) --silence-errors --libs $(1))
PARSE_LIBS := $(call libs,libarchive zlib libxxhash jansson $(OTF2_PACKAGE)) -lbz2 -lm
SQL_LIBS := $(call libs,sqlite3) -lunistring
RENDER_LIBS := $(call libs,cairo libpng) -lm
TEST_LIBS := $(call libs,criterion)
INCLUDES := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --silence-errors --cflags \
	libarchive zlib libxxhash jansson sqlite3 cairo libpng $(OTF2_PACKAGE)))

LANGUAGE := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DIOLOG_VERSION='"$(VERSION)"' \
	$(if $(OTF2_PACKAGE),-DIOLOG_OTF2) -I. $(INCLUDES)
WARNINGS := -Wall -Wextra -Wshadow $(if $(WERROR),-Werror)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -pthread -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -Wl,--as-needed

FOLDERS := libparse sql render cmd
C_FILES := $(sort $(shell find $(FOLDERS) -name '*.c'))
HEADERS := $(sort $(shell find $(FOLDERS) -name '*.h'))
TEST_FILES := $(sort $(shell find $(FOLDERS) -name '*.c' -path '*/tests/*'))
# Programs of their own that only developers run.
TOOL_FILES := $(sort $(shell find $(FOLDERS) -name '*.c' \( -path '*/bench/*' -o -path '*/fuzz/*' \)))
PRODUCT_FILES := $(filter-out $(TEST_FILES) $(TOOL_FILES),$(C_FILES))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

.PHONY: all test sanitize lint format format-check tidy clean
.DELETE_ON_ERROR:
.SECONDARY:

# Each folder of cmd/ with a main.c is a program.
COMMANDS := $(filter-out front,$(patsubst cmd/%/main.c,%,$(wildcard cmd/*/main.c)))
PROGRAMS := $(BUILD)/bin/iolog $(COMMANDS:%=$(BUILD)/bin/iolog-%)
LIBRARIES := $(addprefix $(BUILD)/lib,cmd.a sql.a render.a parse.a)
ALL_LIBS := $(SQL_LIBS) $(RENDER_LIBS) $(PARSE_LIBS)
SQL_FILES := $(sort $(shell find sql -name '*.sql'))

all: $(PROGRAMS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/libparse.a: $(call objects,$(filter libparse/%,$(PRODUCT_FILES)))
$(BUILD)/libsql.a: $(call objects,$(filter sql/%,$(PRODUCT_FILES))) $(BUILD)/sql_texts.o
$(BUILD)/libcmd.a: $(call objects,$(filter-out %/main.c,$(filter cmd/%,$(PRODUCT_FILES))))
$(BUILD)/librender.a: $(call objects,$(filter render/%,$(PRODUCT_FILES)))
$(BUILD)/%.a:
	@mkdir -p $(@D)
	$(RM) $@ && $(AR) rcs $@ $^

# The folders are listed so that a deleted file counts as a change.
$(BUILD)/sql_texts.c: sql/embed.awk $(SQL_FILES) $(sort $(dir $(SQL_FILES)))
	@mkdir -p $(@D)
	awk -f $< $(SQL_FILES) >$@
$(BUILD)/sql_texts.o: $(BUILD)/sql_texts.c
	$(COMPILE) -c $< -o $@

# --as-needed leaves each program only the libraries that it uses.
$(BUILD)/bin/iolog-%: $(BUILD)/cmd/%/main.o $(LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) $^ $(ALL_LIBS) -o $@

$(BUILD)/bin/iolog: $(BUILD)/cmd/front/main.o
	@mkdir -p $(@D)
	$(LINK) $^ -o $@

$(BUILD)/tests: $(call objects,$(TEST_FILES)) $(LIBRARIES)
	$(LINK) $^ $(TEST_LIBS) $(ALL_LIBS) -o $@

# ONLY='suite/*' runs some of the tests.
test: all $(BUILD)/tests
	@test -d ../shared/corpus || echo 'No ../shared/corpus: the tests that read it are skipped.'
	IOLOG_BIN=$(abspath $(BUILD))/bin $(BUILD)/tests $(if $(ONLY),--filter '$(ONLY)')

sanitize:
	$(MAKE) test BUILD=$(BUILD)/sanitize \
		CFLAGS='-O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'

format:
	clang-format -i $(C_FILES) $(HEADERS)

format-check:
	clang-format --dry-run --Werror $(C_FILES) $(HEADERS)

# IN=sql/ checks one folder.
tidy: $(patsubst %.c,$(BUILD)/%.tidy,$(filter $(IN)%,$(C_FILES)))
$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	@clang-tidy --quiet $< -- $(LANGUAGE) >$@.log 2>&1 || { cat $@.log; false; }
	@touch $@

lint: format-check tidy

clean:
	$(RM) -r $(BUILD)

-include $(C_FILES:%.c=$(BUILD)/%.d)
