/* SPDX-License-Identifier: MIT */
#include "tool/read/trace/stack_values.h"

#include "common/format/decode.h"
#include "common/format/name_escape.h"
#include "common/format/stack_text.h"

void stack_values_init(struct stack_values *values, struct stack_table *table)
{
	*values = (struct stack_values){ .table = table };
	values->resolved_ids = xcalloc(RESOLVED_IDS, sizeof(*values->resolved_ids));
	/* No unused place may hold a key that leads to it, and 0 leads to the first. */
	values->resolved_ids[0].key = 1;
	call_tree_init(&values->recorded);
}

void stack_values_deinit(struct stack_values *values)
{
	call_tree_deinit(&values->recorded);
	hash_map_deinit(&values->by_id);
	hash_map_deinit(&values->frames_by_address);
	hash_map_deinit(&values->by_text_hash);
	vector_deinit(&values->resolutions);
	vector_deinit(&values->located);
	free(values->resolved_ids);
	vector_deinit(&values->pending);
	vector_deinit(&values->last_defined);
}

static uint32_t keep_name(struct stack_values *values, const struct stack_word *word)
{
	char *name = xcalloc(word->name_length + 1, 1);
	uint32_t number;

	name_unescape(name, word->name, word->name_length);
	number = string_pool_add(&values->table->strings, name);
	free(name);
	return number;
}

static uint32_t frame_of_word(struct stack_values *values, enum stack_word_kind kind,
			      const struct stack_word *word)
{
	struct stack_table *table = values->table;
	struct module only_named = { .path = "" };

	switch (kind) {
	case STACK_WORD_IS_ADDRESS:
		return stack_table_add_frame(table, FRAME_RETURN, NULL, word->address);
	case STACK_WORD_IS_OFFSET:
		only_named.name = string_pool_text(&table->strings, keep_name(values, word));
		return stack_table_add_frame(table, FRAME_RETURN,
					     stack_table_add_module(table, &only_named),
					     word->address);
	case STACK_WORD_IS_FUNCTION:
		return stack_table_add_frame(table, FRAME_NAME, NULL, keep_name(values, word));
	default:
		return stack_table_add_frame(table, FRAME_SIGNAL, NULL, 0);
	}
}

/* Returns ROOT_COMPLETE, or the root that says why the frames cannot be had. */
static enum stack_root borrow(struct stack_values *values, const struct stack_word *word)
{
	uint32_t node = stack_values_find_id(values, word->id);

	if (node == ROOT_UNKNOWN_ID)
		return ROOT_UNKNOWN_ID;
	for (unsigned i = 0; i < word->from + word->count; i++) {
		if (is_root(node))
			return ROOT_MALFORMED;
		if (i >= word->from)
			vector_push(&values->pending,
				    (struct pending_frame){ call_tree_item(&values->recorded, node),
							    node });
		node = call_tree_caller(&values->recorded, node);
	}
	return ROOT_COMPLETE;
}

/* Gathers the frames that follow, the first word being at hand, and returns their root. */
static enum stack_root gather(struct stack_values *values, struct stack_decoder *decoder,
			      enum stack_word_kind kind, struct stack_word *word)
{
	enum stack_root root = ROOT_COMPLETE;

	values->pending.count = 0;
	for (; kind != STACK_WORD_IS_END && root == ROOT_COMPLETE;
	     kind = stack_decoder_next(decoder, word)) {
		if (kind == STACK_WORD_IS_BORROW)
			root = borrow(values, word);
		else if (kind == STACK_WORD_IS_CUT || kind == STACK_WORD_IS_UNSURE)
			root = kind == STACK_WORD_IS_CUT ? ROOT_CUT : ROOT_UNSURE;
		else if (kind == STACK_WORD_IS_MALFORMED)
			root = ROOT_MALFORMED;
		else
			vector_push(&values->pending,
				    (struct pending_frame){ frame_of_word(values, kind, word), 0 });
		if (values->pending.count > STACK_MAX_DEPTH)
			root = ROOT_MALFORMED;
	}
	return root;
}

static uint32_t read_frames(struct stack_values *values, struct stack_decoder *decoder,
			    enum stack_word_kind kind, struct stack_word *word)
{
	uint32_t node = gather(values, decoder, kind, word);

	if (node == ROOT_UNKNOWN_ID || node == ROOT_MALFORMED)
		return node;
	for (size_t i = values->pending.count; i-- > 0;) {
		struct pending_frame pending = values->pending.items[i];

		if (pending.node && call_tree_caller(&values->recorded, pending.node) == node)
			node = pending.node;
		else
			node = call_tree_add(&values->recorded, node, pending.frame);
	}
	/* No words at all: the provider lost the stack after it had sized it. */
	return node == ROOT_COMPLETE ? ROOT_UNSURE : node;
}

static uint32_t read_definition(struct stack_values *values, struct stack_decoder *decoder,
				uint64_t id)
{
	uint32_t node = stack_values_find_id(values, id);
	struct stack_word word;
	enum stack_word_kind kind;

	if (node != ROOT_UNKNOWN_ID)
		return node;
	kind = stack_decoder_next(decoder, &word);
	if (kind == STACK_WORD_IS_END)
		return ROOT_UNKNOWN_ID;
	node = read_frames(values, decoder, kind, &word);
	if (node != ROOT_UNKNOWN_ID && node != ROOT_MALFORMED)
		*hash_map_slot(&values->by_id, id) = node;
	return node;
}

