# SPDX-License-Identifier: MIT
bin_PROGRAMS += lttng-callstack
lttng_callstack_SOURCES = \
	src/tool/cli/analysis.c src/tool/cli/analysis.h \
	src/tool/cli/command.h \
	src/tool/cli/doctor_command.c \
	src/tool/cli/main.c \
	src/tool/cli/options.c src/tool/cli/options.h \
	src/tool/cli/pack_command.c \
	src/tool/cli/record_command.c \
	src/tool/cli/record_request.c src/tool/cli/record_request.h \
	src/tool/cli/report_command.c \
	src/tool/cli/report_limit.c src/tool/cli/report_limit.h \
	src/tool/cli/report_reading.c src/tool/cli/report_reading.h \
	src/tool/cli/suggest.c src/tool/cli/suggest.h \
	src/tool/cli/top_command.c \
	src/tool/cli/view_command.c
# libiberty has an xcalloc too, and libtool would put it before libutil.la. An object comes first.
lttng_callstack_LDADD = src/tool/base/util/libutil_la-memory.lo libdoctor.la librecord.la \
	libcoverage.la libdaemon.la libplan.la libtop.la libnaming.la liboutput.la libtrace.la \
	libsymbol.la libcaveats.la libanalysis.la libselect.la $(CTF_LIBS) $(MODEL_LIBS) \
	$(DEMANGLE_LIBS)
