noinst_LTLIBRARIES += librecord.la
librecord_la_SOURCES = \
	src/tool/record/keep_perf_maps.c src/tool/record/keep_perf_maps.h \
	src/tool/record/kernel.c src/tool/record/kernel.h \
	src/tool/record/live_recording.c src/tool/record/live_recording.h \
	src/tool/record/output_folder.c src/tool/record/output_folder.h \
	src/tool/record/read_back.c src/tool/record/read_back.h \
	src/tool/record/packer_process.c src/tool/record/packer_process.h \
	src/tool/record/program.c src/tool/record/program.h \
	src/tool/record/progress.c src/tool/record/progress.h \
	src/tool/record/recorder.c src/tool/record/recorder.h \
	src/tool/record/recording_end.c src/tool/record/recording_end.h \
	src/tool/record/rolling.c src/tool/record/rolling.h \
	src/tool/record/signals.c src/tool/record/signals.h
librecord_la_CFLAGS = $(AM_CFLAGS) $(LTTNG_CTL_CFLAGS)
librecord_la_LIBADD = libattach.la librescue.la

include src/tool/record/attach/local.mk
include src/tool/record/rescue/local.mk
