/* SPDX-License-Identifier: MIT */
#include "tool/analyse/rank/ranking.h"

#include <fnmatch.h>
#include <string.h>

#include "common/format/tracer_library.h"
#include "tool/analyse/select/folding.h"
#include "tool/analyse/select/runtime_names.h"

void named_stacks_init(struct named_stacks *named, struct stack_table *table, enum grain grain,
		       bool keeps_startup)
{
	*named = (struct named_stacks){ .table = table,
					.grain = grain,
					.keeps_startup = keeps_startup };
	call_tree_init(&named->tree);
}

void named_stacks_deinit(struct named_stacks *named)
{
	call_tree_deinit(&named->tree);
	vector_deinit(&named->places);
	vector_deinit(&named->of_stacks);
	vector_deinit(&named->of_frames);
	vector_deinit(&named->foldings);
	vector_deinit(&named->of_places);
	hash_map_deinit(&named->places_by_identity);
}

/* The strings come from one pool, so their addresses tell them apart. */
static uint32_t add_place(struct named_stacks *named, const struct place *place)
{
	const struct function *function = place->function;
	uint64_t identity =
		(uintptr_t) (named->grain == BY_NAME ? function->name : function->signature);
	uint32_t *number;

	if (named->grain == BY_LINE) {
		uint64_t parts[] = { identity, (uintptr_t) place->file,
				     place->line ?: place->address, place->is_inlined,
				     place->module ? place->module->number : 0 };

		identity = hash_buffer(parts, sizeof(parts), 0);
	}
	number = hash_map_slot(&named->places_by_identity, identity);
	if (!*number) {
		vector_push(&named->places, place);
		*number = named->places.count;
	}
	return *number - 1;
}

static bool is_startup(const struct place *place)
{
	if (!place->function->symbol)
		return place->module && place->module->role == MODULE_OF_RUNTIME;
	return !fnmatch("@(_start|__libc_start_*|start_thread|?(__|__GI___)clone?(3)|thread_start)",
			place->function->name, FNM_EXTMATCH);
}

/* Our preload library stands between the program and such functions as pthread_create. */
static bool is_hook(const struct frame *frame)
{
	return frame->module && frame->module->role == MODULE_OF_RUNTIME &&
	       is_hook_library(frame->module->name);
}

/* Most frames have one place, and many nodes. */
static uint32_t add_innermost_place(struct named_stacks *named, uint32_t stack,
				    const place_list *places)
{
	uint32_t *known =
		annotation_at(&named->of_frames, call_tree_item(&named->table->tree, stack));

	if (!*known)
		*known = add_place(named, places->items) + 1;
	return *known - 1;
}

static enum folding folding_of_top(struct named_stacks *named, uint32_t stack)
{
	struct stack_table *table = named->table;
	uint8_t *known;

	if (!named->folds_library || is_root(stack))
		return FOLDS_NEVER;
	known = annotation_at(&named->foldings, call_tree_item(&table->tree, stack));
	if (!*known)
		*known =
			folding_of(stack_table_places(table, stack_table_top(table, stack))->items);
	return *known;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a stack, which is bounded. */
uint32_t named_stacks_add(struct named_stacks *named, uint32_t stack)
{
	const place_list *places;
	struct frame *frame;
	enum folding of_caller;
	uint32_t node;

	if (is_root(stack))
		return stack;
	node = *annotation_at(&named->of_stacks, stack);
	if (node)
		return node;
	node = named_stacks_add(named, call_tree_caller(&named->table->tree, stack));
	of_caller = folding_of_top(named, call_tree_caller(&named->table->tree, stack));
	frame = stack_table_top(named->table, stack);
	places = stack_table_places(named->table, frame);
	for (size_t i = named->keeps_startup || !is_hook(frame) ? places->count : 0; i-- > 0;) {
		enum folding folding = i && named->folds_library ? folding_of(&places->items[i])
								 : folding_of_top(named, stack);
		bool is_folded = is_folded_into(folding, of_caller);

		of_caller = folding;
		if (is_folded)
			continue;
		if (node != ROOT_COMPLETE || named->keeps_startup || !is_startup(&places->items[i]))
			node = call_tree_add(&named->tree, node,
					     i ? add_place(named, &places->items[i])
					       : add_innermost_place(named, stack, places));
	}
	*annotation_at(&named->of_stacks, stack) = node;
	return node;
}

enum place_role {
	PLACE_UNSEEN,
	PLACE_OF_CALLER,
	PLACE_OF_ALLOCATOR,
	PLACE_OF_WRAPPER,
};

static enum place_role role_of_top(struct named_stacks *named, uint32_t stack)
{
	const struct function *function = named_stacks_top(named, stack)->function;
	uint8_t *role = annotation_at(&named->of_places, call_tree_item(&named->tree, stack));

