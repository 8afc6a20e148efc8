/* SPDX-License-Identifier: MIT */
#include "tool/analyse/resident/rss_series.h"

#include <inttypes.h>

#include "tool/analyse/heap/heap_analyser.h"
#include "tool/analyse/resident/resident_analyser.h"

enum {
	/* The libraries of any program take a few mebibytes, which is not worth a remark. */
	SMALLEST_GAP = 16 << 20,
	/* A program that frees everything on its way out has a gap for a moment. */
	SHORTEST_GAP_NANOSECONDS = 300 * 1000 * 1000,
};

const struct rss_series *profile_rss_series(const struct profile *profile,
					    const struct process *process)
{
	const struct resident_state *state = resident_state(profile);

	return process->number < state->sizes.count && state->sizes.items[process->number].process
		       ? &state->sizes.items[process->number]
		       : NULL;
}

const struct rss_series *profile_highest_rss(const struct profile *profile)
{
	const struct rss_series *highest = NULL;

	vector_for_each(series, &resident_state(profile)->sizes) {
		if (series->process && (!highest || series->peak > highest->peak))
			highest = series;
	}
	return highest;
}

static void add_point(struct rss_series *series, struct ledger_point point)
{
	struct ledger_point *last =
		series->points.count ? &series->points.items[series->points.count - 1] : NULL;

	if (last && point.time - last->time < series->point_width)
		*last = (struct ledger_point){ last->time, MAX(last->highest, point.highest),
					       point.last };
	else
		vector_push(&series->points, point);
}

/* Merging in place is safe, since a point never moves towards the end. */
static void thin_out(struct rss_series *series)
{
	const struct ledger_point *points = series->points.items;
	const size_t count = series->points.count;

	series->point_width = (points[count - 1].time - points[0].time) / (RSS_MOST_POINTS / 2) + 1;
	series->points.count = 0;
	for (size_t i = 0; i < count; i++)
		add_point(series, points[i]);
}

static bool is_gap(int64_t rss, int64_t heap)
{
	return heap < rss / 2 && rss - heap >= SMALLEST_GAP;
}

/* The gap at hand replaces the widest one if it had lasted long enough by the given time. */
static struct rss_gap widest_gap(const struct rss_series *series, int64_t time)
{
	const struct rss_gap gap = series->gap, widest = series->widest_gap;

	return gap.rss && time - gap.since >= SHORTEST_GAP_NANOSECONDS &&
			       gap.rss - gap.heap >= widest.rss - widest.heap
		       ? gap
		       : widest;
}

static void follow_gap(struct rss_series *series, const struct profile *profile)
{
	const struct heap *heap = profile_malloc_heap(profile, series->process->number);
	const int64_t live = heap ? heap->ledger.live : 0, rss = series->latest;
	const bool goes_on = series->gap.rss && series->gap.heap - live < rss / 50;

	/* An idle process has no readings, so its gap has lasted until just before this one. */
	series->widest_gap = widest_gap(series, series->latest_time);
	series->gap = (struct rss_gap){ goes_on ? series->gap.since : series->latest_time,
					series->latest_time, is_gap(rss, live) ? rss : 0, live,
					goes_on ? series->gap.page_list_time : 0 };
}

void rss_series_note_page_list(struct rss_series *series, int64_t time)
{
	series->gap.page_list_time = time;
}

void rss_series_add(struct rss_series *series, const struct profile *profile,
		    const struct event *event)
{
	const int64_t rss = event->resident_size.rss, kernels_peak = event->resident_size.peak;
	/* The kernel's peak may be older than the recording or the selection, unless it has risen.
	 */
	const bool is_from_start = !event->thread->process->was_attached &&
				   !profile->trace->health.lacks_beginning &&
				   !profile->selector.selection->begin.origin;
	const bool is_peak_new =
		series->process ? kernels_peak > series->kernels_peak : is_from_start;
	const int64_t highest = is_peak_new ? MAX(rss, kernels_peak) : rss;

	series->process = event->thread->process;
	series->kernels_peak = kernels_peak;
	series->latest = rss;
	series->latest_time = event->time;
	if (highest > series->peak) {
		series->peak = highest;
		series->peak_time = event->time;
	}
	if (series->points.count == RSS_MOST_POINTS)
		thin_out(series);
	add_point(series, (struct ledger_point){ event->time, highest, rss });
	follow_gap(series, profile);
}

