/* SPDX-License-Identifier: MIT */
/*
 * Redirects the calls of a function to a hook, whatever the loader's search order.
 *
 * Exporting the same name from a preloaded library is not enough. RTLD_DEEPBIND, dlsym on a handle,
 * another namespace and an allocator that is preloaded earlier all bypass it. So we change the
 * function's address in the symbol table of the module that defines it, where every later lookup
 * finds it. Then we update the references that are already bound, such as GOT entries. No
 * instruction is changed.
 *
 * These functions are not thread-safe.
 */
#ifndef RECORDER_REBIND_REBIND_H
#define RECORDER_REBIND_REBIND_H

#include "common/base/compiler.h"
#include "recorder/rebind/dynamic_module.h"

struct hook {
	const char *name;
	void *replacement;
	void *original; /* the address of a variable that receives the original function, or NULL */
};

/*
 * HOOKED(f) declares the pointer real_f. HOOK(f) is the struct hook that redirects f to hook_f, and
 * stores the original function in real_f.
 */
#define HOOKED(function) static __typeof__(&(function)) real_##function
#define HOOK(function) \
	{ \
		.name = #function, .replacement = hook_##function, .original = &real_##function \
	}
/* Like HOOK, for a replacement that never calls the original. */
#define REPLACEMENT(function) \
	{ \
		.name = #function, .replacement = hook_##function \
	}

/*
 * Wraps the call in a hook that forwards six arguments, however many the function takes. It
 * prevents a tail call on architectures that pass only four arguments in registers. There, the
 * stack slots of the last two may be the caller's own variables, which a tail call would overwrite.
 */
static ALWAYS_INLINE uintptr_t after_passing_words(uintptr_t result)
{
#if !defined __x86_64__ && !defined __aarch64__
	signal_fence();
#endif
	return result;
}

void *rebind_address_of(const struct dynamic_module *module, const ElfW(Sym) * symbol);

/* Returns the default version of a function in libc or libpthread, ignoring preloads, or NULL. */
void *rebind_find_in_libc(const char *name);

/* Changes one symbol, so that later lookups find the replacement. */
void rebind_definition(struct dynamic_module *module, ElfW(Sym) * symbol, void *replacement);

/*
 * Changes the default version of each listed function that the module defines. A NULL name ends the
 * list. If module is &known_modules.libc, libpthread's definitions are changed too.
 */
void rebind_definitions(struct dynamic_module *module, const struct hook *hooks);

/* Updates the module's bound references to every definition that has been changed so far. */
void rebind_references(struct dynamic_module *module);

/* Updates the loader's own variables, in which it keeps pointers to the allocator's functions. */
void rebind_loader_variables(struct dynamic_module *loader);

/* Updates every word in the module's writable data that points to the function with this name. */
void rebind_stored_pointers(struct dynamic_module *module, const char *name);

/* Whether mprotect has failed for any change. */
bool rebind_has_failed(void);

#endif
