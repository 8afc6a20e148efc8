/* SPDX-License-Identifier: MIT */
/*
 * Sends calls of a function to a replacement, whatever the order of the loader's search. A preload
 * that exports the name is passed over by RTLD_DEEPBIND, by dlsym on a handle, by another
 * namespace, and by an allocator that is preloaded before it. So we change the address in the
 * symbol table of the module that defines the function, which every later lookup finds, and then
 * the references that are already bound. No instruction is changed. The caller keeps other threads
 * out of here.
 */
#ifndef RECORDER_REBIND_REBIND_H
#define RECORDER_REBIND_REBIND_H

#include "common/base/compiler.h"
#include "recorder/rebind/dynamic_module.h"

struct hook {
	const char *name;
	void *replacement;
	void *original; /* the address of a variable that gets the function, or NULL */
};

/* For a function f: its replacement hook_f, and the variable real_f that HOOKED declares. */
#define HOOKED(function) static __typeof__(&(function)) real_##function
#define HOOK(function) \
	{ \
		.name = #function, .replacement = hook_##function, .original = &real_##function \
	}
/* The same, where the replacement needs no original. */
#define REPLACEMENT(function) \
	{ \
		.name = #function, .replacement = hook_##function \
	}

/*
 * For a hook that passes six words on, whatever the function takes. Where only four come in
 * registers, the last two may be the caller's own variables, which a tail call would overwrite.
 */
static ALWAYS_INLINE uintptr_t after_passing_words(uintptr_t result)
{
#if !defined __x86_64__ && !defined __aarch64__
	signal_fence();
#endif
	return result;
}

void *rebind_address_of(const struct dynamic_module *module, const ElfW(Sym) * symbol);

/* The default version in libc or libpthread, whatever is preloaded; or NULL. */
void *rebind_find_in_libc(const char *name);

/* For lookups from now on. */
void rebind_definition(struct dynamic_module *module, ElfW(Sym) * symbol, void *replacement);

/*
 * The same for the default version of each function that the module has. A null name ends them.
 * Given known_modules.libc, it changes libpthread's too.
 */
void rebind_definitions(struct dynamic_module *module, const struct hook *hooks);

/* Makes the module's bound references follow every definition that has been changed so far. */
void rebind_references(struct dynamic_module *module);

/* The same for the loader, which keeps the allocator's functions in variables of its own. */
void rebind_loader_variables(struct dynamic_module *loader);

/* The same for the words of a module's data that point to the function with this name. */
void rebind_stored_pointers(struct dynamic_module *module, const char *name);

/* Whether the kernel has refused a change. */
bool rebind_has_failed(void);

#endif
