# The folders behind record and doctor.
include src/wrapper/local.mk

if BUILD_TOOL
noinst_LTLIBRARIES += libsystem.la
libsystem_la_SOURCES = \
	src/util/clock.h \
	src/util/last_trace.c src/util/last_trace.h \
	src/util/path.c src/util/path.h \
	src/util/process.c src/util/process.h \
	src/util/shell.c src/util/shell.h \
	src/util/size.c src/util/size.h \
	src/util/strings.c src/util/strings.h
libutil_la_LIBADD = libsystem.la

include src/session/local.mk
include src/doctor/local.mk
include tests/recording.mk

RECORDING_COMMANDS = \
	src/cli/doctor.c \
	src/cli/record.c \
	src/cli/record_request.c src/cli/record_request.h
RECORDING_LINK = libdoctor.la libsession.la
endif
