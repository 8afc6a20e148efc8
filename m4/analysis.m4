# SPDX-License-Identifier: MIT
# What view, report and top need.
AC_DEFUN([CALLSTACK_ANALYSIS], [
  CALLSTACK_REQUIRE([BABELTRACE], [babeltrace2], [libbabeltrace2-dev])
  PKG_CHECK_VAR([BABELTRACE_LIBDIR], [babeltrace2], [libdir])
  CALLSTACK_REQUIRE([ICU], [icu-uc], [libicu-dev])
  PKG_CHECK_EXISTS([babeltrace2 >= 2.1],
    [AC_DEFINE([BABELTRACE_READS_CTF2], [1], [Whether libbabeltrace2 knows CTF 2 and its blobs.])])
  CALLSTACK_REQUIRE([JSON_C], [json-c >= 0.14], [libjson-c-dev])
  CALLSTACK_REQUIRE([NCURSES], [ncursesw], [libncurses-dev])
  # Its other flags choose a standard, and we have chosen GNU's.
  AC_SUBST([NCURSES_INCLUDES], [$($PKG_CONFIG --cflags-only-I ncursesw)])
  CALLSTACK_REQUIRE([ZLIB], [zlib], [zlib1g-dev])
  CALLSTACK_REQUIRE([XXHASH], [libxxhash >= 0.8], [libxxhash-dev])
])
