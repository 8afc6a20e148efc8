# Suites for the code that runs in traced programs.

EXTRA_DIST += tests/unit/seeded.h

## base

UNIT_TESTS += tests/unit/base/cursor.test
tests_unit_base_cursor_test_SOURCES = tests/unit/base/cursor.c
tests_unit_base_cursor_test_LDADD = $(UNIT_LIBS)

UNIT_TESTS += tests/unit/base/hash.test
tests_unit_base_hash_test_SOURCES = tests/unit/base/hash.c
tests_unit_base_hash_test_LDADD = $(UNIT_LIBS)

UNIT_TESTS += tests/unit/base/word_cache.test
tests_unit_base_word_cache_test_SOURCES = tests/unit/base/word_cache.c
tests_unit_base_word_cache_test_LDADD = $(UNIT_LIBS) -lpthread

## format

UNIT_TESTS += tests/unit/format/context_name.test
tests_unit_format_context_name_test_SOURCES = tests/unit/format/context_name.c
tests_unit_format_context_name_test_LDADD = libformat.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/format/decode.test
tests_unit_format_decode_test_SOURCES = tests/unit/format/decode.c
tests_unit_format_decode_test_LDADD = libformat.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/format/encode.test
tests_unit_format_encode_test_SOURCES = tests/unit/format/encode.c
tests_unit_format_encode_test_LDADD = libformat.la $(UNIT_LIBS)

## unwind

# The same frames, built in several ways. -rpath makes libtool build a shared library.
LINKS_FILES = tests/unit/unwind/links.c tests/unit/unwind/chain.h
LINKS_FLAGS = $(AM_CFLAGS) -fasynchronous-unwind-tables
LINKS_LIBRARY_FLAGS = -module -avoid-version -rpath /nowhere -Wl,--build-id
EXTRA_LTLIBRARIES = \
	tests/unit/unwind/libwith_fp.la tests/unit/unwind/libwithout_fp.la \
	tests/unit/unwind/libwithout_cfi.la tests/unit/unwind/libchain.la \
	tests/unit/unwind/links.la tests/unit/unwind/links_with_fp.la tests/unit/unwind/links_twin.la
tests_unit_unwind_libwith_fp_la_SOURCES = $(LINKS_FILES)
tests_unit_unwind_libwith_fp_la_CFLAGS = $(LINKS_FLAGS) -DLINKS=with_fp -fno-omit-frame-pointer
tests_unit_unwind_libwithout_fp_la_SOURCES = $(LINKS_FILES)
tests_unit_unwind_libwithout_fp_la_CFLAGS = $(LINKS_FLAGS) -DLINKS=without_fp -fomit-frame-pointer
tests_unit_unwind_libwithout_cfi_la_SOURCES = $(LINKS_FILES)
tests_unit_unwind_libwithout_cfi_la_CFLAGS = $(AM_CFLAGS) -DLINKS=without_cfi \
	-fno-omit-frame-pointer -fno-asynchronous-unwind-tables -fno-unwind-tables
tests_unit_unwind_links_la_SOURCES = $(LINKS_FILES)
tests_unit_unwind_links_la_CFLAGS = $(LINKS_FLAGS) -fomit-frame-pointer
tests_unit_unwind_links_la_LDFLAGS = $(LINKS_LIBRARY_FLAGS)
tests_unit_unwind_links_twin_la_SOURCES = $(LINKS_FILES)
tests_unit_unwind_links_twin_la_CFLAGS = $(tests_unit_unwind_links_la_CFLAGS)
tests_unit_unwind_links_twin_la_LDFLAGS = $(LINKS_LIBRARY_FLAGS) \
	-Wl,--build-id=0x0123456789abcdef0123456789abcdef01234567
tests_unit_unwind_links_with_fp_la_SOURCES = $(LINKS_FILES)
tests_unit_unwind_links_with_fp_la_CFLAGS = $(LINKS_FLAGS) -fno-omit-frame-pointer
tests_unit_unwind_links_with_fp_la_LDFLAGS = $(LINKS_LIBRARY_FLAGS)

