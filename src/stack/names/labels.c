/* SPDX-License-Identifier: MIT */
#include "stack/names/labels.h"

#include <string.h>

#include "common/base/string.h"
#include "common/format/encode.h"
#include "common/format/name_escape.h"
#include "stack/names/module_symbols.h"

enum {
	ARENA_SIZE = 8 << 20,
	COPY_STEP = 32
};

/*
 * Caches the formatted label of each frame, for all threads. Once the arena is full, labels that
 * are not in it are formatted every time.
 */
struct label_cache {
	struct word_cache places; /* offset in the arena << 32 | length */
	size_t used;
	char arena[ARENA_SIZE + COPY_STEP];
};

static struct label_cache *shared_cache;

static struct label_cache *get_cache(void)
{
	struct label_cache *cache = load_acquire(&shared_cache);

	return likely(cache) ? cache : pages_map_once((void **) &shared_cache, sizeof(*cache));
}

static void remember(struct label_cache *cache, uintptr_t address, uint64_t salt, const char *word,
		     size_t length)
{
	uint64_t offset;

	if (load_relaxed(&cache->used) >= ARENA_SIZE)
		return;
	offset = __atomic_fetch_add(&cache->used, length, __ATOMIC_RELAXED);
	if (offset + length > ARENA_SIZE)
		return;
	memcpy(cache->arena + offset, word, length);
	__atomic_thread_fence(__ATOMIC_RELEASE);
	word_cache_put(&cache->places, address, salt, offset << 32 | length);
}

/* This function and the next return the end of the label, or NULL if it does not fit. */
static char *write_name(char *out, const char *end, const char *name, enum name_kind kind)
{
	size_t room = end - out;
	size_t length = 1 + name_escape(out + 1, room, name, strlen(name), kind);

	*out = ' ';
	return length <= room ? out + length : NULL;
}

static char *write_offset(char *out, const char *end, const struct loaded_module *module,
			  uintptr_t address, char *path_buffer)
{
	const char *name = module->path;

	if (path_buffer && (!name[0] || module_is_vdso(module))) {
		module_path(module, path_buffer);
		name = path_buffer;
	}
	name = string_base_name(name);
	if (!name[0])
		return encode_addresses(out, &address, 1);
	out = write_name(out, end, name, NAME_OF_MODULE);
	return out ? encode_hex_digits(string_append(out, "+0x"), address - module->bias) : NULL;
}

static bool find_module(const struct label_request *request, unsigned index,
			struct loaded_module *ret)
{
	return walk_find_module(request->walk, request->first + index,
				frame_instruction(request->frames, index), ret);
}

static NOINLINE char *make_word(struct label_request *request, unsigned index, char *out,
				const char *end, uint64_t salt)
{
	uintptr_t instruction = frame_instruction(request->frames, index);
	const struct symbol_table *symbols = NULL;
	const char *function;
	struct loaded_module module;
	char *path_buffer, *word_end;
	bool is_provisional;

	if (request->frames[index] == STACK_ADDRESS_SIGNAL || !find_module(request, index, &module))
		return encode_addresses(out, &request->frames[index], 1);
	path_buffer = scratch_get(request->path_buffer, false, MODULE_PATH_SIZE);
	is_provisional = !path_buffer;
	if (request->wants_functions && path_buffer)
		symbols = module_symbols(&module, path_buffer, &is_provisional);
	request->is_provisional |= is_provisional;
	function = symbols ? symbol_table_find(symbols, instruction - module.bias) : NULL;
	if (function)
		word_end = write_name(out, end, function, NAME_OF_FUNCTION);
	else
		word_end = write_offset(out, end, &module, request->frames[index], path_buffer);
	if (word_end && !is_provisional && shared_cache)
		remember(shared_cache, request->frames[index], salt, out, word_end - out);
	return word_end;
}

/*
 * Returns the salt that ties a cached label to the module that it was made for, so that a module
 * loaded at the same address later does not match. Returns 0 for a permanent module.
 */
static NOINLINE uint64_t module_salt(const struct label_request *request, unsigned index)
{
	const struct walk_module *listed =
		walk_module_at(request->walk, frame_instruction(request->frames, index));
	struct loaded_module module;
	uint64_t identity;
	bool is_certain;

	if (listed && (listed->is_certain || !request->wants_functions))
		return listed->identity;
	if ((!listed && !request->walk->has_unlisted_code) ||
	    !find_module(request, index, &module) || module.is_permanent)
		return 0;
	identity = module_identity(&module, &is_certain);
	return is_certain || !request->wants_functions ? identity
						       : identity ^ module_file_stamp(&module);
}

unsigned labels_write(struct label_request *request, char **out, const char *end)
{
	struct label_cache *cache = get_cache();
	const uintptr_t *frames = request->frames;
	const unsigned count = request->count;
	const uint64_t form_salt =
		request->walk->salt + (request->wants_functions ? HASH_KEY_1 : 0);
	const bool is_all_permanent =
		!request->walk->module_count && !request->walk->has_unlisted_code;
	bool is_exact = false;
	char *next = *out;
	unsigned i;

	for (i = 0; i < count; is_exact = frames[i++] == STACK_ADDRESS_SIGNAL) {
		uint64_t salt = is_exact ? ~form_salt : form_salt, place;
		char *word_end;

		if (unlikely(!is_all_permanent))
			salt ^= module_salt(request, i);
		if (likely(cache && word_cache_get(&cache->places, frames[i], salt, &place))) {
			const char *word = cache->arena + (place >> 32);
			size_t length = (uint32_t) place;

			if (length > (size_t) (end - next))
				break;
			__builtin_memcpy(next, word, COPY_STEP);
			if (length > COPY_STEP)
				memcpy(next, word, length);
			next += length;
			continue;
		}
		word_end = make_word(request, i, next, end, salt);
		if (!word_end || word_end > end)
			break;
		next = word_end;
	}
	*out = next;
	return i;
}
