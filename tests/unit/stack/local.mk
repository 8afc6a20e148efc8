# SPDX-License-Identifier: MIT
# The same frames, built in several ways. -rpath makes libtool build a shared library.
LINKS_FILES = tests/unit/stack/unwind/links.c tests/unit/stack/unwind/chain.h
LINKS_FLAGS = $(AM_CFLAGS) -fasynchronous-unwind-tables
LINKS_LIBRARY_FLAGS = -module -avoid-version -rpath /nowhere -Wl,--build-id
EXTRA_LTLIBRARIES = \
	tests/unit/stack/unwind/libwith_fp.la tests/unit/stack/unwind/libwithout_fp.la \
	tests/unit/stack/unwind/libwithout_cfi.la tests/unit/stack/unwind/libchain.la \
	tests/unit/stack/unwind/links.la tests/unit/stack/unwind/links_with_fp.la tests/unit/stack/unwind/links_twin.la
tests_unit_stack_unwind_libwith_fp_la_SOURCES = $(LINKS_FILES)
tests_unit_stack_unwind_libwith_fp_la_CFLAGS = $(LINKS_FLAGS) -DLINKS=with_fp -fno-omit-frame-pointer
tests_unit_stack_unwind_libwithout_fp_la_SOURCES = $(LINKS_FILES)
tests_unit_stack_unwind_libwithout_fp_la_CFLAGS = $(LINKS_FLAGS) -DLINKS=without_fp -fomit-frame-pointer
tests_unit_stack_unwind_libwithout_cfi_la_SOURCES = $(LINKS_FILES)
tests_unit_stack_unwind_libwithout_cfi_la_CFLAGS = $(AM_CFLAGS) -DLINKS=without_cfi \
	-fno-omit-frame-pointer -fno-asynchronous-unwind-tables -fno-unwind-tables
tests_unit_stack_unwind_links_la_SOURCES = $(LINKS_FILES)
tests_unit_stack_unwind_links_la_CFLAGS = $(LINKS_FLAGS) -fomit-frame-pointer
tests_unit_stack_unwind_links_la_LDFLAGS = $(LINKS_LIBRARY_FLAGS)
tests_unit_stack_unwind_links_twin_la_SOURCES = $(LINKS_FILES)
tests_unit_stack_unwind_links_twin_la_CFLAGS = $(tests_unit_stack_unwind_links_la_CFLAGS)
tests_unit_stack_unwind_links_twin_la_LDFLAGS = $(LINKS_LIBRARY_FLAGS) \
	-Wl,--build-id=0x0123456789abcdef0123456789abcdef01234567
tests_unit_stack_unwind_links_with_fp_la_SOURCES = $(LINKS_FILES)
tests_unit_stack_unwind_links_with_fp_la_CFLAGS = $(LINKS_FLAGS) -fno-omit-frame-pointer
tests_unit_stack_unwind_links_with_fp_la_LDFLAGS = $(LINKS_LIBRARY_FLAGS)

tests_unit_stack_unwind_libchain_la_SOURCES = \
	tests/unit/stack/unwind/chain.c tests/unit/stack/unwind/chain.h \
	tests/unit/stack/unwind/oracle.c tests/unit/stack/unwind/oracle.h
tests_unit_stack_unwind_libchain_la_CFLAGS = $(LINKS_FLAGS)
tests_unit_stack_unwind_libchain_la_LIBADD = tests/unit/stack/unwind/libwith_fp.la \
	tests/unit/stack/unwind/libwithout_fp.la tests/unit/stack/unwind/libwithout_cfi.la
EXTRA_tests_unit_stack_unwind_libchain_la_DEPENDENCIES = \
	tests/unit/stack/unwind/links.la tests/unit/stack/unwind/links_with_fp.la tests/unit/stack/unwind/links_twin.la

CLEANFILES += $(EXTRA_LTLIBRARIES)

