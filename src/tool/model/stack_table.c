/* SPDX-License-Identifier: MIT */
#include "tool/model/stack_table.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "tool/base/system/path.h"

void stack_table_init(struct stack_table *table, struct namer *namer)
{
	*table = (struct stack_table){ .namer = namer };
	call_tree_init(&table->tree);
}

void stack_table_deinit(struct stack_table *table)
{
	vector_for_each(frame, &table->frames) {
		vector_deinit(&(*frame)->places);
		free(*frame);
	}
	vector_for_each(module, &table->modules)
		free(*module);
	vector_for_each(function, &table->functions)
		free(*function);
	vector_deinit(&table->frames);
	vector_deinit(&table->modules);
	vector_deinit(&table->functions);
	hash_map_deinit(&table->frames_by_hash);
	hash_map_deinit(&table->modules_by_hash);
	hash_map_deinit(&table->functions_by_name);
	call_tree_deinit(&table->tree);
	string_pool_deinit(&table->strings);
}

struct module *stack_table_add_module(struct stack_table *table, const struct module *description)
{
	struct string_pool *strings = &table->strings;
	const char *name = description->name ?: path_base_name(description->path);
	const char *build_id = description->build_id;
	/* With no build ID, the same path in another trace may be another file. */
	uint64_t identity[] = { string_pool_add(strings, description->path),
				string_pool_add(strings, name),
				build_id ? string_pool_add(strings, build_id) : UINT64_MAX,
				build_id && *build_id ? 0 : description->seen_at,
				description->counts_from_first_segment };
	uint32_t *number =
		hash_map_slot(&table->modules_by_hash, hash_buffer(identity, sizeof(identity), 0));

	if (!*number) {
		struct module *module = xcalloc(1, sizeof(*module));

		vector_push(&table->modules, module);
		*number = table->modules.count;
		*module = (struct module){
			.path = string_pool_intern(strings, description->path),
			.name = string_pool_intern(strings, name),
			.build_id = build_id ? string_pool_intern(strings, build_id) : NULL,
			.seen_at = description->seen_at,
			.counts_from_first_segment = description->counts_from_first_segment,
			.number = *number,
			.role = module_role_of(name),
		};
	}
	return table->modules.items[*number - 1];
}

uint32_t stack_table_add_frame(struct stack_table *table, enum frame_kind kind,
			       struct module *module, uint64_t address)
{
	uint64_t key = address ^ hash_number(hash_pair_key(module ? module->number : 0, kind));

	for (;; key++) {
		uint32_t *number = hash_map_slot(&table->frames_by_hash, key);
		struct frame *frame;

		if (!*number) {
			frame = xcalloc(1, sizeof(*frame));
			*frame = (struct frame){ .kind = kind,
						 .module = module,
						 .address = address };
			vector_push(&table->frames, frame);
			*number = table->frames.count;
		}
		frame = table->frames.items[*number - 1];
		if (frame->kind == kind && frame->module == module && frame->address == address)
			return *number - 1;
	}
}

static uint64_t instruction_of(const struct frame *frame)
{
	return frame->address - (frame->kind == FRAME_RETURN);
}

const char *stack_table_symbol(struct stack_table *table, const struct frame *frame)
{
	if (frame->kind == FRAME_NAME)
		return string_pool_text(&table->strings, frame->address);
	if (!frame->module)
		return NULL;
	return table->namer->symbol_at(table->namer, frame->module, instruction_of(frame));
}

static const char *keep_demangled(struct stack_table *table, const char *symbol,
				  bool with_signature)
{
	char *text = table->namer->demangle(symbol, with_signature);
	const char *kept = string_pool_intern(&table->strings, text);

	free(text);
	return kept;
}

static const struct function *add_function(struct stack_table *table, const char *text,
					   bool is_symbol)
{
	uint32_t string = string_pool_add(&table->strings, text);
	uint32_t *number =
		hash_map_slot(&table->functions_by_name, hash_pair_key(string, is_symbol));

	if (!*number) {
		struct function *function = xcalloc(1, sizeof(*function));

		text = string_pool_text(&table->strings, string);
		function->symbol = is_symbol ? text : NULL;
		function->name = is_symbol ? keep_demangled(table, text, false) : text;
		function->signature = is_symbol ? keep_demangled(table, text, true) : text;
		vector_push(&table->functions, function);
		*number = table->functions.count;
	}
	return table->functions.items[*number - 1];
}

static const struct function *add_unnamed(struct stack_table *table, const struct frame *frame)
{
	char *text = frame->kind == FRAME_SIGNAL ? xstrdup("<signal>")
		     : frame->module ? xformat("%s+0x%" PRIx64, frame->module->name, frame->address)
				     : xformat("0x%" PRIx64, frame->address);
	const struct function *function = add_function(table, text, false);

	table->has_homeless_frames |= !frame->module && frame->kind != FRAME_SIGNAL;
	free(text);
	return function;
}

struct naming {
	struct stack_table *table;
	struct frame *frame;
};

static void add_place(void *data, const struct source_position *position)
{
	struct stack_table *table = ((struct naming *) data)->table;
	struct frame *frame = ((struct naming *) data)->frame;
	struct place place = { .line = position->line,
			       .is_inlined = position->is_inlined,
			       .module = frame->module,
			       .address = frame->kind == FRAME_NAME ? 0 : frame->address };

	if (frame->kind == FRAME_ENTRY && position->is_inlined)
		return;
	place.function = position->symbol && *position->symbol
				 ? add_function(table, position->symbol, true)
				 : add_unnamed(table, frame);
	if (position->file)
		place.file = string_pool_intern(&table->strings, position->file);
	vector_push(&frame->places, place);
}

const place_list *stack_table_places(struct stack_table *table, struct frame *frame)
{
	struct naming naming = { table, frame };

	if (frame->places.count)
		return &frame->places;
	if (frame->module)
		table->namer->describe(table->namer, frame->module, instruction_of(frame),
				       add_place, &naming);
	else
		add_place(&naming,
			  &(struct source_position){ .symbol = stack_table_symbol(table, frame) });
	return &frame->places;
}

bool place_is_in_standard_library(const struct place *place)
{
	if (place->file)
		return strstr(place->file, "/include/c++/");
	return place->function->symbol && !fnmatch("_Z?(Z)?(N*([HKVRO]))@(S[tabsiod]|9__gnu_cxx)*",
						   place->function->symbol, FNM_EXTMATCH);
}

bool place_is_in_runtime(const struct place *place)
{
	return (place->module && place->module->role != MODULE_OF_PROGRAM) ||
	       place_is_in_standard_library(place) ||
	       (place->file && !fnmatch("/rustc/*", place->file, 0));
}