uint32_t stack_values_add_text(struct stack_values *values, const char *text, size_t length)
{
	bool has_id = length && *text == STACK_SIGIL_ID;
	uint64_t hash = has_id ? 0 : hash_buffer(text, length, 0);
	uint32_t node = has_id ? 0 : hash_map_get(&values->by_text_hash, hash);
	struct stack_decoder decoder;
	struct stack_word word;
	enum stack_word_kind kind;

	if (node)
		return node;
	stack_decoder_init(&decoder, text, length);
	kind = stack_decoder_next(&decoder, &word);
	if (has_id)
		return kind == STACK_WORD_IS_ID ? read_definition(values, &decoder, word.id)
						: ROOT_MALFORMED;
	if (kind == STACK_WORD_IS_ERROR) {
		if (!values->error)
			values->error =
				string_pool_text(&values->table->strings, keep_name(values, &word));
		return ROOT_NO_STACK;
	}
	node = read_frames(values, &decoder, kind, &word);
	*hash_map_slot(&values->by_text_hash, hash) = node;
	return node;
}

uint32_t stack_values_add_address(struct stack_values *values, uint32_t caller,
				  enum frame_kind kind, uint64_t address)
{
	return call_tree_add(&values->recorded, caller,
			     stack_table_add_frame(values->table, kind, NULL, address));
}

/* A definition's frame. Asking the table takes three loads, each of which waits for the last. */
static uint32_t frame_of_address(struct stack_values *values, uint64_t address)
{
	uint32_t number = hash_map_get(&values->frames_by_address, address);

	if (unlikely(!number)) {
		number = 1 + (address == UINT64_MAX
				      ? stack_table_add_frame(values->table, FRAME_SIGNAL, NULL, 0)
				      : stack_table_add_frame(values->table, FRAME_RETURN, NULL,
							      address));
		*hash_map_slot(&values->frames_by_address, address) = number;
	}
	return number - 1;
}

void stack_values_define(struct stack_values *values, uint64_t id, enum stack_end end,
			 const uint64_t *frames, unsigned count)
{
	uint32_t node = end == STACK_CUT      ? ROOT_CUT
			: end == STACK_UNSURE ? ROOT_UNSURE
					      : ROOT_COMPLETE;
	uint32_t *known;

	for (unsigned i = 0; i < count; i++) {
		struct defined_frame *last = annotation_at(&values->last_defined, i);

		if (!last->node || last->address != frames[i] || last->caller != node)
			*last = (struct defined_frame){ frames[i], node,
							call_tree_add(&values->recorded, node,
								      frame_of_address(
									      values, frames[i])) };
		node = last->node;
	}
	node = node == ROOT_COMPLETE ? ROOT_UNSURE : node;
	known = hash_map_slot(&values->by_id, id);
	if (*known && *known != node)
		values->redefinitions = hash_number(values->redefinitions + 1);
	*known = node;
}

static uint32_t locate(struct stack_table *table, const struct frame *frame, enum frame_kind kind,
		       struct locator *locator)
{
	struct module *module = frame->module;
	uint64_t address = frame->address;

	if (frame->kind == FRAME_NAME || frame->kind == FRAME_SIGNAL) {
		kind = frame->kind;
	} else if (module) {
		module = locator->by_name(locator, module->name) ?: module;
	} else {
		const struct mapping *mapping =
			locator->by_address(locator, address - (kind == FRAME_RETURN));
		const char *name =
			!mapping && locator->generated_name
				? locator->generated_name(locator, address - (kind == FRAME_RETURN))
				: NULL;

		if (name)
			return stack_table_add_frame(table, FRAME_NAME, NULL,
						     string_pool_add(&table->strings, name));
		module = mapping ? mapping->module : NULL;
		address -= mapping ? mapping->bias : 0;
	}
	return stack_table_add_frame(table, kind, module, address);
}

/* A large program has a hundred nodes for each frame. */
static uint32_t locate_once(struct stack_values *values, uint32_t number, struct locator *locator)
{
	struct located_frame *known = annotation_at(&values->located, number);

	if (!known->frame || known->version != locator->version) {
		const struct frame *frame = values->table->frames.items[number];

		known->frame = locate(values->table, frame, frame->kind, locator) + 1;
		known->version = locator->version;
	}
	return known->frame - 1;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a stack, which is bounded. */
uint32_t stack_values_resolve_anew(struct stack_values *values, uint32_t recorded,
				   struct locator *locator)
{
	struct stack_table *table = values->table;
	const struct frame *frame;
	uint32_t caller, stack;

	frame = table->frames.items[call_tree_item(&values->recorded, recorded)];
	caller = call_tree_caller(&values->recorded, recorded);
	stack = stack_values_resolve(values, caller, locator);
	/* The frame outside a signal's trampoline was interrupted, and made no call. */
	if (frame->kind == FRAME_SIGNAL && !is_root(caller)) {
		const struct frame *interrupted =
			table->frames.items[call_tree_item(&values->recorded, caller)];

		stack = call_tree_add(&table->tree, call_tree_caller(&table->tree, stack),
				      locate(table, interrupted, FRAME_EXACT, locator));
	}
	stack = call_tree_add(
		&table->tree, stack,
		locate_once(values, call_tree_item(&values->recorded, recorded), locator));
	values->resolutions.items[recorded] = (struct resolution){ locator->version, stack };
	return stack;
}
