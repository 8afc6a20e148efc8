UNIT_TESTS += tests/unit/inproc/support/word_cache.test
tests_unit_inproc_support_word_cache_test_SOURCES = tests/unit/inproc/support/word_cache.c
tests_unit_inproc_support_word_cache_test_LDADD = -lpthread $(UNIT_LIBS)

# The same frames, built in several ways. -rpath makes libtool build a shared library.
LINKS_FILES = tests/unit/inproc/unwind/links.c tests/unit/inproc/unwind/chain.h
LINKS_FLAGS = $(AM_CFLAGS) -fasynchronous-unwind-tables
LINKS_LIBRARY_FLAGS = -module -avoid-version -rpath /nowhere -Wl,--build-id
EXTRA_LTLIBRARIES = \
	tests/unit/inproc/unwind/libwith_fp.la tests/unit/inproc/unwind/libwithout_fp.la \
	tests/unit/inproc/unwind/libwithout_cfi.la tests/unit/inproc/unwind/libchain.la \
	tests/unit/inproc/unwind/links.la tests/unit/inproc/unwind/links_with_fp.la tests/unit/inproc/unwind/links_twin.la
tests_unit_inproc_unwind_libwith_fp_la_SOURCES = $(LINKS_FILES)
tests_unit_inproc_unwind_libwith_fp_la_CFLAGS = $(LINKS_FLAGS) -DLINKS=with_fp -fno-omit-frame-pointer
tests_unit_inproc_unwind_libwithout_fp_la_SOURCES = $(LINKS_FILES)
tests_unit_inproc_unwind_libwithout_fp_la_CFLAGS = $(LINKS_FLAGS) -DLINKS=without_fp -fomit-frame-pointer
tests_unit_inproc_unwind_libwithout_cfi_la_SOURCES = $(LINKS_FILES)
tests_unit_inproc_unwind_libwithout_cfi_la_CFLAGS = $(AM_CFLAGS) -DLINKS=without_cfi \
	-fno-omit-frame-pointer -fno-asynchronous-unwind-tables -fno-unwind-tables
tests_unit_inproc_unwind_links_la_SOURCES = $(LINKS_FILES)
tests_unit_inproc_unwind_links_la_CFLAGS = $(LINKS_FLAGS) -fomit-frame-pointer
tests_unit_inproc_unwind_links_la_LDFLAGS = $(LINKS_LIBRARY_FLAGS)
tests_unit_inproc_unwind_links_twin_la_SOURCES = $(LINKS_FILES)
tests_unit_inproc_unwind_links_twin_la_CFLAGS = $(tests_unit_inproc_unwind_links_la_CFLAGS)
tests_unit_inproc_unwind_links_twin_la_LDFLAGS = $(LINKS_LIBRARY_FLAGS) \
	-Wl,--build-id=0x0123456789abcdef0123456789abcdef01234567
tests_unit_inproc_unwind_links_with_fp_la_SOURCES = $(LINKS_FILES)
tests_unit_inproc_unwind_links_with_fp_la_CFLAGS = $(LINKS_FLAGS) -fno-omit-frame-pointer
tests_unit_inproc_unwind_links_with_fp_la_LDFLAGS = $(LINKS_LIBRARY_FLAGS)

tests_unit_inproc_unwind_libchain_la_SOURCES = \
	tests/unit/inproc/unwind/chain.c tests/unit/inproc/unwind/chain.h \
	tests/unit/inproc/unwind/oracle.c tests/unit/inproc/unwind/oracle.h
tests_unit_inproc_unwind_libchain_la_CFLAGS = $(LINKS_FLAGS)
tests_unit_inproc_unwind_libchain_la_LIBADD = tests/unit/inproc/unwind/libwith_fp.la \
	tests/unit/inproc/unwind/libwithout_fp.la tests/unit/inproc/unwind/libwithout_cfi.la
EXTRA_tests_unit_inproc_unwind_libchain_la_DEPENDENCIES = \
	tests/unit/inproc/unwind/links.la tests/unit/inproc/unwind/links_with_fp.la tests/unit/inproc/unwind/links_twin.la

CLEANFILES += $(EXTRA_LTLIBRARIES)

UNWIND_UNIT_LIBS = $(UNWINDER_LIBS) $(UNIT_LIBS) -ldl -lpthread

