# SPDX-License-Identifier: MIT
noinst_HEADERS += \
	src/common/system/numbered_entries.h \
	src/common/system/proc_lines.h \
	src/common/system/run_identity.h \
	src/common/system/system.h \
	src/common/system/thread_usage.h \
	src/common/system/ticks.h \
	src/common/system/word_cache.h
