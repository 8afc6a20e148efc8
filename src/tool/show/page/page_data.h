/* SPDX-License-Identifier: MIT */
/*
 * The data of the HTML page. Every part has a budget, so the page's size has a bound whatever the
 * trace, and the page says what was left out.
 */
#ifndef TOOL_SHOW_PAGE_PAGE_DATA_H
#define TOOL_SHOW_PAGE_PAGE_DATA_H

#include "tool/show/page/column.h"
#include "tool/show/page/slices.h"

enum {
	LONGEST_LABEL = 120,
	LONGEST_MESSAGE = 600,
	MOST_TEXT_BYTES = 3200000,
};

struct page_data {
	struct report *report;
	struct json json;
	struct string_pool texts; /* the page refers to them by number */
	size_t text_bytes;	  /* an upper bound of their size in the page */
	struct named_stacks named;
	VECTOR(uint32_t) nodes; /* by named stack: its node in the page's tree */
};

/*
 * Adds a text to the page, cut to the longest length, and returns its number. Once the texts take
 * MOST_TEXT_BYTES, each further text becomes "[left out]".
 */
uint32_t page_text(struct page_data *page, const char *text, size_t longest);

/* Adds a label as page_text does, and frees it. */
uint32_t page_take_label(struct page_data *page, char *label);

/* Adds a function's name as the text report spells it, without long template arguments. */
uint32_t page_short_name(struct page_data *page, const struct function *function, size_t longest);

/* The event's payload as text. The caller frees it. */
char *text_of_fields(const struct event *event);

/* The script sums the squares of errors, so they go in 64ths of a unit. data.js knows that too. */
static inline int64_t page_error(double variance)
{
	return error_of_variance(variance * 64 * 64);
}

/* Writes "measures": how each one is spelled and narrowed, and its warnings. */
void page_write_measures(struct page_data *page);

/* Writes "series": the curves of the timeline, each a named amount of one process. */
void page_write_series(struct page_data *page);

/* Writes "stacks": the frames, the call tree, and the sums of each trace as a whole. */
void page_write_stacks(struct page_data *page, size_t text_budget, size_t *room);

/* Writes the sums as an object of columns. Their stacks must be in the page's tree. */
void page_write_sums(struct page_data *page, struct json *json, const char *key,
		     const struct sums *sums);

/* Does the same for slices. Returns each site's row by the site's number, for the caller to free.
 */
uint32_t *page_write_sliced_rows(struct page_data *page, struct json *json,
				 const struct slices *slices);

/* Returns false, and writes nothing, if the slices need more than the room. */
bool page_write_slices(struct page_data *page, const struct slices *slices, size_t *room);

#endif
