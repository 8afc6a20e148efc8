/* SPDX-License-Identifier: MIT */
/* Writes the slices of one trace: their rows, their edges, their changes and their long waits. */
#include "tool/show/page/page_data.h"

static void write_changes(struct json *json, const change_list *changes, const uint32_t *rows)
{
	struct column row_steps = { 0 }, slot_steps = { 0 };
	struct column bytes = { 0 }, blocks = { 0 }, errors = { 0 };

	vector_for_each(each, changes) {
		if (!each->change.bytes && !each->change.blocks)
			continue;
		column_add_step(&row_steps, rows[each->site]);
		column_add_step(&slot_steps, each->slot);
		column_add(&bytes, each->change.bytes);
		column_add(&blocks, each->change.blocks);
		column_add(&errors, each->variance > 0	 ? page_error(each->variance)
				    : each->variance < 0 ? -page_error(-each->variance)
							 : 0);
	}
	json_open(json, "changes", '{');
	json_open(json, "steps", '{');
	column_write(json, "row", &row_steps);
	column_write(json, "slot", &slot_steps);
	json_close(json, '}');
	column_write(json, "bytes", &bytes);
	column_write(json, "blocks", &blocks);
	column_write(json, "error", &errors);
	json_close(json, '}');
}

static void write_long_waits(struct json *json, const struct slices *slices, const uint32_t *rows)
{
	struct column row = { 0 }, start_steps = { 0 }, length = { 0 }, unattributed = { 0 };
	struct column ends_in_event = { 0 };

	vector_for_each(wait, &slices->long_waits) {
		column_add(&row, rows[wait->site]);
		column_add_step(&start_steps, wait->start);
		column_add(&length, wait->end - wait->start);
		column_add(&unattributed, wait->unattributed);
		column_add(&ends_in_event, wait->ends_in_event);
	}
	json_open(json, "longWaits", '{');
	json_open(json, "steps", '{');
	column_write(json, "start", &start_steps);
	json_close(json, '}');
	column_write(json, "row", &row);
	column_write(json, "length", &length);
	column_write(json, "unattributed", &unattributed);
	column_write(json, "endsInEvent", &ends_in_event);
	json_close(json, '}');
}

static void write_slicing(struct json *json, const struct slices *slices)
{
	json_open(json, "edges", '[');
	vector_for_each(edge, &slices->slots.edges)
		json_number(json, NULL, *edge);
	json_close(json, ']');
	json_open(json, "phases", '[');
	for (uint32_t i = 0; i <= slices->phases.strings.count; i++)
		json_text(json, NULL, string_pool_text(&slices->phases, i));
	json_close(json, ']');
	json_boolean(json, "hasPhases", slices->slicing->tracepoints.count);
	json_boolean(json, "hasHistograms", slices->slicing->has_histograms);
}

static bool try_writing(struct page_data *page, const struct slices *slices, const uint32_t *rows,
			const char *rows_text, bool in_order, size_t *room)
{
	struct json_draft draft;
	struct json *json = draft_begin(&draft);

	json_open(json, NULL, '{');
	json_literal(json, "rows", rows_text);
	write_slicing(json, slices);
	write_long_waits(json, slices, rows);
	json_boolean(json, "hasAllChanges", in_order);
	write_changes(json, in_order ? &slices->in_order : &slices->by_slot, rows);
	json_close(json, '}');
	return draft_commit(&draft, &page->json, NULL, room);
}

bool page_write_slices(struct page_data *page, const struct slices *slices, size_t *room)
{
	struct json_draft draft;
	uint32_t *rows = page_write_sliced_rows(page, draft_begin(&draft), slices);
	bool fits;

	fclose(draft.json.out);
	/* The single changes take the place of their sums by slot, if there is room for them. */
	fits = draft.size < *room && ((slices->has_all_changes &&
				       try_writing(page, slices, rows, draft.text, true, room)) ||
				      try_writing(page, slices, rows, draft.text, false, room));
	free(draft.text);
	free(rows);
	return fits;
}
