noinst_LTLIBRARIES += libprocess.la
libprocess_la_SOURCES = \
	src/inproc/process/virtual_size.c src/inproc/process/virtual_size.h \
	src/inproc/process/child_ends.c \
	src/inproc/process/close.c \
	src/inproc/process/credentials.c \
	src/inproc/process/exec.c \
	src/inproc/process/exit.c \
	src/inproc/process/fork.c \
	src/inproc/process/handover.c src/inproc/process/handover.h \
	src/inproc/process/limits.c \
	src/inproc/process/memory_locking.c src/inproc/process/memory_locking.h \
	src/inproc/process/process_hooks.h \
	src/inproc/process/seccomp.c src/inproc/process/seccomp.h \
	src/inproc/process/shell_commands.c \
	src/inproc/process/system_calls.c \
	src/inproc/process/thread_hooks.c \
	src/inproc/process/time64.h
libprocess_la_CFLAGS = $(PRELOAD_CFLAGS)

include src/inproc/process/descriptors/local.mk
include src/inproc/process/time/local.mk
