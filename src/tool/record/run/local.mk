# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += librecord.la
librecord_la_SOURCES = \
	src/tool/record/run/cache_modules.c src/tool/record/run/cache_modules.h \
	src/tool/record/run/copy_perf_maps.c src/tool/record/run/copy_perf_maps.h \
	src/tool/record/run/kernel.c src/tool/record/run/kernel.h \
	src/tool/record/run/live_recording.c src/tool/record/run/live_recording.h \
	src/tool/record/run/output_directory.c src/tool/record/run/output_directory.h \
	src/tool/record/run/packer_process.c src/tool/record/run/packer_process.h \
	src/tool/record/run/page_opener.c src/tool/record/run/page_opener.h \
	src/tool/record/run/program.c src/tool/record/run/program.h \
	src/tool/record/run/read_back.c src/tool/record/run/read_back.h \
	src/tool/record/run/recorder.c src/tool/record/run/recorder.h \
	src/tool/record/run/recording_end.c src/tool/record/run/recording_end.h \
	src/tool/record/run/rolling.c src/tool/record/run/rolling.h \
	src/tool/record/run/signals.c src/tool/record/run/signals.h \
	src/tool/record/run/outcome_message.c src/tool/record/run/outcome_message.h
librecord_la_CFLAGS = $(AM_CFLAGS) $(LTTNG_CTL_CFLAGS)
librecord_la_LIBADD = libattach.la librescue.la
