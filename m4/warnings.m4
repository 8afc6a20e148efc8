# SPDX-License-Identifier: MIT
# Sets WARN_CFLAGS to the warnings that this compiler knows.
AC_DEFUN([CALLSTACK_WARNINGS], [
  AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
  callstack_saved_cflags=$CFLAGS
  for flag in -Wall -Wextra -Wshadow -Wvla -Wundef -Wformat=2 -Wmissing-prototypes \
      -Wstrict-prototypes -Wwrite-strings -Wpointer-arith; do
    CFLAGS="$callstack_saved_cflags -Werror $flag"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int unused;])], [WARN_CFLAGS="$WARN_CFLAGS $flag"])
  done
  # gcc 10 wrongly warns of missing members if a designated initialiser ends in a compound literal.
  CFLAGS="$callstack_saved_cflags -Werror -Wmissing-field-initializers"
  AC_COMPILE_IFELSE(
    [AC_LANG_SOURCE([[struct pair { int *a, *b; } pair = { .a = &(int){ 1 } };]])], [],
    [WARN_CFLAGS="$WARN_CFLAGS -Wno-missing-field-initializers"])
  CFLAGS=$callstack_saved_cflags
  AS_IF([test "$enable_werror" = yes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
  AC_SUBST([WARN_CFLAGS])
])
