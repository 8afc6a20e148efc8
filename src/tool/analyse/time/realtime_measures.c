/* SPDX-License-Identifier: MIT */
/* How violations and page faults are shown, and the reasons to distrust them. */
#include <inttypes.h>

#include "tool/analyse/time/realtime_analyser.h"

void summarise_violations(const struct sums *sums, struct summary_writer *summary)
{
	const struct realtime_state *state = realtime_state(sums->profile);
	const struct realtime_result *result = realtime_result(sums);
	const char *separator = ": ";

	if (profile_can_measure(sums->profile, MEASURE_FAULTS)) {
		summary->begin_line(summary, "Page faults");
		fprintf(summary->out, "%" PRId64 " minor and %" PRId64 " major\n",
			state->counts[VIOLATION_MINOR_FAULT], state->counts[VIOLATION_MAJOR_FAULT]);
	}
	if (!profile_can_measure(sums->profile, MEASURE_VIOLATIONS))
		return;
	summary->begin_line(summary, "Violations");
	fprintf(summary->out, "%" PRId64, sums->totals[MEASURE_VIOLATIONS]);
	for (enum violation_kind kind = 0; kind < VIOLATION_KINDS; kind++) {
		if (!result->counts[kind])
			continue;
		fprintf(summary->out, "%s%" PRId64 " %s%s", separator, result->counts[kind],
			violation_names[kind], plural(result->counts[kind]));
		separator = ", ";
	}
	if (result->suppressed)
		fprintf(summary->out, "; %" PRId64 " suppressed", result->suppressed);
	putc('\n', summary->out);
}

void describe_violations(const struct sums *sums, enum figure_place place,
			 struct figure_writer *figures)
{
	const int64_t *counts = realtime_state(sums->profile)->counts;

	if (place != IN_TOTALS || !profile_can_measure(sums->profile, MEASURE_FAULTS))
		return;
	figures->number(figures, "minor_faults", counts[VIOLATION_MINOR_FAULT]);
	figures->number(figures, "major_faults", counts[VIOLATION_MAJOR_FAULT]);
	if (profile_can_measure(sums->profile, MEASURE_VIOLATIONS))
		figures->number(figures, "suppressed_violations",
				realtime_result(sums)->suppressed);
}

static void check(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	const struct realtime_state *state = realtime_state(sums->profile);
	const bool has_sleeps = measure == MEASURE_VIOLATIONS;
	const int64_t possible = state->possible_faults + (has_sleeps ? state->possible_sleeps : 0);
	const unsigned unchecked = realtime_result(sums)->unchecked_threads;

	if (state->unattributed_faults)
		caveats_add(
			caveats, "unattributed", DOUBT_NONE,
			"%" PRId64
			" of the page faults have no stack, and count as [unattributed]. The kernel took them inside a system call, or perf events are forbidden. Those need kernel.perf_event_paranoid to be at most 2, and a process without a seccomp filter.",
			state->unattributed_faults);
	if (state->late_faults)
		caveats_add(
			caveats, "late-faults", DOUBT_NONE,
			"%" PRId64
			" of the page faults have only their innermost frame, because no signal could be taken at the fault. That is always so on PREEMPT_RT. For whole stacks, record once on an ordinary kernel.",
			state->late_faults);
	if (has_sleeps && state->unattributed_sleeps)
		caveats_add(
			caveats, "unattributed", DOUBT_NONE,
			"A thread slept outside any call of libc, as in a direct system call. That counts as an [unattributed] wait. 'record --kernel sched_switch' shows where.");
	if (possible)
		caveats_add_leftover(
			caveats, "unattributed", (struct leftover){ 0, possible },
			sums->totals[measure],
			xformat("The kernel counted %" PRId64
				" more page faults or sleeps, which have no stack and may belong to this selection. Select by --between with the program's tracepoints, or leave them out with --ignore '[unattributed]'.",
				possible));
	if (unchecked)
		caveats_add(
			caveats, "unchecked", DOUBT_MAY_BE_HIGHER,
			"The trace lacks the kernel's counters for some of the selected time of %u thread%s, so page faults may be missing. Let the program exit, and give --between two tracepoints that record itself has enabled with -e.",
			unchecked, plural(unchecked));
}

static bool is_suppressed(struct profile *profile, const struct suppressions *suppressions,
			  uint32_t stack, const struct event *event)
{
	struct stack_table *stacks = profile->trace->stacks;

	return event->label &&
	       suppressions_cover_violation(suppressions, stacks, stack,
					    string_pool_text(&stacks->strings, event->label));
}

const struct measure violations_measure = {
	.name = "violations",
	.title = "real-time violations",
	.traits = ONLY_GROWS | NAMES_KINDS | COUNTS_HEAP_CALLS,
	.analyser = &realtime_analyser,
	.source = EVENT_UNSAFE_CALL,
	.record_with = "--realtime",
	.noun = "violation",
	.label_key = "call",
	.default_rank = 5,
	.check = check,
	.excludes = is_suppressed,
};

const struct measure faults_measure = {
	.name = "faults",
	.title = "page faults",
	.traits = ONLY_GROWS | NAMES_KINDS,
	.analyser = &realtime_analyser,
	.source = EVENT_FAULT,
	.record_with = "--faults",
	.noun = "fault",
	.label_key = "kind",
	.default_rank = 35,
	.check = check,
};
