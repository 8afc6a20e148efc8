# SPDX-License-Identifier: MIT
BENCH = CALLSTACK_BUILD_DIR="$(abs_top_builddir)" PYTHONPATH="$(abs_top_srcdir)/tests" $(PYTHON) -B -m

bench-provider: all
	$(BENCH) bench.cost $(BENCH_PARTS)

bench-shortcuts: all
	$(BENCH) bench.shortcuts $(BENCH_PARTS)

# Needs build-aux/install-packages ci.
bench-aarch64: config.h
	$(BENCH) bench.aarch64

bench-record: all
	$(BENCH) bench.record $(BENCH_PARTS)

bench-sampling: all
	$(BENCH) bench.sampling $(BENCH_PARTS)

bench-time: all
	$(BENCH) bench.cpu_and_waits

bench-realtime: all
	$(BENCH) bench.realtime

bench-resident: all
	$(BENCH) bench.resident

bench-report: all
	$(BENCH) bench.report

bench-questions: all
	$(BENCH) bench.questions $(BENCH_PARTS)

BENCH_TARGETS += bench-provider
if BUILD_TOOL
BENCH_TARGETS += bench-record bench-sampling bench-time bench-realtime \
	bench-resident bench-report bench-questions
endif
PHONY_TARGETS += bench-provider bench-shortcuts bench-aarch64 bench-record bench-sampling \
	bench-time bench-realtime bench-resident bench-report bench-questions
EXTRA_DIST += tests/bench
