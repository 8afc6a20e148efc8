# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libattach.la
libattach_la_SOURCES = \
	src/tool/record/attach/aarch64_interrupted_call.c \
	src/tool/record/attach/aarch64_process_features.c \
	src/tool/record/attach/aarch64_registers.c src/tool/record/attach/aarch64_registers.h \
	src/tool/record/attach/aarch64_signal_frame.c \
	src/tool/record/attach/admission.c src/tool/record/attach/admission.h \
	src/tool/record/attach/attachment.c src/tool/record/attach/attachment.h \
	src/tool/record/attach/held_thread.c src/tool/record/attach/held_thread.h \
	src/tool/record/attach/joining.c src/tool/record/attach/joining.h \
	src/tool/record/attach/remote_symbols.c src/tool/record/attach/remote_symbols.h \
	src/tool/record/attach/process_modules.c src/tool/record/attach/process_modules.h \
	src/tool/record/attach/process_view.c src/tool/record/attach/process_view.h \
	src/tool/record/attach/processor.h \
	src/tool/record/attach/safe_point.c src/tool/record/attach/safe_point.h \
	src/tool/record/attach/stack_room.c src/tool/record/attach/stack_room.h \
	src/tool/record/attach/stops.c src/tool/record/attach/stops.h \
	src/tool/record/attach/visit.c src/tool/record/attach/visit.h \
	src/tool/record/attach/x86_64_process_features.c \
	src/tool/record/attach/x86_64_registers.c src/tool/record/attach/x86_64_registers.h \
	src/tool/record/attach/x86_64_signal_frame.c
libattach_la_CFLAGS = $(librecord_la_CFLAGS)
