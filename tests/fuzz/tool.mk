# SPDX-License-Identifier: MIT
tests/fuzz/decoder.fuzzer: tests/fuzz/stack_decoder.c src/tool/read/trace/stack_values.c \
		$(libmodel_la_SOURCES) $(libutil_la_SOURCES) src/tool/base/system/path.c \
		src/common/format/decode.c src/common/format/name_escape.c
	$(AM_V_CCLD)$(FUZZ_COMPILE) $(XXHASH_CFLAGS) $(ICU_CFLAGS) $(ICU_LIBS)

tests/fuzz/decoder.corpus:
	$(AM_V_GEN)$(MKDIR_P) $@ && printf '%s\n' '#1 0x20 <signal> 0x30 a.so+0x1 f%20g ...' \
		'#2 0x40 @1:1:3 ?' '#2' 'error: name' >$@/seed

fuzz-decoder: tests/fuzz/decoder.fuzzer tests/fuzz/decoder.corpus
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=60 $(FUZZ_FLAGS) -artifact_prefix=tests/fuzz/decoder- \
		tests/fuzz/decoder.corpus

FUZZED_READER = $(libdecode_la_SOURCES) $(libmetadata_la_SOURCES) $(libfiles_la_SOURCES) \
	src/tool/model/trace_health.c src/tool/base/system/path.c src/common/format/context_name.c \
	$(filter-out %/text_file.c,$(libutil_la_SOURCES)) tests/fuzz/fuzz.h
FUZZED_READER_FLAGS = $(XXHASH_CFLAGS) $(JSON_C_CFLAGS) $(LIBARCHIVE_CFLAGS) $(ZSTD_CFLAGS) \
	$(JSON_C_LIBS) $(LIBARCHIVE_LIBS) $(ZSTD_LIBS)

tests/fuzz/metadata.fuzzer tests/fuzz/streams.fuzzer: tests/fuzz/%.fuzzer: tests/fuzz/trace_%.c \
		$(FUZZED_READER)
	$(AM_V_CCLD)$(FUZZ_COMPILE) $(FUZZED_READER_FLAGS)

FUZZED_UNPACKER = call_decoder format2_batch packed_layouts packed_sequence run_merge \
	unpacked_batch unpacker

tests/fuzz/packed.fuzzer: tests/fuzz/trace_packed.c $(FUZZED_UNPACKER:%=src/tool/read/trace/%.c) \
		$(libpacker_la_SOURCES) src/protocol/events/recorded_events.c $(FUZZED_READER)
	$(AM_V_CCLD)$(FUZZ_COMPILE) $(FUZZED_READER_FLAGS)

tests/fuzz/metadata.corpus tests/fuzz/packed.corpus tests/fuzz/streams.corpus: \
		tests/fuzz/%.corpus:
	$(AM_V_GEN)PYTHONPATH="$(abs_top_srcdir)/tests" $(PYTHON) -B \
		$(top_srcdir)/tests/fuzz/trace_seeds.py $* $@

fuzz-metadata fuzz-packed fuzz-streams: fuzz-%: tests/fuzz/%.fuzzer tests/fuzz/%.corpus
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=60 $(FUZZ_FLAGS) -max_len=20000 -artifact_prefix=tests/fuzz/$*- \
		tests/fuzz/$*.corpus

tests/fuzz/pool.fuzzer: tests/fuzz/pool.c $(libpacker_la_SOURCES) src/protocol/events/recorded_events.c \
		$(filter-out %/text_file.c,$(libutil_la_SOURCES)) tests/fuzz/fuzz.h
	$(AM_V_CCLD)$(FUZZ_COMPILE) $(XXHASH_CFLAGS) $(ZSTD_CFLAGS) $(ZSTD_LIBS)

tests/fuzz/pool.corpus:
	$(AM_V_GEN)$(MKDIR_P) $@

tests/fuzz/dwarf.fuzzer: tests/fuzz/dwarf.c $(libsymbol_la_SOURCES) $(libdwarf_names_la_SOURCES) \
		$(libutil_la_SOURCES) src/tool/model/module.c src/tool/base/system/path.c \
		src/common/format/name_escape.c tests/fuzz/fuzz.h
	$(AM_V_CCLD)$(FUZZ_COMPILE) $(filter-out $(AM_CFLAGS),$(libsymbol_la_CFLAGS)) $(XXHASH_CFLAGS) \
		$(ICU_CFLAGS) $(filter-out %.la,$(libsymbol_la_LIBADD)) $(ICU_LIBS) $(DEMANGLE_LIBS)

# One small library with inlined functions, in the two versions of DWARF that compilers write.
tests/fuzz/dwarf.corpus: tests/fuzz/dwarf_seed.cpp
	$(AM_V_GEN)$(MKDIR_P) $@ && for version in 4 5; do $(FUZZ_CC) -O2 -gdwarf-$$version -fPIC -shared \
		-nostdlib -Wl,-z,noseparate-code,-z,norelro -o $@/seed$$version $< || exit; done

# A compressed section may claim any size, and the reader copes with an allocation that fails.
fuzz-dwarf fuzz-pool: fuzz-%: tests/fuzz/%.fuzzer tests/fuzz/%.corpus
	DEBUGINFOD_URLS= ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=256 $< \
		-max_total_time=$(FUZZ_SECONDS) -timeout=60 $(FUZZ_FLAGS) -len_control=0 \
		-artifact_prefix=tests/fuzz/$*- tests/fuzz/$*.corpus

FUZZ_TARGETS += fuzz-dwarf fuzz-pool fuzz-decoder fuzz-metadata fuzz-packed fuzz-streams
PHONY_TARGETS += fuzz-dwarf fuzz-pool fuzz-decoder fuzz-metadata fuzz-packed fuzz-streams
EXTRA_DIST += tests/fuzz/stack_decoder.c tests/fuzz/trace_metadata.c tests/fuzz/trace_seeds.py \
	tests/fuzz/trace_packed.c tests/fuzz/trace_streams.c tests/fuzz/dwarf.c \
	tests/fuzz/dwarf_seed.cpp tests/fuzz/pool.c