tests_unit_unwind_libchain_la_SOURCES = \
	tests/unit/unwind/chain.c tests/unit/unwind/chain.h \
	tests/unit/unwind/oracle.c tests/unit/unwind/oracle.h
tests_unit_unwind_libchain_la_CFLAGS = $(LINKS_FLAGS)
tests_unit_unwind_libchain_la_LIBADD = tests/unit/unwind/libwith_fp.la \
	tests/unit/unwind/libwithout_fp.la tests/unit/unwind/libwithout_cfi.la
EXTRA_tests_unit_unwind_libchain_la_DEPENDENCIES = \
	tests/unit/unwind/links.la tests/unit/unwind/links_with_fp.la tests/unit/unwind/links_twin.la

CLEANFILES += $(EXTRA_LTLIBRARIES)

UNWIND_UNIT_LIBS = libunwinder.la $(UNIT_LIBS) -ldl -lpthread

UNIT_TESTS += tests/unit/unwind/cfi.test
tests_unit_unwind_cfi_test_SOURCES = tests/unit/unwind/cfi.c
tests_unit_unwind_cfi_test_LDADD = $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/unwind/readable.test
tests_unit_unwind_readable_test_SOURCES = tests/unit/unwind/readable.c
tests_unit_unwind_readable_test_LDADD = $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/unwind/walk.test
tests_unit_unwind_walk_test_SOURCES = tests/unit/unwind/walk.c
tests_unit_unwind_walk_test_LDADD = tests/unit/unwind/libchain.la $(UNWIND_UNIT_LIBS)

if NATIVE_WALKER
CHURN_FILES = tests/unit/unwind/churn.c tests/unit/unwind/churn.h
UNIT_TESTS += tests/unit/unwind/recall.test tests/unit/unwind/shape.test \
	tests/unit/unwind/readelf.test
tests_unit_unwind_shape_test_SOURCES = tests/unit/unwind/shape.c $(CHURN_FILES)
tests_unit_unwind_shape_test_LDADD = tests/unit/unwind/libchain.la $(UNWIND_UNIT_LIBS)
tests_unit_unwind_recall_test_SOURCES = tests/unit/unwind/recall.c $(CHURN_FILES)
tests_unit_unwind_recall_test_LDADD = tests/unit/unwind/libchain.la $(UNWIND_UNIT_LIBS)
tests_unit_unwind_readelf_test_SOURCES = tests/unit/unwind/readelf.c
tests_unit_unwind_readelf_test_LDADD = $(UNWIND_UNIT_LIBS)
endif

## names

UNIT_TESTS += tests/unit/names/labels.test
tests_unit_names_labels_test_SOURCES = tests/unit/names/labels.c
tests_unit_names_labels_test_LDADD = libnames.la libformat.la $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/names/symbol_table.test
tests_unit_names_symbol_table_test_SOURCES = tests/unit/names/symbol_table.c
tests_unit_names_symbol_table_test_LDADD = libnames.la libformat.la $(UNWIND_UNIT_LIBS)

## provider

# These name their sources, since libprovider.la would bring in lttng-ust and its threads.
UNIT_TESTS += tests/unit/provider/capture.test
tests_unit_provider_capture_test_SOURCES = tests/unit/provider/capture.c
tests_unit_provider_capture_test_CFLAGS = $(AM_CFLAGS) $(LTTNG_UST_CFLAGS)
tests_unit_provider_capture_test_LDADD = $(UNIT_LIBS)

UNIT_TESTS += tests/unit/provider/ids.test
tests_unit_provider_ids_test_SOURCES = tests/unit/provider/ids.c src/provider/ids.c
tests_unit_provider_ids_test_CFLAGS = $(AM_CFLAGS) $(LTTNG_UST_CFLAGS)
tests_unit_provider_ids_test_LDADD = libformat.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/provider/pending.test
tests_unit_provider_pending_test_SOURCES = tests/unit/provider/pending.c src/provider/pending.c
tests_unit_provider_pending_test_CFLAGS = $(AM_CFLAGS) $(LTTNG_UST_CFLAGS)
tests_unit_provider_pending_test_LDADD = $(UNIT_LIBS)

include tests/fuzz/provider.mk
