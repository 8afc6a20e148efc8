/* SPDX-License-Identifier: MIT */
/*
 * Whether a dlopened module is still the one that had some identity. Every stack through it asks,
 * so a thread keeps what the identity was hashed from, and compares that once any library has
 * come or gone.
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
	uint64_t loader_state; /* when it was last compared */
	const void *id_place;  /* of the words that end with the build ID, in the first page */
	uint64_t id_words[RECHECKED_ID_WORDS];
	char path[RECHECKED_PATH_SIZE];
};

/* One thread's. All zeroes is a new one. */
struct module_recheck {
	unsigned next;
	uint64_t identities[RECHECKED_MODULES];
	struct rechecked_module modules[RECHECKED_MODULES];
};

enum module_sameness {
	MODULE_IS_ANOTHER,
	MODULE_IS_SAME,
	MODULE_STAYS_SAME, /* until loader_state changes */
};

/* The address must be that of a live frame, which keeps its module loaded. */
enum module_sameness module_recheck(struct module_recheck *recheck, uintptr_t address,
				    uint64_t identity, struct module_range *ret);

#endif
