/* SPDX-License-Identifier: MIT */
#include <json-c/json.h>

#include "tool/symbol/stored/stored_format.h"
#include "tool/symbol/stored/stored_names.h"

static json_object *text_or_null(const char *text)
{
	return text ? json_object_new_string(text) : NULL;
}

static void add_position(void *positions, const struct source_position *position)
{
	json_object *items = json_object_new_array_ext(POSITION_IS_INLINED + 1);

	json_object_array_put_idx(items, POSITION_SYMBOL, text_or_null(position->symbol));
	json_object_array_put_idx(items, POSITION_FILE, text_or_null(position->file));
	json_object_array_put_idx(items, POSITION_LINE, json_object_new_int64(position->line));
	json_object_array_put_idx(items, POSITION_IS_INLINED,
				  json_object_new_boolean(position->is_inlined));
	json_object_array_add(positions, items);
}

static json_object *describe_frame(struct namer *namer, const struct frame *frame)
{
	uint64_t instruction = frame->address - (frame->kind == FRAME_RETURN);
	json_object *items = json_object_new_array_ext(STORED_POSITIONS + 1);
	json_object *positions = json_object_new_array_ext(1);

	json_object_array_put_idx(items, STORED_ADDRESS, json_object_new_uint64(instruction));
	json_object_array_put_idx(
		items, STORED_SYMBOL,
		text_or_null(namer->symbol_at(namer, frame->module, instruction)));
	json_object_array_put_idx(
		items, STORED_IMPORT,
		text_or_null(namer->import_called(namer, frame->module, instruction + 1)));
	namer->describe(namer, frame->module, instruction, add_position, positions);
	json_object_array_put_idx(items, STORED_POSITIONS, positions);
	return items;
}

struct function_lister {
	struct string_pool seen;
	json_object *functions;
};

/* Never reports a match, so that it is called for every symbol. */
static bool add_function(void *data, const char *symbol)
{
	struct function_lister *lister = data;
	size_t count = lister->seen.strings.count;

	if (string_pool_add(&lister->seen, symbol) > count)
		json_object_array_add(lister->functions, json_object_new_string(symbol));
	return false;
}

/*
 * The list of functions distinguishes a mistyped --focus from a function that allocates nothing.
 * The imports show whether LTTng's wrapper has missed calls.
 */
static json_object *describe_module(struct namer *namer, struct module *module,
				    json_object *addresses)
{
	struct function_lister lister = { .functions = json_object_new_array() };
	struct function_lister imports = { .functions = json_object_new_array() };
	json_object *members = json_object_new_object();

	if (module->role != MODULE_OF_TRACER)
		namer->has_function(namer, module, add_function, &lister);
	if (module->role == MODULE_OF_PROGRAM)
		namer->has_import(namer, module, add_function, &imports);
	string_pool_deinit(&lister.seen);
	string_pool_deinit(&imports.seen);
	json_object_object_add(members, "path", text_or_null(module->path));
	json_object_object_add(members, "name", text_or_null(module->name));
	json_object_object_add(members, "build_id", text_or_null(module->build_id));
	json_object_object_add(members, "seen_at", json_object_new_int64(module->seen_at));
	json_object_object_add(members, "counts_from_first_segment",
			       json_object_new_boolean(module->counts_from_first_segment));
	json_object_object_add(members, "trouble", text_or_null(stored_troubles[module->trouble]));
	json_object_object_add(members, "debug_flaw", text_or_null(module->debug_flaw));
	json_object_object_add(members, "functions", lister.functions);
	json_object_object_add(members, "imports", imports.functions);
	json_object_object_add(members, "addresses", addresses ?: json_object_new_array());
	return members;
}

char *stored_names_spell(struct stack_table *stacks)
{
	json_object *whole = json_object_new_object(), *modules = json_object_new_array();
	VECTOR(json_object *) addresses = { 0 }; /* by module number */
	char *text;

	vector_for_each(frame, &stacks->frames) {
		json_object **list;

		if (!(*frame)->module || (*frame)->kind == FRAME_NAME)
			continue;
		list = annotation_at(&addresses, (*frame)->module->number);
		*list = *list ?: json_object_new_array();
		json_object_array_add(*list, describe_frame(stacks->namer, *frame));
	}
	vector_for_each(module, &stacks->modules)
		json_object_array_add(
			modules, describe_module(stacks->namer, *module,
						 *annotation_at(&addresses, (*module)->number)));
	json_object_object_add(whole, "version", json_object_new_int(STORED_NAMES_VERSION));
	json_object_object_add(whole, "modules", modules);
	text = xstrdup(json_object_to_json_string_ext(whole, JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(whole);
	vector_deinit(&addresses);
	return text;
}
