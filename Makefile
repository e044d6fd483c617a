EXTENSION = fairshare
EXTVERSION = 0.3.0

MODULE_big = fairshare
SOURCES = $(filter-out src/cli/%,$(sort $(wildcard src/*/*.c src/*/*/*.c)))
INCLUDED = $(filter-out src/cli/%,$(wildcard src/*/*.h src/*/*/*.h))
OBJS = $(SOURCES:.c=.o)
STYLE = src/page/style.inc
EXTRA_CLEAN = $(STYLE)

# The install script is these types, then these fragments of sql/, in order.
TYPES = share_tree share_usage share_rules share_timeline resources resource_request resource_pool \
	work_plan duration_model workload cpu_snapshot share_resources schedule_jobs job_survey
ORDERED_TYPES = resources resource_request
TOPICS = $(sort $(wildcard sql/[0-9]*.sql))
FRESH_SQL = sql/fairshare--$(EXTVERSION).sql

DATA_built = $(FRESH_SQL)
# The upgrade scripts, which are written by hand.
DATA = $(wildcard sql/upgrade/*.sql)
# psql scripts for the databases that sites have. CREATE EXTENSION does not read them.
SITES = $(wildcard sql/sites/*.sql)

REGRESS = $(basename $(notdir $(sort $(wildcard test/sql/*.sql))))
REGRESS_OPTS = --inputdir=test --load-extension=fairshare --encoding=UTF8 --no-locale

# Without contraction, every machine computes the same floats.
override PG_CPPFLAGS += -Isrc
override PG_CFLAGS += -ffp-contract=off -fvisibility=hidden -Wno-declaration-after-statement
# JIT inlining gains nothing here, and its bitcode would need clang.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))
ifneq ($(and $(PGXS),$(wildcard $(shell $(PG_CONFIG) --includedir-server 2>/dev/null)/postgres.h)),)
include $(PGXS)

# The command has a Makefile of its own.
COMMAND_TARGETS = all-command install-command uninstall-command clean-command
.PHONY: $(COMMAND_TARGETS)
all install uninstall clean: %: %-command
install-command: all-command
$(COMMAND_TARGETS):
	$(MAKE) -C src/cli PG_CONFIG='$(PG_CONFIG)' $(@:-command=)

.PHONY: install-sites uninstall-sites
install uninstall: %: %-sites
install-sites:
	$(MKDIR_P) '$(DESTDIR)$(datadir)/fairshare/sites'
	for script in $(SITES); do $(INSTALL_DATA) $$script '$(DESTDIR)$(datadir)/fairshare/sites/' || exit; done
uninstall-sites:
	rm -f $(SITES:sql/%='$(DESTDIR)$(datadir)/fairshare/%')

.PHONY: install-alerts uninstall-alerts
install uninstall: %: %-alerts
install-alerts:
	$(MKDIR_P) '$(DESTDIR)$(datadir)/fairshare/prometheus'
	$(INSTALL_DATA) prometheus/alerts.yml '$(DESTDIR)$(datadir)/fairshare/prometheus/'
uninstall-alerts:
	rm -f '$(DESTDIR)$(datadir)/fairshare/prometheus/alerts.yml'
else
all install installcheck:
	@echo "PostgreSQL's headers are missing. Run scripts/need postgres, or set PG_CONFIG." >&2; exit 1
clean:
endif

$(OBJS): $(INCLUDED)
src/page/html.o: $(STYLE)

# The pages' CSS as C strings, without its comments and indentation.
$(STYLE): src/page/page.css
	sed '/^\/\*/d; /^$$/d; s/^[[:blank:]]*//; s/["\\]/\\&/g; s/.*/"&\\n"/' $< >$@

$(FRESH_SQL): $(wildcard sql/*.in) $(TOPICS) Makefile
	{ printf '%s\n' '\echo Use "CREATE EXTENSION fairshare" to load this file. \quit'; \
	  for type in $(TYPES); do sed "s/@TYPE@/$$type/g; s/@IS_resources@/true/; s/@IS_.*@/false/" sql/type.sql.in; done; \
	  for type in $(ORDERED_TYPES); do sed "s/@TYPE@/$$type/g" sql/order.sql.in; done; \
	  cat $(TOPICS); } >$@

# Each of these installs what it lacks, and uses a throwaway server.
CLUSTER = PG_CONFIG='$(PG_CONFIG)' test/with-cluster
DATA_DIR ?= ../shared/data

.PHONY: demo psql test docs test-versions test-limits test-slurm test-upgrades test-packages sanitize fuzz \
	conformance bench lint format dist deb

# File names reach the command as they were typed, with any $ in them.
override SHARES := $(value SHARES)
override JOBS := $(value JOBS)
export SHARES JOBS

demo:
ifeq ($(SHARES)$(JOBS),)
	@$(CLUSTER) sh -c 'psql -Xq -f docs/sample/load.sql && psql -Xe \
		-c "SELECT name, parent, percent, executing, queued, pledged, rank FROM fairshare_report();"'
else
	@$(CLUSTER) sh -c 'unset PGDATABASE; fairshare report \
		--shares "$${SHARES:-docs/sample/shares.csv}" --jobs "$${JOBS:-docs/sample/jobs.csv}"'
endif

psql:
	@$(CLUSTER) sh -c 'psql -Xq -f docs/sample/load.sql && psql'

test:
	@$(CLUSTER) test/run

docs:
	@UPDATE_DOCS=1 TEST_JOBS=1 $(CLUSTER) test/run test/t/reference.t test/t/docs.t

test-versions:
	@test/versions $(VERSIONS)

test-limits:
	@$(CLUSTER) test/limits/run $(ONLY:%='%')

# The throwaway server has only the extensions that were there before it.
test-slurm:
	@PG_CONFIG='$(PG_CONFIG)' scripts/need postgres
	@scripts/need "$$('$(PG_CONFIG)' --sharedir)/extension/mysql_fdw.control=postgresql-$$('$(PG_CONFIG)' --version | sed 's/[^0-9]*\([0-9]*\).*/\1/')-mysql-fdw"
	@$(CLUSTER) test/slurm/run

test-upgrades:
	@$(CLUSTER) test/run test/upgrades.t

test-packages:
	@test/packages

sanitize:
	@test/sanitize

fuzz:
	@test/fuzz/run $(FUZZ_SECONDS)

conformance:
	@$(CLUSTER) test/conformance/run '$(DATA_DIR)'

bench:
	@SHARED_BUFFERS=2GB SERVER_OPTIONS= $(CLUSTER) bench/run $(ONLY)

lint: $(STYLE)
	@PG_CONFIG='$(PG_CONFIG)' scripts/lint

format:
	@scripts/lint --format

dist:
	@scripts/dist

deb:
	@scripts/deb
