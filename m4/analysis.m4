# What view and report need.
AC_DEFUN([CALLSTACK_ANALYSIS], [
  CALLSTACK_REQUIRE([BABELTRACE], [babeltrace2], [libbabeltrace2-dev])
  CALLSTACK_REQUIRE([ICU], [icu-uc], [libicu-dev])
  CALLSTACK_REQUIRE([ZLIB], [zlib], [zlib1g-dev])
  CALLSTACK_REQUIRE([XXHASH], [libxxhash >= 0.8], [libxxhash-dev])
])
