# What naming frames needs.
AC_DEFUN([CALLSTACK_SYMBOLS], [
  CALLSTACK_REQUIRE([LIBDW], [libdw >= 0.178 libelf], [libdw-dev])
  AC_CHECK_LIB([iberty], [rust_demangle_callback], [AC_SUBST([DEMANGLE_LIBS], [-liberty])],
    [CALLSTACK_MISSING([libiberty], [libiberty-dev])])
])
