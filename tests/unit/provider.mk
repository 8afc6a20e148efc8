# Suites for the code that runs in traced programs.

EXTRA_DIST += tests/unit/seeded.h

## unwind

# The same frames, built in several ways. -rpath makes libtool build a shared library.
LINKS_FILES = tests/unit/unwind/links.c tests/unit/unwind/chain.h
LINKS_FLAGS = $(AM_CFLAGS) -fasynchronous-unwind-tables
LINKS_LIBRARY_FLAGS = -module -avoid-version -rpath /nowhere -Wl,--build-id
EXTRA_LTLIBRARIES = \
	tests/unit/unwind/libwith_fp.la tests/unit/unwind/libwithout_fp.la \
	tests/unit/unwind/libwithout_cfi.la tests/unit/unwind/libchain.la \
	tests/unit/unwind/links.la tests/unit/unwind/links_with_fp.la
tests_unit_unwind_libwith_fp_la_SOURCES = $(LINKS_FILES)
tests_unit_unwind_libwith_fp_la_CFLAGS = $(LINKS_FLAGS) -DLINKS=with_fp -fno-omit-frame-pointer
tests_unit_unwind_libwithout_fp_la_SOURCES = $(LINKS_FILES)
tests_unit_unwind_libwithout_fp_la_CFLAGS = $(LINKS_FLAGS) -DLINKS=without_fp -fomit-frame-pointer
tests_unit_unwind_libwithout_cfi_la_SOURCES = $(LINKS_FILES)
tests_unit_unwind_libwithout_cfi_la_CFLAGS = $(AM_CFLAGS) -DLINKS=without_cfi \
	-fno-omit-frame-pointer -fno-asynchronous-unwind-tables -fno-unwind-tables
tests_unit_unwind_links_la_SOURCES = $(LINKS_FILES)
tests_unit_unwind_links_la_CFLAGS = $(LINKS_FLAGS) -DLINKS=loaded -fomit-frame-pointer
tests_unit_unwind_links_la_LDFLAGS = $(LINKS_LIBRARY_FLAGS)
tests_unit_unwind_links_with_fp_la_SOURCES = $(LINKS_FILES)
tests_unit_unwind_links_with_fp_la_CFLAGS = $(LINKS_FLAGS) -DLINKS=loaded -fno-omit-frame-pointer
tests_unit_unwind_links_with_fp_la_LDFLAGS = $(LINKS_LIBRARY_FLAGS)

tests_unit_unwind_libchain_la_SOURCES = \
	tests/unit/unwind/chain.c tests/unit/unwind/chain.h \
	tests/unit/unwind/oracle.c tests/unit/unwind/oracle.h
tests_unit_unwind_libchain_la_CFLAGS = $(LINKS_FLAGS) \
	-DLIBRARY_DIR='"$(abs_top_builddir)/tests/unit/unwind/.libs"'
tests_unit_unwind_libchain_la_LIBADD = tests/unit/unwind/libwith_fp.la \
	tests/unit/unwind/libwithout_fp.la tests/unit/unwind/libwithout_cfi.la
EXTRA_tests_unit_unwind_libchain_la_DEPENDENCIES = \
	tests/unit/unwind/links.la tests/unit/unwind/links_with_fp.la

CLEANFILES += $(EXTRA_LTLIBRARIES)

UNWIND_UNIT_LIBS = libunwinder.la $(UNIT_LIBS) -ldl -lpthread

UNIT_TESTS += tests/unit/unwind/walk.test
tests_unit_unwind_walk_test_SOURCES = tests/unit/unwind/walk.c
tests_unit_unwind_walk_test_LDADD = tests/unit/unwind/libchain.la $(UNWIND_UNIT_LIBS)

if NATIVE_WALKER
UNIT_TESTS += tests/unit/unwind/recall.test tests/unit/unwind/readelf.test
tests_unit_unwind_recall_test_SOURCES = tests/unit/unwind/recall.c
tests_unit_unwind_recall_test_LDADD = tests/unit/unwind/libchain.la $(UNWIND_UNIT_LIBS)
tests_unit_unwind_readelf_test_SOURCES = tests/unit/unwind/readelf.c
tests_unit_unwind_readelf_test_LDADD = $(UNWIND_UNIT_LIBS)
endif

include tests/fuzz/provider.mk
