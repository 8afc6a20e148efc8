# SPDX-License-Identifier: MIT
# `make fuzz` runs each fuzzer for FUZZ_SECONDS, and `make fuzz-NAME` runs one. Corpora and
# findings stay in tests/fuzz of the build tree. To replay a finding, give it to the fuzzer.
FUZZ_SECONDS = 60
FUZZ_FLAGS =
FUZZ_CC = clang
FUZZ_COMPILE = $(MKDIR_P) tests/fuzz && $(FUZZ_CC) -std=gnu11 -g -O1 -I. $(AM_CPPFLAGS) \
	-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -o $@ $(filter %.c,$^)
FUZZED_UNWINDER = $(libcache_la_SOURCES) $(libwalk_la_SOURCES) $(libcfi_la_SOURCES) $(libarch_la_SOURCES) \
	$(libmodules_la_SOURCES) $(libformat_la_SOURCES) $(noinst_HEADERS) tests/fuzz/fuzz.h
FUZZ_TARGETS = fuzz-arm fuzz-symbols

tests/fuzz/arm.fuzzer: tests/fuzz/arm.c $(libarm_la_SOURCES) $(noinst_HEADERS) tests/fuzz/fuzz.h
	$(AM_V_CCLD)$(FUZZ_COMPILE)

tests/fuzz/cfi.fuzzer: tests/fuzz/cfi.c $(FUZZED_UNWINDER)
	$(AM_V_CCLD)$(FUZZ_COMPILE)

tests/fuzz/rules.fuzzer: tests/fuzz/rules.c $(FUZZED_UNWINDER)
	$(AM_V_CCLD)$(FUZZ_COMPILE) -Wl,--wrap=cfi_find_row

tests/fuzz/symbols.fuzzer: tests/fuzz/symbols.c src/stack/names/elf_file.c src/stack/names/symbol_table.c \
		src/common/format/name_escape.c src/stack/modules/loaded_module.c src/stack/cfi/cfi_table.c $(noinst_HEADERS)
	$(AM_V_CCLD)$(FUZZ_COMPILE) -Dsyscall=fuzzed_syscall

# The first inputs come from a small real library.
tests/fuzz/seed.so: tests/unit/stack/unwind/links.c
	$(AM_V_CCLD)$(MKDIR_P) tests/fuzz && $(CC) -I. $(AM_CPPFLAGS) -O2 -fPIC \
		-shared -nostdlib -Wl,-z,noseparate-code,-z,norelro -o $@ $<

tests/fuzz/cfi.corpus: tests/fuzz/seed.so
	$(AM_V_GEN)$(MKDIR_P) $@ && objcopy -O binary -j .eh_frame_hdr -j .eh_frame $< $@/seed

tests/fuzz/arm.corpus tests/fuzz/rules.corpus:
	$(AM_V_GEN)$(MKDIR_P) $@

tests/fuzz/symbols.corpus: tests/fuzz/seed.so
	$(AM_V_GEN)$(MKDIR_P) $@ && cp $< $@/seed && objcopy --strip-all $< $@/stripped

fuzz-arm fuzz-cfi fuzz-rules fuzz-symbols: fuzz-%: tests/fuzz/%.fuzzer tests/fuzz/%.corpus
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=60 $(FUZZ_FLAGS) -artifact_prefix=tests/fuzz/$*- \
		tests/fuzz/$*.corpus

if NATIVE_WALKER
FUZZ_TARGETS += fuzz-cfi fuzz-rules
endif

fuzz:
	@for target in $(FUZZ_TARGETS); do $(MAKE) --no-print-directory $$target || exit; done

CLEANFILES += tests/fuzz/*.fuzzer tests/fuzz/seed.so

PHONY_TARGETS += fuzz fuzz-arm fuzz-cfi fuzz-rules fuzz-symbols
EXTRA_DIST += tests/fuzz/arm.c tests/fuzz/cfi.c tests/fuzz/fuzz.h tests/fuzz/rules.c tests/fuzz/symbols.c
