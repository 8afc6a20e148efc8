# What the preloadable libraries need.
AC_DEFUN([CALLSTACK_PROVIDER], [
  CALLSTACK_REQUIRE([LTTNG_UST], [lttng-ust >= 2.13], [liblttng-ust-dev])
  CALLSTACK_REQUIRE([LIBUNWIND], [libunwind], [libunwind-dev])
])
