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
	MOST_TEXT_BYTES = 3200000,
};

struct page_data {
	struct report *report;
	struct json json;
	struct string_pool texts; /* the page refers to them by number */
	size_t text_bytes;	  /* at least what they take in the page */
	struct named_stacks named;
	VECTOR(uint32_t) nodes; /* by named stack: its node in the page's tree */
};

/* Cuts a long text short, and beyond MOST_TEXT_BYTES leaves a new one out. Returns its number. */
uint32_t page_text(struct page_data *page, const char *text, size_t longest);

/* Likewise for a label that the caller has made. Frees it. */
uint32_t page_take_label(struct page_data *page, char *label);

/* Writes "stacks": the frames, the call tree, and the sums of each trace as a whole. */
void page_write_stacks(struct page_data *page, size_t text_budget, size_t *room);

/* Writes the sums as an object of columns. Their stacks must be in the page's tree. */
void page_write_sums(struct page_data *page, struct json *json, const char *key,
		     const struct sums *sums);

/* Returns false, and writes nothing, if they do not fit. */
bool page_write_slices(struct page_data *page, const struct slices *slices, size_t *room);

#endif
