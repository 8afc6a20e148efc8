/* SPDX-License-Identifier: MIT */
/*
 * The call tree that all measures share. If it is too large for the page, the stacks with the
 * smallest amounts lose their inner frames. They keep their call site, so the tables stay exact.
 */
#include "tool/show/page/page_data.h"

enum {
	MOST_NODES = 600000,
	LONGEST_NAME = 1000,
	FRAME_BYTES = 8,
};

/* data.js has the same numbers. */
enum frame_flag {
	IS_NO_CALL_SITE = 1 << 0,
	IS_INLINED = 1 << 1,
	IS_NAMED = 1 << 2,
	IS_MARK = 1 << 3, /* a placeholder such as [cut], which is no function */
	IS_LEFT_OUT = 1 << 4,
};

/* The list of frames begins with a placeholder for each root, and then with these two. */
enum {
	LEFT_OUT_FRAMES = ROOT_COUNT,
	LEFT_OUT_CALL_SITE,
};

struct page_frame {
	uint32_t name, short_name, file, line, module, flags;
};

struct ranked_stack {
	uint32_t number;
	bool has_sums;	/* some site, or some lock's holder, has exactly this stack */
	bool is_needed; /* it leads to such a stack; the folded frames of an allocator do not */
	double share;	/* its largest share of any measure, with its callees */
};

struct tree_writer {
	struct page_data *page;
	struct ranked_stack *order; /* the largest first, so a caller before its callees */
	size_t count;
	VECTOR(struct page_frame) frames;
	uint32_t *frames_of_places; /* by place; 0 for a place that is left out */
	struct call_tree tree;	    /* its items are frames; all of it is under ROOT_COMPLETE */
};

static void raise_shares(struct tree_writer *writer, const struct sums *sums, enum quantity measure)
{
	struct named_stacks *named = &writer->page->named;
	double *amounts = xcalloc(writer->count, sizeof(*amounts)), total = 1;

	vector_for_each(site, &sums->sites) {
		uint32_t stack = site->sums[measure] ? named_stacks_add_site(named, site) : 0;

		amounts[stack] += (double) llabs(site->sums[measure]);
		total += (double) llabs(site->sums[measure]);
	}
	for (uint32_t stack = writer->count; stack-- > ROOT_COUNT;) {
		amounts[call_tree_caller(&named->tree, stack)] += amounts[stack];
		if (amounts[stack] / total > writer->order[stack].share)
			writer->order[stack].share = amounts[stack] / total;
	}
	free(amounts);
}

static int compare_shares(const void *left, const void *right)
{
	const struct ranked_stack *a = left, *b = right;

	if (a->is_needed != b->is_needed)
		return b->is_needed - a->is_needed;
	if (a->share != b->share)
		return a->share < b->share ? 1 : -1;
	return (a->number > b->number) - (a->number < b->number);
}

/* The table of waits names the stacks that released the locks. Those need not be any site's. */
static void add_holders(struct named_stacks *named, const struct sums *sums,
			struct ranked_stack *order)
{
	vector_for_each(release, &sums->profile->releases) {
		uint32_t stack;

		if (sums->sites.items[release->site - 1].is_allocation)
			continue;
		stack = named_stacks_add(named, release->stack);
		if (order)
			order[stack].has_sums = true;
	}
}

static void rank(struct tree_writer *writer)
{
	struct named_stacks *named = &writer->page->named;
	const struct sums *traces[] = { writer->page->report->sums, writer->page->report->base };
	size_t trace_count = traces[1] ? 2 : 1;

	for (size_t i = 0; i < trace_count; i++) {
		vector_for_each(site, &traces[i]->sites)
			named_stacks_add_site(named, site);
		add_holders(named, traces[i], NULL);
	}
	writer->count = named->tree.nodes.count;
	writer->order = xcalloc(writer->count, sizeof(*writer->order));
	for (uint32_t stack = 0; stack < writer->count; stack++)
		writer->order[stack] =
			(struct ranked_stack){ stack, .share = is_root(stack) ? 2 : 0 };
	for (size_t i = 0; i < trace_count; i++) {
		vector_for_each(site, &traces[i]->sites)
			writer->order[named_stacks_add_site(named, site)].has_sums = true;
		add_holders(named, traces[i], writer->order);
		for (enum quantity measure = 0; measure < MEASURE_COUNT; measure++) {
			if (traces[i]->totals[measure])
				raise_shares(writer, traces[i], measure);
		}
	}
	for (uint32_t stack = writer->count; stack-- > 0;) {
		struct ranked_stack *ranked = &writer->order[stack];

		ranked->is_needed |= ranked->has_sums || is_root(stack);
		if (ranked->is_needed && !is_root(stack))
			writer->order[call_tree_caller(&named->tree, stack)].is_needed = true;
	}
	qsort(writer->order, writer->count, sizeof(*writer->order), compare_shares);
}

