# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += librss_watch.la
librss_watch_la_SOURCES = \
	src/tool/record/packer/resident/page_list.c src/tool/record/packer/resident/page_list.h \
	src/tool/record/packer/resident/page_list_rounds.c src/tool/record/packer/resident/page_list_rounds.h \
	src/tool/record/packer/resident/rss_watch.c src/tool/record/packer/resident/rss_watch.h
librss_watch_la_LIBADD = -lpthread
