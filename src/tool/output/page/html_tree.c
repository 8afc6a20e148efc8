/*
 * The call tree that the flame graph draws and the search sums. All measures share it. If it is too
 * large, its smallest nodes are left out, and their amounts are kept apart at their callers.
 */
#include "tool/output/page/html_data.h"

enum {
	MOST_NODES = 500000,
	TREE_BYTES = 5400000,
	FRAME_BYTES = 14, /* two numbers of at most six digits, with their commas */
};

struct tree_node {
	uint32_t number;
	double share; /* with its callees, of the measure of which it has the most */
};

struct page_tree {
	struct html_data *data;
	struct call_tree tree;		     /* its items index places */
	VECTOR(const struct place *) places; /* one for each function of each file */
	VECTOR(row_list) rows;		     /* for each measure; their stacks are in the tree */
	struct tree_node *order;	     /* the largest first, so a caller before its callees */
	size_t count, shown;
	uint32_t *positions; /* by node: from 1 if it is shown, and 0 if not */
};

static uint32_t add_place(struct page_tree *page, struct hash_map *by_identity,
			  const struct place *place)
{
	uint64_t identity[] = {
		(uintptr_t) report_function_name(page->data->report, place->function),
		(uintptr_t) place->file, place->file ? 0 : (uintptr_t) place->module
	};
	uint32_t *number = hash_map_slot(by_identity, hash_buffer(identity, sizeof(identity), 0));

	if (!*number) {
		vector_push(&page->places, place);
		*number = page->places.count;
	}
	return *number - 1;
}

/* Merges the lines of each function. */
static void build_tree(struct page_tree *page)
{
	const struct report *report = page->data->report;
	struct hash_map by_identity = { 0 };
	struct named_stacks named;
	uint32_t *nodes;

	report_name_callers(report, BY_LINE, &named);
	vector_for_each(measure, &page->data->measures)
		vector_push(&page->rows,
			    rank_stacks(&named, report->sums, report->base, *measure, false));
	nodes = xcalloc(named.tree.nodes.count, sizeof(*nodes));
	for (uint32_t at = 0; at < named.tree.nodes.count; at++)
		nodes[at] = is_root(at) ? at
					: call_tree_add(&page->tree,
							nodes[call_tree_caller(&named.tree, at)],
							add_place(page, &by_identity,
								  named_stacks_top(&named, at)));
	vector_for_each(rows, &page->rows) {
		vector_for_each(row, rows)
			row->stack = nodes[row->stack];
	}
	free(nodes);
	hash_map_deinit(&by_identity);
	named_stacks_deinit(&named);
}

static int compare_nodes(const void *left, const void *right)
{
	const struct tree_node *a = left, *b = right;

	if (a->share != b->share)
		return a->share < b->share ? 1 : -1;
	return (a->number > b->number) - (a->number < b->number);
}

static void raise_shares(struct page_tree *page, const row_list *rows)
{
	size_t count = page->tree.nodes.count;
	double *amounts = xcalloc(count, sizeof(*amounts)), total = 1;

	vector_for_each(row, rows) {
		amounts[row->stack] += (double) row->amount + (double) row->base_amount;
		total += (double) row->amount + (double) row->base_amount;
	}
	for (uint32_t node = count; node-- > 0;) {
		if (!is_root(node))
			amounts[call_tree_caller(&page->tree, node)] += amounts[node];
		if (amounts[node] / total > page->order[node].share)
			page->order[node].share = amounts[node] / total;
	}
	free(amounts);
}

static void order_nodes(struct page_tree *page)
{
	page->order = xcalloc(page->tree.nodes.count, sizeof(*page->order));
	vector_for_each(rows, &page->rows)
		raise_shares(page, rows);
	for (uint32_t node = 0; node < page->tree.nodes.count; node++) {
		if (page->order[node].share > 0 && node != ROOT_COMPLETE)
			page->order[page->count++] =
				(struct tree_node){ node, page->order[node].share };
	}
	qsort(page->order, page->count, sizeof(*page->order), compare_nodes);
}

static void show_nodes(struct page_tree *page, size_t shown)
{
	page->shown = shown;
	for (size_t i = 0; i < page->count; i++)
		page->positions[page->order[i].number] = i < shown ? i + 1 : 0;
}

/* What belongs to a shown node: its own amount, that in the base, and that of callees left out. */
struct node_amounts {
	int64_t own, base, left_out;
};

static size_t printed_size(int64_t number)
{
	return snprintf(NULL, 0, "%lld,", (long long) number);
}

