# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libwait_hooks.la
libwait_hooks_la_SOURCES = \
	src/recorder/hooks/time/waits/blocking_calls.c \
	src/recorder/hooks/time/waits/lock_holders.c src/recorder/hooks/time/waits/lock_holders.h \
	src/recorder/hooks/time/waits/lock_hooks.c \
	src/recorder/hooks/time/waits/sleep_meter.c src/recorder/hooks/time/waits/sleep_meter.h \
	src/recorder/hooks/time/waits/waits.c src/recorder/hooks/time/waits/waits.h
libwait_hooks_la_CFLAGS = $(PRELOAD_CFLAGS)
