/* SPDX-License-Identifier: MIT */
/* How the time blocked is shown, and the reasons to distrust it. */
#include <inttypes.h>
#include <string.h>

#include "tool/analyse/time/wait_analyser.h"

/* From an event to itself, the last stretch never ends. */
static bool has_open_stretch(const struct selector *selector)
{
	const struct selection *selection = selector->selection;

	return selection->opening_event && selector->stretches.unended &&
	       strcmp(selection->opening_event, selection->closing_event) != 0;
}

static void check_accounts(caveat_list *caveats, const struct sums *sums)
{
	struct wait_result *result = wait_result(sums);
	const struct leftover leftover = wait_state(sums->profile)->leftover_of_waits;
	const int64_t whole = sums->totals[MEASURE_WAIT];

	if (leftover.counted || leftover.possible)
		caveats_add_leftover(
			caveats, "unattributed", leftover, whole,
			xformat("By the kernel's account, the threads slept for up to %s outside the calls that --waits knows, as for a page fault or in a direct system call. That is [unattributed], and %s. 'record --kernel sched_switch' shows where.",
				DURATION(leftover.counted + leftover.possible),
				leftover.possible ? "may belong to this selection"
						  : "has no stack"));
	if (result->unchecked_time)
		caveats_add_leftover(
			caveats, "unchecked", (struct leftover){ 0, result->unchecked_time }, whole,
			xformat("The trace lacks the kernel's account of the last %s of some threads, which were killed or ran on. They may have slept in that time. Let the program exit, or leave that time out with --end.",
				DURATION(result->unchecked_time)));
}

static void check(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	(void) measure;
	if (wait_result(sums)->idle_time) {
		caveats_add(
			caveats, "idle-threads", DOUBT_NONE,
			"The time for which threads idled in a pool is left out. --all includes it, as do --between, --tid and --focus.");
		caveats->items[caveats->count - 1].margin_above = wait_result(sums)->idle_time;
	}
	if (!sums->trace->has_wait_accounts)
		caveats_add(
			caveats, "unchecked", DOUBT_MAY_BE_HIGHER,
			"The trace lacks the kernel's account of the threads, so it has no wait that never returned, nor any inside libc. Record it again with this release.");
	else
		check_accounts(caveats, sums);
	if (has_open_stretch(&sums->profile->selector))
		caveats_add(
			caveats, "open-stretch", DOUBT_MAY_BE_HIGHER,
			"A stretch of --between never ended, so its thread may have been blocked for longer than the trace shows. --each shows which it is.");
}

void summarise_waits(const struct sums *sums, struct summary_writer *summary)
{
	struct wait_result *result = wait_result(sums);

	if (!sums->trace->has_watched_waits)
		return;
	summarise_total(sums, summary, "Blocked", MEASURE_WAIT);
	if (sums->trace->min_wait)
		fprintf(summary->out, " of %s or more", DURATION(sums->trace->min_wait));
	if (result->unreturned_waits)
		fprintf(summary->out, "; %" PRId64 " had not returned by the end",
			result->unreturned_waits);
	if (result->idle_time)
		fprintf(summary->out, "; pools idled for %s more", DURATION(result->idle_time));
	putc('\n', summary->out);
}

/* A session can enable the events, and have no process that fires them. */
static bool was_watched(const struct profile *profile)
{
	return profile->trace->has_watched_waits;
}

static bool is_idle(const struct sums *sums, const struct site *site)
{
	return wait_result(sums)->puts_locks_first &&
	       idle_threads_wait_at(&wait_result(sums)->pools, site->stack,
				    sums->trace->last_time - sums->trace->first_time);
}

static bool has_holders(const struct sums *sums, const struct site *site)
{
	(void) sums;
	return site->sums[WAITS];
}

static const struct related_stacks holders = { "held_by", "value", NULL, has_holders };

const struct measure wait_measure = {
	.name = "wait",
	.title = "time blocked",
	.unit = UNIT_NANOSECONDS,
	.traits = ONLY_GROWS,
	.analyser = &wait_analyser,
	.source = EVENT_WAIT,
	.record_with = "--waits",
	.is_available = was_watched,
	.noun = "wait",
	.counted = WAITS,
	.count_key = "waits",
	.label_key = "call",
	.default_rank = 30,
	.related = &holders,
	.check = check,
	.is_idle = is_idle,
};