/*
 * Four numbers for each node that has an amount: how far it is from the last such node, and those
 * three. Returns their size.
 */
static size_t put_amounts(const struct page_tree *page, const row_list *rows, struct json *json)
{
	struct node_amounts *amounts = xcalloc(page->shown + 1, sizeof(*amounts));
	size_t size = 0;

	vector_for_each(row, rows) {
		uint32_t node = row->stack;
		struct node_amounts *sum;

		while (!is_root(node) && !page->positions[node])
			node = call_tree_caller(&page->tree, node);
		sum = &amounts[page->positions[node]];
		*(node == row->stack ? &sum->own : &sum->left_out) += row->amount;
		sum->base += row->base_amount;
	}
	for (size_t i = 0, last = 0; i <= page->shown; i++) {
		const int64_t numbers[] = { (int64_t) (i - last), amounts[i].own, amounts[i].base,
					    amounts[i].left_out };

		if (!numbers[1] && !numbers[2] && !numbers[3])
			continue;
		last = i;
		for (size_t j = 0; j < ARRAY_SIZE(numbers); j++) {
			size += printed_size(numbers[j]);
			if (json)
				json_number(json, NULL, numbers[j]);
		}
	}
	free(amounts);
	return size;
}

/* How many positions before a shown node its caller is. The whole is at position 0. */
static uint32_t distance_to_caller(const struct page_tree *page, uint32_t node)
{
	return page->positions[node] -
	       (is_root(node) ? 0 : page->positions[call_tree_caller(&page->tree, node)]);
}

static size_t size_of_tree(const struct page_tree *page)
{
	size_t size = page->shown * printed_size(ROOT_COUNT + page->places.count);

	for (size_t i = 0; i < page->shown; i++)
		size += printed_size(distance_to_caller(page, page->order[i].number));
	vector_for_each(rows, &page->rows)
		size += put_amounts(page, rows, NULL);
	return size;
}

/*
 * Two numbers for each frame: its name and its file. Then two for each node: the distance to its
 * caller and its frame. Stops early if the texts outgrow their budget.
 */
static void write_nodes(struct page_tree *page, size_t text_limit)
{
	struct html_data *data = page->data;
	uint32_t *frames = xcalloc(ROOT_COUNT + page->places.count, sizeof(*frames)),
		 frame_count = 0;
	VECTOR(uint32_t) numbers = { 0 };
	size_t shown = 0;

	json_open(&data->json, "frames", '[');
	for (; shown < page->shown && data->text_bytes < text_limit; shown++) {
		uint32_t node = page->order[shown].number, item = call_tree_item(&page->tree, node);
		const struct place *place = is_root(node) ? NULL : page->places.items[item];
		uint32_t *frame = &frames[place ? ROOT_COUNT + item : node];

		if (!*frame) {
			*frame = ++frame_count;
			data->text_bytes += FRAME_BYTES;
			json_number(&data->json, NULL,
				    place ? html_data_name(data, place->function)
					  : html_data_root(data, node));
			json_number(&data->json, NULL, place ? html_data_file(data, place) : 0);
		}
		vector_push(&numbers, distance_to_caller(page, node));
		vector_push(&numbers, *frame - 1);
	}
	json_close(&data->json, ']');
	json_open(&data->json, "nodes", '[');
	vector_for_each(number, &numbers)
		json_number(&data->json, NULL, *number);
	json_close(&data->json, ']');
	show_nodes(page, shown);
	vector_deinit(&numbers);
	free(frames);
}

void html_write_tree(struct html_data *data, size_t text_budget)
{
	struct page_tree page = { .data = data };
	struct json *json = &data->json;

	call_tree_init(&page.tree);
	build_tree(&page);
	order_nodes(&page);
	page.positions = xcalloc(page.tree.nodes.count, sizeof(*page.positions));
	show_nodes(&page, page.count < MOST_NODES ? page.count : MOST_NODES);
	while (size_of_tree(&page) > TREE_BYTES)
		show_nodes(&page, page.shown / 8 * 7);
	write_nodes(&page, data->text_bytes + text_budget);
	json_number(json, "nodesLeftOut", page.count - page.shown);
	json_open(json, "amounts", '[');
	vector_for_each(rows, &page.rows) {
		json_open(json, NULL, '[');
		put_amounts(&page, rows, json);
		json_close(json, ']');
		vector_deinit(rows);
	}
	json_close(json, ']');
	call_tree_deinit(&page.tree);
	vector_deinit(&page.places);
	vector_deinit(&page.rows);
	free(page.order);
	free(page.positions);
}
