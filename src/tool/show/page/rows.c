/* SPDX-License-Identifier: MIT */
/* Sites as the page's rows. Those that the page cannot tell apart are one. */
#include <string.h>

#include "tool/analyse/heap/estimates.h"
#include "tool/show/page/page_data.h"

/* As in narrowing.js. Errors are written in parts of a unit, since the page sums their squares. */
#define ERROR_PARTS 64
#define LONGEST_GROUP_NAME 600

/* Rows are sorted by these, which makes the first columns nearly constant. */
enum key {
	KEY_NODE,
	KEY_EVENT,
	KEY_LEDGER, /* 0 for mappings, and for a heap one more than its name */
	KEY_THREAD,
	KEY_FIELD,
	KEY_PHASE,
	KEY_SIZE,
	KEY_LIFETIME,
	KEY_SLOT,
	KEY_COUNT
};

static const char *const key_names[KEY_COUNT] = { "node",  "event", "ledger",	"thread", "field",
						  "phase", "size",  "lifetime", "slot" };

struct keyed_site {
	uint32_t keys[KEY_COUNT];
	const struct site *site;
};

struct row_writer {
	struct page_data *page;
	const struct sums *sums;
	const struct slices *slices; /* or NULL */
	VECTOR(struct keyed_site) sites;
	VECTOR(uint32_t) event_texts; /* by name */
	VECTOR(uint32_t) group_texts;
	uint32_t *rows; /* by site number; at first, whether it needs one anyway */
};

static bool has_sums(const struct site *site)
{
	static const struct site empty;

	return memcmp(site->sums, empty.sums, sizeof(empty.sums)) != 0;
}

static uint32_t text_of_group(struct row_writer *writer, uint32_t group)
{
	const struct trace_info *trace = writer->slices->whole;
	uint32_t *text = annotation_at(&writer->group_texts, group);

	if (!*text && group < trace->group_names.count)
		*text = page_text(
			writer->page,
			string_pool_text(&trace->stacks->strings, trace->group_names.items[group]),
			LONGEST_GROUP_NAME);
	return *text;
}

static void add_site(struct row_writer *writer, const struct site *site)
{
	struct page_data *page = writer->page;
	uint32_t stack = named_stacks_add_site(&page->named, site);
	uint32_t *event = annotation_at(&writer->event_texts, site->event);
	struct keyed_site keyed = { .site = site };

	if (!*event)
		*event = page_text(
			page, string_pool_text(&writer->sums->trace->stacks->strings, site->event),
			LONGEST_LABEL);
	keyed.keys[KEY_NODE] =
		*annotation_at(&page->nodes, stack) ?: page->nodes.items[ROOT_UNKNOWN_ID];
	keyed.keys[KEY_EVENT] = *event;
	if (writer->slices) {
		const struct slice *slice = &writer->slices->list.items[site->part];

		keyed.keys[KEY_LEDGER] = site->is_allocation ? site->label + 1 : 0;
		keyed.keys[KEY_THREAD] = slice->thread - 1;
		keyed.keys[KEY_FIELD] = text_of_group(writer, slice->group);
		keyed.keys[KEY_PHASE] = slice->phase;
		keyed.keys[KEY_SIZE] = slice->size_bin;
		keyed.keys[KEY_LIFETIME] = site->group == ENDLESS_BIN ? 0 : site->group;
		keyed.keys[KEY_SLOT] = slice->slot;
	}
	vector_push(&writer->sites, keyed);
}

static int compare_keys(const void *left, const void *right)
{
	const struct keyed_site *a = left, *b = right;

	for (enum key key = 0; key < KEY_COUNT; key++) {
		if (a->keys[key] != b->keys[key])
			return a->keys[key] < b->keys[key] ? -1 : 1;
	}
	return 0;
}

static void write_used_columns(struct json *json, const char *key, struct column *columns,
			       const bool *is_used, int count)
{
	json_open(json, key, '[');
	for (int i = 0; i < count; i++) {
		if (is_used[i]) {
			column_write(json, NULL, &columns[i]);
		} else {
			json_text(json, NULL, NULL);
			vector_deinit(&columns[i].bytes);
		}
	}
	json_close(json, ']');
}

static bool ends_row(const struct row_writer *writer, const struct keyed_site *keyed)
{
	return keyed + 1 == writer->sites.items + writer->sites.count ||
	       compare_keys(keyed, keyed + 1);
}

static void write_errors(const struct row_writer *writer, struct json *json)
{
	struct column errors[MEASURE_COUNT] = { 0 };
	bool is_used[MEASURE_COUNT];

	for (enum quantity i = 0; i < MEASURE_COUNT; i++) {
		double variance = 0;

		is_used[i] = is_estimate(writer->sums, i);
		if (!is_used[i])
			continue;
		vector_for_each(keyed, &writer->sites) {
			variance += sums_variance(writer->sums, keyed->site, i);
			if (!ends_row(writer, keyed))
				continue;
			column_add(&errors[i],
				   error_of_variance(variance * ERROR_PARTS * ERROR_PARTS));
			variance = 0;
		}
	}
	write_used_columns(json, "errors", errors, is_used, MEASURE_COUNT);
}

