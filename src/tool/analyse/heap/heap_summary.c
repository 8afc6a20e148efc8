/* SPDX-License-Identifier: MIT */
/* The lines about the heap at the top of the text report. */
#include <inttypes.h>

#include "tool/analyse/heap/estimates.h"
#include "tool/analyse/heap/heap_parts.h"

/* "1.5 MiB", with its error if it has one. */
static void write_total(const struct sums *sums, struct summary_writer *summary, const char *label,
			enum quantity measure)
{
	summary->begin_line(summary, label);
	fputs(BYTES(sums->totals[measure]), summary->out);
	if (is_estimate(sums, measure))
		fprintf(summary->out, " +/- %s",
			BYTES(error_of_variance(variance_of_total(sums, measure))));
}

static bool has_ended_heap(const struct sums *sums)
{
	vector_for_each(item, &heap_result(sums)->heaps) {
		if (!item->heap->process->was_left_running && !item->heap->process->ended_in_exec)
			return true;
	}
	return false;
}

static void write_live(const struct sums *sums, struct summary_writer *summary)
{
	if (profile_can_measure(sums->profile, MEASURE_LIVE)) {
		write_total(sums, summary, "Live", MEASURE_LIVE);
		fprintf(summary->out, " in %" PRId64 " block%s\n", sums->totals[LIVE_BLOCKS],
			plural(sums->totals[LIVE_BLOCKS]));
	}
	if (profile_can_measure(sums->profile, MEASURE_GROWTH)) {
		write_total(sums, summary, "Growth", MEASURE_GROWTH);
		fputs(" an hour\n", summary->out);
	}
}

static void write_heap_totals(const struct sums *sums, struct summary_writer *summary)
{
	struct heap_result *result = heap_result(sums);
	const int64_t *totals = sums->totals;
	bool has_running = trace_has_running_process(sums->trace);

	write_total(sums, summary, "Allocated", MEASURE_BYTES);
	fprintf(summary->out, " in %" PRId64 " allocation%s, %" PRId64 " of them temporary",
		totals[MEASURE_ALLOCATIONS], plural(totals[MEASURE_ALLOCATIONS]),
		totals[MEASURE_TEMPORARY]);
	if (heap_state(sums->profile)->failed_allocations)
		fprintf(summary->out, "; %" PRId64 " more failed",
			heap_state(sums->profile)->failed_allocations);
	putc('\n', summary->out);
	write_total(sums, summary, "Peak", MEASURE_PEAK);
	fprintf(summary->out, " in %" PRId64 " block%s", totals[PEAK_BLOCKS],
		plural(totals[PEAK_BLOCKS]));
	if (totals[MEASURE_PEAK])
		fprintf(summary->out, ", after %s",
			DURATION(result->heaps.items[0].heap->ledger.peak_time -
				 sums->trace->first_time));
	putc('\n', summary->out);
	write_live(sums, summary);
	if (has_running && !has_ended_heap(sums)) {
		summary->begin_line(summary, "Leaked");
		fputs("not known, since no process ended: see --by growth\n", summary->out);
		return;
	}
	write_total(sums, summary, "Leaked", MEASURE_LEAKS);
	fprintf(summary->out, " in %" PRId64 " block%s", totals[LEAKED_BLOCKS],
		plural(totals[LEAKED_BLOCKS]));
	if (result->unjoined_threads)
		fprintf(summary->out, ", with %" PRId64 " thread%s that nobody joined",
			result->unjoined_threads, plural(result->unjoined_threads));
	if (result->suppressed.blocks)
		fprintf(summary->out, "; %s suppressed", BYTES(result->suppressed.bytes));
	if (result->kept.blocks)
		fprintf(summary->out, "; system libraries keep %s more", BYTES(result->kept.bytes));
	fputs(has_running ? "; for the processes that did not end, see --by growth\n" : "\n",
	      summary->out);
}

static struct amount_text total_of(const struct sums *sums, enum quantity measure)
{
	return amount_for_reading(sums->totals[measure],
				  profile_measure(sums->profile, measure)->unit);
}

void summarise_resources(const struct sums *sums, struct summary_writer *summary)
{
	const struct selection *selection = sums->profile->selector.selection;
	bool is_running = trace_has_running_process(sums->trace);

	summary->begin_line(summary, selection->resource_open ? "Resources" : "Descriptors");
	fprintf(summary->out, "%s opened", total_of(sums, MEASURE_ALLOCATIONS).text);
	if (selection->resource_size)
		fprintf(summary->out, ", with %s", total_of(sums, MEASURE_BYTES).text);
	fprintf(summary->out, "; %s open at the peak; %s %s", total_of(sums, MEASURE_PEAK).text,
		total_of(sums, is_running ? MEASURE_LIVE : MEASURE_LEAKS).text,
		is_running ? "still open" : "never closed");
	if (heap_result(sums)->suppressed.blocks)
		fprintf(summary->out, "; %" PRId64 " suppressed",
			heap_result(sums)->suppressed.blocks);
	if (selection->wants_growth)
		fprintf(summary->out, "; growing by %s an hour",
			total_of(sums, MEASURE_GROWTH).text);
	putc('\n', summary->out);
	if (!sums->totals[MEASURE_STRAY_CLOSES] && !sums->totals[MEASURE_DOUBLE_CLOSES])
		return;
	summary->begin_line(summary, "Bad closes");
	fprintf(summary->out, "%s without an open, and %s for a second time\n",
		total_of(sums, MEASURE_STRAY_CLOSES).text,
		total_of(sums, MEASURE_DOUBLE_CLOSES).text);
}

void summarise_heap(const struct sums *sums, struct summary_writer *summary)
{
	if (profile_counts_resources(sums->profile))
		summarise_resources(sums, summary);
	else if (profile_can_measure(sums->profile, MEASURE_ALLOCATIONS))
		write_heap_totals(sums, summary);
}
