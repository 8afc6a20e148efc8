# SPDX-License-Identifier: MIT
# What the preloadable libraries need, and which walker they get.
AC_DEFUN([CALLSTACK_PROVIDER], [
  CALLSTACK_REQUIRE([LTTNG_UST], [lttng-ust >= 2.13], [liblttng-ust-dev])

  AS_CASE([$host], [*x32|*ilp32], [callstack_walker=libunwind],
    [armeb-*], [callstack_walker=libunwind],
    [x86_64-*|aarch64-*|arm*-gnueabihf], [callstack_walker=native], [callstack_walker=libunwind])
  AC_ARG_WITH([walker],
    [AS_HELP_STRING([--with-walker=libunwind],
      [walk with libunwind, as on architectures other than x86-64 and ARM])],
    [AS_CASE([$withval], [libunwind|$callstack_walker], [callstack_walker=$withval],
      [AC_MSG_ERROR([the walker '$withval' is not available on $host. Use --with-walker=libunwind.])])])
  AM_CONDITIONAL([NATIVE_WALKER], [test $callstack_walker = native])
  AS_CASE([$callstack_walker-$host], [native-arm*], [callstack_tables=exidx], [callstack_tables=cfi])
  AM_CONDITIONAL([ARM_WALKER], [test $callstack_tables = exidx])
  AC_DEFINE_UNQUOTED([NATIVE_WALKER], [$(test $callstack_walker = native && echo 1 || echo 0)],
    [1 to walk with our own unwinder, 0 to walk with libunwind.])

  # libunwind is loaded at run time, so the native walker builds without it.
  PKG_CHECK_MODULES([LIBUNWIND], [libunwind], [], [
    AS_IF([test $callstack_walker = libunwind], [CALLSTACK_MISSING([libunwind], [libunwind-dev])])
    AC_MSG_WARN([libunwind is missing, which user_libunwind and make bench need. Install the package libunwind-dev.])
  ])

  AC_ARG_WITH([dl-find-object],
    [AS_HELP_STRING([--without-dl-find-object], [build as for a glibc older than 2.35])],
    [], [AC_CHECK_FUNC([_dl_find_object], [with_dl_find_object=yes], [with_dl_find_object=no])])
  AC_DEFINE_UNQUOTED([USE_DL_FIND_OBJECT], [$(test $with_dl_find_object = yes && echo 1 || echo 0)],
    [1 to find modules with _dl_find_object, 0 with dl_iterate_phdr.])
])