static void add_mark(struct tree_writer *writer, const char *name, uint32_t flags)
{
	const uint32_t text = page_text(writer->page, name, LONGEST_NAME);

	vector_push(
		&writer->frames,
		(struct page_frame){ .name = text, .short_name = text, .flags = IS_MARK | flags });
}

static uint32_t *frame_of(const struct tree_writer *writer, uint32_t stack)
{
	return &writer->frames_of_places[call_tree_item(&writer->page->named.tree, stack)];
}

static void add_frame(struct tree_writer *writer, uint32_t stack)
{
	struct page_data *page = writer->page;
	const struct place *place;
	struct page_frame frame;

	if (is_root(stack) || *frame_of(writer, stack))
		return;
	place = named_stacks_top(&page->named, stack);
	frame.name =
		page_text(page, report_function_name(page->report, place->function), LONGEST_NAME);
	frame.short_name = page_short_name(page, place->function, LONGEST_NAME);
	frame.file = page_text(page, place->file ?: "", LONGEST_NAME);
	frame.line = place->file ? place->line : 0;
	frame.module = page_text(page, place->module ? place->module->name : "", LONGEST_NAME);
	frame.flags = (place_is_in_runtime(place) ? IS_NO_CALL_SITE : 0) |
		      (place->is_inlined ? IS_INLINED : 0) |
		      (place->function->symbol ? IS_NAMED : 0);
	page->text_bytes += FRAME_BYTES;
	*frame_of(writer, stack) = writer->frames.count;
	vector_push(&writer->frames, frame);
}

/* Returns how many of the largest stacks have all their frames. */
static size_t add_frames(struct tree_writer *writer, size_t text_budget)
{
	struct page_data *page = writer->page;
	size_t start = page->text_bytes, whole = 0;

	for (enum stack_root root = 0; root < ROOT_COUNT; root++)
		add_mark(writer, text_of_root(root, false), IS_NO_CALL_SITE);
	add_mark(writer, "[left out]", IS_LEFT_OUT | IS_NO_CALL_SITE);
	add_mark(writer, "[left out]", IS_LEFT_OUT);
	writer->frames_of_places = xcalloc(page->named.places.count + 1, sizeof(uint32_t));
	for (; whole < writer->count && writer->order[whole].is_needed && whole < MOST_NODES &&
	       page->text_bytes - start < text_budget / 4 * 3;
	     whole++)
		add_frame(writer, writer->order[whole].number);
	for (size_t i = whole; i < writer->count && page->text_bytes - start < text_budget; i++) {
		if (writer->order[i].has_sums)
			add_frame(writer, report_call_site(&page->named, writer->order[i].number));
	}
	return whole;
}

/* Adds the stack as its callers that were kept, a frame [left out], and its call site. */
static uint32_t add_shortened(struct tree_writer *writer, const uint32_t *nodes, uint32_t stack)
{
	const struct named_stacks *named = &writer->page->named;
	uint32_t site = report_call_site(named, stack), kept = stack, node;

	while (!nodes[kept])
		kept = call_tree_caller(&named->tree, kept);
	node = call_tree_add(&writer->tree, nodes[kept], LEFT_OUT_FRAMES);
	return nodes[site] ? node
			   : call_tree_add(&writer->tree, node,
					   *frame_of(writer, site) ?: LEFT_OUT_CALL_SITE);
}

static uint32_t position_of(uint32_t node)
{
	return is_root(node) ? 0 : node - ROOT_COUNT + 1;
}

