/* SPDX-License-Identifier: MIT */
#include "stack/modules/module_recheck.h"

#include <string.h>

#include "common/base/compiler.h"
#include "common/base/shortcuts.h"
#include "common/system/system.h"
#include "stack/modules/loaded_module.h"
#include "stack/modules/loader_counts.h"
#include "stack/modules/loader_object.h"

static NOINLINE bool is_at(struct rechecked_module *known, uintptr_t address)
{
	const uint64_t state = loader_state();
	struct loader_object found;
	uint64_t words[RECHECKED_ID_WORDS], change = 0;

	if (!loader_find_object(address, &found) || found.start != known->range.start ||
	    found.end != known->range.end || strcmp(found.map->l_name, known->path) != 0)
		return false;
	__builtin_memcpy(words, known->id_place, sizeof(words));
#pragma GCC unroll 4
	for (int i = 0; i < RECHECKED_ID_WORDS; i++)
		change |= words[i] ^ known->id_words[i];
	if (!change && state && loader_counts_module(found.map))
		known->loader_state = state;
	return !change;
}

static void remember(struct module_recheck *recheck, const struct loaded_module *module,
		     uint64_t identity)
{
	const struct cursor build_id = module_build_id(module);
	const size_t id_end = (uintptr_t) build_id.next + cursor_left(&build_id) - module->start;
	const size_t path_size = strlen(module->path) + 1;
	const unsigned index = recheck->next % RECHECKED_MODULES;
	struct rechecked_module *known = &recheck->modules[index];

	/*
	 * is_at will read id_place when another module may be at this address, and only that
	 * module's first page is certain to be mapped.
	 */
	if (id_end > SMALLEST_PAGE || id_end < sizeof(known->id_words) ||
	    !module_segment(module, module->start, PF_R).end ||
	    cursor_left(&build_id) > sizeof(known->id_words) || path_size > sizeof(known->path))
		return;
	/* Invalidate the entry first, in case a signal handler jumps out of this update. */
	recheck->identities[index] = 0;
	signal_fence();
	known->range = (struct module_range){ module->start, module->end };
	known->loader_state = UINT64_MAX;
	known->id_place = (const char *) module->start + id_end - sizeof(known->id_words);
	__builtin_memcpy(known->id_words, known->id_place, sizeof(known->id_words));
	memcpy(known->path, module->path, path_size);
	signal_fence();
	recheck->identities[index] = identity;
	recheck->next++;
}

static NOINLINE bool hash_again(struct module_recheck *recheck, uintptr_t address,
				uint64_t identity, struct module_range *ret)
{
	struct loaded_module module;
	bool is_certain;

	if (!module_find_unloadable(address, &module) ||
	    module_identity(&module, &is_certain) != identity || !is_certain)
		return false;
	if (USES(SHORTCUT_MODULE_RECHECK))
		remember(recheck, &module, identity);
	*ret = (struct module_range){ module.start, module.end };
	return true;
}

enum module_sameness module_recheck(struct module_recheck *recheck, uintptr_t address,
				    uint64_t identity, struct module_range *ret)
{
	/*
	 * Search the newest entries first, since a program's early modules are seldom its busy
	 * ones.
	 */
	for (unsigned back = 1; back <= RECHECKED_MODULES; back++) {
		const unsigned index = (recheck->next - back) % RECHECKED_MODULES;

		if (recheck->identities[index] == identity) {
			struct rechecked_module *known = &recheck->modules[index];

			*ret = known->range;
			if (likely(known->loader_state == loader_state()) &&
			    address - ret->start < ret->end - ret->start)
				return MODULE_STAYS_SAME;
			return is_at(known, address) ? MODULE_IS_SAME : MODULE_IS_ANOTHER;
		}
	}
	return hash_again(recheck, address, identity, ret) ? MODULE_IS_SAME : MODULE_IS_ANOTHER;
}
