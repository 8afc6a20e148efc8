# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libprocess.la
libprocess_la_SOURCES = \
	src/recorder/hooks/process/child_ends.c \
	src/recorder/hooks/process/credentials.c \
	src/recorder/hooks/process/exec.c \
	src/recorder/hooks/process/exit.c \
	src/recorder/hooks/process/fork.c \
	src/recorder/hooks/process/handover.c src/recorder/hooks/process/handover.h \
	src/recorder/hooks/process/limits.c \
	src/recorder/hooks/process/memory_locking.c src/recorder/hooks/process/memory_locking.h \
	src/recorder/hooks/process/page_list_events.c src/recorder/hooks/process/page_list_events.h \
	src/recorder/hooks/process/process_hooks.h \
	src/recorder/hooks/process/shell_commands.c \
	src/recorder/hooks/process/system_calls.c \
	src/recorder/hooks/process/thread_hooks.c \
	src/recorder/hooks/process/virtual_size.c src/recorder/hooks/process/virtual_size.h
libprocess_la_CFLAGS = $(PRELOAD_CFLAGS)
