MODEL_TEST_LIBS = libmodel.la libtables.la libformat.la libutil.la $(UNIT_LIBS)

UNIT_TESTS += \
	tests/unit/model/ledger.test \
	tests/unit/model/module_map.test \
	tests/unit/model/spelling.test \
	tests/unit/symbol/ranges.test \
	tests/unit/trace/stack_values.test
tests_unit_model_ledger_test_SOURCES = tests/unit/model/ledger.c
tests_unit_model_ledger_test_LDADD = $(MODEL_TEST_LIBS)
tests_unit_model_module_map_test_SOURCES = tests/unit/model/module_map.c
tests_unit_model_module_map_test_LDADD = $(MODEL_TEST_LIBS)
tests_unit_model_spelling_test_SOURCES = tests/unit/model/spelling.c
tests_unit_model_spelling_test_LDADD = $(MODEL_TEST_LIBS)
tests_unit_symbol_ranges_test_SOURCES = tests/unit/symbol/ranges.c
tests_unit_symbol_ranges_test_LDADD = libsymbol.la $(MODEL_TEST_LIBS)
tests_unit_trace_stack_values_test_SOURCES = tests/unit/trace/stack_values.c
tests_unit_trace_stack_values_test_LDADD = libtrace.la $(MODEL_TEST_LIBS)

tests/fuzz/decoder.fuzzer: tests/fuzz/stack_decoder.c src/format/decode.c src/format/escape.c \
		src/trace/stack_values.c src/model/call_tree.c src/model/module.c \
		src/model/stack_table.c src/util/hash_map.c src/util/memory.c src/util/message.c \
		src/util/path.c src/util/string_pool.c
	$(AM_V_CCLD)$(FUZZ_COMPILE) $(XXHASH_CFLAGS)

tests/fuzz/decoder.corpus:
	$(AM_V_GEN)$(MKDIR_P) $@ && printf '%s\n' '#1 0x20 <signal> 0x30 a.so+0x1 f%20g ...' \
		'#2 0x40 @1:1:3 ?' '#2' 'error: name' >$@/seed

fuzz-decoder: tests/fuzz/decoder.fuzzer tests/fuzz/decoder.corpus
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=60 -artifact_prefix=tests/fuzz/decoder- \
		tests/fuzz/decoder.corpus

bench-report: all
	CALLSTACK_BUILD_DIR="$(abs_top_builddir)" PYTHONPATH="$(abs_top_srcdir)/tests" \
		$(PYTHON) -B -m bench.report
BENCH_TARGETS += bench-report
PHONY_TARGETS += bench-report fuzz-decoder
EXTRA_DIST += tests/fuzz/stack_decoder.c
