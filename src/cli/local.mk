if BUILD_TOOL
bin_PROGRAMS += lttng-callstack
lttng_callstack_SOURCES = \
	src/cli/command.h \
	src/cli/main.c \
	src/cli/options.c src/cli/options.h \
	src/cli/suggest.c src/cli/suggest.h \
	$(RECORDING_COMMANDS) $(ANALYSIS_COMMANDS)
lttng_callstack_LDADD = $(RECORDING_LINK) $(ANALYSIS_LINK) libformat.la libutil.la
endif
