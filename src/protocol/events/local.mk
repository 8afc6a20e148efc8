# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libevents.la
libevents_la_SOURCES = \
	src/protocol/events/descriptor_events.h \
	src/protocol/events/heap_call.h \
	src/protocol/events/packed_format.h \
	src/protocol/events/packed_sources.h \
	src/protocol/events/page_list_format.h \
	src/protocol/events/realtime_events.h \
	src/protocol/events/recorded_events.c src/protocol/events/recorded_events.h \
	src/protocol/events/sample_source.h \
	src/protocol/events/scan_words.h \
	src/protocol/events/wait_account.h
libevents_la_CFLAGS = $(IN_PROCESS_CFLAGS)
