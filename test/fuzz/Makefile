# The fuzzer, for test/fuzz/run, which calls this from the top of the checkout.
PG_CONFIG ?= pg_config
BUILD = build/fuzz

# Of src/sim/nodes only the parsers: the sanitizer keeps its tables of functions, and all that they call.
SOURCES = $(filter-out %_sql.c src/common/module.c src/time/dated_% src/time/slices.c src/time/stretches.c src/time/tally.c \
	src/page/% src/answer/% src/cli/% src/sim/nodes/%,$(wildcard src/*/*.c src/*/*/*.c)) \
	$(addprefix src/sim/nodes/,jobs.c jobs_text.c details.c settings.c limit_list.c option_values.c preempt_rules.c) \
	src/answer/input/survey.c src/answer/input/survey_text.c \
	src/common/encoding_sql.c src/common/value_sql.c src/read/reader_sql.c $(wildcard test/fuzz/*.c)
INCLUDES := -Isrc -isystem $(shell $(PG_CONFIG) --includedir-server)

# The stack's depth varies with its address, so as coverage it would make runs differ.
SANITIZE = -fsanitize=fuzzer,address,undefined,float-cast-overflow -fno-sanitize-recover=all \
	-fno-sanitize-coverage=stack-depth

# The linker drops what no parser reaches, so that needs no stand-in.
$(BUILD)/fuzzer: $(SOURCES:%.c=$(BUILD)/%.o)
	clang $(SANITIZE) -Wl,--gc-sections,-z,start-stop-gc $^ -o $@ \
		-L$(shell $(PG_CONFIG) --pkglibdir) -L$(shell $(PG_CONFIG) --libdir) -lpgcommon -lpgport

$(BUILD)/%.o: %.c $(filter-out src/cli/%,$(wildcard src/*/*.h src/*/*/*.h test/fuzz/*.h)) test/fuzz/Makefile
	mkdir -p $(@D)
	clang -std=gnu11 -D_GNU_SOURCE $(INCLUDES) -g -O1 -fno-wrapv -fno-strict-aliasing -ffp-contract=off \
		-Wno-ignored-attributes -ffunction-sections -fdata-sections $(SANITIZE) -c $< -o $@

# Tracing the readers' comparisons would halve their speed, and the dictionary has their words.
$(BUILD)/src/read/%.o: SANITIZE += -fno-sanitize-coverage=trace-cmp
$(BUILD)/test/fuzz/palloc.o: SANITIZE =
