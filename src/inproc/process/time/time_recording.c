#include "inproc/process/time/time_recording.h"

#include "inproc/process/time/cpu_sampler.h"
#include "inproc/process/time/sample_signal.h"
#include "inproc/process/time/time_events.h"
#include "inproc/process/time/waits.h"
#include "inproc/process/write_gate.h"

void time_recording_hook(struct dynamic_module *libc)
{
	const struct recording_state *state = recording_link.state;

	/* Always, since a later --pid may ask for samples. */
	sample_signal_hook(libc);
	if (state && state->min_wait) {
		lock_hooks_install(libc);
		blocking_calls_hook(libc);
	}
}

void time_recording_start(void)
{
	const struct recording_state *state = recording_link.state;

	if (!state || (!state->cpu_frequency && !state->min_wait) || !write_gate_passes())
		return;
	lttng_ust_tracepoint(lttng_ust_callstack_time, settings, state->cpu_frequency,
			     state->min_wait, NULL);
	if (state->min_wait)
		waits_start(state->min_wait);
	if (state->cpu_frequency)
		cpu_sampler_start(state->cpu_frequency);
}

void time_recording_stop(void)
{
	waits_stop();
	cpu_sampler_stop();
}
