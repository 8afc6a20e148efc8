/* SPDX-License-Identifier: MIT */
/*
 * Finds the loaded object that holds an address, without locking or allocating. From glibc 2.35 on,
 * this is _dl_find_object. For older versions, loader_list.c implements it.
 */
#ifndef STACK_MODULES_LOADER_OBJECT_H
#define STACK_MODULES_LOADER_OBJECT_H

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

struct loader_object {
	uintptr_t start;
	uintptr_t end;
	const struct link_map *map;
};

#if USE_DL_FIND_OBJECT

static ALWAYS_INLINE bool loader_find_object(uintptr_t address, struct loader_object *ret)
{
	struct dl_find_object found;

	if (_dl_find_object((void *) address, &found) != 0 || !found.dlfo_link_map)
		return false;
	*ret = (struct loader_object){ (uintptr_t) found.dlfo_map_start,
				       (uintptr_t) found.dlfo_map_end, found.dlfo_link_map };
	return true;
}

static inline bool loader_has_object_at(uintptr_t address)
{
	struct dl_find_object found;

	return _dl_find_object((void *) address, &found) == 0;
}

#else

/*
 * Call this under the loader's lock. Searches start at first_searched, which must never be
 * unloaded, and try the objects before it last. range_offset is the offset in struct link_map of
 * the object's start and end addresses.
 */
void loader_list_init(const struct link_map *first_searched, size_t range_offset);

/* The object must stay loaded during the call, which one with a frame on the stack does. */
bool loader_find_object(uintptr_t address, struct loader_object *ret);

bool loader_has_object_at(uintptr_t address);

#endif

#endif
