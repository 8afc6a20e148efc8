/* SPDX-License-Identifier: MIT */
/*
 * Checks that the dlopened module at an address still has a given module_identity.
 *
 * Every cached stack through such a module needs this check, and hashing the module each time is
 * slow. So each thread caches the address range, path and build ID that the identity was computed
 * from. It compares those with the loaded module, and only after some library has been loaded or
 * unloaded.
 */
#ifndef STACK_MODULES_MODULE_RECHECK_H
#define STACK_MODULES_MODULE_RECHECK_H

#include <stdbool.h>
#include <stdint.h>

enum {
	RECHECKED_MODULES = 16,
	RECHECKED_ID_WORDS = 4,
	RECHECKED_PATH_SIZE = 200,
};

struct module_range {
	uintptr_t start;
	uintptr_t end;
};

struct rechecked_module {
	struct module_range range;
	uint64_t loader_state; /* loader_state() at the last comparison */
	/*
	 * The address of the bytes in id_words. They end with the build ID, and are in the module's
	 * first page.
	 */
	const void *id_place;
	uint64_t id_words[RECHECKED_ID_WORDS];
	char path[RECHECKED_PATH_SIZE];
};

/* One thread's cache. Initialise it to zero. */
struct module_recheck {
	unsigned next;
	uint64_t identities[RECHECKED_MODULES];
	struct rechecked_module modules[RECHECKED_MODULES];
};

enum module_sameness {
	MODULE_IS_ANOTHER,
	MODULE_IS_SAME,
	MODULE_STAYS_SAME, /* the same, and certain to remain so until loader_state changes */
};

/* The address must be that of a frame on the current stack, so that its module stays loaded. */
enum module_sameness module_recheck(struct module_recheck *recheck, uintptr_t address,
				    uint64_t identity, struct module_range *ret);

#endif
