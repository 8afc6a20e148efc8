#include "inproc/process/time/time_recording.h"

#include "inproc/output/output.h"
#include "inproc/output/write_gate.h"
#include "inproc/process/time/cpu_sampler.h"
#include "inproc/process/time/waits.h"

void time_recording_start(void)
{
	const struct recording_state *state = recording_link.state;

	if (!state || (!state->cpu_frequency && !state->min_wait) || !write_gate_passes())
		return;
	OUTPUT_NUMBERS(RECORDED_TIME_SETTINGS, NULL, state->cpu_frequency, state->min_wait);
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
