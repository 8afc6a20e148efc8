/* SPDX-License-Identifier: MIT */
/*
 * Writes sites as the page's rows, column by column. Sites that the page cannot tell apart are
 * merged into one row.
 */
#include <string.h>

#include "tool/analyse/heap/estimates.h"
#include "tool/show/page/page_data.h"

enum {
	LONGEST_GROUP_NAME = 600,
	LIFETIME_BINS = 24,
};

/* Rows are sorted by these keys, so that most differences between neighbours are 0. */
enum key {
	KEY_NODE,
	KEY_EVENT,
	KEY_LABEL,
	KEY_LEDGER,
	KEY_FLAGS,
	KEY_HOLDER,
	KEY_THREAD,
	KEY_FIELD,
	KEY_PHASE,
	KEY_SIZE,
	KEY_SLOT,
	KEY_COUNT
};

static const char *const key_names[KEY_COUNT] = { "node",  "event",  "label",  "ledger",
						  "flags", "holder", "thread", "field",
						  "phase", "size",   "slot" };

struct keyed_site {
	uint32_t keys[KEY_COUNT];
	uint32_t number;
};

struct row_sums {
	int64_t sums[QUANTITY_COUNT];
	struct variances variances;
};

struct row_writer {
	struct page_data *page;
	const struct sums *sums;
	const struct slices *slices;   /* or NULL */
	VECTOR(uint32_t) string_texts; /* by a number in the trace's strings */
	VECTOR(uint32_t) group_texts;
	uint32_t *rows; /* by site number */

	struct column keys[KEY_COUNT], lifetimes;
	struct column quantities[QUANTITY_COUNT], errors[MEASURE_COUNT];
	VECTOR(enum quantity) estimates;
	uint32_t row_count;
};

static bool has_sums(const struct site *site)
{
	static const struct site empty;

	return memcmp(site->sums, empty.sums, sizeof(empty.sums)) != 0;
}

static uint32_t text_of_string(struct row_writer *writer, uint32_t string)
{
	uint32_t *text = annotation_at(&writer->string_texts, string);

	if (!*text && string)
		*text = page_text(writer->page,
				  string_pool_text(&writer->sums->trace->stacks->strings, string),
				  LONGEST_LABEL);
	return *text;
}

static uint32_t text_of_group(struct row_writer *writer, uint32_t group)
{
	const struct trace_info *trace = writer->slices->whole->trace;
	uint32_t *text = annotation_at(&writer->group_texts, group);

	if (!*text && group < trace->group_names.count)
		*text = page_text(
			writer->page,
			string_pool_text(&trace->stacks->strings, trace->group_names.items[group]),
			LONGEST_GROUP_NAME);
	return *text;
}

static uint32_t node_of(struct page_data *page, uint32_t named_stack)
{
	return *annotation_at(&page->nodes, named_stack) ?: page->nodes.items[ROOT_UNKNOWN_ID];
}

static struct keyed_site key_site(struct row_writer *writer, uint32_t number, uint32_t node)
{
	const struct site *site = &writer->sums->sites.items[number - 1];
	struct keyed_site keyed = { .number = number };
	const struct sliced_site *sliced;

