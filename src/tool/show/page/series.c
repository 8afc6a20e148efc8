/* SPDX-License-Identifier: MIT */
/*
 * The curves of the page's timeline. The script draws whatever series are listed, so a new kind of
 * curve needs only a call of write_series from page_write_series.
 */
#include "tool/analyse/resident/rss_series.h"
#include "tool/show/formats/text.h"
#include "tool/show/page/page_data.h"

enum {
	HEAPS_SHOWN = 6,
	MOST_RESIDENT_SIZES = 32,
};

struct series {
	char *name; /* write_series frees it */
	enum unit unit;
	const struct process *process;
	/*
	 * For a ledger's size, as ledger_kind_of gives it. The script then draws a single thread's
	 * share from the slices. With 0, the curve stands for the whole process in every selection.
	 */
	unsigned ledger;
	const struct ledger_point *points;
	size_t point_count;
};

/* Writes when the process was last heard of, and whether that is known to be its end. */
static void write_end(struct json *json, const struct profile *profile,
		      const struct process *process)
{
	const struct trace_info *trace = profile->trace;
	bool has_ended = process->ended_in_exec || trace->health.is_finished;
	int64_t last = trace->first_time;

	for (size_t number = 1; number < profile->activities.count; number++) {
		const struct thread_activity *activity = &profile->activities.items[number];

		if (trace->processes.threads.items[number - 1]->process != process)
			continue;
		has_ended |= activity->has_ended_process;
		last = MAX(last, activity->last_time);
	}
	json_number(json, "lastSeen", last - trace->first_time);
	json_boolean(json, "hasEnded", has_ended);
}

/* Each point is three numbers: its time, its highest amount and its last amount. */
static void write_series(struct page_data *page, struct series series)
{
	const struct sums *sums = page->report->sums;
	struct json *json = &page->json;

	json_open(json, NULL, '{');
	json_number(json, "name", page_take_label(page, series.name));
	json_text(json, "unit", unit_name(series.unit));
	json_number(json, "pid", series.process->key.pid);
	json_number(json, "ledger", series.ledger);
	write_end(json, sums->profile, series.process);
	json_open(json, "points", '[');
	for (size_t i = 0; i < series.point_count; i++) {
		json_number(json, NULL, series.points[i].time - sums->trace->first_time);
		json_number(json, NULL, series.points[i].highest);
		json_number(json, NULL, series.points[i].last);
	}
	json_close(json, ']');
	json_close(json, '}');
}

/* Writes the heaps with the highest peaks, and returns how many others there are. */
static size_t write_heaps(struct page_data *page)
{
	const struct report *report = page->report;
	size_t count = 0;

	vector_for_each(item, &heap_result(report->sums)->heaps) {
		const struct ledger *ledger = &item->heap->ledger;

		if (ledger->peak && ++count <= HEAPS_SHOWN)
			write_series(page,
				     (struct series){ report_heap_name(report, item->heap),
						      report_measure(report, MEASURE_PEAK)->unit,
						      item->heap->process,
						      ledger_kind_of(MEASURE_PEAK),
						      ledger->points.items, ledger->points.count });
	}
	return count > HEAPS_SHOWN ? count - HEAPS_SHOWN : 0;
}

static void write_resident_size(struct page_data *page, const struct rss_series *rss)
{
	char *process = text_of_process(rss->process, page->report->trace->has_several_hosts);

	write_series(page, (struct series){ xformat("%s RSS", process), UNIT_BYTES, rss->process, 0,
					    rss->points.items, rss->points.count });
	free(process);
}

/* The highest comes first, since the script draws only the first of the selected processes. */
static void write_resident_sizes(struct page_data *page)
{
	const struct profile *profile = page->report->sums->profile;
	const struct rss_series *highest = profile_highest_rss(profile);
	size_t count = 1;

	if (!highest)
		return;
	write_resident_size(page, highest);
	vector_for_each(process, &profile->trace->processes.processes) {
		const struct rss_series *rss = profile_rss_series(profile, *process);

		if (rss && rss != highest && ++count <= MOST_RESIDENT_SIZES)
			write_resident_size(page, rss);
	}
}

void page_write_series(struct page_data *page)
{
	size_t heaps_left_out;

	json_open(&page->json, "series", '[');
	heaps_left_out = write_heaps(page);
	write_resident_sizes(page);
	json_close(&page->json, ']');
	json_number(&page->json, "heapsLeftOut", (int64_t) heaps_left_out);
}
