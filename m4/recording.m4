# What record and doctor need.
AC_DEFUN([CALLSTACK_RECORDING], [
  CALLSTACK_REQUIRE([LTTNG_CTL], [lttng-ctl >= 2.13], [liblttng-ctl-dev])
])
