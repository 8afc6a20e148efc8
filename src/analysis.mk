# The folders behind view and report.
if BUILD_TOOL
noinst_LTLIBRARIES += libtables.la
libtables_la_SOURCES = \
	src/util/hash_map.c src/util/hash_map.h \
	src/util/string_pool.c src/util/string_pool.h
libtables_la_CFLAGS = $(AM_CFLAGS) $(XXHASH_CFLAGS)

include src/trace/local.mk
include src/symbol/local.mk

ANALYSIS_COMMANDS =
# libiberty has an xcalloc too, and libtool would put it before libutil.la. An object comes first.
ANALYSIS_LINK = src/util/memory.lo libtrace.la libsymbol.la libtables.la $(DEMANGLE_LIBS)
libtrace_la_SOURCES += src/model/event.h src/model/trace_health.h
endif
