# The folders behind view and report.
if BUILD_TOOL
noinst_LTLIBRARIES += libtables.la
libtables_la_SOURCES = \
	src/util/hash_map.c src/util/hash_map.h \
	src/util/string_pool.c src/util/string_pool.h \
	src/util/text_file.c src/util/text_file.h
libtables_la_CFLAGS = $(AM_CFLAGS) $(XXHASH_CFLAGS)

include src/model/local.mk
include src/trace/local.mk
include src/symbol/local.mk
include src/output/local.mk
include tests/analysis.mk

ANALYSIS_COMMANDS = src/cli/analysis.c src/cli/analysis.h src/cli/report.c src/cli/view.c
# libiberty has an xcalloc too, and libtool would put it before libutil.la. An object comes first.
ANALYSIS_LINK = src/util/memory.lo liboutput.la libtrace.la libsymbol.la libmodel.la libtables.la \
	$(DEMANGLE_LIBS)
endif
