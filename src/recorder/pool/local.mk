# SPDX-License-Identifier: MIT
# It has a stack walker of its own, and does not link lttng-ust.
if BUILD_TOOL
lib_LTLIBRARIES += liblttng-ust-callstack-recorder.la
liblttng_ust_callstack_recorder_la_SOURCES = \
	src/recorder/pool/slab_writer.c src/recorder/pool/slab_writer.h \
	src/recorder/pool/pool_events.c \
	src/recorder/pool/pool_process.c \
	src/recorder/pool/stack_numbers.c src/recorder/pool/stack_numbers.h
liblttng_ust_callstack_recorder_la_CFLAGS = $(PRELOAD_CFLAGS)
liblttng_ust_callstack_recorder_la_LIBADD = $(HOOK_LIBS) libworkspace.la libcapture.la \
	$(UNWINDER_LIBS) -ldl -lpthread
liblttng_ust_callstack_recorder_la_LDFLAGS = -avoid-version $(HOOK_LDFLAGS)
endif