UNWIND_UNIT_LIBS = $(UNWINDER_LIBS) $(UNIT_LIBS) -ldl -lpthread

UNIT_TESTS += tests/unit/stack/cfi/cfi.test
tests_unit_stack_cfi_cfi_test_SOURCES = tests/unit/stack/cfi/cfi.c
tests_unit_stack_cfi_cfi_test_LDADD = $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/stack/unwind/readable.test
tests_unit_stack_unwind_readable_test_SOURCES = tests/unit/stack/unwind/readable.c
tests_unit_stack_unwind_readable_test_LDADD = $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/stack/arm/frame.test
tests_unit_stack_arm_frame_test_SOURCES = tests/unit/stack/arm/frame.c
tests_unit_stack_arm_frame_test_LDADD = libarm.la $(UNIT_LIBS)

UNIT_TESTS += tests/unit/stack/modules/module_recheck.test
tests_unit_stack_modules_module_recheck_test_SOURCES = tests/unit/stack/modules/module_recheck.c
tests_unit_stack_modules_module_recheck_test_LDADD = \
	tests/unit/stack/unwind/libchain.la $(UNWIND_UNIT_LIBS)

# These take libgcc to follow whole stacks, which it cannot through the libraries of 32-bit ARM.
if !ARM_WALKER
UNIT_TESTS += tests/unit/stack/unwind/walk.test
tests_unit_stack_unwind_walk_test_SOURCES = tests/unit/stack/unwind/walk.c
tests_unit_stack_unwind_walk_test_LDADD = tests/unit/stack/unwind/libchain.la $(UNWIND_UNIT_LIBS)

if NATIVE_WALKER
UNIT_TESTS += tests/unit/stack/unwind/readelf.test
tests_unit_stack_unwind_readelf_test_SOURCES = tests/unit/stack/unwind/readelf.c
tests_unit_stack_unwind_readelf_test_LDADD = $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/stack/cache/last_walk.test
tests_unit_stack_cache_last_walk_test_SOURCES = tests/unit/stack/cache/last_walk.c \
	tests/unit/stack/cache/churn.c tests/unit/stack/cache/churn.h
tests_unit_stack_cache_last_walk_test_LDADD = \
	tests/unit/stack/unwind/libchain.la $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/stack/capture/stack_lookup.test
tests_unit_stack_capture_stack_lookup_test_SOURCES = tests/unit/stack/capture/stack_lookup.c \
	tests/unit/stack/cache/churn.c tests/unit/stack/cache/churn.h
tests_unit_stack_capture_stack_lookup_test_LDADD = \
	tests/unit/stack/unwind/libchain.la libcapture.la $(UNWIND_UNIT_LIBS)

UNIT_TESTS += tests/unit/stack/cache/shape.test
tests_unit_stack_cache_shape_test_SOURCES = tests/unit/stack/cache/shape.c \
	tests/unit/stack/cache/churn.c tests/unit/stack/cache/churn.h
tests_unit_stack_cache_shape_test_LDADD = tests/unit/stack/unwind/libchain.la $(UNWIND_UNIT_LIBS)
endif
endif

UNIT_TESTS += tests/unit/stack/capture/capture.test
tests_unit_stack_capture_capture_test_SOURCES = tests/unit/stack/capture/capture.c
tests_unit_stack_capture_capture_test_CFLAGS = $(AM_CFLAGS) $(LTTNG_UST_CFLAGS)
tests_unit_stack_capture_capture_test_LDADD = $(UNIT_LIBS)

UNIT_TESTS += tests/unit/stack/capture/ids.test
tests_unit_stack_capture_ids_test_SOURCES = tests/unit/stack/capture/ids.c \
	src/stack/capture/ids.c
tests_unit_stack_capture_ids_test_CFLAGS = $(AM_CFLAGS) $(LTTNG_UST_CFLAGS)
tests_unit_stack_capture_ids_test_LDADD = libformat.la $(UNIT_LIBS)

include tests/unit/stack/names/local.mk