static void write_columns(struct row_writer *writer, struct json *json)
{
	struct column keys[KEY_COUNT] = { 0 }, quantities[QUANTITY_COUNT] = { 0 };
	int64_t sums[QUANTITY_COUNT] = { 0 };
	bool is_used[QUANTITY_COUNT] = { 0 };
	uint32_t row = 0;

	vector_for_each(keyed, &writer->sites) {
		writer->rows[keyed->site - writer->sums->sites.items + 1] = row;
		for (int i = 0; i < QUANTITY_COUNT; i++)
			sums[i] += keyed->site->sums[i];
		if (!ends_row(writer, keyed))
			continue;
		for (enum key key = 0; key < KEY_COUNT; key++)
			column_add_step(&keys[key], keyed->keys[key]);
		for (int i = 0; i < QUANTITY_COUNT; i++) {
			column_add(&quantities[i], sums[i]);
			is_used[i] |= sums[i] != 0;
			sums[i] = 0;
		}
		row++;
	}
	json_open(json, "steps", '{');
	for (enum key key = 0; key < KEY_COUNT; key++)
		column_write(json, key_names[key], &keys[key]);
	json_close(json, '}');
	write_used_columns(json, "quantities", quantities, is_used, QUANTITY_COUNT);
	write_errors(writer, json);
}

static void write_rows(struct row_writer *writer, struct json *json)
{
	for (size_t i = 0; i < writer->sums->sites.count; i++) {
		if (writer->rows[i + 1] || has_sums(&writer->sums->sites.items[i]))
			add_site(writer, &writer->sums->sites.items[i]);
	}
	if (writer->sites.count)
		qsort(writer->sites.items, writer->sites.count, sizeof(struct keyed_site),
		      compare_keys);
	write_columns(writer, json);
	vector_deinit(&writer->sites);
	vector_deinit(&writer->event_texts);
	vector_deinit(&writer->group_texts);
}

void page_write_sums(struct page_data *page, struct json *json, const char *key,
		     const struct sums *sums)
{
	struct row_writer writer = { page, sums,
				     .rows = xcalloc(sums->sites.count + 1, sizeof(uint32_t)) };

	json_open(json, key, '{');
	write_rows(&writer, json);
	json_close(json, '}');
	free(writer.rows);
}

static bool is_change(const struct holding_change *each)
{
	return each->change.bytes || each->change.blocks;
}

static void write_changes(struct json *json, const char *key, const change_list *changes,
			  const uint32_t *rows)
{
	struct column row_steps = { 0 }, slot_steps = { 0 }, bytes = { 0 }, blocks = { 0 };

	vector_for_each(each, changes) {
		if (!is_change(each))
			continue;
		column_add_step(&row_steps, rows[each->site]);
		column_add_step(&slot_steps, each->slot);
		column_add(&bytes, each->change.bytes);
		column_add(&blocks, each->change.blocks);
	}
	json_open(json, key, '{');
	json_open(json, "steps", '{');
	column_write(json, "row", &row_steps);
	column_write(json, "slot", &slot_steps);
	json_close(json, '}');
	column_write(json, "bytes", &bytes);
	column_write(json, "blocks", &blocks);
	json_close(json, '}');
}

static void write_slicing(const struct slices *slices, struct json *json)
{
	json_open(json, "edges", '[');
	vector_for_each(edge, &slices->slicing->edges)
		json_number(json, NULL, *edge);
	json_close(json, ']');
	json_open(json, "phases", '[');
	for (uint32_t i = 0; i <= slices->phases.strings.count; i++)
		json_text(json, NULL, string_pool_text(&slices->phases, i));
	json_close(json, ']');
	json_boolean(json, "hasPhases", slices->slicing->tracepoints.count);
	json_boolean(json, "hasHistograms", slices->slicing->has_histograms);
}

/* The changes in order take the place of those by slot, if there is room for them. */
static bool try_writing(struct page_data *page, const struct slices *slices, const uint32_t *rows,
			const char *head, bool in_order, size_t *room)
{
	struct json_draft draft;
	struct json *json = draft_begin(&draft);

	json_open(json, NULL, '{');
	json_literal(json, "rows", head);
	write_slicing(slices, json);
	json_boolean(json, "hasAllChanges", in_order);
	write_changes(json, "changes", in_order ? &slices->in_order : &slices->by_slot, rows);
	json_close(json, '}');
	return draft_commit(&draft, &page->json, NULL, room);
}

bool page_write_slices(struct page_data *page, const struct slices *slices, size_t *room)
{
	struct row_writer writer = { page, &slices->sums, slices,
				     .rows = xcalloc(slices->sums.sites.count + 1,
						     sizeof(uint32_t)) };
	struct json_draft head;
	struct json *json = draft_begin(&head);
	bool fits;

	vector_for_each(each, &slices->by_slot)
		writer.rows[each->site] |= slices->has_all_changes || is_change(each);
	json_open(json, NULL, '{');
	write_rows(&writer, json);
	json_close(json, '}');
	fclose(json->out);
	fits = head.size < *room &&
	       ((slices->has_all_changes &&
		 try_writing(page, slices, writer.rows, head.text, true, room)) ||
		try_writing(page, slices, writer.rows, head.text, false, room));
	free(head.text);
	free(writer.rows);
	return fits;
}
