# The command, which the Makefile at the top builds and installs with the extension.
PROGRAM = fairshare
OBJS = $(patsubst %.c,%.o,$(sort $(wildcard *.c */*.c)))

RELEASE := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" ../../fairshare.control)

override PG_CPPFLAGS += -I.. -I$(libpq_srcdir) -DFAIRSHARE_VERSION='"$(RELEASE)"' -DPG_BINDIR='"$(bindir)"'
override PG_CFLAGS += -Wno-declaration-after-statement
override with_llvm = no

# iconv is in the C library, or else beside PostgreSQL's.
ICONV = $(if $(wildcard $(libdir)/libiconv.*)$(filter darwin,$(PORTNAME)),-liconv)
PG_LIBS_INTERNAL = -L$(pkglibdir) -lpgfeutils $(libpq_pgport) $(ICONV)

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

# PGXS would link all that the server needs, whose development files are rarely installed.
LIBS := $(filter -lpgcommon -lpgport -lintl -lm,$(LIBS))

$(OBJS): $(wildcard *.h */*.h) ../../fairshare.control

install: install-manual
uninstall: uninstall-manual

install-manual:
	$(MKDIR_P) '$(DESTDIR)$(mandir)/man1'
	$(INSTALL_DATA) fairshare.1 '$(DESTDIR)$(mandir)/man1/'

uninstall-manual:
	rm -f '$(DESTDIR)$(mandir)/man1/fairshare.1'

.PHONY: install-manual uninstall-manual