static struct rss_gap gap_of(const struct sums *sums, const struct rss_series *series)
{
	const struct heap *heap = profile_malloc_heap(sums->profile, series->process->number);
	const int64_t heaps_peak = heap ? heap->ledger.peak : 0;

	if (is_gap(series->peak, heaps_peak))
		return (struct rss_gap){ .rss = series->peak, .heap = heaps_peak };
	return widest_gap(series, series->process->end_time ?: sums->trace->last_time);
}

static void write_process(const struct sums *sums, const struct process *process, FILE *out)
{
	if (sums->trace->processes.processes.count > 1)
		fprintf(out, " in process %" PRId64, process->key.pid);
}

/* A selection leaves out some of the heap, so only a plain report can compare the two. */
static void summarise_gap(const struct sums *sums, struct summary_writer *summary)
{
	const struct profile *profile = sums->profile;
	const struct process *process = NULL;
	struct rss_gap widest = { 0 };

	if (!profile->selector.is_plain || profile->selector.selection->wants_page_list ||
	    !trace_has(sums->trace, EVENT_ALLOC) || profile_counts_resources(profile))
		return;
	vector_for_each(series, &resident_state(profile)->sizes) {
		const struct rss_gap gap = series->process ? gap_of(sums, series) : widest;

		if (gap.rss - gap.heap > widest.rss - widest.heap) {
			widest = gap;
			process = series->process;
		}
	}
	if (!process)
		return;
	summary->begin_line(summary, "");
	fprintf(summary->out, "The heap explains only %s of %s", BYTES(widest.heap),
		BYTES(widest.rss));
	write_process(sums, process, summary->out);
	if (widest.time)
		fprintf(summary->out, ", after %s",
			DURATION(widest.time - sums->trace->first_time));
	fprintf(summary->out, ". %s --by resident",
		trace_has(sums->trace, EVENT_PAGE_LIST) ? "See"
							: "Record with --resident, and see");
	/* The round ends a little after this process's page list. */
	if (widest.page_list_time)
		fprintf(summary->out, " --end %.1f",
			(double) (widest.page_list_time - sums->trace->first_time) / 1e9 + 0.1);
	fputs(".\n", summary->out);
}

void summarise_rss(const struct sums *sums, struct summary_writer *summary)
{
	const struct rss_series *highest = profile_highest_rss(sums->profile);

	if (!highest)
		return;
	summary->begin_line(summary, "RSS");
	fprintf(summary->out, "%s at the last reading, after %s, and at most %s until then",
		BYTES(highest->latest), DURATION(highest->latest_time - sums->trace->first_time),
		BYTES(highest->peak));
	write_process(sums, highest->process, summary->out);
	putc('\n', summary->out);
	summarise_gap(sums, summary);
}

void describe_rss(const struct sums *sums, struct figure_writer *figures)
{
	const int64_t start = sums->trace->first_time;

	figures->open(figures, "rss", '[');
	vector_for_each(series, &resident_state(sums->profile)->sizes) {
		if (!series->process)
			continue;
		figures->open(figures, NULL, '{');
		figures->number(figures, "pid", series->process->key.pid);
		figures->text(figures, "process", series->process->name);
		figures->number(figures, "peak", series->peak);
		figures->number(figures, "peak_elapsed_ns", series->peak_time - start);
		figures->number(figures, "last", series->latest);
		figures->number(figures, "last_elapsed_ns", series->latest_time - start);
		figures->close(figures, '}');
	}
	figures->close(figures, ']');
}
