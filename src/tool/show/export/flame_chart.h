/* SPDX-License-Identifier: MIT */
/*
 * Trace Compass draws its flame chart from the events of function entries and exits, and names
 * their addresses from a file in the format of nm. This module writes CPU samples and waits as such
 * events, with a made-up address for each name, and writes that file.
 */
#ifndef TOOL_SHOW_EXPORT_FLAME_CHART_H
#define TOOL_SHOW_EXPORT_FLAME_CHART_H

#include "tool/show/export/export_stream.h"
#include "tool/show/formats/stack_slices.h"

/* The entry or the exit of a slice. */
struct flame_step {
	int64_t time;
	size_t order;
	const struct stack_slice *slice;
};

struct flame_symbol {
	uint64_t address;
	uint32_t name; /* in the strings */
};

struct flame_thread {
	bool has_measured_calls;     /* of --functions */
	VECTOR(uint64_t) open_calls; /* their addresses, outermost first */
};

/* All zeroes is an empty chart. */
struct flame_chart {
	const struct report *report;
	struct export_stream stream;
	span_list spans;
	bool has_events;
	VECTOR(struct flame_thread) threads; /* by number */
	stack_slice_list slices;
	VECTOR(struct flame_step) steps; /* in the order of time */
	size_t steps_written;
	VECTOR(struct flame_symbol) symbols;
	struct hash_map symbols_by_address; /* index + 1 */
	struct hash_map known_symbols;	    /* the pairs of an address and a name that were added */
};

void flame_chart_deinit(struct flame_chart *chart);

/* Takes a span of the first reading. */
void flame_chart_add_span(struct flame_chart *chart, const struct span *span);

/* Lays the spans out, and begins the chart's stream if the trace has anything to draw. */
void flame_chart_begin(struct flame_chart *chart, struct ctf_sink *sink, bt_trace *trace,
		       bt_clock_class *clock);

/* Writes the entries and exits up to that time. */
void flame_chart_advance(struct flame_chart *chart, int64_t time);
void flame_chart_end(struct flame_chart *chart);

/*
 * Takes a recorded entry or exit that is about to be exported, with that name for its thread. An
 * entry's function goes into the file of names. Before an exit, this writes the exits that a
 * longjmp has skipped, since Trace Compass would keep those calls open for ever.
 */
void flame_chart_follow_call(struct flame_chart *chart, const struct event *event, const char *row);
void flame_chart_write_names(const struct flame_chart *chart, FILE *out);

#endif
