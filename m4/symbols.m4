# SPDX-License-Identifier: MIT
# What naming frames, and packing them with a trace, needs.
AC_DEFUN([CALLSTACK_SYMBOLS], [
  CALLSTACK_REQUIRE([LIBDW], [libdw >= 0.179 libelf], [libdw-dev])
  # Before version 1.9 it has no file for pkg-config.
  AC_CHECK_LIB([deflate], [libdeflate_zlib_decompress], [AC_SUBST([LIBDEFLATE_LIBS], [-ldeflate])],
    [CALLSTACK_MISSING([libdeflate], [libdeflate-dev])])
  CALLSTACK_REQUIRE([LZMA], [liblzma], [liblzma-dev])
  CALLSTACK_REQUIRE([ZSTD], [libzstd], [libzstd-dev])
  CALLSTACK_REQUIRE([LIBARCHIVE], [libarchive], [libarchive-dev])
  AC_CHECK_HEADER([elfutils/debuginfod.h], [],
    [CALLSTACK_MISSING([elfutils/debuginfod.h], [libdebuginfod-dev])])
  AC_CHECK_LIB([iberty], [rust_demangle_callback], [AC_SUBST([DEMANGLE_LIBS], [-liberty])],
    [CALLSTACK_MISSING([libiberty], [libiberty-dev])])
])
