# SPDX-License-Identifier: MIT
# The table of measures leads from core/ to every analyser, so they are linked as one library.
noinst_LTLIBRARIES += libanalysis.la
libanalysis_la_SOURCES =
libanalysis_la_LIBADD = libanalysis_core.la libheap_analysis.la libmemory_analysis.la \
	libresident_analysis.la libtime_analysis.la libranking.la -lm

include src/tool/analyse/select/local.mk
include src/tool/analyse/core/local.mk
include src/tool/analyse/heap/local.mk
include src/tool/analyse/memory/local.mk
include src/tool/analyse/resident/local.mk
include src/tool/analyse/time/local.mk
include src/tool/analyse/rank/local.mk
include src/tool/analyse/caveats/local.mk