	if (*role != PLACE_UNSEEN)
		return *role;
	if (patterns_match_function(named->allocators, function))
		*role = PLACE_OF_WRAPPER;
	else if (is_runtime_name(ALLOCATOR_FUNCTION, function->name))
		*role = PLACE_OF_ALLOCATOR;
	else
		*role = PLACE_OF_CALLER;
	return *role;
}

uint32_t named_stacks_add_site(struct named_stacks *named, const struct site *site)
{
	uint32_t whole = named_stacks_add(named, site->stack), stack = whole;

	if (!named->allocators || !site->is_allocation)
		return whole;
	/* What a wrapper calls goes with it. */
	for (uint32_t at = whole; named->allocators->count && !is_root(at);
	     at = call_tree_caller(&named->tree, at)) {
		if (role_of_top(named, at) == PLACE_OF_WRAPPER)
			stack = call_tree_caller(&named->tree, at);
	}
	while (!is_root(stack) && role_of_top(named, stack) == PLACE_OF_ALLOCATOR)
		stack = call_tree_caller(&named->tree, stack);
	return is_root(stack) ? whole : stack;
}

struct ranking {
	struct named_stacks *named;
	enum quantity measure;
	bool with_labels, is_comparison;
	row_list rows;
	/* Both give an index + 1. Most stacks have one row, which is then found with no lookup. */
	VECTOR(uint32_t) first_rows;
	struct hash_map rows_by_key;
};

static void add_sites(struct ranking *ranking, const struct sums *sums, bool is_base)
{
	const struct measure *about = measures[ranking->measure];

	vector_for_each(site, &sums->sites) {
		int64_t amount = site->sums[ranking->measure];
		int64_t count = site->sums[count_of(ranking->measure)];
		struct row added = { 0 }, *row;
		uint32_t *number;

		if (!amount && !count)
			continue;
		added.stack = named_stacks_add_site(ranking->named, site);
		added.is_idle =
			!ranking->is_comparison && about->is_idle && about->is_idle(sums, site);
		if (ranking->with_labels)
			added.label =
				about->traits & IS_LABELLED_BY_EVENT ? site->event : site->label;
		added.kind = about->traits & NAMES_KINDS ? site->event : 0;
		number = annotation_at(&ranking->first_rows, added.stack);
		if (*number && ranking->rows.items &&
		    ranking->rows.items[*number - 1].label != added.label)
			number = hash_map_slot(&ranking->rows_by_key,
					       hash_pair_key(added.stack, added.label));
		if (!*number || !ranking->rows.items) {
			vector_push(&ranking->rows, added);
			*number = ranking->rows.count;
		}
		row = &ranking->rows.items[*number - 1];
		*(is_base ? &row->base_amount : &row->amount) += amount;
		*(is_base ? &row->base_count : &row->count) += count;
		row->variance += sums_variance(sums, site, ranking->measure);
	}
}

int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	if (a->is_idle != b->is_idle)
		return a->is_idle ? 1 : -1;
	if (llabs(row_change(a)) != llabs(row_change(b)))
		return llabs(row_change(a)) < llabs(row_change(b)) ? 1 : -1;
	if (a->stack != b->stack)
		return a->stack < b->stack ? -1 : 1;
	return (a->label > b->label) - (a->label < b->label);
}

row_list list_stacks(struct named_stacks *named, const struct sums *sums, const struct sums *base,
		     enum quantity measure, bool with_labels)
{
	struct ranking ranking = { .named = named,
				   .measure = measure,
				   .with_labels = with_labels,
				   .is_comparison = base };

	add_sites(&ranking, sums, false);
	if (base)
		add_sites(&ranking, base, true);
	hash_map_deinit(&ranking.rows_by_key);
	vector_deinit(&ranking.first_rows);
	return ranking.rows;
}

void sort_rows(row_list *rows)
{
	if (rows->count)
		qsort(rows->items, rows->count, sizeof(*rows->items), compare_rows);
}

row_list rank_stacks(struct named_stacks *named, const struct sums *sums, const struct sums *base,
		     enum quantity measure, bool with_labels)
{
	row_list rows = list_stacks(named, sums, base, measure, with_labels);

	sort_rows(&rows);
	return rows;
}

/* The larger change first, and of two of one size the growth. */
static int compare_changes(int64_t a, int64_t b)
{
	if (llabs(a) != llabs(b))
		return llabs(a) < llabs(b) ? 1 : -1;
	return (a < b) - (a > b);
}

static int compare_functions(const void *left, const void *right)
{
	const struct function_total *a = left, *b = right;

	if (a->self != b->self)
		return compare_changes(a->self, b->self);
	if (a->total != b->total)
		return compare_changes(a->total, b->total);
	return strcmp(a->place->function->signature, b->place->function->signature);
}

function_totals rank_functions(const struct named_stacks *named, const row_list *rows)
{
	function_totals totals = { 0 };
	struct hash_map by_signature = { 0 };
	VECTOR(const struct row *) last_rows = { 0 };

	vector_for_each(row, rows) {
		for (uint32_t at = row->stack; !is_root(at);
		     at = call_tree_caller(&named->tree, at)) {
			const struct place *place = named_stacks_top(named, at);
			uint32_t *number = hash_map_slot(&by_signature,
							 (uintptr_t) place->function->signature);
			struct function_total *function;

			if (!*number || !totals.items) {
				vector_push(&totals, (struct function_total){ .place = place });
				*number = totals.count;
			}
			function = &totals.items[*number - 1];
			if (*annotation_at(&last_rows, *number) != row)
				function->total += row_change(row);
			last_rows.items[*number] = row;
			if (at == row->stack) {
				function->self += row_change(row);
				function->count += row->count - row->base_count;
			}
		}
	}
	hash_map_deinit(&by_signature);
	vector_deinit(&last_rows);
	if (totals.count)
		qsort(totals.items, totals.count, sizeof(*totals.items), compare_functions);
	return totals;
}
