# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libwalk.la
libwalk_la_SOURCES = \
	src/stack/unwind/libunwind.c src/stack/unwind/libunwind.h \
	src/stack/unwind/readable.c src/stack/unwind/readable.h \
	src/stack/unwind/rule.c src/stack/unwind/rule.h \
	src/stack/unwind/rule_making.h \
	src/stack/unwind/walk_modules.c
libwalk_la_CFLAGS = $(IN_PROCESS_CFLAGS)
libwalk_la_SOURCES += src/stack/unwind/walk.h
if NATIVE_WALKER
libwalk_la_SOURCES += \
	src/stack/unwind/step.c src/stack/unwind/step.h \
	src/stack/unwind/walk.c src/stack/unwind/walker.c
endif

if ARM_WALKER
libwalk_la_SOURCES += src/stack/unwind/rule_arm.c src/stack/unwind/step_arm.c
libwalk_la_LIBADD = libarm.la
else
libwalk_la_SOURCES += src/stack/unwind/rule_cfi.c
if NATIVE_WALKER
libwalk_la_SOURCES += src/stack/unwind/step_cfi.c
endif
endif