	keyed.keys[KEY_NODE] = node;
	keyed.keys[KEY_EVENT] = text_of_string(writer, site->event);
	keyed.keys[KEY_LABEL] = text_of_string(writer, site->label);
	if (!writer->slices)
		return keyed;
	sliced = &writer->slices->sites.items[number];
	keyed.keys[KEY_LEDGER] = sliced->ledger;
	keyed.keys[KEY_FLAGS] = sliced->flags;
	if (sliced->slice.holder)
		keyed.keys[KEY_HOLDER] = node_of(
			writer->page, named_stacks_add(&writer->page->named, sliced->slice.holder));
	keyed.keys[KEY_THREAD] = sliced->slice.thread - 1;
	keyed.keys[KEY_FIELD] = text_of_group(writer, sliced->slice.group);
	keyed.keys[KEY_PHASE] = sliced->slice.phase;
	keyed.keys[KEY_SIZE] = sliced->slice.size_bin;
	keyed.keys[KEY_SLOT] = sliced->slice.slot;
	return keyed;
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

/* A lifetime of 0 stands for the blocks that were never freed, and for all that are no blocks. */
static void add_row(struct row_writer *writer, const struct keyed_site *keyed, uint32_t lifetime,
		    const struct row_sums *row)
{
	for (enum key key = 0; key < KEY_COUNT; key++)
		column_add_step(&writer->keys[key], keyed->keys[key]);
	column_add(&writer->lifetimes, lifetime);
	for (int i = 0; i < QUANTITY_COUNT; i++)
		column_add(&writer->quantities[i], row->sums[i]);
	vector_for_each(measure, &writer->estimates)
		column_add(&writer->errors[*measure], page_error(row->variances.of[*measure]));
	writer->row_count++;
}

static void add_lifetime(struct row_sums *row, const struct lifetime_sum *sum, int sign)
{
	row->sums[MEASURE_ALLOCATIONS] += sign * sum->freed.blocks;
	row->sums[MEASURE_BYTES] += sign * sum->freed.bytes;
	row->variances.of[MEASURE_ALLOCATIONS] += sign * sum->variance_of_blocks;
	row->variances.of[MEASURE_BYTES] += sign * sum->variance_of_bytes;
}

/* Adds the row of some sites that have the same keys, and a row for each of their lifetimes. */
static void merge_sites(struct row_writer *writer, const struct keyed_site *sites, size_t count)
{
	const struct slices *slices = writer->slices;
	struct row_sums row = { 0 }, by_lifetime[LIFETIME_BINS];
	uint32_t bins = 0;

	for (const struct keyed_site *keyed = sites; keyed < sites + count; keyed++) {
		const struct site *site = &writer->sums->sites.items[keyed->number - 1];
		uint32_t next = slices ? slices->sites.items[keyed->number].first_lifetime : 0;

		writer->rows[keyed->number] = writer->row_count;
		for (int i = 0; i < QUANTITY_COUNT; i++)
			row.sums[i] += site->sums[i];
		vector_for_each(measure, &writer->estimates)
			row.variances.of[*measure] += sums_variance(writer->sums, site, *measure);
		while (next) {
			const struct lifetime_sum *sum = &slices->lifetimes.items[next - 1];

			if (!(bins >> sum->bin & 1))
				by_lifetime[sum->bin] = (struct row_sums){ 0 };
			bins |= 1U << sum->bin;
			add_lifetime(&row, sum, -1);
			add_lifetime(&by_lifetime[sum->bin], sum, 1);
			next = sum->next;
		}
	}
	add_row(writer, sites, 0, &row);
	for (; bins; bins &= bins - 1)
		add_row(writer, sites, __builtin_ctz(bins), &by_lifetime[__builtin_ctz(bins)]);
}

/* Sorting each node's sites by themselves is much faster than sorting all sites at once. */
static void add_rows(struct row_writer *writer)
{
	const site_list *sites = &writer->sums->sites;
	uint32_t *earlier = xcalloc(sites->count + 1, sizeof(*earlier)); /* with the same node */
	VECTOR(uint32_t) latest = { 0 };				 /* by node */
	VECTOR(struct keyed_site) keyed = { 0 };

	for (uint32_t number = 1; number <= sites->count; number++) {
		const struct site *site = &sites->items[number - 1];
		uint32_t node, *of_node;

		if (!writer->slices && !has_sums(site))
			continue;
		node = node_of(writer->page, named_stacks_add_site(&writer->page->named, site));
		of_node = annotation_at(&latest, node);
		earlier[number] = *of_node;
		*of_node = number;
	}
	for (uint32_t node = 0; node < latest.count; node++) {
		keyed.count = 0;
		for (uint32_t number = latest.items[node]; number; number = earlier[number]) {
			__builtin_prefetch(sites->items[number - 1].sums + MEASURE_COUNT / 2);
			vector_push(&keyed, key_site(writer, number, node));
		}
		if (keyed.count > 1)
			qsort(keyed.items, keyed.count, sizeof(*keyed.items), compare_keys);
		for (size_t first = 0, end = 1; first < keyed.count; end++) {
			if (end < keyed.count &&
			    !compare_keys(&keyed.items[first], &keyed.items[end]))
				continue;
			merge_sites(writer, &keyed.items[first], end - first);
			first = end;
		}
	}
	vector_deinit(&keyed);
	vector_deinit(&latest);
	free(earlier);
}

/* A column of nothing but zeroes becomes null, unless it is one of an estimate's errors. */
static void write_columns(struct json *json, const char *key, struct column *columns, int count,
			  bool keeps_zeroes)
{
	json_open(json, key, '[');
	for (int i = 0; i < count; i++) {
		if (columns[i].bytes.count || (keeps_zeroes && columns[i].leading_zeroes))
			column_write(json, NULL, &columns[i]);
		else
			json_text(json, NULL, NULL);
	}
	json_close(json, ']');
}

/* Returns the row of each site, by the site's number. The caller frees the list. */
static uint32_t *write_rows(struct page_data *page, struct json *json, const char *name,
			    const struct sums *sums, const struct slices *slices)
{
	struct row_writer writer = { page, sums, slices,
				     .rows = xcalloc(sums->sites.count + 1, sizeof(uint32_t)) };

	for (enum quantity measure = 0; measure < MEASURE_COUNT; measure++) {
		if (is_estimate(sums, measure))
			vector_push(&writer.estimates, measure);
	}
	add_rows(&writer);
	json_open(json, name, '{');
	json_open(json, "steps", '{');
	for (enum key key = 0; key < KEY_COUNT; key++)
		column_write(json, key_names[key], &writer.keys[key]);
	json_close(json, '}');
	column_write(json, "lifetime", &writer.lifetimes);
	write_columns(json, "quantities", writer.quantities, QUANTITY_COUNT, false);
	write_columns(json, "errors", writer.errors, MEASURE_COUNT, true);
	json_close(json, '}');
	vector_deinit(&writer.string_texts);
	vector_deinit(&writer.group_texts);
	vector_deinit(&writer.estimates);
	return writer.rows;
}

void page_write_sums(struct page_data *page, struct json *json, const char *key,
		     const struct sums *sums)
{
	free(write_rows(page, json, key, sums, NULL));
}

uint32_t *page_write_sliced_rows(struct page_data *page, struct json *json,
				 const struct slices *slices)
{
	return write_rows(page, json, NULL, &slices->sums, slices);
}
