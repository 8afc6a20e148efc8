# SPDX-License-Identifier: MIT
# What keeps a trace readable when the daemon or the disk fails, or while it is running.
noinst_LTLIBRARIES += librescue.la
librescue_la_SOURCES = \
	src/tool/record/rescue/metadata_backup.c src/tool/record/rescue/metadata_backup.h \
	src/tool/record/rescue/metadata_stand_in.c src/tool/record/rescue/metadata_stand_in.h
librescue_la_CFLAGS = $(librecord_la_CFLAGS)
