# SPDX-License-Identifier: MIT
# CALLSTACK_REQUIRE(VARIABLE, PKG-CONFIG MODULES, DEBIAN PACKAGE)
# Sets VARIABLE_CFLAGS and VARIABLE_LIBS, or stops and names the package to install.
AC_DEFUN([CALLSTACK_REQUIRE], [
  PKG_CHECK_MODULES([$1], [$2], [], [CALLSTACK_MISSING([$2], [$3])])
])

# CALLSTACK_MISSING(WHAT, DEBIAN PACKAGE)
AC_DEFUN([CALLSTACK_MISSING], [
  AC_MSG_ERROR([$1 is missing. On Debian or Ubuntu, install the package $2.])
])
