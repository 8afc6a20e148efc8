libprocess_la_SOURCES += \
	src/inproc/process/time/blocking_calls.c \
	src/inproc/process/time/cpu_clocks.c src/inproc/process/time/cpu_clocks.h \
	src/inproc/process/time/io_uring_calls.c src/inproc/process/time/io_uring_calls.h \
	src/inproc/process/time/lock_holders.c src/inproc/process/time/lock_holders.h \
	src/inproc/process/time/phase_probes.c src/inproc/process/time/phase_probes.h \
	src/inproc/process/time/sleep_meter.c src/inproc/process/time/sleep_meter.h \
	src/inproc/process/time/lock_hooks.c \
	src/inproc/process/time/signal_stack.c src/inproc/process/time/signal_stack.h \
	src/inproc/process/time/sample_signal.c src/inproc/process/time/sample_signal.h \
	src/inproc/process/time/sample_weight.c src/inproc/process/time/sample_weight.h \
	src/inproc/process/time/timed_threads.c src/inproc/process/time/timed_threads.h \
	src/inproc/process/time/cpu_sampler.c src/inproc/process/time/cpu_sampler.h \
	src/inproc/process/time/time_recording.c src/inproc/process/time/time_recording.h \
	src/inproc/process/time/waits.c src/inproc/process/time/waits.h
