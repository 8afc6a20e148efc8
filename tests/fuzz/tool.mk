tests/fuzz/decoder.fuzzer: tests/fuzz/stack_decoder.c src/tool/trace/stack_values.c \
		$(libmodel_la_SOURCES) $(libutil_la_SOURCES) src/tool/system/path.c \
		src/common/format/decode.c src/common/format/name_escape.c
	$(AM_V_CCLD)$(FUZZ_COMPILE) $(XXHASH_CFLAGS)

tests/fuzz/decoder.corpus:
	$(AM_V_GEN)$(MKDIR_P) $@ && printf '%s\n' '#1 0x20 <signal> 0x30 a.so+0x1 f%20g ...' \
		'#2 0x40 @1:1:3 ?' '#2' 'error: name' >$@/seed

fuzz-decoder: tests/fuzz/decoder.fuzzer tests/fuzz/decoder.corpus
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=60 -artifact_prefix=tests/fuzz/decoder- \
		tests/fuzz/decoder.corpus

FUZZ_TARGETS += fuzz-decoder
PHONY_TARGETS += fuzz-decoder
EXTRA_DIST += tests/fuzz/stack_decoder.c
