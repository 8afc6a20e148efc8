# SPDX-License-Identifier: MIT
noinst_LTLIBRARIES += libcpu_hooks.la
libcpu_hooks_la_SOURCES = \
	src/recorder/hooks/time/cpu/cpu_sampler.c src/recorder/hooks/time/cpu/cpu_sampler.h \
	src/recorder/hooks/time/cpu/io_uring_calls.c src/recorder/hooks/time/cpu/io_uring_calls.h \
	src/recorder/hooks/time/cpu/phase_probes.c src/recorder/hooks/time/cpu/phase_probes.h \
	src/recorder/hooks/time/cpu/sample_signal.c src/recorder/hooks/time/cpu/sample_signal.h \
	src/recorder/hooks/time/cpu/sample_weight.c src/recorder/hooks/time/cpu/sample_weight.h \
	src/recorder/hooks/time/cpu/signal_stack.c src/recorder/hooks/time/cpu/signal_stack.h
libcpu_hooks_la_CFLAGS = $(PRELOAD_CFLAGS)
