UNIT_TESTS += tests/unit/util/shell.test tests/unit/util/size.test
tests_unit_util_shell_test_SOURCES = tests/unit/util/shell.c
tests_unit_util_shell_test_LDADD = libutil.la $(UNIT_LIBS)
tests_unit_util_size_test_SOURCES = tests/unit/util/size.c
tests_unit_util_size_test_LDADD = libutil.la $(UNIT_LIBS)

bench-record: all
	CALLSTACK_BUILD_DIR="$(abs_top_builddir)" PYTHONPATH="$(abs_top_srcdir)/tests" \
		$(PYTHON) -B -m bench.record
BENCH_TARGETS += bench-record
PHONY_TARGETS += bench-record
