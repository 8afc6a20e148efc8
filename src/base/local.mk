noinst_HEADERS = \
	src/base/compiler.h src/base/cursor.h src/base/hash.h src/base/string.h src/base/system.h \
	src/base/word_cache.h

# For code that runs in traced programs. A walk starts in our own frames, and a signal can stop them
# at any instruction, so they need full unwind tables whatever CFLAGS says. Merging the copies of
# small structures into vector moves stalls on the stores that have just filled them.
IN_PROCESS_CFLAGS = $(AM_CFLAGS) -fasynchronous-unwind-tables -fno-plt -ffunction-sections \
	-fno-tree-slp-vectorize
