# SPDX-License-Identifier: MIT
# What make check needs. A missing piece fails make check, not configure.
AC_DEFUN([CALLSTACK_TESTS], [
  PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [
    have_check=no
    AC_MSG_WARN([Check is missing, so make check will fail. Install the package check.])
  ])
  AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

  AC_ARG_VAR([PYTHON], [Python 3 with pytest, for the end-to-end tests])
  AC_PATH_PROGS([PYTHON], [python3], [python3], [/usr/bin$PATH_SEPARATOR$PATH])
])
