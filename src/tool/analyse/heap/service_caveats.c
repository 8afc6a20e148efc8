/* SPDX-License-Identifier: MIT */
/* About processes that do not end: samples, parts of their traces, and growth. */
#include <inttypes.h>

#include "tool/analyse/heap/estimates.h"
#include "tool/analyse/heap/heap_parts.h"
#include "tool/base/util/size.h"

static bool has_blind_start(const struct sums *sums)
{
	const struct trace_info *trace = sums->trace;

	return trace->began_late || sums->profile->selector.selection->begin.origin ||
	       trace->health.is_snapshot ||
	       (trace->health.lacks_beginning && !trace->sample_interval);
}

static void check_growth(caveat_list *caveats, const struct sums *sums)
{
	struct heap_result *result = heap_result(sums);

	if (result->undecided_growth) {
		struct size_text amount = size_for_reading(result->undecided_growth);

		if (profile_measure(sums->profile, MEASURE_GROWTH)->unit == UNIT_COUNT)
			snprintf(amount.text, sizeof(amount.text), "%" PRId64,
				 result->undecided_growth);
		caveats_add(
			caveats, "undecided-growth", DOUBT_WITHIN_MARGIN,
			"Another %s an hour may be growth. That rise is levelling off, is too recent or too irregular to judge, or was watched for less than a second. Record for longer to tell.",
			amount.text);
		caveats->items[caveats->count - 1].margin_above = result->undecided_growth;
	}
	if (sums->totals[MEASURE_GROWTH] && has_blind_start(sums))
		caveats_add(
			caveats, "unseen-blocks", DOUBT_NONE,
			"Blocks from before the recording are unknown, so a cache looks like growth until it has replaced its entries once. Record for several times as long as that takes.");
}

void caveats_of_services(caveat_list *caveats, const struct sums *sums, enum quantity measure)
{
	if (is_sampled(sums, measure) ||
	    (sums->trace->sample_interval && measure == MEASURE_EVENTS))
		caveats_add(
			caveats, "estimate", DOUBT_NONE,
			"The heap's figures are estimates, from one sample for each %s allocated (%" PRIu64
			" in all). The truth is within an error 19 times in 20. For smaller errors, record with a smaller --sample.",
			size_for_reading(sums->trace->sample_interval).text,
			sums->trace->sample_count);
	if (measure == MEASURE_LEAKS && trace_has_running_process(sums->trace))
		caveats_add(
			caveats, "no-end", DOUBT_MAY_BE_HIGHER,
			"A process that did not end in the trace has no leaks, since it may still use its blocks. Use --by growth for what keeps growing, or --by live for what it holds.");
	if (measure == MEASURE_GROWTH)
		check_growth(caveats, sums);
}
