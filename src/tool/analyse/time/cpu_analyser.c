/* SPDX-License-Identifier: MIT */
/* The analyser of --cpu. Each sample stands for the CPU time since its thread's last sample. */
#include "protocol/events/sample_source.h"
#include "tool/analyse/core/sums.h"
#include "tool/analyse/time/lock_step.h"

struct cpu_state {
	struct lock_step lock_step;
	/* Both are of the selected processes. */
	int64_t time_of_processes, unselected_unsampled_time;
};

static void add_event(struct profile *profile, const struct event *event, uint32_t site)
{
	struct cpu_state *state = profile->states[MEASURE_CPU];
	const struct selector *selector = &profile->selector;

	if (event->kind == EVENT_PHASE_PROBE) {
		lock_step_add_probe(&state->lock_step, event);
		return;
	}
	profile_count(profile, site, MEASURE_CPU, event->cpu_sample.duration);
	profile_count(profile, site, CPU_SAMPLES, event->cpu_sample.source != 0);
	if (!selector_takes_process(selector, event->thread->process))
		return;
	state->time_of_processes += event->cpu_sample.duration;
	/* A process records the unsampled time of all its threads as it ends. */
	if (!event->cpu_sample.source && !site && !selector_ignores_stack(selector, event->stack))
		state->unselected_unsampled_time += event->cpu_sample.duration;
	if (event->cpu_sample.source == SAMPLE_BY_TICK &&
	    selector_has_taken_thread(selector, event->thread))
		lock_step_add_sample(&state->lock_step, event);
}

static void free_state(void *state)
{
	lock_step_deinit(&((struct cpu_state *) state)->lock_step);
}

static void check(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	const struct cpu_state *state = sums->profile->states[measure];
	const int64_t in_step = lock_step_time(&state->lock_step);
	const int64_t whole = MAX(state->time_of_processes, sums->totals[measure]);

	if (state->unselected_unsampled_time)
		caveats_add_leftover(
			caveats, "unsampled",
			(struct leftover){ 0, state->unselected_unsampled_time }, whole,
			xformat("No sample stands for %s of the CPU time. That is [unsampled], and may belong to this selection.",
				DURATION(state->unselected_unsampled_time)));
	if (!in_step)
		return;
	caveats_add_leftover(
		caveats, "lock-step", (struct leftover){ in_step, 0 }, whole,
		xformat("A thread that used %s keeps step with the kernel's tick, so its samples fall at the same points of each cycle. Its total is right, but not its stacks' shares. Allow perf events (see 'lttng-callstack doctor'), or give its loop a period that is no simple fraction of the tick's.",
			DURATION(in_step)));
	/* Only a selection that splits a thread's time depends on where the samples fell. */
	caveats->items[caveats->count - 1].excess =
		caveats->items[caveats->count - 1].margin_above =
			selection_splits_threads(sums->profile->selector.selection) ? in_step : 0;
}

static void summarise(const struct sums *sums, struct summary_writer *summary)
{
	const struct trace_info *trace = sums->trace;

	if (!trace->has_watched_cpu)
		return;
	summarise_total(sums, summary, "CPU", MEASURE_CPU);
	if (trace->samples_by_tick)
		fprintf(summary->out, ", %sby the kernel's tick, for want of perf events",
			trace->samples_by_perf ? "some " : "");
	else if (trace->samples_by_perf)
		fputs(", by perf events", summary->out);
	putc('\n', summary->out);
}

static void describe(const struct sums *sums, enum figure_place place,
		     struct figure_writer *figures)
{
	if (place != IN_TRACE || !sums->trace->has_watched_cpu)
		return;
	figures->number(figures, "frequency", sums->trace->cpu_frequency);
	figures->number(figures, "samples_by_perf", (int64_t) sums->trace->samples_by_perf);
	figures->number(figures, "samples_by_tick", (int64_t) sums->trace->samples_by_tick);
}

static const struct analyser cpu_analyser = {
	.kinds = KIND_BIT(EVENT_CPU_SAMPLE) | KIND_BIT(EVENT_PHASE_PROBE),
	.state_size = sizeof(struct cpu_state),
	.add_event = add_event,
	.free_state = free_state,
	.summarise = summarise,
	.describe = describe,
};

/* A session can enable the events, and have no process that fires them. */
static bool was_watched(const struct profile *profile)
{
	return profile->trace->has_watched_cpu;
}

const struct measure cpu_measure = {
	.name = "cpu",
	.title = "CPU time",
	.unit = UNIT_NANOSECONDS,
	.traits = ONLY_GROWS | HAS_FUNCTION_TABLE,
	.analyser = &cpu_analyser,
	.source = EVENT_CPU_SAMPLE,
	.record_with = "--cpu",
	.is_available = was_watched,
	.noun = "sample",
	.counted = CPU_SAMPLES,
	.count_key = "cpu_samples",
	.default_rank = 20,
	.check = check,
};
