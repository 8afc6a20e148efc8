# What view and report need.
AC_DEFUN([CALLSTACK_ANALYSIS], [
  CALLSTACK_REQUIRE([BABELTRACE], [babeltrace2], [libbabeltrace2-dev])
])
