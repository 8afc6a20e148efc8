/* SPDX-License-Identifier: MIT */
/*
 * Finds the rule for each frame of a walk. The rules of an unloadable module are cached under the
 * module's identity, which each walk computes again. So a module that is later loaded at the same
 * address never gets the old module's rules.
 */
#include "common/base/shortcuts.h"
#include "stack/unwind/readable.h"
#include "stack/unwind/walk.h"

#define EXACT_SALT HASH_KEY_1
#define GENERATED_CODE_SALT HASH_KEY_2

void unwind_init(void)
{
	permanent_modules_init();
	rules_init();
	readable_init();
}

struct walk_module *walk_module_at(const struct walk *walk, uintptr_t address)
{
	for (unsigned i = 0; i < walk->module_count; i++) {
		if (walk_module_holds(&walk->modules[i], address))
			return (struct walk_module *) &walk->modules[i];
	}
	return NULL;
}

bool walk_find_module(const struct walk *walk, unsigned frame, uintptr_t instruction,
		      struct loaded_module *ret)
{
	if (frame >= walk->first_unproven && !walk_module_at(walk, instruction) &&
	    !permanent_module_at(instruction))
		return false;
	return module_find(instruction, ret);
}

static rule_t cached_or_computed(const struct loaded_module *module, uintptr_t pc,
				 uint32_t interruption, uint64_t salt)
{
	rule_t rule;

	if (word_cache_get(&rule_cache, pc, salt, &rule))
		return rule;
	rule = rule_compute(module, pc, interruption);
	/*
	 * Outside a module, do not cache a garbage address: it would evict useful rules, and code
	 * may be loaded there later. Nor cache a rule that was computed without reading the module
	 * that is there.
	 */
	if (USES(SHORTCUT_RULE_CACHE) &&
	    (module || (rule_kind(rule) != RULE_NOT_RETURN && !module_is_loaded_at(pc))))
		word_cache_put(&rule_cache, pc, salt, rule);
	return rule;
}

static NOINLINE rule_t find_through_module(struct walk *walk, uintptr_t pc, uint32_t interruption,
					   uint64_t salt, struct walk_module **ret_module)
{
	struct walk_module *listed = walk_module_at(walk, pc - !interruption), unlisted;
	struct loaded_module module;

	if (!walk_find_module(walk, walk->count, pc - !interruption, &module)) {
		rule_t rule =
			cached_or_computed(NULL, pc, interruption, salt ^ GENERATED_CODE_SALT);

		walk->has_unlisted_code |= rule_kind(rule) == RULE_NO_CFI;
		walk->is_unrepeatable = true;
		return rule;
	}
	if (module.is_permanent)
		return cached_or_computed(&module, pc, interruption, salt);
	if (!listed) {
		listed = walk->module_count < WALK_MAX_MODULES
				 ? &walk->modules[walk->module_count++]
				 : &unlisted;
		listed->start = module.start;
		listed->end = module.end;
		listed->identity = module_identity(&module, &listed->is_certain);
		listed->first_frame = walk->count;
	}
	walk->has_unlisted_code |= listed == &unlisted;
	if (listed == &unlisted || !listed->is_certain)
		walk->is_unrepeatable = true;
	else
		*ret_module = listed;
	if (!listed->is_certain)
		return rule_compute(&module, pc, interruption);
	return cached_or_computed(&module, pc, interruption, salt ^ listed->identity);
}

rule_t walk_find_rule(struct walk *walk, uintptr_t pc, uint32_t interruption,
		      struct walk_module **ret_module)
{
	uint64_t salt = walk->salt ^ interruption * EXACT_SALT;
	struct walk_module *listed = walk_module_at(walk, pc - !interruption);
	rule_t rule;

	*ret_module = NULL;
	if (!word_cache_get(&rule_cache, pc, listed ? salt ^ listed->identity : salt, &rule))
		return find_through_module(walk, pc, interruption, salt, ret_module);
	*ret_module = listed;
	return rule;
}
