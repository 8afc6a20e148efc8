if BUILD_TOOL
packerexecdir = $(pkglibdir)
packerexec_PROGRAMS = lttng-callstack-packer
lttng_callstack_packer_SOURCES = \
	src/inproc/packer/packed_events.h \
	src/inproc/packer/packer.c \
	src/inproc/packer/sweep.c src/inproc/packer/sweep.h
lttng_callstack_packer_CFLAGS = $(PRELOAD_CFLAGS) -fhosted
lttng_callstack_packer_LDADD = libust.la librebind.la librecording.la $(LTTNG_UST_LIBS) -lpthread
endif
