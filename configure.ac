# SPDX-License-Identifier: MIT
AC_PREREQ([2.69])
AC_INIT([lttng-ust-callstack], [0.1.0])
AC_CONFIG_SRCDIR([src/common/format/stack_text.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

## Compiler

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
CALLSTACK_WARNINGS

## Parts

AC_ARG_ENABLE([recorder],
  [AS_HELP_STRING([--disable-recorder],
    [build the context provider alone, without the preload library and lttng-callstack])],
  [], [enable_recorder=yes])
AM_CONDITIONAL([BUILD_RECORDER], [test "$enable_recorder" = yes])

AC_ARG_ENABLE([tool],
  [AS_HELP_STRING([--disable-tool], [build the libraries alone, without lttng-callstack])],
  [], [enable_tool=$enable_recorder])
AS_IF([test "$enable_tool" = yes && test "$enable_recorder" != yes],
  [AC_MSG_ERROR([lttng-callstack needs the recorder. Leave out --enable-tool or --disable-recorder.])])
AM_CONDITIONAL([BUILD_TOOL], [test "$enable_tool" = yes])

CALLSTACK_PROVIDER
AS_IF([test "$enable_tool" = yes], [
  CALLSTACK_RECORDING
  CALLSTACK_ANALYSIS
  CALLSTACK_SYMBOLS
])
CALLSTACK_TESTS

## Manual

AC_ARG_VAR([SCDOC], [scdoc, which builds the man pages])
AC_CHECK_PROG([SCDOC], [scdoc], [scdoc])
AM_CONDITIONAL([HAVE_SCDOC], [test -n "$SCDOC"])
AS_IF([test -z "$SCDOC"],
  [AC_MSG_WARN([scdoc is missing, so there will be no man pages. Install the package scdoc.])])

AC_CONFIG_FILES([Makefile lttng-ust-callstack.pc:src/provider/lttng-ust-callstack.pc.in])
AC_OUTPUT
