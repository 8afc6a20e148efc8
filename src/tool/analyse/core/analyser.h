/* SPDX-License-Identifier: MIT */
/*
 * An analyser follows one family of measures, such as those of the heap or of waits. The profile
 * gives it the events that it asks for, and it adds amounts to their sites. It keeps whatever else
 * it needs in a state of its own. CONTRIBUTING shows how to write one.
 */
#ifndef TOOL_ANALYSE_CORE_ANALYSER_H
#define TOOL_ANALYSE_CORE_ANALYSER_H

#include <stdio.h>

#include "tool/analyse/core/measure.h"

struct ledger;
struct process;

/* Receives the lines at the top of the text report. */
struct summary_writer {
	/* Writes the label of a new line. The caller writes the rest of the line to `out`. */
	void (*begin_line)(struct summary_writer *writer, const char *label);
	FILE *out;
};

/* The JSON objects to which an analyser can add keys. */
enum figure_place {
	IN_TRACE,
	IN_TOTALS,
	IN_REPORT, /* beside "trace" and "totals" */
};

struct figure_writer {
	void (*number)(struct figure_writer *writer, const char *key, int64_t value);
	/* A NULL text is null. Inside an array, keys are NULL. */
	void (*text)(struct figure_writer *writer, const char *key, const char *text);
	/* The bracket is one of "{[" to open, and one of "}]" to close. */
	void (*open)(struct figure_writer *writer, const char *key, char bracket);
	void (*close)(struct figure_writer *writer, char bracket);
};

typedef void ledger_visitor(void *data, const struct process *process, const struct ledger *ledger);

/* Only add_event is required. */
struct analyser {
	uint64_t kinds; /* the KIND_BITs of the events that the analyser takes */
	/* Each profile has one state, and each of its sums has one result. Both begin as zeroes. */
	size_t state_size, result_size;

	/* The site is 0 if the event is not selected. */
	void (*add_event)(struct profile *profile, const struct event *event, uint32_t site);
	void (*free_state)(void *state);

	/*
	 * Fills in the result, and the amounts that are known only at the end. It must not change
	 * the state.
	 */
	void (*sum)(struct sums *sums);
	void (*free_result)(void *result);

	/* Adds caveats, whichever measure the report shows. See also the measure's own check. */
	void (*check)(caveat_list *caveats, const struct sums *sums, enum quantity measure);
	void (*summarise)(const struct sums *sums, struct summary_writer *summary);
	/* Writes JSON's figures, other than the measures' totals. */
	void (*describe)(const struct sums *sums, enum figure_place place,
			 struct figure_writer *figures);
	/* Gives the profile's observer the spans that had not ended when the trace did. */
	void (*show_open_spans)(const struct profile *profile);
	/* For an analyser with a measure that IS_PEAK. A process's highest ledger comes first. */
	void (*visit_ledgers)(const struct sums *sums, ledger_visitor *visit, void *data);
};

/* Returns the first measure in the table that has the same analyser as the given measure. */
static inline enum quantity first_of_analyser(enum quantity measure)
{
	enum quantity first = 0;

	while (measures[first]->analyser != measures[measure]->analyser)
		first++;
	return first;
}

#endif
