noinst_HEADERS += \
	src/inproc/support/numbered_entries.h \
	src/inproc/support/proc_lines.h \
	src/inproc/support/run_identity.h \
	src/inproc/support/shortcuts.h \
	src/inproc/support/system.h \
	src/inproc/support/ticks.h \
	src/inproc/support/word_cache.h
