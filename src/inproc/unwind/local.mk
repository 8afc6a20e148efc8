noinst_LTLIBRARIES += libwalk.la
libwalk_la_SOURCES = \
	src/inproc/unwind/libunwind.c src/inproc/unwind/libunwind.h \
	src/inproc/unwind/readable.c src/inproc/unwind/readable.h \
	src/inproc/unwind/rule.c src/inproc/unwind/rule.h \
	src/inproc/unwind/rule_making.h \
	src/inproc/unwind/walk_modules.c
libwalk_la_CFLAGS = $(IN_PROCESS_CFLAGS)
libwalk_la_SOURCES += src/inproc/unwind/walk.h
if NATIVE_WALKER
libwalk_la_SOURCES += \
	src/inproc/unwind/step.c src/inproc/unwind/step.h \
	src/inproc/unwind/walk.c src/inproc/unwind/walker.c
endif

if ARM_WALKER
libwalk_la_SOURCES += src/inproc/unwind/rule_arm.c src/inproc/unwind/step_arm.c
libwalk_la_LIBADD = libarm.la
else
libwalk_la_SOURCES += src/inproc/unwind/rule_cfi.c
if NATIVE_WALKER
libwalk_la_SOURCES += src/inproc/unwind/step_cfi.c
endif
endif