UNIT_TESTS += tests/unit/inproc/cfi/cfi.test
tests_unit_inproc_cfi_cfi_test_SOURCES = tests/unit/inproc/cfi/cfi.c
tests_unit_inproc_cfi_cfi_test_LDADD = $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/inproc/unwind/readable.test
tests_unit_inproc_unwind_readable_test_SOURCES = tests/unit/inproc/unwind/readable.c
tests_unit_inproc_unwind_readable_test_LDADD = $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/inproc/arm/frame.test
tests_unit_inproc_arm_frame_test_SOURCES = tests/unit/inproc/arm/frame.c
tests_unit_inproc_arm_frame_test_LDADD = libarm.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/inproc/modules/module_recheck.test
tests_unit_inproc_modules_module_recheck_test_SOURCES = tests/unit/inproc/modules/module_recheck.c
tests_unit_inproc_modules_module_recheck_test_LDADD = \
	tests/unit/inproc/unwind/libchain.la $(UNWIND_UNIT_LIBS)

# These take libgcc to follow whole stacks, which it cannot through the libraries of 32-bit ARM.
if !ARM_WALKER
UNIT_TESTS += tests/unit/inproc/unwind/walk.test
tests_unit_inproc_unwind_walk_test_SOURCES = tests/unit/inproc/unwind/walk.c
tests_unit_inproc_unwind_walk_test_LDADD = tests/unit/inproc/unwind/libchain.la $(UNWIND_UNIT_LIBS)

if NATIVE_WALKER
UNIT_TESTS += tests/unit/inproc/unwind/readelf.test
tests_unit_inproc_unwind_readelf_test_SOURCES = tests/unit/inproc/unwind/readelf.c
tests_unit_inproc_unwind_readelf_test_LDADD = $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/inproc/cache/last_walk.test
tests_unit_inproc_cache_last_walk_test_SOURCES = tests/unit/inproc/cache/last_walk.c \
	tests/unit/inproc/cache/churn.c tests/unit/inproc/cache/churn.h
tests_unit_inproc_cache_last_walk_test_LDADD = \
	tests/unit/inproc/unwind/libchain.la $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/inproc/capture/stack_lookup.test
tests_unit_inproc_capture_stack_lookup_test_SOURCES = tests/unit/inproc/capture/stack_lookup.c \
	tests/unit/inproc/cache/churn.c tests/unit/inproc/cache/churn.h
tests_unit_inproc_capture_stack_lookup_test_LDADD = \
	tests/unit/inproc/unwind/libchain.la libcapture.la $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/inproc/cache/shape.test
tests_unit_inproc_cache_shape_test_SOURCES = tests/unit/inproc/cache/shape.c \
	tests/unit/inproc/cache/churn.c tests/unit/inproc/cache/churn.h
tests_unit_inproc_cache_shape_test_LDADD = tests/unit/inproc/unwind/libchain.la $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/inproc/scan/registers.test
tests_unit_inproc_scan_registers_test_SOURCES = tests/unit/inproc/scan/registers.c \
	src/inproc/scan/registers.c
tests_unit_inproc_scan_registers_test_LDADD = $(UNIT_LIBS)
endif
endif

# These name their sources, since libprovider.la would bring in lttng-ust and its threads.
UNIT_TESTS += tests/unit/inproc/capture/capture.test
tests_unit_inproc_capture_capture_test_SOURCES = tests/unit/inproc/capture/capture.c
tests_unit_inproc_capture_capture_test_CFLAGS = $(AM_CFLAGS) $(LTTNG_UST_CFLAGS)
tests_unit_inproc_capture_capture_test_LDADD = $(UNIT_LIBS)

UNIT_TESTS += tests/unit/inproc/capture/ids.test
tests_unit_inproc_capture_ids_test_SOURCES = tests/unit/inproc/capture/ids.c \
	src/inproc/capture/ids.c
tests_unit_inproc_capture_ids_test_CFLAGS = $(AM_CFLAGS) $(LTTNG_UST_CFLAGS)
tests_unit_inproc_capture_ids_test_LDADD = libformat.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/inproc/provider/pending.test
tests_unit_inproc_provider_pending_test_SOURCES = tests/unit/inproc/provider/pending.c \
	src/inproc/provider/pending.c
tests_unit_inproc_provider_pending_test_CFLAGS = $(AM_CFLAGS) $(LTTNG_UST_CFLAGS)
tests_unit_inproc_provider_pending_test_LDADD = $(UNIT_LIBS)

include tests/unit/inproc/names/local.mk
