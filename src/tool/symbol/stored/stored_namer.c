/* SPDX-License-Identifier: MIT */
#include <json-c/json.h>
#include <string.h>
#include <sys/stat.h>

#include "tool/base/util/strings.h"
#include "tool/symbol/stored/stored_format.h"
#include "tool/symbol/stored/stored_names.h"

enum {
	LARGEST_FILE = 512 << 20
};

struct stored_module {
	json_object *members;
	enum module_trouble trouble;
	struct hash_map addresses; /* index + 1 */
};

struct stored_namer {
	struct namer namer;
	struct namer *other;
	bool prefers_files;
	string_list loaded_paths;
	VECTOR(json_object *) files;
	/* Two traces can hold different addresses of one module, so each has a list. */
	struct hash_map lists_by_identity; /* index + 1 */
	VECTOR(VECTOR(struct stored_module)) lists;
};

/* The file may come from anywhere, so these take a value of any type. */
static size_t length_of(const json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static json_object *item_of(const json_object *array, size_t index)
{
	return index < length_of(array) ? json_object_array_get_idx(array, index) : NULL;
}

static const char *text_of(json_object *value)
{
	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

static const char *text_member(const json_object *members, const char *key)
{
	return text_of(json_object_object_get(members, key));
}

/* As in the stack table: with no build ID, the same path in another trace may be another file. */
static uint64_t identity_of(const struct module *module)
{
	const char *build_id = module->build_id ?: "";
	uint64_t hash = *build_id ? 0 : module->seen_at;

	hash = hash_buffer(build_id, strlen(build_id), hash + module->counts_from_first_segment);
	return hash_buffer(module->name, strlen(module->name),
			   hash_buffer(module->path, strlen(module->path), hash));
}

static void add_module(struct stored_namer *namer, json_object *members)
{
	const struct module module = {
		.path = text_member(members, "path") ?: "",
		.name = text_member(members, "name") ?: "",
		.build_id = text_member(members, "build_id"),
		.seen_at = json_object_get_int64(json_object_object_get(members, "seen_at")),
		.counts_from_first_segment = json_object_get_boolean(
			json_object_object_get(members, "counts_from_first_segment")),
	};
	const json_object *addresses = json_object_object_get(members, "addresses");
	struct stored_module stored = { .members = members };
	uint32_t *number;

	for (size_t i = 0; i < ARRAY_SIZE(stored_troubles); i++) {
		if (!strcmp(text_member(members, "trouble") ?: "", stored_troubles[i]))
			stored.trouble = i;
	}
	if (namer->prefers_files && (stored.trouble || text_member(members, "debug_flaw")))
		return;
	for (size_t i = 0; i < length_of(addresses); i++)
		*hash_map_slot(&stored.addresses,
			       json_object_get_uint64(
				       item_of(item_of(addresses, i), STORED_ADDRESS))) = i + 1;
	number = hash_map_slot(&namer->lists_by_identity, identity_of(&module));
	*number = *number ?: namer->lists.count + 1;
	vector_push(annotation_at(&namer->lists, *number - 1), stored);
}

char *stored_namer_load(struct namer *base, const char *path)
{
	struct stored_namer *namer = (struct stored_namer *) base;
	const json_object *modules;
	json_object *whole;
	struct stat status;

	if (stat(path, &status) || strings_contain(&namer->loaded_paths, path))
		return NULL;
	if (status.st_size > LARGEST_FILE)
		return xformat("its names take more than %d MiB", LARGEST_FILE >> 20);
	whole = json_object_from_file(path);
	vector_push(&namer->files, whole);
	strings_add_unique(&namer->loaded_paths, "%s", path);
	if (!json_object_object_get(whole, "version"))
		return xstrdup("its names are damaged. Pack the trace again.");
	if (json_object_get_int(json_object_object_get(whole, "version")) != STORED_NAMES_VERSION)
		return xstrdup("a newer release packed it. Upgrade lttng-callstack.");
	modules = json_object_object_get(whole, "modules");
	for (size_t i = 0; i < length_of(modules); i++)
		add_module(namer, item_of(modules, i));
	return NULL;
}

/* Finds the stored module that has the address, and sets *ret. With no address, finds any. */
static const struct stored_module *find(struct namer *base, struct module *module,
					const uint64_t *address, json_object **ret)
{
	const struct stored_namer *namer = (const struct stored_namer *) base;
	uint32_t number = namer->lists.count
				  ? hash_map_get(&namer->lists_by_identity, identity_of(module))
				  : 0;

	for (size_t i = 0; number && i < namer->lists.items[number - 1].count; i++) {
		const struct stored_module *stored = &namer->lists.items[number - 1].items[i];
		uint32_t index = address ? hash_map_get(&stored->addresses, *address) : 0;

		if (address && !index)
			continue;
		if (address)
			*ret = item_of(json_object_object_get(stored->members, "addresses"),
				       index - 1);
		/* MODULE_STRIPPED is reported only once a frame lacks a name. */
		if (stored->trouble && stored->trouble != MODULE_STRIPPED)
			module->trouble = stored->trouble;
		return stored;
	}
	return NULL;
}

static struct namer *other_of(struct namer *namer)
{
	return ((struct stored_namer *) namer)->other;
}

static const char *symbol_at(struct namer *namer, struct module *module, uint64_t address)
{
	json_object *items;

	return find(namer, module, &address, &items)
		       ? text_of(item_of(items, STORED_SYMBOL))
		       : other_of(namer)->symbol_at(other_of(namer), module, address);
}

static const char *import_called(struct namer *namer, struct module *module,
				 uint64_t return_address)
{
	json_object *items;

	return find(namer, module, &(uint64_t){ return_address - 1 }, &items)
		       ? text_of(item_of(items, STORED_IMPORT))
		       : other_of(namer)->import_called(other_of(namer), module, return_address);
}

static void describe(struct namer *namer, struct module *module, uint64_t address,
		     position_visitor *visit, void *data)
{
	json_object *items;
	const struct stored_module *stored = find(namer, module, &address, &items);
	const json_object *positions;

	if (!stored) {
		other_of(namer)->describe(other_of(namer), module, address, visit, data);
		return;
	}
	module->debug_flaw = text_member(stored->members, "debug_flaw");
	if (stored->trouble == MODULE_STRIPPED && !item_of(items, STORED_SYMBOL))
		module->trouble = MODULE_STRIPPED;
	positions = item_of(items, STORED_POSITIONS);
	/* There is always a last one, and that is the real function. */
	for (size_t i = 0; !i || i < length_of(positions); i++) {
		const json_object *position = item_of(positions, i);

		visit(data, &(struct source_position){
				    text_of(item_of(position, POSITION_SYMBOL)),
				    text_of(item_of(position, POSITION_FILE)),
				    json_object_get_int(item_of(position, POSITION_LINE)),
				    i + 1 < length_of(positions) &&
					    json_object_get_boolean(
						    item_of(position, POSITION_IS_INLINED)) });
	}
}

static bool any_matches(const json_object *symbols, bool (*matches)(void *data, const char *symbol),
			void *data)
{
	for (size_t i = 0; i < length_of(symbols); i++) {
		if (matches(data, text_of(item_of(symbols, i)) ?: ""))
			return true;
	}
	return false;
}

static bool has_function(struct namer *namer, struct module *module,
			 bool (*matches)(void *data, const char *symbol), void *data)
{
	const struct stored_module *stored = find(namer, module, NULL, NULL);

	return stored ? any_matches(json_object_object_get(stored->members, "functions"), matches,
				    data)
		      : other_of(namer)->has_function(other_of(namer), module, matches, data);
}

static bool has_import(struct namer *namer, struct module *module,
		       bool (*matches)(void *data, const char *symbol), void *data)
{
	const struct stored_module *stored = find(namer, module, NULL, NULL);
	const json_object *imports =
		stored ? json_object_object_get(stored->members, "imports") : NULL;

	return imports ? any_matches(imports, matches, data)
		       : other_of(namer)->has_import(other_of(namer), module, matches, data);
}

struct namer *stored_namer_create(struct namer *other, bool prefers_files)
{
	struct stored_namer *namer = xcalloc(1, sizeof(*namer));

	namer->namer = (struct namer){ symbol_at,	import_called, describe,
				       other->demangle, has_function,  has_import };
	namer->other = other;
	namer->prefers_files = prefers_files;
	return &namer->namer;
}

struct namer *stored_namer_destroy(struct namer *base)
{
	struct stored_namer *namer = (struct stored_namer *) base;
	struct namer *other = namer->other;

	vector_for_each(list, &namer->lists) {
		vector_for_each(stored, list)
			hash_map_deinit(&stored->addresses);
		vector_deinit(list);
	}
	vector_for_each(file, &namer->files)
		json_object_put(*file);
	vector_deinit(&namer->files);
	vector_deinit(&namer->lists);
	hash_map_deinit(&namer->lists_by_identity);
	strings_deinit(&namer->loaded_paths);
	free(namer);
	return other;
}
