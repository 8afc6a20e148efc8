# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libresident_analysis.la
libresident_analysis_la_SOURCES = \
	src/tool/analyse/resident/allocator_models.c src/tool/analyse/resident/allocator_models.h \
	src/tool/analyse/resident/memory_history.c src/tool/analyse/resident/memory_history.h \
	src/tool/analyse/resident/page_list_choice.c src/tool/analyse/resident/page_list_choice.h \
	src/tool/analyse/resident/page_table.c src/tool/analyse/resident/page_table.h \
	src/tool/analyse/resident/resident_analyser.c src/tool/analyse/resident/resident_analyser.h \
	src/tool/analyse/resident/resident_blocks.c src/tool/analyse/resident/resident_blocks.h \
	src/tool/analyse/resident/resident_split.c src/tool/analyse/resident/resident_split.h \
	src/tool/analyse/resident/resident_summary.c \
	src/tool/analyse/resident/rss_series.c src/tool/analyse/resident/rss_series.h