static void build_tree(struct tree_writer *writer, size_t whole)
{
	struct page_data *page = writer->page;
	uint32_t *nodes = xcalloc(writer->count, sizeof(*nodes)); /* of the unshortened stacks */

	call_tree_init(&writer->tree);
	for (uint32_t root = 0; root < ROOT_COUNT; root++)
		nodes[root] = call_tree_add(&writer->tree, ROOT_COMPLETE, root);
	for (size_t i = ROOT_COUNT; i < whole; i++)
		nodes[writer->order[i].number] = ROOT_COMPLETE;
	/* The stacks go in the order in which the trace first had them, which compresses best. */
	for (uint32_t stack = ROOT_COUNT; stack < writer->count; stack++) {
		uint32_t caller = call_tree_caller(&page->named.tree, stack);

		if (nodes[stack])
			nodes[stack] = call_tree_add(
				&writer->tree, caller == ROOT_COMPLETE ? caller : nodes[caller],
				*frame_of(writer, stack));
	}
	for (uint32_t stack = 0; stack < writer->count; stack++)
		*annotation_at(&page->nodes, stack) = position_of(nodes[stack]);
	nodes[ROOT_COMPLETE] = ROOT_COMPLETE;
	for (size_t i = whole; i < writer->count; i++) {
		uint32_t stack = writer->order[i].number;

		if (writer->order[i].has_sums && !is_root(stack))
			page->nodes.items[stack] = position_of(add_shortened(writer, nodes, stack));
	}
	free(nodes);
}

static void write_frames(const struct tree_writer *writer, struct json *json)
{
	struct column names = { 0 }, short_names = { 0 }, files = { 0 }, lines = { 0 };
	struct column modules = { 0 }, flags = { 0 };

	vector_for_each(frame, &writer->frames) {
		column_add(&names, frame->name);
		column_add(&short_names, (int64_t) frame->short_name - frame->name);
		column_add(&files, frame->file);
		column_add(&lines, frame->line);
		column_add(&modules, frame->module);
		column_add(&flags, frame->flags);
	}
	json_open(json, "frames", '{');
	column_write(json, "name", &names);
	column_write(json, "distanceToShortName", &short_names);
	column_write(json, "file", &files);
	column_write(json, "line", &lines);
	column_write(json, "module", &modules);
	column_write(json, "flags", &flags);
	json_close(json, '}');
}

/* Position 0 is the root of the page's tree, and has no frame. */
static void write_nodes(const struct call_tree *tree, struct json *json)
{
	struct column distances = { 0 }, frames = { 0 };

	column_add(&distances, 0);
	column_add(&frames, -1);
	for (uint32_t node = ROOT_COUNT; node < tree->nodes.count; node++) {
		column_add(&distances,
			   position_of(node) - position_of(call_tree_caller(tree, node)));
		column_add(&frames, call_tree_item(tree, node));
	}
	json_open(json, "nodes", '{');
	column_write(json, "distanceToCaller", &distances);
	column_write(json, "frame", &frames);
	json_close(json, '}');
}

static bool try_writing(struct tree_writer *writer, size_t whole, size_t *room)
{
	struct page_data *page = writer->page;
	struct json_draft draft;
	struct json *json = draft_begin(&draft);

	build_tree(writer, whole);
	json_open(json, NULL, '{');
	write_frames(writer, json);
	write_nodes(&writer->tree, json);
	page_write_sums(page, json, "sums", page->report->sums);
	if (page->report->base)
		page_write_sums(page, json, "baseSums", page->report->base);
	json_close(json, '}');
	call_tree_deinit(&writer->tree);
	return draft_commit(&draft, &page->json, "stacks", room);
}

void page_write_stacks(struct page_data *page, size_t text_budget, size_t *room)
{
	struct tree_writer writer = { .page = page };
	size_t whole;

	rank(&writer);
	for (whole = add_frames(&writer, text_budget); !try_writing(&writer, whole, room);
	     whole /= 2) {
		if (!whole) {
			destination_fail(
				&page->report->destination,
				"the trace has too many kinds of event for one page. Choose some with --event.");
			break;
		}
	}
	vector_deinit(&writer.frames);
	free(writer.frames_of_places);
	free(writer.order);
}
