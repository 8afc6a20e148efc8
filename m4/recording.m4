# SPDX-License-Identifier: MIT
# What record and doctor need.
AC_DEFUN([CALLSTACK_RECORDING], [
  CALLSTACK_REQUIRE([LTTNG_CTL], [lttng-ctl >= 2.13], [liblttng-ctl-dev])
  CALLSTACK_REQUIRE([LIBXML], [libxml-2.0], [libxml2-dev])

  PKG_CHECK_VAR([LTTNG_UST_LIBDIR], [lttng-ust], [libdir])
  PKG_CHECK_VAR([LTTNG_TOOLS_PREFIX], [lttng-ctl], [prefix])
  AC_DEFINE_UNQUOTED([LTTNG_UST_LIBDIR], ["$LTTNG_UST_LIBDIR"], [Where LTTng's wrappers are.])
  AC_DEFINE_UNQUOTED([LTTNG_TOOLS_BINDIR], ["$LTTNG_TOOLS_PREFIX/bin"],
    [Where lttng-sessiond is, if it is not in PATH.])
])
