noinst_LTLIBRARIES += libanalysis.la
libanalysis_la_SOURCES = \
	src/tool/analysis/caveats.c src/tool/analysis/caveats.h \
	src/tool/analysis/measure.c src/tool/analysis/measure.h \
	src/tool/analysis/name_caveats.c \
	src/tool/analysis/ownership.c src/tool/analysis/ownership.h \
	src/tool/analysis/profile.c src/tool/analysis/profile.h \
	src/tool/analysis/profile_memory.c src/tool/analysis/profile_memory.h \
	src/tool/analysis/profile_time.c src/tool/analysis/profile_time.h \
	src/tool/analysis/ranking.c src/tool/analysis/ranking.h \
	src/tool/analysis/selection.c src/tool/analysis/selection.h \
	src/tool/analysis/suppressions.c src/tool/analysis/suppressions.h
